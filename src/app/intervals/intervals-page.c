#include "app/pages/pages.h"

#include "app/resources.h"
#include "app/tasks/menus.h"
#include "app/widgets/canvas-area.h"
#include "app/widgets/menu.h"
#include "app/widgets/table-follow.h"
#include "app/widgets/text-zoom.h"
#include "base/i18n.h"
#include "render/histogram.h"
#include "view/intervals/tables.h"

#define DEPENDS_ON (STAL_CHANGE_RANGE | STAL_CHANGE_TRACKS)

/* The histogram as a widget */

#define STAL_TYPE_HISTOGRAM_AREA (stal_histogram_area_get_type ())
G_DECLARE_FINAL_TYPE (StalHistogramArea, stal_histogram_area, STAL, HISTOGRAM_AREA, StalCanvasArea)

struct _StalHistogramArea
{
  StalCanvasArea parent_instance;
  StalHistogram histogram;
};

G_DEFINE_FINAL_TYPE (StalHistogramArea, stal_histogram_area, STAL_TYPE_CANVAS_AREA)

static double
lay_out (StalCanvasArea *area, double width)
{
  return STAL_HISTOGRAM_HEIGHT;
}

static void
paint (StalCanvasArea *area, StalCanvas *canvas)
{
  stal_histogram_paint (&STAL_HISTOGRAM_AREA (area)->histogram, canvas);
}

/* The bar at @x if it holds an interval, or -1. */
static int
pick (StalHistogramArea *self, double x)
{
  int bar = stal_histogram_pick (x, gtk_widget_get_width (GTK_WIDGET (self)));

  return bar >= 0 && self->histogram.counts[bar] > 0 ? bar : -1;
}

static char *
describe (StalCanvasArea *area, double x, double y)
{
  int bar = pick (STAL_HISTOGRAM_AREA (area), x);

  return bar < 0 ? NULL : stal_histogram_describe (&STAL_HISTOGRAM_AREA (area)->histogram, bar);
}

static void
stal_histogram_area_class_init (StalHistogramAreaClass *class)
{
  class->parent_class.lay_out = lay_out;
  class->parent_class.paint = paint;
  class->parent_class.describe = describe;
}

static void
stal_histogram_area_init (StalHistogramArea *self)
{
  gtk_widget_set_size_request (GTK_WIDGET (self), -1, STAL_HISTOGRAM_HEIGHT);
}

/* The page */

#define STAL_TYPE_INTERVALS_PAGE (stal_intervals_page_get_type ())
G_DECLARE_FINAL_TYPE (StalIntervalsPage, stal_intervals_page, STAL, INTERVALS_PAGE, AdwBin)

struct _StalIntervalsPage
{
  AdwBin parent_instance;
  StalTableView *names;
  StalTableView *list;
  GtkBox *details;
  GtkWidget *keep_bar;
  GtkMenuButton *keep_button;
  StalHistogramArea *histogram;
  StalDocument *document;
  StalQuery *query;
  guint32 group; /* the picked name, or STAL_NONE */
};

G_DEFINE_FINAL_TYPE (StalIntervalsPage, stal_intervals_page, ADW_TYPE_BIN)

typedef struct
{
  guint32 group;
  StalSort names_sort;
  StalSort list_sort;
} Request;

typedef struct
{
  guint32 group;
  StalTable *names;
  StalTable *list;
  StalHistogram histogram;
} Result;

static gpointer
capture (GtkWidget *owner)
{
  StalIntervalsPage *self = STAL_INTERVALS_PAGE (owner);
  Request request = { self->group, stal_table_view_get_sort (self->names),
                      stal_table_view_get_sort (self->list) };

  return g_memdup2 (&request, sizeof request);
}

/* The group of the selected interval, or STAL_NONE. */
static guint32
find_selected_group (const StalJob *job, const StalIntervalIndex *index)
{
  StalSliceRef slice = job->state->slice;

  for (guint32 group = 0; group < index->groups.len && slice.lane != STAL_NONE; group++)
    for (guint32 i = index->groups.data[group].first; i < index->groups.data[group].end; i++)
      if (index->intervals.data[i].slice.lane == slice.lane &&
          index->intervals.data[i].slice.index == slice.index)
        return group;
  return STAL_NONE;
}

