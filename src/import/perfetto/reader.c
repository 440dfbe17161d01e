#include "import/perfetto/reader.h"

#include "base/i18n.h"

void
stal_perfetto_reader_clear (StalPerfettoReader *self)
{
  stal_int_map_clear (&self->pids);
  stal_int_map_clear (&self->thread_names);
  stal_int_map_clear (&self->process_names);
  for (gsize i = 0; i < G_N_ELEMENTS (self->snapshots); i++)
    stal_array_clear (&self->snapshots[i]);
  stal_array_clear (&self->interned);
  stal_array_clear (&self->interned_bytes);
  stal_int_map_clear (&self->interned_by_key);
  stal_array_clear (&self->clocks);
  stal_int_map_clear (&self->clocks_by_id);
}

StalProtobufField
stal_perfetto_find (StalByteReader message, guint64 number)
{
  StalProtobufField found = { 0 };

  STAL_PROTOBUF_FOREACH (field, &message)
    if (field.number == number)
      found = field;
  return found;
}

StalStringId
stal_perfetto_intern (StalPerfettoReader *self, StalByteReader text)
{
  if (!stal_byte_reader_has_more (&text))
    return STAL_STRING_EMPTY;
  return stal_string_pool_add (self->import->strings, (const char *) text.cursor,
                               text.end - text.cursor);
}

gboolean
stal_perfetto_check (StalPerfettoReader *self, const StalByteReader *message)
{
  if (message->failed)
    stal_diagnostics_count (self->import->diagnostics,
                            _ ("Packets that are cut off or damaged were skipped"), STAL_PLACE_BYTE,
                            self->offset);
  return !message->failed;
}

/* Clocks. Their sums wrap around, and the result is checked. */

static gboolean
find_offset (const StalPerfettoReader *self, guint64 clock, guint64 stamp, gint64 *offset)
{
  *offset = 0;
  if (clock == self->trace_clock)
    return TRUE;
  if (clock >= STAL_PERFETTO_N_GLOBAL_CLOCKS || self->snapshots[clock].len == 0)
    return FALSE;
  const StalPerfettoSnapshot *snapshots = self->snapshots[clock].data;
  gsize low = 0;
  for (gsize high = self->snapshots[clock].len; high - low > 1;)
    {
      gsize middle = (low + high) / 2;
      *(snapshots[middle].value <= (gint64) stamp ? &low : &high) = middle;
    }
  *offset = snapshots[low].offset;
  return TRUE;
}

static guint64
get_clock_key (const StalPerfettoReader *self, guint64 clock)
{
  return stal_pair (clock < 128 ? self->sequence_id : 0, clock);
}

static StalPerfettoClock
read_clock (StalByteReader entry, guint64 *id)
{
  *id = stal_perfetto_find (entry, 1).value;
  return (StalPerfettoClock){ .value = stal_perfetto_find (entry, 2).value,
                              .unit = MAX (stal_perfetto_find (entry, 4).value, 1),
                              .is_incremental = stal_perfetto_find (entry, 3).value != 0 };
}

/* The moment of @snapshot in the trace's clock, by the best of its clocks that is known. */
static gboolean
place_snapshot (StalPerfettoReader *self, StalByteReader snapshot, guint64 *now)
{
  gboolean is_placed = FALSE;

  STAL_PROTOBUF_FOREACH (field, &snapshot)
    {
      guint64 id;
      gint64 offset;
      StalPerfettoClock clock = read_clock (field.bytes, &id);
      if (field.number != 1 || id == 0 || (is_placed && id != self->trace_clock) ||
          !find_offset (self, id, clock.value * clock.unit, &offset))
        continue;
      *now = clock.value * clock.unit + offset;
      is_placed = TRUE;
    }
  return is_placed;
}

static guint64
choose_trace_clock (StalByteReader snapshot)
{
  guint64 primary = stal_perfetto_find (snapshot, 2).value;
  guint64 chosen = 0;

  STAL_PROTOBUF_FOREACH (field, &snapshot)
    {
      guint64 id = stal_perfetto_find (field.bytes, 1).value;
      if (id != 0 && id == primary)
        return id;
      if (id == STAL_PERFETTO_CLOCK_BOOT || (!chosen && id < STAL_PERFETTO_N_GLOBAL_CLOCKS))
        chosen = id;
    }
  return chosen;
}

