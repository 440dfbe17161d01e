#include "app/widgets/table-view.h"

#include "app/compat.h"
#include "app/resources.h"
#include "app/theme.h"
#include "app/widgets/table-fit.h"
#include "app/widgets/table-input.h"
#include "app/widgets/table-model.h"
#include "app/widgets/table-sort-keys.h"
#include "base/i18n.h"

#define N_ROWS_FOR_DEPTH 5000

/* GTK makes widgets for this many rows, in sight or not. A screenful comes first, and the rest a
 * few in each frame. */
#define N_ROWS_WITH_WIDGETS 200
#define N_FIRST_ROWS 40
#define N_ROWS_PER_FRAME 16

struct _StalTableView
{
  GtkWidget parent_instance;
  GtkWidget *overlay;
  GtkColumnView *columns;
  GtkWidget *legend;
  GtkLabel *empty_label;

  StalTableModel *model;
  StalCellSource source;
  GHashTable *cells;
  StalSort sort;
  gboolean building_columns;
  gboolean has_selection;
  guint64 selected_key;
  guint scroll_tick;
  guint grow_tick;
};

G_DEFINE_FINAL_TYPE (StalTableView, stal_table_view, GTK_TYPE_WIDGET)

enum
{
  PICKED,
  ACTIVATED,
  EXPAND,
  SORTED,
  MENU,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

/* Columns and cells */

static void
set_up_cell (GtkListItemFactory *factory, GtkListItem *item, StalTableView *self)
{
  gtk_list_item_set_child (
      item, stal_table_cell_new (
                &self->source, GPOINTER_TO_UINT (g_object_get_data (G_OBJECT (factory), "column")),
                item));
}

static void
bind_cell (StalTableView *self, GtkListItem *item)
{
  g_hash_table_add (self->cells, gtk_list_item_get_child (item));
  stal_table_cell_update (STAL_TABLE_CELL (gtk_list_item_get_child (item)));
}

static void
unbind_cell (StalTableView *self, GtkListItem *item)
{
  g_hash_table_remove (self->cells, gtk_list_item_get_child (item));
}

static void
redraw_cells (StalTableView *self)
{
  GHashTableIter iter;
  gpointer cell;

  for (g_hash_table_iter_init (&iter, self->cells); g_hash_table_iter_next (&iter, &cell, NULL);)
    gtk_widget_queue_draw (cell);
}

static void
add_column (StalTableView *self, guint index, const StalColumn *column)
{
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();
  gboolean numeric = (column->flags & STAL_COLUMN_NUMERIC) != 0;

  g_object_set_data (G_OBJECT (factory), "column", GUINT_TO_POINTER (index));
  g_signal_connect (factory, "setup", G_CALLBACK (set_up_cell), self);
  g_signal_connect_swapped (factory, "bind", G_CALLBACK (bind_cell), self);
  g_signal_connect_swapped (factory, "unbind", G_CALLBACK (unbind_cell), self);
  g_autoptr (GtkColumnViewColumn) view_column =
      gtk_column_view_column_new (stal_column_get_title (column), factory);
  gtk_column_view_column_set_fixed_width (view_column, column->width_px);
  gtk_column_view_column_set_expand (view_column, (column->flags & STAL_COLUMN_MAIN) != 0);
  gtk_column_view_column_set_resizable (view_column, TRUE);
  stal_compat_make_sortable (view_column, index);
  if (column->flags & STAL_COLUMN_SPARE)
    stal_table_fit_mark_spare (view_column);
  if (self->legend && column->flags & STAL_COLUMN_BAR)
    g_object_bind_property (view_column, "visible", self->legend, "visible", G_BINDING_SYNC_CREATE);
  gtk_column_view_append_column (self->columns, view_column);
  if (index == self->sort.column)
    gtk_column_view_sort_by_column (self->columns, view_column,
                                    self->sort.descending == numeric ? GTK_SORT_ASCENDING
                                                                     : GTK_SORT_DESCENDING);

  GtkWidget *title =
      gtk_widget_get_last_child (gtk_widget_get_first_child (GTK_WIDGET (self->columns)));
  if (numeric)
    {
      GtkWidget *box = gtk_widget_get_first_child (title);
      gtk_widget_add_css_class (title, "numeric");
      gtk_widget_set_halign (box, GTK_ALIGN_END);
      /* The sort arrow goes first, so that the title ends where the figures do. */
      gtk_widget_insert_after (gtk_widget_get_last_child (box), box, NULL);
    }
}

static void
remove_columns (StalTableView *self)
{
  GListModel *columns = gtk_column_view_get_columns (self->columns);

  stal_table_model_set_length (self->model, 0);
  while (g_list_model_get_n_items (columns) > 0)
    {
      g_autoptr (GtkColumnViewColumn) column = g_list_model_get_item (columns, 0);
      gtk_column_view_remove_column (self->columns, column);
    }
}

static gboolean
has_same_columns (const StalTable *a, const StalTable *b)
{
  for (guint i = 0; a && a->n_columns == b->n_columns && i < a->n_columns; i++)
    if (g_strcmp0 (a->columns[i].title, b->columns[i].title) != 0 ||
        a->columns[i].flags != b->columns[i].flags ||
        a->columns[i].width_px != b->columns[i].width_px)
      return FALSE;
  return a && a->n_columns == b->n_columns;
}

void
stal_table_view_set_table (StalTableView *self, StalTable *table)
{
  g_autoptr (StalTable) old = self->source.table;

  self->building_columns = !has_same_columns (old, table);
  if (self->building_columns)
    remove_columns (self);
  self->source.table = table;
  for (guint i = 0; self->building_columns && i < table->n_columns; i++)
    if (table->columns[i].title)
      add_column (self, i, &table->columns[i]);
  self->building_columns = FALSE;
  stal_table_fit_widen (self->columns, table);
  stal_table_view_refresh (self);
}

StalTable *
stal_table_view_get_table (StalTableView *self)
{
  return self->source.table;
}

static void
find_selection (StalTableView *self)
{
  const StalTable *table = self->source.table;
  gssize row = stal_table_view_get_selected (self);

  if (!self->has_selection || !table)
    row = -1;
  else if ((gsize) row >= table->n_rows ||
           stal_table_get_info (table, row).key != self->selected_key)
    row = stal_table_find (table, self->selected_key);

  stal_table_model_set_selected (self->model, row < 0 ? GTK_INVALID_LIST_POSITION : (guint) row);
}

/* Whether rows are still held back. */
static gboolean
show_more_rows (StalTableView *self)
{
  gsize n_rows = self->source.table->n_rows;
  guint shown = g_list_model_get_n_items (G_LIST_MODEL (self->model));
  gsize length =
      shown >= N_ROWS_WITH_WIDGETS ? n_rows : MAX (shown + N_ROWS_PER_FRAME, N_FIRST_ROWS);

  stal_table_model_set_length (self->model, MIN (length, n_rows));
  return length < n_rows;
}

static gboolean
grow (GtkWidget *widget, GdkFrameClock *clock, gpointer data)
{
  if (show_more_rows (STAL_TABLE_VIEW (widget)))
    return G_SOURCE_CONTINUE;
  STAL_TABLE_VIEW (widget)->grow_tick = 0;
  return G_SOURCE_REMOVE;
}

static void
update_cells (StalTableView *self)
{
  GHashTableIter iter;
  gpointer cell;

  for (g_hash_table_iter_init (&iter, self->cells); g_hash_table_iter_next (&iter, &cell, NULL);)
    stal_table_cell_update (cell);
}

void
stal_table_view_set_marks (StalTableView *self, StalFunctionMarks *marks)
{
  g_clear_pointer (&self->source.marks, stal_function_marks_free);
  self->source.marks = marks;
  update_cells (self);
}

void
stal_table_view_refresh (StalTableView *self)
{
  const StalTable *table = self->source.table;

  self->source.deepest = 0;
  for (gsize row = 0; table->class->is_tree && row < MIN (table->n_rows, N_ROWS_FOR_DEPTH); row++)
    self->source.deepest = MAX (self->source.deepest, stal_table_get_info (table, row).depth);
  if (show_more_rows (self) && !self->grow_tick)
    self->grow_tick = gtk_widget_add_tick_callback (GTK_WIDGET (self), grow, NULL, NULL);
  update_cells (self);
  find_selection (self);
  gtk_widget_set_visible (GTK_WIDGET (self->empty_label), table->n_rows == 0);
}

/* Sorting */

static void
on_sort_changed (StalTableView *self)
{
  gboolean reversed;
  int column = self->building_columns ? -1 : stal_compat_get_sort_column (self->columns, &reversed);

  if (column < 0 || !self->source.table)
    return;
  self->sort = (StalSort){ column, self->source.table->columns[column].flags & STAL_COLUMN_NUMERIC
                                       ? !reversed
                                       : reversed };
  g_signal_emit (self, signals[SORTED], 0);
}

void
stal_table_view_set_sort (StalTableView *self, StalSort sort)
{
  self->sort = sort;
}

StalSort
stal_table_view_get_sort (StalTableView *self)
{
  return self->sort;
}

/* Selection */

gssize
stal_table_view_get_selected (StalTableView *self)
{
  guint row = stal_table_model_get_selected (self->model);

  return row == GTK_INVALID_LIST_POSITION ? -1 : (gssize) row;
}

static void
on_picked (StalTableView *self, guint row)
{
  self->has_selection = TRUE;
  self->selected_key = stal_table_get_info (self->source.table, row).key;
  g_signal_emit (self, signals[PICKED], 0, row);
}

static void
on_activated (StalTableView *self, guint row)
{
  g_signal_emit (self, signals[ACTIVATED], 0, row);
}

GtkWidget *
stal_table_view_find_row (StalTableView *self, gssize row)
{
  GHashTableIter iter;
  gpointer cell;

  for (g_hash_table_iter_init (&iter, self->cells); g_hash_table_iter_next (&iter, &cell, NULL);)
    if (stal_table_cell_get_row (cell) == row)
      return gtk_widget_get_parent (gtk_widget_get_parent (cell));
  return NULL;
}

/* Keys move on from the focused row, so the focus follows the selection. */
static gboolean
scroll_to_selection (GtkWidget *widget, GdkFrameClock *clock, gpointer data)
{
  StalTableView *self = STAL_TABLE_VIEW (widget);
  gssize row = stal_table_view_get_selected (self);

  if (gtk_widget_get_height (widget) == 0 || (self->grow_tick && row >= 0))
    return G_SOURCE_CONTINUE;
  if (row >= 0)
    gtk_widget_activate_action (stal_compat_get_list (self->columns), "list.scroll-to-item", "u",
                                (guint) row);
  if (stal_table_view_find_row (self, row) &&
      gtk_widget_get_state_flags (self->overlay) & GTK_STATE_FLAG_FOCUS_WITHIN)
    gtk_widget_grab_focus (stal_table_view_find_row (self, row));
  self->scroll_tick = 0;
  return G_SOURCE_REMOVE;
}

void
stal_table_view_select (StalTableView *self, guint64 key)
{
  self->has_selection = TRUE;
  self->selected_key = key;
  find_selection (self);
  if (!self->scroll_tick)
    self->scroll_tick =
        gtk_widget_add_tick_callback (GTK_WIDGET (self), scroll_to_selection, NULL, NULL);
}

void
stal_table_view_unselect (StalTableView *self)
{
  self->has_selection = FALSE;
  find_selection (self);
}

void
stal_table_view_pick (StalTableView *self, gsize row)
{
  stal_table_model_set_selected (self->model, row);
  stal_table_view_select (self, stal_table_get_info (self->source.table, row).key);
  on_picked (self, row);
}

static void
dispose (GObject *object)
{
  StalTableView *self = STAL_TABLE_VIEW (object);

  /* The sorter changes once more when the columns go. */
  if (self->overlay)
    g_signal_handlers_disconnect_by_data (gtk_column_view_get_sorter (self->columns), self);
  g_clear_pointer (&self->overlay, gtk_widget_unparent);
  G_OBJECT_CLASS (stal_table_view_parent_class)->dispose (object);
}

static void
finalize (GObject *object)
{
  StalTableView *self = STAL_TABLE_VIEW (object);

  g_object_unref (self->model);
  g_hash_table_unref (self->cells);
  g_clear_pointer (&self->source.table, stal_table_free);
  g_clear_pointer (&self->source.marks, stal_function_marks_free);
  G_OBJECT_CLASS (stal_table_view_parent_class)->finalize (object);
}

static void
stal_table_view_class_init (StalTableViewClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);
  GType type = STAL_TYPE_TABLE_VIEW;

