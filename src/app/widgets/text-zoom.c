#include "app/widgets/text-zoom.h"

#include <math.h>

#define USUAL_DPI (96 * 1024)

struct _StalTextZoom
{
  AdwBin parent_instance;
};

G_DEFINE_FINAL_TYPE (StalTextZoom, stal_text_zoom, ADW_TYPE_BIN)

double
stal_text_zoom_get_factor (GtkWidget *widget)
{
  int dpi;

  g_object_get (gtk_widget_get_settings (widget), "gtk-xft-dpi", &dpi, NULL);
  return dpi > 0 ? (double) dpi / USUAL_DPI : 1;
}

static void
measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum, int *natural,
         int *minimum_baseline, int *natural_baseline)
{
  double factor = stal_text_zoom_get_factor (widget);

  gtk_widget_measure (adw_bin_get_child (ADW_BIN (widget)), orientation, -1, minimum, natural, NULL,
                      NULL);
  *minimum = (int) ceil (*minimum * factor);
  *natural = (int) ceil (*natural * factor);
}

static void
allocate (GtkWidget *widget, int width, int height, int baseline)
{
  double factor = stal_text_zoom_get_factor (widget);

  gtk_widget_allocate (adw_bin_get_child (ADW_BIN (widget)), (int) ceil (width / factor),
                       (int) ceil (height / factor), -1,
                       gsk_transform_scale (NULL, (float) factor, (float) factor));
}

static void
stal_text_zoom_class_init (StalTextZoomClass *class)
{
}

static void
stal_text_zoom_init (StalTextZoom *self)
{
  GtkWidget *widget = GTK_WIDGET (self);

  gtk_widget_set_layout_manager (widget, gtk_custom_layout_new (NULL, measure, allocate));
  gtk_widget_set_overflow (widget, GTK_OVERFLOW_HIDDEN);
  g_signal_connect_object (gtk_widget_get_settings (widget), "notify::gtk-xft-dpi",
                           G_CALLBACK (gtk_widget_queue_resize), self, G_CONNECT_SWAPPED);
}

GtkWidget *
stal_text_zoom_new (GtkWidget *child)
{
  return g_object_new (STAL_TYPE_TEXT_ZOOM, "child", child, NULL);
}
