/* Chooses the page of a stack: with tabs where they fit, and otherwise with a drop-down. */
#pragma once

#include <gtk/gtk.h>

#define STAL_TYPE_PAGE_SWITCHER (stal_page_switcher_get_type ())
G_DECLARE_FINAL_TYPE (StalPageSwitcher, stal_page_switcher, STAL, PAGE_SWITCHER, GtkWidget)

#define STAL_MAX_TABS 8

/* The names of pages that may share a tab, up to a NULL. */
typedef struct
{
  const char *names[6];
} StalPageGroup;

/* @stack must have all its pages. The @groups are applied in order, until the tabs are few enough.
 * A shared tab shows the page last used, and has a menu of the others. */
GtkWidget *stal_page_switcher_new (GtkStack *stack, const StalPageGroup *groups, gsize n_groups);
/* Turns to the tab at @position or, if that shows, to its next page. FALSE if there is none. */
gboolean stal_page_switcher_show_tab (StalPageSwitcher *self, guint position);
