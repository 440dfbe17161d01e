#include "analysis/hotspots/hotspot.h"

/* A cost this wide decides the class even beside more of the function's own work. */
#define WIDE_SHARE (1 / 3.0)
#define CLEAR_SHARE 0.6
#define MANY_SAMPLES 100
#define STALLED_IPC 1.0
#define BUSY_IPC 2.0
#define HIGH_MISS_RATE 0.15
/* A tight loop that is bound by the CPU can put three quarters of its samples on one instruction.
 */
#define PILED_SHARE 0.85

StalHotspotClass
stal_cost_get_class (StalCost cost)
{
  switch (cost)
    {
    case STAL_COST_ALLOCATION:
    case STAL_COST_COPYING:
      return STAL_CLASS_ALLOCATION;
    case STAL_COST_LOCKING:
    case STAL_COST_LOCK_WAIT:
      return STAL_CLASS_LOCK;
    case STAL_COST_SYSCALL:
    case STAL_COST_IO_WAIT:
    case STAL_COST_SLEEP:
      return STAL_CLASS_SYSCALL;
    case STAL_COST_KERNEL:
    case STAL_COST_READY:
      return STAL_N_CLASSES;
    default:
      return STAL_CLASS_CPU;
    }
}

/* Whether the places of the samples suggest cache misses. */
static gboolean
piles_up_on_memory (const StalHotspot *self)
{
  /* Time in the kernel piles up on the entry of a system thread where it is not sampled itself. */
  if (self->kind != STAL_CULPRIT_USER)
    return FALSE;
  if (self->stall != STAL_STALL_UNKNOWN)
    return self->stall == STAL_STALL_LOAD;
  return self->pile >= PILED_SHARE && self->costs[STAL_COST_OWN] >= self->fixable / 2;
}

/* Counters decide where there are any. Piles of samples only fill in for them. */
static void
judge_own_work (StalHotspot *self, gboolean is_clear)
{
  gboolean stalls = self->ipc >= 0 && self->ipc < STALLED_IPC;
  gboolean misses = self->miss_rate >= HIGH_MISS_RATE;
  gboolean piles = self->miss_rate < 0 && piles_up_on_memory (self);

  self->class = STAL_CLASS_CACHE;
  self->confidence = STAL_CONFIDENCE_SUSPECTED;
  if (stalls && misses)
    self->confidence = is_clear ? STAL_CONFIDENCE_CONFIRMED : STAL_CONFIDENCE_LIKELY;
  else if (stalls && (self->miss_rate >= 0 || self->stall == STAL_STALL_DIVISION))
    self->class = STAL_CLASS_CPU; /* it stalls, but not for the cache */
  else if (stalls && self->stall == STAL_STALL_LOAD)
    self->confidence = STAL_CONFIDENCE_LIKELY;
  else if (!stalls && (self->ipc >= 0 || !(misses || piles)))
    {
      self->class = STAL_CLASS_CPU;
      self->confidence =
          self->ipc >= BUSY_IPC && is_clear ? STAL_CONFIDENCE_CONFIRMED : STAL_CONFIDENCE_LIKELY;
    }
}

/* @part is the time that speaks for a lock. */
static StalConfidence
weigh_lock (const StalHotspot *self, gint64 part, gboolean is_wide)
{
  gint64 certain_wait =
      MAX (self->costs[STAL_COST_LOCK_WAIT] - self->vague_wait, self->queued[STAL_QUEUE_LOCK]);

  if (self->vague_wait > part / 2)
    return STAL_CONFIDENCE_SUSPECTED;
  /* Without its caller, a lock may be the one inside a condition that idle workers share. */
  if (self->kind == STAL_CULPRIT_UNKNOWN)
    return STAL_CONFIDENCE_LIKELY;
  /* Time in a lock's code alone may be the price of taking it often, with nobody waiting. */
  return is_wide && certain_wait > part / 2 ? STAL_CONFIDENCE_CONFIRMED : STAL_CONFIDENCE_LIKELY;
}

gboolean
stal_hotspot_may_be_pacing (const StalHotspot *self)
{
  gint64 unawaited = self->costs[STAL_COST_SLEEP];

  for (StalQueue queue = 0; queue < STAL_N_QUEUES; queue++)
    unawaited -= self->queued[queue];
  return unawaited > self->total / 2;
}

