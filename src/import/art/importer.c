/* Android's method traces: an entry and an exit for each call, with the time on one or two clocks.
 *
 * The regular form lists its threads and methods as text, before the records. The streaming form
 * has them between the records, and says only at its end which clocks it used. */
#include "base/error.h"
#include "base/i18n.h"
#include "import/functions.h"
#include "io/line-scanner.h"

#define MAGIC "SLOW"
#define HEADER_SIZE 16
#define STREAMING 0xf0
#define NEWEST_VERSION 3
#define ACTION_BITS 3
#define NS_PER_US 1000

enum
{
  STREAMED_METHOD = 1,
  STREAMED_THREAD,
  STREAMED_SUMMARY,
};

typedef struct
{
  guint32 method; /* with the action in its low bits: 0 enters, and the others leave */
  guint32 times[2];
  guint16 thread;
} Record;

typedef struct
{
  StalImport *import;
  StalSource *source;
  guint version;
  gsize record_size;
  gboolean has_cpu_clock;
  gboolean has_wall_clock;
  gboolean has_summary;
  gboolean has_overflowed;
  gint64 pid;
  StalIntMap methods;      /* StalFunctionIds */
  StalIntMap thread_names; /* StalStringIds */
  STAL_ARRAY (Record) records;
} Reader;

/* The next @length bytes, which last until the next call; NULL if the input ends first. */
static const char *
take (Reader *self, gsize length)
{
  StalSource *source = self->source;

  while ((gsize) (source->end - source->cursor) < length)
    if (!stal_source_refill (source))
      return NULL;
  source->cursor += length;
  return source->cursor - length;
}

static guint32
get_number (const char *bytes, gsize length)
{
  guint32 number = 0;

  memcpy (&number, bytes, length);
  return GUINT32_FROM_LE (number);
}

/* The text */

static GStrv
split (StalTextSpan line)
{
  g_autofree char *text = g_strndup (line.start, stal_span_length (line));

  return g_strsplit (g_strchomp (text), "\t", 6);
}

/* An id, a class, a name, a signature and a file. Overloads count as one function. */
static void
read_method (Reader *self, StalTextSpan line)
{
  StalImport *import = self->import;
  g_auto (GStrv) fields = split (line);
  guint n_fields = g_strv_length (fields);

  if (n_fields < 3)
    return;
  g_autofree char *name = g_strconcat (g_strdelimit (fields[1], "/", '.'), ".", fields[2], NULL);
  StalFunctionId function =
      stal_import_function (import, stal_import_intern (import, name), STAL_NONE, 0);
  if (n_fields > 4)
    stal_builder_set_function_source (import->builder, function,
                                      stal_import_intern (import, fields[4]));
  stal_int_map_set (&self->methods, g_ascii_strtoull (fields[0], NULL, 16), function);
}

static void
read_thread (Reader *self, StalTextSpan line)
{
  g_auto (GStrv) fields = split (line);

  if (fields[0] && fields[1])
    stal_int_map_set (&self->thread_names, (guint16) g_ascii_strtoull (fields[0], NULL, 10),
                      stal_import_intern (self->import, fields[1]));
}

static void
read_setting (Reader *self, StalTextSpan line)
{
  g_auto (GStrv) fields = split (line);

  if (stal_span_has_prefix (line, "clock="))
    {
      self->has_cpu_clock =
          stal_span_equals (line, "clock=dual") || stal_span_equals (line, "clock=thread-cpu");
      self->has_wall_clock = !stal_span_equals (line, "clock=thread-cpu");
      self->has_summary = TRUE;
    }
  else if (stal_span_has_prefix (line, "pid="))
    self->pid = g_ascii_strtoll (fields[0] + strlen ("pid="), NULL, 10);
  self->has_overflowed |= stal_span_equals (line, "data-file-overflow=true");
}

static void
read_text (Reader *self)
{
  void (*read_line) (Reader *, StalTextSpan) = read_setting;
  StalLineScanner lines = { self->source };

  for (StalTextSpan line;
       stal_line_scanner_next (&lines, &line) && !stal_span_equals (line, "*end");)
    if (stal_span_equals (line, "*threads"))
      read_line = read_thread;
    else if (stal_span_equals (line, "*methods"))
      read_line = read_method;
    else
      read_line (self, line);
}

