#include "analysis/call-weights.h"

#include "model/self-time.h"

static void
add_lengths (StalTally *tallies, const StalLane *lane, StalCallRun run)
{
  for (gsize i = run.first_weighed; i < run.end; i++)
    {
      StalTally *tally = &tallies[lane->stack.data[i]];
      tally->weight += stal_range_overlap (run.range, lane->start.data[i], lane->end.data[i]);
      tally->count += i >= run.first;
    }
}

/* Callees that share a nanosecond of a rounded clock can add up to more than their caller. They
 * lose the excess, so that no self time is negative and the whole stays exact. */
static void
subtract_callees (StalTally *tallies, const StalStacks *stacks)
{
  for (StalStackId id = 1; id < stacks->nodes.len; id++)
    if (stacks->nodes.data[id].parent != STAL_STACK_ROOT)
      {
        StalTally *caller = &tallies[stacks->nodes.data[id].parent];
        tallies[id].weight = MIN (tallies[id].weight, caller->weight);
        caller->weight -= tallies[id].weight;
      }
}

static gint64
get_share (const StalTrace *trace, StalSliceRef call, StalRange range, gint64 count)
{
  StalSelfWalk walk = stal_self_walk_start (trace, call, 0);

  /* With no self time to go by, its whole length stands in. */
  if (stal_self_walk_sum (walk, STAL_RANGE_ALL) == 0)
    walk.children = NULL;
  double share = (double) count * (double) stal_self_walk_sum (walk, range) /
                     (double) stal_self_walk_sum (walk, STAL_RANGE_ALL) +
                 0.5;
  return share < (double) count ? (gint64) share : count;
}

static void
add_counts (StalTally *tallies, const StalTrace *trace, StalCallRun run, StalMeasureSource source)
{
  StalRange range = run.range;
  const StalLane *lane = &trace->lanes.data[run.lane];
  const StalNumbers *counts = source == STAL_SOURCE_CYCLES ? &lane->cycles : &lane->instructions;

  for (gsize i = run.first_weighed; i < run.end; i++)
    {
      StalTally *tally = &tallies[lane->stack.data[i]];
      gint64 count = counts->len ? counts->data[i] : 0;
      gboolean is_cut = lane->start.data[i] < range.start || lane->end.data[i] > range.end;
      tally->weight +=
          is_cut ? get_share (trace, (StalSliceRef){ run.lane, i }, range, count) : count;
      tally->count += i >= run.first;
    }
}

void
stal_weigh_calls (const StalTrace *trace, const StalSelection *selection, StalTally *tallies,
                  GCancellable *cancellable)
{
  StalMeasureSource source = trace->measures.data[selection->measure].source;
  g_auto (StalCallRuns) runs = stal_selection_find_calls (selection, trace);

  STAL_ARRAY_FOREACH (run, &runs)
    {
      if (g_cancellable_is_cancelled (cancellable))
        return;
      if (source == STAL_SOURCE_SLICE_TIME)
        add_lengths (tallies, &trace->lanes.data[run->lane], *run);
      else
        add_counts (tallies, trace, *run, source);
    }
  if (source == STAL_SOURCE_SLICE_TIME)
    subtract_callees (tallies, &trace->stacks);
}
