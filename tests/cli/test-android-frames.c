/* Android's frames, on synthetic Perfetto traces. Times here are milliseconds. */
#include "support/cli.h"
#include "support/scratch.h"
#include "support/test.h"

#define APP 100
#define RENDER_THREAD 101
#define WORKER 102
#define COMPOSITOR 50
#define ACTIVITY "TX - org.example.app/org.example.app.Main#1"

enum
{
  NO_JANK = 1,
  DISPLAY_HAL = 8,
  APP_DEADLINE = 64,
  STUFFING = 128,
  DROPPED = 1024,
};

static GString *file;
static guint64 n_cookies;

static void
put_varint (GString *out, guint64 value)
{
  for (; value > 127; value >>= 7)
    g_string_append_c (out, (char) (value | 128));
  g_string_append_c (out, (char) value);
}

static GString *
number (GString *out, guint field, guint64 value)
{
  out = out ? out : g_string_new (NULL);
  put_varint (out, field << 3);
  put_varint (out, value);
  return out;
}

/* Takes @inner. */
static GString *
nest (GString *out, guint field, GString *inner)
{
  out = out ? out : g_string_new (NULL);
  put_varint (out, field << 3 | 2);
  put_varint (out, inner->len);
  g_string_append_len (out, inner->str, (gssize) inner->len);
  g_string_free (inner, TRUE);
  return out;
}

static guint64
stamp (int ms)
{
  return (guint64) (1000 + ms) * 1000000;
}

static void
add_packet (int ms, guint field, GString *body)
{
  file = nest (file, 1, nest (number (number (NULL, 8, stamp (ms)), 10, 1), field, body));
}

static void
add_span (guint kind, int start, int end, GString *body)
{
  add_packet (start, 76, nest (NULL, kind, number (body, 1, ++n_cookies)));
  add_packet (end, 76, nest (NULL, 5, number (NULL, 1, n_cookies)));
}

static GString *
surface (int pid, const char *layer, int token)
{
  return nest (number (number (number (NULL, 2, token), 3, token + 1000), 4, pid), 5,
               g_string_new (layer));
}

/* It is due 16 ms after @vsync, and SurfaceFlinger takes 10 ms to show it. */
static void
add_frame (int pid, const char *layer, int token, int vsync, int start, int end, int shown,
           int jank)
{
  int present = jank == NO_JANK ? 1 : jank == DROPPED ? 4 : 2;

  add_span (3, vsync, vsync + 16, surface (pid, layer, token));
  add_span (4, start, end, number (number (surface (pid, layer, token), 6, present), 9, jank));
  add_span (2, shown - 10, shown, number (number (NULL, 2, token + 1000), 3, COMPOSITOR));
}

static void
add_event (int ms, int tid, guint kind, GString *body)
{
  add_packet (ms, 1,
              nest (number (NULL, 1, tid - APP), 2,
                    nest (number (number (NULL, 1, stamp (ms)), 2, tid), kind, body)));
}

/* A NULL @name ends a slice. */
static void
mark (int ms, int tid, const char *name)
{
  GString *text = g_string_new (NULL);

  g_string_printf (text, name ? "B|%d|%s\n" : "E|%d\n", APP, name);
  add_event (ms, tid, 3, nest (NULL, 2, text));
}

/* A slice that @inner fills but for its last millisecond. */
static void
add_calls (int tid, const char *outer, const char *inner, int start, int end)
{
  mark (start, tid, outer);
  mark (start, tid, inner);
  mark (end - 1, tid, NULL);
  mark (end, tid, NULL);
}

static json_object *
read_frames (void)
{
  stal_scratch_write ("app.pftrace", file->str, (gssize) file->len);
  g_string_free (g_steal_pointer (&file), TRUE);
  return stal_test_cli_json ("frames app.pftrace");
}

