#include "support/profiles.h"
#include "support/test.h"

static const StalCounter *
find_counter (const StalTrace *trace, const char *name)
{
  STAL_ARRAY_FOREACH (track, &trace->tracks)
    if (g_str_equal (track->name, name) && track->parent == trace->threads.data[0].track)
      return &track->counter;
  return NULL;
}

static double
get_value (const StalCounter *counter, gint64 time)
{
  return counter->value
      .data[stal_lower_bound (counter->time.data, 0, counter->time.len, time + 1) - 1];
}

STAL_TEST (counts_are_spread_over_self_time)
{
  g_autoptr (StalTraceRef) trace =
      stal_test_build_trace ("a time=0 end=6400 instructions=3200 cycles=6400\n"
                             "b time=1600 end=4800 instructions=9600 cycles=3200\n"
                             "c time=0 end=9000 tid=2\n");

  ck_assert_uint_eq (trace->tracks.len, 6);
  ck_assert_double_eq_tol (get_value (find_counter (trace, "IPC"), 100), 0.5, 1e-9);
  ck_assert_double_eq_tol (get_value (find_counter (trace, "IPC"), 2000), 3, 1e-9);
  ck_assert_double_eq_tol (get_value (find_counter (trace, "Instructions"), 2000), 3e9, 1);
  ck_assert_double_eq_tol (get_value (find_counter (trace, "Cycles"), 6000), 2e9, 1);
  ck_assert_double_eq (get_value (find_counter (trace, "Cycles"), 6400), 0);
}

STAL_TEST (no_count_is_lost_among_many_calls)
{
  g_autoptr (GString) text = g_string_new ("main time=0 end=100003 instructions=1000\n");
  double sum = 0;

  for (int i = 0; i < 2000; i++)
    g_string_append_printf (text, "f time=%d end=%d instructions=5\n", i * 50, i * 50 + i % 47);
  g_autoptr (StalTraceRef) trace = stal_test_build_trace (text->str);
  const StalCounter *counter = find_counter (trace, "Instructions");
  for (gsize i = 0; i < counter->time.len; i++)
    {
      gint64 end = i + 1 < counter->time.len ? counter->time.data[i + 1] : trace->duration_ns;
      sum += counter->value.data[i] * (double) (end - counter->time.data[i]) / 1e9;
    }
  ck_assert_double_eq_tol (sum, 11000, 1e-6);
  ck_assert_uint_le (counter->time.len, 4096);
  ck_assert_ptr_null (find_counter (trace, "IPC"));
}
