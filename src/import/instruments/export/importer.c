/* The XML of `xctrace export`: a producer of tables. */
#include "base/plain-text.h"
#include "import/formats.h"

#include "base/error.h"
#include "base/i18n.h"
#include "import/instruments/consumers/consumers.h"
#include "import/instruments/export/columns.h"
#include "import/instruments/export/rows.h"
#include "import/instruments/recording.h"
#include "import/instruments/tables/toc.h"
#include "io/xml-scanner.h"

/* Reads the XML of `xctrace export --toc`. */

static gint64
get_number (const StalXmlScanner *scanner, const char *name, gint64 fallback)
{
  StalXmlText text = stal_xml_scanner_get (scanner, name);
  guint64 number;

  return text.data && stal_read_decimal (text.data, text.data + text.length, &number) &&
                 number <= G_MAXUINT32
             ? (gint64) number
             : fallback;
}

static void
read_table (StalToc *toc, const StalXmlScanner *scanner)
{
  GHashTable *settings = stal_toc_add_table (toc);

  STAL_ARRAY_FOREACH (attribute, &scanner->attributes)
    g_hash_table_insert (settings, g_strndup (attribute->name.data, attribute->name.length),
                         stal_text_to_utf8 (attribute->value.data, attribute->value.length));
}

static void
read_process (StalInstruments *recording, const StalXmlScanner *scanner)
{
  StalXmlText path = stal_xml_scanner_get (scanner, "path");
  gint64 pid = get_number (scanner, "pid", -1);

  if (path.length > 0 && pid >= 0)
    stal_array_push (
        &stal_array_last (&recording->toc).processes,
        (StalTocProcess){ pid, stal_string_pool_add (recording->import->strings, path.data,
                                                     (gssize) path.length) });
}

static char *
dup_attribute (const StalXmlScanner *scanner, const char *name)
{
  StalXmlText text = stal_xml_scanner_get (scanner, name);

  return text.data ? g_strndup (text.data, text.length) : NULL;
}

/* Takes @text. A fact keeps its first text, since a paired or host device comes after the target.
 */
static void
keep_fact (StalTocRun *run, StalFact fact, char *text)
{
  if (run->facts[fact])
    g_free (text);
  else
    run->facts[fact] = text;
}

static void
read_device (StalTocRun *run, const StalXmlScanner *scanner)
{
  g_autofree char *platform = dup_attribute (scanner, "platform");
  g_autofree char *version = dup_attribute (scanner, "os-version");

  keep_fact (run, STAL_FACT_DEVICE, dup_attribute (scanner, "model"));
  keep_fact (run, STAL_FACT_SYSTEM, stal_run_dup_system (platform, version));
}

static void
read_target (StalTocRun *run, const StalXmlScanner *scanner)
{
  g_autofree char *name = dup_attribute (scanner, "name");
  g_autofree char *pid = dup_attribute (scanner, "pid");

  keep_fact (run, STAL_FACT_TARGET, stal_run_dup_target (name, pid));
}

static void
read_duration (StalTocRun *run, const char *seconds)
{
  const char *end = seconds + strlen (seconds);
  gint64 ns;

  if (stal_parse_fixed (seconds, end, 9, &ns) == end && ns > 0)
    run->duration_ns = ns;
}

static void
read_start_date (StalTocRun *run, const char *text)
{
  g_autoptr (GDateTime) date = g_date_time_new_from_iso8601 (text, NULL);

  keep_fact (run, STAL_FACT_START_DATE, stal_run_dup_date (date));
}

static void
read_text (StalTocRun *run, const char *element, StalXmlText content)
{
  g_autofree char *text = g_strstrip (stal_text_to_utf8 (content.data, content.length));

  if (g_str_equal (element, "duration"))
    read_duration (run, text);
  else if (g_str_equal (element, "start-date"))
    read_start_date (run, text);
  else if (g_str_equal (element, "template-name"))
    keep_fact (run, STAL_FACT_TEMPLATE, g_steal_pointer (&text));
  else if (g_str_equal (element, "instruments-version"))
    keep_fact (run, STAL_FACT_INSTRUMENTS_VERSION, g_steal_pointer (&text));
  else if (g_str_equal (element, "end-reason"))
    keep_fact (run, STAL_FACT_END_REASON, g_steal_pointer (&text));
}

