/* Track events succeeded Trace Event JSON and mean the same, so they go to that format's reader. */
#include "import/perfetto/track-events.h"

#include "base/append.h"
#include "base/i18n.h"
#include "import/trace-event/owners.h"
#include "import/trace-event/readers.h"

#include <math.h>

#define CLOCK_MONOTONIC_ID 3
#define MAX_DEPTH 64
/* Interned strings could make a small event's arguments any size. */
#define MAX_ARGUMENTS_LENGTH ((gsize) 64 << 20)

typedef struct
{
  gint64 pid; /* these two may be STAL_NO_NUMBER */
  gint64 tid;
  guint32 parent; /* or STAL_NONE */
  StalStringId name;
  StalTrackId id; /* STAL_NONE until it is needed */
  gboolean is_thread;
  gboolean is_process;
  /* Of a counter. */
  gboolean is_incremental;
  StalUnit unit;
  double scale;
  double sum;
  guint32 generation; /* of the sum */
} Track;

typedef struct StalPerfettoTrackEvents
{
  StalPerfettoReader *reader;
  StalEventReader events;
  STAL_ARRAY (Track) tracks;
  StalIntMap tracks_by_uuid;
  GString *arguments;
  GString *categories;
  StalNumbers flows[2]; /* of the current event: those that go on, and those that end */
} TrackEvents;

static TrackEvents *
get_state (StalPerfettoReader *reader)
{
  if (!reader->track_events)
    {
      TrackEvents *self = reader->track_events = g_new0 (TrackEvents, 1);
      self->reader = reader;
      self->arguments = g_string_new (NULL);
      self->categories = g_string_new (NULL);
      stal_event_reader_init (&self->events, reader->import, NULL);
    }
  return reader->track_events;
}

void
stal_perfetto_finish_track_events (StalPerfettoReader *reader)
{
  TrackEvents *self = g_steal_pointer (&reader->track_events);

  if (!self)
    return;
  stal_event_reader_finish (&self->events);
  stal_event_reader_clear (&self->events);
  stal_array_clear (&self->tracks);
  stal_int_map_clear (&self->tracks_by_uuid);
  g_string_free (self->arguments, TRUE);
  g_string_free (self->categories, TRUE);
  stal_array_clear (&self->flows[0]);
  stal_array_clear (&self->flows[1]);
  g_free (self);
}

/* Arguments, as JSON */

static StalJsonValue
as_string (StalByteReader text)
{
  return (StalJsonValue){ text.cursor ? (const char *) text.cursor : "", text.end - text.cursor,
                          STAL_JSON_STRING };
}

static StalJsonValue
as_literal (const char *text)
{
  return (StalJsonValue){ text, strlen (text), STAL_JSON_STRING };
}

/* The JSON scanner loads whole vectors. */
static StalJsonValue
as_value (GString *text, StalJsonType type)
{
  static const char padding[STAL_SOURCE_PADDING];
  gsize length = text->len;

  stal_string_append (text, padding, sizeof padding);
  return (StalJsonValue){ text->str, length, type,
                          type == STAL_JSON_STRING && memchr (text->str, '\\', length) };
}

static void
append_escaped (GString *json, StalByteReader text)
{
  while (stal_byte_reader_has_more (&text) && json->len < MAX_ARGUMENTS_LENGTH)
    {
      const guint8 *start = text.cursor;
      while (text.cursor < text.end && *text.cursor >= ' ' && *text.cursor != '"' &&
             *text.cursor != '\\')
        text.cursor++;
      stal_string_append (json, (const char *) start, text.cursor - start);
      if (text.cursor < text.end)
        g_string_append_printf (json, "\\u%04x", *text.cursor++);
    }
}

static void
append_string (GString *json, StalByteReader text)
{
  append_escaped (g_string_append_c (json, '"'), text);
  g_string_append_c (json, '"');
}

/* Several times as fast as printf(), and most arguments are integers. */
static void
append_integer (GString *json, guint64 value, gboolean is_signed)
{
  char digits[24];
  char *start = digits + sizeof digits;
  gboolean is_negative = is_signed && (gint64) value < 0;

  for (value = is_negative ? -value : value; value > 0 || start == digits + sizeof digits;
       value /= 10)
    *--start = (char) ('0' + value % 10);
  if (is_negative)
    *--start = '-';
  stal_string_append (json, start, digits + sizeof digits - start);
}

