#include "render/timeline/tracks.h"

#include "base/i18n.h"
#include "base/plain-text.h"
#include "base/state-titles.h"
#include "render/timeline/counter-graph.h"
#include "render/timeline/flow-arrows.h"
#include "render/timeline/frame-graph.h"
#include "render/timeline/frame-parts.h"
#include "render/timeline/lane-strip.h"
#include "render/timeline/ruler.h"
#include "render/timeline/stack-chart.h"
#include "render/timeline/task-spans.h"
#include "render/timeline/track-header.h"
#include "render/timeline/usage-graph.h"
#include "render/timeline/vsync-lines.h"
#include "view/frame-selection.h"

#define MAX_NAME_CHARACTERS 600

static void
paint_row (const StalScene *scene, StalCanvas *canvas, const StalTrackRow *row, StalRect plot,
           double top)
{
  const StalTrace *trace = scene->trace;
  StalRect graph = { plot.x, top, plot.width, row->graph_height };

  if (row->spans.end > row->spans.first)
    stal_task_spans_paint (row, scene, canvas, top);
  if (row->task != STAL_NONE)
    return;
  StalRect folded = stal_track_row_get_folded_rect (row, scene);
  folded.y += top;
  for (StalLaneId lane = row->first_folded_lane; lane < row->end_folded_lane; lane++)
    if (stal_track_row_folds_lane (trace, lane))
      stal_lane_strip_paint (scene, canvas, lane, folded);
  if (trace->tracks.data[row->track].frames)
    stal_frame_graph_paint (scene, canvas, row->track, graph);
  else if (trace->tracks.data[row->track].counter.time.len > 0)
    stal_counter_graph_paint (scene, canvas, row->track, graph);
  else if (row->graph_height > 0)
    stal_usage_graph_paint (scene, canvas, row->track, graph);
  for (StalLaneId lane = stal_track_row_search_lanes (row, plot.y - top); lane < row->end_lane;
       lane++)
    {
      double y = top + stal_track_row_get_lane_top (row, lane);
      if (y >= plot.y + plot.height)
        break;
      stal_lane_strip_paint (scene, canvas, lane,
                             (StalRect){ plot.x, y, plot.width,
                                         top + stal_track_row_get_lane_top (row, lane + 1) - y });
    }
  if (row->stack_series == STAL_NONE)
    return;
  const StalSamples *samples = &trace->samples.data[row->stack_series];
  StalRect stacks = { plot.x, top + row->stacks_top + 1, plot.width,
                      row->height - row->stacks_top - 3 };
  stal_stack_chart_paint (scene, canvas, samples, stacks);
  if (scene->state->sample.series == row->stack_series)
    stal_canvas_fill (
        canvas,
        (StalRect){ stal_scene_get_x (scene, samples->time.data[scene->state->sample.index]) - 1,
                    top, 2, row->height },
        canvas->palette->text);
}

static void
paint_selection (const StalTrackRows *rows, const StalScene *scene, StalCanvas *canvas, double top)
{
  StalRect rect;

  if (!stal_track_rows_get_slice_rect (rows, scene, scene->state->slice, &rect))
    return;
  rect.y += top;
  stal_canvas_outline (canvas, stal_rect_inset (rect, rect.width < 4 ? -5 : -1, -1), 2,
                       canvas->palette->text);
}

void
stal_tracks_paint (const StalTrackRows *rows, const StalScene *scene, StalCanvas *canvas,
                   StalRect area, double top)
{
  StalRect plot = { STAL_HEADER_WIDTH, area.y, stal_scene_get_plot_width (scene), area.height };
  StalRect old_clip = stal_canvas_set_clip (canvas, area);
  gsize first = stal_track_rows_search (rows, area.y - top);
  gsize last = stal_track_rows_search (rows, area.y + area.height - top);
  gsize end = MIN (last + 1, rows->rows.len);

  stal_canvas_fill (canvas, (StalRect){ 0, area.y, STAL_HEADER_WIDTH, area.height },
                    canvas->palette->panel);
  for (gsize i = first; i < end; i++)
    {
      const StalTrackRow *row = &rows->rows.data[i];
      StalRect header = { 0, top + row->top, STAL_HEADER_WIDTH, row->height };
      stal_track_header_paint (scene, canvas, row, header, stal_rect_intersect (header, area),
                               rows->pinned);
      stal_canvas_fill (canvas, (StalRect){ 0, header.y + header.height - 1, scene->width, 1 },
                        canvas->palette->line);
    }
  stal_canvas_fill (canvas, (StalRect){ STAL_HEADER_WIDTH - 1, area.y, 1, area.height },
                    canvas->palette->line);

  stal_canvas_set_clip (canvas, plot);
  stal_ruler_paint_grid (scene, canvas, plot);
  if (first < end)
    stal_vsync_lines_paint (&rows->rows.data[first], &rows->rows.data[end], scene, canvas, plot,
                            top);
  for (gsize i = first; i < end; i++)
    paint_row (scene, canvas, &rows->rows.data[i], plot, top + rows->rows.data[i].top);
  if (first < end)
    stal_vsync_lines_paint_label (&rows->rows.data[first], &rows->rows.data[end], scene, canvas,
                                  plot, top);
  stal_ruler_paint_range (scene, canvas, plot);
  stal_frame_parts_paint_selected (rows, scene, canvas, top);
  stal_task_spans_paint_band (scene, canvas, plot);
  paint_selection (rows, scene, canvas, top);
  stal_flow_arrows_paint (rows, scene, canvas, top);
  stal_canvas_set_clip (canvas, old_clip);
}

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
  if (hit.row->spans.end > hit.row->spans.first)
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
  const char *name =
      stal_trace_get_function (trace, stal_trace_get_slice_function (trace, slice))->name;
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
      GString *text = start_with_name (stal_trace_get_function (scene->trace, hit.function)->name);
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
  if (hit.row->task != STAL_NONE)
    return g_string_free (text, FALSE);
  const StalTrack *track = &scene->trace->tracks.data[hit.row->track];
  if (x < STAL_HEADER_WIDTH)
    {
      g_string_append (text, *track->detail ? "\n" : "");
      stal_text_append_printable (text, track->detail);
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
