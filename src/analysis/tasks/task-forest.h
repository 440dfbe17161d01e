/* The tasks that are alive in a selection's range and processes, and their ancestors, as trees.
 *
 * Siblings with the same name, or else the same function, sit under a fold. Siblings are in the
 * order of their starts, but for the roots, where the largest tree is first. It never changes once
 * made, so threads can share it. */
#pragma once

#include "analysis/selection.h"

/* Fewer like siblings than this are easier to read unfolded. */
#define STAL_MIN_FOLD 4

#define STAL_FOLD_COLUMNS 1024
#define STAL_FOLD_LEVELS 16

/* The states of many tasks and their descendants over time, as a small stacked chart: the more of
 * them are alive, the higher a column is. Running is at the bottom, and shows however little of it
 * there is. */
typedef struct
{
  /* From the bottom up: an activity, or STAL_N_ACTIVITIES above the stack. */
  guint8 activities[STAL_FOLD_LEVELS][STAL_FOLD_COLUMNS];
} StalFoldChart;

/* A task's node has the task's id. Ids of nodes that do not exist are STAL_NONE. */
typedef struct
{
  const char *name; /* NULL for a task that is not in the forest */
  guint64 key;      /* names the same node in the forest of another range */
  guint32 parent;
  guint32 first_child;
  guint32 next_sibling;
  guint32 depth;
  guint32 n_members; /* of a fold, whose children they are; 0 for a task */
  guint32 n_tasks;   /* in its subtree */
  guint32 n_outer_folds;
  StalRange life;       /* from the first start to the last end in its subtree */
  guint32 n_inferred;   /* how many parents are inferred, of the task or the fold's members */
  StalFoldChart *chart; /* only of a fold that is too large to chart while painting */
} StalForestNode;

typedef struct
{
  const StalTrace *trace;
  StalRange range; /* never empty */
  STAL_ARRAY (StalForestNode) nodes;
  guint32 first_root;
} StalTaskForest;

/* Returns NULL only if cancelled. */
StalTaskForest *stal_task_forest_new (const StalTrace *trace, const StalSelection *selection,
                                      GCancellable *cancellable);
StalTaskForest *stal_task_forest_ref (StalTaskForest *self);
void stal_task_forest_unref (StalTaskForest *self);

/* The node after @id from top to bottom, passing over its subtree unless @descend. */
guint32 stal_task_forest_next (const StalTaskForest *self, guint32 id, gboolean descend);
/* The chart of @fold, which may be made in @scratch. The work has a fixed bound. */
const StalFoldChart *stal_task_forest_get_chart (const StalTaskForest *self, guint32 fold,
                                                 StalFoldChart *scratch);
/* "name (12)" or "400 × name". Members that have names of their own lend what those share. */
char *stal_task_forest_dup_label (const StalTaskForest *self, guint32 id);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StalTaskForest, stal_task_forest_unref)
