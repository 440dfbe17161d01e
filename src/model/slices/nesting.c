/* A layer is a run of lanes, one for each depth, that holds trees of slices which do not overlap. A
 * slice that fits into no open tree becomes a root in the first layer that is free. */
#include "base/progress.h"
#include "base/sort.h"
#include "model/builder-private.h"

/* Looking for a caller in every layer would be quadratic on a track where everything overlaps. */
#define N_SEARCHED_LAYERS 8
/* Cutting any number of slices that end together would be quadratic too. */
#define MAX_CUT_SLICES 256

typedef struct
{
  guint32 lane;  /* in order of creation */
  guint32 slice; /* its latest */
  gint64 start;
  gint64 end;
  StalStackId stack;
} Level;

typedef struct
{
  STAL_ARRAY (Level) levels;
  gsize n_open;
} Layer;

struct StalNester
{
  StalLooseSlices *loose;
  gboolean by_depth;
  guint32 *order;
  StalLane *slices;
  StalStacks *stacks;
  STAL_ARRAY (Layer) layers;
  StalNumbers free_times; /* a tree of minima over the layers, with the leaves in its second half */
  StalIds lane_lengths;
  guint32 *lane_of;
  GCancellable *cancellable;
};

static void
set_free_time (StalNester *self, gsize layer, gint64 time)
{
  gint64 *tree = self->free_times.data;
  gsize at = self->free_times.len / 2 + layer;

  for (tree[at] = time; at > 1; at /= 2)
    tree[at / 2] = MIN (tree[at], tree[at ^ 1]);
}

static void
double_layers (StalNester *self)
{
  gsize n_old = self->layers.len;

  stal_array_resize (&self->layers, MAX (n_old * 2, 1));
  stal_array_resize (&self->free_times, self->layers.len * 2);
  STAL_ARRAY_FOREACH (time, &self->free_times)
    *time = G_MININT64;
  for (gsize layer = 0; layer < n_old; layer++)
    set_free_time (self, layer, self->layers.data[layer].levels.data[0].end);
}

static gsize
find_free_layer (StalNester *self, gint64 time)
{
  gsize at = 1;

  if (self->layers.len == 0 || self->free_times.data[1] > time)
    double_layers (self);
  while (at < self->layers.len)
    at = 2 * at + (self->free_times.data[2 * at] > time);
  return at - self->layers.len;
}

static void
place (StalNester *self, gsize slice, gsize layer_index, gsize depth)
{
  Layer *layer = &self->layers.data[layer_index];

  if (depth == layer->levels.len)
    {
      stal_array_push (&layer->levels, (Level){ .lane = self->lane_lengths.len });
      stal_array_push (&self->lane_lengths, 0);
    }
  Level *level = &layer->levels.data[depth];
  level->slice = slice;
  level->start = self->slices->start.data[slice];
  level->end = self->slices->end.data[slice];
  level->stack = stal_stacks_intern (self->stacks, depth ? level[-1].stack : STAL_STACK_ROOT,
                                     self->slices->stack.data[slice]);
  layer->n_open = depth + 1;
  self->slices->stack.data[slice] = level->stack;
  self->lane_of[slice] = level->lane;
  self->lane_lengths.data[level->lane]++;
  if (depth == 0)
    set_free_time (self, layer_index, level->end);
}

static gsize
place_root (StalNester *self, gsize slice)
{
  gsize layer = find_free_layer (self, self->slices->start.data[slice]);

  place (self, slice, layer, 0);
  return layer;
}

static gboolean
is_unfinished (const StalLane *slices, gsize slice)
{
  return slices->unfinished.len > 0 && slices->unfinished.data[slice];
}

/* Places a slice that crosses the end of open slices. The open slices that it lies mostly outside
 * of are cut at its start, and it is cut at the end of its caller. FALSE if a cut exceeds the
 * slack. */
