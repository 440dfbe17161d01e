/* Collects the frame pipeline, and ties its parts to the finished lanes. */
#include "base/i18n.h"
#include "model/builder-private.h"
#include "model/tracks/counters.h"
#include <math.h>

StalFrameId
stal_builder_intern_frame (StalBuilder *self, StalProcessId process, gint64 surface, gint64 number)
{
  StalPipeline *pipeline = &self->trace->pipeline;
  guint32 surface_id = stal_int_map_get (&self->frame_surfaces, surface);

  if (surface_id == STAL_NONE)
    stal_int_map_set (&self->frame_surfaces, surface, surface_id = self->n_frame_surfaces++);
  guint32 series = stal_int_map_get (&self->frame_series, stal_pair (process, surface_id));
  if (series == STAL_NONE)
    {
      series = pipeline->n_streams++;
      stal_int_map_set (&self->frame_series, stal_pair (process, surface_id), series);
      stal_array_resize (&self->frames_by_number, series + 1);
    }
  StalFrameId id = stal_int_map_get (&self->frames_by_number.data[series], number);
  if (id == STAL_NONE)
    {
      id = pipeline->frames.len;
      stal_int_map_set (&self->frames_by_number.data[series], number, id);
      stal_array_push (&pipeline->frames,
                       (StalFrame){ process, number, surface, STAL_NONE, STAL_NOT_DISPLAYED,
                                    .previous = STAL_NONE, .stream = series });
    }
  return id;
}

StalFrame *
stal_builder_edit_frame (StalBuilder *self, StalFrameId frame)
{
  return &self->trace->pipeline.frames.data[frame];
}

void
stal_builder_show_frame (StalBuilder *self, StalFrameId id, StalDisplayId display, gint64 time)
{
  StalFrame *frame = stal_builder_edit_frame (self, id);

  if (stal_builder_accept_time (self, time) &&
      (frame->displayed == STAL_NOT_DISPLAYED || time < frame->displayed))
    {
      frame->display = display;
      frame->displayed = time;
    }
}

StalStageId
stal_builder_intern_stage (StalBuilder *self, const char *name, StalStageKind kind)
{
  StalPipeline *pipeline = &self->trace->pipeline;

  for (StalStageId id = 0; id < pipeline->stages.len; id++)
    if (g_str_equal (pipeline->stages.data[id].name, name))
      return id;
  if (pipeline->stages.len == STAL_MAX_STAGES)
    {
      stal_diagnostics_count_harmless (
          self->diagnostics,
          _ ("Intervals of further stages than the first 64 were left out of the totals"),
          STAL_PLACE_NONE, 0);
      return STAL_NONE;
    }
  stal_array_push (&pipeline->stages, (StalStage){ stal_builder_keep (self, name), kind });
  return pipeline->stages.len - 1;
}

void
stal_builder_add_frame_part (StalBuilder *self, StalTrackId track, const StalSlice *slice,
                             StalFramePart part)
{
  StalPipeline *pipeline = &self->trace->pipeline;

  if (!stal_builder_add_part_slice (self, track, slice, pipeline->parts.len))
    return;
  if (part.frame != STAL_NONE)
    part.process = pipeline->frames.data[part.frame].process;
  else if (part.stage != STAL_NONE && pipeline->stages.data[part.stage].kind < STAL_STAGE_WAIT)
    stal_diagnostics_count_harmless (
        self->diagnostics,
        _ ("Stages with no frame number are on their tracks and in the totals, but in no frame"),
        STAL_PLACE_NONE, 0);
  stal_array_push (&pipeline->parts, part);
}

typedef struct
{
  const StalTrace *trace;
  const char *prefix;
  StalFoundCallFunc func;
  gpointer data;
  StalThreadId thread;
} Search;

static void
offer_call (const Search *search, StalFunctionId function, gint64 start, gint64 end)
{
  const char *name = stal_trace_get_function (search->trace, function)->name;

  if (end != STAL_OPEN_END && g_str_has_prefix (name, search->prefix))
    search->func (&(StalFoundCall){ name, search->thread, { start, end } }, search->data);
}

