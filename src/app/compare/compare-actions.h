/* The actions that choose, swap and clear the baseline. */
#pragma once

#include "app/document.h"

/* @window is an action map too. A trace without stacks or frames gets none. */
void stal_compare_actions_install (GtkWindow *window, StalDocument *document);

/* An item for each other run of @trace, which makes it the baseline. */
GMenuModel *stal_compare_runs_menu_new (const StalTrace *trace);
