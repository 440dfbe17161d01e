#include "app/search-bar.h"

#include "analysis/search.h"
#include "app/actions.h"
#include "app/query.h"
#include "app/resources.h"
#include "base/i18n.h"

struct _StalSearchBar
{
  AdwBin parent_instance;
  GtkSearchBar *bar;
  GtkEditable *entry;
  GtkLabel *count_label;
  GSimpleActionGroup *actions; /* those that are the bar's own */
  StalQuery *query;
  int pending_steps; /* negative to go back; keys may come faster than results */
};

G_DEFINE_FINAL_TYPE (StalSearchBar, stal_search_bar, ADW_TYPE_BIN)

typedef struct
{
  gboolean is_searching;
  gsize n_functions;
  gsize n_slices;
  gsize position;
  StalSliceRef target; /* where the steps led */
} Result;

static gpointer
capture_steps (GtkWidget *owner)
{
  return GINT_TO_POINTER (STAL_SEARCH_BAR (owner)->pending_steps);
}

static StalSliceRef
take_steps (const StalJob *job, const guint8 *matches, int steps)
{
  StalRange shown = stal_viewport_get_range (&job->state->viewport);
  StalSliceRef slice = job->state->slice;
  StalSampleRef sample = job->state->sample;
  gint64 time = steps < 0 ? shown.end + 1 : shown.start;

  if (sample.series != STAL_NONE && job->trace->has_time)
    time = job->trace->samples.data[sample.series].time.data[sample.index];
  for (int i = 0; i < ABS (steps) && !g_cancellable_is_cancelled (job->cancellable); i++)
    slice = stal_search_step (job->trace, matches,
                              slice.lane == STAL_NONE ? (StalSearchCursor){ time, slice }
                                                      : stal_search_cursor_at (job->trace, slice),
                              steps < 0);
  return slice;
}

static gpointer
search (const StalJob *job)
{
  g_autofree guint8 *matches = stal_search_dup_matches (job->trace, job->state->search, FALSE);
  int steps = GPOINTER_TO_INT (job->input);
  Result *result = g_new (Result, 1);

  *result = (Result){ matches != NULL, .target = STAL_NO_SLICE };
  if (!matches)
    return result;
  for (gsize i = 0; i < job->trace->functions.len; i++)
    result->n_functions += matches[i];
  if (steps)
    result->target = take_steps (job, matches, steps);
  result->n_slices =
      stal_search_count (job->trace, matches, steps ? result->target : job->state->slice,
                         &result->position, job->cancellable);
  return result;
}

static char *
describe (const Result *result)
{
  StalFigure slices = stal_format_count ((gint64) result->n_slices);

  if (result->position)
    return g_strdup_printf (_ ("%s of %s"), stal_format_count ((gint64) result->position).text,
                            slices.text);
  if (result->n_slices)
    return g_strdup_printf (
        g_dngettext (GETTEXT_PACKAGE, "%s match", "%s matches", result->n_slices), slices.text);
  if (result->n_functions)
    return g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%s function, no slices",
                                         "%s functions, no slices", result->n_functions),
                            stal_format_count ((gint64) result->n_functions).text);
  return g_strdup (result->is_searching ? _ ("No matches") : "");
}

static GSimpleAction *
get_action (StalSearchBar *self, const char *name)
{
  return G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (self->actions), name));
}

static void
allow_steps (StalSearchBar *self, gboolean allowed)
{
  g_simple_action_set_enabled (get_action (self, "find-next"), allowed);
  g_simple_action_set_enabled (get_action (self, "find-previous"), allowed);
}

static void
show_result (GtkWidget *owner, gpointer data)
{
  StalSearchBar *self = STAL_SEARCH_BAR (owner);
  g_autofree Result *result = data;
  g_autofree char *text = describe (result);

  self->pending_steps = 0;
  gtk_label_set_text (self->count_label, text);
  allow_steps (self, result->n_slices > 0);
  if (result->target.lane != STAL_NONE)
    gtk_widget_activate_action (owner, "win.reveal-slice", "(uu)", result->target.lane,
                                result->target.index);
}

static void
step (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  StalSearchBar *self = data;

  self->pending_steps += action == get_action (self, "find-next") ? 1 : -1;
  stal_query_invalidate (self->query);
}

static void
find (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  StalSearchBar *self = data;

  gtk_search_bar_set_search_mode (self->bar, TRUE);
  gtk_widget_grab_focus (GTK_WIDGET (self->entry));
  gtk_editable_select_region (self->entry, 0, -1);
}

