/* Asks what to record: a template, and a command, a process or a Go server. */
#pragma once

#include "record/recipe.h"

#include <adwaita.h>

#define STAL_TYPE_RECORD_DIALOG (stal_record_dialog_get_type ())
G_DECLARE_FINAL_TYPE (StalRecordDialog, stal_record_dialog, STAL, RECORD_DIALOG, AdwWindow)

typedef void (*StalRecipeChosen) (GtkWindow *window, const StalRecipe *recipe);

/* Starts from @draft, or with NULL from the last command. If @is_from_trace, the dialog says so and
 * Enter does not confirm it. Calls @chosen unless the user cancels. */
void stal_record_dialog_show (GtkWindow *window, const StalRecipe *draft, gboolean is_from_trace,
                              StalRecipeChosen chosen);
