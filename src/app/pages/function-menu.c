#include "app/pages/function-menu.h"

#include "app/source/source-page.h"
#include "app/widgets/menu.h"
#include "base/i18n.h"
#include "base/plain-text.h"

#define MAX_SUBJECT_CHARACTERS 28

typedef enum
{
  GROUP_FOCUS,
  GROUP_SIMPLIFY,
  GROUP_DROP,
  N_GROUPS,
} Group;

static const char *const group_titles[N_GROUPS] = { N_ ("Show Only a Part"),
                                                    N_ ("Simplify, and Keep the Total"),
                                                    N_ ("Take Out of the Total") };

static const struct
{
  StalOperationKind kind;
  Group group;
  const char *hint;
} entries[] = {
  { STAL_OPERATION_FOCUS, GROUP_FOCUS, N_ ("wherever it is called") },
  { STAL_OPERATION_FOCUS_SUBTREE, GROUP_FOCUS, N_ ("only as called from here") },
  { STAL_OPERATION_CALLERS_OF, GROUP_FOCUS, N_ ("what leads to it") },
  { STAL_OPERATION_FOCUS_LIBRARY, GROUP_FOCUS, N_ ("start where it is entered") },
  { STAL_OPERATION_FLATTEN, GROUP_SIMPLIFY, N_ ("hide it, but not what it calls") },
  { STAL_OPERATION_CHARGE, GROUP_SIMPLIFY, N_ ("hide it and what it calls") },
  { STAL_OPERATION_BOUNDARY_FRAMES, GROUP_SIMPLIFY, N_ ("hide its inner calls") },
  { STAL_OPERATION_COLLAPSE_LIBRARY, GROUP_SIMPLIFY, N_ ("show it as one frame") },
  { STAL_OPERATION_CHARGE_LIBRARY, GROUP_SIMPLIFY, N_ ("hide all its frames") },
  { STAL_OPERATION_PRUNE, GROUP_DROP, N_ ("drop the stacks it is in") },
  { STAL_OPERATION_PRUNE_LIBRARY, GROUP_DROP, N_ ("drop the stacks it is in") },
};

/* What a menu's operations can be about. Each is NULL if there is none. */
typedef struct
{
  const StalFunction *function;
  const char *const *arguments; /* that name the function */
  const char *const *path;
  const char *library;
  gboolean is_bar;
} Subjects;

static void
append_operation (GMenu *menu, StalOperationKind kind, const char *hint, const Subjects *subjects)
{
  const StalOperationInfo *info = stal_operation_kind_get_info (kind);
  gboolean is_library = info->subject == STAL_SUBJECT_LIBRARY;
  const char *library[] = { subjects->library, NULL };
  const char *const *arguments = is_library                           ? library
                                 : info->subject == STAL_SUBJECT_PATH ? subjects->path
                                                                      : subjects->arguments;

  if (!arguments || !arguments[0] || (is_library && !*subjects->library))
    return;
  /* A bar has nothing left to flatten or collapse, and is no function to follow. */
  if (subjects->is_bar && (is_library ? kind == STAL_OPERATION_BOUNDARY_FRAMES ||
                                            kind == STAL_OPERATION_COLLAPSE_LIBRARY
                                      : kind != STAL_OPERATION_PRUNE))
    return;
  g_autofree char *format = g_strconcat (_ (info->menu), " — ", _ (hint), NULL);
  g_autofree char *shown = stal_text_dup_shortened (
      is_library ? subjects->library : subjects->function->short_name, MAX_SUBJECT_CHARACTERS);
  stal_menu_append_about (menu, format, shown, "win.add-operation",
                          g_variant_new ("(s^as)", info->name, arguments));
}

static void
append_operations (GMenu *menu, const Subjects *subjects)
{
  for (Group group = 0; group < N_GROUPS; group++)
    {
      g_autoptr (GMenu) section = g_menu_new ();

      for (gsize i = 0; i < G_N_ELEMENTS (entries); i++)
        if (entries[i].group == group)
          append_operation (section, entries[i].kind, entries[i].hint, subjects);
      if (g_menu_model_get_n_items (G_MENU_MODEL (section)) > 0)
        g_menu_append_section (menu, _ (group_titles[group]), G_MENU_MODEL (section));
    }
}

