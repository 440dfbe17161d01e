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
