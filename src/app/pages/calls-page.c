#include "app/pages/pages.h"

#include "app/pages/empty-text.h"
#include "app/pages/function-menu.h"
#include "app/resources.h"
#include "app/widgets/table-follow.h"
#include "base/i18n.h"
#include "view/profile/tables.h"

#define STAL_TYPE_CALLS_PAGE (stal_calls_page_get_type ())
G_DECLARE_FINAL_TYPE (StalCallsPage, stal_calls_page, STAL, CALLS_PAGE, AdwBin)

struct _StalCallsPage
{
  AdwBin parent_instance;
  StalTableView *functions;
  StalTableView *calls;
  StalDocument *document;
};

G_DEFINE_FINAL_TYPE (StalCallsPage, stal_calls_page, ADW_TYPE_BIN)

static StalTable *
build_functions (const StalJob *job, guint64 subject)
{
  return stal_calls_table_new (job->trace, &job->state->selection, job->cancellable);
}

static StalTable *
build_calls (const StalJob *job, guint64 function)
{
  return stal_call_list_new (job->trace, &job->state->selection, function, job->cancellable);
}

static void
list_calls (StalCallsPage *self, StalFunctionId function)
{
  stal_table_view_set_subject (self->calls, function);
  gtk_widget_set_visible (GTK_WIDGET (self->calls), TRUE);
}

static void
on_function_picked (StalCallsPage *self, guint row)
{
  list_calls (self, stal_table_view_get_info (self->functions, row).function);
}

/* The page opens on a function that was selected on another. */
static void
on_changed (StalCallsPage *self, StalChange change)
{
  StalFunctionId function = stal_document_get_state (self->document)->function;

  if (!(change & STAL_CHANGE_CALL_PATH) || function == STAL_NONE ||
      gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;
  stal_table_view_select (self->functions, function);
  list_calls (self, function);
}

static StalSliceRef
get_call (StalCallsPage *self, guint row)
{
  return stal_call_list_get_call (stal_table_view_get_table (self->calls), row);
}

static void
on_call_picked (StalCallsPage *self, guint row)
{
  StalSliceRef call = get_call (self, row);

  gtk_widget_activate_action (GTK_WIDGET (self), "win.reveal-slice", "(uu)", call.lane, call.index);
}

static GMenuModel *
on_call_menu (StalCallsPage *self, guint row)
{
  StalFunctionId function = stal_trace_get_slice_function (stal_document_get_trace (self->document),
                                                           get_call (self, row));

  return G_MENU_MODEL (stal_function_menu_new (self->document, function));
}

static void
stal_calls_page_class_init (StalCallsPageClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  g_type_ensure (STAL_TYPE_TABLE_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, STAL_RESOURCE ("calls-page.ui"));
  gtk_widget_class_bind_template_child (widget_class, StalCallsPage, functions);
  gtk_widget_class_bind_template_child (widget_class, StalCallsPage, calls);
  gtk_widget_class_bind_template_callback (widget_class, on_function_picked);
  gtk_widget_class_bind_template_callback (widget_class, on_call_picked);
  gtk_widget_class_bind_template_callback (widget_class, on_call_menu);
}

static void
stal_calls_page_init (StalCallsPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  stal_table_view_describe (self->functions, _ ("Called Functions"),
                            stal_pages_get_empty_profile_text ());
  stal_table_view_describe (self->calls, _ ("Calls of the Function"),
                            _ ("Select a function to list its calls."));
  stal_table_view_set_sort (self->functions, STAL_CALLS_TABLE_SORT);
  stal_table_view_set_sort (self->calls, STAL_CALL_LIST_SORT);
}

GtkWidget *
stal_calls_page_new (StalDocument *document)
{
  StalCallsPage *self = g_object_new (STAL_TYPE_CALLS_PAGE, NULL);

  self->document = stal_document_hold (document, self);
  stal_function_menu_attach (self->functions, document);
  stal_table_view_follow (self->functions, document, STAL_CHANGE_RANGE | STAL_CHANGE_TRACKS,
                          build_functions);
  stal_table_view_follow (self->calls, document, STAL_CHANGE_RANGE | STAL_CHANGE_TRACKS,
                          build_calls);
  stal_document_observe (document, self, G_CALLBACK (on_changed));
  on_changed (self, STAL_CHANGE_CALL_PATH);
  return GTK_WIDGET (self);
}
