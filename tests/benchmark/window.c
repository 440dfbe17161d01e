/* How quickly the real window answers. Prints rows of Markdown.
 *
 * Usage: window FILE TITLE RUNS. It needs a desktop, which targets.py starts. */
#include "app/window.h"
#include "app/pages/pages.h"
#include "app/trace-files.h"
#include "app/widgets/table-view.h"
#include "timing.h"
#include "view/profile/tables.h"
#include "watch.h"

#include <stdio.h>
#include <sys/resource.h>

#define N_CANCELS 3
#define MAX_RUNS 100
/* For the rest of the window to finish with one step before the next. */
#define PAUSE_US 400000
#define PATIENCE_US (300 * (gint64) G_USEC_PER_SEC)

/* In percent of the trace. No two have the same length, so each shows as another weight. */
static const StalRange ranges[] = { { 0, 1 },    { 0, 100 }, { 2, 100 }, { 0, 50 },
                                    { 60, 100 }, { 20, 90 }, { 50, 55 } };

typedef struct
{
  GtkApplication *application;
  const char *path;
  const char *title;
  GtkWindow *window;
  /* The weight of the profile in the last frame that showed another, and when that frame ended. */
  gint64 magnitude;
  gint64 magnitude_time;
  gboolean shows_flames;
  /* How long a load goes on after its last byte. */
  gint64 finishing_us;
} Bench;

static gboolean
keep_waking (gpointer data)
{
  return G_SOURCE_CONTINUE;
}

/* One turn of the main loop, in a wait that began at @start. */
static void
iterate (gint64 start)
{
  if (g_get_monotonic_time () - start > PATIENCE_US)
    g_error ("The window did not get there.");
  g_main_context_iteration (NULL, TRUE);
}

static void
pause_for (gint64 microseconds)
{
  for (gint64 start = g_get_monotonic_time (); g_get_monotonic_time () - start < microseconds;)
    iterate (start);
}

static GtkWidget *
find_descendant (GtkWidget *top, GType type)
{
  GtkWidget *widget = top;

  while (widget && !G_TYPE_CHECK_INSTANCE_TYPE (widget, type))
    {
      GtkWidget *next = gtk_widget_get_first_child (widget);
      for (; !next && widget != top; widget = gtk_widget_get_parent (widget))
        next = gtk_widget_get_next_sibling (widget);
      widget = next;
    }
  return widget;
}

static gint64
get_call_tree_magnitude (Bench *self)
{
  GtkWidget *view = find_descendant (
      find_descendant (GTK_WIDGET (self->window), STAL_TYPE_CALL_TREE_PAGE), STAL_TYPE_TABLE_VIEW);
  const StalTable *outline = view ? stal_table_view_get_table (STAL_TABLE_VIEW (view)) : NULL;

  return outline ? stal_call_outline_get_tree (outline)->profile->magnitude : 0;
}

static void
on_painted (Bench *self)
{
  gint64 magnitude = self->shows_flames ? watch.flame_magnitude : get_call_tree_magnitude (self);

  if (magnitude != self->magnitude)
    self->magnitude_time = g_get_monotonic_time ();
  self->magnitude = magnitude;
}

static void
activate (Bench *self, const char *action, GVariant *parameter)
{
  g_action_group_activate_action (G_ACTION_GROUP (self->window), action, parameter);
}

/* Opens the file in a new window, once that has come to rest. */
static void
start_loading (Bench *self)
{
  g_autoptr (GListModel) files = stal_trace_files_new (self->path);

  g_clear_pointer (&self->window, gtk_window_destroy);
  self->window = GTK_WINDOW (stal_window_new (self->application));
  self->magnitude = 0;
  self->shows_flames = FALSE;
  gtk_window_present (self->window);
  g_signal_connect_swapped (gtk_widget_get_frame_clock (GTK_WIDGET (self->window)), "after-paint",
                            G_CALLBACK (on_painted), self);
  pause_for (PAUSE_US);
  watch_reset ();
  stal_window_open_trace (STAL_WINDOW (self->window), files);
}

static void
wait_for_progress (double fraction)
{
  for (gint64 start = g_get_monotonic_time ();
       !watch.load_end &&
       (!watch.progress || stal_progress_get_fraction (watch.progress) < fraction);)
    iterate (start);
}

static void
wait_for_worker (void)
{
  for (gint64 start = g_get_monotonic_time (); !watch.load_end;)
    iterate (start);
}

/* The milliseconds from @start to the end of the next frame that shows another profile. */
static double
wait_for_profile (Bench *self, gint64 start)
{
  while (self->magnitude_time < start)
    iterate (start);
  return (double) (self->magnitude_time - start) / 1e3;
}

