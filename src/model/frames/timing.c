/* Works out what a source leaves unsaid about its frames. docs/frames.md gives the rules. */
#include "base/sort.h"
#include "model/builder-private.h"

/* What an estimate needs: enough gaps, and a rate that displays have (20 to 250 Hz). */
#define LEAST_GAPS 5
#define SHORTEST_PERIOD_NS 4000000
#define LONGEST_PERIOD_NS 50000000
#define LONGEST_GAP_NS 200000000 /* over a longer one, a small error adds up to any phase */
#define MAX_DIVISOR 3

/* The gaps between @times, in ascending order. */
static StalNumbers
list_gaps (const StalNumbers *times, gint64 longest, GCancellable *cancellable)
{
  StalNumbers gaps = { 0 };

  for (gsize i = 1; i < times->len; i++)
    if (times->data[i] > times->data[i - 1] && times->data[i] - times->data[i - 1] <= longest)
      stal_array_push (&gaps, times->data[i] - times->data[i - 1]);
  stal_sort_numbers (&gaps, cancellable);
  return gaps;
}

/* The period near @guess of which nine gaps in ten are whole multiples, or 0. */
static gint64
fit_period (const StalNumbers *gaps, gint64 guess)
{
  gint64 total = 0, n_periods = 0;
  gsize n_fitting = 0;

  if (guess < SHORTEST_PERIOD_NS || guess > LONGEST_PERIOD_NS)
    return 0;
  STAL_ARRAY_FOREACH (gap, gaps)
    {
      gint64 multiple = (*gap + guess / 2) / guess;
      if (multiple > 0 && ABS (*gap - multiple * guess) <= guess / 16)
        {
          total += *gap;
          n_periods += multiple;
          n_fitting++;
        }
    }
  return n_periods > 0 && n_fitting * 10 >= gaps->len * 9 ? total / n_periods : 0;
}

static void
estimate_period (StalDisplay *display, StalNumbers *times, GCancellable *cancellable)
{
  stal_sort_numbers (times, cancellable);
  g_auto (StalNumbers) gaps = list_gaps (times, LONGEST_GAP_NS, cancellable);
  if (times->len == 0 || gaps.len < LEAST_GAPS)
    return;
  /* The middle of the shortest gaps, leaving out strays. */
  gsize first = gaps.len / 20;
  gsize end =
      stal_lower_bound (gaps.data, first, gaps.len, gaps.data[first] + gaps.data[first] / 8 + 1);
  for (gint64 divisor = 1; divisor <= MAX_DIVISOR && display->period_ns == 0; divisor++)
    display->period_ns = fit_period (&gaps, gaps.data[(first + end - 1) / 2] / divisor);
  display->estimated = display->period_ns > 0;
  display->phase_ns = times->data[0];
}

/* Adds the starts of the surfaces on @display's track, which need not belong to frames. */
static void
add_surfaces (const StalTrace *trace, const StalDisplay *display, StalNumbers *times)
{
  if (display->track == STAL_NONE)
    return;
  const StalTrack *track = &trace->tracks.data[display->track];
  for (StalLaneId lane = track->first_lane; lane < track->end_lane; lane++)
    STAL_ARRAY_FOREACH (id, &trace->lanes.data[lane].part)
      {
        const StalFramePart *part = *id == STAL_NONE ? NULL : &trace->pipeline.parts.data[*id];
        if (part && part->stage != STAL_NONE &&
            trace->pipeline.stages.data[part->stage].kind == STAL_STAGE_DISPLAY)
          stal_array_push (times, stal_trace_get_slice_range (trace, part->slice).start);
      }
}

/* Finds how often each display refreshes, and chooses the main display. */
static void
find_display_periods (StalTrace *trace, GCancellable *cancellable)
{
  StalPipeline *pipeline = &trace->pipeline;
  g_autofree StalNumbers *shown = g_new0 (StalNumbers, pipeline->displays.len + 1);
  gsize most_shown = 0;

  STAL_ARRAY_FOREACH (frame, &pipeline->frames)
    if (frame->display != STAL_NONE && frame->displayed != STAL_NOT_DISPLAYED)
      stal_array_push (&shown[frame->display], frame->displayed);
  pipeline->main_display = STAL_NONE;
  for (StalDisplayId id = 0; id < pipeline->displays.len; id++)
    {
      StalDisplay *display = &pipeline->displays.data[id];
      g_auto (StalNumbers) times = shown[id];
      g_auto (StalNumbers) gaps = list_gaps (&display->vsyncs, G_MAXINT64, cancellable);
      if (gaps.len > 0)
        {
          display->period_ns = gaps.data[(gaps.len - 1) / 2];
          display->phase_ns = display->vsyncs.data[0];
        }
      else
        {
          add_surfaces (trace, display, &times);
          estimate_period (display, &times, cancellable);
        }
      if (display->period_ns > 0 &&
          (pipeline->main_display == STAL_NONE || shown[id].len > most_shown))
        {
          pipeline->main_display = id;
          most_shown = shown[id].len;
        }
    }
}

