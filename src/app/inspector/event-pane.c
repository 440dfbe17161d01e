#include "app/inspector/panes.h"

#include "analysis/tasks/critical-path.h"
#include "app/pages/function-menu.h"
#include "app/query.h"
#include "app/resources.h"
#include "app/widgets/table-follow.h"
#include "base/i18n.h"
#include "view/inspection.h"
#include "view/profile/tables.h"
#include "view/tables/table.h"

#define MAX_NAME_CHARS 16

/* The details, as names beside values that can be selected */

static GtkWidget *
text_new (const char *text, const char *style)
{
  GtkWidget *label =
      g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "yalign", 0.0, "wrap", TRUE,
                    "wrap-mode", PANGO_WRAP_WORD_CHAR, "selectable", TRUE, "hexpand", TRUE, NULL);
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();

  /* A hyphen at a break would read as a part of the name. */
  pango_attr_list_insert (attributes, pango_attr_insert_hyphens_new (FALSE));
  gtk_label_set_attributes (GTK_LABEL (label), attributes);
  gtk_widget_add_css_class (label, style);
  return label;
}

static GtkWidget *
name_new (const char *name)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", name, "xalign", 0.0, "yalign", 0.0,
                                   "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "width-chars",
                                   (int) MIN (stal_text_count_cells (name), MAX_NAME_CHARS - 2),
                                   "max-width-chars", MAX_NAME_CHARS, "tooltip-text", name, NULL);

  gtk_widget_add_css_class (label, "dim-label");
  return label;
}

static GtkWidget *
link_new (const StalField *field)
{
  GtkWidget *button = gtk_button_new_with_label (field->value);

  gtk_label_set_ellipsize (GTK_LABEL (gtk_button_get_child (GTK_BUTTON (button))),
                           PANGO_ELLIPSIZE_END);
  gtk_widget_set_halign (button, GTK_ALIGN_START);
  gtk_widget_add_css_class (button, "flat");
  gtk_widget_add_css_class (button, "link");
  if (field->span != STAL_NONE)
    {
      gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "u", field->span);
      gtk_actionable_set_action_name (GTK_ACTIONABLE (button), "win.follow-task-span");
      return button;
    }
  gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "(uu)", field->link.lane,
                                    field->link.index);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), "win.reveal-slice");
  return button;
}

/* Returns the next free row. */
static int
attach_group (GtkGrid *grid, int row, const StalFieldGroup *group)
{
  GtkWidget *heading = text_new (group->heading, "heading");

  gtk_widget_set_margin_top (heading, row ? 9 : 0);
  gtk_grid_attach (grid, heading, 0, row++, 2, 1);
  if (group->note)
    gtk_grid_attach (grid, text_new (group->note, "warning"), 0, row++, 2, 1);
  STAL_ARRAY_FOREACH (field, &group->fields)
    {
      gtk_grid_attach (grid, name_new (field->name), 0, row, 1, 1);
      gtk_grid_attach (grid,
                       field->link.lane == STAL_NONE && field->span == STAL_NONE
                           ? text_new (field->value, "numeric")
                           : link_new (field),
                       1, row++, 1, 1);
    }
  if (group->n_left_out)
    {
      g_autofree char *text = g_strdup_printf (
          ngettext ("%s more is not shown. Copy the details to get it.",
                    "%s more are not shown. Copy the details to get them.", group->n_left_out),
          stal_format_count ((gint64) group->n_left_out).text);
      gtk_grid_attach (grid, text_new (text, "dim-label"), 0, row++, 2, 1);
    }
  return row;
}

static GtkWidget *
new_field_grid (const StalInspection *inspection)
{
  GtkWidget *grid = g_object_new (GTK_TYPE_GRID, "column-spacing", 12, "row-spacing", 3, "valign",
                                  GTK_ALIGN_START, NULL);
  int row = 0;

  gtk_widget_add_css_class (grid, "fields");
  STAL_ARRAY_FOREACH (group, &inspection->groups)
    row = attach_group (GTK_GRID (grid), row, group);
  return grid;
}

/* The pane */

typedef struct
{
  StalInspection *inspection; /* NULL if nothing is selected */
  StalTable *stack;
  StalPathSubject path; /* that of the whole run, if what is selected has none */
} Result;

#define STAL_TYPE_EVENT_PANE (stal_event_pane_get_type ())
G_DECLARE_FINAL_TYPE (StalEventPane, stal_event_pane, STAL, EVENT_PANE, AdwBin)

