#include "app/pages/pages.h"

#include "analysis/profile/call-tree.h"
#include "app/pages/empty-text.h"
#include "app/pages/function-menu.h"
#include "app/query.h"
#include "app/widgets/menu.h"
#include "app/widgets/table-follow.h"
#include "base/i18n.h"
#include "view/profile/tables.h"

struct _StalCallTreePage
{
  AdwBin parent_instance;
  StalDocument *document;
  StalTableView *view;
  StalQuery *query;
  StalExpansion expansion;
  gboolean wants_heaviest_path; /* the tree has a new shape, so that path must be opened again */
  gboolean wants_selection; /* the selection was made elsewhere, and may be inside closed rows */
  gboolean wants_nearest;   /* the operations changed since the selection was made */
  gboolean is_picking;
  gboolean has_new_trace; /* the outline on screen is of the trace without its lines */
  gboolean has_expanded;  /* the user has opened or closed a row */
};

G_DEFINE_FINAL_TYPE (StalCallTreePage, stal_call_tree_page, ADW_TYPE_BIN)

typedef struct
{
  StalExpansion *expansion;
  StalSort sort;
  gboolean wants_nearest;
} Input;

typedef struct
{
  StalTable *outline;
  StalIds nearest; /* the path nearest the selection, which an operation may have removed */
} Result;

static gpointer
capture (GtkWidget *owner)
{
  StalCallTreePage *self = STAL_CALL_TREE_PAGE (owner);

  return g_memdup2 (&(Input){ stal_expansion_copy (&self->expansion),
                              stal_table_view_get_sort (self->view), self->wants_nearest },
                    sizeof (Input));
}

static void
free_input (gpointer input)
{
  stal_expansion_free (((Input *) input)->expansion);
  g_free (input);
}

static void
free_result (gpointer data)
{
  Result *result = data;

  stal_table_free (result->outline);
  stal_array_clear (&result->nearest);
  g_free (result);
}

static gpointer
build_outline (const StalJob *job)
{
  g_autoptr (StalProfileRef) profile = stal_job_dup_profile (job);
  const Input *input = job->input;

  if (!profile)
    return NULL;
  Result *result = g_new0 (Result, 1);
  result->outline =
      stal_call_outline_new (stal_call_tree_new (profile), input->expansion, input->sort);
  if (input->wants_nearest)
    result->nearest = stal_nearest_path_find (stal_call_outline_get_tree (result->outline),
                                              &job->state->call_path);
  return result;
}

static void
open_callers (StalCallTreePage *self, const StalCallTree *tree, StalNodeId node)
{
  while (node != STAL_NONE && node != STAL_NODE_ROOT)
    {
      node = tree->nodes.data[node].parent;
      stal_expansion_set (&self->expansion, tree->nodes.data[node].key, TRUE, FALSE);
    }
}

static void
select_path (StalCallTreePage *self, const StalIds *path)
{
  self->is_picking = TRUE;
  stal_document_select_path (self->document, path);
  self->is_picking = FALSE;
}

/* Opens in @outline, whose trace has got its inlined frames, what is open in @old. Returns by how
 * many rows the user's place has moved. */
