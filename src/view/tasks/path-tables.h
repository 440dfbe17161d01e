/* A critical path as tables and in words. */
#pragma once

#include "analysis/tasks/path-stacks.h"
#include "view/tables/table.h"

/* A row for each step, in time order. */
StalTable *stal_path_step_table_new (const StalCriticalPath *path);

/* A row for each function and state, with its time in the times of @selection. */
StalTable *stal_path_part_table_new (const StalCriticalPath *path, const StalSelection *selection);
#define STAL_PATH_PART_TABLE_SORT ((StalSort){ 0, TRUE })
const StalPathPart *stal_path_part_table_get_part (const StalTable *table, gsize row);

/* "the whole run", a task's label, or an interval's name and start. */
char *stal_path_subject_dup_title (const StalTrace *trace, StalPathSubject subject);
/* "Critical path of the whole run: 1.20 s" */
char *stal_path_dup_heading (const StalCriticalPath *path);
/* Sentences on where @path is lost or inferred; NULL if it is neither. */
char *stal_path_dup_doubts (const StalCriticalPath *path);
/* How to record wakers, for a trace that has none. */
const char *stal_path_get_recording_advice (void);
