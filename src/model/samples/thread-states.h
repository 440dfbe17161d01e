/* Follows threads on and off their cores, for every source of scheduler events. It makes bands of
 * states, waits and wake-ups of them.
 *
 * The events of one thread must come in time order. One whose time is negative or beyond
 * STAL_TIME_LIMIT is ignored. One whose thread is STAL_NONE only shows that the recording went on.
 */
#pragma once

#include "model/builder.h"

typedef struct StalThreadStates StalThreadStates;

typedef enum
{
  STAL_THREAD_RUNNING,
  STAL_THREAD_PREEMPTED,
  STAL_THREAD_BLOCKED, /* until it runs again, so with the wait for a core after its wake-up */
  STAL_THREAD_UNINTERRUPTIBLE,
  STAL_THREAD_UNKNOWN,
  STAL_THREAD_EXITED,
} StalThreadState;

/* A thread is switched in, is switched out or exits. */
typedef struct
{
  StalThreadId thread;
  gint64 time;
  StalThreadState state; /* from now on */
  StalCore core;
  StalBacktraceId backtrace; /* where it stopped; may be empty */
} StalSwitch;

typedef struct
{
  gsize n_begun;
  gsize n_unended; /* left out, since their end may have been lost */
  gboolean has_losses;
} StalWaitCounts;

typedef StalBacktraceId (*StalBacktraceMap) (gconstpointer data, StalBacktraceId backtrace);

StalThreadStates *stal_thread_states_new (void);
void stal_thread_states_free (StalThreadStates *self);

void stal_thread_states_switch (StalThreadStates *self, StalSwitch change);
/* For a second, poorer source of switches. It does not repeat a switch out that
 * stal_thread_states_switch() has just told of, and does not revive a thread that has exited. */
void stal_thread_states_confirm (StalThreadStates *self, StalSwitch change);
/* Only the first wake-up of a wait counts, and none of a thread that can run already. */
void stal_thread_states_wake (StalThreadStates *self, StalWakeup wakeup);
/* The waker of @fork created its thread. Forks may come at any time, and in any order. */
void stal_thread_states_fork (StalThreadStates *self, StalWakeup fork);
/* Any other sign that thread @id was running, such as a sample. */
void stal_thread_states_see (StalThreadStates *self, StalThreadId id, gint64 time, StalCore core);
/* Events were lost here, so no state that is open now can be trusted. */
void stal_thread_states_lose_events (StalThreadStates *self);

/* Ends the open states. No event may follow. */
StalWaitCounts stal_thread_states_end (StalThreadStates *self);
/* Adds the result to @builder. @map is for backtraces that were provisional, and may be NULL. */
void stal_thread_states_add_to (const StalThreadStates *self, StalBuilder *builder,
                                StalBacktraceMap map, gconstpointer data);
