/* Every operation against its rule, carried out on a plain string with one letter for each frame.
 */
#include "analysis/profile-cache.h"
#include "analysis/profile/call-tree.h"
#include "analysis/profile/flame-layout.h"
#include "analysis/profile/totals.h"
#include "support/profiles.h"
#include "support/test.h"

#define N_STACKS 60
#define DEEP 100000

/* Library L has a to c, and M has d and e. The rest are the user's. */
static const char *const frames[] = { "L`a", "L`b", "L`c", "M`d", "M`e", "f", "g" };

/* The letter of a placeholder follows its bracket: [L], [M], [system]; but [charged] is "!". */
static char
get_letter (const char *name)
{
  return (char) (g_str_equal (name, "[charged]") ? '!' : name[name[0] == '[']);
}

static const char *
get_letters (const StalOperation *operation)
{
  const char *subject = stal_operation_get_subject (operation);

  if (operation->kind == STAL_OPERATION_HIDE_SYSTEM)
    return "abcdeLM";
  if (g_str_equal (subject, "L"))
    return "abcL";
  return g_str_equal (subject, "M") ? "deM" : subject;
}

static void
rewrite (GString *stack, const StalOperation *operation)
{
  g_autofree char *old = g_strdup (stack->str);
  const char *letters = get_letters (operation);

  g_string_truncate (stack, 0);
  for (const char *frame = old; *frame; frame++)
    {
      gboolean is_inside = strchr (letters, *frame) != NULL;
      gboolean enters = frame == old || !strchr (letters, frame[-1]);
      gboolean calls_out = frame[1] && !strchr (letters, frame[1]);
      if (operation->kind == STAL_OPERATION_FLATTEN_RECURSION)
        g_string_truncate (stack, strcspn (stack->str, (char[]){ *frame, 0 }));
      if (!is_inside ||
          (operation->kind == STAL_OPERATION_BOUNDARY_FRAMES && (enters || calls_out)))
        g_string_append_c (stack, *frame);
      else if (operation->kind == STAL_OPERATION_COLLAPSE_LIBRARY && enters)
        g_string_append (stack, operation->arguments[0]);
    }
}

/* Returns whether the stack is kept. */
static gboolean
apply (GString *stack, const StalOperation *operation)
{
  gsize outermost = strcspn (stack->str, get_letters (operation));
  gboolean holds = outermost < stack->len;

  switch (operation->kind)
    {
    case STAL_OPERATION_PRUNE:
    case STAL_OPERATION_PRUNE_LIBRARY:
      return !holds;
    case STAL_OPERATION_FOCUS:
    case STAL_OPERATION_FOCUS_LIBRARY:
      g_string_erase (stack, 0, (gssize) outermost);
      return holds;
    case STAL_OPERATION_CALLERS_OF:
      g_string_truncate (stack, outermost + 1);
      return holds;
    case STAL_OPERATION_FOCUS_SUBTREE:
      holds = stack->str[0] == operation->arguments[0][0] &&
              stack->str[1] == operation->arguments[1][0];
      g_string_erase (stack, 0, 1);
      return holds;
    case STAL_OPERATION_CHARGE:
      g_string_truncate (stack, outermost);
      break;
    default:
      rewrite (stack, operation);
    }
  if (stack->len == 0)
    g_string_assign (stack, operation->kind == STAL_OPERATION_HIDE_SYSTEM ? "s" : "!");
  return TRUE;
}

/* Both kinds of search look for "f", which no placeholder has in its name. */
static gboolean
apply_all (GString *stack, const StalOperations *operations)
{
  STAL_ARRAY_FOREACH (operation, operations)
    if (!operation->disabled && operation->kind < STAL_OPERATION_SEARCH &&
        !apply (stack, operation))
      return FALSE;
  if (stal_operations_have (operations, STAL_OPERATION_INVERT))
    g_strreverse (stack->str);
  return strchr (stack->str, 'f') ||
         !(stal_operations_have (operations, STAL_OPERATION_SEARCH) ||
           stal_operations_have (operations, STAL_OPERATION_SEARCH_REGEX));
}

