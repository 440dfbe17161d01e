/* Chooses the page of a stack: with tabs where they fit, and otherwise with a drop-down. */
#pragma once

#include <gtk/gtk.h>

#define STAL_TYPE_PAGE_SWITCHER (stal_page_switcher_get_type ())
G_DECLARE_FINAL_TYPE (StalPageSwitcher, stal_page_switcher, STAL, PAGE_SWITCHER, GtkWidget)

/* @stack must have all its pages. */
GtkWidget *stal_page_switcher_new (GtkStack *stack);
