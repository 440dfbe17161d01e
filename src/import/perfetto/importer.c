/* Perfetto's protobuf traces: a stream of packets, which Android, Chromium and Linux tools write.
 */
#include "base/i18n.h"
#include "import/perfetto/android-frames.h"
#include "import/perfetto/ftrace.h"
#include "import/perfetto/track-events.h"

#include <zlib.h>
#include <zstd.h>

/* Field 1, delimited: what each packet starts with. */
#define PACKET_KEY 0x0a
/* Perfetto compresses half a megabyte at a time. */
#define MAX_INFLATED ((gsize) 256 << 20)
#define MAX_PACKET ((gsize) 128 << 20)
/* A packet that is looked for after damage is no longer than this, and has a sequence id. */
#define MAX_RESUMING_PACKET ((gsize) 64 << 10)
#define N_LISTED_FIELDS 1024

/* The fields of a packet. */
enum
{
  FTRACE_EVENTS = 1,
  PROCESS_TREE = 2,
  CLOCK_SNAPSHOT = 6,
  SYSTEM_STATS = 7,
  TIMESTAMP = 8,
  PROCESS_STATS = 9,
  SEQUENCE_ID = 10,
  TRACK_EVENT = 11,
  INTERNED_DATA = 12,
  SEQUENCE_FLAGS = 13,
  STATE_CLEARED = 41,
  PREVIOUS_DROPPED = 42,
  PROCESS_DESCRIPTOR = 43,
  THREAD_DESCRIPTOR = 44,
  SYSTEM_INFO = 45,
  ZLIB_PACKETS = 50,
  CLOCK_ID = 58,
  DEFAULTS = 59,
  TRACK_DESCRIPTOR = 60,
  PERF_SAMPLE = 66,
  FRAME_TIMELINE = 76,
  ZSTD_PACKETS = 133,
};

/* Kinds that are not read. Those with no name describe the recording, and hold no events. */
static const struct
{
  guint number;
  const char *name;
} other_kinds[] = {
  { 4, "inode_file_map" },
  { 5, "chrome_events" },
  { 7, "sys_stats beyond memory" },
  { 33 },
  { 34 },
  { 35 },
  { 36 },
  { 37, "profile_packet" },
  { 38, "battery" },
  { 39, "android_log" },
  { 40, "power_rails" },
  { 46 },
  { 47 },
  { 49 },
  { 51 },
  { 52, "gpu_counter_event" },
  { 53, "gpu_render_stage_event" },
  { 54, "streaming_profile_packet" },
  { 56, "heap_graph" },
  { 57, "graphics_frame_event" },
  { 67 },
  { 69 },
  { 72 },
  { 89 },
};

typedef struct
{
  StalPerfettoReader reader;
  STAL_ARRAY (StalPerfettoSequence) sequences;
  StalIntMap sequences_by_id;
  guint32 n_generations;
  StalBytes inflated;
  gint64 n_skipped[N_LISTED_FIELDS]; /* by field; 0 stands for the higher ones */
} Importer;

typedef struct
{
  StalProtobufField data; /* the field that says what kind of packet it is */
  StalByteReader interned;
  StalByteReader defaults;
  guint64 stamp;
  guint64 clock;
  guint32 sequence_id;
  guint8 has_stamp;
  guint8 clears;
  guint8 needs_state;
  guint8 follows_loss;
} Packet;

static gboolean
parse_packet (StalByteReader bytes, Packet *packet)
{
  /* Zeroing the whole at once compiles to a string instruction, which is slow to start. */
  packet->data = (StalProtobufField){ 0 };
  memset (&packet->interned, 0, sizeof *packet - G_STRUCT_OFFSET (Packet, interned));
  STAL_PROTOBUF_FOREACH (field, &bytes)
    switch (field.number)
      {
      case TIMESTAMP:
        packet->stamp = field.value;
        packet->has_stamp = TRUE;
        break;
      case CLOCK_ID:
        packet->clock = field.value;
        break;
      case SEQUENCE_ID:
        packet->sequence_id = field.value;
        break;
      case SEQUENCE_FLAGS:
      case STATE_CLEARED:
        packet->needs_state |= (field.value & 2) != 0;
        packet->clears |= (field.value & 1) != 0;
        break;
      case PREVIOUS_DROPPED:
        packet->follows_loss = field.value != 0;
        break;
      case INTERNED_DATA:
        packet->interned = field.bytes;
        break;
      case DEFAULTS:
        packet->defaults = field.bytes;
        break;
      default:
        if (field.is_delimited && packet->data.number != TRACK_DESCRIPTOR)
          packet->data = field;
      }
  return !bytes.failed;
}

