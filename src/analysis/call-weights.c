#include "analysis/call-weights.h"

#include "analysis/stack-list.h"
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
subtract_callees (StalTally *tallies, const StalStacks *stacks, const StalIds *called)
{
  STAL_ARRAY_FOREACH (id, called)
    if (stacks->nodes.data[*id].parent != STAL_STACK_ROOT)
      {
        StalTally *caller = &tallies[stacks->nodes.data[*id].parent];
        tallies[*id].weight = MIN (tallies[*id].weight, caller->weight);
        caller->weight -= tallies[*id].weight;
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

static StalIds
list_called_stacks (const StalTrace *trace, const StalCallRuns *runs, const StalTally *tallies)
{
  StalIds called = { 0 };
  gsize n_calls = 0;

  STAL_ARRAY_FOREACH (run, runs)
    n_calls += run->end - run->first_weighed;
  if (stal_stack_list_is_short (n_calls, &trace->stacks))
    {
      STAL_ARRAY_FOREACH (run, runs)
        for (gsize i = run->first_weighed; i < run->end; i++)
          stal_array_push (&called, trace->lanes.data[run->lane].stack.data[i]);
      stal_stack_list_sort (&called);
      return called;
    }
  for (StalStackId id = 1; id < trace->stacks.nodes.len; id++)
    if (tallies[id].count > 0)
      stal_array_push (&called, id);
  return called;
}

StalIds
stal_weigh_calls (const StalTrace *trace, StalMeasureSource source, const StalCallRuns *runs,
                  StalTally *tallies, GCancellable *cancellable)
{
  STAL_ARRAY_FOREACH (run, runs)
    {
      if (g_cancellable_is_cancelled (cancellable))
        return (StalIds){ 0 };
      if (source == STAL_SOURCE_SLICE_TIME)
        add_lengths (tallies, &trace->lanes.data[run->lane], *run);
      else
        add_counts (tallies, trace, *run, source);
    }
  StalIds called = list_called_stacks (trace, runs, tallies);
  if (source == STAL_SOURCE_SLICE_TIME)
    subtract_callees (tallies, &trace->stacks, &called);
  return called;
}
