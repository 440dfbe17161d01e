/* One costly function: the evidence about it, and the verdict that follows. */
#pragma once

#include "analysis/allocations/allocations.h"

typedef enum
{
  STAL_CLASS_CPU,
  STAL_CLASS_ALLOCATION,
  STAL_CLASS_CACHE,
  STAL_CLASS_LOCK,
  STAL_CLASS_SYSCALL,
  STAL_N_CLASSES,
} StalHotspotClass;

typedef enum
{
  STAL_CONFIDENCE_SUSPECTED,
  STAL_CONFIDENCE_LIKELY,
  STAL_CONFIDENCE_CONFIRMED,
} StalConfidence;

typedef enum
{
  STAL_CULPRIT_USER,
  STAL_CULPRIT_FOREIGN, /* other people's code with none of the user's above it */
  STAL_CULPRIT_UNKNOWN, /* the samples of one class whose stacks break off before the user's code */
  STAL_CULPRIT_COLLECTOR, /* a garbage collector's own threads */
} StalCulpritKind;

/* Two counts are only compared when each has this many samples. */
#define STAL_MIN_COUNTER_SAMPLES 30

typedef struct
{
  gint64 weight;
  gint64 n_samples;
} StalCount;

/* FALSE if either has too few samples. */
static inline gboolean
stal_count_divide (StalCount part, StalCount whole, double *ratio)
{
  if (MIN (part.n_samples, whole.n_samples) < STAL_MIN_COUNTER_SAMPLES || whole.weight <= 0)
    return FALSE;
  *ratio = (double) part.weight / (double) whole.weight;
  return TRUE;
}

/* A function of a library that a hotspot calls itself, with all the cost under it. */
typedef struct
{
  StalFunctionId function; /* STAL_NONE in an unused element */
  gint64 weight;
} StalCallee;

typedef enum
{
  STAL_LINE_OWN,    /* in the hotspot's function */
  STAL_LINE_CALLER, /* that calls the function */
  STAL_LINE_CALLEE, /* in a function of the user's whose cost is counted with it */
  STAL_LINE_QUEUE,  /* at which its other calls wait for the lock that it holds */
  STAL_LINE_LOAD,   /* that loads what the samples wait for, which fall on the instruction after */
} StalHotLineKind;

/* A line of the user's own code. */
typedef struct
{
  StalLineId line;
  StalFunctionId function;
  StalHotLineKind kind;
  double share; /* of the hotspot's total that passes through it */
  /* Of a load, whose own line may have no sample. `line` is then that of the samples. */
  guint32 number;
} StalHotLine;

static inline StalSourceLine
stal_hot_line_get_place (const StalHotLine *self, const StalTrace *trace)
{
  StalSourceLine place = trace->lines.data[self->line];

  return self->kind == STAL_LINE_LOAD ? (StalSourceLine){ place.path, self->number } : place;
}

/* Why one task waits behind another. */
typedef enum
{
  STAL_QUEUE_LOCK,   /* for a lock, or a place in a pool, that the other holds: inferred */
  STAL_QUEUE_RESULT, /* on a channel or a condition, as for a slow stage of a pipeline */
  STAL_QUEUE_JOIN,   /* for its end, or at a barrier, as for a straggler */
  STAL_QUEUE_SERIES, /* for the end of each of many that it starts one after another */
  STAL_N_QUEUES,
} StalQueue;

/* What the instructions do that most of a hotspot's own samples fall behind. */
typedef enum
{
  STAL_STALL_UNKNOWN, /* the code was not read */
  STAL_STALL_LOAD,
  STAL_STALL_DIVISION, /* or a square root */
  STAL_STALL_OTHER,
} StalStall;

/* How a function uses the heap. */
typedef enum
{
  STAL_PATTERN_NONE,
  STAL_PATTERN_CHURN,  /* many blocks that are freed again */
  STAL_PATTERN_GROWTH, /* a container that is enlarged step by step */
  STAL_PATTERN_PEAK,
  STAL_PATTERN_LEAK,
  STAL_PATTERN_IN_USE, /* when a profile was taken, which may or may not be a leak */
} StalHeapPattern;

