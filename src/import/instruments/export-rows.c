#include "import/instruments/export-rows.h"

#include "base/i18n.h"
#include "base/words.h"
#include "import/functions.h"
#include "import/instruments/backtraces.h"

#define MAX_DEPTH 64
#define NO_ID G_MAXUINT64
/* How far ids may run ahead of their number before they go to the hash map. */
#define DENSE_SLACK 4096
#define N_RECENT_TAGS 64

/* A tag's name, of up to 16 bytes, and its type. */
typedef struct
{
  guint64 words[2];
  gsize length;
  StalType type;
} Tag;

/* An element whose end has not come yet. */
typedef struct
{
  StalType type;
  guint64 id;
  gboolean is_reference;
  guint64 number;    /* a frame's address or a source's line */
  gsize first_child; /* in `cells` */
  gsize label;       /* in `bytes`, ending in NUL; the name of a frame or binary */
  gsize text;        /* in `bytes`, up to their end; the path of a binary */
} Element;

struct StalRowReader
{
  StalValues *values;
  StalXmlScanner *scanner;

  /* Ids count up from 1, so nearly all fit an array. Both hold the value plus 1. */
  StalIds dense_ids;
  StalIntMap sparse_ids;
  gsize n_ids;
  Tag recent_tags[N_RECENT_TAGS];

  Element open[MAX_DEPTH];
  gsize depth;
  gboolean is_damaged;
  StalIds cells; /* the row's, then the children of each open element */
  STAL_ARRAY (char) bytes;
};

StalRowReader *
stal_row_reader_new (StalValues *values, StalXmlScanner *scanner)
{
  StalRowReader *self = g_new0 (StalRowReader, 1);

  self->values = values;
  self->scanner = scanner;
  return self;
}

void
stal_row_reader_forget_ids (StalRowReader *self)
{
  stal_array_clear (&self->dense_ids);
  stal_int_map_clear (&self->sparse_ids);
  self->n_ids = 0;
}

void
stal_row_reader_free (StalRowReader *self)
{
  stal_row_reader_forget_ids (self);
  stal_array_clear (&self->cells);
  stal_array_clear (&self->bytes);
  g_free (self);
}

static inline guint64
parse_id (StalXmlText text)
{
  guint64 id;

  if (text.length == 0)
    return NO_ID;
  return stal_read_decimal (text.data, text.data + text.length, &id) == text.data + text.length
             ? id
             : NO_ID;
}

static void
define (StalRowReader *self, guint64 id, StalValue value)
{
  self->n_ids++;
  if (id >= self->dense_ids.len && id < 2 * self->n_ids + DENSE_SLACK)
    stal_array_resize (&self->dense_ids, id + 1);
  if (id < self->dense_ids.len)
    self->dense_ids.data[id] = value + 1;
  else
    stal_int_map_set (&self->sparse_ids, id, value + 1);
}

static inline StalValue
look_up (const StalRowReader *self, guint64 id)
{
  if (id < self->dense_ids.len && self->dense_ids.data[id] > 0)
    return self->dense_ids.data[id] - 1;
  guint32 found = stal_int_map_get (&self->sparse_ids, id);
  return found == STAL_NONE ? STAL_NONE : found - 1;
}

/* The type that the scanner's tag names. */
static inline StalType
intern_tag (StalRowReader *self)
{
  StalXmlText name = self->scanner->name;

  if (name.length == 0 || name.length > 16)
    return stal_values_intern_type (self->values, name.data, (gssize) name.length);
  guint64 first = stal_word_load (name.data) << (64 - 8 * MIN (name.length, 8));
  guint64 last = name.length > 8 ? stal_word_load (name.data + name.length - 8) : 0;
  Tag *tag = &self->recent_tags[stal_hash_mix (first, last) % N_RECENT_TAGS];
  if (tag->words[0] != first || tag->words[1] != last || tag->length != name.length)
    *tag = (Tag){ { first, last },
                  name.length,
                  stal_values_intern_type (self->values, name.data, (gssize) name.length) };
  return tag->type;
}

