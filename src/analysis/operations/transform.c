#include "analysis/operations/transform.h"

#include "base/memory.h"
#include "base/shared.h"
#include "model/builder.h"

/* The passes. Each takes time linear in the number of stacks. */

typedef struct
{
  const StalTrace *trace;
  const StalOperation *operation;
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

/* Puts the last frame of @id under what its caller became. */
static inline StalStackId
keep (const Pass *pass, StalStackId id)
{
  return stal_stacks_intern (pass->stacks, pass->map[pass->old[id].parent], pass->old[id].function);
}

/* For each stack, whether the subject is anywhere in it. */
static guint8 *
find_holders (const Pass *pass)
{
  guint8 *holds = g_malloc0 (pass->n_old);

  for (StalStackId id = 1; id < pass->n_old; id++)
    holds[id] = holds[pass->old[id].parent] || ends_in_subject (pass, id);
  return holds;
}

/* All frames of a run map to its first frame. The last frame reappears only above a call that
 * leaves the run.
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
collapse_runs (const Pass *pass)
{
  g_auto (GStrv) names = stal_operation_dup_names (pass->operation, pass->trace);
  StalFunctionId bar = STAL_NONE;

  STAL_ARRAY_FOREACH (library, &pass->trace->libraries)
    if (bar == STAL_NONE && g_str_equal (library->name, names[0]))
      bar = library->bar;
  for (StalStackId id = 1; id < pass->n_old; id++)
    {
      StalStackId parent = pass->old[id].parent;
      if (!ends_in_subject (pass, id))
        pass->map[id] = keep (pass, id);
      else
        pass->map[id] = ends_in_subject (pass, parent)
                            ? pass->map[parent]
                            : stal_stacks_intern (pass->stacks, pass->map[parent], bar);
    }
}

static void
remove_frames (const Pass *pass)
{
  for (StalStackId id = 1; id < pass->n_old; id++)
    pass->map[id] = ends_in_subject (pass, id) ? pass->map[pass->old[id].parent] : keep (pass, id);
}

static void
remove_with_callees (const Pass *pass)
{
  g_autofree guint8 *holds = find_holders (pass);

  for (StalStackId id = 1; id < pass->n_old; id++)
    pass->map[id] = holds[id] ? pass->map[pass->old[id].parent] : keep (pass, id);
}

static void
drop_holders (const Pass *pass)
{
  g_autofree guint8 *holds = find_holders (pass);

  for (StalStackId id = 1; id < pass->n_old; id++)
    pass->map[id] = holds[id] ? STAL_NONE : keep (pass, id);
}

/* Keeps the stacks that hold the subject. For its callers, each stack is cut off at the subject. */
static void
keep_holders (const Pass *pass)
{
  g_autofree guint8 *holds = find_holders (pass);
  gboolean cuts = pass->operation->kind == STAL_OPERATION_CALLERS_OF;

  for (StalStackId id = 1; id < pass->n_old; id++)
    pass->map[id] =
        cuts && holds[pass->old[id].parent] ? pass->map[pass->old[id].parent] : keep (pass, id);
  for (StalStackId id = 1; id < pass->n_old; id++)
    if (!holds[id])
      pass->map[id] = STAL_NONE;
}

/* A stack that is not under a root yet becomes one if @is_root says so. */
static void
reroot (const Pass *pass, StalStackId id, gboolean is_root)
{
  StalStackId parent = pass->old[id].parent;

  if (parent != STAL_STACK_ROOT && pass->map[parent] != STAL_NONE)
    pass->map[id] = keep (pass, id);
  else
    pass->map[id] = is_root
                        ? stal_stacks_intern (pass->stacks, STAL_STACK_ROOT, pass->old[id].function)
                        : STAL_NONE;
}

static void
focus (const Pass *pass)
{
  for (StalStackId id = 1; id < pass->n_old; id++)
    reroot (pass, id, ends_in_subject (pass, id));
}

static void
focus_on_subtree (const Pass *pass)
{
  g_auto (GStrv) path = stal_operation_dup_names (pass->operation, pass->trace);
  guint32 length = g_strv_length (path);
  g_autofree guint32 *n_followed = g_new0 (guint32, pass->n_old); /* STAL_NONE off the path */
  g_autoptr (GHashTable) shortened = g_hash_table_new (g_str_hash, g_str_equal);

  /* As for one function, a name counts as a short name only if no function has it in whole. */
  for (guint32 i = 0; i < length; i++)
    g_hash_table_add (shortened, path[i]);
  STAL_ARRAY_FOREACH (function, &pass->trace->functions)
    g_hash_table_remove (shortened, function->name);
  for (StalStackId id = 1; id < pass->n_old; id++)
    {
      const StalFunction *function = &pass->trace->functions.data[pass->old[id].function];
      guint32 before = n_followed[pass->old[id].parent];
      gboolean follows =
          before < length && (g_hash_table_contains (shortened, path[before])
                                  ? stal_function_has_short_form (function, path[before])
                                  : g_str_equal (function->name, path[before]));
      n_followed[id] = follows ? before + 1 : STAL_NONE;
      reroot (pass, id, n_followed[id] == length);
    }
}

/* What entering a stack overwrote, to be put back on leaving it. */
typedef struct
{
  StalStackId stack;
  guint32 length;
  StalStackId overwritten;
  guint32 position;
} Undo;

/* All that the walk reads of a stack, together so that it misses the cache once. */
typedef struct
{
  StalStackId first_child;
  StalStackId next_sibling;
  StalFunctionId function;
} Links;

static Links *
link_stacks (const Pass *pass)
{
  Links *links = stal_prefer_huge_pages (g_new0 (Links, pass->n_old));

  for (StalStackId id = 1; id < pass->n_old; id++)
    {
      links[id].function = pass->old[id].function;
      links[id].next_sibling = links[pass->old[id].parent].first_child;
      links[pass->old[id].parent].first_child = id;
    }
  return links;
}

/* Depth first, keeping the new path and each function's place in it: asking a stack's ancestors
 * instead would be quadratic in the depth. */
static void
flatten_recursion (const Pass *pass)
{
  g_autofree Links *links = link_stacks (pass);
  g_autofree StalStackId *path = g_new0 (StalStackId, pass->n_old + 1);
  g_autofree guint32 *positions = g_new0 (guint32, pass->trace->functions.len + 1);
  STAL_ARRAY (Undo) undo = { 0 };
  guint32 length = 1; /* path[0] is the root */

  for (StalStackId id = links[STAL_STACK_ROOT].first_child; id != STAL_STACK_ROOT || undo.len > 0;)
    {
      if (id == STAL_STACK_ROOT)
        {
          Undo left = undo.data[--undo.len];
          length = left.length;
          path[length] = left.overwritten;
          positions[links[left.stack].function] = left.position;
          id = links[left.stack].next_sibling;
          continue;
        }
      StalFunctionId function = links[id].function;
      guint32 at = positions[function];
      __builtin_prefetch (&links[links[id].first_child]);
      __builtin_prefetch (&links[links[id].next_sibling]);
      stal_array_push (&undo, (Undo){ id, length, path[length], at });
      if (at == 0 || at >= length || pass->stacks->nodes.data[path[at]].function != function)
        {
          at = positions[function] = length;
          path[at] = stal_stacks_intern (pass->stacks, path[at - 1], function);
        }
      length = at + 1;
      pass->map[id] = path[at];
      id = links[id].first_child;
    }
  stal_array_clear (&undo);
}

static guint8 *
mark_system (const StalTrace *trace, const guint8 *categories)
{
  guint8 *mask = g_malloc (trace->functions.len + 1);

  for (StalFunctionId id = 0; id < trace->functions.len; id++)
    {
      const StalFunction *function = &trace->functions.data[id];
      gboolean stands_for_no_code = function->flags & STAL_FUNCTION_PLACEHOLDER &&
                                    function->binary == STAL_NONE && function->module == STAL_NONE;
      mask[id] = !stands_for_no_code && (categories[id] == STAL_CATEGORY_SYSTEM ||
                                         categories[id] == STAL_CATEGORY_RUNTIME);
    }
  return mask;
}

/* Adds to @stacks what @operation makes of each stack of @old, and returns the new id of each. */
static StalStackId *
run_pass (const StalTrace *trace, const StalOperation *operation, const guint8 *categories,
          const StalStacks *old, StalStacks *stacks)
{
  static void (*const passes[]) (const Pass *pass) = {
    [STAL_OPERATION_BOUNDARY_FRAMES] = flatten_to_boundary_frames,
    [STAL_OPERATION_COLLAPSE_LIBRARY] = collapse_runs,
    [STAL_OPERATION_CHARGE_LIBRARY] = remove_frames,
    [STAL_OPERATION_PRUNE_LIBRARY] = drop_holders,
    [STAL_OPERATION_FOCUS_LIBRARY] = focus,
    [STAL_OPERATION_CHARGE] = remove_with_callees,
    [STAL_OPERATION_FLATTEN] = remove_frames,
    [STAL_OPERATION_PRUNE] = drop_holders,
    [STAL_OPERATION_FOCUS] = focus,
    [STAL_OPERATION_CALLERS_OF] = keep_holders,
    [STAL_OPERATION_FOCUS_SUBTREE] = focus_on_subtree,
    [STAL_OPERATION_HIDE_SYSTEM] = remove_frames,
    [STAL_OPERATION_FLATTEN_RECURSION] = flatten_recursion,
    [STAL_OPERATION_SEARCH] = keep_holders,
    [STAL_OPERATION_SEARCH_REGEX] = keep_holders,
  };
  gboolean hides_system = operation->kind == STAL_OPERATION_HIDE_SYSTEM;
  g_autofree guint8 *matches = hides_system ? mark_system (trace, categories)
                                            : stal_operation_dup_function_mask (operation, trace);
  StalStackId *map = stal_prefer_huge_pages (g_new0 (StalStackId, old->nodes.len));

  passes[operation->kind](
      &(Pass){ trace, operation, old->nodes.data, old->nodes.len, matches, stacks, map });
  /* A stack that is left empty keeps its weight under a name. */
  for (StalStackId id = 1; id < old->nodes.len; id++)
    if (map[id] == STAL_STACK_ROOT)
      map[id] = stal_stacks_intern (stacks, STAL_STACK_ROOT,
                                    hides_system ? trace->system_frame : trace->charged_frame);
  return map;
}

/* The transform */

StalStackMap *
stal_stack_map_new (void)
{
  return g_atomic_rc_box_new0 (StalStackMap);
}

static void
clear_map (gpointer data)
{
  StalStackMap *self = data;

  stal_stacks_clear (&self->stacks);
  stal_array_clear (&self->ids);
}

STAL_DEFINE_SHARED (const StalStackMap, stal_stack_map, clear_map)

static const StalStacks *
get_stacks (const StalTransform *self)
{
  return self->map ? &self->map->stacks : &self->trace->stacks;
}

/* Takes @next, whose stacks a pass has made of the transform's, and the pass's @ids. */
static void
chain_map (StalTransform *self, StalStackMap *next, StalStackId *ids)
{
  gsize n_recorded = self->trace->stacks.nodes.len;

  stal_stacks_seal (&next->stacks);
  next->ids =
      (StalIds){ self->map ? g_new (StalStackId, n_recorded) : ids, n_recorded, n_recorded };
  if (self->map)
    {
      for (StalStackId id = 0; id < n_recorded; id++)
        {
          StalStackId between = self->map->ids.data[id];
          next->ids.data[id] = between == STAL_NONE ? STAL_NONE : ids[between];
        }
      g_free (ids);
      stal_stack_map_unref (self->map);
    }
  self->map = next;
}

static void
apply (StalTransform *self, const StalTrace *trace, const StalOperation *operation)
{
  const StalStacks *old = get_stacks (self);
  StalStackMap *next = stal_stack_map_new ();

  stal_stacks_init (&next->stacks);
  stal_stacks_reserve (&next->stacks, old);
  chain_map (self, next, run_pass (trace, operation, self->categories, old, &next->stacks));
  stal_operations_append (&self->passes, operation);
}

static void
append_phase (StalOperations *passes, const StalOperations *operations, StalOperationPhase phase)
{
  STAL_ARRAY_FOREACH (operation, operations)
    if (!operation->disabled && stal_operation_get_phase (operation) == phase)
      stal_operations_append (passes, operation);
}

static void
forget_passes (StalTransform *self)
{
  g_clear_pointer (&self->map, stal_stack_map_unref);
  stal_operations_clear (&self->passes);
}

/* One stack can be reached both by real and by inlined calls, so no map of stacks can fold the
 * latter. This makes a trace with the same ids whose backtraces lack them. NULL if cancelled. */
static const StalTrace *
fold_inlined (const StalTrace *trace, GCancellable *cancellable)
{
  g_autofree guint8 *is_replaced = g_malloc0 (trace->functions.len + 1);
  g_autoptr (StalBuilder) builder = stal_builder_new_renaming (trace, is_replaced);
  g_auto (StalIds) backtraces = { 0 };

  for (StalBacktraceId id = 0; id < trace->backtraces.entries.len; id++)
    {
      g_auto (StalIds) path = stal_trace_dup_locations (trace, id);
      StalBacktrace folded = { 0 };

      if (g_cancellable_is_cancelled (cancellable))
        return NULL;
      STAL_ARRAY_FOREACH (location, &path)
        if (location == path.data || !trace->locations.data[*location].is_inlined)
          folded = stal_builder_add_call (builder, folded, *location);
      stal_array_push (&backtraces,
                       stal_backtraces_intern (stal_builder_get_backtraces (builder), folded));
    }
  return stal_builder_finish_renaming (builder, &backtraces);
}

/* FALSE if cancelled. */
static gboolean
update_trace (StalTransform *self, const StalTrace *trace, const StalOperations *operations,
              GCancellable *cancellable)
{
  gboolean folds = stal_operations_have (operations, STAL_OPERATION_FOLD_INLINED) &&
                   stal_trace_has_inlined_frames (trace);

  if (self->trace && folds == (self->trace != trace))
    return TRUE;
  forget_passes (self);
  g_clear_pointer (&self->trace, stal_trace_unref);
  self->trace = folds ? fold_inlined (trace, cancellable) : stal_trace_ref (trace);
  return self->trace != NULL;
}

gboolean
stal_transform_update (StalTransform *self, const StalTrace *trace,
                       const StalOperations *operations, GCancellable *cancellable)
{
  if (!update_trace (self, trace, operations, cancellable))
    return FALSE;

  g_autofree guint8 *old_categories = self->categories;
  g_auto (StalOperations) passes = { 0 };

  self->categories = stal_operations_dup_categories (operations, trace);
  self->inverted = stal_operations_have (operations, STAL_OPERATION_INVERT);
  self->by_process = stal_operations_have (operations, STAL_OPERATION_BY_PROCESS);
  self->by_thread = stal_operations_have (operations, STAL_OPERATION_BY_THREAD);
  self->by_state = stal_operations_have (operations, STAL_OPERATION_BY_STATE);
  append_phase (&passes, operations, STAL_OPERATION_PHASE_RESHAPE);
  append_phase (&passes, operations, STAL_OPERATION_PHASE_SEARCH);

  StalOperations start = { passes.data, MIN (passes.len, self->passes.len) };
  if (!stal_operations_equal (&start, &self->passes) ||
      (old_categories && stal_operations_have (&self->passes, STAL_OPERATION_HIDE_SYSTEM) &&
       memcmp (old_categories, self->categories, trace->functions.len) != 0))
    forget_passes (self);
  while (self->passes.len < passes.len && !g_cancellable_is_cancelled (cancellable))
    apply (self, trace, &passes.data[self->passes.len]);
  return !g_cancellable_is_cancelled (cancellable);
}

StalTransform *
stal_transform_new (const StalTrace *trace, const StalOperations *operations,
                    GCancellable *cancellable)
{
  g_autoptr (StalTransform) self = g_new0 (StalTransform, 1);

  return stal_transform_update (self, trace, operations, cancellable) ? g_steal_pointer (&self)
                                                                      : NULL;
}

void
stal_transform_free (StalTransform *self)
{
  forget_passes (self);
  g_clear_pointer (&self->trace, stal_trace_unref);
  g_free (self->categories);
  g_free (self);
}

/* Adds to @stacks the part of each stack of @old on one @side of @function. Returns the new id of
 * each stack, or STAL_NONE where it lacks the function. */
static StalStackId *
cut_stacks (const StalStacks *old, StalFunctionId function, StalNeighbours side, StalStacks *stacks)
{
  StalStackId *map = g_new (StalStackId, old->nodes.len);
  g_autofree StalStackId *above =
      g_new0 (StalStackId, old->nodes.len); /* the callers kept so far */

  map[STAL_STACK_ROOT] = STAL_NONE;
  for (StalStackId id = 1; id < old->nodes.len; id++)
    {
      StalStack stack = old->nodes.data[id];
      StalStackId parent = map[stack.parent];

      if (parent != STAL_NONE)
        map[id] = side == STAL_NEIGHBOURS_CALLERS
                      ? parent
                      : stal_stacks_intern (stacks, parent, stack.function);
      else if (stack.function == function)
        map[id] = stal_stacks_intern (stacks, above[stack.parent], function);
      else
        {
          map[id] = STAL_NONE;
          if (side == STAL_NEIGHBOURS_CALLERS)
            above[id] = stal_stacks_intern (stacks, above[stack.parent], stack.function);
        }
    }
  return map;
}

StalTransform *
stal_transform_new_neighbours (const StalTrace *trace, const StalOperations *operations,
                               StalFunctionId function, StalNeighbours side,
                               GCancellable *cancellable)
{
  StalTransform *self = stal_transform_new (trace, operations, cancellable);

  if (!self)
    return NULL;
  StalStackMap *next = stal_stack_map_new ();
  stal_stacks_init (&next->stacks);
  chain_map (self, next, cut_stacks (get_stacks (self), function, side, &next->stacks));
  self->inverted = side == STAL_NEIGHBOURS_CALLERS;
  self->by_process = self->by_thread = self->by_state = FALSE;
  return self;
}