#define STAL_MAX_CALLEES 3
#define STAL_MAX_HOT_LINES 3

typedef struct
{
  StalCulpritKind kind;
  StalFunctionId function; /* of a pool, its heaviest entry, such as malloc */

  /* The evidence, in the report's unit. */
  gint64 total;
  gint64 costs[STAL_N_COSTS];
  StalFunctionId entries[STAL_N_COSTS]; /* the heaviest way into each cost, or STAL_NONE */
  gint64 waited;                        /* the part of the total that was off the CPU */
  gint64 vague_wait;  /* the part of the lock wait that is a bare futex or a receive */
  gint64 handed_over; /* the part of the wait for a core that follows a lock or a channel */
  gint64 n_samples;   /* on the CPU */
  gint64 n_waits;
  gint64 n_io_waits;
  gint64 collected; /* the part of its allocation that is its share of the collector's work */
  gint64 destroyed; /* the part that its caller spent destroying values: inferred to be its own */
  gboolean takes_turns; /* its calls queue behind each other, and would still wait if run at once */
  gint64 queued[STAL_N_QUEUES]; /* the parts of the total during which others waited behind it */
  StalFunctionId waiter;        /* the user's function that waited most behind it, or STAL_NONE */
  StalFunctionId host;          /* the library function that mostly calls it back, or STAL_NONE */
  StalCallee callees[STAL_MAX_CALLEES];  /* heaviest first; of a pool, what it pools */
  StalHotLine lines[STAL_MAX_HOT_LINES]; /* the likeliest place of a fix first */
  guint n_lines;
  /* Of its own work; negative where not known. */
  double ipc;
  double miss_rate;
  double pile; /* the share of the samples that fell on one instruction */
  guint64 pile_address;
  StalStall stall;
  double stall_share; /* of the samples, behind loads or behind divisions */

  /* The verdict. */
  StalHotspotClass class;
  StalConfidence confidence;
  gint64 fixable; /* the part of the total that the class's fixes can remove */
  double
      gain; /* how many times faster the selection is without that: infinite if nothing is left */

  /* Only of a heap. */
  gint64 heap[STAL_N_HEAP_FIGURES]; /* of the whole function */
  StalHeapFigure figure;            /* that is the total */
  StalHeapPattern pattern;
  double score; /* what it is ranked by */
} StalHotspot;

StalHotspotClass stal_cost_get_class (StalCost cost);
/* Whether it is mostly a sleep that no other task needs to end, which may be meant. */
gboolean stal_hotspot_may_be_pacing (const StalHotspot *self);
/* Sets the verdict from the evidence. */
void stal_hotspot_judge (StalHotspot *self);

/* Which of a trace's measures can say why it is slow, and how they convert into one unit. Any id
 * may be STAL_NONE. */
typedef struct
{
  StalMeasureId work;  /* time, cycles or samples on the CPU */
  StalMeasureId waits; /* nanoseconds off it */
  StalMeasureId bytes; /* allocated, or else in use; ranks only without work and waits */
  /* A trace has both measures of a pair, or neither. */
  StalMeasureId cycles;
  StalMeasureId instructions;
  StalMeasureId cache_references;
  StalMeasureId cache_misses;

  StalUnit unit;           /* that hotspots are ranked in */
  double work_factor;      /* from the stored weights of `work` to that unit */
  gboolean time_estimated; /* cycles were turned into time by how long the threads ran */
  gboolean waits_unused;   /* the trace has waits, but the work is in no unit that they can join */
} StalHotspotSources;

/* What @n_rows samples or calls of a counter give. An exact count needs no samples, but a tiny
 * count is mostly rounding. */
static inline StalCount
stal_count_of (const StalMeasure *measure, gint64 weight, gint64 n_rows)
{
  const gint64 events_worth_a_sample = 100;

  return (StalCount){ weight, measure->source == STAL_SOURCE_SAMPLES
                                  ? n_rows
                                  : weight / events_worth_a_sample };
}

StalHotspotSources stal_hotspot_sources_find (const StalTrace *trace);
/* Whether the trace has anything to rank. Quick. */
gboolean stal_trace_can_rank_hotspots (const StalTrace *trace);
