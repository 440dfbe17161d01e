#include "support/profiles.h"
#include "support/scratch.h"
#include "support/test.h"
#include "support/traces.h"
#include "view/profile/tables.h"
#include "view/source-text.h"

#include <sys/stat.h>
#include <unistd.h>

static char *
join_cells (const StalTable *table, guint column)
{
  GString *text = g_string_new (NULL);

  for (gsize row = 0; row < table->n_rows; row++)
    {
      g_autoptr (GString) scratch = g_string_new (NULL);
      StalValue value = stal_table_get_value (table, row, column, scratch);
      g_string_append (text, row ? ";" : "");
      stal_value_append (&value, text);
    }
  return g_string_free (text, FALSE);
}

static char *
dup_heaviest (const char *name, gboolean inverted)
{
  g_autoptr (StalTraceRef) trace =
      stal_test_build_trace ("m;a;f;x 3\nm;b;f;x 3\nm;c;f;y 4\nm;z 9\nm;d 9\n");
  StalOperations operations = { &(StalOperation){ .kind = STAL_OPERATION_INVERT }, inverted, 1 };
  g_autoptr (StalProfileRef) profile = stal_test_select_profile (trace, NULL, &operations);
  StalCallTree *tree = stal_call_tree_new (profile);
  StalNodeId node = stal_heaviest_stack_find_node (
      tree, &(StalIds){ 0 }, name ? stal_test_find_function (trace, name) : STAL_NONE);
  g_autoptr (StalTable) table = stal_heaviest_table_new (tree, node, NULL);

  return join_cells (table, 1);
}

STAL_TEST (the_heaviest_stack_passes_through_the_heaviest_node)
{
  stal_assert_taken_str (dup_heaviest (NULL, FALSE), "m;d");
  stal_assert_taken_str (dup_heaviest ("f", FALSE), "m;c;f;y");
  stal_assert_taken_str (dup_heaviest ("f", TRUE), "x;f;a;m");
}

STAL_TEST (the_heaviest_stack_may_be_very_deep)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (int i = 1; i < 100000; i++)
    g_string_append (text, "f;");
  g_autoptr (StalTable) table = stal_heaviest_table_new (
      stal_test_build_tree (g_string_append (text, "g 1\n")->str), STAL_NODE_ROOT, NULL);
  g_auto (StalIds) path = stal_heaviest_table_dup_path (table, 99999);
  ck_assert_uint_eq (path.len, 100000);
}

