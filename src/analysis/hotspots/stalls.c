#include "analysis/hotspots/stalls.h"

#include "analysis/hotspots/machine-code.h"
#include "base/sort.h"

#define MIN_SAMPLES 50
/* An unrolled loop spreads its samples over a few instructions. */
#define MAX_PILES 12
/* With fewer samples than this behind them, loads or divisions are not what makes a loop slow. */
#define STALLED_SHARE 0.6

struct StalStalls
{
  const StalTrace *trace;
  GHashTable *code;      /* a StalDisassembly or NULL, by function */
  StalIntMap outermost;  /* the location that is not inlined, by place; made when first needed */
  StalIntMap stalls;     /* by location */
  StalIntMap load_lines; /* the line number of the load that it waits for, by location */
  StalDisassembleFunc disassemble;
  GStrv symbol_folders;
};

/* The samples on one address. */
typedef struct
{
  guint64 address;
  StalLocationId location;
  guint64 n_samples;
} Pile;

typedef STAL_ARRAY (Pile) Piles;

static void
free_code (gpointer code)
{
  if (code)
    stal_disassembly_unref (code);
}

StalStalls *
stal_stalls_new (const StalTrace *trace)
{
  StalStalls *self = g_new (StalStalls, 1);

  *self = (StalStalls){ trace, g_hash_table_new_full (NULL, NULL, NULL, free_code) };
  return self;
}

void
stal_stalls_free (StalStalls *self)
{
  g_hash_table_unref (self->code);
  stal_int_map_clear (&self->outermost);
  stal_int_map_clear (&self->stalls);
  stal_int_map_clear (&self->load_lines);
  g_strfreev (self->symbol_folders);
  g_free (self);
}

void
stal_stalls_set_disassembler (StalStalls *self, StalDisassembleFunc disassemble,
                              const char *const *symbol_folders)
{
  self->disassemble = disassemble;
  g_strfreev (self->symbol_folders);
  self->symbol_folders = g_strdupv ((GStrv) symbol_folders);
}

static int
compare_piles (gconstpointer a, gconstpointer b, gpointer unused)
{
  const Pile *left = a, *right = b;

  return left->n_samples != right->n_samples ? STAL_COMPARE (right->n_samples, left->n_samples)
                                             : STAL_COMPARE (left->address, right->address);
}

/* Fills @piles, the highest first, and returns how many samples they hold. */
static guint64
find_piles (const StalTrace *trace, const StalIntMap *samples_by_location, Piles *piles)
{
  g_auto (StalIntMap) by_address = { 0 };
  guint64 n_samples = 0;

  for (gsize i = 0; i < samples_by_location->capacity; i++)
    {
      StalIntMapSlot slot = samples_by_location->slots[i];
      guint64 address = slot.value == STAL_NONE ? 0 : trace->locations.data[slot.key].address;
      if (address == 0)
        continue;
      guint32 known = stal_int_map_get (&by_address, address);
      if (known < piles->len)
        piles->data[known].n_samples += slot.value;
      else
        {
          stal_int_map_set (&by_address, address, piles->len);
          stal_array_push (piles, (Pile){ address, slot.key, slot.value });
        }
      n_samples += slot.value;
    }
  stal_sort (piles->data, piles->len, sizeof (Pile), compare_piles, NULL);
  return n_samples;
}

/* Addresses in user space leave their top bits free for the mapping. */
static guint64
get_place (const StalLocation *location)
{
  return location->address ^ (guint64) location->mapping << 48;
}

/* An inlined function has only scraps of a loop. The function around it has all of it. */
static StalLocationId
find_outermost (StalStalls *self, StalLocationId id)
{
  const StalLocation *locations = self->trace->locations.data;

  if (!locations[id].is_inlined)
    return id;
  if (self->outermost.len == 0)
    for (StalLocationId other = 0; other < self->trace->locations.len; other++)
      if (!locations[other].is_inlined)
        stal_int_map_set (&self->outermost, get_place (&locations[other]), other);
  return stal_int_map_get (&self->outermost, get_place (&locations[id]));
}

