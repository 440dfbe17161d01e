#include "analysis/hotspots/heap.h"

#include "analysis/hotspots/evidence.h"
#include "base/sort.h"

#define LEAST_SCORE 0.01
/* Every program has a peak and keeps a little, so smaller ones count only as parts of this. */
#define NOTABLE_BYTES (1 << 20)
#define NOTABLE_OWN_LEAK (1 << 16)
#define NOTABLE_OTHER_LEAK (16 << 20)
#define LEAST_CHURN_COUNT 100
/* A buffer that doubles leaves about as many blocks in each of its last classes of size. */
#define LADDER_STEPS 6
/* One that grows by a fixed step leaves twice as many in each as in the one before. */
#define STAIR_STEPS 4
#define N_SIZE_CLASSES 65
#define GROWER_FRAMES 8

typedef struct
{
  gint64 figures[STAL_N_HEAP_FIGURES];
  gint64 grown;   /* bytes under functions that enlarge a container */
  gint64 doubled; /* bytes of other stacks whose sizes climb */
  gboolean is_own;
} Sums;

typedef struct
{
  StalHotspots *report;
  StalLedger *ledger;
  StalAllocations origins;
  guint32 *rows; /* of the ledger, for each of the origins */
  Sums *sums;    /* for each row of the ledger */
  gsize n_rows;
} Survey;

/* Growth */

static gboolean
is_grower (const char *name)
{
  static const char *const words[] = { "realloc",     "Realloc",   "grow",      "Grow",
                                       "rehash",      "push_back", "_M_mutate", "emplace_back",
                                       "list_resize", NULL };

  for (const char *const *word = words; *word; word++)
    if (strstr (name, *word))
      return TRUE;
  return FALSE;
}

/* @verdicts has 0 for each function that was not looked at yet. */
static gboolean
has_grower (const StalLedger *ledger, StalStackId id, gint8 *verdicts)
{
  const StalTrace *trace = ledger->trace;

  for (guint i = 0; i < GROWER_FRAMES && id != STAL_STACK_ROOT; i++)
    {
      StalStack stack = trace->stacks.nodes.data[id];
      if (ledger->duties[stack.function] & STAL_DUTY_OWN)
        break;
      if (verdicts[stack.function] == 0)
        verdicts[stack.function] =
            is_grower (stal_trace_get_function (trace, stack.function)->short_name) ? 1 : -1;
      if (verdicts[stack.function] > 0)
        return TRUE;
      id = stack.parent;
    }
  return FALSE;
}

static gboolean
is_ladder (const gint64 *counts)
{
  int top = N_SIZE_CLASSES - 1;
  gint64 least = G_MAXINT64, most = 0;

  while (top > LADDER_STEPS && counts[top] == 0)
    top--;
  for (int step = 0; step < LADDER_STEPS; step++)
    {
      least = MIN (least, counts[top - step]);
      most = MAX (most, counts[top - step]);
    }
  gboolean is_stair = counts[top - 1] >= STAIR_STEPS;
  for (int step = 2; step <= STAIR_STEPS; step++)
    is_stair &=
        counts[top - step] > 0 && ABS (counts[top - step + 1] / 2 - counts[top - step]) <= 1;
  return is_stair || (least > 0 && most / 2 <= least);
}

/* A recorder may leave realloc out of its stacks, so the sizes have to tell. */
static void
find_growth (Survey *self)
{
  const StalLedger *ledger = self->ledger;
  const StalTrace *trace = ledger->trace;
  const StalAllocations *origins = &self->origins;
  g_autofree gint8 *verdicts = g_new0 (gint8, trace->functions.len + 1);
  g_autofree guint32 *ladders = g_new0 (guint32, stal_trace_count_origins (trace));
  gsize n_ladders = 1; /* the first takes the origins that are too light to matter */

  for (gsize i = 0; i < origins->rows.len; i++)
    {
      const StalHeapRow *origin = &origins->rows.data[i];
      gint64 bytes = origin->figures[STAL_HEAP_BYTES];
      if (has_grower (ledger, stal_origin_get_backtrace (origin->key, trace).stack, verdicts))
        self->sums[self->rows[i]].grown += bytes;
      else if (origin->figures[STAL_HEAP_COUNT] >= LADDER_STEPS &&
               bytes > origins->totals[STAL_HEAP_BYTES] / 10000 && n_ladders <= 10000)
        ladders[origin->key] = n_ladders++;
    }
  g_autofree gint64 *counts = g_new0 (gint64, n_ladders * N_SIZE_CLASSES);
  g_auto (StalSampleRuns) runs =
      stal_selection_find_samples (ledger->selection, trace, origins->measures[STAL_HEAP_COUNT]);
  STAL_ARRAY_FOREACH (run, &runs)
    for (gsize i = run->first; i < run->end && run->samples->size_class.len > 0; i++)
      counts[(gsize) ladders[stal_samples_get_origin (run->samples, i, trace)] * N_SIZE_CLASSES +
             MIN (run->samples->size_class.data[i], N_SIZE_CLASSES - 1)] +=
          run->samples->weight.data[i];
  for (gsize i = 0; i < origins->rows.len; i++)
    {
      const StalHeapRow *origin = &origins->rows.data[i];
      gsize ladder = ladders[origin->key];
      if (ladder > 0 && is_ladder (&counts[ladder * N_SIZE_CLASSES]))
        self->sums[self->rows[i]].doubled += origin->figures[STAL_HEAP_BYTES];
    }
}

