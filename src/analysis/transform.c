#include "analysis/transform.h"

#include "analysis/stack-pass.h"

static void
apply (StalTransform *self, const StalTrace *trace, const StalOperation *operation)
{
  StalStacks stacks;

  stal_stacks_init (&stacks);
  g_autofree StalStackId *map =
      stal_stack_pass_run (trace, operation, self->categories, self->stacks, &stacks);
  stal_stacks_seal (&stacks);

  if (!self->map)
    self->map = g_steal_pointer (&map);
  else
    for (StalStackId id = 0; id < trace->stacks.nodes.len; id++)
      if (self->map[id] != STAL_NONE)
        self->map[id] = map[self->map[id]];
  stal_stacks_clear (&self->own_stacks);
  self->own_stacks = stacks;
  self->stacks = &self->own_stacks;
}

static void
apply_kinds (StalTransform *self, const StalTrace *trace, const StalOperations *operations,
             StalOperationKind first, StalOperationKind last, GCancellable *cancellable)
{
  STAL_ARRAY_FOREACH (operation, operations)
    if (!operation->disabled && operation->kind >= first && operation->kind <= last &&
        !g_cancellable_is_cancelled (cancellable))
      apply (self, trace, operation);
}

StalTransform *
stal_transform_new (const StalTrace *trace, const StalOperations *operations,
                    GCancellable *cancellable)
{
  g_autoptr (StalTransform) self = g_new0 (StalTransform, 1);

  self->stacks = &trace->stacks;
  self->categories = stal_operations_dup_categories (operations, trace);
  self->inverted = stal_operations_have (operations, STAL_OPERATION_INVERT);
  self->by_thread = stal_operations_have (operations, STAL_OPERATION_BY_THREAD);
  self->by_state = stal_operations_have (operations, STAL_OPERATION_BY_STATE);
  apply_kinds (self, trace, operations, STAL_OPERATION_BOUNDARY_FRAMES,
               STAL_OPERATION_FLATTEN_RECURSION, cancellable);
  apply_kinds (self, trace, operations, STAL_OPERATION_SEARCH, STAL_OPERATION_SEARCH_REGEX,
               cancellable);
  return g_cancellable_is_cancelled (cancellable) ? NULL : g_steal_pointer (&self);
}

void
stal_transform_free (StalTransform *self)
{
  stal_stacks_clear (&self->own_stacks);
  g_free (self->categories);
  g_free (self->map);
  g_free (self);
}
