/* The figures of a heap in a selection, summed by site, size or type. */
#pragma once

#include "analysis/hotspots/blame.h"
#include "analysis/selection.h"

typedef enum
{
  STAL_HEAP_COUNT,
  STAL_HEAP_BYTES,
  STAL_HEAP_TEMPORARY,
  STAL_HEAP_PEAK,
  STAL_HEAP_LEAKED,
  STAL_HEAP_SURVIVING,
  STAL_N_HEAP_FIGURES,
} StalHeapFigure;

typedef enum
{
  STAL_HEAP_BY_SITE,
  STAL_HEAP_BY_SIZE,
  STAL_HEAP_BY_TYPE,
  STAL_N_HEAP_GROUPINGS,
} StalHeapGrouping;

/* STAL_NONE if the trace lacks the figure. */
StalMeasureId stal_trace_find_heap_measure (const StalTrace *trace, StalHeapFigure figure);
gboolean stal_trace_has_heap (const StalTrace *trace);
gboolean stal_trace_can_group_heap (const StalTrace *trace, StalHeapGrouping grouping);
/* Whether its bytes in use are those that were never freed, and not those of some moment. */
gboolean stal_trace_follows_frees (const StalTrace *trace);

typedef struct
{
  guint64 key; /* a class of size, a type's StalStringId, or stal_pair() of a function and a line */
  gint64 figures[STAL_N_HEAP_FIGURES];
} StalHeapRow;

typedef struct
{
  StalHeapGrouping grouping;
  STAL_ARRAY (StalHeapRow) rows;
  StalMeasureId measures[STAL_N_HEAP_FIGURES]; /* surviving bytes are only known of a range */
  gint64 totals[STAL_N_HEAP_FIGURES];
} StalAllocations;

/* An origin numbers a backtrace, or the stack of a sample that has none. */
static inline gsize
stal_trace_count_origins (const StalTrace *trace)
{
  return trace->backtraces.entries.len + trace->stacks.nodes.len;
}

static inline gsize
stal_samples_get_origin (const StalSamples *self, gsize index, const StalTrace *trace)
{
  return self->backtrace.len > 0 && self->backtrace.data[index] != STAL_BACKTRACE_EMPTY
             ? self->backtrace.data[index]
             : trace->backtraces.entries.len + self->stack.data[index];
}

static inline StalBacktrace
stal_origin_get_backtrace (gsize origin, const StalTrace *trace)
{
  gsize n_backtraces = trace->backtraces.entries.len;

  return origin < n_backtraces ? trace->backtraces.entries.data[origin]
                               : (StalBacktrace){ origin - n_backtraces };
}

/* By site, the keys are origins until stal_allocations_merge_sites(). */
StalAllocations stal_allocations_sum (const StalTrace *trace, const StalSelection *selection,
                                      StalHeapGrouping grouping);
/* The site of @origin, as a row's key. @blames has an element for each stack. @sites has one for
 * each origin, starts zeroed, and keeps what was found for the next call with the same blames. */
guint64 stal_origin_find_site (gsize origin, const StalTrace *trace, const StalBlame *blames,
                               guint64 *sites);
void stal_allocations_merge_sites (StalAllocations *self, const StalTrace *trace,
                                   const StalBlame *blames, guint64 *sites);
void stal_allocations_clear (StalAllocations *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (StalAllocations, stal_allocations_clear)
