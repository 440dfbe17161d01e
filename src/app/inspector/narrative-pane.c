#include "app/inspector/panes.h"

#include "app/pages/function-menu.h"
#include "app/resources.h"
#include "app/theme.h"
#include "app/widgets/legend-markup.h"
#include "app/widgets/menu.h"
#include "app/widgets/table-follow.h"
#include "app/widgets/table-model.h"
#include "base/i18n.h"
#include "base/plain-text.h"
#include "base/state-titles.h"
#include "render/palette.h"
#include "view/profile/tables.h"
#include "view/tasks/narrative.h"

/* One step of a narrative in a list: its time, its state's colour and its sentences. */

#define STAL_TYPE_NARRATIVE_ROW (stal_narrative_row_get_type ())
G_DECLARE_FINAL_TYPE (StalNarrativeRow, stal_narrative_row, STAL, NARRATIVE_ROW, GtkBox)

struct _StalNarrativeRow
{
  GtkBox parent_instance;
  GtkLabel *time;
  GtkLabel *mark;
  GtkLabel *text;
  guint position;
  gboolean is_blank;
};

G_DEFINE_FINAL_TYPE (StalNarrativeRow, stal_narrative_row, GTK_TYPE_BOX)

typedef struct
{
  const char *name;
  GVariant *target; /* floating */
} Command;

static Command
get_select_command (StalLinkKind kind, guint32 id, guint32 detail)
{
  switch (kind)
    {
    case STAL_LINK_TASK:
      return (Command){ "win.follow-task-span", g_variant_new_uint32 (detail) };
    case STAL_LINK_PLACE:
      return (Command){ "win.follow-line", g_variant_new ("(uu)", id, detail) };
    default:
      return (Command){ kind == STAL_LINK_THREAD ? "win.select-track" : "win.select-actor",
                        g_variant_new_uint32 (id) };
    }
}

/* NULL for a kind that cannot be pinned. */
static const char *
get_pin_action (StalLinkKind kind)
{
  return kind == STAL_LINK_TASK     ? "win.pin-task"
         : kind == STAL_LINK_THREAD ? "win.toggle-pinned"
                                    : NULL;
}

/* What the link's actions know it by, or STAL_NONE if there is nothing to select. */
static guint32
get_target (const StalTrace *trace, const StalLink *link)
{
  return link->kind == STAL_LINK_THREAD ? trace->threads.data[link->id].track : link->id;
}

static void
append_escaped (GString *markup, const char *text, gsize start, gsize end)
{
  g_autofree char *escaped = g_markup_escape_text (text + start, (gssize) (end - start));

  g_string_append (markup, escaped);
}

static char *
dup_markup (const StalTrace *trace, const StalSentences *sentences)
{
  GString *markup = g_string_new ("<span insert_hyphens='false'>");
  gsize done = 0;

  STAL_ARRAY_FOREACH (link, &sentences->links)
    {
      if (get_target (trace, link) == STAL_NONE)
        continue;
      append_escaped (markup, sentences->text->str, done, link->start);
      g_string_append_printf (markup, "<a href='%u:%u:%u'>", link->kind, get_target (trace, link),
                              link->detail);
      append_escaped (markup, sentences->text->str, link->start, link->end);
      g_string_append (markup, "</a>");
      done = link->end;
    }
  append_escaped (markup, sentences->text->str, done, sentences->text->len);
  return g_string_free (g_string_append (markup, "</span>"), FALSE);
}

static gboolean
on_link (GtkWidget *label, const char *address)
{
  GdkDevice *keyboard =
      gdk_seat_get_keyboard (gdk_display_get_default_seat (gtk_widget_get_display (label)));
  char *rest;
  StalLinkKind kind = g_ascii_strtoull (address, &rest, 10);
  guint32 id = g_ascii_strtoull (rest + 1, &rest, 10);

  if (get_pin_action (kind) && keyboard &&
      gdk_device_get_modifier_state (keyboard) & GDK_CONTROL_MASK)
    {
      gtk_widget_activate_action (label, get_pin_action (kind), "u", id);
      return TRUE;
    }
  Command command = get_select_command (kind, id, g_ascii_strtoull (rest + 1, NULL, 10));
  g_autoptr (GVariant) target = g_variant_ref_sink (command.target);
  gtk_widget_activate_action_variant (label, command.name, target);
  return TRUE;
}

