/* Intervals: every named span that is not a call, such as a request, a signpost or a hang. */
#pragma once

#include "analysis/selection.h"

typedef struct
{
  gint64 start;
  gint64 duration;
  StalSliceRef slice;
} StalInterval;

/* The intervals of one name and source. */
typedef struct
{
  const char *name;
  const char *source; /* see stal_track_get_interval_source() */
  guint32 first;
  guint32 end;
} StalIntervalGroup;

/* All the intervals of a trace, by group and then slowest first, so that a selection needs one pass
 * and no sort. Immutable. */
typedef struct
{
  const StalTrace *trace;
  STAL_ARRAY (StalIntervalGroup) groups;
  STAL_ARRAY (StalInterval) intervals;
} StalIntervalIndex;

gboolean stal_trace_has_intervals (const StalTrace *trace);

const StalIntervalIndex *stal_interval_index_new (const StalTrace *trace);
const StalIntervalIndex *stal_interval_index_ref (const StalIntervalIndex *self);
void stal_interval_index_unref (const StalIntervalIndex *self);

/* An interval that the selected times touch counts whole. Percentiles are by nearest rank. */
typedef struct
{
  guint32 group;
  guint32 count;
  guint32 n_unfinished; /* these count with the length that the recording saw */
  gint64 total;         /* stops at G_MAXINT64 */
  gint64 median;
  gint64 p95;
  gint64 p99;
  gint64 max;
} StalIntervalFigures;

typedef STAL_ARRAY (StalIntervalFigures) StalIntervalSummary;

/* The groups that have a selected interval, and @text in their name in any case; NULL for any. */
StalIntervalSummary stal_interval_index_summarize (const StalIntervalIndex *self,
                                                   const StalSelection *selection,
                                                   const char *text);
/* The positions of the selected intervals of each of @groups, slowest first. */
StalIds stal_interval_index_list (const StalIntervalIndex *self, const StalSelection *selection,
                                  const StalIds *groups);

#define STAL_HISTOGRAM_BARS 40

/* The bars are equally wide on a logarithmic scale, from `least` to `most`. */
typedef struct
{
  StalIntervalFigures figures;
  gint64 least;
  gint64 most;
  guint32 counts[STAL_HISTOGRAM_BARS];
  guint32 slowest[STAL_HISTOGRAM_BARS]; /* the position of each bar's slowest interval */
} StalHistogram;

/* @positions are slowest first. */
StalHistogram stal_histogram_compute (const StalIntervalIndex *index, const StalIds *positions);
/* Where @duration lies on the scale, from 0 to 1. */
double stal_histogram_get_position (const StalHistogram *self, gint64 duration);
gint64 stal_histogram_get_duration (const StalHistogram *self, double position);

STAL_DEFINE_ARRAY_CLEAR (StalIntervalSummary, stal_interval_summary_clear)
typedef const StalIntervalIndex StalIntervalIndexRef;
G_DEFINE_AUTOPTR_CLEANUP_FUNC (StalIntervalIndexRef, stal_interval_index_unref)
