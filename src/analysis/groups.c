/* One group at a time is added up in a scratch tally for each stack, and then copied out. A group
 * that touches few of the stacks is copied from its list of them, so that thousands of threads do
 * not each cost a pass over all. */
#include "analysis/groups.h"

#include "base/huge-pages.h"

#define PREFETCH_DISTANCE 16
#define SPARSE_SHARE 32
#define ANY_STATE G_MAXUINT

typedef struct
{
  const StalTrace *trace;
  const StalSelection *selection;
  const StalTransform *transform;
  StalStacks *stacks;
  STAL_ARRAY (StalTally) tallies;
  StalTally *scratch; /* for each transformed stack; zero between groups */
  StalIds touched;
  gboolean has_dropped;
} Grouper;

static inline StalStackId
map_stack (const Grouper *self, StalStackId original)
{
  return self->transform->map ? self->transform->map[original] : original;
}

static inline void
add (Grouper *self, StalStackId stack, gint64 weight, guint32 count)
{
  if (stack == STAL_NONE)
    {
      self->has_dropped = TRUE;
      return;
    }
  if (self->scratch[stack].count == 0)
    stal_array_push (&self->touched, stack);
  self->scratch[stack].weight += weight;
  self->scratch[stack].count += count;
}

static void
add_samples (Grouper *self, const StalSamples *samples, guint state)
{
  g_auto (StalRanges) times =
      stal_selection_find_sample_times (self->selection, self->trace, samples);

  STAL_ARRAY_FOREACH (range, &times)
    {
      gsize first;
      gsize end = stal_samples_find_range (samples, *range, &first);
      for (gsize i = first; i < end; i++)
        {
          StalStackId later = i + PREFETCH_DISTANCE < end
                                  ? map_stack (self, samples->stack.data[i + PREFETCH_DISTANCE])
                                  : STAL_NONE;
          if (later != STAL_NONE)
            __builtin_prefetch (&self->scratch[later], 1);
          gint64 weight;
          if ((state == ANY_STATE ||
               state == (samples->state.len ? samples->state.data[i] : STAL_STATE_UNKNOWN)) &&
              stal_selection_weigh (self->selection, samples, i, *range, &weight))
            add (self, map_stack (self, samples->stack.data[i]), weight, 1);
        }
    }
}

static void
add_calls (Grouper *self, const StalSelection *selection, GCancellable *cancellable)
{
  g_autofree StalTally *tallies = g_new0 (StalTally, self->trace->stacks.nodes.len);

  stal_weigh_calls (self->trace, selection, tallies, cancellable);
  for (StalStackId id = 1; id < self->trace->stacks.nodes.len; id++)
    if (tallies[id].count > 0)
      add (self, map_stack (self, id), tallies[id].weight, tallies[id].count);
}

static StalStackId
append (Grouper *self, StalStackId parent, StalFunctionId function, StalTally tally)
{
  stal_array_push (&self->stacks->nodes, (StalStack){ parent, function });
  stal_array_push (&self->tallies, (StalTally){ tally.weight, tally.count });
  return self->stacks->nodes.len - 1;
}

static int
compare_ids (const void *a, const void *b)
{
  return STAL_COMPARE (*(const guint32 *) a, *(const guint32 *) b);
}

/* Makes `touched` the touched stacks and their callers, ascending. */
static void
add_callers (Grouper *self)
{
  const StalStacks *stacks = self->transform->stacks;

  if (self->touched.len < stacks->nodes.len / SPARSE_SHARE)
    {
      for (gsize i = 0; i < self->touched.len; i++)
        {
          StalStackId parent = stacks->nodes.data[self->touched.data[i]].parent;
          if (parent != STAL_STACK_ROOT && !self->scratch[parent].count &&
              !self->scratch[parent].node)
            stal_array_push (&self->touched, parent);
          self->scratch[parent].node = TRUE;
        }
      qsort (self->touched.data, self->touched.len, sizeof (StalStackId), compare_ids);
      return;
    }
  for (StalStackId id = stacks->nodes.len - 1; id > STAL_STACK_ROOT; id--)
    if (self->scratch[id].count || self->scratch[id].node)
      self->scratch[stacks->nodes.data[id].parent].node = TRUE;
  self->touched.len = 0;
  for (StalStackId id = 1; id < stacks->nodes.len; id++)
    if (self->scratch[id].count || self->scratch[id].node)
      stal_array_push (&self->touched, id);
}

