/* What a list of operations does to a trace's stacks: the first step of the call-tree pipeline.
 *
 * Each operation is one pass over the stacks, whatever the number of samples. The result does not
 * depend on the selection, so dragging a range reuses it. */
#pragma once

#include "analysis/operations/operation.h"

/* New stacks, and which of them each old stack became. Immutable once it is shared. */
typedef struct
{
  StalStacks stacks;
  StalIds ids; /* for each old stack; STAL_NONE if the stack was dropped */
} StalStackMap;

StalStackMap *stal_stack_map_new (void);
const StalStackMap *stal_stack_map_ref (const StalStackMap *self);
void stal_stack_map_unref (const StalStackMap *self);

/* What @stack became, or STAL_NONE. @self is NULL for stacks that stay as they are. */
static inline StalStackId
stal_stack_map_get (const StalStackMap *self, StalStackId stack)
{
  return self ? self->ids.data[stack] : stack;
}

typedef struct
{
  /* The trace to read samples from. Folding inlined frames gives them other stacks and backtraces.
   */
  const StalTrace *trace;
  const StalStackMap *map; /* from the stacks of `trace`; NULL if no operation changes them */
  StalOperations passes;   /* the operations that made the map, in order */

  /* What the later steps carry out. */
  guint8 *categories;
  gboolean inverted;
  gboolean by_process;
  gboolean by_thread;
  gboolean by_state;
} StalTransform;

/* NULL if cancelled. */
StalTransform *stal_transform_new (const StalTrace *trace, const StalOperations *operations,
                                   GCancellable *cancellable);
/* Brings the transform up to date with @operations. If those begin with the passes that were run
 * before, only the further passes run. After FALSE, for cancelled, update again before any use. */
gboolean stal_transform_update (StalTransform *self, const StalTrace *trace,
                                const StalOperations *operations, GCancellable *cancellable);
void stal_transform_free (StalTransform *self);

typedef enum
{
  STAL_NEIGHBOURS_CALLERS,
  STAL_NEIGHBOURS_CALLEES,
} StalNeighbours;

/* The transform of @operations, cut down to the callers or the callees of @function, which becomes
 * the only root. Inversion and separation are ignored, and a recursion counts at its outermost
 * frame.
 *
 * Unlike the operations that focus, this tells the function from its namesakes and comes after a
 * search, so the total is always the function's total in the whole profile. NULL if cancelled. */
StalTransform *stal_transform_new_neighbours (const StalTrace *trace,
                                              const StalOperations *operations,
                                              StalFunctionId function, StalNeighbours side,
                                              GCancellable *cancellable);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StalTransform, stal_transform_free)