static void
read_element (StalInstruments *recording, const StalXmlScanner *scanner, gboolean in_target)
{
  StalTocRun *run = &stal_array_last (&recording->toc);

  if (stal_xml_text_is (scanner->name, "table"))
    read_table (&recording->toc, scanner);
  else if (stal_xml_text_is (scanner->name, "detail"))
    {
      StalXmlText name = stal_xml_scanner_get (scanner, "name");
      run->has_leaks |= name.data && stal_xml_text_is (name, "Leaks");
      run->has_allocations |= name.data && stal_xml_text_is (name, "Allocations List");
    }
  else if (stal_xml_text_is (scanner->name, "device"))
    read_device (run, scanner);
  else if (stal_xml_text_is (scanner->name, "process"))
    {
      read_process (recording, scanner);
      if (in_target)
        read_target (run, scanner);
    }
}

/* FALSE if the run is to be passed over. */
static gboolean
begin_run (StalInstruments *recording, const StalXmlScanner *scanner)
{
  gint64 number = get_number (scanner, "number", 0);

  if (number == 0)
    number = (gint64) recording->toc.len + 1;
  if (recording->toc.len == STAL_INSTRUMENTS_MAX_RUNS)
    {
      stal_diagnostics_warn_harmless (
          recording->import->diagnostics,
          _ ("Only the first %d runs of the table of contents were read."),
          STAL_INSTRUMENTS_MAX_RUNS);
      return FALSE;
    }
  if (stal_toc_find_run (&recording->toc, number))
    {
      stal_diagnostics_warn_harmless (
          recording->import->diagnostics,
          _ ("A second table of contents was ignored. Keep the files of each "
             "recording in a folder of their own."));
      return FALSE;
    }
  stal_toc_add_run (&recording->toc, number);
  return TRUE;
}

/* Reads on from the start tag <trace-toc>, and returns the first token that is not inside it. */
static StalXmlToken
export_read_toc (StalInstruments *recording, StalXmlScanner *scanner)
{
  gboolean in_run = FALSE;

  gboolean in_target = FALSE;
  g_autoptr (GString) element = g_string_new (NULL); /* of a run, if it has just started */

  for (;;)
    {
      StalXmlToken token = stal_xml_scanner_next (scanner);

      if (token == STAL_XML_TEXT && element->len > 0)
        read_text (&stal_array_last (&recording->toc), element->str, scanner->text);
      g_string_truncate (element, 0);
      if ((token == STAL_XML_START || token == STAL_XML_END) &&
          stal_xml_text_is (scanner->name, "target"))
        in_target = token == STAL_XML_START && !scanner->is_empty;
      if (token == STAL_XML_TEXT ||
          (token == STAL_XML_END && !stal_xml_text_is (scanner->name, "trace-toc")))
        continue;
      /* Tables are known by their position, so nothing after a malformed tag can be trusted. */
      if (token != STAL_XML_START || stal_xml_text_is (scanner->name, "trace-query-result"))
        return token;

      if (stal_xml_text_is (scanner->name, "run"))
        in_run = begin_run (recording, scanner);
      else if (in_run)
        {
          read_element (recording, scanner, in_target);
          if (!scanner->is_empty)
            g_string_append_len (element, scanner->name.data, (gssize) scanner->name.length);
        }
    }
}

/* How many rows of a table without a header are tried before its columns count as unknown. */
#define MAX_INFERENCES 16

typedef struct
{
  StalXmlScanner scanner;
  StalRowScanner *rows;
  StalRelay *relay; /* busy only inside read_rows() */
  gboolean in_root;

  /* These members belong to the relay while it is busy. */
  StalCellMaker cells;
  StalInstruments *recording;
  StalDiagnostics *diagnostics;
  StalStoredTable *table; /* of the open <node>, or NULL */
  guint n_inferences;
  gboolean has_attribute_rows; /* the open table's values are in attributes */
  StalIds attribute_cells;
} Reader;

