/* The inspector's pane for the selected node or function, or else the whole profile: its weights,
 * its heaviest stack, its hottest lines and its source. */
#pragma once

#include "app/document.h"

#include <adwaita.h>

#define STAL_TYPE_FUNCTION_PANE (stal_function_pane_get_type ())
G_DECLARE_FINAL_TYPE (StalFunctionPane, stal_function_pane, STAL, FUNCTION_PANE, AdwBin)

/* The trace must have a measure. */
GtkWidget *stal_function_pane_new (StalDocument *document);
