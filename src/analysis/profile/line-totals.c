#include "analysis/profile/line-totals.h"

#include "analysis/operations/transform.h"
#include "analysis/tasks/path-stacks.h"
#include "base/sort.h"

/* The frames that the operations keep */

typedef struct
{
  const StalTrace *trace;
  const StalStackMap *map; /* or NULL */
  gboolean flattens_recursion;
  StalStackId unmatched;    /* the part of the reshaped stack that no frame has matched yet */
  StalFunctionId last_kept; /* or STAL_NONE */
} Matcher;

/* Operations reshape stacks, which have no locations. So the recorded frames, given innermost first
 * as the @stack that each ends, are matched with those of the reshaped stack. */
static gboolean
is_kept (Matcher *self, StalStackId stack)
{
  if (!self->map)
    return TRUE;
  const StalStack *reshaped = self->map->stacks.nodes.data;
  StalStack frame = self->trace->stacks.nodes.data[stack];
  StalStackId image = self->map->ids.data[stack];

  if (image != STAL_NONE && reshaped[image].function == frame.function)
    {
      /* The frame was charged to an outer frame of the same function. */
      if (image == self->map->ids.data[frame.parent] && !self->flattens_recursion)
        return FALSE;
      while (self->unmatched > image)
        self->unmatched = reshaped[self->unmatched].parent;
    }
  while (self->unmatched != STAL_STACK_ROOT &&
         reshaped[self->unmatched].function != frame.function &&
         self->trace->functions.data[reshaped[self->unmatched].function].flags &
             STAL_FUNCTION_PLACEHOLDER)
    self->unmatched = reshaped[self->unmatched].parent;
  if (self->unmatched == STAL_STACK_ROOT || reshaped[self->unmatched].function != frame.function)
    return self->flattens_recursion && frame.function == self->last_kept;
  self->unmatched = reshaped[self->unmatched].parent;
  self->last_kept = frame.function;
  return TRUE;
}

/* Summing */

typedef struct
{
  StalLineList *rows;
  StalIntMap positions;
  StalIds counted; /* for each row, the last backtrace that its total counted */
} Index;

typedef struct
{
  const StalTrace *trace;
  const StalTransform *transform;
  Index lines;
  Index merged;
  Index calls;
  const StalIntMap *groups; /* if set, `lines` has a row for each group of locations instead */
  const guint8 *owners;     /* for each function, whether it is the user's own code */
} Sums;

static void
add_to_row (Index *index, guint64 key, StalBacktraceId backtrace, StalLineTotal part)
{
  guint32 position = stal_int_map_get (&index->positions, key);

  if (position >= index->counted.len)
    {
      stal_int_map_set (&index->positions, key, index->rows->len);
      stal_array_push (index->rows, part);
      stal_array_push (&index->counted, backtrace);
      return;
    }
  StalLineTotal *row = &index->rows->data[position];
  row->self += part.self;
  row->own += part.own;
  if (index->counted.data[position] != backtrace)
    row->total += part.total;
  index->counted.data[position] = backtrace;
}

/* Whether @name is that of a constructor, a destructor, an assignment or a clone. */
static gboolean
is_special_member (const char *name)
{
  const char *separator = g_strrstr (name, "::");

  if (!separator)
    return FALSE;
  const char *member = separator + 2;
  gsize length = strcspn (member, " @");
  return *member == '~' || g_str_equal (member, "operator=") || g_str_equal (member, "clone") ||
         ((gsize) (separator - name) >= length &&
          strncmp (separator - length, member, length) == 0);
}

/* A special member that has a single line is taken to be one that the compiler wrote. Its line is
 * that of its type, where there is nothing to change. */
static guint8 *
find_owners (const StalTrace *trace, const guint8 *categories)
{
  guint8 *owners = g_malloc0 (trace->functions.len + 1);
  g_autofree StalLineId *seen = g_new0 (StalLineId, trace->functions.len + 1); /* one more */

  STAL_ARRAY_FOREACH (location, &trace->locations)
    if (location->line != STAL_NONE && categories[location->function] == STAL_CATEGORY_USER)
      {
        StalFunctionId id = location->function;
        owners[id] |= seen[id] ? seen[id] != location->line + 1
                               : !is_special_member (trace->functions.data[id].short_name);
        seen[id] = location->line + 1;
      }
  return owners;
}

/* Code from a system's headers is compiled into the user's binary, but is not the user's. */
static gboolean
is_own_code (const Sums *self, StalFunctionId function, StalLineId line)
{
  const char *path = self->trace->lines.data[line].path;

  return self->owners && self->owners[function] && !g_str_has_prefix (path, "/usr/include/") &&
         !g_str_has_prefix (path, "/usr/lib/") && !g_str_has_prefix (path, "/rustc/");
}

