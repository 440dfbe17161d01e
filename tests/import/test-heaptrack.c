/* Synthetic recordings in heaptrack's format. */
#include "analysis/selection.h"
#include "support/test.h"
#include "support/traces.h"

/* The kinds are 16 bytes in make, which is inlined into main, and 256 and 300 in keep. */
#define HEAD                                                                                       \
  "v 10400 3\nX ./app -x\nI 1000 1\ns 4 /app\ns 4 main\ns 3 a.c\ns 4 make\ns 4 keep\n"             \
  "i 10 1 4 3 5 2 3 14\ni 20 1 2 3 15\ni 30 1 5 3 9\nt 1 0\nt 2 0\nt 3 2\na 10 1\na 100 3\na 12c " \
  "3\n"
#define TAIL "\n# strings: 5\n# ips: 3\n"

static void
assert_measure (const StalTrace *trace, const char *measure, const char *expected)
{
  g_autofree char *folded = stal_test_fold_samples (trace, measure);

  ck_assert_str_eq (folded, expected);
}

STAL_TEST (each_measure_follows_from_the_events)
{
  g_autoptr (StalTraceRef) trace =
      stal_test_load_text (HEAD "+ 0\n- 0\n+ 0\n+ 1\nc a\n+ 2\n- 1\n- 2\nc 14\n+ 0\n+ 1\n- 0" TAIL);

  ck_assert_uint_eq (trace->warnings.len, 0);
  ck_assert_str_eq (trace->facts[STAL_FACT_COMMAND], "./app -x");
  assert_measure (trace, "allocated-bytes", "main;keep 812\nmain;make 48\n");
  assert_measure (trace, "allocations", "main;keep 3\nmain;make 3\n");
  assert_measure (trace, "temporary-allocations", "main;make 1\n");
  assert_measure (trace, "peak-bytes", "main;keep 556\nmain;make 16\n");
  assert_measure (trace, "leaked-bytes", "main;keep 256\nmain;make 16\n");
  ck_assert (stal_trace_has_inlined_frames (trace));
  STAL_ARRAY_FOREACH (track, &trace->tracks)
    if (g_str_equal (track->name, "Live Bytes"))
      {
        ck_assert_double_eq (track->counter.most, 572);
        return;
      }
  ck_abort_msg ("no track of live bytes");
}

static gint64
sum_survivors (const StalTrace *trace, gint64 from_ms, gint64 to_ms)
{
  StalSelection selection = { .range = { from_ms * 1000000, to_ms * 1000000 } };
  g_auto (StalSampleRuns) runs = stal_selection_find_samples (
      &selection, trace, stal_trace_find_measure (trace, "surviving-bytes"));
  gint64 sum = 0, weight;

  STAL_ARRAY_FOREACH (run, &runs)
    for (gsize i = run->first; i < run->end; i++)
      sum += stal_selection_weigh (&selection, run->samples, i, run->range, &weight) ? weight : 0;
  return sum;
}

STAL_TEST (survivors_were_allocated_in_the_range_and_outlive_it)
{
  g_autoptr (StalTraceRef) trace =
      stal_test_load_text (HEAD "+ 1\nc a\n+ 0\n+ 0\n+ 1\nc 14\n- 0\nc 1e\n- 1\nc 28" TAIL);

  ck_assert_int_eq (sum_survivors (trace, 5, 15), 16 + 16 + 256);
  ck_assert_int_eq (sum_survivors (trace, 5, 25), 16 + 256);
  ck_assert_int_eq (sum_survivors (trace, 5, 35), 16);
  ck_assert_int_eq (sum_survivors (trace, 0, 35), 16 + 256);
}

STAL_TEST (damage_is_told_and_costs_only_its_line)
{
  g_autoptr (StalTraceRef) trace =
      stal_test_load_text (HEAD "- 1\n+ 9\na zz 1\na 8 3\n+ 3\n+ 4\n+ 1");
  g_autofree char *warnings = stal_test_join_warnings (trace);

  stal_assert_contains (warnings, "Frees with no allocation");
  stal_assert_contains (warnings, "could not be read");
  stal_assert_contains (warnings, "cut off");
  assert_measure (trace, "allocated-bytes", "main;keep 8\n");
}

STAL_TEST (strings_have_no_length_before_version_3)
{
  g_autoptr (StalTraceRef) trace =
      stal_test_load_text ("v 10200 2\ns /app\ns a b\ni 10 1 2\nt 1 0\na 10 1\n+ 0" TAIL);

  assert_measure (trace, "leaked-bytes", "a b 16\n");
}
