#include "app/timeline/timeline.h"

#include "analysis/search.h"
#include "app/query.h"
#include "app/resources.h"
#include "app/shortcuts.h"
#include "app/timeline/time-area.h"
#include "app/timeline/track-area.h"
#include "app/widgets/canvas-area.h"
#include "app/widgets/text-zoom.h"
#include "base/i18n.h"
#include "render/timeline/overview.h"
#include "render/timeline/ruler.h"
#include "render/timeline/tracks.h"
#include "view/track-layout.h"

/* The strip with the whole trace. Pressing or dragging in it moves the viewport there. */

#define STAL_TYPE_OVERVIEW_AREA (stal_overview_area_get_type ())
G_DECLARE_FINAL_TYPE (StalOverviewArea, stal_overview_area, STAL, OVERVIEW_AREA, StalCanvasArea)

struct _StalOverviewArea
{
  StalCanvasArea parent_instance;
};

G_DEFINE_FINAL_TYPE (StalOverviewArea, stal_overview_area, STAL_TYPE_CANVAS_AREA)

static void
paint_overview (StalCanvasArea *area, StalCanvas *canvas)
{
  StalScene scene = stal_time_area_get_scene (area);

  stal_overview_paint (&scene, canvas, 0);
}

static void
on_overview_changed (StalCanvasArea *area, StalChange change)
{
  if (change & (STAL_CHANGE_VIEWPORT | STAL_CHANGE_RANGE))
    stal_canvas_area_repaint (area);
}

static void
on_overview_drag (GtkGestureDrag *gesture, double unused_x, double unused_y, GtkWidget *self)
{
  StalScene scene = stal_time_area_get_scene (self);
  StalViewport whole = stal_viewport_fit (scene.trace->duration_ns);
  double x;
  double y;

  if (!gtk_gesture_get_point (
          GTK_GESTURE (gesture),
          gtk_gesture_single_get_current_sequence (GTK_GESTURE_SINGLE (gesture)), &x, &y))
    return;
  gint64 time = stal_viewport_get_time (&whole, stal_scene_get_position (&scene, x));
  gtk_widget_activate_action (self, "win.pan", "d",
                              stal_viewport_get_position (&scene.state->viewport, time) - 0.5);
}

static void
stal_overview_area_class_init (StalOverviewAreaClass *class)
{
  STAL_CANVAS_AREA_CLASS (class)->paint = paint_overview;
  STAL_CANVAS_AREA_CLASS (class)->changed = on_overview_changed;
}

static void
stal_overview_area_init (StalOverviewArea *self)
{
  GtkGesture *drag = gtk_gesture_drag_new ();

  g_signal_connect (drag, "drag-begin", G_CALLBACK (on_overview_drag), self);
  g_signal_connect (drag, "drag-update", G_CALLBACK (on_overview_drag), self);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (drag));
}

#define MOST_PINNED_SHARE 0.5
#define MOST_GROWN_SHARE 0.5
#define PIN_SEPARATOR_HEIGHT 4

typedef struct
{
  guint8 *matches;
  StalIds flows;
  guint8 *categories;
} Highlights;

struct _StalTimeline
{
  GtkBox parent_instance;
  GtkBox *axes;
  GtkEditable *filter_entry;
  GtkWidget *matching_button;
  GtkWidget *hidden_button;
  GtkScrolledWindow *track_scroller;
  GtkScrolledWindow *pin_scroller;
  GtkWidget *pin_box;

  GtkWidget *overview;
  GtkWidget *ruler;
  StalTrackArea *tracks;
  StalTrackArea *pins;
  StalUsage *usage;
  gboolean is_usage_outdated; /* it is of the trace without its lines */
  Highlights *highlights;
  StalQuery *path_query;
  gboolean wants_path; /* it was pinned when the query last ran */
  StalScene shared;    /* lends those to the canvases, and owns its path */
  double full_height;  /* at the last change of layout */
};

G_DEFINE_FINAL_TYPE (StalTimeline, stal_timeline, GTK_TYPE_BOX)

