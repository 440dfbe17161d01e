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

/* A synthetic Chromium trace: the browser shows two frames, and a page one, whose 48 ms on the main
 * thread hold @work. */
static void
write_page (const char *work)
{
  g_autoptr (GString) text =
      g_string_new ("[{'ph':'M','pid':1,'name':'process_name','args':{'name':'Browser'}},"
                    "{'ph':'I','pid':7,'tid':8,'name':'BeginMainThreadFrame','ts':0},"
                    "{'ph':'I','pid':7,'tid':9,'name':'BeginFrame','ts':0},"
                    "{'ph':'I','pid':7,'tid':9,'name':'BeginFrame','ts':16000},"
                    "{'ph':'X','pid':7,'tid':9,'name':'Elsewhere','ts':0,'dur':48000},"
                    "{'ph':'X','pid':7,'tid':8,'name':'RunTask','ts':0,'dur':48000},");

  g_string_append (text, work);
  for (int i = 0; i < 3; i++)
    for (int event = 0; event < 4; event++)
      g_string_append_printf (
          text,
          ",{'cat':'cc','pid':%d,'ph':'%c','name':'%s','id2':{'local':'%d'},'ts':%d,"
          "'args':{'frame_reporter':{'frame_sequence':%d,'state':'STATE_PRESENTED_ALL'}}}",
          i ? 1 : 7, "bbee"[event], event % 3 ? "SendBeginMainFrameToCommit" : "PipelineReporter",
          i,
          i * 16000 + (event < 2 ? 0
                       : i       ? 1000
                                 : 48000),
          i + 1);
  g_string_append_c (text, ']');
  stal_scratch_write ("page.json", g_strdelimit (text->str, "'", '"'), -1);
}

#define CALL(name, start, length, args)                                                            \
  "{'ph':'X','pid':7,'tid':8,'name':'" name "','ts':" #start ",'dur':" #length ",'args':{" args "}}"

STAL_TEST (a_frame_with_a_long_script_is_late_and_names_the_function)
{
  write_page (CALL ("FunctionCall", 1000, 45000,
                    "'data':{'functionName':'draw','url':'file:///a/b.js?c/d','lineNumber':9}"));
  json_object *root = stal_test_cli_json ("frames page.json");

  ck_assert_str_eq (stal_test_json_at (root, "/frames/0/outcome"), "\"late\"");
  stal_assert_contains (stal_test_json_at (root, "/frames/0/cause"),
                        "“draw (b.js:9)” ran for 45.00 ms");
  ck_assert_str_eq (stal_test_json_at (root, "/frames/1/outcome"), "\"on-time\"");
  json_object_put (root);
  g_autofree char *text = stal_test_cli_output ("frames page.json");
  stal_assert_contains (text, "The longest work was “draw (b.js:9)” for 1 of them.");
}

STAL_TEST (short_calls_of_one_name_add_up_to_the_longest_work)
{
  write_page (CALL ("Layout", 0, 10000, "") "," CALL ("Paint", 10000, 15000,
                                                      "") "," CALL ("Layout", 30000, 10000, ""));
  g_autofree char *text = stal_test_cli_output ("frames page.json");

  stal_assert_contains (text, "“Layout” ran for 20.00 ms");
}
