#include "app/query.h"

#include "app/worker.h"

#define QUERIES "stal-queries"

/* Reference-counted between the owner and the running job, both on the main thread. */
struct StalQuery
{
  GtkWidget *owner; /* NULL once it is destroyed */
  StalDocument *document;
  const StalQuerySpec *spec;
  StalJob *running;
  gboolean stale;
};

static void start (StalQuery *self);

static void
work (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const StalQuery *self = data;

  stal_worker_give_way ();
  g_task_return_pointer (task, self->spec->run (self->running), NULL);
}

static void
free_job (StalJob *job, const StalQuerySpec *spec)
{
  if (job->input && spec->free_input)
    spec->free_input (job->input);
  stal_view_state_free (job->state);
  stal_profile_cache_unref (job->profiles);
  g_object_unref (job->cancellable);
  g_free (job);
}

static void
finish (GObject *source, GAsyncResult *task, gpointer data)
{
  StalQuery *self = data;
  gpointer result = g_task_propagate_pointer (G_TASK (task), NULL);

  if (result && !g_cancellable_is_cancelled (self->running->cancellable))
    self->spec->deliver (self->owner, result);
  else if (result)
    self->spec->free_result (result);
  free_job (g_steal_pointer (&self->running), self->spec);
  start (self);
  g_rc_box_release (self);
}

static void
start (StalQuery *self)
{
  if (!self->stale || self->running || !self->owner || !gtk_widget_get_mapped (self->owner))
    return;
  self->stale = FALSE;
  self->running = g_new (StalJob, 1);
  *self->running = (StalJob){
    stal_document_get_trace (self->document),
    stal_document_edit (self->document),
    stal_profile_cache_ref (stal_document_get_profiles (self->document)),
    g_cancellable_new (),
    self->spec->capture ? self->spec->capture (self->owner) : NULL,
  };
  g_autoptr (GTask) task = g_task_new (NULL, NULL, finish, g_rc_box_acquire (self));
  g_task_set_task_data (task, self, NULL);
  g_task_run_in_thread (task, work);
}

void
stal_query_invalidate (StalQuery *self)
{
  if (!self->owner)
    return;
  self->stale = TRUE;
  if (self->running && !stal_document_is_dragging (self->document))
    g_cancellable_cancel (self->running->cancellable);
  start (self);
}

static void
on_changed (StalQuery *self, StalChange change)
{
  if (change & self->spec->depends_on)
    stal_query_invalidate (self);
}

static void
detach (StalQuery *self)
{
  if (self->running)
    g_cancellable_cancel (self->running->cancellable);
  g_signal_handlers_disconnect_by_data (self->document, self);
  g_signal_handlers_disconnect_by_data (self->owner, self);
  g_clear_object (&self->document);
  self->owner = NULL;
}

/* Until the owner is finalized, since its children still signal while it is destroyed. */
static void
give_to_owner (StalQuery *self)
{
  GPtrArray *queries = g_object_get_data (G_OBJECT (self->owner), QUERIES);

  if (!queries)
    {
      queries = g_ptr_array_new_with_free_func (g_rc_box_release);
      g_object_set_data_full (G_OBJECT (self->owner), QUERIES, queries,
                              (GDestroyNotify) g_ptr_array_unref);
    }
  g_ptr_array_add (queries, self);
}

StalQuery *
stal_query_attach (GtkWidget *owner, StalDocument *document, const StalQuerySpec *spec)
{
  StalQuery *self = g_rc_box_new (StalQuery);

  *self = (StalQuery){ owner, g_object_ref (document), spec, .stale = TRUE };
  give_to_owner (self);
  g_signal_connect_swapped (document, "changed", G_CALLBACK (on_changed), self);
  g_signal_connect_data (owner, "map", G_CALLBACK (start), self, NULL,
                         G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  g_signal_connect_swapped (owner, "destroy", G_CALLBACK (detach), self);
  start (self);
  return self;
}

const StalProfile *
stal_job_dup_profile (const StalJob *job)
{
  return stal_profile_cache_dup (job->profiles, &job->state->selection, &job->state->operations,
                                 job->cancellable);
}

const StalHotspots *
stal_job_dup_hotspots (const StalJob *job)
{
  return stal_profile_cache_dup_hotspots (job->profiles, &job->state->selection,
                                          &job->state->operations, job->cancellable);
}
