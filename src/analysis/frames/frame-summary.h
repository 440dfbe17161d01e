/* The frames in a range, and the figures that sum them up. */
#pragma once

#include "analysis/intervals/inside.h"

typedef struct
{
  StalRange range;          /* a frame is in it if its work starts there */
  StalProcessId process;    /* STAL_NONE for all */
  gint64 assumed_period_ns; /* the budget where no display gives one; or 0 */
  const StalInside *inside; /* or NULL: a frame is kept if its work touches these intervals */
} StalFrameFilter;

/* Of the parts that reach into the range, in a frame or not. The sum stops at G_MAXINT64. */
typedef struct
{
  gint64 count;
  gint64 total_ns; /* clipped to the range */
  gint64 n_frames; /* how many of the summary's frames have this stage */
  double mean_ns;  /* for each of those */
} StalStageTotal;

typedef enum
{
  STAL_BUDGET_NONE,
  STAL_BUDGET_RECORDED,  /* from vsyncs */
  STAL_BUDGET_ESTIMATED, /* from the times of surfaces */
  STAL_BUDGET_ASSUMED,   /* the filter's */
} StalBudgetSource;

typedef struct
{
  gint64 ns; /* 0 with STAL_BUDGET_NONE */
  StalBudgetSource source;
} StalBudget;

/* Never changes, so any thread may read it. */
typedef struct
{
  const StalTrace *trace;
  StalFrameFilter filter;
  StalIds frames; /* ascending */
  gsize n_judged; /* with none, "missed" is not judged rather than 0 */
  gsize n_missed;

  /* Unrelated streams of frames have no common rate, so these describe the stream that showed most.
   */
  StalProcessId paced_process; /* STAL_NONE without frames */
  gboolean has_other_streams;
  gboolean paced_by_display; /* else by the ends of the frames' work */
  double frames_per_second; /* over the time spent drawing; 0 if not known, as are the next three */
  gint64 median_ns;
  gint64 p95_ns;
  gint64 p99_ns;
  StalBudget budget;

  gboolean has_hitches; /* whether the trace records any */
  double hitch_ratio;   /* milliseconds of hitches in each second of the selected time */

  gboolean has_gpu;                       /* whether the trace records GPU work at all */
  gint64 gpu_busy_ns;                     /* the union of its intervals, clipped to the range */
  gint64 span_ns;                         /* the part of the range that the trace covers */
  StalStageTotal stages[STAL_MAX_STAGES]; /* by StalStageId */
} StalFrameSummary;

/* NULL if cancelled. */
const StalFrameSummary *stal_frame_summary_new (const StalTrace *trace,
                                                const StalFrameFilter *filter,
                                                GCancellable *cancellable);
const StalFrameSummary *stal_frame_summary_ref (const StalFrameSummary *self);
void stal_frame_summary_unref (const StalFrameSummary *self);

/* The period of @frame's display, else the main display's, else the assumed period. @frame may be
 * NULL. */
StalBudget stal_frame_get_budget (const StalTrace *trace, const StalFrame *frame,
                                  gint64 assumed_period_ns);

/* The union of @frame's parts in a set of stages, which has the bit 1 << id for each; -1 if it has
 * no such part. */
gint64 stal_frame_measure_stages (const StalTrace *trace, const StalFrame *frame, guint64 stages);
guint64 stal_stages_of_kind (const StalTrace *trace, StalStageKind kind);
/* The stages in pipeline order. */
StalIds stal_stages_list (const StalTrace *trace);

static inline guint64
stal_stage_bit (StalStageId stage)
{
  return stage == STAL_NONE ? 0 : G_GUINT64_CONSTANT (1) << stage;
}

/* The processes that have frames, the best default first: the recording's target, then by displayed
 * frames that are no host's, then by all. Linear in the frames. */
StalIds stal_frames_list_processes (const StalTrace *trace);
/* The first of those. STAL_NONE, for all, if that is only a guess and would hide every missed
 * frame. */
StalProcessId stal_frames_choose_process (const StalTrace *trace);

typedef const StalFrameSummary StalFrameSummaryRef;
G_DEFINE_AUTOPTR_CLEANUP_FUNC (StalFrameSummaryRef, stal_frame_summary_unref)
