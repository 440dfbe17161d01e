#include "app/pages/pages.h"

#include "app/actions.h"
#include "app/query.h"
#include "app/resources.h"
#include "app/tasks/menus.h"
#include "app/tasks/path-view.h"
#include "app/tasks/summary-view.h"
#include "app/widgets/canvas-area.h"
#include "app/widgets/menu.h"
#include "app/widgets/table-follow.h"
#include "base/i18n.h"
#include "render/task-forest.h"
#include "view/tasks/tables.h"

/* The Task Forest as a widget. */

#define STAL_TYPE_FOREST_AREA (stal_forest_area_get_type ())
G_DECLARE_FINAL_TYPE (StalForestArea, stal_forest_area, STAL, FOREST_AREA, StalCanvasArea)

struct _StalForestArea
{
  StalCanvasArea parent_instance;
  StalQuery *query;
  StalForestRows *rows; /* NULL until the first job is done */
  guint n_selections;   /* how often the range or the tracks have changed */
  guint rows_selection; /* that count when the rows were asked for */
  StalExpansion *expansion;
  guint64 cursor;  /* the key of the selected task or fold, or STAL_NONE */
  StalTaskId task; /* as the state last had it */
  gboolean reveal; /* the next rows must show that task */
};

G_DEFINE_FINAL_TYPE (StalForestArea, stal_forest_area, STAL_TYPE_CANVAS_AREA)

typedef struct
{
  StalTaskForest *forest; /* to use again, or NULL */
  StalExpansion *expansion;
  gboolean reveal;
  guint selection;
} Request;

typedef struct
{
  StalForestRows *rows;
  guint selection;
  StalExpansion *expansion; /* with the way to the task opened, or NULL if none was asked for */
} Result;

static StalForestScene
get_scene (StalForestArea *self)
{
  return (StalForestScene){ self->rows, stal_forest_rows_find (self->rows, self->cursor),
                            gtk_widget_get_width (GTK_WIDGET (self)),
                            stal_canvas_area_get_scroll (self) };
}

static guint32
get_selected (StalForestArea *self)
{
  return self->rows ? stal_forest_rows_find (self->rows, self->cursor) : STAL_NONE;
}

static void
show_selection (StalForestArea *self)
{
  g_autofree char *description = NULL;

  if (get_selected (self) != STAL_NONE)
    {
      StalForestScene scene = get_scene (self);
      description = stal_forest_describe (&scene, scene.selected, -1);
    }
  stal_canvas_area_set_description (self, description ? description : "");
  stal_canvas_area_repaint (self);
}

static gboolean
scroll_once_allocated (GtkWidget *widget, GdkFrameClock *clock, gpointer data)
{
  guint32 row = get_selected (STAL_FOREST_AREA (widget));
  double top = (double) row * STAL_FOREST_ROW_HEIGHT;

  if (row != STAL_NONE)
    stal_canvas_area_reveal (widget, top, top + STAL_FOREST_HEADER_HEIGHT + STAL_FOREST_ROW_HEIGHT);
  return gtk_widget_get_height (widget) == 0;
}

static void
scroll_to_selection (StalForestArea *self)
{
  gtk_widget_add_tick_callback (GTK_WIDGET (self), scroll_once_allocated, NULL, NULL);
}

static gpointer
capture (GtkWidget *owner)
{
  StalForestArea *self = STAL_FOREST_AREA (owner);
  gboolean is_current = self->rows && self->rows_selection == self->n_selections;
  Request request = { is_current ? stal_task_forest_ref (self->rows->forest) : NULL,
                      stal_expansion_copy (self->expansion), self->reveal, self->n_selections };

  return g_memdup2 (&request, sizeof request);
}

static void
free_request (gpointer data)
{
  Request *request = data;

  g_clear_pointer (&request->forest, stal_task_forest_unref);
  g_clear_pointer (&request->expansion, stal_expansion_free);
  g_free (request);
}

static gpointer
build_rows (const StalJob *job)
{
  Request *request = job->input;
  Result result = { .selection = request->selection };

  if (!request->forest)
    request->forest = stal_task_forest_new (job->trace, &job->state->selection, job->cancellable);
  if (!request->forest)
    return NULL;
  result.rows = stal_forest_rows_new (request->forest, request->expansion,
                                      request->reveal ? job->state->task : STAL_NONE);
  if (request->reveal)
    result.expansion = g_steal_pointer (&request->expansion);
  return g_memdup2 (&result, sizeof result);
}

static void
free_result (gpointer data)
{
  Result *result = data;

  g_clear_pointer (&result->rows, stal_forest_rows_free);
  g_clear_pointer (&result->expansion, stal_expansion_free);
  g_free (result);
}

