/* The palette that goes with the desktop's colour scheme and contrast. */
#pragma once

#include "render/palette.h"

#include <glib-object.h>

const StalPalette *stal_theme_get_palette (void);
/* Calls @changed with @object, for as long as that lives, whenever the palette changes. */
void stal_theme_observe (gpointer object, GCallback changed);
