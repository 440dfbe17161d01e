/* The base of every widget that a painter of `render` draws.
 *
 * It keeps the picture until told that it is out of date, follows the colour scheme and the scale,
 * shows tooltips, and scrolls vertically inside a GtkScrolledWindow. It belongs in a StalTextZoom.
 */
#pragma once

#include "app/document.h"
#include "render/picture.h"

#define STAL_TYPE_CANVAS_AREA (stal_canvas_area_get_type ())
G_DECLARE_DERIVABLE_TYPE (StalCanvasArea, stal_canvas_area, STAL, CANVAS_AREA, GtkWidget)

struct _StalCanvasAreaClass
{
  GtkWidgetClass parent_class;

  void (*paint) (StalCanvasArea *self, StalCanvas *canvas);
  /* The rest is optional. Lays the content out for @width, and returns its height. */
  double (*lay_out) (StalCanvasArea *self, double width);
  /* Plain text for the tooltip at a point, or NULL. */
  char *(*describe) (StalCanvasArea *self, double x, double y);
  /* The document's state has changed. */
  void (*changed) (StalCanvasArea *self, StalChange change);
};

/* Makes a widget of a subclass, with @name for assistive technology. */
gpointer stal_canvas_area_new (GType type, StalDocument *document, const char *name);
StalDocument *stal_canvas_area_get_document (gpointer self);

void stal_canvas_area_repaint (gpointer self);
/* The content's height may have changed too. */
void stal_canvas_area_relayout (gpointer self);
/* What assistive technology says about the selection. */
void stal_canvas_area_set_description (gpointer self, const char *description);

/* The whole content, unscrolled, at the present width and in the present colour scheme. */
StalPicture stal_canvas_area_get_picture (StalCanvasArea *self);

double stal_canvas_area_get_scroll (gpointer self);
/* Scrolls as little as shows the content from @top to @bottom. */
void stal_canvas_area_reveal (gpointer self, double top, double bottom);
/* Puts @self into a new GtkScrolledWindow inside a StalTextZoom, and returns that. */
GtkWidget *stal_canvas_area_wrap (gpointer self);
