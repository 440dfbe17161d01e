#include "support/test.h"
#include "support/traces.h"
#include "view/track-layout.h"

/* Tracks 0 and 3 are the processes, each followed by its threads. */
static const char two_processes[] =
    "shop 1/1 1.0: 1 cycles: 10 f (/a)\nshop 1/1 1.1: 1 cycles: 10 f (/a)\n"
    "courier 1/2 1.2: 1 cycles: 10 f (/a)\nmiller 5/6 1.3: 1 cycles: 10 f (/a)\n";

static char *
list_shown (const StalTrace *trace, const StalViewState *state)
{
  g_autofree guint8 *flags = stal_track_layout_dup_flags (trace, state);
  GString *text = g_string_new (NULL);

  for (StalTrackId id = 0; id < trace->tracks.len; id++)
    if (flags[id] & STAL_TRACK_SHOWN)
      g_string_append_printf (text, "%u", id);
  return g_string_free (text, FALSE);
}

STAL_TEST (collapsing_and_hiding_take_the_descendants_too)
{
  g_autoptr (StalTraceRef) trace = stal_test_load_text (two_processes);
  g_autoptr (StalViewState) state = stal_view_state_new (trace);

  stal_assert_taken_str (list_shown (trace, state), "01234");
  stal_array_push (&state->toggled_tracks, 0);
  stal_array_push (&state->hidden_tracks, 3);
  stal_assert_taken_str (list_shown (trace, state), "0");
  stal_track_layout_reveal (trace, state, 4);
  stal_assert_taken_str (list_shown (trace, state), "034");
}

STAL_TEST (a_filter_opens_the_way_to_its_matches)
{
  g_autoptr (StalTraceRef) trace = stal_test_load_text (two_processes);
  g_autoptr (StalViewState) state = stal_view_state_new (trace);

  stal_array_push (&state->toggled_tracks, 0);
  state->track_filter = g_strdup ("COUR");
  stal_assert_taken_str (list_shown (trace, state), "02");
  stal_track_layout_reveal (trace, state, 2);
  ck_assert_ptr_nonnull (state->track_filter);
  stal_track_layout_reveal (trace, state, 4);
  ck_assert_ptr_null (state->track_filter);
}

/* The names of the tracks that show, each after as many dots as it is deep. */
static char *
name_shown (const StalTrace *trace, const StalViewState *state)
{
  g_autofree guint8 *flags = stal_track_layout_dup_flags (trace, state);
  GString *text = g_string_new (NULL);

  for (StalTrackId id = 0; id < trace->tracks.len; id++)
    if (flags[id] & STAL_TRACK_SHOWN)
      g_string_append_printf (text, "%.*s%s;", (int) trace->tracks.data[id].depth, "....",
                              trace->tracks.data[id].name);
  return g_string_free (text, FALSE);
}

static const char build[] = "make 1/1 1.0: 1 cycles: 10 f (/a)\ncc 2/2 1.1: 1 cycles: 10 f (/a)\n"
                            "cc 3/3 1.2: 1 cycles: 10 f (/a)\n";

STAL_TEST (processes_are_gathered_by_command_under_a_total)
{
  g_autoptr (StalTraceRef) trace = stal_test_load_text (build);
  g_autoptr (StalViewState) state = stal_view_state_new (trace);

  stal_assert_taken_str (name_shown (trace, state), "All Processes;.cc;.make;..make;");
  stal_assert_taken_str (stal_trace_dup_track_detail (trace, 0), "3 processes");
  stal_assert_taken_str (stal_trace_dup_track_detail (trace, 1), "2 processes");
}

STAL_TEST (the_matches_of_a_filter_can_be_selected)
{
  g_autoptr (StalTraceRef) trace = stal_test_load_text (build);
  g_autoptr (StalViewState) state = stal_view_state_new (trace);

  /* "All Processes" has this letter too. */
  state->track_filter = g_strdup ("c");
  stal_track_layout_select_matches (trace, state);
  ck_assert_uint_eq (state->selection.tracks.len, 2);
  stal_array_push (&state->hidden_tracks, state->selection.tracks.data[0]);
  stal_track_layout_select_matches (trace, state);
  ck_assert_uint_eq (state->selection.tracks.len, 1);
  ck_assert_uint_eq (state->selection.tracks.data[0], trace->processes.data[2].track);
}

STAL_TEST (idle_threads_are_folded_but_not_the_main_one)
{
  g_autoptr (StalTraceRef) trace = stal_test_load_text (
      "app 1/1 1.0: 1 cycles: 10 f (/a)\na 1/2 1.1: 1 cycles: 10 f (/a)\n"
      "b 1/3 1.2: 1 cycles: 10 f (/a)\nc 1/4 1.3: 1 cycles: 10 f (/a)\n"
      "busy 1/5 1.4: 1000 cycles: 10 f (/a)\nsome 1/6 1.5: 30 cycles: 10 f (/a)\n");
  g_autoptr (StalViewState) state = stal_view_state_new (trace);

  stal_assert_taken_str (name_shown (trace, state), "app;.app;.busy;.some;.Mostly Idle;");
}
