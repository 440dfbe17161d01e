#include "render/glyphs.h"

#include "base/plain-text.h"

#define FIRST_COMBINING_MARK 0x300
#define PUNCTUATION_START 0x2010
#define PUNCTUATION_END 0x2028
#define MAX_TEXTS 1024
#define MAX_SHAPED_CHARACTERS 500
#define WIDTH_STEP 8

struct StalGlyphs
{
  PangoContext *context;
  PangoFontDescription *font;
  StalMask *characters[FIRST_COMBINING_MARK + PUNCTUATION_END - PUNCTUATION_START];
  GHashTable *texts;
};

static void
free_mask (gpointer mask)
{
  if (mask)
    cairo_surface_destroy (((StalMask *) mask)->surface);
  g_free (mask);
}

StalGlyphs *
stal_glyphs_new (const PangoFontDescription *font, double scale)
{
  StalGlyphs *self = g_new0 (StalGlyphs, 1);
  cairo_font_options_t *options = cairo_font_options_create ();

  self->context = pango_font_map_create_context (pango_cairo_font_map_get_default ());
  cairo_font_options_set_antialias (options, CAIRO_ANTIALIAS_GRAY);
  cairo_font_options_set_hint_style (options, CAIRO_HINT_STYLE_SLIGHT);
  pango_cairo_context_set_font_options (self->context, options);
  cairo_font_options_destroy (options);
  self->font = pango_font_description_copy (font);
  pango_font_description_set_absolute_size (self->font,
                                            pango_font_description_get_size (font) * scale);
  self->texts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, free_mask);
  return self;
}

void
stal_glyphs_free (StalGlyphs *self)
{
  for (gsize i = 0; i < G_N_ELEMENTS (self->characters); i++)
    free_mask (self->characters[i]);
  g_hash_table_unref (self->texts);
  pango_font_description_free (self->font);
  g_object_unref (self->context);
  g_free (self);
}

PangoLayout *
stal_glyphs_create_layout (PangoContext *context, const PangoFontDescription *font,
                           const char *text, double max_width)
{
  PangoLayout *layout = pango_layout_new (context);
  g_autofree char *shortened = stal_text_dup_shortened (text, MAX_SHAPED_CHARACTERS);
  g_autofree char *printable = stal_text_dup_printable (shortened);

  pango_layout_set_font_description (layout, font);
  pango_layout_set_auto_dir (layout, FALSE);
  pango_layout_set_text (layout, printable, -1);
  pango_layout_set_ellipsize (layout, PANGO_ELLIPSIZE_END);
  pango_layout_set_width (layout, (int) (CLAMP (max_width, 1, G_MAXINT16 / 2) * PANGO_SCALE));
  return layout;
}

int
stal_glyphs_get_baseline (const PangoFontDescription *font)
{
  return PANGO_PIXELS (pango_font_description_get_size (font) * 36 / 100);
}

static StalMask *
render_mask (StalGlyphs *self, const char *text, int max_width)
{
  g_autoptr (PangoLayout) layout =
      stal_glyphs_create_layout (self->context, self->font, text, max_width);
  StalMask *mask = g_new (StalMask, 1);
  PangoRectangle ink;
  PangoRectangle logical;

  pango_layout_get_pixel_extents (layout, &ink, &logical);
  cairo_surface_t *surface =
      cairo_image_surface_create (CAIRO_FORMAT_A8, ink.width + 2, ink.height + 2);
  cairo_t *cr = cairo_create (surface);
  cairo_move_to (cr, 1 - ink.x, 1 - ink.y);
  pango_cairo_show_layout (cr, layout);
  cairo_destroy (cr);
  cairo_surface_flush (surface);

  int baseline = stal_glyphs_get_baseline (self->font);
  *mask = (StalMask){
    logical.width,
    ink.x - 1,
    baseline + ink.y - 1 - PANGO_PIXELS (pango_layout_get_baseline (layout)),
    cairo_image_surface_get_width (surface),
    cairo_image_surface_get_height (surface),
    cairo_image_surface_get_stride (surface),
    cairo_image_surface_get_data (surface),
    surface,
  };
  return mask;
}

const StalMask *
stal_glyphs_get_character (StalGlyphs *self, gunichar character)
{
  gsize slot = character;

  if (character >= PUNCTUATION_START && character < PUNCTUATION_END)
    slot = FIRST_COMBINING_MARK + character - PUNCTUATION_START;
  else if (character >= FIRST_COMBINING_MARK)
    return NULL;
  if (!self->characters[slot])
    {
      char text[8] = "";
      g_unichar_to_utf8 (character, text);
      self->characters[slot] = render_mask (self, text, G_MAXINT16);
      /* With whole-pixel advances, a narrow font's space all but closes. */
      self->characters[slot]->advance += character == ' ';
    }
  return self->characters[slot];
}

static const StalMask *
get_cached_text (StalGlyphs *self, const char *text, int max_width)
{
  g_autofree char *key = g_strdup_printf ("%d %s", max_width, text);
  StalMask *mask = g_hash_table_lookup (self->texts, key);

  if (!mask)
    {
      if (g_hash_table_size (self->texts) >= MAX_TEXTS)
        g_hash_table_remove_all (self->texts);
      mask = render_mask (self, text, max_width);
      g_hash_table_insert (self->texts, g_steal_pointer (&key), mask);
    }
  return mask;
}

const StalMask *
stal_glyphs_get_text (StalGlyphs *self, const char *text, int max_width)
{
  const StalMask *whole = get_cached_text (self, text, G_MAXINT16);

  return whole->advance <= max_width
             ? whole
             : get_cached_text (self, text, max_width / WIDTH_STEP * WIDTH_STEP);
}
