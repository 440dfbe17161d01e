/* The events of Linux's tracer, whether they were printed as text or recorded by Perfetto.
 *
 * Each core has a buffer of its own, and a thread's process may be told last. So events are taken
 * in any order, and reach the builder only at the finish. */
#pragma once

#include "import/importer.h"
#include "io/line-scanner.h"
#include "model/samples/thread-states.h"

typedef struct StalFtrace StalFtrace;

/* Stands for the thread that the core was last switched to. */
#define STAL_FTRACE_CURRENT (-1)

/* When and where an event happened. Thread 0 is the idle one. */
typedef struct
{
  gint64 time;
  StalCore core;
  gint32 tid;
} StalFtraceContext;

/* One of atrace's events. */
typedef struct
{
  char phase; /* its letter */
  gint32 pid; /* 0 if not known */
  StalStringId name;
  StalStringId track; /* of an async slice, a counter, or an instant that is no thread's */
  double value;       /* of a counter */
  gint64 cookie;      /* of an async slice */
} StalAtraceEvent;

/* Moves @time from the tracer's clock to the trace's. FALSE if it cannot. */
typedef gboolean (*StalFtraceClock) (gpointer data, gint64 *time);

StalFtrace *stal_ftrace_new (StalImport *import);
void stal_ftrace_free (StalFtrace *self);

/* A later name or process replaces an earlier. */
void stal_ftrace_name_thread (StalFtrace *self, gint32 tid, StalStringId name);
void stal_ftrace_set_process (StalFtrace *self, gint32 tid, gint32 pid);

/* The thread of @context leaves its core in @state. */
void stal_ftrace_add_switch (StalFtrace *self, StalFtraceContext context, StalThreadState state,
                             gint32 next_tid);
/* The same, with the kernel's own number for the state. */
void stal_ftrace_add_raw_switch (StalFtrace *self, StalFtraceContext context, guint64 state,
                                 gint32 next_tid);
void stal_ftrace_add_wakeup (StalFtrace *self, StalFtraceContext context, gint32 woken_tid,
                             gboolean is_interrupt);
void stal_ftrace_add_fork (StalFtrace *self, StalFtraceContext context, gint32 child_tid,
                           guint64 clone_flags);
/* Events were lost just before @context. */
void stal_ftrace_add_loss (StalFtrace *self, StalFtraceContext context);
void stal_ftrace_add_frequency (StalFtrace *self, gint64 time, guint32 cpu, guint32 kilohertz);
void stal_ftrace_add_atrace (StalFtrace *self, StalFtraceContext context, StalAtraceEvent event);
/* What a program wrote to trace_marker: one of atrace's events, or else the name of an instant. */
void stal_ftrace_add_marker (StalFtrace *self, StalFtraceContext context, StalTextSpan text);

/* Adds the events to the builder. A thread that the builder has by now keeps its process and its
 * name. @clock may be NULL. */
gboolean stal_ftrace_finish (StalFtrace *self, StalFtraceClock clock, gpointer data,
                             GError **error);
/* The builder's thread for @tid. Ask only after the finish, when all processes are known. */
StalThreadId stal_ftrace_intern_thread (StalFtrace *self, gint32 tid);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StalFtrace, stal_ftrace_free)
