#include "import/trace-event/readers.h"

#include "base/i18n.h"
#include "import/json/format.h"
#include "import/trace-event/owners.h"
#include "import/v8/nodes.h"
#include "import/v8/profile.h"

/* V8's CPU profiles inside a trace: Profile with its ProfileChunk events, and CpuProfile. */

typedef struct
{
  StalV8Profile *v8;
  /* A profile's thread is that of the event that opened it. Chunks come from another thread. */
  gboolean is_opened;
  gint64 pid;
  gint64 tid;
  gint64 time;
  gboolean is_whole;
} Profile;

struct StalEventProfiles
{
  StalEventReader *reader;
  STAL_ARRAY (Profile) profiles;
  StalIntMap by_id;
};

StalEventProfiles *
stal_event_profiles_new (StalEventReader *reader)
{
  StalEventProfiles *self = g_new0 (StalEventProfiles, 1);

  self->reader = reader;
  return self;
}

void
stal_event_profiles_free (StalEventProfiles *self)
{
  STAL_ARRAY_FOREACH (profile, &self->profiles)
    stal_v8_profile_free (profile->v8);
  stal_array_clear (&self->profiles);
  stal_int_map_clear (&self->by_id);
  g_free (self);
}

gboolean
stal_event_profiles_add (StalEventProfiles *self, const StalEvent *event)
{
  const StalJsonValue *name = &event->members[STAL_MEMBER_NAME];
  gboolean is_whole = stal_json_equals (name, "CpuProfile");
  gboolean opens = is_whole || (event->phase == 'P' && stal_json_equals (name, "Profile"));

  if (!opens && !(event->phase == 'P' && stal_json_equals (name, "ProfileChunk")))
    return FALSE;
  StalJsonValue data = stal_json_get_member (&event->members[STAL_MEMBER_ARGS], "data");
  StalJsonValue inner = stal_json_get_member (&data, "cpuProfile");
  if (is_whole && inner.type != STAL_JSON_OBJECT)
    return FALSE;

  guint64 key = stal_event_hash (is_whole ? ~event->offset : (guint64) event->pid,
                                 &event->members[STAL_MEMBER_ID]);
  guint32 index = stal_int_map_get (&self->by_id, key);
  if (index == STAL_NONE || (opens && self->profiles.data[index].is_opened))
    {
      index = self->profiles.len;
      stal_int_map_set (&self->by_id, key, index);
      stal_array_push (&self->profiles, (Profile){ stal_v8_profile_new (self->reader->import) });
    }
  Profile *profile = &self->profiles.data[index];
  if (opens)
    *profile = (Profile){ profile->v8, TRUE, event->pid, event->tid, event->time, is_whole };
  /* A chunk has its deltas beside the profile; some writers repeat them inside it. */
  if (stal_json_get_member (&inner, "timeDeltas").type == STAL_JSON_ABSENT)
    stal_v8_profile_read (profile->v8, &data);
  stal_v8_profile_read (profile->v8, &inner);
  return TRUE;
}

void
stal_event_profiles_finish (StalEventProfiles *self)
{
  StalImport *import = self->reader->import;
  STAL_ARRAY (StalV8Samples) by_thread = { 0 };

  STAL_ARRAY_FOREACH (profile, &self->profiles)
    {
      if (!profile->is_opened)
        {
          stal_diagnostics_count (
              import->diagnostics,
              _ ("CPU profiles whose opening “Profile” event is missing were skipped"),
              STAL_PLACE_NONE, 0);
          continue;
        }
      StalThreadId thread =
          stal_event_owners_get_thread (self->reader->owners, profile->pid, profile->tid)->thread;
      if (thread >= by_thread.len)
        stal_array_resize (&by_thread, (gsize) thread + 1);
      stal_v8_profile_collect (profile->v8, profile->time, profile->is_whole,
                               &by_thread.data[thread]);
    }
  for (StalThreadId thread = 0; thread < by_thread.len; thread++)
    stal_v8_samples_add (&by_thread.data[thread], import, thread);
  stal_array_clear (&by_thread);
}

/* The samples of one thread with one name. */
typedef struct
{
  gint64 pid;
  gint64 tid;
  StalStringId name;
  StalNumbers times;
  StalNumbers frames;
  StalNumbers weights;
} Series;

struct StalEventSamples
{
  StalEventReader *reader;
  StalV8Nodes frames; /* by a hash of their id, which is any text */
  STAL_ARRAY (Series) series;
  StalIntMap series_by_owner;
};

StalEventSamples *
stal_event_samples_new (StalEventReader *reader)
{
  StalEventSamples *self = g_new0 (StalEventSamples, 1);

  self->reader = reader;
  return self;
}

void
stal_event_samples_free (StalEventSamples *self)
{
  STAL_ARRAY_FOREACH (series, &self->series)
    {
      stal_array_clear (&series->times);
      stal_array_clear (&series->frames);
      stal_array_clear (&series->weights);
    }
  stal_array_clear (&self->series);
  stal_int_map_clear (&self->series_by_owner);
  stal_v8_nodes_clear (&self->frames);
  g_free (self);
}

static gint64
hash_id (const StalJsonValue *id)
{
  return (gint64) stal_event_hash (0, id);
}

