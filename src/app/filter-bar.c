#include "app/filter-bar.h"

#include "app/actions.h"
#include "app/query.h"
#include "app/resources.h"
#include "app/timeline/time-area.h"
#include "app/widgets/menu.h"
#include "app/widgets/toast.h"
#include "base/i18n.h"
#include "base/plain-text.h"
#include "view/intervals/tables.h"
#include "view/profile/summary.h"
#include "view/tasks/path-tables.h"

/* The actions that change the list of call-tree operations. */

#define OWNER "stal-owner"

static void
refuse (GSimpleAction *action, const char *reason)
{
  g_autofree char *printable = stal_text_dup_printable (reason);

  stal_toast_show (g_object_get_data (G_OBJECT (action), OWNER), printable, STAL_TOAST_SECONDS);
}

static void
add_operation (GSimpleAction *action, GVariant *parameter, StalDocument *document)
{
  g_autoptr (GError) error = NULL;
  g_auto (GStrv) arguments = NULL;
  const char *name;

  g_variant_get (parameter, "(&s^as)", &name, &arguments);
  StalOperation operation = { .arguments = arguments };
  if (!stal_operation_kind_parse (name, &operation.kind))
    {
      g_autofree char *reason = g_strdup_printf (_ ("There is no operation named “%s”."), name);
      refuse (action, reason);
    }
  else if (!stal_operation_check (&operation, stal_document_get_trace (document), &error))
    refuse (action, error->message);
  else
    {
      StalViewState *state = stal_document_edit (document);
      stal_operations_add (&state->operations, &operation);
      stal_document_commit (document, state);
    }
}

static void
remove_operation (StalViewState *state, GVariant *parameter, StalDocument *document)
{
  if (g_variant_get_uint32 (parameter) < state->operations.len)
    stal_operations_remove (&state->operations, g_variant_get_uint32 (parameter));
}

static void
switch_operation (StalViewState *state, GVariant *parameter, StalDocument *document)
{
  if (g_variant_get_uint32 (parameter) < state->operations.len)
    state->operations.data[g_variant_get_uint32 (parameter)].disabled ^= TRUE;
}

static void
clear_operations (StalViewState *state, GVariant *parameter, StalDocument *document)
{
  stal_operations_clear (&state->operations);
}

static StalOperationKind
get_kind (GSimpleAction *action)
{
  StalOperationKind kind;

  stal_operation_kind_parse (g_action_get_name (G_ACTION (action)), &kind);
  return kind;
}

static void
set_option (GSimpleAction *action, GVariant *wanted, StalDocument *document)
{
  StalViewState *state = stal_document_edit (document);
  gssize position = stal_operations_find (&state->operations, get_kind (action));

  if (g_variant_get_boolean (wanted))
    stal_operations_add (&state->operations, &(StalOperation){ get_kind (action) });
  else if (position >= 0)
    stal_operations_remove (&state->operations, position);
  stal_document_commit (document, state);
}

static void
update_option (GSimpleAction *action, StalChange change, StalDocument *document)
{
  g_simple_action_set_state (
      action, g_variant_new_boolean (stal_operations_have (
                  &stal_document_get_state (document)->operations, get_kind (action))));
}

static void
install_option (GActionMap *map, StalDocument *document, StalOperationKind kind)
{
  const StalTrace *trace = stal_document_get_trace (document);
  g_autoptr (GSimpleAction) action = g_simple_action_new_stateful (
      stal_operation_kind_get_info (kind)->name, NULL, g_variant_new_boolean (FALSE));

  g_simple_action_set_enabled (
      action, trace->measures.len > 0 &&
                  (kind != STAL_OPERATION_BY_PROCESS || trace->processes.len > 1) &&
                  (kind != STAL_OPERATION_BY_STATE || trace->state_names.len > 1) &&
                  (kind != STAL_OPERATION_FOLD_INLINED || trace->has_deferred_lines ||
                   stal_trace_has_inlined_frames (trace)));
  g_signal_connect_object (action, "change-state", G_CALLBACK (set_option), document, 0);
  stal_document_observe (document, action, G_CALLBACK (update_option));
  update_option (action, STAL_CHANGE_ALL, document);
  g_action_map_add_action (map, G_ACTION (action));
}