static void
offer_edges (const Search *search, const StalLane *edges)
{
  g_autofree guint32 *order = stal_sort_order (edges->start.data, edges->start.len, NULL);
  g_auto (StalIds) open = { 0 };

  for (gsize i = 0; i < edges->start.len; i++)
    if (!(edges->stack.data[order[i]] & STAL_EDGE_CLOSES))
      stal_array_push (&open, order[i]);
    else if (open.len > 0)
      {
        guint32 begin = open.data[--open.len];
        offer_call (search, edges->stack.data[begin], edges->start.data[begin],
                    edges->start.data[order[i]]);
      }
}

void
stal_builder_find_calls (const StalBuilder *self, const char *prefix, StalFoundCallFunc func,
                         gpointer data)
{
  STAL_ARRAY_FOREACH (draft, &self->drafts)
    {
      const StalLane *calls = &draft->slices[STAL_LANE_CALLS].columns;
      Search search = { self->trace, prefix, func, data, draft->track.thread };
      if (draft->track.kind != STAL_TRACK_THREAD)
        continue;
      for (gsize i = 0; i < calls->start.len; i++)
        offer_call (&search, calls->stack.data[i], calls->start.data[i], calls->end.data[i]);
      offer_edges (&search, &draft->edges);
    }
}

void
stal_builder_add_callee (StalBuilder *self, StalArgumentsRef arguments, const char *name)
{
  StalPipeline *pipeline = &self->trace->pipeline;

  stal_int_map_set (&pipeline->callees_by_arguments, (guint64) arguments, pipeline->callees.len);
  stal_array_push (&pipeline->callees, stal_builder_keep (self, name));
}

StalDisplayId
stal_builder_intern_display (StalBuilder *self, StalTrackId track)
{
  StalPipeline *pipeline = &self->trace->pipeline;
  StalDisplayId id = stal_int_map_get (&self->displays_by_track, track);

  if (id == STAL_NONE)
    {
      id = pipeline->displays.len;
      stal_int_map_set (&self->displays_by_track, track, id);
      stal_array_push (&pipeline->displays,
                       (StalDisplay){ self->drafts.data[track].track.name, track });
    }
  return id;
}

void
stal_builder_add_vsync (StalBuilder *self, StalDisplayId id, gint64 time)
{
  StalDisplay *display = &self->trace->pipeline.displays.data[id];

  if (!stal_builder_accept_time (self, time))
    return;
  stal_array_push (&display->vsyncs, time);
  self->drafts.data[display->track].n_vsyncs++;
}

static void
finish_display (StalBuilder *self, StalDisplay *display, GCancellable *cancellable)
{
  StalNumbers *vsyncs = &display->vsyncs;
  gsize n_distinct = 0;

  stal_sort_numbers (vsyncs, cancellable);
  for (gsize i = 0; i < vsyncs->len; i++)
    {
      gint64 time = vsyncs->data[i] - self->covered.start;
      if (n_distinct == 0 || time != vsyncs->data[n_distinct - 1])
        vsyncs->data[n_distinct++] = time;
    }
  vsyncs->len = n_distinct;
  display->track = self->drafts.data[display->track].id;
}

static void
measure_work (StalBuilder *self)
{
  StalTrace *trace = self->trace;
  StalPipeline *pipeline = &trace->pipeline;

  STAL_ARRAY_FOREACH (frame, &pipeline->frames)
    frame->work = (StalRange){ G_MAXINT64, G_MININT64 };
  /* A frame whose time the source recorded needs no stage to have a length. */
  STAL_ARRAY_FOREACH (part, &pipeline->parts)
    if (part->frame != STAL_NONE &&
        (part->stage == STAL_NONE ? pipeline->frames.data[part->frame].frame_ns > 0
                                  : pipeline->stages.data[part->stage].kind != STAL_STAGE_DISPLAY))
      {
        StalRange range = stal_trace_get_slice_range (trace, part->slice);
        StalRange *work = &pipeline->frames.data[part->frame].work;
        *work = (StalRange){ MIN (work->start, range.start), MAX (work->end, range.end) };
      }
  /* A frame known only by its details, or by its time on screen, is a point at the first of them.
   */
  STAL_ARRAY_FOREACH (part, &pipeline->parts)
    if (part->frame != STAL_NONE && pipeline->frames.data[part->frame].work.end == G_MININT64)
      {
        StalRange *work = &pipeline->frames.data[part->frame].work;
        work->start = MIN (work->start, stal_trace_get_slice_range (trace, part->slice).start);
      }
  STAL_ARRAY_FOREACH (frame, &pipeline->frames)
    {
      frame->work.end = MAX (frame->work.end, frame->work.start);
      if (frame->displayed != STAL_NOT_DISPLAYED)
        frame->displayed -= self->covered.start;
    }
}

