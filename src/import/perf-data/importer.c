/* What `perf record` and simpleperf write.
 *
 * The records are read twice. The first pass learns what was mapped where and when. The second
 * turns samples into drafts of stacks, which get their names once all addresses are known. */
#include "base/error.h"
#include "base/i18n.h"
#include "base/paths.h"
#include "base/sort.h"
#include "import/formats.h"
#include "import/perf-data/description.h"
#include "import/perf-data/script.h"
#include "import/perf-data/stacks.h"
#include "import/perf/events.h"
#include "import/perf/switches.h"

#include <errno.h>
#include <unistd.h>

/* `perf record --off-cpu` gives the waits that it added up a time from here on. */
#define FIRST_SUMMED_TIME (-((gint64) 1 << 32))
#define MISC_SWITCH_OUT_PREEMPT (1 << 14)
#define FORMAT_LOST (1 << 4)

/* What the reader has worked out about one attribute. */
typedef struct
{
  StalMeasureId measure; /* STAL_NONE until it has a sample */
  const StalTracepoint *tracepoint;
  StalSchedKind scheduling;
  const StalTraceField *tid; /* these three are of the scheduler's tracepoints */
  const StalTraceField *next_tid;
  const StalTraceField *state;
} Event;

typedef struct
{
  gint64 time;
  gint64 weight;
  StalThreadId thread;
  StalStackId draft;
  StalMeasureId measure;
  StalCore core;
} HeldSample;

typedef struct
{
  StalImport *import;
  StalPerfFile *file;
  StalPerfProcesses *processes;
  StalPerfStacks *stacks;
  StalPerfEvents *measures;
  StalPerfThreads threads;
  StalIntMap threads_by_ids;
  StalHitTables *hits;
  STAL_ARRAY (Event) events;

  gint64 now; /* the time of the last record that had one; without times, a count of the records */
  gboolean has_hardware_trace;
  gboolean has_scheduling;
  guint64 n_lost;      /* by the kernel's reports as they came */
  guint64 n_lost_sums; /* by the sums that newer versions of perf add, which repeat those */
  /* Call chains that the kernel wrote after their sample, by thread and cookie. */
  StalIntMap deferred_by_cookie;
  GPtrArray *deferred;
  StalIntMap counters_by_id;
  StalNumbers counters; /* the last value of each */

  STAL_ARRAY (HeldSample) samples;
  STAL_ARRAY (StalSchedEvent) scheduling; /* with drafts for backtraces */
  gint64 last_time;
} Reader;

/* The moment at which a record is taken to have happened, which orders samples among mappings. */
static gint64
advance (Reader *self, gint64 time)
{
  if (time > 0)
    return self->now = time;
  if (self->file->attrs.len > 0 && !(self->file->attrs.data->sample_type & PERF_SAMPLE_TIME))
    return ++self->now;
  return time == 0 ? 0 : self->now;
}

static void
keep_deferred_chain (Reader *self, const StalPerfRecord *record, gint64 tid)
{
  StalFields body = record->body;
  guint64 cookie = stal_fields_u64 (&body);
  StalFields chain = stal_fields_take_array (&body, stal_fields_u64 (&body), sizeof (guint64));

  stal_int_map_set (&self->deferred_by_cookie, stal_hash_mix (tid, cookie), self->deferred->len);
  g_ptr_array_add (self->deferred, g_bytes_new (chain.at, chain.left));
}

