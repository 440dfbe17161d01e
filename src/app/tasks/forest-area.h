/* The Task Forest as a widget. */
#pragma once

#include "app/widgets/canvas-area.h"

#define STAL_TYPE_FOREST_AREA (stal_forest_area_get_type ())
G_DECLARE_FINAL_TYPE (StalForestArea, stal_forest_area, STAL, FOREST_AREA, StalCanvasArea)

/* Returns the scrolled window around it. */
GtkWidget *stal_forest_area_new (StalDocument *document);