static const char *
keep (Reader *self, StalXmlText text)
{
  StalStringPool *strings = self->recording->import->strings;

  while (text.length > 0 && g_ascii_isspace (text.data[text.length - 1]))
    text.length--;
  for (; text.length > 0 && g_ascii_isspace (text.data[0]); text.length--)
    text.data++;
  return text.length > 0
             ? stal_string_pool_get (
                   strings, stal_string_pool_add (strings, text.data, (gssize) text.length))
             : "";
}

/* The number after @step in @xpath, or 0. */
static guint32
find_step (const char *xpath, const char *step)
{
  const char *at = strstr (xpath, step);
  guint64 number;

  return at && stal_read_decimal (at + strlen (step), xpath + strlen (xpath), &number) &&
                 number <= G_MAXUINT32
             ? number
             : 0;
}

static void
begin_table (Reader *self, const char *xpath)
{
  const StalToc *toc = &self->recording->toc;
  guint32 position = find_step (xpath, "/run[");
  guint32 run = position > 0 && position <= toc->len ? toc->data[position - 1].number : position;

  if (run == 0)
    run = MAX (find_step (xpath, "/run[@number=\""), 1);
  self->table = stal_instruments_add_table (self->recording, run, find_step (xpath, "/table["));
  self->n_inferences = 0;
  self->has_attribute_rows = FALSE;
}

/* Reads on from <schema>, and returns the first token that is not part of it. */
static StalXmlToken
read_header (Reader *self)
{
  StalXmlScanner *scanner = &self->scanner;
  StalStoredTable *table = self->table;
  enum
  {
    OTHER,
    MNEMONIC,
    TITLE,
    TYPE
  } field = OTHER;

  table->schema = keep (self, stal_xml_scanner_get (scanner, "name"));
  for (;;)
    {
      StalXmlToken token = stal_xml_scanner_next (scanner);

      if (token == STAL_XML_TEXT)
        {
          if (field == MNEMONIC)
            stal_array_last (&table->columns).mnemonic = keep (self, scanner->text);
          else if (field == TITLE)
            stal_array_last (&table->columns).title = keep (self, scanner->text);
          else if (field == TYPE)
            stal_array_last (&table->columns).type =
                stal_values_intern_type (&self->recording->values, keep (self, scanner->text), -1);
          continue;
        }
      field = OTHER;
      if ((token != STAL_XML_START && token != STAL_XML_END) ||
          stal_xml_text_is (scanner->name, "row") || stal_xml_text_is (scanner->name, "node") ||
          stal_xml_text_is (scanner->name, "trace-query-result"))
        return token;
      if (token == STAL_XML_END)
        continue;
      if (stal_xml_text_is (scanner->name, "col"))
        stal_array_push (&table->columns, (StalStoredColumn){ "", STAL_TYPE_ANY });
      else if (table->columns.len > 0 && stal_xml_text_is (scanner->name, "mnemonic"))
        field = MNEMONIC;
      else if (table->columns.len > 0 && stal_xml_text_is (scanner->name, "name"))
        field = TITLE;
      else if (table->columns.len > 0 && stal_xml_text_is (scanner->name, "engineering-type"))
        field = TYPE;
    }
}

static gboolean
add_row (Reader *self, const StalIds *cells)
{
  StalStoredTable *table = self->table;

  if (table->columns.len == 0 && self->n_inferences++ < MAX_INFERENCES)
    {
      stal_instruments_infer_header (self->recording, table, cells->data, cells->len);
      if (table->columns.len > 0 && table->n_rows > 0)
        {
          stal_diagnostics_warn (
              self->diagnostics,
              _ ("The first rows of the “%s” table do not fit its columns, and were skipped."),
              table->schema);
          table->n_rows = table->cells.len = 0;
        }
    }
  if (table->n_rows == 0)
    stal_instruments_begin_rows (self->recording, table);
  return stal_stored_table_add_row (table, cells->data, cells->len);
}

static void
take_row (const StalRowMessage *row, const StalIds *cells, gpointer data)
{
  Reader *self = data;

  if (self->has_attribute_rows)
    {
      stal_attribute_row_end (self->table, &self->recording->values, cells, &self->attribute_cells);
      cells = &self->attribute_cells;
    }
  if (row->status == STAL_ROW_TOO_DEEP)
    stal_diagnostics_count (self->diagnostics,
                            _ ("Rows nested deeper than the limit of 64 were skipped"),
                            STAL_PLACE_BYTE, row->offset);
  if (row->status == STAL_ROW_DAMAGED || (row->status == STAL_ROW_WHOLE && !add_row (self, cells)))
    stal_diagnostics_count (self->diagnostics, _ ("Damaged rows were skipped"), STAL_PLACE_BYTE,
                            row->offset);
}

