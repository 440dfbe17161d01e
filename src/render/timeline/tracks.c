#include "render/timeline/tracks.h"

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