static void
enter_sequence (Importer *self, const Packet *packet)
{
  StalPerfettoReader *reader = &self->reader;
  guint32 index = stal_int_map_get (&self->sequences_by_id, packet->sequence_id);

  if (index == STAL_NONE)
    {
      index = self->sequences.len;
      stal_int_map_set (&self->sequences_by_id, packet->sequence_id, index);
      stal_array_push (&self->sequences, (StalPerfettoSequence){ self->n_generations++ });
    }
  StalPerfettoSequence *sequence = reader->sequence = &self->sequences.data[index];
  reader->sequence_id = packet->sequence_id;
  /* The first packet of every sequence has this mark. */
  if (packet->follows_loss && sequence->has_packets)
    stal_diagnostics_count (reader->import->diagnostics,
                            _ ("Packets were lost while recording, as a buffer was full"),
                            STAL_PLACE_BYTE, reader->offset);
  sequence->is_broken |= packet->follows_loss;
  if (packet->clears)
    *sequence = (StalPerfettoSequence){ self->n_generations++ };
  sequence->has_packets = TRUE;
  if (packet->defaults.cursor)
    {
      sequence->default_clock = stal_perfetto_find (packet->defaults, CLOCK_ID).value;
      sequence->default_track =
          stal_perfetto_find (stal_perfetto_find (packet->defaults, TRACK_EVENT).bytes, 11).value;
    }
}

static void
read_time (StalPerfettoReader *reader, const Packet *packet)
{
  guint64 clock = packet->clock ? packet->clock : reader->sequence->default_clock;
  guint64 kind = packet->data.number;

  /* Any packet advances an incremental clock, but only events may choose the trace's clock. */
  reader->has_time =
      packet->has_stamp && kind != CLOCK_SNAPSHOT &&
      (clock >= STAL_PERFETTO_N_GLOBAL_CLOCKS || kind == TRACK_EVENT || kind == PERF_SAMPLE ||
       kind == SYSTEM_STATS || kind == PROCESS_STATS || kind == FRAME_TIMELINE) &&
      stal_perfetto_convert_time (reader, clock ? clock : STAL_PERFETTO_CLOCK_BOOT, packet->stamp,
                                  &reader->time);
}

static void
add_memory (StalPerfettoReader *reader, StalTrackId parent, const char *name, guint64 kibibytes)
{
  StalBuilder *builder = reader->import->builder;
  StalTrackId track = stal_builder_intern_track (builder, parent, STAL_TRACK_COUNTER,
                                                 stal_import_intern (reader->import, name));

  stal_builder_set_counter_unit (builder, track, STAL_UNIT_BYTES);
  stal_builder_set_track_rank (builder, track, G_MAXINT32);
  stal_builder_add_counter_value (builder, track, reader->time, (double) kibibytes * 1024);
}

/* The counters have their names in /proc/PID/status. */
static void
read_process_stats (StalPerfettoReader *reader, StalByteReader stats)
{
  static const char *const names[] = { [2] = "VmSize", "VmRSS",    "RssAnon",
                                       "RssFile",      "RssShmem", "VmSwap" };
  StalBuilder *builder = reader->import->builder;

  STAL_PROTOBUF_FOREACH (entry, &stats)
    {
      if (entry.number != 1 || !reader->has_time)
        continue;
      gint64 pid = (gint32) stal_perfetto_find (entry.bytes, 1).value;
      STAL_PROTOBUF_FOREACH (field, &entry.bytes)
        if (field.number < G_N_ELEMENTS (names) && names[field.number])
          add_memory (
              reader,
              stal_builder_get_process_track (builder, stal_builder_intern_process (builder, pid)),
              names[field.number], field.value);
    }
  stal_perfetto_check (reader, &stats);
}

/* Reads the chief lines of /proc/meminfo. Returns whether that was all. */
static gboolean
read_system_stats (StalPerfettoReader *reader, StalByteReader stats)
{
  static const char *const names[] = {
    [1] = "MemTotal", "MemFree", "MemAvailable", "Buffers", "Cached"
  };
  gboolean is_all = TRUE;

  STAL_PROTOBUF_FOREACH (entry, &stats)
    {
      guint64 key = entry.number == 1 ? stal_perfetto_find (entry.bytes, 1).value : 0;
      if (key < G_N_ELEMENTS (names) && names[key] && reader->has_time)
        add_memory (reader, STAL_NONE, names[key], stal_perfetto_find (entry.bytes, 2).value);
      else if (entry.is_delimited)
        is_all = FALSE;
    }
  stal_perfetto_check (reader, &stats);
  return is_all;
}

