#include "base/error.h"
#include "exports.h"
#include "import/load.h"
#include "support/scratch.h"
#include "support/test.h"
#include "support/traces.h"

/* @warning is a part of the warnings, or NULL if there must be none. */
static void
assert_reads (const char *export, const char *measure, const char *folded, const char *warning)
{
  g_autoptr (StalTraceRef) trace = stal_test_load_text (export);
  g_autofree char *warnings = stal_test_join_warnings (trace);

  stal_assert_taken_str (stal_test_fold_samples (trace, measure), folded);
  if (warning)
    stal_assert_contains (warnings, warning);
  else
    ck_assert_str_eq (warnings, "");
}

static void
assert_refused (const char *export, int code, const char *message)
{
  g_autoptr (GError) error = NULL;

  ck_assert_ptr_null (stal_test_try_load (stal_scratch_write ("refused", export, -1), &error));
  ck_assert_int_eq (error->code, code);
  stal_assert_contains (error->message, message);
}

static const char detailed[] =
    EXPORT (NODE (1, 1,
                  "<row><sample-time id='1'>100</sample-time><thread id='2' fmt='io (2) (0x1f) (My "
                  "App (GPU), pid: 7)'><tid id='3'>31</tid>"
                  "<process id='4' fmt='My App (GPU) (7)'><pid "
                  "id='5'>7</pid></process></thread><process ref='4'/><sentinel/>"
                  "<thread-state id='6'>Running</thread-state><weight id='7'>10</weight><backtrace "
                  "id='8'><frame id='9' name='f&lt;T&gt;' addr='0x1001'>"
                  "<binary id='10' name='app' path='/bin/app'/><source line='12'><path "
                  "id='11'>/src/f.c</path></source></frame>"
                  "<frame id='12' name='0x2000' addr='0x2001'/></backtrace></row>\n"
                  "<row><sample-time id='13'>\n 200\n</sample-time><thread ref='2'/><process "
                  "ref='4'/><sentinel/><thread-state ref='6'/>"
                  "<weight ref='7'></weight><backtrace ref='8'/></row>"));

STAL_TEST (a_sample_keeps_its_details)
{
  g_autoptr (StalTraceRef) trace = stal_test_load_text (detailed);
  const StalSamples *samples = &trace->samples.data[0];
  StalStack leaf = trace->stacks.nodes.data[samples->stack.data[1]];

  stal_assert_taken_str (stal_test_fold_samples (trace, "cpu-time"), "0x2000;f<T> 20\n");
  ck_assert_str_eq (trace->processes.data[0].name, "My App (GPU)");
  ck_assert_int_eq (trace->processes.data[0].pid, 7);
  ck_assert_str_eq (trace->threads.data[0].name, "io (2)");
  ck_assert_int_eq (samples->time.data[1], 200);
  ck_assert_int_eq (stal_trace_get_sample_location (trace, samples, 1)->address, 0x1000);
  ck_assert_str_eq (trace->state_names.data[samples->state.data[1]], "Running");
  ck_assert_int_eq (
      trace->lines.data[stal_trace_get_sample_location (trace, samples, 1)->line].number, 12);
  ck_assert_str_eq (stal_trace_get_binary_name (trace, leaf.function), "app");
  ck_assert_int_eq (
      stal_trace_get_function (trace, trace->stacks.nodes.data[leaf.parent].function)->flags,
      STAL_FUNCTION_UNNAMED);
}

STAL_TEST (all_stack_forms_are_read)
{
  assert_reads (
      PROFILE (
          ROW (1, 1,
               "<backtrace fmt='a ← (3 other "
               "frames)'><text-addresses>16</text-addresses><text-addresses>32 48 "
               "0</text-addresses></backtrace>")
              ROW (2, 2, "<backtrace><frame name='b'/><frame id='1' name='main'/></backtrace>")
                  ROW (3, 3,
                       "<tagged-backtrace><backtrace><frame name='c'/><frame "
                       "ref='1'/></backtrace><uint64>0</uint64></tagged-backtrace>")
                      ROW (4, 4,
                           "<tagged-backtrace><frame name='d'/><frame ref='1'/></tagged-backtrace>")
                          ROW (5, 5, "<sentinel/>")),
      NULL, "0x30;0x20;a 1\n[no stack] 5\nmain;b 2\nmain;c 3\nmain;d 4\n", NULL);
}

