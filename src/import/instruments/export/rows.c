#include "import/instruments/export/rows.h"

#include "base/words.h"

#define MAX_DEPTH 64 /* a warning in importer.c names it */
#define N_RECENT_NAMES 64

/* A tag's name, of up to 16 bytes, and its type. */
typedef struct
{
  guint64 words[2];
  gsize length;
  StalType type;
} Name;

/* An element whose end has not come yet. */
typedef struct
{
  StalExportTag tag;
  gsize n_children;
  gsize label; /* in `bytes`, ending in NUL */
  gsize text;  /* in `bytes`, up to their end */
} Element;

struct StalRowScanner
{
  StalValues *values;
  StalXmlScanner *xml;
  StalRelay *relay;
  Name recent_names[N_RECENT_NAMES];

  Element open[MAX_DEPTH + 1]; /* the first is the row */
  gsize depth;
  StalRowStatus status; /* the first fault so far */
  STAL_ARRAY (char) bytes;
};

StalRowScanner *
stal_row_scanner_new (StalValues *values, StalXmlScanner *xml, StalRelay *relay)
{
  StalRowScanner *self = g_new0 (StalRowScanner, 1);

  self->values = values;
  self->xml = xml;
  self->relay = relay;
  return self;
}

void
stal_row_scanner_free (StalRowScanner *self)
{
  stal_array_clear (&self->bytes);
  g_free (self);
}

/* The type that the last tag names. */
static inline StalType
intern_type (StalRowScanner *self)
{
  StalXmlText text = self->xml->name;

  if (text.length == 0 || text.length > 16)
    return stal_values_intern_type (self->values, text.data, (gssize) text.length);
  guint64 first = stal_read_le64 (text.data) << (64 - 8 * MIN (text.length, 8));
  guint64 last = text.length > 8 ? stal_read_le64 (text.data + text.length - 8) : 0;
  Name *name = &self->recent_names[stal_hash_mix (first, last) % N_RECENT_NAMES];
  if (name->words[0] != first || name->words[1] != last || name->length != text.length)
    *name = (Name){ { first, last },
                    text.length,
                    stal_values_intern_type (self->values, text.data, (gssize) text.length) };
  return name->type;
}

static inline guint64
parse_id (StalXmlText text)
{
  guint64 id;

  if (text.length == 0)
    return STAL_EXPORT_NO_ID;
  return stal_read_decimal (text.data, text.data + text.length, &id) == text.data + text.length
             ? id
             : STAL_EXPORT_NO_ID;
}

/* Leaves a NUL after the bytes, which the next call overwrites. */
static inline void
append (StalRowScanner *self, StalXmlText text)
{
  stal_array_reserve (&self->bytes, self->bytes.len + text.length + 1);
  if (text.length > 0)
    memcpy (self->bytes.data + self->bytes.len, text.data, text.length);
  self->bytes.len += text.length;
  self->bytes.data[self->bytes.len] = '\0';
}

static guint64
get_number_attribute (const StalXmlScanner *xml, const char *name, guint base)
{
  StalXmlText text = stal_xml_scanner_get (xml, name);

  /* The closing quote, or what is left of an escape, ends the digits. */
  return text.length > 0 ? g_ascii_strtoull (text.data, NULL, base) : 0;
}

/* What is open around a fault may have lost children, so none of it defines its id. */
static void
mark_fault (StalRowScanner *self, StalRowStatus fault)
{
  if (self->status == STAL_ROW_WHOLE)
    self->status = fault;
  self->depth = 0;
}

static void
open_element (StalRowScanner *self)
{
  const StalXmlScanner *xml = self->xml;
  StalXmlText reference = stal_xml_scanner_get (xml, "ref");
  StalType type = intern_type (self);

  if (self->depth == MAX_DEPTH)
    mark_fault (self, STAL_ROW_TOO_DEEP);
  Element *element = &self->open[++self->depth];
  *element = (Element){ .tag = { type, reference.data != NULL,
                                 parse_id (reference.data ? reference
                                                          : stal_xml_scanner_get (xml, "id")) },
                        .label = self->bytes.len };
  append (self, type == STAL_TYPE_FRAME || type == STAL_TYPE_BINARY
                    ? stal_xml_scanner_get (xml, "name")
                    : stal_xml_scanner_get (xml, "fmt"));
  element->text = ++self->bytes.len;
  if (reference.data)
    element->tag.number = xml->offset;
  else if (type == STAL_TYPE_BINARY)
    {
      append (self, stal_xml_scanner_get (xml, "path"));
      self->bytes.len++;
      append (self, stal_xml_scanner_get (xml, "arch"));
      self->bytes.len++;
      append (self, stal_xml_scanner_get (xml, "UUID"));
      element->tag.number = get_number_attribute (xml, "load-addr", 16);
    }
  else if (type == STAL_TYPE_FRAME)
    {
      append (self, stal_xml_scanner_get (xml, "inlined"));
      element->tag.number = get_number_attribute (xml, "addr", 16);
    }
  else if (type == STAL_TYPE_SOURCE)
    element->tag.number = get_number_attribute (xml, "line", 10);
}

