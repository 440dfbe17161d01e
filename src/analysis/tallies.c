#include "analysis/tallies.h"

#include "base/huge-pages.h"

#define PREFETCH_DISTANCE 48

/* @sign is 1 to add the samples in @range, and -1 to take them away. */
static void
tally_range (StalTally *tallies, const StalSamples *samples, StalRange range, int sign)
{
  gsize first;
  gsize end = stal_samples_find_range (samples, range, &first);

  for (gsize i = first; i < end; i++)
    {
      StalTally *tally = &tallies[samples->stack.data[i]];
      if (i + PREFETCH_DISTANCE < end)
        __builtin_prefetch (&tallies[samples->stack.data[i + PREFETCH_DISTANCE]], 1);
      tally->weight += sign * samples->weight.data[i];
      tally->count += (guint32) sign;
    }
}

static void
tally_waits (StalTally *tallies, const StalSelection *selection, const StalSamples *waits,
             StalRange range)
{
  gsize first;
  gsize end = stal_samples_find_range (waits, range, &first);
  gint64 weight;

  for (gsize i = first; i < end; i++)
    if (stal_selection_weigh (selection, waits, i, range, &weight))
      {
        tallies[waits->stack.data[i]].weight += weight;
        tallies[waits->stack.data[i]].count++;
      }
}

/* The samples in @range but not in @other. */
static void
tally_difference (StalTally *tallies, const StalSamples *samples, StalRange range, StalRange other,
                  int sign)
{
  tally_range (tallies, samples, (StalRange){ range.start, MIN (range.end, other.start) }, sign);
  tally_range (tallies, samples, (StalRange){ MAX (range.start, other.end), range.end }, sign);
}

/* Whether adjusting visits fewer samples than starting again, going by time. Waits always
 * start again: one that an edge cuts neither enters nor leaves. */
static gboolean
is_worth_adjusting (const StalTallies *self, const StalTrace *trace, const StalSelection *selection)
{
  StalRange old = self->selection.range;
  StalSelection unmoved = *selection;

  unmoved.range = old;
  if (!self->stacks || !trace->has_time || selection->has_task ||
      !stal_selection_equal (&unmoved, &self->selection) ||
      trace->measures.data[selection->measure].kind == STAL_MEASURE_WAIT ||
      trace->measures.data[selection->measure].source != STAL_SOURCE_SAMPLES)
    return FALSE;
  gint64 shared =
      stal_range_overlap (selection->range, MAX (old.start, 0), MIN (old.end, trace->duration_ns));
  return 2 * shared > stal_range_overlap (old, 0, trace->duration_ns);
}

gboolean
stal_tallies_update (StalTallies *self, const StalTrace *trace, const StalSelection *selection,
                     GCancellable *cancellable)
{
  if (self->stacks && stal_selection_equal (selection, &self->selection))
    return TRUE;
  g_autofree guint8 *selected = stal_selection_dup_track_mask (selection, trace);
  gboolean adjusts = is_worth_adjusting (self, trace, selection);
  StalRange old = self->selection.range;

  if (!adjusts)
    {
      g_free (self->stacks);
      self->stacks = stal_prefer_huge_pages (g_new0 (StalTally, trace->stacks.nodes.len));
    }
  if (trace->measures.data[selection->measure].source != STAL_SOURCE_SAMPLES)
    stal_weigh_calls (trace, selection, self->stacks, cancellable);
  STAL_ARRAY_FOREACH (samples, &trace->samples)
    {
      if (samples->measure != selection->measure ||
          !selected[trace->threads.data[samples->thread].track] ||
          g_cancellable_is_cancelled (cancellable))
        continue;
      if (adjusts)
        {
          tally_difference (self->stacks, samples, old, selection->range, -1);
          tally_difference (self->stacks, samples, selection->range, old, 1);
          continue;
        }
      g_auto (StalRanges) times = stal_selection_find_sample_times (selection, trace, samples);
      STAL_ARRAY_FOREACH (range, &times)
        if (samples->reach.len)
          tally_waits (self->stacks, selection, samples, *range);
        else
          tally_range (self->stacks, samples, *range, 1);
    }
  stal_selection_clear (&self->selection);
  self->selection = stal_selection_copy (selection);
  if (g_cancellable_is_cancelled (cancellable))
    stal_tallies_clear (self);
  return self->stacks != NULL;
}

void
stal_tallies_clear (StalTallies *self)
{
  g_clear_pointer (&self->stacks, g_free);
  stal_selection_clear (&self->selection);
}
