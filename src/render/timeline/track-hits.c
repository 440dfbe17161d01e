#include "render/timeline/tracks.h"

#include "base/i18n.h"
#include "base/plain-text.h"
#include "base/state-titles.h"
#include "render/timeline/frame-parts.h"
#include "render/timeline/plots.h"
#include "render/timeline/stack-chart.h"
#include "render/timeline/task-spans.h"
#include "view/frames/selection.h"

#define MAX_NAME_CHARACTERS 600

static StalSliceRef
pick_folded (const StalTrackRow *row, const StalScene *scene, double x)
{
  for (StalLaneId lane = row->end_folded_lane; lane-- > row->first_folded_lane;)
    {
      gssize index = stal_track_row_folds_lane (scene->trace, lane)
                         ? stal_lane_strip_pick (scene, lane, x)
                         : -1;
      if (index >= 0)
        return (StalSliceRef){ lane, index };
    }
  return STAL_NO_SLICE;
}

static void
pick_frame (StalTrackHit *hit, const StalScene *scene, double x, double y)
{
  if (!scene->trace->tracks.data[hit->row->track].frames)
    return;
  StalFrameId frame = stal_frame_graph_pick (scene, hit->row->track, x, y);
  hit->is_whole_frame = frame != STAL_NONE;
  if (hit->is_whole_frame)
    hit->slice = stal_frame_selection_get_slice (scene->trace, frame);
}

StalTrackHit
stal_tracks_pick (const StalTrackRows *rows, const StalScene *scene, double x, double y)
{
  StalTrackHit hit = { stal_track_rows_pick (rows, y), STAL_NO_SLICE, STAL_NO_SAMPLE, STAL_NONE,
                       STAL_NONE };

  if (!hit.row || x < STAL_HEADER_WIDTH)
    return hit;
  if (y - hit.row->top < hit.row->graph_height)
    {
      pick_frame (&hit, scene, x, y - hit.row->top);
      return hit;
    }
  hit.slice = pick_folded (hit.row, scene, x);
  StalLaneId lane = stal_track_row_search_lanes (hit.row, y - hit.row->top);
  if (hit.row->is_path || hit.row->spans.end > hit.row->spans.first)
    hit.task_span = stal_task_spans_pick (hit.row, scene, x);
  else if (lane < hit.row->end_lane)
    {
      gssize index = stal_lane_strip_pick (scene, lane, x);
      if (index >= 0)
        hit.slice = (StalSliceRef){ lane, index };
    }
  else if (hit.row->stack_series != STAL_NONE)
    {
      gssize index =
          stal_stack_chart_pick (scene, &scene->trace->samples.data[hit.row->stack_series], x,
                                 y - hit.row->top - hit.row->stacks_top - 1, &hit.function);
      if (index >= 0)
        hit.sample = (StalSampleRef){ hit.row->stack_series, index };
    }
  return hit;
}

static GString *
start_with_name (const char *name)
{
  g_autofree char *shortened = stal_text_dup_shortened (name, MAX_NAME_CHARACTERS);
  GString *text = g_string_new (NULL);

  stal_text_append_printable (text, shortened);
  return text;
}

char *
stal_tracks_describe_slice (const StalTrace *trace, StalSliceRef slice)
{
  StalRange range = stal_trace_get_slice_range (trace, slice);
  const char *name = stal_trace_get_slice_title (trace, slice);
  gboolean is_state = trace->lanes.data[slice.lane].role == STAL_LANE_STATES;
  GString *text = start_with_name (is_state ? stal_state_get_title (name) : name);

  g_string_append_c (text, '\n');
  if (trace->lanes.data[slice.lane].role == STAL_LANE_INSTANTS)
    g_string_append_printf (text, _ ("At %s"), stal_format_time (range.start, 1).text);
  else
    /* Translators: a duration, and when it began. */
    g_string_append_printf (text, _ ("%s, from %s"),
                            stal_format_duration (range.end - range.start).text,
                            stal_format_time (range.start, 1).text);
  const StalFramePart *part = stal_trace_get_slice_part (trace, slice);
  if (part && part->frame != STAL_NONE)
    stal_frame_parts_describe (trace, part->frame, g_string_append_c (text, '\n'));
  return g_string_free (text, FALSE);
}

char *
stal_tracks_describe (const StalTrackRows *rows, const StalScene *scene, double x, double y)
{
  StalTrackHit hit = stal_tracks_pick (rows, scene, x, y);

  if (hit.is_whole_frame)
    {
      GString *text = g_string_new (NULL);
      stal_frame_parts_describe (scene->trace,
                                 stal_trace_get_slice_part (scene->trace, hit.slice)->frame, text);
      return g_string_free (text, FALSE);
    }
  if (hit.slice.lane != STAL_NONE)
    return stal_tracks_describe_slice (scene->trace, hit.slice);
  if (hit.task_span != STAL_NONE)
    return stal_task_spans_describe (scene->trace, hit.task_span);
  if (hit.function != STAL_NONE && hit.sample.series != STAL_NONE)
    {
      GString *text = start_with_name (stal_trace_translate (
          scene->trace, stal_trace_get_function (scene->trace, hit.function)->name));
      g_string_append_c (text, '\n');
      g_string_append_printf (
          text, _ ("In the sample at %s"),
          stal_format_time (
              scene->trace->samples.data[hit.sample.series].time.data[hit.sample.index], 1)
              .text);
      return g_string_free (text, FALSE);
    }
  if (!hit.row || (x >= STAL_HEADER_WIDTH && y - hit.row->top >= hit.row->graph_height))
    return NULL;

  g_autofree char *name = stal_track_row_dup_name (hit.row, scene->trace);
  GString *text = start_with_name (name);
  if (hit.row->task != STAL_NONE || hit.row->is_path)
    return g_string_free (text, FALSE);
  const StalTrack *track = &scene->trace->tracks.data[hit.row->track];
  if (x < STAL_HEADER_WIDTH)
    {
      g_autofree char *detail = stal_trace_dup_track_detail (scene->trace, hit.row->owner);
      g_string_append (text, *detail ? "\n" : "");
      stal_text_append_printable (text, detail);
      return g_string_free (text, FALSE);
    }
  g_string_append_printf (text, " · %s",
                          stal_scene_format_time (scene, stal_scene_get_time (scene, x)).text);
  if (track->counter.time.len > 0)
    stal_counter_graph_describe (scene, hit.row->track, x, text);
  else if (!track->frames)
    stal_usage_graph_describe (scene, hit.row->track, x, text);
  return g_string_free (text, FALSE);
}
