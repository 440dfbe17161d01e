#include "render/timeline/tracks.h"

#include "analysis/search.h"
#include "base/error.h"
#include "base/i18n.h"
#include "render/picture.h"
#include "render/timeline/frame-parts.h"
#include "render/timeline/links.h"
#include "render/timeline/plots.h"
#include "render/timeline/ruler.h"
#include "render/timeline/stack-chart.h"
#include "render/timeline/task-spans.h"
#include "view/tasks/path-tables.h"
#include "view/track-layout.h"

#include <math.h>

#define INDENT 14
#define BUTTON_WIDTH 24
#define ICON_STROKE 1.6
#define LINE_HEIGHT 16

StalHeaderPart
stal_track_header_pick (const StalTrackRow *row, double x, gboolean pinned)
{
  if (row->expandable && x < row->indent * INDENT + BUTTON_WIDTH)
    return STAL_HEADER_EXPANDER;
  return pinned && x >= STAL_HEADER_WIDTH - BUTTON_WIDTH ? STAL_HEADER_UNPIN : STAL_HEADER_NAME;
}

static void
paint_expander (StalCanvas *canvas, double x, double y, gboolean expanded)
{
  cairo_t *cr = stal_canvas_begin_path (canvas, canvas->palette->quiet_text);

  cairo_move_to (cr, x - (expanded ? 4 : 2), y - (expanded ? 2 : 4));
  cairo_rel_line_to (cr, 4, 4);
  cairo_rel_line_to (cr, expanded ? 4 : -4, expanded ? -4 : 4);
  cairo_set_line_width (cr, ICON_STROKE);
  cairo_stroke (cr);
}

static void
paint_cross (StalCanvas *canvas, double x, double y)
{
  cairo_t *cr = stal_canvas_begin_path (canvas, canvas->palette->quiet_text);

  cairo_move_to (cr, x - 4, y - 4);
  cairo_rel_line_to (cr, 8, 8);
  cairo_rel_move_to (cr, 0, -8);
  cairo_rel_line_to (cr, -8, 8);
  cairo_set_line_width (cr, ICON_STROKE);
  cairo_stroke (cr);
}

/* A row that is named after its heading names its own track too, if that says more. */
static char *
dup_track_detail (const StalTrace *trace, const StalTrackRow *row)
{
  g_autofree char *detail = stal_trace_dup_track_detail (trace, row->owner);
  const StalTrack *track = &trace->tracks.data[row->track];

  g_assert (track);
  if (row->owner == row->track ||
      (track->kind == STAL_TRACK_THREAD && !*trace->threads.data[track->thread].name) ||
      g_str_equal (track->name, trace->tracks.data[row->owner].name))
    return g_steal_pointer (&detail);
  return g_strconcat (detail, *detail ? " · " : "", stal_trace_translate (trace, track->name),
                      NULL);
}

static char *
dup_detail (const StalScene *scene, const StalTrackRow *row)
{
  if (row->is_path)
    return stal_path_subject_dup_title (scene->trace, scene->state->selection.path);
  if (row->task == STAL_NONE)
    return dup_track_detail (scene->trace, row);
  return g_strdup_printf ("%s %" G_GINT64_FORMAT, _ ("Task"),
                          scene->trace->tasks.data[row->task].number);
}

