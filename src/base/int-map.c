#include "base/int-map.h"

static StalIntMapSlot *
find_slot (const StalIntMap *self, guint64 key)
{
  for (gsize i = stal_hash_number (key);; i++)
    {
      StalIntMapSlot *slot = &self->slots[i & (self->capacity - 1)];
      if (slot->key == key || slot->value == STAL_NONE)
        return slot;
    }
}

static void
grow (StalIntMap *self)
{
  StalIntMap old = *self;

  self->capacity = MAX (old.capacity * 2, 16);
  self->slots = g_new (StalIntMapSlot, self->capacity);
  memset (self->slots, 0xff, self->capacity * sizeof *self->slots);
  for (gsize i = 0; i < old.capacity; i++)
    if (old.slots[i].value != STAL_NONE)
      *find_slot (self, old.slots[i].key) = old.slots[i];
  g_free (old.slots);
}

void
stal_int_map_set (StalIntMap *self, guint64 key, guint32 value)
{
  g_assert (value != STAL_NONE);

  if (self->len * 3 >= self->capacity * 2)
    grow (self);
  StalIntMapSlot *slot = find_slot (self, key);
  self->len += slot->value == STAL_NONE;
  *slot = (StalIntMapSlot){ key, value };
}

void
stal_int_map_clear (StalIntMap *self)
{
  g_free (self->slots);
  *self = (StalIntMap){ 0 };
}