static void
survey_record (const StalPerfRecord *record, gpointer data)
{
  Reader *self = data;
  StalFields body = record->body;
  StalPerfSample sample = { .time = STAL_NO_TIME };

  /* Where other records have times of their own, the samples need not be looked at yet. */
  if (record->type == PERF_RECORD_SAMPLE &&
      (self->file->attrs.len == 0 || (self->file->attrs.data->has_sample_ids &&
                                      self->file->attrs.data->sample_type & PERF_SAMPLE_TIME)))
    return;
  if (record->type == PERF_RECORD_SAMPLE)
    stal_perf_file_read_sample (self->file, record, &sample);
  else if (record->type < STAL_RECORD_ATTR)
    sample = stal_perf_file_read_trailer (self->file, record);
  stal_perf_processes_read_record (self->processes, record, advance (self, sample.time));
  self->has_hardware_trace |= record->type == STAL_RECORD_AUXTRACE;
  self->has_scheduling |=
      record->type == PERF_RECORD_SWITCH || record->type == PERF_RECORD_SWITCH_CPU_WIDE;
  if (record->type == PERF_RECORD_LOST)
    {
      stal_fields_u64 (&body); /* the event's id */
      self->n_lost += stal_fields_u64 (&body);
    }
  else if (record->type == PERF_RECORD_LOST_SAMPLES)
    self->n_lost_sums += stal_fields_u64 (&body);
  else if (record->type == STAL_RECORD_CALLCHAIN_DEFERRED)
    keep_deferred_chain (self, record, sample.tid);
}

static void
describe_events (Reader *self)
{
  StalTracepoints tracepoints = stal_tracepoints_read (self->file);

  stal_perf_name_events (self->file, &tracepoints);
  self->hits = stal_hit_tables_new (self->file, tracepoints);
  STAL_ARRAY_FOREACH (attr, &self->file->attrs)
    {
      Event event = { STAL_NONE, stal_tracepoints_find (&tracepoints, attr) };
      const char *name = event.tracepoint ? event.tracepoint->name : attr->name;

      if (g_str_equal (name, "sched:sched_switch"))
        event.scheduling = STAL_SCHED_SWITCH;
      else if (g_str_equal (name, "sched:sched_waking") ||
               g_str_has_prefix (name, "sched:sched_wakeup"))
        event.scheduling = STAL_SCHED_WAKEUP;
      else if (g_str_equal (name, "sched:sched_process_fork"))
        event.scheduling = STAL_SCHED_FORK;
      event.tid = stal_tracepoint_find_field (
          event.tracepoint, event.scheduling == STAL_SCHED_SWITCH ? "prev_pid" : "pid");
      event.next_tid = stal_tracepoint_find_field (
          event.tracepoint, event.scheduling == STAL_SCHED_FORK ? "child_pid" : "next_pid");
      event.state = stal_tracepoint_find_field (event.tracepoint, "prev_state");
      self->has_scheduling |= event.scheduling == STAL_SCHED_SWITCH;
      stal_array_push (&self->events, event);
    }
}

static StalTextSpan
span_of (const char *text)
{
  return (StalTextSpan){ text, text + strlen (text) };
}

static StalThreadId
intern_thread (Reader *self, gint64 pid, gint64 tid)
{
  guint64 key = stal_pair (pid, tid);
  StalThreadId thread = stal_int_map_get (&self->threads_by_ids, key);

  if (thread != STAL_NONE)
    return thread;
  const char *name = stal_string_pool_get (self->import->strings,
                                           stal_perf_processes_get_name (self->processes, tid));
  thread = stal_perf_threads_intern (&self->threads, pid, tid,
                                     span_of (*name || tid != 0 ? name : "swapper"));
  /* A process is named after its main thread, which need not have a sample. */
  if (stal_perf_processes_get_name (self->processes, pid) != STAL_STRING_EMPTY)
    stal_builder_set_process_name (self->import->builder,
                                   stal_builder_intern_process (self->import->builder, pid),
                                   stal_perf_processes_get_name (self->processes, pid));
  stal_int_map_set (&self->threads_by_ids, key, thread);
  return thread;
}

static void
hold_sample (Reader *self, HeldSample sample, guint32 attr)
{
  Event *event = &self->events.data[attr];

  if (event->measure == STAL_NONE)
    event->measure =
        stal_perf_events_intern (self->measures, span_of (self->file->attrs.data[attr].name), TRUE);
  sample.measure = event->measure;
  stal_array_push (&self->samples, sample);
}

/* A sample of a group carries the running count of each member, which weighs what it has grown by.
 */
