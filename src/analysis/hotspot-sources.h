/* Which of a trace's measures can say why it is slow, and how they convert into one unit. */
#pragma once

#include "model/trace.h"

/* Any id may be STAL_NONE. */
typedef struct
{
  StalMeasureId work;  /* time, cycles or samples on the CPU */
  StalMeasureId waits; /* nanoseconds off it */
  StalMeasureId bytes; /* allocated; ranks only a trace that has neither of the others */
  StalMeasureId cycles;
  StalMeasureId instructions;
  StalMeasureId cache_references;
  StalMeasureId cache_misses;

  StalUnit unit;           /* that hotspots are ranked in */
  double work_factor;      /* from the stored weights of `work` to that unit */
  gboolean time_estimated; /* cycles were turned into time by how long the threads ran */
  gboolean waits_unused;   /* the trace has waits, but the work is in no unit that they can join */
} StalHotspotSources;

StalHotspotSources stal_hotspot_sources_find (const StalTrace *trace);
/* Whether the trace has anything to rank. Quick. */
gboolean stal_trace_can_rank_hotspots (const StalTrace *trace);
