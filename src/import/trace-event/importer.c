/* Trace Event JSON, as Chromium, node, clang and uftrace write it. */
#include "base/i18n.h"
#include "base/parallel.h"
#include "base/words.h"
#include "import/json/format.h"
#include "import/trace-event/arguments.h"
#include "import/trace-event/event.h"
#include "import/trace-event/owners.h"
#include "import/trace-event/readers.h"

/* Arrows between slices: s, t and f events, and slices with a bind_id. */

/* The roles of flow events, in the order they take effect when their times are equal. */
typedef enum
{
  ROLE_START,
  ROLE_STEP,
  ROLE_END,
  N_ROLES
} Role;

typedef struct
{
  guint64 key;
  guint64 named_key;
  StalTrackId track;
  guint8 role;
  guint8 binds_to_next;
  guint8 is_bound; /* by a bind_id, which any number of slices can take up */
  guint8 is_continued;
} Point;

struct StalEventFlows
{
  StalEventReader *reader;
  StalNumbers moments; /* the time, times N_ROLES, plus the role */
  STAL_ARRAY (Point) points;
};

static StalEventFlows *
event_flows_new (StalEventReader *reader)
{
  StalEventFlows *self = g_new0 (StalEventFlows, 1);

  self->reader = reader;
  return self;
}

static void
event_flows_free (StalEventFlows *self)
{
  stal_array_clear (&self->moments);
  stal_array_clear (&self->points);
  g_free (self);
}

static void
add_point (StalEventFlows *self, gint64 time, Point point)
{
  stal_array_push (&self->moments, time * N_ROLES + point.role);
  stal_array_push (&self->points, point);
}

static void
event_flows_add (StalEventFlows *self, const StalEvent *event, StalTrackId track)
{
  gboolean ends = event->phase == 'f';
  Point point = {
    .track = track,
    .role = ends                  ? ROLE_END
            : event->phase == 's' ? ROLE_START
                                  : ROLE_STEP,
    .binds_to_next = ends && !stal_json_equals (&event->members[STAL_MEMBER_BP], "e"),
  };

  if (!stal_event_get_key (event, self->reader, &point.key))
    return;
  point.named_key = stal_event_hash (point.key, &event->members[STAL_MEMBER_NAME]);
  add_point (self, event->time, point);
}

/* Notes the flows that enter or leave a slice with a bind_id. */
static void
event_flows_bind (StalEventFlows *self, const StalEvent *event, StalTrackId track)
{
  gboolean in = event->members[STAL_MEMBER_FLOW_IN].type == STAL_JSON_TRUE;
  gboolean out = event->members[STAL_MEMBER_FLOW_OUT].type == STAL_JSON_TRUE;
  guint64 key = stal_event_hash (0, &event->members[STAL_MEMBER_BIND_ID]);

  if (in || out)
    add_point (self, event->time,
               (Point){ key, key, track,
                        !in   ? ROLE_START
                        : out ? ROLE_STEP
                              : ROLE_END,
                        .is_bound = TRUE });
}

static StalFlowEnd
get_end (const StalEventFlows *self, guint32 index)
{
  const Point *point = &self->points.data[index];

  return (StalFlowEnd){ point->track, (self->moments.data[index] - point->role) / N_ROLES,
                        point->binds_to_next };
}

/* The point that the flow with @key has reached, or STAL_NONE if none is under way. */
static guint32
find_open (const StalEventFlows *self, const StalIntMap *latest, guint64 key)
{
  guint32 index = stal_int_map_get (latest, key);

  return index != STAL_NONE && !self->points.data[index].is_continued ? index : STAL_NONE;
}