static void
append_random (StalOperations *operations, StalOperationKind kind, GRand *random)
{
  char first[] = { (char) g_rand_int_range (random, 'a', 'h'), 0 };
  char second[] = { (char) g_rand_int_range (random, 'a', 'h'), 0 };
  const char *arguments[][3] = {
    [STAL_SUBJECT_LIBRARY] = { g_rand_boolean (random) ? "L" : "M" },
    [STAL_SUBJECT_FUNCTION] = { first },
    [STAL_SUBJECT_PATH] = { first, second },
    [STAL_SUBJECT_TEXT] = { kind == STAL_OPERATION_SEARCH ? "f" : "^f$" },
  };

  stal_operations_append (
      operations,
      &(StalOperation){ kind, (GStrv) arguments[stal_operation_kind_get_info (kind)->subject] });
}

typedef struct
{
  char letters[12];
  int thread;
} Stack;

/* The stack at position i weighs i + 1. As calls, it is a nest whose members all span that time. */
static const StalTrace *
build_random (Stack *stacks, GRand *random, gboolean as_calls)
{
  g_autoptr (GString) lines = g_string_new (NULL);

  for (int i = 0; i < N_STACKS; i++)
    {
      int depth = g_rand_int_range (random, 1, sizeof stacks->letters);
      stacks[i] = (Stack){ .thread = g_rand_int_range (random, 1, 4) };
      for (int level = 0; level < depth; level++)
        {
          int frame = g_rand_int_range (random, 0, G_N_ELEMENTS (frames));
          stacks[i].letters[level] = (char) ('a' + frame);
          if (as_calls)
            g_string_append_printf (lines, "%s time=%d end=%d depth=%d tid=%d\n", frames[frame],
                                    100 * i, 101 * i + 1, level, stacks[i].thread);
          else
            g_string_append_printf (lines, "%s%s", level ? ";" : "", frames[frame]);
        }
      if (!as_calls)
        g_string_append_printf (lines, " %d tid=%d\n", i + 1, stacks[i].thread);
    }
  return stal_test_build_trace (lines->str);
}

static void
add_weight (GHashTable *weights, const char *path, gint64 weight)
{
  gint64 *sum = g_hash_table_lookup (weights, path);

  if (!sum)
    g_hash_table_insert (weights, g_strdup (path), sum = g_new0 (gint64, 1));
  *sum += weight;
}

/* A thread's row is its digit, and a state's row is "?". */
static char
get_node_letter (const StalTrace *trace, StalFunctionId id)
{
  STAL_ARRAY_FOREACH (thread, &trace->threads)
    if (thread->row == id)
      return (char) ('0' + thread->tid);
  return (char) (id == trace->first_state_row ? '?' : get_letter (trace->functions.data[id].name));
}

static void
subtract_tree (GHashTable *weights, const StalProfile *profile)
{
  g_autoptr (StalCallTree) tree = stal_call_tree_new (profile);

  for (StalNodeId node = 0; node < tree->nodes.len; node++)
    {
      g_auto (StalIds) path = stal_call_tree_dup_path (tree, node);
      g_autofree char *letters = g_malloc0 (path.len + 1);
      for (gsize i = 0; i < path.len; i++)
        letters[i] = get_node_letter (profile->trace, path.data[i]);
      add_weight (weights, letters, -stal_call_tree_get_ending_weight (tree, node));
    }
}

static gboolean
may_drop (const StalOperations *operations)
{
  static const StalOperationKind kinds[] = {
    STAL_OPERATION_PRUNE,         STAL_OPERATION_PRUNE_LIBRARY, STAL_OPERATION_FOCUS,
    STAL_OPERATION_FOCUS_LIBRARY, STAL_OPERATION_FOCUS_SUBTREE, STAL_OPERATION_CALLERS_OF,
    STAL_OPERATION_SEARCH,        STAL_OPERATION_SEARCH_REGEX
  };

  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    if (stal_operations_have (operations, kinds[i]))
      return TRUE;
  return FALSE;
}