static void
hold_counts (Reader *self, HeldSample held, const StalPerfSample *sample)
{
  const StalPerfAttr *attr = &self->file->attrs.data[sample->attr];
  gboolean is_group = attr->read_format & PERF_FORMAT_GROUP;
  StalFields counts = sample->counts;
  gsize times_size = sizeof (guint64) *
                     __builtin_popcountll (attr->read_format & (PERF_FORMAT_TOTAL_TIME_ENABLED |
                                                                PERF_FORMAT_TOTAL_TIME_RUNNING));

  stal_fields_take (&counts, is_group ? sizeof (guint64) + times_size : 0);
  while (counts.left > 0)
    {
      guint64 count = stal_fields_u64 (&counts);
      stal_fields_take (&counts, is_group ? 0 : times_size);
      guint64 id = stal_fields_u64 (&counts);
      stal_fields_take (&counts, attr->read_format & FORMAT_LOST ? sizeof (guint64) : 0);

      guint32 member = stal_int_map_get (&self->file->attrs_by_id, id);
      guint64 key = stal_hash_mix (id, attr->inherits ? sample->tid : 0);
      if (stal_int_map_get (&self->counters_by_id, key) == STAL_NONE)
        {
          stal_int_map_set (&self->counters_by_id, key, self->counters.len);
          stal_array_push (&self->counters, 0);
        }
      gint64 *last = &self->counters.data[stal_int_map_get (&self->counters_by_id, key)];
      held.weight = (gint64) (count - (guint64) *last);
      *last = (gint64) count;
      if (member != STAL_NONE && held.weight > 0)
        hold_sample (self, held, member);
    }
}

/* The lowest byte has the letters that ps shows. With none of them set, the thread could still run.
 */
static StalThreadState
decode_state (gint64 state)
{
  const gint64 uninterruptible = 0x02, dead_or_zombie = 0x30;

  return (state & 0xff) == 0       ? STAL_THREAD_PREEMPTED
         : state & dead_or_zombie  ? STAL_THREAD_EXITED
         : state & uninterruptible ? STAL_THREAD_UNINTERRUPTIBLE
                                   : STAL_THREAD_BLOCKED;
}

/* The third byte of every tracepoint's data has the kernel's flags. */
static gboolean
is_in_interrupt (StalFields raw)
{
  const guint8 hard_or_soft_interrupt = 0x08 | 0x10;

  return raw.left > 2 && raw.at[2] & hard_or_soft_interrupt;
}

static void
hold_scheduling (Reader *self, const HeldSample *held, const StalPerfSample *sample)
{
  const Event *event = &self->events.data[sample->attr];
  StalSchedEvent found = {
    event->scheduling,
    { sample->tid > 0 ? held->thread : STAL_NONE, held->time,
      decode_state (stal_trace_field_get_number (event->state, sample->raw)), held->core,
      held->draft },
    stal_trace_field_get_number (event->tid, sample->raw),
    stal_trace_field_get_number (event->next_tid, sample->raw),
    event->tracepoint && is_in_interrupt (sample->raw),
  };

  if (found.tid == STAL_NO_NUMBER && found.kind == STAL_SCHED_WAKEUP)
    found.kind = STAL_SCHED_SAMPLE;
  stal_array_push (&self->scheduling, found);
}

/* A chain whose user part was deferred ends in a mark and a cookie. */
static StalFields
take_deferred_chain (const Reader *self, StalPerfSample *sample)
{
  const guint64 mark = (guint64) -640;
  StalFields end = sample->callchain;
  StalFields chain = { .swaps = end.swaps };

  stal_fields_take (&end, end.left - 2 * sizeof mark);
  if (stal_fields_u64 (&end) != mark)
    return chain;
  sample->callchain.left -= 2 * sizeof mark;
  guint32 position = stal_int_map_get (&self->deferred_by_cookie,
                                       stal_hash_mix (sample->tid, stal_fields_u64 (&end)));
  if (position != STAL_NONE)
    chain.at = g_bytes_get_data (self->deferred->pdata[position], &chain.left);
  return chain;
}