/* Shows the step at @item's position. */
static void
narrative_row_fill (GtkListItem *item, const StalNarrative *narrative, const StalPalette *palette)
{
  StalNarrativeRow *self = STAL_NARRATIVE_ROW (gtk_list_item_get_child (item));
  const StalTrace *trace = narrative->table.trace;

  self->position = gtk_list_item_get_position (item);
  self->is_blank = FALSE;
  if (self->position >= narrative->table.n_rows)
    return;
  StalStep step = stal_narrative_get_step (narrative, self->position);
  const StalTaskState *state =
      step.span == STAL_NONE
          ? NULL
          : stal_trace_get_shown_state (trace, &trace->task_spans.data[step.span]);
  g_auto (StalSentences) sentences = stal_narrative_tell (narrative, self->position);
  g_autofree char *markup = dup_markup (trace, &sentences);
  g_autofree char *mark = g_strdup_printf (
      "<span color='#%06x'>%s</span>",
      (state ? stal_palette_get_state (palette, state) : palette->quiet_text) & 0xffffff,
      state                         ? "●"
      : step.kind == STAL_STEP_FOLD ? "▸"
                                    : "○");

  gtk_label_set_text (self->time, stal_format_time (step.range.start, 1000).text);
  gtk_label_set_markup (self->mark, mark);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->mark),
                               state ? stal_state_get_title (state->name) : NULL);
  gtk_label_set_markup (self->text, markup);
}

static void
narrative_row_blank (StalNarrativeRow *self)
{
  self->is_blank = TRUE;
  gtk_label_set_text (self->time, "");
  gtk_label_set_text (self->mark, "");
  gtk_label_set_text (self->text, "");
}

static guint
narrative_row_get_position (StalNarrativeRow *self)
{
  return self->position;
}

/* Selects or pins each of the things that a step names. NULL if it names none. */
static GMenu *
narrative_menu_new (const StalNarrative *narrative, gsize row)
{
  g_auto (StalSentences) sentences = stal_narrative_tell (narrative, row);
  GMenu *menu = NULL;

  STAL_ARRAY_FOREACH (link, &sentences.links)
    {
      guint32 target = get_target (narrative->table.trace, link);
      if (target == STAL_NONE)
        continue;
      menu = menu ? menu : g_menu_new ();
      GMenu *section = stal_menu_add_section (menu);
      g_autofree char *name =
          g_strndup (sentences.text->str + link->start, link->end - link->start);
      Command command = get_select_command (link->kind, target, link->detail);
      stal_menu_append_about (section,
                              link->kind == STAL_LINK_PLACE ? _ ("Show “%s”") : _ ("Select “%s”"),
                              name, command.name, command.target);
      if (get_pin_action (link->kind))
        stal_menu_append_about (
            section, link->kind == STAL_LINK_TASK ? _ ("Pin “%s”") : _ ("Pin or Unpin “%s”"), name,
            get_pin_action (link->kind), g_variant_new_uint32 (target));
    }
  return menu;
}

static void
stal_narrative_row_class_init (StalNarrativeRowClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  gtk_widget_class_set_template_from_resource (widget_class, STAL_RESOURCE ("narrative-row.ui"));
  gtk_widget_class_bind_template_child (widget_class, StalNarrativeRow, time);
  gtk_widget_class_bind_template_child (widget_class, StalNarrativeRow, mark);
  gtk_widget_class_bind_template_child (widget_class, StalNarrativeRow, text);
  gtk_widget_class_bind_template_callback (widget_class, on_link);
}

