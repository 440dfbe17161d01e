#include "base/error.h"
#include "model/builder.h"
#include "support/test.h"

static void
assert_refused (const StalBuilder *builder, const char *words)
{
  g_autoptr (GError) error = NULL;

  ck_assert (!stal_builder_check_limits (builder, &error));
  ck_assert (g_error_matches (error, STAL_ERROR, STAL_ERROR_LIMIT));
  stal_assert_contains (error->message, words);
}

static StalStringId
add_long_text (StalBuilder *builder, gsize length)
{
  g_autofree char *text = g_strnfill (length, 'a');

  return stal_string_pool_add (stal_builder_get_strings (builder), text, -1);
}

STAL_TEST (too_many_events_are_refused)
{
  g_autoptr (StalBuilder) builder = stal_builder_new ();
  StalMeasureId id =
      stal_builder_intern_measure (builder, "m", STAL_UNIT_COUNT, STAL_MEASURE_EVENT);
  /* Really adding them would take 40 GB. */
  StalMeasure *measure = &stal_builder_peek (builder)->measures.data[id];

  measure->n_samples = 2000000000;
  ck_assert (stal_builder_check_limits (builder, NULL));
  measure->n_samples++;
  assert_refused (builder, "more events or stacks than the limit");
}

STAL_TEST (a_long_name_is_refused)
{
  g_autoptr (StalBuilder) builder = stal_builder_new ();

  stal_builder_intern_function (builder, add_long_text (builder, 1 << 20), STAL_NONE, 0);
  ck_assert (stal_builder_check_limits (builder, NULL));
  stal_builder_intern_function (builder, add_long_text (builder, (1 << 20) + 1), STAL_NONE, 0);
  assert_refused (builder, "1 MiB each");
}

STAL_TEST (a_name_counts_for_each_function_that_shares_it)
{
  g_autoptr (StalBuilder) builder = stal_builder_new ();
  StalStringId name = add_long_text (builder, 1 << 20);

  for (StalLibraryId binary = 0; binary <= 1024; binary++)
    stal_builder_intern_function (builder, name, binary, 0);
  assert_refused (builder, "1024 MiB together");
}

STAL_TEST (a_long_source_path_is_cut)
{
  g_autoptr (StalBuilder) builder = stal_builder_new ();
  const StalTrace *trace = stal_builder_peek (builder);
  StalStringId path = add_long_text (builder, 5000);
  StalFunctionId function = stal_builder_intern_function (builder, path, STAL_NONE, 0);
  StalLineId line = stal_builder_intern_line (builder, path, 1);

  stal_builder_set_function_source (builder, function, path);
  ck_assert_uint_eq (strlen (trace->functions.data[function].source_path), 4096);
  ck_assert_ptr_eq (trace->lines.data[line].path, trace->functions.data[function].source_path);
}
