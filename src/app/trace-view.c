#include "app/trace-view.h"

#include "analysis/profile/totals.h"
#include "app/filter-bar.h"
#include "app/inspector/inspector.h"
#include "app/pages/pages.h"
#include "app/query.h"
#include "app/resources.h"
#include "app/search-bar.h"
#include "app/settings.h"
#include "app/shortcuts.h"
#include "app/source/editor.h"
#include "app/source/source-page.h"
#include "app/symbols/notice-bar.h"
#include "app/timeline/timeline.h"
#include "app/widgets/page-switcher.h"
#include "base/i18n.h"

/* The most that the timeline takes at first, and the least, as shares of the height. */
#define MOST_TIMELINE_SHARE 0.48
#define LEAST_TIMELINE_SHARE 0.2

/* The pages, in the order of their tabs */

typedef struct
{
  const char *name;  /* what the action "page" takes */
  const char *title; /* marked for translation */
  gboolean (*is_offered) (const StalTrace *trace);
  GtkWidget *(*create) (StalDocument *document);
  /* Marked for translation. Only for a page that ignores the measure and the operations, to say so.
   */
  const char *filter_note;
} PageInfo;

static gboolean
is_always_offered (const StalTrace *trace)
{
  return TRUE;
}

static gboolean
has_stacks (const StalTrace *trace)
{
  return trace->measures.len > 0;
}

static gboolean
has_libraries (const StalTrace *trace)
{
  return has_stacks (trace) && trace->libraries.len > 0;
}

static gboolean
has_tables (const StalTrace *trace)
{
  return trace->raw_tables != NULL;
}

/* Without samples, the tasks come before the other pages. */
static gboolean
has_tasks_without_samples (const StalTrace *trace)
{
  return trace->tasks.len > 0 && trace->n_samples == 0;
}

/* For threads that have states but no wakers, the page says how to record those. */
static gboolean
has_tasks_later (const StalTrace *trace)
{
  return trace->tasks.len > 0 ? trace->n_samples > 0 : trace->running_ns > 0;
}

static gboolean
has_only_intervals (const StalTrace *trace)
{
  return stal_trace_has_intervals (trace) && !has_stacks (trace);
}

static gboolean
has_intervals_and_stacks (const StalTrace *trace)
{
  return stal_trace_has_intervals (trace) && has_stacks (trace);
}

static gboolean
has_frames_first (const StalTrace *trace)
{
  STAL_ARRAY_FOREACH (frame, &trace->pipeline.frames)
    if (frame->displayed != STAL_NOT_DISPLAYED)
      return TRUE;
  return !stal_pipeline_is_empty (&trace->pipeline) && trace->n_samples == 0;
}

static gboolean
has_frames_later (const StalTrace *trace)
{
  return !stal_pipeline_is_empty (&trace->pipeline) && !has_frames_first (trace);
}

/* Ends with an entry that has no name. */
static const PageInfo page_infos[] = {
  { "findings", N_ ("Findings"), is_always_offered, stal_findings_page_new },
  { "allocations", N_ ("Allocations"), stal_trace_has_heap, stal_allocations_page_new,
    N_ ("The measure and the operations do not apply to allocations") },
  { "frames", N_ ("Frames"), has_frames_first, stal_frames_page_new },
  { "tasks", N_ ("Tasks"), has_tasks_without_samples, stal_tasks_page_new },
  { "intervals", N_ ("Intervals"), has_only_intervals, stal_intervals_page_new },
  { "call-tree", N_ ("Call Tree"), has_stacks, stal_call_tree_page_new },
  { "flame-graph", N_ ("Flame Graph"), has_stacks, stal_flame_page_new },
  { "top-functions", N_ ("Top Functions"), has_stacks, stal_top_functions_page_new },
  { "hotspots", N_ ("Hotspots"), stal_trace_can_rank_hotspots, stal_hotspots_page_new,
    N_ ("The measure and the operations do not apply to hotspots") },
  { "source", N_ ("Source"), stal_source_page_is_offered, stal_source_page_new },
  { "libraries", N_ ("Libraries"), has_libraries, stal_libraries_page_new },
  { "calls", N_ ("Calls"), stal_call_totals_are_available, stal_calls_page_new },
  { "tasks", N_ ("Tasks"), has_tasks_later, stal_tasks_page_new },
  { "intervals", N_ ("Intervals"), has_intervals_and_stacks, stal_intervals_page_new },
  { "frames", N_ ("Frames"), has_frames_later, stal_frames_page_new },
  { "tables", N_ ("Tables"), has_tables, stal_tables_page_new },
  { "compare", N_ ("Compare"), has_stacks, stal_compare_page_new },
  { NULL },
};

