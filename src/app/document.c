#include "app/document.h"

#include "app/trace-files.h"
#include "app/worker.h"

#include "analysis/frames/frame-summary.h"
#include "analysis/profile/call-tree.h"
#include "import/disassemble.h"
#include "import/load.h"
#include "view/state.h"

/* The reading of deferred lines. It belongs to its task. */
typedef struct
{
  const StalTrace *trace;
  GStrv symbol_folders;
  StalProgress *progress;
  GAsyncQueue *whole; /* gets the new trace, unless the work is cancelled */
} LineJob;

struct _StalDocument
{
  GObject parent_instance;
  const StalTrace *trace;
  GListModel *files;
  GStrv symbol_folders;
  LineJob *line_job; /* NULL once the trace is whole */
  StalProfileCache *profiles;
  StalViewState *state;
  StalHistory *history;
  GListStore *compared_files;
  gboolean dragging;
  double zoom_anchor;
};

G_DEFINE_FINAL_TYPE (StalDocument, stal_document, G_TYPE_OBJECT)

static guint changed_signal;

static void
release_profiles (GTask *task, gpointer source, gpointer profiles, GCancellable *cancellable)
{
  stal_profile_cache_unref (profiles);
  g_task_return_boolean (task, TRUE);
}

static void
finalize (GObject *object)
{
  StalDocument *self = STAL_DOCUMENT (object);
  g_autoptr (GTask) task = g_task_new (NULL, NULL, NULL, NULL);

  if (self->line_job)
    g_cancellable_cancel (stal_progress_get_cancellable (self->line_job->progress));
  g_strfreev (self->symbol_folders);
  stal_view_state_free (self->state);
  g_object_unref (self->compared_files);
  stal_history_free (self->history);
  g_object_unref (self->files);
  /* The cache holds the trace, and freeing gigabytes would stall the window. */
  g_task_set_task_data (task, self->profiles, NULL);
  g_task_run_in_thread (task, release_profiles);
  G_OBJECT_CLASS (stal_document_parent_class)->finalize (object);
}

