#include "view/frames/selection.h"

#include "view/frames/deadlines.h"
#include "view/track-layout.h"

/* A frame that is narrower than this share of the view is zoomed to. */
#define LEAST_VISIBLE_SHARE 0.08
#define MARGIN_SHARE 0.03

StalFrameId
stal_frame_selection_get (const StalTrace *trace, const StalViewState *state)
{
  const StalFramePart *part =
      state->slice.lane == STAL_NONE ? NULL : stal_trace_get_slice_part (trace, state->slice);

  return part ? part->frame : STAL_NONE;
}

StalSliceRef
stal_frame_selection_get_slice (const StalTrace *trace, StalFrameId id)
{
  const StalPipeline *pipeline = &trace->pipeline;
  const StalFrame *frame = &pipeline->frames.data[id];
  StalSliceRef found = pipeline->parts.data[frame->first_part].slice;
  gint64 longest = -1;
  StalStageId blamed =
      frame->reason == STAL_MISS_UNSAID ? STAL_NONE : stal_deadline_find_stage (trace, frame);

  for (guint32 i = frame->first_part; i < frame->end_part; i++)
    {
      const StalFramePart *part = &pipeline->parts.data[i];
      StalRange range = stal_trace_get_slice_range (trace, part->slice);
      if (blamed != STAL_NONE && part->stage == blamed)
        return part->slice;
      if (part->stage != STAL_NONE && pipeline->stages.data[part->stage].kind < STAL_STAGE_WAIT &&
          range.end - range.start > longest)
        {
          longest = range.end - range.start;
          found = part->slice;
        }
    }
  return found;
}

/* An idle display can hold a frame for long, so its time on screen counts for no more than its
 * latency. */
static StalRange
get_extent (const StalFrame *frame)
{
  gint64 end = MAX (frame->work.end, frame->displayed);
  gint64 made_ns = end - frame->work.start;

  return (StalRange){ frame->work.start, end + (made_ns > 0 ? MIN (frame->on_screen_ns, made_ns)
                                                            : frame->on_screen_ns) };
}

void
stal_frame_selection_show (const StalTrace *trace, StalViewState *state, StalFrameId id)
{
  const StalFrame *frame = &trace->pipeline.frames.data[id];
  StalRange extent = get_extent (frame);
  gint64 margin = MIN (extent.end - extent.start, trace->duration_ns) / 2;
  double left = stal_viewport_get_position (&state->viewport, extent.start);
  double right = stal_viewport_get_position (&state->viewport, extent.end);
  g_auto (StalIds) tracks = { 0 };

  stal_view_state_unselect (state);
  state->slice = stal_frame_selection_get_slice (trace, id);
  for (guint32 i = frame->first_part; i < frame->end_part; i++)
    if (trace->pipeline.parts.data[i].stage != STAL_NONE)
      stal_ids_set_member (&tracks,
                           trace->lanes.data[trace->pipeline.parts.data[i].slice.lane].track, TRUE);
  stal_ids_set_member (&tracks, trace->lanes.data[state->slice.lane].track, TRUE);
  STAL_ARRAY_FOREACH (track, &tracks)
    stal_track_layout_reveal (trace, state, *track);
  if (margin > 0 && (right - left < LEAST_VISIBLE_SHARE || right - left > 1 - 2 * MARGIN_SHARE))
    state->viewport = stal_viewport_show ((StalRange){ extent.start - margin, extent.end + margin },
                                          trace->duration_ns);
  else if (left < MARGIN_SHARE || right > 1 - MARGIN_SHARE)
    state->viewport =
        stal_viewport_pan (state->viewport, (left + right - 1) / 2, trace->duration_ns);
}

StalFrameId
stal_frame_selection_find_missed (const StalTrace *trace, const StalViewState *state, int direction)
{
  const StalPipeline *pipeline = &trace->pipeline;
  StalFrameId selected = stal_frame_selection_get (trace, state);
  StalRange shown = stal_viewport_get_range (&state->viewport);
  gint64 length = (gint64) pipeline->frames.len;
  gint64 first = direction > 0 ? 0 : length - 1;

  for (gint64 id = selected == STAL_NONE ? first : (gint64) selected + direction;
       id >= 0 && id < length; id += direction)
    {
      const StalFrame *frame = &pipeline->frames.data[id];
      gboolean is_ahead = selected != STAL_NONE || (direction > 0 ? frame->work.end >= shown.start
                                                                  : frame->work.start < shown.end);
      if (is_ahead && stal_frame_is_missed (frame) &&
          (state->frame_process == STAL_NONE || state->frame_process == frame->process))
        return id;
    }
  return STAL_NONE;
}
