#include "app/pages/flame-area.h"

#include "analysis/search.h"
#include "app/pages/empty-text.h"
#include "app/pages/function-menu.h"
#include "app/widgets/menu.h"
#include "base/i18n.h"
#include "render/legend.h"

struct _StalFlameArea
{
  StalCanvasArea parent_instance;
  StalQuery *query;
  StalFlameGraph *graph;
  StalIds zoom_path;
  const StalFlameSpec *spec;
  StalIds own_path;     /* of the selection, if that is not shared */
  gboolean is_unfolded; /* the user asked to see the start-up frames */
  gboolean owes_reveal; /* the selection was made elsewhere, and no graph has shown it yet */
};

G_DEFINE_FINAL_TYPE (StalFlameArea, stal_flame_area, STAL_TYPE_CANVAS_AREA)

/* Only the page's own graph folds its start-up frames, and never over what the user looks at. */
static void
update_fold (StalFlameArea *self)
{
  StalFlameGraph *graph = self->graph;

  graph->fold = self->spec->shares_selection && !self->is_unfolded
                    ? stal_flame_layout_find_start_up (graph->tree)
                    : STAL_NODE_ROOT;
  if (stal_flame_graph_is_folded (graph, graph->selected) ||
      stal_flame_graph_is_folded (graph, graph->layout.zoom))
    {
      self->is_unfolded = TRUE;
      graph->fold = STAL_NODE_ROOT;
    }
}

static void
find_selection (StalFlameArea *self)
{
  const StalIds *path =
      self->spec->shares_selection
          ? &stal_document_get_state (stal_canvas_area_get_document (self))->call_path
          : &self->own_path;

  self->graph->selected = path->len > 0 ? stal_call_tree_find (self->graph->tree, path) : STAL_NONE;
  if (stal_flame_graph_is_folded (self->graph, self->graph->selected))
    stal_canvas_area_relayout (self);
  g_autofree char *description = stal_flame_graph_describe (
      self->graph,
      self->graph->selected == STAL_NONE ? self->graph->layout.zoom : self->graph->selected);
  stal_canvas_area_set_description (self, description);
  stal_canvas_area_repaint (self);
}

static double
lay_out (StalCanvasArea *area, double width)
{
  StalFlameArea *self = STAL_FLAME_AREA (area);

  if (!self->graph)
    return 0;
  StalNodeId zoom = stal_call_tree_find (self->graph->tree, &self->zoom_path);
  stal_flame_graph_lay_out (self->graph, zoom == STAL_NONE ? STAL_NODE_ROOT : zoom, width);
  update_fold (self);
  return stal_flame_graph_get_height (self->graph);
}

static gpointer
capture_spec (GtkWidget *owner)
{
  return (gpointer) STAL_FLAME_AREA (owner)->spec;
}

static gpointer
build_graph (const StalJob *job)
{
  StalFlameGraph *graph = ((const StalFlameSpec *) job->input)->build (job);

  if (!graph)
    return NULL;
  graph->coloring = job->state->coloring;
  graph->matches = stal_search_dup_matches (graph->tree->profile->trace, job->state->search,
                                            job->state->search_is_regex);
  return graph;
}

static void
paint (StalCanvasArea *area, StalCanvas *canvas)
{
  StalFlameGraph *graph = STAL_FLAME_AREA (area)->graph;
  const char *empty_text = STAL_FLAME_AREA (area)->spec->empty_text;

  if (!graph)
    return;
  graph->scroll_y = stal_canvas_area_get_scroll (area);
  if (stal_profile_is_empty (graph->tree->profile))
    stal_canvas_draw_text (canvas,
                           empty_text ? _ (empty_text)
                                      : stal_pages_explain_empty_profile (graph->tree->profile),
                           (StalRect){ 0, 0, canvas->width, canvas->height }, 0.5,
                           STAL_FONT_REGULAR, canvas->palette->quiet_text);
  else
    stal_flame_graph_paint (graph, canvas);
}

static StalNodeId
pick (StalFlameArea *self, double x, double y)
{
  return self->graph ? stal_flame_graph_pick (self->graph, x, y) : STAL_NONE;
}

static char *
describe (StalCanvasArea *area, double x, double y)
{
  const StalFlameGraph *graph = STAL_FLAME_AREA (area)->graph;

  return graph ? stal_flame_graph_describe_point (graph, x, y) : NULL;
}

