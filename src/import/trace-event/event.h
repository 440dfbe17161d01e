/* One event, and the reader that every kind of event shares. */
#pragma once

#include "import/importer.h"
#include "io/json-scanner.h"

/* An event's members, the commonest first, since they are searched in this order. */
typedef enum
{
  STAL_MEMBER_TS,
  STAL_MEMBER_PH,
  STAL_MEMBER_PID,
  STAL_MEMBER_TID,
  STAL_MEMBER_NAME,
  STAL_MEMBER_CAT,
  STAL_MEMBER_ARGS,
  STAL_MEMBER_DUR,
  STAL_MEMBER_ID,
  STAL_MEMBER_ID2,
  STAL_MEMBER_S,
  STAL_MEMBER_SCOPE,
  STAL_MEMBER_BP,
  STAL_MEMBER_BIND_ID,
  STAL_MEMBER_FLOW_IN,
  STAL_MEMBER_FLOW_OUT,
  STAL_N_MEMBERS,
} StalEventMember;

/* An event's values last until the next event is read. stal_json_get_member() looks into the args.
 */
typedef struct
{
  StalJsonValue members[STAL_N_MEMBERS];
  StalJsonType type; /* an object, unless the entry is no event */
  guint32 length;
  guint64 offset;
  gboolean is_mended; /* so the text at `offset` is no JSON */
  char phase;
  gint64 time; /* not in metadata */
  gint64 pid;  /* or STAL_NO_NUMBER */
  gint64 tid;  /* the pid if the event has none */
  /* For formats that say more than JSON does about an async event. */
  guint64 key; /* replaces category, scope and id, unless 0 */
  gboolean has_track;
  StalTrackId track;
} StalEvent;

typedef struct StalEventArguments StalEventArguments;
typedef struct StalEventAsync StalEventAsync;
typedef struct StalEventFlows StalEventFlows;
typedef struct StalEventFrames StalEventFrames;
typedef struct StalEventOwners StalEventOwners;
typedef struct StalEventProfiles StalEventProfiles;
typedef struct StalEventSamples StalEventSamples;
typedef struct StalEventTasks StalEventTasks;
typedef struct StalEventVsyncs StalEventVsyncs;
typedef struct StalNodeTasks StalNodeTasks;

typedef struct
{
  StalImport *import;
  StalIds functions; /* by the id of their name, plus 1 */
  GString *scratch;

  StalEventArguments *arguments;
  StalEventOwners *owners;
  /* These collect events, which come in any order, and add them when the file has ended. */
  StalEventAsync *async;
  StalEventFlows *flows;
  StalEventFrames *frames;
  StalEventProfiles *profiles;
  StalEventSamples *samples;
  StalEventVsyncs *vsyncs;
  StalEventTasks *described_tasks;
  StalNodeTasks *tasks;
} StalEventReader;

/* @what is as for stal_diagnostics_count(). */
void stal_event_warn (const StalEvent *self, StalEventReader *reader, const char *what);
/* Counts a harmless fault: that of an event which would have been in no call tree. */
void stal_event_warn_harmless (const StalEvent *self, StalEventReader *reader, const char *what);
/* The function that stands for @name on a slice or an instant. */
StalFunctionId stal_event_intern_name (StalEventReader *reader, const StalJsonValue *name);
/* A hash of the category, scope and id, which related events share. FALSE, with a warning, if the
 * event has no id. */
gboolean stal_event_get_key (const StalEvent *self, StalEventReader *reader, guint64 *key);

/* For the steps after the end of the file, which put what was collected in order. */

static inline guint32 *
stal_event_sort_order (const StalEventReader *reader, const StalNumbers *keys)
{
  return stal_sort_order (keys->data, keys->len,
                          stal_progress_get_cancellable (reader->import->progress));
}

static inline gboolean
stal_event_may_go_on (const StalEventReader *reader, gsize step)
{
  return stal_progress_check_step (reader->import->progress, step, NULL);
}

static inline guint64
stal_event_hash (guint64 hash, const StalJsonValue *value)
{
  return stal_hash_mix (hash, stal_hash_bytes (value->text, value->length));
}

/* Cheap enough to ask of every event, as it does not decode escapes. */
static inline gboolean
stal_event_is_named (const StalEvent *self, const char *name)
{
  const StalJsonValue *own = &self->members[STAL_MEMBER_NAME];

  return own->length == strlen (name) && memcmp (own->text, name, own->length) == 0;
}

/* Whether @name is uftrace's for the time between two context switches. */
static inline gboolean
stal_event_is_off_cpu (const StalJsonValue *name)
{
  static const char prefix[] = "linux:schedule";

  return name->length >= strlen (prefix) && memcmp (name->text, prefix, strlen (prefix)) == 0;
}
