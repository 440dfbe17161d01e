#include "app/pages/pages.h"

#include "analysis/hotspots/hotspots.h"
#include "app/actions.h"
#include "app/hotspots/card.h"
#include "app/hotspots/note-list.h"
#include "app/pages/function-menu.h"
#include "app/query.h"
#include "app/resources.h"
#include "app/source/source-page.h"
#include "app/theme.h"
#include "app/widgets/table-follow.h"
#include "base/i18n.h"
#include "base/plain-text.h"
#include "import/load.h"
#include "view/hotspots/table.h"

#define ROOMY_LIST_WIDTH 800
#define MOST_CARD_GROWTH 280
#define JUMP_ACTION "show-hotspot-in-flame-graph"
/* In a lower window the limits start folded to their title, to leave the list its rows. */
#define ROOMY_WINDOW_HEIGHT 820

/* From a hotspot to its heaviest frame in the flame graph */

typedef struct
{
  StalDocument *document; /* held by the page; the worker, which may free this, must not touch it */
  StalHotspot hotspot;
  StalViewState *state;
  StalProfileCache *profiles;
} Jump;

static void
free_jump (gpointer data)
{
  Jump *self = data;

  stal_view_state_free (self->state);
  stal_profile_cache_unref (self->profiles);
  g_free (self);
}

static void
find_place (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Jump *self = data;
  g_autoptr (StalProfileRef) profile = stal_profile_cache_dup (
      self->profiles, &self->state->selection, &self->state->operations, NULL);
  g_auto (StalIds) path = stal_hotspot_dup_place (&self->hotspot, profile);

  stal_view_state_select_path (self->state, &path);
  self->state->function = self->hotspot.function;
  g_task_return_boolean (task, TRUE);
}

static void
arrive (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (GtkWidget) page = data;
  const Jump *self = g_task_get_task_data (G_TASK (result));

  if (!gtk_widget_get_mapped (page))
    return;
  StalViewState *state = stal_document_edit (self->document);
  stal_view_state_adopt (state, self->state, STAL_CHANGE_MEASURE | STAL_CHANGE_CALL_PATH);
  stal_document_commit (self->document, state);
  GtkWidget *pages = gtk_widget_get_ancestor (page, GTK_TYPE_STACK);
  gtk_widget_activate_action (page, "win.page", "s", "flame-graph");
  gtk_widget_child_focus (pages, GTK_DIR_TAB_FORWARD);
}

/* Finds the place on a worker. If @page still shows by then, selects it, in the measure that holds
 * most of the hotspot's time, and turns to the Flame Graph page. */
static void
start_jump (GtkWidget *page, StalDocument *document, const StalHotspots *report,
            const StalHotspot *hotspot)
{
  g_autoptr (GTask) task = g_task_new (NULL, NULL, arrive, g_object_ref (page));
  Jump *self = g_new (Jump, 1);

  *self = (Jump){ document, *hotspot, stal_document_edit (document),
                  stal_profile_cache_ref (stal_document_get_profiles (document)) };
  self->state->selection.measure = stal_hotspot_get_measure (hotspot, report);
  g_task_set_task_data (task, self, free_jump);
  g_task_run_in_thread (task, find_place);
}

/* The page */

#define STAL_TYPE_HOTSPOTS_PAGE (stal_hotspots_page_get_type ())
G_DECLARE_FINAL_TYPE (StalHotspotsPage, stal_hotspots_page, STAL, HOTSPOTS_PAGE, AdwBin)

struct _StalHotspotsPage
{
  AdwBin parent_instance;
  GtkStack *views;
  StalTableView *list;
  GtkLabel *legend;
  GtkWidget *limits;
  GtkLabel *limits_title;
  GtkBox *limit_notes;
  GtkStack *details;
  StalHotspotCard *card;
  GtkLabel *unranked;
  GtkWidget *leaks;
  GtkLabel *leak_label;
  GtkWidget *leak_source;
  GtkLabel *empty_title;
  GtkBox *empty_notes;

  StalDocument *document;
  StalRecorder recorder;
  guint64 wanted_key; /* STAL_NONE for the first row */
};