static void
stal_document_class_init (StalDocumentClass *class)
{
  G_OBJECT_CLASS (class)->finalize = finalize;
  changed_signal = g_signal_new ("changed", STAL_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
}

static void
stal_document_init (StalDocument *self)
{
  self->zoom_anchor = 0.5;
  self->compared_files = g_list_store_new (G_TYPE_FILE);
}

StalViewState *
stal_document_new_first_state (const StalTrace *trace)
{
  StalViewState *state = stal_view_state_new (trace);

  state->frame_process = stal_frames_choose_process (trace);
  return state;
}

/* Selects in @state what @old selected among @old_profiles, which are of a trace with other
 * symbols. */
static void
match_path (StalDocument *self, StalViewState *state, const StalViewState *old,
            StalProfileCache *old_profiles)
{
  if (old->call_path.len == 0)
    return;
  g_autoptr (StalProfileRef) before =
      stal_profile_cache_dup (old_profiles, &old->selection, &old->operations, NULL);
  g_autoptr (StalProfileRef) after =
      stal_profile_cache_dup (self->profiles, &state->selection, &state->operations, NULL);
  g_autoptr (StalCallTree) old_tree = stal_call_tree_new (before);
  g_autoptr (StalCallTree) tree = stal_call_tree_new (after);
  g_auto (StalIds) path = stal_call_tree_match_path (tree, old_tree, &old->call_path);

  stal_view_state_select_path (state, &path);
}

void
stal_document_inherit (StalDocument *self, StalDocument *old)
{
  StalViewState *state = stal_document_edit (self);
  StalHistory *fresh = self->history;

  stal_view_state_adopt (state, old->state, STAL_CHANGE_INSPECTED);
  match_path (self, state, old->state, old->profiles);
  self->history = old->history;
  old->history = fresh;
  /* A baseline was read with the old symbols. */
  stal_history_drop_baselines (self->history);
  stal_document_commit (self, state);
  g_signal_emit (self, changed_signal, 0, 0);
}

void
stal_document_wait_for_lines (StalDocument *self)
{
  if (!self->line_job)
    return;
  g_autoptr (StalTraceRef) whole = g_async_queue_pop (g_steal_pointer (&self->line_job)->whole);
  StalProfileCache *old_profiles = self->profiles;
  StalViewState *state = self->state;

  /* The whole trace keeps the first alive, so what widgets still show stays valid. */
  self->trace = whole;
  self->profiles = stal_profile_cache_new (whole);
  stal_profile_cache_set_disassembler (self->profiles, stal_import_disassemble,
                                       stal_document_get_symbol_folders (self));
  /* A namesake gives up its id. */
  if (state->function != STAL_NONE && !*whole->functions.data[state->function].name)
    state->function = STAL_NONE;
  match_path (self, state, state, old_profiles);
  stal_profile_cache_unref (old_profiles);
  g_signal_emit (self, changed_signal, 0, STAL_CHANGE_TRACE);
}

static void
free_line_job (gpointer data)
{
  g_autofree LineJob *job = data;

  stal_trace_unref (job->trace);
  g_strfreev (job->symbol_folders);
  stal_progress_unref (job->progress);
  g_async_queue_unref (job->whole);
}

static void
read_lines (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  LineJob *job = data;

  stal_worker_give_way ();
  const StalTrace *whole = stal_import_add_lines (
      job->trace, (const char *const *) job->symbol_folders, job->progress, NULL);
  if (whole)
    g_async_queue_push (job->whole, (gpointer) whole);
  g_task_return_boolean (task, TRUE);
}

static void
on_lines_read (GObject *source, GAsyncResult *result, gpointer data)
{
  GWeakRef *owner = data;
  g_autoptr (StalDocument) self = g_weak_ref_get (owner);

  g_weak_ref_clear (owner);
  g_free (owner);
  if (self)
    stal_document_wait_for_lines (self);
}

static void
start_reading_lines (StalDocument *self)
{
  GWeakRef *owner = g_new0 (GWeakRef, 1);
  g_autoptr (GTask) task = g_task_new (NULL, NULL, on_lines_read, owner);

  g_weak_ref_init (owner, self);
  self->line_job = g_new (LineJob, 1);
  *self->line_job =
      (LineJob){ stal_trace_ref (self->trace), g_strdupv (self->symbol_folders),
                 stal_progress_new (), g_async_queue_new_full ((GDestroyNotify) stal_trace_unref) };
  g_task_set_task_data (task, self->line_job, free_line_job);
  g_task_run_in_thread (task, read_lines);
}

StalDocument *
stal_document_new (const StalTrace *trace, GListModel *files, const char *const *symbol_folders)
{
  StalDocument *self = g_object_new (STAL_TYPE_DOCUMENT, NULL);

  self->trace = trace;
  self->files = g_object_ref (files);
  self->profiles = stal_profile_cache_new (trace);
  self->state = stal_document_new_first_state (trace);
  if (trace->baseline_measure != STAL_NONE)
    {
      g_autofree char *name = stal_trace_files_dup_name (files);
      stal_view_state_take_baseline (self->state, stal_baseline_new (trace, name, STAL_RANGE_ALL));
    }
  self->history = stal_history_new (self->state);
  self->symbol_folders = g_strdupv ((GStrv) symbol_folders);
  if (trace->has_deferred_lines)
    start_reading_lines (self);
  else
    stal_profile_cache_set_disassembler (self->profiles, stal_import_disassemble, symbol_folders);
  return self;
}

const char *const *
stal_document_get_symbol_folders (StalDocument *self)
{
  return (const char *const *) self->symbol_folders;
}

char *
stal_document_dup_path (StalDocument *self)
{
  g_autoptr (GFile) file = g_list_model_get_item (stal_document_get_files (self), 0);

  return file ? g_file_get_path (file) : NULL;
}

GListModel *
stal_document_get_files (StalDocument *self)
{
  return self->files;
}

const StalTrace *
stal_document_get_trace (StalDocument *self)
{
  return self->trace;
}

const StalViewState *
stal_document_get_state (StalDocument *self)
{
  return self->state;
}

StalProfileCache *
stal_document_get_profiles (StalDocument *self)
{
  return self->profiles;
}

StalViewState *
stal_document_edit (StalDocument *self)
{
  return stal_view_state_copy (self->state);
}

void
stal_document_commit (StalDocument *self, StalViewState *state)
{
  StalChange change = stal_view_state_compare (self->state, state);

  /* In place, so that a pointer to the state stays good for the document's life. */
  stal_view_state_adopt (self->state, state, change);
  stal_view_state_free (state);
  if (!self->dragging)
    stal_history_record (self->history, self->state);
  if (change)
    g_signal_emit (self, changed_signal, 0, change);
}

void
stal_document_select_path (StalDocument *self, const StalIds *path)
{
  StalViewState *state = stal_document_edit (self);

  stal_view_state_select_path (state, path);
  stal_document_commit (self, state);
}

void
stal_document_set_dragging (StalDocument *self, gboolean dragging)
{
  self->dragging = dragging;
  if (dragging)
    return;
  stal_history_record (self->history, self->state);
  /* Nothing in the state changed, but there may now be something to undo. */
  g_signal_emit (self, changed_signal, 0, 0);
}

gboolean
stal_document_is_dragging (StalDocument *self)
{
  return self->dragging;
}

gboolean
stal_document_can_step (StalDocument *self, int direction)
{
  return stal_history_can_move (self->history, direction);
}

void
stal_document_step (StalDocument *self, int direction)
{
  StalViewState *state = stal_document_edit (self);

  stal_history_move (self->history, direction, state);
  stal_document_commit (self, state);
}

void
stal_document_set_zoom_anchor (StalDocument *self, double position)
{
  self->zoom_anchor = position;
}

double
stal_document_get_zoom_anchor (StalDocument *self)
{
  return self->zoom_anchor;
}

StalDocument *
stal_document_hold (StalDocument *self, gpointer owner)
{
  g_object_set_data_full (owner, "stal-held-document", g_object_ref (self), g_object_unref);
  return self;
}

void
stal_document_observe (StalDocument *self, gpointer observer, GCallback changed)
{
  g_signal_connect_object (self, "changed", changed, observer, G_CONNECT_SWAPPED);
}

GListStore *
stal_document_get_compared_files (StalDocument *self)
{
  return self->compared_files;
}
