#include "import/instruments/headers.h"

#include "base/i18n.h"

#define PROFILE_COLUMNS                                                                            \
  "time:sample-time thread:thread process:process core:core thread-state:thread-state "

/* Each column is "mnemonic:type". */
static const struct
{
  const char *schema;
  const char *columns;
} known_headers[] = {
  { "time-profile", PROFILE_COLUMNS "weight:weight stack:backtrace" },
  { "cpu-profile", PROFILE_COLUMNS "weight:cycle-weight stack:backtrace" },
  { "counters-profile", PROFILE_COLUMNS "stack:backtrace weight:any counters-array:pmc-events" },
  { "time-sample",
    "time:sample-time thread:thread core-index:core thread-state:thread-state "
    "cp-kernel-callstack:kperf-bt cp-user-callstack:kperf-bt sample-type:time-sample-kind" },
};

static const char *
keep (StalRecording *self, const char *text, gssize length)
{
  return stal_string_pool_get (self->import->strings,
                               stal_string_pool_add (self->import->strings, text, length));
}

static gboolean
may_have_schema (const StalStoredTable *table, const char *schema)
{
  return !*table->schema || g_str_equal (table->schema, schema);
}

static gboolean
copy_earlier_header (StalRecording *self, StalStoredTable *table, const StalValue *cells,
                     gsize n_cells)
{
  for (guint i = self->tables->len; i-- > 0;)
    {
      const StalStoredTable *other = self->tables->pdata[i];
      if (other == table || !may_have_schema (table, other->schema) ||
          !stal_stored_table_fits (other, &self->values, cells, n_cells))
        continue;
      table->schema = other->schema;
      STAL_ARRAY_FOREACH (column, &other->columns)
        stal_array_push (&table->columns, *column);
      return TRUE;
    }
  return FALSE;
}

static gboolean
use_known_header (StalRecording *self, StalStoredTable *table, const StalValue *cells,
                  gsize n_cells)
{
  for (gsize i = 0; i < G_N_ELEMENTS (known_headers); i++)
    {
      if (!may_have_schema (table, known_headers[i].schema))
        continue;
      g_auto (GStrv) words = g_strsplit_set (known_headers[i].columns, " :", -1);
      for (char **word = words; *word; word += 2)
        stal_array_push (&table->columns,
                         (StalColumn){ keep (self, word[0], -1),
                                       stal_values_intern_type (&self->values, word[1], -1) });
      if (stal_stored_table_fits (table, &self->values, cells, n_cells))
        {
          table->schema = known_headers[i].schema;
          return TRUE;
        }
      table->columns.len = 0;
    }
  return FALSE;
}

void
stal_recording_infer_header (StalRecording *self, StalStoredTable *table, const StalValue *cells,
                             gsize n_cells)
{
  const char *listed = *table->schema ? NULL : stal_toc_get_setting (&self->toc, table, "schema");

  if (listed)
    table->schema = keep (self, listed, -1);
  gboolean is_named = *table->schema != '\0';
  if (copy_earlier_header (self, table, cells, n_cells))
    return;
  if (use_known_header (self, table, cells, n_cells) && !is_named)
    stal_diagnostics_warn (self->import->diagnostics,
                           _ ("A table has no header, and was taken for “%s” from the types of its "
                              "cells. To be sure, open it together with the table of contents."),
                           table->schema);
}
