#include "support/cli.h"
#include "support/scratch.h"
#include "support/test.h"

/* Synthetic heaptrack output. main() churns on line 10, by way of a container, and leaks on line
 * 11. fill() doubles a buffer on line 20, and load() holds the peak on line 30. */
static const char code[] = "v 10400 3\nX ./app\ns 8 /opt/app\ns 4 main\ns a /src/app.c\ns 4 fill\n"
                           "s 4 load\ns 19 std::vector<int>::reserve\n"
                           "s 1a /usr/include/c++/12/vector\n"
                           "i 100 1 2 3 a\ni 110 1 2 3 b\ni 120 1 4 3 14\ni 130 1 5 3 1e\n"
                           "i 140 1 6 7 63\n"
                           "t 1 0\nt 2 0\nt 3 0\nt 4 0\nt 5 1\n"
                           "a 100000 5\na 3e8 2\na 800000 4\n";

static void
write_heap (const char *name, int n_leaks)
{
  g_autoptr (GString) text = g_string_new (code);

  for (int i = 0; i < 1000; i++)
    g_string_append (text, "+ 0\n- 0\n");
  for (int step = 0; step < 12; step++)
    g_string_append_printf (text, "a %x 3\n", 1024 << step);
  for (int i = 0; i < 10 * 12; i++)
    g_string_append_printf (text, "+ %x\n- %x\n", 3 + i % 12, 3 + i % 12);
  g_string_append (text, "c a\nc 14\n+ 2\nc 1e\nc 28\n- 2\nc 32\n");
  for (int i = 0; i < n_leaks; i++)
    g_string_append (text, "+ 1\n");
  g_string_append (text, "c 3c\n# strings: 7\n# ips: 5\n");
  stal_scratch_write (name, text->str, -1);
}

#define EXPECT(root, pointer, text) ck_assert_str_eq (stal_test_json_at (root, pointer), text)

STAL_TEST (a_site_is_a_line_of_the_user)
{
  write_heap ("heap", 500);
  json_object *root = stal_test_cli_json ("allocations heap");
  EXPECT (root, "/count", "1621");
  EXPECT (root, "/allocations/0/function", "\"main\"");
  EXPECT (root, "/allocations/0/line", "10");
  EXPECT (root, "/allocations/0/bytes", "1048576000");
  EXPECT (root, "/allocations/0/temporary", "1000");
  EXPECT (root, "/allocations/2/peak_bytes", "8388608");
  ck_assert (!json_object_object_get_ex (root, "surviving_bytes", NULL));
  json_object_put (root);

  root = stal_test_cli_json ("allocations heap --sort leaked_bytes");
  EXPECT (root, "/allocations/0/line", "11");
  EXPECT (root, "/allocations/0/leaked_bytes", "500000");
  json_object_put (root);
}

STAL_TEST (a_range_tells_what_is_alive_at_its_end)
{
  write_heap ("heap", 500);
  json_object *root = stal_test_cli_json ("allocations heap --to 35ms --sort surviving_bytes");
  EXPECT (root, "/surviving_bytes", "8388608");
  EXPECT (root, "/leaked_bytes", "0");
  EXPECT (root, "/allocations/0/function", "\"load\"");
  json_object_put (root);
}

STAL_TEST (sizes_are_grouped_by_powers_of_two)
{
  write_heap ("heap", 500);
  json_object *root = stal_test_cli_json ("allocations heap --by size --sort leaked_bytes");
  EXPECT (root, "/allocations/0/min_size", "513");
  EXPECT (root, "/allocations/0/max_size", "1024");
  EXPECT (root, "/allocations/0/count", "510");
  json_object_put (root);
}

STAL_TEST (what_a_trace_lacks_is_refused)
{
  write_heap ("heap", 1);
  stal_scratch_write ("in.folded", "main;work 7\n", -1);
  stal_test_cli_fails ("allocations heap --by type", 1, "does not record the types");
  stal_test_cli_fails ("allocations heap --sort surviving_bytes", 2, "leaked_bytes");
  stal_test_cli_fails ("allocations in.folded", 1, "records no allocations");
}

STAL_TEST (hotspots_tell_the_patterns_apart)
{
  static const char *const expected[][3] = { { "\"leak\"", "11", "500000" },
                                             { "\"peak\"", "30", "8388608" },
                                             { "\"churn\"", "10", "1049076000" },
                                             { "\"growth\"", "20", "41932800" } };

  write_heap ("heap", 500);
  json_object *root = stal_test_cli_json ("hotspots heap");
  json_object *rows = json_object_object_get (root, "hotspots");
  ck_assert_uint_eq (json_object_array_length (rows), G_N_ELEMENTS (expected));
  for (gsize i = 0; i < G_N_ELEMENTS (expected); i++)
    {
      EXPECT (json_object_array_get_idx (rows, i), "/pattern", expected[i][0]);
      EXPECT (json_object_array_get_idx (rows, i), "/lines/0/line", expected[i][1]);
      EXPECT (json_object_array_get_idx (rows, i), "/total", expected[i][2]);
    }
  json_object_put (root);

  g_autofree char *findings = stal_test_cli_output ("findings heap");
  ck_assert_ptr_nonnull (strstr (findings, "of the bytes never freed"));
}

STAL_TEST (one_more_leaked_block_is_no_noise)
{
  write_heap ("before", 500);
  write_heap ("after", 501);
  g_auto (StalCliRun) same =
      stal_test_run_cli ("compare before before --measure leaked-bytes --fail-above 0.1%", NULL);
  g_auto (StalCliRun) more =
      stal_test_run_cli ("compare before after --measure leaked-bytes --fail-above 0.1%", NULL);
  ck_assert_int_eq (same.status, 0);
  ck_assert_int_eq (more.status, 3);
}

STAL_TEST (a_buffer_that_grows_by_a_fixed_step_is_growth)
{
  g_autoptr (GString) text = g_string_new (code);

  for (int step = 1; step <= 300; step++)
    g_string_append_printf (text, "a %x 3\n+ %x\n- %x\n", 70 * step, 2 + step, 2 + step);
  stal_scratch_write ("heap", text->str, -1);
  json_object *root = stal_test_cli_json ("hotspots heap");
  EXPECT (root, "/hotspots/0/pattern", "\"growth\"");
  EXPECT (root, "/hotspots/0/confidence", "\"suspected\"");
  json_object_put (root);
}

STAL_TEST (a_comparison_leads_with_the_figure_that_changed)
{
  write_heap ("old", 500);
  write_heap ("new", 5);
  g_autofree char *text = stal_test_cli_output ("compare old new --measure peak-bytes");

  ck_assert_msg (g_str_has_prefix (text, "100× less: "), "%s", text);
  stal_assert_contains (text, "(leaked-bytes)");
  stal_assert_contains (text, "\nNo change: ");
}
