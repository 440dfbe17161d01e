#include "app/widgets/table-follow.h"

#include "app/widgets/table-marks.h"

#define FOLLOWER "stal-follower"

/* Belongs to the view. A job gets a copy. */
typedef struct
{
  StalQuery *query;
  StalChange depends_on;
  StalTableBuild build;
  guint64 subject;
  StalSort sort;
} Follower;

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

  if (table && follower->sort.column < table->n_columns &&
      !g_cancellable_is_cancelled (job->cancellable))
    stal_table_sort (table, follower->sort);
  if (table && !g_cancellable_is_cancelled (job->cancellable))
    stal_table_index (table);
  return table;
}

static void
deliver (GtkWidget *view, gpointer table)
{
  stal_table_view_set_table (STAL_TABLE_VIEW (view), table);
}

static void
rebuild (StalTableView *self)
{
  if (get_follower (self))
    stal_query_invalidate (get_follower (self)->query);
}

static void
on_changed (StalTableView *self, StalChange change)
{
  if (get_follower (self) && change & get_follower (self)->depends_on)
    rebuild (self);
}

/* The query ends here, but signals may still arrive. */
static void
on_destroy (StalTableView *self)
{
  g_object_set_data (G_OBJECT (self), FOLLOWER, NULL);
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
  follower->query = stal_query_attach (GTK_WIDGET (self), document, &spec);
  stal_table_view_follow_marks (self, document);
  stal_document_observe (document, self, G_CALLBACK (on_changed));
  g_signal_connect (self, "sorted", G_CALLBACK (rebuild), NULL);
  g_signal_connect (self, "destroy", G_CALLBACK (on_destroy), NULL);
}

void
stal_table_view_set_subject (StalTableView *self, guint64 subject)
{
  if (get_follower (self)->subject == subject)
    return;
  get_follower (self)->subject = subject;
  rebuild (self);
}
