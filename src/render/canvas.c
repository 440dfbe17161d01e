#include "render/canvas.h"

#include <math.h>

#define ELLIPSIS 0x2026
/* Keeps a path short enough for the XML parsers of SVG viewers. */
#define MAX_BATCH_RECTS 4096
#define MAX_COORDINATE 1e7
/* Fewer characters than this before an ellipsis say nothing. */
#define LEAST_CHARACTERS 2
#define LEAST_SHORTENED_WIDTH 24
#define MAX_TINY_TEXT_BYTES 6 /* two wide characters */

StalCanvas *
stal_canvas_new (const char *font_family, double scale)
{
  static const struct
  {
    int size_px;
    PangoWeight weight;
  } styles[STAL_N_FONTS] = {
    [STAL_FONT_REGULAR] = { 12, PANGO_WEIGHT_NORMAL },
    [STAL_FONT_BOLD] = { 12, PANGO_WEIGHT_BOLD },
    [STAL_FONT_SMALL] = { 11, PANGO_WEIGHT_NORMAL },
  };
  StalCanvas *self = g_new0 (StalCanvas, 1);

  self->scale = scale;
  for (StalFont font = 0; font < STAL_N_FONTS; font++)
    {
      self->fonts[font] = pango_font_description_new ();
      pango_font_description_set_family (self->fonts[font], font_family);
      pango_font_description_set_weight (self->fonts[font], styles[font].weight);
      pango_font_description_set_absolute_size (self->fonts[font],
                                                styles[font].size_px * PANGO_SCALE);
      self->glyphs[font] = stal_glyphs_new (self->fonts[font], scale);
    }
  return self;
}

void
stal_canvas_free (StalCanvas *self)
{
  for (StalFont font = 0; font < STAL_N_FONTS; font++)
    {
      pango_font_description_free (self->fonts[font]);
      stal_glyphs_free (self->glyphs[font]);
    }
  for (gsize i = 0; i < G_N_ELEMENTS (self->batches); i++)
    stal_array_clear (&self->batches[i].rects);
  g_free (self);
}

static inline int
to_device (const StalCanvas *self, double position)
{
  return (int) (CLAMP (position * self->scale, -MAX_COORDINATE, MAX_COORDINATE) + MAX_COORDINATE +
                0.5) -
         (int) MAX_COORDINATE;
}

static void
set_source (StalCanvas *self, StalColor color)
{
  cairo_set_source_rgba (self->cr, (color >> 16 & 0xff) / 255.0, (color >> 8 & 0xff) / 255.0,
                         (color & 0xff) / 255.0, (color >> 24) / 255.0);
}

static void
add_device_rect (StalCanvas *self, StalRect rect)
{
  cairo_rectangle (self->cr, rect.x / self->scale, rect.y / self->scale, rect.width / self->scale,
                   rect.height / self->scale);
}

static void
flush_batches (StalCanvas *self)
{
  for (StalFillBatch *batch = self->batches; batch < self->batches + self->n_batches; batch++)
    {
      set_source (self, batch->color);
      STAL_ARRAY_FOREACH (rect, &batch->rects)
        add_device_rect (self, *rect);
      cairo_fill (self->cr);
      batch->rects.len = 0;
    }
  self->n_batches = 0;
}

/* Returns a batch of @color that no later batch covers at @rect, so that the picture stays as if
 * the rectangles were drawn in order. */
static StalFillBatch *
find_batch (StalCanvas *self, StalRect rect, StalColor color)
{
  for (guint i = self->n_batches; i-- > 0;)
    {
      StalFillBatch *batch = &self->batches[i];
      if (batch->color == color && batch->rects.len < MAX_BATCH_RECTS)
        return batch;
      StalRect common = stal_rect_intersect (batch->bounds, rect);
      if (common.width > 0 && common.height > 0)
        break;
    }
  if (self->n_batches == G_N_ELEMENTS (self->batches))
    flush_batches (self);
  StalFillBatch *batch = &self->batches[self->n_batches++];
  batch->color = color;
  batch->bounds = rect;
  return batch;
}

