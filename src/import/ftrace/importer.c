/* The text of Linux's tracer, as tracefs, atrace and trace-cmd print it and systrace's HTML holds
 * it. A line is "COMM-TID [(TGID)] [CPU] [FLAGS] SECONDS: EVENT: payload". */
#include "base/error.h"
#include "base/i18n.h"
#include "import/formats.h"
#include "import/ftrace/events.h"

/* Headers lie within this, even below a tool's messages. */
#define HEAD_SIZE 2048
#define MAX_LISTED_EVENTS 12

/* Android flips these counters at each vsync. The first that a trace has is taken. */
static const char *const vsync_counters[] = { "VSYNC", "VSYNC-app", "VSYNC-sf" };

typedef enum
{
  OUTSIDE, /* a tool's messages, or the viewer in a report */
  EVENTS,
  PROCESSES, /* a report's two lists from ps */
  THREADS,
} Section;

typedef struct
{
  StalFtraceContext context;
  StalTextSpan comm;
  gint32 pid;
  gboolean is_interrupt;
  StalTextSpan event;
  StalTextSpan payload;
} Line;

/* A job of amdgpu. Times that were not recorded are STAL_NO_TIME. */
typedef struct
{
  StalStringId timeline;
  gint32 submitter;
  gint64 submitted;
  gint64 started;
  gint64 done;
} Job;

typedef struct
{
  StalNumbers times;
  char value;
} Vsyncs;

typedef struct
{
  StalImport *import;
  StalFtrace *events;
  StalLineScanner lines;
  gboolean is_html;
  Section section;
  gboolean follows_loss;
  gint64 n_lost;
  StalIds skipped; /* the names of events */
  STAL_ARRAY (Job) jobs;
  StalIntMap jobs_by_fence;
  Vsyncs vsyncs[G_N_ELEMENTS (vsync_counters)];
} Reader;

static gboolean
has_line (const char *head, gsize length, const char *pattern)
{
  g_autofree char *text = g_strndup (head, MIN (length, HEAD_SIZE));

  return g_regex_match_simple (pattern, text, G_REGEX_RAW | G_REGEX_MULTILINE, 0);
}

static gboolean
is_html (const char *head, gsize length)
{
  return has_line (head, length, "(?i)\\A\\s*<(!doctype html|html)") &&
         (strstr (head, "Android System Trace") || strstr (head, "class=\"trace-data\"") ||
          strstr (head, "linuxPerfData"));
}

/* Without its header, a line is told from perf's by the flags, or by an event that lacks its
 * subsystem. */
static gboolean
sniff (const char *head, gsize length)
{
  return is_html (head, length) ||
         has_line (
             head, length,
             "^# tracer: \\w|^cpus=\\d+\r?$|"
             "^[^\"\n]{1,24}-\\d+ +(\\([ \\d-]+\\) +)?\\[\\d+\\] +"
             "([\\w.]{4,6} +\\d+\\.\\d+: |\\d+\\.\\d+: (sched_\\w+|tracing_mark_write|print): )");
}

/* Syntax */

/* Cuts @text at its last @separator, and gives what followed in @after. It is the last because a
 * thread's name, which comes earlier, may hold anything. */
static gboolean
split_last (StalTextSpan *text, const char *separator, StalTextSpan *after)
{
  gsize length = strlen (separator);

  for (gsize end = stal_span_length (*text); end >= length; end--)
    if (text->start[end - length] == *separator &&
        memcmp (text->start + end - length, separator, length) == 0)
      {
        *after = (StalTextSpan){ text->start + end, text->end };
        text->end = after->start - length;
        return TRUE;
      }
  return FALSE;
}

/* Whether @text is a number that a thread, a process or a core can have. */
static gboolean
parse_id (StalTextSpan text, gint32 *id)
{
  gint64 value = 0;

  text = stal_span_trim (text);
  for (const char *digit = text.start; digit < text.end; digit++)
    if (!g_ascii_isdigit (*digit) || (value = value * 10 + (*digit - '0')) > G_MAXINT32)
      return FALSE;
  *id = (gint32) value;
  return !stal_span_is_empty (text);
}

