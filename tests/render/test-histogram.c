#include "image.h"
#include "render/histogram.h"
#include "support/test.h"

#define WIDTH 420

STAL_TEST (a_lone_slow_interval_shows_where_it_is_picked)
{
  StalHistogram histogram = { { .count = 10001, .median = 1, 1, 1, 1000 },
                              1,
                              1000,
                              .counts = { [0] = 10000, [STAL_HISTOGRAM_BARS - 1] = 1 } };
  g_auto (Image) image = image_begin (WIDTH, STAL_HISTOGRAM_HEIGHT, 1);
  StalColor color = stal_palette_get (FALSE)->categories[STAL_CATEGORY_USER];
  int heights[STAL_HISTOGRAM_BARS] = { 0 };

  stal_histogram_paint (&histogram, image.canvas);
  for (int x = 15; x < WIDTH - 10; x += 10)
    for (int y = 0; y < STAL_HISTOGRAM_HEIGHT; y++)
      heights[stal_histogram_pick (x, WIDTH)] += image_get_pixel (&image, x, y) == color;
  ck_assert_int_gt (heights[0], STAL_HISTOGRAM_HEIGHT / 2);
  ck_assert_int_eq (heights[1], 0);
  ck_assert_int_eq (heights[STAL_HISTOGRAM_BARS - 1], 3);
  ck_assert_int_eq (stal_histogram_pick (5, WIDTH), -1);
  ck_assert_int_eq (stal_histogram_pick (WIDTH - 5, WIDTH), -1);
}
