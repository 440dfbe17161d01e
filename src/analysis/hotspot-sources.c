#include "analysis/hotspot-sources.h"

/* A machine with two kinds of core has a measure for each; the one with most samples stands for it.
 */
static StalMeasureId
find (const StalTrace *trace, StalMeaning meaning)
{
  StalMeasureId best = STAL_NONE;

  for (StalMeasureId id = 0; id < trace->measures.len; id++)
    if (trace->measures.data[id].meaning == meaning && trace->measures.data[id].n_samples > 0 &&
        (best == STAL_NONE ||
         trace->measures.data[id].n_samples > trace->measures.data[best].n_samples))
      best = id;
  return best;
}

static StalMeasureId
find_work (const StalTrace *trace)
{
  StalMeasureId id = find (trace, STAL_MEANS_CPU_TIME);

  if (id == STAL_NONE)
    id = find (trace, STAL_MEANS_CYCLES);
  return id == STAL_NONE ? find (trace, STAL_MEANS_PRESENCE) : id;
}

gboolean
stal_trace_can_rank_hotspots (const StalTrace *trace)
{
  return find_work (trace) != STAL_NONE || find (trace, STAL_MEANS_WAITS) != STAL_NONE ||
         find (trace, STAL_MEANS_ALLOCATED) != STAL_NONE;
}

StalHotspotSources
stal_hotspot_sources_find (const StalTrace *trace)
{
  StalHotspotSources self = {
    .work = find_work (trace),
    .waits = find (trace, STAL_MEANS_WAITS),
    .bytes = find (trace, STAL_MEANS_ALLOCATED),
    .cycles = find (trace, STAL_MEANS_CYCLES),
    .instructions = find (trace, STAL_MEANS_INSTRUCTIONS),
    .cache_references = find (trace, STAL_MEANS_CACHE_REFERENCES),
    .cache_misses = find (trace, STAL_MEANS_CACHE_MISSES),
    .unit = STAL_UNIT_NANOSECONDS,
    .work_factor = 1,
  };

  if (self.work == STAL_NONE)
    {
      self.unit = self.waits == STAL_NONE ? STAL_UNIT_BYTES : STAL_UNIT_NANOSECONDS;
      return self;
    }
  const StalMeasure *work = &trace->measures.data[self.work];
  self.work_factor = 1 / (double) work->scale;
  if (work->unit == STAL_UNIT_NANOSECONDS)
    return self;
  if (self.waits != STAL_NONE && trace->running_ns > 0 && work->total > 0)
    {
      self.work_factor = (double) trace->running_ns / (double) work->total;
      self.time_estimated = TRUE;
      return self;
    }
  self.unit = work->unit;
  self.waits_unused = self.waits != STAL_NONE;
  self.waits = STAL_NONE;
  return self;
}