STAL_TEST (an_android_frame_is_followed_to_the_slice_that_overran)
{
  add_frame (APP, ACTIVITY, 1, 0, 1, 30, 42, APP_DEADLINE);
  add_calls (APP, "Choreographer#doFrame 1", "measure", 1, 6);
  add_calls (RENDER_THREAD, "DrawFrames 1", "upload", 5, 28);
  json_object *root = read_frames ();

  ck_assert_str_eq (stal_test_json_at (root, "/frames/0/stage_Start_Delay_ns"), "1000000");
  ck_assert_str_eq (stal_test_json_at (root, "/frames/0/stage_UI_Thread_ns"), "4000000");
  ck_assert_str_eq (stal_test_json_at (root, "/frames/0/stage_GPU_Wait_ns"), "2000000");
  ck_assert_str_eq (stal_test_json_at (root, "/frames/0/stage_Queue_ns"), "2000000");
  ck_assert_str_eq (stal_test_json_at (root, "/frames/0/stage_SurfaceFlinger_ns"), "10000000");
  ck_assert_str_eq (stal_test_json_at (root, "/frames/0/latency_ns"), "42000000");
  ck_assert_str_eq (stal_test_json_at (root, "/frames/0/cause"),
                    "\"“upload” took 22.00 ms. RenderThread took 23.00 ms, so the app missed its "
                    "16.00 ms deadline by 14.00 ms\"");
  json_object_put (root);
}

static void
add_switch (int ms, int from, int state, int to)
{
  add_event (ms, APP, 4, number (number (number (NULL, 2, from), 4, state), 6, to));
}

STAL_TEST (a_late_start_is_traced_to_the_wait_before_it)
{
  add_packet (
      0, 2,
      nest (NULL, 2, nest (number (number (NULL, 1, WORKER), 3, APP), 2, g_string_new ("loader"))));
  add_frame (APP, ACTIVITY, 1, 0, 20, 24, 42, APP_DEADLINE);
  add_switch (0, 0, 0, APP);
  add_calls (APP, "onClick", "readSettings", 0, 19);
  add_switch (2, APP, 1, 0);
  add_event (15, WORKER, 20, number (NULL, 2, APP));
  add_switch (17, 0, 0, APP);
  add_calls (APP, "Choreographer#doFrame 1", "draw", 20, 23);
  json_object *root = read_frames ();

  stal_assert_contains (
      stal_test_json_at (root, "/frames/0/cause"),
      "“readSettings” took 18.00 ms. The thread was blocked for 13.00 ms, longest "
      "on “loader”. The frame began 20.00 ms late");
  json_object_put (root);
}

STAL_TEST (a_frame_that_is_only_late_behind_another_says_so)
{
  add_frame (APP, ACTIVITY, 1, 0, 0, 30, 42, APP_DEADLINE);
  add_frame (APP, ACTIVITY, 2, 16, 30, 34, 58, STUFFING);
  add_frame (APP, ACTIVITY, 3, 32, 34, 38, 74, STUFFING);
  add_frame (APP, ACTIVITY, 4, 320, 320, 350, 378, STUFFING);
  add_frame (APP, ACTIVITY, 5, 480, 480, 484, 522, DISPLAY_HAL);
  add_frame (APP, ACTIVITY, 6, 640, 640, 644, 666, DROPPED);
  json_object *root = read_frames ();

  stal_assert_contains (stal_test_json_at (root, "/frames/1/cause"),
                        "Only late behind frame 1, which delayed its start by 14.00 ms");
  stal_assert_contains (stal_test_json_at (root, "/frames/2/cause"),
                        "Only late behind frame 1: it was ready in time");
  stal_assert_contains (stal_test_json_at (root, "/frames/3/cause"), "App Work took 30.00 ms");
  stal_assert_contains (stal_test_json_at (root, "/frames/4/cause"), "display’s driver");
  ck_assert_str_eq (stal_test_json_at (root, "/frames/5/outcome"), "\"dropped\"");
  ck_assert_str_eq (stal_test_json_at (root, "/frames/5/displayed_ns"), "null");
  json_object_put (root);
  g_autofree char *text = stal_test_cli_output ("frames app.pftrace");
  stal_assert_contains (text, "The app overran for 2 of them. 2 were only late behind another.");
}