static void
compare (const StalProfile *profile, const Stack *stacks, const StalOperations *operations,
         guint32 seed)
{
  g_autoptr (GHashTable) weights = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  GHashTableIter iter;
  gpointer path;
  gpointer difference;

  for (int i = 0; i < N_STACKS; i++)
    {
      g_autoptr (GString) stack = g_string_new (stacks[i].letters);
      if (!apply_all (stack, operations))
        continue;
      if (stal_operations_have (operations, STAL_OPERATION_BY_STATE))
        g_string_prepend_c (stack, '?');
      if (stal_operations_have (operations, STAL_OPERATION_BY_THREAD))
        g_string_prepend_c (stack, (char) ('0' + stacks[i].thread));
      if (stal_operations_have (operations, STAL_OPERATION_BY_PROCESS))
        g_string_prepend_c (stack, 'P');
      add_weight (weights, stack->str, i + 1);
    }
  subtract_tree (weights, profile);
  for (g_hash_table_iter_init (&iter, weights); g_hash_table_iter_next (&iter, &path, &difference);)
    if (*(gint64 *) difference != 0)
      ck_abort_msg ("Seed %u differs at %s after %zu operations", seed, (char *) path,
                    (gsize) operations->len);
  ck_assert (may_drop (operations) || stal_profile_get_total (profile) == profile->measure->total);
  ck_assert (profile->has_dropped || stal_profile_get_total (profile) == profile->measure->total);
}

static void
add (StalOperations *operations, StalOperationKind kind, const char *subject)
{
  stal_operations_add (operations, &(StalOperation){ kind, (char *[]){ (char *) subject, NULL } });
}

/* One cache serves a growing chain, so that its reuse of earlier passes is tested too. */
static void
run_chains (gboolean as_calls)
{
  for (guint32 seed = 0; seed < 8 * STAL_OPERATION_AS_USER; seed++)
    {
      g_autoptr (GRand) random = g_rand_new_with_seed (seed);
      Stack stacks[N_STACKS];
      g_autoptr (StalTraceRef) trace = build_random (stacks, random, as_calls);
      g_autoptr (StalProfileCache) cache = stal_profile_cache_new (trace);
      StalSelection everything = stal_selection_everything (trace);
      g_auto (StalOperations) operations = { 0 };

      /* The functions are system code already, but not the bars that they collapse to. */
      add (&operations, STAL_OPERATION_AS_SYSTEM, "L");
      add (&operations, STAL_OPERATION_AS_SYSTEM, "M");
      for (int step = 0; step < 7; step++)
        {
          if (step == 4)
            operations.data[operations.len - 1 - g_rand_int_range (random, 0, step)].disabled =
                TRUE;
          else
            append_random (&operations,
                           (step == 0 ? seed : g_rand_int (random)) % STAL_OPERATION_AS_USER,
                           random);
          g_autoptr (StalProfileRef) profile =
              stal_profile_cache_dup (cache, &everything, &operations, NULL);
          compare (profile, stacks, &operations, seed);
        }
    }
}

STAL_TEST (chains_on_samples_match_plain_lists) { run_chains (FALSE); }

STAL_TEST (chains_on_calls_match_plain_lists) { run_chains (TRUE); }

STAL_TEST (a_later_colour_changes_what_was_hidden)
{
  g_autoptr (StalTraceRef) trace = stal_test_build_trace ("f;L`a;M`d 1");
  g_autoptr (StalProfileCache) cache = stal_profile_cache_new (trace);
  StalSelection everything = stal_selection_everything (trace);
  g_auto (StalOperations) operations = { 0 };

  add (&operations, STAL_OPERATION_HIDE_SYSTEM, NULL);
  g_autoptr (StalProfileRef) before =
      stal_profile_cache_dup (cache, &everything, &operations, NULL);
  add (&operations, STAL_OPERATION_AS_USER, "L");
  g_autoptr (StalProfileRef) after = stal_profile_cache_dup (cache, &everything, &operations, NULL);
  stal_assert_taken_str (stal_test_fold_profile (before), "f 1\n");
  stal_assert_taken_str (stal_test_fold_profile (after), "f;a 1\n");
}

STAL_TEST (duplicates_are_switched_on_and_colours_replaced)
{
  g_auto (StalOperations) operations = { 0 };

  add (&operations, STAL_OPERATION_PRUNE, "f");
  operations.data[0].disabled = TRUE;
  add (&operations, STAL_OPERATION_AS_USER, "L");
  add (&operations, STAL_OPERATION_AS_USER, "M");
  add (&operations, STAL_OPERATION_AS_RUNTIME, "L");
  add (&operations, STAL_OPERATION_PRUNE, "f");
  ck_assert_uint_eq (operations.len, 3);
  ck_assert (!operations.data[0].disabled);
  ck_assert_str_eq (operations.data[1].arguments[0], "M");
  ck_assert_int_eq (operations.data[2].kind, STAL_OPERATION_AS_RUNTIME);
}

