#include "app/pages/pages.h"

#include "analysis/frames/frame-summary.h"
#include "app/actions.h"
#include "app/compare/baseline-bar.h"
#include "app/compare/compare-actions.h"
#include "app/query.h"
#include "app/resources.h"
#include "app/timeline/timeline.h"
#include "app/widgets/menu.h"
#include "app/widgets/table-follow.h"
#include "app/widgets/table-view.h"
#include "base/i18n.h"
#include "base/plain-text.h"
#include "view/frames/selection.h"
#include "view/frames/tables.h"
#include "view/frames/wording.h"

/* The summaries that the parts of the Frames page are built from, on a worker. */

#define STAL_FRAME_JOB_DEPENDS_ON (STAL_CHANGE_RANGE | STAL_CHANGE_TRACKS | STAL_CHANGE_FRAMES)

static const StalFrameSummary *
summarize (const StalJob *job, const StalTrace *trace, StalRange range, StalProcessId process)
{
  StalFrameFilter filter = { range, process, stal_view_state_get_assumed_period (job->state),
                             trace == job->trace ? job->state->selection.inside : NULL };

  return stal_frame_summary_new (trace, &filter, job->cancellable);
}

/* NULL if cancelled. */
static const StalFrameSummary *
frame_job_summarize (const StalJob *job)
{
  return summarize (job, job->trace, job->state->selection.range, job->state->frame_process);
}

/* Summarizes the baseline's process that is named like the chosen process. NULL if cancelled, or if
 * there is no baseline or no such process. */
static const StalFrameSummary *
frame_job_summarize_baseline (const StalJob *job)
{
  const StalBaseline *baseline = job->state->baseline;
  StalProcessId chosen = job->state->frame_process;

  if (!baseline || stal_pipeline_is_empty (&baseline->trace->pipeline))
    return NULL;
  if (chosen == STAL_NONE || baseline->trace == job->trace)
    return summarize (job, baseline->trace, baseline->range, chosen);

  g_autoptr (GString) scratch = g_string_new (NULL);
  g_autofree char *name = g_strdup (stal_frame_process_get_label (job->trace, chosen, scratch));
  g_auto (StalIds) processes = stal_frames_list_processes (baseline->trace);
  STAL_ARRAY_FOREACH (process, &processes)
    if (g_str_equal (name, stal_frame_process_get_label (baseline->trace, *process, scratch)))
      return summarize (job, baseline->trace, baseline->range, *process);
  return NULL;
}

/* The row of figures above the frames, and the verdict. */

#define STAL_TYPE_FIGURES_BAR (stal_figures_bar_get_type ())
G_DECLARE_FINAL_TYPE (StalFiguresBar, stal_figures_bar, STAL, FIGURES_BAR, AdwBin)

static const StalFrameFigure shown_figures[] = {
  STAL_FRAME_FIGURE_RATE,   STAL_FRAME_FIGURE_MEDIAN,      STAL_FRAME_FIGURE_P95,
  STAL_FRAME_FIGURE_P99,    STAL_FRAME_FIGURE_MISSED,      STAL_FRAME_FIGURE_GPU_BUSY,
  STAL_FRAME_FIGURE_BUDGET, STAL_FRAME_FIGURE_HITCH_RATIO,
};

struct _StalFiguresBar
{
  AdwBin parent_instance;
  GtkGrid *figures;
  GtkLabel *verdict;
};

G_DEFINE_FINAL_TYPE (StalFiguresBar, stal_figures_bar, ADW_TYPE_BIN)

enum
{
  VALUE_ROW,
  CAPTION_ROW
};

typedef struct
{
  const StalFrameSummary *summary;
  GString *verdict;
} Result;

static void
add_sentence (GString *text, const char *sentence)
{
  g_string_append (text, text->len ? " " : "");
  stal_text_append_printable (text, sentence);
}

