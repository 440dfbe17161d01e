#include "render/palette.h"

#include "base/hash.h"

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
  .counter = 0xff2190a4,
  .worse = 0xfff66151,
  .better = 0xff62a0ea,
  .categories = { 0xff3584e4, 0xff8a5cd6, 0xff8e8d93, 0xffe0459c },
  .kernel = 0xffd08a4a,
  .system_library = 0xff689c7c,
  .phases = { 0xff9a62d6, 0xff3584e4, 0xff21a3ad, 0xffe5484d, 0xfff59b2b, 0xff35b06b, 0xffa9a8ae,
              0xffcdb9a0 },
  .waits = { 0xffcdb9a0, 0xffc0309c, 0xffedc92f, 0xffb5835a, 0xfff59b2b, 0xffa9a8ae, 0xff35b06b,
             0xff7fcdd2, 0xff9a62d6, 0xffdcdbdd },
  .classes = { 0xff3584e4, 0xfff59b2b, 0xff9a62d6, 0xffe5484d, 0xff21a393, 0xffbdbcc1 },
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
  .counter = 0xff3fb1c5,
  .worse = 0xffc01c28,
  .better = 0xff1a5fb4,
  .categories = { 0xff4a95f0, 0xff9d72e8, 0xff929197, 0xffe85aab },
  .kernel = 0xffb87a42,
  .system_library = 0xff689c7c,
  .phases = { 0xffab7be3, 0xff4a95f0, 0xff2fb5bf, 0xfff0605f, 0xffe8952f, 0xff3dbb76, 0xff77767c,
              0xff94826c },
  .waits = { 0xff94826c, 0xffd84fb6, 0xffd9bb3a, 0xffb5835a, 0xffe8952f, 0xff77767c, 0xff3dbb76,
             0xff7fcdd2, 0xffab7be3, 0xff47464b },
  .classes = { 0xff4a95f0, 0xffe8952f, 0xffab7be3, 0xfff0605f, 0xff2fb5a3, 0xff68676d },
};

const StalPalette *
stal_palette_get (gboolean is_dark)
{
  return is_dark ? &dark : &light;
}

static StalPalette
strengthen (StalPalette palette)
{
  palette.text = palette.dark ? 0xffffffff : 0xff000000;
  palette.quiet_text = stal_color_mix (palette.text, palette.background, 0.12);
  palette.outline = stal_color_mix (palette.text, palette.background, 0.25);
  palette.line = stal_color_mix (palette.text, palette.background, 0.5);
  palette.grid = stal_color_mix (palette.text, palette.background, 0.82);
  palette.accent = stal_color_mix (palette.accent, palette.text, 0.25);
  return palette;
}

const StalPalette *
stal_palette_get_high_contrast (gboolean is_dark)
{
  static StalPalette palettes[2];
  static gsize is_ready;

  if (g_once_init_enter (&is_ready))
    {
      palettes[0] = strengthen (light);
      palettes[1] = strengthen (dark);
      g_once_init_leave (&is_ready, TRUE);
    }
  return &palettes[is_dark != FALSE];
}

StalColor
stal_palette_get_bar (const StalPalette *self, StalColor color, guint32 variant)
{
  return stal_color_mix (color, self->background,
                         (self->dark ? 0.30 : 0.36) + 0.085 * (variant % N_SHADES));
}

StalLibraryId
stal_palette_get_home (const StalFunction *function)
{
  return function->module == STAL_NONE ? function->binary : function->module;
}

static gboolean
is_kernel (const StalTrace *trace, const StalFunction *function)
{
  if (function->binary != STAL_NONE)
    function = stal_trace_get_function (trace, trace->libraries.data[function->binary].bar);
  return function->role == STAL_ROLE_KERNEL || function->role == STAL_ROLE_PAGE_FAULT ||
         function->role == STAL_ROLE_INTERRUPT;
}

/* Nearly every program calls the C library, so it keeps the plain grey of the legend. */
static gboolean
is_c_library (const char *name)
{
  return g_str_has_prefix (name, "libc.") || g_str_has_prefix (name, "libc-") ||
         g_str_has_prefix (name, "libsystem_");
}

static StalColor
get_code_color (const StalPalette *self, const StalTrace *trace, const guint8 *categories,
                StalColoring coloring, StalFunctionId id)
{
  /* Neighbours are far apart in hue, and none is near the kernel's. */
  static const StalColor hues[] = { 0xff3584e4, 0xff2fa565, 0xffd56199, 0xffc9b012,
                                    0xff9265d8, 0xff1fb0c0, 0xffe04f4f, 0xff86b52e,
                                    0xffc050d0, 0xff4f7d96, 0xff1f8f78 };
  static const StalColor system_tints[] = { 0xff689c7c, 0xff4a9aa8, 0xff96a650 };
  static const StalColor library_tints[] = { 0xff8a5cd6, 0xff4a4ae0, 0xffc85cd6 };
  const StalFunction *function = stal_trace_get_function (trace, id);
  StalCategory category = categories ? categories[id] : function->category;
  StalLibraryId home = stal_palette_get_home (function);
  StalColor color = self->categories[category];

  if ((category == STAL_CATEGORY_SYSTEM || coloring == STAL_COLORING_LIBRARY) &&
      is_kernel (trace, function))
    return self->kernel;
  if (coloring == STAL_COLORING_LIBRARY)
    return home == STAL_NONE ? self->categories[STAL_CATEGORY_SYSTEM]
                             : hues[home % G_N_ELEMENTS (hues)];
  if (home == STAL_NONE)
    return color;
  if (category == STAL_CATEGORY_SYSTEM && !is_c_library (trace->libraries.data[home].name))
    return stal_color_mix (self->system_library, system_tints[home % G_N_ELEMENTS (system_tints)],
                           0.4);
  if (category == STAL_CATEGORY_LIBRARY)
    return stal_color_mix (color, library_tints[home % G_N_ELEMENTS (library_tints)], 0.4);
  return color;
}