  G_OBJECT_CLASS (class)->dispose = dispose;
  G_OBJECT_CLASS (class)->finalize = finalize;
  signals[PICKED] = g_signal_new ("picked", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                  G_TYPE_NONE, 1, G_TYPE_UINT);
  signals[ACTIVATED] = g_signal_new ("activated", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                     G_TYPE_NONE, 1, G_TYPE_UINT);
  signals[EXPAND] = g_signal_new ("expand", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                  G_TYPE_NONE, 3, G_TYPE_UINT, G_TYPE_BOOLEAN, G_TYPE_BOOLEAN);
  signals[SORTED] =
      g_signal_new ("sorted", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  signals[MENU] = g_signal_new ("menu", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_MENU_MODEL, 1, G_TYPE_UINT);
  stal_table_input_install (widget_class);
  gtk_widget_class_set_css_name (widget_class, "tableview");
  gtk_widget_class_set_layout_manager_type (widget_class, GTK_TYPE_BIN_LAYOUT);
  gtk_widget_class_set_template_from_resource (widget_class, STAL_RESOURCE ("table-view.ui"));
  gtk_widget_class_bind_template_child (widget_class, StalTableView, overlay);
  gtk_widget_class_bind_template_child (widget_class, StalTableView, columns);
  gtk_widget_class_bind_template_child (widget_class, StalTableView, empty_label);
  gtk_widget_class_bind_template_callback (widget_class, on_activated);
}

static void
stal_table_view_init (StalTableView *self)
{
  self->model = stal_table_model_new ();
  self->cells = g_hash_table_new (NULL, NULL);
  self->sort.column = G_MAXUINT;
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_column_view_set_model (self->columns, GTK_SELECTION_MODEL (self->model));
  g_signal_connect_object (self->model, "picked", G_CALLBACK (on_picked), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (gtk_column_view_get_sorter (self->columns), "changed",
                           G_CALLBACK (on_sort_changed), self, G_CONNECT_SWAPPED);
  /* Cells out of sight draw nothing, so they must draw again when they may have come into it. */
  GtkAdjustment *scroll = gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (self->columns));
  g_signal_connect_object (scroll, "value-changed", G_CALLBACK (redraw_cells), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (scroll, "changed", G_CALLBACK (redraw_cells), self, G_CONNECT_SWAPPED);
  stal_theme_observe (self, G_CALLBACK (redraw_cells));
  stal_table_input_attach (self);
  stal_table_fit_attach (self->columns);
  stal_table_sort_keys_attach (self->columns);
}

void
stal_table_view_describe (StalTableView *self, const char *name, const char *empty_text)
{
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->columns), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  name, -1);
  gtk_label_set_text (self->empty_label, empty_text);
}

void
stal_table_view_set_legend (StalTableView *self, GtkWidget *legend)
{
  self->legend = legend;
}
