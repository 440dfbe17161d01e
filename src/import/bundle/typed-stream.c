#include "import/bundle/typed-stream.h"

#include "base/array.h"
#include "io/varint.h"

/* Version 4, little-endian. */
#define SIGNATURE "\x04\x0bstreamtyped"
/* A type is written once and can be used again with one byte. This keeps a load linear. */
#define MAX_TYPE_LENGTH 256
#define FIRST_REFERENCE (-110)

enum
{
  TAG_16_BITS = 0x81,
  TAG_32_BITS,
  TAG_REAL,
  TAG_NEW,
  TAG_NIL,
  TAG_END,
  TAG_64_BITS,
};

/* Classes and C strings are numbered along with the objects, and have only a name. */
typedef struct
{
  StalTypedValue name;
  gsize first;
  gsize length;
} Object;

/* An object whose end has not come yet. */
typedef struct
{
  gsize object;
  gsize first_waiting;
  StalByteReader type; /* what is left of the Objective-C type of the values being read */
  guint8 element;      /* of the array being read */
  gsize n_elements;    /* that are left of it */
} OpenObject;

typedef STAL_ARRAY (StalTypedValue) Values;

struct StalTypedStream
{
  STAL_ARRAY (Object) objects; /* the first is the top */
  Values values;
  /* Only while it is read. */
  StalByteReader input;
  Values strings;
  Values waiting;
  STAL_ARRAY (OpenObject) open;
};

static const StalTypedValue nothing;

static StalTypedValue
fail (StalTypedStream *self)
{
  stal_byte_reader_fail (&self->input);
  return nothing;
}

static guint64
read_integer (StalTypedStream *self, guint8 tag, gboolean is_signed)
{
  guint size = tag == TAG_16_BITS ? 2 : tag == TAG_32_BITS ? 4 : tag == TAG_64_BITS ? 8 : 1;
  guint64 sign = (guint64) 1 << (8 * size - 1);
  guint64 number = size == 1 ? tag : 0;

  for (guint i = 0; size > 1 && i < size; i++)
    number |= (guint64) stal_read_byte (&self->input) << (8 * i);
  return is_signed ? (number ^ sign) - sign : number;
}

static StalTypedValue
read_bytes (StalTypedStream *self, guint64 length)
{
  if (length > (guint64) (self->input.end - self->input.cursor))
    return fail (self);
  self->input.cursor += length;
  return (StalTypedValue){ STAL_TYPED_BYTES, length, self->input.cursor - length };
}

static StalTypedValue
read_string (StalTypedStream *self)
{
  return read_bytes (self, read_integer (self, stal_read_byte (&self->input), FALSE));
}

static StalTypedValue
read_shared_string (StalTypedStream *self)
{
  guint8 tag = stal_read_byte (&self->input);

  if (tag == TAG_NIL)
    return nothing;
  if (tag == TAG_NEW)
    {
      StalTypedValue string = read_string (self);
      stal_array_push (&self->strings, string);
      return string;
    }
  guint64 index = read_integer (self, tag, TRUE) - FIRST_REFERENCE;
  return index < self->strings.len ? self->strings.data[index] : fail (self);
}

static StalTypedValue
read_reference (StalTypedStream *self, guint8 tag)
{
  if (tag == TAG_NIL)
    return nothing;
  guint64 index = read_integer (self, tag, TRUE) - FIRST_REFERENCE;
  return index < self->objects.len - 1 ? (StalTypedValue){ STAL_TYPED_OBJECT, index + 1 }
                                       : fail (self);
}

/* The name of a class, which is followed by its version and its ancestors; or a C string. */
static StalTypedValue
read_name (StalTypedStream *self, gboolean is_class)
{
  gsize first = self->objects.len;
  guint8 tag;

  while ((tag = stal_read_byte (&self->input)) == TAG_NEW)
    {
      StalTypedValue name = read_shared_string (self);
      stal_array_push (&self->objects, (Object){ name });
      if (!is_class)
        return name;
      read_integer (self, stal_read_byte (&self->input), TRUE);
    }
  StalTypedValue known = read_reference (self, tag);
  return self->objects.data[first < self->objects.len ? first : known.number].name;
}

static void
read_object (StalTypedStream *self)
{
  guint8 tag = stal_read_byte (&self->input);
  StalTypedValue object = tag == TAG_NEW ? (StalTypedValue){ STAL_TYPED_OBJECT, self->objects.len }
                                         : read_reference (self, tag);

  stal_array_push (&self->waiting, object);
  if (tag != TAG_NEW)
    return;
  stal_array_push (&self->objects, (Object){ 0 });
  StalTypedValue name = read_name (self, TRUE);
  self->objects.data[object.number].name = name;
  stal_array_push (&self->open, (OpenObject){ object.number, self->waiting.len });
}

static StalTypedValue
read_scalar (StalTypedStream *self, guint8 type)
{
  if (type == '+')
    return read_string (self);
  if (type == ':')
    return read_shared_string (self);
  if (type == '#' || type == '*')
    return read_name (self, type == '#');
  if (!type || !strchr ("cCBsilqSILQfd", type))
    return fail (self);

  guint8 tag = stal_read_byte (&self->input);
  if (strchr ("cCB", type))
    return (StalTypedValue){ STAL_TYPED_NUMBER, tag };
  if (tag == TAG_REAL && strchr ("fd", type))
    return read_bytes (self, type == 'f' ? 4 : 8);
  return (StalTypedValue){ STAL_TYPED_NUMBER, read_integer (self, tag, g_ascii_islower (type)) };
}

