#include "app/timeline/track-keys.h"

#include "app/widgets/canvas-area.h"
#include "render/timeline/task-spans.h"

/* The selected task's own row, or else that of the actor that its selected span ran on. */
static const StalTrackRow *
find_task_row (const StalTrackRows *rows, const StalViewState *state)
{
  const StalTrackRow *found = NULL;

  if (state->task != STAL_NONE)
    STAL_ARRAY_FOREACH (row, &rows->rows)
      if (row->task == state->task ||
          (!found && stal_task_spans_find (row, state->task_span) != STAL_NONE))
        found = row;
  return found;
}

/* The row of the lane's track, or of the closed group that draws it. */
static const StalTrackRow *
find_lane_row (const StalTrackRows *rows, const StalTrace *trace, StalLaneId lane)
{
  STAL_ARRAY_FOREACH (row, &rows->rows)
    if (row->track == trace->lanes.data[lane].track ||
        (lane >= row->first_folded_lane && lane < row->end_folded_lane))
      return row;
  return NULL;
}

const StalTrackRow *
stal_track_keys_get_row (const StalTrackRows *rows, const StalScene *scene)
{
  const StalIds *selected = &scene->state->selection.tracks;

  const StalTrackRow *task_row = find_task_row (rows, scene->state);
  if (task_row)
    return task_row;
  if (scene->state->slice.lane != STAL_NONE)
    return find_lane_row (rows, scene->trace, scene->state->slice.lane);
  if (scene->state->sample.series != STAL_NONE)
    STAL_ARRAY_FOREACH (row, &rows->rows)
      if (row->stack_series == scene->state->sample.series)
        return row;
  return selected->len ? stal_track_rows_find (rows, stal_array_last (selected)) : NULL;
}

/* Reveals the first slice of @lane that lies in @range, or at its start. */
static void
reveal_first (GtkWidget *area, const StalTrace *trace, StalLaneId lane, StalRange range)
{
  gsize first;

  if (stal_lane_find_range (&trace->lanes.data[lane],
                            (StalRange){ range.start, MAX (range.end, range.start + 1) },
                            &first) > first)
    gtk_widget_activate_action (area, "win.reveal-slice", "(uu)", lane, (guint32) first);
}

static void
step_slice (GtkWidget *area, const StalTrace *trace, StalSliceRef slice, int dx, int dy)
{
  const StalLane *lane = &trace->lanes.data[slice.lane];
  const StalTrack *track = &trace->tracks.data[lane->track];
  gint64 index = (gint64) slice.index + dx;
  gint64 other_lane = (gint64) slice.lane + dy;

  if (dx && index >= 0 && index < (gint64) lane->start.len)
    gtk_widget_activate_action (area, "win.reveal-slice", "(uu)", slice.lane, (guint32) index);
  if (dy && other_lane >= track->first_lane && other_lane < track->end_lane)
    reveal_first (area, trace, other_lane, stal_trace_get_slice_range (trace, slice));
}

/* Without a selected span on @row, takes the first in view. */
static void
step_span (GtkWidget *area, const StalTrackRow *row, const StalViewState *state, int dx)
{
  const StalSpanRow *spans = &row->spans;
  guint32 current = stal_task_spans_find (row, state->task_span);
  gint64 next = current == STAL_NONE
                    ? MIN (stal_span_row_search (spans, state->viewport.origin_ns), spans->end - 1)
                    : (gint64) current + dx;

  if (next >= spans->first && next < spans->end)
    gtk_widget_activate_action (area, "win.select-task-span", "u",
                                stal_span_row_get_id (spans, next));
}

/* Without a selected sample on @row, takes the first in view. */
static void
step_sample (GtkWidget *area, const StalTrackRow *row, const StalScene *scene, int dx)
{
  const StalSamples *samples = &scene->trace->samples.data[row->stack_series];
  const StalViewport *viewport = &scene->state->viewport;
  gsize next = (gsize) scene->state->sample.index + dx;

  if (scene->state->sample.series != row->stack_series)
    stal_samples_find_range (samples, stal_viewport_get_range (viewport), &next);
  if (next >= samples->time.len)
    return;
  double position = stal_viewport_get_position (viewport, samples->time.data[next]);
  gtk_widget_activate_action (area, "win.select-sample", "(uu)", row->stack_series, (guint32) next);
  if (position < 0 || position > 1)
    gtk_widget_activate_action (area, "win.pan", "d", position - 0.5);
}

static void
move_pin (GtkWidget *area, const StalTrackRows *rows, const StalTrackRow *row, int dy)
{
  gssize next = row - rows->rows.data + dy;

  if (next >= 0 && next < (gssize) rows->rows.len)
    gtk_widget_activate_action (area, "win.move-pin", "(uu)", row->track, (guint32) next);
}

static void
step_track (GtkWidget *area, const StalTrackRows *rows, const StalTrackRow *row, int dy,
            gboolean add)
{
  gssize next = row ? row - rows->rows.data + dy : 0;

  if (next < 0 || next >= (gssize) rows->rows.len)
    return;
  const StalTrackRow *target = &rows->rows.data[next];
  stal_canvas_area_reveal (area, target->top, target->top + target->height);
  if (target->task != STAL_NONE)
    {
      gtk_widget_activate_action (area, "win.select-task", "u", target->task);
      return;
    }
  /* A selected task or sample would keep the keys on its row. */
  if (row && (row->spans.end > row->spans.first || row->stack_series != STAL_NONE))
    gtk_widget_activate_action (area, "win.unselect", NULL);
  gtk_widget_activate_action (area, add ? "win.toggle-track" : "win.select-track", "u",
                              target->track);
}

gboolean
stal_track_keys_handle (GtkWidget *area, const StalTrackRows *rows, const StalScene *scene,
                        guint key, GdkModifierType modifiers)
{
  const StalTrackRow *row = stal_track_keys_get_row (rows, scene);
  int dx = (key == GDK_KEY_Right) - (key == GDK_KEY_Left);
  int dy = (key == GDK_KEY_Down) - (key == GDK_KEY_Up);

  gboolean has_samples = row && row->stack_series != STAL_NONE;

  if (dy && row && rows->pinned && modifiers & GDK_ALT_MASK)
    move_pin (area, rows, row, dy);
  else if (has_samples && (dx ? scene->state->sample.series == row->stack_series
                              : key == GDK_KEY_Return && row->first_slice_lane >= row->end_lane))
    step_sample (area, row, scene, dx);
  else if ((dx || dy) && row && scene->state->slice.lane != STAL_NONE)
    step_slice (area, scene->trace, scene->state->slice, dx, dy);
  else if (dy)
    step_track (area, rows, row, dy, (modifiers & GDK_SHIFT_MASK) != 0);
  else if (row && row->spans.end > row->spans.first && (dx || key == GDK_KEY_Return))
    step_span (area, row, scene->state, dx);
  else if (row && dx && row->expandable && row->expanded == (dx < 0))
    gtk_widget_activate_action (area, "win.toggle-expanded", "u", row->track);
  else if (row && key == GDK_KEY_p)
    gtk_widget_activate_action (area, "win.toggle-pinned", "u", row->track);
  else if (row && key == GDK_KEY_Return && row->end_lane > row->first_lane)
    reveal_first (area, scene->trace, MIN (row->first_slice_lane, row->end_lane - 1),
                  stal_viewport_get_range (&scene->state->viewport));
  else
    return dx != 0;
  return TRUE;
}