static gboolean
find_number (StalTextSpan text, const char *key, gint64 *value)
{
  StalTextSpan after;

  return split_last (&text, key, &after) && stal_parse_fixed (after.start, after.end, 0, value);
}

/* Cuts @text at its last @separator, which a thread's number must follow. */
static gboolean
split_tid (StalTextSpan *text, const char *separator, gint32 *tid)
{
  StalTextSpan after;

  return split_last (text, separator, &after) && parse_id (stal_span_take_word (&after), tid);
}

/* Reads @text on the guess that its core is named at @bracket. */
static gboolean
parse_around (StalTextSpan text, const char *bracket, Line *line)
{
  StalTextSpan rest = { bracket + 1, text.end };
  StalTextSpan word = stal_span_take_word (&rest);
  gint32 cpu;

  *line = (Line){ .comm = stal_span_trim ((StalTextSpan){ text.start, bracket }) };
  if (!stal_span_strip_suffix (&word, "]") || !parse_id (word, &cpu))
    return FALSE;
  line->context.core = stal_core_from_number (cpu);
  if (stal_span_strip_suffix (&line->comm, ")") && split_last (&line->comm, "(", &word))
    parse_id (word, &line->pid);
  if (!split_tid (&line->comm, "-", &line->context.tid))
    return FALSE;

  word = stal_span_take_word (&rest);
  if (!stal_span_strip_suffix (&word, ":"))
    {
      line->is_interrupt = stal_span_length (word) > 2 && strchr ("hHszZ", word.start[2]);
      word = stal_span_take_word (&rest);
      stal_span_strip_suffix (&word, ":");
    }
  /* Clocks that count no seconds are printed without a point. */
  if (!memchr (word.start, '.', stal_span_length (word)) ||
      stal_parse_fixed (word.start, word.end, 9, &line->context.time) != word.end)
    return FALSE;
  line->event = stal_span_take_word (&rest);
  line->payload = stal_span_trim (rest);
  return stal_span_strip_suffix (&line->event, ":");
}

static gboolean
parse_line (StalTextSpan text, Line *line)
{
  enum
  {
    MAX_CORE_COLUMN = 128
  };

  for (gsize i = 0; i < MIN (stal_span_length (text), MAX_CORE_COLUMN); i++)
    if (text.start[i] == '[' && parse_around (text, text.start + i, line))
      return TRUE;
  return FALSE;
}

/* Events. Each reader says whether it understood the payload. */

static void
name_thread (Reader *self, gint32 tid, StalTextSpan comm)
{
  if (!stal_span_equals (comm, "<...>"))
    stal_ftrace_name_thread (self->events, tid, stal_span_intern (comm, self->import->strings));
}

/* "comm=NAME pid=TID …" with @comm_key and @tid_key, or trace-cmd's "NAME:TID [PRIORITY] …". */
static gboolean
read_thread (Reader *self, StalTextSpan text, const char *comm_key, const char *tid_key,
             gint32 *tid)
{
  StalTextSpan rest;

  if (stal_span_has_prefix (text, comm_key))
    {
      text.start += strlen (comm_key);
      /* The priority shows that the line was not cut inside the number. */
      if (!split_last (&text, "prio=", &rest) || !split_tid (&text, tid_key, tid))
        return FALSE;
    }
  else if (!split_last (&text, " [", &rest) || !split_tid (&text, ":", tid))
    return FALSE;
  name_thread (self, *tid, text);
  return TRUE;
}

static StalThreadState
parse_state (StalTextSpan letters)
{
  if (stal_span_has_prefix (letters, "R"))
    return STAL_THREAD_PREEMPTED;
  if (stal_span_has_prefix (letters, "D") && !stal_span_strip_suffix (&letters, "N"))
    return STAL_THREAD_UNINTERRUPTIBLE;
  return !stal_span_is_empty (letters) && strchr ("XxZ", *letters.start) ? STAL_THREAD_EXITED
                                                                         : STAL_THREAD_BLOCKED;
}