static void
add_text (StalRowScanner *self)
{
  const Element *element = &self->open[self->depth];

  if (self->depth == 0 || element->n_children > 0 || element->tag.type == STAL_TYPE_BINARY)
    return;
  /* Comments can split a text into any number of pieces. */
  if (self->bytes.len - element->text + self->xml->text.length > STAL_SOURCE_TOKEN_LIMIT)
    mark_fault (self, STAL_ROW_DAMAGED);
  else
    append (self, self->xml->text);
}

static void
close_element (StalRowScanner *self)
{
  const Element *element = &self->open[self->depth--];
  gsize n_bytes = self->bytes.len - element->label;
  StalElementMessage *message =
      stal_relay_add (self->relay, STAL_MESSAGE_ELEMENT, sizeof *message + n_bytes);

  message->tag = element->tag;
  message->n_children = element->n_children;
  message->label_length = element->text - element->label - 1;
  message->text_length = self->bytes.len - element->text;
  memcpy (message->bytes, self->bytes.data + element->label, n_bytes);
  self->bytes.len = element->label;
  self->open[self->depth].n_children++;
}

/* The next token that is more than a plain reference. */
static inline StalXmlToken
pass_references (StalRowScanner *self)
{
  StalXmlReference references[STAL_XML_MAX_REFERENCES];

  for (guint length; (length = stal_xml_scanner_take_references (self->xml, references)) > 0;)
    {
      StalReferencesMessage *message = stal_relay_add (
          self->relay, STAL_MESSAGE_REFERENCES, sizeof *message + length * sizeof *references);
      message->type = intern_type (self);
      message->length = length;
      message->offset = self->xml->offset;
      for (guint i = 0; i < length; i++)
        message->references[i] = references[i];
      self->open[self->depth].n_children += length;
    }
  return stal_xml_scanner_next (self->xml);
}

static inline gboolean
is_document_tag (StalXmlText name)
{
  return stal_xml_text_is (name, "row") || stal_xml_text_is (name, "node") ||
         stal_xml_text_is (name, "trace-query-result") || stal_xml_text_is (name, "trace-toc");
}

/* Up to the first token that can be no part of a cell, which it returns. */
static StalXmlToken
read_cells (StalRowScanner *self)
{
  for (;;)
    {
      StalXmlToken token = pass_references (self);
      gboolean is_tag = token == STAL_XML_START || token == STAL_XML_END;

      if (token == STAL_XML_TEXT)
        add_text (self);
      else if (is_tag ? is_document_tag (self->xml->name) : token != STAL_XML_MALFORMED)
        return token;
      else if (token == STAL_XML_START)
        {
          open_element (self);
          if (self->xml->is_empty)
            close_element (self);
        }
      else if (is_tag && self->depth > 0 && intern_type (self) == self->open[self->depth].tag.type)
        close_element (self);
      else
        mark_fault (self, STAL_ROW_DAMAGED);
    }
}

StalXmlToken
stal_row_scanner_read (StalRowScanner *self)
{
  guint64 offset = self->xml->offset;

  self->depth = self->bytes.len = 0;
  self->status = STAL_ROW_WHOLE;
  StalXmlToken last = self->xml->is_empty ? STAL_XML_END : read_cells (self);
  gboolean is_closed = last == STAL_XML_END && stal_xml_text_is (self->xml->name, "row");

  if (!is_closed || self->depth > 0)
    mark_fault (self, STAL_ROW_DAMAGED);

  StalRowMessage *row = stal_relay_add (self->relay, STAL_MESSAGE_ROW, sizeof *row);
  row->offset = offset;
  row->status = last == STAL_XML_CUT_OFF || last == STAL_XML_DONE ? STAL_ROW_CUT_OFF : self->status;
  return is_closed ? stal_xml_scanner_next (self->xml) : last;
}
