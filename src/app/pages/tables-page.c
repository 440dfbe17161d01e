#include "app/pages/pages.h"

#include "app/query.h"
#include "app/resources.h"
#include "app/widgets/menu.h"
#include "app/widgets/table-view.h"
#include "base/i18n.h"
#include "view/tables/raw-table.h"

/* How much shows on each side of a row that has no duration. */
#define MOMENT_MARGIN_NS 500000

#define STAL_TYPE_TABLES_PAGE (stal_tables_page_get_type ())
G_DECLARE_FINAL_TYPE (StalTablesPage, stal_tables_page, STAL, TABLES_PAGE, AdwBin)

struct _StalTablesPage
{
  AdwBin parent_instance;
  StalTableView *list;
  GtkEditable *filter;
  GtkLabel *count;
  AdwBin *rows_bin;
  StalTableView *rows;
  const StalTrace *trace; /* held by the list's table */
  StalQuery *query;
  gsize index; /* of the table shown */
};

G_DEFINE_FINAL_TYPE (StalTablesPage, stal_tables_page, ADW_TYPE_BIN)

typedef struct
{
  gsize index;
  StalSort sort;
  char *filter;
} Input;

typedef struct
{
  gsize index;
  StalTable *table; /* or NULL */
  GError *error;
} Result;

static gpointer
capture (GtkWidget *owner)
{
  StalTablesPage *self = STAL_TABLES_PAGE (owner);
  Input input = { self->index, stal_table_view_get_sort (self->rows),
                  g_strdup (gtk_editable_get_text (self->filter)) };

  return g_memdup2 (&input, sizeof input);
}

static void
free_input (gpointer input)
{
  g_free (((Input *) input)->filter);
  g_free (input);
}

static void
free_result (gpointer data)
{
  Result *result = data;

  g_clear_pointer (&result->table, stal_table_free);
  g_clear_error (&result->error);
  g_free (result);
}

static gpointer
read_rows (const StalJob *job)
{
  const Input *input = job->input;
  Result *result = g_new0 (Result, 1);

  result->index = input->index;
  result->table = stal_raw_table_new (job->trace, input->index, &job->state->selection,
                                      input->filter, job->cancellable, &result->error);
  if (result->table && input->sort.column < result->table->n_columns)
    stal_table_sort (result->table, input->sort);
  return result;
}

static void
describe_rows (StalTablesPage *self, gsize n_shown)
{
  gsize n_rows = self->trace->raw_tables->list.data[self->index].n_rows;
  StalFigure whole = stal_format_count ((gint64) n_rows);
  g_autofree char *count =
      n_shown == n_rows ? g_strdup_printf (ngettext ("%s row", "%s rows", n_rows), whole.text)
                        : g_strdup_printf (ngettext ("%s of %s row", "%s of %s rows", n_rows),
                                           stal_format_count ((gint64) n_shown).text, whole.text);
  const char *reason = _ ("No row is in this range. Press Esc to widen it.");

  if (n_rows == 0)
    reason = _ ("This table has no rows.");
  else if (*gtk_editable_get_text (self->filter))
    reason = _ ("No row matches the filter.");
  gtk_label_set_text (self->count, count);
  stal_table_view_describe (self->rows, _ ("Rows"), reason);
}

static void
show_rows (GtkWidget *owner, gpointer data)
{
  StalTablesPage *self = STAL_TABLES_PAGE (owner);
  Result *result = data;

  if (result->index == self->index && result->table)
    {
      describe_rows (self, result->table->n_rows);
      stal_table_view_set_table (self->rows, g_steal_pointer (&result->table));
    }
  else if (result->index == self->index)
    gtk_label_set_text (self->count, result->error->message);
  free_result (result);
}

static void
refresh (StalTablesPage *self)
{
  stal_query_invalidate (self->query);
}

static gboolean
get_row_range (StalTablesPage *self, guint row, StalRange *range)
{
  return self->trace->has_time &&
         stal_raw_table_get_range (stal_table_view_get_table (self->rows), row, range) &&
         range->start <= self->trace->duration_ns;
}

