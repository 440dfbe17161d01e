/* Under the pages: the measure, a chip for everything that narrows or reshapes them, and the total.
 */
#pragma once

#include "app/document.h"

#define STAL_TYPE_FILTER_BAR (stal_filter_bar_get_type ())
G_DECLARE_FINAL_TYPE (StalFilterBar, stal_filter_bar, STAL, FILTER_BAR, GtkBox)

GtkWidget *stal_filter_bar_new (StalDocument *document, GActionMap *actions);
/* For a page that the measure and the operations do not apply to, @note takes their place. NULL
 * brings them back. */
void stal_filter_bar_set_note (StalFilterBar *self, const char *note);