/* Hands the focus to the view around. Once the bar is hidden GTK would move it to the next entry,
 * which takes the plain keys. */
static void
on_closing (GtkWidget *self)
{
  if (!gtk_widget_get_focus_child (self))
    return;
  gtk_root_set_focus (gtk_widget_get_root (self), NULL);
  gtk_widget_grab_focus (gtk_widget_get_ancestor (gtk_widget_get_parent (self), ADW_TYPE_BIN));
}

static void
set_open (GSimpleAction *action, GVariant *open, gpointer self)
{
  if (!g_variant_get_boolean (open))
    on_closing (self);
  gtk_search_bar_set_search_mode (STAL_SEARCH_BAR (self)->bar, g_variant_get_boolean (open));
}

static void
on_mode_changed (StalSearchBar *self)
{
  gboolean open = gtk_search_bar_get_search_mode (self->bar);

  g_simple_action_set_state (get_action (self, "search-bar"), g_variant_new_boolean (open));
}

static void
on_typed (StalSearchBar *self)
{
  gtk_widget_activate_action (GTK_WIDGET (self), "win.search", "s",
                              gtk_editable_get_text (self->entry));
}

static void
on_changed (StalSearchBar *self, StalChange change, StalDocument *document)
{
  const char *text = stal_document_get_state (document)->search;

  if (!(change & STAL_CHANGE_SEARCH))
    return;
  self->pending_steps = 0;
  /* Enter may come before the count does. */
  allow_steps (self, text != NULL);
  if (!g_str_equal (gtk_editable_get_text (self->entry), text ? text : ""))
    {
      g_signal_handlers_block_by_func (self->entry, on_typed, self);
      gtk_editable_set_text (self->entry, text ? text : "");
      g_signal_handlers_unblock_by_func (self->entry, on_typed, self);
    }
  if (text)
    gtk_search_bar_set_search_mode (self->bar, TRUE);
}

static void
set_search (StalViewState *state, GVariant *parameter, StalDocument *document)
{
  const char *text = g_variant_get_string (parameter, NULL);

  g_free (state->search);
  state->search = *text ? g_strdup (text) : NULL;
}

static void
finalize (GObject *object)
{
  g_object_unref (STAL_SEARCH_BAR (object)->actions);
  G_OBJECT_CLASS (stal_search_bar_parent_class)->finalize (object);
}

static void
stal_search_bar_class_init (StalSearchBarClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = finalize;
  gtk_widget_class_set_template_from_resource (widget_class, STAL_RESOURCE ("search-bar.ui"));
  gtk_widget_class_bind_template_child (widget_class, StalSearchBar, bar);
  gtk_widget_class_bind_template_child (widget_class, StalSearchBar, entry);
  gtk_widget_class_bind_template_child (widget_class, StalSearchBar, count_label);
  gtk_widget_class_bind_template_callback (widget_class, on_mode_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_typed);
  gtk_widget_class_bind_template_callback (widget_class, on_closing);
}

static void
stal_search_bar_init (StalSearchBar *self)
{
  self->actions = g_simple_action_group_new ();
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_search_bar_connect_entry (self->bar, self->entry);
}

GtkWidget *
stal_search_bar_new (StalDocument *document, GActionMap *actions)
{
  static const StalQuerySpec query = { STAL_CHANGE_SEARCH | STAL_CHANGE_INSPECTED, search, g_free,
                                       show_result, capture_steps };
  static const StalEditAction edit = { "search", "s", set_search };
  static const GActionEntry entries[] = { { "find", find },
                                          { "find-next", step },
                                          { "find-previous", step },
                                          { "search-bar", NULL, NULL, "false", set_open } };
  StalSearchBar *self = g_object_new (STAL_TYPE_SEARCH_BAR, NULL);

  g_action_map_add_action_entries (G_ACTION_MAP (self->actions), entries, G_N_ELEMENTS (entries),
                                   self);
  for (gsize i = 0; i < G_N_ELEMENTS (entries); i++)
    g_action_map_add_action (actions, G_ACTION (get_action (self, entries[i].name)));
  allow_steps (self, FALSE);
  stal_actions_install_edits (actions, document, &edit, 1);
  stal_document_observe (document, self, G_CALLBACK (on_changed));
  self->query = stal_query_attach (GTK_WIDGET (self), document, &query);
  return GTK_WIDGET (self);
}