static void
stal_narrative_row_init (StalNarrativeRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

#define STAL_TYPE_NARRATIVE_PANE (stal_narrative_pane_get_type ())
G_DECLARE_FINAL_TYPE (StalNarrativePane, stal_narrative_pane, STAL, NARRATIVE_PANE, AdwBin)

struct _StalNarrativePane
{
  AdwBin parent_instance;
  GtkLabel *title;
  GtkActionable *pin_button;
  GtkActionable *samples_button;
  GtkToggleButton *sort_button;
  GtkLabel *totals;
  GtkWidget *list;
  StalTableView *stack_view;
  StalDocument *document;
  StalQuery *query;
  StalTableModel *model;
  GPtrArray *items; /* the GtkListItems that are bound */
  StalTaskId task;  /* the last task that was selected */
  STAL_ARRAY (StalSpanRange) unfolded;
  gboolean is_resorted; /* the next narrative is shown from its top */
  guint scroll_row;
  guint reach;              /* rows this far from it are blank, or 0 if none are */
  guint scroll_frames;      /* how many more frames scroll to that row */
  StalNarrative *narrative; /* NULL before the first result */
};

G_DEFINE_FINAL_TYPE (StalNarrativePane, stal_narrative_pane, ADW_TYPE_BIN)

gboolean
stal_narrative_pane_applies (const StalViewState *state)
{
  return state->task != STAL_NONE;
}

static void
show_totals (StalNarrativePane *self)
{
  const StalTrace *trace = self->narrative->table.trace;
  g_autoptr (GString) markup = g_string_new (NULL);
  g_auto (StalIds) slots = stal_time_slots_list_shown (trace);

  STAL_ARRAY_FOREACH (slot, &slots)
    if (self->narrative->totals[*slot] > 0)
      stal_legend_markup_append_state (markup, stal_time_slot_get_state (trace, *slot),
                                       self->narrative->totals[*slot]);
  if (markup->len > 0)
    gtk_label_set_markup (self->totals, markup->str);
  else
    gtk_label_set_text (self->totals, _ ("This task spent no time in the range."));
}

/* GTK lays out 200 rows however few show, and wrapping their text takes a second. So a new
 * narrative is filled in over some frames, outwards from the row in view. */
#define ROWS_PER_FRAME 6
#define FULL_REACH 200

static void
fill_item (StalNarrativePane *self, GtkListItem *item)
{
  gint64 distance = (gint64) gtk_list_item_get_position (item) - self->scroll_row;

  if (self->reach > 0 && ABS (distance) >= self->reach)
    narrative_row_blank (STAL_NARRATIVE_ROW (gtk_list_item_get_child (item)));
  else
    narrative_row_fill (item, self->narrative, stal_theme_get_palette ());
}

static gboolean
fill_further (GtkWidget *list, GdkFrameClock *clock, gpointer data)
{
  StalNarrativePane *self = data;

  self->reach += ROWS_PER_FRAME;
  if (self->reach >= MIN (FULL_REACH, self->narrative->table.n_rows))
    self->reach = 0;
  for (guint i = 0; i < self->items->len; i++)
    if (STAL_NARRATIVE_ROW (gtk_list_item_get_child (self->items->pdata[i]))->is_blank)
      fill_item (self, self->items->pdata[i]);
  return self->reach > 0;
}

static void
refill (StalNarrativePane *self)
{
  if (!self->narrative)
    return;
  show_totals (self);
  for (guint i = 0; i < self->items->len; i++)
    fill_item (self, self->items->pdata[i]);
}

/* GTK scrolls by the heights of the last layout, which a new list or new rows have not had. So
 * the list is scrolled again in the frames that follow. */
static gboolean
scroll_again (GtkWidget *list, GdkFrameClock *clock, gpointer data)
{
  StalNarrativePane *self = data;

  if (self->scroll_row < self->narrative->table.n_rows && gtk_widget_get_height (list) > 0)
    gtk_widget_activate_action (list, "list.scroll-to-item", "u", self->scroll_row);
  return --self->scroll_frames > 0;
}

static void
scroll_to (StalNarrativePane *self, guint row)
{
  if (self->scroll_frames == 0)
    gtk_widget_add_tick_callback (self->list, scroll_again, self, NULL);
  self->scroll_row = row;
  self->scroll_frames = 3;
}

/* Takes -1 for no row. */
static void
select_row (StalNarrativePane *self, gssize row)
{
  StalStackId stack =
      row < 0 ? STAL_STACK_ROOT : stal_narrative_get_step (self->narrative, row).stack;

  stal_table_model_set_selected (self->model, row < 0 ? GTK_INVALID_LIST_POSITION : (guint) row);
  stal_table_view_unselect (self->stack_view);
  stal_table_view_set_subject (self->stack_view, stack);
  gtk_widget_set_visible (GTK_WIDGET (self->stack_view), stack != STAL_STACK_ROOT);
  if (row >= 0)
    scroll_to (self, row);
}

static void
unfold (StalNarrativePane *self, StalSpanRange spans)
{
  stal_array_push (&self->unfolded, spans);
  stal_query_invalidate (self->query);
}

/* A span that is folded gets a row of its own, and so do its neighbours. */
static void
follow_span (StalNarrativePane *self)
{
  guint32 span = stal_document_get_state (self->document)->task_span;
  gssize row = stal_narrative_find_span (self->narrative, span);

  if (row >= 0 && stal_narrative_get_step (self->narrative, row).kind == STAL_STEP_FOLD)
    unfold (self, (StalSpanRange){ MAX (span, 1) - 1, span + 2 });
  else
    select_row (self, row);
}

typedef struct
{
  StalTaskId task;
  StalNarrativeOptions options;
} Request;

static gpointer
capture_request (GtkWidget *owner)
{
  StalNarrativePane *self = STAL_NARRATIVE_PANE (owner);
  Request request = { self->task, { gtk_toggle_button_get_active (self->sort_button), TRUE } };

  STAL_ARRAY_FOREACH (spans, &self->unfolded)
    stal_array_push (&request.options.unfolded, *spans);
  return g_memdup2 (&request, sizeof request);
}

static void
free_request (gpointer request)
{
  stal_array_clear (&((Request *) request)->options.unfolded);
  g_free (request);
}

static gpointer
narrate (const StalJob *job)
{
  const Request *request = job->input;
  StalNarrative *narrative = stal_narrative_new (job->trace, request->task,
                                                 job->state->selection.range, &request->options);

  stal_narrative_prepare (narrative, job->cancellable);
  return narrative;
}

static void
free_narrative (gpointer narrative)
{
  stal_table_free (narrative);
}

static void
show_narrative (GtkWidget *owner, gpointer result)
{
  StalNarrativePane *self = STAL_NARRATIVE_PANE (owner);
  StalNarrative *narrative = result;
  gboolean is_other_task = !self->narrative || self->narrative->task != narrative->task;
  g_autofree char *label = stal_trace_dup_task_label (narrative->table.trace, narrative->task);
  g_autofree char *title = stal_text_dup_printable (label);

  g_clear_pointer (&self->narrative, free_narrative);
  self->narrative = narrative;
  gtk_label_set_text (self->title, title);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->title), title);
  gtk_actionable_set_action_target (self->pin_button, "u", narrative->task);
  gtk_actionable_set_action_target (self->samples_button, "u", narrative->task);
  if (is_other_task || self->is_resorted)
    {
      if (self->reach == 0)
        gtk_widget_add_tick_callback (self->list, fill_further, self, NULL);
      self->reach = ROWS_PER_FRAME;
    }
  refill (self);
  stal_table_model_set_length (self->model, narrative->table.n_rows);
  if (is_other_task)
    scroll_to (self, 0);
  follow_span (self);
  if (self->is_resorted)
    scroll_to (self, 0);
  self->is_resorted = FALSE;
}

