#include "analysis/profile/tallies.h"

#include "analysis/tasks/path-stacks.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "base/sort.h"
#include "model/slices/self-time.h"

#define LEAST_CALLS_FOR_THREADS 200000
#define N_CALL_PARTS 2
#define PREFETCH_DISTANCE 32
/* A list of stacks is quicker to sort than to find again while it has less than this share. */
#define SHORT_LIST_SHARE 32

/* Columns */

/* The stacks of one series of samples, or of one lane of calls. */
typedef struct
{
  guint32 id; /* of the series or the lane */
  StalThreadId thread;
  const StalIds *stacks;
  const guint8 *states; /* NULL if they are unknown */
} Column;

typedef STAL_ARRAY (Column) Columns;

static StalMeasureSource
get_source (const StalLeaves *self)
{
  return self->trace->measures.data[self->measure].source;
}

static gboolean
is_path (const StalLeaves *self)
{
  return self->trace->measures.data[self->measure].kind == STAL_MEASURE_CRITICAL_PATH;
}

static const StalSampleSeries *
get_series (const StalLeaves *self)
{
  return is_path (self) ? &self->path_samples : &self->trace->samples;
}

/* The columns of one thread are neighbours. */
static Columns
list_columns (const StalLeaves *self)
{
  const StalTrace *trace = self->trace;
  const StalSampleSeries *series = get_series (self);
  Columns columns = { 0 };

  STAL_ARRAY_FOREACH (samples, series)
    if (samples->measure == self->measure)
      stal_array_push (&columns, (Column){ samples - series->data, samples->thread, &samples->stack,
                                           samples->state.data });
  if (get_source (self) != STAL_SOURCE_SAMPLES)
    STAL_ARRAY_FOREACH (lane, &trace->lanes)
      if (lane->role == STAL_LANE_CALLS)
        stal_array_push (&columns,
                         (Column){ lane - trace->lanes.data, trace->tracks.data[lane->track].thread,
                                   &lane->stack });
  return columns;
}

/* The stacks of the series or lane @id, whose own column is @recorded. */
static const StalStackId *
get_stacks (const StalLeaves *self, guint32 id, const StalIds *recorded)
{
  return self->columns.len > 0 ? self->columns.data[id].data : recorded->data;
}

/* Separating processes, threads and states */

/* Copies the stacks of one group after another from one tree to another. */
typedef struct
{
  const StalStacks *from;
  StalStacks *to;
  StalStackId *copies; /* of each stack of `from` in the current group, or 0 */
  StalIds listed;      /* the stacks of the current group */
  StalStackId process_row;
  StalStackId thread_row; /* either row is the one above it where that level is not separated */
} Copier;

static void
list_with_callers (Copier *self, StalStackId stack)
{
  for (; stack != STAL_STACK_ROOT && !self->copies[stack];
       stack = self->from->nodes.data[stack].parent)
    {
      self->copies[stack] = TRUE;
      stal_array_push (&self->listed, stack);
    }
}

static StalStackId
add_stack (Copier *self, StalStackId parent, StalFunctionId function)
{
  stal_array_push (&self->to->nodes, (StalStack){ parent, function });
  return self->to->nodes.len - 1;
}

static int
compare_ids (gconstpointer a, gconstpointer b, gpointer data)
{
  return STAL_COMPARE (*(const StalStackId *) a, *(const StalStackId *) b);
}

/* Copies the listed stacks, in their order, below the thread's row and @state_row if it is one. */
static void
copy_listed (Copier *self, StalFunctionId state_row)
{
  if (self->listed.len < self->from->nodes.len / SHORT_LIST_SHARE)
    stal_sort (self->listed.data, self->listed.len, sizeof (StalStackId), compare_ids, NULL);
  else
    for (StalStackId id = 1, n_found = 0; n_found < self->listed.len; id++)
      {
        self->listed.data[n_found] = id;
        n_found += self->copies[id] != 0;
      }
  self->copies[STAL_STACK_ROOT] =
      state_row == STAL_NONE ? self->thread_row : add_stack (self, self->thread_row, state_row);
  STAL_ARRAY_FOREACH (id, &self->listed)
    {
      StalStack stack = self->from->nodes.data[*id];
      self->copies[*id] = add_stack (self, self->copies[stack.parent], stack.function);
    }
}

static void
forget_listed (Copier *self)
{
  STAL_ARRAY_FOREACH (id, &self->listed)
    self->copies[*id] = 0;
  self->listed.len = 0;
}

