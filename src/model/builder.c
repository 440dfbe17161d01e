#include "base/error.h"
#include "base/i18n.h"
#include "base/plain-text.h"
#include "model/builder-private.h"

StalBuilder *
stal_builder_new (void)
{
  StalBuilder *self = g_new0 (StalBuilder, 1);
  StalTrace *trace = g_atomic_rc_box_new0 (StalTrace);

  trace->format = "";
  trace->run = 1;
  trace->default_measure = STAL_NONE;
  trace->baseline_measure = STAL_NONE;
  trace->main_task = STAL_NONE;
  trace->strings = stal_string_pool_new ();
  stal_stacks_init (&trace->stacks);
  stal_backtraces_init (&trace->backtraces);
  stal_array_push (&trace->locations, (StalLocation){ STAL_NONE, STAL_NONE, .line = STAL_NONE });
  stal_array_push (&trace->state_names, "");

  self->trace = trace;
  self->diagnostics = stal_diagnostics_new ();
  self->remarks = stal_diagnostics_new ();
  self->covered = (StalRange){ G_MAXINT64, G_MININT64 };
  return self;
}

static void
clear_maps (StalIntMaps *maps)
{
  STAL_ARRAY_FOREACH (map, maps)
    stal_int_map_clear (map);
  stal_array_clear (maps);
}

void
stal_builder_free (StalBuilder *self)
{
  if (self->trace)
    stal_trace_unref (self->trace);
  stal_diagnostics_free (self->diagnostics);
  stal_diagnostics_free (self->remarks);
  stal_int_map_clear (&self->binaries_by_path);
  stal_int_map_clear (&self->functions_by_name);
  stal_int_map_clear (&self->functions_by_start);
  stal_int_map_clear (&self->next_namesakes);
  stal_int_map_clear (&self->lines_by_place);
  stal_int_map_clear (&self->mappings_by_hash);
  stal_int_map_clear (&self->locations_by_hash);
  stal_int_map_clear (&self->processes_by_pid);
  clear_maps (&self->threads_by_tid);
  clear_maps (&self->tasks_by_number);
  clear_maps (&self->actors_by_number);
  stal_int_map_clear (&self->frame_surfaces);
  stal_int_map_clear (&self->frame_series);
  clear_maps (&self->frames_by_number);
  stal_int_map_clear (&self->displays_by_track);
  stal_int_map_clear (&self->measures_by_name);
  stal_array_clear (&self->measure_magnitudes);
  stal_int_map_clear (&self->samples_by_owner);
  stal_int_map_clear (&self->states_by_name);
  STAL_ARRAY_FOREACH (draft, &self->drafts)
    stal_track_draft_clear (draft);
  stal_array_clear (&self->drafts);
  for (StalTrackKind kind = 0; kind < STAL_N_TRACK_KINDS; kind++)
    stal_int_map_clear (&self->tracks_by_name[kind]);
  stal_array_clear (&self->forks);
  stal_array_clear (&self->exits);
  stal_array_clear (&self->flow_ends);
  stal_array_clear (&self->rate_tracks);
  g_free (self);
}

const StalTrace *
stal_builder_peek (const StalBuilder *self)
{
  return self->trace;
}

void
stal_builder_set_raw_tables (StalBuilder *self, StalRawTables *tables)
{
  self->trace->raw_tables = tables;
}

StalDiagnostics *
stal_builder_get_diagnostics (StalBuilder *self)
{
  return self->diagnostics;
}

StalDiagnostics *
stal_builder_get_remarks (StalBuilder *self)
{
  return self->remarks;
}

static void
keep_messages (StalBuilder *self, const StalDiagnostics *diagnostics, StalTexts *texts)
{
  g_auto (GStrv) messages = stal_diagnostics_dup_messages (diagnostics);

  for (char **message = messages; *message; message++)
    stal_array_push (texts, stal_builder_keep (self, *message));
}

StalStringPool *
stal_builder_get_strings (StalBuilder *self)
{
  return self->trace->strings;
}

StalStacks *
stal_builder_get_stacks (StalBuilder *self)
{
  return &self->trace->stacks;
}

