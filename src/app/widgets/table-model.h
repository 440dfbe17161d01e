/* What a GtkColumnView is told about a table: only how many rows it has and which is selected.
 *
 * Replacing a list's items makes GTK rebuild some 200 rows of widgets, which takes up to a second.
 * So an item stands for a position and stays; cells refill themselves when the table changes. */
#pragma once

#include <gtk/gtk.h>

#define STAL_TYPE_TABLE_MODEL (stal_table_model_get_type ())
G_DECLARE_FINAL_TYPE (StalTableModel, stal_table_model, STAL, TABLE_MODEL, GObject)

/* Emits "picked" with the position when the user selects a row. */
StalTableModel *stal_table_model_new (void);

void stal_table_model_set_length (StalTableModel *self, guint length);
/* GTK_INVALID_LIST_POSITION for none. */
void stal_table_model_set_selected (StalTableModel *self, guint position);
guint stal_table_model_get_selected (StalTableModel *self);