/* cairo keeps about a kilobyte for each fill until an SVG or PDF is finished, so rectangles of one
 * colour share a fill. Translucent rectangles cannot, since their overlaps must blend twice. */
static void
fill_vector (StalCanvas *self, StalRect rect, StalColor color)
{
  if (color >> 24 != 0xff)
    {
      stal_canvas_begin_path (self, color);
      add_device_rect (self, rect);
      cairo_fill (self->cr);
      return;
    }
  StalFillBatch *batch = find_batch (self, rect, color);
  StalRect old = batch->bounds;
  double x = MIN (old.x, rect.x);
  double y = MIN (old.y, rect.y);

  batch->bounds = (StalRect){ x, y, MAX (old.x + old.width, rect.x + rect.width) - x,
                              MAX (old.y + old.height, rect.y + rect.height) - y };
  stal_array_push (&batch->rects, rect);
}

cairo_t *
stal_canvas_begin_path (StalCanvas *self, StalColor color)
{
  flush_batches (self);
  set_source (self, color);
  return self->cr;
}

void
stal_canvas_begin (StalCanvas *self, cairo_surface_t *surface, double width, double height,
                   const StalPalette *palette)
{
  gboolean is_image = cairo_surface_get_type (surface) == CAIRO_SURFACE_TYPE_IMAGE;

  cairo_surface_flush (surface);
  self->cr = cairo_create (surface);
  self->palette = palette;
  self->width = width;
  self->height = height;
  self->pixels = is_image ? (guint32 *) cairo_image_surface_get_data (surface) : NULL;
  self->stride = is_image ? cairo_image_surface_get_stride (surface) / 4 : 0;
  cairo_scale (self->cr, self->scale, self->scale);
  stal_canvas_set_clip (self, (StalRect){ 0, 0, width, height });
  stal_canvas_fill (self, self->clip, palette->background);
}

void
stal_canvas_end (StalCanvas *self)
{
  flush_batches (self);
  if (self->pixels)
    cairo_surface_mark_dirty (cairo_get_target (self->cr));
  g_clear_pointer (&self->cr, cairo_destroy);
  self->pixels = NULL;
}

StalRect
stal_canvas_set_clip (StalCanvas *self, StalRect clip)
{
  StalRect before = self->clip;

  flush_batches (self);
  self->clip = clip = stal_rect_intersect (clip, (StalRect){ 0, 0, self->width, self->height });
  int x = to_device (self, clip.x);
  int y = to_device (self, clip.y);
  self->device_clip = (cairo_rectangle_int_t){ x, y, to_device (self, clip.x + clip.width) - x,
                                               to_device (self, clip.y + clip.height) - y };
  cairo_reset_clip (self->cr);
  cairo_rectangle (self->cr, x / self->scale, y / self->scale,
                   self->device_clip.width / self->scale, self->device_clip.height / self->scale);
  cairo_clip (self->cr);
  return before;
}

/* The picture is opaque throughout, which spares the alpha channel. @share is from 0 to 256. */
static inline guint32
blend (guint32 below, guint32 color, guint32 share)
{
  guint32 red_blue = (below & 0xff00ff) * (256 - share) + (color & 0xff00ff) * share;
  guint32 green = (below & 0xff00) * (256 - share) + (color & 0xff00) * share;

  return 0xff000000 | (((red_blue & 0xff00ff00) | (green & 0xff0000)) >> 8);
}

typedef guint32 Quad __attribute__ ((vector_size (16), aligned (4), may_alias));

