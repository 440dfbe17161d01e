/* How long a critical path takes to find, and the Intervals page to follow a range. */
#include "analysis/profile-cache.h"
#include "model/builder.h"
#include "timing.h"
#include "view/intervals/tables.h"
#include "view/tasks/path-tables.h"

#define N_SPANS 2000000
#define N_INTERVALS 1000000
#define N_RUNS 9
#define STEP_NS 1000

static StalBacktraceId
intern_place (StalBuilder *builder, guint number)
{
  g_autofree char *name = g_strdup_printf ("place%u", number);

  return stal_builder_intern_lone_frame (
      builder,
      stal_builder_intern_function (builder, stal_builder_add_name (builder, name), STAL_NONE, 0));
}

/* One of @n_tasks runs at a time and then wakes a random other, so the path has every turn. */
static const StalTrace *
build_relay (guint32 n_tasks)
{
  g_autoptr (StalBuilder) builder = stal_builder_new ();
  g_autoptr (StalProgress) progress = stal_progress_new ();
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autofree gint64 *stopped = g_new0 (gint64, n_tasks);
  StalProcessId process = stal_builder_intern_process (builder, 1);
  guint32 running = stal_builder_intern_task_state (builder, "Running", STAL_PHASE_RUNNING);
  guint32 waiting = stal_builder_intern_task_state (builder, "Waiting", STAL_PHASE_WAITING);
  StalBacktraceId place = intern_place (builder, 0);
  StalTaskId last = STAL_NONE;

  for (guint32 number = 0; number < n_tasks; number++)
    stal_builder_intern_task (builder, process, number);
  for (gint64 now = 0; now < (gint64) N_SPANS / 2 * STEP_NS; now += STEP_NS)
    {
      StalTaskId task = (last + g_rand_int_range (random, 1, (gint32) n_tasks)) % n_tasks;
      StalTaskSpan wait = stal_task_span (task, waiting, stopped[task], now);
      StalTaskSpan run = stal_task_span (task, running, now, now + STEP_NS);
      wait.waker = last;
      wait.backtrace = place;
      stal_builder_add_task_span (builder, &wait);
      stal_builder_add_task_span (builder, &run);
      stopped[last = task] = run.end;
    }
  return stal_builder_finish (builder, progress, NULL);
}

static void
measure_path (guint32 n_tasks)
{
  g_autoptr (StalTraceRef) trace = build_relay (n_tasks);
  StalSelection selection = stal_selection_everything (trace);
  double times[3][N_RUNS];

  for (int run = 0; run < N_RUNS; run++)
    {
      g_autoptr (StalProfileCache) profiles = stal_profile_cache_new (trace);
      double start = get_cpu_ms ();
      g_autoptr (StalCriticalPathRef) path =
          stal_critical_path_new (trace, selection.path, STAL_RANGE_ALL);
      g_assert (path->steps.len == N_SPANS / 2);
      times[0][run] = get_cpu_ms () - start;
      stal_table_free (stal_path_part_table_new (path, &selection));
      times[1][run] = get_cpu_ms () - start;
      start = get_cpu_ms ();
      stal_profile_unref (
          stal_profile_cache_dup (profiles, &selection, &(StalOperations){ 0 }, NULL));
      times[2][run] = get_cpu_ms () - start;
    }
  const char *const titles[] = { "the path", "with its table", "with its call tree" };
  for (gsize i = 0; i < G_N_ELEMENTS (titles); i++)
    {
      g_autofree char *title = g_strdup_printf ("%u tasks: %s", n_tasks, titles[i]);
      print_times (title, times[i], N_RUNS);
    }
}

static const StalTrace *
build_intervals (guint n_names)
{
  g_autoptr (StalBuilder) builder = stal_builder_new ();
  g_autoptr (StalProgress) progress = stal_progress_new ();
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  StalTrackId track = stal_builder_intern_track (builder, STAL_NONE, STAL_TRACK_EVENTS,
                                                 stal_builder_add_name (builder, "Requests"));

  for (gint64 i = 0; i < N_INTERVALS; i++)
    {
      g_autofree char *name =
          g_strdup_printf ("request%d", g_rand_int_range (random, 0, (gint32) n_names));
      StalSlice slice = { i * STEP_NS, i * STEP_NS + g_rand_int_range (random, 1, 20 * STEP_NS),
                          stal_builder_intern_function (
                              builder, stal_builder_add_name (builder, name), STAL_NONE, 0) };
      stal_builder_add_slice (builder, track, &slice);
    }
  return stal_builder_finish (builder, progress, NULL);
}

/* All that the page works out: the names, and the histogram and the list of one. */
static void
measure_intervals (guint n_names)
{
  g_autoptr (StalTraceRef) trace = build_intervals (n_names);
  g_autoptr (StalIntervalIndexRef) index = stal_interval_index_new (trace);
  g_autofree char *title = g_strdup_printf ("Intervals of %u names: a new range", n_names);
  guint32 group = 0;
  double times[N_RUNS];

  for (int run = 0; run < N_RUNS; run++)
    {
      StalSelection selection = { .range = { trace->duration_ns * run / N_RUNS,
                                             trace->duration_ns } };
      double start = get_cpu_ms ();
      g_autoptr (StalTable) names = stal_interval_table_new (index, &selection, NULL);
      StalIds positions = stal_interval_index_list (index, &selection, &(StalIds){ &group, 1 });
      stal_table_sort (names, STAL_INTERVAL_TABLE_SORT);
      stal_table_index (names);
      stal_histogram_compute (index, &positions);
      g_autoptr (StalTable) list = stal_interval_list_new (index, positions, FALSE);
      stal_table_index (list);
      times[run] = get_cpu_ms () - start;
    }
  print_times (title, times, N_RUNS);
}

int
main (void)
{
  print_times_head ("Work");
  measure_path (16);
  measure_path (100000);
  measure_intervals (1);
  measure_intervals (10000);
  return 0;
}