static gboolean
place_by_cutting (StalNester *self, gsize slice, gsize layer_index)
{
  const Layer *layer = &self->layers.data[layer_index];
  Level *levels = layer->levels.data;
  gint64 *ends = self->slices->end.data;
  gint64 start = self->slices->start.data[slice];
  gint64 slack = self->loose->slack;
  gsize depth = layer->n_open;

  while (depth > 0 && layer->n_open - depth < MAX_CUT_SLICES &&
         levels[depth - 1].end - start <= slack &&
         levels[depth - 1].end - start < ends[slice] - levels[depth - 1].end)
    depth--;
  if (layer->n_open == 0 || (depth > 0 && ends[slice] - levels[depth - 1].end > slack &&
                             !is_unfinished (self->slices, slice)))
    return FALSE;
  for (gsize i = depth; i < layer->n_open; i++)
    levels[i].end = ends[levels[i].slice] = start;
  if (depth > 0)
    ends[slice] = MIN (ends[slice], levels[depth - 1].end);
  place (self, slice, layer_index, depth);
  return TRUE;
}

/* Puts @slice under the open slice that holds it and began last. FALSE if it overlapped instead. */
static gboolean
place_by_time (StalNester *self, gsize slice)
{
  gint64 start = self->slices->start.data[slice];
  const Level *caller = NULL;
  gsize caller_layer = 0;
  gboolean overlaps = FALSE;

  for (gsize i = 0; i < MIN (self->layers.len, N_SEARCHED_LAYERS); i++)
    {
      Layer *layer = &self->layers.data[i];
      while (layer->n_open > 0 && layer->levels.data[layer->n_open - 1].end <= start)
        layer->n_open--;
      if (layer->n_open == 0)
        continue;
      const Level *top = &layer->levels.data[layer->n_open - 1];
      overlaps = TRUE;
      if (top->end >= self->slices->end.data[slice] && (!caller || top->start > caller->start))
        {
          caller = top;
          caller_layer = i;
        }
    }
  for (gsize i = 0; overlaps && !caller && i < MIN (self->layers.len, N_SEARCHED_LAYERS); i++)
    if (place_by_cutting (self, slice, i))
      return TRUE;
  if (caller)
    place (self, slice, caller_layer, self->layers.data[caller_layer].n_open);
  else
    place_root (self, slice);
  return caller || !overlaps;
}

/* Where the last slice with a given depth went, and the depths that its open callers were given. */
typedef struct
{
  gsize layer;
  StalIds given;
} Chain;

/* Puts @slice under the latest slice that holds it and has a lower given depth. Depths need not be
 * consecutive. */
static gboolean
place_by_depth (StalNester *self, gsize slice, guint32 given, Chain *chain)
{
  gint64 start = self->slices->start.data[slice];
  gint64 end = self->slices->end.data[slice];
  const Layer *layer = chain->given.len ? &self->layers.data[chain->layer] : NULL;
  gsize depth = chain->given.len;

  while (depth > 0 &&
         (chain->given.data[depth - 1] >= given || layer->levels.data[depth - 1].end < end ||
          layer->levels.data[depth - 1].start > start))
    depth--;
  const Level *before = layer && depth < layer->levels.len ? &layer->levels.data[depth] : NULL;
  /* A clock that rounds gives neighbours a common nanosecond. */
  gboolean fits =
      layer && (!before || (before->start <= start && before->end <= MIN (start + 1, end)));
  if (fits && (depth > 0 || (chain->layer == 0 && self->slices->role == STAL_LANE_CALLS)))
    place (self, slice, chain->layer, depth);
  else
    {
      chain->layer = place_root (self, slice);
      depth = 0;
    }
  chain->given.len = depth;
  stal_array_push (&chain->given, given);
  return depth > 0 || chain->layer == 0;
}

typedef struct
{
  const StalLooseSlices *loose;
  gboolean callers_come_last;
} Ties;

/* A slice's given depth plus one, or 0 if it has none. */
static guint32
get_rank (const StalLooseSlices *loose, gsize slice)
{
  return loose->depth.len > 0 ? loose->depth.data[slice] + 1 : 0;
}

/* A writer adds a call either when it begins, as Chromium does, or when it ends, as Clang does.
 * Neighbours of which one holds the other tell which. */