static double
as_double (guint64 bits)
{
  double value;

  memcpy (&value, &bits, sizeof value);
  return value;
}

static void
append_double (GString *json, double value)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  if (fabs (value) < 1e15 && value == (double) (gint64) value)
    {
      append_integer (json, (gint64) value, TRUE);
      return;
    }
  if (g_ascii_strtod (g_ascii_formatd (text, sizeof text, "%.15g", value), NULL) != value)
    g_ascii_dtostr (text, sizeof text, value);
  g_string_append_printf (json, isfinite (value) ? "%s" : "\"%s\"", text);
}

static void
separate (GString *json)
{
  char last = json->str[json->len - 1];

  if (last != '{' && last != '[')
    g_string_append_c (json, ',');
}

/* A dictionary or an array that is being written. */
typedef struct
{
  StalByteReader rest;
  guint64 child;       /* the field that its children are in */
  StalByteReader keys; /* the older NestedValue has them apart from the values */
  gboolean is_old;
  gboolean is_array;
} Level;

/* These two write a plain value, or else return a level with a `child`. */

static Level
append_nested_value (GString *json, StalByteReader message)
{
  Level level = { message, 0, message, TRUE };

  STAL_PROTOBUF_FOREACH (field, &message)
    {
      if (field.number == 1 && field.value != 0)
        {
          level.is_array = field.value == 2;
          level.child = level.is_array ? 4 : 3;
        }
      else if (field.number == 5)
        append_integer (json, field.value, TRUE);
      else if (field.number == 6)
        append_double (json, as_double (field.fixed));
      else if (field.number == 7)
        g_string_append (json, field.value ? "true" : "false");
      else if (field.number == 8)
        append_string (json, field.bytes);
      else
        continue;
      return level;
    }
  g_string_append (json, "null");
  return level;
}

static Level
append_annotation (TrackEvents *self, StalByteReader message, gboolean is_named)
{
  GString *json = self->arguments;
  Level level = { message };
  StalByteReader name = { 0 };
  StalProtobufField value = { 0 };

  STAL_PROTOBUF_FOREACH (field, &message)
    if (field.number == 1)
      name = stal_perfetto_get_interned (self->reader, STAL_PERFETTO_ARGUMENT_NAMES, field.value);
    else if (field.number == 10)
      name = field.bytes;
    else
      value = field;
  if (is_named)
    {
      append_string (json, name);
      g_string_append_c (json, ':');
    }
  switch (value.number)
    {
    case 2:
      g_string_append (json, value.value ? "true" : "false");
      break;
    case 3:
    case 4:
      append_integer (json, value.value, value.number == 4);
      break;
    case 5:
      append_double (json, as_double (value.fixed));
      break;
    case 6:
      append_string (json, value.bytes);
      break;
    case 7:
      g_string_append_printf (json, "\"0x%" G_GINT64_MODIFIER "x\"", value.value);
      break;
    case 8:
      return append_nested_value (json, value.bytes);
    case 9:
      g_string_append_len (json, as_string (value.bytes).text, as_string (value.bytes).length);
      break;
    case 11:
    case 12:
      level.child = value.number;
      level.is_array = value.number == 12;
      break;
    case 17:
      append_string (json, stal_perfetto_get_interned (self->reader, STAL_PERFETTO_ARGUMENT_STRINGS,
                                                       value.value));
      break;
    default:
      g_string_append (json, "null");
    }
  return level;
}

static gboolean
take_field (StalByteReader *message, guint64 number, StalByteReader *bytes)
{
  STAL_PROTOBUF_FOREACH (field, message)
    if (field.number == number)
      {
        *bytes = field.bytes;
        return TRUE;
      }
  return FALSE;
}

static void
append_argument (TrackEvents *self, StalByteReader annotation)
{
  GString *json = self->arguments;
  Level levels[MAX_DEPTH];
  int depth = 0;

  separate (json);
  for (Level next = append_annotation (self, annotation, TRUE);;)
    {
      if (next.child && depth == MAX_DEPTH)
        g_string_append (json, "\"…\"");
      else if (next.child)
        {
          g_string_append_c (json, next.is_array ? '[' : '{');
          levels[depth++] = next;
        }
      StalByteReader child, key = { 0 };
      while (depth > 0 && !take_field (&levels[depth - 1].rest, levels[depth - 1].child, &child))
        g_string_append_c (json, levels[--depth].is_array ? ']' : '}');
      if (depth == 0)
        return;
      Level *level = &levels[depth - 1];
      separate (json);
      if (level->is_old && !level->is_array)
        {
          take_field (&level->keys, 2, &key);
          append_string (json, key);
          g_string_append_c (json, ':');
        }
      next = level->is_old ? append_nested_value (json, child)
                           : append_annotation (self, child, !level->is_array);
    }
}