static inline void
fill_span (guint32 *pixel, int width, StalColor color)
{
  guint32 *end = pixel + width;
  guint32 share = color >> 24;

  if (share == 0xff)
    {
      for (; pixel + 4 <= end; pixel += 4)
        *(Quad *) pixel = (Quad){ color, color, color, color };
      for (; pixel < end; pixel++)
        *pixel = color;
      return;
    }
  for (; pixel + 4 <= end; pixel += 4)
    {
      Quad red_blue = (*(Quad *) pixel & 0xff00ff) * (256 - share) + (color & 0xff00ff) * share;
      Quad green = (*(Quad *) pixel & 0xff00) * (256 - share) + (color & 0xff00) * share;
      *(Quad *) pixel = 0xff000000 | (((red_blue & 0xff00ff00) | (green & 0xff0000)) >> 8);
    }
  for (; pixel < end; pixel++)
    *pixel = blend (*pixel, color, share);
}

void
stal_canvas_fill (StalCanvas *self, StalRect rect, StalColor color)
{
  const cairo_rectangle_int_t *clip = &self->device_clip;
  int left = to_device (self, rect.x);
  int top = to_device (self, rect.y);
  int right = to_device (self, rect.x + rect.width);
  int bottom = to_device (self, rect.y + rect.height);

  right = MIN (MAX (right, left + 1), clip->x + clip->width);
  bottom = MIN (MAX (bottom, top + 1), clip->y + clip->height);
  left = MAX (left, clip->x);
  top = MAX (top, clip->y);
  if (left >= right || top >= bottom)
    return;
  if (self->pixels)
    {
      for (int y = top; y < bottom; y++)
        fill_span (self->pixels + (gsize) y * self->stride + left, right - left, color);
      return;
    }
  fill_vector (self, (StalRect){ left, top, right - left, bottom - top }, color);
}

static inline void
overlay_span (guint32 *pixels, const StalColor *colors, int width)
{
  int x = 0;

  for (; x + 4 <= width; x += 4)
    {
      Quad quad = *(const Quad *) (colors + x);
      *(Quad *) (pixels + x) = quad | (*(Quad *) (pixels + x) & (Quad) (quad == STAL_NO_COLOR));
    }
  for (; x < width; x++)
    if (colors[x] != STAL_NO_COLOR)
      pixels[x] = colors[x];
}

void
stal_canvas_fill_strip (StalCanvas *self, const StalColor *colors, int device_x, int n_colors,
                        double y, double height)
{
  const cairo_rectangle_int_t *clip = &self->device_clip;
  int first = MAX (clip->x - device_x, 0);
  int end = MIN (clip->x + clip->width - device_x, n_colors);

  if (self->pixels)
    {
      int top = to_device (self, y);
      int bottom = to_device (self, y + height);
      bottom = MIN (MAX (bottom, top + 1), clip->y + clip->height);
      for (int row = MAX (top, clip->y); row < bottom && first < end; row++)
        overlay_span (self->pixels + (gsize) row * self->stride + device_x + first, colors + first,
                      end - first);
      return;
    }
  for (int next = first; first < end; first = next)
    {
      while (next < end && colors[next] == colors[first])
        next++;
      if (colors[first] != STAL_NO_COLOR)
        stal_canvas_fill (
            self,
            (StalRect){ (device_x + first) / self->scale, y, (next - first) / self->scale, height },
            colors[first]);
    }
}

void
stal_canvas_outline (StalCanvas *self, StalRect rect, double thickness, StalColor color)
{
  stal_canvas_fill (self, (StalRect){ rect.x, rect.y, rect.width, thickness }, color);
  stal_canvas_fill (
      self, (StalRect){ rect.x, rect.y + rect.height - thickness, rect.width, thickness }, color);
  stal_canvas_fill (self, (StalRect){ rect.x, rect.y, thickness, rect.height }, color);
  stal_canvas_fill (
      self, (StalRect){ rect.x + rect.width - thickness, rect.y, thickness, rect.height }, color);
}

