/* Tasks, whatever the language calls them: Swift tasks, goroutines, node's async resources. In a
 * trace that has wake-ups and none of those, the threads are the tasks. */
#pragma once

#include "base/array.h"
#include "base/category.h"
#include "model/ids.h"

/* What a state means, since every source has names of its own and any name is accepted. */
typedef enum
{
  STAL_PHASE_CREATING,
  STAL_PHASE_RUNNING,
  STAL_PHASE_SYSCALL,
  STAL_PHASE_READY,   /* could run, but waits for a thread or an actor */
  STAL_PHASE_WAITING, /* for another task, a lock, a channel or the like */
  STAL_PHASE_CONTINUATION,
  STAL_PHASE_SUSPENDED,
  STAL_PHASE_OTHER,
  STAL_N_PHASES,
} StalTaskPhase;

#define STAL_MAX_TASK_STATES 64

typedef struct
{
  const char *name; /* as the source has it; never translated */
  StalTaskPhase phase;
  StalWaitKind waits_for; /* only of the stal_wait_states */
  guint8 sample_state;    /* its position in the trace's state_names, if the trace has wakers */
} StalTaskState;

/* What views show in place of a state of waiting, by StalWaitKind. */
extern const StalTaskState stal_wait_states[STAL_N_WAIT_KINDS];

/* An activity is what a colour stands for: a phase, or after those a known kind of wait. */
#define STAL_N_ACTIVITIES (STAL_N_PHASES + STAL_N_WAIT_KINDS)

static inline guint
stal_task_state_get_activity (const StalTaskState *self)
{
  return self->waits_for || self == stal_wait_states ? STAL_N_PHASES + self->waits_for
                                                     : self->phase;
}

typedef enum
{
  STAL_PARENT_NONE,
  STAL_PARENT_RECORDED,
  STAL_PARENT_AWAITER,     /* inferred: it awaits the task, and was running when that was created */
  STAL_PARENT_SAME_THREAD, /* inferred: it was running on the thread that created the task */
} StalParentSource;

typedef struct
{
  gint64 number; /* its id in its process */
  StalProcessId process;
  const char *name;        /* may be empty */
  StalFunctionId function; /* where it starts, or STAL_NONE */

  StalTaskId parent; /* or STAL_NONE; there are no cycles */
  StalParentSource parent_source;
  StalBacktraceId creation_site; /* may be empty */
  StalThreadId creation_thread;  /* or STAL_NONE */
  gboolean predates;             /* it is older than the recording */
  gboolean ended;                /* the recording saw it end */
  gboolean has_hidden_end;       /* its source cannot see it end, so it counts only while seen */
  gboolean is_main;              /* the program ends when it does */
  gboolean is_leaked; /* it waits to the end, and looks abandoned; the builder adds to these */

  /* From the builder. */
  StalThreadId thread;    /* that it is, or STAL_NONE */
  StalStackId bare_stack; /* stands for it where no stack was recorded, if the trace has wakers */
  gint64 start;
  gint64 end;
  guint32 first_span; /* its spans are consecutive, in time order, and do not overlap */
  guint32 end_span;
} StalTask;

/* A stretch of one task's life in one state. Ids that do not apply are STAL_NONE. */
typedef struct
{
  gint64 start;
  gint64 end;
  StalTaskId task;
  guint8 state;         /* a position in the trace's task_states */
  guint8 waits_for : 7; /* a StalWaitKind; what is left unknown, the builder tells by the stack */
  guint8 infers_waker : 1;
  StalCore core;
  StalThreadId thread; /* that it ran on */
  StalActorId actor;   /* that it ran on or was queued for */
  StalTaskId awaited;
  StalTaskId waker;                /* who ended the wait */
  StalBacktraceId waker_backtrace; /* where the waker was then; may be empty */
  StalBacktraceId backtrace;       /* where it stopped; may be empty */
  StalFunctionId function;         /* where it resumed */
  guint32 reason;                  /* a StalStringId: why it waits, in the source's words */
} StalTaskSpan;

typedef struct
{
  const char *name;
  gint64 number; /* its address or other id */
  StalProcessId process;
  gboolean
      is_pool; /* a global executor: it runs many tasks at once, so queueing is no contention */
               /* From the builder. */
  StalTrackId track; /* STAL_NONE in a trace without tasks */
  gint64 queued_ns;  /* how long tasks waited for it */
  StalIds runs;      /* the spans that ran on it, in time order; none for a pool */
} StalActor;

/* A span with nothing known but the essentials. */
static inline StalTaskSpan
stal_task_span (StalTaskId task, guint32 state, gint64 start, gint64 end)
{
  return (StalTaskSpan){ start,
                         end,
                         task,
                         state,
                         .thread = STAL_NONE,
                         .actor = STAL_NONE,
                         .awaited = STAL_NONE,
                         .waker = STAL_NONE,
                         .function = STAL_NONE };
}

/* The task that a wait depended on, or STAL_NONE. */
static inline StalTaskId
stal_task_span_get_cause (const StalTaskSpan *self)
{
  return self->waker != STAL_NONE ? self->waker : self->awaited;
}

/* Whether the task outlives the recording, as far as that shows. */
static inline gboolean
stal_task_lives_on (const StalTask *self)
{
  return !self->ended && !self->has_hidden_end;
}