static void
append_frame_reporter (GString *json, StalByteReader reporter)
{
  static const char *const states[] = { "NO_UPDATE_DESIRED", "PRESENTED_ALL", "PRESENTED_PARTIAL",
                                        "DROPPED" };

  separate (json);
  g_string_append (json, "\"frame_reporter\":{");
  STAL_PROTOBUF_FOREACH (field, &reporter)
    {
      if (field.number == 1 && field.value < G_N_ELEMENTS (states))
        g_string_append_printf (json, "\"state\":\"STATE_%s\",", states[field.value]);
      else if (field.number == 4 || field.number == 11)
        g_string_append_printf (json, "\"%s\":%" G_GUINT64_FORMAT ",",
                                field.number == 4 ? "frame_sequence" : "layer_tree_host_id",
                                field.value);
      else if (field.number == 5)
        g_string_append_printf (json, "\"affects_smoothness\":%s,", field.value ? "true" : "false");
      else if (field.number == 13)
        g_string_append_printf (json, "\"frame_type\":\"%s\",",
                                field.value ? "BACKFILL" : "FORKED");
    }
  g_string_append_c (g_string_truncate (json, json->len - (json->str[json->len - 1] == ',')), '}');
}

/* Tracks */

/* Zeroing the whole at once compiles to a string instruction, which is slow to start. */
static void
clear_event (StalEvent *event, const StalPerfettoReader *reader)
{
  for (guint i = 0; i < STAL_N_MEMBERS; i++)
    event->members[i] = (StalJsonValue){ "" };
  memset (&event->type, 0, sizeof *event - G_STRUCT_OFFSET (StalEvent, type));
  event->type = STAL_JSON_OBJECT;
  event->offset = reader->offset;
  event->time = reader->time;
}

static guint32
intern_track (TrackEvents *self, guint64 uuid)
{
  guint32 index = stal_int_map_get (&self->tracks_by_uuid, uuid);

  if (index != STAL_NONE)
    return index;
  stal_int_map_set (&self->tracks_by_uuid, uuid, self->tracks.len);
  stal_array_push (&self->tracks, (Track){ STAL_NO_NUMBER, STAL_NO_NUMBER, STAL_NONE,
                                           .id = STAL_NONE, .unit = STAL_UNIT_COUNT, .scale = 1 });
  return self->tracks.len - 1;
}

static void
name_owner (TrackEvents *self, const Track *track, StalByteReader name)
{
  StalEvent event;

  if (!stal_byte_reader_has_more (&name))
    return;
  clear_event (&event, self->reader);
  append_string (g_string_assign (self->arguments, "{\"name\":"), name);
  event.pid = track->pid;
  event.tid = track->tid;
  event.members[STAL_MEMBER_NAME] = as_literal (track->is_thread ? "thread_name" : "process_name");
  event.members[STAL_MEMBER_ARGS] =
      as_value (g_string_append_c (self->arguments, '}'), STAL_JSON_OBJECT);
  stal_event_owners_add_metadata (self->events.owners, &event);
}

static void
read_owner (TrackEvents *self, Track *track, StalByteReader owner, gboolean is_thread)
{
  track->is_thread = is_thread;
  track->is_process = !is_thread;
  track->pid = (gint32) stal_perfetto_find (owner, 1).value;
  if (is_thread)
    {
      track->tid = (gint64) stal_perfetto_find (owner, 2).value;
      stal_perfetto_set_pid (self->reader, track->tid, track->pid);
    }
  name_owner (self, track, stal_perfetto_find (owner, is_thread ? 5 : 6).bytes);
}

static void
read_counter (Track *track, StalByteReader counter)
{
  gboolean is_thread_time = stal_perfetto_find (counter, 1).value == 1;
  guint64 unit = is_thread_time ? 1 : stal_perfetto_find (counter, 3).value;
  gint64 scale = (gint64) stal_perfetto_find (counter, 4).value;

  track->unit = unit == 1 ? STAL_UNIT_NANOSECONDS : unit == 3 ? STAL_UNIT_BYTES : STAL_UNIT_COUNT;
  track->scale = scale ? (double) scale : 1;
  track->is_incremental = stal_perfetto_find (counter, 5).value != 0;
}

