/* The strings and callstacks that a sequence writes once, and the samples of those callstacks. */
#include "base/i18n.h"
#include "import/functions.h"
#include "import/perfetto/track-events.h"

static guint64
get_key (const StalPerfettoReader *self, guint64 table, guint64 id)
{
  return stal_hash_mix (stal_hash_number (stal_pair (self->sequence->generation, table)), id);
}

void
stal_perfetto_read_interned (StalPerfettoReader *self, StalByteReader tables)
{
  STAL_PROTOBUF_FOREACH (entry, &tables)
    {
      StalByteReader kept = entry.bytes;
      switch (entry.number)
        {
        case STAL_PERFETTO_CATEGORIES:
        case STAL_PERFETTO_EVENT_NAMES:
        case STAL_PERFETTO_ARGUMENT_NAMES:
        case STAL_PERFETTO_FUNCTION_NAMES:
        case STAL_PERFETTO_MAPPING_PATHS:
        case STAL_PERFETTO_ARGUMENT_STRINGS:
          kept = stal_perfetto_find (entry.bytes, 2).bytes;
          break;
        case STAL_PERFETTO_FRAMES:
        case STAL_PERFETTO_CALLSTACKS:
        case STAL_PERFETTO_MAPPINGS:
          break;
        default:
          continue;
        }
      StalBytes *bytes = &self->interned_bytes;
      gsize length = kept.end - kept.cursor;
      stal_int_map_set (&self->interned_by_key,
                        get_key (self, entry.number, stal_perfetto_find (entry.bytes, 1).value),
                        self->interned.len);
      stal_array_push (&self->interned, (StalPerfettoInterned){ bytes->len, length, STAL_NONE });
      stal_array_reserve (bytes, bytes->len + length + STAL_SOURCE_PADDING);
      if (length > 0)
        memcpy (bytes->data + bytes->len, kept.cursor, length);
      bytes->len += length;
    }
  stal_perfetto_check (self, &tables);
}

static StalPerfettoInterned *
find (StalPerfettoReader *self, StalPerfettoTable table, guint64 id)
{
  guint32 index = stal_int_map_get (&self->interned_by_key, get_key (self, table, id));

  if (index != STAL_NONE)
    return &self->interned.data[index];
  if (id != 0)
    stal_diagnostics_count (self->import->diagnostics,
                            _ ("Names and stacks whose definitions were lost are left out"),
                            STAL_PLACE_BYTE, self->offset);
  return NULL;
}

static StalByteReader
get_bytes (const StalPerfettoReader *self, const StalPerfettoInterned *entry)
{
  if (!entry)
    return (StalByteReader){ 0 };
  const guint8 *start = self->interned_bytes.data + entry->offset;
  return (StalByteReader){ start, start + entry->length };
}

StalByteReader
stal_perfetto_get_interned (StalPerfettoReader *self, StalPerfettoTable table, guint64 id)
{
  return get_bytes (self, find (self, table, id));
}

/* The values of the repeated field @number, packed or not. */
static void
read_ids (StalByteReader message, guint64 number, StalNumbers *ids)
{
  STAL_PROTOBUF_FOREACH (field, &message)
    {
      if (field.number == number && field.is_varint)
        stal_array_push (ids, field.value);
      while (field.number == number && stal_byte_reader_has_more (&field.bytes))
        stal_array_push (ids, stal_read_varint (&field.bytes));
    }
}

