#include "model/samples/heap.h"

#include "base/i18n.h"

/* The rate of allocation is averaged over this long. */
#define RATE_STEP_NS 10000000

/* The kinds that share their samples: those of one thread, stack, type and class of size. */
typedef struct
{
  StalSample sample;
  /* At the current time. */
  gint64 n_bytes;
  gint64 n_blocks;
  gint64 n_temporary;
} Group;

typedef struct
{
  gint64 size;
  gint64 n_alive;
  gint64 n_at_peak; /* holds only if `peak` is the heap's; else the kind is unchanged since */
  guint64 peak;
  guint32 group;
  guint32 youngest; /* batch, or STAL_NONE */
} Kind;

/* Blocks of a kind that were allocated at one time, and are alive. */
typedef struct
{
  gint64 born;
  guint32 n_blocks;
  guint32 older; /* or STAL_NONE; of a spare batch, the next spare one */
} Batch;

/* The bytes of a group that were allocated at one time, and went at another. */
typedef struct
{
  guint32 group;
  gint64 born;
  gint64 n_bytes;
} Cohort;

struct StalHeap
{
  StalBuilder *builder;
  StalTrackId live_track;
  StalTrackId rate_track;
  gboolean has_ticks;
  StalMeasureId bytes, blocks, temporary, at_peak, leaked, surviving;

  STAL_ARRAY (Kind) kinds;
  STAL_ARRAY (Group) groups;
  StalIntMap groups_by_key;
  STAL_ARRAY (Batch) batches;
  guint32 spare;

  gint64 now;
  StalIds touched; /* the groups with events at the current time */
  STAL_ARRAY (Cohort) cohorts;
  StalIntMap cohorts_by_key;
  guint32 last_allocated; /* the kind, if the last event was its allocation; else STAL_NONE */
  gint64 live;
  gint64 most_now;

  gint64 peak_bytes;
  gint64 peak_time;
  guint64 peak; /* counts the times that there was a new one */
  gint64 rate_start;
  double rate_bytes;
};

static StalMeasureId
add_measure (StalBuilder *builder, const char *name, StalUnit unit, StalMeaning meaning)
{
  StalMeasureId id = stal_builder_intern_measure (builder, name, unit, STAL_MEASURE_LISTED);

  stal_builder_set_measure_meaning (builder, id, meaning, 0);
  return id;
}

static StalTrackId
add_track (StalBuilder *builder, StalProcessId process, const char *message, gint64 rank)
{
  StalTrackId track =
      stal_builder_intern_track (builder, stal_builder_get_process_track (builder, process),
                                 STAL_TRACK_COUNTER, stal_builder_add_own_name (builder, message));

  stal_builder_set_counter_unit (builder, track, STAL_UNIT_BYTES);
  stal_builder_set_track_rank (builder, track, rank);
  return track;
}

StalHeap *
stal_heap_new (StalBuilder *builder, StalProcessId process, gboolean has_ticks)
{
  StalHeap *self = g_new0 (StalHeap, 1);

  self->builder = builder;
  self->live_track = add_track (builder, process, N_ ("Live Bytes"), -2);
  self->rate_track = add_track (builder, process, N_ ("Allocated per Second"), -1);
  self->has_ticks = has_ticks;
  self->bytes = self->spare = self->last_allocated = STAL_NONE;
  self->now = self->rate_start = STAL_NO_TIME;
  return self;
}

void
stal_heap_free (StalHeap *self)
{
  stal_array_clear (&self->kinds);
  stal_array_clear (&self->groups);
  stal_array_clear (&self->batches);
  stal_array_clear (&self->touched);
  stal_array_clear (&self->cohorts);
  stal_int_map_clear (&self->groups_by_key);
  stal_int_map_clear (&self->cohorts_by_key);
  g_free (self);
}

/* A heap without allocations has no measures. */
static void
add_measures (StalHeap *self)
{
  StalBuilder *builder = self->builder;

  self->bytes = add_measure (builder, "allocated-bytes", STAL_UNIT_BYTES, STAL_MEANS_ALLOCATED);
  self->blocks = add_measure (builder, "allocations", STAL_UNIT_COUNT, STAL_MEANS_ALLOCATIONS);
  self->temporary =
      add_measure (builder, "temporary-allocations", STAL_UNIT_COUNT, STAL_MEANS_TEMPORARY);
  self->at_peak = add_measure (builder, "peak-bytes", STAL_UNIT_BYTES, STAL_MEANS_PEAK);
  self->leaked = add_measure (builder, "leaked-bytes", STAL_UNIT_BYTES, STAL_MEANS_LEAKED);
  self->surviving = add_measure (builder, "surviving-bytes", STAL_UNIT_BYTES, STAL_MEANS_SURVIVING);
  if (self->has_ticks)
    stal_builder_mark_records (builder);
}

