#include "render/timeline/links.h"

#include "render/timeline/tracks.h"

/* Flows */

#define MOST_ARROWS 100
#define HEAD_SIZE 7
/* cairo's fixed-point coordinates overflow further out. */
#define FARTHEST 30000

StalIds
stal_flow_arrows_find (const StalTrace *trace, StalSliceRef slice)
{
  StalIds found = { 0 };

  for (guint32 i = 0; i < trace->flows.len && found.len < MOST_ARROWS; i++)
    if (stal_slice_ref_equal (trace->flows.data[i].from, slice) ||
        stal_slice_ref_equal (trace->flows.data[i].to, slice))
      stal_array_push (&found, i);
  return found;
}

/* The middle of the slice's lane; if that does not show, of the nearest track above it that does.
 */
static gboolean
find_y (const StalTrackRows *rows, const StalScene *scene, StalSliceRef slice, double *y)
{
  StalRect rect;

  if (stal_track_rows_get_slice_rect (rows, scene, slice, &rect))
    {
      *y = rect.y + rect.height / 2;
      return TRUE;
    }
  for (StalTrackId track = scene->trace->lanes.data[slice.lane].track; track != STAL_NONE;
       track = scene->trace->tracks.data[track].parent)
    {
      const StalTrackRow *row = stal_track_rows_find (rows, track);
      if (row)
        {
          *y = row->top + row->height / 2;
          return TRUE;
        }
    }
  return FALSE;
}

static void
paint_arrow (StalCanvas *canvas, double x1, double y1, double x2, double y2)
{
  cairo_t *cr = stal_canvas_begin_path (canvas, canvas->palette->text);
  double bend = CLAMP (fabs (x2 - x1) / 2, 24, 120);

  cairo_move_to (cr, x1, y1);
  cairo_curve_to (cr, x1 + bend, y1, x2 - bend - HEAD_SIZE, y2, x2 - HEAD_SIZE, y2);
  cairo_set_line_width (cr, 1.4);
  cairo_stroke (cr);
  cairo_arc (cr, x1, y1, 2.5, 0, 2 * G_PI);
  cairo_move_to (cr, x2, y2);
  cairo_rel_line_to (cr, -HEAD_SIZE, -HEAD_SIZE * 0.55);
  cairo_rel_line_to (cr, 0, HEAD_SIZE * 1.1);
  cairo_fill (cr);
}

static void
paint_flow_arrows (const StalTrackRows *rows, const StalScene *scene, StalCanvas *canvas,
                   double top)
{
  STAL_ARRAY_FOREACH (position, &scene->flows)
    {
      const StalFlow *flow = &scene->trace->flows.data[*position];
      double from_y;
      double to_y;
      if (find_y (rows, scene, flow->from, &from_y) && find_y (rows, scene, flow->to, &to_y))
        paint_arrow (canvas, stal_scene_get_x (scene, flow->from_time),
                     CLAMP (top + from_y, -FARTHEST, FARTHEST),
                     stal_scene_get_x (scene, flow->to_time),
                     CLAMP (top + to_y, -FARTHEST, FARTHEST));
    }
}

/* Wake-ups */

/* With more spans than this in view, their arrows would hide the tracks. */
#define MOST_SPANS_WITH_ARROWS 240
#define WAKEUP_HEAD_SIZE 5

/* The task of a pinned row, or that which a thread's row is. STAL_NONE for any other row. */
static StalTaskId
get_row_task (const StalTrackRow *row, const StalTrace *trace)
{
  if (row->track >= trace->tracks.len)
    return row->task;
  StalThreadId thread = trace->tracks.data[row->track].thread;
  return thread == STAL_NONE ? STAL_NONE : trace->threads.data[thread].task;
}

/* The middle of the row's states. */
static double
get_states_y (const StalTrackRow *row)
{
  if (row->task != STAL_NONE)
    return row->top + row->spans_top + STAL_LANE_HEIGHT / 2.0;
  return row->top + (row->first_instant_lane > row->first_lane
                         ? (stal_track_row_get_lane_top (row, row->first_lane) +
                            stal_track_row_get_lane_top (row, row->first_lane + 1)) /
                               2
                         : row->height / 2);
}

static const StalTrackRow *
find_task_row (const StalTrackRows *rows, const StalTrace *trace, StalTaskId task)
{
  STAL_ARRAY_FOREACH (row, &rows->rows)
    if (get_row_task (row, trace) == task)
      return row;
  return NULL;
}