static GVariant *
new_surroundings (StalRange range)
{
  gint64 margin = range.end - range.start > 1 ? (range.end - range.start) / 2 : MOMENT_MARGIN_NS;

  return g_variant_new ("(xx)", range.start - margin, range.end + margin);
}

static void
on_activated (StalTablesPage *self, guint row)
{
  StalRange range;

  if (!get_row_range (self, row, &range))
    return;
  gtk_widget_activate_action_variant (GTK_WIDGET (self), "win.zoom-to", new_surroundings (range));
  gtk_widget_activate_action (GTK_WIDGET (self), "win.range", "(xx)", range.start, range.end);
}

static GMenuModel *
on_menu (StalTablesPage *self, guint row)
{
  StalRange range;

  if (!get_row_range (self, row, &range))
    return NULL;
  GMenu *menu = g_menu_new ();
  stal_menu_append (menu, _ ("Set _Range"), "win.range",
                    g_variant_new ("(xx)", range.start, range.end));
  stal_menu_append (menu, _ ("_Zoom to Row"), "win.zoom-to", new_surroundings (range));
  return G_MENU_MODEL (menu);
}

/* A new view, since sorting, scrolling and selection mean nothing in another table. */
static void
choose_table (StalTablesPage *self, gsize index)
{
  self->index = index;
  self->rows = g_object_new (STAL_TYPE_TABLE_VIEW, NULL);
  g_signal_connect_swapped (self->rows, "activated", G_CALLBACK (on_activated), self);
  g_signal_connect_swapped (self->rows, "sorted", G_CALLBACK (refresh), self);
  g_signal_connect_swapped (self->rows, "menu", G_CALLBACK (on_menu), self);
  adw_bin_set_child (self->rows_bin, GTK_WIDGET (self->rows));
  gtk_label_set_text (self->count, "");
  refresh (self);
}

static void
on_table_picked (StalTablesPage *self, guint row)
{
  gsize index = stal_table_view_get_info (self->list, row).key;

  if (index != self->index)
    choose_table (self, index);
}

static void
on_list_sorted (StalTablesPage *self)
{
  stal_table_sort (stal_table_view_get_table (self->list), stal_table_view_get_sort (self->list));
  stal_table_view_refresh (self->list);
}

static void
on_stop_search (StalTablesPage *self)
{
  gtk_editable_set_text (self->filter, "");
  gtk_widget_child_focus (GTK_WIDGET (self->rows), GTK_DIR_TAB_FORWARD);
}

static void
stal_tables_page_class_init (StalTablesPageClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  g_type_ensure (STAL_TYPE_TABLE_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, STAL_RESOURCE ("tables-page.ui"));
  gtk_widget_class_bind_template_child (widget_class, StalTablesPage, list);
  gtk_widget_class_bind_template_child (widget_class, StalTablesPage, filter);
  gtk_widget_class_bind_template_child (widget_class, StalTablesPage, count);
  gtk_widget_class_bind_template_child (widget_class, StalTablesPage, rows_bin);
  gtk_widget_class_bind_template_callback (widget_class, on_table_picked);
  gtk_widget_class_bind_template_callback (widget_class, on_list_sorted);
  gtk_widget_class_bind_template_callback (widget_class, on_stop_search);
  gtk_widget_class_bind_template_callback (widget_class, refresh);
}

static void
stal_tables_page_init (StalTablesPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  stal_table_view_describe (self->list, _ ("Tables"), "");
}

GtkWidget *
stal_tables_page_new (StalDocument *document)
{
  static const StalQuerySpec query = {
    STAL_CHANGE_RANGE | STAL_CHANGE_TRACKS, read_rows, free_result, show_rows, capture, free_input
  };
  StalTablesPage *self = g_object_new (STAL_TYPE_TABLES_PAGE, NULL);
  gsize first = 0;

  self->trace = stal_document_get_trace (document);
  while (self->trace->raw_tables->list.data[first].n_rows == 0)
    first++;
  stal_table_view_set_table (self->list, stal_raw_table_list_new (self->trace));
  stal_table_view_select (self->list, first);
  self->query = stal_query_attach (GTK_WIDGET (self), document, &query);
  choose_table (self, first);
  return GTK_WIDGET (self);
}
