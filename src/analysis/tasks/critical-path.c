#include "analysis/tasks/critical-path.h"

#include "base/shared.h"

/* A task whose path is being walked. Every hop is made for a wait or a creation that ends within
 * the visit before it, so no span is followed twice, and the walk takes linear time. */
typedef struct
{
  gint64 end;
  gint64 limit; /* when it woke the waiter; a wait that outlasts this cannot be the cause */
  StalTaskId task;
  guint32 next;  /* span */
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
  guint32 *resumes;   /* for each task, the span where its last visit ended, or 0; may be NULL */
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

/* Ancestors go on top, since their time comes first. */
static void
begin_visit (Walk *self, Visit visit)
{
  for (;;)
    {
      const StalTask *task = &self->trace->tasks.data[visit.task];

      visit.next = self->resumes && self->resumes[visit.task]
                       ? self->resumes[visit.task]
                       : stal_trace_search_task_spans (self->trace, visit.task, self->now);
      self->is_visited[visit.task] = TRUE;
      stal_array_push (&self->visits, visit);
      if (task->start <= self->now || task->predates || task->parent == STAL_NONE ||
          self->is_visited[task->parent])
        return;
      visit.task = task->parent;
      visit.end = MIN (visit.end, task->start);
      visit.limit = MIN (visit.limit, task->start);
      visit.flags |= task->parent_source == STAL_PARENT_RECORDED ? 0 : STAL_STEP_INFERRED;
    }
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
  const StalTaskSpan *spans = self->trace->task_spans.data;
  guint32 end_span = self->trace->tasks.data[visit->task].end_span;

  while (visit->next < end_span && spans[visit->next].end <= self->now)
    visit->next++;
  if (visit->next == end_span || spans[visit->next].start > self->now)
    {
      pass_gap (self, visit,
                visit->next == end_span ? visit->end : MIN (visit->end, spans[visit->next].start));
      return;
    }
  const StalTaskSpan *span = &spans[visit->next];
  StalTaskId cause = stal_task_span_get_cause (span);
  gint64 end = MIN (span->end, visit->end);

  if (cause != STAL_NONE && span->end <= visit->limit && !self->is_visited[cause])
    {
      begin_visit (self, (Visit){ end, span->end, cause, .wait = visit->next, .outer = visit->wait,
                                  span->waits_for == STAL_WAIT_LOCK ? visit->next : visit->lock,
                                  visit->flags | (span->infers_waker ? STAL_STEP_INFERRED : 0) });
      return;
    }
  self->path->has_cycles |= cause != STAL_NONE && self->is_visited[cause];
  add_step (self,
            (StalPathStep){ self->now, end, visit->task, visit->next, visit->wait, visit->lock,
                            visit->flags | (cause == STAL_NONE ? 0 : STAL_STEP_LOST) });
}

static const StalCriticalPath *
walk (const StalTrace *trace, StalPathSubject subject, StalRange range, guint8 *marks,
      guint32 *resumes)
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
        {
          advance (&self, visit);
          continue;
        }
      if (resumes)
        resumes[visit->task] = visit->next;
      self.is_visited[visit->task] = FALSE;
      self.visits.len--;
    }
  stal_array_clear (&self.visits);
  return self.path;
}

const StalCriticalPath *
stal_critical_path_new (const StalTrace *trace, StalPathSubject subject, StalRange range)
{
  g_autofree guint8 *marks = g_malloc0 (trace->tasks.len);
  g_autofree guint32 *resumes = g_new0 (guint32, trace->tasks.len);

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