static void
event_flows_finish (StalEventFlows *self)
{
  StalImport *import = self->reader->import;
  g_autofree guint32 *order = stal_event_sort_order (self->reader, &self->moments);
  g_auto (StalIntMap) latest = { 0 };

  for (gsize i = 0; i < self->points.len && stal_event_may_go_on (self->reader, i); i++)
    {
      const Point *point = &self->points.data[order[i]];
      guint32 from = find_open (self, &latest, point->named_key);
      /* Names tell flows of one id apart, but some writers name each step differently. */
      if (from == STAL_NONE && point->role != ROLE_START)
        from = find_open (self, &latest, point->key);
      gboolean is_open = from != STAL_NONE;
      if (point->role != ROLE_START && is_open)
        {
          stal_builder_add_flow (import->builder, get_end (self, from), get_end (self, order[i]));
          self->points.data[from].is_continued = !point->is_bound;
        }
      else if (point->role == ROLE_END)
        stal_diagnostics_count_harmless (import->diagnostics,
                                         _ ("Ends of flows that never began were skipped"),
                                         STAL_PLACE_NONE, 0);
      else if (is_open && self->points.data[from].role == ROLE_START && !point->is_bound)
        stal_diagnostics_count_harmless (
            import->diagnostics,
            _ ("Flows whose id was used again before they ended were replaced by the later one"),
            STAL_PLACE_NONE, 0);
      if (point->role == ROLE_END)
        continue;
      stal_int_map_set (&latest, point->key, order[i]);
      stal_int_map_set (&latest, point->named_key, order[i]);
    }
}

/* What each kind of event means. */

static StalEventThread *
get_thread (const StalEvent *event, StalEventReader *reader)
{
  return stal_event_owners_get_thread (reader->owners, event->pid, event->tid);
}

static StalFunctionId
get_name (const StalEvent *event, StalEventReader *reader)
{
  return stal_event_intern_name (reader, &event->members[STAL_MEMBER_NAME]);
}

static void
bind_flow (const StalEvent *event, StalEventReader *reader, StalTrackId track)
{
  if (stal_json_is_text (&event->members[STAL_MEMBER_BIND_ID]))
    event_flows_bind (reader->flows, event, track);
}

static void
add_begin (const StalEvent *event, StalEventReader *reader)
{
  StalEventThread *thread = get_thread (event, reader);

  thread->is_off_cpu = stal_event_is_off_cpu (&event->members[STAL_MEMBER_NAME]);
  stal_builder_add_edge (reader->import->builder, thread->track, event->time,
                         get_name (event, reader),
                         stal_event_arguments_keep (reader->arguments, event));
  bind_flow (event, reader, thread->track);
}

static void
add_end (const StalEvent *event, StalEventReader *reader)
{
  StalEventThread *thread = get_thread (event, reader);
  const StalJsonValue *name = &event->members[STAL_MEMBER_NAME];

  /* A return to the CPU must not end a call when the departure was not recorded. */
  if (stal_event_is_off_cpu (name) && !thread->is_off_cpu)
    {
      stal_event_warn_harmless (event, reader,
                                _ ("Returns to the CPU with no recorded departure were skipped"));
      return;
    }
  thread->is_off_cpu = FALSE;
  stal_builder_add_named_end (reader->import->builder, thread->track, event->time,
                              name->length > 0 ? get_name (event, reader) : STAL_NONE,
                              stal_event_arguments_keep (reader->arguments, event));
}

static gboolean
starts_with (const StalJsonValue *value, const char *prefix)
{
  return value->length >= strlen (prefix) && memcmp (value->text, prefix, strlen (prefix)) == 0;
}

static gboolean
has_argument (const StalEvent *event, const char *name)
{
  return stal_json_get_member (&event->members[STAL_MEMBER_ARGS], name).type != STAL_JSON_ABSENT;
}

/* LLVM's sum for each kind of work, or PyTorch's span around the profile. Each is written as a call
 * on a thread of its own, though its time is that of the real calls. */
static gboolean
is_summary (const StalEvent *event)
{
  const StalJsonValue *category = &event->members[STAL_MEMBER_CAT];

  if (starts_with (&event->members[STAL_MEMBER_NAME], "Total "))
    return has_argument (event, "avg ms") || has_argument (event, "avg us");
  return category->length == strlen ("Trace") && starts_with (category, "Trace") &&
         (stal_json_equals (&event->members[STAL_MEMBER_PID], "Spans") ||
          has_argument (event, "Op count"));
}

