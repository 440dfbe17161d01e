#include "cli/session.h"

#include "analysis/intervals/intervals.h"
#include "analysis/tasks/task-summary.h"
#include "base/error.h"
#include "base/i18n.h"
#include "base/paths.h"
#include "base/plain-text.h"
#include "cli/report.h"
#include "import/disassemble.h"
#include "import/load.h"
#include "symbols/native/debuginfod.h"
#include "view/tasks/path-tables.h"

#include <stdio.h>

#include <unistd.h>

#define PROGRESS_INTERVAL_US (250 * G_TIME_SPAN_MILLISECOND)

typedef struct
{
  StalProgress *progress;
  const char *title;
  GAsyncQueue *finished;
  GThread *thread; /* NULL without a terminal */
} Meter;

static gpointer
run_meter (gpointer data)
{
  Meter *meter = data;
  gboolean shown = FALSE;

  for (; !g_async_queue_timeout_pop (meter->finished, PROGRESS_INTERVAL_US); shown = TRUE)
    {
      double fraction = stal_progress_get_fraction (meter->progress);
      StalFigure done = fraction < 0
                            ? stal_format_value ((double) stal_progress_get_done (meter->progress),
                                                 STAL_UNIT_BYTES)
                            : stal_format_percent (fraction, 1);
      fprintf (stderr, "\r\033[K%s %s", meter->title, done.text);
    }
  if (shown)
    fputs ("\r\033[K", stderr);
  return NULL;
}

static void
start_meter (Meter *self, const char *title)
{
  *self = (Meter){ stal_progress_new (), title, g_async_queue_new () };
  if (isatty (STDERR_FILENO))
    self->thread = g_thread_new ("progress", run_meter, self);
}

static void
stop_meter (Meter *self)
{
  g_async_queue_push (self->finished, self);
  if (self->thread)
    g_thread_join (self->thread);
  g_async_queue_unref (self->finished);
  stal_progress_unref (self->progress);
}

static const StalTrace *
read_files (const StalOptions *options, StalLoadOptions wanted, GError **error)
{
  Meter meter;

  start_meter (&meter, _ ("Reading…"));
  const StalTrace *trace =
      stal_import_load ((const char *const *) options->files, wanted, meter.progress, error);
  stop_meter (&meter);
  if (!trace && !options->files[1])
    g_prefix_error (error, "%s: ", options->files[0]);
  return trace;
}

/* A download that brings nothing is only a warning, since the trace can be shown without it. */
static gboolean
fetch_symbols (const StalOptions *options, StalLoadOptions wanted, GError **error)
{
  g_autofree char *servers = stal_debuginfod_dup_servers (error);
  g_autoptr (GError) problem = NULL;
  Meter meter;

  wanted.defers_lines = TRUE;
  g_autoptr (StalTraceRef) trace = servers ? read_files (options, wanted, error) : NULL;
  if (!trace)
    return FALSE;
  start_meter (&meter, _ ("Fetching symbols…"));
  stal_import_fetch_symbols (trace, wanted.symbol_folders, meter.progress, &problem);
  stop_meter (&meter);
  if (problem)
    stal_print_message (_ ("warning: "), problem->message);
  return TRUE;
}

static const StalTrace *
load (const StalOptions *options, guint32 run, GError **error)
{
  StalLoadOptions wanted = { run, (const char *const *) options->symbol_folders };

  if (options->fetches_symbols && !fetch_symbols (options, wanted, error))
    return NULL;
  return read_files (options, wanted, error);
}

static gboolean
select_measure (StalSession *self, const char *name, GError **error)
{
  StalNearNames near = { .wanted = name };

  for (StalMeasureId id = 0; id < self->trace->measures.len; id++)
    if (stal_near_names_offer (&near, self->trace->measures.data[id].name))
      {
        self->state->selection.measure = id;
        return TRUE;
      }
  return stal_near_names_fail (&near, error, _ ("There is no measure named “%s”."), name);
}

gboolean
stal_is_called (StalNearNames *near, const char *name, gint64 number)
{
  char *end;
  gint64 wanted =
      g_ascii_strtoll (near->wanted, &end, g_str_has_prefix (near->wanted, "0x") ? 16 : 10);

  return stal_near_names_offer (near, name) || (end > near->wanted && !*end && wanted == number);
}

