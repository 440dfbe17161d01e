#include "analysis/operations/operation.h"

#include "analysis/search.h"
#include "base/error.h"
#include "base/i18n.h"
#include "base/near-names.h"

static const StalOperationInfo infos[STAL_N_OPERATION_KINDS] = {
  [STAL_OPERATION_BOUNDARY_FRAMES] = { "boundary-frames", STAL_OPERATION_PHASE_RESHAPE,
                                       STAL_SUBJECT_LIBRARY, N_ ("Flatten “%s” to Boundary Frames"),
                                       N_ ("Boundary frames: %s"),
                                       N_ ("Keep only the frames where a library is entered and "
                                           "left") },
  [STAL_OPERATION_COLLAPSE_LIBRARY] = { "collapse-library", STAL_OPERATION_PHASE_RESHAPE,
                                        STAL_SUBJECT_LIBRARY, N_ ("Collapse “%s”"),
                                        N_ ("Collapse: %s"),
                                        N_ ("Make each run of a library’s frames one frame") },
  [STAL_OPERATION_CHARGE_LIBRARY] = { "charge-library", STAL_OPERATION_PHASE_RESHAPE,
                                      STAL_SUBJECT_LIBRARY, N_ ("Charge “%s” to Callers"),
                                      N_ ("Charge library: %s"),
                                      N_ ("Remove a library’s frames and keep its callbacks") },
  [STAL_OPERATION_PRUNE_LIBRARY] = { "prune-library", STAL_OPERATION_PHASE_RESHAPE,
                                     STAL_SUBJECT_LIBRARY, N_ ("Prune “%s”"),
                                     N_ ("Prune library: %s"),
                                     N_ ("Drop every stack that holds a library") },
  [STAL_OPERATION_FOCUS_LIBRARY] = { "focus-library", STAL_OPERATION_PHASE_RESHAPE,
                                     STAL_SUBJECT_LIBRARY, N_ ("Focus on Calls Made by “%s”"),
                                     N_ ("Focus on library: %s"),
                                     N_ ("Start at a library’s outermost frame and drop other "
                                         "stacks") },
  [STAL_OPERATION_CHARGE] = { "charge", STAL_OPERATION_PHASE_RESHAPE, STAL_SUBJECT_FUNCTION,
                              N_ ("Charge “%s” to Callers"), N_ ("Charge: %s"),
                              N_ ("Remove a function and all that it calls") },
  [STAL_OPERATION_FLATTEN] = { "flatten", STAL_OPERATION_PHASE_RESHAPE, STAL_SUBJECT_FUNCTION,
                               N_ ("Flatten “%s”"), N_ ("Flatten: %s"),
                               N_ ("Remove a function’s frames and keep their callees") },
  [STAL_OPERATION_PRUNE] = { "prune", STAL_OPERATION_PHASE_RESHAPE, STAL_SUBJECT_FUNCTION,
                             N_ ("Prune “%s”"), N_ ("Prune: %s"),
                             N_ ("Drop every stack that holds a function") },
  [STAL_OPERATION_FOCUS] = { "focus", STAL_OPERATION_PHASE_RESHAPE, STAL_SUBJECT_FUNCTION,
                             N_ ("Focus on Calls Made by “%s”"), N_ ("Focus: %s"),
                             N_ ("Start at a function and drop other stacks") },
  [STAL_OPERATION_CALLERS_OF] = { "callers-of", STAL_OPERATION_PHASE_RESHAPE, STAL_SUBJECT_FUNCTION,
                                  N_ ("Focus on Callers of “%s”"), N_ ("Callers of: %s"),
                                  N_ ("End at a function and drop other stacks") },
  [STAL_OPERATION_FOCUS_SUBTREE] = { "focus-subtree", STAL_OPERATION_PHASE_RESHAPE,
                                     STAL_SUBJECT_PATH, N_ ("Focus on Subtree of “%s”"),
                                     N_ ("Subtree: %s"),
                                     N_ ("Start at one node, given as “main;parse;read”, and drop "
                                         "other stacks") },
  [STAL_OPERATION_HIDE_SYSTEM] = { "hide-system", STAL_OPERATION_PHASE_RESHAPE, STAL_SUBJECT_NONE,
                                   N_ ("_Hide System Libraries"), N_ ("System hidden"),
                                   N_ ("Remove all system and runtime frames") },
  [STAL_OPERATION_FLATTEN_RECURSION] = { "flatten-recursion", STAL_OPERATION_PHASE_RESHAPE,
                                         STAL_SUBJECT_NONE, N_ ("_Flatten Recursion"),
                                         N_ ("Recursion flattened"),
                                         N_ ("Cut a stack back when a function recurs") },
  [STAL_OPERATION_FOLD_INLINED] = { "fold-inlined", STAL_OPERATION_PHASE_FOLD, STAL_SUBJECT_NONE,
                                    N_ ("Fold I_nlined Frames"), N_ ("Inlined frames folded"),
                                    N_ ("Fold inlined frames into their callers") },
  [STAL_OPERATION_SEARCH] = { "search", STAL_OPERATION_PHASE_SEARCH, STAL_SUBJECT_TEXT, NULL,
                              N_ ("Search: %s"),
                              N_ ("Keep the stacks with a name that holds the text") },
  [STAL_OPERATION_SEARCH_REGEX] = { "search-regex", STAL_OPERATION_PHASE_SEARCH, STAL_SUBJECT_TEXT,
                                    NULL, N_ ("Pattern: %s"),
                                    N_ ("Keep the stacks with a name that matches a regular "
                                        "expression") },
  [STAL_OPERATION_INVERT] = { "invert", STAL_OPERATION_PHASE_DISPLAY, STAL_SUBJECT_NONE,
                              N_ ("_Invert Call Tree"), N_ ("Inverted"),
                              N_ ("Make the leaves the roots") },
  [STAL_OPERATION_BY_THREAD] = { "by-thread", STAL_OPERATION_PHASE_DISPLAY, STAL_SUBJECT_NONE,
                                 N_ ("Separate by _Thread"), N_ ("By thread"),
                                 N_ ("Put a row for each thread above the roots") },
  [STAL_OPERATION_BY_STATE] = { "by-state", STAL_OPERATION_PHASE_DISPLAY, STAL_SUBJECT_NONE,
                                N_ ("Separate by Thread _State"), N_ ("By state"),
                                N_ ("Put a row for each thread state above the roots") },
  [STAL_OPERATION_BY_PROCESS] = { "by-process", STAL_OPERATION_PHASE_DISPLAY, STAL_SUBJECT_NONE,
                                  N_ ("Separate by _Process"), N_ ("By process"),
                                  N_ ("Put a row for each process above the roots") },
  [STAL_OPERATION_AS_USER] = { "as-user", STAL_OPERATION_PHASE_CATEGORY, STAL_SUBJECT_LIBRARY, NULL,
                               N_ ("Your code: %s"), N_ ("Count a library as your own code"),
                               STAL_CATEGORY_USER },
  [STAL_OPERATION_AS_LIBRARY] = { "as-library", STAL_OPERATION_PHASE_CATEGORY, STAL_SUBJECT_LIBRARY,
                                  NULL, N_ ("Library: %s"),
                                  N_ ("Count a library as a third party’s"),
                                  STAL_CATEGORY_LIBRARY },
  [STAL_OPERATION_AS_SYSTEM] = { "as-system", STAL_OPERATION_PHASE_CATEGORY, STAL_SUBJECT_LIBRARY,
                                 NULL, N_ ("System: %s"),
                                 N_ ("Count a library as part of the system"),
                                 STAL_CATEGORY_SYSTEM },
  [STAL_OPERATION_AS_RUNTIME] = { "as-runtime", STAL_OPERATION_PHASE_CATEGORY, STAL_SUBJECT_LIBRARY,
                                  NULL, N_ ("Runtime: %s"),
                                  N_ ("Count a library as a language’s runtime"),
                                  STAL_CATEGORY_RUNTIME },
};