static StalTrackId
get_totals_track (const StalEvent *event, StalEventReader *reader)
{
  return stal_event_owners_get_track (
      reader->owners, event->pid, STAL_TRACK_EVENTS,
      stal_builder_add_own_name (reader->import->builder, N_ ("Totals")));
}

static void
add_complete (const StalEvent *event, StalEventReader *reader)
{
  const StalJsonValue *length = &event->members[STAL_MEMBER_DUR];
  gint64 duration = 0;
  /* Chromium writes -1 for a slice that was still open. */
  StalSlice slice = { .start = event->time,
                      .unfinished = length->type == STAL_JSON_ABSENT ||
                                    (*length->text == '-' && stal_json_equals (length, "-1")) };

  if (!slice.unfinished && (!stal_json_get_fixed (length, 3, &duration) ||
                            __builtin_add_overflow (slice.start, duration, &slice.end)))
    {
      stal_event_warn (event, reader, _ ("Slices whose “dur” is no usable number were skipped"));
      return;
    }
  StalTrackId track =
      is_summary (event) ? get_totals_track (event, reader) : get_thread (event, reader)->track;
  slice.function = get_name (event, reader);
  slice.arguments = stal_event_arguments_keep (reader->arguments, event);
  stal_event_frames_note_call (reader->frames, event, slice.arguments);
  stal_builder_add_slice (reader->import->builder, track, &slice);
  stal_node_tasks_note_call (reader->tasks, event);
  bind_flow (event, reader, track);
}

static void
add_instant (const StalEvent *event, StalEventReader *reader)
{
  StalImport *import = reader->import;
  const StalJsonValue *scope = &event->members[STAL_MEMBER_S];
  StalTrackId track;

  if (stal_event_profiles_add (reader->profiles, event))
    return;
  if (stal_json_equals (scope, "g"))
    track = stal_builder_intern_track (
        import->builder, STAL_NONE, STAL_TRACK_EVENTS,
        stal_builder_add_own_name (import->builder, N_ ("Global events")));
  else if (stal_json_equals (scope, "p"))
    track = stal_event_owners_get_track (
        reader->owners, event->pid, STAL_TRACK_EVENTS,
        stal_builder_add_own_name (import->builder, N_ ("Process events")));
  else
    track = get_thread (event, reader)->track;
  stal_builder_add_instant (import->builder, track, event->time, get_name (event, reader),
                            stal_event_arguments_keep (reader->arguments, event));
}

static void
add_counter (const StalEvent *event, StalEventReader *reader)
{
  StalJsonScanner args =
      stal_json_scan_inside (&event->members[STAL_MEMBER_ARGS], STAL_JSON_OBJECT);
  GString *name = g_string_truncate (reader->scratch, 0);
  StalJsonValue series, value;

  if (args.status != STAL_JSON_OK)
    stal_event_warn_harmless (event, reader, _ ("Counter values that are no number were skipped"));
  stal_json_append_text (&event->members[STAL_MEMBER_NAME], name);
  if (stal_json_is_text (&event->members[STAL_MEMBER_ID]))
    {
      stal_json_append_text (&event->members[STAL_MEMBER_ID], g_string_append (name, " ["));
      g_string_append_c (name, ']');
    }
  for (gsize stem = name->len;
       stal_json_next_member (&args, &series) && stal_json_read (&args, &value);
       g_string_truncate (name, stem))
    {
      double number;
      if (!stal_json_get_double (&value, &number))
        {
          stal_event_warn_harmless (event, reader,
                                    _ ("Counter values that are no number were skipped"));
          continue;
        }
      if (stem == 0 || !stal_json_equals (&series, "value"))
        stal_json_append_text (&series, g_string_append (name, stem ? ": " : ""));
      StalStringId id =
          stal_string_pool_add (reader->import->strings, name->str, (gssize) name->len);
      stal_builder_add_counter_value (
          reader->import->builder,
          stal_event_owners_get_track (reader->owners, event->pid, STAL_TRACK_COUNTER, id),
          event->time, number);
    }
}

