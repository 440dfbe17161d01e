#include "image.h"
#include "render/timeline/tracks.h"
#include "support/tasks.h"
#include "support/test.h"
#include "view/track-layout.h"

#define WIDTH 100

static Image
paint (const char *tasks)
{
  g_autoptr (StalTraceRef) trace = stal_test_build_tasks (tasks);
  StalViewport viewport = { .span_ns = (double) trace->duration_ns };
  Image image = image_begin (WIDTH, 8, 1);

  stal_task_strip_paint (image.canvas, trace, 0, &viewport, (StalRect){ 0, 0, WIDTH, 8 });
  return image;
}

STAL_TEST (a_long_state_shows_between_crowds_of_short_ones)
{
  g_autoptr (GString) text = g_string_new ("1 a");
  const StalColor *colors = stal_palette_get (FALSE)->phases;

  for (int time = 0; time < 1000; time++)
    g_string_append_printf (text, " Suspended:%d-%d", time, time + 1);
  g_string_append (text, " Waiting:1000-9999 Suspended:9999-10000");
  g_auto (Image) image = paint (text->str);
  for (int x = 0; x < WIDTH - 1; x++)
    if (x != 10)
      ck_assert_uint_eq (image_get_pixel (&image, x, 4),
                         colors[x < 10 ? STAL_PHASE_SUSPENDED : STAL_PHASE_WAITING]);
}

STAL_TEST (a_burst_of_running_shows_however_short)
{
  g_auto (Image) image = paint ("1 a Waiting:0-50100 Running:50100-50101 Waiting:50101-100000");
  StalColor waiting = stal_palette_get (FALSE)->phases[STAL_PHASE_WAITING];

  ck_assert_uint_ne (image_get_pixel (&image, 50, 4), waiting);
  ck_assert_uint_eq (image_get_pixel (&image, 49, 4), waiting);
  ck_assert_uint_eq (image_get_pixel (&image, 51, 4), waiting);
}

STAL_TEST (pinned_tasks_and_actors_describe_their_spans)
{
  g_autoptr (StalTraceRef) trace = stal_test_build_tasks (
      "7 parse Waiting:0-50,reason=a_lock Running:50-100,thread=3,actor=Cache");
  g_autoptr (StalViewState) state = stal_view_state_new (trace);
  g_auto (StalTrackRows) rows = { .pinned = TRUE };
  StalScene scene = { trace, state, .width = STAL_HEADER_WIDTH + WIDTH };

  stal_array_push (&state->pinned_tracks, stal_track_layout_get_task_pin (trace, 0));
  stal_array_push (&state->pinned_tracks, trace->actors.data[0].track);
  stal_track_rows_update (&rows, trace, state);
  stal_assert_taken_str (stal_tracks_describe (&rows, &scene, 50, 10), "parse (7)");
  stal_assert_taken_str (stal_tracks_describe (&rows, &scene, STAL_HEADER_WIDTH + 20, 10),
                         "parse (7)\nWaiting for 50 ns, from 0 ns\nReason: a lock");
  ck_assert_uint_eq (
      stal_tracks_pick (&rows, &scene, STAL_HEADER_WIDTH + 70, rows.height - 10).task_span, 1);
  ck_assert_uint_eq (
      stal_tracks_pick (&rows, &scene, STAL_HEADER_WIDTH + 20, rows.height - 10).task_span,
      STAL_NONE);
}

STAL_TEST (a_path_shows_the_states_of_the_tasks_on_it)
{
  g_autoptr (StalTraceRef) trace = stal_test_build_tasks (
      "1 a is-main Waiting:0-60,waker=2 Runnable:60-100\n2 b Running:0-100\n");
  g_autoptr (StalViewState) state = stal_view_state_new (trace);
  const StalColor *colors = stal_palette_get (FALSE)->phases;
  g_auto (Image) image = image_begin (WIDTH, 8, 1);

  ck_assert_ptr_null (stal_track_layout_dup_pinned_path (trace, state));
  stal_array_push (&state->pinned_tracks, stal_track_layout_get_path_pin (trace));
  g_autoptr (StalCriticalPathRef) path = stal_track_layout_dup_pinned_path (trace, state);
  stal_span_row_paint (&(StalSpanRow){ trace, .end = path->steps.len, path->steps.data },
                       image.canvas, &(StalViewport){ .span_ns = 100 },
                       (StalRect){ 0, 0, WIDTH, 8 });
  ck_assert_uint_eq (image_get_pixel (&image, 55, 4), colors[STAL_PHASE_RUNNING]);
  ck_assert_uint_eq (image_get_pixel (&image, 95, 4), colors[STAL_PHASE_READY]);
}