void
stal_perfetto_read_track_descriptor (StalPerfettoReader *reader, StalByteReader descriptor)
{
  TrackEvents *self = get_state (reader);
  guint64 parent_uuid = stal_perfetto_find (descriptor, 5).value;
  guint32 parent = parent_uuid ? intern_track (self, parent_uuid) : STAL_NONE;
  guint32 index = intern_track (self, stal_perfetto_find (descriptor, 1).value);
  Track *track = &self->tracks.data[index];

  track->parent = parent;
  STAL_PROTOBUF_FOREACH (field, &descriptor)
    if (field.number == 2 || field.number == 10 || field.number == 13)
      track->name = stal_perfetto_intern (reader, field.bytes);
    else if (field.number == 3 || field.number == 4)
      read_owner (self, track, field.bytes, field.number == 4);
    else if (field.number == 8)
      read_counter (track, field.bytes);
  stal_perfetto_check (reader, &descriptor);
}

void
stal_perfetto_read_old_descriptor (StalPerfettoReader *reader, StalByteReader descriptor,
                                   gboolean is_thread)
{
  TrackEvents *self = get_state (reader);
  guint64 uuid = stal_hash_mix (reader->sequence->generation, is_thread);
  guint32 index = intern_track (self, uuid);

  read_owner (self, &self->tracks.data[index], descriptor, is_thread);
  if (!is_thread)
    return;
  reader->sequence->default_track = uuid;
  reader->sequence->microseconds = stal_perfetto_find (descriptor, 6).value;
}

/* Lists @track and its ancestors, up to a thread or process. Returns that one, or else the last. */
static const Track *
find_owner (const TrackEvents *self, const Track *track, const Track **path, int *depth)
{
  for (*depth = 0; !track->is_thread && !track->is_process && *depth < MAX_DEPTH;
       track = &self->tracks.data[track->parent])
    {
      path[(*depth)++] = track;
      if (track->parent == STAL_NONE)
        break;
    }
  return track;
}

/* Tracks of one name and parent are merged. One with no name gets @fallback. */
static StalTrackId
create_track (TrackEvents *self, const Track *track, StalTrackKind kind, StalStringId fallback)
{
  StalBuilder *builder = self->reader->import->builder;
  const Track *path[MAX_DEPTH];
  int depth;
  const Track *owner = find_owner (self, track, path, &depth);
  StalTrackId id = STAL_NONE;

  if (owner->pid != STAL_NO_NUMBER)
    id =
        stal_builder_get_process_track (builder, stal_builder_intern_process (builder, owner->pid));
  for (int i = depth - 1; i >= 0 || depth == 0; i--)
    {
      StalStringId name = depth > 0 ? path[i]->name : STAL_STRING_EMPTY;
      if (i > 0 && name == STAL_STRING_EMPTY)
        continue;
      id = stal_builder_intern_track (builder, id, i > 0 ? STAL_TRACK_EVENTS : kind,
                                      name == STAL_STRING_EMPTY ? fallback : name);
      stal_builder_set_track_rank (builder, id, STAL_EVENT_RANK_AFTER_THREADS);
      if (i <= 0)
        break;
    }
  return id;
}

/* Events */

enum
{
  TYPE_BEGIN = 1,
  TYPE_END,
  TYPE_INSTANT,
  TYPE_COUNTER
};

/* What a track event has besides the members of a StalEvent. */
typedef struct
{
  guint64 type;
  guint64 uuid;
  double value;
  StalByteReader legacy;
  gboolean has_microseconds;
  guint64 microseconds;
} Fields;

static void
add_category (TrackEvents *self, StalByteReader category)
{
  if (self->categories->len > 0)
    g_string_append_c (self->categories, ',');
  append_escaped (self->categories, category);
}