static gboolean
find_process (const StalTrace *trace, const char *name, guint8 *chosen, GError **error)
{
  StalNearNames near = { .wanted = name };
  gboolean found = FALSE;

  STAL_ARRAY_FOREACH (process, &trace->processes)
    if (process->track != STAL_NONE && stal_is_called (&near, process->name, process->pid))
      {
        chosen[process->track] = TRUE;
        found = TRUE;
      }
  return found || stal_near_names_fail (&near, error, _ ("There is no process “%s”."), name);
}

/* Searches only the threads of @processes, unless that is NULL. Both have a flag for each track. */
static gboolean
find_thread (const StalTrace *trace, const char *name, const guint8 *processes, guint8 *chosen,
             GError **error)
{
  StalNearNames near = { .wanted = name };
  gboolean found = FALSE;

  STAL_ARRAY_FOREACH (thread, &trace->threads)
    if (thread->track != STAL_NONE &&
        (!processes || processes[trace->processes.data[thread->process].track]) &&
        (stal_is_called (&near, thread->name, thread->tid) ||
         (*thread->recorded_name && stal_near_names_offer (&near, thread->recorded_name))))
      {
        chosen[thread->track] = TRUE;
        found = TRUE;
      }
  return found || stal_near_names_fail (&near, error, _ ("There is no thread “%s”."), name);
}

static gboolean
select_tracks (StalSession *self, const StalOptions *options, GError **error)
{
  g_autofree guint8 *processes = g_malloc0 (self->trace->tracks.len + 1);
  g_autofree guint8 *threads = g_malloc0 (self->trace->tracks.len + 1);
  StalIds *tracks = &self->state->selection.tracks;

  if (!options->processes && !options->threads)
    return TRUE;
  self->lost &= ~(STAL_VIEW_PART_TRACKS | STAL_VIEW_PART_TASK);
  stal_array_clear (tracks);
  self->state->selection.has_task = FALSE;
  self->state->selection.task = 0;
  for (char **name = options->processes; name && *name; name++)
    if (!find_process (self->trace, *name, processes, error))
      return FALSE;
  for (char **name = options->threads; name && *name; name++)
    if (!find_thread (self->trace, *name, options->processes ? processes : NULL, threads, error))
      return FALSE;
  for (StalTrackId track = 0; track < self->trace->tracks.len; track++)
    if (options->threads ? threads[track] : processes[track])
      stal_array_push (tracks, track);
  return TRUE;
}

StalTaskId
stal_session_find_task (const StalSession *self, gint64 number, GError **error)
{
  const StalTrace *trace = self->trace;
  g_autofree guint8 *processes =
      stal_task_summary_dup_process_mask (trace, &self->state->selection);
  g_autofree char *text = g_strdup_printf ("%" G_GINT64_FORMAT, number);
  StalTaskId found = STAL_NONE;

  for (StalTaskId id = 0; id < trace->tasks.len; id++)
    {
      if (trace->tasks.data[id].number != number || !processes[trace->tasks.data[id].process])
        continue;
      if (found != STAL_NONE)
        {
          g_set_error (error, STAL_ERROR, STAL_ERROR_BAD_REQUEST,
                       _ ("Several processes have a task %s. Choose one with --process."), text);
          return STAL_NONE;
        }
      found = id;
    }
  if (found == STAL_NONE)
    g_set_error (error, STAL_ERROR, STAL_ERROR_BAD_REQUEST,
                 _ ("No task has the ID %s. “stalactite-cli tasks” lists them."), text);
  return found;
}

static gboolean
fail_for_interval (const StalTrace *trace, const char *name, GError **error)
{
  g_autoptr (StalIntervalIndexRef) index = stal_interval_index_new (trace);
  StalNearNames near = { .wanted = name };

  STAL_ARRAY_FOREACH (group, &index->groups)
    if (!g_str_equal (group->name, name))
      stal_near_names_offer (&near, group->name);
  return stal_near_names_fail (&near, error, _ ("No selected interval is named “%s”."), name);
}

static gboolean
select_inside (StalSession *self, const StalOptions *options, GError **error)
{
  const StalInside **inside = &self->state->selection.inside;

  if (!options->inside)
    return TRUE;
  g_autofree char *name = stal_text_to_utf8 (options->inside, strlen (options->inside));
  g_clear_pointer (inside, stal_inside_unref);
  *inside = stal_inside_new (self->trace, name, NULL, options->slowest);
  if (!*inside)
    *inside = stal_inside_new (self->trace, NULL, name, options->slowest);
  return *inside || fail_for_interval (self->trace, name, error);
}

