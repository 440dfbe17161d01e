#include "base/error.h"
#include "support/scratch.h"
#include "support/tasks.h"
#include "support/test.h"
#include "support/traces.h"
#include "view/saved/view-file.h"
#include "view/track-layout.h"

#define HEAD "{\"format\": \"stalactite-view\", \"version\": 1, "

/* Synthetic. Tracks 0 and 3 are the processes, each followed by its threads. */
static const char shop[] =
    "shop 1/1 1.0: 1 cycles: 10 f (/a)\nshop 1/1 1.1: 1 cycles: 10 g (/a)\n"
    "courier 1/2 1.2: 1 cycles: 10 f (/a)\nmiller 5/6 1.3: 1 cycles: 10 f (/a)\n";

/* People have files like this one. Never edit it. */
static const char version_1[] = HEAD
    "\"page\": \"flame-graph\", \"measure\": \"cycles\","
    "\"viewport\": {\"start_ns\": 1000, \"start_fraction_ns\": 0.5, \"span_ns\": 2000.25},"
    "\"range\": {\"start_ns\": 5, \"end_ns\": 900},"
    "\"selected_tracks\": [[{\"kind\": \"process\", \"pid\": 5, \"name\": \"miller\"}]],"
    "\"hidden_tracks\": [[{\"kind\": \"process\", \"pid\": 1, \"name\": \"shop\"},"
    "                     {\"kind\": \"thread\", \"tid\": 1, \"name\": \"shop\"}]],"
    "\"collapsed_tracks\": [[{\"kind\": \"process\", \"pid\": 5, \"name\": \"miller\"}]],"
    "\"pins\": [{\"track\": [{\"kind\": \"process\", \"pid\": 1, \"name\": \"shop\"},"
    "                        {\"kind\": \"thread\", \"tid\": 2, \"name\": \"courier\"}]}],"
    "\"track_filter\": \"r\", \"search\": \"f|g\", \"search_is_regex\": true,"
    "\"operations\": [{\"name\": \"prune\", \"arguments\": [\"g\", \"a\"], \"off\": true},"
    "                 {\"name\": \"as-system\", \"arguments\": [\"a\"]}, {\"name\": \"invert\"}],"
    "\"frame_process\": {\"pid\": 5, \"name\": \"miller\"}, \"frame_rate_millihertz\": 59940,"
    "\"color_by\": \"class\", \"from_a_later_release\": [1, {}]}";

static StalViewState *
apply (const char *path, const StalTrace *trace, StalViewFlags flags, guint n_notices)
{
  g_autoptr (StalViewFile) view = stal_view_file_load (path, NULL);
  g_autoptr (GPtrArray) notices = g_ptr_array_new_with_free_func (g_free);
  StalViewState *state = stal_view_state_new (trace);

  ck_assert_ptr_nonnull (view);
  stal_view_file_apply (view, trace, flags, state, notices);
  ck_assert_uint_eq (notices->len, n_notices);
  return state;
}

static const char *
write_text (const char *text)
{
  return stal_scratch_write ("view.json", text, -1);
}

static void
assert_survives_saving (const StalTrace *trace, const StalViewState *state)
{
  g_autoptr (StalViewFile) view = stal_view_file_new (trace, state, NULL);

  ck_assert (stal_view_file_save (view, stal_scratch_path ("again.json"), NULL));
  g_autoptr (StalViewState) again = apply (stal_scratch_path ("again.json"), trace, 0, 0);
  const StalInside *inside = state->selection.inside;

  /* States compare these by address. */
  if (inside)
    {
      ck_assert_pstr_eq (again->selection.inside->name, inside->name);
      ck_assert_pstr_eq (again->selection.inside->source, inside->source);
      ck_assert (again->selection.inside->percent == inside->percent);
      stal_inside_unref (again->selection.inside);
      again->selection.inside = stal_inside_ref (inside);
    }
  ck_assert_int_eq (stal_view_state_compare (state, again), 0);
}

static void
assert_only (const StalIds *ids, guint32 id)
{
  ck_assert_uint_eq (ids->len, 1);
  ck_assert_uint_eq (ids->data[0], id);
}

