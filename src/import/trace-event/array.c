#include "import/trace-event/array.h"

#include "base/relay.h"
#include "import/trace-event/phases.h"

#define N_PREFETCHED 256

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

/* A StalJsonValue, with its text as a position in the event's. */
typedef struct
{
  guint32 start;
  guint32 length;
  guint8 type;
  guint8 has_escapes;
  guint8 member; /* a StalEventMember */
} Member;

/* The members that the event has, and after them its text. The kind is its StalJsonType. */
typedef struct
{
  StalMessage message;
  guint64 offset;
  guint32 length;
  guint32 name_hash;
  guint32 n_members;
  Member members[];
} EventMessage;

typedef struct
{
  STAL_OWN_CACHE_LINES StalEventReader *reader;
  gboolean has_events;
} Dispatcher;

static void
send_event (StalRelay *relay, const StalJsonValue *whole, const StalJsonValue *members,
            guint64 offset)
{
  const StalJsonValue *name = &members[STAL_MEMBER_NAME];
  guint present = 0;
  guint32 n_present = 0;

  for (guint i = 0; i < STAL_N_MEMBERS; i++)
    if (members[i].type != STAL_JSON_ABSENT)
      {
        present |= 1U << i;
        n_present++;
      }

  EventMessage *message = stal_relay_add (
      relay, whole->type, sizeof *message + n_present * sizeof (Member) + whole->length);
  Member *out = message->members;
  message->offset = offset;
  message->length = whole->length;
  message->name_hash = stal_string_hash (name->text, name->length);
  message->n_members = n_present;
  for (; present; present &= present - 1)
    {
      guint8 i = __builtin_ctz (present);
      *out++ = (Member){ members[i].text - whole->text, members[i].length, members[i].type,
                         members[i].has_escapes, i };
    }
  memcpy (out, whole->text, whole->length);
}

static void
prefetch_names (const StalStringPool *strings, StalBatch batch)
{
  guint32 hashes[N_PREFETCHED];
  gsize length = 0;

  STAL_BATCH_FOREACH (message, batch)
    if (length < N_PREFETCHED)
      hashes[length++] = ((const EventMessage *) message)->name_hash;
  stal_string_pool_prefetch (strings, hashes, length);
}

static void
dispatch_events (StalBatch batch, gpointer data)
{
  Dispatcher *self = data;
  const StalJsonValue absent = { "" };
  gboolean has_events = FALSE;
  StalEvent event;

  prefetch_names (self->reader->import->strings, batch);
  for (guint i = 0; i < STAL_N_MEMBERS; i++)
    event.members[i] = absent;
  STAL_BATCH_FOREACH (header, batch)
    {
      const EventMessage *message = (gconstpointer) header;
      const Member *end = message->members + message->n_members;
      const char *text = (const char *) end;

      event.whole = (StalJsonValue){ text, message->length, header->kind };
      event.offset = message->offset;
      for (const Member *at = message->members; at < end; at++)
        event.members[at->member] =
            (StalJsonValue){ text + at->start, at->length, at->type, at->has_escapes };
      has_events |= stal_event_dispatch (&event, self->reader);
      for (const Member *at = message->members; at < end; at++)
        event.members[at->member] = absent;
    }
  self->has_events |= has_events;
}

gboolean
stal_event_read_array (StalEventReader *reader, StalJsonScanner *scanner, const StalSource *source,
                       gboolean *ends_between_events)
{
  Dispatcher dispatcher = { reader };
  StalRelay *relay = stal_relay_new (dispatch_events, &dispatcher);
  StalJsonRecords events = { keys, STAL_N_MEMBERS };
  StalJsonValue whole, members[STAL_N_MEMBERS];

  *ends_between_events = TRUE;
  while (stal_json_next_element (scanner) &&
         (*ends_between_events = stal_json_read_record (scanner, &events, &whole, members)))
    send_event (relay, &whole, members, stal_source_get_offset (source, whole.text));
  stal_relay_free (relay);
  return dispatcher.has_events;
}