static StalTable *
build_stack (const StalJob *job, guint64 stack)
{
  return stal_stack_table_new (job->trace, stack == STAL_NONE ? STAL_STACK_ROOT : stack);
}

static void
on_changed (StalNarrativePane *self, StalChange change)
{
  StalTaskId task = stal_document_get_state (self->document)->task;

  if (task != STAL_NONE && task != self->task)
    {
      self->task = task;
      self->unfolded.len = 0;
      stal_query_invalidate (self->query);
    }
  else if (change & STAL_CHANGE_INSPECTED && self->narrative)
    follow_span (self);
}

static void
on_picked (StalNarrativePane *self, guint row)
{
  StalStep step = stal_narrative_get_step (self->narrative, row);
  guint32 span = step.span;

  if (step.kind == STAL_STEP_FOLD)
    {
      unfold (self, self->narrative->rows.data[row]);
      return;
    }
  if (span == STAL_NONE)
    gtk_widget_activate_action (GTK_WIDGET (self), "win.select-task", "u", self->narrative->task);
  else
    gtk_widget_activate_action (GTK_WIDGET (self), "win.select-task-span", "u", span);
  select_row (self, row);
}

static void
on_sort_toggled (StalNarrativePane *self)
{
  self->is_resorted = TRUE;
  stal_query_invalidate (self->query);
}

static void
on_setup (StalNarrativePane *self, GtkListItem *item)
{
  gtk_list_item_set_child (item, g_object_new (STAL_TYPE_NARRATIVE_ROW, NULL));
}

static void
on_bind (StalNarrativePane *self, GtkListItem *item)
{
  g_ptr_array_add (self->items, item);
  fill_item (self, item);
}

static void
on_unbind (StalNarrativePane *self, GtkListItem *item)
{
  g_ptr_array_remove_fast (self->items, item);
}