/* What stands in for a reference, at @offset, to no value of its @type. */
static StalValue
replace_undefined (StalRowReader *self, StalType type, guint64 offset)
{
  StalImport *import = self->values->import;

  stal_diagnostics_count (
      import->diagnostics,
      _ ("References to values that the export does not define were read as unknown"),
      STAL_PLACE_BYTE, offset);
  if (type != STAL_TYPE_FRAME)
    return STAL_NONE;

  /* Leaving the frame out would charge its time to its caller. */
  StalFunctionId unknown =
      stal_import_function (import, stal_string_pool_add (import->strings, "[unknown]", -1),
                            STAL_NONE, STAL_FUNCTION_UNNAMED);
  return stal_values_add_code (self->values, STAL_TYPE_FRAME, (StalCode){ unknown, STAL_NONE, 0 });
}

static inline StalValue
check_reference (StalRowReader *self, StalValue value, StalType type, guint64 offset)
{
  return stal_values_get_type (self->values, value) == type
             ? value
             : replace_undefined (self, type, offset);
}

/* In two passes, so that the cache misses of a whole stack overlap. */
static void
add_references (StalRowReader *self, const StalXmlReferences *references)
{
  StalType type = intern_tag (self);

  stal_array_reserve (&self->cells, self->cells.len + references->length);
  StalValue *cells = self->cells.data + self->cells.len;
  for (guint i = 0; i < references->length; i++)
    cells[i] = look_up (self, references->ids[i]);
  for (guint i = 0; i < references->length; i++)
    cells[i] = check_reference (self, cells[i], type, references->offsets[i]);
  self->cells.len += references->length;
}

/* Leaves a NUL after the bytes, which the next call overwrites. */
static void
append (StalRowReader *self, StalXmlText text)
{
  stal_array_reserve (&self->bytes, self->bytes.len + text.length + 1);
  if (text.length > 0)
    memcpy (self->bytes.data + self->bytes.len, text.data, text.length);
  self->bytes.len += text.length;
  self->bytes.data[self->bytes.len] = '\0';
}

static guint64
get_number_attribute (StalRowReader *self, const char *name, guint base)
{
  StalXmlText text = stal_xml_scanner_get (self->scanner, name);

  /* The closing quote, or what is left of an escape, ends the digits. */
  return text.length > 0 ? g_ascii_strtoull (text.data, NULL, base) : 0;
}

static void
open_element (StalRowReader *self, gboolean is_reference)
{
  StalXmlScanner *scanner = self->scanner;
  StalType type = intern_tag (self);
  Element *element = &self->open[self->depth++];

  *element = (Element){ .type = type,
                        .id = parse_id (stal_xml_scanner_get (scanner, "id")),
                        .is_reference = is_reference,
                        .first_child = self->cells.len,
                        .label = self->bytes.len };
  append (self, type == STAL_TYPE_FRAME || type == STAL_TYPE_BINARY
                    ? stal_xml_scanner_get (scanner, "name")
                    : stal_xml_scanner_get (scanner, "fmt"));
  element->text = ++self->bytes.len;
  if (type == STAL_TYPE_BINARY)
    append (self, stal_xml_scanner_get (scanner, "path"));
  else if (type == STAL_TYPE_FRAME)
    element->number = get_number_attribute (self, "addr", 16);
  else if (type == STAL_TYPE_SOURCE)
    element->number = get_number_attribute (self, "line", 10);
}

static StalValue
find_child (const StalRowReader *self, const Element *element, StalType type)
{
  for (gsize i = element->first_child; i < self->cells.len; i++)
    if (stal_values_get_type (self->values, self->cells.data[i]) == type)
      return self->cells.data[i];
  return STAL_NONE;
}

static StalValue
make_binary (StalRowReader *self, const Element *element)
{
  StalImport *import = self->values->import;
  StalStringId name = stal_string_pool_add (import->strings, self->bytes.data + element->label, -1);
  StalStringId path = stal_string_pool_add (import->strings, self->bytes.data + element->text,
                                            (gssize) (self->bytes.len - element->text));
  StalLibraryId library = STAL_NONE;

  if (name != STAL_STRING_EMPTY)
    library = stal_builder_intern_binary (import->builder, name, path);
  else if (path != STAL_STRING_EMPTY)
    library = stal_import_binary (import, path);
  return stal_values_add_code (self->values, STAL_TYPE_BINARY, (StalCode){ library, STAL_NONE, 0 });
}

static StalValue
make_source (StalRowReader *self, const Element *element)
{
  StalCode place = {
    stal_values_get_text (self->values, find_child (self, element, STAL_TYPE_PATH)), STAL_NONE, 0
  };

  if (place.id != STAL_STRING_EMPTY && element->number > 0 && element->number <= G_MAXUINT32)
    place.line =
        stal_builder_intern_line (self->values->import->builder, place.id, element->number);
  return stal_values_add_code (self->values, STAL_TYPE_SOURCE, place);
}