static void
read_sample (Reader *self, const StalPerfRecord *record)
{
  StalPerfSample sample;

  if (!stal_perf_file_read_sample (self->file, record, &sample))
    {
      stal_diagnostics_count (self->import->diagnostics,
                              _ ("Samples that could not be read were skipped"), STAL_PLACE_BYTE,
                              record->offset);
      return;
    }
  const StalPerfAttr *attr = &self->file->attrs.data[sample.attr];
  const Event *event = &self->events.data[sample.attr];
  HeldSample held = { sample.time, (gint64) MIN (sample.period, G_MAXINT64),
                      intern_thread (self, sample.pid, sample.tid),
                      .core = stal_core_from_number (sample.cpu) };

  if (event->tracepoint)
    stal_hit_tables_add (self->hits, event->tracepoint, &sample);
  self->last_time = MAX (self->last_time, sample.time);
  sample.time = advance (self, sample.time);
  StalFields deferred = take_deferred_chain (self, &sample);
  held.draft = stal_perf_stacks_add (self->stacks, &sample, record->misc, deferred);
  if (attr->sample_type & PERF_SAMPLE_READ && attr->read_format & PERF_FORMAT_ID)
    hold_counts (self, held, &sample);
  else
    hold_sample (self, held, sample.attr);
  if (self->has_scheduling)
    hold_scheduling (self, &held, &sample);
}

static void
read_scheduling_record (Reader *self, const StalPerfRecord *record, StalPerfSample trailer)
{
  StalSchedEvent event = { STAL_SCHED_SWITCH_RECORD,
                           { STAL_NONE, trailer.time, STAL_THREAD_RUNNING,
                             stal_core_from_number (trailer.cpu) } };
  StalFields body = record->body;

  if (record->type == PERF_RECORD_FORK)
    {
      stal_fields_take (&body, 2 * sizeof (guint32)); /* the two pids */
      event.kind = STAL_SCHED_FORK_RECORD;
      event.next_tid = (gint32) stal_fields_u32 (&body);
      event.tid = (gint32) stal_fields_u32 (&body);
      /* perf makes up forks, without a time, for the threads that it attaches to. */
      if (trailer.time > 0)
        stal_array_push (&self->scheduling, event);
      return;
    }
  if (record->type == PERF_RECORD_LOST)
    event.kind = STAL_SCHED_LOSS;
  else if (record->type == PERF_RECORD_EXIT)
    {
      event.kind = STAL_SCHED_EXIT_RECORD;
      event.change.state = STAL_THREAD_EXITED;
      trailer.pid = (gint32) stal_fields_u32 (&body);
      stal_fields_u32 (&body);
      trailer.tid = (gint32) stal_fields_u32 (&body);
    }
  else if (record->type != PERF_RECORD_SWITCH && record->type != PERF_RECORD_SWITCH_CPU_WIDE)
    return;
  else if (record->misc & PERF_RECORD_MISC_SWITCH_OUT)
    event.change.state =
        record->misc & MISC_SWITCH_OUT_PREEMPT ? STAL_THREAD_PREEMPTED : STAL_THREAD_BLOCKED;
  /* Thread 0 is the idle loop of every core, and -1 is a thread that is gone. */
  event.tid = trailer.tid;
  if (trailer.tid > 0 && event.kind != STAL_SCHED_LOSS)
    event.change.thread = intern_thread (self, trailer.pid, trailer.tid);
  stal_array_push (&self->scheduling, event);
}

static void
read_record (const StalPerfRecord *record, gpointer data)
{
  Reader *self = data;
  StalPerfSample trailer = { .time = STAL_NO_TIME };

  if (record->type == PERF_RECORD_SAMPLE)
    {
      read_sample (self, record);
      return;
    }
  if (record->type < STAL_RECORD_ATTR)
    trailer = stal_perf_file_read_trailer (self->file, record);
  advance (self, trailer.time);
  if (self->has_scheduling)
    read_scheduling_record (self, record, trailer);
}

