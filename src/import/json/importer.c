#include "import/json/format.h"

#include "base/error.h"
#include "base/i18n.h"
#include "import/formats.h"
#include "io/json-scanner.h"

#define SPACE " \t\r\n"

/* One JSON format's attempt at the file. */
typedef struct
{
  const StalImporter *importer;
  gpointer state;
  gboolean is_recognised;
} Reader;

typedef struct
{
  StalImport *import;
  StalSource *source;
  StalJsonScanner scanner;
  STAL_ARRAY (Reader) readers;
  gboolean is_left_open; /* a top-level array stops without its bracket, where that is allowed */
} Document;

gboolean
stal_json_sniff (const char *head, gsize length)
{
  const char *first = head + strspn (head, SPACE);

  if (*first != '{' && *first != '[')
    return FALSE;
  const char *second = first + 1 + strspn (first + 1, SPACE);
  if (second == head + length)
    return TRUE;
  if (*first == '{')
    return *second == '"' || *second == '}';
  if (*second == ',')
    return second[strspn (second, SPACE ",")] == '{';
  /* Text formats start with "[unknown]" or "[003]". */
  return *second && (strchr ("{[]\"", *second) || second[strspn (second, "-.0123456789")] == ',');
}

/* With STAL_JSON_SHAPE_ANY, the first member of any shape. A key that two formats have goes to the
 * one that the file has shown itself to be. */
static const StalJsonMember *
find_member (Document *self, const StalJsonValue *key, StalJsonShape shape, Reader **owner)
{
  const StalJsonMember *found = NULL;

  STAL_ARRAY_FOREACH (reader, &self->readers)
    for (const StalJsonMember *member = reader->importer->json->members; member->key; member++)
      if ((shape == STAL_JSON_SHAPE_ANY || member->shape & shape) &&
          stal_json_equals (key, member->key) &&
          (!found || (reader->is_recognised && !(*owner)->is_recognised)))
        {
          *owner = reader;
          found = member;
        }
  return found;
}

/* The reader of the first format that the file has shown itself to be, or NULL. */
static const Reader *
find_format (const Document *self)
{
  STAL_ARRAY_FOREACH (reader, &self->readers)
    if (reader->is_recognised)
      return reader;
  return NULL;
}

/* STAL_JSON_SHAPE_ANY if the next value is no container. */
static StalJsonShape
enter (StalJsonScanner *scanner)
{
  if (stal_json_enter (scanner, STAL_JSON_OBJECT))
    return STAL_JSON_SHAPE_OBJECT;
  if (!stal_json_enter (scanner, STAL_JSON_ARRAY))
    return STAL_JSON_SHAPE_ANY;
  return !stal_json_is_at_end (scanner) && *scanner->at == '{' ? STAL_JSON_SHAPE_RECORDS
                                                               : STAL_JSON_SHAPE_VALUES;
}

static void
skip (StalJsonScanner *scanner, StalJsonShape entered)
{
  StalJsonValue value;

  if (entered == STAL_JSON_SHAPE_ANY)
    stal_json_read (scanner, &value);
  else
    while (entered == STAL_JSON_SHAPE_OBJECT ? stal_json_next_member (scanner, &value)
                                             : stal_json_next_element (scanner))
      stal_json_read (scanner, &value);
}

static void
read_member (Document *self, const StalJsonValue *key)
{
  Reader *reader;
  const StalJsonMember *member = find_member (self, key, STAL_JSON_SHAPE_ANY, &reader);
  StalJsonShape shape = STAL_JSON_SHAPE_ANY;

  if (member && member->shape != STAL_JSON_SHAPE_ANY)
    {
      /* The key is gone once the scanner moves on. */
      StalJsonValue kept = { member->key, strlen (member->key), STAL_JSON_STRING };
      shape = enter (&self->scanner);
      member = shape == STAL_JSON_SHAPE_ANY ? NULL : find_member (self, &kept, shape, &reader);
    }
  if (!member)
    skip (&self->scanner, shape);
  else if (member->read (reader->state, &self->scanner))
    reader->is_recognised = TRUE;
}

static StalFigure
format_place (const Document *self)
{
  return stal_format_count ((gint64) stal_source_get_offset (self->source, self->scanner.at));
}

void
stal_json_report_faults (const StalJsonRecords *records, StalDiagnostics *diagnostics)
{
  static const char *const texts[STAL_JSON_N_FAULTS] = {
    [STAL_JSON_FAULT_MENDED] =
        N_ ("Faults in the JSON, such as a stray comma, quote or bare word, were mended"),
    [STAL_JSON_FAULT_DECIMAL_COMMA] =
        N_ ("Entries with a comma inside a number were read with a decimal point there"),
    [STAL_JSON_FAULT_SKIPPED] = N_ ("Entries that are malformed JSON were skipped"),
    [STAL_JSON_FAULT_TOO_DEEP] = N_ ("Entries nested deeper than the limit of 4096 were skipped"),
  };
  G_STATIC_ASSERT (STAL_JSON_DEPTH_LIMIT == 4096);

  for (StalJsonFault fault = 0; fault < STAL_JSON_N_FAULTS; fault++)
    {
      const char *text = records->n_faults[fault] > 0 ? _ (texts[fault]) : NULL;
      for (guint64 n = 0; n < records->n_faults[fault]; n++)
        (fault >= STAL_JSON_FAULT_SKIPPED ? stal_diagnostics_count
                                          : stal_diagnostics_count_harmless) (
            diagnostics, text, STAL_PLACE_BYTE, records->first_faults[fault]);
    }
}

