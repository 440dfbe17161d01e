/* Loads a trace on a worker. */
#pragma once

#include "app/views/recall.h"
#include "base/progress.h"
#include "model/trace.h"

/* Cancel through @progress. @files holds GFiles. Takes @recall, and works out in it the view to
 * show, unless it is NULL. */
void stal_load_async (GListModel *files, guint32 run, StalRecall *recall, StalProgress *progress,
                      GAsyncReadyCallback done, gpointer data);
const StalRecall *stal_load_get_recall (GAsyncResult *result);
const StalTrace *stal_load_finish (GAsyncResult *result, GError **error);
/* The files that were asked for, except that a bundle's folder stands for its form.template. */
GListModel *stal_load_get_files (GAsyncResult *result);

/* A list of the one file at @place, a path or a URI. */
GListModel *stal_load_list_file (const char *place);
/* What to call the trace in @files, of which there is at least one. */
char *stal_load_dup_name (GListModel *files);
/* Has the trace in this very object called @name. For an input whose path means nothing to people
 * and cannot be opened again later. */
void stal_load_name_file (GFile *file, const char *name);
/* What stal_load_name_file() gave, or NULL. */
const char *stal_load_get_given_name (GFile *file);