static void
show_rows (GtkWidget *owner, gpointer data)
{
  StalForestArea *self = STAL_FOREST_AREA (owner);
  Result *result = data;

  g_clear_pointer (&self->rows, stal_forest_rows_free);
  self->rows = g_steal_pointer (&result->rows);
  self->rows_selection = result->selection;
  if (result->expansion)
    {
      stal_expansion_free (self->expansion);
      self->expansion = g_steal_pointer (&result->expansion);
      self->reveal = self->reveal && get_selected (self) == STAL_NONE;
      if (!self->reveal)
        scroll_to_selection (self);
    }
  free_result (result);
  stal_canvas_area_relayout (self);
  show_selection (self);
}

static double
lay_out (StalCanvasArea *area, double width)
{
  const StalForestRows *rows = STAL_FOREST_AREA (area)->rows;

  return rows ? STAL_FOREST_HEADER_HEIGHT + (double) rows->rows.len * STAL_FOREST_ROW_HEIGHT : 0;
}

static void
paint (StalCanvasArea *area, StalCanvas *canvas)
{
  if (!STAL_FOREST_AREA (area)->rows)
    return;
  StalForestScene scene = get_scene (STAL_FOREST_AREA (area));
  stal_forest_paint (&scene, canvas);
}

static guint32
pick (StalForestArea *self, double y)
{
  if (!self->rows)
    return STAL_NONE;
  StalForestScene scene = get_scene (self);
  return stal_forest_pick (&scene, y);
}

static char *
describe (StalCanvasArea *area, double x, double y)
{
  guint32 row = pick (STAL_FOREST_AREA (area), y);

  if (row == STAL_NONE)
    return NULL;
  StalForestScene scene = get_scene (STAL_FOREST_AREA (area));
  return stal_forest_describe (&scene, row, x);
}

static void
changed (StalCanvasArea *area, StalChange change)
{
  StalForestArea *self = STAL_FOREST_AREA (area);
  const StalViewState *state = stal_document_get_state (stal_canvas_area_get_document (self));
  gboolean is_other_task = state->task != self->task;
  gboolean is_other_selection = (change & (STAL_CHANGE_RANGE | STAL_CHANGE_TRACKS)) != 0;
  gboolean shows_task = self->task != STAL_NONE && get_selected (self) != STAL_NONE;

  self->n_selections += is_other_selection;
  if (is_other_task && (state->task != STAL_NONE || self->cursor == self->task))
    self->cursor = state->task;
  self->task = state->task;
  if (is_other_task)
    {
      self->reveal = self->task != STAL_NONE;
      show_selection (self);
    }
  else if (is_other_selection && shows_task)
    self->reveal = TRUE;
  if (is_other_selection || (is_other_task && self->reveal))
    stal_query_invalidate (self->query);
}

/* A fold is no task, so selecting one leaves the other views with none. */
static void
select_row (StalForestArea *self, guint32 row)
{
  const StalForestNode *node = stal_forest_rows_get_node (self->rows, row);
  StalTaskId task = node->n_members > 0 ? STAL_NONE : self->rows->rows.data[row].node;
  gboolean differs = task != self->task;

  self->cursor = node->key;
  self->task = task;
  self->reveal = FALSE;
  if (differs)
    gtk_widget_activate_action (GTK_WIDGET (self), "win.select-task", "u", task);
  show_selection (self);
  scroll_to_selection (self);
}

static void
toggle (StalForestArea *self, guint32 row)
{
  stal_expansion_set (self->expansion, stal_forest_rows_get_node (self->rows, row)->key,
                      !self->rows->rows.data[row].open, FALSE);
  stal_query_invalidate (self->query);
}

static void
activate (StalForestArea *self, guint32 row)
{
  if (stal_forest_rows_get_node (self->rows, row)->n_members > 0)
    toggle (self, row);
  else
    gtk_widget_activate_action (GTK_WIDGET (self), "win.pin-task", "u",
                                self->rows->rows.data[row].node);
}

static void
on_pressed (StalForestArea *self, int n_presses, double x, double y)
{
  guint32 row = pick (self, y);

  gtk_widget_grab_focus (GTK_WIDGET (self));
  if (row == STAL_NONE)
    return;
  StalForestScene scene = get_scene (self);
  StalRect expander = stal_rect_inset (stal_forest_get_expander (&scene, row), -3, 0);
  select_row (self, row);
  if (stal_rect_contains (expander, x, y) &&
      stal_forest_rows_get_node (self->rows, row)->first_child != STAL_NONE)
    toggle (self, row);
  else if (n_presses == 2)
    activate (self, row);
}