static gboolean
read_switch (Reader *self, Line *line)
{
  StalTextSpan previous = line->payload, next, state;
  gint32 next_tid;

  if (!split_last (&previous, " ==> ", &next) ||
      !(split_last (&previous, " prev_state=", &state) || split_last (&previous, " ", &state)) ||
      !read_thread (self, previous, "prev_comm=", " prev_pid=", &line->context.tid) ||
      !read_thread (self, next, "next_comm=", " next_pid=", &next_tid))
    return FALSE;
  stal_ftrace_add_switch (self->events, line->context, parse_state (state), next_tid);
  return TRUE;
}

static gboolean
read_wakeup (Reader *self, Line *line)
{
  gint32 tid;

  if (!read_thread (self, line->payload, "comm=", " pid=", &tid))
    return FALSE;
  stal_ftrace_add_wakeup (self->events, line->context, tid, line->is_interrupt);
  return TRUE;
}

/* "pid=TID comm=NAME clone_flags=HEX …" */
static gboolean
read_new_task (Reader *self, Line *line)
{
  StalTextSpan text = line->payload, flags, comm;
  gint32 tid;

  if (!split_last (&text, " clone_flags=", &flags) || !split_last (&text, " comm=", &comm) ||
      !split_tid (&text, "pid=", &tid))
    return FALSE;
  g_autofree char *digits = g_strndup (flags.start, stal_span_length (flags));
  name_thread (self, tid, comm);
  stal_ftrace_add_fork (self->events, line->context, tid, g_ascii_strtoull (digits, NULL, 16));
  return TRUE;
}

static gboolean
read_frequency (Reader *self, Line *line)
{
  gint64 kilohertz, cpu;

  if (!find_number (line->payload, "state=", &kilohertz) ||
      !find_number (line->payload, "cpu_id=", &cpu))
    return FALSE;
  stal_ftrace_add_frequency (self->events, line->context.time, cpu, kilohertz);
  return TRUE;
}

static gboolean
read_marker (Reader *self, Line *line)
{
  StalTextSpan text = line->payload, value, name;

  stal_ftrace_add_marker (self->events, line->context, text);
  if (!stal_span_has_prefix (text, "C|") || !split_last (&text, "|", &value) ||
      stal_span_length (value) != 1 || !split_last (&text, "|", &name))
    return TRUE;
  for (gsize i = 0; i < G_N_ELEMENTS (vsync_counters); i++)
    if (stal_span_equals (name, vsync_counters[i]) && self->vsyncs[i].value != *value.start)
      {
        self->vsyncs[i].value = *value.start;
        stal_array_push (&self->vsyncs[i].times, line->context.time);
      }
  return TRUE;
}

/* trace-cmd puts the kernel function that wrote the marker before it. */
static gboolean
read_print (Reader *self, Line *line)
{
  StalTextSpan rest = line->payload;
  StalTextSpan function = stal_span_take_word (&rest);

  if (stal_span_strip_suffix (&function, ":"))
    line->payload = stal_span_trim (rest);
  return read_marker (self, line);
}

static StalDisplayId
intern_display (Reader *self, const char *name)
{
  StalBuilder *builder = self->import->builder;
  StalTrackId track = stal_builder_intern_track (builder, STAL_NONE, STAL_TRACK_EVENTS,
                                                 stal_import_intern (self->import, name));

  stal_builder_set_track_rank (builder, track, STAL_RANK_FRAME_DISPLAY);
  return stal_builder_intern_display (builder, track);
}

static gboolean
read_vblank (Reader *self, Line *line)
{
  gint64 crtc;

  if (!find_number (line->payload, "crtc=", &crtc))
    return FALSE;
  g_autofree char *name = g_strdup_printf ("CRTC %" G_GINT64_FORMAT, crtc);
  stal_builder_add_vsync (self->import->builder, intern_display (self, name), line->context.time);
  return TRUE;
}

/* A job is known by the fence that signals its end. */
static gboolean
find_fence (const Line *line, guint64 *fence)
{
  gint64 context, seqno;

  if (!find_number (line->payload, "context=", &context) ||
      !find_number (line->payload, "seqno=", &seqno))
    return FALSE;
  *fence = stal_pair (context, seqno);
  return TRUE;
}