static gboolean
do_callers_come_last (const StalLooseSlices *loose)
{
  const gint64 *start = loose->columns.start.data;
  const gint64 *end = loose->columns.end.data;
  gsize n_first = 0, n_last = 0;

  for (gsize i = 1; i < loose->columns.start.len; i++)
    {
      int outwards = STAL_COMPARE (start[i - 1], start[i]) + STAL_COMPARE (end[i], end[i - 1]);
      if (start[i] == end[i] || start[i - 1] == end[i - 1] || start[i] >= end[i - 1] ||
          start[i - 1] >= end[i] || get_rank (loose, i) != get_rank (loose, i - 1) ||
          is_unfinished (&loose->columns, i) || is_unfinished (&loose->columns, i - 1))
        continue;
      n_last += outwards > 0;
      n_first += outwards < 0;
    }
  /* A file in no order at all has about as many of each. */
  return n_last > 4 * n_first;
}

/* An unfinished slice ends with the neighbour that starts with it, if the file's order says that
 * the neighbour is the caller. */
static void
end_with_neighbours (StalLooseSlices *loose, gboolean callers_come_last)
{
  StalLane *slices = &loose->columns;

  for (gsize i = 1; i < slices->unfinished.len; i++)
    {
      gsize inner = callers_come_last ? slices->unfinished.len - 1 - i : i;
      gsize outer = callers_come_last ? inner + 1 : inner - 1;
      if (slices->unfinished.data[inner] &&
          get_rank (loose, inner) + get_rank (loose, outer) == 0 &&
          slices->start.data[outer] == slices->start.data[inner] &&
          slices->end.data[outer] > slices->start.data[outer])
        slices->end.data[inner] = slices->end.data[outer];
    }
}

static int
compare_ties (gconstpointer a, gconstpointer b, gpointer data)
{
  const Ties *ties = data;
  const gint64 *ends = ties->loose->columns.end.data;
  guint32 left = *(const guint32 *) a, right = *(const guint32 *) b;
  int order = STAL_COMPARE (ends[right], ends[left]);

  if (order == 0)
    order = STAL_COMPARE (get_rank (ties->loose, left), get_rank (ties->loose, right));
  if (order == 0 && ties->callers_come_last && ends[left] > ties->loose->columns.start.data[left])
    return STAL_COMPARE (right, left);
  return order;
}

/* By start; of those that start together, the longer is outside. */
static guint32 *
order_by_time (StalLooseSlices *loose, gboolean keep_ties, GCancellable *cancellable)
{
  const StalLane *slices = &loose->columns;
  guint32 *order = stal_sort_order (slices->start.data, slices->start.len, cancellable);

  if (keep_ties)
    return order;
  Ties ties = { loose, do_callers_come_last (loose) };
  end_with_neighbours (loose, ties.callers_come_last);
  for (gsize first = 0, end; first < slices->start.len; first = end)
    {
      for (end = first + 1; end < slices->start.len &&
                            slices->start.data[order[end]] == slices->start.data[order[first]];)
        end++;
      if (end > first + 1)
        stal_sort (order + first, (end - first), sizeof *order, compare_ties, &ties);
    }
  return order;
}

/* Intervals that have depths came tree by tree, and stay together with their root. */
static guint32 *
order_by_root (const StalLooseSlices *loose, GCancellable *cancellable)
{
  gsize length = loose->columns.start.len;
  g_autofree gint64 *root_starts = g_new (gint64, length);

  for (gsize i = 0; i < length; i++)
    root_starts[i] = i > 0 && loose->depth.data[i] > 0 && loose->depth.data[i] != STAL_DEPTH_UNKNOWN
                         ? root_starts[i - 1]
                         : loose->columns.start.data[i];
  return stal_sort_order (root_starts, length, cancellable);
}

static gboolean
has_all_depths (const StalLooseSlices *loose)
{
  STAL_ARRAY_FOREACH (depth, &loose->depth)
    if (*depth == STAL_DEPTH_UNKNOWN)
      return FALSE;
  return loose->depth.len > 0 && !loose->nests_by_time;
}

