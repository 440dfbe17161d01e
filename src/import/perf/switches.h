/* Reads the scheduler's tracepoints and perf's records of switches, for the model's thread states.
 */
#pragma once

#include "import/perf/syntax.h"
#include "import/perf/threads.h"
#include "model/samples/thread-states.h"

typedef struct StalPerfSwitches StalPerfSwitches;

typedef enum
{
  STAL_SCHED_SAMPLE,        /* shows only that its thread was running */
  STAL_SCHED_SWITCH,        /* the tracepoint sched_switch */
  STAL_SCHED_WAKEUP,        /* sched_waking or sched_wakeup */
  STAL_SCHED_FORK,          /* sched_process_fork */
  STAL_SCHED_SWITCH_RECORD, /* of --switch-events */
  STAL_SCHED_EXIT_RECORD,
  STAL_SCHED_FORK_RECORD, /* `tid` created `next_tid` */
  STAL_SCHED_LOSS,
} StalSchedKind;

typedef struct
{
  StalSchedKind kind;
  StalSwitch change; /* its thread is the one that was running, or STAL_NONE for an idle core */
  gint64 tid; /* of a record's thread; or as the kernel numbers the one that leaves or is woken */
  gint64 next_tid; /* of the thread that arrives or is created */
  gboolean is_interrupt;
} StalSchedEvent;

StalPerfSwitches *stal_perf_switches_new (StalPerfThreads *threads);
/* Adds the bands and waits to the trace, and frees @self. @map is for provisional backtraces. */
void stal_perf_switches_finish (StalPerfSwitches *self, StalBacktraceMap map, gconstpointer data);

/* Says that the file has the event of wake-ups, even if it never fired. */
void stal_perf_switches_expect_wakeups (StalPerfSwitches *self);
/* Events must come in time order. */
void stal_perf_switches_add (StalPerfSwitches *self, const StalSchedEvent *event);

/* For perf's text. The first takes every record; the second gives what a sample of @thread says,
 * less its backtrace. */
void stal_perf_switches_read_record (StalPerfSwitches *self, const StalPerfHeader *header);
StalSchedEvent stal_perf_switches_read_sample (const StalPerfHeader *header, StalThreadId thread);
