#include "import/instruments/consumers/consumers.h"

#include "base/error.h"
#include "base/i18n.h"
#include "import/instruments/tables/rows.h"
#include "import/load.h"

#define MAX_LISTED_SCHEMAS 8

static const StalConsumer *const consumers[] = {
  &stal_samples_consumer, &stal_calls_consumer,          &stal_thread_events_consumer,
  &stal_waits_consumer,   &stal_signposts_consumer,      &stal_swift_consumer,
  &stal_metal_consumer,   &stal_generic_tracks_consumer, &stal_allocations_consumer,
  &stal_names_consumer,
};

gboolean
stal_schema_is_claimed (const char *schema)
{
  for (gsize i = 0; i < G_N_ELEMENTS (consumers); i++)
    if (g_strv_contains (consumers[i]->schemas, schema))
      return TRUE;
  return FALSE;
}

static gboolean
choose_run (StalInstruments *self, GError **error)
{
  StalBuilder *builder = self->import->builder;
  const StalIds *runs = &stal_builder_peek (builder)->runs;
  guint32 last_with_data = self->run; /* set by a reader that has data outside tables */
  guint32 last_with_rows = 0;

  STAL_ARRAY_FOREACH (run, &self->toc)
    stal_builder_add_run (builder, run->number);
  for (guint i = 0; i < self->tables->len; i++)
    {
      const StalStoredTable *table = self->tables->pdata[i];
      stal_builder_add_run (builder, table->run);
      if (table->n_rows > 0)
        last_with_rows = MAX (last_with_rows, table->run);
      if (table->n_rows > 0 && stal_schema_is_claimed (table->schema))
        last_with_data = MAX (last_with_data, table->run);
    }
  if (runs->len == 0)
    stal_builder_add_run (builder, 1);

  /* Only the wanted run of a bundle is read, so an earlier one may just seem the last with data. */
  gboolean is_chosen = self->import->options.run != STAL_RUN_DEFAULT &&
                       (self->import->options.run != stal_array_last (runs) ||
                        self->import->options.run != last_with_data);
  if (last_with_data == 0)
    last_with_data = last_with_rows;
  self->run = self->import->options.run;
  if (self->run == STAL_RUN_DEFAULT)
    self->run = last_with_data > 0 ? last_with_data : stal_array_last (runs);
  stal_builder_set_run (builder, self->run, is_chosen && runs->len > 1);
  if (stal_ids_find (runs, self->run) >= 0)
    return TRUE;

  g_autoptr (GString) list = g_string_new (NULL);
  STAL_ARRAY_FOREACH (run, runs)
    g_string_append_printf (list, "%s%u", list->len > 0 ? ", " : "", *run);
  return stal_fail (error, STAL_ERROR_BAD_REQUEST, _ ("There is no run %u. The runs are: %s."),
                    self->run, list->str);
}

static void
apply_toc (StalInstruments *self)
{
  StalImport *import = self->import;
  const StalTocRun *run = stal_toc_find_run (&self->toc, self->run);
  g_auto (StalIntMap) paths = { 0 };

  if (!run)
    return;
  for (StalFact fact = 0; fact < STAL_N_FACTS; fact++)
    stal_builder_set_fact (import->builder, fact, run->facts[fact]);
  if (stal_builder_has_covered_time (import->builder))
    stal_builder_cover_time (import->builder, run->duration_ns);
  STAL_ARRAY_FOREACH (process, &run->processes)
    stal_int_map_set (&paths, process->pid, process->path);
  STAL_ARRAY_FOREACH (process, &stal_builder_peek (import->builder)->processes)
    {
      StalStringId path = stal_int_map_get (&paths, process->pid);
      if (path != STAL_NONE)
        stal_array_push (&import->executables, path);
    }
}

static char *
dup_table_list (const StalInstruments *self)
{
  GString *list = g_string_new (NULL);
  guint n_listed = 0;

  for (guint i = 0; i < self->tables->len; i++)
    {
      const StalStoredTable *table = self->tables->pdata[i];
      if (table->run != self->run)
        continue;
      if (n_listed > 0)
        g_string_append (list, ", ");
      if (n_listed++ == MAX_LISTED_SCHEMAS)
        {
          g_string_append (list, "…");
          break;
        }
      g_string_append_printf (list, ngettext ("%s (%s row)", "%s (%s rows)", table->n_rows),
                              *table->schema ? table->schema : _ ("an unnamed table"),
                              stal_format_count ((gint64) table->n_rows).text);
    }
  return g_string_free (list, FALSE);
}

static gboolean
lists_schema (const StalTocRun *run, const char *schema)
{
  for (guint i = 0; run && i < run->tables->len; i++)
    if (g_strcmp0 (g_hash_table_lookup (run->tables->pdata[i], "schema"), schema) == 0)
      return TRUE;
  return FALSE;
}

