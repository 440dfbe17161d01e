#include "app/timeline/time-area.h"

#include "base/i18n.h"
#include "render/timeline/ruler.h"

#include <math.h>

#define DRAG_THRESHOLD 4
#define EDGE_REACH 5
#define ZOOM_PER_NOTCH 1.3
#define PAN_PER_NOTCH 0.08
#define PIXELS_PER_NOTCH 25

typedef enum
{
  DRAG_UNDECIDED,
  DRAG_RANGE,
  DRAG_ZOOM
} DragKind;

typedef struct
{
  DragKind drag;
  gint64 fixed_time; /* the end of the dragged span that stays */
  gint64 moving_time;
  double pinch_scale;
} StalTimeAreaPrivate;

G_DEFINE_TYPE_WITH_PRIVATE (StalTimeArea, stal_time_area, STAL_TYPE_CANVAS_AREA);

StalScene
stal_time_area_get_scene (gpointer self)
{
  StalDocument *document = stal_canvas_area_get_document (self);
  const StalScene *shared = NULL;

  for (GtkWidget *widget = self; widget && !shared; widget = gtk_widget_get_parent (widget))
    shared = g_object_get_data (G_OBJECT (widget), STAL_SHARED_SCENE);
  StalScene scene = shared ? *shared : (StalScene){ 0 };

  scene.trace = stal_document_get_trace (document);
  scene.state = stal_document_get_state (document);
  scene.width = gtk_widget_get_width (self);
  return scene;
}

char *
stal_time_area_describe_range (StalRange range)
{
  if (stal_range_is_all (range))
    return g_strdup (_ ("No range is set."));
  return g_strdup_printf (_ ("Range: %s"), stal_format_range (range).text);
}

char *
stal_time_area_describe_viewport (const StalViewport *viewport)
{
  /* Translators: the length of the visible time, and when it begins. */
  return g_strdup_printf (_ ("Showing %s from %s"),
                          stal_format_duration ((gint64) viewport->span_ns).text,
                          stal_format_time (viewport->origin_ns, 1).text);
}

/* If @x is on an edge of the range, gives the other edge. */
static gboolean
find_opposite_edge (const StalScene *scene, double x, gint64 *time)
{
  StalRange range = scene->state->selection.range;
  double to_start = fabs (stal_scene_get_x (scene, range.start) - x);
  double to_end = fabs (stal_scene_get_x (scene, range.end) - x);

  if (stal_range_is_all (range) || x < STAL_HEADER_WIDTH || MIN (to_start, to_end) > EDGE_REACH)
    return FALSE;
  *time = to_start < to_end ? range.end : range.start;
  return TRUE;
}

static void
activate_with_span (StalTimeArea *self, const char *action)
{
  StalTimeAreaPrivate *priv = stal_time_area_get_instance_private (self);
  gint64 start = MIN (priv->fixed_time, priv->moving_time);
  gint64 end = MAX (priv->fixed_time, priv->moving_time);

  gtk_widget_activate_action (GTK_WIDGET (self), action, "(xx)", start, MAX (end, start + 1));
}

static void
on_drag_update (GtkGestureDrag *gesture, double dx, double dy, StalTimeArea *self)
{
  StalTimeAreaPrivate *priv = stal_time_area_get_instance_private (self);
  StalScene scene = stal_time_area_get_scene (self);
  double x;

  gtk_gesture_drag_get_start_point (gesture, &x, NULL);
  if (priv->drag == DRAG_UNDECIDED)
    {
      if (fabs (dx) < DRAG_THRESHOLD || x < STAL_HEADER_WIDTH)
        return;
      priv->drag = gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (gesture)) &
                           (GDK_ALT_MASK | GDK_SHIFT_MASK)
                       ? DRAG_ZOOM
                       : DRAG_RANGE;
      if (priv->drag == DRAG_ZOOM || !find_opposite_edge (&scene, x, &priv->fixed_time))
        priv->fixed_time = stal_scene_get_time (&scene, x);
      stal_document_set_dragging (stal_canvas_area_get_document (self), TRUE);
    }
  priv->moving_time = stal_scene_get_time (&scene, MAX (x + dx, STAL_HEADER_WIDTH));
  if (priv->drag == DRAG_RANGE)
    activate_with_span (self, "win.range");
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
on_drag_end (GtkGestureDrag *gesture, double dx, double dy, StalTimeArea *self)
{
  StalTimeAreaPrivate *priv = stal_time_area_get_instance_private (self);
  DragKind drag = priv->drag;
  double x;
  double y;

  priv->drag = DRAG_UNDECIDED;
  gtk_gesture_drag_get_start_point (gesture, &x, &y);
  gtk_widget_grab_focus (GTK_WIDGET (self));
  gtk_widget_queue_draw (GTK_WIDGET (self));
  if (drag == DRAG_ZOOM)
    activate_with_span (self, "win.zoom-to");
  if (drag != DRAG_UNDECIDED)
    stal_document_set_dragging (stal_canvas_area_get_document (self), FALSE);
  else if (x < STAL_HEADER_WIDTH && fabs (dy) >= 2 * DRAG_THRESHOLD &&
           STAL_TIME_AREA_GET_CLASS (self)->header_dragged)
    STAL_TIME_AREA_GET_CLASS (self)->header_dragged (self, y, y + dy);
  else if (STAL_TIME_AREA_GET_CLASS (self)->clicked)
    STAL_TIME_AREA_GET_CLASS (self)->clicked (
        self, x, y, gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (gesture)));
}