static gpointer
run (const StalJob *job)
{
  Result result = { frame_job_summarize (job) };
  const StalFrameSummary *summary = result.summary;

  if (!summary)
    return NULL;
  g_autofree char *verdict = stal_frame_summary_dup_verdict (summary);
  g_autofree char *inventory = stal_frame_inventory_dup_text (job->trace);
  result.verdict = g_string_new (NULL);
  add_sentence (result.verdict, verdict);
  if (inventory && summary->n_judged == 0 &&
      (summary->frames.len > 0 || job->trace->pipeline.frames.len == 0))
    add_sentence (result.verdict, inventory);
  if (summary->has_other_streams && summary->median_ns > 0)
    {
      g_autoptr (GString) scratch = g_string_new (NULL);
      g_autofree char *note = g_strdup_printf (
          _ ("The rate and the frame times are those of the busiest stream of %s."),
          stal_frame_process_get_label (job->trace, summary->paced_process, scratch));
      add_sentence (result.verdict, note);
    }
  return g_memdup2 (&result, sizeof result);
}

static void
free_result (gpointer data)
{
  Result *result = data;

  stal_frame_summary_unref (result->summary);
  g_string_free (result->verdict, TRUE);
  g_free (result);
}

static const char *
get_caption (const StalFrameSummary *summary, StalFrameFigure figure)
{
  static const char *const budgets[] = {
    [STAL_BUDGET_NONE] = N_ ("Budget: no rate known"),
    [STAL_BUDGET_RECORDED] = N_ ("Budget, from vsyncs"),
    [STAL_BUDGET_ESTIMATED] = N_ ("Budget, estimated"),
    [STAL_BUDGET_ASSUMED] = N_ ("Budget, as given"),
  };

  if (figure == STAL_FRAME_FIGURE_BUDGET)
    return _ (budgets[summary->budget.source]);
  if (figure == STAL_FRAME_FIGURE_RATE && summary->median_ns > 0 && !summary->paced_by_display)
    return _ ("Drawn per second");
  if (figure == STAL_FRAME_FIGURE_MISSED && summary->n_judged == 0 && summary->frames.len > 0 &&
      !summary->paced_by_display)
    return _ ("No display data");
  return stal_frame_summary_get_figure (summary, figure).name;
}

static void
append_figure (const StalFrameSummary *summary, StalFrameFigure figure, GString *out)
{
  StalValue value = stal_frame_summary_get_figure (summary, figure).value;

  if (value.type == STAL_VALUE_NONE)
    g_string_append (out, figure == STAL_FRAME_FIGURE_MISSED && summary->frames.len > 0
                              ? _ ("Not judged")
                              : "–");
  else if (figure == STAL_FRAME_FIGURE_RATE || figure == STAL_FRAME_FIGURE_HITCH_RATIO)
    g_string_append_printf (out, "%.1f", value.real);
  else
    stal_value_append (&value, out);
  if (figure == STAL_FRAME_FIGURE_GPU_BUSY && summary->has_gpu && summary->span_ns > 0)
    g_string_append_printf (
        out, " (%s)",
        stal_format_percent ((double) summary->gpu_busy_ns, (double) summary->span_ns).text);
}

static GtkWidget *
set_text (StalFiguresBar *self, int column, int row, const char *text)
{
  GtkWidget *label = gtk_grid_get_child_at (self->figures, column, row);

  gtk_label_set_text (GTK_LABEL (label), text);
  return label;
}

static void
deliver (GtkWidget *owner, gpointer data)
{
  StalFiguresBar *self = STAL_FIGURES_BAR (owner);
  Result *result = data;

  for (int i = 0; i < (int) G_N_ELEMENTS (shown_figures); i++)
    {
      g_autoptr (GString) text = g_string_new (NULL);
      const char *caption = get_caption (result->summary, shown_figures[i]);
      append_figure (result->summary, shown_figures[i], text);
      gtk_widget_set_tooltip_text (set_text (self, i, CAPTION_ROW, caption), caption);
      GtkWidget *value = set_text (self, i, VALUE_ROW, text->str);
      gtk_accessible_update_property (GTK_ACCESSIBLE (value), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                      caption, -1);
      for (int row = VALUE_ROW; row <= CAPTION_ROW; row++)
        gtk_widget_set_visible (gtk_grid_get_child_at (self->figures, i, row),
                                shown_figures[i] != STAL_FRAME_FIGURE_HITCH_RATIO ||
                                    result->summary->has_hitches);
      if (shown_figures[i] == STAL_FRAME_FIGURE_MISSED && result->summary->n_missed > 0)
        gtk_widget_add_css_class (value, "error");
      else
        gtk_widget_remove_css_class (value, "error");
    }
  gtk_label_set_text (self->verdict, result->verdict->str);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->verdict), result->verdict->str);
  free_result (result);
}

