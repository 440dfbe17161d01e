#include "app/widgets/table-sort-keys.h"

#include "app/compat.h"
#include "app/shortcuts.h"

/* A step of 0 stays on the column and reverses it. */
static gboolean
on_key (GtkWidget *widget, GVariant *arguments, gpointer data)
{
  GtkColumnView *view = GTK_COLUMN_VIEW (widget);
  GListModel *columns = gtk_column_view_get_columns (view);
  int n_columns = (int) g_list_model_get_n_items (columns);
  int step = GPOINTER_TO_INT (data);
  gboolean reversed;
  int sorted = stal_compat_get_sort_column (view, &reversed);
  int position = step < 0 ? n_columns : -1;

  for (int i = 0; i < n_columns; i++)
    {
      g_autoptr (GtkColumnViewColumn) column = g_list_model_get_item (columns, i);
      if (stal_compat_get_column_index (column) == sorted)
        position = i;
    }
  for (int i = 0; i < n_columns && (step || position >= 0); i++)
    {
      position = (position + step + n_columns) % n_columns;
      g_autoptr (GtkColumnViewColumn) column = g_list_model_get_item (columns, position);
      if (step && !gtk_column_view_column_get_visible (column))
        continue;
      gtk_column_view_sort_by_column (view, column,
                                      step || reversed ? GTK_SORT_ASCENDING : GTK_SORT_DESCENDING);
      break;
    }
  return TRUE;
}

void
stal_table_sort_keys_attach (GtkColumnView *view)
{
  static const char *const names[] = { "sort-previous", "sort-reverse", "sort-next" };

  for (int step = -1; step <= 1; step++)
    stal_shortcuts_attach (GTK_WIDGET (view), GTK_SHORTCUT_SCOPE_LOCAL, names[step + 1],
                           gtk_callback_action_new (on_key, GINT_TO_POINTER (step), NULL));
}
