/* The actions that choose, swap and clear the baseline. */
#pragma once

#include "app/document.h"

/* @window is an action map too. A trace without stacks or frames gets none. */
void stal_compare_actions_install (GtkWindow *window, StalDocument *document);

/* Makes @range of the trace of @old the baseline of @document, if the two can be compared. */
gboolean stal_compare_with_document (StalDocument *document, StalDocument *old, const char *name,
                                     StalRange range);
/* Goes to the page that compares the trace of @window with its baseline. */
void stal_compare_show_page (GtkWindow *window);

/* An item for each other run of @trace, which makes it the baseline. */
GMenuModel *stal_compare_runs_menu_new (const StalTrace *trace);
