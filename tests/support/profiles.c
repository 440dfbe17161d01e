#include "support/profiles.h"

#include "analysis/profile/folded.h"
#include "model/builder.h"

#include <check.h>

static const char *
get_field (char **fields, const char *prefix)
{
  for (; *fields; fields++)
    if (g_str_has_prefix (*fields, prefix))
      return *fields + strlen (prefix);
  return NULL;
}

static gint64
get_number (char **fields, const char *prefix, gint64 otherwise)
{
  const char *text = get_field (fields, prefix);

  return text ? g_ascii_strtoll (text, NULL, 10) : otherwise;
}

static StalFunctionId
intern_frame (StalBuilder *builder, const char *frame)
{
  StalStringPool *strings = stal_builder_get_strings (builder);
  const char *tick = strchr (frame, '`');
  StalLibraryId library =
      tick ? stal_builder_intern_binary (
                 builder, stal_string_pool_add (strings, frame, tick - frame), STAL_STRING_EMPTY)
           : STAL_NONE;
  StalFunctionId function = stal_builder_intern_function (
      builder, stal_string_pool_add (strings, tick ? tick + 1 : frame, -1), library, 0);

  stal_builder_set_function_category (builder, function,
                                      tick ? STAL_CATEGORY_SYSTEM : STAL_CATEGORY_USER);
  if (tick && g_str_equal (tick + 1, "malloc"))
    stal_builder_set_function_role (builder, function, STAL_ROLE_ALLOCATOR, STAL_WAIT_UNKNOWN);
  return function;
}

static void
add_line (StalBuilder *builder, const char *line, gint64 position)
{
  g_auto (GStrv) fields = g_strsplit (line, " ", -1);
  StalProcessId process = stal_builder_intern_process (builder, get_number (fields, "pid=", 1));
  StalThreadId thread =
      stal_builder_intern_thread (builder, process, get_number (fields, "tid=", 1));

  if (get_field (fields, "end="))
    {
      StalSlice call = {
        .start = get_number (fields, "time=", position),
        .end = get_number (fields, "end=", 0),
        .function = intern_frame (builder, fields[0]),
        .has_depth = get_field (fields, "depth=") != NULL,
        .depth = get_number (fields, "depth=", 0),
        .instructions = get_number (fields, "instructions=", 0),
        .cycles = get_number (fields, "cycles=", 0),
      };
      stal_builder_add_slice (builder, stal_builder_get_thread_track (builder, thread), &call);
      return;
    }
  const char *name = get_field (fields, "measure=");
  StalMeasureId measure =
      name ? stal_builder_intern_measure (builder, name, STAL_UNIT_COUNT, STAL_MEASURE_EVENT)
           : stal_builder_intern_measure (builder, "time", STAL_UNIT_NANOSECONDS,
                                          STAL_MEASURE_CPU_TIME);
  StalSample sample = {
    .thread = thread,
    .time = get_number (fields, "time=", position),
  };
  /* Not g_strsplit(), which takes quadratic time under AddressSanitizer. */
  g_auto (GStrv) frames = g_strsplit_set (fields[0], ";", -1);

  for (char **frame = frames; *frame; frame++)
    sample.stack = stal_stacks_intern (stal_builder_get_stacks (builder), sample.stack,
                                       intern_frame (builder, *frame));
  stal_builder_add_sample (builder, &sample, measure, g_ascii_strtoll (fields[1], NULL, 10));
}

const StalTrace *
stal_test_build_trace (const char *lines)
{
  g_autoptr (StalBuilder) builder = stal_builder_new ();
  g_autoptr (StalProgress) progress = stal_progress_new ();
  /* Under ASan, g_strsplit() measures the rest of the text again for every line. */
  g_auto (GStrv) split = g_strsplit_set (lines, "\n", -1);

  stal_builder_cover_time (builder, 0);
  for (gint64 i = 0; split[i] && *split[i]; i++)
    add_line (builder, split[i], i);
  return stal_builder_finish (builder, progress, NULL);
}

StalFunctionId
stal_test_find_function (const StalTrace *trace, const char *name)
{
  StalFunctionId id = 0;

  while (id < trace->functions.len && !g_str_equal (trace->functions.data[id].name, name))
    id++;
  ck_assert_msg (id < trace->functions.len, "There is no function %s", name);
  return id;
}

const StalProfile *
stal_test_select_profile (const StalTrace *trace, const StalSelection *selection,
                          const StalOperations *operations)
{
  StalSelection everything = stal_selection_everything (trace);
  StalOperations none = { 0 };
  g_autoptr (StalTransform) transform =
      stal_transform_new (trace, operations ? operations : &none, NULL);

  return stal_profile_new (trace, selection ? selection : &everything, transform, NULL, NULL);
}

const StalProfile *
stal_test_build_profile (const char *lines)
{
  g_autoptr (StalTraceRef) trace = stal_test_build_trace (lines);

  return stal_test_select_profile (trace, NULL, NULL);
}

StalCallTree *
stal_test_build_tree (const char *lines)
{
  g_autoptr (StalProfileRef) profile = stal_test_build_profile (lines);

  return stal_call_tree_new (profile);
}

StalNodeId
stal_test_find_node (StalCallTree *tree, const char *path)
{
  g_auto (GStrv) names = g_strsplit (path, ";", -1);
  g_auto (StalIds) functions = { 0 };

  for (char **name = names; *name; name++)
    stal_array_push (&functions, stal_test_find_function (tree->profile->trace, *name));
  return stal_call_tree_find (tree, &functions);
}

char *
stal_test_fold_profile (const StalProfile *profile)
{
  g_autoptr (StalCallTree) tree = stal_call_tree_new (profile);
  char *text = NULL;
  size_t length;
  FILE *out = open_memstream (&text, &length);

  stal_folded_write (tree, out);
  ck_assert_int_eq (fclose (out), 0);
  return text;
}