static gboolean
select_interval_path (StalSession *self, const char *name, GError **error)
{
  g_autoptr (StalIntervalIndexRef) index = stal_interval_index_new (self->trace);
  g_auto (StalIds) groups = { 0 };
  const StalInterval *slowest = NULL;

  STAL_ARRAY_FOREACH (group, &index->groups)
    if (g_str_equal (group->name, name))
      stal_array_push (&groups, group - index->groups.data);
  g_auto (StalIds) positions = stal_interval_index_list (index, &self->state->selection, &groups);
  STAL_ARRAY_FOREACH (position, &positions)
    if (!slowest || index->intervals.data[*position].duration > slowest->duration)
      slowest = &index->intervals.data[*position];
  if (!slowest)
    return fail_for_interval (self->trace, name, error);
  self->state->selection.path = stal_path_subject_for_slice (self->trace, slowest->slice);
  return self->state->selection.path.kind == STAL_PATH_OF_SLICE ||
         stal_fail (error, STAL_ERROR_EMPTY,
                    _ ("The trace does not say which task “%s” belongs to."), name);
}

/* Naming a path also chooses its measure. */
static gboolean
select_path (StalSession *self, const StalOptions *options, GError **error)
{
  gint64 number;

  if (!options->path_task && !options->path_interval)
    return TRUE;
  if (!stal_trace_has_wakers (self->trace))
    return stal_fail (error, STAL_ERROR_EMPTY, "%s", stal_path_get_recording_advice ());
  self->state->selection.measure =
      stal_trace_find_measure (self->trace, STAL_CRITICAL_PATH_MEASURE);
  if (options->path_interval)
    return select_interval_path (self, options->path_interval, error);
  if (!g_ascii_string_to_signed (options->path_task, 10, G_MININT64, G_MAXINT64, &number, NULL))
    return stal_fail (error, STAL_ERROR_BAD_REQUEST,
                      _ ("--task takes a task’s ID as “tasks” lists it, not “%s”."),
                      options->path_task);
  StalTaskId task = stal_session_find_task (self, number, error);
  if (task != STAL_NONE)
    self->state->selection.path = stal_path_subject_for_task (self->trace, task);
  return task != STAL_NONE;
}

StalRange
stal_session_override_range (const StalSession *self, StalRange given)
{
  StalRange own = self->state->selection.range;
  StalRange range = { given.start == STAL_RANGE_ALL.start ? own.start : given.start,
                      given.end == STAL_RANGE_ALL.end ? own.end : given.end };

  return range.start < range.end ? range : given;
}

gboolean
stal_session_narrow (StalSession *self, const StalOptions *options, GError **error)
{
  if (!stal_range_is_all (options->range) && !self->trace->has_time)
    return stal_fail (error, STAL_ERROR_BAD_REQUEST,
                      _ ("This profile has no timestamps, so --from and --to do not apply."));
  self->state->selection.range = stal_session_override_range (self, options->range);
  if (!stal_range_is_all (options->range))
    self->state->viewport = stal_viewport_fit (self->trace->duration_ns);
  if (options->range.start != STAL_RANGE_ALL.start && options->range.end != STAL_RANGE_ALL.end)
    self->lost &= ~STAL_VIEW_PART_RANGE;
  return select_tracks (self, options, error) && select_inside (self, options, error) &&
         select_path (self, options, error);
}

static gboolean
apply_options (StalSession *self, const StalOptions *options, GError **error)
{
  /* Only the readers of formats with several runs look at the request. */
  if (options->run != STAL_RUN_DEFAULT && (guint32) options->run != self->trace->run)
    return stal_fail (error, STAL_ERROR_BAD_REQUEST,
                      _ ("There is no run %d. “stalactite-cli info” lists the runs."),
                      options->run);
  STAL_ARRAY_FOREACH (operation, &options->operations)
    {
      if (!stal_operation_check (operation, self->trace, error))
        return FALSE;
      stal_operations_append (&self->state->operations, operation);
    }
  if (options->measure)
    self->lost &= ~STAL_VIEW_PART_MEASURE;
  return (!options->measure || select_measure (self, options->measure, error)) &&
         (options->side || stal_session_narrow (self, options, error));
}

/* Whether @output is one of the inputs or lies inside one. */
static gboolean
would_overwrite_input (const StalOptions *options)
{
  for (char **file = options->files; options->output && *file; file++)
    {
      g_autofree char *whole = stal_import_dup_whole (*file);
      if (stal_path_is_within (options->output, whole))
        return TRUE;
    }
  return FALSE;
}

