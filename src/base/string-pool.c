#include "base/string-pool.h"

#include "base/array.h"
#include "base/int-map.h"
#include "base/plain-text.h"

typedef struct
{
  const char *text;
  guint32 length;
  guint32 hash;
} Entry;

struct StalStringPool
{
  GStringChunk *storage;
  STAL_ARRAY (Entry) entries;
  StalStringId *slots;
  gsize n_slots;
};

static StalStringId *
find_slot (const StalStringPool *self, const char *text, gsize length, guint32 hash)
{
  for (gsize i = hash;; i++)
    {
      StalStringId *slot = &self->slots[i & (self->n_slots - 1)];
      if (*slot == STAL_NONE)
        return slot;
      const Entry *entry = &self->entries.data[*slot];
      if (entry->hash == hash && entry->length == length && memcmp (entry->text, text, length) == 0)
        return slot;
    }
}

static void
resize_slots (StalStringPool *self, gsize n_slots)
{
  g_free (self->slots);
  self->n_slots = n_slots;
  self->slots = g_new (StalStringId, n_slots);
  memset (self->slots, 0xff, n_slots * sizeof *self->slots);
  for (StalStringId id = 0; id < self->entries.len; id++)
    {
      const Entry *entry = &self->entries.data[id];
      *find_slot (self, entry->text, entry->length, entry->hash) = id;
    }
}

static StalStringId
insert (StalStringPool *self, const char *text, gsize length)
{
  guint32 hash = (guint32) stal_hash_bytes (text, length);
  StalStringId *slot = find_slot (self, text, length, hash);

  if (*slot != STAL_NONE)
    return *slot;
  StalStringId id = *slot = self->entries.len;
  stal_array_push (
      &self->entries,
      (Entry){ g_string_chunk_insert_len (self->storage, text, (gssize) length), length, hash });
  if (self->entries.len * 2 > self->n_slots)
    resize_slots (self, self->n_slots * 2);
  return id;
}

StalStringPool *
stal_string_pool_new (void)
{
  StalStringPool *self = g_new0 (StalStringPool, 1);

  self->storage = g_string_chunk_new (1 << 16);
  resize_slots (self, 256);
  insert (self, "", 0);
  return self;
}

void
stal_string_pool_free (StalStringPool *self)
{
  g_string_chunk_free (self->storage);
  stal_array_clear (&self->entries);
  g_free (self->slots);
  g_free (self);
}

StalStringId
stal_string_pool_add (StalStringPool *self, const char *text, gssize length)
{
  gsize size = length < 0 ? strlen (text) : (gsize) length;

  if (size == 0)
    return STAL_STRING_EMPTY;
  StalStringId known = *find_slot (self, text, size, (guint32) stal_hash_bytes (text, size));
  if (known != STAL_NONE)
    return known;
  if (g_utf8_validate_len (text, size, NULL))
    return insert (self, text, size);
  g_autofree char *repaired = stal_text_to_utf8 (text, size);
  return insert (self, repaired, strlen (repaired));
}

const char *
stal_string_pool_get (const StalStringPool *self, StalStringId id)
{
  return self->entries.data[id].text;
}

gsize
stal_string_pool_get_count (const StalStringPool *self)
{
  return self->entries.len;
}
