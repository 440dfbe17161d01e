#include "analysis/tasks/critical-path.h"

#include "base/shared.h"

/* Among 100,000 tasks, fetching this many hops ahead saves over a third of the time. */
#define HOPS_AHEAD 4

/* The spans of a task that the walk has not passed. */
typedef struct
{
  guint32 next;
  guint32 end;
  StalTaskId cause; /* of the next span, or STAL_NONE; only for prefetching */
} Spans;

/* A task whose path is being walked. Every hop is made for a wait or a creation that ends within
 * the visit before it, so no span is followed twice, and the walk takes linear time. */
typedef struct
{
  gint64 end;
  gint64 limit; /* when it woke the waiter; a wait that outlasts this cannot be the cause */
  StalTaskId task;
  Spans spans;
  guint32 wait;  /* the span that the visit stands in for, or STAL_NONE */
  guint32 outer; /* the one that the wait itself stands in for */
  guint32 lock;  /* the nearest wait for a lock among these and those further out */
  StalStepFlags flags;
} Visit;

typedef struct
{
  StalCriticalPath *path;
  const StalTrace *trace;
  guint8 *is_visited; /* for each task */
  Spans *resumes; /* for each task, where its last visit since its start ended, or 0; may be NULL */
  STAL_ARRAY (Visit) visits;
  gint64 now;
} Walk;

static gboolean
continues (const StalPathStep *step, const StalPathStep *last)
{
  return last->span == step->span && last->task == step->task && last->flags == step->flags;
}

static void
add_step (Walk *self, StalPathStep step)
{
  StalCriticalPath *path = self->path;

  path->lost_ns += step.flags & STAL_STEP_LOST ? step.end - step.start : 0;
  path->inferred_ns += step.flags & STAL_STEP_INFERRED ? step.end - step.start : 0;
  if (path->steps.len > 0 && continues (&step, &stal_array_last (&path->steps)))
    stal_array_last (&path->steps).end = step.end;
  else
    stal_array_push (&path->steps, step);
  self->now = step.end;
}

/* A hop reads a wait, the run after it, and the wait after that. */
G_ALWAYS_INLINE static inline void
prefetch (const Walk *self, Spans spans)
{
  for (guint32 i = spans.next; i < MIN (spans.next + 3, spans.end); i++)
    {
      __builtin_prefetch (&self->trace->task_spans.data[i].start);
      __builtin_prefetch (&self->trace->task_spans.data[i].waker);
    }
}

static Spans
find_spans (const Walk *self, StalTaskId task)
{
  if (!self->resumes || self->resumes[task].end == 0)
    return (Spans){ stal_trace_search_task_spans (self->trace, task, self->now),
                    self->trace->tasks.data[task].end_span, STAL_NONE };
  Spans ahead = self->resumes[task];
  for (int hop = 0; hop < HOPS_AHEAD && ahead.end > 0 && ahead.cause != STAL_NONE; hop++)
    ahead = self->resumes[ahead.cause];
  prefetch (self, ahead);
  return self->resumes[task];
}

static gboolean
has_started (const Walk *self, StalTaskId task)
{
  return (self->resumes && self->resumes[task].end > 0) ||
         self->trace->tasks.data[task].start <= self->now;
}

/* Returns the span that lasts beyond now, or NULL after the last. */
static const StalTaskSpan *
skip_past (const Walk *self, Spans *spans)
{
  for (; spans->next < spans->end; spans->next++)
    if (self->trace->task_spans.data[spans->next].end > self->now)
      return &self->trace->task_spans.data[spans->next];
  return NULL;
}

/* Ancestors go on top, since their time comes first. */
static void
begin_visit (Walk *self, Visit visit)
{
  for (;;)
    {
      const StalTask *task = &self->trace->tasks.data[visit.task];

      visit.spans = find_spans (self, visit.task);
      self->is_visited[visit.task] = TRUE;
      stal_array_push (&self->visits, visit);
      if (has_started (self, visit.task) || task->predates || task->parent == STAL_NONE ||
          self->is_visited[task->parent])
        return;
      visit.task = task->parent;
      visit.end = MIN (visit.end, task->start);
      visit.limit = MIN (visit.limit, task->start);
      visit.flags |= task->parent_source == STAL_PARENT_RECORDED ? 0 : STAL_STEP_INFERRED;
    }
}

static void
end_visit (Walk *self, Visit *visit)
{
  if (self->resumes && has_started (self, visit->task))
    {
      const StalTaskSpan *next = skip_past (self, &visit->spans);
      visit->spans.cause = next ? stal_task_span_get_cause (next) : STAL_NONE;
      self->resumes[visit->task] = visit->spans;
    }
  self->is_visited[visit->task] = FALSE;
  if (--self->visits.len >= HOPS_AHEAD)
    prefetch (self, visit[-HOPS_AHEAD].spans);
}