STAL_TEST (a_file_of_version_1_opens_whole)
{
  g_autoptr (StalTraceRef) trace = stal_test_load_text (shop);
  g_autoptr (StalViewState) state = apply (write_text (version_1), trace, 0, 0);

  ck_assert (stal_viewport_equal (state->viewport, (StalViewport){ 1000, 0.5, 2000.25 }));
  ck_assert (stal_range_equal (state->selection.range, (StalRange){ 5, 900 }));
  assert_only (&state->selection.tracks, 3);
  assert_only (&state->hidden_tracks, 1);
  assert_only (&state->toggled_tracks, 3);
  assert_only (&state->pinned_tracks, 2);
  ck_assert_str_eq (state->track_filter, "r");
  ck_assert_str_eq (state->search, "f|g");
  ck_assert (state->search_is_regex && state->coloring == STAL_COLORING_CLASS);
  ck_assert_uint_eq (state->operations.len, 3);
  ck_assert (state->operations.data[0].disabled);
  ck_assert_str_eq (state->operations.data[0].arguments[1], "a");
  ck_assert (stal_operations_have (&state->operations, STAL_OPERATION_AS_SYSTEM));
  ck_assert_int_eq (trace->processes.data[state->frame_process].pid, 5);
  ck_assert_uint_eq (state->frame_rate, 59940);
  assert_survives_saving (trace, state);
}

STAL_TEST (the_names_of_version_1_operations_stay)
{
  g_auto (GStrv) names = g_strsplit (
      "boundary-frames collapse-library charge-library prune-library focus-library charge flatten "
      "prune focus callers-of focus-subtree hide-system flatten-recursion search search-regex "
      "invert by-thread by-state as-user as-library as-system as-runtime",
      " ", -1);
  StalOperationKind kind;

  for (char **name = names; *name; name++)
    ck_assert_msg (stal_operation_kind_parse (*name, &kind), "%s", *name);
}

STAL_TEST (another_recording_is_matched_by_name)
{
  g_autoptr (StalTraceRef) trace = stal_test_load_text (
      "shop 8/8 1.0: 1 cycles: 10 f (/a)\ncourier 8/9 1.2: 1 cycles: 10 f (/a)\n");
  /* It lacks the miller's tracks and frames, and "g". */
  g_autoptr (StalViewState) state =
      apply (write_text (version_1), trace, STAL_VIEW_WITHOUT_TIMES, 3);

  assert_only (&state->pinned_tracks, 2);
  ck_assert_uint_eq (state->operations.len, 2);
  ck_assert (stal_range_is_all (state->selection.range));
}

STAL_TEST (a_number_with_another_name_is_not_taken)
{
  g_autoptr (StalTraceRef) trace =
      stal_test_load_text ("shop 1/1 1.0: 1 cycles: 10 f (/a)\ncouriers 1/2 1.1: 1 cycles: 10 g "
                           "(/a)\nbaker 5/6 1.3: 1 cycles: 10 f (/a)\n");
  g_autoptr (StalViewState) state = apply (write_text (version_1), trace, 0, 2);

  ck_assert_uint_eq (state->pinned_tracks.len, 0);
  ck_assert_uint_eq (state->selection.tracks.len, 0);
  ck_assert_uint_eq (state->frame_process, STAL_NONE);
}

STAL_TEST (a_label_or_the_main_threads_title_is_no_other_name)
{
  g_autoptr (StalTraceRef) trace = stal_test_load_text (
      "[{\"ph\":\"M\",\"pid\":1,\"name\":\"process_name\",\"args\":{\"name\":\"shop (CPU)\"}},"
      "{\"ph\":\"M\",\"pid\":1,\"tid\":2,\"name\":\"thread_name\","
      "\"args\":{\"name\":\"Main Thread\"}},"
      "{\"ph\":\"X\",\"pid\":1,\"tid\":2,\"name\":\"f\",\"ts\":0,\"dur\":1}]");
  g_autoptr (StalViewState) state = apply (
      write_text (HEAD "\"selected_tracks\": [[{\"kind\": \"process\", \"pid\": 1, \"name\": "
                       "\"shop\"}, {\"kind\": \"thread\", \"tid\": 2, \"name\": \"main\"}]]}"),
      trace, 0, 0);

  assert_only (&state->selection.tracks, 1);
}

STAL_TEST (tasks_go_by_process_and_number)
{
  g_autoptr (StalTraceRef) trace = stal_test_build_tasks (
      "4 main Running:0-10,actor=Cache\n5 parse pid=2 Running:5-20,actor=Disk\n");
  g_autoptr (StalViewState) state =
      apply (write_text (HEAD "\"selected_task\": {\"id\": 5, \"process\": {\"pid\": 2}},"
                              "\"pins\": [{\"task\": {\"id\": 4, \"process\": {\"pid\": 1}}},"
                              "           {\"task\": {\"id\": 4, \"process\": {\"pid\": 2}}}]}"),
             trace, 0, 1);

  ck_assert (state->selection.has_task && state->selection.task == 1);
  assert_only (&state->pinned_tracks, stal_track_layout_get_task_pin (trace, 0));
  for (StalTrackId id = 0; id < trace->tracks.len; id++)
    stal_array_push (&state->pinned_tracks, id);
  assert_survives_saving (trace, state);
}