/* Calls find their self time on the recorded stacks, so those are separated as well as the stacks
 * that the operations made. */
typedef struct
{
  StalLeaves *leaves;
  const StalTransform *transform;
  Copier recorded;
  Copier reshaped; /* unused, like `map`, unless the transform has a map */
  StalStackMap *map;
} Separator;

static inline gboolean
is_in_group (const Separator *self, const Column *column, gsize index, guint state)
{
  return !self->transform->by_state ||
         state == (column->states ? column->states[index] : STAL_STATE_UNKNOWN);
}

static void
map_group (Separator *self, StalFunctionId state_row)
{
  const StalStackId *map = self->transform->map->ids.data;

  STAL_ARRAY_FOREACH (id, &self->recorded.listed)
    if (map[*id] != STAL_NONE)
      list_with_callers (&self->reshaped, map[*id]);
  copy_listed (&self->reshaped, state_row);
  stal_array_resize (&self->map->ids, self->recorded.to->nodes.len);
  STAL_ARRAY_FOREACH (id, &self->recorded.listed)
    self->map->ids.data[self->recorded.copies[*id]] =
        map[*id] == STAL_NONE ? STAL_NONE : self->reshaped.copies[map[*id]];
  forget_listed (&self->reshaped);
}

static void
separate_group (Separator *self, const Columns *columns, guint state)
{
  StalFunctionId state_row =
      self->transform->by_state ? self->leaves->trace->first_state_row + state : STAL_NONE;

  STAL_ARRAY_FOREACH (column, columns)
    for (gsize i = 0; i < column->stacks->len; i++)
      if (is_in_group (self, column, i, state))
        list_with_callers (&self->recorded, column->stacks->data[i]);
  if (self->recorded.listed.len == 0)
    return;
  copy_listed (&self->recorded, state_row);
  STAL_ARRAY_FOREACH (column, columns)
    {
      StalIds *copy = &self->leaves->columns.data[column->id];
      stal_array_resize (copy, column->stacks->len);
      for (gsize i = 0; i < copy->len; i++)
        if (is_in_group (self, column, i, state))
          copy->data[i] = self->recorded.copies[column->stacks->data[i]];
    }
  if (self->map)
    map_group (self, state_row);
  forget_listed (&self->recorded);
}

static Copier
copier_start (const StalStacks *from, StalStacks *to)
{
  stal_stacks_init (to);
  stal_stacks_seal (to);
  return (Copier){ from, to, g_new0 (StalStackId, from->nodes.len) };
}

static void
copier_clear (Copier *self)
{
  g_free (self->copies);
  stal_array_clear (&self->listed);
}

/* The rows of processes follow those of states. */
static StalFunctionId
get_process_row (const StalTrace *trace, const Column *column)
{
  return column->thread == STAL_NONE
             ? trace->no_thread_row
             : trace->first_state_row + (StalFunctionId) trace->state_names.len +
                   trace->threads.data[column->thread].process;
}

static int
compare_processes (gconstpointer a, gconstpointer b, gpointer trace)
{
  int order = STAL_COMPARE (get_process_row (trace, a), get_process_row (trace, b));

  return order ? order : STAL_COMPARE (((const Column *) a)->thread, ((const Column *) b)->thread);
}

static void
add_rows (Copier *self, StalFunctionId new_process_row, StalFunctionId thread_row)
{
  if (new_process_row != STAL_NONE)
    self->process_row = add_stack (self, STAL_STACK_ROOT, new_process_row);
  self->thread_row =
      thread_row == STAL_NONE ? self->process_row : add_stack (self, self->process_row, thread_row);
}

