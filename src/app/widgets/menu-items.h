/* Builds menus, with text from a trace kept plain. */
#pragma once

#include <gtk/gtk.h>

/* Appends an item whose label is @format with @subject, shortened and kept plain, for its "%s". */
void stal_menu_append_about (GMenu *menu, const char *format, const char *subject,
                             const char *action, GVariant *target);
void stal_menu_append (GMenu *menu, const char *label, const char *action, GVariant *target);
void stal_menu_append_copy_name (GMenu *menu, const char *name);
/* Appends an empty section, which @menu owns, and returns it. */
GMenu *stal_menu_add_section (GMenu *menu);
/* Makes @button open @menu, which has all its sections by now. */
void stal_menu_give_to_button (GMenu *menu, GtkMenuButton *button);
