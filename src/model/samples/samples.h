/* What was measured, and the samples that carry it. */
#pragma once

#include "base/array.h"
#include "base/units.h"
#include "model/ids.h"

/* The order is the preference for the default measure. */
typedef enum
{
  STAL_MEASURE_CPU_TIME,
  STAL_MEASURE_CYCLES,
  STAL_MEASURE_EVENT,
  STAL_MEASURE_LISTED, /* each sample is a row of a complete list, such as that of the leaks */
  STAL_MEASURE_SLICE_TIME,
  STAL_MEASURE_WAIT, /* each sample is a measured wait, which lasts as long as it weighs */
  STAL_MEASURE_TRACEPOINT,
  STAL_MEASURE_CRITICAL_PATH, /* the trace has no samples of it: a selection makes them */
} StalMeasureKind;

/* What a measure says about why code is slow. */
typedef enum
{
  STAL_MEANS_NOTHING,
  STAL_MEANS_CPU_TIME,
  STAL_MEANS_CYCLES,
  STAL_MEANS_PRESENCE, /* samples or time of an unknown kind, which may include sleeping threads */
  STAL_MEANS_WAITS, /* nanoseconds blocked, without the wait for a core where that is told apart */
  STAL_MEANS_ALLOCATED, /* bytes */
  STAL_MEANS_INSTRUCTIONS,
  STAL_MEANS_CACHE_REFERENCES,
  STAL_MEANS_CACHE_MISSES,
  /* The other figures of a heap. */
  STAL_MEANS_ALLOCATIONS, /* their number */
  STAL_MEANS_TEMPORARY,   /* the number of those that were freed before anything else happened */
  STAL_MEANS_PEAK,        /* bytes alive when the heap was largest; the samples have that time */
  STAL_MEANS_LEAKED,      /* bytes never freed, or in use when a profile was taken */
  STAL_MEANS_SURVIVING,   /* bytes allocated in the range and alive at its end */
} StalMeaning;

/* Samples give estimates; the others come from the slices of every call, and are exact. */
typedef enum
{
  STAL_SOURCE_SAMPLES,
  STAL_SOURCE_SLICE_TIME,
  STAL_SOURCE_INSTRUCTIONS,
  STAL_SOURCE_CYCLES,
} StalMeasureSource;

#define STAL_CRITICAL_PATH_MEASURE "critical-path"

#define STAL_FRACTION_SCALE 1000

/* Different measures are never added up. */
typedef struct
{
  const char *name; /* what --measure takes; never translated */
  StalUnit unit;
  StalMeasureKind kind;
  gint64 scale;    /* weights are stored multiplied by this: 1, or STAL_FRACTION_SCALE */
  gsize n_samples; /* or calls */
  gint64 total;
  StalMeasureSource source;
  StalMeaning meaning;
  gint64 sample_weight; /* of one sample, where the file has added its samples up; else 0 */
} StalMeasure;

/* The samples of one thread in one measure, in time order. A column that is empty is unknown. */
typedef struct
{
  StalThreadId thread;
  StalMeasureId measure;
  StalNumbers time; /* empty in a trace without times */
  StalIds stack;    /* its length is the number of samples; never STAL_STACK_ROOT */
  StalNumbers weight;
  StalBytes state;   /* positions in the trace's state_names */
  StalIds backtrace; /* the stack with its locations, or STAL_BACKTRACE_EMPTY */
  StalCores core;    /* for a wait, the core that its thread left */
  StalNumbers end;   /* or STAL_NO_END. A sample counts only in a range that ends before it does. */
  StalBytes size_class; /* of allocations: see stal_size_get_class(); 0 if unknown */
  StalIds type;         /* of allocations: a StalStringId, which may be the empty one */
  StalNumbers reach;    /* only of waits: the latest end among this one and those before it */
  StalIds task;         /* only of the waits of tasks, which unlike a thread's may overlap */
} StalSamples;

typedef STAL_ARRAY (StalSamples) StalSampleSeries;

void stal_samples_clear (StalSamples *self);

typedef struct
{
  guint32 series; /* a position in the trace's samples; STAL_NONE for no sample */
  guint32 index;
} StalSampleRef;

/* The class n has the sizes above 2^(n-2) bytes, up to 2^(n-1). */
static inline guint8
stal_size_get_class (gint64 size)
{
  return size <= 1 ? 1 : g_bit_storage (size - 1) + 1;
}

#define STAL_NO_END G_MAXINT64

#define STAL_NO_SAMPLE ((StalSampleRef){ STAL_NONE, 0 })

/* The first of the state names, which is empty. */
#define STAL_STATE_UNKNOWN 0

static inline StalFigure
stal_measure_format (const StalMeasure *self, gint64 weight)
{
  return stal_format_value ((double) weight / (double) self->scale, self->unit);
}

static inline gboolean
stal_measure_is_exact (const StalMeasure *self)
{
  return self->source != STAL_SOURCE_SAMPLES || self->kind == STAL_MEASURE_WAIT ||
         self->kind == STAL_MEASURE_LISTED;
}

/* How many samples are behind @n_rows rows that weigh @weight together. */
static inline gint64
stal_measure_count_samples (const StalMeasure *self, gint64 weight, gint64 n_rows)
{
  return self->sample_weight > 0 ? weight / self->sample_weight : n_rows;
}

/* For machines: the exact weight, with three decimals if it has a fraction. */
StalFigure stal_measure_format_plain (const StalMeasure *self, gint64 weight);

/* The samples in @range, from @first up to the result; all of them if they have no times.
 * Waits that reach into it are included, and where waits overlap, so are some that do not. */
gsize stal_samples_find_range (const StalSamples *self, StalRange range, gsize *first);