/* Until a name is picked, that of the selected interval is listed, or else the first. */
static gpointer
build_tables (const StalJob *job)
{
  const Request *request = job->input;
  const StalIntervalIndex *index = stal_profile_cache_get_intervals (job->profiles);
  Result result = { request->group, stal_interval_table_new (index, &job->state->selection, NULL) };

  stal_table_sort (result.names, request->names_sort);
  stal_table_index (result.names);
  if (result.group == STAL_NONE)
    result.group = find_selected_group (job, index);
  if (result.group == STAL_NONE && result.names->n_rows > 0)
    result.group = stal_table_get_info (result.names, 0).key;
  StalIds positions = stal_interval_index_list (
      index, &job->state->selection, &(StalIds){ &result.group, result.group != STAL_NONE });
  result.histogram = stal_histogram_compute (index, &positions);
  result.list = stal_interval_list_new (index, positions, FALSE);
  /* The list is slowest first already, and may have millions of rows. */
  if (request->list_sort.column != STAL_INTERVAL_LIST_SORT.column || !request->list_sort.descending)
    stal_table_sort (result.list, request->list_sort);
  stal_table_index (result.list);
  return g_memdup2 (&result, sizeof result);
}

static void
free_result (gpointer data)
{
  Result *result = data;

  g_clear_pointer (&result->names, stal_table_free);
  g_clear_pointer (&result->list, stal_table_free);
  g_free (result);
}

static void
show_tables (GtkWidget *owner, gpointer data)
{
  StalIntervalsPage *self = STAL_INTERVALS_PAGE (owner);
  Result *result = data;

  stal_table_view_set_table (self->names, g_steal_pointer (&result->names));
  stal_table_view_set_table (self->list, g_steal_pointer (&result->list));
  if (self->group == STAL_NONE && result->group != STAL_NONE)
    stal_table_view_select (self->names, self->group = result->group);
  gtk_widget_set_sensitive (GTK_WIDGET (self->keep_button),
                            stal_table_view_get_selected (self->names) >= 0);
  self->histogram->histogram = result->histogram;
  stal_canvas_area_repaint (self->histogram);
  free_result (result);
}

static void
rebuild (StalIntervalsPage *self)
{
  if (self->query)
    stal_query_invalidate (self->query);
}

/* A link on another page may have selected an interval of another name. */
static void
on_changed (StalIntervalsPage *self, StalChange change)
{
  StalLaneId lane = stal_document_get_state (self->document)->slice.lane;

  if (!(change & STAL_CHANGE_INSPECTED) || gtk_widget_get_mapped (GTK_WIDGET (self)) ||
      lane == STAL_NONE ||
      stal_document_get_trace (self->document)->lanes.data[lane].role != STAL_LANE_INTERVALS)
    return;
  self->group = STAL_NONE;
  rebuild (self);
}

static void
on_name_picked (StalIntervalsPage *self, guint row)
{
  self->group = stal_table_view_get_info (self->names, row).key;
  rebuild (self);
}

static void
append_keep_item (GMenu *menu, const char *label, const StalIntervalGroup *group, double percent)
{
  stal_menu_append (menu, label, "win.keep-inside",
                    g_variant_new ("(ssd)", group->name, group->source, percent));
}

static GMenuModel *
keep_menu_new (StalIntervalsPage *self, gsize row)
{
  const StalTable *table = stal_table_view_get_table (self->names);
  const StalIntervalGroup *group = stal_interval_table_get_group (table, row);
  guint32 count = stal_interval_table_get_figures (table, row)->count;
  GMenu *inside = g_menu_new ();

  stal_menu_append_about (inside, _ ("Every “%s”"),
                          stal_trace_translate (table->trace, group->name), "win.keep-inside",
                          g_variant_new ("(ssd)", group->name, group->source, 100.0));
  if (count > 10)
    append_keep_item (inside, _ ("The Slowest T_enth"), group, 10);
  if (count > 100)
    append_keep_item (inside, _ ("The Slowest _Hundredth"), group, 1);
  stal_menu_append_about (inside, _ ("All of “%s”"),
                          stal_trace_translate (table->trace, group->source), "win.keep-inside",
                          g_variant_new ("(ssd)", "", group->source, 100.0));
  return G_MENU_MODEL (inside);
}

static GMenuModel *
on_name_menu (StalIntervalsPage *self, guint row)
{
  const StalTable *table = stal_table_view_get_table (self->names);
  g_autoptr (GMenuModel) inside = keep_menu_new (self, row);
  GMenu *menu = g_menu_new ();

  if (table->trace->measures.len > 0)
    g_menu_append_section (menu, _ ("Keep Only Samples Inside"), inside);
  stal_menu_append_copy_name (stal_menu_add_section (menu),
                              stal_interval_table_get_group (table, row)->name);
  return G_MENU_MODEL (menu);
}

