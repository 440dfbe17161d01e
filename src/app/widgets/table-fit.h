/* Hides a table's spare columns, from the right, while its names would have too little room. */
#pragma once

#include <gtk/gtk.h>

void stal_table_fit_attach (GtkColumnView *view);
void stal_table_fit_mark_spare (GtkColumnViewColumn *column);
