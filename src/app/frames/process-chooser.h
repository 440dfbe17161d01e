/* The drop-down that chooses whose frames are listed. */
#pragma once

#include "app/document.h"

/* It is hidden if no process has a part in the pipeline. */
GtkWidget *stal_process_chooser_new (StalDocument *document);
