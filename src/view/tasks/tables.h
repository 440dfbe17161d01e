/* The tables of async tasks and of actors. */
#pragma once

#include "analysis/tasks/task-summary.h"
#include "view/expansion.h"
#include "view/tables/table.h"

/* The Task Summary: a row for each task, or for each group with its tasks inside.
 * A task's key is its id, and a group's is above every id. */

/* Takes @summary. With a NULL @expansion, groups are plain rows that do not open. */
StalTable *stal_task_table_new (const StalTrace *trace, StalTaskSummary *summary,
                                StalTaskGrouping grouping, const StalExpansion *expansion,
                                StalSort sort);
/* The most time running first. */
StalSort stal_task_table_get_default_sort (const StalTrace *trace);

const StalTaskSummary *stal_task_table_get_summary (const StalTable *table);
/* STAL_NONE for a group. */
StalTaskId stal_task_table_get_task (const StalTable *table, gsize row);
/* The key of the group that holds @task, or 0. */
guint64 stal_task_table_find_group (const StalTable *table, StalTaskId task);
/* @row must be a group's. */
const StalTaskGroup *stal_task_table_get_group (const StalTable *table, gsize row);

typedef enum
{
  STAL_TOTALS_SHOWN, /* by state, with waiting split by what it is for */
  STAL_TOTALS_OF_STATES,
  STAL_TOTALS_OF_WAITS,
} StalTaskTotals;

/* The time of all the table's tasks. The value points into @scratch. */
StalValue stal_task_table_get_totals (const StalTable *table, StalTaskTotals which,
                                      GString *scratch);

/* A row for each actor used in the range, worst contention first. A row's key is its actor. */

/* NULL if cancelled. */
StalTable *stal_actor_table_new (const StalTrace *trace, const StalSelection *selection,
                                 GCancellable *cancellable);
