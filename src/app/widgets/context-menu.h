/* Context menus: opening them, and putting text from a trace into them. */
#pragma once

#include <gtk/gtk.h>

/* Returns the menu for a point of @widget, or NULL. From the keyboard @point arrives with a
 * negative x: the menu is then for the selection, and the function says where that is. */
typedef GMenuModel *(*StalMenuFunc) (GtkWidget *widget, graphene_point_t *point);

/* Opens the menu on a right-click, the Menu key and Shift+F10, and where @on_control_click on that.
 * @widget must have a layout manager, which is what positions popovers. */
void stal_context_menu_attach (GtkWidget *widget, StalMenuFunc get_menu, gboolean on_control_click);

/* Appends an item whose label is @format with @subject, shortened and kept plain, for its "%s". */
void stal_menu_append_about (GMenu *menu, const char *format, const char *subject,
                             const char *action, GVariant *target);
void stal_menu_append (GMenu *menu, const char *label, const char *action, GVariant *target);
/* Appends an empty section, which @menu owns, and returns it. */
GMenu *stal_menu_add_section (GMenu *menu);
