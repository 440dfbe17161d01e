#include "analysis/transform.h"

/* One operation's pass. */
typedef struct
{
  const StalStack *old;
  gsize n_old;
  const guint8 *matches; /* for each function */
  StalStacks *stacks;
  StalStackId *map;
} Pass;

static inline gboolean
ends_in_subject (const Pass *pass, StalStackId stack)
{
  return stack != STAL_STACK_ROOT && pass->matches[pass->old[stack].function];
}

/* All frames of a run map to its first. The last reappears only under a call that leaves the run.
 */
static void
flatten_to_boundary_frames (const Pass *pass)
{
  for (StalStackId id = 1; id < pass->n_old; id++)
    {
      StalStack node = pass->old[id];
      StalStackId parent = pass->map[node.parent];

      if (ends_in_subject (pass, node.parent))
        {
          StalStack caller = pass->old[node.parent];
          if (pass->matches[node.function])
            {
              pass->map[id] = parent;
              continue;
            }
          if (ends_in_subject (pass, caller.parent))
            parent = stal_stacks_intern (pass->stacks, parent, caller.function);
        }
      pass->map[id] = stal_stacks_intern (pass->stacks, parent, node.function);
    }
}

static void
apply (StalTransform *self, const StalTrace *trace, const StalOperation *operation)
{
  g_autofree guint8 *matches = stal_operation_dup_function_mask (operation, trace);
  g_autofree StalStackId *map = g_new0 (StalStackId, self->stacks->nodes.len);
  StalStacks stacks;

  stal_stacks_init (&stacks);
  flatten_to_boundary_frames (
      &(Pass){ self->stacks->nodes.data, self->stacks->nodes.len, matches, &stacks, map });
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

StalTransform *
stal_transform_new (const StalTrace *trace, const StalOperations *operations,
                    GCancellable *cancellable)
{
  g_autoptr (StalTransform) self = g_new0 (StalTransform, 1);

  self->stacks = &trace->stacks;
  STAL_ARRAY_FOREACH (operation, operations)
    {
      if (g_cancellable_is_cancelled (cancellable))
        return NULL;
      apply (self, trace, operation);
    }
  return g_steal_pointer (&self);
}

void
stal_transform_free (StalTransform *self)
{
  stal_stacks_clear (&self->own_stacks);
  g_free (self->map);
  g_free (self);
}