static void
separate (StalLeaves *leaves, Columns *columns, const StalTransform *transform)
{
  const StalTrace *trace = leaves->trace;
  Separator self = { leaves, transform, copier_start (&trace->stacks, &leaves->separated) };

  if (transform->map)
    {
      leaves->map = self.map = stal_stack_map_new ();
      self.reshaped = copier_start (&transform->map->stacks, &self.map->stacks);
    }
  leaves->stacks = &leaves->separated;
  stal_array_resize (&leaves->columns, MAX (get_series (leaves)->len, trace->lanes.len));
  if (transform->by_process)
    stal_sort (columns->data, columns->len, sizeof (Column), compare_processes, (gpointer) trace);
  for (gsize first = 0, end = 0; first < columns->len; first = end)
    {
      const Column *column = &columns->data[first];
      StalFunctionId process_row = get_process_row (trace, column);
      StalFunctionId thread_row = STAL_NONE;

      while (
          end < columns->len &&
          (!transform->by_thread || columns->data[end].thread == column->thread) &&
          (!transform->by_process || get_process_row (trace, &columns->data[end]) == process_row))
        end++;
      if (!transform->by_process ||
          (first > 0 && get_process_row (trace, column - 1) == process_row))
        process_row = STAL_NONE;
      if (transform->by_thread)
        thread_row = column->thread == STAL_NONE ? trace->no_thread_row
                                                 : trace->threads.data[column->thread].row;
      add_rows (&self.recorded, process_row, thread_row);
      if (self.map)
        add_rows (&self.reshaped, process_row, thread_row);
      for (guint state = 0; state < (transform->by_state ? trace->state_names.len : 1); state++)
        separate_group (&self, &(Columns){ columns->data + first, end - first }, state);
    }
  copier_clear (&self.recorded);
  copier_clear (&self.reshaped);
}

/* Leaves */

guint32
stal_blocks_number (StalLeafBlock *blocks, gsize n_stacks)
{
  guint32 count = 0;

  for (gsize i = 0; i <= n_stacks / STAL_LEAF_BLOCK; i++)
    {
      blocks[i].n_before = count;
      count += __builtin_popcount (blocks[i].bits);
    }
  return count;
}

static void
number_leaves (StalLeaves *self, const Columns *columns)
{
  self->blocks = g_new0 (StalLeafBlock, self->stacks->nodes.len / STAL_LEAF_BLOCK + 1);

  STAL_ARRAY_FOREACH (column, columns)
    {
      const StalStackId *stacks = get_stacks (self, column->id, column->stacks);
      for (gsize i = 0; i < column->stacks->len; i++)
        stal_blocks_mark (self->blocks, stacks[i]);
    }
  self->n_leaves = stal_blocks_number (self->blocks, self->stacks->nodes.len);
}

StalLeaves *
stal_leaves_new (const StalTrace *trace, const StalSelection *selection,
                 const StalTransform *transform)
{
  StalLeaves *self = g_new (StalLeaves, 1);

  *self = (StalLeaves){ trace, selection->measure, &trace->stacks };
  if (is_path (self))
    self->path_samples = stal_path_samples_new (trace, selection);
  Columns columns = list_columns (self);
  if (transform && (transform->by_process || transform->by_thread || transform->by_state))
    separate (self, &columns, transform);
  else if (transform && transform->map)
    self->map = stal_stack_map_ref (transform->map);
  number_leaves (self, &columns);
  stal_array_clear (&columns);
  return self;
}

void
stal_leaves_free (StalLeaves *self)
{
  STAL_ARRAY_FOREACH (column, &self->columns)
    stal_array_clear (column);
  stal_array_clear (&self->columns);
  stal_path_samples_clear (&self->path_samples);
  stal_stacks_clear (&self->separated);
  g_clear_pointer (&self->map, stal_stack_map_unref);
  g_free (self->blocks);
  g_free (self);
}

/* Tallying. The loops work on copies of structures, which no write to a tally can alias. */

typedef struct
{
  const StalLeaves *leaves;
  StalTally *tallies;
  StalCallRuns calls;
  GCancellable *cancellable;
} Job;

static void
add_samples (const Job *job, const StalSelection *selection, StalSampleRun run)
{
  const StalLeaves leaves = *job->leaves;
  const StalSamples samples = *run.samples;
  const StalStackId *stacks =
      get_stacks (&leaves, run.samples - get_series (job->leaves)->data, &samples.stack);

  for (gsize i = run.first; i < run.end; i++)
    {
      StalTally *tally = &job->tallies[stal_blocks_get_number (leaves.blocks, stacks[i])];
      gint64 weight;
      if (!stal_selection_weigh (selection, &samples, i, run.range, &weight))
        continue;
      tally->weight += weight;
      tally->count++;
    }
}

/* A call that the range cuts gives its @count in proportion to its self time inside. */
static gint64
get_share (const StalTrace *trace, StalSliceRef call, StalRange range, gint64 count)
{
  StalSelfWalk walk = stal_self_walk_start (trace, call, 0);

  /* With no self time to go by, the whole length of the call stands in. */
  if (stal_self_walk_sum (walk, STAL_RANGE_ALL) == 0)
    walk.children = NULL;
  double share = (double) count * (double) stal_self_walk_sum (walk, range) /
                     (double) stal_self_walk_sum (walk, STAL_RANGE_ALL) +
                 0.5;
  return share < (double) count ? (gint64) share : count;
}