static void
read_packet (Importer *self, const Packet *packet)
{
  StalPerfettoReader *reader = &self->reader;
  StalByteReader data = packet->data.bytes;

  enter_sequence (self, packet);
  /* Its time and names would be relative to packets that are gone. */
  if (packet->needs_state && reader->sequence->is_broken)
    {
      stal_diagnostics_count (reader->import->diagnostics,
                              _ ("Events that depend on lost packets were skipped"),
                              STAL_PLACE_BYTE, reader->offset);
      return;
    }
  read_time (reader, packet);
  if (packet->interned.cursor)
    stal_perfetto_read_interned (reader, packet->interned);
  switch (packet->data.number)
    {
    case 0:
      break;
    case FTRACE_EVENTS:
      stal_perfetto_read_ftrace (reader, data);
      break;

    case CLOCK_SNAPSHOT:
      stal_perfetto_read_snapshot (reader, data);
      break;
    case TRACK_EVENT:
      stal_perfetto_read_track_event (reader, data);
      break;
    case TRACK_DESCRIPTOR:
      stal_perfetto_read_track_descriptor (reader, data);
      break;
    case PROCESS_DESCRIPTOR:
    case THREAD_DESCRIPTOR:
      stal_perfetto_read_old_descriptor (reader, data, packet->data.number == THREAD_DESCRIPTOR);
      break;
    case PERF_SAMPLE:
      stal_perfetto_read_sample (reader, data);
      break;
    case PROCESS_TREE:
      stal_perfetto_read_process_tree (reader, data);
      break;
    case PROCESS_STATS:
      read_process_stats (reader, data);
      break;
    case SYSTEM_STATS:
      self->n_skipped[SYSTEM_STATS] += !read_system_stats (reader, data);
      break;
    case FRAME_TIMELINE:
      stal_perfetto_read_frame_timeline (reader, data);
      break;
    case SYSTEM_INFO:
      reader->kernel_release = stal_perfetto_intern (
          reader, stal_perfetto_find (stal_perfetto_find (data, 1).bytes, 3).bytes);
      break;
    default:
      self->n_skipped[packet->data.number < N_LISTED_FIELDS ? packet->data.number : 0]++;
    }
}

/* Each kind's reader adds what it collected, and frees itself. */
static void
finish (StalPerfettoReader *reader)
{
  stal_perfetto_finish_track_events (reader);
  stal_perfetto_name_owners (reader);
  stal_perfetto_finish_ftrace (reader);

  stal_perfetto_name_owners (reader);
  stal_perfetto_finish_frame_timeline (reader);
}

/* These two keep what came before any damage. */

static gboolean
inflate_zlib (StalByteReader input, StalBytes *output)
{
  z_stream stream = { .next_in = (Bytef *) input.cursor, .avail_in = input.end - input.cursor };
  int status = inflateInit (&stream);

  while (status == Z_OK && output->len < MAX_INFLATED)
    {
      stal_array_reserve (output, output->len + MAX_RESUMING_PACKET);
      stream.next_out = output->data + output->len;
      stream.avail_out = output->capacity - output->len;
      status = inflate (&stream, Z_NO_FLUSH);
      output->len = stream.total_out;
    }
  inflateEnd (&stream);
  return status == Z_STREAM_END;
}

static gboolean
inflate_zstd (StalByteReader input, StalBytes *output)
{
  ZSTD_DCtx *context = ZSTD_createDCtx ();
  ZSTD_inBuffer in = { input.cursor, input.end - input.cursor, 0 };
  gsize status;

  do
    {
      stal_array_reserve (output, output->len + MAX_RESUMING_PACKET);
      ZSTD_outBuffer out = { output->data, output->capacity, output->len };
      status = ZSTD_decompressStream (context, &out, &in);
      output->len = out.pos;
    }
  while (!ZSTD_isError (status) && output->len < MAX_INFLATED &&
         (in.pos < in.size || (status != 0 && output->len == output->capacity)));
  ZSTD_freeDCtx (context);
  return status == 0 && in.pos == in.size;
}

static void
read_compressed (Importer *self, const StalProtobufField *field)
{
  self->inflated.len = 0;
  gboolean is_whole =
      (field->number == ZLIB_PACKETS ? inflate_zlib : inflate_zstd) (field->bytes, &self->inflated);
  StalByteReader packets = { self->inflated.data, self->inflated.data + self->inflated.len };
  Packet packet;

  STAL_PROTOBUF_FOREACH (entry, &packets)
    if (entry.number == 1 && parse_packet (entry.bytes, &packet))
      read_packet (self, &packet);
    else
      is_whole = FALSE;
  packets.failed |= !is_whole;
  stal_perfetto_check (&self->reader, &packets);
}

static StalByteReader
peek (StalSource *source, gsize wanted)
{
  while ((gsize) (source->end - source->cursor) < wanted && stal_source_refill (source))
    ;
  return (StalByteReader){ (const guint8 *) source->cursor, (const guint8 *) source->end };
}

