#include "image.h"
#include "model/builder.h"
#include "render/timeline/overview.h"
#include "render/timeline/plots.h"
#include "render/timeline/stack-chart.h"
#include "render/timeline/track-rows.h"
#include "support/test.h"
#include "support/traces.h"

#define LEFT STAL_HEADER_WIDTH
#define PLOT_WIDTH 500
#define HEIGHT 54
#define HOURS ((gint64) 10 * 3600 * 1000 * 1000 * 1000)

static const StalRect lane_plot = { LEFT, 0, PLOT_WIDTH, STAL_LANE_HEIGHT };
static const StalRect whole_plot = { LEFT, 0, PLOT_WIDTH, HEIGHT };

/* A trace of one thread that starts at zero, and a picture of it. */
typedef struct
{
  StalBuilder *builder;
  StalThreadId thread;
  StalTrackId track;
  StalViewState *state;
  StalScene scene;
  Image image;
} Stage;

static Stage
stage_begin (void)
{
  Stage self = { stal_builder_new () };

  self.thread =
      stal_builder_intern_thread (self.builder, stal_builder_intern_process (self.builder, 1), 1);
  self.track = stal_builder_get_thread_track (self.builder, self.thread);
  stal_builder_cover_time (self.builder, 0);
  stal_builder_cover_time (self.builder, 2 * HOURS);
  return self;
}

static void
stage_clear (Stage *self)
{
  image_clear (&self->image);
  stal_view_state_free (self->state);
  stal_trace_unref (self->scene.trace);
  stal_builder_free (self->builder);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Stage, stage_clear)

static StalStringId
intern (Stage *self, const char *text)
{
  return stal_string_pool_add (stal_builder_get_strings (self->builder), text, -1);
}

static StalFunctionId
name (Stage *self, const char *text)
{
  return stal_builder_intern_function (self->builder, intern (self, text), STAL_NONE, 0);
}

static void
add_call (Stage *self, gint64 start, gint64 end)
{
  stal_builder_add_slice (self->builder, self->track,
                          &(StalSlice){ start, end, name (self, "call") });
}

static void
add_sample (Stage *self, gint64 time, gint64 period, const char *leaf)
{
  StalStacks *stacks = stal_builder_get_stacks (self->builder);
  StalFunctionId function = name (self, leaf);
  StalStackId caller = stal_stacks_intern (stacks, STAL_STACK_ROOT, name (self, "main"));
  StalSample sample = { self->thread, time, stal_stacks_intern (stacks, caller, function) };

  stal_builder_add_sample (self->builder, &sample,
                           stal_builder_intern_measure (
                               self->builder, "time", STAL_UNIT_NANOSECONDS, STAL_MEASURE_CPU_TIME),
                           period);
}

/* Finishes the trace if need be, and starts an empty picture. */
static void
look (Stage *self, gint64 origin_ns, double span_ns)
{
  if (self->state)
    image_clear (&self->image);
  else
    {
      g_autoptr (StalProgress) progress = stal_progress_new ();
      const StalTrace *trace = stal_builder_finish (self->builder, progress, NULL);
      self->state = stal_view_state_new (trace);
      self->scene = (StalScene){ .trace = trace, .state = self->state, .width = LEFT + PLOT_WIDTH };
    }
  self->state->viewport = (StalViewport){ origin_ns, 0, span_ns };
  self->image = image_begin (LEFT + PLOT_WIDTH, HEIGHT, 1);
}

static void
paint_lane (Stage *self, gint64 origin_ns, double span_ns)
{
  look (self, origin_ns, span_ns);
  stal_lane_strip_paint (&self->scene, self->image.canvas, 0, lane_plot);
}

/* How far a pixel of the plot is from white. */
static int
ink (const Stage *self, int x, int y)
{
  StalColor color = ~image_get_pixel (&self->image, LEFT + x, y);

  return (int) ((color & 0xff) + (color >> 8 & 0xff) + (color >> 16 & 0xff));
}

STAL_TEST (one_nanosecond_is_exact_hours_in)
{
  g_auto (Stage) stage = stage_begin ();

  add_call (&stage, HOURS + 2, HOURS + 3);
  paint_lane (&stage, HOURS, 5);
  image_assert_ink (&stage.image, LEFT + 200, 0, 99, STAL_LANE_HEIGHT - 1);
  ck_assert_int_eq (stal_lane_strip_pick (&stage.scene, 0, LEFT + 197), 0);
  ck_assert_int_eq (stal_lane_strip_pick (&stage.scene, 0, LEFT + 190), -1);
}

STAL_TEST (a_label_stays_in_view)
{
  g_auto (Stage) stage = stage_begin ();
  int darkest = 0;

  add_call (&stage, 0, 2 * HOURS);
  paint_lane (&stage, HOURS, 5);
  image_assert_ink (&stage.image, LEFT, 0, PLOT_WIDTH, STAL_LANE_HEIGHT - 1);
  for (int x = 0; x < 30; x++)
    darkest = MAX (darkest, ink (&stage, x, 9));
  ck_assert_int_gt (darkest, ink (&stage, 300, 9) + 100);
}