guint32
stal_heap_add_kind (StalHeap *self, StalBlockKind kind)
{
  guint8 size_class = stal_size_get_class (kind.size);
  guint64 key =
      stal_hash_mix (stal_pair (kind.backtrace, kind.type), stal_pair (kind.thread, size_class));
  guint32 group = stal_int_map_get (&self->groups_by_key, key);

  if (group == STAL_NONE)
    {
      stal_int_map_set (&self->groups_by_key, key, group = self->groups.len);
      stal_array_push (&self->groups, (Group){ { kind.thread, .backtrace = kind.backtrace,
                                                 .size_class = size_class, .type = kind.type } });
    }
  stal_array_push (&self->kinds, (Kind){ MAX (kind.size, 0), .peak = self->peak, .group = group,
                                         .youngest = STAL_NONE });
  return self->kinds.len - 1;
}

/* Samples */

static void
add_weight (StalHeap *self, const StalSample *sample, StalMeasureId measure, gint64 weight)
{
  if (weight > 0)
    stal_builder_add_sample_weight (self->builder, sample, measure, weight);
}

/* Sizes come from the file, so sums stop short of overflowing. The builder then refuses them. */
static inline gint64
add_up (gint64 sum, gint64 size, gint64 count)
{
  gint64 product;

  return __builtin_mul_overflow (size, count, &product) || product > G_MAXINT64 - sum
             ? G_MAXINT64
             : sum + product;
}

static void
add_to_cohort (StalHeap *self, const Kind *kind, gint64 born, gint64 n_blocks)
{
  guint64 key = stal_hash_mix (born, kind->group);
  guint32 position = stal_int_map_get (&self->cohorts_by_key, key);

  if (position >= self->cohorts.len)
    {
      stal_int_map_set (&self->cohorts_by_key, key, position = self->cohorts.len);
      stal_array_push (&self->cohorts, (Cohort){ kind->group, born });
    }
  Cohort *cohort = &self->cohorts.data[position];
  cohort->n_bytes = add_up (cohort->n_bytes, kind->size, n_blocks);
}

static void
flush_cohorts (StalHeap *self, StalMeasureId measure, gboolean have_ended)
{
  STAL_ARRAY_FOREACH (cohort, &self->cohorts)
    {
      StalSample sample = self->groups.data[cohort->group].sample;
      sample.time = cohort->born;
      sample.has_end = have_ended;
      sample.end = self->now;
      add_weight (self, &sample, measure, cohort->n_bytes);
      if (measure == self->leaked)
        add_weight (self, &sample, self->surviving, cohort->n_bytes);
    }
  self->cohorts.len = 0;
  stal_int_map_clear (&self->cohorts_by_key);
}

static void
flush (StalHeap *self)
{
  STAL_ARRAY_FOREACH (id, &self->touched)
    {
      Group *group = &self->groups.data[*id];
      group->sample.time = self->now;
      if (group->n_blocks > 0)
        stal_builder_add_sample (self->builder, &group->sample, self->bytes, group->n_bytes);
      add_weight (self, &group->sample, self->blocks, group->n_blocks);
      add_weight (self, &group->sample, self->temporary, group->n_temporary);
      self->rate_bytes += (double) group->n_bytes;
      *group = (Group){ group->sample };
    }
  self->touched.len = 0;
  flush_cohorts (self, self->surviving, TRUE);
  stal_builder_add_counter_value (self->builder, self->live_track, self->now,
                                  (double) (self->has_ticks ? self->most_now : self->live));
  self->most_now = self->live;
}

static void
flush_rate (StalHeap *self, gint64 end)
{
  stal_builder_add_counter_value (self->builder, self->rate_track, self->rate_start,
                                  self->rate_bytes * 1e9 / (double) (end - self->rate_start));
  self->rate_start = end;
  self->rate_bytes = 0;
}