gsize
stal_nester_place (StalNester *self, StalStacks *stacks)
{
  StalLooseSlices *loose = self->loose;
  const guint32 *order = self->order;
  Chain chain = { 0 };
  gsize n_overlapping = 0;

  /* A slice's depth is read once, just before its lane is written, so one column serves for both.
   */
  stal_array_reserve (&loose->depth, self->slices->start.len);
  self->lane_of = loose->depth.data;
  self->stacks = stacks;
  for (gsize i = 0;
       i < self->slices->start.len && !stal_is_cancelled_at_step (self->cancellable, i); i++)
    {
      if (self->by_depth)
        {
          guint32 depth = loose->depth.data[order[i]];
          n_overlapping +=
              !place_by_depth (self, order[i], depth == STAL_DEPTH_UNKNOWN ? 0 : depth, &chain);
        }
      else if (self->slices->role == STAL_LANE_CALLS)
        n_overlapping += !place_by_time (self, order[i]);
      else
        place_root (self, order[i]);
    }
  stal_array_clear (&chain.given);
  return self->slices->role == STAL_LANE_CALLS ? n_overlapping : 0;
}

#define scatter(self, column, order, targets)                                                      \
  G_STMT_START                                                                                     \
  {                                                                                                \
    for (gsize i = 0;                                                                              \
         i < (self)->slices->column.len && !stal_is_cancelled_at_step ((self)->cancellable, i);    \
         i++)                                                                                      \
      {                                                                                            \
        guint32 lane = (self)->lane_of[(order)[i]];                                                \
        stal_array_reserve (&(targets)[lane]->column, (self)->lane_lengths.data[lane]);            \
        (targets)[lane]->column.data[(targets)[lane]->column.len++] =                              \
            (self)->slices->column.data[(order)[i]];                                               \
      }                                                                                            \
    stal_array_clear (&(self)->slices->column);                                                    \
  }                                                                                                \
  G_STMT_END

static void
make_lanes (StalNester *self, const guint32 *order, StalLanes *lanes)
{
  g_autofree StalLane **targets = g_new (StalLane *, self->lane_lengths.len);

  stal_array_reserve (lanes, lanes->len + self->lane_lengths.len);
  STAL_ARRAY_FOREACH (layer, &self->layers)
    for (guint32 depth = 0; depth < layer->levels.len; depth++)
      {
        targets[layer->levels.data[depth].lane] = &lanes->data[lanes->len];
        lanes->data[lanes->len++] =
            (StalLane){ .track = self->slices->track, .role = self->slices->role, .depth = depth };
      }
  scatter (self, stack, order, targets);
  scatter (self, start, order, targets);
  scatter (self, end, order, targets);
  scatter (self, arguments, order, targets);
  scatter (self, end_arguments, order, targets);
  scatter (self, instructions, order, targets);
  scatter (self, cycles, order, targets);
  scatter (self, part, order, targets);
  scatter (self, core, order, targets);
  scatter (self, task, order, targets);
  scatter (self, request, order, targets);
  scatter (self, unfinished, order, targets);
}

StalNester *
stal_nester_new (StalLooseSlices *loose, GCancellable *cancellable)
{
  gboolean is_calls = loose->columns.role == STAL_LANE_CALLS;
  StalNester *self = g_new (StalNester, 1);

  *self = (StalNester){ loose, is_calls ? has_all_depths (loose) : loose->depth.len > 0,
                        .slices = &loose->columns, .cancellable = cancellable };
  self->order = self->by_depth && !is_calls
                    ? order_by_root (loose, cancellable)
                    : order_by_time (loose, self->by_depth || !is_calls, cancellable);
  return self;
}

void
stal_nester_finish (StalNester *self, StalLanes *lanes)
{
  if (!g_cancellable_is_cancelled (self->cancellable))
    make_lanes (self, self->order, lanes);
  stal_array_clear (&self->loose->depth);
  STAL_ARRAY_FOREACH (layer, &self->layers)
    stal_array_clear (&layer->levels);
  stal_array_clear (&self->layers);
  stal_array_clear (&self->free_times);
  stal_array_clear (&self->lane_lengths);
  g_free (self->order);
  g_free (self);
}
