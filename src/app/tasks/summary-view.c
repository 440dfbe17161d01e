#include "app/tasks/summary-view.h"

#include "app/actions.h"
#include "app/query.h"
#include "app/resources.h"
#include "app/tasks/menus.h"
#include "app/theme.h"
#include "app/widgets/legend-markup.h"
#include "app/widgets/table-view.h"
#include "base/i18n.h"
#include "base/plain-text.h"
#include "base/state-titles.h"
#include "view/tasks/tables.h"

#define MAX_STATE_CHARACTERS 24

struct _StalSummaryView
{
  AdwBin parent_instance;
  StalTableView *view;
  GtkLabel *totals;
  GtkWidget *controls;
  GtkEditable *name;
  GtkDropDown *state;
  GtkStringList *state_names;
  GtkToggleButton *leaked;
  GtkDropDown *grouping; /* its items are in the order of StalTaskGrouping */

  StalDocument *document;
  StalQuery *query; /* NULL while the template is built */
  StalIds states;   /* the slots of the items of `state` after the first */
  StalExpansion expansion;
  StalTaskId task;      /* the selected task */
  gboolean wants_group; /* the task was selected elsewhere; its group may be closed */
};

G_DEFINE_FINAL_TYPE (StalSummaryView, stal_summary_view, ADW_TYPE_BIN)

typedef struct
{
  StalTaskFilter filter;
  StalExpansion *expansion;
  StalSort sort;
} Input;

static gpointer
capture (GtkWidget *owner)
{
  StalSummaryView *self = STAL_SUMMARY_VIEW (owner);
  guint state = gtk_drop_down_get_selected (self->state) - 1;
  Input input = { { g_strstrip (g_strdup (gtk_editable_get_text (self->name))),
                    state < self->states.len ? self->states.data[state] : STAL_NONE,
                    gtk_drop_down_get_selected (self->grouping),
                    gtk_toggle_button_get_active (self->leaked) },
                  stal_expansion_copy (&self->expansion),
                  stal_table_view_get_sort (self->view) };

  return g_memdup2 (&input, sizeof input);
}

static void
free_input (gpointer data)
{
  Input *input = data;

  g_free ((char *) input->filter.name);
  stal_expansion_free (input->expansion);
  g_free (input);
}

static gpointer
build_table (const StalJob *job)
{
  const Input *input = job->input;
  StalTaskSummary *summary =
      stal_task_summary_new (job->trace, &job->state->selection, &input->filter, job->cancellable);

  if (!summary)
    return NULL;
  StalTable *table = stal_task_table_new (job->trace, summary, input->filter.grouping,
                                          input->expansion, input->sort);
  stal_table_index (table);
  return table;
}

static void
rebuild (StalSummaryView *self)
{
  if (self->query)
    stal_query_invalidate (self->query);
}

static void
show_totals (StalSummaryView *self)
{
  const StalTable *table = stal_table_view_get_table (self->view);

  if (!table)
    return;
  g_autoptr (GString) scratch = g_string_new (NULL);
  g_autoptr (GString) markup = g_string_new (NULL);
  StalValue totals = stal_task_table_get_totals (table, STAL_TOTALS_SHOWN, scratch);
  gsize n_tasks = stal_task_table_get_summary (table)->tasks.len;

  g_string_printf (markup, ngettext ("%s task", "%s tasks", n_tasks),
                   stal_format_count ((gint64) n_tasks).text);
  for (const StalBarPart *part = totals.parts; part < totals.parts + totals.n_parts; part++)
    stal_legend_markup_append_state (markup, part->state, part->time);
  gtk_label_set_markup (self->totals, markup->str);
}

static void
show_table (GtkWidget *owner, gpointer table)
{
  StalSummaryView *self = STAL_SUMMARY_VIEW (owner);
  guint64 group = self->wants_group ? stal_task_table_find_group (table, self->task) : 0;

  stal_table_view_set_table (self->view, table);
  show_totals (self);
  if (group && stal_table_find (table, self->task) < 0)
    {
      stal_expansion_set (&self->expansion, group, TRUE, FALSE);
      rebuild (self);
      return;
    }
  if (self->wants_group && self->task != STAL_NONE)
    stal_table_view_select (self->view, self->task);
  self->wants_group = FALSE;
}

static void
on_changed (StalSummaryView *self, StalChange change)
{
  StalTaskId task = stal_document_get_state (self->document)->task;

  if (task == self->task)
    return;
  const StalTable *table = stal_table_view_get_table (self->view);
  self->task = task;
  self->wants_group = task != STAL_NONE && (!table || table->class->is_tree);
  if (task == STAL_NONE)
    stal_table_view_unselect (self->view);
  else
    stal_table_view_select (self->view, task);
  if (self->wants_group)
    rebuild (self);
}

static StalTaskId
get_task (StalSummaryView *self, guint row)
{
  return stal_task_table_get_task (stal_table_view_get_table (self->view), row);
}

/* A group is no task, so picking one leaves none selected. */
static void
on_picked (StalSummaryView *self, guint row)
{
  self->task = get_task (self, row);
  gtk_widget_activate_action (GTK_WIDGET (self), "win.select-task", "u", self->task);
}

static void
on_expand (StalSummaryView *self, guint row, gboolean open)
{
  stal_expansion_set (&self->expansion, stal_table_view_get_info (self->view, row).key, open,
                      FALSE);
  rebuild (self);
}

static void
on_activated (StalSummaryView *self, guint row)
{
  StalExpander expander = stal_table_view_get_info (self->view, row).expander;

  if (expander == STAL_EXPANDER_NONE)
    gtk_widget_activate_action (GTK_WIDGET (self), "win.pin-task", "u", get_task (self, row));
  else
    on_expand (self, row, expander == STAL_EXPANDER_COLLAPSED);
}