/* The records */

/* FALSE if the input ends in it, or it is of no known kind. */
static gboolean
read_streamed (Reader *self)
{
  const char *bytes = take (self, 1);
  int kind = bytes ? *bytes : 0;
  gsize head = kind == STREAMED_METHOD ? 2 : 4;

  if (kind < STREAMED_METHOD || kind > STREAMED_SUMMARY || !(bytes = take (self, head)))
    return FALSE;
  if (kind == STREAMED_SUMMARY)
    {
      read_text (self);
      return TRUE;
    }
  guint32 thread = get_number (bytes, 2), length = get_number (bytes + head - 2, 2);
  if (!(bytes = take (self, length)))
    return FALSE;
  StalTextSpan text = { bytes, bytes + length };
  if (kind == STREAMED_METHOD)
    read_method (self, text);
  else
    stal_int_map_set (&self->thread_names, thread, stal_span_intern (text, self->import->strings));
  return TRUE;
}

static gboolean
read_records (Reader *self, gboolean is_streaming)
{
  gsize thread_size = self->version == 1 ? 1 : 2;
  const char *bytes;

  while ((bytes = take (self, thread_size)))
    {
      Record record = { .thread = get_number (bytes, thread_size) };
      if (is_streaming && record.thread == 0)
        {
          if (!read_streamed (self))
            return FALSE;
          continue;
        }
      if (!(bytes = take (self, self->record_size - thread_size)))
        return FALSE;
      record.method = get_number (bytes, 4);
      record.times[0] = get_number (bytes + 4, 4);
      record.times[1] =
          self->record_size >= thread_size + 12 ? get_number (bytes + 8, 4) : record.times[0];
      stal_array_push (&self->records, record);
    }
  return self->source->cursor == self->source->end;
}

static gboolean
read_header (Reader *self, gboolean *is_streaming, GError **error)
{
  const char *bytes = take (self, HEADER_SIZE);

  if (!bytes || memcmp (bytes, MAGIC, strlen (MAGIC)) != 0)
    return stal_fail (error, STAL_ERROR_DAMAGED, _ ("The method trace ends before its records."));
  guint32 version = get_number (bytes + 4, 2), offset = get_number (bytes + 6, 2);
  *is_streaming = (version & STREAMING) == STREAMING;
  self->version = *is_streaming ? version - STREAMING : version;
  if (self->version < 1 || self->version > NEWEST_VERSION)
    return stal_fail (error, STAL_ERROR_UNSUPPORTED,
                      _ ("This Android method trace has version %u, and only versions 1 to 3 are "
                         "read."),
                      self->version);
  gsize least = self->version == 1 ? 9 : 10;
  bytes = offset >= HEADER_SIZE + (self->version == 3 ? 2 : 0) ? take (self, offset - HEADER_SIZE)
                                                               : NULL;
  self->record_size = bytes && self->version == 3 ? get_number (bytes, 2) : least;
  return (bytes && self->record_size >= least) ||
         stal_fail (error, STAL_ERROR_DAMAGED, _ ("The header of the method trace is damaged."));
}

/* The model */

typedef struct
{
  StalThreadId id;
  StalStackId stack;
  guint32 last[2]; /* the times of its last record, which wrap after 71 minutes */
  gint64 now_us;
} Thread;

typedef struct
{
  StalIntMap positions;
  STAL_ARRAY (Thread) list;
} Threads;

static Thread *
find_thread (const Reader *self, Threads *threads, const Record *record)
{
  StalBuilder *builder = self->import->builder;
  guint32 position = stal_int_map_get (&threads->positions, record->thread);

  if (position < threads->list.len)
    return &threads->list.data[position];
  StalThreadId id = stal_builder_intern_thread (
      builder, stal_builder_intern_process (builder, self->pid), record->thread);
  StalStringId name = stal_int_map_get (&self->thread_names, record->thread);
  if (name != STAL_NONE)
    stal_builder_set_thread_name (builder, id, name);
  stal_int_map_set (&threads->positions, record->thread, threads->list.len);
  stal_array_push (
      &threads->list,
      (Thread){ id, STAL_STACK_ROOT, { record->times[0], record->times[1] }, record->times[1] });
  return &stal_array_last (&threads->list);
}

