/* The fields of a protobuf message, without a schema. */
#pragma once

#include "io/varint.h"

typedef struct
{
  guint64 number;
  gboolean is_varint;
  gboolean is_delimited;
  guint64 value;        /* of a varint */
  StalByteReader bytes; /* of a delimited field */
} StalProtobufField;

/* FALSE at the end of @reader, or with `failed` set at something that is no whole field. */
static inline gboolean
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
    for (int i = type == FIXED_64 ? 8 : 4; i > 0; i--)
      stal_read_byte (reader);
  else
    stal_byte_reader_fail (reader);
  if (field->number == 0)
    stal_byte_reader_fail (reader);
  return !reader->failed;
}