static void
stamp (StalCanvas *self, const StalMask *mask, int pen_x, int middle_y, StalColor color)
{
  const cairo_rectangle_int_t *clip = &self->device_clip;
  int left = pen_x + mask->left;
  int top = middle_y + mask->top;
  int first_x = MAX (clip->x - left, 0);
  int end_x = MIN (clip->x + clip->width - left, mask->width);
  int end_y = MIN (clip->y + clip->height - top, mask->height);

  for (int y = MAX (clip->y - top, 0); y < end_y; y++)
    {
      const guint8 *coverage = mask->coverage + (gsize) y * mask->stride;
      guint32 *row = self->pixels + (gsize) (top + y) * self->stride;
      for (int x = first_x; x < end_x; x++)
        row[left + x] = blend (row[left + x], color, coverage[x] + (coverage[x] >> 7));
    }
}

/* How much of a text fits when it is set one character at a time. */
typedef struct
{
  const char *end; /* NULL if the text needs shaping */
  int width;
  gboolean ellipsized;
} Fit;

static inline const StalMask *
get_mask_at (StalGlyphs *glyphs, const char *text)
{
  return stal_glyphs_get_character (glyphs, (guint8) *text < 0x80 ? (gunichar) *text
                                                                  : g_utf8_get_char (text));
}

static Fit
fit_text (StalGlyphs *glyphs, const char *text, int max_width)
{
  int ellipsis_width = stal_glyphs_get_character (glyphs, ELLIPSIS)->advance;
  Fit shortened = { text };
  const char *at = text;
  int width = 0;

  for (int n_characters = 1; *at; n_characters++)
    {
      const StalMask *mask = get_mask_at (glyphs, at);
      if (!mask)
        return (Fit){ NULL };
      width += mask->advance;
      at = g_utf8_next_char (at);
      if (width > max_width)
        return shortened;
      if (n_characters >= LEAST_CHARACTERS && width + ellipsis_width <= max_width)
        shortened = (Fit){ at, width + ellipsis_width, TRUE };
    }
  return (Fit){ at, width, FALSE };
}

static double
draw_vector_text (StalCanvas *self, const char *text, StalRect box, double align, StalFont font,
                  StalColor color)
{
  PangoContext *context = pango_cairo_create_context (self->cr);
  g_autoptr (PangoLayout) layout =
      stal_glyphs_create_layout (context, self->fonts[font], text, box.width);
  int width;
  int height;

  g_object_unref (context);
  pango_layout_get_pixel_size (layout, &width, &height);
  stal_canvas_begin_path (self, color);
  StalRect taken = { box.x + (box.width - width) * align, box.y + (box.height - height) / 2, width,
                     height };
  StalRect shown = stal_rect_intersect (taken, self->clip);
  if (self->note_text && shown.width > 0 && shown.height > 0)
    self->note_text (self->note_data, text, shown);
  cairo_move_to (self->cr, taken.x,
                 box.y + box.height / 2 + stal_glyphs_get_baseline (self->fonts[font]) -
                     pango_units_to_double (pango_layout_get_baseline (layout)));
  pango_cairo_show_layout (self->cr, layout);
  cairo_new_path (self->cr);
  return width;
}

/* A narrow box takes shaped text only whole, and longer text is not shaped to find that out. */
static gboolean
has_room_for_shaped (StalCanvas *self, const char *text, StalFont font, double width)
{
  return width >= LEAST_SHORTENED_WIDTH || (strlen (text) <= MAX_TINY_TEXT_BYTES &&
                                            stal_canvas_measure_text (self, text, font) <= width);
}

