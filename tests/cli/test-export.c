#include "support/cli.h"
#include "support/scratch.h"
#include "support/test.h"

#include <zlib.h>

/* Synthetic: two threads, an inlined frame, and a function that calls from two lines. */
static const char samples[] = "app 1/1 5.000000: 1000001 cpu-clock:\n"
                              "\t1 step+0x1 (inlined)\n  step.h:3\n"
                              "\t1 work+0x1 (/opt/libwork.so)\n  work.c:7\n"
                              "\t2 main+0x1 (/opt/app)\n  main.c:10\n\n"
                              "app 1/1 5.002000: 30 cpu-clock:\n"
                              "\t3 work+0x3 (/opt/libwork.so)\n  work.c:8\n"
                              "\t4 main+0x3 (/opt/app)\n  main.c:11\n\n"
                              "pool 1/2 5.004000: 500 cpu-clock:\n"
                              "\t5 say\"hi\\+0x1 (/opt/app)\n\n";

static json_object *
export_json (const char *arguments)
{
  g_autofree char *command = g_strconcat ("export -o out.json.gz ", arguments, NULL);
  static char text[65536];

  g_free (stal_test_cli_output (command));
  gzFile file = gzopen (stal_scratch_path ("out.json.gz"), "rb");
  int length = gzread (file, text, sizeof text - 1);
  ck_assert (length > 0 && !gzdirect (file));
  gzclose (file);
  text[length] = '\0';
  return json_tokener_parse (text);
}

static void
assert_at (json_object *root, const char *pointer, const char *expected)
{
  json_object *wanted = json_tokener_parse (expected), *found = NULL;

  json_pointer_get (root, pointer, &found);
  ck_assert_str_eq (json_object_to_json_string (found), json_object_to_json_string (wanted));
  json_object_put (wanted);
}

STAL_TEST (an_export_has_lines_inlined_frames_threads_and_times)
{
  stal_scratch_write ("in.perf", samples, -1);
  json_object *root = export_json ("in.perf");
  assert_at (root, "/threads/0/frameTable/line", "[10,7,3,11,8]");
  assert_at (root, "/threads/0/frameTable/inlineDepth", "[0,0,1,0,0]");
  assert_at (root, "/threads/0/samples/weight/0", "1.000001");
  assert_at (root, "/threads/0/samples/time", "[0,2]");
  assert_at (root, "/threads/1/name", "'pool'");
  assert_at (root, "/libs/1/path", "'/opt/libwork.so'");
  json_object_put (root);
}

STAL_TEST (an_export_holds_nothing_outside_the_selection)
{
  stal_scratch_write ("in.perf", samples, -1);
  json_object *root = export_json ("in.perf --from 3ms");
  assert_at (root, "/threads/0/samples/time", "[4]");
  ck_assert_ptr_null (strstr (json_object_to_json_string (root), "work"));
  json_object_put (root);
}

STAL_TEST (an_export_shortens_home_folders)
{
  stal_scratch_write ("in.folded",
                      "a /home/ann/a;b file:///Users/ann.lee/b;c /root/c;d /srv/people/ann/d;"
                      "e C:\\Users\\Ann Lee\\e;f /var/home/ann;app/home/view;/rootfs/g 1\n",
                      -1);
  g_setenv ("HOME", "/srv/people/ann/", TRUE);
  json_object *root = export_json ("in.folded");
  assert_at (root, "/threads/0/stringArray",
             "['a ~/a','b file://~/b','c ~/c','d ~/d','e ~\\\\e','f ~','app/home/view',"
             "'/rootfs/g']");
  json_object_put (root);
}

STAL_TEST (an_export_refuses_to_be_empty_or_to_replace_the_trace)
{
  stal_scratch_write ("in.perf", samples, -1);
  stal_test_cli_fails ("export in.perf", 2, "-o FILE.json.gz");
  stal_test_cli_fails ("export in.perf -o ./in.perf", 2, "would replace the trace");
  stal_test_cli_fails ("export in.perf -o out.json.gz --from 1ms --to 1.5ms", 1, "No samples");
}

STAL_TEST (an_export_reads_back_as_the_same_call_tree)
{
  static const char *const inputs[] = {
    samples,
    "main;a 1.5\nmain;b 2\n",
    "[{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"name\":\"a\",\"ts\":0,\"dur\":9},"
    "{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"name\":\"b\",\"ts\":1,\"dur\":2.001}]",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (inputs); i++)
    {
      stal_scratch_write ("in", inputs[i], -1);
      g_free (stal_test_cli_output ("export in -o out.json.gz"));
      g_autofree char *before = stal_test_cli_output ("tree in --format folded");
      g_autofree char *after = stal_test_cli_output ("tree out.json.gz --format folded");
      ck_assert_str_eq (after, before);
    }
}

STAL_TEST (a_critical_path_is_exported)
{
  stal_scratch_write ("in.perf",
                      "a 1/1 [0] 5.000000: sched:sched_switch: prev_comm=a prev_pid=1 prev_prio=1 "
                      "prev_state=S ==> next_comm=b next_pid=2 next_prio=1\n"
                      "b 1/2 [0] 5.002000: sched:sched_waking: comm=a pid=1 prio=1 target_cpu=000\n"
                      "b 1/2 [0] 5.003000: sched:sched_switch: prev_comm=b prev_pid=2 prev_prio=1 "
                      "prev_state=S ==> next_comm=a next_pid=1 next_prio=1\n",
                      -1);
  g_free (stal_test_cli_output ("export in.perf --measure critical-path -o out.json.gz"));
  g_autofree char *before =
      stal_test_cli_output ("tree in.perf --measure critical-path --format folded");
  g_autofree char *after = stal_test_cli_output ("tree out.json.gz --format folded");
  ck_assert_str_eq (after, before);
}

STAL_TEST (exported_cpu_time_has_hotspots)
{
  stal_scratch_write ("in.perf", samples, -1);
  g_free (stal_test_cli_output ("export in.perf -o out.json.gz"));
  g_autofree char *before = stal_test_cli_output ("hotspots in.perf --format csv");
  g_autofree char *after = stal_test_cli_output ("hotspots out.json.gz --format csv");
  ck_assert_str_eq (after, before);
}
