/* The header bar's menu of a recording's runs, and the action "run" behind it. */
#pragma once

#include "model/trace.h"

#include <gtk/gtk.h>

typedef void (*StalRunChosen) (GtkWindow *window, guint32 run);

/* Makes @button offer the runs of @trace, or hides it if there is only one. The action's state
 * stays the run of @trace: @chosen has to load the other, and call this again. */
void stal_run_chooser_install (GtkMenuButton *button, const StalTrace *trace, StalRunChosen chosen);