static StalValue
make_value (StalRowReader *self, const Element *element)
{
  const char *label = self->bytes.data + element->label;
  gsize n_children = self->cells.len - element->first_child;

  switch (element->type)
    {
    case STAL_TYPE_SENTINEL:
      return STAL_NONE;
    case STAL_TYPE_BINARY:
      return make_binary (self, element);
    case STAL_TYPE_SOURCE:
      return make_source (self, element);
    case STAL_TYPE_FRAME:
      return stal_values_add_frame (self->values, label, element->number,
                                    find_child (self, element, STAL_TYPE_BINARY),
                                    find_child (self, element, STAL_TYPE_SOURCE));
    default:
      break;
    }
  if (n_children == 0)
    return stal_values_add_scalar (self->values, element->type, label,
                                   self->bytes.data + element->text,
                                   self->bytes.len - element->text);

  const StalValue *children = self->cells.data + element->first_child;
  if (stal_type_is_backtrace (element->type))
    return stal_values_add_backtrace (self->values, element->type, label, children, n_children);
  return stal_values_add_compound (self->values, element->type, label, children, n_children);
}

static void
close_element (StalRowReader *self)
{
  const Element *element = &self->open[--self->depth];
  StalValue value = element->is_reference ? STAL_NONE : make_value (self, element);

  self->cells.len = element->first_child;
  self->bytes.len = element->label;
  if (element->is_reference)
    return;
  if (element->id != NO_ID && value != STAL_NONE)
    define (self, element->id, value);
  stal_array_push (&self->cells, value);
}

/* What is open around damage may have lost children, so none of it defines its id. */
static void
mark_damaged (StalRowReader *self)
{
  self->is_damaged = TRUE;
  self->depth = 0;
}

static inline void
read_start (StalRowReader *self)
{
  StalXmlText reference = stal_xml_scanner_get (self->scanner, "ref");

  if (reference.data)
    {
      stal_array_push (&self->cells, check_reference (self, look_up (self, parse_id (reference)),
                                                      intern_tag (self), self->scanner->offset));
      if (self->scanner->is_empty)
        return;
    }
  if (self->depth == MAX_DEPTH)
    mark_damaged (self);
  open_element (self, reference.data != NULL);
  if (self->scanner->is_empty)
    close_element (self);
}

static inline gboolean
is_document_tag (StalXmlText name)
{
  return stal_xml_text_is (name, "row") || stal_xml_text_is (name, "node") ||
         stal_xml_text_is (name, "trace-query-result") || stal_xml_text_is (name, "trace-toc");
}

/* The next token that is more than a plain reference. */
static inline StalXmlToken
read_references (StalRowReader *self)
{
  StalXmlReferences references;

  while (stal_xml_scanner_take_references (self->scanner, &references))
    add_references (self, &references);
  return stal_xml_scanner_next (self->scanner);
}

StalRowStatus
stal_row_reader_read (StalRowReader *self, StalXmlToken *last)
{
  StalXmlScanner *scanner = self->scanner;

  self->depth = self->cells.len = self->bytes.len = 0;
  self->is_damaged = FALSE;
  for (;;)
    switch (*last = read_references (self))
      {
      case STAL_XML_START:
        if (is_document_tag (scanner->name))
          return STAL_ROW_INTERRUPTED;
        read_start (self);
        break;
      case STAL_XML_END:
        if (stal_xml_text_is (scanner->name, "row"))
          return self->is_damaged || self->depth > 0 ? STAL_ROW_DAMAGED : STAL_ROW_WHOLE;
        if (is_document_tag (scanner->name))
          return STAL_ROW_INTERRUPTED;
        if (self->depth > 0 && intern_tag (self) == self->open[self->depth - 1].type)
          close_element (self);
        else
          mark_damaged (self);
        break;
      case STAL_XML_TEXT:
        if (self->depth > 0 && self->open[self->depth - 1].first_child == self->cells.len &&
            self->open[self->depth - 1].type != STAL_TYPE_BINARY)
          append (self, scanner->text);
        break;
      case STAL_XML_MALFORMED:
        mark_damaged (self);
        break;
      default:
        return STAL_ROW_INTERRUPTED;
      }
}

const StalIds *
stal_row_reader_get_cells (const StalRowReader *self)
{
  return &self->cells;
}