double
stal_canvas_draw_text (StalCanvas *self, const char *text, StalRect box, double align,
                       StalFont font, StalColor color)
{
  StalGlyphs *glyphs = self->glyphs[font];
  int max_width = to_device (self, box.width);
  Fit fit = fit_text (glyphs, text, max_width);

  if (fit.end == text || (!fit.end && !has_room_for_shaped (self, text, font, box.width)))
    return 0;
  if (!self->pixels)
    return draw_vector_text (self, text, box, align, font, color);

  const StalMask *shaped = fit.end ? NULL : stal_glyphs_get_text (glyphs, text, max_width);
  int width = shaped ? shaped->advance : fit.width;
  int x = to_device (self, box.x) + (int) ((max_width - width) * align);
  int y = to_device (self, box.y + box.height / 2);
  if (shaped)
    stamp (self, shaped, x, y, color);
  for (const char *at = text; fit.end && at < fit.end; at = g_utf8_next_char (at))
    {
      const StalMask *mask = get_mask_at (glyphs, at);
      stamp (self, mask, x, y, color);
      x += mask->advance;
    }
  if (fit.ellipsized)
    stamp (self, stal_glyphs_get_character (glyphs, ELLIPSIS), x, y, color);
  return width / self->scale;
}

double
stal_canvas_measure_text (StalCanvas *self, const char *text, StalFont font)
{
  Fit fit = fit_text (self->glyphs[font], text, G_MAXINT16);

  /* Vector text is shaped with kerning and unhinted, so it needs some slack. */
  return ceil (
      (fit.end ? fit.width : stal_glyphs_get_text (self->glyphs[font], text, G_MAXINT16)->advance) /
      self->scale * (self->cr && !self->pixels ? 1.08 : 1));
}

/* Whether the end of a name says nothing without what comes before it. */
static gboolean
is_suffix (const char *text)
{
  static const char *const words[] = { "cold",   "isra",     "part", "constprop", "llvm", "func",
                                       "gowrap", "operator", "so",   "js",        "mjs",  "ts",
                                       "py",     "c",        "cc",   "cpp" };

  for (gsize i = 0; i < G_N_ELEMENTS (words); i++)
    if (g_str_has_prefix (text, words[i]) && !g_ascii_isalpha (text[strlen (words[i])]) &&
        text[strlen (words[i])] != '_')
      return TRUE;
  return !*text || g_ascii_isdigit (*text) || *text == '{' || *text == '<';
}

/* What follows the outermost scope of @name, or NULL if it has none. */
static const char *
skip_scope (const char *name)
{
  int depth = 0;

  if ((*name == '-' || *name == '+') && name[1] == '[' && strchr (name, ' '))
    return strchr (name, ' ') + 1;
  for (const char *at = name; *at && (depth > 0 || *at != ' '); at++)
    {
      depth += (strchr ("<([{", *at) != NULL) - (strchr (">)]}", *at) != NULL);
      int length = *at == '.' || *at == '/' ? 1 : g_str_has_prefix (at, "::") ? 2 : 0;
      if (depth == 0 && length > 0 && !is_suffix (at + length))
        return at + length;
    }
  return NULL;
}

double
stal_canvas_draw_name (StalCanvas *self, const char *name, StalRect box, StalColor color)
{
  const int most_scopes = 12;
  g_autofree char *marked = NULL;
  const char *shown = name;
  const char *rest = name;

  for (int i = 0;
       i < most_scopes && stal_canvas_measure_text (self, shown, STAL_FONT_REGULAR) > box.width;
       i++)
    {
      const char *inner = skip_scope (rest);
      /* A last part that is itself cut short has no room for a mark at its start. */
      shown = rest;
      if (!inner)
        break;
      g_free (marked);
      rest = inner;
      shown = marked = g_strconcat ("…", rest, NULL);
    }
  if (shown == name)
    return stal_canvas_draw_text (self, name, box, 0, STAL_FONT_REGULAR, color);

  /* What is noted is the whole name. */
  void (*note_text) (gpointer, const char *, StalRect) = self->note_text;
  self->note_text = NULL;
  box.width = stal_canvas_draw_text (self, shown, box, 0, STAL_FONT_REGULAR, color);
  self->note_text = note_text;
  if (note_text && box.width > 0)
    note_text (self->note_data, name, stal_rect_intersect (box, self->clip));
  return box.width;
}
