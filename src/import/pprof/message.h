/* A profile's protobuf message, indexed so that its parts can be read in any order. */
#pragma once

#include "base/int-map.h"
#include "import/importer.h"
#include "io/varint.h"

/* The fields of the outermost message. */
enum
{
  STAL_PPROF_SAMPLE_TYPE = 1,
  STAL_PPROF_SAMPLE,
  STAL_PPROF_MAPPING,
  STAL_PPROF_LOCATION,
  STAL_PPROF_FUNCTION,
  STAL_PPROF_STRING,
  STAL_PPROF_TIME = 9,
  STAL_PPROF_PERIOD_TYPE = 11,
  STAL_PPROF_PERIOD,
  STAL_PPROF_DEFAULT_TYPE = 14
};

typedef struct
{
  guint64 number;
  gboolean is_varint;
  gboolean is_delimited;
  guint64 value;        /* of a varint */
  StalByteReader bytes; /* of a delimited field */
} StalPprofField;

/* One of the lists of a profile. */
typedef struct
{
  STAL_ARRAY (StalByteReader) entries;
  StalIntMap by_id;
} StalPprofList;

typedef struct
{
  StalImport *import;
  StalBytes bytes;
  gsize intact_length;                        /* up to the end of the last whole field */
  StalPprofList lists[STAL_PPROF_STRING + 1]; /* by field; the samples are not listed */
  StalIds string_ids;                         /* STAL_NONE until used */
  gint64 time;
  guint64 default_type;
  StalByteReader period_type;
  gint64 period;
} StalPprofMessage;

/* FALSE at the end of @reader, or with `failed` set at something that is no whole field. */
static inline gboolean
stal_pprof_next_field (StalByteReader *reader, StalPprofField *field)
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
  *field = (StalPprofField){ key >> 3, type == VARINT, type == DELIMITED };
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

gboolean stal_pprof_sniff (const char *head, gsize length);

/* Reads all of @source, since a profile's first byte may refer to its last. */
gboolean stal_pprof_message_read (StalPprofMessage *self, StalSource *source, GError **error);
void stal_pprof_message_clear (StalPprofMessage *self);

/* Sets values[N] to the varint field N of @entry, or 0, for each N below @n_values. */
void stal_pprof_read_numbers (StalPprofMessage *self, StalByteReader entry, guint64 *values,
                              gsize n_values);
/* The position in a list of the entry with @id, or STAL_NONE with a warning. */
guint32 stal_pprof_find (StalPprofMessage *self, guint list, guint64 id);
/* Empty, with a warning, if the table has no such string. */
StalStringId stal_pprof_get_string (StalPprofMessage *self, guint64 index);
const char *stal_pprof_get_text (StalPprofMessage *self, guint64 index);

static inline gsize
stal_pprof_get_offset (const StalPprofMessage *self, StalByteReader entry)
{
  return entry.cursor - self->bytes.data;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (StalPprofMessage, stal_pprof_message_clear)
