#include "analysis/search.h"
#include "model/builder.h"
#include "support/profiles.h"
#include "support/test.h"

#define N_THREADS 3
#define N_CALLS 40

STAL_TEST (matches_a_part_of_the_name_in_any_case)
{
  g_autoptr (StalTraceRef) trace = stal_test_build_trace ("main;ReadFile;Größe_ÄNDERN 1\n");
  g_autofree guint8 *ascii = stal_search_dup_matches (trace, "DfI", FALSE);
  g_autofree guint8 *other = stal_search_dup_matches (trace, "SSE_änd", FALSE);

  ck_assert (ascii[stal_test_find_function (trace, "ReadFile")]);
  ck_assert (!ascii[stal_test_find_function (trace, "main")]);
  ck_assert (other[stal_test_find_function (trace, "Größe_ÄNDERN")]);
  ck_assert (!other[stal_test_find_function (trace, "ReadFile")]);
  ck_assert_ptr_null (stal_search_dup_matches (trace, "", FALSE));
  ck_assert_ptr_null (stal_search_dup_matches (trace, NULL, FALSE));
}

/* Every 10 ns each thread has a call, with a callee and two instants that start with it. One event
 * in three is a "miss". */
static const StalTrace *
build_ties (void)
{
  g_autoptr (StalBuilder) builder = stal_builder_new ();
  g_autoptr (StalProgress) progress = stal_progress_new ();
  StalFunctionId names[3];
  guint n = 0;

  for (int i = 0; i < 3; i++)
    names[i] = stal_builder_intern_function (
        builder,
        stal_string_pool_add (stal_builder_get_strings (builder), i == 2 ? "miss" : "hit", -1),
        STAL_NONE, 0);
  for (int tid = 0; tid < N_THREADS; tid++)
    {
      StalTrackId track = stal_builder_get_thread_track (
          builder,
          stal_builder_intern_thread (builder, stal_builder_intern_process (builder, 1), tid));
      for (gint64 time = 0; time < (gint64) N_CALLS * 10; time += 10)
        {
          stal_builder_add_slice (builder, track, &(StalSlice){ time, time + 8, names[n++ % 3] });
          stal_builder_add_slice (builder, track, &(StalSlice){ time, time + 4, names[n++ % 3] });
          stal_builder_add_instant (builder, track, time, names[n++ % 3], STAL_NO_ARGUMENTS);
          stal_builder_add_instant (builder, track, time, names[n++ % 3], STAL_NO_ARGUMENTS);
        }
    }
  return stal_builder_finish (builder, progress, NULL);
}

STAL_TEST (steps_through_every_match_once_and_wraps)
{
  g_autoptr (StalTraceRef) trace = build_ties ();
  g_autofree guint8 *matches = stal_search_dup_matches (trace, "hit", FALSE);
  const gsize count = N_THREADS * N_CALLS * 4 * 2 / 3;
  StalSearchCursor cursor = { 0, STAL_NO_SLICE };
  gsize position;

  for (gsize i = 0; i <= count; i++)
    {
      StalSearchCursor next =
          stal_search_cursor_at (trace, stal_search_step (trace, matches, cursor, FALSE));
      ck_assert_uint_eq (stal_search_count (trace, matches, next.slice, &position, NULL), count);
      ck_assert_uint_eq (position, i % count + 1);
      ck_assert (i == count || next.time >= cursor.time);
      ck_assert (i == 0 || stal_slice_ref_equal (stal_search_step (trace, matches, next, TRUE),
                                                 cursor.slice));
      cursor = next;
    }
}

STAL_TEST (steps_from_a_moment)
{
  g_autoptr (StalTraceRef) trace = build_ties ();
  g_autofree guint8 *matches = stal_search_dup_matches (trace, "miss", FALSE);
  StalSearchCursor moment = { 50, STAL_NO_SLICE };

  ck_assert_int_eq (
      stal_trace_get_slice_range (trace, stal_search_step (trace, matches, moment, FALSE)).start,
      50);
  ck_assert_int_eq (
      stal_trace_get_slice_range (trace, stal_search_step (trace, matches, moment, TRUE)).start,
      40);
}

STAL_TEST (finds_nothing_for_an_unknown_name)
{
  g_autoptr (StalTraceRef) trace = build_ties ();
  g_autofree guint8 *matches = stal_search_dup_matches (trace, "absent", FALSE);
  StalSliceRef first = { 0, 0 };
  gsize position;

  ck_assert_uint_eq (
      stal_search_step (trace, matches, stal_search_cursor_at (trace, first), FALSE).lane,
      STAL_NONE);
  ck_assert_uint_eq (stal_search_count (trace, matches, first, &position, NULL), 0);
  ck_assert_uint_eq (position, 0);
}
