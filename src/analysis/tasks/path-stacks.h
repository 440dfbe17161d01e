/* What the tasks of a critical path were doing: the stacks of its steps, their sums by function,
 * and the cause of a wait.
 *
 * A wait has the stack at which it began. A running step is divided among the samples in it. One
 * too short to have a sample takes its task's nearest, so that many such steps add up fairly. */
#pragma once

#include "analysis/tasks/critical-path.h"

/* A part of a step that has one stack. */
typedef struct
{
  StalRange range;
  StalStackId stack;
  StalBacktraceId backtrace; /* may be empty */
  gboolean has_sample;       /* one was taken within it */
} StalPathPiece;

typedef STAL_ARRAY (StalPathPiece) StalPathPieces;

/* Keeps what it has found out about each task. It belongs to one thread at a time, and its trace
 * must outlive it. */
typedef struct StalPathStacks StalPathStacks;

StalPathStacks *stal_path_stacks_new (const StalTrace *trace);
void stal_path_stacks_free (StalPathStacks *self);

/* The pieces of @step, at least one. They last until the next call. */
const StalPathPieces *stal_path_stacks_split (StalPathStacks *self, const StalPathStep *step);

static inline StalBacktrace
stal_path_piece_get_backtrace (const StalPathPiece *self, const StalTrace *trace)
{
  return self->backtrace == STAL_BACKTRACE_EMPTY ? (StalBacktrace){ self->stack }
                                                 : trace->backtraces.entries.data[self->backtrace];
}

/* The time of a path in one of the user's functions and one state. */
typedef struct
{
  StalFunctionId function;    /* the innermost of the user's own, or STAL_NONE */
  const StalTaskState *state; /* as it is shown; NULL where nothing is known of the task */
  gint64 time;
  gsize n_steps;
  /* Of its longest piece. */
  StalPathStep step;
  StalBacktrace backtrace;
  StalLineId line; /* in `function`, or STAL_NONE */
  gint64 longest;

  gint64 counted; /* private: the start of the last step that was counted */
} StalPathPart;

typedef STAL_ARRAY (StalPathPart) StalPathParts;

/* The parts of @path in the times of @selection, in no order. Tasks with no function of the user's
 * have parts by their names. */
StalPathParts stal_path_stacks_sum (StalPathStacks *self, const StalCriticalPath *path,
                                    const StalSelection *selection);

/* The task and function that take most of the path over a wait. */
typedef struct
{
  gint64 time;       /* 0 if no other task is known to have caused any of the wait */
  StalPathPart part; /* the heaviest of that task and function */
  /* Inferred: a lock was waited for, and the task was inside the function that then released it. */
  gboolean held_lock;
} StalCause;

/* The cause of the part of the wait @span that lies in @range. */
StalCause stal_path_stacks_find_cause (StalPathStacks *self, guint32 span, StalRange range);

/* The samples of the measure `critical-path` on the selected tracks: a series for each thread, and
 * one with the thread STAL_NONE for the time on none. Free with stal_path_samples_clear(). */
StalSampleSeries stal_path_samples_new (const StalTrace *trace, const StalSelection *selection);
void stal_path_samples_clear (StalSampleSeries *self);

STAL_DEFINE_ARRAY_CLEAR (StalPathParts, stal_path_parts_clear)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (StalPathStacks, stal_path_stacks_free)