static gboolean
add_samples (Reader *self, GError **error)
{
  StalBuilder *builder = self->import->builder;
  gboolean has_sums = FALSE;

  for (gsize i = 0; i < self->samples.len; i++)
    {
      const HeldSample *held = &self->samples.data[i];
      gboolean is_sum = held->time < 0 && held->time >= FIRST_SUMMED_TIME;
      StalSample sample = { held->thread, is_sum ? self->last_time : held->time,
                            .backtrace = stal_perf_stacks_get_backtrace (self->stacks, held->draft),
                            held->core };

      if (!stal_progress_check_step (self->import->progress, i, error))
        return FALSE;
      has_sums |= is_sum;
      stal_builder_add_sample (builder, &sample, held->measure, held->weight);
    }
  if (has_sums)
    stal_perf_events_remark_on_sums (self->measures);
  return TRUE;
}

/* simpleperf keeps no formats of tracepoints. Its sched_switch gives only a stack, which goes to
 * the record of the same switch. */
static void
pass_on_stack (StalSchedEvent *event, StalIntMap *by_thread)
{
  StalSwitch *change = &event->change;

  if (event->kind == STAL_SCHED_SWITCH && event->tid == STAL_NO_NUMBER)
    {
      event->kind = STAL_SCHED_SAMPLE;
      stal_int_map_set (by_thread, change->thread, change->backtrace);
    }
  else if (event->kind == STAL_SCHED_SWITCH_RECORD &&
           stal_int_map_get (by_thread, change->thread) != STAL_NONE)
    {
      if (change->state != STAL_THREAD_RUNNING)
        change->backtrace = stal_int_map_get (by_thread, change->thread);
      stal_int_map_set (by_thread, change->thread, STAL_BACKTRACE_EMPTY);
    }
}

static void
add_scheduling (Reader *self)
{
  StalPerfSwitches *switches = stal_perf_switches_new (&self->threads);
  g_auto (StalNumbers) times = { 0 };
  g_auto (StalIntMap) stacks_by_thread = { 0 };

  STAL_ARRAY_FOREACH (event, &self->events)
    if (event->scheduling == STAL_SCHED_WAKEUP)
      stal_perf_switches_expect_wakeups (switches);
  STAL_ARRAY_FOREACH (event, &self->scheduling)
    stal_array_push (&times, event->change.time);
  g_autofree guint32 *order = stal_sort_order (
      times.data, times.len, stal_progress_get_cancellable (self->import->progress));
  for (gsize i = 0; i < self->scheduling.len; i++)
    {
      StalSchedEvent *event = &self->scheduling.data[order[i]];
      event->change.backtrace =
          stal_perf_stacks_get_backtrace (self->stacks, event->change.backtrace);
      pass_on_stack (event, &stacks_by_thread);
      stal_perf_switches_add (switches, event);
    }
  stal_perf_switches_finish (switches, NULL, NULL);
}

static gboolean
read_samples (Reader *self, GError **error)
{
  StalImport *import = self->import;
  guint64 n_lost = MIN (MAX (self->n_lost, self->n_lost_sums), G_MAXINT64);

  if (n_lost > 0)
    stal_diagnostics_warn (import->diagnostics,
                           _ ("Totals are too low, since perf lost samples (%s). Record with a "
                              "lower -F or a larger -m."),
                           stal_format_count ((gint64) n_lost).text);
  stal_perf_processes_replay (self->processes);
  describe_events (self);
  stal_perf_describe_recording (self->file);
  g_autoptr (StalPerfStacks) stacks = self->stacks =
      stal_perf_stacks_new (self->file, self->processes);
  self->now = 0;
  gboolean is_read = stal_perf_file_visit (self->file, read_record, self, error) &&
                     stal_perf_stacks_name (stacks, error) && add_samples (self, error);
  if (is_read && self->has_scheduling)
    add_scheduling (self);
  stal_hit_tables_finish (self->hits, import->builder);
  return is_read;
}