static void
fill_keep_button (GtkMenuButton *button, gpointer self)
{
  gssize row = stal_table_view_get_selected (STAL_INTERVALS_PAGE (self)->names);
  g_autoptr (GMenuModel) menu = row < 0 ? NULL : keep_menu_new (self, (gsize) row);

  gtk_menu_button_set_menu_model (button, menu);
}

static StalSliceRef
get_slice (StalIntervalsPage *self, guint row)
{
  return stal_interval_list_get_slice (stal_table_view_get_table (self->list), row);
}

static void
on_interval_picked (StalIntervalsPage *self, guint row)
{
  StalSliceRef slice = get_slice (self, row);

  gtk_widget_activate_action (GTK_WIDGET (self), "win.reveal-slice", "(uu)", slice.lane,
                              slice.index);
}

static GMenuModel *
on_interval_menu (StalIntervalsPage *self, guint row)
{
  GMenu *menu = g_menu_new ();

  stal_slice_menu_append (menu, stal_document_get_trace (self->document), get_slice (self, row));
  return G_MENU_MODEL (menu);
}

static void
on_bar_clicked (StalIntervalsPage *self, int n_presses, double x, double y)
{
  const StalTable *list = stal_table_view_get_table (self->list);
  int bar = pick (self->histogram, x);
  gssize row = bar < 0 ? -1 : stal_table_find (list, self->histogram->histogram.slowest[bar]);

  if (row < 0)
    return;
  stal_table_view_select (self->list, self->histogram->histogram.slowest[bar]);
  on_interval_picked (self, (guint) row);
}

static void
stal_intervals_page_class_init (StalIntervalsPageClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  g_type_ensure (STAL_TYPE_TABLE_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, STAL_RESOURCE ("intervals-page.ui"));
  gtk_widget_class_bind_template_child (widget_class, StalIntervalsPage, names);
  gtk_widget_class_bind_template_child (widget_class, StalIntervalsPage, list);
  gtk_widget_class_bind_template_child (widget_class, StalIntervalsPage, details);
  gtk_widget_class_bind_template_child (widget_class, StalIntervalsPage, keep_bar);
  gtk_widget_class_bind_template_child (widget_class, StalIntervalsPage, keep_button);
  gtk_widget_class_bind_template_callback (widget_class, rebuild);
  gtk_widget_class_bind_template_callback (widget_class, on_name_picked);
  gtk_widget_class_bind_template_callback (widget_class, on_name_menu);
  gtk_widget_class_bind_template_callback (widget_class, on_interval_picked);
  gtk_widget_class_bind_template_callback (widget_class, on_interval_menu);
}

static void
stal_intervals_page_init (StalIntervalsPage *self)
{
  self->group = STAL_NONE;
  gtk_widget_init_template (GTK_WIDGET (self));
  stal_table_view_describe (
      self->names, _ ("Intervals by Name"),
      _ ("No interval lies in this range and these tracks. Press Esc to widen the selection."));
  stal_table_view_describe (self->list, _ ("Intervals of the Name"),
                            _ ("None of them is selected."));
  gtk_menu_button_set_create_popup_func (self->keep_button, fill_keep_button, self, NULL);
  stal_table_view_set_sort (self->names, STAL_INTERVAL_TABLE_SORT);
  stal_table_view_set_sort (self->list, STAL_INTERVAL_LIST_SORT);
}

GtkWidget *
stal_intervals_page_new (StalDocument *document)
{
  static const StalQuerySpec query = { DEPENDS_ON,  build_tables, free_result,
                                       show_tables, capture,      g_free };
  StalIntervalsPage *self = g_object_new (STAL_TYPE_INTERVALS_PAGE, NULL);
  GtkGesture *click = gtk_gesture_click_new ();

  self->document = stal_document_hold (document, self);
  self->histogram = stal_canvas_area_new (STAL_TYPE_HISTOGRAM_AREA, document, _ ("Histogram"));
  gtk_widget_set_focusable (GTK_WIDGET (self->histogram), FALSE);
  g_signal_connect_swapped (click, "pressed", G_CALLBACK (on_bar_clicked), self);
  gtk_widget_add_controller (GTK_WIDGET (self->histogram), GTK_EVENT_CONTROLLER (click));
  gtk_box_prepend (self->details, stal_text_zoom_new (GTK_WIDGET (self->histogram)));
  gtk_widget_set_visible (self->keep_bar, stal_document_get_trace (document)->measures.len > 0);
  stal_document_observe (document, self, G_CALLBACK (on_changed));
  self->query = stal_query_attach (GTK_WIDGET (self), document, &query);
  return GTK_WIDGET (self);
}