/* Each operation without a subject is a check action of its own name. A refusal is shown by the
 * toast overlay around @owner. */
static void
operation_actions_install (GActionMap *map, StalDocument *document, GtkWidget *owner)
{
  static const StalEditAction edits[] = {
    { "remove-operation", "u", remove_operation },
    { "switch-operation", "u", switch_operation },
    { "clear-operations", NULL, clear_operations },
  };
  g_autoptr (GSimpleAction) add = g_simple_action_new ("add-operation", G_VARIANT_TYPE ("(sas)"));

  g_object_set_data (G_OBJECT (add), OWNER, owner);
  g_signal_connect_object (add, "activate", G_CALLBACK (add_operation), document, 0);
  g_action_map_add_action (map, G_ACTION (add));
  stal_actions_install_edits (map, document, edits, G_N_ELEMENTS (edits));
  for (StalOperationKind kind = 0; kind < STAL_N_OPERATION_KINDS; kind++)
    if (stal_operation_kind_get_info (kind)->subject == STAL_SUBJECT_NONE)
      install_option (map, document, kind);
}

#define MAX_CHIP_CHARACTERS 48
#define SCROLL_SHARE 0.7
#define MAX_MEASURES_WITHOUT_SEARCH 12

struct _StalFilterBar
{
  GtkBox parent_instance;
  GtkDropDown *measures;
  GtkMenuButton *options_button;
  GtkWidget *earlier_button;
  GtkWidget *later_button;
  GtkAdjustment *scroll;
  gsize n_operations;
  gboolean wants_last_chip;
  GtkBox *chips;
  GtkLabel *summary;
  GtkLabel *note;
  GtkWidget *choosers;
  GtkLabel *range_label; /* in its chip, while there is one */
};

G_DEFINE_FINAL_TYPE (StalFilterBar, stal_filter_bar, GTK_TYPE_BOX)

static void
on_switched (GtkWidget *check, gpointer position)
{
  gtk_widget_activate_action (check, "win.switch-operation", "u", GPOINTER_TO_UINT (position));
}

/* Returns the widget of @type that shows @text as its "label". */
static GtkWidget *
add_chip_of_type (StalFilterBar *self, GType type, const char *text, const char *remove_action,
                  GVariant *target)
{
  g_autofree char *printable = stal_text_dup_printable (text);
  g_autofree char *shortened = stal_text_dup_shortened (printable, MAX_CHIP_CHARACTERS);
  g_autofree char *button_name = g_strdup_printf (_ ("Remove “%s”"), shortened);
  GtkWidget *chip = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 2);
  GtkWidget *label = g_object_new (type, "label", shortened, NULL);
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "icon-name", "window-close-symbolic",
                                    "has-frame", FALSE, "tooltip-text", _ ("Remove"),
                                    "action-target", target, "action-name", remove_action, NULL);

  gtk_accessible_update_property (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  button_name, -1);
  if (!g_str_equal (shortened, printable))
    gtk_widget_set_tooltip_text (label, printable);
  gtk_widget_add_css_class (chip, "chip");
  gtk_widget_add_css_class (label, "numeric");
  gtk_box_append (GTK_BOX (chip), label);
  gtk_box_append (GTK_BOX (chip), button);
  gtk_box_append (self->chips, chip);
  return label;
}

static GtkLabel *
add_chip (StalFilterBar *self, const char *text, const char *remove_action)
{
  return GTK_LABEL (add_chip_of_type (self, GTK_TYPE_LABEL, text, remove_action, NULL));
}