/* While there are too many tabs, the pages of the next of these groups share one. After the last,
 * eight tabs are left at most. */
static const StalPageGroup page_groups[] = {
  { { "top-functions", "libraries", "calls" } },           { { "intervals", "tables" } },
  { { "top-functions", "libraries", "calls", "source" } }, { { "tasks", "intervals", "tables" } },
  { { "frames", "tasks", "intervals", "tables" } },
};

/* The view */

struct _StalTraceView
{
  AdwBin parent_instance;
  GtkBox *content;
  GtkPaned *paned;
  GtkPaned *lower;
  GtkBox *details;
  GtkBox *page_bar;
  GtkOverlay *page_area;
  GtkStack *pages;
  GtkWidget *timeless_note;
  GtkWidget *filter_bar;
  GtkWidget *switcher;
  StalDocument *document;
  int fitted_height;
  int fitted_position;
};

G_DEFINE_FINAL_TYPE (StalTraceView, stal_trace_view, ADW_TYPE_BIN)

/* A page is built when it is first shown. */
static void
build_visible_page (StalTraceView *self)
{
  GtkWidget *bin = gtk_stack_get_visible_child (self->pages);

  if (!bin)
    return;
  const PageInfo *page = g_object_get_data (G_OBJECT (bin), "page");
  if (!adw_bin_get_child (ADW_BIN (bin)))
    adw_bin_set_child (ADW_BIN (bin), page->create (self->document));
  stal_filter_bar_set_note (STAL_FILTER_BAR (self->filter_bar),
                            page->filter_note ? _ (page->filter_note) : NULL);
}

static void
show_page (StalTraceView *self, GVariant *name)
{
  GtkWidget *page = gtk_stack_get_child_by_name (self->pages, g_variant_get_string (name, NULL));

  if (page)
    gtk_stack_set_visible_child (self->pages, page);
}

static void
go_to_source (StalTraceView *self, StalFunctionId function, StalLineId line)
{
  const StalTrace *trace = stal_document_get_trace (self->document);
  GtkWidget *bin = gtk_stack_get_child_by_name (self->pages, "source");

  if (function >= trace->functions.len || (line != STAL_NONE && line >= trace->lines.len))
    return;
  gtk_stack_set_visible_child (self->pages, bin);
  stal_source_page_show (STAL_SOURCE_PAGE (adw_bin_get_child (ADW_BIN (bin))), function, line);
  gtk_widget_grab_focus (GTK_WIDGET (self));
}

static void
show_source (StalTraceView *self, GVariant *function)
{
  go_to_source (self, g_variant_get_uint32 (function), STAL_NONE);
}

static void
show_line (StalTraceView *self, GVariant *place)
{
  guint32 function, line;

  g_variant_get (place, "(uu)", &function, &line);
  go_to_source (self, function, line);
}

static void
open_in_editor (StalTraceView *self, GVariant *function)
{
  if (g_variant_get_uint32 (function) < stal_document_get_trace (self->document)->functions.len)
    stal_editor_open_function (GTK_WIDGET (self), self->document, g_variant_get_uint32 (function));
}

static void
add_action (StalTraceView *self, GActionMap *actions, const char *name, const char *type,
            GCallback activate)
{
  g_autoptr (GSimpleAction) action = g_simple_action_new (name, G_VARIANT_TYPE (type));

  g_signal_connect_object (action, "activate", activate, self, G_CONNECT_SWAPPED);
  g_action_map_add_action (actions, G_ACTION (action));
}

static void
tell_page (GSimpleAction *action, GParamSpec *property, GtkStack *pages)
{
  const char *name = gtk_stack_get_visible_child_name (pages);

  g_simple_action_set_state (action, g_variant_new_string (name ? name : ""));
}

/* GTK's own search for the next focus passes over a page that has not been laid out yet.
 * An entry is no place to start, since it takes the plain keys, and nor is a divider. */
