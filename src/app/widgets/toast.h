/* Short messages over the window. */
#pragma once

#include <adwaita.h>

#define STAL_TOAST_SECONDS 8

/* Shows plain text over @view below any that still shows, for @seconds or, with 0, until it is
 * closed. The caller may give the result a button. */
AdwToast *stal_toast_show (GtkWidget *view, const char *message, guint seconds);
/* For when @view leaves its window. */
void stal_toast_dismiss (GtkWidget *view);
