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

typedef enum
{
  STAL_PAUSE_NONE,
  STAL_PAUSE_BLOCKED,
  STAL_PAUSE_UNINTERRUPTIBLE,
  STAL_PAUSE_FOR_CORE,
  STAL_N_PAUSE_KINDS,
} StalPauseKind;

typedef struct
{
  StalPauseKind kind;
  gint64 ns;          /* within the range */
  StalThreadId waker; /* that ended the longest pause of this kind, or STAL_NONE */
} StalPause;

/* What kept @thread off its core for a third of @range or more, by its recorded states. */
StalPause stal_thread_find_longest_pause (const StalTrace *trace, StalThreadId thread,
                                          StalRange range);

/* The longest work in the longest part of @frame in @stages, which has the bit 1 << id for each.
 * Unknown if the trace does not say which thread did that part. */
StalWork stal_frame_find_longest_work (const StalTrace *trace, const StalFrame *frame,
                                       guint64 stages);
