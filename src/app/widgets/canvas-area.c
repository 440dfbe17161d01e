#include "app/widgets/canvas-area.h"

#include "app/compat.h"
#include "app/theme.h"
#include "app/widgets/text-zoom.h"

#include <math.h>

#define SCROLL_STEP 30

typedef struct
{
  StalDocument *document;
  StalCanvas *canvas;
  GdkTexture *picture;           /* NULL when out of date */
  GtkAdjustment *adjustments[2]; /* by GtkOrientation */
  double content_height;
  gboolean is_painting_whole;
} StalCanvasAreaPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_CODE (StalCanvasArea, stal_canvas_area, GTK_TYPE_WIDGET,
                                  G_ADD_PRIVATE (StalCanvasArea)
                                      G_IMPLEMENT_INTERFACE (GTK_TYPE_SCROLLABLE, NULL));

enum
{
  PROP_HADJUSTMENT = 1,
  PROP_VADJUSTMENT,
  PROP_HSCROLL_POLICY,
  PROP_VSCROLL_POLICY
};

static StalCanvasAreaPrivate *
get_private (gpointer self)
{
  return stal_canvas_area_get_instance_private (self);
}

void
stal_canvas_area_repaint (gpointer self)
{
  g_clear_object (&get_private (self)->picture);
  gtk_widget_queue_draw (self);
}

static void
lay_out (StalCanvasArea *self, int width, int height)
{
  StalCanvasAreaClass *class = STAL_CANVAS_AREA_GET_CLASS (self);
  GtkAdjustment *adjustment = get_private (self)->adjustments[GTK_ORIENTATION_VERTICAL];
  double content = class->lay_out ? class->lay_out (self, width) : 0;

  get_private (self)->content_height = content;
  if (adjustment)
    gtk_adjustment_configure (adjustment, gtk_adjustment_get_value (adjustment), 0,
                              MAX (content, height), SCROLL_STEP, height * 0.9, height);
  stal_canvas_area_repaint (self);
}

void
stal_canvas_area_relayout (gpointer self)
{
  lay_out (self, gtk_widget_get_width (self), gtk_widget_get_height (self));
}

static GdkTexture *
paint_picture (StalCanvasArea *self, int width, int height, double scale)
{
  StalCanvasAreaPrivate *private = get_private (self);
  int columns = (int) ceil (width * scale);
  int rows = (int) ceil (height * scale);
  gsize stride = (gsize) columns * 4;
  gsize size = stride * rows;
  /* At a fractional scale the canvas may leave out the last row and column. */
  guint8 *pixels = scale == floor (scale) ? g_malloc (size) : g_malloc0 (size);
  cairo_surface_t *surface = cairo_image_surface_create_for_data (pixels, CAIRO_FORMAT_ARGB32,
                                                                  columns, rows, (int) stride);

  if (private->canvas && private->canvas->scale != scale)
    g_clear_pointer (&private->canvas, stal_canvas_free);
  if (!private->canvas)
    {
      PangoContext *context = gtk_widget_get_pango_context (GTK_WIDGET (self));
      private->canvas = stal_canvas_new (
          pango_font_description_get_family (pango_context_get_font_description (context)), scale);
    }
  stal_canvas_begin (private->canvas, surface, width, height, stal_theme_get_palette ());
  STAL_CANVAS_AREA_GET_CLASS (self)->paint (self, private->canvas);
  stal_canvas_end (private->canvas);
  cairo_surface_destroy (surface);

  g_autoptr (GBytes) bytes = g_bytes_new_take (pixels, size);
  return gdk_memory_texture_new (columns, rows, GDK_MEMORY_DEFAULT, bytes, stride);
}