STAL_TEST (dense_is_darker_than_sparse_and_long_is_darkest)
{
  g_auto (Stage) stage = stage_begin ();

  for (gint64 time = 0; time < 200 * 1024; time += 64)
    add_call (&stage, time, time + (time < 100 * 1024 ? 48 : 1));
  add_call (&stage, 200 * 1024 + 5, 202 * 1024);
  paint_lane (&stage, 0, PLOT_WIDTH * 1024);
  ck_assert_int_gt (ink (&stage, 201, 0), ink (&stage, 50, 0));
  ck_assert_int_gt (ink (&stage, 50, 0), ink (&stage, 150, 0));
  ck_assert_int_gt (ink (&stage, 150, 0), 60);
  ck_assert_int_eq (ink (&stage, 203, 0), 0);
  ck_assert_int_eq (stal_lane_strip_pick (&stage.scene, 0, LEFT + 200), 3200);
}

STAL_TEST (panning_only_moves_the_picture)
{
  g_auto (Stage) stage = stage_begin ();
  g_autoptr (GRand) random = g_rand_new_with_seed (3);
  int before[PLOT_WIDTH];

  for (gint64 time = HOURS; time < HOURS + 1000000;)
    {
      gint64 end = time + g_rand_int_range (random, 0, 1 << g_rand_int_range (random, 1, 13));
      add_call (&stage, time, end);
      time = end + g_rand_int_range (random, 1, 900);
    }
  paint_lane (&stage, HOURS, PLOT_WIDTH * 750);
  for (int x = 0; x < PLOT_WIDTH; x++)
    before[x] = ink (&stage, x, 0);
  for (int pan = 100; pan < 9000; pan += 317)
    {
      int moved = (pan + 375) / 750;
      paint_lane (&stage, HOURS + pan, PLOT_WIDTH * 750);
      for (int x = 0; x + moved < PLOT_WIDTH; x++)
        ck_assert_int_eq (ink (&stage, x, 0), before[x + moved]);
    }
}

STAL_TEST (slices_that_the_search_misses_fade)
{
  g_auto (Stage) stage = stage_begin ();
  guint8 matches[8] = { 0 };
  StalFunctionId call = name (&stage, "call");

  add_call (&stage, 0, 100);
  paint_lane (&stage, 0, PLOT_WIDTH);
  int plain = ink (&stage, 50, 0);
  stage.scene.matches = matches;
  paint_lane (&stage, 0, PLOT_WIDTH);
  ck_assert_int_lt (ink (&stage, 50, 0), plain / 2);
  matches[call] = TRUE;
  paint_lane (&stage, 0, PLOT_WIDTH);
  ck_assert_int_eq (ink (&stage, 50, 0), plain);
}

STAL_TEST (an_unfinished_slice_fades_out)
{
  g_auto (Stage) stage = stage_begin ();

  stal_builder_add_edge (stage.builder, stage.track, HOURS, name (&stage, "open"),
                         STAL_NO_ARGUMENTS);
  paint_lane (&stage, 2 * HOURS - 100, PLOT_WIDTH);
  ck_assert_int_gt (ink (&stage, 99, 0), 0);
  ck_assert_int_lt (ink (&stage, 99, 0), ink (&stage, 50, 0) / 2);
}

STAL_TEST (a_lone_instant_is_a_diamond)
{
  g_auto (Stage) stage = stage_begin ();

  stal_builder_add_instant (stage.builder, stage.track, 100, name (&stage, ""), STAL_NO_ARGUMENTS);
  paint_lane (&stage, 0, PLOT_WIDTH);
  image_assert_ink (&stage.image, LEFT + 96, 4, 9, 9);
}

STAL_TEST (a_counter_keeps_its_peak)
{
  g_auto (Stage) stage = stage_begin ();
  g_autoptr (GString) text = g_string_new (NULL);
  StalTrackId track = stal_builder_intern_track (stage.builder, STAL_NONE, STAL_TRACK_COUNTER,
                                                 intern (&stage, "queue"));

  for (gint64 time = 0; time < 50000; time++)
    stal_builder_add_counter_value (stage.builder, track, time, time == 30011 ? 90 : 10);
  look (&stage, 0, PLOT_WIDTH * 100);
  for (track = 0; stage.scene.trace->tracks.data[track].kind != STAL_TRACK_COUNTER;)
    track++;
  stal_counter_graph_paint (&stage.scene, stage.image.canvas, track, whole_plot);
  ck_assert_int_gt (ink (&stage, 300, 3), 0);
  ck_assert_int_eq (ink (&stage, 299, 40) + ink (&stage, 301, 40), 0);
  ck_assert_int_gt (ink (&stage, 299, HEIGHT - 2), 0);
  stal_counter_graph_describe (&stage.scene, track, LEFT + 300, text);
  stal_counter_graph_describe (&stage.scene, track, LEFT + 200, text);
  ck_assert_str_eq (text->str, "\n10 to 90\n10");
}

