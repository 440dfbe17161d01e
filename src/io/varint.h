/* Variable-length integers, as protobuf and Go's traces write them: seven bits a byte, lowest
 * first. */
#pragma once

#include <glib.h>

#define STAL_VARINT_MAX_LENGTH 10

/* Bytes in memory. A read that runs past the end, or finds a number too large, sets `failed` and
 * gives 0, as do all later ones; so one check after a whole record is enough. */
typedef struct
{
  const guint8 *cursor;
  const guint8 *end;
  gboolean failed;
} StalByteReader;

static inline gboolean
stal_byte_reader_has_more (const StalByteReader *self)
{
  return self->cursor < self->end;
}

static inline void
stal_byte_reader_fail (StalByteReader *self)
{
  self->cursor = self->end;
  self->failed = TRUE;
}

static inline guint8
stal_read_byte (StalByteReader *self)
{
  if (G_LIKELY (self->cursor < self->end))
    return *self->cursor++;
  self->failed = TRUE;
  return 0;
}

static inline guint64
stal_read_varint (StalByteReader *self)
{
  guint64 value = 0;

  if (G_LIKELY (self->cursor < self->end && *self->cursor < 0x80))
    return *self->cursor++;
  for (guint shift = 0; self->cursor < self->end; shift += 7)
    {
      guint8 byte = *self->cursor++;
      if (shift == 63 && byte > 1)
        break;
      value |= (guint64) (byte & 0x7f) << shift;
      if (byte < 0x80)
        return value;
    }
  stal_byte_reader_fail (self);
  return 0;
}

/* A number of @size bytes, lowest first. */
static inline guint64
stal_read_fixed (StalByteReader *self, int size)
{
  guint64 value = 0;

  for (int i = 0; i < size; i++)
    value |= (guint64) stal_read_byte (self) << 8 * i;
  return self->failed ? 0 : value;
}

/* A varint and as many bytes as it says, as a reader of their own. Empty if this one failed. */
static inline StalByteReader
stal_read_delimited (StalByteReader *self)
{
  guint64 length = stal_read_varint (self);
  const guint8 *start = self->cursor;

  if (length > (guint64) (self->end - start))
    {
      stal_byte_reader_fail (self);
      return (StalByteReader){ self->end, self->end, TRUE };
    }
  self->cursor += length;
  return (StalByteReader){ start, self->cursor, self->failed };
}

/* The fields of a protobuf message, without a schema. */

typedef struct
{
  guint64 number;
  gboolean is_varint;
  gboolean is_delimited;
  guint64 value;        /* of a varint */
  StalByteReader bytes; /* of a delimited field */
  guint64 fixed;        /* the bits of a field of fixed size */
} StalProtobufField;

/* FALSE at the end of @reader, or with `failed` set at something that is no whole field. It is
 * always inlined, which keeps @field in registers. */
G_ALWAYS_INLINE static inline gboolean
stal_protobuf_next_field (StalByteReader *reader, StalProtobufField *field)
{
  enum
  {
    VARINT = 0,
    FIXED_64 = 1,
    DELIMITED = 2,
    FIXED_32 = 5
  };

  if (!stal_byte_reader_has_more (reader))
    return FALSE;
  guint64 key = stal_read_varint (reader);
  guint type = key & 7;
  *field = (StalProtobufField){ key >> 3, type == VARINT, type == DELIMITED };
  if (field->is_varint)
    field->value = stal_read_varint (reader);
  else if (field->is_delimited)
    field->bytes = stal_read_delimited (reader);
  else if (type == FIXED_64 || type == FIXED_32)
    field->fixed = stal_read_fixed (reader, type == FIXED_64 ? 8 : 4);
  else
    stal_byte_reader_fail (reader);
  if (field->number == 0)
    stal_byte_reader_fail (reader);
  return !reader->failed;
}
