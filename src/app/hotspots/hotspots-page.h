/* The ranked hotspots, a card about the selected one, and what could not be judged. */
#pragma once

#include "app/document.h"

#include <adwaita.h>

#define STAL_TYPE_HOTSPOTS_PAGE (stal_hotspots_page_get_type ())
G_DECLARE_FINAL_TYPE (StalHotspotsPage, stal_hotspots_page, STAL, HOTSPOTS_PAGE, AdwBin)

GtkWidget *stal_hotspots_page_new (StalDocument *document);
