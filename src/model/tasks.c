#include "model/trace.h"

#include "base/i18n.h"

const char *
stal_trace_get_task_name (const StalTrace *self, StalTaskId id)
{
  const StalTask *task = &self->tasks.data[id];

  if (*task->name)
    return task->name;
  return task->function == STAL_NONE ? _ ("Task") : self->functions.data[task->function].name;
}

char *
stal_trace_dup_task_label (const StalTrace *self, StalTaskId id)
{
  return g_strdup_printf ("%s (%" G_GINT64_FORMAT ")", stal_trace_get_task_name (self, id),
                          self->tasks.data[id].number);
}

guint32
stal_trace_search_task_spans (const StalTrace *self, StalTaskId id, gint64 time)
{
  guint32 low = self->tasks.data[id].first_span;

  for (guint32 high = self->tasks.data[id].end_span; low < high;)
    {
      guint32 middle = low + (high - low) / 2;
      if (self->task_spans.data[middle].end <= time)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}