/* Frames without parts sort last, and are dropped. */
static void
sort_frames (StalPipeline *pipeline, GCancellable *cancellable)
{
  gsize length = pipeline->frames.len;
  g_autofree gint64 *starts = g_new (gint64, length);
  g_autofree StalFrameId *new_ids = g_new (StalFrameId, length);

  for (gsize i = 0; i < length; i++)
    starts[i] = pipeline->frames.data[i].work.start;
  g_autofree guint32 *order = stal_sort_order (starts, length, cancellable);
  stal_permute (pipeline->frames.data, sizeof (StalFrame), order, length);
  for (gsize i = 0; i < length; i++)
    new_ids[order[i]] = i;
  STAL_ARRAY_FOREACH (part, &pipeline->parts)
    if (part->frame != STAL_NONE)
      part->frame = new_ids[part->frame];
  while (pipeline->frames.len > 0 &&
         pipeline->frames.data[pipeline->frames.len - 1].work.start == G_MAXINT64)
    pipeline->frames.len--;
}

static void
sort_parts (StalTrace *trace, gboolean by_frame, GCancellable *cancellable)
{
  gsize length = trace->pipeline.parts.len;
  StalFramePart *parts = trace->pipeline.parts.data;
  g_autofree gint64 *keys = g_new (gint64, length);

  for (gsize i = 0; i < length; i++)
    keys[i] = by_frame ? parts[i].frame : stal_trace_get_slice_range (trace, parts[i].slice).start;
  g_autofree guint32 *order = stal_sort_order (keys, length, cancellable);
  stal_permute (parts, sizeof *parts, order, length);
}

void
stal_builder_finish_frames (StalBuilder *self, GCancellable *cancellable)
{
  StalTrace *trace = self->trace;
  StalPipeline *pipeline = &trace->pipeline;

  if (stal_pipeline_is_empty (pipeline) || g_cancellable_is_cancelled (cancellable))
    return;
  for (StalLaneId id = 0; id < trace->lanes.len; id++)
    {
      const StalIds *parts = &trace->lanes.data[id].part;
      for (guint32 i = 0; i < parts->len; i++)
        if (parts->data[i] != STAL_NONE)
          pipeline->parts.data[parts->data[i]].slice = (StalSliceRef){ id, i };
    }
  STAL_ARRAY_FOREACH (display, &pipeline->displays)
    finish_display (self, display, cancellable);
  measure_work (self);
  sort_frames (pipeline, cancellable);
  sort_parts (trace, FALSE, cancellable);
  sort_parts (trace, TRUE, cancellable);
  if (g_cancellable_is_cancelled (cancellable))
    return;
  for (guint32 id = 0; id < pipeline->parts.len; id++)
    {
      const StalFramePart *part = &pipeline->parts.data[id];
      trace->lanes.data[part->slice.lane].part.data[part->slice.index] = id;
      if (part->frame == STAL_NONE)
        continue;
      StalFrame *frame = &pipeline->frames.data[part->frame];
      frame->first_part = frame->end_part ? frame->first_part : id;
      frame->end_part = id + 1;
    }
  stal_time_frames (trace, cancellable);
}

/* The frame-time tracks, and what a display's track shows besides its surfaces. */

/* The graphs of further processes go into a closed group. */
#define MOST_OPEN_GRAPHS 2
#define TALL_PERCENTILE 98
/* A longer gap between vsyncs is a pause and no rate. */
#define LONGEST_VSYNC_GAP_NS 110000000
#define GAP_TOLERANCE 0.1
#define LEAST_VARIABLE_SHARE 0.1

