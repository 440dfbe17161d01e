#include "support/cli.h"
#include "support/scratch.h"
#include "support/test.h"

/* Synthetic: for 1 ms each, `hot` has three samples for each one of a function without a name. */
static void
write_samples (int n_rounds)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (int i = 0; i < 4 * n_rounds; i++)
    g_string_append_printf (text, "app 1/1 5.%03d000: 1000000 cpu-clock:\n\t%s (/opt/app)\n\n", i,
                            i % 4 ? "1000 hot+0x1" : "2000 [unknown]");
  stal_scratch_write ("in.perf", text->str, -1);
}

static void
assert_holds (json_object *root, const char *pointer, const char *part)
{
  const char *text = stal_test_json_at (root, pointer);

  ck_assert_msg (strstr (text, part), "%s is %s", pointer, text);
}

STAL_TEST (findings_name_the_first_hotspot_and_the_share_with_symbols)
{
  write_samples (20);
  json_object *root = stal_test_cli_json ("findings in.perf");
  assert_holds (root, "/quality", "80 samples. 75.0% of it is in functions with names.");
  assert_holds (root, "/findings/0/page", "hotspots");
  assert_holds (root, "/findings/0/text", "75.0% of the time lost (60.00 ms) goes to hot.");
  json_object_put (root);
}

STAL_TEST (findings_judge_no_hotspot_from_few_samples)
{
  write_samples (2);
  json_object *root = stal_test_cli_json ("findings in.perf");
  assert_holds (root, "/quality", "too few samples");
  assert_holds (root, "/findings/0/page", "top-functions");
  assert_holds (root, "/findings/0/function", "hot");
  json_object_put (root);
}

STAL_TEST (findings_lead_to_the_slowest_interval_in_the_range)
{
  stal_scratch_write ("in.json",
                      "[{\"ph\":\"b\",\"cat\":\"c\",\"name\":\"get\",\"id\":1,\"pid\":1,\"ts\":0},"
                      "{\"ph\":\"e\",\"cat\":\"c\",\"name\":\"get\",\"id\":1,\"pid\":1,\"ts\":10},"
                      "{\"ph\":\"b\",\"cat\":\"c\",\"name\":\"get\",\"id\":2,\"pid\":1,\"ts\":70},"
                      "{\"ph\":\"e\",\"cat\":\"c\",\"name\":\"get\",\"id\":2,\"pid\":1,\"ts\":99}]",
                      -1);
  json_object *root = stal_test_cli_json ("findings in.json");
  assert_holds (root, "/findings/0/text", "“get” occurs 2 times");
  ck_assert_str_eq (stal_test_json_at (root, "/findings/0/start_ns"), "70000");
  json_object_put (root);
  root = stal_test_cli_json ("findings in.json --to 50us");
  ck_assert_str_eq (stal_test_json_at (root, "/findings/0/start_ns"), "0");
  json_object_put (root);
}

STAL_TEST (findings_describe_a_trace_of_counters)
{
  stal_scratch_write ("in.json",
                      "[{\"ph\":\"C\",\"name\":\"queue\",\"pid\":1,\"ts\":0,\"args\":{\"n\":2}},"
                      "{\"ph\":\"C\",\"name\":\"queue\",\"pid\":1,\"ts\":9,\"args\":{\"n\":7}}]",
                      -1);
  json_object *root = stal_test_cli_json ("findings in.json");
  assert_holds (root, "/quality", "no samples or calls");
  assert_holds (root, "/findings/0/text", "between 2 and 7");
  json_object_put (root);
}

#define COLUMN(mnemonic, type)                                                                     \
  "<col><mnemonic>" mnemonic "</mnemonic><engineering-type>" type "</engineering-type></col>"

/* Synthetic: a table of rows “START DURATION PID CELLS”, in milliseconds. */
static void
write_table (const char *schema, const char *columns, const char *const *rows)
{
  g_autoptr (GString) xml = g_string_new (NULL);

  g_string_printf (xml, "<trace-query-result><node><schema name='%s'>%s%s</schema>", schema,
                   COLUMN ("start", "start-time") COLUMN ("duration", "duration")
                       COLUMN ("process", "process"),
                   columns);
  for (; *rows; rows++)
    {
      g_auto (GStrv) cells = g_strsplit (*rows, " ", 4);
      g_string_append_printf (xml,
                              "<row><start-time>%s000000</start-time><duration>%s000000</duration>"
                              "<process fmt='app (%s)'><pid>%s</pid></process>%s</row>",
                              cells[0], cells[1], cells[2], cells[2], cells[3]);
    }
  g_string_append (xml, "</node></trace-query-result>");
  stal_scratch_write ("in.xml", xml->str, -1);
}