static char *
follow_selection (const char *selected, StalOperationKind kind, const char *subject)
{
  g_autoptr (StalCallTree) before = stal_test_build_tree ("m;a;b 1\nm;c;b 5\nm;c;d;b 2");
  g_auto (StalIds) path = stal_call_tree_dup_path (before, stal_test_find_node (before, selected));
  g_auto (StalOperations) operations = { 0 };
  GString *letters = g_string_new (NULL);

  add (&operations, kind, subject);
  g_autoptr (StalProfileRef) profile =
      stal_test_select_profile (before->profile->trace, NULL, &operations);
  g_autoptr (StalCallTree) after = stal_call_tree_new (profile);
  g_auto (StalIds) nearest = stal_nearest_path_find (after, &path);
  STAL_ARRAY_FOREACH (function, &nearest)
    g_string_append (letters, profile->trace->functions.data[*function].name);
  return g_string_free (letters, FALSE);
}

STAL_TEST (a_selection_moves_to_what_is_left_of_it)
{
  stal_assert_taken_str (follow_selection ("m;a;b", STAL_OPERATION_FLATTEN, "d"), "mab");
  stal_assert_taken_str (follow_selection ("m;c;d", STAL_OPERATION_FLATTEN, "d"), "mc");
  stal_assert_taken_str (follow_selection ("m;c;d;b", STAL_OPERATION_FOCUS, "c"), "cb");
  stal_assert_taken_str (follow_selection ("m;a;b", STAL_OPERATION_INVERT, NULL), "b");
  stal_assert_taken_str (follow_selection ("m;a", STAL_OPERATION_FOCUS, "d"), "");
}

static void
check_deep (const StalTrace *trace, const StalOperations *operations, const char *letters)
{
  g_autoptr (GString) expected = g_string_new (letters);
  gboolean is_kept = apply_all (expected, operations);
  g_autoptr (StalProfileRef) profile = stal_test_select_profile (trace, NULL, operations);
  g_autoptr (StalCallTree) tree = stal_call_tree_new (profile);
  g_autofree StalWeight *totals = stal_function_totals_new (profile);
  g_autofree char *folded = stal_test_fold_profile (profile);
  g_auto (StalFlameLayout) layout = { 0 };
  StalNodeId leaf = stal_call_tree_find_heaviest (tree, STAL_NODE_ROOT);

  ck_assert_int_eq (stal_profile_get_total (profile), is_kept ? 7 : 0);
  ck_assert (g_str_has_suffix (folded, " 7\n") == is_kept);
  if (!is_kept)
    return;
  ck_assert_uint_eq (tree->nodes.data[leaf].depth, expected->len + profile->n_group_levels);
  ck_assert_int_eq (totals[tree->nodes.data[leaf].function].total, 7);
  stal_flame_layout_update (&layout, tree, STAL_NODE_ROOT, 1000);
  ck_assert_ptr_nonnull (stal_flame_layout_find (&layout, tree, leaf));
}

STAL_TEST (a_very_deep_stack_goes_through_everything)
{
  g_autoptr (GString) line = g_string_new (NULL);
  g_autofree char *letters = g_malloc0 (DEEP + 1);
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (gsize i = 0; i < DEEP; i++)
    {
      letters[i] = (char) ('a' + i % G_N_ELEMENTS (frames));
      g_string_append (g_string_append (line, frames[letters[i] - 'a']), i + 1 < DEEP ? ";" : " 7");
    }
  g_autoptr (StalTraceRef) trace = stal_test_build_trace (line->str);
  for (StalOperationKind kind = 0; kind < STAL_OPERATION_AS_USER; kind++)
    {
      g_auto (StalOperations) operations = { 0 };
      if (kind == STAL_OPERATION_FOCUS_SUBTREE)
        stal_operations_append (
            &operations, &(StalOperation){ kind, (GStrv) (const char *[]){ "a", "b", NULL } });
      else
        append_random (&operations, kind, random);
      check_deep (trace, &operations, letters);
    }
}
