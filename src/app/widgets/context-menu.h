/* Opens a widget's context menu. */
#pragma once

#include <gtk/gtk.h>

/* Returns the menu for a point of @widget, or NULL. From the keyboard @point arrives with a
 * negative x: the menu is then for the selection, and the function says where that is. */
typedef GMenuModel *(*StalMenuFunc) (GtkWidget *widget, graphene_point_t *point);

/* Opens the menu on a right-click, the Menu key and Shift+F10, and where @on_control_click on that.
 * @widget must have a layout manager, which is what positions popovers. */
void stal_context_menu_attach (GtkWidget *widget, StalMenuFunc get_menu, gboolean on_control_click);