/* Where the visited task has no span, the time stays with its waiter. That loses nothing after the
 * task's end, since a waiter takes a moment to notice one. */
static void
pass_gap (Walk *self, const Visit *visit, gint64 end)
{
  const StalTask *task = &self->trace->tasks.data[visit->task];
  gboolean is_lost = self->now < task->end || visit->wait == STAL_NONE;
  StalPathStep step = { self->now,
                        end,
                        visit->task,
                        visit->wait,
                        visit->outer,
                        visit->lock == visit->wait ? STAL_NONE : visit->lock,
                        is_lost ? STAL_STEP_LOST : 0 };

  if (visit->wait != STAL_NONE)
    step.task = self->trace->task_spans.data[visit->wait].task;
  add_step (self, step);
}

static void
advance (Walk *self, Visit *visit)
{
  const StalTaskSpan *span = skip_past (self, &visit->spans);

  if (!span || span->start > self->now)
    {
      pass_gap (self, visit, span ? MIN (visit->end, span->start) : visit->end);
      return;
    }
  StalTaskId cause = stal_task_span_get_cause (span);
  gint64 end = MIN (span->end, visit->end);

  if (cause != STAL_NONE && span->end <= visit->limit && !self->is_visited[cause])
    {
      begin_visit (self,
                   (Visit){ end, span->end, cause, .wait = visit->spans.next, .outer = visit->wait,
                            span->waits_for == STAL_WAIT_LOCK ? visit->spans.next : visit->lock,
                            visit->flags | (span->infers_waker ? STAL_STEP_INFERRED : 0) });
      return;
    }
  self->path->has_cycles |= cause != STAL_NONE && self->is_visited[cause];
  add_step (self, (StalPathStep){ self->now, end, visit->task, visit->spans.next, visit->wait,
                                  visit->lock,
                                  visit->flags | (cause == STAL_NONE ? 0 : STAL_STEP_LOST) });
}

static const StalCriticalPath *
walk (const StalTrace *trace, StalPathSubject subject, StalRange range, guint8 *marks,
      Spans *resumes)
{
  Walk self = { g_atomic_rc_box_new0 (StalCriticalPath), trace,
                .now = MAX (subject.range.start, range.start) };

  self.is_visited = marks;
  self.resumes = resumes;
  self.path->trace = stal_trace_ref (trace);
  self.path->subject = subject;
  begin_visit (&self, (Visit){ MIN (subject.range.end, range.end), G_MAXINT64, subject.task,
                               .wait = STAL_NONE, .outer = STAL_NONE, .lock = STAL_NONE });
  while (self.visits.len > 0)
    {
      Visit *visit = &stal_array_last (&self.visits);
      if (self.now < visit->end)
        advance (&self, visit);
      else
        end_visit (&self, visit);
    }
  stal_array_clear (&self.visits);
  return self.path;
}

const StalCriticalPath *
stal_critical_path_new (const StalTrace *trace, StalPathSubject subject, StalRange range)
{
  g_autofree guint8 *marks = g_malloc0 (trace->tasks.len);
  g_autofree Spans *resumes = g_new0 (Spans, trace->tasks.len);

  if (subject.kind == STAL_PATH_OF_RUN)
    {
      subject.task = trace->main_task;
      subject.range = stal_trace_get_whole_run (trace);
    }
  return walk (trace, subject, range, marks, resumes);
}

const StalCriticalPath *
stal_critical_path_new_for_wait (const StalTrace *trace, guint32 span, StalRange range,
                                 guint8 *marks)
{
  const StalTaskSpan *wait = &trace->task_spans.data[span];

  return walk (trace,
               (StalPathSubject){ { wait->start, wait->end }, STAL_PATH_OF_TASK, wait->task },
               range, marks, NULL);
}

static void
clear (gpointer data)
{
  StalCriticalPath *self = data;

  stal_array_clear (&self->steps);
  stal_trace_unref (self->trace);
}

STAL_DEFINE_SHARED (const StalCriticalPath, stal_critical_path, clear)

gsize
stal_critical_path_search (const StalCriticalPath *self, gint64 time)
{
  return STAL_LOWER_BOUND (i, 0, self->steps.len, self->steps.data[i].end <= time);
}

StalPathSubject
stal_path_subject_for_task (const StalTrace *trace, StalTaskId task)
{
  return (StalPathSubject){ { trace->tasks.data[task].start, trace->tasks.data[task].end },
                            STAL_PATH_OF_TASK,
                            task };
}

StalPathSubject
stal_path_subject_for_slice (const StalTrace *trace, StalSliceRef slice)
{
  StalTaskId task = stal_trace_get_slice_task (trace, slice);

  return task == STAL_NONE ? (StalPathSubject){ 0 }
                           : (StalPathSubject){ stal_trace_get_slice_range (trace, slice),
                                                STAL_PATH_OF_SLICE, task, slice };
}