/* Verdicts */

static double
divide (gint64 part, gint64 whole)
{
  return whole > 0 ? (double) part / (double) whole : 0;
}

static double
score (const Survey *self, const Sums *sums, StalHeapFigure figure)
{
  const gint64 *totals = self->report->heap;
  gint64 notable = MIN (figure != STAL_HEAP_LEAKED ? NOTABLE_BYTES
                        : sums->is_own             ? NOTABLE_OWN_LEAK
                                                   : NOTABLE_OTHER_LEAK,
                        totals[STAL_HEAP_BYTES]);

  if (figure != STAL_HEAP_BYTES)
    return divide (sums->figures[figure], MAX (totals[figure], notable));
  return MAX (divide (sums->figures[figure], totals[figure]),
              sums->figures[STAL_HEAP_COUNT] < LEAST_CHURN_COUNT
                  ? 0
                  : divide (sums->figures[STAL_HEAP_COUNT], totals[STAL_HEAP_COUNT]));
}

static gboolean
is_growth (const Sums *sums)
{
  return sums->grown + sums->doubled > sums->figures[STAL_HEAP_BYTES] / 2;
}

/* The same bytes are told once: as a leak before a peak, and as either before churn. */
static gboolean
is_told_otherwise (const Survey *self, const Sums *sums, StalHeapFigure figure)
{
  for (StalHeapFigure other = MAX (figure + 1, STAL_HEAP_PEAK); other <= STAL_HEAP_LEAKED; other++)
    if (sums->figures[other] > sums->figures[figure] / 2 &&
        score (self, sums, other) >= LEAST_SCORE)
      return figure != STAL_HEAP_BYTES || !is_growth (sums);
  return FALSE;
}

static void
judge (StalHotspot *hotspot, const Survey *self, const Sums *sums)
{
  const gint64 *figures = sums->figures;

  hotspot->class = STAL_CLASS_ALLOCATION;
  hotspot->confidence = STAL_CONFIDENCE_LIKELY;
  hotspot->fixable = hotspot->total;
  if (hotspot->figure == STAL_HEAP_PEAK)
    {
      hotspot->pattern = STAL_PATTERN_PEAK;
      hotspot->confidence = STAL_CONFIDENCE_CONFIRMED;
    }
  else if (hotspot->figure == STAL_HEAP_LEAKED && stal_trace_follows_frees (self->report->trace))
    {
      hotspot->pattern = STAL_PATTERN_LEAK;
      /* A program may well keep a few blocks until it exits. */
      if (figures[STAL_HEAP_COUNT] < LEAST_CHURN_COUNT || hotspot->kind != STAL_CULPRIT_USER)
        hotspot->confidence = STAL_CONFIDENCE_SUSPECTED;
    }
  else if (hotspot->figure == STAL_HEAP_LEAKED)
    hotspot->pattern = STAL_PATTERN_IN_USE;
  else if (is_growth (sums))
    {
      hotspot->pattern = STAL_PATTERN_GROWTH;
      if (sums->doubled > sums->grown)
        hotspot->confidence = STAL_CONFIDENCE_SUSPECTED;
    }
  else if (figures[STAL_HEAP_COUNT] >= LEAST_CHURN_COUNT &&
           self->origins.measures[STAL_HEAP_LEAKED] != STAL_NONE &&
           figures[STAL_HEAP_LEAKED] <= figures[STAL_HEAP_BYTES] / 2)
    {
      hotspot->pattern = STAL_PATTERN_CHURN;
      if (figures[STAL_HEAP_TEMPORARY] > figures[STAL_HEAP_COUNT] / 2)
        hotspot->confidence = STAL_CONFIDENCE_CONFIRMED;
    }
}

/* Each figure has its own rows and lines, since a function may churn on one line and leak on
 * another. */