static void
paint_wakeup (const StalTrackRows *rows, const StalScene *scene, StalCanvas *canvas,
              const StalTaskSpan *wait, double top, StalColor color)
{
  const StalTrackRow *from =
      wait->waker == STAL_NONE ? NULL : find_task_row (rows, scene->trace, wait->waker);
  const StalTrackRow *to = from ? find_task_row (rows, scene->trace, wait->task) : NULL;

  if (!to)
    return;
  double x = stal_scene_get_x (scene, wait->end);
  double from_y = CLAMP (top + get_states_y (from), -FARTHEST, FARTHEST);
  double to_y = CLAMP (top + get_states_y (to), -FARTHEST, FARTHEST);
  double head = copysign (WAKEUP_HEAD_SIZE, to_y - from_y);
  cairo_t *cr = stal_canvas_begin_path (canvas, color);

  cairo_move_to (cr, x, from_y);
  cairo_line_to (cr, x, to_y - head);
  cairo_set_line_width (cr, 1);
  cairo_set_dash (cr, (double[]){ 3 }, wait->infers_waker, 0);
  cairo_stroke (cr);
  cairo_set_dash (cr, NULL, 0, 0);
  cairo_arc (cr, x, from_y, 2, 0, 2 * G_PI);
  cairo_move_to (cr, x, to_y);
  cairo_rel_line_to (cr, -WAKEUP_HEAD_SIZE * 0.6, -head);
  cairo_rel_line_to (cr, WAKEUP_HEAD_SIZE * 1.2, 0);
  cairo_fill (cr);
}

/* The selected span, or that which begins with the selected state of a thread. */
static guint32
find_selected_span (const StalScene *scene)
{
  StalSliceRef slice = scene->state->slice;

  if (slice.lane == STAL_NONE || scene->trace->lanes.data[slice.lane].role != STAL_LANE_STATES)
    return scene->state->task_span;
  StalTaskId task = stal_trace_get_slice_task (scene->trace, slice);
  return task == STAL_NONE
             ? STAL_NONE
             : stal_trace_find_task_span (scene->trace, task,
                                          stal_trace_get_slice_range (scene->trace, slice).start);
}

static void
paint_wakeups (const StalTrackRows *rows, gsize first, gsize end, const StalScene *scene,
               StalCanvas *canvas, double top)
{
  const StalTrace *trace = scene->trace;
  StalRange shown = stal_viewport_get_range (&scene->state->viewport);
  guint32 selected = find_selected_span (scene);
  g_auto (StalIds) spans = { 0 };

  for (gsize i = first; i < end; i++)
    {
      StalTaskId task = get_row_task (&rows->rows.data[i], trace);
      if (task == STAL_NONE)
        continue;
      guint32 last = stal_trace_search_task_spans (trace, task, shown.end);
      for (guint32 id = stal_trace_search_task_spans (trace, task, shown.start);
           id < last && spans.len <= MOST_SPANS_WITH_ARROWS; id++)
        stal_array_push (&spans, id);
    }
  if (spans.len <= MOST_SPANS_WITH_ARROWS)
    STAL_ARRAY_FOREACH (id, &spans)
      paint_wakeup (rows, scene, canvas, &trace->task_spans.data[*id], top,
                    stal_color_fade (canvas->palette->text, 0.55));
  if (selected != STAL_NONE)
    paint_wakeup (rows, scene, canvas, &trace->task_spans.data[selected], top,
                  canvas->palette->text);
}

/* The critical path */

#define PATH_MARK_HEIGHT 3

/* A pinned task has all its steps, and a thread those that were on it. */
static gboolean
is_on_row (const StalPathStep *step, const StalTrackRow *row, const StalTrace *trace)
{
  if (get_row_task (row, trace) != STAL_NONE)
    return get_row_task (row, trace) == step->task;
  return row->track < trace->tracks.len && step->span != STAL_NONE &&
         trace->tracks.data[row->track].thread != STAL_NONE &&
         trace->tracks.data[row->track].thread == trace->task_spans.data[step->span].thread;
}

/* Each column shows the step at its middle. */
static void
paint_path_marks (const StalTrackRows *rows, gsize first, gsize end, const StalScene *scene,
                  StalCanvas *canvas, double top)
{
  const StalCriticalPath *path = scene->path;
  int width = (int) stal_scene_get_plot_width (scene);

  for (int x = 0, next; x < width; x = next)
    {
      gint64 time = stal_scene_get_time (scene, STAL_HEADER_WIDTH + x + 0.5);
      gsize at = stal_critical_path_search (path, time);
      if (at == path->steps.len)
        return;
      const StalPathStep *step = &path->steps.data[at];
      next = x + 1;
      if (step->start > time)
        continue;
      next = MAX (next, (int) (stal_scene_get_x (scene, step->end) - STAL_HEADER_WIDTH));
      for (const StalTrackRow *row = &rows->rows.data[first]; row < &rows->rows.data[end]; row++)
        if (is_on_row (step, row, scene->trace))
          stal_canvas_fill (canvas,
                            (StalRect){ STAL_HEADER_WIDTH + x,
                                        top + row->top + row->height - PATH_MARK_HEIGHT - 1,
                                        next - x, PATH_MARK_HEIGHT },
                            canvas->palette->text);
    }
}

void
stal_links_paint (const StalTrackRows *rows, gsize first, gsize end, const StalScene *scene,
                  StalCanvas *canvas, double top)
{
  if (scene->path)
    paint_path_marks (rows, first, end, scene, canvas, top);
  paint_wakeups (rows, first, end, scene, canvas, top);
  paint_flow_arrows (rows, scene, canvas, top);
}
