/* Query plus paint of a timeline with millions of calls, at every zoom. Prints Markdown.
 *
 * Usage: paint [MILLIONS|frames [FOLDER]]. "frames" paints an hour at 120 frames a second instead,
 * with one selected. With a folder, it also saves a picture of each zoom there. */
#include "model/builder.h"
#include "model/pyramid.h"
#include "render/timeline/ruler.h"
#include "render/timeline/tracks.h"
#include "view/frame-selection.h"

#include <stdio.h>
#include <time.h>

#define WIDTH 1600
#define HEIGHT 900
#define N_THREADS 5
#define DEPTH 10
#define N_FUNCTIONS 2000
#define N_PLACES 9
#define TARGET_MS 8
#define PERIOD_NS 8333333
#define N_VSYNCS (120 * 3600)

static double
get_cpu_ms (void)
{
  struct timespec now;

  clock_gettime (CLOCK_THREAD_CPUTIME_ID, &now);
  return (double) now.tv_sec * 1e3 + (double) now.tv_nsec / 1e6;
}

/* A walk up and down a call graph, in phases from a call every few nanoseconds to one every few
 * microseconds. Each function has three callees. */
static void
add_calls (StalBuilder *builder, StalTrackId track, const StalFunctionId *functions, gsize n_calls)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (track);
  guint32 path[DEPTH + 1] = { 0 };
  guint depth = 0;
  gint64 time = 0;

  for (guint32 pace = 256; n_calls > 0 || depth > 0;)
    {
      guint32 dice = g_rand_int (random);
      if (dice % 4096 == 0)
        pace = 8U << g_rand_int_range (random, 0, 10);
      time += 1 + (dice >> 12) % pace;
      if (n_calls > 0 && depth < DEPTH && (depth == 0 || (dice >> 24) % 100 < 55))
        {
          path[depth + 1] = (path[depth] * 3 + 1 + dice % 3) % N_FUNCTIONS;
          stal_builder_add_edge (builder, track, time, functions[path[++depth]], STAL_NO_ARGUMENTS);
          n_calls--;
        }
      else
        {
          stal_builder_add_edge (builder, track, time, STAL_NONE, STAL_NO_ARGUMENTS);
          depth--;
        }
    }
}

static const StalTrace *
build_trace (gsize n_calls)
{
  g_autoptr (StalBuilder) builder = stal_builder_new ();
  StalStringPool *strings = stal_builder_get_strings (builder);
  StalProcessId process = stal_builder_intern_process (builder, 1);
  StalFunctionId functions[N_FUNCTIONS];

  for (guint i = 0; i < N_FUNCTIONS; i++)
    {
      g_autofree char *name = g_strdup_printf ("Synthetic%u::function_%u", i % 37, i);
      functions[i] = stal_builder_intern_function (
          builder, stal_string_pool_add (strings, name, -1), STAL_NONE, 0);
    }
  for (guint i = 0; i < N_THREADS; i++)
    add_calls (builder,
               stal_builder_get_thread_track (builder,
                                              stal_builder_intern_thread (builder, process, i + 1)),
               functions, n_calls / N_THREADS);
  g_autoptr (StalProgress) progress = stal_progress_new ();
  return stal_builder_finish (builder, progress, NULL);
}

/* One frame in twenty overruns in its last stage of work. */
static const StalTrace *
build_frames (void)
{
  static const StalStage stages[] = {
    { "Encoding", STAL_STAGE_CPU }, { "Driver", STAL_STAGE_DRIVER },
    { "Compute", STAL_STAGE_GPU },  { "Vertex", STAL_STAGE_GPU },
    { "Fragment", STAL_STAGE_GPU }, { "Display", STAL_STAGE_DISPLAY }
  };
  const gsize last = G_N_ELEMENTS (stages) - 1;
  g_autoptr (StalBuilder) builder = stal_builder_new ();
  StalProcessId process = stal_builder_intern_process (builder, 1);
  StalTrackId tracks[G_N_ELEMENTS (stages)];
  StalFunctionId names[G_N_ELEMENTS (stages)];

  for (gsize i = 0; i <= last; i++)
    {
      StalStringId name =
          stal_string_pool_add (stal_builder_get_strings (builder), stages[i].name, -1);
      tracks[i] = stal_builder_intern_track (builder, STAL_NONE, STAL_TRACK_EVENTS, name);
      names[i] = stal_builder_intern_function (builder, name, STAL_NONE, 0);
      stal_builder_intern_stage (builder, stages[i].name, stages[i].kind);
    }
  StalDisplayId display = stal_builder_intern_display (builder, tracks[last]);
  for (gint64 vsync = 0; vsync < N_VSYNCS; vsync++)
    stal_builder_add_vsync (builder, display, vsync * PERIOD_NS);
  for (gint64 number = 0, time = 0; time < (gint64) N_VSYNCS * PERIOD_NS; number++)
    {
      StalFrameId frame = stal_builder_intern_frame (builder, process, 0, number);
      gint64 overrun = number % 20 == 0 ? PERIOD_NS : 0;
      gint64 shown = time + PERIOD_NS + overrun;
      for (gsize i = 0; i <= last; i++)
        {
          gint64 start = i == last ? shown : time + (gint64) i * PERIOD_NS / 6;
          gint64 length = i == last ? PERIOD_NS + (number % 20 == 19 ? PERIOD_NS : 0)
                                    : PERIOD_NS / 7 + (i == last - 1 ? overrun : 0);
          stal_builder_add_frame_part (builder, tracks[i],
                                       &(StalSlice){ start, start + length, names[i] },
                                       (StalFramePart){ .frame = frame, .stage = i });
        }
      stal_builder_show_frame (builder, frame, display, shown);
      time = shown;
    }
  g_autoptr (StalProgress) progress = stal_progress_new ();
  return stal_builder_finish (builder, progress, NULL);
}