static gssize
carry_over (StalCallTreePage *self, const StalTable *old, StalTable *outline)
{
  StalCallTree *tree = stal_call_outline_get_tree (outline);
  const StalCallTree *old_tree = stal_call_outline_get_tree (old);
  g_auto (StalIds) matches = stal_call_tree_match (tree, old_tree);
  const StalIds *path = &stal_document_get_state (self->document)->call_path;
  StalNodeId selected = path->len > 0 ? stal_call_tree_find (tree, path) : STAL_NONE;
  gssize anchor = stal_table_view_get_anchor (self->view);
  StalNodeId anchored =
      anchor < 0 ? STAL_NONE : matches.data[stal_call_outline_get_node (old, anchor)];
  g_autofree guint8 *is_open = g_malloc0 (tree->nodes.len);

  stal_expansion_clear (&self->expansion);
  for (gsize row = 0; row < old->n_rows; row++)
    {
      if (stal_table_get_info (old, row).expander != STAL_EXPANDER_EXPANDED)
        continue;
      for (StalNodeId node = matches.data[stal_call_outline_get_node (old, row)];
           node != STAL_NONE && node != STAL_NODE_ROOT && !is_open[node];
           node = tree->nodes.data[node].parent)
        {
          is_open[node] = TRUE;
          stal_expansion_set (&self->expansion, tree->nodes.data[node].key, TRUE, FALSE);
        }
    }
  open_callers (self, tree, anchored);
  open_callers (self, tree, selected);
  if (!self->has_expanded)
    open_callers (self, tree, stal_call_tree_find_hot_path (tree, STAL_NODE_ROOT));
  stal_call_outline_set_expansion (outline, &self->expansion);
  self->wants_selection = TRUE;
  return anchored == STAL_NONE ? 0
                               : stal_table_find (outline, tree->nodes.data[anchored].key) - anchor;
}

static void
show_outline (StalCallTreePage *self, StalTable *outline)
{
  StalCallTree *tree = stal_call_outline_get_tree (outline);
  const StalIds *path = &stal_document_get_state (self->document)->call_path;
  StalNodeId selected =
      self->wants_selection && path->len > 0 ? stal_call_tree_find (tree, path) : STAL_NONE;

  /* After an operation, opening another branch than the selected one would lose the user's place.
   */
  StalNodeId top = self->wants_nearest && selected != STAL_NONE ? selected : STAL_NODE_ROOT;
  if (self->wants_heaviest_path)
    open_callers (self, tree, stal_call_tree_find_hot_path (tree, top));
  open_callers (self, tree, selected);
  if (self->wants_heaviest_path || selected != STAL_NONE)
    stal_call_outline_set_expansion (outline, &self->expansion);
  stal_table_view_describe (self->view, _ ("Call Tree"),
                            stal_pages_explain_empty_profile (tree->profile));
  stal_table_view_set_table (self->view, outline);
  if (selected != STAL_NONE)
    stal_table_view_select (self->view, tree->nodes.data[selected].key);
  else if (self->wants_selection)
    stal_table_view_unselect (self->view);
  self->wants_heaviest_path = self->wants_selection = self->wants_nearest = FALSE;
}

static void
show_result (GtkWidget *owner, gpointer data)
{
  StalCallTreePage *self = STAL_CALL_TREE_PAGE (owner);
  g_autofree Result *result = data;
  g_auto (StalIds) nearest = result->nearest;

  if (self->wants_nearest && nearest.len > 0)
    {
      select_path (self, &nearest);
      self->wants_selection = self->wants_nearest = TRUE; /* selecting cleared the latter */
    }
  const StalTable *old = stal_table_view_get_table (self->view);
  gboolean has_new_trace = old && self->has_new_trace;
  gboolean keeps_place = has_new_trace && !self->wants_selection;
  gssize shift = has_new_trace ? carry_over (self, old, result->outline) : 0;
  self->has_new_trace = FALSE;
  show_outline (self, result->outline);
  if (keeps_place)
    stal_table_view_scroll_by (self->view, shift);
}

static void
on_changed (StalCallTreePage *self, StalChange change)
{
  if (change & (STAL_CHANGE_OPERATIONS | STAL_CHANGE_CALL_PATH))
    self->wants_nearest = !(change & STAL_CHANGE_CALL_PATH);
  self->has_new_trace |= (change & STAL_CHANGE_TRACE) != 0;
  self->wants_heaviest_path |= (change & (STAL_CHANGE_PROFILE & ~STAL_CHANGE_RANGE)) != 0;
  if (change & STAL_CHANGE_CALL_PATH && !self->is_picking)
    {
      self->wants_selection = TRUE;
      stal_query_invalidate (self->query);
    }
}