static void
stal_figures_bar_class_init (StalFiguresBarClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  gtk_widget_class_set_template_from_resource (widget_class, STAL_RESOURCE ("figures-bar.ui"));
  gtk_widget_class_bind_template_child (widget_class, StalFiguresBar, figures);
  gtk_widget_class_bind_template_child (widget_class, StalFiguresBar, verdict);
}

static void
stal_figures_bar_init (StalFiguresBar *self)
{
  static const char *const classes[][3] = {
    [VALUE_ROW] = { "heading", "numeric" }, [CAPTION_ROW] = { "caption", "dim-label" }
  };

  gtk_widget_init_template (GTK_WIDGET (self));
  for (int column = 0; column < (int) G_N_ELEMENTS (shown_figures); column++)
    for (int row = VALUE_ROW; row <= CAPTION_ROW; row++)
      gtk_grid_attach (
          self->figures,
          g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize",
                        row == CAPTION_ROW ? PANGO_ELLIPSIZE_END : PANGO_ELLIPSIZE_NONE,
                        "css-classes", classes[row], NULL),
          column, row, 1, 1);
}

static GtkWidget *
figures_bar_new (StalDocument *document)
{
  static const StalQuerySpec query = { STAL_FRAME_JOB_DEPENDS_ON, run, free_result, deliver };
  GtkWidget *self = g_object_new (STAL_TYPE_FIGURES_BAR, NULL);

  stal_query_attach (self, document, &query);
  return self;
}

/* A row for each frame, whose selection is the timeline's. */

#define RANGE_ACTION "win.set-range-to-frame"

static const struct
{
  const char *label;
  const char *action;
  const char *key;
  gboolean needs_stacks;
} commands[] = {
  { N_ ("Show in _Timeline"), "win.show-frame", "Return" },
  { N_ ("Set _Range"), RANGE_ACTION, "r" },
  { N_ ("Show in _Call Tree"), "win.show-frame-in-call-tree", "c", TRUE },
};

static StalTable *
build_list (const StalJob *job, guint64 missed_only)
{
  g_autoptr (StalFrameSummaryRef) summary = frame_job_summarize (job);

  return summary ? stal_frame_screen_table_new (summary, missed_only != 0) : NULL;
}

static StalFrameId
get_frame (StalTableView *list, gsize row)
{
  return (StalFrameId) stal_table_view_get_info (list, row).key;
}

static void
show_frame (StalTableView *list, guint row)
{
  gtk_widget_activate_action (GTK_WIDGET (list), "win.show-frame", "u", get_frame (list, row));
}

static gboolean
on_key (GtkWidget *widget, GVariant *arguments, gpointer action)
{
  StalTableView *list = STAL_TABLE_VIEW (widget);
  gssize row = stal_table_view_get_selected (list);

  return row >= 0 && gtk_widget_activate_action (widget, action, "u", get_frame (list, row));
}

/* Entries and menus keep their letters, and so does the timeline, which has an R of its own. */
static gboolean
on_window_key (GtkWidget *list, GVariant *arguments, gpointer action)
{
  GtkRoot *root = gtk_widget_get_root (list);
  GtkWidget *focus = gtk_root_get_focus (root);

  if (focus &&
      (GTK_IS_EDITABLE (focus) || gtk_widget_get_native (focus) != GTK_NATIVE (root) ||
       (g_str_equal (action, RANGE_ACTION) && gtk_widget_get_ancestor (focus, STAL_TYPE_TIMELINE))))
    return FALSE;
  return on_key (list, arguments, action);
}

