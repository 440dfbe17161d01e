#include "import/instruments/export/columns.h"

#include "base/i18n.h"

/* The rows of Leaks, Allocations and VM Tracker, which have no header and hold their values in
 * attributes. */

/* Real tables have about ten columns. */
#define MAX_COLUMNS 64

static const char *
name_table (const StalXmlScanner *scanner)
{
  if (stal_xml_scanner_get (scanner, "leaked-object").data)
    return "leaks";
  if (stal_xml_scanner_get (scanner, "address-range").data)
    return "vm-regions";
  if (stal_xml_scanner_get (scanner, "category").data &&
      stal_xml_scanner_get (scanner, "size").data)
    return "allocations";
  return "details";
}

static const char *
name_type (const char *mnemonic)
{
  static const char *const texts[] = { "category", "leaked-object", "path", "type", NULL };

  if (g_str_equal (mnemonic, "timestamp"))
    return "event-time";
  if (g_str_equal (mnemonic, "address") || g_str_equal (mnemonic, "thread-id"))
    return "address";
  return g_strv_contains (texts, mnemonic) || g_str_has_prefix (mnemonic, "responsible-") ? "string"
                                                                                          : "any";
}

/* The rows so far, and @cells, get an empty cell. */
static void
add_column (StalStoredTable *table, StalStoredColumn column, StalIds *cells)
{
  gsize width = table->columns.len;
  gsize n_rows = table->keeps_rows ? table->n_rows : 0;

  stal_array_push (&table->columns, column);
  stal_array_push (cells, STAL_NONE);
  stal_array_resize (&table->cells, n_rows * (width + 1));
  for (gsize row = n_rows; row-- > 0;)
    {
      StalValueId *moved = table->cells.data + row * (width + 1);
      memmove (moved, table->cells.data + row * width, width * sizeof *moved);
      moved[width] = STAL_NONE;
    }
}

/* Reads "01:02.003.004": hours if there are any, minutes, seconds, and groups of three decimals. */
static gboolean
parse_timestamp (const char *at, const char *end, guint64 *ns)
{
  guint64 seconds = 0, part;

  for (int i = 0;; i++, at++)
    {
      at = stal_read_decimal (at, end, &part);
      if (!at || i > 2 || part > 99999)
        return FALSE;
      seconds = seconds * 60 + part;
      if (at == end || *at != ':')
        break;
    }
  *ns = seconds * 1000000000;
  for (guint64 scale = 1000000; at < end; scale /= 1000, at += 4)
    {
      if (scale == 0 || end - at < 4 || (*at != '.' && *at != ',') ||
          stal_read_decimal (at + 1, at + 4, &part) != at + 4)
        return FALSE;
      *ns += part * scale;
    }
  return TRUE;
}

/* Times and hexadecimal numbers become numbers, so that they sort, with their text as the label. */
static StalValueId
add_value (StalValues *values, StalType type, StalXmlText text)
{
  const char *type_name = stal_string_pool_get (values->type_names, type);
  char label[32], digits[24];
  guint64 number;

  if (text.length == 0)
    return STAL_NONE;
  if (text.length < sizeof label)
    {
      memcpy (label, text.data, text.length);
      label[text.length] = '\0';
      if ((g_str_equal (type_name, "event-time") &&
           parse_timestamp (label, label + text.length, &number)) ||
          (g_str_equal (type_name, "address") && g_str_has_prefix (label, "0x") &&
           g_ascii_string_to_unsigned (label + 2, 16, 0, G_MAXUINT64, &number, NULL)))
        return stal_values_add_scalar (
            values, type, label, digits,
            g_snprintf (digits, sizeof digits, "%" G_GUINT64_FORMAT, number));
    }
  return stal_values_add_scalar (values, type, "", text.data, text.length);
}

void
stal_attribute_row_begin (StalStoredTable *table, StalValues *values, const StalXmlScanner *scanner,
                          StalIds *cells)
{
  StalStringPool *strings = values->import->strings;

  if (!*table->schema)
    table->schema = name_table (scanner);
  for (cells->len = 0; cells->len < table->columns.len;)
    stal_array_push (cells, STAL_NONE);
  STAL_ARRAY_FOREACH (attribute, &scanner->attributes)
    {
      const char *mnemonic =
          stal_string_pool_get (strings, stal_string_pool_add (strings, attribute->name.data,
                                                               (gssize) attribute->name.length));
      guint32 column = stal_stored_table_find_column (table, mnemonic);
      if (column == STAL_NONE && table->columns.len >= MAX_COLUMNS)
        {
          stal_diagnostics_count_harmless (
              values->import->diagnostics,
              _ ("Values beyond the 64th column of a table were skipped"), STAL_PLACE_BYTE,
              scanner->offset);
          continue;
        }
      if (column == STAL_NONE)
        {
          column = table->columns.len;
          add_column (table,
                      (StalStoredColumn){
                          mnemonic, stal_values_intern_type (values, name_type (mnemonic), -1) },
                      cells);
        }
      cells->data[column] = add_value (values, table->columns.data[column].type, attribute->value);
    }
}

