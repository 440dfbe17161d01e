#include "render/palette.h"

#define N_SHADES 4

static const StalPalette light = {
  .background = 0xffffffff,
  .panel = 0xfff6f5f4,
  .text = 0xff1c1b20,
  .quiet_text = 0xff64626a,
  .line = 0xffdcdbdd,
  .grid = 0xfff0eff1,
  .accent = 0xff1c71d8,
  .mark = 0xfff5a400,
  .categories = { 0xff3584e4, 0xff8a5cd6, 0xff8e8d93, 0xffe0459c },
};

static const StalPalette dark = {
  .dark = TRUE,
  .background = 0xff1e1e1e,
  .panel = 0xff292929,
  .text = 0xfff6f5f4,
  .quiet_text = 0xffaaa9ad,
  .line = 0xff3f3f41,
  .grid = 0xff2b2b2d,
  .accent = 0xff78aeed,
  .mark = 0xfff8c630,
  .categories = { 0xff4a95f0, 0xff9d72e8, 0xff929197, 0xffe85aab },
};

const StalPalette *
stal_palette_get (gboolean is_dark)
{
  return is_dark ? &dark : &light;
}

StalColor
stal_color_mix (StalColor a, StalColor b, double amount)
{
  guint32 share = (guint32) (CLAMP (amount, 0, 1) * 256);
  guint32 even = ((a & 0xff00ff) * (256 - share) + (b & 0xff00ff) * share) >> 8;
  guint32 odd = (a >> 8 & 0xff00ff) * (256 - share) + (b >> 8 & 0xff00ff) * share;

  return (even & 0xff00ff) | (odd & 0xff00ff00);
}

StalColor
stal_palette_get_bar (const StalPalette *self, StalColor color, guint32 variant)
{
  return stal_color_mix (color, self->background,
                         (self->dark ? 0.30 : 0.36) + 0.085 * (variant % N_SHADES));
}

StalColor
stal_palette_get_frame (const StalPalette *self, const StalTrace *trace, StalFunctionId function)
{
  const StalFunction *entry = stal_trace_get_function (trace, function);

  return stal_palette_get_bar (self, self->categories[entry->category], entry->binary);
}
