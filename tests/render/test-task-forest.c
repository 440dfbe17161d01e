#include "image.h"
#include "render/task-forest.h"
#include "support/tasks.h"
#include "support/test.h"

/* At this width the time axis runs from x = 400 to 992. */
#define WIDTH 1000
#define X(ns) (400 + (ns) *5.92)
#define ROW_TOP(row) (STAL_FOREST_HEADER_HEIGHT + (row) *STAL_FOREST_ROW_HEIGHT)

static StalForestRows *
build_rows (const char *text)
{
  g_autoptr (StalTraceRef) trace = stal_test_build_tasks (text);
  g_autoptr (StalTaskForest) forest =
      stal_task_forest_new (trace, &(StalSelection){ .range = STAL_RANGE_ALL }, NULL);

  return stal_forest_rows_new (forest, &(StalExpansion){ 0 }, STAL_NONE);
}

static int
count_in_column (const Image *image, int x, int row, StalColor color)
{
  int count = 0;

  for (int y = ROW_TOP (row); y < ROW_TOP (row + 1); y++)
    count += image_get_pixel (image, x, y) == color;
  return count;
}

/* The loop takes a fold that is charted while painting, and one that is charted beforehand. */
STAL_TEST (a_fold_stacks_the_states_of_its_members)
{
  for (int n_members = 4; n_members <= 4000; n_members *= 1000)
    {
      g_autoptr (GString) text = g_string_new ("1 main Waiting:0-100\n");
      for (int i = 0; i < n_members; i++)
        g_string_append_printf (text, "%d f parent=1 %s\n", i + 2,
                                i % 4 ? "Runnable:10-50" : "Running:10-70");
      g_autoptr (StalForestRows) rows = build_rows (text->str);
      g_auto (Image) image = image_begin (WIDTH, 200, 1);
      const StalColor *colors = image.canvas->palette->phases;

      stal_forest_paint (&(StalForestScene){ rows, STAL_NONE, WIDTH }, image.canvas);
      ck_assert_int_gt (count_in_column (&image, X (33), 0, colors[STAL_PHASE_WAITING]), 0);
      ck_assert_int_eq (count_in_column (&image, X (33), 1, colors[STAL_PHASE_RUNNING]), 4);
      ck_assert_int_eq (count_in_column (&image, X (33), 1, colors[STAL_PHASE_READY]), 12);
      ck_assert_int_eq (count_in_column (&image, X (63), 1, colors[STAL_PHASE_RUNNING]), 4);
      ck_assert_int_eq (count_in_column (&image, X (63), 1, colors[STAL_PHASE_READY]), 0);
      ck_assert_int_eq (count_in_column (&image, X (73), 1, colors[STAL_PHASE_RUNNING]), 0);
    }
}

STAL_TEST (an_inferred_link_is_dashed_and_explained)
{
  g_autoptr (StalForestRows) rows =
      build_rows ("1 main Waiting:0-100\n2 a parent=1 Running:10-20 ended\n"
                  "3 b awaiter=1 Running:20-30 Suspended:30-80\n4 c awaiter=1 Running:30-40\n");
  StalForestScene scene = { rows, STAL_NONE, WIDTH };
  g_auto (Image) image = image_begin (WIDTH, 200, 1);
  StalRect root = stal_forest_get_expander (&scene, 0);
  int x = (int) (root.x + root.width / 2);

  stal_forest_paint (&scene, image.canvas);
  StalColor ink = image_get_pixel (&image, x, ROW_TOP (1));
  for (int y = ROW_TOP (1); y < ROW_TOP (1) + STAL_FOREST_ROW_HEIGHT / 2; y++)
    ck_assert_uint_eq (image_get_pixel (&image, x, y), ink);
  ck_assert_int_gt (count_in_column (&image, x, 2, ink), 8);
  ck_assert_int_lt (count_in_column (&image, x, 2, ink), 18);
  stal_assert_taken_str (stal_forest_describe (&scene, 1, 0),
                         "a (2)\nAlive for 10 ns\nCreated by main (1)");
  stal_assert_taken_str (
      stal_forest_describe (&scene, 2, X (50)),
      "b (3)\nSuspended for 50 ns\nAlive for at least 60 ns\n"
      "Its parent is inferred: main (1) awaits it, and was running when it was created.");
}

STAL_TEST (rows_scroll_under_the_header)
{
  g_autoptr (StalForestRows) rows =
      build_rows ("1 a Running:0-9\n2 b Running:0-9\n3 c Running:0-9\n");
  StalForestScene scene = { rows, STAL_NONE, WIDTH, STAL_FOREST_ROW_HEIGHT };

  ck_assert_uint_eq (stal_forest_pick (&scene, ROW_TOP (0) - 1), STAL_NONE);
  ck_assert_uint_eq (stal_forest_pick (&scene, ROW_TOP (0)), 1);
  ck_assert_uint_eq (stal_forest_pick (&scene, ROW_TOP (2)), STAL_NONE);
}