/* Times here lie between 0 and twice STAL_TIME_LIMIT, so any two can be added or subtracted. */

/* A stream that does nothing for longer than this is at rest. */
#define REST_NS 100000000

/* A frame's time in each kind of work. */
typedef struct
{
  gboolean is_known;
  gint64 start; /* waiting does not count */
  gint64 cpu_ns;
  gint64 gpu_ns;
  gint64 display_ns;
} Work;

typedef struct
{
  gboolean is_displayed; /* whether any of its frames is */
  StalFrameId latest;
  StalFrame *paced;        /* the latest frame that got as far as the stream's frames get */
  gint64 paced_start;      /* of its Work */
  gint64 earlier_frame_ns; /* of the frame before that one */
  gint64 active_until;
  gboolean rested; /* these three tell what happened since `paced` */
  gboolean dropped;
  gboolean lost_sight;
} Stream;

static Work
measure_work (const StalTrace *trace, const StalFrame *frame)
{
  Work work = { .start = frame->work.start };
  gint64 *totals[STAL_N_STAGE_KINDS] = { [STAL_STAGE_CPU] = &work.cpu_ns,
                                         [STAL_STAGE_GPU] = &work.gpu_ns,
                                         [STAL_STAGE_DISPLAY] = &work.display_ns };
  gint64 reached[STAL_N_STAGE_KINDS] = { 0 };

  for (guint32 id = frame->first_part; id < frame->end_part; id++)
    {
      const StalFramePart *part = &trace->pipeline.parts.data[id];
      StalStageKind kind = part->stage == STAL_NONE ? STAL_STAGE_WAIT
                                                    : trace->pipeline.stages.data[part->stage].kind;
      if (kind == STAL_STAGE_WAIT)
        continue;
      kind = kind == STAL_STAGE_DRIVER ? STAL_STAGE_CPU : kind;
      StalRange range = stal_trace_get_slice_range (trace, part->slice);
      *totals[kind] += MAX (0, range.end - MAX (range.start, reached[kind]));
      reached[kind] = MAX (reached[kind], range.end);
      if (kind != STAL_STAGE_DISPLAY && !work.is_known)
        {
          work.is_known = TRUE;
          work.start = range.start;
        }
    }
  return work;
}

/* A display of variable rate can wait for a frame, and then there was no vsync to miss. */
static gboolean
has_vsync_between (const StalDisplay *display, gint64 start, gint64 end)
{
  const StalNumbers *vsyncs = &display->vsyncs;
  gint64 margin = display->period_ns / 2;

  if (end - start < display->period_ns + margin)
    return FALSE;
  gsize next = stal_lower_bound (vsyncs->data, 0, vsyncs->len, start + margin);
  gboolean is_recorded = next > 0 && next < vsyncs->len && vsyncs->data[next] - end < margin;
  return !is_recorded || vsyncs->data[next] <= end - margin;
}

/* Whether @frame, which let a vsync pass, was under way in time for it. An app that draws less
 * often on purpose fits none of the three signs. */
static gboolean
was_under_way (const Stream *stream, const StalFrame *frame, const Work *work, gint64 period)
{
  const StalFrame *before = stream->paced;
  gint64 slack = period / 4;

  if (work->start > frame->displayed - period)
    return FALSE;
  gboolean overran = MAX (work->cpu_ns, work->gpu_ns) > period &&
                     work->start - before->displayed - slack <= period;
  gboolean queued = work->start < before->work.end && frame->work.end > before->displayed - period;
  gboolean had_rhythm =
      before->frame_ns > 0 && (before->frame_ns - slack <= period ||
                               ABS (before->frame_ns - stream->earlier_frame_ns) <= slack);
  gboolean broke_rhythm = had_rhythm &&
                          work->start - stream->paced_start - slack <= before->frame_ns &&
                          frame->frame_ns - before->frame_ns >= period / 2;
  return overran || queued || broke_rhythm;
}

static StalFrameOutcome
judge (const Stream *stream, const StalFrame *frame, const Work *work, const StalDisplay *display)
{
  if (!display || !work->is_known)
    return STAL_FRAME_SHOWN;
  if (frame->frame_ns == 0 ||
      !has_vsync_between (display, stream->paced->displayed, frame->displayed))
    return STAL_FRAME_ON_TIME;
  if (!was_under_way (stream, frame, work, display->period_ns))
    return STAL_FRAME_ON_TIME;
  /* A frame in between may have filled the gap. */
  return stream->lost_sight ? STAL_FRAME_SHOWN : STAL_FRAME_LATE;
}

