/* Which hardware events may be divided by each other: only two that count the same code, on the
 * same kinds of core, at the same level of cache. */
#pragma once

#include "model/builder.h"

typedef struct
{
  StalMeasureId measure;
  guint8 ratio;
  gboolean is_part;
  guint32 scope; /* a bit for each modifier that limits what is counted */
  guint32 cores; /* a bit for each kind */
} StalPerfCounter;

typedef struct
{
  STAL_ARRAY (StalPerfCounter) counters;
  StalIntMap cores; /* from the hash of a prefix to its bit's number */
  guint32 n_cores;
} StalPerfCounters;

/* Notes one more @spelling of an event that has periods, and updates the measures' meanings.
 * The spelling starts with @prefix bytes that name a kind of core, and then @base. */
void stal_perf_counters_add (StalPerfCounters *self, StalBuilder *builder, StalMeasureId measure,
                             const char *spelling, gsize prefix, const char *base);
void stal_perf_counters_clear (StalPerfCounters *self);