STAL_TEST (values_that_make_no_sense_are_clamped_or_left_out)
{
  g_autoptr (StalTraceRef) trace = stal_test_load_text (shop);
  g_autoptr (StalViewState) state = apply (
      write_text (
          HEAD
          "\"viewport\": {\"start_ns\": 9223372036854775807, \"span_ns\": 1e300},"
          "\"range\": {\"start_ns\": 9, \"end_ns\": -9}, \"measure\": 7, \"search\": \"a\\u0000b\","
          "\"pins\": [null, {\"track\": [{\"kind\": \"process\", \"pid\": 1, \"index\": -1}]}],"
          "\"operations\": [3, {\"name\": \"prune\"}, {\"name\": \"prune\", \"arguments\": [1]},"
          "                 {\"name\": \"search-regex\", \"arguments\": [\"(\"]}],"
          "\"frame_rate_millihertz\": 99999999999}"),
      trace, 0, 6);
  g_autoptr (StalViewState) fresh = stal_view_state_new (trace);

  ck_assert_int_eq (stal_view_state_compare (state, fresh), STAL_CHANGE_FRAMES);
  ck_assert_uint_eq (state->frame_rate, 1000000);
}

STAL_TEST (other_files_are_refused)
{
  static const char *const texts[] = {
    "{\"format\": \"stalactite-view\", \"version\": 2}", "", "[]", "null", HEAD, "{\"version\": 1}"
  };

  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (StalViewFile) view = stal_view_file_load (write_text (texts[i]), &error);
      ck_assert_ptr_null (view);
      ck_assert (g_error_matches (error, STAL_ERROR,
                                  i == 0 ? STAL_ERROR_UNSUPPORTED : STAL_ERROR_DAMAGED));
    }
}

STAL_TEST (inside_and_the_critical_path_survive_saving)
{
  g_autoptr (StalTraceRef) trace =
      stal_test_build_tasks ("1 a Waiting:0-50,waker=2 Running:50-60\n2 b Running:0-50\n"
                             "interval GET 5-20 task=2\ninterval GET 30-40 task=2\n");
  g_autoptr (StalViewState) state = apply (
      write_text (HEAD "\"measure\": \"critical-path\", \"pins\": [{\"critical_path\": true}],"
                       "\"inside\": {\"name\": \"GET\", \"slowest_percent\": 12.5}}"),
      trace, 0, 0);

  ck_assert_uint_eq (state->selection.inside->n_intervals, 1);
  ck_assert_uint_eq (state->pinned_tracks.len, 1);
  assert_survives_saving (trace, state);
  state->selection.path = stal_path_subject_for_task (trace, 1);
  assert_survives_saving (trace, state);
  for (StalLaneId lane = 0; lane < trace->lanes.len; lane++)
    if (trace->lanes.data[lane].role == STAL_LANE_INTERVALS)
      state->selection.path = stal_path_subject_for_slice (trace, (StalSliceRef){ lane, 1 });
  ck_assert_int_eq (state->selection.path.range.start, 30);
  assert_survives_saving (trace, state);
}

STAL_TEST (a_path_leaves_out_the_groups_that_gather_processes)
{
  g_autoptr (StalTraceRef) trace =
      stal_test_load_text ("make 1/1 1.0: 1 cycles: 10 f (/a)\ncc 2/2 1.1: 1 cycles: 10 f (/a)\n"
                           "cc 3/3 1.2: 1 cycles: 10 f (/a)\n");
  g_autoptr (StalViewState) state =
      apply (write_text (HEAD "\"selected_tracks\": [[{\"kind\": \"process\", \"pid\": 3, "
                              "\"name\": \"cc\"}, {\"kind\": \"thread\", \"tid\": 3}]]}"),
             trace, 0, 0);

  assert_only (&state->selection.tracks, trace->threads.data[2].track);
  ck_assert_uint_eq (trace->tracks.data[trace->threads.data[2].track].depth, 3);
  stal_array_push (&state->pinned_tracks, 0);
  stal_array_push (&state->toggled_tracks, 1);
  assert_survives_saving (trace, state);
}
