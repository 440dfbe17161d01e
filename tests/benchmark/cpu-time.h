/* Timing for in-process benchmarks. */
#pragma once

#include "base/sort.h"

#include <time.h>

static inline double
get_cpu_ms (void)
{
  struct timespec now;

  clock_gettime (CLOCK_THREAD_CPUTIME_ID, &now);
  return (double) now.tv_sec * 1e3 + (double) now.tv_nsec / 1e6;
}

/* For qsort(). */
static inline int
compare_times (const void *a, const void *b)
{
  return STAL_COMPARE (*(const double *) a, *(const double *) b);
}