static void
snapshot (GtkWidget *widget, GtkSnapshot *out)
{
  StalCanvasAreaPrivate *private = get_private (widget);
  int width = gtk_widget_get_width (widget);
  int height = gtk_widget_get_height (widget);

  if (width <= 0 || height <= 0)
    return;
  GtkNative *native = gtk_widget_get_native (widget);
  double device = stal_compat_get_scale (gtk_native_get_surface (native));
  double scale = device * stal_text_zoom_get_factor (widget);
  graphene_point_t corner;

  if (!private->picture || private->canvas->scale != scale)
    {
      g_clear_object (&private->picture);
      private->picture = paint_picture (STAL_CANVAS_AREA (widget), width, height, scale);
    }
  if (!gtk_widget_compute_point (widget, GTK_WIDGET (native), graphene_point_zero (), &corner))
    return;
  /* The picture is sharp only if its pixels lie on the screen's. */
  double x, y;
  gtk_native_get_surface_transform (native, &x, &y);
  x = (x + corner.x) * device;
  y = (y + corner.y) * device;
  gtk_snapshot_append_texture (
      out, private->picture,
      &GRAPHENE_RECT_INIT ((float) ((round (x) - x) / scale), (float) ((round (y) - y) / scale),
                           (float) (gdk_texture_get_width (private->picture) / scale),
                           (float) (gdk_texture_get_height (private->picture) / scale)));
}

static void
on_realize (GtkWidget *widget)
{
  g_signal_connect_object (gtk_native_get_surface (gtk_widget_get_native (widget)), "notify::scale",
                           G_CALLBACK (stal_canvas_area_repaint), widget, G_CONNECT_SWAPPED);
}

static void
measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum, int *natural,
         int *minimum_baseline, int *natural_baseline)
{
  *minimum = *natural = 0;
}

static void
allocate (GtkWidget *widget, int width, int height, int baseline)
{
  lay_out (STAL_CANVAS_AREA (widget), width, height);
}

static gboolean
query_tooltip (GtkWidget *widget, int x, int y, gboolean from_keyboard, GtkTooltip *tooltip)
{
  StalCanvasAreaClass *class = STAL_CANVAS_AREA_GET_CLASS (widget);
  gboolean is_wanted = class->describe && !from_keyboard &&
                       !stal_document_is_dragging (get_private (widget)->document);
  g_autofree char *text = is_wanted ? class->describe (STAL_CANVAS_AREA (widget), x, y) : NULL;

  gtk_tooltip_set_text (tooltip, text);
  /* A small area makes the tooltip follow the pointer. */
  gtk_tooltip_set_tip_area (tooltip, &(GdkRectangle){ x - 8, y - 8, 16, 16 });
  return text != NULL;
}

static void
set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  if (id > PROP_VADJUSTMENT)
    return;
  GtkAdjustment **slot = &get_private (object)->adjustments[id - PROP_HADJUSTMENT];
  GtkAdjustment *adjustment = g_value_get_object (value);

  if (*slot)
    g_signal_handlers_disconnect_by_data (*slot, object);
  g_clear_object (slot);
  if (!adjustment)
    return;
  *slot = g_object_ref_sink (adjustment);
  g_signal_connect_object (adjustment, "value-changed", G_CALLBACK (stal_canvas_area_repaint),
                           object, G_CONNECT_SWAPPED);
}

static void
get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  if (id <= PROP_VADJUSTMENT)
    g_value_set_object (value, get_private (object)->adjustments[id - PROP_HADJUSTMENT]);
  else
    g_value_set_enum (value, GTK_SCROLL_MINIMUM);
}

static void
finalize (GObject *object)
{
  StalCanvasAreaPrivate *private = get_private (object);

  g_clear_object (&private->adjustments[GTK_ORIENTATION_HORIZONTAL]);
  g_clear_object (&private->adjustments[GTK_ORIENTATION_VERTICAL]);
  g_clear_object (&private->picture);
  g_clear_pointer (&private->canvas, stal_canvas_free);
  g_clear_object (&private->document);
  G_OBJECT_CLASS (stal_canvas_area_parent_class)->finalize (object);
}

