#include "app/compare/compare-actions.h"

#include "app/compare/baseline-loader.h"
#include "app/compat.h"
#include "app/trace-files.h"
#include "app/widgets/menu.h"
#include "base/i18n.h"
#include "import/load.h"

#define DOCUMENT "stal-compared-document"

static StalDocument *
get_document (gpointer window)
{
  return g_object_get_data (window, DOCUMENT);
}

/* The Frames page shows a comparison of its own. */
void
stal_compare_show_page (GtkWindow *window)
{
  g_autoptr (GVariant) shown = g_action_group_get_action_state (G_ACTION_GROUP (window), "page");
  gboolean of_frames = g_str_equal (g_variant_get_string (shown, NULL), "frames") ||
                       stal_document_get_trace (get_document (window))->measures.len == 0;

  g_action_group_activate_action (G_ACTION_GROUP (window), "page",
                                  g_variant_new_string (of_frames ? "frames" : "compare"));
}

static void
load (gpointer window, GListModel *files, guint32 run)
{
  stal_baseline_loader_start (stal_baseline_loader_get (get_document (window)), files, run);
  stal_compare_show_page (window);
}

static void
on_chosen (GtkWindow *window, GListModel *files)
{
  if (get_document (window) && g_list_model_get_n_items (files) > 0)
    load (window, files, STAL_RUN_DEFAULT);
}

static void
choose_file (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  stal_compat_choose_files (window, _ ("Choose the Baseline"), GTK_FILE_CHOOSER_ACTION_OPEN,
                            on_chosen);
}

static void
use_file (GSimpleAction *action, GVariant *place, gpointer window)
{
  g_autoptr (GListModel) files = stal_trace_files_new (g_variant_get_string (place, NULL));

  load (window, files, STAL_RUN_DEFAULT);
}

/* perf renames the recording before to this. NULL if there is none. */
static char *
dup_previous_path (StalDocument *document)
{
  g_autofree char *path = stal_document_dup_path (document);
  g_autofree char *previous = path ? g_strconcat (path, ".old", NULL) : NULL;

  return previous && g_file_test (previous, G_FILE_TEST_IS_REGULAR) ? g_steal_pointer (&previous)
                                                                    : NULL;
}

static void
use_previous (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  g_autofree char *path = dup_previous_path (get_document (window));
  g_autoptr (GListModel) files = path ? stal_trace_files_new (path) : NULL;

  g_simple_action_set_enabled (action, files != NULL);
  if (files)
    load (window, files, STAL_RUN_DEFAULT);
}

static void
use_run (GSimpleAction *action, GVariant *run, gpointer window)
{
  StalDocument *document = get_document (window);

  if (stal_ids_find (&stal_document_get_trace (document)->runs, g_variant_get_uint32 (run)) >= 0)
    load (window, stal_document_get_files (document), g_variant_get_uint32 (run));
}

static void
cancel (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  stal_baseline_loader_reset (stal_baseline_loader_get (get_document (window)));
}

static void
set_baseline (StalDocument *document, const StalBaseline *baseline)
{
  StalViewState *state = stal_document_edit (document);

  stal_baseline_loader_reset (stal_baseline_loader_get (document));
  stal_view_state_take_baseline (state, baseline);
  stal_document_commit (document, state);
}

static void
use_range (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  StalDocument *document = get_document (window);
  g_autofree char *name = stal_trace_files_dup_name (stal_document_get_files (document));

  stal_document_wait_for_lines (document);
  set_baseline (document, stal_baseline_new (stal_document_get_trace (document), name,
                                             stal_document_get_state (document)->selection.range));
  stal_compare_show_page (window);
}

static void
clear (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  set_baseline (get_document (window), NULL);
}

static void
swap (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  StalViewState *state = stal_document_edit (get_document (window));

  state->sides_swapped = state->baseline && !state->sides_swapped;
  stal_document_commit (get_document (window), state);
}

static void
update_range_action (GSimpleAction *action, StalChange change, StalDocument *document)
{
  g_simple_action_set_enabled (
      action, !stal_range_is_all (stal_document_get_state (document)->selection.range));
}

void
stal_compare_actions_install (GtkWindow *window, StalDocument *document)
{
  static const GActionEntry actions[] = {
    { "compare-choose", choose_file }, { "compare-file", use_file, "s" },
    { "compare-run", use_run, "u" },   { "compare-range", use_range },
    { "compare-cancel", cancel },      { "compare-swap", swap },
    { "compare-clear", clear },        { "compare-previous", use_previous },
  };
  GActionMap *map = G_ACTION_MAP (window);
  const StalTrace *trace = stal_document_get_trace (document);

  g_object_set_data (G_OBJECT (window), DOCUMENT, NULL);
  if (trace->measures.len == 0 && stal_pipeline_is_empty (&trace->pipeline))
    return;
  g_object_set_data_full (G_OBJECT (window), DOCUMENT, g_object_ref (document), g_object_unref);
  g_action_map_add_action_entries (map, actions, G_N_ELEMENTS (actions), window);
  GSimpleAction *range = G_SIMPLE_ACTION (g_action_map_lookup_action (map, "compare-range"));
  stal_document_observe (document, range, G_CALLBACK (update_range_action));
  update_range_action (range, 0, document);
  g_autofree char *previous = dup_previous_path (document);
  g_simple_action_set_enabled (
      G_SIMPLE_ACTION (g_action_map_lookup_action (map, "compare-previous")), previous != NULL);
}

gboolean
stal_compare_with_document (StalDocument *document, StalDocument *old, const char *name,
                            StalRange range)
{
  GListModel *files = stal_document_get_files (old);

  /* Such a trace brings its own baseline. */
  if (stal_document_get_trace (document)->baseline_measure != STAL_NONE)
    return FALSE;
  for (guint i = 0; i < g_list_model_get_n_items (files); i++)
    {
      g_autoptr (GFile) file = g_list_model_get_item (files, i);
      g_list_store_append (stal_document_get_compared_files (document), file);
    }
  stal_document_wait_for_lines (old);
  return !stal_baseline_take (document, stal_document_get_trace (old), name, range);
}

GMenuModel *
stal_compare_runs_menu_new (const StalTrace *trace)
{
  GMenu *menu = g_menu_new ();

  STAL_ARRAY_FOREACH (run, &trace->runs)
    if (*run != trace->run)
      {
        g_autofree char *label = g_strdup_printf (_ ("Run %u"), *run);
        stal_menu_append (menu, label, "win.compare-run", g_variant_new_uint32 (*run));
      }
  return G_MENU_MODEL (menu);
}