static void
on_motion (StalTimeArea *self, double x, double y)
{
  StalScene scene = stal_time_area_get_scene (self);
  double position = stal_scene_get_position (&scene, x);
  gint64 time;

  stal_document_set_zoom_anchor (stal_canvas_area_get_document (self), CLAMP (position, 0, 1));
  gtk_widget_set_cursor_from_name (GTK_WIDGET (self),
                                   find_opposite_edge (&scene, x, &time) ? "col-resize" : NULL);
}

static void
on_leave (StalTimeArea *self)
{
  stal_document_set_zoom_anchor (stal_canvas_area_get_document (self), 0.5);
}

static gboolean
on_scroll (GtkEventControllerScroll *controller, double dx, double dy, GtkWidget *self)
{
  GdkModifierType modifiers =
      gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (controller));
  double notches = gtk_event_controller_scroll_get_unit (controller) == GDK_SCROLL_UNIT_WHEEL
                       ? 1
                       : 1.0 / PIXELS_PER_NOTCH;

  if (modifiers & GDK_CONTROL_MASK)
    gtk_widget_activate_action (self, "win.zoom", "d", pow (ZOOM_PER_NOTCH, -dy * notches));
  else if (modifiers & GDK_SHIFT_MASK || fabs (dx) > fabs (dy))
    gtk_widget_activate_action (self, "win.pan", "d", (dx + dy) * notches * PAN_PER_NOTCH);
  else
    return FALSE;
  return TRUE;
}

static void
on_pinch_begin (StalTimeArea *self)
{
  ((StalTimeAreaPrivate *) stal_time_area_get_instance_private (self))->pinch_scale = 1;
}

static void
on_pinch (GtkGesture *gesture, double scale, StalTimeArea *self)
{
  StalTimeAreaPrivate *priv = stal_time_area_get_instance_private (self);
  double x;
  double y;

  if (gtk_gesture_get_bounding_box_center (gesture, &x, &y))
    on_motion (self, x, y);
  gtk_widget_activate_action (GTK_WIDGET (self), "win.zoom", "d", scale / priv->pinch_scale);
  priv->pinch_scale = scale;
}

static void
snapshot (GtkWidget *widget, GtkSnapshot *out)
{
  StalTimeAreaPrivate *priv = stal_time_area_get_instance_private (STAL_TIME_AREA (widget));

  GTK_WIDGET_CLASS (stal_time_area_parent_class)->snapshot (widget, out);
  if (priv->drag != DRAG_ZOOM)
    return;
  StalScene scene = stal_time_area_get_scene (widget);
  float from = (float) stal_scene_get_x (&scene, priv->fixed_time);
  float to = (float) stal_scene_get_x (&scene, priv->moving_time);
  gtk_snapshot_append_color (
      out, &(GdkRGBA){ 0.5f, 0.5f, 0.5f, 0.35f },
      &GRAPHENE_RECT_INIT (MIN (from, to), 0, fabsf (to - from), gtk_widget_get_height (widget)));
}

static void
paint_ruler (StalCanvasArea *area, StalCanvas *canvas)
{
  StalScene scene = stal_time_area_get_scene (area);

  stal_ruler_paint (&scene, canvas, 0);
}

static void
changed (StalCanvasArea *area, StalChange change)
{
  if (change)
    stal_canvas_area_repaint (area);
}

static void
stal_time_area_class_init (StalTimeAreaClass *class)
{
  GTK_WIDGET_CLASS (class)->snapshot = snapshot;
  STAL_CANVAS_AREA_CLASS (class)->paint = paint_ruler;
  STAL_CANVAS_AREA_CLASS (class)->changed = changed;
}

static void
stal_time_area_init (StalTimeArea *self)
{
  GtkGesture *drag = gtk_gesture_drag_new ();
  GtkGesture *pinch = gtk_gesture_zoom_new ();
  GtkEventController *motion = gtk_event_controller_motion_new ();
  GtkEventController *scroll =
      gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES);

  g_signal_connect (drag, "drag-update", G_CALLBACK (on_drag_update), self);
  g_signal_connect (drag, "drag-end", G_CALLBACK (on_drag_end), self);
  g_signal_connect_swapped (pinch, "begin", G_CALLBACK (on_pinch_begin), self);
  g_signal_connect (pinch, "scale-changed", G_CALLBACK (on_pinch), self);
  g_signal_connect_swapped (motion, "enter", G_CALLBACK (on_motion), self);
  g_signal_connect_swapped (motion, "motion", G_CALLBACK (on_motion), self);
  g_signal_connect_swapped (motion, "leave", G_CALLBACK (on_leave), self);
  g_signal_connect (scroll, "scroll", G_CALLBACK (on_scroll), self);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (drag));
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (pinch));
  gtk_widget_add_controller (GTK_WIDGET (self), motion);
  gtk_widget_add_controller (GTK_WIDGET (self), scroll);
}