static StalLibraryId
resolve_mapping (StalPerfettoReader *self, guint64 id)
{
  StalPerfettoInterned *entry = find (self, STAL_PERFETTO_MAPPINGS, id);

  if (!entry || entry->resolved != STAL_NONE)
    return entry ? entry->resolved : STAL_NONE;
  g_auto (StalNumbers) parts = { 0 };
  g_autoptr (GString) path = g_string_new (NULL);
  read_ids (get_bytes (self, entry), 7, &parts);
  for (gsize i = 0; i < parts.len && path->len < PATH_MAX; i++)
    {
      StalByteReader part =
          stal_perfetto_get_interned (self, STAL_PERFETTO_MAPPING_PATHS, parts.data[i]);
      if (stal_byte_reader_has_more (&part))
        g_string_append_len (g_string_append (path, strchr ("/[", *part.cursor) ? "" : "/"),
                             (const char *) part.cursor, part.end - part.cursor);
    }
  if (path->len > 0)
    entry->resolved =
        stal_import_binary (self->import, stal_import_intern (self->import, path->str));
  return entry->resolved;
}

static StalLocationId
resolve_frame (StalPerfettoReader *self, guint64 id)
{
  StalPerfettoInterned *entry = find (self, STAL_PERFETTO_FRAMES, id);

  if (!entry || entry->resolved != STAL_NONE)
    return entry ? entry->resolved : stal_import_unknown_location (self->import);
  StalByteReader frame = get_bytes (self, entry);
  StalLibraryId binary = resolve_mapping (self, stal_perfetto_find (frame, 3).value);
  StalStringId name =
      stal_perfetto_intern (self, stal_perfetto_get_interned (self, STAL_PERFETTO_FUNCTION_NAMES,
                                                              stal_perfetto_find (frame, 2).value));
  StalLocation location = {
    .function =
        name == STAL_STRING_EMPTY
            ? stal_import_address (self->import, stal_perfetto_find (frame, 4).value, binary)
            : stal_import_function (self->import, name, binary, 0),
    .mapping = STAL_NONE,
    .line = STAL_NONE,
  };
  return entry->resolved = stal_import_location (self->import, location, STAL_STRING_EMPTY, 0);
}

static StalBacktraceId
resolve_callstack (StalPerfettoReader *self, guint64 id)
{
  StalPerfettoInterned *entry = find (self, STAL_PERFETTO_CALLSTACKS, id);

  if (entry && entry->resolved != STAL_NONE)
    return entry->resolved;
  g_auto (StalNumbers) frames = { 0 };
  g_auto (StalIds) locations = { 0 };
  read_ids (get_bytes (self, entry), 2, &frames);
  for (gsize i = frames.len; i > 0; i--)
    stal_array_push (&locations, resolve_frame (self, frames.data[i - 1]));
  StalBacktraceId backtrace =
      stal_builder_intern_backtrace (self->import->builder, locations.data, locations.len);
  if (entry)
    entry->resolved = backtrace;
  return backtrace;
}

/* Samples are counted and not timed, since any event may have triggered them. */
void
stal_perfetto_read_sample (StalPerfettoReader *self, StalByteReader message)
{
  enum
  {
    PID = 2,
    TID,
    CALLSTACK,
    RECORDS_LOST = 17,
    N_FIELDS
  };
  StalBuilder *builder = self->import->builder;
  guint64 values[N_FIELDS] = { 0 };

  STAL_PROTOBUF_FOREACH (field, &message)
    if (field.number < N_FIELDS)
      values[field.number] = field.value;
  if (values[RECORDS_LOST])
    stal_diagnostics_count (self->import->diagnostics,
                            _ ("Packets were lost while recording, as a buffer was full"),
                            STAL_PLACE_BYTE, self->offset);
  if (!stal_perfetto_check (self, &message) || !values[CALLSTACK] || !self->has_time)
    return;
  stal_perfetto_set_pid (self, (gint64) values[TID], (gint64) values[PID]);
  StalSample sample = { .thread = stal_perfetto_get_thread (self, (gint64) values[TID]),
                        .time = self->time,
                        .backtrace = resolve_callstack (self, values[CALLSTACK]) };
  stal_builder_add_sample (
      builder, &sample,
      stal_builder_intern_measure (builder, "samples", STAL_UNIT_SAMPLES, STAL_MEASURE_EVENT), 1);
}
