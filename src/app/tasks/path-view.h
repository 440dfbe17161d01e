/* What takes the time of the chosen critical path, by function and state. */
#pragma once

#include "app/document.h"

/* The trace must have wakers. @controls gets the title and buttons, for the page's bar. */
GtkWidget *stal_path_view_new (StalDocument *document, GtkWidget **controls);

/* For a trace without wakers: says how to record them. */
GtkWidget *stal_path_view_new_advice (void);
