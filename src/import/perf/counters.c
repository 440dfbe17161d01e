#include "import/perf/counters.h"

#define SCOPES "ukhIGH"
/* Far more than a processor counts at once. */
#define MAX_COUNTERS 64

/* In the order of preference. */
enum
{
  IPC,
  CACHE,
  LAST_LEVEL,
  FIRST_LEVEL
};

static const struct
{
  const char *name;
  guint8 ratio;
  gboolean is_part;
} events[] = {
  { "cycles", IPC, FALSE },
  { "cpu-cycles", IPC, FALSE },
  { "cpu_cycles", IPC, FALSE },
  { "instructions", IPC, TRUE },
  { "inst_retired", IPC, TRUE },
  { "inst_retired.any", IPC, TRUE },
  { "cache-references", CACHE, FALSE },
  { "cache-misses", CACHE, TRUE },
  { "LLC-loads", LAST_LEVEL, FALSE },
  { "LLC-load-misses", LAST_LEVEL, TRUE },
  { "L1-dcache-loads", FIRST_LEVEL, FALSE },
  { "L1-dcache-load-misses", FIRST_LEVEL, TRUE },
};

/* Modifiers follow a colon or the closing slash: "cycles:u", "cpu/cycles/u", "cpu/cycles:u/". */
static guint32
read_scope (const char *after_name)
{
  const char *slash = strrchr (after_name, '/');
  const char *starts[] = { *after_name == ':' ? after_name : NULL, slash };
  guint32 scope = 0;

  for (gsize i = 0; i < G_N_ELEMENTS (starts); i++)
    for (const char *at = starts[i] ? starts[i] + 1 : ""; *at && !strchr ("/,", *at); at++)
      if (strchr (SCOPES, *at))
        scope |= 1U << (strchr (SCOPES, *at) - SCOPES);
  return scope;
}

static guint32
find_core_bit (StalPerfCounters *self, const char *spelling, gsize prefix)
{
  g_autofree char *core = prefix ? g_strndup (spelling, prefix) : g_strdup ("cpu/");
  guint32 number = stal_int_map_get (&self->cores, g_str_hash (core));

  if (number == STAL_NONE)
    stal_int_map_set (&self->cores, g_str_hash (core), number = self->n_cores++);
  return 1U << MIN (number, 31);
}

static gboolean
set_pair (StalPerfCounters *self, StalBuilder *builder, int ratio)
{
  STAL_ARRAY_FOREACH (part, &self->counters)
    STAL_ARRAY_FOREACH (whole, &self->counters)
      if (part->ratio == ratio && whole->ratio == ratio && part->is_part && !whole->is_part &&
          part->scope == whole->scope && part->cores == whole->cores)
        {
          stal_builder_set_measure_meaning (
              builder, part->measure,
              ratio == IPC ? STAL_MEANS_INSTRUCTIONS : STAL_MEANS_CACHE_MISSES, 0);
          stal_builder_set_measure_meaning (
              builder, whole->measure,
              ratio == IPC ? STAL_MEANS_CYCLES : STAL_MEANS_CACHE_REFERENCES, 0);
          return TRUE;
        }
  return FALSE;
}

static void
set_meanings (StalPerfCounters *self, StalBuilder *builder)
{
  STAL_ARRAY_FOREACH (counter, &self->counters)
    stal_builder_set_measure_meaning (builder, counter->measure, STAL_MEANS_NOTHING, 0);
  /* Cycles rank hotspots even with nothing to divide by them. */
  if (!set_pair (self, builder, IPC))
    STAL_ARRAY_FOREACH (counter, &self->counters)
      if (counter->ratio == IPC && !counter->is_part)
        stal_builder_set_measure_meaning (builder, counter->measure, STAL_MEANS_CYCLES, 0);
  for (int ratio = CACHE; ratio <= FIRST_LEVEL; ratio++)
    if (set_pair (self, builder, ratio))
      return;
}

void
stal_perf_counters_add (StalPerfCounters *self, StalBuilder *builder, StalMeasureId measure,
                        const char *spelling, gsize prefix, const char *base)
{
  gsize event = 0, place = 0;

  while (event < G_N_ELEMENTS (events) && g_ascii_strcasecmp (base, events[event].name) != 0)
    event++;
  while (place < self->counters.len && self->counters.data[place].measure != measure)
    place++;
  if (event == G_N_ELEMENTS (events) || place == MAX_COUNTERS)
    return;
  if (place == self->counters.len)
    stal_array_push (&self->counters,
                     (StalPerfCounter){ measure, events[event].ratio, events[event].is_part,
                                        read_scope (spelling + prefix + strlen (base)) });
  g_assert (self->counters.data);
  self->counters.data[place].cores |= find_core_bit (self, spelling, prefix);
  set_meanings (self, builder);
}

void
stal_perf_counters_clear (StalPerfCounters *self)
{
  stal_array_clear (&self->counters);
  stal_int_map_clear (&self->cores);
}