STAL_TEST (ids_may_be_huge_redefined_or_missing)
{
  assert_reads (
      PROFILE (ROW (
          1, 1,
          "<backtrace><frame id='9000000000000' name='a'/><frame id='1' name='b'/></backtrace>")
                   ROW (2, 2, "<backtrace><frame id='1' name='c'/></backtrace>")
                       ROW (3, 4,
                            "<backtrace><frame ref='77'/><frame ref='9000000000000'/><frame "
                            "ref='1'/></backtrace>")),
      NULL, "b;a 1\nc 2\nc;a;[unknown] 4\n", "does not define");
}

STAL_TEST (damaged_rows_are_skipped)
{
  assert_reads (PROFILE (ROW (1, 1, "<backtrace><frame name='a></backtrace>")
                             ROW (2, 2, STACK ("b")) ROW (3, 4, "") ROW (4, 8, STACK ("c"))),
                NULL, "b 2\nc 8\n", "Damaged rows");
  assert_reads (PROFILE (ROW (1, -1, STACK ("a")) ROW (2, 1.5, STACK ("a"))
                             ROW (3, 18446744073709551615, STACK ("a")) ROW (4, 2, STACK ("b"))),
                NULL, "b 2\n", "without a readable time and weight");
}

STAL_TEST (instances_of_a_table_are_not_added_up)
{
  assert_reads (EXPORT (NODE (1, 1, HEADER ("time-profile")) NODE (1, 2, ROW (1, 1, STACK ("a")))
                            NODE (1, 3, ROW (1, 1, STACK ("a")))),
                NULL, "a 1\n", NULL);
  assert_reads (PROFILE (ROW (5, 9, STACK ("a")))
                    PROFILE (ROW (1, 1, STACK ("b")) ROW (2, 1, STACK ("b"))),
                NULL, "b 2\n", "left out");
}

#define RAW_ROW(kind)                                                                              \
  "<row>" TIME (                                                                                   \
      1) "<sentinel/><sentinel/><sentinel/><kperf-bt><text-address>255</text-address></kperf-bt>"  \
         "<kperf-bt><text-addresses>32 "                                                           \
         "0</text-addresses><text-address>16</text-address></kperf-bt><time-sample-kind>" #kind    \
         "</time-sample-kind></row>"

STAL_TEST (raw_samples_are_only_a_fallback)
{
  assert_reads (EXPORT (NODE (1, 1, HEADER ("time-profile")) NODE (1, 2, RAW_ROW (3) RAW_ROW (0))),
                "samples", "0x20;0x10;0xff 1\n", "taken for “time-sample”");

  g_autoptr (StalTraceRef) trace =
      stal_test_load_text (EXPORT (NODE (1, 2, RAW_ROW (0))) PROFILE (ROW (1, 1, STACK ("a"))));
  ck_assert_int_eq (trace->n_samples, 1);
  ck_assert_int_eq (trace->measures.len, 1);
}

#define COUNTERS                                                                                   \
  EXPORT (NODE (                                                                                   \
      1, 1, FULL_ROW (1, STACK ("a") "<pmc-event>100</pmc-event><pmc-events>3 4</pmc-events>")))
#define COUNTERS_TOC(events)                                                                       \
  TOC ("<table schema='counters-profile' pmi-event='\"LOADS\"' pmc-events='" events "'/>")