/* Moves the scratch tallies under @group. */
static void
copy_out (Grouper *self, StalStackId group)
{
  const StalStack *nodes = self->transform->stacks->nodes.data;

  if (self->touched.len == 0)
    return;
  add_callers (self);
  self->scratch[STAL_STACK_ROOT].node = group;
  STAL_ARRAY_FOREACH (id, &self->touched)
    self->scratch[*id].node = append (self, self->scratch[nodes[*id].parent].node,
                                      nodes[*id].function, self->scratch[*id]);
  STAL_ARRAY_FOREACH (id, &self->touched)
    self->scratch[*id] = (StalTally){ 0 };
  self->touched.len = 0;
}

/* A row that gets no weight is left out of the profile, so rows can be added before that is known.
 */
static StalStackId
add_row (Grouper *self, gboolean is_wanted, StalStackId parent, StalFunctionId row)
{
  return is_wanted ? append (self, parent, row, (StalTally){ 0 }) : parent;
}

/* @series are positions in the trace's samples. */
static void
group_samples (Grouper *self, const StalIds *series, StalStackId parent)
{
  gboolean by_state = self->transform->by_state;

  for (guint state = 0; state < (by_state ? self->trace->state_names.len : 1); state++)
    {
      STAL_ARRAY_FOREACH (position, series)
        add_samples (self, &self->trace->samples.data[*position], by_state ? state : ANY_STATE);
      copy_out (self, add_row (self, by_state, parent, self->trace->first_state_row + state));
    }
}

static void
group_all_samples (Grouper *self, const guint8 *selected, GCancellable *cancellable)
{
  g_auto (StalIds) series = { 0 };

  for (guint32 i = 0; i < self->trace->samples.len && !g_cancellable_is_cancelled (cancellable);
       i++)
    {
      const StalSamples *samples = &self->trace->samples.data[i];
      const StalThread *thread = &self->trace->threads.data[samples->thread];
      if (samples->measure != self->selection->measure || !selected[thread->track])
        continue;
      if (self->transform->by_thread)
        group_samples (self, &(StalIds){ &i, 1 },
                       add_row (self, TRUE, STAL_STACK_ROOT, thread->row));
      else
        stal_array_push (&series, i);
    }
  if (series.len > 0)
    group_samples (self, &series, STAL_STACK_ROOT);
}

/* Calls have no state. */
static void
group_calls (Grouper *self, const StalSelection *selection, StalStackId parent,
             GCancellable *cancellable)
{
  add_calls (self, selection, cancellable);
  copy_out (self, add_row (self, self->transform->by_state, parent,
                           self->trace->first_state_row + STAL_STATE_UNKNOWN));
}

static void
group_calls_by_thread (Grouper *self, const guint8 *selected, GCancellable *cancellable)
{
  StalSelection one_thread = *self->selection;

  STAL_ARRAY_FOREACH (thread, &self->trace->threads)
    {
      if (thread->track == STAL_NONE || !selected[thread->track] ||
          g_cancellable_is_cancelled (cancellable))
        continue;
      one_thread.tracks = (StalIds){ &thread->track, 1 };
      group_calls (self, &one_thread, add_row (self, TRUE, STAL_STACK_ROOT, thread->row),
                   cancellable);
    }
}

StalTally *
stal_groups_tally (const StalTrace *trace, const StalSelection *selection,
                   const StalTransform *transform, StalStacks *stacks, gboolean *has_dropped,
                   GCancellable *cancellable)
{
  g_autofree guint8 *selected = stal_selection_dup_track_mask (selection, trace);
  Grouper self = { trace, selection, transform, stacks,
                   .scratch =
                       stal_prefer_huge_pages (g_new0 (StalTally, transform->stacks->nodes.len)) };

  stal_array_resize (&self.tallies, 1);
  if (trace->measures.data[selection->measure].source == STAL_SOURCE_SAMPLES)
    group_all_samples (&self, selected, cancellable);
  else if (transform->by_thread)
    group_calls_by_thread (&self, selected, cancellable);
  else
    group_calls (&self, selection, STAL_STACK_ROOT, cancellable);
  *has_dropped = self.has_dropped;
  stal_array_clear (&self.touched);
  g_free (self.scratch);
  return self.tallies.data;
}
