#include "app/widgets/table-fit.h"

#define LEAST_NAME_WIDTH 200
#define SPARE "spare"
#define PENDING "fit-pending"

void
stal_table_fit_mark_spare (GtkColumnViewColumn *column)
{
  g_object_set_data (G_OBJECT (column), SPARE,
                     GINT_TO_POINTER (gtk_column_view_column_get_fixed_width (column)));
}

/* What a spare column takes when it shows; 0 for any other. */
static int
get_spare_width (GtkColumnViewColumn *column)
{
  return GPOINTER_TO_INT (g_object_get_data (G_OBJECT (column), SPARE));
}

static void
set_shown (GtkColumnViewColumn *column, gboolean shown)
{
  if (shown == gtk_column_view_column_get_visible (column))
    return;
  gtk_column_view_column_set_visible (column, shown);
  /* GTK 4.8 keeps a hidden column's width from the others. */
  gtk_column_view_column_set_fixed_width (column, shown ? get_spare_width (column) : 0);
}

static gboolean
fit (GtkWidget *view, GdkFrameClock *clock, gpointer data)
{
  GListModel *columns = gtk_column_view_get_columns (GTK_COLUMN_VIEW (view));
  int excess = -gtk_widget_get_width (view);

  g_object_set_data (G_OBJECT (view), PENDING, NULL);
  for (guint i = 0; i < g_list_model_get_n_items (columns); i++)
    {
      g_autoptr (GtkColumnViewColumn) column = g_list_model_get_item (columns, i);
      int width = get_spare_width (column) ? get_spare_width (column)
                                           : gtk_column_view_column_get_fixed_width (column);
      excess += gtk_column_view_column_get_expand (column) ? MAX (width, LEAST_NAME_WIDTH) : width;
    }
  for (guint i = g_list_model_get_n_items (columns); i-- > 0;)
    {
      g_autoptr (GtkColumnViewColumn) column = g_list_model_get_item (columns, i);
      if (get_spare_width (column) > 0)
        set_shown (column, excess <= 0);
      excess -= get_spare_width (column);
    }
  return G_SOURCE_REMOVE;
}

/* The adjustment changes during layout, when columns must not. */
static void
fit_later (GtkWidget *view)
{
  if (g_object_get_data (G_OBJECT (view), PENDING) || gtk_widget_get_width (view) == 0)
    return;
  g_object_set_data (G_OBJECT (view), PENDING, view);
  gtk_widget_add_tick_callback (view, fit, NULL, NULL);
}

void
stal_table_fit_attach (GtkColumnView *view)
{
  g_signal_connect_object (gtk_scrollable_get_hadjustment (GTK_SCROLLABLE (view)), "changed",
                           G_CALLBACK (fit_later), view, G_CONNECT_SWAPPED);
}