const StalOperationInfo *
stal_operation_kind_get_info (StalOperationKind kind)
{
  return &infos[kind];
}

gboolean
stal_operation_kind_parse (const char *name, StalOperationKind *kind)
{
  for (*kind = 0; *kind < STAL_N_OPERATION_KINDS; (*kind)++)
    if (g_str_equal (infos[*kind].name, name))
      return TRUE;
  return FALSE;
}

StalOperationKind
stal_operation_kind_for_category (StalCategory category)
{
  StalOperationKind kind = 0;

  while (infos[kind].phase != STAL_OPERATION_PHASE_CATEGORY || infos[kind].category != category)
    kind++;
  return kind;
}

StalOperationPhase
stal_operation_get_phase (const StalOperation *self)
{
  return infos[self->kind].phase;
}

static gboolean
sets_category (const StalOperation *self)
{
  return infos[self->kind].phase == STAL_OPERATION_PHASE_CATEGORY;
}

static StalSubjectKind
get_subject_kind (const StalOperation *self)
{
  return stal_operation_kind_get_info (self->kind)->subject;
}

static guint
count_arguments (const StalOperation *self)
{
  return self->arguments ? g_strv_length (self->arguments) : 0;
}

const char *
stal_operation_get_subject (const StalOperation *self)
{
  guint count = count_arguments (self);

  return count == 0 ? ""
                    : self->arguments[get_subject_kind (self) == STAL_SUBJECT_PATH ? count - 1 : 0];
}