static void
add_operation_chip (StalFilterBar *self, const StalOperation *operation, guint position)
{
  g_autofree char *text = g_strdup_printf (_ (stal_operation_kind_get_info (operation->kind)->chip),
                                           stal_operation_get_subject (operation));
  GtkWidget *check = add_chip_of_type (self, GTK_TYPE_CHECK_BUTTON, text, "win.remove-operation",
                                       g_variant_new_uint32 (position));

  gtk_widget_add_css_class (gtk_widget_get_parent (check), operation->disabled ? "off" : "on");
  if (stal_operation_get_phase (operation) != STAL_OPERATION_PHASE_CATEGORY)
    gtk_widget_add_css_class (gtk_widget_get_parent (check), "reshapes");
  gtk_check_button_set_active (GTK_CHECK_BUTTON (check), !operation->disabled);
  g_signal_connect (check, "toggled", G_CALLBACK (on_switched), GUINT_TO_POINTER (position));
}

/* Returns the position of the chip that had the focus, or -1. */
static int
remove_chips (StalFilterBar *self)
{
  GtkWidget *focus = gtk_widget_get_focus_child (GTK_WIDGET (self->chips));
  GtkWidget *chip;
  int focused = -1;

  for (int position = 0; (chip = gtk_widget_get_first_child (GTK_WIDGET (self->chips))); position++)
    {
      if (chip == focus)
        {
          focused = position;
          gtk_root_set_focus (gtk_widget_get_root (chip), NULL);
        }
      gtk_box_remove (self->chips, chip);
    }
  return focused;
}

static void
focus_chip (StalFilterBar *self, int position)
{
  GtkWidget *chip = gtk_widget_get_first_child (GTK_WIDGET (self->chips));

  for (; chip && position > 0 && gtk_widget_get_next_sibling (chip); position--)
    chip = gtk_widget_get_next_sibling (chip);
  gtk_widget_child_focus (chip ? chip : GTK_WIDGET (self), GTK_DIR_TAB_FORWARD);
}

static gboolean
update_scrolling (GtkWidget *widget, GdkFrameClock *clock, gpointer data)
{
  StalFilterBar *self = STAL_FILTER_BAR (widget);
  double hidden =
      gtk_adjustment_get_upper (self->scroll) - gtk_adjustment_get_page_size (self->scroll);

  if (self->wants_last_chip)
    gtk_adjustment_set_value (self->scroll, hidden);
  /* Showing the buttons takes room, and brings another call. */
  if (gtk_widget_get_visible (self->later_button) == (hidden >= 1))
    self->wants_last_chip = FALSE;
  gtk_widget_set_visible (self->earlier_button, hidden >= 1);
  gtk_widget_set_visible (self->later_button, hidden >= 1);
  return G_SOURCE_REMOVE;
}

/* The adjustment changes during layout, when no widget may appear. */
static void
on_chips_resized (GtkWidget *self)
{
  gtk_widget_add_tick_callback (self, update_scrolling, NULL, NULL);
}

static void
on_scroll_clicked (StalFilterBar *self, GtkWidget *button)
{
  double step = gtk_adjustment_get_page_size (self->scroll) *
                (button == self->later_button ? SCROLL_SHARE : -SCROLL_SHARE);

  gtk_adjustment_set_value (self->scroll, gtk_adjustment_get_value (self->scroll) + step);
}

