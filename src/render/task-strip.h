/* Task states as a row of labelled bars. The cost follows the width and not the number of spans. */
#pragma once

#include "analysis/tasks/critical-path.h"
#include "render/canvas.h"
#include "view/viewport.h"

/* Spans in time order that do not overlap. */
typedef struct
{
  const StalTrace *trace;
  const guint32 *ids; /* of an actor's spans, which are labelled by task; NULL for a task's own */
  guint32 first;
  guint32 end;
  const StalPathStep *steps; /* in place of spans, for a critical path; else NULL */
} StalSpanRow;

static inline StalSpanRow
stal_span_row_for_task (const StalTrace *trace, StalTaskId task)
{
  return (StalSpanRow){ trace, NULL, trace->tasks.data[task].first_span,
                        trace->tasks.data[task].end_span };
}

/* The position in the trace's task_spans of the row's span @index, from `first` up to `end`.
 * A step of a path may have STAL_NONE. */
static inline guint32
stal_span_row_get_id (const StalSpanRow *self, guint32 index)
{
  if (self->steps)
    return self->steps[index].span;
  return self->ids ? self->ids[index] : index;
}

static inline StalRange
stal_span_row_get_range (const StalSpanRow *self, guint32 index)
{
  if (self->steps)
    return (StalRange){ self->steps[index].start, self->steps[index].end };
  const StalTaskSpan *span = &self->trace->task_spans.data[stal_span_row_get_id (self, index)];
  return (StalRange){ span->start, span->end };
}

/* The index of the first span that ends at or after @time, or `end`. */
guint32 stal_span_row_search (const StalSpanRow *self, gint64 time);
/* @viewport fills the width of @rect. Labels are drawn where there is room. */
void stal_span_row_paint (const StalSpanRow *self, StalCanvas *canvas, const StalViewport *viewport,
                          StalRect rect);
void stal_task_strip_paint (StalCanvas *canvas, const StalTrace *trace, StalTaskId task,
                            const StalViewport *viewport, StalRect rect);
