#include "app/pages/pages.h"

#include "app/compare/baseline-loader.h"
#include "app/compare/compare-actions.h"
#include "app/pages/empty-text.h"
#include "app/pages/flame-area.h"
#include "app/pages/function-menu.h"
#include "app/resources.h"
#include "app/trace-files.h"
#include "app/widgets/menu.h"
#include "app/widgets/table-follow.h"
#include "base/i18n.h"
#include "base/plain-text.h"
#include "view/profile/summary.h"
#include "view/profile/tables.h"

#define DEPENDS_ON (STAL_CHANGE_PROFILE | STAL_CHANGE_BASELINE)

#define STAL_TYPE_COMPARE_PAGE (stal_compare_page_get_type ())
G_DECLARE_FINAL_TYPE (StalComparePage, stal_compare_page, STAL, COMPARE_PAGE, AdwBin)

struct _StalComparePage
{
  AdwBin parent_instance;
  GtkStack *stack;
  GtkMenuButton *run_button;
  GtkWidget *range_button;
  GtkProgressBar *progress_bar;
  GtkLabel *problem;
  GtkLabel *title;
  GtkLabel *notes;
  GtkLabel *sides;
  GtkWidget *results;
  StalTableView *functions;
  AdwBin *baseline_graph;
  AdwBin *candidate_graph;
  StalDocument *document;
};

G_DEFINE_FINAL_TYPE (StalComparePage, stal_compare_page, ADW_TYPE_BIN)

/* NULL without an error if cancelled, or if there is no baseline. */
static const StalComparison *
compare (const StalJob *job, GError **error)
{
  const StalViewState *state = job->state;

  if (!state->baseline)
    return NULL;
  if (state->baseline->trace->measures.len == 0)
    {
      g_set_error_literal (
          error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
          _ ("The other recording has no call stacks. The Frames page compares its frames."));
      return NULL;
    }
  g_autoptr (StalProfileRef) own = stal_job_dup_profile (job);
  g_autoptr (StalProfileRef) other = stal_baseline_dup_profile (
      state->baseline, job->trace, &state->selection, &state->operations, job->cancellable);
  if (!own || !other)
    return NULL;
  return state->sides_swapped ? stal_comparison_new (own, other, error)
                              : stal_comparison_new (other, own, error);
}

static StalTable *
build_table (const StalJob *job, guint64 subject)
{
  const StalComparison *comparison = compare (job, NULL);

  return comparison ? stal_comparison_table_new (comparison, job->trace) : NULL;
}

static StalFlameGraph *
build_graph (const StalJob *job, StalSide side)
{
  const StalComparison *comparison = compare (job, NULL);

  return comparison
             ? stal_flame_graph_new_differential (comparison, side, STAL_FLAME_PREPARED_WIDTH)
             : NULL;
}

static StalFlameGraph *
build_baseline_graph (const StalJob *job)
{
  return build_graph (job, STAL_SIDE_BASELINE);
}

static StalFlameGraph *
build_candidate_graph (const StalJob *job)
{
  return build_graph (job, STAL_SIDE_CANDIDATE);
}

typedef struct
{
  gboolean refused;
  char *title;
  char *sides;
  GString *notes;
} Header;

static void
free_header (gpointer data)
{
  Header *header = data;

  g_free (header->title);
  g_free (header->sides);
  g_string_free (header->notes, TRUE);
  g_free (header);
}

static void
add_note (GString *notes, const char *note)
{
  g_string_append (notes, notes->len ? " " : "");
  stal_text_append_printable (notes, note);
}

static void
describe (Header *header, const StalJob *job, const StalComparison *comparison)
{
  const StalBaseline *baseline = job->state->baseline;
  StalSideSource sources[STAL_N_SIDES];

  sources[job->state->sides_swapped] = (StalSideSource){ baseline->name, baseline->range };
  sources[!job->state->sides_swapped] = (StalSideSource){ job->input, job->state->selection.range };
  g_autofree char *text = stal_summary_describe_comparison (comparison, sources);
  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);
  header->title = g_strdup (lines[0]);
  header->sides = g_strjoin ("\n", lines[2], lines[3], NULL);
  for (char **note = lines + 4; *note; note++)
    add_note (header->notes, *note);
  if (baseline->trace != job->trace)
    add_note (header->notes,
              _ ("The other recording counts whole; range and tracks narrow only this one."));
  else if (job->trace->has_time && stal_range_equal (baseline->range, job->state->selection.range))
    add_note (header->notes, _ ("Drag another range to compare."));
  if (baseline->trace != job->trace && baseline->trace->warnings.len > 0)
    {
      add_note (header->notes, _ ("It was read with warnings:"));
      add_note (header->notes, baseline->trace->warnings.data[0]);
    }
}

static gpointer
build_header (const StalJob *job)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (StalComparisonRef) comparison = compare (job, &error);

  if (!comparison && !error)
    return NULL;
  Header *header = g_new (Header, 1);
  *header = (Header){ .refused = !comparison, .notes = g_string_new (NULL) };
  if (comparison)
    describe (header, job, comparison);
  else
    {
      header->title = g_strdup (_ ("Cannot Compare"));
      add_note (header->notes, error->message);
    }
  return header;
}

static void
show_header (GtkWidget *owner, gpointer data)
{
  StalComparePage *self = STAL_COMPARE_PAGE (owner);
  Header *header = data;

  gtk_label_set_text (self->title, header->title);
  gtk_label_set_text (self->sides, header->refused ? "" : header->sides);
  gtk_label_set_text (self->notes, header->notes->str);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->notes), header->notes->str);
  gtk_widget_set_visible (GTK_WIDGET (self->notes), header->notes->len > 0);
  gtk_widget_set_visible (self->results, !header->refused);
  free_header (header);
}