/* Time includes that of callees here; instructions and cycles do not. */
static void
add_calls (const Job *job, StalCallRun run)
{
  const StalLeaves leaves = *job->leaves;
  const StalLane lane = leaves.trace->lanes.data[run.lane];
  const StalStackId *stacks = get_stacks (&leaves, run.lane, &lane.stack);
  StalMeasureSource source = get_source (&leaves);
  StalNumbers counts = source == STAL_SOURCE_CYCLES ? lane.cycles : lane.instructions;

  for (gsize i = run.first_weighed; i < run.end; i++)
    {
      StalTally *tally = &job->tallies[stal_blocks_get_number (leaves.blocks, stacks[i])];
      gint64 start = lane.start.data[i], end = lane.end.data[i];
      StalStackId later = stacks[MIN (i + PREFETCH_DISTANCE, run.end - 1)];

      __builtin_prefetch (&job->tallies[stal_blocks_get_number (leaves.blocks, later)], 1);
      tally->count += i >= run.first;
      if (source == STAL_SOURCE_SLICE_TIME)
        tally->weight += stal_range_overlap (run.range, start, end);
      else if (counts.len > 0 && (start < run.range.start || end > run.range.end))
        tally->weight +=
            get_share (leaves.trace, (StalSliceRef){ run.lane, i }, run.range, counts.data[i]);
      else if (counts.len > 0)
        tally->weight += counts.data[i];
    }
}

/* A lane's stacks are all of its depth, so the parts share no tally. */
static void
add_part_of_calls (gsize part, gpointer data)
{
  const Job *job = data;

  STAL_ARRAY_FOREACH (run, &job->calls)
    if (job->leaves->trace->lanes.data[run->lane].depth % N_CALL_PARTS == part &&
        !g_cancellable_is_cancelled (job->cancellable))
      add_calls (job, *run);
}

/* Callees that share a nanosecond of a rounded clock can add up to more than their caller. They
 * lose the excess, so that no self time is negative and the whole stays exact. */
static void
subtract_callees (const Job *job)
{
  const StalLeaves leaves = *job->leaves;

  for (StalLeafIter leaf = { 0 }; stal_leaves_next (&leaves, &leaf);)
    {
      StalTally *callee = &job->tallies[leaf.number];
      if (callee->count == 0)
        continue;
      StalStackId parent = leaves.stacks->nodes.data[leaf.stack].parent;
      if (!(leaves.blocks[parent / STAL_LEAF_BLOCK].bits >> parent % STAL_LEAF_BLOCK & 1))
        continue;
      StalTally *caller = &job->tallies[stal_blocks_get_number (leaves.blocks, parent)];
      callee->weight = MIN (callee->weight, caller->weight);
      caller->weight -= callee->weight;
    }
}

StalTally *
stal_leaves_tally (const StalLeaves *self, const StalSelection *selection,
                   GCancellable *cancellable)
{
  Job job = { self, stal_prefer_huge_pages (g_new0 (StalTally, self->n_leaves + 1)),
              .cancellable = cancellable };
  g_auto (StalSampleRuns) samples =
      is_path (self) ? stal_selection_find_path_samples (selection, &self->path_samples)
                     : stal_selection_find_samples (selection, self->trace, self->measure);
  gsize n_calls = 0;

  STAL_ARRAY_FOREACH (run, &samples)
    if (!g_cancellable_is_cancelled (cancellable))
      add_samples (&job, selection, *run);
  if (get_source (self) == STAL_SOURCE_SAMPLES)
    return job.tallies;

  job.calls = stal_selection_find_calls (selection, self->trace);
  STAL_ARRAY_FOREACH (run, &job.calls)
    n_calls += run->end - run->first_weighed;
  stal_parallel_run (N_CALL_PARTS, n_calls >= LEAST_CALLS_FOR_THREADS, add_part_of_calls, &job,
                     cancellable);
  stal_call_runs_clear (&job.calls);
  if (get_source (self) == STAL_SOURCE_SLICE_TIME && !g_cancellable_is_cancelled (cancellable))
    subtract_callees (&job);
  return job.tallies;
}