/* The letters act on the selected frame while the list shows, wherever the focus is. */
static void
add_key (GtkWidget *list, const char *key, const char *action)
{
  GtkEventController *controller = gtk_shortcut_controller_new ();
  gboolean is_letter = key[1] == '\0';

  if (is_letter)
    {
      gtk_shortcut_controller_set_scope (GTK_SHORTCUT_CONTROLLER (controller),
                                         GTK_SHORTCUT_SCOPE_MANAGED);
      gtk_event_controller_set_propagation_phase (controller, GTK_PHASE_CAPTURE);
    }
  gtk_shortcut_controller_add_shortcut (
      GTK_SHORTCUT_CONTROLLER (controller),
      gtk_shortcut_new (
          gtk_shortcut_trigger_parse_string (key),
          gtk_callback_action_new (is_letter ? on_window_key : on_key, (gpointer) action, NULL)));
  gtk_widget_add_controller (list, controller);
}

static GMenuModel *
on_menu (StalTableView *list, guint row)
{
  GMenu *menu = g_menu_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    if (!commands[i].needs_stacks || stal_table_view_get_table (list)->trace->measures.len > 0)
      {
        g_autoptr (GMenuItem) item = g_menu_item_new (_ (commands[i].label), NULL);
        g_menu_item_set_action_and_target (item, commands[i].action, "u", get_frame (list, row));
        g_menu_item_set_attribute (item, "accel", "s", commands[i].key);
        g_menu_append_item (menu, item);
      }
  return G_MENU_MODEL (menu);
}

static void
on_list_changed (StalTableView *list, StalChange change, StalDocument *document)
{
  if (!(change & STAL_CHANGE_INSPECTED))
    return;
  StalFrameId frame = stal_frame_selection_get (stal_document_get_trace (document),
                                                stal_document_get_state (document));
  if (frame == STAL_NONE)
    stal_table_view_unselect (list);
  else
    stal_table_view_select (list, frame);
}

static void
frame_list_set_missed_only (StalTableView *list, gboolean missed_only)
{
  stal_table_view_describe (list, _ ("Frame List"),
                            missed_only ? _ ("No frame here is known to have missed.")
                                        : _ ("No frame starts in this range. Choose another "
                                             "process, or press Esc to widen the selection."));
  stal_table_view_set_subject (list, missed_only);
}