/* Flow ids have a fixed size, except in the two older fields. Either kind may be packed. */
static void
read_flows (TrackEvents *self, const StalProtobufField *field)
{
  StalNumbers *ids = &self->flows[field->number == 42 || field->number == 48];

  if (!field->is_delimited)
    stal_array_push (ids, field->value | field->fixed);
  for (StalByteReader packed = field->bytes; stal_byte_reader_has_more (&packed);)
    {
      guint64 id = field->number >= 47 ? stal_read_fixed (&packed, 8) : stal_read_varint (&packed);
      if (stal_perfetto_check (self->reader, &packed))
        stal_array_push (ids, id);
    }
}

static void
read_field (TrackEvents *self, const StalProtobufField *field, StalEvent *event, Fields *fields)
{
  StalPerfettoReader *reader = self->reader;

  switch (field->number)
    {
    case 1:
    case 16:
      fields->has_microseconds = TRUE;
      fields->microseconds =
          field->number == 1 ? reader->sequence->microseconds += field->value : field->value;
      break;
    case 3:
      if (field->is_varint)
        add_category (self,
                      stal_perfetto_get_interned (reader, STAL_PERFETTO_CATEGORIES, field->value));
      for (StalByteReader packed = field->bytes; stal_byte_reader_has_more (&packed);)
        add_category (self, stal_perfetto_get_interned (reader, STAL_PERFETTO_CATEGORIES,
                                                        stal_read_varint (&packed)));
      break;
    case 22:
      add_category (self, field->bytes);
      break;
    case 4:
      append_argument (self, field->bytes);
      break;
    case 6:
      fields->legacy = field->bytes;
      break;
    case 9:
      fields->type = field->value;
      break;
    case 10:
      event->members[STAL_MEMBER_NAME] =
          as_string (stal_perfetto_get_interned (reader, STAL_PERFETTO_EVENT_NAMES, field->value));
      break;
    case 23:
      event->members[STAL_MEMBER_NAME] = as_string (field->bytes);
      break;
    case 11:
      fields->uuid = field->value;
      break;
    case 30:
      fields->value = (double) (gint64) field->value;
      break;
    case 44:
      fields->value = as_double (field->fixed);
      break;
    case 32:
    case 1075:
      append_frame_reporter (self->arguments, field->bytes);
      break;
    case 36:
    case 42:
    case 47:
    case 48:
      read_flows (self, field);
      break;
    default:
      break;
    }
}

typedef struct
{
  char id[24 + STAL_SOURCE_PADDING];
  char duration[24 + STAL_SOURCE_PADDING];
  char bind_id[24 + STAL_SOURCE_PADDING];
} Numbers;

static StalJsonValue
as_number (char *text, guint64 value)
{
  return (StalJsonValue){ text, g_snprintf (text, 24, "%" G_GINT64_FORMAT, (gint64) value),
                          STAL_JSON_NUMBER };
}

/* What only the JSON format could say. @numbers holds the text of some members. */
static void
read_legacy (TrackEvents *self, StalByteReader legacy, StalEvent *event, Numbers *numbers)
{
  StalJsonValue *members = event->members;
  guint64 id = 0;
  gboolean is_local = FALSE;

  STAL_PROTOBUF_FOREACH (field, &legacy)
    if (field.number == 1)
      members[STAL_MEMBER_NAME] = as_string (
          stal_perfetto_get_interned (self->reader, STAL_PERFETTO_EVENT_NAMES, field.value));
    else if (field.number == 2)
      event->phase = (char) field.value;
    else if (field.number == 3)
      members[STAL_MEMBER_DUR] = as_number (numbers->duration, field.value);
    else if (field.number == 6 || field.number == 10 || field.number == 11)
      {
        members[STAL_MEMBER_ID] = as_number (numbers->id, id = field.value);
        is_local = field.number == 10;
      }
    else if (field.number == 7)
      members[STAL_MEMBER_SCOPE] = as_string (field.bytes);
    else if (field.number == 8)
      members[STAL_MEMBER_BIND_ID] = as_number (numbers->bind_id, field.value);
    else if (field.number == 12 && field.value)
      members[STAL_MEMBER_BP] = as_literal ("e");
    else if (field.number == 13)
      {
        members[STAL_MEMBER_FLOW_IN].type = field.value & 1 ? STAL_JSON_TRUE : STAL_JSON_ABSENT;
        members[STAL_MEMBER_FLOW_OUT].type = field.value & 2 ? STAL_JSON_TRUE : STAL_JSON_ABSENT;
      }
    else if (field.number == 14)
      members[STAL_MEMBER_S] = as_literal (field.value == 1 ? "g" : field.value == 2 ? "p" : "t");
    else if (field.number == 18)
      event->pid = (gint32) field.value;
    else if (field.number == 19)
      event->tid = (gint32) field.value;
  if (is_local)
    event->key =
        stal_event_hash (stal_event_hash (stal_hash_mix (stal_hash_number (id), event->pid),
                                          &members[STAL_MEMBER_CAT]),
                         &members[STAL_MEMBER_SCOPE]);
}

