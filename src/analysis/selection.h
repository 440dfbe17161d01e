/* The part of a trace that an analysis looks at. */
#pragma once

#include "analysis/intervals/inside.h"

typedef enum
{
  STAL_PATH_OF_RUN,
  STAL_PATH_OF_TASK,
  STAL_PATH_OF_SLICE,
} StalPathKind;

/* Whose critical path is meant. A zeroed one is the whole run's. It has no padding. */
typedef struct
{
  StalRange range;
  StalPathKind kind;
  StalTaskId task;
  StalSliceRef slice; /* only of STAL_PATH_OF_SLICE */
} StalPathSubject;

typedef struct
{
  StalMeasureId measure;
  StalRange range;   /* STAL_RANGE_ALL for no range; ignored in a trace without times */
  StalIds tracks;    /* with their descendants; empty for all */
  gboolean has_task; /* then only what `task` did counts: on its thread, while it was running */
  StalTaskId task;   /* 0 without one */
  const StalInside *inside; /* only the times inside these intervals count; or NULL */
  StalPathSubject path;     /* of the measure `critical-path` */
} StalSelection;

/* Everything, in the default measure. */
StalSelection stal_selection_everything (const StalTrace *trace);
StalSelection stal_selection_copy (const StalSelection *self);
void stal_selection_clear (StalSelection *self);
gboolean stal_selection_equal (const StalSelection *a, const StalSelection *b);

/* Whether only some of the trace's time is selected. */
static inline gboolean
stal_selection_cuts_time (const StalSelection *self)
{
  return !stal_range_is_all (self->range) || self->inside;
}

/* How much of the time from @start to @end is selected. */
static inline gint64
stal_selection_overlap (const StalSelection *self, gint64 start, gint64 end)
{
  return self->inside ? stal_inside_overlap (self->inside, MAX (start, self->range.start),
                                             MIN (end, self->range.end))
                      : stal_range_overlap (self->range, start, end);
}

/* Whether any of that time is selected. A moment counts as a nanosecond. */
static inline gboolean
stal_selection_touches (const StalSelection *self, gint64 start, gint64 end)
{
  return stal_selection_overlap (self, start, MAX (end, start + 1)) > 0;
}

/* A flag for each track: whether it is selected. Free with g_free(). */
guint8 *stal_selection_dup_track_mask (const StalSelection *self, const StalTrace *trace);

/* Consecutive samples of one series. */
typedef struct
{
  const StalSamples *samples;
  gsize first;
  gsize end;
  StalRange range; /* that they were found in */
} StalSampleRun;

typedef STAL_ARRAY (StalSampleRun) StalSampleRuns;

/* The samples of @measure on the selected tracks that lie in the selected times. */
StalSampleRuns stal_selection_find_samples (const StalSelection *self, const StalTrace *trace,
                                            StalMeasureId measure);
/* The same for the samples of a critical path, whose tracks have been chosen already. */
StalSampleRuns stal_selection_find_path_samples (const StalSelection *self,
                                                 const StalSampleSeries *series);

/* What a sample of a run weighs in the run's @range: a wait is cut to the range. FALSE if the
 * sample is not selected after all. */
static inline gboolean
stal_selection_weigh (const StalSelection *self, const StalSamples *samples, gsize index,
                      StalRange range, gint64 *weight)
{
  *weight = samples->weight.data[index];
  if (samples->reach.len == 0)
    return samples->end.len == 0 || samples->end.data[index] >= self->range.end;
  if (self->has_task && samples->task.len && samples->task.data[index] != self->task)
    return FALSE;
  *weight = stal_selection_overlap (self, MAX (samples->time.data[index], range.start),
                                    MIN (samples->time.data[index] + *weight, range.end));
  return *weight > 0;
}

/* Consecutive calls of a lane, few enough to go through between two looks at a cancellable. */
typedef struct
{
  StalLaneId lane;
  guint32 first;
  guint32 end;
  StalRange range;       /* the part of them that counts */
  guint32 first_weighed; /* below `first` if a call of an earlier run reaches into `range` too */
} StalCallRun;

typedef STAL_ARRAY (StalCallRun) StalCallRuns;

/* The calls on the selected tracks that reach into the selected times, each once, in the order of
 * lanes and time. */
StalCallRuns stal_selection_find_calls (const StalSelection *self, const StalTrace *trace);

STAL_DEFINE_ARRAY_CLEAR (StalCallRuns, stal_call_runs_clear)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (StalSelection, stal_selection_clear)
STAL_DEFINE_ARRAY_CLEAR (StalSampleRuns, stal_sample_runs_clear)
