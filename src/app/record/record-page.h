/* Runs a recording, and shows its progress, the program's output and why it failed. If the page
 * goes, the recording stops, and the application waits for its file.
 *
 * Signals: recorded (const char *path, GStrv notes). */
#pragma once

#include "record/recipe.h"

#include <adwaita.h>

#define STAL_TYPE_RECORD_PAGE (stal_record_page_get_type ())
G_DECLARE_FINAL_TYPE (StalRecordPage, stal_record_page, STAL, RECORD_PAGE, AdwBin)

/* No recording may be running. */
void stal_record_page_start (StalRecordPage *self, const StalRecipe *recipe);
void stal_record_page_stop (StalRecordPage *self);
gboolean stal_record_page_is_running (StalRecordPage *self);
/* The recipe that was started last, or NULL. */
const StalRecipe *stal_record_page_get_recipe (StalRecordPage *self);

/* Opens the folder of all recordings in the file manager. */
void stal_recordings_show (GtkWindow *window);
