/* Every colour that a picture uses. */
#pragma once

#include "analysis/hotspots/hotspot.h"
#include "view/state.h"

/* 0xAARRGGBB, not premultiplied. */
typedef guint32 StalColor;
#define STAL_NO_COLOR ((StalColor) 0)

typedef struct
{
  gboolean dark;
  StalColor background;
  StalColor outline; /* around bars, or STAL_NO_COLOR */
  StalColor panel;   /* behind track names and the ruler */
  StalColor text;
  StalColor quiet_text;
  StalColor line;
  StalColor grid;
  StalColor accent;
  StalColor mark; /* the selected function's samples, and search matches */
  StalColor counter;
  StalColor worse; /* bars of a comparison at their strongest */
  StalColor better;
  StalColor categories[STAL_N_CATEGORIES];
  StalColor kernel;                /* a part of the system category */
  StalColor system_library;        /* another part, for all its libraries but the C library */
  StalColor phases[STAL_N_PHASES]; /* task states, in the colours that Instruments uses */
  StalColor waits[STAL_N_WAIT_KINDS];
  StalColor classes[STAL_N_CLASSES + 1]; /* of hotspots; the last is for what has none */
} StalPalette;

const StalPalette *stal_palette_get (gboolean dark);
/* A palette with the usual hues, stronger text and lines, and outlined bars. */
const StalPalette *stal_palette_get_high_contrast (gboolean dark);

static inline StalColor
stal_palette_get_activity (const StalPalette *self, guint activity)
{
  return activity < STAL_N_PHASES ? self->phases[activity] : self->waits[activity - STAL_N_PHASES];
}

static inline StalColor
stal_palette_get_state (const StalPalette *self, const StalTaskState *state)
{
  return stal_palette_get_activity (self, stal_task_state_get_activity (state));
}

/* Mixes two colours: 0 gives @a and 1 gives @b. */
static inline StalColor
stal_color_mix (StalColor a, StalColor b, double amount)
{
  guint32 share = (guint32) CLAMP ((gint64) (amount * 256), 0, 256);
  guint32 even = ((a & 0xff00ff) * (256 - share) + (b & 0xff00ff) * share) >> 8;
  guint32 odd = (a >> 8 & 0xff00ff) * (256 - share) + (b >> 8 & 0xff00ff) * share;

  return (even & 0xff00ff) | (odd & 0xff00ff00);
}

static inline StalColor
stal_color_fade (StalColor color, double opacity)
{
  return (color & 0xffffff) | (guint32) (opacity * 255) << 24;
}

/* @color toned so that the palette's text is readable on it. Each @variant gives another shade. */
StalColor stal_palette_get_bar (const StalPalette *self, StalColor color, guint32 variant);
/* The library whose colour a function takes: its module or else its binary; or STAL_NONE. */
StalLibraryId stal_palette_get_home (const StalFunction *function);
/* The bar of a frame: the hue of its library, or its category's colour in a tint for that library.
 * @categories has one for each function; NULL stands for the trace's own. */
StalColor stal_palette_get_frame (const StalPalette *self, const StalTrace *trace,
                                  const guint8 *categories, StalColoring coloring,
                                  StalFunctionId function);
/* A slice named @function in a lane of @role: a state's conventional colour, a frame's if it has a
 * binary, and otherwise a hue that depends only on the name. */
StalColor stal_palette_get_slice (const StalPalette *self, const StalTrace *trace,
                                  const guint8 *categories, StalColoring coloring,
                                  StalLaneRole role, StalFunctionId function);
/* The colour of the cost's class: paler for the second of the two costs that a class may have. */
StalColor stal_palette_get_cost (const StalPalette *self, StalCost cost);
/* @color for something that the search did not find. */
StalColor stal_palette_get_faded (const StalPalette *self, StalColor color);
