#include "support/cli.h"
#include "support/scratch.h"
#include "support/test.h"

/* A synthetic Chromium trace: three frames, of which the second has @state and a commit of
 * @commit_us. */
static void
write_trace (const char *name, const char *state, int commit_us)
{
  g_autoptr (GString) text = g_string_new ("[");

  for (int i = 0; i < 3; i++)
    {
      const int times[] = { 0, 0, i == 1 ? commit_us : 1000, i == 1 ? 30000 : 10000 };
      for (int event = 0; event < 4; event++)
        g_string_append_printf (
            text,
            "%s{'cat':'cc','pid':7,'ph':'%c','name':'%s','id2':{'local':'%d'},'ts':%d,"
            "'args':{'frame_reporter':{'frame_sequence':%d,'state':'STATE_%s','affects_smoothness':"
            "true}}}",
            text->len > 1 ? "," : "", "bbee"[event], event % 3 ? "Commit" : "PipelineReporter", i,
            i * 40000 + times[event], i + 1, i == 1 ? state : "PRESENTED_ALL");
    }
  g_string_append_c (text, ']');
  stal_scratch_write (name, g_strdelimit (text->str, "'", '"'), -1);
}

STAL_TEST (frames_have_the_documented_keys_and_a_cause)
{
  write_trace ("slow.json", "DROPPED", 25000);
  json_object *root = stal_test_cli_json ("frames slow.json --rate 50 --process 7");

  ck_assert_str_eq (stal_test_json_at (root, "/stages/Commit/total_ns"), "27000000");
  ck_assert_str_eq (stal_test_json_at (root, "/summary/budget_source"), "\"assumed\"");
  ck_assert_str_eq (stal_test_json_at (root, "/frames/0/displayed_ns"), "10000000");
  ck_assert_str_eq (stal_test_json_at (root, "/frames/1/process"), "7");
  ck_assert_str_eq (stal_test_json_at (root, "/frames/1/missed"), "true");
  stal_assert_contains (stal_test_json_at (root, "/frames/1/cause"),
                        "Commit took 25.00 ms of a 20.00 ms budget");
  json_object_put (root);
  g_autofree char *text = stal_test_cli_output ("frames slow.json --from 50ms");
  stal_assert_contains (text, "No frame missed");
}

STAL_TEST (frames_are_compared_with_a_baseline)
{
  write_trace ("slow.json", "DROPPED", 25000);
  write_trace ("fast.json", "PRESENTED_ALL", 1000);
  g_autofree char *csv =
      stal_test_cli_output ("frames fast.json --baseline slow.json --format csv");

  stal_assert_contains (csv, "missed,Missed,1,0,-1");
  stal_assert_contains (csv, "Commit per frame,9000000,1000000,-8000000");
}

STAL_TEST (frames_refuses_with_a_next_step)
{
  write_trace ("slow.json", "DROPPED", 25000);
  stal_scratch_write ("plain.json", "[{\"ph\":\"X\",\"name\":\"a\",\"ts\":0,\"dur\":1}]", -1);
  stal_test_cli_fails ("frames plain.json", 1, "Metal System Trace");
  stal_test_cli_fails ("frames slow.json --rate 0", 2, "--rate takes");
  stal_test_cli_fails ("frames slow.json --process 8", 2, "has frames");
}
