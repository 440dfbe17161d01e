#include "analysis/hotspots/stalls.h"

#define MIN_SAMPLES 50

struct StalStalls
{
  const StalTrace *trace;
};

StalStalls *
stal_stalls_new (const StalTrace *trace)
{
  StalStalls *self = g_new0 (StalStalls, 1);

  self->trace = trace;
  return self;
}

void
stal_stalls_free (StalStalls *self)
{
  g_free (self);
}

void
stal_stalls_examine (StalStalls *self, StalHotspot *hotspot, const StalIntMap *samples_by_location,
                     StalDisassembleFunc disassemble, gpointer data, GCancellable *cancellable)
{
  g_auto (StalIntMap) by_address = { 0 };
  guint32 n_samples = 0, most = 0;

  for (gsize i = 0; i < samples_by_location->capacity; i++)
    {
      const StalIntMapSlot *slot = &samples_by_location->slots[i];
      guint64 address =
          slot->value == STAL_NONE ? 0 : self->trace->locations.data[slot->key].address;
      if (address == 0)
        continue;
      guint32 before = stal_int_map_get (&by_address, address);
      guint32 count = (before == STAL_NONE ? 0 : before) + slot->value;
      stal_int_map_set (&by_address, address, count);
      n_samples += slot->value;
      if (count > most)
        {
          most = count;
          hotspot->pile_address = address;
        }
    }
  hotspot->pile = n_samples >= MIN_SAMPLES ? (double) most / n_samples : -1;
}
