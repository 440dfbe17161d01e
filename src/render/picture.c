#include "render/picture.h"

#include "base/error.h"
#include "base/i18n.h"
#include "base/paths.h"
#include "base/plain-text.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <math.h>

#define FONT_FAMILY "Cantarell, Sans"
#define LIBRARY_ROOM ((gsize) 64 << 20)
#define MAX_PNG_SIDE 32767

struct StalPainting
{
  char *path;
  cairo_surface_t *surface;
  GString *contents;
  GString *svg_texts;
};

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

/* cairo writes an SVG's text as outlines. An invisible copy lets a browser find it, and show in a
 * tooltip what was cut short. */
static void
append_svg_text (gpointer svg, const char *text, StalRect box)
{
  g_autoptr (GString) line = g_string_new (NULL);

  stal_text_append_printable (line, text);
  /* XML has no way to write U+FFFE and U+FFFF. */
  g_string_replace (line, "\xef\xbf\xbe", "\xef\xbf\xbd", 0);
  g_string_replace (line, "\xef\xbf\xbf", "\xef\xbf\xbd", 0);
  g_autofree char *escaped = g_markup_escape_text (line->str, -1);
  g_string_append_printf (svg,
                          "<svg x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\"><title>%s</title>"
                          "<text y=\"12\" font-size=\"12\" font-family=\"" FONT_FAMILY
                          "\" fill-opacity=\"0\">%s</text></svg>\n",
                          (int) box.x, (int) box.y, (int) box.width, (int) box.height, escaped,
                          escaped);
}

StalPainting *
stal_picture_paint (const StalPicture *self, const char *path, GError **error)
{
  double width = ceil (self->width);
  double height = ceil (self->height);

  if (has_extension (path, "png") && MAX (width, height) > MAX_PNG_SIDE)
    {
      g_set_error (error, STAL_ERROR, STAL_ERROR_LIMIT,
                   _ ("The picture would be %.0f by %.0f pixels, and a PNG can have %d a side. "
                      "Save it as SVG or PDF."),
                   width, height, MAX_PNG_SIDE);
      return NULL;
    }
  /* Fontconfig and libpng crash when memory runs out, so there must be room beforehand. */
  gpointer volatile room = g_try_malloc (
      LIBRARY_ROOM + (has_extension (path, "png") ? (gsize) (4 * width * height) : 0));
  if (!room)
    {
      g_set_error (error, STAL_ERROR, STAL_ERROR_LIMIT, _ ("The picture cannot be drawn: %s."),
                   cairo_status_to_string (CAIRO_STATUS_NO_MEMORY));
      return NULL;
    }
  g_free (room);
  g_autoptr (StalCanvas) canvas = stal_canvas_new (FONT_FAMILY, 1);
  StalPainting *painting = g_new (StalPainting, 1);

  *painting = (StalPainting){ g_strdup (path), NULL, g_string_new (NULL), g_string_new (NULL) };
  painting->surface = create_surface (path, width, height, painting->contents);
  if (cairo_surface_status (painting->surface) != CAIRO_STATUS_SUCCESS)
    return painting;
  canvas->note_text = has_extension (path, "svg") ? append_svg_text : NULL;
  canvas->note_data = painting->svg_texts;
  stal_canvas_begin (canvas, painting->surface, width, height, stal_palette_get (self->dark));
  self->paint (self->subject, canvas);
  stal_canvas_end (canvas);
  return painting;
}

gboolean
stal_painting_write (StalPainting *self, GError **error)
{
  GString *contents = self->contents;
  cairo_status_t status =
      has_extension (self->path, "png")
          ? cairo_surface_write_to_png_stream (self->surface, append_bytes, contents)
          : CAIRO_STATUS_SUCCESS;

  cairo_surface_finish (self->surface);
  status = status ? status : cairo_surface_status (self->surface);
  if (status != CAIRO_STATUS_SUCCESS)
    return stal_fail (error, STAL_ERROR_LIMIT, _ ("The picture cannot be drawn: %s."),
                      cairo_status_to_string (status));
  const char *svg_end = self->svg_texts->len > 0 ? g_strrstr (contents->str, "</svg>") : NULL;
  if (svg_end)
    g_string_insert (contents, svg_end - contents->str, self->svg_texts->str);
  return stal_save_file (self->path, contents->str, contents->len, error);
}

void
stal_painting_free (StalPainting *self)
{
  cairo_surface_destroy (self->surface);
  g_string_free (self->contents, TRUE);
  g_string_free (self->svg_texts, TRUE);
  g_free (self->path);
  g_free (self);
}

gboolean
stal_picture_write (const StalPicture *self, const char *path, GError **error)
{
  g_autoptr (StalPainting) painting = stal_picture_paint (self, path, error);

  return painting && stal_painting_write (painting, error);
}
