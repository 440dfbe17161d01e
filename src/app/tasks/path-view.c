#include "app/tasks/path-view.h"

#include "app/pages/function-menu.h"
#include "app/resources.h"
#include "app/tasks/menus.h"
#include "app/widgets/menu.h"
#include "app/widgets/table-follow.h"
#include "base/i18n.h"
#include "base/plain-text.h"
#include "view/tasks/path-tables.h"

#include <adwaita.h>

#define STAL_TYPE_PATH_VIEW (stal_path_view_get_type ())
G_DECLARE_FINAL_TYPE (StalPathView, stal_path_view, STAL, PATH_VIEW, AdwBin)

struct _StalPathView
{
  AdwBin parent_instance;
  StalTableView *view;
  GtkLabel *doubts;
  GtkWidget *controls;
  GtkLabel *title;
  StalDocument *document;
};

G_DEFINE_FINAL_TYPE (StalPathView, stal_path_view, ADW_TYPE_BIN)

typedef struct
{
  StalTable *table;
  char *title;
  char *doubts; /* or NULL */
} Result;

static gpointer
build_table (const StalJob *job)
{
  const StalSelection *selection = &job->state->selection;
  g_autoptr (StalCriticalPathRef) path =
      stal_critical_path_new (job->trace, selection->path, selection->range);
  Result result = { stal_path_part_table_new (path, selection), stal_path_dup_heading (path),
                    stal_path_dup_doubts (path) };

  stal_job_sort_table (job, result.table);
  return g_memdup2 (&result, sizeof result);
}

static void
free_result (gpointer data)
{
  Result *result = data;

  g_clear_pointer (&result->table, stal_table_free);
  g_free (result->title);
  g_free (result->doubts);
  g_free (result);
}

static void
show_table (GtkWidget *owner, gpointer data)
{
  StalPathView *self = STAL_PATH_VIEW (owner);
  Result *result = data;
  g_autofree char *title = stal_text_dup_printable (result->title);

  stal_table_view_set_table (self->view, g_steal_pointer (&result->table));
  gtk_label_set_text (self->title, title);
  gtk_label_set_text (self->doubts, result->doubts ? result->doubts : "");
  gtk_widget_set_visible (GTK_WIDGET (self->doubts), result->doubts != NULL);
  free_result (result);
}

static const StalPathPart *
get_part (StalPathView *self, guint row)
{
  return stal_path_part_table_get_part (stal_table_view_get_table (self->view), row);
}

static void
on_picked (StalPathView *self, guint row)
{
  guint32 span = get_part (self, row)->step.span;

  if (span != STAL_NONE)
    gtk_widget_activate_action (GTK_WIDGET (self), "win.select-task-span", "u", span);
}

static void
on_activated (StalPathView *self, guint row)
{
  const StalPathPart *part = get_part (self, row);

  if (part->line != STAL_NONE)
    gtk_widget_activate_action (GTK_WIDGET (self), "win.show-line", "(uu)", part->function,
                                part->line);
}

static GMenuModel *
on_menu (StalPathView *self, guint row)
{
  const StalPathPart *part = get_part (self, row);

  return G_MENU_MODEL (part->function == STAL_NONE
                           ? stal_task_menu_new (self->document, part->step.task)
                           : stal_function_menu_new (self->document, part->function));
}

static void
stal_path_view_class_init (StalPathViewClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  g_type_ensure (STAL_TYPE_TABLE_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, STAL_RESOURCE ("path-view.ui"));
  gtk_widget_class_bind_template_child (widget_class, StalPathView, view);
  gtk_widget_class_bind_template_child (widget_class, StalPathView, doubts);
  gtk_widget_class_bind_template_child (widget_class, StalPathView, controls);
  gtk_widget_class_bind_template_child (widget_class, StalPathView, title);
  gtk_widget_class_bind_template_callback (widget_class, on_picked);
  gtk_widget_class_bind_template_callback (widget_class, on_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_menu);
}

static void
stal_path_view_init (StalPathView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  stal_table_view_describe (
      self->view, _ ("Time on the Critical Path"),
      _ ("The path lies outside the range. Press Esc to widen the selection."));
  stal_table_view_set_sort (self->view, STAL_PATH_PART_TABLE_SORT);
}

GtkWidget *
stal_path_view_new (StalDocument *document, GtkWidget **controls)
{
  static const StalQuerySpec query = {
    STAL_CHANGE_SELECTION,        build_table, free_result, show_table,
    stal_table_view_capture_sort, g_free
  };
  StalPathView *self = g_object_new (STAL_TYPE_PATH_VIEW, NULL);

  self->document = stal_document_hold (document, self);
  stal_table_view_attach_query (self->view, GTK_WIDGET (self), document, &query);
  *controls = self->controls;
  return GTK_WIDGET (self);
}

GtkWidget *
stal_path_view_new_advice (void)
{
  g_autofree char *advice = g_markup_escape_text (stal_path_get_recording_advice (), -1);
  GtkWidget *page = g_object_new (ADW_TYPE_STATUS_PAGE, "title", _ ("No Wakers Were Recorded"),
                                  "description", advice, NULL);

  gtk_widget_add_css_class (page, "compact");
  return page;
}