/* Since version 19, Clang writes the time in an included file as an async pair. */
static gboolean
is_clang_source (const StalEvent *event)
{
  gint64 id;

  return (event->phase == 'b' || event->phase == 'e') && stal_event_is_named (event, "Source") &&
         stal_json_equals (&event->members[STAL_MEMBER_CAT], "Source") &&
         stal_json_get_fixed (&event->members[STAL_MEMBER_ID], 0, &id) && id == 0;
}

static void
add_async (const StalEvent *event, StalEventReader *reader)
{
  if (is_clang_source (event))
    {
      /* The parser looks ahead, so it enters and leaves files in the middle of a declaration. */
      stal_builder_set_slack (reader->import->builder, get_thread (event, reader)->track,
                              STAL_TIME_LIMIT);
      (event->phase == 'b' ? add_begin : add_end) (event, reader);
    }
  else if (!stal_node_tasks_add (reader->tasks, event))
    stal_event_async_add (reader->async, event);
}

static void
add_flow (const StalEvent *event, StalEventReader *reader)
{
  event_flows_add (reader->flows, event, get_thread (event, reader)->track);
}

static void
add_metadata (const StalEvent *event, StalEventReader *reader)
{
  stal_event_owners_add_metadata (reader->owners, event);
}

static void (*const handlers[256]) (const StalEvent *event, StalEventReader *reader) = {
  ['B'] = add_begin,    ['E'] = add_end,     ['X'] = add_complete, ['i'] = add_instant,
  ['I'] = add_instant,  ['R'] = add_instant, ['P'] = add_instant,  ['C'] = add_counter,
  ['M'] = add_metadata, ['b'] = add_async,   ['e'] = add_async,    ['n'] = add_async,
  ['S'] = add_async,    ['T'] = add_async,   ['p'] = add_async,    ['F'] = add_async,
  ['s'] = add_flow,     ['t'] = add_flow,    ['f'] = add_flow,
};

/* Objects, memory dumps, clock marks, contexts and links: valid, but with nothing to draw. */
static const char ignored_phases[] = "NODVvc()=";

void
stal_event_reader_add (StalEventReader *reader, const StalEvent *event)
{
  if (!handlers[(guint8) event->phase])
    {
      if (!event->phase || !strchr (ignored_phases, event->phase))
        stal_event_warn (event, reader, _ ("Events of an unknown kind were skipped"));
      return;
    }
  if (stal_event_tasks_add (reader->described_tasks, event))
    return;
  handlers[(guint8) event->phase](event, reader);
  if (event->phase != 'M')
    {
      stal_event_vsyncs_add (reader->vsyncs, event);
      stal_event_frames_note_thread (reader->frames, event);
    }
}

void
stal_event_reader_add_flow (StalEventReader *reader, const StalEvent *event, guint64 id,
                            gboolean ends)
{
  add_point (reader->flows, event->time,
             (Point){ id, id, event->has_track ? event->track : get_thread (event, reader)->track,
                      ends ? ROLE_END : ROLE_STEP });
}

/* Checks and completes a scanned @event and hands it on. FALSE if it is no event at all. */
static gboolean
event_dispatch (StalEvent *event, StalEventReader *reader)
{
  const StalJsonValue *phase = &event->members[STAL_MEMBER_PH];

  if (phase->type != STAL_JSON_STRING)
    {
      /* Some writers end the array with {} to use up their last comma. */
      if (!(event->type == STAL_JSON_OBJECT && event->length == strlen ("{}")))
        stal_event_warn (event, reader, _ ("Entries that are no event with a “ph” were skipped"));
      return FALSE;
    }
  event->phase = phase->text[0];
  if (phase->length != 1 || !handlers[(guint8) event->phase])
    {
      if (phase->length != 1 || !strchr (ignored_phases, event->phase))
        stal_event_warn (event, reader, _ ("Events of an unknown kind were skipped"));
      return TRUE;
    }
  if (event->phase != 'M' &&
      (!stal_json_get_fixed (&event->members[STAL_MEMBER_TS], 3, &event->time) ||
       ABS (event->time) > STAL_TIME_LIMIT))
    {
      stal_event_warn (event, reader,
                       event->members[STAL_MEMBER_TS].type == STAL_JSON_NUMBER &&
                               g_ascii_isdigit (*event->members[STAL_MEMBER_TS].text)
                           ? _ ("Events whose “ts” is too large for microseconds, and may be in "
                                "another unit, were skipped")
                           : _ ("Events whose “ts” is missing or no usable time were skipped"));
      return TRUE;
    }
  event->pid = stal_event_owners_read_number (reader->owners, &event->members[STAL_MEMBER_PID],
                                              STAL_NO_NUMBER);
  event->tid =
      stal_event_owners_read_number (reader->owners, &event->members[STAL_MEMBER_TID], event->pid);
  stal_event_reader_add (reader, event);
  return TRUE;
}

