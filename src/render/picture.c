#include "render/picture.h"

#include "base/error.h"
#include "base/i18n.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <math.h>

#define FONT_FAMILY "Cantarell, Sans"
#define MAX_PNG_SIDE 32767

static gboolean
has_extension (const char *path, const char *extension)
{
  const char *dot = strrchr (path, '.');

  return dot && g_ascii_strcasecmp (dot + 1, extension) == 0;
}

gboolean
stal_picture_can_write (const char *path)
{
  return has_extension (path, "svg") || has_extension (path, "png") || has_extension (path, "pdf");
}

static cairo_status_t
append_bytes (void *contents, const unsigned char *data, unsigned int length)
{
  g_string_append_len (contents, (const char *) data, length);
  return CAIRO_STATUS_SUCCESS;
}

static cairo_surface_t *
create_surface (const char *path, double width, double height, GString *contents)
{
  if (has_extension (path, "png"))
    return cairo_image_surface_create (CAIRO_FORMAT_RGB24, (int) width, (int) height);
  if (has_extension (path, "pdf"))
    return cairo_pdf_surface_create_for_stream (append_bytes, contents, width, height);
  cairo_surface_t *surface =
      cairo_svg_surface_create_for_stream (append_bytes, contents, width, height);
  cairo_svg_surface_set_document_unit (surface, CAIRO_SVG_UNIT_PX);
  return surface;
}

gboolean
stal_picture_write (const StalPicture *self, const char *path, GError **error)
{
  double width = ceil (self->width);
  double height = ceil (self->height);

  if (has_extension (path, "png") && MAX (width, height) > MAX_PNG_SIDE)
    {
      g_set_error (error, STAL_ERROR, STAL_ERROR_LIMIT,
                   _ ("The picture would be %.0f by %.0f pixels, and a PNG can have %d a side. "
                      "Save it as SVG or PDF."),
                   width, height, MAX_PNG_SIDE);
      return FALSE;
    }
  g_autoptr (GString) contents = g_string_new (NULL);
  g_autoptr (StalCanvas) canvas = stal_canvas_new (FONT_FAMILY, 1);
  cairo_surface_t *surface = create_surface (path, width, height, contents);
  cairo_status_t status = cairo_surface_status (surface);

  if (status == CAIRO_STATUS_SUCCESS)
    {
      stal_canvas_begin (canvas, surface, width, height, stal_palette_get (self->dark));
      self->paint (self->subject, canvas);
      stal_canvas_end (canvas);
      if (has_extension (path, "png"))
        status = cairo_surface_write_to_png_stream (surface, append_bytes, contents);
    }
  cairo_surface_finish (surface);
  status = status ? status : cairo_surface_status (surface);
  cairo_surface_destroy (surface);
  if (status != CAIRO_STATUS_SUCCESS)
    {
      g_set_error (error, STAL_ERROR, STAL_ERROR_LIMIT, _ ("The picture cannot be drawn: %s."),
                   cairo_status_to_string (status));
      return FALSE;
    }
  return g_file_set_contents (path, contents->str, (gssize) contents->len, error);
}