GStrv
stal_operation_dup_names (const StalOperation *self, const StalTrace *trace)
{
  GStrv names = self->arguments ? g_strdupv (self->arguments) : g_new0 (char *, 1);
  g_autoptr (GHashTable) aliases = g_hash_table_new (g_str_hash, g_str_equal);

  STAL_ARRAY_FOREACH (alias, &trace->aliases)
    g_hash_table_insert (aliases, (gpointer) alias->spelling, (gpointer) alias->name);
  for (char **name = names; *name && get_subject_kind (self) != STAL_SUBJECT_TEXT; name++)
    {
      const char *meant = g_hash_table_lookup (aliases, *name);
      if (meant)
        {
          g_free (*name);
          *name = g_strdup (meant);
        }
    }
  return names;
}

static gboolean
check_library (const StalTrace *trace, const char *name, GError **error)
{
  StalNearNames near = { .wanted = name };

  STAL_ARRAY_FOREACH (library, &trace->libraries)
    if (g_str_equal (library->name, name))
      return TRUE;
  STAL_ARRAY_FOREACH (library, &trace->libraries)
    stal_near_names_offer (&near, library->name);
  return stal_near_names_fail (&near, error, _ ("There is no library named “%s”."), name);
}

static gboolean
is_named (const StalFunction *function, const char *name)
{
  return g_str_equal (function->name, name) || stal_function_has_short_form (function, name);
}

static gboolean
check_function (const StalTrace *trace, const char *name, GError **error)
{
  StalNearNames near = { .wanted = name };

  STAL_ARRAY_FOREACH (function, &trace->functions)
    if (is_named (function, name))
      return TRUE;
  STAL_ARRAY_FOREACH (function, &trace->functions)
    if (!(function->flags & STAL_FUNCTION_PLACEHOLDER))
      stal_near_names_offer (&near, function->name);
  return stal_near_names_fail (&near, error, _ ("There is no function named “%s”."), name);
}

static gboolean
check_path (const StalTrace *trace, GStrv path, GError **error)
{
  g_autoptr (GHashTable) names = g_hash_table_new (g_str_hash, g_str_equal);

  STAL_ARRAY_FOREACH (function, &trace->functions)
    g_hash_table_add (names, (gpointer) function->name);
  for (; *path; path++)
    if (!g_hash_table_contains (names, *path) && !check_function (trace, *path, error))
      return FALSE;
  return TRUE;
}

gboolean
stal_operation_check (const StalOperation *self, const StalTrace *trace, GError **error)
{
  StalSubjectKind kind = get_subject_kind (self);
  const char *subject = stal_operation_get_subject (self);

  if (kind == STAL_SUBJECT_NONE)
    return TRUE;
  if (!*subject)
    return stal_fail (error, STAL_ERROR_BAD_REQUEST,
                      _ ("The operation “%s” needs a name or a text."),
                      stal_operation_kind_get_info (self->kind)->name);
  if (kind == STAL_SUBJECT_TEXT)
    return self->kind != STAL_OPERATION_SEARCH_REGEX || stal_search_check_pattern (subject, error);
  g_auto (GStrv) names = stal_operation_dup_names (self, trace);
  if (kind == STAL_SUBJECT_PATH)
    return check_path (trace, names, error);
  return kind == STAL_SUBJECT_LIBRARY ? check_library (trace, names[0], error)
                                      : check_function (trace, names[0], error);
}

static void
mark_library (const StalTrace *trace, const char *name, guint8 *mask)
{
  g_autofree guint8 *named = g_malloc (trace->libraries.len + 1);

  for (StalLibraryId id = 0; id < trace->libraries.len; id++)
    named[id] = g_str_equal (trace->libraries.data[id].name, name);
  for (StalFunctionId id = 0; id < trace->functions.len; id++)
    {
      const StalFunction *function = &trace->functions.data[id];
      mask[id] = (function->binary != STAL_NONE && named[function->binary]) ||
                 (function->module != STAL_NONE && named[function->module]);
    }
}

/* A whole name wins. Failing that, a short name as rows show it marks every function it shortens.
 */