static GMenuModel *
get_step_menu (GtkWidget *widget, graphene_point_t *point)
{
  StalNarrativePane *self =
      STAL_NARRATIVE_PANE (gtk_widget_get_ancestor (widget, STAL_TYPE_NARRATIVE_PANE));
  guint row = stal_table_model_get_selected (self->model);

  if (point->x < 0)
    *point = GRAPHENE_POINT_INIT (0, 0);
  else
    {
      GtkWidget *picked = gtk_widget_pick (widget, point->x, point->y, GTK_PICK_DEFAULT);
      picked = picked ? gtk_widget_get_ancestor (picked, STAL_TYPE_NARRATIVE_ROW) : NULL;
      row = picked ? narrative_row_get_position (STAL_NARRATIVE_ROW (picked)) : G_MAXUINT;
    }
  return self->narrative && row < self->narrative->table.n_rows
             ? G_MENU_MODEL (narrative_menu_new (self->narrative, row))
             : NULL;
}

static void
finalize (GObject *object)
{
  StalNarrativePane *self = STAL_NARRATIVE_PANE (object);

  g_clear_pointer (&self->narrative, free_narrative);
  stal_array_clear (&self->unfolded);
  g_ptr_array_unref (self->items);
  g_object_unref (self->model);
  G_OBJECT_CLASS (stal_narrative_pane_parent_class)->finalize (object);
}

static void
stal_narrative_pane_class_init (StalNarrativePaneClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = finalize;
  g_type_ensure (STAL_TYPE_TABLE_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, STAL_RESOURCE ("narrative-pane.ui"));
  gtk_widget_class_bind_template_child (widget_class, StalNarrativePane, title);
  gtk_widget_class_bind_template_child (widget_class, StalNarrativePane, pin_button);
  gtk_widget_class_bind_template_child (widget_class, StalNarrativePane, samples_button);
  gtk_widget_class_bind_template_child (widget_class, StalNarrativePane, totals);
  gtk_widget_class_bind_template_child (widget_class, StalNarrativePane, list);
  gtk_widget_class_bind_template_child (widget_class, StalNarrativePane, stack_view);
  gtk_widget_class_bind_template_child (widget_class, StalNarrativePane, sort_button);
  gtk_widget_class_bind_template_callback (widget_class, on_sort_toggled);
  gtk_widget_class_bind_template_callback (widget_class, on_setup);
  gtk_widget_class_bind_template_callback (widget_class, on_bind);
  gtk_widget_class_bind_template_callback (widget_class, on_unbind);
}

static void
stal_narrative_pane_init (StalNarrativePane *self)
{
  self->items = g_ptr_array_new ();
  self->model = stal_table_model_new ();
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_list_view_set_model (GTK_LIST_VIEW (self->list), GTK_SELECTION_MODEL (self->model));
  stal_table_view_describe (self->stack_view, _ ("Stack"), _ ("No stack was recorded."));
  /* The scrolled window's parent, which has a layout manager. */
  stal_context_menu_attach (gtk_widget_get_ancestor (self->list, ADW_TYPE_BIN), get_step_menu,
                            FALSE);
  g_signal_connect_object (self->model, "picked", G_CALLBACK (on_picked), self, G_CONNECT_SWAPPED);
  stal_theme_observe (self, G_CALLBACK (refill));
}

GtkWidget *
stal_narrative_pane_new (StalDocument *document)
{
  static const StalQuerySpec query = { STAL_CHANGE_RANGE, narrate,         free_narrative,
                                       show_narrative,    capture_request, free_request };
  StalNarrativePane *self = g_object_new (STAL_TYPE_NARRATIVE_PANE, NULL);

  self->document = stal_document_hold (document, self);
  stal_function_menu_attach (self->stack_view, document);
  self->task = stal_document_get_state (document)->task;
  self->query = stal_query_attach (GTK_WIDGET (self), document, &query);
  gtk_actionable_set_action_target (self->pin_button, "u", self->task);
  gtk_actionable_set_action_target (self->samples_button, "u", self->task);
  gtk_widget_set_visible (GTK_WIDGET (self->samples_button),
                          stal_document_get_trace (document)->measures.len > 0);
  stal_table_view_follow (self->stack_view, document, STAL_CHANGE_INSPECTED, build_stack);
  stal_document_observe (document, self, G_CALLBACK (on_changed));
  return GTK_WIDGET (self);
}