void
stal_heap_advance (StalHeap *self, gint64 time)
{
  if (time <= self->now || time > STAL_TIME_LIMIT || time < -STAL_TIME_LIMIT)
    return;
  if (self->now == STAL_NO_TIME)
    self->rate_start = time;
  else
    flush (self);
  if (time - self->rate_start >= RATE_STEP_NS)
    flush_rate (self, time);
  self->now = time;
}

/* Events */

static inline Group *
touch (StalHeap *self, const Kind *kind)
{
  Group *group = &self->groups.data[kind->group];

  if (group->n_blocks == 0 && group->n_temporary == 0)
    stal_array_push (&self->touched, kind->group);
  return group;
}

/* A new peak cannot visit every kind, so each saves its count when it first changes afterwards. */
static inline void
save_peak (const StalHeap *self, Kind *kind)
{
  if (kind->peak != self->peak)
    kind->n_at_peak = kind->n_alive;
  kind->peak = self->peak;
}

static void
add_batch (StalHeap *self, Kind *kind)
{
  guint32 id = self->spare;

  if (id == STAL_NONE)
    stal_array_resize (&self->batches, (id = self->batches.len) + 1);
  else
    self->spare = self->batches.data[id].older;
  self->batches.data[id] = (Batch){ self->now, 0, kind->youngest };
  kind->youngest = id;
}

void
stal_heap_allocate (StalHeap *self, guint32 id)
{
  Kind *kind = &self->kinds.data[id];
  Group *group = touch (self, kind);

  if (self->bytes == STAL_NONE)
    add_measures (self);
  if (self->now == STAL_NO_TIME)
    stal_heap_advance (self, 0);
  group->n_blocks++;
  group->n_bytes = add_up (group->n_bytes, kind->size, 1);
  if (kind->youngest == STAL_NONE || self->batches.data[kind->youngest].born != self->now ||
      self->batches.data[kind->youngest].n_blocks == G_MAXUINT32)
    add_batch (self, kind);
  self->batches.data[kind->youngest].n_blocks++;
  save_peak (self, kind);
  kind->n_alive++;
  self->last_allocated = id;
  self->live = add_up (self->live, kind->size, 1);
  self->most_now = MAX (self->most_now, self->live);
  if (self->live > self->peak_bytes)
    {
      self->peak_bytes = self->live;
      self->peak_time = self->now;
      self->peak++;
    }
}

gboolean
stal_heap_release (StalHeap *self, guint32 id)
{
  Kind *kind = &self->kinds.data[id];
  guint32 youngest = kind->youngest;

  if (youngest == STAL_NONE)
    return FALSE;
  Batch *batch = &self->batches.data[youngest];
  if (self->last_allocated == id)
    touch (self, kind)->n_temporary++;
  self->last_allocated = STAL_NONE;
  if (batch->born != self->now)
    add_to_cohort (self, kind, batch->born, 1);
  if (--batch->n_blocks == 0)
    {
      kind->youngest = batch->older;
      batch->older = self->spare;
      self->spare = youngest;
    }
  save_peak (self, kind);
  kind->n_alive--;
  self->live = MAX (self->live - kind->size, 0);
  return TRUE;
}

void
stal_heap_finish (StalHeap *self)
{
  StalBuilder *builder = self->builder;
  gint64 end = self->now + (self->has_ticks ? RATE_STEP_NS / 10 : 1);

  if (self->bytes == STAL_NONE)
    return;
  flush (self);
  flush_rate (self, MAX (end, self->rate_start + RATE_STEP_NS));
  stal_builder_add_counter_value (builder, self->live_track, end, (double) self->live);
  STAL_ARRAY_FOREACH (kind, &self->kinds)
    for (guint32 id = kind->youngest; id != STAL_NONE; id = self->batches.data[id].older)
      add_to_cohort (self, kind, self->batches.data[id].born, self->batches.data[id].n_blocks);
  flush_cohorts (self, self->leaked, FALSE);
  STAL_ARRAY_FOREACH (kind, &self->kinds)
    {
      save_peak (self, kind);
      if (kind->n_at_peak > 0)
        add_to_cohort (self, kind, self->peak_time, kind->n_at_peak);
    }
  flush_cohorts (self, self->at_peak, FALSE);
  if (self->peak_bytes > 0)
    stal_builder_add_instant (
        builder, self->live_track, self->peak_time,
        stal_builder_intern_function (builder, stal_builder_add_own_name (builder, N_ ("Peak")),
                                      STAL_NONE, 0),
        0);
}