static void
add_counter_value (TrackEvents *self, Track *track, const StalEvent *event, double value)
{
  StalImport *import = self->reader->import;

  if (track->is_incremental)
    {
      if (track->generation != self->reader->sequence->generation)
        track->sum = 0;
      track->generation = self->reader->sequence->generation;
      value = track->sum += value;
    }
  if (!isfinite (value * track->scale))
    {
      stal_event_warn_harmless (event, &self->events,
                                _ ("Counter values that are no number were skipped"));
      return;
    }
  if (track->id == STAL_NONE)
    {
      track->id = create_track (self, track, STAL_TRACK_COUNTER,
                                stal_builder_add_own_name (import->builder, N_ ("Counter")));
      stal_builder_set_counter_unit (import->builder, track->id, track->unit);
    }
  stal_builder_add_counter_value (import->builder, track->id, event->time, value * track->scale);
}

/* On any track but a thread's own, slices are async ones with the track for their id. */
static void
place_on_track (TrackEvents *self, Track *track, StalEvent *event, const Fields *fields)
{
  gboolean has_flows = self->flows[0].len + self->flows[1].len > 0;

  event->phase = (track->is_thread ? " BEi" : " ben")[fields->type];
  if (track->is_thread)
    return;
  event->key = stal_hash_number (fields->uuid) | 1;
  if (track->id == STAL_NONE && (track->name != STAL_STRING_EMPTY || has_flows))
    track->id = create_track (
        self, track, STAL_TRACK_EVENTS,
        stal_json_intern (&event->members[STAL_MEMBER_NAME], self->reader->import->strings));
  event->has_track = track->id != STAL_NONE;
  event->track = track->id;
}

static void
add_flows (TrackEvents *self, const StalEvent *event)
{
  for (int ends = 0; ends < 2; ends++)
    STAL_ARRAY_FOREACH (id, &self->flows[ends])
      stal_event_reader_add_flow (&self->events, event, *id, ends);
}

void
stal_perfetto_read_track_event (StalPerfettoReader *reader, StalByteReader message)
{
  TrackEvents *self = get_state (reader);
  Fields fields = { .uuid = reader->sequence->default_track };
  StalEvent event;
  Numbers numbers;

  clear_event (&event, reader);
  g_string_append_c (g_string_truncate (self->arguments, 0), '{');
  g_string_truncate (self->categories, 0);
  self->flows[0].len = self->flows[1].len = 0;
  STAL_PROTOBUF_FOREACH (field, &message)
    read_field (self, &field, &event, &fields);
  if (!stal_perfetto_check (reader, &message) ||
      !(fields.has_microseconds
            ? stal_perfetto_convert_time (reader, CLOCK_MONOTONIC_ID, fields.microseconds * 1000,
                                          &event.time)
            : reader->has_time))
    return;
  if (self->categories->len > 0)
    event.members[STAL_MEMBER_CAT] = as_value (self->categories, STAL_JSON_STRING);
  if (self->arguments->len > 1)
    event.members[STAL_MEMBER_ARGS] =
        as_value (g_string_append_c (self->arguments, '}'), STAL_JSON_OBJECT);

  guint32 index = intern_track (self, fields.uuid);
  Track *track = &self->tracks.data[index];
  const Track *path[MAX_DEPTH];
  const Track *owner = find_owner (self, track, path, &(int){ 0 });
  event.pid = owner->pid;
  event.tid = owner->tid == STAL_NO_NUMBER ? owner->pid : owner->tid;
  if (fields.legacy.cursor)
    read_legacy (self, fields.legacy, &event, &numbers);
  if (fields.type == TYPE_COUNTER)
    {
      add_counter_value (self, track, &event, fields.value);
      return;
    }
  if (fields.type >= TYPE_BEGIN && fields.type <= TYPE_INSTANT)
    place_on_track (self, track, &event, &fields);
  stal_event_reader_add (&self->events, &event);
  add_flows (self, &event);
}
