#include "analysis/overhang.h"

#include "base/sort.h"

#define STRIDE 32

/* The samples that are open after some edge. */
typedef struct
{
  StalUsageSum count;
  StalUsageSum remaining; /* from that edge's time on */
  gint64 time;
} Open;

struct StalOverhang
{
  const StalUsageSeries *series;
  StalNumbers times; /* of the edges: every start and end, ascending */
  StalIds samples;   /* for each edge, the sample that starts; STAL_NONE for an end */
  StalBytes edge_classes;
  Open *checkpoints; /* before every STRIDE-th edge */
};

/* No sample may end before @time, which keeps every product within the total weight. */
static void
move_to (Open *open, gint64 time)
{
  for (gsize part = 0; part < G_N_ELEMENTS (open->count.parts); part++)
    open->remaining.parts[part] -= open->count.parts[part] * (time - open->time);
  open->time = time;
}

static void
pass_edge (const StalOverhang *self, Open *open, gsize edge)
{
  guint32 sample = self->samples.data[edge];
  guint8 class = self->edge_classes.data[edge];

  move_to (open, self->times.data[edge]);
  stal_usage_sum_add (&open->count, class, sample == STAL_NONE ? -1 : 1);
  if (sample != STAL_NONE)
    stal_usage_sum_add (&open->remaining, class,
                        stal_usage_series_get_length (self->series, sample));
}

static void
push_edge (StalOverhang *self, gint64 time, guint32 sample, guint8 class)
{
  stal_array_push (&self->times, time);
  stal_array_push (&self->samples, sample);
  stal_array_push (&self->edge_classes, class);
}

StalOverhang *
stal_overhang_new (const StalUsageSeries *series, const guint8 *classes)
{
  StalOverhang self = { series };
  Open open = { 0 };

  for (gsize i = 0; i < series->len; i++)
    {
      gint64 length = stal_usage_series_get_length (series, i);
      if (length <= series->period_ns)
        continue;
      push_edge (&self, series->time[i], i, classes[i]);
      push_edge (&self, series->time[i] + length, STAL_NONE, classes[i]);
    }
  gsize n_edges = self.times.len;
  if (n_edges == 0)
    return NULL;

  g_autofree guint32 *order = stal_sort_order (self.times.data, n_edges, NULL);
  stal_permute (self.times.data, sizeof (gint64), order, n_edges);
  stal_permute (self.samples.data, sizeof (guint32), order, n_edges);
  stal_permute (self.edge_classes.data, sizeof (guint8), order, n_edges);
  self.checkpoints = g_new0 (Open, n_edges / STRIDE + 1);
  for (gsize edge = 0; edge < n_edges; edge++)
    {
      pass_edge (&self, &open, edge);
      if ((edge + 1) % STRIDE == 0)
        self.checkpoints[(edge + 1) / STRIDE] = open;
    }
  return g_memdup2 (&self, sizeof self);
}

void
stal_overhang_free (StalOverhang *self)
{
  stal_array_clear (&self->times);
  stal_array_clear (&self->samples);
  stal_array_clear (&self->edge_classes);
  g_free (self->checkpoints);
  g_free (self);
}

StalUsageSum
stal_overhang_at (const StalOverhang *self, gint64 time)
{
  gsize end = stal_lower_bound (self->times.data, 0, self->times.len, time);
  Open open = self->checkpoints[end / STRIDE];

  for (gsize edge = end - end % STRIDE; edge < end; edge++)
    pass_edge (self, &open, edge);
  move_to (&open, time);
  return open.remaining;
}
