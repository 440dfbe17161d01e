/* The text of `perf script -F +pid`. */
#include "writers.h"

#include <inttypes.h>

static void
write_frame (const Workload *workload, FILE *out, WorkloadFrame frame)
{
  guint binary = workload_get_binary (frame.function);

  fprintf (out, "\t%16" PRIx64 " %s+0x%x (/opt/" WORKLOAD_NAME "/%s%s)\n",
           workload_get_address (frame), workload->names[frame.function],
           workload_get_offset (frame), workload_get_binary_name (binary), binary ? ".so" : "");
}

gsize
write_perf (Workload *workload, FILE *out, long size)
{
  gsize count = 0;

  for (; !ferror (out) && ftell (out) < size; count++)
    {
      const WorkloadSample *sample = workload_next (workload);
      gint64 time_us = sample->time_ns / 1000;

      fprintf (out, "worker-%u %5d/%-5u %6" PRId64 ".%06" PRId64 ": %10d cpu-clock: \n",
               sample->thread, WORKLOAD_PID, WORKLOAD_PID + sample->thread,
               time_us / G_USEC_PER_SEC, time_us % G_USEC_PER_SEC, WORKLOAD_PERIOD_NS);
      for (guint i = sample->depth; i-- > 0;)
        write_frame (workload, out, sample->frames[i]);
      fputc ('\n', out);
    }
  return count;
}
