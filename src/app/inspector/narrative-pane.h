/* The inspector's pane for the selected task: its time in each state, its life in sentences, and
 * the stack of the selected step. */
#pragma once

#include "app/document.h"

#include <adwaita.h>

#define STAL_TYPE_NARRATIVE_PANE (stal_narrative_pane_get_type ())
G_DECLARE_FINAL_TYPE (StalNarrativePane, stal_narrative_pane, STAL, NARRATIVE_PANE, AdwBin)

gboolean stal_narrative_pane_applies (const StalViewState *state);
GtkWidget *stal_narrative_pane_new (StalDocument *document);
