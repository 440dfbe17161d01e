/* A bin that enlarges its child as much as the desktop enlarges text.
 *
 * Painters lay out in fixed pixels. Inside this bin, their sizes and the pointer's positions stay
 * in those pixels, so no painter or gesture needs to know of Large Text. */
#pragma once

#include <adwaita.h>

#define STAL_TYPE_TEXT_ZOOM (stal_text_zoom_get_type ())
G_DECLARE_FINAL_TYPE (StalTextZoom, stal_text_zoom, STAL, TEXT_ZOOM, AdwBin)

GtkWidget *stal_text_zoom_new (GtkWidget *child);
/* 1 for text of the usual size. */
double stal_text_zoom_get_factor (GtkWidget *widget);
