/* Describes whatever is selected, with a pane for each kind of selection. */
#pragma once

#include "app/document.h"

#include <adwaita.h>

#define STAL_TYPE_INSPECTOR (stal_inspector_get_type ())
G_DECLARE_FINAL_TYPE (StalInspector, stal_inspector, STAL, INSPECTOR, AdwBin)

/* Adds the boolean action "inspector", which shows it, to @actions. It starts hidden, and opens on
 * the first selection unless the user has opened or closed it before. Pinning a task always opens
 * it. */
GtkWidget *stal_inspector_new (StalDocument *document, GActionMap *actions);
