#include "analysis/groups.h"

/* The latest copy of a transformed stack. */
typedef struct
{
  StalStackId group;
  StalStackId copy;
} Memo;

typedef struct
{
  const StalTrace *trace;
  const StalTransform *transform;
  StalStacks *stacks;
  STAL_ARRAY (StalTally) tallies;
  Memo *memos;
  StalIds pending;
  gboolean has_dropped;
} Grouper;

static StalStackId
find_group (Grouper *self, StalThreadId thread, guint8 state)
{
  StalStackId group = STAL_STACK_ROOT;

  if (self->transform->by_thread)
    group = stal_stacks_intern (self->stacks, group, self->trace->threads.data[thread].row);
  if (self->transform->by_state)
    group = stal_stacks_intern (self->stacks, group, self->trace->first_state_row + state);
  return group;
}

static void
add (Grouper *self, StalStackId group, StalStackId original, gint64 weight, guint32 count)
{
  const StalStack *nodes = self->transform->stacks->nodes.data;
  StalStackId stack = self->transform->map ? self->transform->map[original] : original;

  self->has_dropped |= stack == STAL_NONE;
  if (stack == STAL_NONE)
    return;
  for (; stack != STAL_STACK_ROOT && self->memos[stack].group != group; stack = nodes[stack].parent)
    stal_array_push (&self->pending, stack);
  StalStackId copy = stack == STAL_STACK_ROOT ? group : self->memos[stack].copy;
  while (self->pending.len > 0)
    {
      stack = self->pending.data[--self->pending.len];
      copy = stal_stacks_intern (self->stacks, copy, nodes[stack].function);
      self->memos[stack] = (Memo){ group, copy };
    }
  stal_array_resize (&self->tallies, self->stacks->nodes.len);
  g_assert (self->tallies.data);
  self->tallies.data[copy].weight += weight;
  self->tallies.data[copy].count += count;
}

/* One state at a time: a memo holds one group, and states that alternate would each copy the whole
 * stack again. */
static void
add_run (Grouper *self, const StalSamples *samples, gsize first, gsize end)
{
  const guint8 *states =
      self->transform->by_state && samples->state.len ? samples->state.data : NULL;
  gboolean occurs[G_MAXUINT8 + 1] = { [STAL_STATE_UNKNOWN] = !states };

  for (gsize i = first; states && i < end; i++)
    occurs[states[i]] = TRUE;
  for (guint state = 0; state <= G_MAXUINT8; state++)
    {
      if (!occurs[state])
        continue;
      StalStackId group = find_group (self, samples->thread, state);
      for (gsize i = first; i < end; i++)
        if (!states || states[i] == state)
          add (self, group, samples->stack.data[i], samples->weight.data[i], 1);
    }
}

static void
add_samples (Grouper *self, const StalSamples *samples, const StalSelection *selection)
{
  g_auto (StalRanges) times = stal_selection_find_times (selection, self->trace, samples->thread);

  STAL_ARRAY_FOREACH (range, &times)
    {
      gsize first;
      gsize end = stal_samples_find_range (samples, *range, &first);
      add_run (self, samples, first, end);
    }
}

static void
add_calls (Grouper *self, StalTrackId track, const StalSelection *selection,
           GCancellable *cancellable)
{
  g_autofree StalTally *tallies = g_new0 (StalTally, self->trace->stacks.nodes.len);
  StalStackId group = find_group (self, self->trace->tracks.data[track].thread, STAL_STATE_UNKNOWN);
  StalSelection one_thread = *selection;

  one_thread.tracks = (StalIds){ &track, 1 };
  stal_weigh_calls (self->trace, &one_thread, tallies, cancellable);
  for (StalStackId id = 1; id < self->trace->stacks.nodes.len; id++)
    if (tallies[id].count > 0)
      add (self, group, id, tallies[id].weight, tallies[id].count);
}

StalTally *
stal_groups_tally (const StalTrace *trace, const StalSelection *selection,
                   const StalTransform *transform, StalStacks *stacks, gboolean *has_dropped,
                   GCancellable *cancellable)
{
  g_autofree guint8 *selected = stal_selection_dup_track_mask (selection, trace);
  Grouper self = { trace, transform, stacks, .memos = g_new0 (Memo, transform->stacks->nodes.len) };
  gboolean is_exact = trace->measures.data[selection->measure].source != STAL_SOURCE_SAMPLES;

  for (StalTrackId id = 0;
       is_exact && id < trace->tracks.len && !g_cancellable_is_cancelled (cancellable); id++)
    if (selected[id] && trace->tracks.data[id].kind == STAL_TRACK_THREAD)
      add_calls (&self, id, selection, cancellable);
  STAL_ARRAY_FOREACH (samples, &trace->samples)
    if (samples->measure == selection->measure &&
        selected[trace->threads.data[samples->thread].track] &&
        !g_cancellable_is_cancelled (cancellable))
      add_samples (&self, samples, selection);
  stal_array_resize (&self.tallies, stacks->nodes.len);
  stal_array_clear (&self.pending);
  g_free (self.memos);
  *has_dropped = self.has_dropped;
  return self.tallies.data;
}