static gpointer
capture_name (GtkWidget *owner)
{
  return stal_trace_files_dup_name (stal_document_get_files (STAL_COMPARE_PAGE (owner)->document));
}

static void
update_stack (StalComparePage *self)
{
  StalBaselineLoader *loader = stal_baseline_loader_get (self->document);
  StalProgress *progress = stal_baseline_loader_get_progress (loader);
  const char *problem = stal_baseline_loader_get_problem (loader);
  const char *idle = stal_document_get_state (self->document)->baseline ? "comparison" : "choice";
  double fraction = progress ? stal_progress_get_fraction (progress) : 0;

  /* A bar that has pulsed asks for every frame, even when hidden, until it gets a fraction. */
  if (fraction < 0)
    gtk_progress_bar_pulse (self->progress_bar);
  else
    gtk_progress_bar_set_fraction (self->progress_bar, fraction);
  gtk_label_set_text (self->problem, problem ? problem : "");
  gtk_stack_set_visible_child_name (self->stack, progress ? "loading" : problem ? "problem" : idle);
}

static void
on_changed (StalComparePage *self, StalChange change)
{
  static const StalFlameSpec before = { N_ ("Differential Flame Graph of the Baseline"), DEPENDS_ON,
                                        build_baseline_graph,
                                        .empty_text = N_ ("The baseline is empty.") };
  static const StalFlameSpec after = { N_ ("Differential Flame Graph"), DEPENDS_ON,
                                       build_candidate_graph,
                                       .empty_text = N_ ("The candidate is empty.") };

  if (!(change & STAL_CHANGE_BASELINE))
    return;
  /* A graph remembers its zoom and selection as functions of one trace, so a new baseline gets a
   * new graph. */
  adw_bin_set_child (self->baseline_graph,
                     stal_canvas_area_wrap (stal_flame_area_new (self->document, &before)));
  adw_bin_set_child (self->candidate_graph,
                     stal_canvas_area_wrap (stal_flame_area_new (self->document, &after)));
  update_stack (self);
}

static GMenuModel *
on_function_menu (StalComparePage *self, guint row)
{
  const StalTable *table = stal_table_view_get_table (self->functions);
  StalFunctionId function = stal_table_get_info (table, row).function;

  if (function != STAL_NONE)
    return G_MENU_MODEL (stal_function_menu_new (self->document, function));
  GMenu *menu = g_menu_new ();
  stal_menu_append_copy_name (menu, stal_comparison_table_get_name (table, row));
  return G_MENU_MODEL (menu);
}

static void
offer_runs (StalComparePage *self, const StalTrace *trace)
{
  g_autoptr (GMenuModel) menu = stal_compare_runs_menu_new (trace);

  gtk_menu_button_set_menu_model (self->run_button, menu);
  gtk_widget_set_visible (GTK_WIDGET (self->run_button), trace->runs.len > 1);
}

static void
stal_compare_page_class_init (StalComparePageClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  g_type_ensure (STAL_TYPE_TABLE_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, STAL_RESOURCE ("compare-page.ui"));
  gtk_widget_class_bind_template_child (widget_class, StalComparePage, stack);
  gtk_widget_class_bind_template_child (widget_class, StalComparePage, run_button);
  gtk_widget_class_bind_template_child (widget_class, StalComparePage, range_button);
  gtk_widget_class_bind_template_child (widget_class, StalComparePage, progress_bar);
  gtk_widget_class_bind_template_child (widget_class, StalComparePage, problem);
  gtk_widget_class_bind_template_child (widget_class, StalComparePage, title);
  gtk_widget_class_bind_template_child (widget_class, StalComparePage, notes);
  gtk_widget_class_bind_template_child (widget_class, StalComparePage, sides);
  gtk_widget_class_bind_template_child (widget_class, StalComparePage, results);
  gtk_widget_class_bind_template_child (widget_class, StalComparePage, functions);
  gtk_widget_class_bind_template_child (widget_class, StalComparePage, baseline_graph);
  gtk_widget_class_bind_template_child (widget_class, StalComparePage, candidate_graph);
  gtk_widget_class_bind_template_callback (widget_class, on_function_menu);
}

static void
stal_compare_page_init (StalComparePage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  stal_table_view_describe (self->functions, _ ("Changes by Function"),
                            stal_pages_get_empty_profile_text ());
  stal_table_view_set_sort (self->functions, STAL_COMPARISON_TABLE_SORT);
}

GtkWidget *
stal_compare_page_new (StalDocument *document)
{
  static const StalQuerySpec header = { DEPENDS_ON,  build_header, free_header,
                                        show_header, capture_name, g_free };
  StalComparePage *self = g_object_new (STAL_TYPE_COMPARE_PAGE, NULL);

  self->document = stal_document_hold (document, self);
  offer_runs (self, stal_document_get_trace (document));
  gtk_widget_set_visible (self->range_button, stal_document_get_trace (document)->has_time);
  stal_query_attach (GTK_WIDGET (self), document, &header);
  stal_table_view_follow (self->functions, document, DEPENDS_ON, build_table);
  stal_document_observe (document, self, G_CALLBACK (on_changed));
  g_signal_connect_object (stal_baseline_loader_get (document), "changed",
                           G_CALLBACK (update_stack), self, G_CONNECT_SWAPPED);
  on_changed (self, STAL_CHANGE_BASELINE);
  return GTK_WIDGET (self);
}
