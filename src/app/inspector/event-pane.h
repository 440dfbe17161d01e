/* The inspector's pane for the selected slice or sample: its details and its stack. */
#pragma once

#include "app/document.h"

#include <adwaita.h>

#define STAL_TYPE_EVENT_PANE (stal_event_pane_get_type ())
G_DECLARE_FINAL_TYPE (StalEventPane, stal_event_pane, STAL, EVENT_PANE, AdwBin)

gboolean stal_event_pane_applies (const StalViewState *state);
GtkWidget *stal_event_pane_new (StalDocument *document);