STAL_TEST (findings_name_the_processes_with_most_cpu_and_memory)
{
#define USE(cpu, bytes) "<percent>" cpu "</percent><size-in-bytes>" bytes "</size-in-bytes>"
  write_table ("monitor",
               COLUMN ("cpu-percent", "percent")
                   COLUMN ("memory-physical-footprint", "size-in-bytes"),
               (const char *[]){ "1 999 1 " USE ("10.0", "9000000"),
                                 "1000 1000 1 " USE ("30.0", "1"), "1 999 2 " USE ("80.0", "2000"),
                                 "1000 1000 2 " USE ("20.0", "2000"), NULL });
  json_object *root = stal_test_cli_json ("findings in.xml");
  assert_holds (root, "/findings/0/text", "app (2) used the most CPU: 50.0% of a core");
  assert_holds (root, "/findings/1/text", "app (1) used the most memory: 9.00 MB");
  json_object_put (root);
  root = stal_test_cli_json ("findings in.xml --from 1s");
  assert_holds (root, "/findings/0/text", "app (1) used the most CPU: 30.0% of a core");
  assert_holds (root, "/findings/1/text", "app (2) used the most memory: 2.00 kB");
  json_object_put (root);
}

STAL_TEST (findings_pass_over_idle_states_and_bare_numbers)
{
  write_table ("states", COLUMN ("state", "string"),
               (const char *[]){ "1 9 1 <string>Idle</string>", "10 8 1 <string>0.0</string>",
                                 "20 2 1 <string>Active</string>", NULL });
  json_object *root = stal_test_cli_json ("findings in.xml");
  assert_holds (root, "/findings/0/text", "“Active” lasts 2.00 ms");
  json_object_put (root);
}

STAL_TEST (the_hitch_ratio_is_hitch_time_over_the_selected_time)
{
  write_table ("hitches", "", (const char *[]){ "100 30 1 ", "1990 10 1 ", NULL });
  json_object *root = stal_test_cli_json ("frames in.xml");
  ck_assert_double_eq (
      g_ascii_strtod (stal_test_json_at (root, "/summary/hitch_ms_per_second"), NULL), 20);
  json_object_put (root);
  root = stal_test_cli_json ("findings in.xml");
  assert_holds (root, "/findings/0/text", "The hitch ratio is 20.0 ms/s.");
  json_object_put (root);
  root = stal_test_cli_json ("frames in.xml --from 120ms --to 1120ms");
  ck_assert_double_eq (
      g_ascii_strtod (stal_test_json_at (root, "/summary/hitch_ms_per_second"), NULL), 10);
  json_object_put (root);
}

STAL_TEST (findings_pass_over_an_idle_runtime_in_the_share_with_symbols)
{
  stal_scratch_write (
      "in.cpuprofile",
      "{\"nodes\":[{\"id\":1,\"callFrame\":{\"functionName\":\"(root)\"},\"children\":[2,3]},"
      "{\"id\":2,\"callFrame\":{\"functionName\":\"(idle)\"}},{\"id\":3,\"callFrame\":{"
      "\"functionName\":\"f\"}}],"
      "\"startTime\":0,\"endTime\":40,\"samples\":[2,2,3],\"timeDeltas\":[10,10,10]}",
      -1);
  json_object *root = stal_test_cli_json ("findings in.cpuprofile");
  assert_holds (root, "/quality", "CPU Time: ");
  assert_holds (root, "/quality", "All of it is in functions with names.");
  json_object_put (root);
}

STAL_TEST (findings_name_the_binary_where_functions_have_no_names)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (int i = 0; i < 40; i++)
    g_string_append_printf (text, "app 1/1 5.%03d000: 1000000 cpu-clock:\n\t%x [unknown] (%s)\n\n",
                            i, 4096 + i, i % 4 ? "/opt/app" : "/opt/libz.so");
  stal_scratch_write ("in.perf", text->str, -1);
  json_object *root = stal_test_cli_json ("findings in.perf");
  assert_holds (root, "/findings/0/page", "libraries");
  assert_holds (root, "/findings/0/text", "75.0% of CPU Time (30.00 ms) is in app itself.");
  json_object_put (root);
}