gboolean
stal_json_read_number (StalJsonScanner *scanner, StalDiagnostics *diagnostics,
                       StalJsonDecimal *number)
{
  StalJsonRecords faults = { 0 };
  gboolean is_read = stal_json_read_decimal (scanner, &faults, number);

  stal_json_report_faults (&faults, diagnostics);
  return is_read;
}

/* PyTorch writes what its user gave it above the events, and checks none of it. */
static gboolean
skip_damaged_header (Document *self)
{
  StalFigure place = format_place (self);
  gboolean is_resumed = FALSE;

  if (find_format (self))
    return FALSE;
  STAL_ARRAY_FOREACH (reader, &self->readers)
    if (reader->importer->json->resume_key)
      is_resumed |= stal_json_resume_at (&self->scanner, reader->importer->json->resume_key);
  if (!is_resumed)
    return FALSE;
  stal_diagnostics_warn_harmless (
      self->import->diagnostics,
      _ ("The JSON is malformed at byte %s. The text from there to the events was skipped."),
      place.text);
  return TRUE;
}

static void
report_damage (Document *self)
{
  StalDiagnostics *diagnostics = self->import->diagnostics;
  StalJsonStatus status = self->scanner.status;

  if (status == STAL_JSON_OK && !stal_json_is_at_end (&self->scanner))
    stal_diagnostics_warn (diagnostics,
                           _ ("The text after the end of the JSON, from byte %s, was not read."),
                           format_place (self).text);
  else if (status == STAL_JSON_CUT_OFF && self->is_left_open)
    stal_builder_set_left_open (self->import->builder);
  else if (status == STAL_JSON_CUT_OFF)
    stal_diagnostics_warn (
        diagnostics,
        _ ("The JSON is cut off at byte %s. Only the complete events before that were read."),
        format_place (self).text);
  else if (status == STAL_JSON_MALFORMED)
    stal_diagnostics_warn (diagnostics,
                           _ ("The JSON is malformed at byte %s, or nested deeper than the limit "
                              "of %d. Only the events before that were read."),
                           format_place (self).text, STAL_JSON_DEPTH_LIMIT);
}

static void
refuse (const Document *self, GError **error)
{
  g_autoptr (GString) text =
      g_string_new (_ ("The file is JSON, but not a trace that Stalactite reads."));

  STAL_ARRAY_FOREACH (reader, &self->readers)
    g_string_append_printf (text, " %s", _ (reader->importer->json->marks));
  g_set_error_literal (error, STAL_ERROR, STAL_ERROR_UNKNOWN_FORMAT, text->str);
}

static gboolean
read_document (Document *self, GError **error)
{
  StalJsonScanner *scanner = &self->scanner;

  if (stal_json_enter (scanner, STAL_JSON_ARRAY))
    {
      STAL_ARRAY_FOREACH (reader, &self->readers)
        if (reader->importer->json->read_array)
          {
            reader->is_recognised =
                reader->importer->json->read_array (reader->state, scanner, &self->is_left_open);
            break;
          }
    }
  else if (stal_json_enter (scanner, STAL_JSON_OBJECT))
    do
      for (StalJsonValue key; stal_json_next_member (scanner, &key);)
        read_member (self, &key);
    while (skip_damaged_header (self));

  /* A fault of the source explains the damage, and the caller reports it. */
  if (scanner->status == STAL_JSON_CUT_OFF && stal_source_get_error (self->source))
    return TRUE;
  if (find_format (self))
    report_damage (self);
  else if (scanner->status != STAL_JSON_OK)
    g_set_error (error, STAL_ERROR, STAL_ERROR_DAMAGED,
                 scanner->status == STAL_JSON_CUT_OFF
                     ? _ ("The JSON is cut off at byte %s, before any event or sample. Copy or "
                          "record it again.")
                     : _ ("The JSON is malformed or nested too deeply at byte %s, before any event "
                          "or sample."),
                 format_place (self).text);
  else
    refuse (self, error);
  return find_format (self) != NULL;
}

gboolean
stal_json_load (StalImport *import, StalSource *source, GError **error)
{
  Document self = { import, source, stal_json_scan_source (source) };

  for (const StalImporter *const *each = stal_importers; *each; each++)
    if ((*each)->json)
      stal_array_push (&self.readers, (Reader){ *each, (*each)->json->create (import, source) });
  gboolean loaded = read_document (&self, error) && stal_progress_check (import->progress, error);
  if (find_format (&self))
    stal_builder_set_format (import->builder, find_format (&self)->importer->name);
  STAL_ARRAY_FOREACH (reader, &self.readers)
    {
      if (loaded && reader->is_recognised)
        reader->importer->json->finish (reader->state);
      reader->importer->json->free (reader->state);
    }
  stal_array_clear (&self.readers);
  return loaded;
}