/* Leaves @view NULL without --view. */
static gboolean
load_view (const StalOptions *options, StalViewFile **view, GError **error)
{
  if (!options->view)
    return TRUE;
  *view = stal_view_file_load (options->view, error);
  if (!*view)
    g_prefix_error (error, "%s: ", options->view);
  return *view != NULL;
}

/* A run that only the view asks for may be missing. */
static const StalTrace *
load_run (const StalOptions *options, const StalViewFile *view, GError **error)
{
  guint32 run =
      view && options->run == STAL_RUN_DEFAULT ? stal_view_file_get_run (view) : STAL_RUN_DEFAULT;
  g_autoptr (GError) problem = NULL;

  if (run == STAL_RUN_DEFAULT)
    return load (options, options->run, error);
  const StalTrace *trace = load (options, run, &problem);
  if (g_error_matches (problem, STAL_ERROR, STAL_ERROR_BAD_REQUEST) &&
      !g_strv_contains ((const char *const *) options->files, "-"))
    return load (options, STAL_RUN_DEFAULT, error);
  if (!trace)
    g_propagate_error (error, g_steal_pointer (&problem));
  return trace;
}

void
stal_session_warn (StalSession *self, const StalOptions *options, const char *text)
{
  char *message = options->side ? g_strdup_printf ("%s %s", options->side, text) : g_strdup (text);

  stal_print_message (_ ("warning: "), message);
  g_ptr_array_add (self->warnings, message);
}

static StalSession *
new_session (const StalTrace *trace)
{
  return g_memdup2 (&(StalSession){ stal_trace_ref (trace), stal_view_state_new (trace),
                                    g_ptr_array_new_with_free_func (g_free) },
                    sizeof (StalSession));
}

static gboolean
set_up (StalSession *self, const StalViewFile *view, const StalOptions *options, GError **error)
{
  g_autoptr (GPtrArray) notices = g_ptr_array_new_with_free_func (g_free);

  /* In a comparison it is enough that one side has an operation's subject. */
  if (view)
    self->lost = stal_view_file_apply (
        view, self->trace, options->side ? STAL_VIEW_ALL_OPERATIONS : 0, self->state, notices);
  for (guint i = 0; i < notices->len; i++)
    stal_session_warn (self, options, notices->pdata[i]);
  return apply_options (self, options, error);
}

StalSession *
stal_session_open (const StalOptions *options, GError **error)
{
  if (would_overwrite_input (options))
    {
      g_set_error (error, STAL_ERROR, STAL_ERROR_BAD_REQUEST,
                   _ ("The output would replace the trace or lie inside it. Choose another name."));
      return NULL;
    }
  g_autoptr (StalViewFile) view = NULL;
  g_autoptr (StalTraceRef) trace =
      load_view (options, &view, error) ? load_run (options, view, error) : NULL;
  if (!trace)
    return NULL;
  g_autoptr (StalSession) self = new_session (trace);
  STAL_ARRAY_FOREACH (warning, &trace->warnings)
    stal_session_warn (self, options, *warning);
  return set_up (self, view, options, error) ? g_steal_pointer (&self) : NULL;
}

StalSession *
stal_session_new (const StalTrace *trace, const StalOptions *options, GError **error)
{
  g_autoptr (StalViewFile) view = NULL;
  g_autoptr (StalSession) self = new_session (trace);

  return load_view (options, &view, error) && set_up (self, view, options, error)
             ? g_steal_pointer (&self)
             : NULL;
}

void
stal_session_free (StalSession *self)
{
  g_ptr_array_unref (self->warnings);
  stal_view_state_free (self->state);
  stal_trace_unref (self->trace);
  g_free (self);
}

const StalProfile *
stal_session_dup_profile (const StalSession *self, GError **error)
{
  if (self->state->selection.measure == STAL_NONE)
    {
      g_set_error (error, STAL_ERROR, STAL_ERROR_EMPTY, _ ("This trace has no call stacks."));
      return NULL;
    }
  g_autoptr (StalTransform) transform =
      stal_transform_new (self->trace, &self->state->operations, NULL);
  return stal_profile_new (self->trace, &self->state->selection, transform, NULL, NULL);
}

const StalHotspots *
stal_session_dup_hotspots (const StalSession *self, const StalOptions *options)
{
  g_autoptr (StalHotspotFinder) finder = stal_hotspot_finder_new (self->trace);

  stal_hotspot_finder_set_disassembler (finder, stal_import_disassemble,
                                        (const char *const *) options->symbol_folders);
  return stal_hotspot_finder_run (finder, &self->state->selection, &self->state->operations, NULL);
}