G_DEFINE_FINAL_TYPE (StalHotspotsPage, stal_hotspots_page, ADW_TYPE_BIN)

typedef struct
{
  StalTable *table;
  StalRecorder recorder;
} Ranking;

static void
free_ranking (gpointer data)
{
  g_clear_pointer (&((Ranking *) data)->table, stal_table_free);
  g_free (data);
}

static gpointer
rank (const StalJob *job)
{
  g_autoptr (StalHotspotsRef) report = stal_job_dup_hotspots (job);

  if (!report)
    return NULL;
  Ranking ranking = { stal_hotspot_table_new (report), stal_trace_find_recorder (job->trace) };
  stal_job_sort_table (job, ranking.table);
  return g_memdup2 (&ranking, sizeof ranking);
}

static const StalHotspots *
get_report (StalHotspotsPage *self)
{
  return stal_hotspot_table_get_report (stal_table_view_get_table (self->list));
}

/* NULL while no row is selected. */
static const StalHotspot *
get_selected (StalHotspotsPage *self)
{
  gssize row = stal_table_view_get_selected (self->list);

  return row < 0 ? NULL
                 : stal_hotspot_table_get_hotspot (stal_table_view_get_table (self->list), row);
}

/* The row of @function, which may be the pool that stands for it. */
static gssize
find_row (StalHotspotsPage *self, StalFunctionId function)
{
  const StalTable *table = stal_table_view_get_table (self->list);
  gssize row = stal_table_find (table, self->wanted_key);

  if (row >= 0 || function == STAL_NONE)
    return MAX (row, 0);
  for (gsize other = 0; other < table->n_rows; other++)
    if (stal_hotspot_table_get_hotspot (table, other)->function == function)
      return (gssize) other;
  return -1;
}

/* The card is about the function that the inspector shows, even if that is no hotspot. */
static void
show_selection (StalHotspotsPage *self)
{
  const StalTable *table = stal_table_view_get_table (self->list);
  StalFunctionId function = stal_document_get_state (self->document)->function;

  if (!table || table->n_rows == 0)
    return;
  gssize row = find_row (self, function);
  if (row != stal_table_view_get_selected (self->list))
    stal_table_view_select (self->list, row < 0 ? STAL_NONE : stal_table_get_info (table, row).key);
  gtk_stack_set_visible_child_name (self->details, row < 0 ? "unranked" : "card");
  if (row >= 0)
    {
      stal_hotspot_card_show (self->card, stal_hotspot_table_get_hotspot (table, row),
                              get_report (self), self->recorder);
      return;
    }
  g_autofree char *printable = stal_text_dup_printable (
      stal_trace_get_function (stal_document_get_trace (self->document), function)->short_name);
  g_autofree char *name = stal_text_dup_shortened (printable, STAL_MAX_HOTSPOT_NAME_CHARACTERS);
  g_autofree char *text =
      g_strdup_printf (_ ("%s is not a hotspot in this selection. Pick a row to see one."), name);
  gtk_label_set_label (self->unranked, text);
}

/* The bar names the largest leak. The Tasks page lists them all. */
static void
show_leaks (StalHotspotsPage *self, const StalHotspots *report)
{
  gtk_widget_set_visible (self->leaks, report->leaks.len > 0);
  if (report->leaks.len == 0)
    return;
  const StalLeak *leak = &report->leaks.data[0];
  g_autoptr (GString) text = g_string_new (NULL);
  g_autofree char *sentence = stal_leak_dup_sentence (leak, report->trace);
  gsize n_others = 0;

  for (gsize i = 1; i < report->leaks.len; i++)
    n_others += report->leaks.data[i].n_tasks;
  g_string_printf (text, n_others ? "%s " : "%s", sentence);
  if (n_others > 0)
    g_string_append_printf (
        text,
        ngettext ("%s more has leaked elsewhere.", "%s more have leaked elsewhere.", n_others),
        stal_format_count ((gint64) n_others).text);
  gtk_label_set_label (self->leak_label, text->str);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->leak_label), text->str);
  gtk_widget_set_visible (self->leak_source,
                          leak->function != STAL_NONE && leak->line != STAL_NONE);
  gtk_actionable_set_action_target (GTK_ACTIONABLE (self->leak_source), "(uu)", leak->function,
                                    leak->line);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (self->leak_source), "win.follow-line");
}

