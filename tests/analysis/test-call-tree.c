#include "analysis/profile/flame-layout.h"
#include "analysis/profile/totals.h"
#include "support/profiles.h"
#include "support/test.h"

#define GREAT_DEPTH 100000

static char *
fold (const char *lines)
{
  g_autoptr (StalProfileRef) profile = stal_test_build_profile (lines);

  return stal_test_fold_profile (profile);
}

STAL_TEST (children_are_heaviest_first_then_by_name)
{
  g_autoptr (StalCallTree) tree =
      stal_test_build_tree ("light 1\nb 2\na 2\nheavy;x 2\nheavy 1\nfreed -9");
  StalChildren children = stal_call_tree_get_children (tree, STAL_NODE_ROOT);
  g_autoptr (GString) names = g_string_new (NULL);

  for (StalNodeId id = children.first; id < children.end; id++)
    g_string_append_printf (
        names, "%s ", tree->profile->trace->functions.data[tree->nodes.data[id].function].name);
  ck_assert_str_eq (names->str, "freed heavy a b light ");
}

STAL_TEST (a_path_is_matched_by_names_and_binaries_as_far_as_it_goes)
{
  g_autoptr (StalCallTree) old = stal_test_build_tree ("start;a 9\nld.so`start;b;gone 1");
  g_autoptr (StalCallTree) tree = stal_test_build_tree ("ld.so`start;b;named 1\nstart;a 9");
  StalNodeId loader = stal_call_tree_get_children (old, STAL_NODE_ROOT).end - 1;
  g_auto (StalIds) path = stal_call_tree_dup_path (old, stal_call_tree_find_heaviest (old, loader));
  g_auto (StalIds) matched = stal_call_tree_match_path (tree, old, &path);

  ck_assert_uint_eq (matched.len, 2);
  ck_assert_uint_eq (matched.data[1], stal_test_find_function (tree->profile->trace, "b"));
}

STAL_TEST (the_heaviest_stack_follows_the_heaviest_child)
{
  g_autoptr (StalCallTree) tree = stal_test_build_tree ("m;a 5\nm;b;y 3\nm;b;x 3");
  StalNodeId heaviest = stal_call_tree_find_heaviest (tree, STAL_NODE_ROOT);
  g_auto (StalIds) path = stal_call_tree_dup_path (tree, heaviest);

  ck_assert_uint_eq (heaviest, stal_test_find_node (tree, "m;b;x"));
  ck_assert_uint_eq (heaviest, stal_call_tree_find (tree, &path));
  ck_assert_uint_eq (stal_test_find_node (tree, "m;a;x"), STAL_NONE);
  ck_assert_uint_eq (stal_test_find_node (tree, "b"), STAL_NONE);
}

STAL_TEST (a_key_names_the_same_path_in_another_tree)
{
  g_autoptr (StalCallTree) whole = stal_test_build_tree ("a;b 9\nb;a 1");
  g_autoptr (StalProfileRef) late =
      stal_test_select_profile (whole->profile->trace, &(StalSelection){ 0, { 1, 2 } }, NULL);
  g_autoptr (StalCallTree) part = stal_call_tree_new (late);
  StalNodeId other = stal_test_find_node (whole, "a;b");
  StalNodeId in_whole = stal_test_find_node (whole, "b;a");
  StalNodeId in_part = stal_test_find_node (part, "b;a");

  ck_assert_uint_eq (whole->nodes.data[in_whole].key, part->nodes.data[in_part].key);
  ck_assert_uint_ne (whole->nodes.data[in_whole].key, whole->nodes.data[other].key);
}

STAL_TEST (folded_lines_sort_bytewise)
{
  stal_assert_taken_str (fold ("a;b 1\na.b 2\na 3\nZ 4\né 5"), "Z 4\na 3\na.b 2\na;b 1\né 5\n");
}

STAL_TEST (folded_lines_merge_and_never_weigh_nothing)
{
  stal_assert_taken_str (fold ("A`f 1\nB`f 2 tid=2\nA`g 4\nB`g -4\nh 0"), "f 3\n");
}

STAL_TEST (a_very_deep_stack_needs_no_recursion)
{
  g_autoptr (GString) line = g_string_new ("f");

  for (int depth = 1; depth < GREAT_DEPTH; depth++)
    g_string_append (line, ";f");
  g_string_append (line, " 7\n");
  g_autoptr (StalCallTree) tree = stal_test_build_tree (line->str);
  g_autofree StalWeight *totals = stal_function_totals_new (tree->profile);
  g_autofree char *folded = stal_test_fold_profile (tree->profile);
  g_auto (StalFlameLayout) layout = { 0 };
  StalNodeId leaf = stal_call_tree_find_heaviest (tree, STAL_NODE_ROOT);

  stal_flame_layout_update (&layout, tree, STAL_NODE_ROOT, 100);
  ck_assert_uint_eq (tree->nodes.data[leaf].depth, GREAT_DEPTH);
  ck_assert_uint_eq (stal_flame_layout_get_n_rows (&layout), GREAT_DEPTH + 1);
  ck_assert_int_eq (totals[tree->nodes.data[leaf].function].total, 7);
  ck_assert (g_str_equal (folded, line->str));
}

STAL_TEST (the_hot_path_ends_where_it_stops_being_heavy)
{
  g_autoptr (StalCallTree) tree = stal_test_build_tree ("m;a;b;c 4\nm;a;d 3\nm;a 3\nm;e 9\nm 81");
  StalNodeId light = stal_test_find_node (tree, "m;a");

  ck_assert_uint_eq (stal_call_tree_find_hot_path (tree, STAL_NODE_ROOT), light);
  ck_assert_uint_eq (stal_call_tree_find_hot_path (tree, light),
                     stal_test_find_node (tree, "m;a;b;c"));
}

STAL_TEST (the_hot_path_enters_a_function_whose_many_light_callees_do_the_work)
{
  g_autoptr (GString) lines = g_string_new ("m;first;deep 3");

  for (int i = 0; i < 50; i++)
    g_string_append_printf (lines, "\nm;f%d 2", i);
  g_autoptr (StalCallTree) tree = stal_test_build_tree (lines->str);
  StalNodeId end = stal_call_tree_find_hot_path (tree, STAL_NODE_ROOT);

  ck_assert_uint_eq (end, stal_test_find_node (tree, "m;first"));
}
