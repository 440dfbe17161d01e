#include "app/pages/pages.h"

#include "app/pages/flame-area.h"
#include "app/widgets/menu.h"
#include "base/i18n.h"

#define CHOOSER_WIDTH 170

static StalFlameGraph *
build_call_graph (const StalJob *job)
{
  g_autoptr (StalProfileRef) profile = stal_job_dup_profile (job);

  if (!profile)
    return NULL;
  g_autoptr (StalFlameGraph) graph =
      stal_flame_graph_new (stal_call_tree_new (profile), STAL_FLAME_PREPARED_WIDTH);
  graph->legend_margin = CHOOSER_WIDTH;
  if (job->state->coloring == STAL_COLORING_CLASS && stal_trace_can_rank_hotspots (job->trace))
    {
      const StalHotspots *hotspots = stal_job_dup_hotspots (job);
      if (!hotspots)
        return NULL;
      graph->classes = stal_flame_classes_new (graph->tree, hotspots);
    }
  return g_steal_pointer (&graph);
}

static void
update_chooser (GtkMenuButton *chooser, StalChange change, StalDocument *document)
{
  static const char *const labels[STAL_N_COLORINGS] = { N_ ("Colour _by Category"),
                                                        N_ ("Colour _by Library"),
                                                        N_ ("Colour _by Class") };

  if (change & STAL_CHANGE_COLORS)
    gtk_menu_button_set_label (chooser, _ (labels[stal_document_get_state (document)->coloring]));
}

static GtkWidget *
new_chooser (StalDocument *document)
{
  g_autoptr (GMenu) menu = g_menu_new ();

  stal_menu_append (menu, _ ("_Category: Whose Code It Is"), "win.color-by",
                    g_variant_new_string ("category"));
  stal_menu_append (menu, _ ("Li_brary: Which Binary or Module It Is In"), "win.color-by",
                    g_variant_new_string ("library"));
  if (stal_trace_can_rank_hotspots (stal_document_get_trace (document)))
    stal_menu_append (menu, _ ("C_lass: What Kind of Slow It Is"), "win.color-by",
                      g_variant_new_string ("class"));
  GtkWidget *chooser =
      g_object_new (GTK_TYPE_MENU_BUTTON, "menu-model", menu, "use-underline", TRUE, "has-frame",
                    FALSE, "halign", GTK_ALIGN_END, "valign", GTK_ALIGN_START, NULL);
  gtk_widget_add_css_class (chooser, "legend-chooser");
  stal_document_observe (document, chooser, G_CALLBACK (update_chooser));
  update_chooser (GTK_MENU_BUTTON (chooser), STAL_CHANGE_ALL, document);
  return chooser;
}

GtkWidget *
stal_flame_page_new (StalDocument *document)
{
  static const StalFlameSpec spec = { N_ ("Flame Graph"), STAL_CHANGE_PROFILE, build_call_graph,
                                      .shares_selection = TRUE };
  GtkWidget *page = gtk_overlay_new ();

  gtk_overlay_set_child (GTK_OVERLAY (page),
                         stal_canvas_area_wrap (stal_flame_area_new (document, &spec)));
  gtk_overlay_add_overlay (GTK_OVERLAY (page), new_chooser (document));
  return page;
}

static void
choose_colors (GSimpleAction *action, GVariant *name, StalDocument *document)
{
  StalColoring coloring;

  if (!stal_coloring_parse (g_variant_get_string (name, NULL), &coloring) ||
      (coloring == STAL_COLORING_CLASS &&
       !stal_trace_can_rank_hotspots (stal_document_get_trace (document))))
    return;
  StalViewState *state = stal_document_edit (document);
  state->coloring = coloring;
  stal_document_commit (document, state);
}

static void
update_colors (GSimpleAction *action, StalChange change, StalDocument *document)
{
  g_simple_action_set_state (action, g_variant_new_string (stal_coloring_get_name (
                                         stal_document_get_state (document)->coloring)));
}

void
stal_flame_page_install_actions (GActionMap *map, StalDocument *document)
{
  g_autoptr (GSimpleAction) action = g_simple_action_new_stateful (
      "color-by", G_VARIANT_TYPE_STRING, g_variant_new_string ("category"));

  g_signal_connect_object (action, "change-state", G_CALLBACK (choose_colors), document, 0);
  stal_document_observe (document, action, G_CALLBACK (update_colors));
  g_action_map_add_action (map, G_ACTION (action));
}
