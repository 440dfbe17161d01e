/* Finds how often each display refreshes. */
#pragma once

#include "model/trace.h"

#include <gio/gio.h>

/* Also chooses the main display. */
void stal_find_display_periods (StalTrace *trace, GCancellable *cancellable);
