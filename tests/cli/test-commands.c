#include "config.h"

#include "support/cli.h"
#include "support/scratch.h"
#include "support/test.h"

#define MAIN "\t1000 main+0x1 (/opt/app)\n\n"

/* Synthetic `perf script` text. */
static const char recording[] =
    "app 10/10 5.000000: 1000000 cpu-clock:\n"
    "\t3000 inner+0x1 (/usr/lib/libz.so)\n"
    "\t2000 inflate+0x1 (/usr/lib/libz.so)\n" MAIN "worker 10/11 5.001000: 2000000 cpu-clock:\n"
    "\t4000 a;b\033c+0x1 (/opt/app)\n" MAIN "other 20/20 5.002000: 4000000 cpu-clock:\n" MAIN
    "app 10/10 5.003000: 7 page-faults:\n" MAIN;

#define INFLATING "main;inflate;inner 1000000\n"
#define WORKING "main;a:b�c 2000000\n"
#define OTHER "main 4000000\n"

static void
write_recording (void)
{
  stal_scratch_write ("in.perf", recording, -1);
}

static char *
fold (const char *options)
{
  g_autofree char *arguments = g_strconcat ("tree in.perf --format folded ", options, NULL);

  write_recording ();
  return stal_test_cli_output (arguments);
}

static void
assert_json (const char *arguments, const char *const (*expected)[2])
{
  write_recording ();
  json_object *root = stal_test_cli_json (arguments);

  for (; (*expected)[0]; expected++)
    ck_assert_str_eq (stal_test_json_at (root, (*expected)[0]), (*expected)[1]);
  json_object_put (root);
}

STAL_TEST (info_has_the_documented_keys)
{
  static const char *const expected[][2] = {
    { "/runs", "[1]" },
    { "/duration_ns", "3000000" },
    { "/samples", "4" },
    { "/slices", "0" },
    { "/tasks", "0" },
    { "/frames", "0" },
    { "/processes", "2" },
    { "/threads", "3" },
    { "/warnings", "[]" },
    { "/default_measure", "\"cpu-clock\"" },
    { "/measures/0/total", "7000000" },
    { "/measures/1/name", "\"page-faults\"" },
    { "/measures/1/unit", "\"count\"" },
    { NULL },
  };

  assert_json ("info in.perf", expected);
}

STAL_TEST (top_has_the_documented_keys)
{
  static const char *const expected[][2] = {
    { "/total", "7000000" },
    { "/functions/0/name", "\"main\"" },
    { "/functions/0/library", "\"app\"" },
    { "/functions/0/self", "4000000" },
    { "/functions/0/total", "7000000" },
    { "/functions/1/name", "\"a;b\\u001bc\"" },
    { "/functions/3/library", "\"libz.so\"" },
    { NULL },
  };

  assert_json ("top in.perf", expected);
}

STAL_TEST (tree_lists_its_nodes_depth_first)
{
  static const char *const expected[][2] = {
    { "/nodes/0/depth", "0" }, { "/nodes/3/depth", "2" }, { "/nodes/3/name", "\"inner\"" }, { NULL }
  };

  assert_json ("tree in.perf", expected);
  stal_assert_taken_str (stal_test_cli_output ("tree in.perf --to 1ms --format csv"),
                         "total,percent,self,name,library,depth,samples\n"
                         "1000000,100.0000,0,main,app,0,1\n"
                         "1000000,100.0000,0,inflate,libz.so,1,1\n"
                         "1000000,100.0000,1000000,inner,libz.so,2,1\n");
}

STAL_TEST (text_says_what_it_covers_and_holds_no_escapes)
{
  write_recording ();
  g_autofree char *out = stal_test_cli_output ("tree in.perf --process 10");

  stal_assert_contains (out, "cpu-clock: 3.00 ms of 7.00 ms shown");
  stal_assert_contains (out, " a;b�c ");
}

