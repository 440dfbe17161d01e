#include "import/perfetto/ftrace.h"

#include "base/i18n.h"
#include "import/ftrace/events.h"

/* The flags of an event that came in a hard or a soft interrupt. */
#define IN_INTERRUPT 0x18
/* No message here has a field of interest above this. */
#define N_FIELDS 13

/* The fields of a bundle. */
enum
{
  CPU = 1,
  EVENT = 2,
  LOST_EVENTS = 3,
  COMPACT_SCHED = 4,
  FTRACE_TIME = 6,
  BOOT_TIME = 7,
};

/* The fields of an event. */
enum
{
  TIME = 1,
  TID = 2,
  PRINT = 3,
  SCHED_SWITCH = 4,
  COMMON_FLAGS = 5,
  CPU_FREQUENCY = 11,
  SCHED_WAKEUP = 17,
  SCHED_WAKING = 20,
  TASK_NEWTASK = 235,
  TASK_RENAME = 236,
  KERNEL_ATRACE = 331,
  DISPLAY_ATRACE = 348,
};

/* The columns of compact scheduling. */
enum
{
  SWITCH_TIMES = 1,
  SWITCH_STATES = 2,
  SWITCH_TIDS = 3,
  NAMES = 5,
  SWITCH_NAMES = 6,
  WAKING_TIMES = 7,
  WAKING_TIDS = 8,
  WAKING_FLAGS = 12,
};

typedef struct StalPerfettoFtrace
{
  StalPerfettoReader *reader;
  StalFtrace *events;
  StalIntMap seen_cores;
  STAL_ARRAY (StalPerfettoSnapshot) to_boot; /* if the tracer has another clock; ascending */
  gint64 n_skipped;

  /* Of the current bundle. */
  StalCore core;
  gint64 first_time;
  StalIds names;
} Bundles;

/* A message's fields by number. Those that it lacks are zero or empty. */
typedef struct
{
  guint64 values[N_FIELDS];
  StalByteReader bytes[N_FIELDS];
} Fields;

static gboolean
read_fields (Bundles *self, StalByteReader message, Fields *fields)
{
  *fields = (Fields){ 0 };
  STAL_PROTOBUF_FOREACH (field, &message)
    if (field.number < N_FIELDS)
      {
        fields->values[field.number] = field.value;
        fields->bytes[field.number] = field.bytes;
      }
  return stal_perfetto_check (self->reader, &message);
}

static StalFtraceContext
make_context (Bundles *self, guint64 time, gint32 tid)
{
  self->first_time = MIN (self->first_time, (gint64) time);
  return (StalFtraceContext){ (gint64) time, self->core, tid };
}

static void
name_thread (Bundles *self, guint64 tid, StalByteReader name)
{
  stal_ftrace_name_thread (self->events, (gint32) tid, stal_perfetto_intern (self->reader, name));
}

/* Drivers write atrace's events as tracepoints of their own. */
static void
add_driver_atrace (Bundles *self, StalFtraceContext context, char phase, guint64 pid,
                   StalByteReader text, guint64 value)
{
  StalStringId name = stal_perfetto_intern (self->reader, text);

  /* The process of a slice is that of the thread, whatever the driver says. */
  stal_ftrace_add_atrace (self->events, context,
                          (StalAtraceEvent){ phase, phase == 'B' ? 0 : (gint32) pid, name, name,
                                             (double) (gint64) value, (gint64) value });
}

