#include "support/cli.h"
#include "support/scratch.h"
#include "support/test.h"

#define EVENT                                                                                      \
  "{\"cat\":\"node,node.async_hooks\",\"pid\":1,\"tid\":1,\"name\":\"%s\",\"id\":\"0x%x\","

/* Synthetic: a timer makes four look-ups, which live for 10 µs each. */
static void
write_fan_out (void)
{
  g_autoptr (GString) text = g_string_new ("[");

  for (int id = 2; id <= 6; id++)
    {
      const char *name = id == 2 ? "Timeout" : "GETADDRINFOREQWRAP";
      g_string_append_printf (
          text,
          EVENT "\"ph\":\"b\",\"ts\":%d,\"args\":{\"data\":{\"executionAsyncId\":%d}}}," EVENT
                "\"ph\":\"e\",\"ts\":%d}%s",
          name, id, id, id == 2 ? 0 : 2, name, id, id + 10, id == 6 ? "]" : ",");
    }
  stal_scratch_write ("in.json", text->str, -1);
}

STAL_TEST (the_forest_as_text_adds_up_a_fold)
{
  write_fan_out ();
  g_autofree char *out = stal_test_cli_output ("tasks --forest in.json");

  ck_assert_msg (g_regex_match_simple (
                     "\nTimeout +2 +10.00 µs.*\n 4 × GETADDRINFOREQWRAP +40.00 µs.*\n$", out, 0, 0),
                 "%s", out);
}

STAL_TEST (the_forest_as_json_lists_every_task)
{
  write_fan_out ();
  json_object *root = stal_test_cli_json ("tasks --forest in.json");

  ck_assert_str_eq (stal_test_json_at (root, "/tasks/0/depth"), "0");
  ck_assert_str_eq (stal_test_json_at (root, "/tasks/4/id"), "6");
  ck_assert_str_eq (stal_test_json_at (root, "/tasks/4/depth"), "1");
  ck_assert_str_eq (stal_test_json_at (root, "/tasks/4/parent"), "2");
  ck_assert_str_eq (stal_test_json_at (root, "/tasks/4/fold"), "\"GETADDRINFOREQWRAP\"");
  ck_assert_str_eq (stal_test_json_at (root, "/tasks/4/total_ns"), "10000");
  json_object_put (root);
}