/* Right opens and then goes in; left closes and then goes out. */
static void
step_sideways (StalForestArea *self, guint32 row, gboolean inwards)
{
  const StalForestNode *node = stal_forest_rows_get_node (self->rows, row);
  guint32 next = inwards ? node->first_child : node->parent;

  if (node->first_child != STAL_NONE && self->rows->rows.data[row].open != inwards)
    toggle (self, row);
  else if (next != STAL_NONE)
    select_row (self, stal_forest_rows_find (self->rows, self->rows->forest->nodes.data[next].key));
}

/* How many rows down @key moves. */
static gint64
get_step (StalForestArea *self, guint key)
{
  int height = gtk_widget_get_height (GTK_WIDGET (self)) - STAL_FOREST_HEADER_HEIGHT;
  gint64 page = MAX (height / STAL_FOREST_ROW_HEIGHT, 1);

  return (key == GDK_KEY_Down) - (key == GDK_KEY_Up) +
         page * ((key == GDK_KEY_Page_Down) - (key == GDK_KEY_Page_Up)) +
         (gint64) self->rows->rows.len * ((key == GDK_KEY_End) - (key == GDK_KEY_Home));
}

static gboolean
on_key (StalForestArea *self, guint key, guint code, GdkModifierType modifiers)
{
  if (!self->rows || self->rows->rows.len == 0 || modifiers & (GDK_CONTROL_MASK | GDK_ALT_MASK))
    return FALSE;
  guint32 row = get_selected (self);
  gint64 step = get_step (self, key);
  gint64 target = (row == STAL_NONE ? -1 : (gint64) row) + step;

  if (step != 0)
    select_row (self, (guint32) CLAMP (target, 0, (gint64) self->rows->rows.len - 1));
  else if (row != STAL_NONE && (key == GDK_KEY_Left || key == GDK_KEY_Right))
    step_sideways (self, row, key == GDK_KEY_Right);
  else if (row != STAL_NONE && (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter))
    activate (self, row);
  else
    return FALSE;
  return TRUE;
}

static GMenuModel *
get_menu (GtkWidget *widget, graphene_point_t *point)
{
  StalForestArea *self = STAL_FOREST_AREA (widget);
  gboolean from_keyboard = point->x < 0;
  guint32 row = from_keyboard ? get_selected (self) : pick (self, point->y);

  if (row == STAL_NONE)
    return NULL;
  StalForestScene scene = get_scene (self);
  StalRect expander = stal_forest_get_expander (&scene, row);
  if (from_keyboard)
    *point = GRAPHENE_POINT_INIT (
        (float) (expander.x + expander.width),
        (float) CLAMP (expander.y + expander.height, 0, gtk_widget_get_height (widget)));
  gtk_widget_grab_focus (widget);
  select_row (self, row);
  const StalForestNode *node = stal_forest_rows_get_node (self->rows, row);
  return G_MENU_MODEL (node->n_members > 0
                           ? stal_task_group_menu_new (self->rows->forest->trace, node->name,
                                                       node->life, node->first_child)
                           : stal_task_menu_new (stal_canvas_area_get_document (self), self->task));
}

static void
finalize (GObject *object)
{
  g_clear_pointer (&STAL_FOREST_AREA (object)->rows, stal_forest_rows_free);
  stal_expansion_free (STAL_FOREST_AREA (object)->expansion);
  G_OBJECT_CLASS (stal_forest_area_parent_class)->finalize (object);
}

static void
stal_forest_area_class_init (StalForestAreaClass *class)
{
  G_OBJECT_CLASS (class)->finalize = finalize;
  class->parent_class.paint = paint;
  class->parent_class.lay_out = lay_out;
  class->parent_class.describe = describe;
  class->parent_class.changed = changed;
}

static void
stal_forest_area_init (StalForestArea *self)
{
  GtkGesture *click = gtk_gesture_click_new ();
  GtkEventController *keys = gtk_event_controller_key_new ();

  self->expansion = g_new0 (StalExpansion, 1);
  g_signal_connect_swapped (click, "pressed", G_CALLBACK (on_pressed), self);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key), self);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (click));
  gtk_widget_add_controller (GTK_WIDGET (self), keys);
  stal_context_menu_attach (GTK_WIDGET (self), get_menu, TRUE);
}

/* Returns the scrolled window around it. */
static GtkWidget *
forest_area_new (StalDocument *document)
{
  /* changed() asks for the jobs, once it knows whether they must reveal the task. */
  static const StalQuerySpec query = {
    0, build_rows, free_result, show_rows, capture, free_request
  };
  StalForestArea *self = stal_canvas_area_new (STAL_TYPE_FOREST_AREA, document, _ ("Task Forest"));

  self->cursor = self->task = stal_document_get_state (document)->task;
  self->reveal = self->task != STAL_NONE;
  self->query = stal_query_attach (GTK_WIDGET (self), document, &query);
  return stal_canvas_area_wrap (self);
}

