#include "base/string-pool.h"

#include "base/array.h"
#include "base/plain-text.h"
#include "base/words.h"

#define BLOCK_SIZE ((gsize) 64 << 10)

/* All that a lookup reads is in one place, since each place is a likely cache miss. */
typedef struct
{
  guint32 hash;
  guint32 length;
  StalStringId id;
  char text[];
} Entry;

struct StalStringPool
{
  STAL_ARRAY (const Entry *) entries;
  const Entry **slots;
  gsize n_slots;
  GPtrArray *blocks;
  char *spare; /* the unused end of a block */
  gsize n_spare;
};

static inline const Entry **
find_slot (const StalStringPool *self, const char *text, gsize length, guint32 hash)
{
  for (gsize i = hash;; i++)
    {
      const Entry **slot = &self->slots[i & (self->n_slots - 1)];
      const Entry *entry = *slot;
      if (!entry || (entry->hash == hash && entry->length == length &&
                     memcmp (entry->text, text, length) == 0))
        return slot;
    }
}

static void
resize_slots (StalStringPool *self, gsize n_slots)
{
  g_free (self->slots);
  self->n_slots = n_slots;
  self->slots = g_new0 (const Entry *, n_slots);
  for (StalStringId id = 0; id < self->entries.len; id++)
    {
      const Entry *entry = self->entries.data[id];
      *find_slot (self, entry->text, entry->length, entry->hash) = entry;
    }
}

static Entry *
allocate_entry (StalStringPool *self, gsize length)
{
  gsize size = sizeof (Entry) + (length / G_ALIGNOF (Entry) + 1) * G_ALIGNOF (Entry);

  if (size > self->n_spare)
    {
      self->n_spare = size > BLOCK_SIZE / 4 ? size : BLOCK_SIZE;
      self->spare = g_malloc (self->n_spare);
      g_ptr_array_add (self->blocks, self->spare);
    }
  self->spare += size;
  self->n_spare -= size;
  return (Entry *) (self->spare - size);
}

static StalStringId
insert (StalStringPool *self, const char *text, gsize length)
{
  guint32 hash = stal_string_hash (text, length);
  const Entry **slot = find_slot (self, text, length, hash);

  if (*slot)
    return (*slot)->id;
  Entry *entry = allocate_entry (self, length);
  *entry = (Entry){ hash, length, self->entries.len };
  memcpy (entry->text, text, length);
  entry->text[length] = '\0';
  *slot = entry;
  stal_array_push (&self->entries, entry);
  if (self->entries.len * 2 > self->n_slots)
    resize_slots (self, self->n_slots * 2);
  return entry->id;
}

StalStringPool *
stal_string_pool_new (void)
{
  StalStringPool *self = g_new0 (StalStringPool, 1);

  self->blocks = g_ptr_array_new_with_free_func (g_free);
  resize_slots (self, 256);
  insert (self, "", 0);
  return self;
}

void
stal_string_pool_free (StalStringPool *self)
{
  g_ptr_array_unref (self->blocks);
  stal_array_clear (&self->entries);
  g_free (self->slots);
  g_free (self);
}

void
stal_string_pool_prefetch (const StalStringPool *self, const guint32 *hashes, gsize n_hashes)
{
  for (gsize i = 0; i < n_hashes; i++)
    {
      guintptr entry = (guintptr) self->slots[hashes[i] & (self->n_slots - 1)];
      __builtin_prefetch ((gconstpointer) entry);
      __builtin_prefetch ((gconstpointer) (entry + STAL_CACHE_LINE));
    }
}

StalStringId
stal_string_pool_add_hashed (StalStringPool *self, const char *text, gsize length, guint32 hash)
{
  if (length == 0)
    return STAL_STRING_EMPTY;
  const Entry *known = *find_slot (self, text, length, hash);
  if (known)
    return known->id;
  if (g_utf8_validate_len (text, length, NULL))
    return insert (self, text, length);
  g_autofree char *repaired = stal_text_to_utf8 (text, length);
  return insert (self, repaired, strlen (repaired));
}

StalStringId
stal_string_pool_add (StalStringPool *self, const char *text, gssize length)
{
  gsize size = length < 0 ? strlen (text) : (gsize) length;

  return stal_string_pool_add_hashed (self, text, size, stal_string_hash (text, size));
}

const char *
stal_string_pool_get (const StalStringPool *self, StalStringId id)
{
  return self->entries.data[id]->text;
}

gsize
stal_string_pool_get_count (const StalStringPool *self)
{
  return self->entries.len;
}