STAL_TEST (counters_are_named_by_the_table_of_contents)
{
  assert_reads (COUNTERS_TOC ("\"LOADS\" \"MISSES\"") COUNTERS, "LOADS", "a 100\n", NULL);
  assert_reads (COUNTERS_TOC ("\"LOADS\" \"MISSES\"") COUNTERS, "LOADS-2", "a 3\n", NULL);
  assert_reads (COUNTERS_TOC ("\"LOADS\" \"MISSES\"") COUNTERS, "MISSES", "a 4\n", NULL);
  assert_reads (COUNTERS_TOC ("\"MISSES\"") COUNTERS, "counter-2", "a 4\n", "only numbered");
  assert_reads (EXPORT (NODE (1, 1, FULL_ROW (1, "<cycle-weight>5</cycle-weight>" STACK ("a")))),
                "cycles", "a 5\n", "taken for “cpu-profile”");
}

STAL_TEST (too_many_counters_are_left_out_by_name_of_the_limit)
{
  g_autoptr (GString) xml = g_string_new (COUNTERS_TOC ("\"MISSES\"") COUNTERS);

  for (int n_counters = 2; n_counters <= 64; n_counters++)
    g_string_replace (xml, "3 4", "1 3 4", 1);
  assert_reads (xml->str, "LOADS", "a 100\n", "more counters than the limit of 64");
}

STAL_TEST (counters_of_instructions_and_cycles_are_known_by_name)
{
  g_autoptr (StalTraceRef) trace =
      stal_test_load_text (COUNTERS_TOC ("\"INST_ALL\" \"CORE_ACTIVE_CYCLE\"") COUNTERS);

  ck_assert_int_eq (trace->measures.data[0].meaning, STAL_MEANS_NOTHING);
  ck_assert_int_eq (trace->measures.data[1].meaning, STAL_MEANS_INSTRUCTIONS);
  ck_assert_int_eq (trace->measures.data[2].meaning, STAL_MEANS_CYCLES);
}

STAL_TEST (the_last_run_with_data_is_the_default)
{
  static const char runs[] = EXPORT (NODE (1, 1, HEADER ("time-profile") ROW (1, 1, STACK ("a")))
                                         NODE (2, 1, ROW (1, 2, STACK ("b"))) NODE (3, 1, ""));
  const char *paths[] = { stal_scratch_write ("runs", runs, -1), NULL };
  g_autoptr (StalProgress) progress = stal_progress_new ();
  g_autoptr (StalTraceRef) first = stal_import_load (paths, (StalLoadOptions){ 1 }, progress, NULL);
  g_autoptr (GError) error = NULL;

  assert_reads (runs, NULL, "b 2\n", NULL);
  stal_assert_taken_str (stal_test_fold_samples (first, NULL), "a 1\n");
  ck_assert_ptr_null (stal_import_load (paths, (StalLoadOptions){ 4 }, progress, &error));
  ck_assert_int_eq (error->code, STAL_ERROR_BAD_REQUEST);
  stal_assert_contains (error->message, "1, 2, 3");
}

STAL_TEST (a_refusal_says_what_to_do)
{
  assert_refused (TOC ("<table schema='cpu-profile'/>"), STAL_ERROR_EMPTY, "run these commands");
  assert_refused (EXPORT (NODE (1, 1, HEADER ("other"))), STAL_ERROR_EMPTY, "other (0 rows)");
  assert_refused ("<!DOCTYPE a><trace-query-result/>", STAL_ERROR_UNSUPPORTED, "document type");
}

STAL_TEST (every_prefix_gives_its_whole_rows_or_a_message)
{
  for (gsize length = 0; length < strlen (detailed); length++)
    {
      g_autofree char *prefix = g_strndup (detailed, length);
      g_auto (GStrv) rows = g_strsplit (prefix, "</row>", -1);
      g_autoptr (GError) error = NULL;
      g_autoptr (StalTraceRef) trace =
          stal_test_try_load (stal_scratch_write ("prefix", prefix, -1), &error);

      if (g_strv_length (rows) < 2)
        {
          ck_assert (error && *error->message);
          continue;
        }
      g_autofree char *warnings = stal_test_join_warnings (trace);
      ck_assert_int_eq (trace->n_samples, g_strv_length (rows) - 1);
      stal_assert_contains (warnings, "cut off at byte");
    }
}
