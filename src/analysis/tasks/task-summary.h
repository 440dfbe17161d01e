/* The time that each task spent in each state, clipped to a range. */
#pragma once

#include "analysis/selection.h"

typedef enum
{
  STAL_GROUP_NOTHING,
  STAL_GROUP_BY_FUNCTION,
  STAL_GROUP_BY_SITE, /* the innermost user code in the stack that created the task */
} StalTaskGrouping;

typedef struct
{
  const char *name; /* a part of the name, or the whole id; NULL for any */
  guint32 state;    /* a slot of times, in which it has some; STAL_NONE for any */
  StalTaskGrouping grouping;
  gboolean is_leaked;
} StalTaskFilter;

typedef struct
{
  const char *name; /* the same pointer in every summary of a trace */
  guint32 n_tasks;
  StalRange life;     /* from the first start to the last end */
  StalTaskId longest; /* the task that lived longest */
} StalTaskGroup;

/* The times of a task have a slot for each of the trace's states, then one for each StalWaitKind,
 * and last its longest wait. */
#define STAL_MAX_TIME_SLOTS (STAL_MAX_TASK_STATES + STAL_N_WAIT_KINDS + 1)

static inline gsize
stal_time_slot_of_wait (const StalTrace *trace, StalWaitKind kind)
{
  return trace->task_states.len + kind;
}

static inline gsize
stal_time_slot_of_longest_wait (const StalTrace *trace)
{
  return trace->task_states.len + STAL_N_WAIT_KINDS;
}

const StalTaskState *stal_time_slot_get_state (const StalTrace *trace, gsize slot);
/* The slots that views show, in the order of their phases. Waiting is split by what it is for, if
 * the trace knows that of any wait. */
StalIds stal_time_slots_list_shown (const StalTrace *trace);

/* Its items are the tasks, and after them the groups. */
typedef struct
{
  gsize n_slots;
  StalIds tasks;
  StalIds task_groups; /* each task's position in `groups`; empty if not grouped */
  STAL_ARRAY (StalTaskGroup) groups;
  StalNumbers times; /* `n_slots` for each item */
  gint64 totals[STAL_MAX_TIME_SLOTS];
  gsize n_leaked;
} StalTaskSummary;

/* Of the tasks alive in the range, in the processes of the selected tracks. NULL if cancelled. */
StalTaskSummary *stal_task_summary_new (const StalTrace *trace, const StalSelection *selection,
                                        const StalTaskFilter *filter, GCancellable *cancellable);
void stal_task_summary_free (StalTaskSummary *self);

static inline gint64 *
stal_task_summary_get_times (const StalTaskSummary *self, gsize item)
{
  return self->times.data + item * self->n_slots;
}

static inline gboolean
stal_task_is_alive_in (const StalTask *self, const StalSelection *selection)
{
  return stal_selection_touches (selection, self->start,
                                 stal_task_lives_on (self) ? STAL_TIME_LIMIT : self->end);
}

/* Adds the selected time of @span, or of all the spans of @task, to the slots @times. */
void stal_task_span_add_time (const StalTrace *trace, const StalTaskSpan *span,
                              const StalSelection *selection, gint64 *times);
void stal_task_add_times (const StalTrace *trace, StalTaskId task, const StalSelection *selection,
                          gint64 *times);

/* A flag for each process: whether its tasks count in @selection. Free with g_free(). */
guint8 *stal_task_summary_dup_process_mask (const StalTrace *trace, const StalSelection *selection);
/* The trace's task states in the order of their phases, which is how they are listed. */
StalIds stal_task_summary_list_states (const StalTrace *trace);

/* How busy an actor was, and how long tasks queued for it, clipped to a range. */
typedef struct
{
  StalActorId actor;
  gint64 running;
  gint64 enqueued; /* summed over the tasks */
  gint64 longest_enqueued;
  guint32 n_enqueued;
  guint32 longest_queue;
} StalActorTotals;

typedef STAL_ARRAY (StalActorTotals) StalActorSummary;

/* The actors used in the range, by time enqueued and with pools last. Incomplete if cancelled. */
StalActorSummary stal_actor_summary_compute (const StalTrace *trace, const StalSelection *selection,
                                             GCancellable *cancellable);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StalTaskSummary, stal_task_summary_free)
