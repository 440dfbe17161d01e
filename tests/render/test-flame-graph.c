#include "image.h"
#include "render/flame-graph.h"
#include "support/profiles.h"
#include "support/test.h"
#include "support/traces.h"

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
                             stal_palette_get_frame (
                                 image.canvas->palette, graph->tree->profile->trace, NULL,
                                 STAL_COLORING_CATEGORY, graph->tree->nodes.data[node].function));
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

STAL_TEST (folded_frames_take_one_row)
{
  g_autoptr (StalFlameGraph) graph =
      stal_flame_graph_new (stal_test_build_tree ("c`a;c`b;c`c;main 990\nw;x;y;z 10"), WIDTH);
  StalNodeId kept = stal_test_find_node (graph->tree, "a;b;c;main");
  StalRect first = get_rect (graph, stal_test_find_node (graph->tree, "a"));
  StalRect second = get_rect (graph, stal_test_find_node (graph->tree, "a;b"));

  graph->fold = stal_flame_layout_find_start_up (graph->tree);
  ck_assert_uint_eq (stal_flame_graph_pick (graph, 100, second.y + 1), kept);
  ck_assert_uint_eq (stal_flame_graph_pick (graph, second.x + second.width + 2, second.y + 1),
                     STAL_NONE);
  ck_assert (stal_flame_graph_is_folded (graph, stal_test_find_node (graph->tree, "w;x;y;z")));
  ck_assert (!stal_flame_graph_is_folded (graph, kept));
  g_autofree char *text = stal_flame_graph_describe_point (graph, 100, first.y + 1);
  stal_assert_contains (text, "3 start-up frames: a › b › c");
}

STAL_TEST (colours_tell_the_kernel_and_libraries_apart)
{
  g_autoptr (StalTraceRef) trace = stal_test_load_text (
      "a 1/1 1.0: 1 cycles:\n\tffffffff81000010 ext4_write ([kernel.kallsyms])\n"
      "\tffffffff81000020 do_syscall_64 ([kernel.kallsyms])\n\t7 pwrite (/usr/lib/libc.so.6)\n"
      "\t6 step (/usr/lib/libsqlite3.so.0)\n\t5 main (/a)\n\n");
  const StalPalette *palette = stal_palette_get (FALSE);
  const char *const names[] = { "ext4_write", "do_syscall_64", "pwrite", "step", "main" };
  StalColor colors[G_N_ELEMENTS (names)];

  for (StalColoring by = STAL_COLORING_CATEGORY; by <= STAL_COLORING_LIBRARY; by++)
    for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
      {
        colors[i] = stal_palette_get_frame (palette, trace, NULL, by,
                                            stal_test_find_function (trace, names[i]));
        ck_assert_int_eq (colors[i] == stal_palette_get_bar (palette, palette->kernel, 0), i < 2);
        for (gsize j = 1; j < i; j++)
          ck_assert_uint_ne (colors[i], colors[j]);
      }
}

STAL_TEST (a_name_loses_its_outer_scopes_first)
{
  static const char *const cases[][2] = {
    { "std::__cxx11::basic_string<a::b>::append", "…append" },
    { "net/http.(*connection).serve.func1", "…serve.func1" },
    { "-[NSApplication sendEvent:]", "…sendEvent:]" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_auto (Image) image = image_begin (WIDTH, 20, 1);
      double width = stal_canvas_measure_text (image.canvas, cases[i][1], STAL_FONT_REGULAR);
      ck_assert_double_eq (stal_canvas_draw_name (image.canvas, cases[i][0],
                                                  (StalRect){ 0, 0, width + 20, 20 },
                                                  image.canvas->palette->text),
                           width);
    }
}
