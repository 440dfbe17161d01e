#include "analysis/allocations/allocations.h"

/* A search for a site gives up here, so that deep stacks cost no more than others. */
#define MAX_SEARCHED_FRAMES 512

StalMeasureId
stal_trace_find_heap_measure (const StalTrace *trace, StalHeapFigure figure)
{
  static const StalMeaning meanings[STAL_N_HEAP_FIGURES] = {
    [STAL_HEAP_COUNT] = STAL_MEANS_ALLOCATIONS,   [STAL_HEAP_BYTES] = STAL_MEANS_ALLOCATED,
    [STAL_HEAP_TEMPORARY] = STAL_MEANS_TEMPORARY, [STAL_HEAP_PEAK] = STAL_MEANS_PEAK,
    [STAL_HEAP_LEAKED] = STAL_MEANS_LEAKED,       [STAL_HEAP_SURVIVING] = STAL_MEANS_SURVIVING,
  };
  const StalMeasure *measures = trace->measures.data;
  StalMeasureId best = STAL_NONE;

  for (StalMeasureId id = 0; id < trace->measures.len; id++)
    if (measures[id].meaning == meanings[figure] &&
        (best == STAL_NONE || measures[id].n_samples > measures[best].n_samples))
      best = id;
  return best;
}

gboolean
stal_trace_has_heap (const StalTrace *trace)
{
  return stal_trace_find_heap_measure (trace, STAL_HEAP_BYTES) != STAL_NONE ||
         stal_trace_find_heap_measure (trace, STAL_HEAP_LEAKED) != STAL_NONE;
}

gboolean
stal_trace_can_group_heap (const StalTrace *trace, StalHeapGrouping grouping)
{
  STAL_ARRAY_FOREACH (samples, &trace->samples)
    if ((grouping == STAL_HEAP_BY_SIZE ? samples->size_class.len : samples->type.len) > 0)
      return TRUE;
  return grouping == STAL_HEAP_BY_SITE;
}

gboolean
stal_trace_follows_frees (const StalTrace *trace)
{
  return stal_trace_find_heap_measure (trace, STAL_HEAP_PEAK) != STAL_NONE;
}

static inline gsize
get_key (const StalSamples *samples, gsize index, const StalTrace *trace, StalHeapGrouping grouping)
{
  if (grouping == STAL_HEAP_BY_SITE)
    return stal_samples_get_origin (samples, index, trace);
  if (grouping == STAL_HEAP_BY_SIZE)
    return samples->size_class.len > 0 ? samples->size_class.data[index] : 0;
  return samples->type.len > 0 ? samples->type.data[index] : 0;
}

/* @numbers has the position of each key's row plus one. */
static void
add_run (StalAllocations *self, StalIds *numbers, const StalTrace *trace,
         const StalSelection *selection, const StalSampleRun *run, StalHeapFigure figure)
{
  gint64 weight;

  for (gsize i = run->first; i < run->end; i++)
    {
      if (!stal_selection_weigh (selection, run->samples, i, run->range, &weight) || weight == 0)
        continue;
      gsize key = get_key (run->samples, i, trace, self->grouping);
      if (key >= numbers->len)
        stal_array_resize (numbers, key + 1);
      g_assert (numbers->data);
      if (numbers->data[key] == 0)
        {
          stal_array_push (&self->rows, (StalHeapRow){ key });
          numbers->data[key] = self->rows.len;
        }
      g_assert (self->rows.data);
      self->rows.data[numbers->data[key] - 1].figures[figure] += weight;
    }
}

StalAllocations
stal_allocations_sum (const StalTrace *trace, const StalSelection *selection,
                      StalHeapGrouping grouping)
{
  StalAllocations self = { grouping };
  g_auto (StalIds) numbers = { 0 };

  for (StalHeapFigure figure = 0; figure < STAL_N_HEAP_FIGURES; figure++)
    {
      self.measures[figure] = figure == STAL_HEAP_SURVIVING && stal_range_is_all (selection->range)
                                  ? STAL_NONE
                                  : stal_trace_find_heap_measure (trace, figure);
      if (self.measures[figure] == STAL_NONE)
        continue;
      g_auto (StalSampleRuns) runs =
          stal_selection_find_samples (selection, trace, self.measures[figure]);
      STAL_ARRAY_FOREACH (run, &runs)
        add_run (&self, &numbers, trace, selection, run, figure);
    }
  STAL_ARRAY_FOREACH (row, &self.rows)
    for (StalHeapFigure figure = 0; figure < STAL_N_HEAP_FIGURES; figure++)
      self.totals[figure] += row->figures[figure];
  return self;
}

static gboolean
is_container (const char *name)
{
  return g_str_has_prefix (name, "std::") || g_str_has_prefix (name, "__gnu_cxx::") ||
         g_str_has_prefix (name, "alloc::") || g_str_has_prefix (name, "core::");
}

/* The frame that Hotspots blame. A stack with none of the user's code has its innermost named
 * frame outside the allocator and the standard containers, or else its leaf. */
static guint64
find_site (const StalTrace *trace, const StalBlame *blames, StalBacktrace leaf)
{
  StalFunctionId culprit = blames[leaf.stack].culprit;
  StalBacktrace frame = leaf, site = leaf;

  for (guint i = 0; i < MAX_SEARCHED_FRAMES && frame.stack != STAL_STACK_ROOT; i++)
    {
      StalStack stack = trace->stacks.nodes.data[frame.stack];
      const StalFunction *function = stal_trace_get_function (trace, stack.function);
      if (culprit != STAL_NONE ? stack.function == culprit
                               : blames[frame.stack].role != STAL_ROLE_ALLOCATOR &&
                                     function->flags == 0 && !is_container (function->short_name))
        {
          site = frame;
          break;
        }
      frame = leaf.location != STAL_LOCATION_UNKNOWN && stack.parent != STAL_STACK_ROOT
                  ? stal_backtraces_get_caller (&trace->backtraces, &trace->stacks, frame)
                  : (StalBacktrace){ stack.parent };
    }
  return stal_pair (trace->stacks.nodes.data[site.stack].function,
                    trace->locations.data[site.location].line);
}

guint64
stal_origin_find_site (gsize origin, const StalTrace *trace, const StalBlame *blames,
                       guint64 *sites)
{
  if (sites[origin] == 0)
    sites[origin] = ~find_site (trace, blames, stal_origin_get_backtrace (origin, trace));
  return ~sites[origin];
}

void
stal_allocations_merge_sites (StalAllocations *self, const StalTrace *trace,
                              const StalBlame *blames, guint64 *sites)
{
  g_auto (StalIntMap) positions = { 0 };
  gsize n_sites = 0;

  for (gsize i = 0; i < self->rows.len; i++)
    {
      StalHeapRow row = self->rows.data[i];
      row.key = stal_origin_find_site (row.key, trace, blames, sites);
      guint32 position = stal_int_map_get (&positions, row.key);
      if (position == STAL_NONE)
        {
          stal_int_map_set (&positions, row.key, n_sites);
          self->rows.data[n_sites++] = row;
          continue;
        }
      for (StalHeapFigure figure = 0; figure < STAL_N_HEAP_FIGURES; figure++)
        self->rows.data[position].figures[figure] += row.figures[figure];
    }
  self->rows.len = n_sites;
}

void
stal_allocations_clear (StalAllocations *self)
{
  stal_array_clear (&self->rows);
}