/* Reads an array of events in two halves: the caller scans, and another core dispatches. */

#define N_PREFETCHED 512

static const StalJsonKey keys[STAL_N_MEMBERS] = {
  [STAL_MEMBER_TS] = STAL_JSON_KEY ("ts"),
  [STAL_MEMBER_PH] = STAL_JSON_KEY ("ph"),
  [STAL_MEMBER_PID] = STAL_JSON_KEY ("pid"),
  [STAL_MEMBER_TID] = STAL_JSON_KEY ("tid"),
  [STAL_MEMBER_NAME] = STAL_JSON_KEY ("name"),
  [STAL_MEMBER_CAT] = STAL_JSON_KEY ("cat"),
  [STAL_MEMBER_ARGS] = STAL_JSON_KEY ("args"),
  [STAL_MEMBER_DUR] = STAL_JSON_KEY ("dur"),
  [STAL_MEMBER_ID] = STAL_JSON_KEY ("id"),
  [STAL_MEMBER_ID2] = STAL_JSON_KEY ("id2"),
  [STAL_MEMBER_S] = STAL_JSON_KEY ("s"),
  [STAL_MEMBER_SCOPE] = STAL_JSON_KEY ("scope"),
  [STAL_MEMBER_BP] = STAL_JSON_KEY ("bp"),
  [STAL_MEMBER_BIND_ID] = STAL_JSON_KEY ("bind_id"),
  [STAL_MEMBER_FLOW_IN] = STAL_JSON_KEY ("flow_in"),
  [STAL_MEMBER_FLOW_OUT] = STAL_JSON_KEY ("flow_out"),
};

/* What precedes the text of a StalJsonValue. Every byte between the cores counts. */
typedef struct __attribute__ ((packed))
{
  guint32 length;
  guint8 kind; /* its type, and above that has_escapes and the StalEventMember */
} Head;

enum
{
  ESCAPES_SHIFT = 3,
  MEMBER_SHIFT = 4
};
G_STATIC_ASSERT (STAL_JSON_OBJECT < 1 << ESCAPES_SHIFT &&
                 STAL_N_MEMBERS <= 1 << (8 - MEMBER_SHIFT));

/* The kind of the message is the event's StalJsonType. */
typedef struct
{
  StalMessage message;
  guint64 offset;
  guint32 length;
  guint32 name_hash;
  guint8 is_mended;
  guint8 n_members;
  char members[]; /* a head and a text for each that the event has */
} EventMessage;

typedef struct
{
  STAL_OWN_CACHE_LINES StalEventReader *reader;
  gboolean has_events;
  gint64 n_open; /* begins less ends */
} Dispatcher;

