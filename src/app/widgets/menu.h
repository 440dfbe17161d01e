/* Builds menus, with text from a trace kept plain, and opens context menus. */
#pragma once

#include "base/units.h"

#include <gtk/gtk.h>

/* Appends an item whose label is @format with @subject, shortened and kept plain, for its "%s". */
void stal_menu_append_about (GMenu *menu, const char *format, const char *subject,
                             const char *action, GVariant *target);
void stal_menu_append (GMenu *menu, const char *label, const char *action, GVariant *target);
/* The items that set the range to @range, unless that is empty. */
void stal_menu_append_range (GMenu *menu, StalRange range);
void stal_menu_append_copy_name (GMenu *menu, const char *name);
/* Appends an empty section, which @menu owns, and returns it. */
GMenu *stal_menu_add_section (GMenu *menu);
/* Makes @button open @menu, which has all its sections by now. */
void stal_menu_give_to_button (GMenu *menu, GtkMenuButton *button);

/* Returns the menu for a point of @widget, or NULL. From the keyboard @point arrives with a
 * negative x: the menu is then for the selection, and the function says where that is. */
typedef GMenuModel *(*StalMenuFunc) (GtkWidget *widget, graphene_point_t *point);

/* Opens the menu on a right-click, the Menu key and Shift+F10, and, if @on_control_click, a
 * Control-click. @widget must have a layout manager, which is what positions popovers. */
void stal_context_menu_attach (GtkWidget *widget, StalMenuFunc get_menu, gboolean on_control_click);