void
stal_perfetto_read_snapshot (StalPerfettoReader *self, StalByteReader snapshot)
{
  guint64 now = 0;

  if (!self->trace_clock)
    self->trace_clock = choose_trace_clock (snapshot);
  if (!place_snapshot (self, snapshot, &now))
    return;
  STAL_PROTOBUF_FOREACH (field, &snapshot)
    {
      guint64 id;
      StalPerfettoClock clock = read_clock (field.bytes, &id);
      if (field.number != 1)
        continue;
      gint64 value = (gint64) (clock.value * clock.unit);
      clock.offset = (gint64) (now - value);
      if (id >= STAL_PERFETTO_N_GLOBAL_CLOCKS)
        {
          guint64 key = get_clock_key (self, id);
          if (stal_int_map_get (&self->clocks_by_id, key) == STAL_NONE)
            {
              stal_int_map_set (&self->clocks_by_id, key, self->clocks.len);
              stal_array_push (&self->clocks, clock);
            }
          self->clocks.data[stal_int_map_get (&self->clocks_by_id, key)] = clock;
        }
      else if (self->snapshots[id].len == 0 || stal_array_last (&self->snapshots[id]).value < value)
        stal_array_push (&self->snapshots[id], (StalPerfettoSnapshot){ value, clock.offset });
    }
}

gboolean
stal_perfetto_convert_time (StalPerfettoReader *self, guint64 clock, guint64 stamp, gint64 *time)
{
  guint32 index = clock < STAL_PERFETTO_N_GLOBAL_CLOCKS
                      ? STAL_NONE
                      : stal_int_map_get (&self->clocks_by_id, get_clock_key (self, clock));
  gint64 offset;

  if (!self->trace_clock && clock < STAL_PERFETTO_N_GLOBAL_CLOCKS)
    self->trace_clock = clock;
  if (index != STAL_NONE)
    {
      StalPerfettoClock *own = &self->clocks.data[index];
      if (own->is_incremental)
        stamp = own->value += stamp;
      stamp *= own->unit;
      offset = own->offset;
    }
  else if (!find_offset (self, clock, stamp, &offset))
    {
      stal_diagnostics_count (self->import->diagnostics,
                              _ ("Events on a clock that the trace does not define were skipped"),
                              STAL_PLACE_BYTE, self->offset);
      return FALSE;
    }
  *time = (gint64) (stamp + offset);
  if (*time >= -STAL_TIME_LIMIT && *time <= STAL_TIME_LIMIT)
    return TRUE;
  stal_diagnostics_count (self->import->diagnostics, _ ("Events with no usable time were skipped"),
                          STAL_PLACE_BYTE, self->offset);
  return FALSE;
}

/* Processes and threads */

void
stal_perfetto_set_pid (StalPerfettoReader *self, gint64 tid, gint64 pid)
{
  if (pid > 0 && pid <= G_MAXINT32)
    stal_int_map_set (&self->pids, tid, pid);
}

gint64
stal_perfetto_find_pid (const StalPerfettoReader *self, gint64 tid)
{
  guint32 pid = stal_int_map_get (&self->pids, tid);

  return pid == STAL_NONE ? STAL_NO_NUMBER : (gint64) pid;
}

StalThreadId
stal_perfetto_get_thread (StalPerfettoReader *self, gint64 tid)
{
  StalBuilder *builder = self->import->builder;
  gint64 pid = stal_perfetto_find_pid (self, tid);

  return stal_builder_intern_thread (
      builder, stal_builder_intern_process (builder, pid == STAL_NO_NUMBER ? tid : pid), tid);
}

void
stal_perfetto_read_process_tree (StalPerfettoReader *self, StalByteReader tree)
{
  STAL_PROTOBUF_FOREACH (entry, &tree)
    {
      if (entry.number > 2)
        continue;
      gboolean is_process = entry.number == 1;
      gint64 id = (gint64) stal_perfetto_find (entry.bytes, 1).value;
      stal_perfetto_set_pid (self, id,
                             is_process ? id : (gint64) stal_perfetto_find (entry.bytes, 3).value);
      /* A process goes by the first word of its command line. */
      STAL_PROTOBUF_FOREACH (field, &entry.bytes)
        if (field.number == (is_process ? 3 : 2) && stal_byte_reader_has_more (&field.bytes))
          {
            stal_int_map_set (is_process ? &self->process_names : &self->thread_names, id,
                              stal_perfetto_intern (self, field.bytes));
            break;
          }
    }
  stal_perfetto_check (self, &tree);
}

void
stal_perfetto_name_owners (StalPerfettoReader *self)
{
  StalBuilder *builder = self->import->builder;
  const StalTrace *trace = stal_builder_peek (builder);

  for (StalProcessId id = 0; id < trace->processes.len; id++)
    {
      StalStringId name = stal_int_map_get (&self->process_names, trace->processes.data[id].pid);
      if (name != STAL_NONE)
        stal_builder_set_process_name (builder, id, name);
    }
  for (StalThreadId id = 0; id < trace->threads.len; id++)
    {
      StalStringId name = stal_int_map_get (&self->thread_names, trace->threads.data[id].tid);
      if (name != STAL_NONE)
        stal_builder_set_thread_name (builder, id, name);
    }
}
