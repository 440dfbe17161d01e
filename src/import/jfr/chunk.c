#include "import/jfr/chunk.h"

#define METADATA_EVENT 0
#define POOLS_EVENT 1
#define MAX_NESTING 16
/* Types can nest without taking a byte, and a constant can be read any number of times. This
 * allowance keeps the time linear. */
#define STEPS_PER_BYTE 256

typedef enum
{
  KIND_STRUCT,
  KIND_BYTE,
  KIND_INT,
  KIND_LONG,
  KIND_FLOAT,
  KIND_DOUBLE,
  KIND_STRING,
} Kind;

enum
{
  STRING_NULL,
  STRING_EMPTY,
  STRING_CONSTANT,
  STRING_UTF8,
  STRING_UTF16,
  STRING_LATIN1,
};

typedef struct
{
  const char *name;
  guint64 type_id;
  const StalJfrType *type; /* NULL if the metadata lacks it */
  gboolean is_constant;
  gboolean is_array;
} Field;

struct StalJfrType
{
  const char *name;
  Kind kind;
  STAL_ARRAY (Field) fields;
  StalIntMap pool; /* the offset of each constant */
};

static guint64
read_big_endian (const guint8 *data, gsize length)
{
  guint64 number = 0;

  for (gsize i = 0; i < length; i++)
    number = number << 8 | data[i];
  return number;
}

gboolean
stal_jfr_read_header (const guint8 *data, StalJfrHeader *header)
{
  *header = (StalJfrHeader){
    .major = read_big_endian (data + 4, 2),
    .minor = read_big_endian (data + 6, 2),
    .size = read_big_endian (data + 8, 8),
    .metadata = read_big_endian (data + 24, 8),
    .start_ns = (gint64) read_big_endian (data + 32, 8),
    .duration_ns = (gint64) read_big_endian (data + 40, 8),
    .start_ticks = (gint64) read_big_endian (data + 48, 8),
    .ticks_per_second = (gint64) read_big_endian (data + 56, 8),
  };
  return memcmp (data, STAL_JFR_MAGIC, sizeof STAL_JFR_MAGIC) == 0 && header->size < STAL_NONE &&
         header->metadata >= STAL_JFR_HEADER_SIZE && header->metadata < header->size &&
         header->start_ns >= 0 && header->ticks_per_second > 0;
}

/* Encodings. Each function moves the value that it is given past what it reads. */

static gboolean
require (StalJfrChunk *self, gboolean condition)
{
  self->has_failed |= !condition;
  return !self->has_failed;
}

static gboolean
spend (StalJfrChunk *self, gint64 n_steps)
{
  self->steps_left -= n_steps;
  return require (self, self->steps_left >= 0);
}

static void
skip_bytes (StalJfrChunk *self, StalJfrValue *in, guint32 length)
{
  if (require (self, length <= in->end - in->at))
    in->at += length;
}

static guint8
take_byte (StalJfrChunk *self, StalJfrValue *in)
{
  return require (self, in->at < in->end) ? self->data[in->at++] : 0;
}

/* Unlike in LEB128, the ninth byte is the last and has eight bits. */
static guint64
take_number (StalJfrChunk *self, StalJfrValue *in)
{
  guint64 number = 0;

  for (int shift = 0; in->at < in->end; shift += 7)
    {
      guint64 byte = self->data[in->at++];

      if (byte < 0x80 || shift == 56)
        return number | byte << shift;
      number |= (byte & 0x7f) << shift;
    }
  self->has_failed = TRUE;
  return 0;
}

static guint32
take_count (StalJfrChunk *self, StalJfrValue *in)
{
  guint64 count = take_number (self, in);

  return require (self, count <= in->end - in->at) ? count : 0;
}

static StalJfrValue
take_constant (StalJfrChunk *self, StalJfrValue *in, const StalJfrType *type)
{
  guint64 id = take_number (self, in);
  guint32 at = type ? stal_int_map_get (&type->pool, id) : STAL_NONE;

  return at == STAL_NONE ? (StalJfrValue){ 0 } : (StalJfrValue){ type, at, self->header.size };
}

