#include "../import/instruments/exports.h"
#include "support/cli.h"
#include "support/scratch.h"
#include "support/test.h"

#define TABLE(name, columns, rows) NODE (1, 1, "<schema name='" name "'>" columns "</schema>" rows)
#define SPAN(start, duration)                                                                      \
  "<row><start-time>" #start "</start-time><duration>" #duration "</duration></row>"

static void
write_values (const char *rows)
{
  g_autofree char *text =
      g_strdup_printf (EXPORT (TABLE ("values", COLUMN ("v", "any"), "%s")), rows);

  stal_scratch_write ("values.xml", text, -1);
}

static void
assert_output (const char *arguments, const char *expected)
{
  g_autofree char *output = stal_test_cli_output (arguments);

  ck_assert_str_eq (output, expected);
}

STAL_TEST (cells_keep_their_exact_values)
{
  static const char *const cases[][2] = {
    { "<uint64 fmt='0xff…'>18446744073709551615</uint64>", "18446744073709551615" },
    { "<int64>-9223372036854775808</int64>", "-9223372036854775808" },
    { "<uint64>18446744073709551616</uint64>", "\"18446744073709551616\"" },
    { "<uint32 fmt='1,848'> 1848 </uint32>", "1848" },
    { "<ratio>0.30000000000000004</ratio>", "0.30000000000000004" },
    { "<duration fmt='1.50 µs'>1501</duration>", "1501" },
    { "<string>12</string>", "\"12\"" },
    { "<string>caf\xe9</string>", "\"café\"" },
    { "<sentinel/>", "null" },
    { "<process fmt='app (7)'><pid>7</pid></process>", "\"app (7)\"" },
    { "<narrative><string>took</string><duration fmt='2 ms'>2000000</duration></narrative>",
      "\"took 2 ms\"" },
    { "<backtrace><frame name='leaf'/><frame name='main'/></backtrace>", "\"leaf ← main\"" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *row = g_strdup_printf ("<row>%s</row>", cases[i][0]);
      write_values (row);
      json_object *root = stal_test_cli_json ("table values.xml values");
      ck_assert_str_eq (stal_test_json_at (root, "/rows/0/v"), cases[i][1]);
      json_object_put (root);
    }
}

STAL_TEST (people_see_labels_and_scripts_numbers)
{
  write_values ("<row><frame-number fmt='Frame 9'>9</frame-number></row>");
  assert_output ("table values.xml values", "v\nFrame 9\n");
  assert_output ("table values.xml values --format csv", "v\n9\n");
}

STAL_TEST (a_value_that_doubles_itself_is_cut_short)
{
  g_autoptr (GString) rows = g_string_new ("<row><n id='1'>x</n></row>");

  for (int id = 1; id < 60; id++)
    g_string_append_printf (rows, "<row><n id='%d'><n ref='%d'/><n ref='%d'/></n></row>", id + 1,
                            id, id);
  write_values (rows->str);
  g_autofree char *output = stal_test_cli_output ("table values.xml values --format csv");
  ck_assert (g_str_has_prefix (output, "v\nx\nx x\nx x x x\n"));
  ck_assert (g_str_has_suffix (output, "…\n"));
}

STAL_TEST (several_files_are_listed_and_a_range_chooses_rows)
{
  write_values ("<row><n>1</n></row>");
  stal_scratch_write (
      "spans.xml",
      EXPORT (TABLE ("spans", COLUMN ("start", "start-time") COLUMN ("duration", "duration"),
                     SPAN (0, 10) SPAN (5, 10) SPAN (10, 0) SPAN (20, 5))),
      -1);
  assert_output ("table values.xml spans.xml --format csv",
                 "name,row_count,columns\nspans,4,start duration\nvalues,1,v\n");
  assert_output ("table values.xml spans.xml spans --from 10ns --to 20ns --format csv",
                 "start,duration\n5,10\n10,0\n");
  stal_test_cli_fails ("table spans.xml spnas", 2, "spans");
  stal_test_cli_fails ("table values.xml values --to 1s", 2, "no time column");
  stal_test_cli_fails ("table spans.xml --to 1s", 2, "one table");
}

STAL_TEST (repeated_and_missing_names_are_made_distinct)
{
  stal_scratch_write ("names.xml",
                      EXPORT (TABLE ("a", COLUMN ("v", "n") COLUMN ("v", "n"), "")
                                  TABLE ("a", COLUMN ("w", "n"), "<row><n>1</n></row>")
                                      NODE (1, 3, "<row><m>1</m><sentinel/></row>")),
                      -1);
  assert_output ("table names.xml --format csv",
                 "name,row_count,columns\nunnamed,1,m column\na,0,v v-2\na-2,1,w\n");
}

STAL_TEST (other_formats_have_no_tables)
{
  stal_scratch_write ("perf.txt", "app 1/1 5.000000: 1 cycles:\n\t1000 main+0x1 (/opt/app)\n\n",
                      -1);
  stal_test_cli_fails ("table perf.txt", 1, "no tables");
}