static void
close_object (StalTypedStream *self)
{
  OpenObject open = self->open.data[--self->open.len];
  Object *object = &self->objects.data[open.object];

  object->first = self->values.len;
  object->length = self->waiting.len - open.first_waiting;
  for (gsize i = open.first_waiting; i < self->waiting.len; i++)
    stal_array_push (&self->values, self->waiting.data[i]);
  self->waiting.len = open.first_waiting;
}

/* Reads the next type of the innermost object, or its end. */
static void
start_group (StalTypedStream *self)
{
  gboolean has_more = stal_byte_reader_has_more (&self->input);

  if (self->open.len == 1 ? !has_more : has_more && *self->input.cursor == TAG_END)
    {
      self->input.cursor += has_more;
      close_object (self);
      return;
    }
  StalTypedValue type = read_shared_string (self);
  if (type.kind != STAL_TYPED_BYTES || type.number > MAX_TYPE_LENGTH)
    fail (self);
  else
    stal_array_last (&self->open).type = (StalByteReader){ type.bytes, type.bytes + type.number };
}

/* Takes the next part of the type of @open, such as "i", "[16C]" or "{name=". */
static void
advance_type (StalTypedStream *self, OpenObject *open)
{
  guint8 code = stal_read_byte (&open->type);
  guint64 count = 0;

  if (code == '{')
    while (stal_read_byte (&open->type) != '=' && !open->type.failed)
      continue;
  else if (code == '[')
    {
      while (g_ascii_isdigit (code = stal_read_byte (&open->type)) && count < G_MAXUINT32)
        count = count * 10 + (code - '0');
      if (stal_read_byte (&open->type) != ']')
        fail (self);
      else if (count > 0 && (code == 'c' || code == 'C'))
        stal_array_push (&self->waiting, read_bytes (self, count));
      else
        open->n_elements = count;
    }
  else if (code != '}')
    open->n_elements = 1;
  open->element = code;
}

StalTypedStream *
stal_typed_stream_new (const guint8 *data, gsize size, StalProgress *progress)
{
  if (size < strlen (SIGNATURE) || memcmp (data, SIGNATURE, strlen (SIGNATURE)) != 0)
    return NULL;
  g_autoptr (StalTypedStream) self = g_new0 (StalTypedStream, 1);

  self->input = (StalByteReader){ data + strlen (SIGNATURE), data + size };
  read_scalar (self, 'i'); /* the system's version */
  stal_array_push (&self->objects, (Object){ 0 });
  stal_array_push (&self->open, (OpenObject){ 0 });
  for (gsize step = 0; self->open.len > 0; step++)
    {
      OpenObject *open = &stal_array_last (&self->open);
      if (self->input.failed || !stal_progress_check_step (progress, step, NULL))
        return NULL;
      if (open->n_elements > 0)
        {
          open->n_elements--;
          if (open->element == '@')
            read_object (self);
          else
            stal_array_push (&self->waiting, read_scalar (self, open->element));
        }
      else if (stal_byte_reader_has_more (&open->type))
        advance_type (self, open);
      else
        start_group (self);
    }
  stal_array_clear (&self->waiting);
  return g_steal_pointer (&self);
}

void
stal_typed_stream_free (StalTypedStream *self)
{
  stal_array_clear (&self->objects);
  stal_array_clear (&self->values);
  stal_array_clear (&self->strings);
  stal_array_clear (&self->waiting);
  stal_array_clear (&self->open);
  g_free (self);
}

static gboolean
equals (StalTypedValue value, const char *text)
{
  return value.kind == STAL_TYPED_BYTES && value.number == strlen (text) &&
         memcmp (value.bytes, text, value.number) == 0;
}

gboolean
stal_typed_is (const StalTypedStream *self, StalTypedValue object, const char *class_name)
{
  return object.kind == STAL_TYPED_OBJECT &&
         equals (self->objects.data[object.number].name, class_name);
}

gsize
stal_typed_count (const StalTypedStream *self, StalTypedValue object)
{
  return object.kind == STAL_TYPED_OBJECT ? self->objects.data[object.number].length : 0;
}

StalTypedValue
stal_typed_get (const StalTypedStream *self, StalTypedValue object, gsize index)
{
  return index < stal_typed_count (self, object)
             ? self->values.data[self->objects.data[object.number].first + index]
             : nothing;
}

StalTypedValue
stal_typed_unwrap (const StalTypedStream *self, StalTypedValue object)
{
  return stal_typed_get (self, object, stal_typed_count (self, object) - 1);
}

gboolean
stal_typed_is_text (const StalTypedStream *self, StalTypedValue string, const char *text)
{
  return equals (stal_typed_unwrap (self, string), text);
}

StalTypedValue
stal_typed_look_up (const StalTypedStream *self, StalTypedValue dictionary, const char *key)
{
  /* The pairs follow their number. */
  for (gsize i = 1; i < stal_typed_count (self, dictionary); i += 2)
    if (stal_typed_is_text (self, stal_typed_get (self, dictionary, i), key))
      return stal_typed_get (self, dictionary, i + 1);
  return nothing;
}
