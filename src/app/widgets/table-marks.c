#include "app/widgets/table-marks.h"

#include "analysis/search.h"
#include "app/query.h"

static gpointer
find_marks (const StalJob *job)
{
  StalFunctionMarks marks = {
    job->trace, stal_operations_dup_categories (&job->state->operations, job->trace),
    stal_search_dup_matches (job->trace, job->state->search, job->state->search_is_regex)
  };

  return g_memdup2 (&marks, sizeof marks);
}

static void
show_marks (GtkWidget *view, gpointer marks)
{
  stal_table_view_set_marks (STAL_TABLE_VIEW (view), marks);
}

void
stal_table_view_follow_marks (StalTableView *self, StalDocument *document)
{
  static const StalQuerySpec spec = { STAL_CHANGE_SEARCH | STAL_CHANGE_OPERATIONS, find_marks,
                                      (GDestroyNotify) stal_function_marks_free, show_marks };

  stal_query_attach (GTK_WIDGET (self), document, &spec);
}