/* Reads on from <row>, and returns the first token that is not part of it or of the next rows. */
static StalXmlToken
read_rows (Reader *self)
{
  StalXmlScanner *scanner = &self->scanner;
  StalXmlToken token;

  if (scanner->attributes.len > 0 && !*self->table->schema && self->table->n_rows == 0 &&
      self->table->columns.len == 0)
    self->has_attribute_rows = TRUE;
  if (self->has_attribute_rows)
    stal_attribute_row_begin (self->table, &self->recording->values, scanner,
                              &self->attribute_cells);

  /* While a row can still change the columns, the next must wait for it. */
  gboolean runs_ahead = self->table->columns.len > 0 && !self->has_attribute_rows;
  do
    for (token = stal_row_scanner_read (self->rows); token == STAL_XML_TEXT;)
      token = stal_xml_scanner_next (scanner);
  while (runs_ahead && token == STAL_XML_START && stal_xml_text_is (scanner->name, "row"));
  stal_relay_wait (self->relay);
  stal_stack_maker_settle (self->cells.stacks);
  return token;
}

static void
end_root (Reader *self, guint64 offset)
{
  if (self->in_root && !stal_source_get_error (self->scanner.source))
    stal_diagnostics_warn (
        self->diagnostics,
        _ ("The export is cut off at byte %s, so whatever followed is missing. Export it again."),
        stal_format_count ((gint64) offset).text);
  self->in_root = FALSE;
  self->table = NULL;
}

/* Deals with a start tag, and returns the next token to deal with. */
static StalXmlToken
read_start (Reader *self)
{
  StalXmlScanner *scanner = &self->scanner;
  gboolean is_toc = stal_xml_text_is (scanner->name, "trace-toc");
  gboolean is_row = stal_xml_text_is (scanner->name, "row");

  if (is_row || stal_xml_text_is (scanner->name, "schema"))
    {
      if (!self->table || (!is_row && (self->table->n_rows > 0 || self->table->columns.len > 0)))
        begin_table (self, "");
      return is_row ? read_rows (self) : read_header (self);
    }
  if (stal_xml_text_is (scanner->name, "node"))
    begin_table (self, keep (self, stal_xml_scanner_get (scanner, "xpath")));
  else if (is_toc || stal_xml_text_is (scanner->name, "trace-query-result"))
    {
      end_root (self, scanner->offset);
      stal_cell_maker_clear (&self->cells);
      self->in_root = !scanner->is_empty;
      if (is_toc && self->in_root)
        return export_read_toc (self->recording, scanner);
    }
  return stal_xml_scanner_next (scanner);
}

static void
read_end (Reader *self)
{
  StalXmlText name = self->scanner.name;

  if (stal_xml_text_is (name, "node"))
    self->table = NULL;
  else if (stal_xml_text_is (name, "trace-query-result") || stal_xml_text_is (name, "trace-toc"))
    self->in_root = FALSE;
  else if (stal_xml_text_is (name, "row"))
    stal_diagnostics_count (self->diagnostics, _ ("Damaged rows were skipped"), STAL_PLACE_BYTE,
                            self->scanner.offset);
}

static gboolean
read_document (Reader *self, GError **error)
{
  StalXmlScanner *scanner = &self->scanner;

  for (StalXmlToken token = stal_xml_scanner_next (scanner); token != STAL_XML_DONE;)
    {
      if (token == STAL_XML_DTD)
        return stal_fail (error, STAL_ERROR_UNSUPPORTED,
                          _ ("The XML has a document type declaration at byte %s, which “xctrace "
                             "export” never writes. Remove it, or export again."),
                          stal_format_count ((gint64) scanner->offset).text);
      if (self->recording->values.is_full ||
          self->recording->tables->len > STAL_INSTRUMENTS_MAX_TABLES)
        return stal_fail (error, STAL_ERROR_LIMIT,
                          _ ("The export holds more than %d tables or 4 GiB of text. Export fewer "
                             "tables, or a shorter recording."),
                          STAL_INSTRUMENTS_MAX_TABLES);
      if (token == STAL_XML_END)
        read_end (self);
      else if (token == STAL_XML_CUT_OFF)
        self->in_root = TRUE;
      else if (token == STAL_XML_MALFORMED)
        stal_diagnostics_count (self->diagnostics, _ ("Malformed XML tags were skipped"),
                                STAL_PLACE_BYTE, scanner->offset);
      token = token == STAL_XML_START ? read_start (self) : stal_xml_scanner_next (scanner);
    }
  end_root (self, scanner->offset);
  return TRUE;
}