static void
show_leaked_tasks (GtkWidget *button)
{
  gtk_widget_activate_action (button, "win.page", "s", "tasks");
  gtk_widget_activate_action (button, "win.show-leaked-tasks", NULL);
}

static char *
dup_limits_title (const StalHotspots *report)
{
  g_autoptr (GString) classes = g_string_new (NULL);

  for (StalHotspotClass kind = 0; kind < STAL_N_CLASSES; kind++)
    if (!stal_hotspots_can_judge (report, kind))
      g_string_append_printf (classes, "%s%s", classes->len ? ", " : "",
                              stal_hotspot_class_get_title (kind));
  return classes->len ? g_strdup_printf (_ ("Not Judged: %s"), classes->str)
                      : g_strdup (_ ("Limits of This Recording"));
}

static const char *
get_empty_title (const StalHotspots *report)
{
  if (report->total == 0)
    return _ ("Nothing to Rank");
  if (report->unnamed > report->too_few && report->unnamed > report->total / 2)
    return _ ("No Symbols");
  return report->too_few > 0 ? _ ("Too Few Samples") : _ ("No Hotspots");
}

static void
show_report (StalHotspotsPage *self)
{
  if (!stal_table_view_get_table (self->list))
    return;
  const StalHotspots *report = get_report (self);
  g_auto (StalNotes) notes = stal_hotspots_list_notes (report, self->recorder);

  show_leaks (self, report);
  gtk_stack_set_visible_child_name (self->views, report->ranked.len > 0 ? "ranked" : "empty");
  if (report->ranked.len == 0)
    {
      gtk_label_set_label (self->empty_title, get_empty_title (report));
      stal_note_list_fill (self->empty_notes, &notes);
      return;
    }
  g_autofree char *title = dup_limits_title (report);
  gtk_label_set_label (self->limits_title, title);
  gtk_widget_set_visible (self->limits, notes.len > 0);
  stal_note_list_fill (self->limit_notes, &notes);
  stal_cost_legend_fill (self->legend, report);
  show_selection (self);
}

static void
show_ranking (GtkWidget *owner, gpointer result)
{
  StalHotspotsPage *self = STAL_HOTSPOTS_PAGE (owner);
  g_autofree Ranking *ranking = result;

  if (!stal_table_view_get_table (self->list))
    gtk_expander_set_expanded (GTK_EXPANDER (self->limits),
                               gtk_widget_get_height (GTK_WIDGET (gtk_widget_get_root (owner))) >=
                                   ROOMY_WINDOW_HEIGHT);
  self->recorder = ranking->recorder;
  stal_table_view_set_table (self->list, ranking->table);
  show_report (self);
}

static void
on_picked (StalHotspotsPage *self, guint row)
{
  const StalTable *table = stal_table_view_get_table (self->list);

  self->wanted_key = stal_table_get_info (table, row).key;
  show_selection (self);
  gtk_widget_activate_action (GTK_WIDGET (self), "win.select-function", "u",
                              stal_hotspot_table_get_hotspot (table, row)->function);
}

static void
on_changed (StalHotspotsPage *self, StalChange change)
{
  if (!(change & STAL_CHANGE_CALL_PATH))
    return;
  StalFunctionId function = stal_document_get_state (self->document)->function;
  const StalHotspot *selected = get_selected (self);

  /* A pool stands for its heaviest function, but has a key of its own, as each row of a heap has.
   */
  if (selected && selected->function == function &&
      (selected->kind >= STAL_CULPRIT_UNKNOWN || selected->figure != 0))
    return;
  self->wanted_key = function;
  show_selection (self);
}

static void
jump (StalHotspotsPage *self)
{
  const StalHotspot *selected = get_selected (self);

  if (selected)
    start_jump (GTK_WIDGET (self), self->document, get_report (self), selected);
}

