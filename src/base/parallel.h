/* Shares independent parts of a job among the cores. */
#pragma once

#include <gio/gio.h>

typedef void (*StalPartFunc) (gsize part, gpointer data);

/* Calls @work for each part below @n_parts, and returns when all have ended. Parts begin in order,
 * so one may wait for an earlier one, and none begins once cancelled. Starting a thread costs more
 * than a small job, so unless @is_large the caller does it all. */
void stal_parallel_run (gsize n_parts, gboolean is_large, StalPartFunc work, gpointer data,
                        GCancellable *cancellable);