static Job *
intern_job (Reader *self, const Line *line)
{
  StalTextSpan text = line->payload, rest;
  guint64 fence;

  if (!find_fence (line, &fence) || !split_last (&text, "timeline=", &rest))
    return NULL;
  if (stal_int_map_get (&self->jobs_by_fence, fence) == STAL_NONE)
    {
      StalTextSpan timeline = stal_span_take_word (&rest);
      stal_span_strip_suffix (&timeline, ",");
      stal_int_map_set (&self->jobs_by_fence, fence, self->jobs.len);
      stal_array_push (&self->jobs, (Job){ stal_span_intern (timeline, self->import->strings), 0,
                                           STAL_NO_TIME, STAL_NO_TIME, STAL_NO_TIME });
    }
  return &self->jobs.data[stal_int_map_get (&self->jobs_by_fence, fence)];
}

static gboolean
read_job_submitted (Reader *self, Line *line)
{
  Job *job = intern_job (self, line);

  if (!job)
    return FALSE;
  job->submitted = line->context.time;
  job->submitter = line->context.tid;
  return TRUE;
}

static gboolean
read_job_started (Reader *self, Line *line)
{
  Job *job = intern_job (self, line);

  if (job)
    job->started = line->context.time;
  return job != NULL;
}

static gboolean
read_fence (Reader *self, Line *line)
{
  guint64 fence;

  if (!find_fence (line, &fence))
    return FALSE;
  guint32 job = stal_int_map_get (&self->jobs_by_fence, fence);
  if (job != STAL_NONE)
    self->jobs.data[job].done = line->context.time;
  return TRUE;
}

static const struct
{
  const char *event;
  gboolean (*read) (Reader *self, Line *line);
} event_readers[] = {
  { "sched_switch", read_switch },
  { "sched_waking", read_wakeup },
  { "sched_wakeup", read_wakeup },
  { "tracing_mark_write", read_marker },
  { "0", read_marker }, /* on kernels that hide their symbols */
  { "print", read_print },
  { "task_newtask", read_new_task },
  { "cpu_frequency", read_frequency },
  { "drm_vblank_event", read_vblank },
  { "amdgpu_cs_ioctl", read_job_submitted },
  { "amdgpu_sched_run_job", read_job_started },
  { "dma_fence_signaled", read_fence },
  { "fence_signaled", read_fence },
};

static gboolean
read_event (Reader *self, Line *line)
{
  /* systrace ends its text with a line of a thread that never was. */
  if (line->context.time == 0 && stal_span_has_prefix (line->payload, "trace_event_clock_sync:"))
    return TRUE;
  if (self->follows_loss)
    stal_ftrace_add_loss (self->events, line->context);
  self->follows_loss = FALSE;
  name_thread (self, line->context.tid, line->comm);
  stal_ftrace_set_process (self->events, line->context.tid, line->pid);
  for (gsize i = 0; i < G_N_ELEMENTS (event_readers); i++)
    if (stal_span_equals (line->event, event_readers[i].event))
      return event_readers[i].read (self, line);
  if (self->skipped.len <= MAX_LISTED_EVENTS)
    stal_ids_set_member (&self->skipped, stal_span_intern (line->event, self->import->strings),
                         TRUE);
  return TRUE;
}

/* Lines that are no events */

/* "CPU:1 [LOST 5 EVENTS]", or trace-cmd's "CPU:1 [5 EVENTS DROPPED]", which may lack the count. */
static gboolean
read_loss (Reader *self, StalTextSpan text)
{
  gint64 count = 0;

  if (!stal_span_has_prefix (text, "CPU:") || !(stal_span_strip_suffix (&text, "EVENTS]") ||
                                                stal_span_strip_suffix (&text, "EVENTS DROPPED]")))
    return FALSE;
  if (!find_number (text, "[LOST ", &count))
    find_number (text, "[", &count);
  self->n_lost += CLAMP (count, 1, G_MAXINT32);
  self->follows_loss = TRUE;
  return TRUE;
}