static GMenuModel *
on_menu (StalHotspotsPage *self, guint row)
{
  GMenu *menu = stal_function_menu_new (
      self->document,
      stal_hotspot_table_get_hotspot (stal_table_view_get_table (self->list), row)->function);

  /* The section of Show Source stays first. */
  g_menu_insert (menu, stal_source_page_is_offered (stal_document_get_trace (self->document)),
                 _ ("Show in Flame _Graph"), "win." JUMP_ACTION);
  return G_MENU_MODEL (menu);
}

/* The card has its least width until the list is roomy, and a share of any room beyond. */
static void
share_width (GtkPaned *paned)
{
  int most;

  g_object_get (paned, "max-position", &most, NULL);
  gtk_paned_set_position (paned, most - CLAMP ((most - ROOMY_LIST_WIDTH) / 2, 0, MOST_CARD_GROWTH));
}

static void
stal_hotspots_page_class_init (StalHotspotsPageClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  g_type_ensure (STAL_TYPE_TABLE_VIEW);
  g_type_ensure (STAL_TYPE_HOTSPOT_CARD);
  gtk_widget_class_set_template_from_resource (widget_class, STAL_RESOURCE ("hotspots-page.ui"));
  gtk_widget_class_bind_template_child (widget_class, StalHotspotsPage, views);
  gtk_widget_class_bind_template_child (widget_class, StalHotspotsPage, list);
  gtk_widget_class_bind_template_child (widget_class, StalHotspotsPage, legend);
  gtk_widget_class_bind_template_child (widget_class, StalHotspotsPage, limits);
  gtk_widget_class_bind_template_child (widget_class, StalHotspotsPage, limits_title);
  gtk_widget_class_bind_template_child (widget_class, StalHotspotsPage, limit_notes);
  gtk_widget_class_bind_template_child (widget_class, StalHotspotsPage, card);
  gtk_widget_class_bind_template_child (widget_class, StalHotspotsPage, details);
  gtk_widget_class_bind_template_child (widget_class, StalHotspotsPage, unranked);
  gtk_widget_class_bind_template_child (widget_class, StalHotspotsPage, leaks);
  gtk_widget_class_bind_template_child (widget_class, StalHotspotsPage, leak_label);
  gtk_widget_class_bind_template_child (widget_class, StalHotspotsPage, leak_source);
  gtk_widget_class_bind_template_callback (widget_class, show_leaked_tasks);
  gtk_widget_class_bind_template_child (widget_class, StalHotspotsPage, empty_title);
  gtk_widget_class_bind_template_child (widget_class, StalHotspotsPage, empty_notes);
  gtk_widget_class_bind_template_callback (widget_class, on_picked);
  gtk_widget_class_bind_template_callback (widget_class, on_menu);
  gtk_widget_class_bind_template_callback (widget_class, jump);
  gtk_widget_class_bind_template_callback (widget_class, share_width);
}

static void
stal_hotspots_page_init (StalHotspotsPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  stal_table_view_describe (self->list, _ ("Ranked Hotspots"), "");
  stal_table_view_set_sort (self->list, STAL_HOTSPOT_TABLE_SORT);
  stal_table_view_set_legend (self->list, GTK_WIDGET (self->legend));
  stal_theme_observe (self, G_CALLBACK (show_report));
  stal_actions_install_for_page (GTK_WIDGET (self), JUMP_ACTION, NULL, G_CALLBACK (jump));
}

GtkWidget *
stal_hotspots_page_new (StalDocument *document)
{
  static const StalQuerySpec query = { STAL_CHANGE_RANGE | STAL_CHANGE_TRACKS |
                                           STAL_CHANGE_OPERATIONS,
                                       rank,
                                       free_ranking,
                                       show_ranking,
                                       stal_table_view_capture_sort,
                                       g_free };
  StalHotspotsPage *self = g_object_new (STAL_TYPE_HOTSPOTS_PAGE, NULL);

  self->document = stal_document_hold (document, self);
  self->wanted_key = stal_document_get_state (document)->function;
  stal_hotspot_card_attach (self->card, document);
  stal_document_observe (document, self, G_CALLBACK (on_changed));
  stal_table_view_attach_query (self->list, GTK_WIDGET (self), document, &query);
  return GTK_WIDGET (self);
}