static GMenuModel *
on_menu (StalSummaryView *self, guint row)
{
  StalTaskId task = get_task (self, row);

  if (task != STAL_NONE)
    return G_MENU_MODEL (stal_task_menu_new (self->document, task));
  const StalTable *table = stal_table_view_get_table (self->view);
  const StalTaskGroup *group = stal_task_table_get_group (table, row);
  return G_MENU_MODEL (
      stal_task_group_menu_new (table->trace, group->name, group->life, group->longest));
}

/* Where leaked tasks were created is what leads to their fix. */
static void
on_leaked_toggled (StalSummaryView *self)
{
  gtk_drop_down_set_selected (self->grouping, gtk_toggle_button_get_active (self->leaked)
                                                  ? STAL_GROUP_BY_SITE
                                                  : STAL_GROUP_NOTHING);
  rebuild (self);
}

static void
show_leaked (StalSummaryView *self)
{
  GtkWidget *views = gtk_widget_get_parent (GTK_WIDGET (self));

  gtk_stack_set_visible_child (GTK_STACK (views), GTK_WIDGET (self));
  gtk_toggle_button_set_active (self->leaked, TRUE);
}

static void
offer_leaks (StalSummaryView *self, const StalTrace *trace)
{
  gint64 count = 0;

  STAL_ARRAY_FOREACH (task, &trace->tasks)
    count += task->is_leaked;
  g_autofree char *label = g_strdup_printf (_ ("Leaked (%s)"), stal_format_count (count).text);
  gtk_button_set_label (GTK_BUTTON (self->leaked), label);
  gtk_widget_set_visible (GTK_WIDGET (self->leaked), count > 0);
  stal_actions_install_for_page (GTK_WIDGET (self), "show-leaked-tasks", NULL,
                                 G_CALLBACK (show_leaked));
}

static void
on_grouping_changed (StalSummaryView *self)
{
  self->wants_group = self->task != STAL_NONE;
  rebuild (self);
}

static void
on_stop_search (StalSummaryView *self)
{
  gtk_editable_set_text (self->name, "");
  gtk_widget_child_focus (GTK_WIDGET (self->view), GTK_DIR_TAB_FORWARD);
}

static void
finalize (GObject *object)
{
  StalSummaryView *self = STAL_SUMMARY_VIEW (object);

  stal_array_clear (&self->states);
  stal_expansion_clear (&self->expansion);
  G_OBJECT_CLASS (stal_summary_view_parent_class)->finalize (object);
}

static void
stal_summary_view_class_init (StalSummaryViewClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = finalize;
  g_type_ensure (STAL_TYPE_TABLE_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, STAL_RESOURCE ("summary-view.ui"));
  gtk_widget_class_bind_template_child (widget_class, StalSummaryView, view);
  gtk_widget_class_bind_template_child (widget_class, StalSummaryView, totals);
  gtk_widget_class_bind_template_child (widget_class, StalSummaryView, controls);
  gtk_widget_class_bind_template_child (widget_class, StalSummaryView, name);
  gtk_widget_class_bind_template_child (widget_class, StalSummaryView, state);
  gtk_widget_class_bind_template_child (widget_class, StalSummaryView, state_names);
  gtk_widget_class_bind_template_child (widget_class, StalSummaryView, grouping);
  gtk_widget_class_bind_template_child (widget_class, StalSummaryView, leaked);
  gtk_widget_class_bind_template_callback (widget_class, on_leaked_toggled);
  gtk_widget_class_bind_template_callback (widget_class, rebuild);
  gtk_widget_class_bind_template_callback (widget_class, on_picked);
  gtk_widget_class_bind_template_callback (widget_class, on_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_expand);
  gtk_widget_class_bind_template_callback (widget_class, on_menu);
  gtk_widget_class_bind_template_callback (widget_class, on_grouping_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_stop_search);
}

static void
stal_summary_view_init (StalSummaryView *self)
{
  self->task = STAL_NONE;
  gtk_widget_init_template (GTK_WIDGET (self));
  stal_table_view_describe (
      self->view, _ ("Task Summary"),
      _ ("No task in this range matches. Clear the filters, or press Esc to widen the selection."));
  stal_theme_observe (self, G_CALLBACK (show_totals));
}

GtkWidget *
stal_summary_view_new (StalDocument *document)
{
  static const StalQuerySpec query = { STAL_CHANGE_RANGE | STAL_CHANGE_TRACKS,
                                       build_table,
                                       (GDestroyNotify) stal_table_free,
                                       show_table,
                                       capture,
                                       free_input };
  StalSummaryView *self = g_object_new (STAL_TYPE_SUMMARY_VIEW, NULL);
  const StalTrace *trace = stal_document_get_trace (document);

  self->document = stal_document_hold (document, self);
  self->states = stal_time_slots_list_shown (trace);
  offer_leaks (self, trace);
  STAL_ARRAY_FOREACH (state, &self->states)
    {
      g_autofree char *name = stal_text_dup_printable (
          stal_state_get_title (stal_time_slot_get_state (trace, *state)->name));
      gtk_string_list_take (self->state_names,
                            stal_text_dup_shortened (name, MAX_STATE_CHARACTERS));
    }
  stal_table_view_set_sort (self->view, stal_task_table_get_default_sort (trace));
  self->query = stal_query_attach (GTK_WIDGET (self), document, &query);
  stal_document_observe (document, self, G_CALLBACK (on_changed));
  on_changed (self, STAL_CHANGE_ALL);
  return GTK_WIDGET (self);
}

GtkWidget *
stal_summary_view_get_controls (StalSummaryView *self)
{
  return self->controls;
}