StalBacktraces *
stal_builder_get_backtraces (StalBuilder *self)
{
  return &self->trace->backtraces;
}

static StalStringId
find_own_name (const StalBuilder *self, const char *name)
{
  for (guint32 i = 0; i < self->trace->own_names.len; i++)
    if (self->trace->own_names.data[i] == name)
      return i | STAL_OWN_NAME;
  return STAL_STRING_EMPTY;
}

const char *
stal_builder_mark_own (StalBuilder *self, const char *message)
{
  if (find_own_name (self, message) == STAL_STRING_EMPTY)
    stal_array_push (&self->trace->own_names, message);
  return message;
}

StalStringId
stal_builder_add_name (StalBuilder *self, const char *name)
{
  StalStringId own = find_own_name (self, name);

  return own != STAL_STRING_EMPTY ? own : stal_string_pool_add (self->trace->strings, name, -1);
}

StalStringId
stal_builder_add_own_name (StalBuilder *self, const char *message)
{
  return find_own_name (self, stal_builder_mark_own (self, message));
}

const char *
stal_builder_keep (StalBuilder *self, const char *text)
{
  return stal_builder_text (self, stal_builder_add_name (self, text));
}

void
stal_builder_mark_lines_apportioned (StalBuilder *self)
{
  self->trace->has_apportioned_lines = TRUE;
}

void
stal_builder_set_format (StalBuilder *self, const char *format)
{
  self->trace->format = stal_builder_keep (self, format);
}

void
stal_builder_set_left_open (StalBuilder *self)
{
  self->trace->is_left_open = TRUE;
}

void
stal_builder_set_fact (StalBuilder *self, StalFact fact, const char *text)
{
  const glong max_chars = 200;

  if (!text || !*text)
    return;
  g_autofree char *valid = stal_text_to_utf8 (text, strlen (text));
  g_autofree char *shortened = stal_text_dup_shortened (valid, max_chars);
  g_autofree char *line = stal_text_dup_printable (shortened);
  self->trace->facts[fact] = stal_builder_keep (self, g_str_equal (line, text) ? text : line);
}

void
stal_builder_defer_lines (StalBuilder *self)
{
  self->trace->has_deferred_lines = TRUE;
}

void
stal_builder_set_argument_source (StalBuilder *self, StalArgumentSource *source)
{
  g_assert (!self->trace->arguments);
  self->trace->arguments = source;
}

void
stal_builder_add_run (StalBuilder *self, guint32 number)
{
  StalIds *runs = &self->trace->runs;

  stal_ids_set_member (runs, number, TRUE);
  for (gsize i = runs->len - 1; i > 0 && runs->data[i - 1] > runs->data[i]; i--)
    {
      runs->data[i] = runs->data[i - 1];
      runs->data[i - 1] = number;
    }
}

void
stal_builder_set_run (StalBuilder *self, guint32 number, gboolean is_chosen)
{
  self->trace->run = number;
  self->trace->has_chosen_run = is_chosen;
}

gboolean
stal_builder_accept_time (StalBuilder *self, gint64 time)
{
  /* Two times must also be no further apart than the limit, since the earliest becomes zero. */
  if (time < -STAL_TIME_LIMIT || time > STAL_TIME_LIMIT ||
      MAX (self->covered.end, time) - MIN (self->covered.start, time) > STAL_TIME_LIMIT)
    {
      stal_diagnostics_count (self->diagnostics, _ ("Events with an impossible time were skipped"),
                              STAL_PLACE_NONE, 0);
      return FALSE;
    }
  self->covered.start = MIN (self->covered.start, time);
  self->covered.end = MAX (self->covered.end, time);
  return TRUE;
}

void
stal_builder_cover_time (StalBuilder *self, gint64 time)
{
  stal_builder_accept_time (self, time);
}

gboolean
stal_builder_has_covered_time (const StalBuilder *self)
{
  return self->covered.start <= self->covered.end;
}