STAL_TEST (options_select_and_flatten)
{
  stal_assert_taken_str (fold (""), OTHER WORKING INFLATING);
  stal_assert_taken_str (fold ("--from 1ms --to=2ms"), WORKING);
  stal_assert_taken_str (fold ("--from 1s"), "");
  stal_assert_taken_str (fold ("--measure page-faults"), "main 7\n");
  stal_assert_taken_str (fold ("--run 1 --process other"), OTHER);
  stal_assert_taken_str (fold ("--thread worker --thread 0x14"), OTHER WORKING);
  stal_assert_taken_str (fold ("--process 10 --thread 10"), INFLATING);
  stal_assert_taken_str (fold ("--boundary-frames libz.so"),
                         OTHER WORKING "main;inflate 1000000\n");
}

STAL_TEST (a_dash_reads_standard_input)
{
  g_auto (StalCliRun) run = stal_test_run_cli ("tree - --format folded", recording);

  ck_assert_int_eq (run.status, 0);
  ck_assert_str_eq (run.out, OTHER WORKING INFLATING);
  ck_assert_str_eq (run.err, "");
}

STAL_TEST (damage_is_a_warning_beside_the_result)
{
  g_autofree char *damaged = g_strconcat (recording, "not a sample at all\n\n", NULL);
  g_auto (StalCliRun) run = stal_test_run_cli ("tree - --format folded", damaged);

  ck_assert_int_eq (run.status, 0);
  ck_assert_str_eq (run.out, OTHER WORKING INFLATING);
  stal_assert_contains (run.err, "warning: ");
}

STAL_TEST (unusable_input_ends_with_1_and_names_the_file)
{
  stal_scratch_write ("empty", "", 0);
  stal_scratch_write ("noise", "\001\000\377\376 noise", 10);
  stal_test_cli_fails ("info missing", 1, "missing: ");
  stal_test_cli_fails ("top empty", 1, "empty: ");
  stal_test_cli_fails ("tree noise --format json", 1, "noise: ");
  stal_test_cli_fails ("tree -", 1, "stalactite-cli: ");
  stal_test_cli_fails ("info 'caf\351\360'", 1, "caf");
}

STAL_TEST (a_wrong_call_ends_with_2_and_says_why)
{
  static const char *const calls[][2] = {
    { "", "Usage:" },
    { "tre in.perf", "are: “tree”" },
    { "tree", "Name a file" },
    { "tree in.perf --bogus", "--bogus" },
    { "top in.perf --format folded", "no format “folded”" },
    { "top in.perf --from 5", "with its unit" },
    { "top in.perf --from 2s --to 1s", "later than" },
    { "top in.perf --run 0", "--run takes" },
    { "top in.perf --run 2", "no run 2" },
    { "top in.perf --measure faults", "are: “page-faults”" },
    { "top in.perf --process othr", "are: “other”" },
    { "top in.perf --process 20 --thread worker", "no thread “worker”" },
    { "top in.perf --boundary-frames libz", "are: “libz.so”" },
    { "top in.perf --thread ''", "no thread" },
    { "top in.perf --measure 'caf\351'", "no measure" },
    { "flame in.perf", "-o FILE.svg" },
    { "flame in.perf -o out.jpg", "-o FILE.svg" },
    { "flame in.perf -o out.png --width 1", "--width takes" },
  };

  write_recording ();
  for (gsize i = 0; i < G_N_ELEMENTS (calls); i++)
    stal_test_cli_fails (calls[i][0], 2, calls[i][1]);
}

STAL_TEST (help_and_version_need_no_file)
{
  g_autofree char *commands = stal_test_cli_output ("--help");
  g_autofree char *options = stal_test_cli_output ("tree --help");

  stal_assert_contains (commands, "  flame ");
  stal_assert_contains (options, "--boundary-frames");
  stal_assert_taken_str (stal_test_cli_output ("--version"), "stalactite-cli " STAL_VERSION "\n");
}

STAL_TEST (flame_writes_a_picture_but_never_over_its_input)
{
  g_autofree char *svg = NULL;

  stal_scratch_write ("in.svg", recording, -1);
  stal_test_cli_fails ("flame in.svg -o ./in.svg", 2, "would replace the trace");
  stal_test_cli_fails ("flame in.svg -o missing/out.svg", 1, "missing/out.svg");
  stal_assert_taken_str (stal_test_cli_output ("flame in.svg -o out.svg --width 640 --dark"), "");
  ck_assert (g_file_get_contents (stal_scratch_path ("out.svg"), &svg, NULL, NULL));
  stal_assert_contains (svg, "viewBox=\"0 0 640 ");
}