static void
report (Bench *self, const char *work, double *times, gsize n_times)
{
  g_autofree char *title = g_strdup_printf ("%s: %s", self->title, work);

  print_times (title, times, n_times);
}

static void
measure_ranges (Bench *self, const char *work)
{
  double times[G_N_ELEMENTS (ranges)];
  gint64 percent = watch.duration_ns / 100;

  for (gsize i = 0; i < G_N_ELEMENTS (ranges); i++)
    {
      pause_for (PAUSE_US);
      gint64 start = g_get_monotonic_time ();
      activate (self, "range",
                g_variant_new ("(xx)", ranges[i].start * percent, ranges[i].end * percent));
      times[i] = wait_for_profile (self, start);
    }
  report (self, work, times, G_N_ELEMENTS (ranges));
}

static void
show_flames (Bench *self)
{
  activate (self, "page", g_variant_new_string ("flame-graph"));
  for (gint64 start = g_get_monotonic_time (); !watch.flame_magnitude;)
    iterate (start);
  self->shows_flames = TRUE;
}

static void
report_peak_memory (Bench *self, const char *page)
{
  struct rusage usage;

  getrusage (RUSAGE_SELF, &usage);
  printf ("| %s: peak memory with the %s | | %.0f MB |\n", self->title, page,
          (double) usage.ru_maxrss * 1024 / 1e6);
}

static void
measure_pages (Bench *self)
{
  measure_ranges (self, "range change to call tree");
  report_peak_memory (self, "call tree");
  show_flames (self);
  measure_ranges (self, "range change to flame graph");
  report_peak_memory (self, "flame graph");
  /* The next load would restore this view. */
  activate (self, "reset-view", NULL);
  pause_for (PAUSE_US);
}

static void
measure_loads (Bench *self, guint n_runs)
{
  double loading[MAX_RUNS];
  double showing[MAX_RUNS];

  for (guint run = 0; run < n_runs; run++)
    {
      start_loading (self);
      wait_for_progress (1);
      gint64 last_byte = g_get_monotonic_time ();
      wait_for_worker ();
      if (!watch.duration_ns)
        g_error ("%s gave no trace with times.", self->path);
      self->finishing_us = watch.load_end - last_byte;
      wait_for_profile (self, watch.load_end);
      pause_for (PAUSE_US);
      loading[run] = (double) watch.loading_stall_us / 1e3;
      showing[run] = (double) watch.showing_stall_us / 1e3;
      /* After the first load, so that the peak of memory is that of one trace. */
      if (run == 0)
        measure_pages (self);
    }
  report (self, "longest stall while loading", loading, n_runs);
  report (self, "longest stall on first showing", showing, n_runs);
}

/* At points spread over the reading, or over what follows the last byte. */
static void
measure_cancels (Bench *self, const char *work, gboolean is_reading)
{
  double times[N_CANCELS];
  gsize n_times = 0;

  for (int point = 0; point < N_CANCELS; point++)
    {
      double share = (point + 0.25) / N_CANCELS;
      start_loading (self);
      wait_for_progress (is_reading ? share : 1);
      if (!is_reading)
        pause_for ((gint64) (share * (double) self->finishing_us));
      gint64 start = g_get_monotonic_time ();
      activate (self, "cancel", NULL);
      wait_for_worker ();
      /* A load that was over by then tells nothing. */
      if (watch.load_end > start)
        times[n_times++] = (double) (watch.load_end - start) / 1e3;
    }
  if (n_times > 0)
    report (self, work, times, n_times);
  else
    printf ("| %s: %s | The load was over too soon | | |\n", self->title, work);
}

int
drive (GApplication *application, int argc, char **argv)
{
  guint64 n_runs;

  if (argc != 4 || !g_ascii_string_to_unsigned (argv[3], 10, 1, MAX_RUNS, &n_runs, NULL))
    {
      fputs ("Usage: window FILE TITLE RUNS\n", stderr);
      return 2;
    }
  Bench bench = { GTK_APPLICATION (application), argv[1], argv[2] };

  g_application_set_flags (application, G_APPLICATION_NON_UNIQUE);
  if (!g_application_register (application, NULL, NULL))
    g_error ("The application did not start.");
  g_timeout_add (2, keep_waking, NULL);
  setlinebuf (stdout);
  measure_loads (&bench, n_runs);
  measure_cancels (&bench, "Cancel while reading", TRUE);
  measure_cancels (&bench, "Cancel after the last byte", FALSE);
  gtk_window_destroy (bench.window);
  return 0;
}
