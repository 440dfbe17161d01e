/* What painters draw on: a cairo surface, with fast paths for the shapes that come in thousands.
 *
 * On an image surface, rectangles and text are aligned to device pixels and written straight into
 * its memory. On SVG and PDF the same calls become vector shapes and real text. Coordinates are
 * logical pixels unless a name says otherwise. */
#pragma once

#include "render/glyphs.h"
#include "render/palette.h"

typedef struct
{
  double x;
  double y;
  double width;
  double height;
} StalRect;

typedef enum
{
  STAL_FONT_REGULAR,
  STAL_FONT_BOLD,
  STAL_FONT_SMALL,
  STAL_N_FONTS,
} StalFont;

/* Opaque rectangles of one colour that are yet to be drawn as one vector path. */
typedef struct
{
  StalColor color;
  StalRect bounds; /* in device pixels, as are the rectangles */
  STAL_ARRAY (StalRect) rects;
} StalFillBatch;

typedef struct
{
  const StalPalette *palette;
  double width;
  double height;
  double scale;

  StalRect clip; /* set with stal_canvas_set_clip() */

  /* Optional: called for each text drawn as vectors, with the full text and the box it took. */
  void (*note_text) (gpointer data, const char *text, StalRect box);
  gpointer note_data;

  /* Private. */
  cairo_t *cr;
  StalFillBatch batches[16]; /* from the bottom up */
  guint n_batches;
  guint32 *pixels; /* NULL for vector output */
  int stride;
  cairo_rectangle_int_t device_clip;
  PangoFontDescription *fonts[STAL_N_FONTS];
  StalGlyphs *glyphs[STAL_N_FONTS];
} StalCanvas;

/* A canvas can be painted many times, and keeps its glyphs in between. */
StalCanvas *stal_canvas_new (const char *font_family, double scale);
void stal_canvas_free (StalCanvas *self);

/* Starts a picture on @surface, filled with the background. An image must be ARGB32 or RGB24. */
void stal_canvas_begin (StalCanvas *self, cairo_surface_t *surface, double width, double height,
                        const StalPalette *palette);
void stal_canvas_end (StalCanvas *self);

/* Replaces the clip, and returns the old clip. */
StalRect stal_canvas_set_clip (StalCanvas *self, StalRect clip);

/* Fills at least one device pixel each way, so that no shape vanishes. */
void stal_canvas_fill (StalCanvas *self, StalRect rect, StalColor color);
/* A band from @y down, in which device column @device_x + i has the opaque @colors[i], or is left
 * alone if that is STAL_NO_COLOR. */
void stal_canvas_fill_strip (StalCanvas *self, const StalColor *colors, int device_x, int n_colors,
                             double y, double height);
void stal_canvas_outline (StalCanvas *self, StalRect rect, double thickness, StalColor color);

/* Draws @text in @box, centred vertically, at @align from 0 (left) to 1 (right), and ellipsized to
 * fit. Returns its width, which is 0 if there was no room for any of it. */
double stal_canvas_draw_text (StalCanvas *self, const char *text, StalRect box, double align,
                              StalFont font, StalColor color);
/* Draws a function's @name at the left of @box. Where room is short, its outer scopes go first. */
double stal_canvas_draw_name (StalCanvas *self, const char *name, StalRect box, StalColor color);
double stal_canvas_measure_text (StalCanvas *self, const char *text, StalFont font);

/* Returns a context for lines and curves in @color, valid until the next call on the canvas. */
cairo_t *stal_canvas_begin_path (StalCanvas *self, StalColor color);

static inline gboolean
stal_rect_contains (StalRect rect, double x, double y)
{
  return x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height;
}

static inline StalRect
stal_rect_inset (StalRect rect, double x, double y)
{
  return (StalRect){ rect.x + x, rect.y + y, rect.width - 2 * x, rect.height - 2 * y };
}

static inline StalRect
stal_rect_intersect (StalRect a, StalRect b)
{
  double x = MAX (a.x, b.x);
  double y = MAX (a.y, b.y);
  double right = MIN (a.x + a.width, b.x + b.width);
  double bottom = MIN (a.y + a.height, b.y + b.height);

  return (StalRect){ x, y, MAX (right - x, 0), MAX (bottom - y, 0) };
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StalCanvas, stal_canvas_free)
