#include "image.h"

#include <check.h>

Image
image_begin (int width, int height, double scale)
{
  Image self = { cairo_image_surface_create (CAIRO_FORMAT_RGB24, (int) (width * scale),
                                             (int) (height * scale)),
                 stal_canvas_new ("Sans", scale) };

  stal_canvas_begin (self.canvas, self.surface, width, height, stal_palette_get (FALSE));
  return self;
}

void
image_clear (Image *self)
{
  if (self->canvas)
    {
      stal_canvas_end (self->canvas);
      stal_canvas_free (self->canvas);
    }
  cairo_surface_destroy (self->surface);
}

StalColor
image_get_pixel (const Image *self, int x, int y)
{
  const guint32 *pixels = (const guint32 *) cairo_image_surface_get_data (self->surface);

  return pixels[y * (cairo_image_surface_get_stride (self->surface) / 4) + x] | 0xff000000;
}

cairo_rectangle_int_t
image_find_ink (const Image *self)
{
  cairo_region_t *ink = cairo_region_create ();
  cairo_rectangle_int_t extents;

  for (int y = 0; y < cairo_image_surface_get_height (self->surface); y++)
    for (int x = 0; x < cairo_image_surface_get_width (self->surface); x++)
      if (image_get_pixel (self, x, y) != self->canvas->palette->background)
        cairo_region_union_rectangle (ink, &(cairo_rectangle_int_t){ x, y, 1, 1 });
  cairo_region_get_extents (ink, &extents);
  cairo_region_destroy (ink);
  return extents;
}

void
image_assert_ink (const Image *self, int x, int y, int width, int height)
{
  cairo_rectangle_int_t ink = image_find_ink (self);

  ck_assert_msg (ink.x == x && ink.y == y && ink.width == width && ink.height == height,
                 "The ink is %d by %d at %d, %d", ink.width, ink.height, ink.x, ink.y);
}