void
stal_attribute_row_end (StalStoredTable *table, const StalValues *values, const StalIds *children,
                        StalIds *cells)
{
  STAL_ARRAY_FOREACH (child, children)
    {
      if (!stal_type_is_backtrace (stal_values_get_type (values, *child)))
        continue;
      if (stal_stored_table_find_column (table, "backtrace") == STAL_NONE)
        add_column (table, (StalStoredColumn){ "backtrace", STAL_TYPE_BACKTRACE }, cells);
      cells->data[stal_stored_table_find_column (table, "backtrace")] = *child;
    }
}

/* Columns for the tables that come without: an export gives them for its first table only. */

#define PROFILE_COLUMNS                                                                            \
  "time:sample-time thread:thread process:process core:core thread-state:thread-state "

#define SIGNPOST_INTERVAL_COLUMNS                                                                  \
  "start:start-time duration:duration layout-qualifier:layout-id name:signpost-name "              \
  "category:category subsystem:subsystem identifier:os-signpost-identifier process:process "       \
  "end-process:process start-thread:thread end-thread:thread start-message:os-log-metadata "       \
  "end-message:os-log-metadata start-backtrace:backtrace end-backtrace:backtrace "                 \
  "start-emit-location:return-location end-emit-location:return-location "                         \
  "signature:os-log-metadata"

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
  { "processor-trace-intervals",
    "start:start-time duration:duration process:process thread:thread depth:layout-id "
    "name:text-location color:event-concept self-instructions:uint64 self-cycles:uint64 "
    "self-duration:duration backtrace:backtrace" },
  { "processor-trace-gaps",
    "timestamp:start-time process:process thread:thread description:string" },
  { "thread-state",
    "start:start-time thread:thread state:thread-state duration:duration process:process "
    "core:core cputime:duration-on-core waittime:duration-waiting priority:sched-priority "
    "note:narrative summary:narrative" },
  { "potential-hangs",
    "start:start-time duration:duration hang-type:hang-type thread:thread process:process" },
  { "os-signpost",
    "time:event-time thread:thread process:process event-type:event-type scope:string "
    "identifier:os-signpost-identifier name:signpost-name format-string:format-string "
    "backtrace:backtrace subsystem:subsystem category:category message:os-log-metadata "
    "emit-location:return-location" },
  { "OSSignpostIntervals", SIGNPOST_INTERVAL_COLUMNS },
  { "os-signpost-interval", SIGNPOST_INTERVAL_COLUMNS },
  { "PointsOfInterestEvents",
    "time:event-time process:process thread:thread subsystem:subsystem name:signpost-name "
    "message:os-log-metadata emit-location:return-location backtrace:backtrace" },
  { "SwiftTaskStateTable",
    "start:start-time duration:duration task:analysis-core-swift-task enqueued-actor:swift-actor "
    "actor:swift-actor state:swift-task-state priority:swift-task-priority "
    "resume-function:text-symbol waiting-for:analysis-core-swift-task backtrace:text-backtrace "
    "suspend-backtrace:text-backtrace process:process thread:thread narrative:narrative" },
  { "SwiftTaskLifetime",
    "start:start-time duration:duration task:analysis-core-swift-task process:process" },
  { "SwiftTasksInfoTable",
    "time:event-time pid:pid process:process swift-task-id:swift-task-id task:swift-task" },
  { "swift-task-state",
    "start:start-time duration:duration task:swift-task state:swift-task-state "
    "backtrace:text-backtrace resume-backtrace:text-backtrace suspend-backtrace:text-backtrace "
    "process:process thread:thread narrative:narrative" },
  { "swift-task-lifetime", "start:start-time duration:duration task:swift-task" },
  { "swift-actor-execution",
    "start:start-time duration:duration actor:swift-actor task:swift-task thread:thread" },
  { "thread-info", "time:event-time pid:pid tid:tid process:process thread:thread name:thread-name "
                   "main-thread:boolean" },
  { "process-info",
    "time:event-time pid:pid unique-id:uint64 process:process process-name:string" },
};

static const char *
keep (StalInstruments *self, const char *text, gssize length)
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
copy_earlier_header (StalInstruments *self, StalStoredTable *table, const StalValueId *cells,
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
use_known_header (StalInstruments *self, StalStoredTable *table, const StalValueId *cells,
                  gsize n_cells)
{
  for (gsize i = 0; i < G_N_ELEMENTS (known_headers); i++)
    {
      if (!may_have_schema (table, known_headers[i].schema))
        continue;
      g_auto (GStrv) words = g_strsplit_set (known_headers[i].columns, " :", -1);
      for (char **word = words; *word; word += 2)
        stal_array_push (&table->columns, (StalStoredColumn){ keep (self, word[0], -1),
                                                              stal_values_intern_type (
                                                                  &self->values, word[1], -1) });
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
stal_instruments_infer_header (StalInstruments *self, StalStoredTable *table,
                               const StalValueId *cells, gsize n_cells)
{
  const char *listed = *table->schema ? NULL : stal_toc_get_setting (&self->toc, table, "schema");

  if (listed)
    table->schema = keep (self, listed, -1);
  gboolean is_named = *table->schema != '\0';
  if (copy_earlier_header (self, table, cells, n_cells))
    return;
  if (use_known_header (self, table, cells, n_cells) && !is_named)
    stal_diagnostics_warn_harmless (
        self->import->diagnostics,
        _ ("A table has no header, and was taken for “%s” from the types of its "
           "cells. To be sure, open it together with the table of contents."),
        table->schema);
}
