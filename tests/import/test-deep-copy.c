#include "support/profiles.h"
#include "support/test.h"
#include "support/traces.h"

#define HEADER "Weight\tSelf Weight\tSymbol Names\n"

static void
assert_reads (const char *text, const char *measure, const char *expected, const char *warning)
{
  g_autoptr (StalTraceRef) trace = stal_test_load_text (text);
  g_autofree char *folded = stal_test_fold_samples (trace, measure);
  g_autofree char *warnings = stal_test_join_warnings (trace);

  ck_assert_str_eq (folded, expected);
  stal_assert_contains (warnings, warning ? warning : "rounds the values");
  ck_assert_uint_eq (trace->warnings.len, warning ? 2 : 1);
}

STAL_TEST (the_self_column_is_finer_than_the_totals)
{
  assert_reads (HEADER "1.00 s  100.0%\t2.00 µs\t   a\n1.00 s  \u20079.0%\t1.00 s\t    b\n", NULL,
                "a 2000\na;b 1000000000\n", NULL);
  assert_reads ("Weight\tSelf Weight\t\tSymbol Name\r\n1.50 Kc  100.0%\t-\t \ta\r\n1.50 Kc  "
                "100.0%\t1.50 Kc\t \t b",
                "cycles", "a;b 1500\n", NULL);
}

STAL_TEST (numbers_follow_any_locale)
{
  assert_reads ("Running Time\tSelf (ms)\t\tSymbol Name\n1.234,5ms  100,0%\t1.000\t \ta\n234,5ms   "
                "19,0%\t234,5\t \t b\n",
                NULL, "a 1000000000\na;b 234500000\n", NULL);
  assert_reads (HEADER "1\u202f234,50\u00a0ms  100,0 %\t1\u202f234,50\u00a0ms\ta\n", NULL,
                "a 1234500000\n", NULL);
  assert_reads (HEADER "12 100.0%\t12\ta\n", NULL, "a 12\n", NULL);
}

STAL_TEST (allocations_have_bytes_and_a_count)
{
  const char *text = "Bytes Used\tCount\t\tSymbol Name\n 2.01 KB  100.0%\t1,003\t \ta\n"
                     " 1.00 KB  50.0%\t1,000\t \t b\n 1.00 KB  50.0%\t3\t \t c\n";

  assert_reads (text, NULL, "a;b 1024\na;c 1024\n", NULL);
  assert_reads (text, "count", "a;b 1000\na;c 3\n", NULL);
}

STAL_TEST (rows_that_do_not_add_up_are_named)
{
  assert_reads (HEADER "9.00 ms\t1.00 ms\ta\n", NULL, "a 9000000\n", "lacks some callees");
  assert_reads (HEADER "1.00 ms\t0 s\ta\n3.00 ms\t3.00 ms\t b\n", NULL, "a;b 3000000\n",
                "weigh less");
  assert_reads (HEADER "1 ns\t1 ns\ta\n2 furlongs\t-\tb\n99999999999999999999 s\t-\tc\n", NULL,
                "a 1\n", "were skipped");
}

STAL_TEST (processes_threads_libraries_and_sources_are_no_frames)
{
  g_autoptr (StalTraceRef) trace =
      stal_test_load_text ("Weight\tSelf Weight\t\tSymbol Name\tSource Path\n"
                           "3 ns\t0 s\t \tShop (41)\n3 ns\t0 s\t \t Main Thread  0x1f\n3 ns\t3 "
                           "ns\t \t  main  Shop\t/src/main.c\n\n"
                           "2 ns\t0 s\t \tOven (42)\n2 ns\t2 ns\t \t 0x1234\n");
  g_autofree char *folded = stal_test_fold_samples (trace, NULL);
  StalFunctionId function = stal_test_find_function (trace, "main");

  ck_assert_str_eq (folded, "0x1234 2\nmain 3\n");
  ck_assert_uint_eq (trace->processes.len, 2);
  ck_assert_str_eq (trace->threads.data[0].name, "Main Thread");
  ck_assert_str_eq (stal_trace_get_binary_name (trace, function), "Shop");
  ck_assert_str_eq (trace->functions.data[function].source_path, "/src/main.c");
}