static void
add_backtrace (Sums *self, StalBacktraceId id, gint64 weight)
{
  const StalTrace *trace = self->trace;
  const StalStackMap *map = self->transform->map;
  StalBacktrace frame = trace->backtraces.entries.data[id];
  Matcher matcher = {
    trace, map, stal_operations_have (&self->transform->passes, STAL_OPERATION_FLATTEN_RECURSION),
    stal_stack_map_get (map, frame.stack), STAL_NONE
  };

  if (matcher.unmatched == STAL_NONE)
    return;
  StalFunctionId leaf =
      (map ? &map->stacks : &trace->stacks)->nodes.data[matcher.unmatched].function;
  StalFunctionId callee = STAL_NONE;
  gboolean has_owner = FALSE;

  for (; frame.stack != STAL_STACK_ROOT;
       frame = stal_backtraces_get_caller (&trace->backtraces, &trace->stacks, frame))
    {
      if (!is_kept (&matcher, frame.stack))
        continue;
      StalFunctionId function = trace->stacks.nodes.data[frame.stack].function;
      StalLineId line = trace->locations.data[frame.location].line;
      gint64 self_weight = callee == STAL_NONE && function == leaf ? weight : 0;
      guint32 group = self->groups ? stal_int_map_get (self->groups, frame.location) : STAL_NONE;

      if (group != STAL_NONE)
        add_to_row (&self->lines, group, id,
                    (StalLineTotal){ group, function, self_weight, weight });
      else if (line != STAL_NONE && !self->groups)
        {
          gboolean owns = !has_owner && is_own_code (self, function, line);
          StalLineTotal part = { line, function, self_weight, weight, owns ? weight : 0 };
          has_owner |= owns;
          add_to_row (&self->lines, stal_pair (line, function), id, part);
          add_to_row (&self->merged, line, id, part);
          if (callee != STAL_NONE)
            add_to_row (&self->calls, stal_pair (line, callee), id,
                        (StalLineTotal){ line, callee, .total = weight });
        }
      callee = function;
    }
}

/* The selected weight of each backtrace. */
static gint64 *
weigh_backtraces (const StalTrace *trace, const StalSelection *selection)
{
  gint64 *weights = g_new0 (gint64, trace->backtraces.entries.len);
  gboolean is_path = trace->measures.data[selection->measure].kind == STAL_MEASURE_CRITICAL_PATH;
  StalSampleSeries path =
      is_path ? stal_path_samples_new (trace, selection) : (StalSampleSeries){ 0 };
  g_auto (StalSampleRuns) runs =
      is_path ? stal_selection_find_path_samples (selection, &path)
              : stal_selection_find_samples (selection, trace, selection->measure);
  gint64 weight;

  STAL_ARRAY_FOREACH (run, &runs)
    for (gsize i = run->first; i < run->end && run->samples->backtrace.len > 0; i++)
      if (stal_selection_weigh (selection, run->samples, i, run->range, &weight))
        weights[run->samples->backtrace.data[i]] += weight;
  stal_path_samples_clear (&path);
  return weights;
}

static void
add_selection (Sums *self, const StalSelection *selection, GCancellable *cancellable)
{
  g_autofree gint64 *weights = weigh_backtraces (self->trace, selection);

  for (StalBacktraceId id = 1; id < self->trace->backtraces.entries.len; id++)
    if (weights[id] != 0 && !g_cancellable_is_cancelled (cancellable))
      add_backtrace (self, id, weights[id]);
}

static int
compare_rows (const void *a, const void *b, void *data)
{
  const StalSourceLine *lines = data;
  const StalLineTotal *left = a;
  const StalLineTotal *right = b;
  int order = STAL_COMPARE (ABS (right->total), ABS (left->total));

  if (order == 0)
    order = strcmp (lines[left->line].path, lines[right->line].path);
  if (order == 0)
    order = STAL_COMPARE (lines[left->line].number, lines[right->line].number);
  return order ? order : STAL_COMPARE (left->function, right->function);
}

static void
finish_index (Index *self, const StalTrace *trace)
{
  stal_int_map_clear (&self->positions);
  stal_array_clear (&self->counted);
  stal_sort (self->rows->data, self->rows->len, sizeof (StalLineTotal), compare_rows,
             (gpointer) trace->lines.data);
}

StalLineTotals *
stal_line_totals_new (const StalTrace *trace, const StalSelection *selection,
                      const StalOperations *operations, GCancellable *cancellable)
{
  g_autoptr (StalLineTotals) self = g_new0 (StalLineTotals, 1);

  if (trace->lines.len == 0 || selection->measure == STAL_NONE)
    return g_steal_pointer (&self);
  g_autoptr (StalTransform) transform = stal_transform_new (trace, operations, cancellable);
  if (!transform)
    return NULL;
  g_autofree guint8 *owners = find_owners (trace, transform->categories);
  Sums sums = { transform->trace,  transform,        { &self->lines },
                { &self->merged }, { &self->calls }, .owners = owners };

  add_selection (&sums, selection, cancellable);
  finish_index (&sums.lines, trace);
  finish_index (&sums.merged, trace);
  finish_index (&sums.calls, trace);
  return g_cancellable_is_cancelled (cancellable) ? NULL : g_steal_pointer (&self);
}

void
stal_line_totals_free (StalLineTotals *self)
{
  stal_array_clear (&self->lines);
  stal_array_clear (&self->merged);
  stal_array_clear (&self->calls);
  g_free (self);
}

const StalLineTotal *
stal_line_totals_find_costliest (const StalLineTotals *self, StalFunctionId function)
{
  const StalLineTotal *best = NULL;

  STAL_ARRAY_FOREACH (row, &self->lines)
    if (row->function == function)
      return row;
    else if (function == STAL_NONE &&
             (!best || ABS (row->own) > ABS (best->own) ||
              (row->own == best->own && ABS (row->self) > ABS (best->self))))
      best = row;
  return best;
}

StalWeight *
stal_location_totals_new (const StalTransform *transform, const StalSelection *selection,
                          const StalIntMap *groups, gsize n_groups, GCancellable *cancellable)
{
  StalWeight *weights = g_new0 (StalWeight, n_groups + 1);
  StalLineList rows = { 0 };
  Sums sums = { transform->trace, transform, { &rows }, .groups = groups };

  add_selection (&sums, selection, cancellable);
  STAL_ARRAY_FOREACH (row, &rows)
    weights[row->line] = (StalWeight){ row->self, row->total };
  stal_int_map_clear (&sums.lines.positions);
  stal_array_clear (&sums.lines.counted);
  stal_array_clear (&rows);
  return weights;
}