static GtkWidget *
find_focusable (GtkWidget *top)
{
  GtkWidget *widget = top;

  while (widget)
    {
      gboolean is_candidate = gtk_widget_get_visible (widget) && !GTK_IS_EDITABLE (widget);
      if (is_candidate && gtk_widget_get_focusable (widget) && !GTK_IS_PANED (widget))
        return widget;
      GtkWidget *next = is_candidate ? gtk_widget_get_first_child (widget) : NULL;
      for (; !next && widget != top; widget = gtk_widget_get_parent (widget))
        next = gtk_widget_get_next_sibling (widget);
      widget = next;
    }
  return NULL;
}

static gboolean
grab_focus (GtkWidget *widget)
{
  StalTraceView *self = STAL_TRACE_VIEW (widget);
  GtkWidget *page = gtk_stack_get_visible_child (self->pages);
  GtkWidget *content = page ? adw_bin_get_child (ADW_BIN (page)) : NULL;

  /* The Source page starts in its text, and not on the buttons above that. */
  if (STAL_IS_SOURCE_PAGE (content))
    return gtk_widget_grab_focus (content);
  GtkWidget *target = find_focusable (page ? page : GTK_WIDGET (self->paned));

  /* A list refuses the focus until it has rows. */
  if (target && !gtk_widget_grab_focus (target))
    gtk_root_set_focus (gtk_widget_get_root (widget), target);
  return target != NULL;
}

static void
show_tab (StalTraceView *self, GVariant *number)
{
  if (stal_page_switcher_show_tab (STAL_PAGE_SWITCHER (self->switcher),
                                   g_variant_get_uint32 (number) - 1))
    grab_focus (GTK_WIDGET (self));
}

/* In an entry these keys belong to its text, even when that has nothing to undo. */
static gboolean
on_history_key (GtkWidget *widget, GVariant *arguments, gpointer action)
{
  return !GTK_IS_EDITABLE (gtk_root_get_focus (gtk_widget_get_root (widget))) &&
         gtk_widget_activate_action (widget, action, NULL);
}

static void
add_history_key (StalTraceView *self, const char *action)
{
  stal_shortcuts_attach (GTK_WIDGET (self), GTK_SHORTCUT_SCOPE_MANAGED, action,
                         gtk_callback_action_new (on_history_key, (gpointer) action, NULL));
}

static void
add_inspector (StalTraceView *self, GActionMap *actions)
{
  GtkWidget *inspector = stal_inspector_new (self->document, actions);

  gtk_paned_set_end_child (self->lower, inspector);
  stal_settings_keep_inspector_width (self->lower);
  /* With no page but Findings, only the inspector can tell more about the timeline. */
  if (!gtk_widget_get_next_sibling (gtk_stack_get_child_by_name (self->pages, "findings")))
    g_action_change_state (g_action_map_lookup_action (actions, "inspector"),
                           g_variant_new_boolean (TRUE));
}

/* The timeline follows the window's height until something else moves the divider. */
static void
fit_timeline (StalTraceView *self)
{
  int height = gtk_widget_get_height (GTK_WIDGET (self));
  double wanted =
      stal_timeline_get_full_height (STAL_TIMELINE (gtk_paned_get_start_child (self->paned)));

  if (height == self->fitted_height)
    return;
  wanted = MIN (wanted, height * MOST_TIMELINE_SHARE);
  self->fitted_height = height;
  self->fitted_position = (int) MAX (wanted, height * LEAST_TIMELINE_SHARE);
  gtk_paned_set_position (self->paned, self->fitted_position);
}

static void
on_divider_moved (StalTraceView *self)
{
  if (self->fitted_height > 0 && gtk_widget_get_height (GTK_WIDGET (self)) == self->fitted_height &&
      gtk_paned_get_position (self->paned) != self->fitted_position)
    g_signal_handlers_disconnect_by_func (self->paned, fit_timeline, self);
}

static void
dispose (GObject *object)
{
  StalTraceView *self = STAL_TRACE_VIEW (object);

  if (self->document)
    g_signal_handlers_disconnect_by_data (self->pages, self);
  G_OBJECT_CLASS (stal_trace_view_parent_class)->dispose (object);
  g_clear_object (&self->document);
}

