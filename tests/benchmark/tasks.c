/* How long the summaries of tasks take to follow a range: adding up, sorting and indexing. */
#include "support/tasks.h"
#include "view/tables/actor-table.h"
#include "view/tables/task-table.h"

#include <stdio.h>
#include <time.h>

#define N_TASKS 100000
#define N_SPANS 2000000
#define N_RANGES 9

typedef struct
{
  const char *title;
  StalTaskFilter filter;
  gboolean by_name;
  gboolean actors;
} Case;

static StalTable *
build (const StalTrace *trace, const StalSelection *selection, const Case *item)
{
  if (item->actors)
    return stal_actor_table_new (trace, selection, NULL);
  return stal_task_table_new (trace, stal_task_summary_new (trace, selection, &item->filter, NULL),
                              item->filter.grouping, &(StalExpansion){ 0 },
                              item->by_name ? (StalSort){ 0 }
                                            : stal_task_table_get_default_sort (trace));
}

static double
measure_ms (const StalTrace *trace, StalRange range, const Case *item)
{
  struct timespec start;
  struct timespec end;

  clock_gettime (CLOCK_THREAD_CPUTIME_ID, &start);
  StalTable *table = build (trace, &(StalSelection){ .range = range }, item);
  stal_table_index (table);
  stal_table_free (table);
  clock_gettime (CLOCK_THREAD_CPUTIME_ID, &end);
  return (double) (end.tv_sec - start.tv_sec) * 1e3 + (double) (end.tv_nsec - start.tv_nsec) / 1e6;
}

int
main (void)
{
  static const Case cases[] = {
    { "Tasks, by time running", { NULL, STAL_NONE } },
    { "Tasks, by name", { NULL, STAL_NONE }, .by_name = TRUE },
    { "Filtered by name", { "work", STAL_NONE } },
    { "Grouped by function", { NULL, STAL_NONE, STAL_GROUP_BY_FUNCTION } },
    { "Grouped by creation site", { NULL, STAL_NONE, STAL_GROUP_BY_SITE } },
    { "Actors", .actors = TRUE },
  };
  g_autoptr (StalTraceRef) trace = stal_test_generate_tasks (N_TASKS, N_SPANS, 1);

  puts ("| Summary | Mean | Worst |\n|---|---|---|");
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      double sum = 0;
      double worst = 0;
      for (int step = 0; step < N_RANGES; step++)
        {
          double ms = measure_ms (
              trace, (StalRange){ trace->duration_ns * step / N_RANGES, trace->duration_ns },
              &cases[i]);
          sum += ms;
          worst = MAX (worst, ms);
        }
      printf ("| %s | %.0f ms | %.0f ms |\n", cases[i].title, sum / N_RANGES, worst);
    }
  return 0;
}
