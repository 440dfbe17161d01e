#include "app/timeline/track-area.h"

#include "base/i18n.h"
#include "base/plain-text.h"
#include "render/timeline/track-rows.h"
#include "render/timeline/usage-graph.h"

struct _StalTrackArea
{
  StalTimeArea parent_instance;
  StalTrackRows rows;
  StalUsage *usage;
};

G_DEFINE_FINAL_TYPE (StalTrackArea, stal_track_area, STAL_TYPE_TIME_AREA)

static StalScene
get_scene (StalTrackArea *self)
{
  StalScene scene = stal_time_area_get_scene (self);

  scene.usage = self->usage;
  return scene;
}

static const StalTrackRow *
pick_row (StalTrackArea *self, double y)
{
  return stal_track_rows_pick (&self->rows, y + stal_canvas_area_get_scroll (self));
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
  StalScene scene = get_scene (self);

  stal_track_rows_paint (&self->rows, &scene, canvas,
                         (StalRect){ 0, 0, canvas->width, canvas->height },
                         -stal_canvas_area_get_scroll (self));
}

static char *
describe (StalCanvasArea *area, double x, double y)
{
  StalScene scene = get_scene (STAL_TRACK_AREA (area));
  const StalTrackRow *row = pick_row (STAL_TRACK_AREA (area), y);

  if (!row)
    return NULL;
  GString *text = g_string_new (NULL);
  stal_text_append_printable (text, scene.trace->tracks.data[row->track].name);
  if (x >= STAL_HEADER_WIDTH)
    {
      g_string_append_printf (
          text, " · %s", stal_scene_format_time (&scene, stal_scene_get_time (&scene, x)).text);
      stal_usage_graph_describe (&scene, row->track, x, text);
    }
  return g_string_free (text, FALSE);
}

static void
changed (StalCanvasArea *area, StalChange change)
{
  StalTrackArea *self = STAL_TRACK_AREA (area);
  StalScene scene = get_scene (self);

  if (change & STAL_CHANGE_LAYOUT)
    {
      stal_track_rows_update (&self->rows, scene.trace, scene.state);
      stal_canvas_area_relayout (self);
    }
  if (change & STAL_CHANGE_VIEWPORT)
    {
      StalRange shown = stal_viewport_get_range (&scene.state->viewport);
      g_autofree char *description =
          g_strdup_printf (_ ("Showing %s from %s"),
                           stal_format_duration ((gint64) scene.state->viewport.span_ns).text,
                           stal_format_time (shown.start, 1).text);
      stal_canvas_area_set_description (self, description);
    }
  STAL_CANVAS_AREA_CLASS (stal_track_area_parent_class)->changed (area, change);
}

static void
clicked (StalTimeArea *area, double x, double y, GdkModifierType modifiers)
{
  StalTrackArea *self = STAL_TRACK_AREA (area);
  const StalTrackRow *row = pick_row (self, y);
  const StalIds *selected = &get_scene (self).state->selection.tracks;

  if (!row || x >= STAL_HEADER_WIDTH)
    return;
  gboolean toggles =
      modifiers & GDK_CONTROL_MASK || (selected->len == 1 && selected->data[0] == row->track);
  const char *action = toggles ? "win.toggle-track" : "win.select-track";
  gtk_widget_activate_action (
      GTK_WIDGET (self), stal_track_row_is_on_expander (row, x) ? "win.toggle-expanded" : action,
      "u", row->track);
}

static gboolean
on_key (StalTrackArea *self, guint key, guint code, GdkModifierType modifiers)
{
  const StalIds *selected = &get_scene (self).state->selection.tracks;
  const StalTrackRow *row =
      selected->len ? stal_track_rows_find (&self->rows, stal_array_last (selected)) : NULL;

  if ((key == GDK_KEY_Up || key == GDK_KEY_Down) && self->rows.rows.len > 0)
    {
      gssize next = row ? row - self->rows.rows.data + (key == GDK_KEY_Down ? 1 : -1) : 0;
      row = &self->rows.rows.data[CLAMP (next, 0, (gssize) self->rows.rows.len - 1)];
      stal_canvas_area_reveal (self, row->top, row->top + row->height);
      gtk_widget_activate_action (
          GTK_WIDGET (self), modifiers & GDK_SHIFT_MASK ? "win.toggle-track" : "win.select-track",
          "u", row->track);
      return TRUE;
    }
  if (key != GDK_KEY_Left && key != GDK_KEY_Right)
    return FALSE;
  if (row && row->expandable && row->expanded == (key == GDK_KEY_Left))
    gtk_widget_activate_action (GTK_WIDGET (self), "win.toggle-expanded", "u", row->track);
  return TRUE;
}

static void
finalize (GObject *object)
{
  stal_track_rows_clear (&STAL_TRACK_AREA (object)->rows);
  g_clear_pointer (&STAL_TRACK_AREA (object)->usage, stal_usage_unref);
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
}

static void
stal_track_area_init (StalTrackArea *self)
{
  GtkEventController *keys = gtk_event_controller_key_new ();

  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key), self);
  gtk_widget_add_controller (GTK_WIDGET (self), keys);
}

StalTrackArea *
stal_track_area_new (StalDocument *document)
{
  StalTrackArea *self = stal_canvas_area_new (STAL_TYPE_TRACK_AREA, document, _ ("Timeline"));

  changed (STAL_CANVAS_AREA (self), STAL_CHANGE_ALL);
  return self;
}

void
stal_track_area_set_usage (StalTrackArea *self, StalUsage *usage)
{
  g_clear_pointer (&self->usage, stal_usage_unref);
  self->usage = stal_usage_ref (usage);
  stal_canvas_area_repaint (self);
}

double
stal_track_area_get_content_height (StalTrackArea *self)
{
  return self->rows.height;
}