static void
stal_trace_view_class_init (StalTraceViewClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = dispose;
  widget_class->grab_focus = grab_focus;
  gtk_widget_class_set_template_from_resource (widget_class, STAL_RESOURCE ("trace-view.ui"));
  gtk_widget_class_bind_template_child (widget_class, StalTraceView, content);
  gtk_widget_class_bind_template_child (widget_class, StalTraceView, paned);
  gtk_widget_class_bind_template_child (widget_class, StalTraceView, lower);
  gtk_widget_class_bind_template_child (widget_class, StalTraceView, details);
  gtk_widget_class_bind_template_child (widget_class, StalTraceView, page_bar);
  gtk_widget_class_bind_template_child (widget_class, StalTraceView, page_area);
  gtk_widget_class_bind_template_child (widget_class, StalTraceView, pages);
  gtk_widget_class_bind_template_child (widget_class, StalTraceView, timeless_note);
}

static void
stal_trace_view_init (StalTraceView *self)
{
  GtkShortcutController *shortcuts = GTK_SHORTCUT_CONTROLLER (gtk_shortcut_controller_new ());

  gtk_widget_init_template (GTK_WIDGET (self));
  stal_query_add_busy_sign (self->page_area);
  gtk_shortcut_controller_set_scope (shortcuts, GTK_SHORTCUT_SCOPE_MANAGED);
  stal_shortcuts_install_plain (shortcuts);
  for (guint i = 0; i < STAL_MAX_TABS; i++)
    gtk_shortcut_controller_add_shortcut (
        shortcuts,
        gtk_shortcut_new_with_arguments (gtk_keyval_trigger_new (GDK_KEY_1 + i, GDK_ALT_MASK),
                                         gtk_named_action_new ("win.tab"), "u", i + 1));
  add_history_key (self, "win.undo");
  add_history_key (self, "win.redo");
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (shortcuts));
}

GtkWidget *
stal_trace_view_new (StalDocument *document, GActionMap *actions)
{
  StalTraceView *self = g_object_new (STAL_TYPE_TRACE_VIEW, NULL);
  const StalTrace *trace = stal_document_get_trace (document);
  g_autoptr (GSimpleAction) page_action =
      g_simple_action_new_stateful ("page", G_VARIANT_TYPE_STRING, g_variant_new_string (""));

  self->document = g_object_ref (document);
  g_signal_connect_object (page_action, "activate", G_CALLBACK (show_page), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->pages, "notify::visible-child", G_CALLBACK (tell_page),
                           page_action, G_CONNECT_SWAPPED);
  g_action_map_add_action (actions, G_ACTION (page_action));
  if (stal_source_page_is_offered (trace))
    {
      add_action (self, actions, "show-source", "u", G_CALLBACK (show_source));
      add_action (self, actions, "show-line", "(uu)", G_CALLBACK (show_line));
      add_action (self, actions, "open-in-editor", "u", G_CALLBACK (open_in_editor));
    }

  for (const PageInfo *page = page_infos; page->name; page++)
    if (page->is_offered (trace))
      {
        GtkWidget *bin = adw_bin_new ();
        g_object_set_data (G_OBJECT (bin), "page", (gpointer) page);
        gtk_stack_add_titled (self->pages, bin, page->name, _ (page->title));
      }
  self->filter_bar = stal_filter_bar_new (document, actions);
  gtk_box_append (self->details, self->filter_bar);
  g_signal_connect_swapped (self->pages, "notify::visible-child", G_CALLBACK (build_visible_page),
                            self);
  build_visible_page (self);
  self->switcher = stal_page_switcher_new (self->pages, page_groups, G_N_ELEMENTS (page_groups));
  gtk_box_prepend (self->page_bar, self->switcher);
  add_action (self, actions, "tab", "u", G_CALLBACK (show_tab));

  add_inspector (self, actions);
  gtk_box_prepend (self->content, stal_notice_bar_new (trace));
  gtk_box_prepend (self->content, stal_search_bar_new (document, actions, self->pages));

  gtk_widget_set_visible (self->timeless_note, !trace->has_time);
  if (trace->has_time)
    {
      gtk_paned_set_start_child (self->paned, stal_timeline_new (document));
      g_signal_connect_swapped (self->paned, "notify::max-position", G_CALLBACK (fit_timeline),
                                self);
      g_signal_connect_swapped (self->paned, "notify::position", G_CALLBACK (on_divider_moved),
                                self);
      stal_settings_keep_timeline_share (self->paned);
    }
  return GTK_WIDGET (self);
}
