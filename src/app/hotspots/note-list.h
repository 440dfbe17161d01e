/* Notes, each with a command to copy, and a button if a template records the same. */
#pragma once

#include "view/hotspots/wording.h"

#include <gtk/gtk.h>

GtkWidget *stal_sentence_label_new (void);
/* Makes @box show @notes. Its rows are reused, so a selection or the focus outlasts a drag. */
void stal_note_list_fill (GtkBox *box, const StalNotes *notes);