static void
rebuild_chips (StalFilterBar *self, const StalTrace *trace, const StalViewState *state)
{
  const StalIds *tracks = &state->selection.tracks;
  int focused = remove_chips (self);

  self->range_label = stal_range_is_all (state->selection.range)
                          ? NULL
                          : add_chip (self, _ ("Range"), "win.clear-range");
  if (tracks->len > 0)
    {
      g_autofree char *text =
          tracks->len == 1 ? g_strdup_printf (_ ("Track: %s"),
                                              stal_trace_translate (
                                                  trace, trace->tracks.data[tracks->data[0]].name))
                           : g_strdup_printf (ngettext ("%u track", "%u tracks", tracks->len),
                                              (guint) tracks->len);
      add_chip (self, text, "win.clear-tracks");
    }
  if (state->selection.inside)
    {
      g_autofree char *text = stal_inside_dup_title (state->selection.inside, trace);
      add_chip (self, text, "win.clear-inside");
    }
  if (state->selection.path.kind != STAL_PATH_OF_RUN &&
      trace->measures.data[state->selection.measure].kind == STAL_MEASURE_CRITICAL_PATH)
    {
      g_autofree char *title = stal_path_subject_dup_title (trace, state->selection.path);
      g_autofree char *text = g_strdup_printf (_ ("Path of %s"), title);
      add_chip (self, text, "win.critical-path");
    }
  if (state->selection.has_task)
    {
      g_autofree char *label = stal_trace_dup_task_label (trace, state->selection.task);
      g_autofree char *text = g_strdup_printf (_ ("Task: %s"), label);
      add_chip (self, text, "win.unfocus-task");
    }
  for (guint i = 0; i < state->operations.len; i++)
    add_operation_chip (self, &state->operations.data[i], i);
  self->wants_last_chip = state->operations.len > self->n_operations;
  self->n_operations = state->operations.len;
  if (focused >= 0)
    focus_chip (self, focused);
}

static void
on_measure_chosen (GtkDropDown *measures, GParamSpec *property, StalDocument *document)
{
  const StalTrace *trace = stal_document_get_trace (document);
  guint chosen = gtk_drop_down_get_selected (measures);

  if (chosen < trace->measures.len &&
      chosen != stal_document_get_state (document)->selection.measure)
    gtk_widget_activate_action (GTK_WIDGET (measures), "win.measure", "s",
                                trace->measures.data[chosen].name);
}

/* A menu would make a widget for each measure, and a trace can have thousands. */
static void
offer_measures (StalFilterBar *self, StalDocument *document)
{
  const StalTrace *trace = stal_document_get_trace (document);
  g_autoptr (GtkStringList) names = gtk_string_list_new (NULL);

  STAL_ARRAY_FOREACH (measure, &trace->measures)
    {
      g_autofree char *title = stal_measure_dup_title (measure);
      g_autofree char *name = stal_text_dup_printable (title);
      gtk_string_list_take (names, stal_text_dup_shortened (name, MAX_CHIP_CHARACTERS));
    }
  gtk_drop_down_set_model (self->measures, G_LIST_MODEL (names));
  gtk_drop_down_set_enable_search (self->measures,
                                   trace->measures.len > MAX_MEASURES_WITHOUT_SEARCH);
  gtk_widget_add_css_class (gtk_widget_get_first_child (GTK_WIDGET (self->measures)), "flat");
  gtk_widget_set_visible (GTK_WIDGET (self->measures), trace->measures.len > 0);
  g_signal_connect_object (self->measures, "notify::selected", G_CALLBACK (on_measure_chosen),
                           document, 0);
}

static void
on_changed (StalFilterBar *self, StalChange change, StalDocument *document)
{
  const StalTrace *trace = stal_document_get_trace (document);
  const StalViewState *state = stal_document_get_state (document);
  gboolean has_range = !stal_range_is_all (state->selection.range);

  if (change & (STAL_CHANGE_TRACKS | STAL_CHANGE_MEASURE | STAL_CHANGE_OPERATIONS) ||
      has_range != (self->range_label != NULL))
    rebuild_chips (self, trace, state);
  if (has_range && change & STAL_CHANGE_PROFILE)
    {
      g_autofree char *text = stal_time_area_describe_range (state->selection.range);
      gtk_label_set_text (self->range_label, text);
    }
  if (change & STAL_CHANGE_MEASURE && state->selection.measure != STAL_NONE)
    gtk_drop_down_set_selected (self->measures, state->selection.measure);
}

static gpointer
summarise (const StalJob *job)
{
  g_autoptr (StalProfileRef) profile = stal_job_dup_profile (job);

  return profile ? stal_summary_describe_profile (profile) : NULL;
}

