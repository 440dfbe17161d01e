#include "image.h"
#include "render/flame-graph.h"
#include "support/profiles.h"
#include "support/test.h"

#define WIDTH 400

static StalFlameGraph *
new_graph (void)
{
  return stal_flame_graph_new (stal_test_build_tree ("m;a 4000000\nm;libz.so`b 2000000\nm 2000000"),
                               WIDTH);
}

static StalRect
get_rect (const StalFlameGraph *graph, StalNodeId node)
{
  StalRect rect;

  ck_assert (stal_flame_graph_get_rect (graph, node, &rect));
  return rect;
}

STAL_TEST (frames_are_painted_where_they_are_picked)
{
  g_autoptr (StalFlameGraph) graph = new_graph ();

  for (int scroll = 0; scroll <= 15; scroll += 15)
    {
      g_auto (Image) image = image_begin (WIDTH, 100, 1);
      graph->scroll_y = scroll;
      stal_flame_graph_paint (graph, image.canvas);
      ck_assert_uint_eq (graph->tree->nodes.len, 4);
      for (StalNodeId node = 1; node < graph->tree->nodes.len; node++)
        {
          StalRect rect = get_rect (graph, node);
          ck_assert_uint_eq (stal_flame_graph_pick (graph, rect.x + 1, rect.y + 1), node);
          ck_assert_uint_eq (image_get_pixel (&image, (int) rect.x + 1, (int) rect.y + 1),
                             stal_palette_get_frame (image.canvas->palette,
                                                     graph->tree->profile->trace, NULL,
                                                     graph->tree->nodes.data[node].function));
        }
    }
}

STAL_TEST (the_legend_the_margins_and_gaps_pick_nothing)
{
  g_autoptr (StalFlameGraph) graph = new_graph ();
  StalRect last = get_rect (graph, stal_test_find_node (graph->tree, "m;b"));

  ck_assert_uint_eq (stal_flame_graph_pick (graph, 100, 5), STAL_NONE);
  ck_assert_uint_eq (stal_flame_graph_pick (graph, 1, last.y), STAL_NONE);
  ck_assert_uint_eq (stal_flame_graph_pick (graph, last.x + last.width + 5, last.y), STAL_NONE);
  ck_assert_uint_eq (stal_flame_graph_pick (graph, 100, stal_flame_graph_get_height (graph)),
                     STAL_NONE);
}

STAL_TEST (steps_move_between_visible_frames)
{
  g_autoptr (StalFlameGraph) graph = new_graph ();
  StalNodeId caller = stal_test_find_node (graph->tree, "m");
  StalNodeId left = stal_test_find_node (graph->tree, "m;a");
  StalNodeId right = stal_test_find_node (graph->tree, "m;b");

  ck_assert_uint_eq (stal_flame_graph_step (graph, caller, 0, 1), left);
  ck_assert_uint_eq (stal_flame_graph_step (graph, left, 1, 0), right);
  ck_assert_uint_eq (stal_flame_graph_step (graph, left, -1, 0), left);
  ck_assert_uint_eq (stal_flame_graph_step (graph, right, 1, 0), right);
  ck_assert_uint_eq (stal_flame_graph_step (graph, right, 0, 1), right);
  ck_assert_uint_eq (stal_flame_graph_step (graph, right, 0, -1), caller);
  stal_flame_graph_lay_out (graph, right, WIDTH);
  ck_assert_uint_eq (stal_flame_graph_step (graph, left, 1, 0), right);
}

STAL_TEST (the_selected_frame_is_outlined)
{
  g_autoptr (StalFlameGraph) graph = new_graph ();
  g_auto (Image) image = image_begin (WIDTH, 100, 1);

  graph->selected = stal_test_find_node (graph->tree, "m;b");
  StalRect rect = get_rect (graph, graph->selected);
  stal_flame_graph_paint (graph, image.canvas);
  ck_assert_uint_eq (image_get_pixel (&image, (int) rect.x + 5, (int) rect.y),
                     image.canvas->palette->text);
}

STAL_TEST (a_description_names_the_library_and_the_weights)
{
  stal_test_use_decimal_point ();
  g_autoptr (StalFlameGraph) graph = new_graph ();
  g_autofree char *text =
      stal_flame_graph_describe (graph, stal_test_find_node (graph->tree, "m;b"));

  stal_assert_contains (text, "b\nlibz.so · ");
  stal_assert_contains (text, "\nTotal 2.00 ms (25.0%), self 2.00 ms (25.0%)");
}
