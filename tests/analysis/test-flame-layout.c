#include "analysis/profile/flame-layout.h"
#include "support/profiles.h"
#include "support/test.h"

static const char quarters[] = "m;b;x 1\nm;b 1\nm;a 4\nm 2";

/* A line for each row below the root's, with edges in thousandths. */
static char *
lay_out (const char *lines, const char *zoom, double width_px)
{
  g_autoptr (StalCallTree) tree = stal_test_build_tree (lines);
  g_auto (StalFlameLayout) layout = { 0 };
  GString *text = g_string_new (NULL);

  stal_flame_layout_update (&layout, tree, STAL_NODE_ROOT, 5000);
  stal_flame_layout_update (&layout, tree, stal_test_find_node (tree, zoom), width_px);
  for (gsize row = 1; row < stal_flame_layout_get_n_rows (&layout); row++)
    for (gsize i = layout.row_starts.data[row]; i < layout.row_starts.data[row + 1]; i++)
      {
        StalFlameFrame frame = layout.frames.data[i];
        StalFunctionId function = tree->nodes.data[frame.node].function;
        g_string_append_printf (text, "%s %.0f-%.0f%c",
                                tree->profile->trace->functions.data[function].name,
                                frame.left * 1000, frame.right * 1000,
                                i + 1 == layout.row_starts.data[row + 1] ? '\n' : ' ');
      }
  return g_string_free (text, FALSE);
}

STAL_TEST (widths_follow_weights)
{
  stal_assert_taken_str (lay_out (quarters, "", 100), "m 0-1000\na 0-500 b 500-750\nx 500-625\n");
}

STAL_TEST (a_zoomed_frame_and_its_callers_fill_the_width)
{
  stal_assert_taken_str (lay_out (quarters, "m;b", 100), "m 0-1000\nb 0-1000\nx 0-500\n");
}

STAL_TEST (frames_narrower_than_a_pixel_are_left_out)
{
  stal_assert_taken_str (lay_out ("a 999\nb;c 1", "", 500), "a 0-999\n");
  stal_assert_taken_str (lay_out ("a 999\nb;c 1", "", 2000), "a 0-999 b 999-1000\nc 999-1000\n");
}

STAL_TEST (signed_and_zero_weights_stay_inside)
{
  stal_assert_taken_str (lay_out ("a 1\nb -3", "", 100), "b 0-750 a 750-1000\n");
  stal_assert_taken_str (lay_out ("a 0", "", 100), "");
}

STAL_TEST (picking_finds_frames_and_misses_gaps)
{
  g_autoptr (StalCallTree) tree = stal_test_build_tree (quarters);
  g_auto (StalFlameLayout) layout = { 0 };

  stal_flame_layout_update (&layout, tree, STAL_NODE_ROOT, 100);
  const StalFlameFrame *frame =
      stal_flame_layout_find (&layout, tree, stal_test_find_node (tree, "m;b"));
  ck_assert_ptr_nonnull (frame);
  ck_assert_ptr_eq (stal_flame_layout_pick (&layout, 2, 0.5), frame);
  ck_assert_ptr_eq (stal_flame_layout_pick (&layout, 2, 0.499), frame - 1);
  ck_assert_ptr_null (stal_flame_layout_pick (&layout, 2, 0.75));
  ck_assert_ptr_null (stal_flame_layout_pick (&layout, 3, 0.25));
  ck_assert_ptr_null (stal_flame_layout_pick (&layout, 4, 0.5));
  ck_assert_ptr_null (stal_flame_layout_find (&layout, tree, STAL_NONE));
}

STAL_TEST (narrow_frames_make_one_block_that_leaves_the_self_weight_free)
{
  g_autoptr (StalCallTree) tree = stal_test_build_tree ("m;a 50\nm;b 9\nm;c 8\nm;d;e 8\nm 25");
  g_auto (StalFlameLayout) layout = { 0 };

  stal_flame_layout_update (&layout, tree, STAL_NODE_ROOT, 10);
  ck_assert_uint_eq (layout.rests.len, 1);
  StalFlameRest rest = stal_array_last (&layout.rests);
  ck_assert_uint_eq (rest.place.node, stal_test_find_node (tree, "m"));
  ck_assert_uint_eq (rest.count, 3);
  ck_assert_int_eq (rest.weight, 25);
  ck_assert_double_eq_tol (rest.place.left, 0.5, 1e-9);
  ck_assert_double_eq_tol (rest.place.right, 0.75, 1e-9);
}

STAL_TEST (start_up_ends_at_the_users_code_or_where_stacks_part)
{
  static const char *const cases[][2] = {
    { "_start;c`a;c`b;main;f;g 999\nstray 1", "_start;a;b" },
    { "_start;c`a;c`b;main;f;g 9\nother 1", "" },
    { "c`a;c`b;c`c;c`d;c`e 1\nc`a;c`b;c`c;c`d;c`f 1", "a;b;c" },
    { "c`a;main;f;g;h;i 1", "" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (StalCallTree) tree = stal_test_build_tree (cases[i][0]);
      ck_assert_uint_eq (stal_flame_layout_find_start_up (tree),
                         stal_test_find_node (tree, cases[i][1]));
    }
}