static void
read_comment (Reader *self, StalTextSpan text)
{
  gint64 kept, written;

  if (stal_span_has_prefix (text, "# tracer:"))
    self->section = EVENTS;
  /* Up to here, that core's events were overwritten. */
  self->follows_loss |= stal_span_has_prefix (text, "##### CPU ");
  if (find_number (text, "entries-written: ", &kept) && find_number (text, "/", &written) &&
      kept >= 0 && written > kept)
    stal_diagnostics_warn (self->import->diagnostics,
                           _ ("The oldest events were overwritten (%s), so the start is "
                              "incomplete. Record with a larger buffer."),
                           stal_format_count (written - kept).text);
}

/* "USER PID PPID … NAME" or "USER PID TID NAME", or the heading above either. */
static void
read_ps (Reader *self, StalTextSpan text)
{
  StalBuilder *builder = self->import->builder;
  StalTextSpan user = stal_span_take_word (&text);
  StalTextSpan second = stal_span_take_word (&text);
  StalTextSpan third = stal_span_take_word (&text);
  StalTextSpan name;
  gint32 pid, tid;

  if (stal_span_equals (user, "USER") && stal_span_equals (second, "PID"))
    self->section = stal_span_equals (third, "TID") ? THREADS : PROCESSES;
  if (!parse_id (second, &pid) || !parse_id (third, &tid))
    return;
  if (self->section == THREADS)
    stal_ftrace_set_process (self->events, tid, pid);
  else if (self->section == PROCESSES)
    {
      /* The name follows the state's letter. */
      while (name = stal_span_take_word (&text), !stal_span_is_empty (name))
        if (stal_span_length (name) == 1 && g_ascii_isupper (*name.start))
          break;
      name = stal_span_take_word (&text);
      stal_builder_set_process_name (builder, stal_builder_intern_process (builder, pid),
                                     stal_span_intern (name, self->import->strings));
    }
}

static void
read_preamble (Reader *self, StalTextSpan text)
{
  static const char *const usual[] = { "TRACE:", "capturing trace", "cpus=", "version = ", "CPU " };

  for (gsize i = 0; i < G_N_ELEMENTS (usual); i++)
    if (stal_span_has_prefix (text, usual[i]))
      return;
  stal_diagnostics_count_harmless (self->import->diagnostics,
                                   _ ("Lines above the trace were skipped"), STAL_PLACE_LINE,
                                   self->lines.number);
}

static void
read_line (Reader *self, StalTextSpan text)
{
  Line line;

  /* Old reports hold the text as a string of JavaScript. */
  stal_span_strip_suffix (&text, "\\n\\");
  text = stal_span_trim (text);
  if (self->is_html && (stal_span_has_prefix (text, "</script>") ||
                        stal_span_strip_suffix (&text, "\\n\";") || stal_span_equals (text, "\";")))
    self->section = OUTSIDE;
  gboolean is_event = (self->section == EVENTS || !self->is_html) && parse_line (text, &line);
  if (is_event)
    self->section = EVENTS;
  if (stal_span_is_empty (text) || (is_event ? read_event (self, &line) : read_loss (self, text)))
    return;
  if (*text.start == '#')
    read_comment (self, text);
  else if (self->section != EVENTS && self->is_html)
    read_ps (self, text);
  else if (self->section != EVENTS)
    read_preamble (self, text);
  else
    stal_diagnostics_count (self->import->diagnostics,
                            _ ("Lines that could not be read were skipped"), STAL_PLACE_LINE,
                            self->lines.number);
}

/* The finish */

/* @stage is in N_(). */
static void
add_job_slice (Reader *self, const Job *job, const char *stage, StalSlice slice)
{
  StalBuilder *builder = self->import->builder;
  StalTrackId gpu = stal_builder_intern_track (builder, STAL_NONE, STAL_TRACK_GROUP,
                                               stal_builder_add_own_name (builder, N_ ("GPU")));
  StalTrackId group = stal_builder_intern_track (builder, gpu, STAL_TRACK_GROUP,
                                                 stal_builder_add_own_name (builder, stage));
  StalTrackId ring = stal_builder_intern_track (builder, group, STAL_TRACK_EVENTS, job->timeline);

  stal_builder_set_track_rank (builder, gpu, STAL_RANK_FRAME_GPU);
  if (slice.start != STAL_NO_TIME && slice.end != STAL_NO_TIME)
    stal_builder_add_slice (builder, ring, &slice);
}