static void
skip_string (StalJfrChunk *self, StalJfrValue *in)
{
  guint8 encoding = take_byte (self, in);

  if (encoding == STRING_CONSTANT)
    take_number (self, in);
  else if (encoding == STRING_UTF8 || encoding == STRING_LATIN1)
    skip_bytes (self, in, take_count (self, in));
  else if (encoding == STRING_UTF16)
    for (guint32 n = take_count (self, in); n > 0 && spend (self, 1); n--)
      take_number (self, in);
  else
    require (self, encoding <= STRING_EMPTY);
}

/* The pool reads what is no UTF-8 as Latin-1. */
static StalStringId
decode_string (StalJfrChunk *self, StalJfrValue in)
{
  guint8 encoding = take_byte (self, &in);
  guint32 length = encoding >= STRING_UTF8 ? take_count (self, &in) : 0;

  if (length == 0 || !spend (self, length))
    return STAL_STRING_EMPTY;
  if (encoding != STRING_UTF16)
    return stal_string_pool_add (self->strings, (const char *) self->data + in.at, length);

  g_autofree gunichar2 *units = g_new (gunichar2, length);
  for (guint32 i = 0; i < length; i++)
    units[i] = take_number (self, &in);
  g_autofree char *text = g_utf16_to_utf8 (units, length, NULL, NULL, NULL);
  return stal_string_pool_add (self->strings, text ? text : "\uFFFD", -1);
}

/* NOLINTBEGIN(misc-no-recursion): MAX_NESTING bounds the depth. */
static void skip_field (StalJfrChunk *self, StalJfrValue *in, const Field *field, guint depth);

static void
skip_value (StalJfrChunk *self, StalJfrValue *in, const StalJfrType *type, guint depth)
{
  if (!type || depth > MAX_NESTING)
    self->has_failed = TRUE;
  else if (type->kind == KIND_STRUCT)
    for (gsize i = 0; i < type->fields.len && !self->has_failed; i++)
      skip_field (self, in, &type->fields.data[i], depth + 1);
  else if (type->kind == KIND_STRING)
    skip_string (self, in);
  else if (type->kind == KIND_INT || type->kind == KIND_LONG)
    take_number (self, in);
  else
    skip_bytes (self, in, type->kind == KIND_BYTE ? 1 : type->kind == KIND_FLOAT ? 4 : 8);
}

static void
skip_field (StalJfrChunk *self, StalJfrValue *in, const Field *field, guint depth)
{
  for (guint32 n = field->is_array ? take_count (self, in) : 1; n > 0 && spend (self, 1); n--)
    if (field->is_constant)
      take_number (self, in);
    else
      skip_value (self, in, field->type, depth);
}

/* NOLINTEND(misc-no-recursion) */

/* Metadata: a table of strings, and a tree of elements that refer to it. */

static StalJfrType *
find_type (const StalJfrChunk *self, guint64 id)
{
  guint32 position = stal_int_map_get (&self->type_ids, id);

  return position == STAL_NONE ? NULL : self->types->pdata[position];
}

static void
free_type (gpointer data)
{
  StalJfrType *type = data;

  stal_array_clear (&type->fields);
  stal_int_map_clear (&type->pool);
  g_free (type);
}

static StalJfrType *
add_type (StalJfrChunk *self, const char *name, guint64 id)
{
  static const struct
  {
    const char *name;
    Kind kind;
  } primitives[] = {
    { "boolean", KIND_BYTE }, { "byte", KIND_BYTE },     { "char", KIND_INT },
    { "short", KIND_INT },    { "int", KIND_INT },       { "long", KIND_LONG },
    { "float", KIND_FLOAT },  { "double", KIND_DOUBLE }, { "java.lang.String", KIND_STRING },
  };
  StalJfrType *type = g_new0 (StalJfrType, 1);

  *type = (StalJfrType){ name };
  for (gsize i = 0; i < G_N_ELEMENTS (primitives); i++)
    if (g_str_equal (name, primitives[i].name))
      type->kind = primitives[i].kind;
  stal_int_map_set (&self->type_ids, id, self->types->len);
  g_ptr_array_add (self->types, type);
  return type;
}

static const char *
take_word (StalJfrChunk *self, StalJfrValue *in, const StalIds *words)
{
  guint64 index = take_number (self, in);

  return require (self, index < words->len) && words->data
             ? stal_string_pool_get (self->strings, words->data[index])
             : "";
}