static void
rank_figure (Survey *self, StalHeapFigure figure)
{
  StalHotspots *report = self->report;
  StalLedger *ledger = self->ledger;
  const StalTrace *trace = report->trace;
  g_autofree guint32 *ranks = g_new (guint32, self->n_rows);
  gsize first = report->ranked.len;

  for (guint32 row = 0; row < self->n_rows; row++)
    {
      const Sums *sums = &self->sums[row];
      ranks[row] = STAL_NONE;
      if (row >= trace->functions.len + STAL_POOL_UNNAMED || sums->figures[figure] <= 0 ||
          score (self, sums, figure) < LEAST_SCORE || is_told_otherwise (self, sums, figure))
        continue;
      StalHotspot hotspot = stal_ledger_open_hotspot (ledger, row, sums->figures[figure]);
      hotspot.figure = figure;
      hotspot.score = score (self, sums, figure);
      memcpy (hotspot.heap, sums->figures, sizeof hotspot.heap);
      judge (&hotspot, self, sums);
      ranks[row] = report->ranked.len;
      stal_array_push (&report->ranked, hotspot);
    }
  for (gsize i = 0; i < self->origins.rows.len; i++)
    {
      const StalHeapRow *origin = &self->origins.rows.data[i];
      if (ranks[self->rows[i]] == STAL_NONE || origin->figures[figure] <= 0)
        continue;
      StalCharge charge = stal_ledger_draft (ledger, stal_origin_get_backtrace (origin->key, trace),
                                             STAL_COST_ALLOCATION);
      charge.row = self->rows[i];
      charge.weight = origin->figures[figure];
      charge.count = origin->figures[STAL_HEAP_COUNT];
      stal_array_push (&ledger->charges, charge);
    }
  stal_gather_costs (ledger, ranks, report->ranked.data);
  stal_gather_lines (ledger, &ledger->charges, ranks, report->ranked.data);
  stal_array_clear (&ledger->charges);
  for (gsize i = first; i < report->ranked.len; i++)
    if (report->ranked.data[i].kind >= STAL_CULPRIT_UNKNOWN)
      report->ranked.data[i].function = report->ranked.data[i].callees[0].function;
}

/* Without the user's code, the function that calls the allocator says more than a pool would. */
static guint32
find_row (const StalLedger *ledger, gsize origin, guint64 *sites)
{
  const StalTrace *trace = ledger->trace;
  guint32 row =
      stal_ledger_draft (ledger, stal_origin_get_backtrace (origin, trace), STAL_COST_ALLOCATION)
          .row;
  StalFunctionId site = stal_origin_find_site (origin, trace, ledger->blames, sites) >> 32;
  const StalFunction *function = stal_trace_get_function (trace, site);

  return row != trace->functions.len + STAL_POOL_UNNAMED && function->flags == 0 &&
                 function->role == STAL_ROLE_NONE
             ? site
             : row;
}

static int
compare_scores (const void *a, const void *b, gpointer unused)
{
  const StalHotspot *left = a, *right = b;

  return left->score != right->score ? STAL_COMPARE (right->score, left->score)
                                     : STAL_COMPARE (right->figure, left->figure);
}

void
stal_rank_heap (StalHotspots *report, StalLedger *ledger, guint64 *sites)
{
  const StalTrace *trace = report->trace;
  g_auto (StalAllocations) origins =
      stal_allocations_sum (trace, ledger->selection, STAL_HEAP_BY_SITE);
  gsize n_rows = trace->functions.len + STAL_N_POOLS;
  g_autofree guint32 *rows = g_new (guint32, origins.rows.len + 1);
  g_autofree Sums *sums = g_new0 (Sums, n_rows);
  Survey self = { report, ledger, origins, rows, sums, n_rows };
  StalHeapFigure whole = origins.measures[STAL_HEAP_BYTES] == report->sources.bytes
                             ? STAL_HEAP_BYTES
                             : STAL_HEAP_LEAKED;

  for (gsize i = 0; i < origins.rows.len; i++)
    {
      StalHeapRow *origin = &origins.rows.data[i];
      rows[i] = find_row (ledger, origin->key, sites);
      sums[rows[i]].is_own =
          rows[i] < trace->functions.len && ledger->duties[rows[i]] & STAL_DUTY_OWN;
      for (StalHeapFigure figure = 0; figure < STAL_N_HEAP_FIGURES; figure++)
        if (origin->figures[figure] != 0)
          {
            /* A profile of differences has negative weights, which are no cost. */
            origin->figures[figure] = MAX (origin->figures[figure], 0) /
                                      trace->measures.data[origins.measures[figure]].scale;
            sums[rows[i]].figures[figure] += origin->figures[figure];
            report->heap[figure] += origin->figures[figure];
          }
    }
  report->total = report->heap[whole];
  report->unnamed = sums[trace->functions.len + STAL_POOL_UNNAMED].figures[whole];
  find_growth (&self);
  rank_figure (&self, STAL_HEAP_BYTES);
  rank_figure (&self, STAL_HEAP_PEAK);
  rank_figure (&self, STAL_HEAP_LEAKED);
  stal_sort (report->ranked.data, report->ranked.len, sizeof (StalHotspot), compare_scores, NULL);
}