static StalTableView *
frame_list_new (StalDocument *document)
{
  StalTableView *list = g_object_new (STAL_TYPE_TABLE_VIEW, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    if (!commands[i].needs_stacks || stal_document_get_trace (document)->measures.len > 0)
      add_key (GTK_WIDGET (list), commands[i].key, commands[i].action);
  g_signal_connect (list, "picked", G_CALLBACK (show_frame), NULL);
  g_signal_connect (list, "activated", G_CALLBACK (show_frame), NULL);
  g_signal_connect (list, "menu", G_CALLBACK (on_menu), NULL);
  stal_table_view_follow (list, document, STAL_FRAME_JOB_DEPENDS_ON, build_list);
  frame_list_set_missed_only (list, FALSE);
  stal_document_observe (document, list, G_CALLBACK (on_list_changed));
  on_list_changed (list, STAL_CHANGE_INSPECTED, document);
  return list;
}

#define MILLIHERTZ 1000
#define PROCESSES "stal-processes"
#define MAX_NAME_CHARACTERS 20

/* The drop-down that chooses whose frames are listed */

/* The process of each item. */
static GArray *
get_processes (GtkDropDown *chooser)
{
  return g_object_get_data (G_OBJECT (chooser), PROCESSES);
}

static void
on_selected (GtkDropDown *chooser)
{
  guint item = gtk_drop_down_get_selected (chooser);

  if (item < get_processes (chooser)->len)
    gtk_widget_activate_action (GTK_WIDGET (chooser), "win.frame-process", "u",
                                g_array_index (get_processes (chooser), StalProcessId, item));
}

static void
add_item (GtkDropDown *chooser, const StalTrace *trace, StalProcessId process)
{
  GtkStringList *names = GTK_STRING_LIST (gtk_drop_down_get_model (chooser));
  g_autoptr (GString) scratch = g_string_new (NULL);

  g_array_append_val (get_processes (chooser), process);
  if (process == STAL_NONE)
    {
      gtk_string_list_append (names, _ ("All Processes"));
      return;
    }
  const StalProcess *owner = &trace->processes.data[process];
  g_autofree char *label =
      stal_text_dup_printable (stal_frame_process_get_label (trace, process, scratch));
  g_autofree char *name = stal_text_dup_shortened (label, MAX_NAME_CHARACTERS);
  gtk_string_list_take (names, *owner->name && owner->pid != STAL_NO_NUMBER
                                   ? g_strdup_printf ("%s (%" G_GINT64_FORMAT ")", name, owner->pid)
                                   : g_strdup (name));
}

static void
update_process_chooser (GtkDropDown *chooser, StalChange change, StalDocument *document)
{
  StalProcessId chosen = stal_document_get_state (document)->frame_process;
  const GArray *processes = get_processes (chooser);
  guint item = 0;

  if (!(change & STAL_CHANGE_FRAMES) || !gtk_drop_down_get_model (chooser))
    return;
  while (item < processes->len && g_array_index (processes, StalProcessId, item) != chosen)
    item++;
  g_signal_handlers_block_by_func (chooser, on_selected, NULL);
  /* The action also takes a process without frames. */
  if (item == processes->len)
    add_item (chooser, stal_document_get_trace (document), chosen);
  gtk_drop_down_set_selected (chooser, item);
  g_signal_handlers_unblock_by_func (chooser, on_selected, NULL);
  gtk_widget_set_visible (GTK_WIDGET (chooser), processes->len > 1);
}

/* The drop-down is hidden if no process has a part in the pipeline. */
static GtkWidget *
new_process_chooser (StalDocument *document)
{
  const StalTrace *trace = stal_document_get_trace (document);
  GtkDropDown *chooser =
      GTK_DROP_DOWN (gtk_drop_down_new (G_LIST_MODEL (gtk_string_list_new (NULL)), NULL));
  g_auto (StalIds) processes = stal_frames_list_processes (trace);

  g_object_set_data_full (G_OBJECT (chooser), PROCESSES,
                          g_array_new (FALSE, FALSE, sizeof (StalProcessId)),
                          (GDestroyNotify) g_array_unref);
  add_item (chooser, trace, STAL_NONE);
  STAL_ARRAY_FOREACH (process, &processes)
    add_item (chooser, trace, *process);
  gtk_widget_set_tooltip_text (GTK_WIDGET (chooser), _ ("Whose Frames to Show"));
  gtk_accessible_update_property (GTK_ACCESSIBLE (chooser), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Process"), -1);
  g_signal_connect (chooser, "notify::selected", G_CALLBACK (on_selected), NULL);
  stal_document_observe (document, chooser, G_CALLBACK (update_process_chooser));
  update_process_chooser (chooser, STAL_CHANGE_FRAMES, document);
  return GTK_WIDGET (chooser);
}

/* The page */

#define STAL_TYPE_FRAMES_PAGE (stal_frames_page_get_type ())
G_DECLARE_FINAL_TYPE (StalFramesPage, stal_frames_page, STAL, FRAMES_PAGE, AdwBin)

struct _StalFramesPage
{
  AdwBin parent_instance;
  GtkToggleButton *missed_only;
  GtkBox *choosers;
  GtkMenuButton *rate_button;
  GtkMenuButton *compare_button;
  GtkBox *heading;
  GtkStack *views;

  GtkWidget *figures;
  StalTableView *list; /* NULL once destroyed */
  GtkStackPage *comparison;
};

G_DEFINE_FINAL_TYPE (StalFramesPage, stal_frames_page, ADW_TYPE_BIN)

static StalTable *
build_stages (const StalJob *job, guint64 subject)
{
  g_autoptr (StalFrameSummaryRef) summary = frame_job_summarize (job);

  return summary ? stal_stage_table_new (summary) : NULL;
}

static StalTable *
build_comparison (const StalJob *job, guint64 subject)
{
  g_autoptr (StalFrameSummaryRef) own = frame_job_summarize (job);
  g_autoptr (StalFrameSummaryRef) other = frame_job_summarize_baseline (job);

  if (!own || g_cancellable_is_cancelled (job->cancellable))
    return NULL;
  if (other)
    return job->state->sides_swapped ? stal_frame_comparison_table_new (own, other)
                                     : stal_frame_comparison_table_new (other, own);
  /* The columns, above the text that says why there are no rows. */
  StalTable *empty = stal_frame_comparison_table_new (own, own);
  empty->n_rows = 0;
  return empty;
}

static void
on_missed_only (StalFramesPage *self)
{
  frame_list_set_missed_only (self->list, gtk_toggle_button_get_active (self->missed_only));
}

static void
on_view_changed (StalFramesPage *self)
{
  GtkWidget *view = gtk_stack_get_visible_child (self->views);

  if (!self->list)
    return;
  gtk_widget_set_visible (GTK_WIDGET (self->missed_only), view == GTK_WIDGET (self->list));
  /* The comparison has the same figures, and needs the room. */
  gtk_widget_set_visible (self->figures, view != gtk_stack_page_get_child (self->comparison));
}

static char *
dup_rate_label (guint32 rate)
{
  return g_strdup_printf (_ ("%g Hz"), (double) rate / MILLIHERTZ);
}

static void
on_changed (StalFramesPage *self, StalChange change, StalDocument *document)
{
  const StalViewState *state = stal_document_get_state (document);

  if (self->list && change & STAL_CHANGE_FRAMES)
    {
      g_autofree char *rate = dup_rate_label (state->frame_rate);
      gtk_menu_button_set_label (self->rate_button, state->frame_rate ? rate : _ ("Give a Rat_e"));
    }
  if (!self->list || !(change & STAL_CHANGE_BASELINE))
    return;
  gtk_stack_page_set_visible (self->comparison, state->baseline != NULL);
  if (state->baseline)
    gtk_stack_set_visible_child_name (self->views, "comparison");
}

static void
offer_rates (StalFramesPage *self, const StalTrace *trace)
{
  static const guint32 rates[] = { 30, 50, 60, 75, 90, 120, 144, 165, 240 };
  g_autoptr (GMenu) menu = g_menu_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (rates); i++)
    {
      g_autofree char *label = dup_rate_label (rates[i] * MILLIHERTZ);
      stal_menu_append (menu, label, "win.frame-rate",
                        g_variant_new_uint32 (rates[i] * MILLIHERTZ));
    }
  stal_menu_append (stal_menu_add_section (menu), _ ("_No Rate"), "win.frame-rate",
                    g_variant_new_uint32 (0));
  stal_menu_give_to_button (menu, self->rate_button);
  gtk_widget_set_visible (GTK_WIDGET (self->rate_button),
                          stal_frame_get_budget (trace, NULL, 0).source == STAL_BUDGET_NONE);
}

static void
offer_baselines (StalFramesPage *self, const StalTrace *trace)
{
  g_autoptr (GMenu) menu = g_menu_new ();
  g_autoptr (GMenuModel) runs = stal_compare_runs_menu_new (trace);

  g_menu_append (menu, _ ("With Another _File…"), "win.compare-choose");
  g_menu_append (menu, _ ("With the Current _Range"), "win.compare-range");
  g_menu_append_section (menu, NULL, runs);
  stal_menu_give_to_button (menu, self->compare_button);
}

static void
show_in_call_tree (GtkWidget *page, GVariant *frame)
{
  gtk_widget_activate_action_variant (page, "win.set-range-to-frame", frame);
  gtk_widget_activate_action (page, "win.page", "s", "call-tree");
}

static void
dispose (GObject *object)
{
  STAL_FRAMES_PAGE (object)->list = NULL;
  G_OBJECT_CLASS (stal_frames_page_parent_class)->dispose (object);
}

static void
stal_frames_page_class_init (StalFramesPageClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = dispose;
  gtk_widget_class_set_template_from_resource (widget_class, STAL_RESOURCE ("frames-page.ui"));
  gtk_widget_class_bind_template_child (widget_class, StalFramesPage, missed_only);
  gtk_widget_class_bind_template_child (widget_class, StalFramesPage, choosers);
  gtk_widget_class_bind_template_child (widget_class, StalFramesPage, rate_button);
  gtk_widget_class_bind_template_child (widget_class, StalFramesPage, compare_button);
  gtk_widget_class_bind_template_child (widget_class, StalFramesPage, heading);
  gtk_widget_class_bind_template_child (widget_class, StalFramesPage, views);
  gtk_widget_class_bind_template_callback (widget_class, on_missed_only);
  gtk_widget_class_bind_template_callback (widget_class, on_view_changed);
}

static void
stal_frames_page_init (StalFramesPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  stal_actions_install_for_page (GTK_WIDGET (self), "show-frame-in-call-tree",
                                 G_VARIANT_TYPE_UINT32, G_CALLBACK (show_in_call_tree));
}

static GtkWidget *
new_table_view (StalDocument *document, StalChange depends_on, StalTableBuild build,
                const char *name, const char *empty_text)
{
  StalTableView *view = g_object_new (STAL_TYPE_TABLE_VIEW, NULL);

  stal_table_view_describe (view, name, empty_text);
  stal_table_view_follow (view, document, STAL_FRAME_JOB_DEPENDS_ON | depends_on, build);
  return GTK_WIDGET (view);
}

static void
add_views (StalFramesPage *self, StalDocument *document)
{
  const StalPipeline *pipeline = &stal_document_get_trace (document)->pipeline;
  StalTableView *list = frame_list_new (document);
  const char *no_stages =
      pipeline->parts.len > 0
          ? _ ("No stage ran in this range. Choose another process, or press Esc to widen the "
               "selection.")
          : _ ("This trace has a display’s timing, but no frames. For those, open the whole "
               "recording, or its GPU and displayed surface tables together with this file.");

  gtk_stack_page_set_visible (
      gtk_stack_add_titled (self->views, GTK_WIDGET (list), "frames", _ ("Each Frame")),
      pipeline->frames.len > 0);
  gtk_stack_add_titled (self->views,
                        new_table_view (document, 0, build_stages, _ ("Stage Totals"), no_stages),
                        "stages", _ ("Stages"));
  self->comparison = gtk_stack_add_titled (
      self->views,
      new_table_view (document, STAL_CHANGE_BASELINE, build_comparison, _ ("Changes in Frames"),
                      _ ("The other recording has no frames of a process with this name. Choose "
                         "another process, or All Processes.")),
      "comparison", _ ("Comparison"));
  gtk_stack_set_visible_child_name (self->views, pipeline->frames.len > 0 ? "frames" : "stages");
  self->list = list;
}

GtkWidget *
stal_frames_page_new (StalDocument *document)
{
  StalFramesPage *self = g_object_new (STAL_TYPE_FRAMES_PAGE, NULL);

  self->figures = figures_bar_new (document);
  gtk_box_append (self->heading, stal_baseline_bar_new (document));
  gtk_box_append (self->heading, self->figures);
  gtk_box_prepend (self->choosers, new_process_chooser (document));
  offer_rates (self, stal_document_get_trace (document));
  offer_baselines (self, stal_document_get_trace (document));
  add_views (self, document);
  stal_document_observe (document, self, G_CALLBACK (on_changed));
  on_changed (self, STAL_CHANGE_ALL, document);
  on_view_changed (self);
  return GTK_WIDGET (self);
}
