/* Sorts the files that were chosen at once into traces, on a worker. */
#pragma once

#include "app/window.h"

typedef void (*StalOpenTrace) (StalWindow *window, GListModel *files);

/* Calls @open with the GFiles of each trace in @files, unless @window has closed by then. */
void stal_group_job_start (StalWindow *window, GListModel *files, StalOpenTrace open);
