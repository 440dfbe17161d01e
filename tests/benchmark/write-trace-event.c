/* Trace Event JSON with a slice for each frame of each sample: half of the threads as uftrace's
 * B and E, and half as Chromium's X, with a category and some arguments. */
#include "writers.h"

#include <inttypes.h>

static void
write_head (FILE *out, char phase, gint64 time_ns, guint thread, const char *name)
{
  fprintf (out, ",\n{\"ts\":%" PRId64 ".%03d,\"ph\":\"%c\",\"pid\":%d,\"tid\":%u,\"name\":\"%s\"",
           time_ns / 1000, (int) (time_ns % 1000), phase, WORKLOAD_PID, WORKLOAD_PID + thread,
           name);
}

static void
write_calls (const Workload *workload, FILE *out, const WorkloadSample *sample, gint64 start)
{
  gboolean has_edges = sample->thread % 2 == 0;

  for (guint i = 0; has_edges && i < sample->depth; i++)
    {
      write_head (out, 'B', start + (gint64) i * 1000, sample->thread,
                  workload->names[sample->frames[i].function]);
      fputc ('}', out);
    }
  for (guint i = sample->depth; i-- > 0;)
    {
      guint length_us = 2 * (sample->depth - i);
      write_head (out, has_edges ? 'E' : 'X',
                  start + (gint64) (i + (has_edges ? length_us : 0)) * 1000, sample->thread,
                  workload->names[sample->frames[i].function]);
      if (!has_edges)
        fprintf (out, ",\"cat\":\"work\",\"dur\":%u,\"args\":{\"site\":%u}", length_us,
                 sample->frames[i].site);
      fputc ('}', out);
    }
}

gsize
write_trace_event (Workload *workload, FILE *out, long size)
{
  gsize count = 0;

  fprintf (out,
           "{\"traceEvents\":[{\"ph\":\"M\",\"pid\":%d,\"name\":\"process_name\",\"args\":{"
           "\"name\":\"" WORKLOAD_NAME "\"}}",
           WORKLOAD_PID);
  for (gint64 start = 0; !ferror (out) && ftell (out) < size; start += WORKLOAD_PERIOD_NS)
    {
      const WorkloadSample *sample = workload_next (workload);
      write_calls (workload, out, sample, start);
      count += sample->depth;
    }
  fputs ("]}\n", out);
  return count;
}