void
stal_hotspot_judge (StalHotspot *self)
{
  gint64 by_class[STAL_N_CLASSES + 1] = { 0 };
  gint64 held = self->queued[STAL_QUEUE_LOCK];
  /* The wait for a core says how busy the machine was, and nothing about the function. */
  double judged = (double) (self->total - self->costs[STAL_COST_READY]);

  for (StalCost cost = 0; cost < STAL_N_COSTS; cost++)
    by_class[stal_cost_get_class (cost)] += self->costs[cost];
  /* But where it is most of the cost and follows locks and channels, those are used too often. */
  if (self->handed_over > self->total / 2)
    by_class[STAL_CLASS_LOCK] += self->handed_over;
  self->class = STAL_CLASS_ALLOCATION;
  for (StalHotspotClass class = STAL_CLASS_LOCK; class < STAL_N_CLASSES; class ++)
    if (by_class[class] > by_class[self->class])
      self->class = class;
  /* Mostly page faults: the function touches memory that is new to the process. */
  gboolean faults =
      self->costs[STAL_COST_KERNEL] > MAX (by_class[self->class], by_class[STAL_CLASS_CPU]);
  if (faults)
    self->class = STAL_CLASS_ALLOCATION;
  else if ((double) by_class[self->class] < WIDE_SHARE * judged
               ? by_class[self->class] < by_class[STAL_CLASS_CPU]
               : judged == 0 && by_class[self->class] == 0)
    self->class = STAL_CLASS_CPU;
  gint64 part = by_class[self->class];
  if ((double) held >= WIDE_SHARE * (double) self->total)
    {
      faults = FALSE;
      self->class = STAL_CLASS_LOCK;
      part = MAX (held, by_class[STAL_CLASS_LOCK]);
    }
  /* A call that is no longer made takes with it all that it did. */
  self->fixable = self->class == STAL_CLASS_CPU || held > 0
                      ? self->total
                      : self->total - self->costs[STAL_COST_OWN] - self->costs[STAL_COST_UNNAMED];

  gboolean is_wide = (double) part >= CLEAR_SHARE * judged && part > self->total / 4;
  gboolean is_clear = is_wide && self->n_samples + self->n_waits >= MANY_SAMPLES;
  if (faults || stal_hotspot_may_be_pacing (self))
    self->confidence = STAL_CONFIDENCE_SUSPECTED;
  else if (self->class == STAL_CLASS_CPU)
    judge_own_work (self, is_clear);
  else if (self->class == STAL_CLASS_LOCK)
    self->confidence = weigh_lock (self, part, is_wide);
  else
    self->confidence = is_clear ? STAL_CONFIDENCE_CONFIRMED : STAL_CONFIDENCE_LIKELY;
}

/* The sources */

/* Of measures that count the same work, the one with most samples. Importers have already added up
 * the kinds of core. */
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

static StalMeasureId
find_bytes (const StalTrace *trace)
{
  StalMeasureId id = find (trace, STAL_MEANS_ALLOCATED);

  return id == STAL_NONE ? find (trace, STAL_MEANS_LEAKED) : id;
}

/* A sampled count pairs only with a sampled count, and an exact count with an exact count. Without
 * periods, samples are no counts at all. */
static void
find_pair (const StalTrace *trace, StalMeaning part_meaning, StalMeaning whole_meaning,
           StalMeasureId *part, StalMeasureId *whole)
{
  const StalMeasure *measures = trace->measures.data;

  *part = find (trace, part_meaning);
  *whole = STAL_NONE;
  for (StalMeasureId id = 0; *part != STAL_NONE && id < trace->measures.len; id++)
    if (measures[id].meaning == whole_meaning && measures[id].unit != STAL_UNIT_SAMPLES &&
        (measures[id].source == STAL_SOURCE_SAMPLES) ==
            (measures[*part].source == STAL_SOURCE_SAMPLES) &&
        (*whole == STAL_NONE || measures[id].n_samples == measures[*part].n_samples))
      *whole = id;
  if (*whole == STAL_NONE)
    *part = STAL_NONE;
}

gboolean
stal_trace_can_rank_hotspots (const StalTrace *trace)
{
  return find_work (trace) != STAL_NONE || find (trace, STAL_MEANS_WAITS) != STAL_NONE ||
         find_bytes (trace) != STAL_NONE;
}

StalHotspotSources
stal_hotspot_sources_find (const StalTrace *trace)
{
  StalHotspotSources self = {
    .work = find_work (trace),
    .waits = find (trace, STAL_MEANS_WAITS),
    .bytes = find_bytes (trace),
    .unit = STAL_UNIT_NANOSECONDS,
    .work_factor = 1,
  };

  find_pair (trace, STAL_MEANS_INSTRUCTIONS, STAL_MEANS_CYCLES, &self.instructions, &self.cycles);
  find_pair (trace, STAL_MEANS_CACHE_MISSES, STAL_MEANS_CACHE_REFERENCES, &self.cache_misses,
             &self.cache_references);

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
  self.unit = work->meaning == STAL_MEANS_CYCLES && work->unit == STAL_UNIT_COUNT ? STAL_UNIT_CYCLES
                                                                                  : work->unit;
  self.waits_unused = self.waits != STAL_NONE;
  self.waits = STAL_NONE;
  return self;
}
