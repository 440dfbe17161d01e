/* Loads a trace on a worker. */
#pragma once

#include "base/progress.h"
#include "model/trace.h"

/* Cancel through @progress. @files holds GFiles. */
void stal_load_async (GListModel *files, StalProgress *progress, GAsyncReadyCallback done,
                      gpointer data);
const StalTrace *stal_load_finish (GAsyncResult *result, GError **error);