static void
stal_canvas_area_class_init (StalCanvasAreaClass *class)
{
  GObjectClass *object_class = G_OBJECT_CLASS (class);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  object_class->set_property = set_property;
  object_class->get_property = get_property;
  object_class->finalize = finalize;
  widget_class->snapshot = snapshot;
  widget_class->query_tooltip = query_tooltip;
  g_object_class_override_property (object_class, PROP_HADJUSTMENT, "hadjustment");
  g_object_class_override_property (object_class, PROP_VADJUSTMENT, "vadjustment");
  g_object_class_override_property (object_class, PROP_HSCROLL_POLICY, "hscroll-policy");
  g_object_class_override_property (object_class, PROP_VSCROLL_POLICY, "vscroll-policy");
  gtk_widget_class_set_css_name (widget_class, "canvasarea");
}

static void
stal_canvas_area_init (StalCanvasArea *self)
{
  gtk_widget_set_layout_manager (GTK_WIDGET (self),
                                 gtk_custom_layout_new (NULL, measure, allocate));
  gtk_widget_set_has_tooltip (GTK_WIDGET (self), TRUE);
  stal_theme_observe (self, G_CALLBACK (stal_canvas_area_repaint));
  g_signal_connect (self, "realize", G_CALLBACK (on_realize), NULL);
  g_signal_connect (self, "notify::scale-factor", G_CALLBACK (stal_canvas_area_repaint), NULL);
}

gpointer
stal_canvas_area_new (GType type, StalDocument *document, const char *name)
{
  StalCanvasArea *self =
      g_object_new (type, "accessible-role", GTK_ACCESSIBLE_ROLE_IMG, "focusable", TRUE, NULL);

  get_private (self)->document = g_object_ref (document);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
  if (STAL_CANVAS_AREA_GET_CLASS (self)->changed)
    stal_document_observe (document, self, G_CALLBACK (STAL_CANVAS_AREA_GET_CLASS (self)->changed));
  return self;
}

StalDocument *
stal_canvas_area_get_document (gpointer self)
{
  return get_private (self)->document;
}

void
stal_canvas_area_set_description (gpointer self, const char *description)
{
  gtk_accessible_update_property (self, GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, description, -1);
}

static void
paint_whole (gconstpointer subject, StalCanvas *canvas)
{
  StalCanvasArea *self = (StalCanvasArea *) subject;

  get_private (self)->is_painting_whole = TRUE;
  STAL_CANVAS_AREA_GET_CLASS (self)->paint (self, canvas);
  get_private (self)->is_painting_whole = FALSE;
  /* A subclass may remember the scroll position that it last painted with. */
  stal_canvas_area_repaint (self);
}

StalPicture
stal_canvas_area_get_picture (StalCanvasArea *self)
{
  double height = get_private (self)->content_height;

  return (StalPicture){ gtk_widget_get_width (GTK_WIDGET (self)),
                        height > 0 ? height : gtk_widget_get_height (GTK_WIDGET (self)),
                        adw_style_manager_get_dark (adw_style_manager_get_default ()), paint_whole,
                        self };
}

double
stal_canvas_area_get_scroll (gpointer self)
{
  GtkAdjustment *adjustment = get_private (self)->adjustments[GTK_ORIENTATION_VERTICAL];

  return adjustment && !get_private (self)->is_painting_whole
             ? (int) gtk_adjustment_get_value (adjustment)
             : 0;
}

void
stal_canvas_area_reveal (gpointer self, double top, double bottom)
{
  GtkAdjustment *adjustment = get_private (self)->adjustments[GTK_ORIENTATION_VERTICAL];

  if (adjustment && gtk_widget_get_height (self) > 0)
    gtk_adjustment_clamp_page (adjustment, top, bottom);
}

GtkWidget *
stal_canvas_area_wrap (gpointer self)
{
  return stal_text_zoom_new (g_object_new (GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy",
                                           GTK_POLICY_NEVER, "focusable", FALSE, "hexpand", TRUE,
                                           "vexpand", TRUE, "child", self, NULL));
}