static StalTrackId
add_track (StalBuilder *self, StalTrackId parent, StalTrackKind kind, const char *name,
           StalProcessId process)
{
  StalTrackId id = stal_builder_add_draft (
      self, (StalTrack){ kind, stal_builder_keep (self, name), "", parent, .process = process,
                         .thread = STAL_NONE, .starts_collapsed = kind == STAL_TRACK_GROUP,
                         .in_pipeline = TRUE });

  stal_builder_set_track_rank (self, id, STAL_RANK_FRAME_TIME);
  return id;
}

void
stal_builder_add_frame_tracks (StalBuilder *self)
{
  const StalTrace *trace = self->trace;
  g_autofree gint64 *keys =
      g_new0 (gint64, trace->processes.len + 1); /* by displayed frames, then by all */
  g_autofree gsize *counts = g_new0 (gsize, trace->processes.len + 1);
  g_autofree guint8 *counted = g_malloc0 (trace->pipeline.frames.len + 1);
  StalTrackId parent = STAL_NONE;

  STAL_ARRAY_FOREACH (part, &trace->pipeline.parts)
    if (part->frame != STAL_NONE && part->process != STAL_NONE && !counted[part->frame])
      {
        counted[part->frame] = TRUE;
        counts[part->process]++;
        keys[part->process] -=
            trace->pipeline.frames.data[part->frame].displayed == STAL_NOT_DISPLAYED ? 1
                                                                                     : G_MAXINT32;
      }
  g_autofree guint32 *order = stal_sort_order (keys, trace->processes.len, NULL);
  for (gsize i = 0, n_graphs = 0; i < trace->processes.len; i++)
    {
      if (counts[order[i]] < 2)
        continue;
      if (n_graphs++ == MOST_OPEN_GRAPHS)
        parent = add_track (self, STAL_NONE, STAL_TRACK_GROUP,
                            stal_builder_mark_own (self, N_ ("More Frame Times")), STAL_NONE);
      StalTrackId id = add_track (self, parent, STAL_TRACK_FRAME_TIME,
                                  stal_builder_mark_own (self, N_ ("Frame Time")), order[i]);
      self->drafts.data[id].n_events = counts[order[i]];
    }
}

static void
add_to_series (StalFrameSeries *series, gint64 time, StalFrameId frame)
{
  stal_array_push (&series->time, time);
  stal_array_push (&series->frame, frame);
}

static void
sort_series (StalFrameSeries *series, GCancellable *cancellable)
{
  if (stal_is_sorted (series->time.data, series->time.len))
    return;
  g_autofree guint32 *order = stal_sort_order (series->time.data, series->time.len, cancellable);
  stal_permute (series->time.data, sizeof (gint64), order, series->time.len);
  stal_permute (series->frame.data, sizeof (StalFrameId), order, series->time.len);
}

static void
clear_series (StalFrameSeries *series)
{
  stal_array_clear (&series->time);
  stal_array_clear (&series->frame);
}

void
stal_frame_index_free (StalFrameIndex *self)
{
  clear_series (&self->missed);
  clear_series (&self->repeated);
  clear_series (&self->bars);
  stal_array_clear (&self->heights.value);
  g_free (self->heights.summary);
  g_free (self);
}

static gint64
get_arrival (const StalFrame *frame)
{
  return frame->displayed == STAL_NOT_DISPLAYED ? frame->work.end : frame->displayed;
}

/* Marks lie over the middle of the frame's bar. */
static void
add_to_graph (StalFrameIndex *index, const StalFrame *frame, StalFrameId id)
{
  gint64 middle = get_arrival (frame) - frame->frame_ns / 2;

  if (frame->frame_ns > 0)
    add_to_series (&index->bars, get_arrival (frame), id);
  if (stal_frame_is_missed (frame))
    add_to_series (&index->missed, middle, id);
  else if (frame->repeated)
    add_to_series (&index->repeated, middle, id);
}