static void
read_payload (Bundles *self, StalFtraceContext context, guint64 flags, StalProtobufField payload)
{
  Fields fields;
  const guint64 *values = fields.values;
  const StalByteReader *bytes = fields.bytes;

  if (!read_fields (self, payload.bytes, &fields))
    return;
  switch (payload.number)
    {
    case PRINT:
      stal_ftrace_add_marker (
          self->events, context,
          (StalTextSpan){ (const char *) bytes[2].cursor, (const char *) bytes[2].end });
      break;
    case SCHED_SWITCH: /* the name, tid, priority and state of one thread; the next one's follow */
      context.tid = (gint32) values[2];
      name_thread (self, values[2], bytes[1]);
      name_thread (self, values[6], bytes[5]);
      stal_ftrace_add_raw_switch (self->events, context, values[4], (gint32) values[6]);
      break;
    case SCHED_WAKEUP:
    case SCHED_WAKING: /* name, tid */
      name_thread (self, values[2], bytes[1]);
      stal_ftrace_add_wakeup (self->events, context, (gint32) values[2], flags & IN_INTERRUPT);
      break;
    case CPU_FREQUENCY:
      stal_ftrace_add_frequency (self->events, context.time, values[2], values[1]);
      break;
    case TASK_NEWTASK: /* tid, name, flags */
      stal_ftrace_add_fork (self->events, context, (gint32) values[1], values[3]);
      break;
    case TASK_RENAME: /* tid, old name, new name */
      name_thread (self, values[1], bytes[3]);
      break;
    case KERNEL_ATRACE: /* a bit for the phase, name, pid, value */
      add_driver_atrace (self, context, "\0BE\0C\0\0"[values[1] & 7], values[3], bytes[2],
                         values[4]);
      break;
    case DISPLAY_ATRACE: /* pid, two older fields, name, phase, value */
      add_driver_atrace (self, context, (char) values[5], values[1], bytes[4], values[6]);
      break;
    default:
      self->n_skipped++;
    }
}

static void
read_event (Bundles *self, StalByteReader event)
{
  StalProtobufField payload = { 0 };
  guint64 values[COMMON_FLAGS + 1] = { 0 };

  STAL_PROTOBUF_FOREACH (field, &event)
    if (field.is_delimited)
      payload = field;
    else if (field.number < G_N_ELEMENTS (values))
      values[field.number] = field.value;
  if (stal_perfetto_check (self->reader, &event))
    read_payload (self, make_context (self, values[TIME], (gint32) values[TID] & G_MAXINT32),
                  values[COMMON_FLAGS], payload);
}

/* Each time is counted from the one before. The thread that ran is not stored. */
static void
read_compact (Bundles *self, StalByteReader message)
{
  Fields fields;
  StalByteReader *columns = fields.bytes;

  if (!read_fields (self, message, &fields))
    return;
  self->names.len = 0;
  STAL_PROTOBUF_FOREACH (field, &message)
    if (field.number == NAMES)
      stal_array_push (&self->names, stal_perfetto_intern (self->reader, field.bytes));

  for (guint64 time = 0; stal_byte_reader_has_more (&columns[SWITCH_TIMES]);)
    {
      time += stal_read_varint (&columns[SWITCH_TIMES]);
      guint64 state = stal_read_varint (&columns[SWITCH_STATES]);
      gint32 tid = (gint32) stal_read_varint (&columns[SWITCH_TIDS]);
      guint64 name = stal_read_varint (&columns[SWITCH_NAMES]);
      message.failed = columns[SWITCH_TIMES].failed || columns[SWITCH_STATES].failed ||
                       columns[SWITCH_TIDS].failed;
      if (!stal_perfetto_check (self->reader, &message))
        return;
      if (name < self->names.len && !columns[SWITCH_NAMES].failed)
        stal_ftrace_name_thread (self->events, tid, self->names.data[name]);
      stal_ftrace_add_raw_switch (self->events, make_context (self, time, STAL_FTRACE_CURRENT),
                                  state, tid);
    }
  for (guint64 time = 0; stal_byte_reader_has_more (&columns[WAKING_TIMES]);)
    {
      time += stal_read_varint (&columns[WAKING_TIMES]);
      gint32 tid = (gint32) stal_read_varint (&columns[WAKING_TIDS]);
      message.failed = columns[WAKING_TIMES].failed || columns[WAKING_TIDS].failed;
      if (!stal_perfetto_check (self->reader, &message))
        return;
      /* Older recorders store no flags. */
      stal_ftrace_add_wakeup (self->events, make_context (self, time, STAL_FTRACE_CURRENT), tid,
                              stal_read_varint (&columns[WAKING_FLAGS]) & IN_INTERRUPT);
    }
}