static gint64
get_arrival (const Stream *stream, const StalFrame *frame)
{
  return stream->is_displayed ? frame->displayed : frame->work.end;
}

static void
pace_frame (const StalPipeline *pipeline, Stream *stream, StalFrame *frame, const Work *work)
{
  StalFrame *before = stream->paced;
  gint64 gap = before ? get_arrival (stream, frame) - get_arrival (stream, before) : 0;
  const StalDisplay *display = stal_pipeline_find_display (pipeline, frame);

  /* A frame time that the source recorded stays, however long it is. */
  if (frame->frame_ns == 0)
    frame->frame_ns = stream->rested ? 0 : MAX (gap, 0);
  if (stream->is_displayed && !frame->outcome_is_recorded)
    frame->outcome = judge (stream, frame, work, display);
  if (before && gap <= 0)
    return;
  if (before && stream->is_displayed && !stream->rested)
    {
      if (before->on_screen_ns == 0 && !stream->lost_sight)
        before->on_screen_ns = gap;
      before->repeated =
          (stream->dropped || stal_frame_is_missed (frame)) &&
          (!display || has_vsync_between (display, before->displayed, frame->displayed));
    }
  stream->earlier_frame_ns = before ? before->frame_ns : 0;
  stream->paced = frame;
  stream->paced_start = work->start;
  stream->rested = stream->dropped = stream->lost_sight = FALSE;
}

/* The stages of a pipeline run beside those of other frames, so each has a period to itself. */
static gboolean
has_long_stage (const StalTrace *trace, const StalFrame *frame)
{
  const StalDisplay *display = stal_pipeline_find_display (&trace->pipeline, frame);

  for (guint32 id = frame->first_part; display && id < frame->end_part; id++)
    {
      const StalFramePart *part = &trace->pipeline.parts.data[id];
      StalRange range = stal_trace_get_slice_range (trace, part->slice);
      if (part->stage != STAL_NONE &&
          trace->pipeline.stages.data[part->stage].kind == STAL_STAGE_CPU &&
          range.end - range.start > display->period_ns)
        return TRUE;
    }
  return FALSE;
}

static void
time_frame (StalTrace *trace, Stream *stream, StalFrameId id)
{
  StalFrame *frame = &trace->pipeline.frames.data[id];
  Work work = measure_work (trace, frame);

  frame->previous = stream->latest;
  stream->latest = id;
  if (frame->on_screen_ns == 0)
    frame->on_screen_ns = work.display_ns;
  if (frame->latency_ns == 0 && frame->displayed > frame->work.start)
    frame->latency_ns = frame->displayed - frame->work.start;
  if (frame->outcome == STAL_FRAME_IDLE)
    return;
  /* A miss that the source recorded is no rest, however long it took. */
  stream->rested |=
      frame->work.start - stream->active_until > REST_NS && frame->outcome != STAL_FRAME_LATE;
  stream->active_until = MAX (stream->active_until, MAX (frame->work.end, frame->displayed));
  if (frame->may_be_late && has_long_stage (trace, frame))
    frame->outcome = STAL_FRAME_LATE;
  if (stream->is_displayed
          ? frame->displayed != STAL_NOT_DISPLAYED
          : frame->outcome != STAL_FRAME_DROPPED && frame->outcome != STAL_FRAME_SKIPPED)
    pace_frame (&trace->pipeline, stream, frame, &work);
  else
    {
      stream->dropped |= frame->outcome == STAL_FRAME_DROPPED;
      stream->lost_sight |= frame->outcome == STAL_FRAME_UNSEEN;
    }
}

void
stal_time_frames (StalTrace *trace, GCancellable *cancellable)
{
  StalPipeline *pipeline = &trace->pipeline;
  g_autofree Stream *streams = g_new0 (Stream, pipeline->n_streams + 1);

  find_display_periods (trace, cancellable);
  for (guint32 i = 0; i < pipeline->n_streams; i++)
    streams[i].latest = STAL_NONE;
  STAL_ARRAY_FOREACH (frame, &pipeline->frames)
    streams[frame->stream].is_displayed |= frame->displayed != STAL_NOT_DISPLAYED;
  for (StalFrameId id = 0; id < pipeline->frames.len && !g_cancellable_is_cancelled (cancellable);
       id++)
    time_frame (trace, &streams[pipeline->frames.data[id].stream], id);
}
