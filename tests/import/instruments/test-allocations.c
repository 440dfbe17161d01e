/* The exports here are synthetic. */
#include "model/raw-tables.h"
#include "support/test.h"
#include "support/traces.h"

#define EXPORT(nodes) "<trace-query-result>" nodes "</trace-query-result>"
#define LEAKS                                                                                      \
  "<node><row leaked-object='A' size='32' count='2' responsible-frame='make' "                     \
  "responsible-library='App'/>"                                                                    \
  "<row leaked-object='B' size='8' responsible-frame='&lt;Call stack limit reached&gt;'/></node>"
#define ALLOCATIONS                                                                                \
  "<node><row category='A' size='100' live='false' timestamp='00:00.000.007'/>"                    \
  "<row address='0x10' category='A' size='16' live='true' timestamp='01:02.003.004'>"              \
  "<backtrace><frame name='malloc'/><frame name='main'/></backtrace></row></node>"

static StalRawCell
get_cell (const StalTrace *trace, gsize row, guint column)
{
  StalRawRows *rows = trace->raw_tables->open (trace->raw_tables, 0, NULL, NULL);
  StalRawCell cell = rows->get_cell (rows, row, column, NULL);

  rows->free (rows);
  return cell;
}

STAL_TEST (leaks_weigh_their_responsible_frame)
{
  g_autoptr (StalTraceRef) trace = stal_test_load_text (EXPORT (LEAKS));

  stal_assert_taken_str (stal_test_fold_samples (trace, NULL), "[no stack] 8\nmake 32\n");
  stal_assert_taken_str (stal_test_fold_samples (trace, "leaks"), "[no stack] 1\nmake 2\n");
  ck_assert_uint_eq (trace->warnings.len, 1);
  stal_assert_contains (trace->warnings.data[0], "only their responsible frame");
}

STAL_TEST (allocations_have_stacks_times_and_late_columns)
{
  g_autoptr (StalTraceRef) trace = stal_test_load_text (EXPORT (ALLOCATIONS));

  stal_assert_taken_str (stal_test_fold_samples (trace, NULL), "[no stack] 100\nmain;malloc 16\n");
  stal_assert_taken_str (stal_test_fold_samples (trace, "live-bytes"), "main;malloc 16\n");
  ck_assert_int_eq (get_cell (trace, 0, 1).number, 100);
  ck_assert_int_eq (get_cell (trace, 1, 3).kind, STAL_RAW_TIME);
  ck_assert_int_eq (get_cell (trace, 1, 3).number, 62003004000);
  ck_assert_int_eq (get_cell (trace, 0, 4).kind, STAL_RAW_EMPTY);
  ck_assert_int_eq (get_cell (trace, 1, 4).number, 16);
}

STAL_TEST (leaks_leave_a_timeline_alone)
{
  g_autoptr (StalTraceRef) trace = stal_test_load_text (EXPORT (LEAKS ALLOCATIONS));

  STAL_ARRAY_FOREACH (samples, &trace->samples)
    ck_assert_uint_eq (samples->time.len, samples->stack.len);
  stal_assert_taken_str (stal_test_fold_samples (trace, "leaked-bytes"), "[no stack] 8\nmake 32\n");
}

static StalMeaning
get_meaning (const StalTrace *trace, const char *measure)
{
  return trace->measures.data[stal_trace_find_measure (trace, measure)].meaning;
}

STAL_TEST (rows_have_meanings_sizes_and_types)
{
  g_autoptr (StalTraceRef) allocations = stal_test_load_text (EXPORT (ALLOCATIONS));
  g_autoptr (StalTraceRef) leaks = stal_test_load_text (EXPORT (LEAKS));
  g_autoptr (StalTraceRef) both = stal_test_load_text (EXPORT (LEAKS ALLOCATIONS));
  const StalSamples *samples = &leaks->samples.data[0];

  ck_assert_int_eq (get_meaning (allocations, "allocations"), STAL_MEANS_ALLOCATIONS);
  ck_assert_int_eq (get_meaning (allocations, "live-bytes"), STAL_MEANS_LEAKED);
  ck_assert_int_eq (get_meaning (both, "leaked-bytes"), STAL_MEANS_LEAKED);
  ck_assert_int_eq (get_meaning (both, "live-bytes"), STAL_MEANS_NOTHING);
  ck_assert_uint_eq (samples->size_class.len, 2);
  ck_assert_uint_eq (samples->size_class.data[0], stal_size_get_class (16));
  ck_assert_uint_eq (samples->type.len, 2);
  ck_assert_uint_ne (samples->type.data[0], samples->type.data[1]);
}

STAL_TEST (regions_are_only_a_table)
{
  g_autoptr (StalTraceRef) trace = stal_test_load_text (
      EXPORT ("<node><row address-range='0x1 - 0x2' resident-%='12.50'/></node>"));

  ck_assert_str_eq (trace->raw_tables->list.data[0].name, "vm-regions");
  ck_assert_str_eq (trace->raw_tables->list.data[0].columns.data[1].mnemonic, "resident-%");
  ck_assert_double_eq (get_cell (trace, 0, 1).real, 12.5);
}
