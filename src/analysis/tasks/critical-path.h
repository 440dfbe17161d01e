/* The critical path of a task over a stretch of time: its own steps, with each wait that another
 * task ended replaced by that task's path over the same time. Before a task's creation, the path
 * goes on in its parent. So the steps cover the stretch exactly once. */
#pragma once

#include "analysis/selection.h"

typedef enum
{
  STAL_STEP_LOST = 1 << 0, /* the path should go on elsewhere, but the trace does not say where */
  STAL_STEP_INFERRED = 1 << 1, /* an inferred waker or parent leads to it */
} StalStepFlags;

typedef struct
{
  gint64 start;
  gint64 end;
  StalTaskId task;
  guint32 span;   /* STAL_NONE where nothing is known of the task */
  guint32 behind; /* the span of the nearest wait that it stands in for, or STAL_NONE */
  guint32 lock;   /* the same among waits for a lock */
  StalStepFlags flags;
} StalPathStep;

/* Immutable. */
typedef struct
{
  const StalTrace *trace;
  StalPathSubject subject; /* with its task and its range, also for the whole run */
  STAL_ARRAY (StalPathStep) steps;
  gint64 lost_ns;
  gint64 inferred_ns;
  gboolean has_cycles; /* some tasks seem to have woken each other */
} StalCriticalPath;

/* The trace must have wakers. The path is clipped to @range. */
const StalCriticalPath *stal_critical_path_new (const StalTrace *trace, StalPathSubject subject,
                                                StalRange range);
/* The path over the part in @range of the wait @span. @marks has a zero for each task, and is left
 * so; it spares allocating them for each of many waits. */
const StalCriticalPath *stal_critical_path_new_for_wait (const StalTrace *trace, guint32 span,
                                                         StalRange range, guint8 *marks);
const StalCriticalPath *stal_critical_path_ref (const StalCriticalPath *self);
void stal_critical_path_unref (const StalCriticalPath *self);

static inline gint64
stal_critical_path_get_length (const StalCriticalPath *self)
{
  return self->steps.len > 0 ? stal_array_last (&self->steps).end - self->steps.data[0].start : 0;
}

/* Fetches what a loop over the steps will read soon after @step. */
G_ALWAYS_INLINE static inline void
stal_critical_path_prefetch (const StalCriticalPath *self, const StalPathStep *step)
{
  const StalPathStep *later = step + MIN (16, &stal_array_last (&self->steps) - step);

  __builtin_prefetch (&self->trace->tasks.data[later->task].bare_stack);
  if (later->span != STAL_NONE)
    __builtin_prefetch (&self->trace->task_spans.data[later->span].state);
}

/* The position of the first step that ends after @time. */
gsize stal_critical_path_search (const StalCriticalPath *self, gint64 time);

StalPathSubject stal_path_subject_for_task (const StalTrace *trace, StalTaskId task);
/* The whole run, if @slice belongs to no task. */
StalPathSubject stal_path_subject_for_slice (const StalTrace *trace, StalSliceRef slice);

typedef const StalCriticalPath StalCriticalPathRef;
G_DEFINE_AUTOPTR_CLEANUP_FUNC (StalCriticalPathRef, stal_critical_path_unref)