static void
on_picked (StalCallTreePage *self, guint row)
{
  const StalTable *outline = stal_table_view_get_table (self->view);
  g_auto (StalIds) path = stal_call_tree_dup_path (stal_call_outline_get_tree (outline),
                                                   stal_call_outline_get_node (outline, row));

  select_path (self, &path);
}

static void
on_expand (StalCallTreePage *self, guint row, gboolean open, gboolean whole_subtree)
{
  StalTable *outline = stal_table_view_get_table (self->view);

  self->has_expanded = TRUE;
  stal_expansion_set (&self->expansion, stal_table_get_info (outline, row).key, open,
                      whole_subtree);
  /* One level is shown at once, so that the next key press finds it. A subtree may be huge. */
  if (!whole_subtree)
    {
      stal_call_outline_set_expansion (outline, &self->expansion);
      stal_table_view_refresh (self->view);
    }
  stal_query_invalidate (self->query);
}

static void
on_activated (StalCallTreePage *self, guint row)
{
  on_expand (self, row,
             stal_table_view_get_info (self->view, row).expander == STAL_EXPANDER_COLLAPSED, FALSE);
}

static void
on_sorted (StalCallTreePage *self)
{
  stal_query_invalidate (self->query);
}

static GMenuModel *
on_menu (StalCallTreePage *self, guint row)
{
  const StalTable *outline = stal_table_view_get_table (self->view);
  StalRowInfo info = stal_table_get_info (outline, row);
  GMenu *menu =
      stal_function_menu_new_for_node (self->document, stal_call_outline_get_tree (outline),
                                       stal_call_outline_get_node (outline, row));

  if (info.expander != STAL_EXPANDER_NONE)
    {
      GMenu *section = stal_menu_add_section (menu);
      stal_menu_append (section, _ ("_Expand Subtree"), "table.expand-subtree",
                        g_variant_new_boolean (TRUE));
      stal_menu_append (section, _ ("Collapse _Subtree"), "table.expand-subtree",
                        g_variant_new_boolean (FALSE));
    }
  return G_MENU_MODEL (menu);
}

static void
finalize (GObject *object)
{
  stal_expansion_clear (&STAL_CALL_TREE_PAGE (object)->expansion);
  G_OBJECT_CLASS (stal_call_tree_page_parent_class)->finalize (object);
}

static void
stal_call_tree_page_class_init (StalCallTreePageClass *class)
{
  G_OBJECT_CLASS (class)->finalize = finalize;
}

static void
stal_call_tree_page_init (StalCallTreePage *self)
{
  self->view = g_object_new (STAL_TYPE_TABLE_VIEW, NULL);
  self->wants_heaviest_path = self->wants_selection = TRUE;
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->view));
  stal_table_view_describe (self->view, _ ("Call Tree"), stal_pages_get_empty_profile_text ());
  stal_table_view_set_sort (self->view, STAL_CALL_OUTLINE_SORT);
  g_signal_connect_swapped (self->view, "picked", G_CALLBACK (on_picked), self);
  g_signal_connect_swapped (self->view, "activated", G_CALLBACK (on_activated), self);
  g_signal_connect_swapped (self->view, "expand", G_CALLBACK (on_expand), self);
  g_signal_connect_swapped (self->view, "sorted", G_CALLBACK (on_sorted), self);
  g_signal_connect_swapped (self->view, "menu", G_CALLBACK (on_menu), self);
}

GtkWidget *
stal_call_tree_page_new (StalDocument *document)
{
  static const StalQuerySpec query = { STAL_CHANGE_PROFILE, build_outline, free_result,
                                       show_result,         capture,       free_input };
  StalCallTreePage *self = g_object_new (STAL_TYPE_CALL_TREE_PAGE, NULL);

  self->document = stal_document_hold (document, self);
  stal_table_view_follow_marks (self->view, document);
  stal_document_observe (document, self, G_CALLBACK (on_changed));
  self->query = stal_query_attach (GTK_WIDGET (self), document, &query);
  return GTK_WIDGET (self);
}