/* Scrolls to the selected frame, or to the nearest caller that is wide enough to be drawn. */
static void
reveal_selection (StalFlameArea *self)
{
  StalFlameGraph *graph = self->graph;
  StalNodeId node = graph->selected;
  StalRect rect;

  graph->scroll_y = stal_canvas_area_get_scroll (self);
  while (node != STAL_NONE && !stal_flame_graph_get_rect (graph, node, &rect))
    node = graph->tree->nodes.data[node].parent;
  if (node != STAL_NONE)
    stal_canvas_area_reveal (self, graph->scroll_y + rect.y - STAL_LEGEND_HEIGHT,
                             graph->scroll_y + rect.y + rect.height + 4);
}

/* A page that has just appeared has no size to scroll in before the next frame. */
static gboolean
reveal_when_sized (GtkWidget *widget, GdkFrameClock *clock, gpointer data)
{
  StalFlameArea *self = STAL_FLAME_AREA (widget);
  StalRect rect;

  if (!self->graph || self->graph->selected == STAL_NONE || !gtk_widget_get_mapped (widget))
    return G_SOURCE_REMOVE;
  if (gtk_widget_get_height (widget) == 0)
    return G_SOURCE_CONTINUE;
  if (self->zoom_path.len > 0 &&
      !stal_flame_graph_get_rect (self->graph, self->graph->selected, &rect))
    {
      stal_array_clear (&self->zoom_path);
      stal_canvas_area_relayout (self);
      return G_SOURCE_CONTINUE;
    }
  reveal_selection (self);
  return G_SOURCE_REMOVE;
}

static void
reveal_if_owed (StalFlameArea *self)
{
  if (self->owes_reveal)
    gtk_widget_add_tick_callback (GTK_WIDGET (self), reveal_when_sized, NULL, NULL);
}

static void
show_graph (GtkWidget *owner, gpointer graph)
{
  StalFlameArea *self = STAL_FLAME_AREA (owner);
  StalCallTree *tree = ((StalFlameGraph *) graph)->tree;

  if (self->graph && tree->profile->trace->original == self->graph->tree->profile->trace)
    {
      g_auto (StalIds) old_path = self->zoom_path;
      self->zoom_path = stal_call_tree_match_path (tree, self->graph->tree, &old_path);
    }
  g_clear_pointer (&self->graph, stal_flame_graph_free);
  self->graph = graph;
  stal_canvas_area_relayout (self);
  find_selection (self);
  reveal_if_owed (self);
  self->owes_reveal = FALSE;
}

static void
changed (StalCanvasArea *area, StalChange change)
{
  StalFlameArea *self = STAL_FLAME_AREA (area);

  if (!(change & STAL_CHANGE_CALL_PATH) || !self->graph)
    return;
  self->owes_reveal = !gtk_widget_get_mapped (GTK_WIDGET (self));
  find_selection (self);
  reveal_selection (self);
}

static void
select_node (StalFlameArea *self, StalNodeId node)
{
  stal_array_clear (&self->own_path);
  if (node != STAL_NONE)
    self->own_path = stal_call_tree_dup_path (self->graph->tree, node);
  if (self->spec->shares_selection)
    stal_document_select_path (stal_canvas_area_get_document (self), &self->own_path);
  else
    changed (STAL_CANVAS_AREA (self), STAL_CHANGE_CALL_PATH);
}

static void
zoom_to (StalFlameArea *self, StalNodeId node)
{
  stal_array_clear (&self->zoom_path);
  self->zoom_path = stal_call_tree_dup_path (self->graph->tree, node);
  stal_canvas_area_relayout (self);
}

static void
on_pressed (StalFlameArea *self, int n_presses, double x, double y)
{
  StalNodeId node = pick (self, x, y);

  gtk_widget_grab_focus (GTK_WIDGET (self));
  if (!self->graph)
    return;
  if (stal_flame_graph_is_fold_at (self->graph, y))
    {
      self->is_unfolded = TRUE;
      stal_canvas_area_relayout (self);
    }
  else if (n_presses == 2 && node != STAL_NONE)
    zoom_to (self, node);
  else
    select_node (self, node);
}