/* The list of actors */

static StalTable *
build_table (const StalJob *job, guint64 subject)
{
  return stal_actor_table_new (job->trace, &job->state->selection, job->cancellable);
}

static void
on_picked (StalTableView *view, guint row)
{
  StalActorId actor = stal_table_view_get_info (view, row).key;

  gtk_widget_activate_action (GTK_WIDGET (view), "win.select-actor", "u", actor);
}

static GtkWidget *
new_actor_view (StalDocument *document)
{
  StalTableView *view = g_object_new (STAL_TYPE_TABLE_VIEW, NULL);

  stal_table_view_describe (view, _ ("Actor Summary"),
                            _ ("No task ran on an actor or queued for one in this range. Press Esc "
                               "to widen the selection."));
  stal_table_view_follow (view, document, STAL_CHANGE_RANGE | STAL_CHANGE_TRACKS, build_table);
  g_signal_connect (view, "picked", G_CALLBACK (on_picked), NULL);
  g_signal_connect (view, "activated", G_CALLBACK (on_picked), NULL);
  return GTK_WIDGET (view);
}

/* The page */

#define STAL_TYPE_TASKS_PAGE (stal_tasks_page_get_type ())
G_DECLARE_FINAL_TYPE (StalTasksPage, stal_tasks_page, STAL, TASKS_PAGE, AdwBin)

struct _StalTasksPage
{
  AdwBin parent_instance;
  GtkBox *bar;
  GtkStack *views;
};

G_DEFINE_FINAL_TYPE (StalTasksPage, stal_tasks_page, ADW_TYPE_BIN)

static void
show_view (StalTasksPage *self, GVariant *name)
{
  GtkWidget *view = gtk_stack_get_child_by_name (self->views, g_variant_get_string (name, NULL));

  if (view)
    gtk_stack_set_visible_child (self->views, view);
}

static void
show_controls (GtkWidget *controls)
{
  gtk_widget_set_visible (controls, TRUE);
}

static void
hide_controls (GtkWidget *controls)
{
  gtk_widget_set_visible (controls, FALSE);
}

/* The @controls of a view are in the page's bar while it shows. */
static void
add_controls (StalTasksPage *self, GtkWidget *view, GtkWidget *controls)
{
  g_signal_connect_object (view, "map", G_CALLBACK (show_controls), controls, G_CONNECT_SWAPPED);
  g_signal_connect_object (view, "unmap", G_CALLBACK (hide_controls), controls, G_CONNECT_SWAPPED);
  gtk_widget_set_visible (controls, gtk_stack_get_visible_child (self->views) == view);
  gtk_box_append (self->bar, controls);
}

static void
stal_tasks_page_class_init (StalTasksPageClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  gtk_widget_class_set_template_from_resource (widget_class, STAL_RESOURCE ("tasks-page.ui"));
  gtk_widget_class_bind_template_child (widget_class, StalTasksPage, bar);
  gtk_widget_class_bind_template_child (widget_class, StalTasksPage, views);
}

static void
stal_tasks_page_init (StalTasksPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  stal_actions_install_for_page (GTK_WIDGET (self), "tasks-view", G_VARIANT_TYPE_STRING,
                                 G_CALLBACK (show_view));
}

GtkWidget *
stal_tasks_page_new (StalDocument *document)
{
  const StalTrace *trace = stal_document_get_trace (document);

  if (trace->tasks.len == 0)
    return stal_path_view_new_advice ();
  StalTasksPage *self = g_object_new (STAL_TYPE_TASKS_PAGE, NULL);
  GtkWidget *summary = stal_summary_view_new (document);
  GtkWidget *path_controls = NULL;
  GtkWidget *path = stal_trace_has_wakers (trace) ? stal_path_view_new (document, &path_controls)
                                                  : stal_path_view_new_advice ();

  gtk_stack_add_titled (self->views, summary, "summary", _ ("Summary"));
  gtk_stack_add_titled (self->views, forest_area_new (document), "forest", _ ("Forest"));
  gtk_stack_add_titled (self->views, path, "critical-path", _ ("Critical Path"));
  if (trace->actors.len > 0)
    gtk_stack_add_titled (self->views, new_actor_view (document), "actors", _ ("Actors"));
  add_controls (self, summary, stal_summary_view_get_controls (STAL_SUMMARY_VIEW (summary)));
  if (path_controls)
    add_controls (self, path, path_controls);
  return GTK_WIDGET (self);
}