/* A step back in time is none, and not nearly a whole turn of the counter. */
static guint32
advance (guint32 *last, guint32 time)
{
  guint32 step = time - *last;

  if (step > G_MAXINT32)
    return 0;
  *last = time;
  return step;
}

static void
add_record (Reader *self, Thread *thread, const Record *record)
{
  StalBuilder *builder = self->import->builder;
  StalStacks *stacks = stal_builder_get_stacks (builder);
  StalTrackId track = stal_builder_get_thread_track (builder, thread->id);
  guint32 method = record->method & ~ACTION_BITS;
  StalFunctionId function = stal_int_map_get (&self->methods, method);
  gint64 cpu_us = advance (&thread->last[0], record->times[0]);

  if (self->has_cpu_clock && self->has_wall_clock && cpu_us > 0 && thread->stack != STAL_STACK_ROOT)
    {
      StalMeasureId measure = stal_builder_intern_measure (
          builder, "cpu-time", STAL_UNIT_NANOSECONDS, STAL_MEASURE_LISTED);
      stal_builder_set_measure_meaning (builder, measure, STAL_MEANS_CPU_TIME, 0);
      stal_builder_add_sample_weight (
          builder, &(StalSample){ thread->id, thread->now_us * NS_PER_US, thread->stack }, measure,
          cpu_us * NS_PER_US);
    }
  thread->now_us += advance (&thread->last[1], record->times[1]);
  if (function == STAL_NONE)
    function = stal_import_address (self->import, method, STAL_NONE);
  if (record->method & ACTION_BITS)
    {
      stal_builder_add_edge (builder, track, thread->now_us * NS_PER_US, STAL_NONE, 0);
      if (thread->stack != STAL_STACK_ROOT)
        thread->stack = stacks->nodes.data[thread->stack].parent;
      return;
    }
  stal_builder_add_edge (builder, track, thread->now_us * NS_PER_US, function, 0);
  thread->stack = stal_stacks_intern (stacks, thread->stack, function);
}

static void
build (Reader *self)
{
  StalDiagnostics *diagnostics = self->import->diagnostics;
  Threads threads = { 0 };

  /* Only both clocks make a record this long. */
  if (!self->has_summary)
    self->has_cpu_clock = self->record_size >= 14;
  STAL_ARRAY_FOREACH (record, &self->records)
    add_record (self, find_thread (self, &threads, record), record);
  stal_int_map_clear (&threads.positions);
  stal_array_clear (&threads.list);
  if (self->has_overflowed)
    stal_diagnostics_warn (diagnostics, _ ("Android’s buffer filled up, so the trace ends early."));
  if (!self->has_wall_clock)
    stal_diagnostics_warn_harmless (diagnostics,
                                    _ ("Times are those of each thread on the CPU, so threads do "
                                       "not line up and waits are missing."));
}

static gboolean
load (StalImport *import, StalSource *source, GError **error)
{
  Reader self = { import, source, .has_wall_clock = TRUE, .pid = STAL_NO_NUMBER };
  gboolean is_streaming = FALSE;

  if (*source->cursor == '*')
    read_text (&self);
  gboolean has_header = read_header (&self, &is_streaming, error);
  if (has_header)
    {
      if (!read_records (&self, is_streaming) || (is_streaming && !self.has_summary))
        stal_diagnostics_warn (import->diagnostics,
                               _ ("The method trace is cut off or damaged. What comes before that "
                                  "is shown."));
      build (&self);
    }
  stal_int_map_clear (&self.methods);
  stal_int_map_clear (&self.thread_names);
  stal_array_clear (&self.records);
  return has_header;
}

static gboolean
sniff (const char *head, gsize length)
{
  return (length > 8 && g_str_has_prefix (head, MAGIC) && head[5] == 0) ||
         g_str_has_prefix (head, "*version\n") || g_str_has_prefix (head, "*version\r\n");
}

const StalImporter stal_art_importer = {
  .name = "android-methods",
  .title = N_ ("Android method trace"),
  .recorder = STAL_RECORDER_PERF,
  .sniff = sniff,
  .load = load,
};
