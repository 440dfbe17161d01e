#include "import/bundle/plist-bounds.h"

#define MAGIC "bplist00"
#define TRAILER_SIZE 32
#define LONG_LENGTH 0xf

enum
{
  INTEGER = 0x1,
  DATA = 0x4,
  UTF16 = 0x6,
  ARRAY = 0xa,
  DICTIONARY = 0xd
};

typedef struct
{
  const guint8 *data;
  gsize end; /* of the objects, where the table of their offsets starts */
  guint offset_size;
  guint reference_size;
  guint64 n_objects;
  gsize nodes_left;
  guint64 bytes_left;
} Plist;

/* The references of a collection that are still to visit. */
typedef struct
{
  const guint8 *next;
  guint64 count;
} Children;

static guint64
read_big_endian (const guint8 *at, guint size)
{
  guint64 value = 0;

  for (guint i = 0; i < size; i++)
    value = value << 8 | at[i];
  return value;
}

static gboolean
visit (Plist *self, guint64 object, Children *children)
{
  if (object >= self->n_objects || self->nodes_left-- == 0)
    return FALSE;
  guint64 at =
      read_big_endian (self->data + self->end + object * self->offset_size, self->offset_size);
  if (at >= self->end)
    return FALSE;
  guint kind = self->data[at] >> 4;
  guint64 length = self->data[at++] & LONG_LENGTH;
  gboolean is_collection = kind >= ARRAY && kind <= DICTIONARY;

  *children = (Children){ 0 };
  if (!is_collection && (kind < DATA || kind > UTF16))
    return TRUE;
  if (length == LONG_LENGTH)
    {
      guint size = 1U << (self->data[at] & 0xf);
      if (self->data[at] >> 4 != INTEGER || size > sizeof length || at + 1 + size > self->end)
        return FALSE;
      length = read_big_endian (self->data + at + 1, size);
      at += 1 + size;
    }
  guint per_element = kind == DICTIONARY || kind == UTF16 ? 2 : 1;
  if (length > MIN (self->bytes_left,
                    (self->end - at) / per_element / (is_collection ? self->reference_size : 1)))
    return FALSE;
  self->bytes_left -= length;
  if (is_collection)
    *children = (Children){ self->data + at, length * per_element };
  return TRUE;
}

gboolean
stal_plist_is_bounded (GBytes *bytes)
{
  gsize size;
  const guint8 *data = g_bytes_get_data (bytes, &size);

  if (size < strlen (MAGIC) + TRAILER_SIZE || size > G_MAXUINT32 ||
      memcmp (data, MAGIC, strlen (MAGIC)) != 0)
    return FALSE;
  const guint8 *trailer = data + size - TRAILER_SIZE;
  guint64 table = read_big_endian (trailer + 24, 8);
  Plist self = { data,
                 table,
                 trailer[6],
                 trailer[7],
                 read_big_endian (trailer + 8, 8),
                 MIN (size, STAL_PLIST_MAX_NODES),
                 (guint64) size * STAL_PLIST_MAX_GROWTH };
  Children path[STAL_PLIST_MAX_DEPTH];

  if (self.offset_size < 1 || self.offset_size > 8 || self.reference_size < 1 ||
      self.reference_size > 8 || table > size - TRAILER_SIZE ||
      self.n_objects > (size - TRAILER_SIZE - table) / self.offset_size ||
      !visit (&self, read_big_endian (trailer + 16, 8), path))
    return FALSE;
  for (guint depth = 1; depth > 0;)
    {
      Children *parent = &path[depth - 1];
      if (parent->count == 0)
        {
          depth--;
          continue;
        }
      if (depth == STAL_PLIST_MAX_DEPTH ||
          !visit (&self, read_big_endian (parent->next, self.reference_size), &path[depth++]))
        return FALSE;
      parent->next += self.reference_size;
      parent->count--;
    }
  return TRUE;
}