static void
add_snapshot (Bundles *self, guint64 time, guint64 boot_time)
{
  if (time > 0 && time <= STAL_TIME_LIMIT && boot_time > 0 && boot_time <= STAL_TIME_LIMIT &&
      (self->to_boot.len == 0 || (gint64) time > stal_array_last (&self->to_boot).value))
    stal_array_push (&self->to_boot,
                     (StalPerfettoSnapshot){ (gint64) time, (gint64) boot_time - (gint64) time });
}

void
stal_perfetto_read_ftrace (StalPerfettoReader *reader, StalByteReader bundle)
{
  Fields fields;

  if (!reader->ftrace)
    {
      reader->ftrace = g_new (Bundles, 1);
      *reader->ftrace = (Bundles){ reader, stal_ftrace_new (reader->import) };
    }
  Bundles *self = reader->ftrace;
  if (!read_fields (self, bundle, &fields))
    return;
  self->core = stal_core_from_number ((gint64) fields.values[CPU]);
  self->first_time = G_MAXINT64;
  add_snapshot (self, fields.values[FTRACE_TIME], fields.values[BOOT_TIME]);
  STAL_PROTOBUF_FOREACH (field, &bundle)
    if (field.number == EVENT)
      read_event (self, field.bytes);
    else if (field.number == COMPACT_SCHED)
      read_compact (self, field.bytes);

  /* What a core lost before its first bundle is no part of the trace. */
  if (fields.values[LOST_EVENTS] && stal_int_map_get (&self->seen_cores, self->core) != STAL_NONE)
    {
      stal_diagnostics_count (reader->import->diagnostics,
                              _ ("The kernel lost events, as its buffer was full"), STAL_PLACE_BYTE,
                              reader->offset);
      if (self->first_time > 0 && self->first_time <= STAL_TIME_LIMIT)
        stal_ftrace_add_loss (self->events,
                              (StalFtraceContext){ self->first_time - 1, self->core });
    }
  stal_int_map_set (&self->seen_cores, self->core, TRUE);
}

static gboolean
convert_time (gpointer data, gint64 *time)
{
  Bundles *self = data;
  const StalPerfettoSnapshot *to_boot = self->to_boot.data;

  if (to_boot)
    *time +=
        to_boot[STAL_LOWER_BOUND (i, 1, self->to_boot.len, to_boot[i].value <= *time) - 1].offset;
  return stal_perfetto_convert_time (self->reader, STAL_PERFETTO_CLOCK_BOOT, *time, time);
}

/* The process tree knows best which process a thread is in. */
static void
share_processes (Bundles *self)
{
  const StalIntMap *pids = &self->reader->pids;

  for (gsize i = 0; i < pids->capacity; i++)
    if (pids->slots[i].value != STAL_NONE)
      stal_ftrace_set_process (self->events, (gint32) pids->slots[i].key,
                               (gint32) pids->slots[i].value);
}

void
stal_perfetto_finish_ftrace (StalPerfettoReader *reader)
{
  g_autofree Bundles *self = g_steal_pointer (&reader->ftrace);

  if (!self)
    return;
  share_processes (self);
  /* If the load was stopped, the builder finds that out again. */
  stal_ftrace_finish (self->events, convert_time, self, NULL);
  STAL_ARRAY_FOREACH (thread, &stal_builder_peek (reader->import->builder)->threads)
    if (thread->tid > 0 && stal_perfetto_find_pid (reader, thread->tid) == STAL_NO_NUMBER)
      stal_perfetto_set_pid (
          reader, thread->tid,
          stal_builder_peek (reader->import->builder)->processes.data[thread->process].pid);
  if (self->n_skipped > 0)
    stal_diagnostics_warn_harmless (
        stal_builder_get_remarks (reader->import->builder),
        _ ("Kernel events other than scheduling, atrace and core frequencies are not shown (%s)."),
        stal_format_count (self->n_skipped).text);
  stal_ftrace_free (self->events);
  stal_int_map_clear (&self->seen_cores);
  stal_array_clear (&self->to_boot);
  stal_array_clear (&self->names);
}
