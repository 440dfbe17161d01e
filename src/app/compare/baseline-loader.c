#include "app/compare/baseline-loader.h"

#include "app/load-job.h"
#include "app/trace-files.h"
#include "base/i18n.h"
#include "base/plain-text.h"

#define LOADER "stal-baseline-loader"
#define PROGRESS_INTERVAL_MS 80

struct _StalBaselineLoader
{
  GObject parent_instance;
  StalDocument *document; /* the owner */
  StalProgress *progress;
  guint timer;
  char *problem;
};

G_DEFINE_FINAL_TYPE (StalBaselineLoader, stal_baseline_loader, G_TYPE_OBJECT)

static guint changed_signal;

static gboolean
announce (gpointer self)
{
  g_signal_emit (self, changed_signal, 0);
  return G_SOURCE_CONTINUE;
}

static void
stop (StalBaselineLoader *self)
{
  if (self->progress)
    g_cancellable_cancel (stal_progress_get_cancellable (self->progress));
  g_clear_pointer (&self->progress, stal_progress_unref);
  g_clear_handle_id (&self->timer, g_source_remove);
  g_clear_pointer (&self->problem, g_free);
}

/* Why @other cannot be compared with @own, or NULL. */
static const char *
explain_mismatch (const StalTrace *own, const StalTrace *other)
{
  gboolean has_frames = !stal_pipeline_is_empty (&own->pipeline);

  if ((own->measures.len > 0 && other->measures.len > 0) ||
      (has_frames && !stal_pipeline_is_empty (&other->pipeline)))
    return NULL;
  if (!has_frames)
    return _ ("This trace has no call stacks.");
  return own->measures.len > 0 ? _ ("This trace has neither call stacks nor frames.")
                               : _ ("This trace has no frames.");
}

const char *
stal_baseline_take (StalDocument *document, const StalTrace *trace, const char *name,
                    StalRange range)
{
  const char *cause = explain_mismatch (stal_document_get_trace (document), trace);

  if (cause)
    return cause;
  stal_document_wait_for_lines (document);
  StalViewState *state = stal_document_edit (document);
  stal_view_state_take_baseline (state, stal_baseline_new (trace, name, range));
  stal_document_commit (document, state);
  return NULL;
}

static void
on_loaded (GObject *source, GAsyncResult *result, gpointer data)
{
  StalBaselineLoader *self = data;
  g_autoptr (GError) error = NULL;
  g_autoptr (StalTraceRef) trace = stal_load_finish (result, &error);

  /* Finalizing cancels, so @self is alive in every other case. */
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;
  stop (self);
  g_autofree char *name = stal_trace_files_dup_name (stal_load_get_files (result));
  for (guint i = 0; i < g_list_model_get_n_items (stal_load_get_files (result)); i++)
    {
      g_autoptr (GFile) file = g_list_model_get_item (stal_load_get_files (result), i);
      g_list_store_append (stal_document_get_compared_files (self->document), file);
    }
  const char *cause =
      trace ? stal_baseline_take (self->document, trace, name, STAL_RANGE_ALL) : error->message;
  if (cause)
    {
      g_autofree char *message = stal_text_to_utf8 (cause, strlen (cause));
      self->problem = g_strdup_printf (_ ("Cannot compare with “%s”. %s"), name, message);
    }
  announce (self);
}

void
stal_baseline_loader_start (StalBaselineLoader *self, GListModel *files, guint32 run)
{
  stop (self);
  self->progress = stal_progress_new ();
  self->timer = g_timeout_add (PROGRESS_INTERVAL_MS, announce, self);
  stal_load_async (files, run, stal_document_get_symbol_folders (self->document), NULL,
                   self->progress, on_loaded, self);
  announce (self);
}

void
stal_baseline_loader_reset (StalBaselineLoader *self)
{
  stop (self);
  announce (self);
}

StalProgress *
stal_baseline_loader_get_progress (StalBaselineLoader *self)
{
  return self->progress;
}

const char *
stal_baseline_loader_get_problem (StalBaselineLoader *self)
{
  return self->problem;
}

static void
finalize (GObject *object)
{
  stop (STAL_BASELINE_LOADER (object));
  G_OBJECT_CLASS (stal_baseline_loader_parent_class)->finalize (object);
}

static void
stal_baseline_loader_class_init (StalBaselineLoaderClass *class)
{
  G_OBJECT_CLASS (class)->finalize = finalize;
  changed_signal = g_signal_new ("changed", STAL_TYPE_BASELINE_LOADER, G_SIGNAL_RUN_LAST, 0, NULL,
                                 NULL, NULL, G_TYPE_NONE, 0);
}

static void
stal_baseline_loader_init (StalBaselineLoader *self)
{
}

StalBaselineLoader *
stal_baseline_loader_get (StalDocument *document)
{
  StalBaselineLoader *self = g_object_get_data (G_OBJECT (document), LOADER);

  if (!self)
    {
      self = g_object_new (STAL_TYPE_BASELINE_LOADER, NULL);
      self->document = document;
      g_object_set_data_full (G_OBJECT (document), LOADER, self, g_object_unref);
    }
  return self;
}