static gboolean
on_key (StalFlameArea *self, guint key)
{
  int dx = (key == GDK_KEY_Right) - (key == GDK_KEY_Left);
  int dy = (key == GDK_KEY_Down) - (key == GDK_KEY_Up);

  if (!self->graph)
    return FALSE;
  StalNodeId selected = self->graph->selected;
  if (dx || dy)
    select_node (self, stal_flame_graph_step (
                           self->graph, selected == STAL_NONE ? self->graph->layout.zoom : selected,
                           dx, dy));
  else if (key == GDK_KEY_Return && selected != STAL_NONE)
    zoom_to (self, selected);
  else if (key == GDK_KEY_Escape && self->graph->layout.zoom != STAL_NODE_ROOT)
    zoom_to (self, STAL_NODE_ROOT);
  else if (key == GDK_KEY_Escape && self->is_unfolded)
    {
      select_node (self, STAL_NONE);
      self->is_unfolded = FALSE;
      stal_canvas_area_relayout (self);
    }
  else
    return FALSE;
  return TRUE;
}

static GMenuModel *
get_menu (GtkWidget *widget, graphene_point_t *point)
{
  StalFlameArea *self = STAL_FLAME_AREA (widget);
  gboolean from_keyboard = point->x < 0;
  StalRect rect;

  if (!from_keyboard)
    select_node (self, pick (self, point->x, point->y));
  if (!self->graph || !stal_flame_graph_get_rect (self->graph, self->graph->selected, &rect))
    return NULL;
  if (from_keyboard)
    *point = GRAPHENE_POINT_INIT ((float) rect.x, (float) (rect.y + rect.height));
  gtk_widget_grab_focus (widget);
  if (self->spec->shares_selection)
    return G_MENU_MODEL (stal_function_menu_new_for_node (
        stal_canvas_area_get_document (self), self->graph->tree, self->graph->selected));
  StalDocument *document = stal_canvas_area_get_document (self);
  StalFunctionId function = stal_flame_graph_get_function (self->graph, self->graph->selected,
                                                           stal_document_get_trace (document));
  return function == STAL_NONE ? NULL : G_MENU_MODEL (stal_function_menu_new (document, function));
}

static void
finalize (GObject *object)
{
  g_clear_pointer (&STAL_FLAME_AREA (object)->graph, stal_flame_graph_free);
  stal_array_clear (&STAL_FLAME_AREA (object)->zoom_path);
  stal_array_clear (&STAL_FLAME_AREA (object)->own_path);
  G_OBJECT_CLASS (stal_flame_area_parent_class)->finalize (object);
}

static void
stal_flame_area_class_init (StalFlameAreaClass *class)
{
  StalCanvasAreaClass *area_class = STAL_CANVAS_AREA_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = finalize;
  area_class->paint = paint;
  area_class->lay_out = lay_out;
  area_class->describe = describe;
  area_class->changed = changed;
}

static void
stal_flame_area_init (StalFlameArea *self)
{
  GtkGesture *click = gtk_gesture_click_new ();
  GtkEventController *keys = gtk_event_controller_key_new ();

  g_signal_connect_swapped (click, "pressed", G_CALLBACK (on_pressed), self);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key), self);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (click));
  gtk_widget_add_controller (GTK_WIDGET (self), keys);
  stal_context_menu_attach (GTK_WIDGET (self), get_menu, TRUE);
}

static void
on_changed (StalFlameArea *self, StalChange change)
{
  if (change & self->spec->depends_on)
    stal_query_invalidate (self->query);
}

GtkWidget *
stal_flame_area_new (StalDocument *document, const StalFlameSpec *spec)
{
  static const StalQuerySpec query = { STAL_CHANGE_SEARCH | STAL_CHANGE_COLORS, build_graph,
                                       (GDestroyNotify) stal_flame_graph_free, show_graph,
                                       capture_spec };
  StalFlameArea *self = stal_canvas_area_new (STAL_TYPE_FLAME_AREA, document, _ (spec->name));

  self->spec = spec;
  self->owes_reveal = TRUE;
  g_signal_connect (self, "map", G_CALLBACK (reveal_if_owed), NULL);
  self->query = stal_query_attach (GTK_WIDGET (self), document, &query);
  stal_document_observe (document, self, G_CALLBACK (on_changed));
  return GTK_WIDGET (self);
}