struct _StalEventPane
{
  AdwBin parent_instance;
  GtkScrolledWindow *details;
  StalTableView *stack_view;
  GtkActionable *path_button;
  StalInspection *inspection;
};

G_DEFINE_FINAL_TYPE (StalEventPane, stal_event_pane, ADW_TYPE_BIN)

gboolean
stal_event_pane_applies (const StalViewState *state)
{
  return state->slice.lane != STAL_NONE || state->sample.series != STAL_NONE;
}

static gpointer
inspect (const StalJob *job)
{
  Result *result = g_new0 (Result, 1);

  if (!stal_event_pane_applies (job->state))
    return result;
  result->inspection = job->state->slice.lane != STAL_NONE
                           ? stal_inspect_slice (job->trace, job->state->slice)
                           : stal_inspect_sample (job->trace, job->state->sample);
  result->stack = job->state->slice.lane != STAL_NONE
                      ? stal_stack_table_new (job->trace, result->inspection->stack)
                      : stal_stack_table_new_for_sample (job->trace, job->state->sample);
  stal_job_sort_table (job, result->stack);
  if (job->state->slice.lane != STAL_NONE && stal_trace_has_wakers (job->trace))
    result->path = stal_path_subject_for_slice (job->trace, job->state->slice);
  return result;
}

static void
free_result (gpointer data)
{
  Result *result = data;

  g_clear_pointer (&result->inspection, stal_inspection_free);
  g_clear_pointer (&result->stack, stal_table_free);
  g_free (result);
}

static void
show_result (GtkWidget *owner, gpointer data)
{
  StalEventPane *self = STAL_EVENT_PANE (owner);
  Result *result = data;

  if (result->inspection)
    {
      g_clear_pointer (&self->inspection, stal_inspection_free);
      self->inspection = g_steal_pointer (&result->inspection);
      /* A link that was just followed has the focus, and is about to go. */
      if (gtk_widget_get_focus_child (GTK_WIDGET (self->details)))
        gtk_widget_grab_focus (GTK_WIDGET (self->details));
      gtk_scrolled_window_set_child (self->details, new_field_grid (self->inspection));
      gtk_widget_set_visible (GTK_WIDGET (self->path_button),
                              result->path.range.end > result->path.range.start);
      gtk_actionable_set_action_target (self->path_button, "(uu)", result->path.slice.lane,
                                        result->path.slice.index);
      stal_table_view_unselect (self->stack_view);
      stal_table_view_set_table (self->stack_view, g_steal_pointer (&result->stack));
    }
  free_result (result);
}

static void
copy_details (GtkWidget *widget, const char *action, GVariant *parameter)
{
  const StalInspection *inspection = STAL_EVENT_PANE (widget)->inspection;

  if (inspection)
    gdk_clipboard_set_text (gtk_widget_get_clipboard (widget), inspection->text->str);
}

static void
finalize (GObject *object)
{
  g_clear_pointer (&STAL_EVENT_PANE (object)->inspection, stal_inspection_free);
  G_OBJECT_CLASS (stal_event_pane_parent_class)->finalize (object);
}

static void
stal_event_pane_class_init (StalEventPaneClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = finalize;
  g_type_ensure (STAL_TYPE_TABLE_VIEW);
  gtk_widget_class_install_action (widget_class, "inspector.copy", NULL, copy_details);
  gtk_widget_class_set_template_from_resource (widget_class, STAL_RESOURCE ("event-pane.ui"));
  gtk_widget_class_bind_template_child (widget_class, StalEventPane, details);
  gtk_widget_class_bind_template_child (widget_class, StalEventPane, stack_view);
  gtk_widget_class_bind_template_child (widget_class, StalEventPane, path_button);
}

static void
stal_event_pane_init (StalEventPane *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  stal_table_view_describe (self->stack_view, _ ("Stack"), _ ("No stack was recorded."));
}

GtkWidget *
stal_event_pane_new (StalDocument *document)
{
  static const StalQuerySpec query = {
    STAL_CHANGE_INSPECTED, inspect, free_result, show_result, stal_table_view_capture_sort, g_free
  };
  StalEventPane *self = g_object_new (STAL_TYPE_EVENT_PANE, NULL);

  stal_function_menu_attach (self->stack_view, document);
  stal_table_view_attach_query (self->stack_view, GTK_WIDGET (self), document, &query);
  return GTK_WIDGET (self);
}