/* Takes the packet at the cursor, if there is a whole one. */
static gboolean
take_packet (StalSource *source, gboolean is_resuming, Packet *packet)
{
  StalByteReader window = peek (source, 1 + STAL_VARINT_MAX_LENGTH);

  if (stal_read_byte (&window) != PACKET_KEY)
    return FALSE;
  guint64 length = stal_read_varint (&window);
  if (window.failed || length > MAX_PACKET)
    return FALSE;
  gsize head = (const char *) window.cursor - source->cursor;
  /* Compressed packets are longer, and have no sequence. */
  gboolean is_compressed = length > 2 && ((window.cursor[0] == 0x92 && window.cursor[1] == 0x03) ||
                                          (window.cursor[0] == 0xaa && window.cursor[1] == 0x08));
  if (is_resuming && length > MAX_RESUMING_PACKET * (is_compressed ? 16 : 1))
    return FALSE;
  window = peek (source, head + length + 1);
  window.cursor++;
  StalByteReader bytes = stal_read_delimited (&window);
  if (window.failed ||
      (is_resuming && stal_byte_reader_has_more (&window) && *window.cursor != PACKET_KEY) ||
      !parse_packet (bytes, packet) || (is_resuming && !packet->sequence_id && !is_compressed))
    return FALSE;
  source->cursor += head + length;
  return TRUE;
}

static void
report_skipped (const Importer *self)
{
  g_autoptr (GString) list = g_string_new (NULL);

  for (guint number = 0; number < N_LISTED_FIELDS; number++)
    {
      if (self->n_skipped[number] == 0)
        continue;
      g_autofree char *unknown = number ? g_strdup_printf ("#%u", number) : g_strdup ("…");
      const char *name = unknown;
      for (gsize i = 0; i < G_N_ELEMENTS (other_kinds); i++)
        if (other_kinds[i].number == number)
          name = other_kinds[i].name;
      if (name)
        g_string_append_printf (list, "%s%s (%s)", list->len ? ", " : "", name,
                                stal_format_count (self->n_skipped[number]).text);
    }
  if (list->len > 0)
    stal_diagnostics_warn_harmless (self->reader.import->diagnostics,
                                    _ ("Packets of these kinds are not read: %s."), list->str);
}

static gboolean
load (StalImport *import, StalSource *source, GError **error)
{
  Importer self = { .reader = { import } };
  gboolean is_resuming = FALSE;
  gboolean goes_on = TRUE;

  for (gsize step = 1; goes_on && (source->cursor < source->end || stal_source_refill (source));
       step++)
    {
      Packet packet;
      self.reader.offset = stal_source_get_offset (source, source->cursor);
      gboolean is_taken = take_packet (source, is_resuming, &packet);
      if (!is_taken)
        {
          stal_perfetto_check (&self.reader, &(StalByteReader){ .failed = !is_resuming });
          source->cursor++;
        }
      else if (packet.data.number == ZLIB_PACKETS || packet.data.number == ZSTD_PACKETS)
        {
          read_compressed (&self, &packet.data);
          step = 0;
        }
      else
        read_packet (&self, &packet);
      is_resuming = !is_taken;
      goes_on = stal_progress_check_step (import->progress, step, error);
    }
  finish (&self.reader);
  report_skipped (&self);
  stal_perfetto_reader_clear (&self.reader);
  stal_array_clear (&self.sequences);
  stal_int_map_clear (&self.sequences_by_id);
  stal_array_clear (&self.inflated);
  return goes_on;
}

/* There is no magic number, and text can start like a packet; but not like several of them. */
static gboolean
sniff (const char *head, gsize length)
{
  StalByteReader reader = { (const guint8 *) head, (const guint8 *) head + length };
  guint evidence = 0;
  Packet packet;

  while (evidence < 3 && stal_byte_reader_has_more (&reader))
    {
      if (stal_read_byte (&reader) != PACKET_KEY)
        return FALSE;
      StalByteReader rest = reader;
      StalByteReader bytes = stal_read_delimited (&reader);
      if (reader.failed)
        {
          /* The first packet may be longer than the head. */
          stal_read_varint (&rest);
          guint64 key = stal_read_varint (&rest);
          return evidence > 0 || key == (ZLIB_PACKETS << 3 | 2) || key == (ZSTD_PACKETS << 3 | 2);
        }
      if (parse_packet (bytes, &packet))
        evidence += packet.data.number || (packet.sequence_id && !g_ascii_isprint (*bytes.cursor));
    }
  return evidence > 0;
}

const StalImporter stal_perfetto_importer = {
  .name = "perfetto",
  .title = N_ ("Perfetto trace"),
  .media_types = "application/x-perfetto-trace;",
  .sniff = sniff,
  .load = load,
};