const StalTrace *
stal_builder_finish (StalBuilder *self, StalProgress *progress, GError **error)
{
  StalTrace *trace = self->trace;
  GCancellable *cancellable = stal_progress_get_cancellable (progress);

  stal_builder_add_run (self, trace->run);
  trace->has_time = !self->timeless && stal_builder_has_covered_time (self);
  trace->duration_ns = trace->has_time ? self->covered.end - self->covered.start : 0;
  trace->origin_ns = trace->has_time ? self->covered.start : 0;

  stal_diagnostics_set_file (self->diagnostics, NULL);
  stal_backtraces_seal (&trace->backtraces);
  stal_builder_name_namesakes (self);
  stal_builder_note_inlining (self);
  stal_builder_finish_samples (self, cancellable);
  stal_builder_add_thread_tasks (self);
  stal_builder_add_core_tracks (self);
  stal_builder_finish_tasks (self);
  stal_builder_explain_waits (self);
  if (!stal_progress_check (progress, error))
    return NULL;
  stal_builder_add_task_tracks (self);
  stal_builder_add_rate_tracks (self);
  stal_builder_add_frame_tracks (self);
  stal_builder_finish_tracks (self, cancellable);
  stal_builder_finish_rates (self, cancellable);
  stal_builder_finish_flows (self, cancellable);
  stal_builder_finish_frames (self, cancellable);
  stal_builder_finish_frame_tracks (self, cancellable);
  if (!stal_progress_check (progress, error))
    return NULL;
  stal_builder_finish_waits (self);
  stal_stacks_seal (&trace->stacks);
  stal_builder_add_placeholders (self);
  stal_builder_add_slice_measures (self);
  stal_builder_add_path_measure (self);
  stal_builder_choose_default_measure (self);

  keep_messages (self, self->diagnostics, &trace->warnings);
  for (gsize i = 0; i < trace->warnings.len; i++)
    stal_array_push (&trace->remedies, stal_diagnostics_get_remedy (self->diagnostics, i));
  gssize loss = stal_diagnostics_find_loss (self->diagnostics);
  trace->loss = loss < 0 ? NULL : trace->warnings.data[loss];
  keep_messages (self, self->remarks, &trace->remarks);
  return g_steal_pointer (&self->trace);
}

/* Ids and counts have 32 bits, and nesting adds a stack for each slice at most. */
#define MAX_EVENTS 2000000000
#define MAX_NAME_MIB 1
/* Many functions can share one name, and each is classified by reading it. */
#define MAX_ALL_NAMES_MIB 1024

static gsize
count_all_events (const StalBuilder *self)
{
  gsize count = self->trace->task_spans.len + self->trace->wakeups.len;

  STAL_ARRAY_FOREACH (measure, &self->trace->measures)
    count += measure->n_samples;
  STAL_ARRAY_FOREACH (draft, &self->drafts)
    count += stal_track_draft_count_events (draft);
  return count;
}

static gboolean
has_short_names (const StalTrace *trace)
{
  gsize total = 0;

  STAL_ARRAY_FOREACH (function, &trace->functions)
    {
      gsize length = strlen (function->name);
      total += length;
      if (length > (gsize) MAX_NAME_MIB << 20 || total > (gsize) MAX_ALL_NAMES_MIB << 20)
        return FALSE;
    }
  return TRUE;
}

gboolean
stal_builder_check_limits (const StalBuilder *self, GError **error)
{
  if (MAX (count_all_events (self), self->trace->stacks.nodes.len) > MAX_EVENTS ||
      self->trace->backtraces.entries.len > MAX_EVENTS)
    g_set_error (
        error, STAL_ERROR, STAL_ERROR_LIMIT,
        _ ("The trace has more events or stacks than the limit of %s. Record a shorter one."),
        stal_format_count (MAX_EVENTS).text);
  else if (!has_short_names (self->trace))
    g_set_error (error, STAL_ERROR, STAL_ERROR_LIMIT,
                 _ ("The names of functions or events are longer than the limit of %d MiB each, or "
                    "%d MiB together."),
                 MAX_NAME_MIB, MAX_ALL_NAMES_MIB);
  else
    return TRUE;
  return FALSE;
}