#define FRAME(name, line) "\t" line " " name "+0x1 (/p)\n  /s/a.c:" line "\n"
#define SAMPLE(time, frames) "p 1 " time ".000000: 1 cycles:\n" frames FRAME ("main", "9") "\n"
#define OPERATION(name, subject)                                                                   \
  (&(StalOperation){ STAL_OPERATION_##name, (char *[]){ (char[]){ subject }, NULL } })

static const StalTrace *
load_lines (void)
{
  return stal_test_load_text (SAMPLE ("1", FRAME ("f", "2")) SAMPLE (
      "2", FRAME ("f", "2") FRAME ("f", "3") FRAME ("f", "3"))
                                  SAMPLE ("3", FRAME ("f", "2") FRAME ("g", "6") FRAME ("f", "4")));
}

/* Each line as "number:self/total". @operation may be NULL. */
static char *
dup_lines (StalRange range, StalOperation *operation)
{
  g_autoptr (StalTraceRef) trace = load_lines ();
  g_autoptr (StalLineTotals) totals =
      stal_line_totals_new (trace, &(StalSelection){ .range = range },
                            &(StalOperations){ operation, operation != NULL }, NULL);
  GString *text = g_string_new (NULL);

  STAL_ARRAY_FOREACH (row, &totals->lines)
    g_string_append_printf (text, "%u:%d/%d ", trace->lines.data[row->line].number, (int) row->self,
                            (int) row->total);
  return g_strchomp (g_string_free (text, FALSE));
}

STAL_TEST (a_line_includes_its_callees_and_counts_a_sample_once)
{
  stal_assert_taken_str (dup_lines (STAL_RANGE_ALL, NULL), "2:3/3 9:0/3 3:0/1 4:0/1 6:0/1");
  stal_assert_taken_str (dup_lines ((StalRange){ 0, 1000 }, NULL), "2:1/1 9:0/1");
}

STAL_TEST (lines_follow_the_operations)
{
  stal_assert_taken_str (dup_lines (STAL_RANGE_ALL, OPERATION (CHARGE, "f")), "9:3/3");
  stal_assert_taken_str (dup_lines (STAL_RANGE_ALL, OPERATION (CHARGE, "g")),
                         "9:0/3 2:2/2 3:0/1 4:1/1");
  stal_assert_taken_str (dup_lines (STAL_RANGE_ALL, OPERATION (FLATTEN, "f")), "9:2/3 6:1/1");
  stal_assert_taken_str (dup_lines (STAL_RANGE_ALL, OPERATION (FOCUS, "g")), "2:1/1 6:0/1");
  stal_assert_taken_str (dup_lines (STAL_RANGE_ALL, OPERATION (PRUNE, "g")), "2:2/2 9:0/2 3:0/1");
  stal_assert_taken_str (dup_lines (STAL_RANGE_ALL, OPERATION (CALLERS_OF, "g")),
                         "4:0/1 6:1/1 9:0/1");
  stal_assert_taken_str (dup_lines (STAL_RANGE_ALL, OPERATION (FLATTEN_RECURSION, "")),
                         "2:3/3 9:0/3 3:0/1 4:0/1");
}

#define COPY "\t1 copy+0x1 (/p)\n  /usr/include/v.h:70\n" FRAME ("Item::Item", "1") FRAME ("f", "3")

STAL_TEST (the_costliest_line_is_one_that_the_user_wrote)
{
  g_autoptr (StalTraceRef) trace =
      stal_test_load_text (SAMPLE ("1", COPY) SAMPLE ("2", COPY) SAMPLE ("3", FRAME ("f", "2")));
  g_autoptr (StalLineTotals) totals = stal_line_totals_new (
      trace, &(StalSelection){ .range = STAL_RANGE_ALL }, &(StalOperations){ 0 }, NULL);

  ck_assert_uint_eq (
      trace->lines.data[stal_line_totals_find_costliest (totals, STAL_NONE)->line].number, 3);
}

STAL_TEST (source_is_made_printable)
{
  static const char bytes[] = "a\tb\r\n\n\xe9\x1b\0z";
  g_autoptr (StalSourceText) text =
      stal_source_text_read (stal_scratch_write ("a.c", bytes, sizeof bytes - 1), NULL);

  ck_assert_uint_eq (text->ends.len, 3);
  stal_assert_taken_str (stal_source_text_dup_line (text, 0), "a       b");
  stal_assert_taken_str (stal_source_text_dup_line (text, 1), "");
  stal_assert_taken_str (stal_source_text_dup_line (text, 2), "é\uFFFD\uFFFDz");
}

STAL_TEST (a_long_line_is_cut_between_characters)
{
  g_autofree char *start = g_strnfill (STAL_SOURCE_MAX_LINE_BYTES - 1, 'a');
  g_autofree char *line = g_strconcat (start, "語語", NULL);
  g_autofree char *expected = g_strconcat (start, "…", NULL);
  g_autoptr (StalSourceText) text =
      stal_source_text_read (stal_scratch_write ("a.c", line, strlen (line)), NULL);

  stal_assert_taken_str (stal_source_text_dup_line (text, 0), expected);
}

STAL_TEST (a_moved_file_is_found_by_the_longest_end_of_its_path)
{
  ck_assert_int_eq (mkdir (stal_scratch_path ("src"), 0700), 0);
  const char *wanted = stal_scratch_write ("src/a.c", "", 0);
  const char *other = stal_scratch_write ("a.c", "", 0);
  g_autofree char *folder = g_path_get_dirname (other);
  const char *folders[] = { folder, NULL };

  stal_assert_taken_str (stal_source_find ("/gone/src/a.c", folders, NULL, NULL), wanted);
  stal_assert_taken_str (stal_source_find ("file:///gone/a.c", folders, NULL, NULL), other);
  ck_assert_ptr_null (stal_source_find ("/gone/src/b.c", folders, NULL, NULL));
  ck_assert_ptr_null (stal_source_find (folder, folders, NULL, NULL));
}

STAL_TEST (only_small_regular_files_are_read)
{
  const char *paths[] = { stal_scratch_path ("pipe"), stal_scratch_write ("large", "", 0),
                          stal_scratch_path ("missing") };

  ck_assert_int_eq (mkfifo (paths[0], 0600), 0);
  ck_assert_int_eq (truncate (paths[1], STAL_SOURCE_MAX_MEGABYTES * 1000000L + 1), 0);
  for (gsize i = 0; i < G_N_ELEMENTS (paths); i++)
    {
      g_autoptr (GError) error = NULL;
      ck_assert_ptr_null (stal_source_text_read (paths[i], &error));
      ck_assert_ptr_nonnull (strstr (error->message, paths[i]));
    }
}
