/* A row of colour marks with their meanings. */
#pragma once

#include "render/canvas.h"

#define STAL_LEGEND_HEIGHT 26

/* Draws one entry at the left of @area, and moves @area past it. */
void stal_legend_paint_entry (StalCanvas *canvas, StalRect *area, StalColor color,
                              const char *text);
/* The four colour categories, and the two parts of the system. */
void stal_legend_paint_categories (StalCanvas *canvas, StalRect *area);