static void
add_to_display (StalTrace *trace, const StalFrame *frame, StalFrameId id)
{
  const StalDisplay *display = stal_pipeline_find_display (&trace->pipeline, frame);
  StalTrackId track = frame->display != STAL_NONE
                          ? trace->pipeline.displays.data[frame->display].track
                      : display ? display->track
                                : STAL_NONE;

  if (track == STAL_NONE || !(stal_frame_is_missed (frame) || frame->repeated))
    return;
  StalFrameIndex **index = &trace->tracks.data[track].frames;
  *index = *index ? *index : g_new0 (StalFrameIndex, 1);
  if (stal_frame_is_missed (frame))
    add_to_series (&(*index)->missed, get_arrival (frame), id);
  if (frame->repeated)
    add_to_series (&(*index)->repeated, get_arrival (frame) + (display ? display->period_ns : 0),
                   id);
}

static void
finish_index (StalFrameIndex *index, const StalPipeline *pipeline, GCancellable *cancellable)
{
  g_auto (StalNumbers) heights = { 0 };

  sort_series (&index->missed, cancellable);
  sort_series (&index->repeated, cancellable);
  sort_series (&index->bars, cancellable);
  STAL_ARRAY_FOREACH (id, &index->bars.frame)
    {
      stal_array_push (&heights, pipeline->frames.data[*id].frame_ns);
      stal_array_push (&index->heights.value, (double) pipeline->frames.data[*id].frame_ns);
    }
  if (heights.len == 0)
    return;
  stal_sort_numbers (&heights, cancellable);
  index->tall_ns = heights.data[heights.len * TALL_PERCENTILE / 100];
  index->heights.summary = stal_counter_summarize (&index->heights);
}

/* Vsyncs that went unrecorded leave whole periods, now and then. A change of rate leaves other
 * gaps, or the same long one many times running. */
static gboolean
is_variable (const StalDisplay *display)
{
  const StalNumbers *vsyncs = &display->vsyncs;
  gsize n_odd = 0;
  gsize run = 0;
  double before = 0;

  for (gsize i = 1; i < vsyncs->len; i++)
    {
      gint64 gap = vsyncs->data[i] - vsyncs->data[i - 1];
      double periods = (double) gap / (double) display->period_ns;
      run = fabs (periods - before) < GAP_TOLERANCE ? run + 1 : 0;
      before = periods;
      n_odd += gap < LONGEST_VSYNC_GAP_NS && fabs (periods - 1) > GAP_TOLERANCE &&
               (run >= 3 || fabs (periods - round (periods)) > 2 * GAP_TOLERANCE || periods < 1);
    }
  return n_odd > 2 && (double) n_odd > LEAST_VARIABLE_SHARE * (double) vsyncs->len;
}

void
stal_builder_finish_frame_tracks (StalBuilder *self, GCancellable *cancellable)
{
  StalTrace *trace = self->trace;
  StalPipeline *pipeline = &trace->pipeline;

  if (stal_pipeline_is_empty (pipeline) || g_cancellable_is_cancelled (cancellable))
    return;
  g_autofree StalFrameIndex **graphs = g_new0 (StalFrameIndex *, trace->processes.len + 1);
  g_autofree guint32 *counts = g_new0 (guint32, trace->processes.len + 1);
  STAL_ARRAY_FOREACH (track, &trace->tracks)
    if (track->kind == STAL_TRACK_FRAME_TIME)
      graphs[track->process] = track->frames = g_new0 (StalFrameIndex, 1);
  for (StalFrameId id = 0; id < pipeline->frames.len; id++)
    {
      StalFrame *frame = &pipeline->frames.data[id];
      gsize owner = MIN (frame->process, trace->processes.len);
      frame->ordinal = counts[owner]++;
      if (graphs[owner])
        add_to_graph (graphs[owner], frame, id);
      add_to_display (trace, frame, id);
    }
  STAL_ARRAY_FOREACH (track, &trace->tracks)
    if (track->frames)
      finish_index (track->frames, pipeline, cancellable);
  STAL_ARRAY_FOREACH (display, &pipeline->displays)
    if (display->track != STAL_NONE)
      {
        display->is_variable = display->period_ns > 0 && is_variable (display);
        trace->tracks.data[display->track].display = display;
      }
}
