/* Follows every goroutine from state to state, and adds it to the trace as a task. */
#pragma once

#include "import/go/generation.h"

typedef struct
{
  StalGoStatus status;
  StalTaskSpan span;  /* the open one, unless it is absent */
  guint64 generation; /* in which `sequence` counts */
  guint64 sequence;
} StalGoroutine;

typedef struct
{
  StalImport *import;
  StalProcessId process;
  guint64 generation; /* counted from 1 by the caller */
  gint64 generation_start;
  gint64 last_time;
  guint32 states[STAL_GO_N_STATUSES];
  STAL_ARRAY (StalGoroutine) all; /* by task */
  StalCores processors;           /* the P that each thread last took */
  StalIds current;                /* the task on each thread, or STAL_NONE */
  StalIntMap wait_kinds;          /* by reason */
  /* The last lookup, since the next is nearly always the same. */
  guint64 recent_number;
  StalTaskId recent_task;
} StalGoroutines;

void stal_goroutines_init (StalGoroutines *self, StalImport *import);
/* Ends the open states at the last event that concerned a goroutine, and frees everything. */
void stal_goroutines_finish (StalGoroutines *self);

StalThreadId stal_goroutines_intern_thread (StalGoroutines *self, guint64 number);
/* FALSE if an event of another thread must come first, whatever their clocks say. */
gboolean stal_goroutines_is_ready (StalGoroutines *self, const StalGoEvent *event);
/* Takes any event that is ready. FALSE if it contradicts those before it. */
gboolean stal_goroutines_apply (StalGoroutines *self, StalThreadId thread,
                                const StalGoEvent *event);
