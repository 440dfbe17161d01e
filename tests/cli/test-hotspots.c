#include "support/cli.h"
#include "support/scratch.h"
#include "support/test.h"

static void
write_synthetic_profile (void)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (int i = 0; i < 100; i++)
    g_string_append_printf (
        text, "app 1/1 1.%03d000: 1000000 cpu-clock:\n%s\t%x %s (/home/app)\n\n", i,
        i < 75 ? "\t20 malloc (/usr/lib/libc.so.6)\n" : "", 16 + i, i < 75 ? "parse" : "hash");
  stal_scratch_write ("in.perf", text->str, -1);
}

STAL_TEST (hotspots_in_json_have_verdicts_figures_and_advice)
{
  write_synthetic_profile ();
  json_object *root = stal_test_cli_json ("hotspots in.perf");

  ck_assert_str_eq (stal_test_json_at (root, "/hotspots/0/function"), "\"parse\"");
  ck_assert_str_eq (stal_test_json_at (root, "/hotspots/0/class"), "\"allocation\"");
  ck_assert_str_eq (stal_test_json_at (root, "/hotspots/0/max_gain"), "4");
  ck_assert_str_eq (stal_test_json_at (root, "/hotspots/0/costs/allocation"), "75000000");
  ck_assert_str_eq (stal_test_json_at (root, "/not_judged/0"), "\"lock\"");
  stal_assert_contains (stal_test_json_at (root, "/hotspots/0/evidence/0"), "malloc");
  stal_assert_contains (stal_test_json_at (root, "/advice/0/command"), "--switch-events");
  json_object_put (root);
}

STAL_TEST (hotspots_follow_the_range_in_text_and_csv)
{
  write_synthetic_profile ();
  g_autofree char *text = stal_test_cli_output ("hotspots in.perf --from 75ms");
  g_auto (StalCliRun) csv = stal_test_run_cli ("hotspots in.perf --from 75ms --format csv", NULL);

  stal_assert_contains (text, "1. hash: CPU (Likely)");
  stal_assert_contains (csv.out, "\n1,hash,cpu,likely,25000000,100.0000,,,inf,user,");
  stal_assert_contains (csv.err, "Locks are not judged");
}

STAL_TEST (hotspots_give_their_lines_and_calls)
{
  g_autoptr (GString) profile = g_string_new (NULL);

  for (int i = 0; i < 100; i++)
    g_string_append_printf (
        profile,
        "app 1/1 1.%03d000: 1000000 cpu-clock:\n\t20 qsort (/usr/lib/libc.so.6)\n"
        "  msort.c:9\n\t30 rank (/home/app)\n  rank.c:2\n\n",
        i);
  stal_scratch_write ("rank.c", "{\n  qsort (all, n, size, compare);\n}\n", -1);
  stal_scratch_write ("in.perf", profile->str, -1);
  json_object *root = stal_test_cli_json ("hotspots in.perf");
  g_autofree char *text = stal_test_cli_output ("hotspots in.perf");

  ck_assert_str_eq (stal_test_json_at (root, "/basis"), "\"time-lost\"");
  ck_assert_str_eq (stal_test_json_at (root, "/hotspots/0/lines/0/path"), "\"rank.c\"");
  ck_assert_str_eq (stal_test_json_at (root, "/hotspots/0/lines/0/line"), "2");
  ck_assert_str_eq (stal_test_json_at (root, "/hotspots/0/calls/0/function"), "\"qsort\"");
  stal_assert_contains (text, "   rank.c:2 (100.0%)\n       qsort (all, n, size, compare);\n");
  stal_assert_contains (text, "- Sort once");
  json_object_put (root);
}