static void
repaint (StalTimeline *self)
{
  stal_canvas_area_repaint (self->overview);
  stal_canvas_area_repaint (self->tracks);
  stal_canvas_area_repaint (self->pins);
}

static gpointer
capture_usage (GtkWidget *owner)
{
  StalTimeline *self = STAL_TIMELINE (owner);

  return self->usage && !self->is_usage_outdated ? stal_usage_ref (self->usage) : NULL;
}

static gpointer
build_usage (const StalJob *job)
{
  g_autofree guint8 *matches =
      stal_search_dup_matches (job->trace, job->state->search, job->state->search_is_regex);

  return stal_usage_new (job->trace, stal_track_layout_get_measure (job->trace, job->state),
                         &job->state->operations, job->state->function, matches, job->input);
}

static void
show_usage (GtkWidget *owner, gpointer usage)
{
  StalTimeline *self = STAL_TIMELINE (owner);

  g_clear_pointer (&self->usage, stal_usage_unref);
  self->shared.usage = self->usage = usage;
  self->is_usage_outdated = FALSE;
  repaint (self);
}

static gpointer
find_highlights (const StalJob *job)
{
  Highlights found = { stal_search_dup_matches (job->trace, job->state->search,
                                                job->state->search_is_regex),
                       stal_flow_arrows_find (job->trace, job->state->slice),
                       stal_operations_dup_categories (&job->state->operations, job->trace) };

  return g_memdup2 (&found, sizeof found);
}

static void
free_highlights (gpointer highlights)
{
  g_free (((Highlights *) highlights)->matches);
  stal_array_clear (&((Highlights *) highlights)->flows);
  g_free (((Highlights *) highlights)->categories);
  g_free (highlights);
}

static void
show_highlights (GtkWidget *owner, gpointer highlights)
{
  StalTimeline *self = STAL_TIMELINE (owner);

  g_clear_pointer (&self->highlights, free_highlights);
  self->highlights = highlights;
  self->shared.matches = highlights ? self->highlights->matches : NULL;
  self->shared.flows = highlights ? self->highlights->flows : (StalIds){ 0 };
  self->shared.categories = highlights ? self->highlights->categories : NULL;
  repaint (self);
}

/* The result is a box, since a query takes NULL for cancelled. */
static gpointer
find_path (const StalJob *job)
{
  const StalCriticalPath *path = stal_track_layout_dup_pinned_path (job->trace, job->state);

  return g_memdup2 (&path, sizeof (gpointer));
}

static void
free_path (gpointer box)
{
  g_clear_pointer ((const StalCriticalPath **) box, stal_critical_path_unref);
  g_free (box);
}

static void
show_path (GtkWidget *owner, gpointer box)
{
  StalTimeline *self = STAL_TIMELINE (owner);

  g_clear_pointer (&self->shared.path, stal_critical_path_unref);
  self->shared.path = g_steal_pointer ((const StalCriticalPath **) box);
  free_path (box);
  repaint (self);
}

static void
on_trace_changed (StalTimeline *self, StalChange change)
{
  if (!(change & STAL_CHANGE_TRACE))
    return;
  self->is_usage_outdated = TRUE;
  show_highlights (GTK_WIDGET (self), NULL);
}

/* A pinned or expanded track should not push the others out of a timeline that is still small. */
static void
make_room (StalTimeline *self)
{
  GtkWidget *paned = gtk_widget_get_ancestor (GTK_WIDGET (self), GTK_TYPE_PANED);
  double full_height = stal_timeline_get_full_height (self);
  int wanted =
      paned ? (int) MIN (full_height, gtk_widget_get_height (paned) * MOST_GROWN_SHARE) : 0;

  if (full_height > self->full_height && wanted > gtk_widget_get_height (GTK_WIDGET (self)))
    gtk_paned_set_position (GTK_PANED (paned), wanted);
  self->full_height = full_height;
}

