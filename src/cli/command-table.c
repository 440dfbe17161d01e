#include "base/error.h"
#include "base/i18n.h"
#include "base/near-names.h"
#include "base/plain-text.h"
#include "cli/report.h"
#include "cli/session.h"
#include "view/tables/raw-table.h"

/* Several files may come first, so the last word is a table's name only if it cannot be a file. */
static char *
take_table_name (GStrv words)
{
  guint last = g_strv_length (words) - 1;

  if (last == 0 || strchr (words[last], G_DIR_SEPARATOR) || g_str_equal (words[last], "-") ||
      g_file_test (words[last], G_FILE_TEST_EXISTS))
    return NULL;
  g_autofree char *name = g_steal_pointer (&words[last]);
  return stal_text_to_utf8 (name, strlen (name));
}

static gboolean
find_table (const StalRawTables *tables, const char *name, gsize *index, GError **error)
{
  StalNearNames near = { .wanted = name };

  for (*index = 0; *index < tables->list.len; ++*index)
    if (stal_near_names_offer (&near, tables->list.data[*index].name))
      return TRUE;
  return stal_near_names_fail (&near, error, _ ("There is no table or file named “%s”."), name);
}

static gboolean
print_rows (const StalOptions *options, const StalSession *session, const char *name,
            GError **error)
{
  const StalTrace *trace = session->trace;
  gsize index;

  if (!find_table (trace->raw_tables, name, &index, error))
    return FALSE;
  if (!stal_range_is_all (options->range) &&
      trace->raw_tables->list.data[index].time_column == STAL_NONE)
    return stal_fail (error, STAL_ERROR_BAD_REQUEST,
                      _ ("The table “%s” has no time column, so --from and --to do not apply."),
                      name);
  StalRange range = trace->raw_tables->list.data[index].time_column == STAL_NONE
                        ? STAL_RANGE_ALL
                        : stal_session_override_range (session, options->range);
  g_autoptr (StalTable) rows =
      stal_raw_table_new (trace, index, &(StalSelection){ .range = range }, NULL, NULL, error);
  if (!rows)
    return FALSE;

  g_autoptr (json_object) facts = json_object_new_object ();
  json_object_object_add (facts, "name", json_object_new_string (name));
  stal_report_print (options->format, NULL, facts, "rows", rows);
  return TRUE;
}

static gboolean
run_table (const StalOptions *options, GError **error)
{
  g_auto (GStrv) files = g_strdupv (options->files);
  g_autofree char *name = take_table_name (files);
  StalOptions load = *options;

  if (!name && !stal_range_is_all (options->range))
    return stal_fail (
        error, STAL_ERROR_BAD_REQUEST,
        _ ("--from and --to choose rows of one table. Give its name after the files."));
  load.files = files;
  load.range = STAL_RANGE_ALL;
  g_autoptr (StalSession) session = stal_session_open (&load, error);
  if (!session)
    return FALSE;
  if (!session->trace->raw_tables)
    return stal_fail (
        error, STAL_ERROR_EMPTY,
        _ ("This trace has no tables; only Instruments recordings do. “stalactite-cli "
           "info” says what it holds."));
  if (name)
    return print_rows (options, session, name, error);

  g_autoptr (StalTable) list = stal_raw_table_list_new (session->trace);
  g_autoptr (json_object) facts = json_object_new_object ();
  json_object_object_add (facts, "run", json_object_new_int64 (session->trace->run));
  stal_report_print (options->format, NULL, facts, "tables", list);
  return TRUE;
}

const StalCommand stal_command_table = {
  .name = "table",
  .summary = N_ ("List Instruments tables, or print the one named after the files"),
  .run = run_table,
  .options = { stal_options_add_format, stal_options_add_range },
};
