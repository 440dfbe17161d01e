/* The strip with the whole trace. Pressing or dragging in it moves the viewport there. */
#pragma once

#include "app/widgets/canvas-area.h"

#define STAL_TYPE_OVERVIEW_AREA (stal_overview_area_get_type ())
G_DECLARE_FINAL_TYPE (StalOverviewArea, stal_overview_area, STAL, OVERVIEW_AREA, StalCanvasArea)
