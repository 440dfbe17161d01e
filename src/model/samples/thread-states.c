#include "model/samples/thread-states.h"

/* A switch takes a moment, in which its reports and a sample come in any order. */
#define SWITCH_NS 200000

static const char *const state_names[STAL_THREAD_UNKNOWN] = { "Running", "Preempted", "Blocked",
                                                              "Uninterruptible" };

/* The time that a thread spent in one state. */
typedef struct
{
  StalSwitch start;
  gint64 end;
} Stretch;

typedef struct
{
  Stretch open;     /* its end is the last sign of the thread */
  gint64 ran_at;    /* the first sign of running during a wait, or STAL_NO_TIME */
  guint64 n_losses; /* before the stretch began */
  gboolean awaits_confirmation;
  gboolean is_woken;
} Thread;

struct StalThreadStates
{
  STAL_ARRAY (Thread) threads;
  STAL_ARRAY (Stretch) stretches;
  STAL_ARRAY (StalWakeup) wakeups;
  STAL_ARRAY (StalWakeup) forks;
  StalIds exits;
  gint64 last_time;
  guint64 n_losses;
  StalWaitCounts counts;
};

StalThreadStates *
stal_thread_states_new (void)
{
  return g_new0 (StalThreadStates, 1);
}

void
stal_thread_states_free (StalThreadStates *self)
{
  stal_array_clear (&self->threads);
  stal_array_clear (&self->stretches);
  stal_array_clear (&self->wakeups);
  stal_array_clear (&self->forks);
  stal_array_clear (&self->exits);
  g_free (self);
}

/* Moves the clock on to @time. Returns the thread of @id, or NULL if the event is to be ignored. */
static Thread *
advance (StalThreadStates *self, StalThreadId id, gint64 time)
{
  if (time < 0 || time > STAL_TIME_LIMIT)
    return NULL;
  self->last_time = MAX (self->last_time, time);
  if (id == STAL_NONE)
    return NULL;
  while (self->threads.len <= id)
    {
      Thread thread = { .open.start = { self->threads.len, .state = STAL_THREAD_UNKNOWN } };
      stal_array_push (&self->threads, thread);
    }
  return &self->threads.data[id];
}

static gboolean
is_waiting (const Thread *thread)
{
  return thread->open.start.state > STAL_THREAD_RUNNING &&
         thread->open.start.state < STAL_THREAD_UNKNOWN;
}

/* Keeps the open stretch only if both its ends were seen and no event contradicts it. */
static void
enter (StalThreadStates *self, Thread *thread, StalSwitch change)
{
  Stretch ended = { thread->open.start, change.time };
  gboolean is_sound = thread->n_losses == self->n_losses;

  if (is_waiting (thread))
    {
      is_sound &= (change.state == STAL_THREAD_RUNNING || change.state == STAL_THREAD_UNKNOWN) &&
                  (thread->ran_at == STAL_NO_TIME || change.time - thread->ran_at < SWITCH_NS);
      self->counts.n_unended += !is_sound;
    }
  else
    {
      is_sound &= ended.start.state == STAL_THREAD_RUNNING && change.state != STAL_THREAD_RUNNING;
      /* Often only the switch out names the core. */
      if (ended.start.core == STAL_CORE_UNKNOWN)
        ended.start.core = change.core;
    }
  if (change.state == STAL_THREAD_EXITED)
    stal_array_push (&self->exits, change.thread);
  if (is_sound && ended.end > ended.start.time)
    stal_array_push (&self->stretches, ended);
  *thread = (Thread){ { change, change.time }, STAL_NO_TIME, self->n_losses };
  self->counts.n_begun += is_waiting (thread);
}

void
stal_thread_states_switch (StalThreadStates *self, StalSwitch change)
{
  Thread *thread = advance (self, change.thread, change.time);

  if (!thread)
    return;
  enter (self, thread, change);
  thread->awaits_confirmation = change.state != STAL_THREAD_RUNNING;
}