static guint64
parse_id (const char *text)
{
  char digits[24] = "";

  memcpy (digits, text, strnlen (text, sizeof digits - 1));
  return g_ascii_strtoull (digits, NULL, 10);
}

static void
/* NOLINTNEXTLINE(misc-no-recursion): MAX_NESTING bounds the depth. */
read_element (StalJfrChunk *self, StalJfrValue *in, const StalIds *words, StalJfrType *parent,
              guint depth)
{
  const char *element = take_word (self, in, words);
  Field field = { "" };
  guint64 id = 0;

  for (guint32 n = take_count (self, in); n > 0 && !self->has_failed; n--)
    {
      const char *key = take_word (self, in, words);
      const char *value = take_word (self, in, words);

      if (g_str_equal (key, "name"))
        field.name = value;
      else if (g_str_equal (key, "id"))
        id = parse_id (value);
      else if (g_str_equal (key, "class"))
        field.type_id = parse_id (value);
      else if (g_str_equal (key, "constantPool"))
        field.is_constant = g_str_equal (value, "true");
      else if (g_str_equal (key, "dimension"))
        field.is_array = parse_id (value) > 0;
    }
  if (parent && g_str_equal (element, "field"))
    stal_array_push (&parent->fields, field);
  StalJfrType *type = g_str_equal (element, "class") ? add_type (self, field.name, id) : NULL;
  for (guint32 n = take_count (self, in); n > 0 && require (self, depth < MAX_NESTING); n--)
    read_element (self, in, words, type, depth + 1);
}

/* The fields of the event at @at. */
static StalJfrValue
enter_event (StalJfrChunk *self, guint32 at, guint64 *type_id)
{
  StalJfrValue in = { NULL, at, self->header.size };
  guint64 size = take_number (self, &in);

  *type_id = take_number (self, &in);
  if (require (self, size >= in.at - at && size <= in.end - at))
    in.end = at + size;
  return in;
}

/* Metadata and pools both start with a time, a duration and a number that is of no use here. */
static void
skip_preamble (StalJfrChunk *self, StalJfrValue *in)
{
  for (int i = 0; i < 3; i++)
    take_number (self, in);
}

static void
read_metadata (StalJfrChunk *self)
{
  guint64 type_id;
  StalJfrValue in = enter_event (self, self->header.metadata, &type_id);
  g_auto (StalIds) words = { 0 };

  require (self, type_id == METADATA_EVENT);
  skip_preamble (self, &in);
  for (guint32 n = take_count (self, &in); n > 0 && !self->has_failed; n--)
    {
      stal_array_push (&words, decode_string (self, in));
      skip_string (self, &in);
    }
  read_element (self, &in, &words, NULL, 0);
  for (guint i = 0; i < self->types->len; i++)
    STAL_ARRAY_FOREACH (field, &((StalJfrType *) self->types->pdata[i])->fields)
      field->type = find_type (self, field->type_id);
}

static void
read_pools (StalJfrChunk *self, StalJfrValue in)
{
  skip_preamble (self, &in);
  take_byte (self, &in);
  for (guint32 n_pools = take_count (self, &in); n_pools > 0 && !self->has_failed; n_pools--)
    {
      StalJfrType *type = find_type (self, take_number (self, &in));

      for (guint32 n = take_count (self, &in); n > 0 && !self->has_failed; n--)
        {
          guint64 id = take_number (self, &in);

          if (type)
            stal_int_map_set (&type->pool, id, in.at);
          skip_value (self, &in, type, 0);
        }
    }
}

gboolean
stal_jfr_chunk_open (StalJfrChunk *self, const guint8 *data, StalJfrHeader header, gsize *n_framed)
{
  STAL_ARRAY (StalJfrValue) pools = { 0 };
  StalJfrHeader other;

  *self = (StalJfrChunk){ header, .data = data, .steps_left = (gint64) header.size * STEPS_PER_BYTE,
                          .strings = stal_string_pool_new (),
                          .types = g_ptr_array_new_with_free_func (free_type) };
  for (*n_framed = STAL_JFR_HEADER_SIZE; *n_framed < header.size;)
    {
      guint64 type_id;
      StalJfrValue event = enter_event (self, *n_framed, &type_id);
      /* A size that is too large takes in the next chunk. */
      gboolean is_header = data[*n_framed] == *STAL_JFR_MAGIC &&
                           header.size - *n_framed >= STAL_JFR_HEADER_SIZE &&
                           stal_jfr_read_header (data + *n_framed, &other);

      if (!require (self, !is_header))
        break;
      if (type_id == POOLS_EVENT)
        stal_array_push (&pools, event);
      *n_framed = event.end;
    }
  if (!self->has_failed)
    read_metadata (self);
  STAL_ARRAY_FOREACH (event, &pools)
    read_pools (self, *event);
  stal_array_clear (&pools);
  return !self->has_failed;
}

