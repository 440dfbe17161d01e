/* Short messages over the window. */
#pragma once

#include <adwaita.h>

/* A toast of plain text that wraps, and that comes before any other. */
AdwToast *stal_toast_new (const char *message);
/* Takes @toast and shows it over @view, in place of the one in @slot. @slot is a weak pointer. */
void stal_toast_show (GtkWidget *view, AdwToast *toast, AdwToast **slot);
/* For when @view leaves its window. */
void stal_toast_dismiss (GtkWidget *view, AdwToast **slot);
