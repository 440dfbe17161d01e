/* A time-profile table as `xctrace export` writes it: a value has an id the first time it appears,
 * and is a ref from then on. */
#include "writers.h"

#include <inttypes.h>

/* The id of each value, or 0 until it has been written. */
typedef struct
{
  const Workload *workload;
  FILE *out;
  guint last_id;
  guint process, state, weight;
  guint threads[WORKLOAD_N_THREADS];
  guint cores[WORKLOAD_N_THREADS];
  guint backtraces[WORKLOAD_N_THREADS];
  guint binaries[WORKLOAD_N_BINARIES];
  guint frames[WORKLOAD_N_FUNCTIONS][WORKLOAD_N_SITES];
} Writer;

/* Writes a ref, or else opens the element, leaves its tag unfinished and returns TRUE. */
static gboolean
define (Writer *self, const char *tag, guint *id)
{
  if (*id)
    {
      fprintf (self->out, "<%s ref=\"%u\"/>", tag, *id);
      return FALSE;
    }
  *id = ++self->last_id;
  fprintf (self->out, "<%s id=\"%u\"", tag, *id);
  return TRUE;
}

static void
write_schema (FILE *out)
{
  static const char *const columns[][3] = {
    { "time", "Sample Time", "sample-time" },    { "thread", "Thread", "thread" },
    { "process", "Process", "process" },         { "core", "Core", "core" },
    { "thread-state", "State", "thread-state" }, { "weight", "Weight", "weight" },
    { "stack", "Backtrace", "backtrace" },
  };

  fputs ("<schema name=\"time-profile\">", out);
  for (gsize i = 0; i < G_N_ELEMENTS (columns); i++)
    fprintf (out,
             "<col><mnemonic>%s</mnemonic><name>%s</name>"
             "<engineering-type>%s</engineering-type></col>",
             columns[i][0], columns[i][1], columns[i][2]);
  fputs ("</schema>", out);
}

static void
write_process (Writer *self)
{
  if (define (self, "process", &self->process))
    fprintf (self->out,
             " fmt=\"" WORKLOAD_NAME " (%d)\"><pid id=\"%u\" fmt=\"%d\">%d</pid></process>",
             WORKLOAD_PID, ++self->last_id, WORKLOAD_PID, WORKLOAD_PID);
}

static void
write_thread (Writer *self, guint thread)
{
  guint tid = WORKLOAD_PID + thread;

  if (!define (self, "thread", &self->threads[thread]))
    return;
  fprintf (self->out, " fmt=\"worker-%u 0x%x (" WORKLOAD_NAME ", pid: %d)\">", thread, tid,
           WORKLOAD_PID);
  fprintf (self->out, "<tid id=\"%u\" fmt=\"0x%x\">%u</tid>", ++self->last_id, tid, tid);
  write_process (self);
  fputs ("</thread>", self->out);
}

static void
write_binary (Writer *self, guint binary)
{
  const char *name = workload_get_binary_name (binary);
  const char *suffix = binary ? ".dylib" : "";

  if (define (self, "binary", &self->binaries[binary]))
    fprintf (self->out,
             " name=\"%s%s\" UUID=\"00000000-0000-4000-8000-%012X\" arch=\"arm64\""
             " load-addr=\"0x%" PRIx64 "\" path=\"/opt/" WORKLOAD_NAME "/%s%s\"/>",
             name, suffix, binary, workload_get_load_address (binary), name, suffix);
}

static void
write_frame (Writer *self, WorkloadFrame frame)
{
  g_autofree char *name = NULL;

  if (!define (self, "frame", &self->frames[frame.function][frame.site]))
    return;
  name = g_markup_escape_text (self->workload->names[frame.function], -1);
  fprintf (self->out, " name=\"%s\" addr=\"0x%" PRIx64 "\">", name, workload_get_address (frame));
  write_binary (self, workload_get_binary (frame.function));
  fputs ("</frame>", self->out);
}

static void
write_backtrace (Writer *self, const WorkloadSample *sample)
{
  if (!sample->repeated)
    self->backtraces[sample->thread] = 0;
  if (!define (self, "backtrace", &self->backtraces[sample->thread]))
    return;
  fputc ('>', self->out);
  for (guint i = sample->depth; i-- > 0;)
    write_frame (self, sample->frames[i]);
  fputs ("</backtrace>", self->out);
}

static void
write_row (Writer *self, const WorkloadSample *sample)
{
  guint ms = sample->time_ns / 1000000;

  fprintf (self->out,
           "<row><sample-time id=\"%u\" fmt=\"%02u:%02u.%03u.%03u\">%" PRId64 "</sample-time>",
           ++self->last_id, ms / 60000, ms / 1000 % 60, ms % 1000,
           (guint) (sample->time_ns / 1000 % 1000), sample->time_ns);
  write_thread (self, sample->thread);
  write_process (self);
  if (define (self, "core", &self->cores[sample->core]))
    fprintf (self->out, " fmt=\"CPU %u (P Core)\">%u</core>", sample->core, sample->core);
  if (define (self, "thread-state", &self->state))
    fputs (" fmt=\"Running\">Running</thread-state>", self->out);
  if (define (self, "weight", &self->weight))
    fprintf (self->out, " fmt=\"%.2f ms\">%d</weight>", WORKLOAD_PERIOD_NS / 1e6,
             WORKLOAD_PERIOD_NS);
  write_backtrace (self, sample);
  fputs ("</row>\n", self->out);
}

gsize
write_xctrace (Workload *workload, FILE *out, long size)
{
  g_autofree Writer *self = g_new0 (Writer, 1);
  gsize count = 0;

  self->workload = workload;
  self->out = out;
  fputs ("<?xml version=\"1.0\"?>\n<trace-query-result>\n"
         "<node xpath='//trace-toc[1]/run[1]/data[1]/table[1]'>",
         out);
  write_schema (out);
  for (; !ferror (out) && ftell (out) < size; count++)
    write_row (self, workload_next (workload));
  fputs ("</node></trace-query-result>\n", out);
  return count;
}