void
stal_jfr_chunk_clear (StalJfrChunk *self)
{
  g_clear_pointer (&self->strings, stal_string_pool_free);
  g_clear_pointer (&self->types, g_ptr_array_unref);
  stal_int_map_clear (&self->texts);
  stal_int_map_clear (&self->type_ids);
}

/* Values */

gboolean
stal_jfr_next_event (StalJfrChunk *self, StalJfrValue *event)
{
  guint32 at = MAX (event->end, STAL_JFR_HEADER_SIZE);
  guint64 type_id;

  self->has_failed = FALSE;
  while (at < self->header.size)
    {
      *event = enter_event (self, at, &type_id);
      at = event->end;
      if (type_id > POOLS_EVENT)
        {
          event->type = find_type (self, type_id);
          self->has_failed = !event->type;
          return TRUE;
        }
    }
  return FALSE;
}

const char *
stal_jfr_get_type_name (StalJfrValue value)
{
  return value.type ? value.type->name : "";
}

const char *
stal_jfr_find_type_name (const StalJfrChunk *self, guint64 id)
{
  return stal_jfr_get_type_name ((StalJfrValue){ find_type (self, id) });
}

StalJfrValue
stal_jfr_get (StalJfrChunk *self, StalJfrValue value, const char *name)
{
  for (gsize i = 0; value.type && !value.is_array && i < value.type->fields.len && spend (self, 1);
       i++)
    {
      const Field *field = &value.type->fields.data[i];

      if (strcmp (field->name, name) != 0)
        skip_field (self, &value, field, 0);
      else if (!field->is_constant)
        return (StalJfrValue){ field->type, value.at, value.end, field->is_array };
      else if (!field->is_array)
        return take_constant (self, &value, field->type);
      else
        break;
    }
  return (StalJfrValue){ 0 };
}

gint64
stal_jfr_get_number (StalJfrChunk *self, StalJfrValue value, const char *name)
{
  StalJfrValue in = stal_jfr_get (self, value, name);

  switch (in.type && !in.is_array ? in.type->kind : KIND_STRUCT)
    {
    case KIND_BYTE:
      return take_byte (self, &in);
    case KIND_INT:
      return (gint32) take_number (self, &in);
    case KIND_LONG:
      return (gint64) take_number (self, &in);
    default:
      return 0;
    }
}

const char *
stal_jfr_get_text (StalJfrChunk *self, StalJfrValue value, const char *name)
{
  StalJfrValue in = stal_jfr_get (self, value, name);

  if (in.type && in.type->fields.len == 1)
    in = stal_jfr_get (self, in, in.type->fields.data[0].name);
  if (!in.type || in.type->kind != KIND_STRING || in.is_array)
    return "";
  if (in.at < in.end && self->data[in.at] == STRING_CONSTANT)
    {
      in.at++;
      in = take_constant (self, &in, in.type);
    }
  if (!in.type)
    return "";
  StalStringId id = stal_int_map_get (&self->texts, in.at);
  if (id == STAL_NONE)
    id = decode_string (self, in);
  if (self->has_failed)
    return "";
  stal_int_map_set (&self->texts, in.at, id);
  const char *text = stal_string_pool_get (self->strings, id);
  return spend (self, (gint64) strlen (text)) ? text : "";
}

guint32
stal_jfr_enter_array (StalJfrChunk *self, StalJfrValue *array)
{
  guint32 length = array->is_array ? take_count (self, array) : 0;

  array->is_array = FALSE;
  return spend (self, length) ? length : 0;
}

void
stal_jfr_next_element (StalJfrChunk *self, StalJfrValue *element)
{
  skip_value (self, element, element->type, 0);
}
