#include "app/pages/pages.h"

#include "app/pages/function-menu.h"
#include "app/resources.h"
#include "app/widgets/table-follow.h"
#include "base/i18n.h"
#include "view/allocations/table.h"

#define STAL_TYPE_ALLOCATIONS_PAGE (stal_allocations_page_get_type ())
G_DECLARE_FINAL_TYPE (StalAllocationsPage, stal_allocations_page, STAL, ALLOCATIONS_PAGE, AdwBin)

struct _StalAllocationsPage
{
  AdwBin parent_instance;
  StalTableView *list;
  GtkBox *groupings;
  GtkLabel *summary;
  StalDocument *document;
  StalQuery *query;
  StalHeapGrouping grouping;
};

G_DEFINE_FINAL_TYPE (StalAllocationsPage, stal_allocations_page, ADW_TYPE_BIN)

typedef struct
{
  StalHeapGrouping grouping;
  StalSort sort;
} Request;

static gpointer
capture (GtkWidget *owner)
{
  StalAllocationsPage *self = STAL_ALLOCATIONS_PAGE (owner);
  Request request = { self->grouping, stal_table_view_get_sort (self->list) };

  return g_memdup2 (&request, sizeof request);
}

static gpointer
build_table (const StalJob *job)
{
  const Request *request = job->input;
  StalTable *table = stal_allocation_table_new (
      job->trace, stal_profile_cache_sum_heap (job->profiles, &job->state->selection,
                                               &job->state->operations, request->grouping));

  stal_table_sort (table, request->sort);
  stal_table_index (table);
  return table;
}

static void
free_table (gpointer table)
{
  stal_table_free (table);
}

static void
show_table (GtkWidget *owner, gpointer result)
{
  StalAllocationsPage *self = STAL_ALLOCATIONS_PAGE (owner);
  StalTable *table = result;
  g_autofree char *summary =
      stal_allocations_dup_summary (stal_allocation_table_get_allocations (table), table->trace);

  gtk_label_set_label (self->summary, summary);
  stal_table_view_set_table (self->list, table);
}

static void
on_picked (StalAllocationsPage *self, guint row)
{
  StalFunctionId function = stal_table_view_get_info (self->list, row).function;

  if (function != STAL_NONE)
    gtk_widget_activate_action (GTK_WIDGET (self), "win.select-function", "u", function);
}

static void
on_activated (StalAllocationsPage *self, guint row)
{
  StalRowInfo info = stal_table_view_get_info (self->list, row);
  StalLineId line = (StalLineId) info.key;

  if (info.function != STAL_NONE && line != STAL_NONE)
    gtk_widget_activate_action (GTK_WIDGET (self), "win.follow-line", "(uu)", info.function, line);
}

static GMenuModel *
on_menu (StalAllocationsPage *self, guint row)
{
  StalFunctionId function = stal_table_view_get_info (self->list, row).function;

  return function == STAL_NONE ? NULL
                               : G_MENU_MODEL (stal_function_menu_new (self->document, function));
}

static void
on_toggled (GtkToggleButton *button, StalAllocationsPage *self)
{
  if (!gtk_toggle_button_get_active (button))
    return;
  self->grouping = GPOINTER_TO_UINT (g_object_get_data (G_OBJECT (button), "grouping"));
  stal_table_view_unselect (self->list);
  stal_query_invalidate (self->query);
}

static void
add_groupings (StalAllocationsPage *self, const StalTrace *trace)
{
  static const char *const titles[STAL_N_HEAP_GROUPINGS] = { N_ ("By Site"), N_ ("By Size"),
                                                             N_ ("By Type") };
  GtkWidget *last = NULL;

  for (StalHeapGrouping grouping = 0; grouping < STAL_N_HEAP_GROUPINGS; grouping++)
    if (stal_trace_can_group_heap (trace, grouping))
      {
        gtk_widget_set_visible (GTK_WIDGET (self->groupings), last != NULL);
        last = g_object_new (GTK_TYPE_TOGGLE_BUTTON, "label", _ (titles[grouping]), "active",
                             last == NULL, "group", last, NULL);
        g_object_set_data (G_OBJECT (last), "grouping", GUINT_TO_POINTER (grouping));
        g_signal_connect (last, "toggled", G_CALLBACK (on_toggled), self);
        gtk_box_append (self->groupings, last);
      }
}

static void
stal_allocations_page_class_init (StalAllocationsPageClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  g_type_ensure (STAL_TYPE_TABLE_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, STAL_RESOURCE ("allocations-page.ui"));
  gtk_widget_class_bind_template_child (widget_class, StalAllocationsPage, list);
  gtk_widget_class_bind_template_child (widget_class, StalAllocationsPage, groupings);
  gtk_widget_class_bind_template_child (widget_class, StalAllocationsPage, summary);
  gtk_widget_class_bind_template_callback (widget_class, on_picked);
  gtk_widget_class_bind_template_callback (widget_class, on_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_menu);
}

static void
stal_allocations_page_init (StalAllocationsPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  stal_table_view_describe (self->list, _ ("Allocations"),
                            _ ("Nothing was allocated in this selection."));
}

GtkWidget *
stal_allocations_page_new (StalDocument *document)
{
  static const StalQuerySpec query = { STAL_CHANGE_RANGE | STAL_CHANGE_TRACKS |
                                           STAL_CHANGE_OPERATIONS,
                                       build_table,
                                       free_table,
                                       show_table,
                                       capture,
                                       g_free };
  StalAllocationsPage *self = g_object_new (STAL_TYPE_ALLOCATIONS_PAGE, NULL);
  const StalTrace *trace = stal_document_get_trace (document);

  self->document = stal_document_hold (document, self);
  stal_table_view_set_sort (self->list, stal_allocation_table_get_default_sort (trace));
  self->query = stal_table_view_attach_query (self->list, GTK_WIDGET (self), document, &query);
  add_groupings (self, trace);
  return GTK_WIDGET (self);
}
