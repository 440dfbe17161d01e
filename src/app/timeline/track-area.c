#include "app/timeline/track-area.h"

#include "app/tasks/menus.h"
#include "app/widgets/canvas-area.h"
#include "app/widgets/menu.h"
#include "base/i18n.h"
#include "render/timeline/frame-parts.h"
#include "render/timeline/task-spans.h"
#include "render/timeline/track-rows.h"
#include "render/timeline/tracks.h"

/* Keys: the arrows move among slices if one is selected, and else among tracks */

/* The selected task's own row, or else that of the path or the actor that has its selected span. */
static const StalTrackRow *
find_task_row (const StalTrackRows *rows, const StalScene *scene)
{
  const StalViewState *state = scene->state;
  const StalTrackRow *found = NULL;

  if (state->task != STAL_NONE)
    STAL_ARRAY_FOREACH (row, &rows->rows)
      if (row->task == state->task || (!found && stal_task_spans_find (row, scene) != STAL_NONE))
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

/* The row that keys act on: the selected slice's or task's, or the last selected track's. May be
 * NULL. */
static const StalTrackRow *
get_current_row (const StalTrackRows *rows, const StalScene *scene)
{
  const StalIds *selected = &scene->state->selection.tracks;

  const StalTrackRow *task_row = find_task_row (rows, scene);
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
step_span (GtkWidget *area, const StalTrackRow *row, const StalScene *scene, int dx)
{
  const StalViewState *state = scene->state;
  const StalSpanRow *spans = (StalSpanRow[]){ stal_track_row_get_spans (row, scene) };
  guint32 current = stal_task_spans_find (row, scene);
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
  if (target->is_path)
    {
      gtk_widget_activate_action (area, "win.unselect", NULL);
      step_span (area, target, (StalScene[]){ stal_time_area_get_scene (area) }, 0);
      return;
    }
  if (target->task != STAL_NONE)
    {
      gtk_widget_activate_action (area, "win.select-task", "u", target->task);
      return;
    }
  /* A selected task or sample would keep the keys on its row. */
  if (row && (row->is_path || row->spans.end > row->spans.first || row->stack_series != STAL_NONE))
    gtk_widget_activate_action (area, "win.unselect", NULL);
  gtk_widget_activate_action (area, add ? "win.toggle-track" : "win.select-track", "u",
                              target->owner);
}

/* Activates the key's action on @area, a StalCanvasArea. Returns whether the key has one. */
static gboolean
handle_key (GtkWidget *area, const StalTrackRows *rows, const StalScene *scene, guint key,
            GdkModifierType modifiers)
{
  const StalTrackRow *row = get_current_row (rows, scene);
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
  else if (row && (row->is_path || row->spans.end > row->spans.first) &&
           (dx || key == GDK_KEY_Return))
    step_span (area, row, scene, dx);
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

/* The context menu of a track, and of a slice or a task's span on it */

static void
add_task_items (GMenu *section, const StalTrace *trace, StalTrackHit hit)
{
  StalTaskId task = hit.row->task;

  if (hit.task_span != STAL_NONE)
    {
      const StalTaskSpan *span = &trace->task_spans.data[hit.task_span];
      stal_menu_append_range (section, (StalRange){ span->start, span->end });
      task = span->task;
    }
  if (hit.row->task == STAL_NONE)
    stal_menu_append (section, _ ("Pin _Task"), "win.pin-task", g_variant_new_uint32 (task));
  stal_menu_append_task_path (section, task);
  if (trace->measures.len > 0)
    stal_menu_append (section, _ ("Show Only Its _Samples"), "win.focus-task",
                      g_variant_new_uint32 (task));
}

static void
add_frame_item (GMenu *section, const StalTrace *trace, StalSliceRef slice)
{
  const StalFramePart *part = stal_trace_get_slice_part (trace, slice);

  if (part && part->frame != STAL_NONE)
    stal_menu_append (section, _ ("Set Range to _Frame"), "win.set-range-to-frame",
                      g_variant_new_uint32 (part->frame));
}

static void
add_slice_items (GMenu *section, const StalTrace *trace, StalSliceRef slice)
{
  add_frame_item (section, trace, slice);
  stal_slice_menu_append (section, trace, slice);
}

/* A thread that is a task has a path of its own, and any other track offers the whole run's. */
static void
add_path_item (GMenu *section, const StalTrace *trace, StalTrackId track)
{
  StalThreadId thread = trace->tracks.data[track].thread;

  if (thread != STAL_NONE && trace->threads.data[thread].task != STAL_NONE)
    {
      stal_menu_append (section, _ ("Show _Narrative"), "win.select-task",
                        g_variant_new_uint32 (trace->threads.data[thread].task));
      stal_menu_append_task_path (section, trace->threads.data[thread].task);
    }
  stal_menu_append (section, _ ("Show Critical Path of the _Whole Run"), "win.critical-path", NULL);
}

/* @hit must have a row. */
static GMenuModel *
new_menu (const StalScene *scene, StalTrackHit hit, gboolean is_pinned_row)
{
  const StalTrackRow *row = hit.row;
  const StalIds *pins = &scene->state->pinned_tracks;
  gssize pin = stal_ids_find (pins, row->track);
  GMenu *menu = g_menu_new ();

  if (hit.is_whole_frame)
    add_frame_item (stal_menu_add_section (menu), scene->trace, hit.slice);
  else if (hit.slice.lane != STAL_NONE)
    add_slice_items (stal_menu_add_section (menu), scene->trace, hit.slice);
  else if (hit.task_span != STAL_NONE || row->task != STAL_NONE)
    add_task_items (stal_menu_add_section (menu), scene->trace, hit);
  else if (!row->is_path && stal_trace_has_wakers (scene->trace))
    add_path_item (stal_menu_add_section (menu), scene->trace, row->track);
  GMenu *section = stal_menu_add_section (menu);
  stal_menu_append (section, pin < 0 ? _ ("_Pin Track") : _ ("Un_pin Track"), "win.toggle-pinned",
                    g_variant_new_uint32 (row->track));
  if (is_pinned_row && pin > 0)
    stal_menu_append (section, _ ("Move _Up"), "win.move-pin",
                      g_variant_new ("(uu)", row->track, (guint32) pin - 1));
  if (is_pinned_row && (gsize) pin + 1 < pins->len)
    stal_menu_append (section, _ ("Move _Down"), "win.move-pin",
                      g_variant_new ("(uu)", row->track, (guint32) pin + 1));
  if (!is_pinned_row)
    stal_menu_append (section, _ ("_Hide Track"), "win.toggle-hidden",
                      g_variant_new_uint32 (row->owner));
  if (row->expandable)
    stal_menu_append (section, row->expanded ? _ ("Co_llapse") : _ ("_Expand"),
                      "win.toggle-expanded", g_variant_new_uint32 (row->track));
  return G_MENU_MODEL (menu);
}

/* The area */

struct _StalTrackArea
{
  StalTimeArea parent_instance;
  StalTrackRows rows;
  gboolean is_clicking; /* so that the rows do not scroll away from under the pointer */
};

G_DEFINE_FINAL_TYPE (StalTrackArea, stal_track_area, STAL_TYPE_TIME_AREA)

static StalTrackHit
pick (StalTrackArea *self, double x, double y)
{
  StalScene scene = stal_time_area_get_scene (self);

  return stal_tracks_pick (&self->rows, &scene, x, y + stal_canvas_area_get_scroll (self));
}

static double
lay_out (StalCanvasArea *area, double width)
{
  return STAL_TRACK_AREA (area)->rows.height;
}

static void
paint (StalCanvasArea *area, StalCanvas *canvas)
{
  StalTrackArea *self = STAL_TRACK_AREA (area);
  StalScene scene = stal_time_area_get_scene (self);
  StalRect all = { 0, 0, canvas->width, canvas->height };

  if (self->rows.rows.len > 0)
    stal_tracks_paint (&self->rows, &scene, canvas, all, -stal_canvas_area_get_scroll (self));
  else
    stal_canvas_draw_text (canvas,
                           scene.state->track_filter ? _ ("No track’s name matches the filter.")
                                                     : _ ("No tracks are shown."),
                           all, 0.5, STAL_FONT_REGULAR, canvas->palette->quiet_text);
}

static char *
describe (StalCanvasArea *area, double x, double y)
{
  StalScene scene = stal_time_area_get_scene (area);

  return stal_tracks_describe (&STAL_TRACK_AREA (area)->rows, &scene, x,
                               y + stal_canvas_area_get_scroll (area));
}

static char *
describe_selected (const StalTrackRow *row, const StalScene *scene)
{
  StalSampleRef sample = scene->state->sample;

  if (scene->state->task_span != STAL_NONE)
    return stal_task_spans_describe (scene->trace, scene->state->task_span);
  if (scene->state->slice.lane != STAL_NONE)
    return stal_tracks_describe_slice (scene->trace, scene->state->slice);
  if (sample.series != STAL_NONE)
    return g_strdup_printf (
        _ ("In the sample at %s"),
        stal_format_time (scene->trace->samples.data[sample.series].time.data[sample.index], 1)
            .text);
  g_autofree char *name = stal_track_row_dup_name (row, scene->trace);
  return g_strdup_printf (_ ("Track: %s"), name);
}

static void
update_description (StalTrackArea *self, const StalScene *scene)
{
  const StalTrackRow *current = get_current_row (&self->rows, scene);
  g_autofree char *shown = stal_time_area_describe_viewport (&scene->state->viewport);
  g_autoptr (GString) text = g_string_new (NULL);
  g_autofree char *selected = current ? describe_selected (current, scene) : NULL;

  if (self->rows.pinned)
    STAL_ARRAY_FOREACH (row, &self->rows.rows)
      {
        g_autofree char *name = stal_track_row_dup_name (row, scene->trace);
        g_string_append_printf (text, "%s%s", text->len ? ", " : "", name);
      }
  else
    g_string_append (text, shown);
  if (selected)
    g_string_append_printf (text, "\n%s", selected);
  stal_canvas_area_set_description (self, text->str);
}

/* A slice on a pinned track is in view there, so the other tracks stay where they are. */
static void
reveal_selection (StalTrackArea *self, const StalScene *scene)
{
  StalRect rect;
  double top;
  double bottom;

  if (self->is_clicking)
    return;
  if (stal_frame_parts_get_extent (&self->rows, scene, &top, &bottom))
    stal_canvas_area_reveal (self, top - 2, bottom + 2);

  if (stal_track_rows_get_slice_rect (&self->rows, scene, scene->state->slice, &rect) &&
      (self->rows.pinned ||
       stal_ids_find (&scene->state->pinned_tracks,
                      scene->trace->lanes.data[scene->state->slice.lane].track) < 0))
    stal_canvas_area_reveal (self, rect.y - 2, rect.y + rect.height + 2);
  const StalTrackRow *row = get_current_row (&self->rows, scene);
  if (row && row->task != STAL_NONE)
    stal_canvas_area_reveal (self, row->top, row->top + row->height);
}

static void
changed (StalCanvasArea *area, StalChange change)
{
  StalTrackArea *self = STAL_TRACK_AREA (area);
  StalScene scene = stal_time_area_get_scene (self);

  if (change & (STAL_CHANGE_LAYOUT | STAL_CHANGE_MEASURE))
    {
      stal_track_rows_update (&self->rows, scene.trace, scene.state);
      stal_canvas_area_relayout (self);
    }
  if (change & STAL_CHANGE_INSPECTED)
    reveal_selection (self, &scene);
  if (change &
      (STAL_CHANGE_VIEWPORT | STAL_CHANGE_INSPECTED | STAL_CHANGE_LAYOUT | STAL_CHANGE_TRACKS))
    update_description (self, &scene);
  STAL_CANVAS_AREA_CLASS (stal_track_area_parent_class)->changed (area, change);
}

static void
click_header (StalTrackArea *self, const StalTrackRow *row, double x, GdkModifierType modifiers)
{
  const StalIds *selected = &stal_time_area_get_scene (self).state->selection.tracks;
  gboolean toggles =
      modifiers & GDK_CONTROL_MASK || (selected->len == 1 && selected->data[0] == row->owner);
  const char *const actions[] = {
    [STAL_HEADER_NAME] = toggles ? "win.toggle-track" : "win.select-track",
    [STAL_HEADER_EXPANDER] = "win.toggle-expanded",
    [STAL_HEADER_UNPIN] = "win.toggle-pinned",
  };

  StalHeaderPart part = stal_track_header_pick (row, x, self->rows.pinned);
  if (part == STAL_HEADER_NAME && row->is_path)
    gtk_widget_activate_action (GTK_WIDGET (self), "win.show-tasks", "s", "critical-path");
  else if (part == STAL_HEADER_NAME && row->task != STAL_NONE)
    gtk_widget_activate_action (GTK_WIDGET (self), "win.select-task", "u", row->task);
  else
    gtk_widget_activate_action (GTK_WIDGET (self), actions[part], "u",
                                part == STAL_HEADER_NAME ? row->owner : row->track);
}

static void
select_hit (StalTrackArea *self, StalTrackHit hit)
{
  self->is_clicking = TRUE;
  if (hit.slice.lane != STAL_NONE)
    gtk_widget_activate_action (GTK_WIDGET (self), "win.select-slice", "(uu)", hit.slice.lane,
                                hit.slice.index);
  else if (hit.task_span != STAL_NONE)
    gtk_widget_activate_action (GTK_WIDGET (self), "win.select-task-span", "u", hit.task_span);
  else if (hit.sample.series != STAL_NONE)
    gtk_widget_activate_action (GTK_WIDGET (self), "win.select-sample", "(uu)", hit.sample.series,
                                hit.sample.index);
  else
    gtk_widget_activate_action (GTK_WIDGET (self), "win.unselect", NULL);
  self->is_clicking = FALSE;
}

static void
clicked (StalTimeArea *area, double x, double y, GdkModifierType modifiers)
{
  StalTrackArea *self = STAL_TRACK_AREA (area);
  StalTrackHit hit = pick (self, x, y);

  if (hit.row && x < STAL_HEADER_WIDTH)
    click_header (self, hit.row, x, modifiers);
  else
    select_hit (self, hit);
}

static void
header_dragged (StalTimeArea *area, double from_y, double to_y)
{
  StalTrackArea *self = STAL_TRACK_AREA (area);
  const StalTrackRow *row = pick (self, 0, from_y).row;
  gsize target = stal_track_rows_search (&self->rows, to_y + stal_canvas_area_get_scroll (self));

  if (row && self->rows.pinned)
    gtk_widget_activate_action (GTK_WIDGET (self), "win.move-pin", "(uu)", row->track,
                                (guint32) MIN (target, self->rows.rows.len - 1));
}

static gboolean
on_key (StalTrackArea *self, guint key, guint code, GdkModifierType modifiers)
{
  StalScene scene = stal_time_area_get_scene (self);

  return handle_key (GTK_WIDGET (self), &self->rows, &scene, key, modifiers);
}

static GMenuModel *
get_menu (GtkWidget *widget, graphene_point_t *point)
{
  StalTrackArea *self = STAL_TRACK_AREA (widget);
  StalScene scene = stal_time_area_get_scene (self);
  StalTrackHit hit = point->x < 0
                         ? (StalTrackHit){ get_current_row (&self->rows, &scene),
                                           scene.state->slice, .task_span = scene.state->task_span }
                         : pick (self, point->x, point->y);

  if (!hit.row)
    return NULL;
  GMenuModel *menu = new_menu (&scene, hit, self->rows.pinned);
  if (point->x < 0)
    *point = GRAPHENE_POINT_INIT (
        STAL_HEADER_WIDTH, (float) MAX (hit.row->top - stal_canvas_area_get_scroll (self), 0));
  else if (hit.slice.lane != STAL_NONE || hit.task_span != STAL_NONE)
    select_hit (self, hit);
  return menu;
}

static void
finalize (GObject *object)
{
  stal_track_rows_clear (&STAL_TRACK_AREA (object)->rows);
  G_OBJECT_CLASS (stal_track_area_parent_class)->finalize (object);
}

static void
stal_track_area_class_init (StalTrackAreaClass *class)
{
  StalCanvasAreaClass *area_class = STAL_CANVAS_AREA_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = finalize;
  area_class->paint = paint;
  area_class->lay_out = lay_out;
  area_class->describe = describe;
  area_class->changed = changed;
  STAL_TIME_AREA_CLASS (class)->clicked = clicked;
  STAL_TIME_AREA_CLASS (class)->header_dragged = header_dragged;
}

static void
stal_track_area_init (StalTrackArea *self)
{
  GtkEventController *keys = gtk_event_controller_key_new ();

  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key), self);
  gtk_widget_add_controller (GTK_WIDGET (self), keys);
  stal_context_menu_attach (GTK_WIDGET (self), get_menu, FALSE);
}

StalTrackArea *
stal_track_area_new (StalDocument *document, gboolean pinned)
{
  StalTrackArea *self = stal_canvas_area_new (STAL_TYPE_TRACK_AREA, document,
                                              pinned ? _ ("Pinned Tracks") : _ ("Timeline"));

  self->rows.pinned = pinned;
  changed (STAL_CANVAS_AREA (self), STAL_CHANGE_ALL);
  return self;
}

double
stal_track_area_get_content_height (StalTrackArea *self)
{
  return self->rows.height;
}