static StalStall
find_stall (StalStalls *self, StalLocationId leaf, GCancellable *cancellable)
{
  StalLocationId id = find_outermost (self, leaf);
  gpointer found;

  if (id == STAL_NONE || self->trace->locations.data[id].mapping == STAL_NONE)
    return STAL_STALL_UNKNOWN;
  StalFunctionId function = self->trace->locations.data[id].function;
  /* The first load of a routine such as strcmp holds many samples, whatever it is given. */
  if (self->trace->functions.data[function].category == STAL_CATEGORY_SYSTEM)
    return STAL_STALL_UNKNOWN;
  if (!g_hash_table_lookup_extended (self->code, GUINT_TO_POINTER (function), NULL, &found))
    {
      found = self->disassemble (self->trace, function, (const char *const *) self->symbol_folders,
                                 cancellable, NULL);
      if (found || !g_cancellable_is_cancelled (cancellable))
        g_hash_table_insert (self->code, GUINT_TO_POINTER (function), found);
    }
  const StalDisassembly *code = found;
  gsize index = code ? stal_int_map_get (&code->by_location, id) : STAL_NONE;
  if (index == STAL_NONE)
    return STAL_STALL_UNKNOWN;
  if (stal_int_map_get (&self->stalls, id) == STAL_NONE)
    {
      StalStall stall = stal_machine_code_find_stall (code, &index);
      stal_int_map_set (&self->stalls, id, stall);
      if (stall == STAL_STALL_LOAD && code->instructions.data[index].line > 0)
        stal_int_map_set (&self->load_lines, id, code->instructions.data[index].line);
    }
  return stal_int_map_get (&self->stalls, id);
}

/* The samples of a load fall on the next instruction, which may be another line's. */
static void
lead_with_load (StalStalls *self, StalHotspot *hotspot, StalLocationId pile)
{
  StalLocationId id = find_outermost (self, pile);
  guint32 number = stal_int_map_get (&self->load_lines, id);

  if (number == STAL_NONE || self->trace->locations.data[id].function != hotspot->function ||
      self->trace->locations.data[id].line == STAL_NONE)
    return;
  for (guint i = 0; i < hotspot->n_lines; i++)
    if (stal_hot_line_get_place (&hotspot->lines[i], self->trace).number == number)
      return;
  hotspot->n_lines = MIN (hotspot->n_lines + 1, STAL_MAX_HOT_LINES);
  memmove (hotspot->lines + 1, hotspot->lines, (hotspot->n_lines - 1) * sizeof *hotspot->lines);
  hotspot->lines[0] = (StalHotLine){ self->trace->locations.data[id].line, hotspot->function,
                                     STAL_LINE_LOAD, hotspot->pile, number };
}

static gboolean
could_change_verdict (StalHotspot hotspot)
{
  hotspot.stall = STAL_STALL_LOAD;
  stal_hotspot_judge (&hotspot);
  return hotspot.class == STAL_CLASS_CACHE && hotspot.miss_rate < 0;
}

void
stal_stalls_examine (StalStalls *self, StalHotspot *hotspot, const StalIntMap *samples_by_location,
                     GCancellable *cancellable)
{
  Piles piles = { 0 };
  guint64 n_samples = find_piles (self->trace, samples_by_location, &piles);
  gsize n_piles = n_samples >= MIN_SAMPLES ? MIN (piles.len, MAX_PILES) : 0;
  double shares[STAL_STALL_OTHER + 1] = { 0 };
  double piled = 0;

  hotspot->pile = n_piles > 0 ? (double) piles.data[0].n_samples / (double) n_samples : -1;
  hotspot->pile_address = n_piles > 0 ? piles.data[0].address : 0;
  hotspot->stall = STAL_STALL_UNKNOWN;
  for (gsize i = 0; i < n_piles; i++)
    piled += (double) piles.data[i].n_samples / (double) n_samples;
  if (self->disassemble && piled >= STALLED_SHARE && could_change_verdict (*hotspot))
    for (gsize i = 0; i < n_piles; i++)
      shares[find_stall (self, piles.data[i].location, cancellable)] +=
          (double) piles.data[i].n_samples / (double) n_samples;

  if (shares[STAL_STALL_LOAD] + shares[STAL_STALL_DIVISION] + shares[STAL_STALL_OTHER] >
      shares[STAL_STALL_UNKNOWN])
    hotspot->stall = shares[STAL_STALL_LOAD] >= STALLED_SHARE       ? STAL_STALL_LOAD
                     : shares[STAL_STALL_DIVISION] >= STALLED_SHARE ? STAL_STALL_DIVISION
                                                                    : STAL_STALL_OTHER;
  hotspot->stall_share = shares[hotspot->stall];
  if (hotspot->stall == STAL_STALL_LOAD && n_piles > 0)
    lead_with_load (self, hotspot, piles.data[0].location);
  stal_array_clear (&piles);
}
