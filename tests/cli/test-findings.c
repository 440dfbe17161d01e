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
