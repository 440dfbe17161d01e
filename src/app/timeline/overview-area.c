#include "app/timeline/overview-area.h"

#include "app/timeline/time-area.h"
#include "render/timeline/overview.h"

struct _StalOverviewArea
{
  StalCanvasArea parent_instance;
};

G_DEFINE_FINAL_TYPE (StalOverviewArea, stal_overview_area, STAL_TYPE_CANVAS_AREA)

static void
paint (StalCanvasArea *area, StalCanvas *canvas)
{
  StalScene scene = stal_time_area_get_scene (area);

  stal_overview_paint (&scene, canvas, 0);
}

static void
changed (StalCanvasArea *area, StalChange change)
{
  if (change & (STAL_CHANGE_VIEWPORT | STAL_CHANGE_RANGE))
    stal_canvas_area_repaint (area);
}

static void
on_drag (GtkGestureDrag *gesture, double unused_x, double unused_y, GtkWidget *self)
{
  StalScene scene = stal_time_area_get_scene (self);
  StalViewport whole = stal_viewport_fit (scene.trace->duration_ns);
  double x;
  double y;

  if (!gtk_gesture_get_point (
          GTK_GESTURE (gesture),
          gtk_gesture_single_get_current_sequence (GTK_GESTURE_SINGLE (gesture)), &x, &y))
    return;
  gint64 time = stal_viewport_get_time (&whole, stal_scene_get_position (&scene, x));
  gtk_widget_activate_action (self, "win.pan", "d",
                              stal_viewport_get_position (&scene.state->viewport, time) - 0.5);
}

static void
stal_overview_area_class_init (StalOverviewAreaClass *class)
{
  STAL_CANVAS_AREA_CLASS (class)->paint = paint;
  STAL_CANVAS_AREA_CLASS (class)->changed = changed;
}

static void
stal_overview_area_init (StalOverviewArea *self)
{
  GtkGesture *drag = gtk_gesture_drag_new ();

  g_signal_connect (drag, "drag-begin", G_CALLBACK (on_drag), self);
  g_signal_connect (drag, "drag-update", G_CALLBACK (on_drag), self);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (drag));
}