static double
time_frame (const StalScene *scene, const StalTrackRows *rows, StalCanvas *canvas,
            cairo_surface_t *surface)
{
  double start = get_cpu_ms ();

  stal_canvas_begin (canvas, surface, WIDTH, HEIGHT, stal_palette_get (FALSE));
  stal_ruler_paint (scene, canvas, 0);
  stal_tracks_paint (rows, scene, canvas,
                     (StalRect){ 0, STAL_RULER_HEIGHT, WIDTH, HEIGHT - STAL_RULER_HEIGHT },
                     STAL_RULER_HEIGHT);
  stal_canvas_end (canvas);
  return get_cpu_ms () - start;
}

static int
compare_times (const void *a, const void *b)
{
  return STAL_COMPARE (*(const double *) a, *(const double *) b);
}

static void
print_trace (const StalTrace *trace)
{
  gsize bytes = 0;

  STAL_ARRAY_FOREACH (lane, &trace->lanes)
    bytes += lane->pyramid ? stal_pyramid_count_bytes (lane->pyramid) : 0;
  printf ("%s slices in %zu lanes; the pyramids take %.1f bytes a slice.\n\n",
          stal_format_count ((gint64) trace->n_slices).text, trace->lanes.len,
          (double) bytes / (double) trace->n_slices);
}

int
main (int argc, char **argv)
{
  guint64 millions = 30;
  gboolean has_frames = argc > 1 && g_str_equal (argv[1], "frames");

  if (argc > 3 || (argc > 1 && !has_frames &&
                   !g_ascii_string_to_unsigned (argv[1], 10, 1, 1000, &millions, NULL)))
    {
      fputs ("Usage: paint [MILLIONS|frames [FOLDER]]\n", stderr);
      return 2;
    }
  g_autoptr (StalTraceRef) trace = has_frames ? build_frames () : build_trace (millions * 1000000);
  g_autoptr (StalViewState) state = stal_view_state_new (trace);
  g_autoptr (StalCanvas) canvas = stal_canvas_new ("Sans", 1);
  g_auto (StalTrackRows) rows = { 0 };
  cairo_surface_t *surface = cairo_image_surface_create (CAIRO_FORMAT_RGB24, WIDTH, HEIGHT);
  StalScene scene = { .trace = trace, .state = state, .width = WIDTH };
  StalViewport whole = stal_viewport_fit (trace->duration_ns);
  double worst = 0;

  print_trace (trace);
  stal_track_rows_update (&rows, trace, state);
  time_frame (&scene, &rows, canvas, surface); /* loads the font */
  printf ("| Time in view | Median | Worst |\n|---|---|---|\n");
  for (int zoom = 0; zoom == 0 || state->viewport.span_ns > 5; zoom++)
    {
      double times[N_PLACES];
      for (int place = 0; place < N_PLACES; place++)
        {
          state->viewport = stal_viewport_zoom (whole, (double) ((gint64) 1 << zoom),
                                                (place + 0.5) / (N_PLACES + 1), trace->duration_ns);
          if (has_frames)
            state->slice = stal_frame_selection_get_slice (
                trace, (StalFrameId) ((double) trace->pipeline.frames.len * (place + 0.5) /
                                      (N_PLACES + 1)));
          times[place] = time_frame (&scene, &rows, canvas, surface);
        }
      qsort (times, N_PLACES, sizeof *times, compare_times);
      worst = MAX (worst, times[N_PLACES - 1]);
      printf ("| %s | %.1f ms | %.1f ms |\n",
              stal_format_duration ((gint64) state->viewport.span_ns).text, times[N_PLACES / 2],
              times[N_PLACES - 1]);
      if (argc > 2)
        {
          g_autofree char *path = g_strdup_printf ("%s/zoom-%02d.png", argv[2], zoom);
          cairo_surface_write_to_png (surface, path);
        }
    }
  printf ("\nWorst frame: %.1f ms. Target of %d ms: %s.\n", worst, TARGET_MS,
          worst < TARGET_MS ? "met" : "missed");
  cairo_surface_destroy (surface);
  return 0;
}
