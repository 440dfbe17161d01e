#include "support/test.h"
#include "view/viewport.h"

#include <math.h>

#define HOUR (3600 * G_GINT64_CONSTANT (1000000000))

STAL_TEST (a_fitted_view_holds_both_ends)
{
  static const gint64 durations[] = { 0, 1, 1000, HOUR, STAL_TIME_LIMIT };

  for (gsize i = 0; i < G_N_ELEMENTS (durations); i++)
    {
      StalViewport view = stal_viewport_fit (durations[i]);
      StalRange range = stal_viewport_get_range (&view);
      ck_assert_int_eq (range.start, 0);
      ck_assert_int_gt (range.end, durations[i]);
    }
}

/* After 3,000 hours a double no longer holds every nanosecond. */
STAL_TEST (single_nanoseconds_are_steady_hours_in)
{
  for (gint64 hours = 3; hours <= 3000; hours *= 10)
    {
      gint64 start = hours * HOUR + 1;
      StalViewport view = stal_viewport_show ((StalRange){ start, start + 10 }, 2 * start);

      ck_assert_double_eq_tol (stal_viewport_get_position (&view, start + 3), 0.3, 1e-9);
      ck_assert_int_eq (stal_viewport_get_time (&view, 0.75), start + 7);
      for (int step = 0; step < 40; step++)
        view = stal_viewport_pan (view, 0.025, 2 * start);
      ck_assert_double_eq_tol (stal_viewport_get_position (&view, start + 10), 0, 1e-9);
    }
}

STAL_TEST (zooming_keeps_the_anchor_down_to_a_few_nanoseconds)
{
  StalViewport view = stal_viewport_show ((StalRange){ 0, 4 * HOUR }, 5 * HOUR);

  for (int step = 0; step < 200; step++)
    view = stal_viewport_zoom (view, 1.25, 0.75, 5 * HOUR);
  ck_assert_double_eq (view.span_ns, 5);
  ck_assert_double_eq_tol (stal_viewport_get_position (&view, 3 * HOUR), 0.75, 0.01);
}

STAL_TEST (a_view_stays_inside_the_trace)
{
  StalViewport view = stal_viewport_show ((StalRange){ 400, 500 }, 1000);
  StalViewport last = stal_viewport_pan (view, 1e300, 1000);

  ck_assert (
      stal_viewport_equal (stal_viewport_pan (view, -1e300, 1000), (StalViewport){ 0, 0, 100 }));
  ck_assert_double_eq_tol (stal_viewport_get_position (&last, 1000), 0.95, 0.05);
  ck_assert (
      stal_viewport_equal (stal_viewport_zoom (view, 1e-300, 0.5, 1000), stal_viewport_fit (1000)));
  ck_assert_int_eq (stal_viewport_show (STAL_RANGE_ALL, 1000).origin_ns, 0);
}

STAL_TEST (meaningless_gestures_change_nothing)
{
  StalViewport view = stal_viewport_show ((StalRange){ 400, 500 }, 1000);

  ck_assert (stal_viewport_equal (stal_viewport_zoom (view, 0, 0.5, 1000), view));
  ck_assert (stal_viewport_equal (stal_viewport_zoom (view, NAN, 0.5, 1000), view));
  ck_assert (stal_viewport_equal (stal_viewport_zoom (view, 2, NAN, 1000), view));
  ck_assert (stal_viewport_equal (stal_viewport_pan (view, INFINITY, 1000), view));
}
