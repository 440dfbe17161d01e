/* The window's actions that save, open and reset the view, and that reload the trace. */
#pragma once

#include "app/document.h"
#include "app/views/recall.h"

/* Reads the open trace's files again, to show them with @view. Takes @view. */
typedef void (*StalReload) (GtkWindow *window, StalViewFile *view);

/* Gives @view, the new trace view of @document, what @recall holds. From then on its state is
 * remembered and its files are watched. */
void stal_view_actions_attach (GtkWidget *view, StalDocument *document, const StalRecall *recall,
                               StalReload reload);