STAL_TEST (samples_merge_and_stand_for_their_period)
{
  g_auto (Stage) stage = stage_begin ();
  StalFunctionId second = name (&stage, "second");
  StalFunctionId found;

  add_sample (&stage, 0, 50, "first");
  add_sample (&stage, 52, 50, "first");
  add_sample (&stage, 100, 50, "second");
  add_sample (&stage, 400, 50, "second");
  look (&stage, 0, PLOT_WIDTH);
  const StalSamples *samples = stage.scene.trace->samples.data;
  g_autofree guint32 *depths = stal_stack_chart_dup_depths (stage.scene.trace);
  ck_assert_uint_eq (stal_stack_chart_count_rows (depths, samples), 2);
  stal_stack_chart_paint (&stage.scene, stage.image.canvas, samples, whole_plot);
  for (int x = 0; x < PLOT_WIDTH; x++)
    {
      gboolean sampled = x < 149 || (x >= 400 && x < 449);
      ck_assert_int_eq (ink (&stage, x, 0) > 0, sampled);
      ck_assert_int_eq (ink (&stage, x, STAL_LANE_HEIGHT) > 0, sampled && x != 99);
    }
  ck_assert_int_gt (ink (&stage, 52, 0), ink (&stage, 53, 0));
  ck_assert_int_eq (stal_stack_chart_pick (&stage.scene, samples, LEFT + 120, 20, &found), 2);
  ck_assert_uint_eq (found, second);
  ck_assert_int_eq (stal_stack_chart_pick (&stage.scene, samples, LEFT + 398, 40, &found), 3);
  ck_assert_uint_eq (found, STAL_NONE);
  ck_assert_int_eq (stal_stack_chart_pick (&stage.scene, samples, LEFT + 300, 0, &found), -1);
}

/* Twenty processes follow each other, as the commands of a build do. */
static void
check_overview_of_a_build (gboolean is_sampled)
{
  enum
  {
    N_PROCESSES = 20,
    LENGTH = 1000
  };
  g_auto (Stage) stage = { stal_builder_new () };

  for (gint64 i = 0; i < N_PROCESSES; i++)
    {
      stage.thread = stal_builder_intern_thread (
          stage.builder, stal_builder_intern_process (stage.builder, i + 1), i + 1);
      stage.track = stal_builder_get_thread_track (stage.builder, stage.thread);
      for (gint64 time = i * LENGTH; is_sampled && time < (i + 1) * LENGTH; time += 10)
        add_sample (&stage, time, 10, "work");
      if (!is_sampled)
        add_call (&stage, i * LENGTH, (i + 1) * LENGTH);
    }
  look (&stage, 0, 2 * N_PROCESSES * LENGTH);
  g_autoptr (StalUsage) usage =
      stal_usage_new (stage.scene.trace, 0, &(StalOperations){ 0 }, STAL_NONE, NULL, NULL);
  stage.scene.usage = usage;
  stal_overview_paint (&stage.scene, stage.image.canvas, 0);
  for (int i = 0; i < N_PROCESSES; i++)
    {
      int x = LEFT + (2 * i + 1) * PLOT_WIDTH / (2 * N_PROCESSES);
      int n_inked = 0;
      for (int y = 0; y < STAL_OVERVIEW_HEIGHT - 1; y++)
        n_inked += image_get_pixel (&stage.image, x, y) != stage.image.canvas->palette->background;
      ck_assert_msg (n_inked > 0, "Process %d does not show", i + 1);
    }
}

STAL_TEST (the_overview_shows_the_samples_of_every_process) { check_overview_of_a_build (TRUE); }

STAL_TEST (the_overview_shows_calls_of_every_process) { check_overview_of_a_build (FALSE); }

STAL_TEST (a_process_with_one_thread_takes_one_row)
{
  g_autoptr (StalTraceRef) trace = stal_test_load_text ("app 1/1 1.0: 1 cycles: 10 f (/a)\n");
  g_autoptr (StalViewState) state = stal_view_state_new (trace);
  g_auto (StalTrackRows) rows = { 0 };

  stal_track_rows_update (&rows, trace, state);
  ck_assert_uint_eq (rows.rows.len, 1);
  ck_assert_uint_eq (stal_track_rows_find (&rows, 0)->track, trace->threads.data[0].track);
}

STAL_TEST (only_a_bad_level_is_red)
{
  static const char *const names[] = { "Nominal", "Microhang", "Hang", "Severe Hang" };
  int last_redness = G_MININT;

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autofree char *text = g_strdup_printf (
          "[{\"ph\":\"X\",\"name\":\"%s\",\"pid\":1,\"tid\":1,\"ts\":0,\"dur\":1}]", names[i]);
      g_autoptr (StalTraceRef) trace = stal_test_load_text (text);
      StalColor color = stal_palette_get_slice (
          stal_palette_get (FALSE), trace, NULL, STAL_COLORING_CATEGORY, STAL_LANE_INTERVALS,
          trace->stacks.nodes.data[trace->lanes.data[0].stack.data[0]].function);
      int redness = (int) (color >> 16 & 0xff) - (int) (color >> 8 & 0xff);

      ck_assert_int_gt (redness, last_redness);
      last_redness = redness;
    }
}
