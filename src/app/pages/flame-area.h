/* The Flame Graph page. */
#pragma once

#include "app/widgets/canvas-area.h"

#define STAL_TYPE_FLAME_AREA (stal_flame_area_get_type ())
G_DECLARE_FINAL_TYPE (StalFlameArea, stal_flame_area, STAL, FLAME_AREA, StalCanvasArea)

GtkWidget *stal_flame_page_new (StalDocument *document);
