/* Sorting from the keyboard, since a column's title takes no focus. */
#pragma once

#include <gtk/gtk.h>

void stal_table_sort_keys_attach (GtkColumnView *view);