static void
show_summary (GtkWidget *owner, gpointer summary)
{
  gtk_label_set_text (STAL_FILTER_BAR (owner)->summary, summary);
  g_free (summary);
}

static void
stal_filter_bar_class_init (StalFilterBarClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  gtk_widget_class_set_template_from_resource (widget_class, STAL_RESOURCE ("filter-bar.ui"));
  gtk_widget_class_bind_template_child (widget_class, StalFilterBar, measures);
  gtk_widget_class_bind_template_child (widget_class, StalFilterBar, chips);
  gtk_widget_class_bind_template_child (widget_class, StalFilterBar, options_button);
  gtk_widget_class_bind_template_child (widget_class, StalFilterBar, earlier_button);
  gtk_widget_class_bind_template_child (widget_class, StalFilterBar, later_button);
  gtk_widget_class_bind_template_child (widget_class, StalFilterBar, scroll);
  gtk_widget_class_bind_template_callback (widget_class, on_scroll_clicked);
  gtk_widget_class_bind_template_child (widget_class, StalFilterBar, summary);
  gtk_widget_class_bind_template_child (widget_class, StalFilterBar, note);
  gtk_widget_class_bind_template_child (widget_class, StalFilterBar, choosers);
}

static void
stal_filter_bar_init (StalFilterBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  g_signal_connect_object (self->scroll, "changed", G_CALLBACK (on_chips_resized), self,
                           G_CONNECT_SWAPPED);
}

static void
add_options (StalFilterBar *self, GActionGroup *actions)
{
  static const StalOperationKind kinds[] = {
    STAL_OPERATION_INVERT,       STAL_OPERATION_HIDE_SYSTEM, STAL_OPERATION_FLATTEN_RECURSION,
    STAL_OPERATION_FOLD_INLINED, STAL_OPERATION_BY_PROCESS,  STAL_OPERATION_BY_THREAD,
    STAL_OPERATION_BY_STATE
  };
  g_autoptr (GMenu) menu = g_menu_new ();
  GMenu *options = stal_menu_add_section (menu);

  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    {
      const StalOperationInfo *info = stal_operation_kind_get_info (kinds[i]);
      g_autofree char *action = g_strconcat ("win.", info->name, NULL);
      if (g_action_group_get_action_enabled (actions, info->name))
        stal_menu_append (options, _ (info->menu), action, NULL);
    }
  stal_menu_append (stal_menu_add_section (menu), _ ("_Remove All Operations"),
                    "win.clear-operations", NULL);
  stal_menu_give_to_button (menu, self->options_button);
  gtk_widget_set_visible (GTK_WIDGET (self->options_button),
                          g_menu_model_get_n_items (G_MENU_MODEL (options)) > 0);
}

GtkWidget *
stal_filter_bar_new (StalDocument *document, GActionMap *actions)
{
  static const StalQuerySpec query = { STAL_CHANGE_PROFILE, summarise, g_free, show_summary };
  StalFilterBar *self = g_object_new (STAL_TYPE_FILTER_BAR, NULL);
  const StalTrace *trace = stal_document_get_trace (document);

  offer_measures (self, document);

  operation_actions_install (actions, document, GTK_WIDGET (self));
  add_options (self, G_ACTION_GROUP (actions));
  stal_document_observe (document, self, G_CALLBACK (on_changed));
  on_changed (self, STAL_CHANGE_ALL, document);
  if (trace->measures.len > 0)
    stal_query_attach (GTK_WIDGET (self), document, &query);
  return GTK_WIDGET (self);
}

void
stal_filter_bar_set_note (StalFilterBar *self, const char *note)
{
  gtk_label_set_text (self->note, note ? note : "");
  gtk_widget_set_visible (GTK_WIDGET (self->note), note != NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->summary), !note);
  gtk_widget_set_visible (self->choosers, !note);
  if (note)
    gtk_widget_add_css_class (GTK_WIDGET (self), "unshaped");
  else
    gtk_widget_remove_css_class (GTK_WIDGET (self), "unshaped");
}