StalColor
stal_palette_get_frame (const StalPalette *self, const StalTrace *trace, const guint8 *categories,
                        StalColoring coloring, StalFunctionId function)
{
  StalColor color = get_code_color (self, trace, categories, coloring, function);

  return stal_palette_get_bar (
      self, color,
      color == self->kernel ? 0
                            : stal_palette_get_home (stal_trace_get_function (trace, function)));
}

/* The colour that other trace viewers have taught people to expect, or STAL_NO_COLOR. */
static StalColor
find_state_color (const char *name)
{
  static const struct
  {
    const char *name;
    StalColor color;
  } states[] = {
    { "Running", 0xff26a269 },
    { "Runnable", 0xff3584e4 },
    { "Preempted", 0xfff5a400 },
    { "Interrupted", 0xff9d5cd6 },
    { "Uninterruptible", 0xffe66100 },
    { "Throttled", 0xffe01b24 },
    { "Blocked", 0xff9a9996 },
    { "Waiting", 0xff9a9996 },
    { "Sleeping", 0xff9a9996 },
    { "Suspended", 0xff9a9996 },
    { "Idle", 0xff9a9996 },
    { "Terminated", 0xff77767b },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (states); i++)
    if (name[0] == states[i].name[0] && g_str_equal (name, states[i].name))
      return states[i].color;
  return STAL_NO_COLOR;
}

/* The colour of a level of heat or of unresponsiveness, which runs from green to red, or of a phase
 * in an app's life. STAL_NO_COLOR for any other name. */
static StalColor
find_level_color (const char *name)
{
  static const struct
  {
    const char *name;
    StalColor color;
    gboolean is_prefix;
  } levels[] = {
    { "Nominal", 0xff26a269 },
    { "Fair", 0xfff5c211 },
    { "Serious", 0xffff7800 },
    { "Critical", 0xffe01b24 },
    { "Unknown", 0xff9a9996 },
    { "Potential Interaction Delay", 0xff9a9996 },
    { "Brief Unresponsiveness", 0xff6088ad },
    { "Microhang", 0xfff5c211 },
    { "Hang", 0xffff7800 },
    { "Severe Hang", 0xffe01b24 },
    { "Initializing - ", 0xff9265d8, TRUE },
    { "Launching - ", 0xff26a269, TRUE },
    { "Foreground", 0xff3584e4, TRUE },
    { "Background", 0xff9a9996 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (levels); i++)
    if (name[0] == levels[i].name[0] &&
        (levels[i].is_prefix ? g_str_has_prefix (name, levels[i].name)
                             : g_str_equal (name, levels[i].name)))
      return levels[i].color;
  return STAL_NO_COLOR;
}

StalColor
stal_palette_get_slice (const StalPalette *self, const StalTrace *trace, const guint8 *categories,
                        StalColoring coloring, StalLaneRole role, StalFunctionId function)
{
  /* None is red, which would look like a warning. */
  static const StalColor hues[16] = {
    0xff3584e4, 0xff2a9fd0, 0xff2190a4, 0xff1fa391, 0xff2fa565, 0xff5ea83c, 0xff8fa02a, 0xffc29a12,
    0xffdd8516, 0xffe26c35, 0xffb5835a, 0xffd56199, 0xffb95cc0, 0xff9265d8, 0xff6a73e0, 0xff6088ad,
  };
  const StalFunction *entry = stal_trace_get_function (trace, function);
  StalColor color = role == STAL_LANE_STATES      ? find_state_color (entry->name)
                    : role == STAL_LANE_INTERVALS ? find_level_color (entry->name)
                                                  : STAL_NO_COLOR;
  guint32 variant = 0;

  if (color == STAL_NO_COLOR && stal_palette_get_home (entry) != STAL_NONE)
    return (role == STAL_LANE_INSTANTS ? get_code_color : stal_palette_get_frame) (
        self, trace, categories, coloring, function);
  if (color == STAL_NO_COLOR)
    {
      guint64 hash = stal_hash_bytes (entry->name, strlen (entry->name));
      color = hues[hash % G_N_ELEMENTS (hues)];
      variant = hash / G_N_ELEMENTS (hues) % 2;
    }
  /* Instants are small and carry no text, so they keep the full colour. */
  return role == STAL_LANE_INSTANTS ? color : stal_palette_get_bar (self, color, variant);
}

StalColor
stal_palette_get_cost (const StalPalette *self, StalCost cost)
{
  /* The second and third costs of a class are shades of its colour. */
  gboolean is_second = cost == STAL_COST_LIBRARY || cost == STAL_COST_COPYING ||
                       cost == STAL_COST_LOCK_WAIT || cost == STAL_COST_IO_WAIT ||
                       cost == STAL_COST_READY;
  gboolean is_third = cost == STAL_COST_UNNAMED || cost == STAL_COST_SLEEP;

  return stal_color_mix (self->classes[stal_cost_get_class (cost)],
                         is_third ? self->text : self->background,
                         is_second || is_third ? 0.42 : 0);
}

StalColor
stal_palette_get_faded (const StalPalette *self, StalColor color)
{
  return stal_color_mix (color, self->grid, 0.8);
}