/* A job is named after the thread that submitted it. */
static void
add_job (Reader *self, const Job *job)
{
  StalBuilder *builder = self->import->builder;
  const char *name = stal_builder_mark_own (builder, N_ ("GPU job"));
  StalSlice slice = { job->submitted, job->started };

  if (job->submitter > 0)
    {
      StalThreadId id = stal_ftrace_intern_thread (self->events, job->submitter);
      const char *submitter = stal_builder_peek (builder)->threads.data[id].name;
      name = *submitter ? submitter : name;
      slice.owner = stal_owner_thread (id);
    }
  slice.function =
      stal_builder_intern_function (builder, stal_builder_add_name (builder, name), STAL_NONE, 0);
  add_job_slice (self, job, N_ ("In the scheduler"), slice);
  slice.start = job->started;
  slice.end = job->done;
  add_job_slice (self, job, N_ ("On the ring"), slice);
}

static void
add_android_vsyncs (Reader *self)
{
  for (gsize i = 0; i < G_N_ELEMENTS (vsync_counters); i++)
    if (self->vsyncs[i].times.len > 0)
      {
        StalDisplayId display = intern_display (self, vsync_counters[i]);
        STAL_ARRAY_FOREACH (time, &self->vsyncs[i].times)
          stal_builder_add_vsync (self->import->builder, display, *time);
        return;
      }
}

static char *
dup_skipped (const Reader *self)
{
  GString *names = g_string_new (NULL);

  for (gsize i = 0; i < self->skipped.len; i++)
    g_string_append_printf (
        names, "%s%s", i > 0 ? ", " : "",
        i < MAX_LISTED_EVENTS ? stal_string_pool_get (self->import->strings, self->skipped.data[i])
                              : "…");
  return g_string_free (names, FALSE);
}

static gboolean
finish (Reader *self, GError **error)
{
  StalImport *import = self->import;
  g_autofree char *skipped = dup_skipped (self);

  if (!stal_ftrace_finish (self->events, NULL, NULL, error))
    return FALSE;
  STAL_ARRAY_FOREACH (job, &self->jobs)
    add_job (self, job);
  add_android_vsyncs (self);
  if (self->n_lost > 0)
    stal_diagnostics_warn (import->diagnostics,
                           _ ("The kernel lost events (at least %s). Record with a larger buffer."),
                           stal_format_count (self->n_lost).text);
  if (*skipped)
    stal_diagnostics_warn_harmless (stal_builder_get_remarks (import->builder),
                                    _ ("These kernel events are not shown: %s."), skipped);
  if (!stal_builder_is_empty (import->builder))
    return TRUE;
  g_set_error (error, STAL_ERROR, STAL_ERROR_EMPTY,
               _ ("This ftrace text has no scheduling, markers or GPU jobs that are timed in "
                  "seconds. Record them with “trace-cmd record -e sched”, or with atrace."));
  return FALSE;
}

static gboolean
load (StalImport *import, StalSource *source, GError **error)
{
  g_autoptr (StalFtrace) events = stal_ftrace_new (import);
  Reader self = {
    import, events, { source }, is_html (source->cursor, source->end - source->cursor)
  };

  for (StalTextSpan text; stal_line_scanner_next (&self.lines, &text);)
    read_line (&self, text);
  gboolean ok = finish (&self, error);
  stal_array_clear (&self.skipped);
  stal_array_clear (&self.jobs);
  stal_int_map_clear (&self.jobs_by_fence);
  for (gsize i = 0; i < G_N_ELEMENTS (self.vsyncs); i++)
    stal_array_clear (&self.vsyncs[i].times);
  return ok;
}

const StalImporter stal_ftrace_importer = {
  .name = "ftrace",
  .title = N_ ("ftrace and systrace text"),
  .media_types = "text/x-ftrace;",
  .sniff = sniff,
  .load = load,
};