static gboolean
load (StalImport *import, StalSource *source, GError **error)
{
  if (!import->state)
    {
      import->state = stal_instruments_new (import);
      import->free_state = (GDestroyNotify) stal_instruments_end_load;
    }

  Reader self = { .scanner = { source },
                  .recording = import->state,
                  .diagnostics = import->diagnostics };
  self.cells = (StalCellMaker){ &self.recording->values,
                                stal_stack_maker_new (&self.recording->values), take_row, &self };
  self.relay = stal_relay_new (stal_cell_maker_take, &self.cells);
  self.rows = stal_row_scanner_new (&self.recording->values, &self.scanner, self.relay);
  gboolean loaded = read_document (&self, error);
  stal_row_scanner_free (self.rows);
  stal_relay_free (self.relay);
  stal_stack_maker_free (self.cells.stacks);
  stal_cell_maker_clear (&self.cells);
  stal_array_clear (&self.attribute_cells);
  stal_xml_scanner_clear (&self.scanner);
  return loaded;
}

static gboolean
finish (StalImport *import, GError **error)
{
  return stal_instruments_finish (import->state, error);
}

static gboolean
has_root (const char *head, gsize length, const char *tag)
{
  return head[strspn (head, " \t\r\n")] == '<' && memmem (head, length, tag, strlen (tag));
}

static gboolean
is_toc (const char *head, gsize length)
{
  return has_root (head, length, "<trace-toc");
}

static gboolean
sniff (const char *head, gsize length)
{
  return has_root (head, length, "<trace-query-result") || is_toc (head, length);
}

static char *
dup_after (const char *text, const char *prefix, const char *terminators)
{
  const char *found = strstr (text, prefix);
  const char *start = found ? found + strlen (prefix) : "";

  return g_strndup (start, strcspn (start, terminators));
}

/* An export does not name its recording, so its first table has to tell. A table of contents has
 * none, and these fields are then empty. */
enum
{
  PART_XPATH,
  PART_RUN,
  PART_SCHEMA,
  N_PART_FIELDS
};

static GStrv
describe_part (const char *head)
{
  GStrv part = g_new0 (char *, N_PART_FIELDS + 1);

  part[PART_XPATH] = dup_after (head, "<node xpath=", ">");
  part[PART_RUN] = dup_after (part[PART_XPATH], "/run[", "]");
  part[PART_SCHEMA] = dup_after (head, "<schema name=\"", "\"");
  return part;
}

/* Exports do not fit together if a table comes twice, or if all hold one kind of table of one run,
 * as a before and an after do. */
static gboolean
fit_together (const GPtrArray *parts)
{
  g_autoptr (GHashTable) xpaths = g_hash_table_new (g_str_hash, g_str_equal);
  char *const *first = parts->pdata[0];
  gboolean differ = FALSE;

  for (guint i = 0; i < parts->len; i++)
    {
      char *const *part = parts->pdata[i];
      if (!g_hash_table_add (xpaths, part[PART_XPATH]))
        return FALSE;
      differ |= !g_str_equal (part[PART_RUN], first[PART_RUN]) ||
                !g_str_equal (part[PART_SCHEMA], first[PART_SCHEMA]);
    }
  return differ;
}

static const StalPartsReader parts_reader = { is_toc, describe_part, fit_together, finish };

const StalImporter stal_xctrace_importer = {
  .name = "xctrace",
  .title = N_ ("Instruments export"),
  .media_types = "application/x-xctrace-export+xml;",
  .recorder = STAL_RECORDER_INSTRUMENTS,
  .sniff = sniff,
  .load = load,
  .parts = &parts_reader,
};