static void
send_event (StalRelay *relay, const StalJsonValue *whole, const StalJsonValue *members,
            const StalJsonRecords *events, const StalSource *source)
{
  guint32 present = events->found;
  const StalJsonValue *name = &members[STAL_MEMBER_NAME];
  gsize size = offsetof (EventMessage, members);
  for (guint32 left = present; left; left &= left - 1)
    size += sizeof (Head) + members[__builtin_ctz (left)].length;

  EventMessage *message = stal_relay_add (relay, whole->type, size);
  message->name_hash =
      present & 1U << STAL_MEMBER_NAME ? stal_string_hash (name->text, name->length) : 0;
  guint8 n_members = 0;
  for (char *out = message->members; present; present &= present - 1, n_members++)
    {
      guint i = __builtin_ctz (present);
      const StalJsonValue *value = &members[i];
      guint32 length = value->length;
      *(Head *) out =
          (Head){ length, value->type | value->has_escapes << ESCAPES_SHIFT | i << MEMBER_SHIFT };
      out += sizeof (Head);
      if (length <= STAL_BLOCK_SIZE)
        memcpy (out, value->text, STAL_BLOCK_SIZE);
      else
        memcpy (out, value->text, length);
      out += length;
    }
  message->is_mended = events->is_mended;
  message->offset =
      events->is_mended ? events->mended_offset : stal_source_get_offset (source, whole->text);
  message->length = whole->length;
  message->n_members = n_members;
}

static void
prefetch_names (const StalStringPool *strings, StalBatch batch)
{
  guint32 hashes[N_PREFETCHED] = { 0 };
  gsize length = 0;

  STAL_BATCH_FOREACH (message, batch)
    if (length < N_PREFETCHED)
      hashes[length++] = ((const EventMessage *) message)->name_hash;
  stal_string_pool_prefetch (strings, hashes, length);
}

static inline void
receive_event (const EventMessage *message, StalEvent *event)
{
  const char *at = message->members;

  event->type = message->message.kind;
  event->length = message->length;
  event->offset = message->offset;
  event->is_mended = message->is_mended;
#pragma GCC unroll 16
  for (guint i = 0; i < STAL_N_MEMBERS; i++)
    event->members[i] = (StalJsonValue){ "" };
  for (guint i = 0; i < message->n_members; i++)
    {
      Head head = *(const Head *) at;
      at += sizeof head;
      event->members[head.kind >> MEMBER_SHIFT] =
          (StalJsonValue){ at, head.length, head.kind % (1 << ESCAPES_SHIFT),
                           head.kind >> ESCAPES_SHIFT & 1 };
      at += head.length;
    }
}

static void
dispatch_events (StalBatch batch, gpointer data)
{
  Dispatcher *self = data;
  StalEvent event = { 0 };

  prefetch_names (self->reader->import->strings, batch);
  STAL_BATCH_FOREACH (message, batch)
    {
      receive_event ((gconstpointer) message, &event);
      event.phase = 0;
      self->has_events |= event_dispatch (&event, self->reader);
      self->n_open += (event.phase == 'B') - (event.phase == 'E');
    }
}

/* Reads on from inside the array. Returns whether any entry was an event. @may_stop tells
 * whether it ended with no event or call open, where a bare array needs no bracket. */
static gboolean
event_read_array (StalEventReader *reader, StalJsonScanner *scanner, const StalSource *source,
                  gboolean *may_stop)
{
  Dispatcher dispatcher = { reader };
  StalRelay *relay = stal_relay_new (dispatch_events, &dispatcher);
  StalJsonRecords events = { keys, STAL_N_MEMBERS, STAL_MEMBER_PH, .is_only_array = TRUE };
  StalJsonValue whole, members[STAL_N_MEMBERS];

  while (stal_json_next_record (scanner, &events, &whole, members))
    send_event (relay, &whole, members, &events, source);
  stal_relay_free (relay);
  stal_json_report_faults (&events, reader->import->diagnostics);
  *may_stop = !events.stopped_inside && dispatcher.n_open <= 0;
  return dispatcher.has_events;
}

typedef struct
{
  StalEventReader reader;
  StalSource *source;
} Document;

static gboolean
read_array (gpointer document, StalJsonScanner *scanner, gboolean *may_stop)
{
  Document *self = document;
  return event_read_array (&self->reader, scanner, self->source, may_stop);
}

static gboolean
read_events (gpointer self, StalJsonScanner *scanner)
{
  read_array (self, scanner, &(gboolean){ FALSE });
  return TRUE;
}

static gboolean
read_samples (gpointer self, StalJsonScanner *scanner)
{
  return stal_event_samples_read (((Document *) self)->reader.samples, scanner);
}