static void
describe_axes (StalTimeline *self, const StalViewState *state)
{
  g_autofree char *shown = stal_time_area_describe_viewport (&state->viewport);
  g_autofree char *range = stal_time_area_describe_range (state->selection.range);

  stal_canvas_area_set_description (self->overview, shown);
  stal_canvas_area_set_description (self->ruler, range);
}

static gboolean
focus_tracks (GtkWidget *self, GVariant *arguments, gpointer data)
{
  return gtk_widget_grab_focus (GTK_WIDGET (STAL_TIMELINE (self)->tracks));
}

static void
on_filter_changed (GtkEditable *entry)
{
  gtk_widget_activate_action (GTK_WIDGET (entry), "win.filter-tracks", "s",
                              gtk_editable_get_text (entry));
}

/* The entry empties itself first, which must not reach the state that owns @filter. */
static void
show_filter (StalTimeline *self, const char *filter)
{
  if (g_str_equal (gtk_editable_get_text (self->filter_entry), filter))
    return;
  g_signal_handlers_block_by_func (self->filter_entry, on_filter_changed, self);
  gtk_editable_set_text (self->filter_entry, filter);
  g_signal_handlers_unblock_by_func (self->filter_entry, on_filter_changed, self);
}

static void
on_changed (StalTimeline *self, StalChange change, StalDocument *document)
{
  const StalViewState *state = stal_document_get_state (document);
  const char *filter = state->track_filter ? state->track_filter : "";
  int most = MAX ((int) (gtk_widget_get_height (GTK_WIDGET (self)) * MOST_PINNED_SHARE), 40);

  if (change & (STAL_CHANGE_VIEWPORT | STAL_CHANGE_RANGE))
    describe_axes (self, state);
  if (!(change & (STAL_CHANGE_LAYOUT | STAL_CHANGE_MEASURE)))
    return;
  gboolean wants_path =
      stal_ids_find (&state->pinned_tracks,
                     stal_track_layout_get_path_pin (stal_document_get_trace (document))) >= 0;
  if (wants_path != self->wants_path && self->path_query)
    stal_query_invalidate (self->path_query);
  self->wants_path = wants_path;
  gtk_widget_set_visible (self->pin_box, state->pinned_tracks.len > 0);
  gtk_scrolled_window_set_min_content_height (
      self->pin_scroller, (int) MIN (stal_track_area_get_content_height (self->pins), most));
  make_room (self);
  gtk_widget_set_visible (self->hidden_button, state->hidden_tracks.len > 0);
  gtk_widget_set_visible (self->matching_button, *filter != 0);
  show_filter (self, filter);
}

static void
on_filter_activated (GtkWidget *entry)
{
  gtk_widget_activate_action (entry, "win.select-matching-tracks", NULL);
}

static void
on_filter_stopped (StalTimeline *self)
{
  gtk_editable_set_text (self->filter_entry, "");
  gtk_widget_grab_focus (GTK_WIDGET (self->tracks));
}

static void
finalize (GObject *object)
{
  g_clear_pointer (&STAL_TIMELINE (object)->usage, stal_usage_unref);
  g_clear_pointer (&STAL_TIMELINE (object)->highlights, free_highlights);
  g_clear_pointer (&STAL_TIMELINE (object)->shared.path, stal_critical_path_unref);
  G_OBJECT_CLASS (stal_timeline_parent_class)->finalize (object);
}

static void
stal_timeline_class_init (StalTimelineClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = finalize;
  g_type_ensure (STAL_TYPE_TEXT_ZOOM);
  gtk_widget_class_set_template_from_resource (widget_class, STAL_RESOURCE ("timeline.ui"));
  gtk_widget_class_bind_template_child (widget_class, StalTimeline, axes);
  gtk_widget_class_bind_template_child (widget_class, StalTimeline, filter_entry);
  gtk_widget_class_bind_template_child (widget_class, StalTimeline, hidden_button);
  gtk_widget_class_bind_template_child (widget_class, StalTimeline, matching_button);
  gtk_widget_class_bind_template_child (widget_class, StalTimeline, track_scroller);
  gtk_widget_class_bind_template_child (widget_class, StalTimeline, pin_scroller);
  gtk_widget_class_bind_template_child (widget_class, StalTimeline, pin_box);
  gtk_widget_class_bind_template_callback (widget_class, on_filter_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_filter_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_filter_stopped);
}