/* @visible is the part of the header that is on screen; the name stays inside it. */
static void
paint_header (const StalScene *scene, StalCanvas *canvas, const StalTrackRow *row, StalRect rect,
              StalRect visible, gboolean pinned)
{
  const StalPalette *palette = canvas->palette;
  const StalTrace *trace = scene->trace;
  const StalTrack *track = row->track < trace->tracks.len ? &trace->tracks.data[row->owner] : NULL;
  const char *name = track          ? stal_trace_translate (trace, track->name)
                     : row->is_path ? _ ("Critical Path")
                                    : stal_trace_get_task_name (trace, row->task);
  g_autofree char *detail = dup_detail (scene, row);
  gboolean has_two_lines = *detail && rect.height > 2 * LINE_HEIGHT;
  double x = row->indent * INDENT + BUTTON_WIDTH;
  double lowest = rect.y + rect.height - (has_two_lines ? 2 * LINE_HEIGHT + 4 : LINE_HEIGHT + 8);
  StalRect line = { x, MAX (MIN (visible.y, lowest), rect.y) + (has_two_lines ? 3 : 4),
                    rect.width - x - (pinned ? BUTTON_WIDTH : 6), LINE_HEIGHT };

  if (row->task == STAL_NONE ? stal_ids_find (&scene->state->selection.tracks, row->track) >= 0 ||
                                   stal_ids_find (&scene->state->selection.tracks, row->owner) >= 0
                             : row->task == scene->state->task)
    {
      stal_canvas_fill (canvas, visible, stal_color_mix (palette->panel, palette->accent, 0.22));
      stal_canvas_fill (canvas, (StalRect){ 0, visible.y, 3, visible.height }, palette->accent);
    }
  if (row->expandable)
    paint_expander (canvas, x - 11, line.y + LINE_HEIGHT / 2.0, row->expanded);
  if (pinned)
    paint_cross (canvas, rect.width - BUTTON_WIDTH / 2.0 - 1, line.y + LINE_HEIGHT / 2.0);
  gboolean is_heading =
      track && (track->kind == STAL_TRACK_PROCESS || track->kind == STAL_TRACK_GROUP);
  double used = stal_canvas_draw_text (
      canvas, name, line, 0, is_heading ? STAL_FONT_BOLD : STAL_FONT_REGULAR, palette->text);
  if (has_two_lines)
    line.y += 14;
  else
    line = (StalRect){ line.x + used + 8, line.y, line.width - used - 8, line.height };
  if (has_two_lines || stal_canvas_measure_text (canvas, detail, STAL_FONT_SMALL) <= line.width)
    stal_canvas_draw_text (canvas, detail, line, 0, STAL_FONT_SMALL, palette->quiet_text);
}

static void
paint_row (const StalScene *scene, StalCanvas *canvas, const StalTrackRow *row, StalRect plot,
           double top)
{
  const StalTrace *trace = scene->trace;
  StalRect graph = { plot.x, top, plot.width, row->graph_height };

  if (row->is_path || row->spans.end > row->spans.first)
    stal_task_spans_paint (row, scene, canvas, top);
  if (row->track >= trace->tracks.len)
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
      paint_header (scene, canvas, row, header, stal_rect_intersect (header, area), rows->pinned);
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
  stal_links_paint (rows, first, end, scene, canvas, top);
  stal_canvas_set_clip (canvas, old_clip);
}

typedef struct
{
  StalScene scene;
  StalTrackRows *parts[2];
} Timeline;

static void
paint (gconstpointer subject, StalCanvas *canvas)
{
  const Timeline *self = subject;
  double top = STAL_RULER_HEIGHT;

  stal_ruler_paint (&self->scene, canvas, 0);
  for (gsize i = 0; i < G_N_ELEMENTS (self->parts); i++)
    {
      double height = self->parts[i]->height;
      if (height > 0)
        stal_tracks_paint (self->parts[i], &self->scene, canvas,
                           (StalRect){ 0, top, canvas->width, height }, top);
      top += height;
    }
}

gboolean
stal_timeline_picture_write (const StalTrace *trace, const StalViewState *state,
                             const StalIds *flows, double width, gboolean dark, const char *path,
                             GError **error)
{
  if (!trace->has_time)
    return stal_fail (error, STAL_ERROR_EMPTY,
                      _ ("This profile has no timestamps, so there is no timeline."));
  StalMeasureId measure = stal_track_layout_get_measure (trace, state);
  g_autofree guint8 *matches =
      stal_search_dup_matches (trace, state->search, state->search_is_regex);
  g_autoptr (StalUsage) usage =
      measure == STAL_NONE
          ? NULL
          : stal_usage_new (trace, measure, &state->operations, state->function, matches, NULL);
  g_autofree guint8 *categories = stal_operations_dup_categories (&state->operations, trace);
  g_autoptr (StalCriticalPathRef) critical_path = stal_track_layout_dup_pinned_path (trace, state);
  g_auto (StalTrackRows) pinned = { .pinned = TRUE };
  g_auto (StalTrackRows) tracks = { 0 };

  stal_track_rows_update (&pinned, trace, state);
  stal_track_rows_update (&tracks, trace, state);
  Timeline timeline = { { trace, state, usage, matches, *flows, width, categories, critical_path },
                        { &pinned, &tracks } };
  return stal_picture_write (&(StalPicture){ width,
                                             STAL_RULER_HEIGHT + pinned.height + tracks.height,
                                             dark, paint, &timeline },
                             path, error);
}