static gboolean
read_frames (gpointer self, StalJsonScanner *scanner)
{
  stal_event_samples_read_frames (((Document *) self)->reader.samples, scanner);
  return FALSE;
}

static gboolean
read_system_trace (gpointer self, StalJsonScanner *scanner)
{
  StalJsonValue value;

  if (stal_json_read (scanner, &value) && value.length > strlen ("[]"))
    stal_diagnostics_warn_harmless (((Document *) self)->reader.import->diagnostics,
                                    _ ("The system trace in “systemTraceEvents” is not read."));
  return FALSE;
}

void
stal_event_reader_init (StalEventReader *reader, StalImport *import, const StalSource *source)
{
  *reader = (StalEventReader){ .import = import,
                               .scratch = g_string_new (NULL),

                               .arguments = stal_event_arguments_new (import, source),
                               .owners = stal_event_owners_new (import) };

  reader->async = stal_event_async_new (reader);
  reader->flows = event_flows_new (reader);
  reader->frames = stal_event_frames_new (reader);
  reader->profiles = stal_event_profiles_new (reader);
  reader->samples = stal_event_samples_new (reader);
  reader->vsyncs = stal_event_vsyncs_new ();
  reader->described_tasks = stal_event_tasks_new (reader);
  reader->tasks = stal_node_tasks_new (reader);
}

void
stal_event_reader_finish (StalEventReader *reader)
{
  stal_event_async_finish (reader->async);
  stal_event_frames_finish (reader->frames);
  event_flows_finish (reader->flows);
  stal_event_profiles_finish (reader->profiles);
  stal_event_samples_finish (reader->samples);
  stal_event_tasks_finish (reader->described_tasks);
  stal_node_tasks_finish (reader->tasks);
  stal_event_owners_finish (reader->owners);
  stal_event_arguments_finish (reader->arguments, reader->import->diagnostics);
}

void
stal_event_reader_clear (StalEventReader *reader)
{
  stal_event_async_free (reader->async);
  event_flows_free (reader->flows);
  stal_event_frames_free (reader->frames);
  stal_event_profiles_free (reader->profiles);
  stal_event_samples_free (reader->samples);
  stal_event_vsyncs_free (reader->vsyncs);
  stal_event_tasks_free (reader->described_tasks);
  stal_node_tasks_free (reader->tasks);
  stal_event_owners_free (reader->owners);
  stal_array_clear (&reader->functions);
  g_string_free (reader->scratch, TRUE);
}

static gpointer
create (StalImport *import, StalSource *source)
{
  Document *self = g_new (Document, 1);

  self->source = source;
  stal_event_reader_init (&self->reader, import, source);
  return self;
}

static void
finish (gpointer self)
{
  stal_event_reader_finish (&((Document *) self)->reader);
}

static void
free_document (gpointer self)
{
  stal_event_reader_clear (&((Document *) self)->reader);
  g_free (self);
}

static const StalJsonMember members[] = {
  { "traceEvents", STAL_JSON_SHAPE_ARRAY, read_events },
  { "samples", STAL_JSON_SHAPE_RECORDS, read_samples },
  { "stackFrames", STAL_JSON_SHAPE_OBJECT, read_frames },
  { "systemTraceEvents", STAL_JSON_SHAPE_ANY, read_system_trace },
  { NULL },
};

static const StalJsonReader json_reader = {
  .marks = N_ ("Trace Event JSON has events with a “ph”, in an array or in “traceEvents”."),
  .members = members,
  .read_array = read_array,
  .resume_key = "\"traceEvents\":",
  .create = create,
  .finish = finish,
  .free = free_document,
};

const StalImporter stal_trace_event_importer = {
  .name = "trace-event",
  .title = N_ ("Trace Event JSON"),
  .media_types = "application/x-trace-event+json;",
  .recorder = STAL_RECORDER_NODE, /* its samples are V8's */
  .sniff = stal_json_sniff,
  .load = stal_json_load,
  .json = &json_reader,
};
