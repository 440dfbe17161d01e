/* A canvas in memory whose pixels a test can read. */
#pragma once

#include "render/canvas.h"

typedef struct
{
  cairo_surface_t *surface;
  StalCanvas *canvas; /* begun, in the light palette */
} Image;

Image image_begin (int width, int height, double scale);
void image_clear (Image *self);

/* These work in device pixels. */
StalColor image_get_pixel (const Image *self, int x, int y);
/* Asserts the smallest rectangle that holds everything but the background. */
void image_assert_ink (const Image *self, int x, int y, int width, int height);
cairo_rectangle_int_t image_find_ink (const Image *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Image, image_clear)