/* TRUE if perf has decoded the hardware trace, which brings the ordinary samples too. */
static gboolean
decode_hardware_trace (Reader *self)
{
  StalImport *import = self->import;
  g_autofree char *perf = g_find_program_in_path ("perf");
  g_autoptr (GError) fault = NULL;

  if (perf && stal_perf_script_load (import, perf, self->file->fd, &fault) &&
      !stal_builder_is_empty (import->builder))
    return TRUE;
  if (!perf)
    stal_diagnostics_warn (
        import->diagnostics,
        _ ("Decoding the hardware trace needs perf, which is not installed. Install the package "
           "“linux-perf” (Debian), “linux-tools-generic” (Ubuntu) or “perf”."));
  else
    stal_diagnostics_warn (import->diagnostics, _ ("perf did not decode the hardware trace. %s"),
                           fault ? fault->message : "");
  return !stal_builder_is_empty (import->builder);
}

static gboolean
read_recording (StalImport *import, StalPerfFile *file, GError **error)
{
  g_autoptr (StalPerfProcesses) processes = stal_perf_processes_new (file);
  g_autoptr (GPtrArray) deferred = g_ptr_array_new_with_free_func ((GDestroyNotify) g_bytes_unref);
  Reader self = { import,
                  file,
                  processes,
                  .measures = stal_perf_events_new (import),
                  { import },
                  .deferred = deferred,
                  .last_time = STAL_NO_TIME };

  stal_progress_add_total (import->progress, file->size);
  gboolean is_read =
      stal_perf_file_visit (file, survey_record, &self, error) &&
      ((self.has_hardware_trace && decode_hardware_trace (&self)) || read_samples (&self, error));
  stal_perf_events_free (self.measures);
  stal_perf_threads_clear (&self.threads);
  stal_int_map_clear (&self.threads_by_ids);
  stal_int_map_clear (&self.deferred_by_cookie);
  stal_int_map_clear (&self.counters_by_id);
  stal_array_clear (&self.counters);
  stal_array_clear (&self.events);
  stal_array_clear (&self.samples);
  stal_array_clear (&self.scheduling);
  return is_read;
}

static gboolean
copy_source (StalSource *source, int fd)
{
  while (source->cursor < source->end || stal_source_refill (source))
    {
      gssize count = write (fd, source->cursor, source->end - source->cursor);
      if (count >= 0)
        source->cursor += count;
      else if (errno != EINTR)
        return FALSE;
    }
  return TRUE;
}

/* What is compressed or piped can be read only once, so it goes into a file without a name. */
static int
spool (StalSource *source, GError **error)
{
  int fd = stal_open_nameless_file ();

  if (fd >= 0 && copy_source (source, fd))
    return fd;
  g_set_error (error, STAL_ERROR, STAL_ERROR_UNREADABLE,
               _ ("The recording cannot be unpacked into %s: %s. Set TMPDIR to another folder."),
               g_get_tmp_dir (), g_strerror (errno));
  if (fd >= 0)
    close (fd);
  return -1;
}

static gboolean
load (StalImport *import, StalSource *source, GError **error)
{
  g_auto (StalPerfFile) file = { 0 };
  int fd = stal_source_dup_file (source);

  if ((fd < 0 && (fd = spool (source, error)) < 0) ||
      !stal_perf_file_open (&file, import, fd, error))
    return FALSE;
  if (file.features[STAL_FEATURE_DIR_FORMAT])
    g_set_error (error, STAL_ERROR, STAL_ERROR_UNSUPPORTED,
                 _ ("This file is one part of a folder made by “perf record --threads”. Open the "
                    "whole with “perf script -i FOLDER -F +pid | stalactite -”."));
  else if (file.features[STAL_FEATURE_STAT])
    g_set_error (
        error, STAL_ERROR, STAL_ERROR_UNSUPPORTED,
        _ ("This file holds the counts of “perf stat”, and no samples. Use “perf record”."));
  else
    return read_recording (import, &file, error);
  return FALSE;
}

static gboolean
sniff (const char *head, gsize length)
{
  return g_str_has_prefix (head, "PERFILE2") || g_str_has_prefix (head, "2ELIFREP");
}

const StalImporter stal_perf_data_importer = {
  .name = "perf-data",
  .title = N_ ("perf recording"),
  .media_types = "application/x-perf-data;",
  .recorder = STAL_RECORDER_PERF,
  .finds_symbols = TRUE,
  .sniff = sniff,
  .load = load,
};