void
stal_thread_states_confirm (StalThreadStates *self, StalSwitch change)
{
  Thread *thread = advance (self, change.thread, change.time);

  if (!thread || thread->open.start.state == STAL_THREAD_EXITED)
    return;
  if (change.state != STAL_THREAD_RUNNING && thread->awaits_confirmation &&
      thread->n_losses == self->n_losses)
    {
      thread->awaits_confirmation = FALSE;
      thread->ran_at = STAL_NO_TIME;
    }
  else
    enter (self, thread, change);
}

void
stal_thread_states_wake (StalThreadStates *self, StalWakeup wakeup)
{
  Thread *thread = advance (self, wakeup.thread, wakeup.time);

  if (!thread || thread->is_woken || thread->open.start.state < STAL_THREAD_BLOCKED ||
      thread->open.start.state == STAL_THREAD_EXITED)
    return;
  thread->is_woken = TRUE;
  stal_array_push (&self->wakeups, wakeup);
}

void
stal_thread_states_fork (StalThreadStates *self, StalWakeup fork)
{
  stal_array_push (&self->forks, fork);
}

void
stal_thread_states_see (StalThreadStates *self, StalThreadId id, gint64 time, StalCore core)
{
  Thread *thread = advance (self, id, time);

  if (!thread)
    return;
  if (thread->open.start.state == STAL_THREAD_UNKNOWN)
    enter (self, thread, (StalSwitch){ id, time, STAL_THREAD_RUNNING, core });
  else if (is_waiting (thread) && thread->ran_at == STAL_NO_TIME &&
           time - thread->open.start.time >= SWITCH_NS)
    thread->ran_at = time;
  thread->open.end = time;
}

void
stal_thread_states_lose_events (StalThreadStates *self)
{
  self->n_losses++;
  self->counts.has_losses = TRUE;
}

StalWaitCounts
stal_thread_states_end (StalThreadStates *self)
{
  /* A thread can exit without a last switch, so it runs only as long as it is seen. */
  STAL_ARRAY_FOREACH (thread, &self->threads)
    enter (self, thread,
           (StalSwitch){ thread->open.start.thread,
                         is_waiting (thread) ? self->last_time : thread->open.end,
                         STAL_THREAD_UNKNOWN });
  return self->counts;
}

void
stal_thread_states_add_to (const StalThreadStates *self, StalBuilder *builder, StalBacktraceMap map,
                           gconstpointer data)
{
  StalFunctionId bands[STAL_THREAD_UNKNOWN];
  guint8 states[STAL_THREAD_UNKNOWN];

  for (StalThreadState state = STAL_THREAD_RUNNING; state < STAL_THREAD_UNKNOWN; state++)
    {
      StalStringId name = stal_builder_add_name (builder, state_names[state]);
      bands[state] = stal_builder_intern_function (builder, name, STAL_NONE, 0);
      states[state] = state == STAL_THREAD_RUNNING ? STAL_STATE_UNKNOWN
                                                   : stal_builder_intern_state (builder, name);
    }
  STAL_ARRAY_FOREACH (stretch, &self->stretches)
    {
      const StalSwitch *start = &stretch->start;
      stal_builder_add_state (
          builder, stal_builder_get_thread_track (builder, start->thread),
          &(StalSlice){ start->time, stretch->end, bands[start->state], .core = start->core });
      if (start->state != STAL_THREAD_RUNNING)
        stal_builder_add_wait (
            builder, &(StalWait){ start->thread, start->time, stretch->end,
                                  map ? map (data, start->backtrace) : start->backtrace,
                                  states[start->state], start->state == STAL_THREAD_PREEMPTED,
                                  .core = start->core });
    }
  STAL_ARRAY_FOREACH (given, &self->wakeups)
    {
      StalWakeup wakeup = *given;
      wakeup.backtrace = map ? map (data, wakeup.backtrace) : wakeup.backtrace;
      stal_builder_add_wakeup (builder, &wakeup);
    }
  STAL_ARRAY_FOREACH (given, &self->forks)
    {
      StalWakeup fork = *given;
      fork.backtrace = map ? map (data, fork.backtrace) : fork.backtrace;
      stal_builder_add_fork (builder, &fork);
    }
  STAL_ARRAY_FOREACH (thread, &self->exits)
    stal_builder_add_exit (builder, *thread);
}
