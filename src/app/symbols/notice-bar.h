/* What stands above the profile to say what is wrong with a recording, and how to mend it. */
#pragma once

#include "model/trace.h"

#include <gtk/gtk.h>

/* A row for each warning of @trace that has a remedy. */
GtkWidget *stal_notice_bar_new (const StalTrace *trace);
/* The same for the @notes of a recording that was just made. */
GtkWidget *stal_notice_bar_new_for_recording (GStrv notes);