static void
append_binary_submenu (GMenu *menu, const char *name, gboolean is_bar)
{
  g_autoptr (GMenu) title = g_menu_new ();
  g_autoptr (GMenu) submenu = g_menu_new ();

  stal_menu_append_about (title, _ ("Binary “%s”"), name, NULL, NULL);
  append_operations (submenu, &(Subjects){ .library = name, .is_bar = is_bar });
  g_autoptr (GMenuItem) item = g_menu_item_new_from_model (G_MENU_MODEL (title), 0);
  g_menu_item_set_submenu (item, G_MENU_MODEL (submenu));
  g_menu_append_item (menu, item);
}

/* A binary's name survives a move to another folder, so its path serves only where two share one.
 */
static const char *
name_binary (const StalTrace *trace, StalFunctionId id)
{
  StalLibraryId binary = trace->functions.data[id].binary;
  const char *name = stal_trace_get_binary_name (trace, id);

  for (StalLibraryId other = 0; binary != STAL_NONE && other < trace->libraries.len; other++)
    if (other != binary && !trace->libraries.data[other].is_module &&
        *trace->libraries.data[binary].path &&
        g_str_equal (trace->libraries.data[other].name, name))
      return trace->libraries.data[binary].path;
  return name;
}

/* @path is NULL where there is no subtree to focus on. */
static GMenu *
build (const StalTrace *trace, StalFunctionId id, const char *const *path)
{
  const StalFunction *function = stal_trace_get_function (trace, id);
  const char *arguments[] = { function->name, name_binary (trace, id), NULL };
  GMenu *menu = g_menu_new ();

  if (stal_source_page_is_offered (trace) && !(function->flags & STAL_FUNCTION_PLACEHOLDER))
    {
      GMenu *source = stal_menu_add_section (menu);
      stal_menu_append (source, _ ("Show _Source"), "win.show-source", g_variant_new_uint32 (id));
      stal_menu_append (source, _ ("Open in _Editor"), "win.open-in-editor",
                        g_variant_new_uint32 (id));
    }
  /* Two libraries in full would not fit a small window, so the binary yields to the module. */
  const char *binary = stal_trace_get_binary_name (trace, id);
  const char *module =
      function->module == STAL_NONE ? binary : trace->libraries.data[function->module].name;
  gboolean is_bar = (function->flags & STAL_FUNCTION_PLACEHOLDER) != 0;

  if (!(function->flags & STAL_FUNCTION_GROUP))
    append_operations (menu, &(Subjects){ function, arguments, path, module, is_bar });
  GMenu *section = stal_menu_add_section (menu);
  if (*binary && !g_str_equal (binary, module))
    append_binary_submenu (section, binary, is_bar);
  stal_menu_append_copy_name (section, function->name);
  return menu;
}

GMenu *
stal_function_menu_new (StalDocument *document, StalFunctionId function)
{
  return build (stal_document_get_trace (document), function, NULL);
}

GMenu *
stal_function_menu_new_for_node (StalDocument *document, const StalCallTree *tree, StalNodeId node)
{
  const StalTrace *trace = stal_document_get_trace (document);
  g_auto (StalIds) path = stal_call_tree_dup_path (tree, node);
  g_autofree const char **names = g_new0 (const char *, path.len + 1);
  gsize first = tree->profile->n_group_levels;

  for (gsize i = first; i < path.len; i++)
    names[i - first] = stal_trace_get_function (trace, path.data[i])->name;
  return build (trace, tree->nodes.data[node].function, tree->profile->inverted ? NULL : names);
}

static GMenuModel *
on_row_menu (StalTableView *view, guint row, StalDocument *document)
{
  return G_MENU_MODEL (
      stal_function_menu_new (document, stal_table_view_get_info (view, row).function));
}

void
stal_function_menu_attach (StalTableView *view, StalDocument *document)
{
  g_signal_connect_object (view, "menu", G_CALLBACK (on_row_menu), document, 0);
}
