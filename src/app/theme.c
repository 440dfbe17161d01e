#include "app/theme.h"

#include <adwaita.h>

const StalPalette *
stal_theme_get_palette (void)
{
  AdwStyleManager *style = adw_style_manager_get_default ();
  gboolean dark = adw_style_manager_get_dark (style);

  return adw_style_manager_get_high_contrast (style) ? stal_palette_get_high_contrast (dark)
                                                     : stal_palette_get (dark);
}

void
stal_theme_observe (gpointer object, GCallback changed)
{
  AdwStyleManager *style = adw_style_manager_get_default ();

  g_signal_connect_object (style, "notify::dark", changed, object, G_CONNECT_SWAPPED);
  g_signal_connect_object (style, "notify::high-contrast", changed, object, G_CONNECT_SWAPPED);
}