static void
stal_timeline_init (StalTimeline *self)
{
  g_object_set_data (G_OBJECT (self), STAL_SHARED_SCENE, &self->shared);
  gtk_widget_init_template (GTK_WIDGET (self));
  stal_shortcuts_attach (GTK_WIDGET (self), GTK_SHORTCUT_SCOPE_MANAGED, "timeline",
                         gtk_callback_action_new (focus_tracks, NULL, NULL));
}

static GtkWidget *
add_axis (StalTimeline *self, GtkWidget *area, int height)
{
  gtk_widget_set_size_request (area, -1, height);
  gtk_widget_set_focusable (area, FALSE);
  gtk_box_append (self->axes, stal_text_zoom_new (area));
  return area;
}

GtkWidget *
stal_timeline_new (StalDocument *document)
{
  static const StalQuerySpec usage = {
    STAL_CHANGE_MEASURE | STAL_CHANGE_CALL_PATH | STAL_CHANGE_OPERATIONS | STAL_CHANGE_SEARCH,
    build_usage,
    (GDestroyNotify) stal_usage_unref,
    show_usage,
    capture_usage,
    (GDestroyNotify) stal_usage_unref,
  };
  static const StalQuerySpec highlights = { STAL_CHANGE_SEARCH | STAL_CHANGE_INSPECTED |
                                                STAL_CHANGE_OPERATIONS,
                                            find_highlights, free_highlights, show_highlights };
  static const StalQuerySpec path = { STAL_CHANGE_MEASURE, find_path, free_path, show_path };
  StalTimeline *self = g_object_new (STAL_TYPE_TIMELINE, NULL);

  self->overview =
      add_axis (self, stal_canvas_area_new (STAL_TYPE_OVERVIEW_AREA, document, _ ("Overview")),
                STAL_OVERVIEW_HEIGHT);
  self->ruler = add_axis (self, stal_canvas_area_new (STAL_TYPE_TIME_AREA, document, _ ("Ruler")),
                          STAL_RULER_HEIGHT);
  self->tracks = stal_track_area_new (document, FALSE);
  self->pins = stal_track_area_new (document, TRUE);
  gtk_scrolled_window_set_child (self->track_scroller, GTK_WIDGET (self->tracks));
  gtk_scrolled_window_set_child (self->pin_scroller, GTK_WIDGET (self->pins));
  /* After the areas, which have laid themselves out by the time this hears of a change. */
  stal_document_observe (document, self, G_CALLBACK (on_changed));
  on_changed (self, STAL_CHANGE_ALL, document);
  if (stal_document_get_trace (document)->samples.len > 0)
    /* This comes before the queries, which start at the same change. */
    stal_document_observe (document, self, G_CALLBACK (on_trace_changed));
  stal_query_attach (GTK_WIDGET (self), document, &usage);
  stal_query_attach (GTK_WIDGET (self), document, &highlights);
  if (stal_trace_has_wakers (stal_document_get_trace (document)))
    self->path_query = stal_query_attach (GTK_WIDGET (self), document, &path);
  return GTK_WIDGET (self);
}

double
stal_timeline_get_full_height (StalTimeline *self)
{
  double pins = stal_track_area_get_content_height (self->pins);

  return (STAL_OVERVIEW_HEIGHT + STAL_RULER_HEIGHT +
          stal_track_area_get_content_height (self->tracks) +
          (pins > 0 ? pins + PIN_SEPARATOR_HEIGHT : 0)) *
         stal_text_zoom_get_factor (GTK_WIDGET (self));
}

const StalIds *
stal_timeline_get_flows (StalTimeline *self)
{
  return &self->shared.flows;
}