/* The best schema that the table of contents lists, or the commonest. */
static const char *
suggest_schema (const StalInstruments *self)
{
  const StalTocRun *run = stal_toc_find_run (&self->toc, self->run);

  for (const char *const *schema = stal_samples_consumer.schemas; *schema; schema++)
    if (lists_schema (run, *schema))
      return *schema;
  return stal_samples_consumer.schemas[0];
}

/* @name and @step are never text from the file, so they need no escaping. */
static void
append_command (GString *commands, guint32 run, const char *name, const char *step)
{
  if (commands->len == 0)
    g_string_append (commands, "trace='NAME.trace'");
  g_string_append_printf (commands,
                          "\nxcrun xctrace export --input \"$trace\" --output '%s.xml' --xpath "
                          "'/trace-toc/run[@number=\"%u\"]/%s'",
                          name, run, step);
}

/* An export command for each table that a consumer reads; NULL if the run has none. */
static char *
dup_export_commands (const StalInstruments *self)
{
  const StalTocRun *run = stal_toc_find_run (&self->toc, self->run);
  g_autoptr (GHashTable) listed = g_hash_table_new (g_str_hash, g_str_equal);
  GString *commands = g_string_new (NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (consumers); i++)
    for (const char *const *schema = consumers[i]->schemas; *schema; schema++)
      if (lists_schema (run, *schema) && g_hash_table_add (listed, (char *) *schema))
        {
          g_autofree char *step = g_strdup_printf ("data/table[@schema=\"%s\"]", *schema);
          append_command (commands, self->run, *schema, step);
        }
  if (run && run->has_leaks)
    append_command (commands, self->run, "leaks",
                    "tracks/track[@name=\"Leaks\"]/details/detail[@name=\"Leaks\"]");
  if (run && run->has_allocations)
    append_command (
        commands, self->run, "allocations",
        "tracks/track[@name=\"Allocations\"]/details/detail[@name=\"Allocations List\"]");
  return g_string_free (commands, commands->len == 0);
}

static void
explain_lone_toc (const StalInstruments *self, GError **error)
{
  char *commands = dup_export_commands (self);

  g_set_error_literal (
      error, STAL_ERROR, STAL_ERROR_EMPTY,
      commands ? _ ("This is only the table of contents of a recording. Open the .trace itself, or "
                    "run these commands on the Mac, with its path in the first line, and open the "
                    "folder that holds their files and this one.")
               : _ ("This is only the table of contents of a recording, and it lists no table of "
                    "samples, signposts, tasks or frames. Open the .trace itself."));
  stal_error_take_commands (error, commands);
}

static void
explain_emptiness (const StalInstruments *self, GError **error)
{
  g_autofree char *tables = dup_table_list (self);
  const char *schema = suggest_schema (self);
  g_autofree char *cause = NULL;

  if (*tables)
    cause = g_strdup_printf (_ ("The export has no rows to show. It holds: %s."), tables);
  else if (self->tables->len > 0)
    cause = g_strdup_printf (_ ("No table of run %u was exported."), self->run);

  else
    cause = g_strdup (_ ("The export holds no table."));
  g_set_error (
      error, STAL_ERROR, STAL_ERROR_EMPTY,
      _ ("%s To export samples, run this on the Mac: xcrun xctrace export --input NAME.trace "
         "--output %s.xml --xpath '/trace-toc/run[@number=\"%u\"]/data/table[@schema=\"%s\"]'"),
      cause, schema, self->run, schema);
}

gboolean
stal_instruments_finish (StalInstruments *self, GError **error)
{
  StalBuilder *builder = self->import->builder;

  if (!choose_run (self, error))
    return FALSE;
  for (guint i = 0; i < self->tables->len; i++)
    stal_stored_table_guess_columns (self->tables->pdata[i], &self->values);
  for (gsize i = 0; i < G_N_ELEMENTS (consumers); i++)
    if (!consumers[i]->consume (self, error))
      return FALSE;
  stal_diagnostics_set_file (self->import->diagnostics, NULL);
  /* Tables without events make a trace without time. */
  if (stal_builder_has_covered_time (builder))
    stal_builder_cover_time (builder, 0);
  if (!stal_builder_is_empty (builder))
    stal_builder_set_argument_source (builder, stal_row_arguments_new (self));
  apply_toc (self);
  stal_builder_set_raw_tables (builder, stal_instruments_dup_raw_tables (self));
  if (!stal_builder_is_empty (builder))
    return TRUE;
  if (self->tables->len == 0 && self->toc.len > 0)
    explain_lone_toc (self, error);
  else
    explain_emptiness (self, error);
  return FALSE;
}
