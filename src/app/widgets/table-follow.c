#include "app/widgets/table-follow.h"

#include "app/widgets/table-marks.h"

#define FOLLOWER "stal-follower"
#define SORTED_VIEW "stal-sorted-view"

/* Belongs to the view. A job gets a copy. */
typedef struct
{
  StalSort sort; /* first, so that this is also what stal_job_sort_table() reads */
  StalQuery *query;
  StalChange depends_on;
  StalTableBuild build;
  guint64 subject;
} Follower;

gpointer
stal_table_view_capture_sort (GtkWidget *owner)
{
  StalSort sort = stal_table_view_get_sort (g_object_get_data (G_OBJECT (owner), SORTED_VIEW));

  return g_memdup2 (&sort, sizeof sort);
}

void
stal_job_sort_table (const StalJob *job, StalTable *table)
{
  const StalSort *sort = job->input;

  if (sort->column < table->n_columns && !g_cancellable_is_cancelled (job->cancellable))
    stal_table_sort (table, *sort);
  if (!g_cancellable_is_cancelled (job->cancellable))
    stal_table_index (table);
}

StalQuery *
stal_table_view_attach_query (StalTableView *self, GtkWidget *owner, StalDocument *document,
                              const StalQuerySpec *spec)
{
  g_object_set_data (G_OBJECT (owner), SORTED_VIEW, self);
  StalQuery *query = stal_query_attach (owner, document, spec);
  g_signal_connect_swapped (self, "sorted", G_CALLBACK (stal_query_invalidate), query);
  stal_table_view_follow_marks (self, document);
  return query;
}

static Follower *
get_follower (gpointer view)
{
  return g_object_get_data (view, FOLLOWER);
}

static gpointer
capture (GtkWidget *view)
{
  Follower *copy = g_memdup2 (get_follower (view), sizeof (Follower));

  copy->sort = stal_table_view_get_sort (STAL_TABLE_VIEW (view));
  return copy;
}

static gpointer
run (const StalJob *job)
{
  const Follower *follower = job->input;
  StalTable *table = follower->build (job, follower->subject);

  if (table)
    stal_job_sort_table (job, table);
  return table;
}

static void
deliver (GtkWidget *view, gpointer table)
{
  stal_table_view_set_table (STAL_TABLE_VIEW (view), table);
}

static void
on_changed (StalTableView *self, StalChange change)
{
  if (change & get_follower (self)->depends_on)
    stal_query_invalidate (get_follower (self)->query);
}

void
stal_table_view_follow (StalTableView *self, StalDocument *document, StalChange depends_on,
                        StalTableBuild build)
{
  static const StalQuerySpec spec = { .run = run,
                                      .free_result = (GDestroyNotify) stal_table_free,
                                      .deliver = deliver,
                                      .capture = capture,
                                      .free_input = g_free };
  Follower *follower = g_new (Follower, 1);

  *follower = (Follower){ .depends_on = depends_on, .build = build, .subject = STAL_NONE };
  g_object_set_data_full (G_OBJECT (self), FOLLOWER, follower, g_free);
  follower->query = stal_table_view_attach_query (self, GTK_WIDGET (self), document, &spec);
  stal_document_observe (document, self, G_CALLBACK (on_changed));
}

void
stal_table_view_set_subject (StalTableView *self, guint64 subject)
{
  if (get_follower (self)->subject == subject)
    return;
  get_follower (self)->subject = subject;
  stal_query_invalidate (get_follower (self)->query);
}
