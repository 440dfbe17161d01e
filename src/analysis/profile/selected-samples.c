#include "analysis/profile/selected-samples.h"

#include "analysis/profile/tallies.h"
#include "analysis/tasks/path-stacks.h"

static StalSamples *
get_series (StalSampleSeries *all, StalThreadId thread, StalMeasureId measure)
{
  if (all->len == 0 || stal_array_last (all).thread != thread)
    stal_array_push (all, (StalSamples){ thread, measure });
  return &stal_array_last (all);
}

static StalSampleSeries
sum_calls (const StalTrace *trace, const StalSelection *selection)
{
  g_autoptr (StalLeaves) leaves = stal_leaves_new (trace, selection, NULL);
  g_autofree StalTally *tallies = stal_leaves_tally (leaves, selection, NULL);
  StalSampleSeries all = { 0 };

  for (StalLeafIter leaf = { 0 }; stal_leaves_next (leaves, &leaf);)
    if (tallies[leaf.number].count > 0)
      {
        StalSamples *sums = get_series (&all, STAL_NONE, selection->measure);
        stal_array_push (&sums->stack, leaf.stack);
        stal_array_push (&sums->weight, tallies[leaf.number].weight);
      }
  return all;
}

StalSampleSeries
stal_selected_samples_new (const StalTrace *trace, const StalSelection *selection)
{
  const StalMeasure *measure = &trace->measures.data[selection->measure];
  gboolean is_path = measure->kind == STAL_MEASURE_CRITICAL_PATH;
  StalSampleSeries all = { 0 };

  if (measure->source != STAL_SOURCE_SAMPLES)
    return sum_calls (trace, selection);
  StalSampleSeries path =
      is_path ? stal_path_samples_new (trace, selection) : (StalSampleSeries){ 0 };
  g_auto (StalSampleRuns) runs =
      is_path ? stal_selection_find_path_samples (selection, &path)
              : stal_selection_find_samples (selection, trace, selection->measure);

  STAL_ARRAY_FOREACH (run, &runs)
    for (gsize i = run->first; i < run->end; i++)
      {
        const StalSamples *samples = run->samples;
        gint64 weight;
        if (!stal_selection_weigh (selection, samples, i, run->range, &weight))
          continue;
        StalSamples *copy = get_series (&all, samples->thread, selection->measure);
        stal_array_push (&copy->stack, samples->stack.data[i]);
        stal_array_push (&copy->weight, weight);
        if (samples->backtrace.len > 0)
          stal_array_push (&copy->backtrace, samples->backtrace.data[i]);
        if (samples->time.len > 0)
          stal_array_push (&copy->time, MAX (samples->time.data[i], run->range.start));
      }
  stal_path_samples_clear (&path);
  return all;
}

void
stal_selected_samples_clear (StalSampleSeries *self)
{
  STAL_ARRAY_FOREACH (samples, self)
    stal_samples_clear (samples);
  stal_array_clear (self);
}