static void
mark_function (const StalTrace *trace, const char *name, const char *binary, guint8 *mask)
{
  gboolean has_whole_name = FALSE;

  STAL_ARRAY_FOREACH (function, &trace->functions)
    has_whole_name |= g_str_equal (function->name, name);
  for (StalFunctionId id = 0; id < trace->functions.len; id++)
    {
      const StalFunction *function = &trace->functions.data[id];
      mask[id] = (has_whole_name ? g_str_equal (function->name, name)
                                 : stal_function_has_short_form (function, name)) &&
                 (!binary || g_str_equal (stal_trace_get_binary_name (trace, id), binary) ||
                  (*binary && function->binary != STAL_NONE &&
                   g_str_equal (trace->libraries.data[function->binary].path, binary)));
    }
}

guint8 *
stal_operation_dup_function_mask (const StalOperation *self, const StalTrace *trace)
{
  StalSubjectKind kind = get_subject_kind (self);
  guint8 *mask = kind == STAL_SUBJECT_TEXT
                     ? stal_search_dup_matches (trace, self->arguments[0],
                                                self->kind == STAL_OPERATION_SEARCH_REGEX)
                     : NULL;

  if (!mask)
    mask = g_malloc0 (trace->functions.len + 1);
  g_auto (GStrv) names = stal_operation_dup_names (self, trace);
  if (!names[0])
    return mask;
  if (kind == STAL_SUBJECT_LIBRARY)
    mark_library (trace, names[0], mask);
  if (kind != STAL_SUBJECT_FUNCTION)
    return mask;
  mark_function (trace, names[0], names[1], mask);
  /* A binary that was unknown where the operation was made may be known here. */
  if (names[1] && !*names[1] && !memchr (mask, TRUE, trace->functions.len))
    mark_function (trace, names[0], NULL, mask);
  return mask;
}

void
stal_operations_append (StalOperations *self, const StalOperation *operation)
{
  stal_array_push (self, (StalOperation){ operation->kind,
                                          operation->arguments ? g_strdupv (operation->arguments)
                                                               : g_new0 (char *, 1),
                                          operation->disabled });
}

void
stal_operations_remove (StalOperations *self, gsize index)
{
  g_strfreev (self->data[index].arguments);
  self->len--;
  memmove (self->data + index, self->data + index + 1, (self->len - index) * sizeof *self->data);
}

void
stal_operations_add (StalOperations *self, const StalOperation *operation)
{
  STAL_ARRAY_FOREACH (old, self)
    if ((old->kind == operation->kind || (sets_category (operation) && sets_category (old))) &&
        (get_subject_kind (old) == STAL_SUBJECT_NONE ||
         g_strv_equal ((const char *const *) old->arguments,
                       (const char *const *) operation->arguments)))
      {
        old->disabled = FALSE;
        if (old->kind == operation->kind)
          return;
        stal_operations_remove (self, old - self->data);
        break;
      }
  stal_operations_append (self, operation);
}

gssize
stal_operations_find (const StalOperations *self, StalOperationKind kind)
{
  STAL_ARRAY_FOREACH (operation, self)
    if (operation->kind == kind)
      return operation - self->data;
  return -1;
}

gboolean
stal_operations_have (const StalOperations *self, StalOperationKind kind)
{
  STAL_ARRAY_FOREACH (operation, self)
    if (operation->kind == kind && !operation->disabled)
      return TRUE;
  return FALSE;
}

guint8 *
stal_operations_dup_categories (const StalOperations *self, const StalTrace *trace)
{
  guint8 *categories = g_malloc (trace->functions.len + 1);

  for (StalFunctionId id = 0; id < trace->functions.len; id++)
    categories[id] = trace->functions.data[id].category;
  STAL_ARRAY_FOREACH (operation, self)
    {
      if (operation->disabled || !sets_category (operation))
        continue;
      g_autofree guint8 *mask = stal_operation_dup_function_mask (operation, trace);
      for (StalFunctionId id = 0; id < trace->functions.len; id++)
        if (mask[id])
          categories[id] = infos[operation->kind].category;
    }
  return categories;
}

StalOperations
stal_operations_copy (const StalOperations *self)
{
  StalOperations copy = { 0 };

  STAL_ARRAY_FOREACH (operation, self)
    stal_operations_append (&copy, operation);
  return copy;
}

gboolean
stal_operations_equal (const StalOperations *a, const StalOperations *b)
{
  for (gsize i = 0; a->len == b->len && i < a->len; i++)
    if (a->data[i].kind != b->data[i].kind || a->data[i].disabled != b->data[i].disabled ||
        !g_strv_equal ((const char *const *) a->data[i].arguments,
                       (const char *const *) b->data[i].arguments))
      return FALSE;
  return a->len == b->len;
}

void
stal_operations_clear (StalOperations *self)
{
  while (self->len > 0)
    stal_operations_remove (self, self->len - 1);
  stal_array_clear (self);
}