static Series *
intern_series (StalEventSamples *self, gint64 pid, gint64 tid, StalStringId name)
{
  guint64 key = stal_hash_mix (stal_hash_mix (pid, tid), name);

  if (stal_int_map_get (&self->series_by_owner, key) == STAL_NONE)
    {
      stal_int_map_set (&self->series_by_owner, key, self->series.len);
      stal_array_push (&self->series, (Series){ pid, tid, name });
    }
  return &self->series.data[stal_int_map_get (&self->series_by_owner, key)];
}

gboolean
stal_event_samples_read (StalEventSamples *self, StalJsonScanner *scanner)
{
  enum
  {
    TS,
    PID,
    TID,
    FRAME,
    NAME,
    WEIGHT,
    HEAP_NODE,
    N_KEYS
  };
  static const StalJsonKey keys[] = { STAL_JSON_KEY ("ts"),    STAL_JSON_KEY ("pid"),
                                      STAL_JSON_KEY ("tid"),   STAL_JSON_KEY ("sf"),
                                      STAL_JSON_KEY ("name"),  STAL_JSON_KEY ("weight"),
                                      STAL_JSON_KEY ("nodeId") };
  StalEventOwners *owners = self->reader->owners;
  StalImport *import = self->reader->import;
  StalJsonRecords records = { keys, N_KEYS, FRAME };
  StalJsonValue members[N_KEYS];

  while (stal_json_next_whole_record (scanner, &records, members))
    {
      gint64 time, weight = 1;
      /* A .heapprofile has a list of the same name. */
      if (members[HEAP_NODE].type != STAL_JSON_ABSENT && members[FRAME].type == STAL_JSON_ABSENT)
        continue;
      if (!stal_json_get_fixed (&members[TS], 3, &time) || !stal_json_is_text (&members[FRAME]) ||
          (members[WEIGHT].type != STAL_JSON_ABSENT &&
           (!stal_json_get_fixed (&members[WEIGHT], 0, &weight) || weight < 0)))
        {
          stal_diagnostics_count (import->diagnostics,
                                  _ ("Samples without a usable time, frame or weight were skipped"),
                                  STAL_PLACE_NONE, 0);
          continue;
        }
      gint64 pid = stal_event_owners_read_number (owners, &members[PID], STAL_NO_NUMBER);
      gint64 tid = stal_event_owners_read_number (owners, &members[TID], pid);
      Series *series =
          intern_series (self, pid, tid, stal_json_intern (&members[NAME], import->strings));
      stal_array_push (&series->times, time);
      stal_array_push (&series->frames, hash_id (&members[FRAME]));
      stal_array_push (&series->weights, weight);
    }
  stal_json_report_faults (&records, import->diagnostics);
  return self->series.len > 0;
}

void
stal_event_samples_read_frames (StalEventSamples *self, StalJsonScanner *scanner)
{
  enum
  {
    NAME,
    PARENT,
    N_KEYS
  };
  static const StalJsonKey keys[] = { STAL_JSON_KEY ("name"), STAL_JSON_KEY ("parent") };
  StalJsonValue key, frame, members[N_KEYS];

  while (stal_json_next_member (scanner, &key))
    {
      gint64 id = hash_id (&key);
      if (!stal_json_read_members (scanner, &frame, keys, N_KEYS, members))
        break;
      stal_v8_nodes_define (&self->frames, id,
                            stal_event_intern_name (self->reader, &members[NAME]));
      if (stal_json_is_text (&members[PARENT]))
        stal_v8_nodes_link (&self->frames, hash_id (&members[PARENT]), id);
    }
}

/* Samples with a name count an event of that name, such as "cycles:HG". */
static void
add_weighted (StalEventSamples *self, const Series *series, StalThreadId thread)
{
  StalImport *import = self->reader->import;
  const char *name = stal_string_pool_get (import->strings, series->name);
  gboolean is_cycles = g_str_has_prefix (name, "cycles");
  /* That name belongs to the measure in nanoseconds. */
  StalMeasureId measure = stal_builder_intern_measure (
      import->builder, g_str_equal (name, "cpu-time") ? "cpu-time-weight" : name,
      is_cycles ? STAL_UNIT_CYCLES : STAL_UNIT_COUNT,
      is_cycles ? STAL_MEASURE_CYCLES : STAL_MEASURE_EVENT);

  for (gsize i = 0; i < series->times.len && stal_event_may_go_on (self->reader, i); i++)
    {
      StalSample sample = { .thread = thread,
                            .time = series->times.data[i],
                            .stack = stal_v8_nodes_get_stack (&self->frames, import,
                                                              series->frames.data[i]) };
      stal_builder_add_sample (import->builder, &sample, measure, series->weights.data[i]);
    }
}

void
stal_event_samples_finish (StalEventSamples *self)
{
  StalEventOwners *owners = self->reader->owners;

  STAL_ARRAY_FOREACH (series, &self->series)
    {
      gint64 pid = series->pid == STAL_NO_NUMBER ? stal_event_owners_find_pid (owners, series->tid)
                                                 : series->pid;
      StalThreadId thread = stal_event_owners_get_thread (owners, pid, series->tid)->thread;
      if (series->name == STAL_STRING_EMPTY)
        {
          StalV8Samples samples = { 0 };
          stal_v8_nodes_collect (&self->frames, self->reader->import, &series->times,
                                 &series->frames, NULL, STAL_NO_TIME, &samples);
          stal_v8_samples_add (&samples, self->reader->import, thread);
        }
      else
        add_weighted (self, series, thread);
    }
}
