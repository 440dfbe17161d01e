/* What a thread spent the time of a frame's stage on. */
#pragma once

#include "model/trace.h"

typedef enum
{
  STAL_WORK_UNKNOWN,
  STAL_WORK_CALL,
  STAL_WORK_SAMPLED, /* its time is an estimate */
  STAL_WORK_WAIT,
} StalWorkKind;

typedef struct
{
  StalWorkKind kind;
  const char *name; /* a string of the trace; NULL if the work is unknown */
  gint64 ns;        /* within the range */
} StalWork;

/* The innermost work that took a third of @range or more. The program's own function, from waits or
 * samples, goes before a call's name. Linear in the thread's events in the range. */
StalWork stal_thread_find_longest_work (const StalTrace *trace, StalThreadId thread,
                                        StalRange range);

/* The same for the longest part of @frame in @stages, which has the bit 1 << id for each. Unknown
 * if the trace does not say which thread did that part. */
StalWork stal_frame_find_longest_work (const StalTrace *trace, const StalFrame *frame,
                                       guint64 stages);
