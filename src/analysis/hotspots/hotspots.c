#include "analysis/hotspots/hotspots.h"

#include "analysis/hotspots/evidence.h"
#include "analysis/hotspots/garbage.h"
#include "analysis/hotspots/heap.h"
#include "analysis/hotspots/queues.h"
#include "analysis/hotspots/turns.h"
#include "base/shared.h"
#include "base/sort.h"

#include <math.h>

#define LEAST_SHARE 100
/* A task that sleeps in a loop is taken to hold the program up only if it does one in this many
 * parts of all the work. Otherwise it only keeps the program alive. */
#define LEAST_SLEEPER_SHARE 5

/* The measures that a ranking reads. The first two are ranked; the rest are counters. */
typedef enum
{
  INPUT_WORK,
  INPUT_WAITS,
  INPUT_CYCLES,
  INPUT_INSTRUCTIONS,
  INPUT_REFERENCES,
  INPUT_MISSES,
  N_INPUTS,
} Input;

struct StalHotspotFinder
{
  GMutex lock;
  const StalTrace *trace;
  StalHotspotSources sources;
  StalMeasureId measures[N_INPUTS]; /* STAL_NONE for a measure that the trace lacks */
  StalLeaves *leaves[N_INPUTS];     /* made when first needed */
  guint8 *categories;               /* of each function, after the user's changes */
  guint8 *duties;                   /* the same; shared with the reports */
  StalBlame *blames;                /* for each stack, under those categories */
  guint8 *habits;                   /* for each stack */
  StalQueues *queues;               /* NULL without wakers */
  StalStalls *stalls;
  guint64 *sites; /* of a heap: see stal_origin_find_site() */
};

typedef struct
{
  const StalHotspotFinder *finder;
  const StalSelection *selection;
  GCancellable *cancellable;
  StalHotspots *report;
  StalLedger ledger;
  guint32 *ranks; /* for each row, or STAL_NONE */
  gint64 background;
  gint64 ready;
} Search;

/* Charging */

static StalLedger
open_ledger (const Search *self)
{
  return (StalLedger){ self->finder->trace, self->selection, self->finder->duties,
                       self->finder->blames, self->cancellable };
}

static StalCost
get_cost (const StalMeasure *measure, StalBlame blame)
{
  return stal_blame_get_cost (blame, stal_measure_get_sighting (measure));
}

static void
charge_tallies (const Search *self, StalLedger *ledger, Input input)
{
  const StalLeaves *leaves = self->finder->leaves[input];

  if (!leaves)
    return;
  const StalMeasure *measure = &ledger->trace->measures.data[self->finder->measures[input]];
  double factor = input == INPUT_WORK ? self->finder->sources.work_factor : 1;
  g_autofree StalTally *tallies = stal_leaves_tally (leaves, self->selection, self->cancellable);

  for (StalLeafIter leaf = { 0 }; stal_leaves_next (leaves, &leaf);)
    {
      const StalTally *tally = &tallies[leaf.number];
      if (tally->weight <= 0)
        continue;
      StalCharge charge = stal_ledger_draft (ledger, (StalBacktrace){ leaf.stack },
                                             get_cost (measure, ledger->blames[leaf.stack]));
      charge.is_wait = input == INPUT_WAITS;
      charge.count = stal_measure_count_samples (measure, tally->weight, tally->count);
      charge.weight = factor == 1 ? tally->weight : llround ((double) tally->weight * factor);
      stal_ledger_add (ledger, charge);
    }
}

static gint64
sum_cost (const StalLedger *ledger, StalCost cost)
{
  gint64 sum = 0;

  STAL_ARRAY_FOREACH (charge, &ledger->charges)
    sum += charge->cost == cost ? charge->weight : 0;
  return sum;
}

/* The sampled time on a CPU, less what sleeping and waking themselves take. */
static gint64
sum_work (const StalLedger *ledger)
{
  gint64 sum = 0;

  STAL_ARRAY_FOREACH (charge, &ledger->charges)
    {
      StalBlame blame = ledger->blames[charge->backtrace.stack];
      if (!charge->is_wait && charge->count > 0 && blame.role != STAL_ROLE_WAIT)
        sum += charge->weight;
    }
  return sum;
}

static void
charge_time_lost (Search *self)
{
  const StalHotspotFinder *finder = self->finder;
  gboolean has_holders = finder->queues && finder->sources.waits != STAL_NONE;

  self->ledger = open_ledger (self);
  self->report->basis = has_holders ? STAL_BASIS_HOLDERS : STAL_BASIS_TIME_LOST;
  charge_tallies (self, &self->ledger, INPUT_WORK);
  if (has_holders)
    stal_queues_charge_waits (finder->queues, &self->ledger, finder->sources.waits);
  else
    charge_tallies (self, &self->ledger, INPUT_WAITS);
}

/* The path of a server or an app is mostly an idle wait, and says nothing about its work. So does
 * that of a client whose server is in the trace too. */
static void
charge_selection (Search *self)
{
  if (!self->finder->queues || self->selection->tracks.len > 0)
    {
      charge_time_lost (self);
      return;
    }
  StalLedger path = open_ledger (self);
  StalPathDoubts doubts = stal_queues_charge_path (self->finder->queues, &path);
  gint64 length = path.total + path.idle + path.unexplained;
  gint64 known = path.total - doubts.unsampled;

  if (known - doubts.outside <= length / 2)
    {
      charge_time_lost (self);
      if (known <= length / 2 ||
          self->ledger.total - sum_cost (&self->ledger, STAL_COST_IO_WAIT) > doubts.outside / 2 ||
          (doubts.asleep > length / 2 &&
           sum_work (&path) < sum_work (&self->ledger) / LEAST_SLEEPER_SHARE))
        {
          stal_array_clear (&path.charges);
          return;
        }
      stal_array_clear (&self->ledger.charges);
    }
  self->ledger = path;
  self->ledger.total = length;
  self->report->basis = STAL_BASIS_CRITICAL_PATH;
}

/* Ranking */

static void
choose_rows (Search *self)
{
  StalHotspots *report = self->report;
  guint32 pools = report->trace->functions.len;
  g_autofree gint64 *totals = g_new0 (gint64, pools + STAL_N_POOLS);

  STAL_ARRAY_FOREACH (charge, &self->ledger.charges)
    {
      totals[charge->row] += charge->weight;
      report->n_samples += charge->is_wait ? 0 : charge->count;
    }
  report->total = self->ledger.total;
  report->idle = self->ledger.idle;
  report->unexplained = self->ledger.unexplained;
  report->unnamed = totals[pools + STAL_POOL_UNNAMED];
  for (guint32 row = 0; row < pools + STAL_N_POOLS; row++)
    {
      self->ranks[row] = STAL_NONE;
      if (row >= pools + STAL_POOL_UNNAMED || totals[row] == 0 ||
          totals[row] < report->total / LEAST_SHARE)
        continue;
      self->ranks[row] = report->ranked.len;
      stal_array_push (&report->ranked, stal_ledger_open_hotspot (&self->ledger, row, totals[row]));
    }
}

/* The rank of the hotspot whose own work @stack is, or STAL_NONE. */
static guint32
find_owner (const Search *self, StalStackId stack)
{
  return self->finder->blames[stack].role == STAL_ROLE_NONE
             ? self->ranks[stal_ledger_draft (&self->ledger, (StalBacktrace){ stack }, 0).row]
             : STAL_NONE;
}

/* @counts has N_INPUTS elements for each rank. */
static void
add_counter (Search *self, Input input, StalCount *counts)
{
  const StalLeaves *leaves = self->finder->leaves[input];
  g_autofree StalTally *tallies = stal_leaves_tally (leaves, self->selection, self->cancellable);

  for (StalLeafIter leaf = { 0 }; stal_leaves_next (leaves, &leaf);)
    {
      gsize rank = find_owner (self, leaf.stack);
      if (rank == STAL_NONE)
        continue;
      counts[rank * N_INPUTS + input].weight += tallies[leaf.number].weight;
      counts[rank * N_INPUTS + input].n_samples += tallies[leaf.number].count;
    }
}

static void
gather_counters (Search *self)
{
  StalHotspots *report = self->report;
  g_autofree StalCount *counts = g_new0 (StalCount, report->ranked.len * N_INPUTS);

  for (Input input = INPUT_CYCLES; input < N_INPUTS; input++)
    if (self->finder->leaves[input])
      add_counter (self, input, counts);
  for (gsize rank = 0; rank < report->ranked.len; rank++)
    {
      StalCount *own = &counts[rank * N_INPUTS];
      for (Input input = INPUT_CYCLES; input < N_INPUTS; input++)
        if (self->finder->leaves[input])
          own[input] = stal_count_of (&report->trace->measures.data[self->finder->measures[input]],
                                      own[input].weight, own[input].n_samples);
      stal_count_divide (own[INPUT_INSTRUCTIONS], own[INPUT_CYCLES],
                         &report->ranked.data[rank].ipc);
      stal_count_divide (own[INPUT_MISSES], own[INPUT_REFERENCES],
                         &report->ranked.data[rank].miss_rate);
    }
}

/* An even spread of this many samples gives a share to within a percent. */
#define MAX_EXAMINED_SAMPLES 50000

/* Tallies have no locations, so a spread of the samples of @input stands for them. */
static void
locate_samples (const Search *self, Input input, StalCharges *located)
{
  const StalTrace *trace = self->report->trace;
  StalMeasureId id = self->finder->measures[input];

  if (id == STAL_NONE)
    return;
  const StalMeasure *measure = &trace->measures.data[id];
  double factor = input == INPUT_WORK ? self->finder->sources.work_factor : 1;
  g_auto (StalSampleRuns) runs = stal_selection_find_samples (self->selection, trace, id);
  g_auto (StalIntMap) positions = { 0 };
  gsize n_located = 0;
  gint64 weight;

  STAL_ARRAY_FOREACH (run, &runs)
    n_located += run->samples->backtrace.len > 0 ? run->end - run->first : 0;
  gsize stride = n_located / MAX_EXAMINED_SAMPLES + 1;
  STAL_ARRAY_FOREACH (run, &runs)
    for (gsize i = run->first; i < run->end && run->samples->backtrace.len > 0; i += stride)
      {
        if (!stal_selection_weigh (self->selection, run->samples, i, run->range, &weight))
          continue;
        StalBacktrace backtrace = stal_trace_get_sample_backtrace (trace, run->samples, i);
        StalCharge charge = stal_ledger_draft (
            &self->ledger, backtrace, get_cost (measure, self->finder->blames[backtrace.stack]));
        self->report->has_addresses |=
            input == INPUT_WORK && trace->locations.data[backtrace.location].address != 0;
        if (charge.cost >= STAL_N_COSTS || self->ranks[charge.row] == STAL_NONE || weight <= 0)
          continue;
        guint32 position = stal_int_map_get (&positions, run->samples->backtrace.data[i]);
        if (position >= located->len)
          {
            charge.is_wait = input == INPUT_WAITS;
            stal_int_map_set (&positions, run->samples->backtrace.data[i], position = located->len);
            stal_array_push (located, charge);
          }
        StalCharge *sum = &located->data[position];
        sum->count += stal_measure_count_samples (measure, weight, 1);
        sum->weight = (gint64) MIN (
            (double) sum->weight + (double) weight * factor * (double) stride, G_MAXINT64 / 2.0);
      }
}

static void
examine_stalls (const Search *self, const StalCharges *located)
{
  StalHotspots *report = self->report;
  g_autofree StalIntMap *piles = g_new0 (StalIntMap, report->ranked.len + 1);

  STAL_ARRAY_FOREACH (charge, located)
    {
      guint32 rank = self->ranks[charge->row];
      StalLocationId leaf = charge->backtrace.location;
      if (charge->is_wait || charge->count == 0 || report->trace->locations.data[leaf].address == 0)
        continue;
      report->has_addresses = TRUE;
      if (rank == STAL_NONE || self->finder->blames[charge->backtrace.stack].role != STAL_ROLE_NONE)
        continue;
      guint32 before = stal_int_map_get (&piles[rank], leaf);
      stal_int_map_set (&piles[rank], leaf,
                        MIN ((before == STAL_NONE ? 0 : before) + charge->count, G_MAXINT32));
    }
  for (gsize rank = 0; rank < report->ranked.len; rank++)
    {
      stal_stalls_examine (self->finder->stalls, &report->ranked.data[rank], &piles[rank],
                           self->cancellable);
      stal_int_map_clear (&piles[rank]);
    }
}

static void
gather_places (Search *self)
{
  StalHotspots *report = self->report;
  StalCharges located = { 0 };

  STAL_ARRAY_FOREACH (charge, &self->ledger.charges)
    if (charge->backtrace.location != STAL_LOCATION_UNKNOWN)
      stal_array_push (&located, *charge);
  if (report->basis != STAL_BASIS_CRITICAL_PATH)
    locate_samples (self, INPUT_WORK, &located);
  if (report->basis == STAL_BASIS_TIME_LOST)
    locate_samples (self, INPUT_WAITS, &located);
  stal_gather_lines (&self->ledger, &located, self->ranks, report->ranked.data);
  examine_stalls (self, &located);
  stal_array_clear (&located);
}

static int
compare_leaks (const void *a, const void *b, gpointer unused)
{
  return STAL_COMPARE (((const StalLeak *) b)->n_tasks, ((const StalLeak *) a)->n_tasks);
}

static void
list_leaks (Search *self)
{
  StalHotspots *report = self->report;
  const StalTrace *trace = report->trace;
  g_auto (StalIntMap) positions = { 0 };

  STAL_ARRAY_FOREACH (task, &trace->tasks)
    {
      const StalTaskSpan *wait =
          task->is_leaked ? &trace->task_spans.data[task->end_span - 1] : NULL;
      if (!wait || !stal_selection_touches (self->selection, wait->start, wait->end) ||
          (self->selection->has_task && self->selection->task != wait->task))
        continue;
      StalOwnFrames frames = stal_own_frames_find (
          trace, report->duties,
          trace->backtraces.entries.data[wait->backtrace ? wait->backtrace : task->creation_site]);
      StalLeak leak = frames.len ? (StalLeak){ frames.functions[0], frames.lines[0] }
                                 : (StalLeak){ task->function, STAL_NONE };
      guint32 position = stal_int_map_get (&positions, stal_pair (leak.function, leak.line));
      if (position >= report->leaks.len)
        {
          stal_int_map_set (&positions, stal_pair (leak.function, leak.line),
                            position = report->leaks.len);
          stal_array_push (&report->leaks, leak);
        }
      report->leaks.data[position].n_tasks++;
    }
  stal_sort (report->leaks.data, report->leaks.len, sizeof (StalLeak), compare_leaks, NULL);
}

static int
compare_hotspots (const void *a, const void *b, gpointer unused)
{
  const StalHotspot *left = a, *right = b;

  return left->total != right->total ? STAL_COMPARE (right->total, left->total)
                                     : STAL_COMPARE (left->function, right->function);
}

/* A runtime's own threads, such as its collector's, work beside the program. Their time is lost,
 * but does not show on the clock. */
static gint64
sum_background (const Search *self)
{
  const StalTrace *trace = self->report->trace;
  gint64 sum = 0, of_user = 0;

  STAL_ARRAY_FOREACH (charge, &self->ledger.charges)
    {
      StalBlame blame = self->finder->blames[charge->backtrace.stack];
      if (charge->is_collected || (blame.culprit == STAL_NONE && blame.is_in_runtime))
        sum += charge->weight;
      else if (blame.culprit != STAL_NONE)
        of_user += charge->weight;
    }
  return self->report->basis != STAL_BASIS_CRITICAL_PATH && trace->threads.len != 1 && of_user > sum
             ? sum
             : 0;
}

static double
divide_time (gint64 whole, gint64 saved)
{
  return saved < whole ? (double) whole / (double) (whole - saved) : INFINITY;
}

/* The waits for a core may be those of a busy machine, so the bound holds without them too. */
static double
find_gain (const Search *self, const StalHotspot *hotspot)
{
  gint64 whole = self->report->total -
                 (hotspot->kind == STAL_CULPRIT_USER ? self->background - hotspot->collected : 0);

  return MAX (divide_time (whole, hotspot->fixable),
              divide_time (MAX (whole - self->ready, 1),
                           hotspot->fixable - hotspot->costs[STAL_COST_READY]));
}

static void
judge_and_sort (const Search *self)
{
  StalHotspots *report = self->report;
  gsize n_kept = 0;

  STAL_ARRAY_FOREACH (hotspot, &report->ranked)
    {
      if (!stal_hotspots_are_exact (report) && hotspot->n_samples < STAL_MIN_HOTSPOT_SAMPLES &&
          MAX (hotspot->waited, hotspot->queued[STAL_QUEUE_LOCK]) <= hotspot->total / 2)
        {
          report->too_few += hotspot->total;
          continue;
        }
      if (hotspot->kind >= STAL_CULPRIT_UNKNOWN)
        hotspot->function = hotspot->callees[0].function;
      stal_hotspot_judge (hotspot);
      if (report->basis == STAL_BASIS_CRITICAL_PATH && hotspot->class == STAL_CLASS_LOCK)
        stal_bound_by_turns (hotspot, &self->ledger);
      hotspot->gain = find_gain (self, hotspot);
      /* Reads that none of the user's code asked for may be idle connections. */
      if (stal_hotspots_may_count_sleep (report) && hotspot->kind == STAL_CULPRIT_UNKNOWN &&
          hotspot->class == STAL_CLASS_SYSCALL)
        hotspot->confidence = STAL_CONFIDENCE_SUSPECTED;
      report->ranked.data[n_kept++] = *hotspot;
    }
  report->ranked.len = n_kept;
  stal_sort (report->ranked.data, n_kept, sizeof (StalHotspot), compare_hotspots, NULL);
}

static const StalHotspots *
rank_hotspots (const StalHotspotFinder *finder, const StalSelection *selection,
               GCancellable *cancellable)
{
  const StalTrace *trace = finder->trace;
  StalHotspots *report = g_atomic_rc_box_new0 (StalHotspots);
  g_autofree guint32 *ranks = g_new0 (guint32, trace->functions.len + STAL_N_POOLS);
  Search search = { finder, selection, cancellable, report, .ranks = ranks };

  report->duties = g_atomic_rc_box_acquire (finder->duties);
  report->trace = stal_trace_ref (trace);
  report->sources = finder->sources;
  report->is_narrowed = (trace->has_time && stal_selection_cuts_time (selection)) ||
                        selection->tracks.len > 0 || selection->has_task;
  if (report->sources.unit == STAL_UNIT_BYTES)
    {
      search.ledger = open_ledger (&search);
      stal_rank_heap (report, &search.ledger, finder->sites);
      return report;
    }
  charge_selection (&search);
  stal_share_out_collector (&search.ledger);
  stal_return_destructors (&search.ledger);
  choose_rows (&search);
  stal_gather_costs (&search.ledger, ranks, report->ranked.data);
  gather_counters (&search);
  gather_places (&search);
  list_leaks (&search);
  search.background = sum_background (&search);
  search.ready = sum_cost (&search.ledger, STAL_COST_READY);
  judge_and_sort (&search);
  stal_array_clear (&search.ledger.charges);
  return report;
}

/* The finder */

StalHotspotFinder *
stal_hotspot_finder_new (const StalTrace *trace)
{
  StalHotspotFinder *self = g_new (StalHotspotFinder, 1);
  StalHotspotSources sources = stal_hotspot_sources_find (trace);

  *self = (StalHotspotFinder){
    .trace = stal_trace_ref (trace),
    .sources = sources,
    .stalls = stal_stalls_new (trace),
    .measures = {
      [INPUT_WORK] = sources.work,
      [INPUT_WAITS] = sources.waits,
      [INPUT_CYCLES] = sources.cycles,
      [INPUT_INSTRUCTIONS] = sources.instructions,
      [INPUT_REFERENCES] = sources.cache_references,
      [INPUT_MISSES] = sources.cache_misses,
    },
  };
  g_mutex_init (&self->lock);
  return self;
}

void
stal_hotspot_finder_free (StalHotspotFinder *self)
{
  for (Input input = 0; input < N_INPUTS; input++)
    g_clear_pointer (&self->leaves[input], stal_leaves_free);
  g_clear_pointer (&self->queues, stal_queues_free);
  g_clear_pointer (&self->stalls, stal_stalls_free);
  g_clear_pointer (&self->duties, g_atomic_rc_box_release);
  g_free (self->sites);
  g_free (self->blames);
  g_free (self->categories);
  g_free (self->habits);
  stal_trace_unref (self->trace);
  g_mutex_clear (&self->lock);
  g_free (self);
}

void
stal_hotspot_finder_set_disassembler (StalHotspotFinder *self, StalDisassembleFunc disassemble,
                                      const char *const *symbol_folders)
{
  stal_stalls_set_disassembler (self->stalls, disassemble, symbol_folders);
}

static void
update_blames (StalHotspotFinder *self, const StalOperations *operations)
{
  const StalTrace *trace = self->trace;
  g_autofree guint8 *old = self->categories;

  self->categories = stal_operations_dup_categories (operations, trace);
  if (old && memcmp (old, self->categories, trace->functions.len) == 0)
    return;
  if (!old)
    {
      self->habits = stal_dup_wait_habits (trace, self->sources.waits);
      if (stal_trace_has_wakers (trace) && self->sources.unit == STAL_UNIT_NANOSECONDS)
        self->queues = stal_queues_new (trace);
    }
  g_clear_pointer (&self->duties, g_atomic_rc_box_release);
  g_free (self->sites);
  self->sites =
      stal_trace_has_heap (trace) ? g_new0 (guint64, stal_trace_count_origins (trace)) : NULL;
  self->duties = stal_duties_new (trace, self->categories);
  self->blames = g_renew (StalBlame, self->blames, trace->stacks.nodes.len);
  self->blames[STAL_STACK_ROOT] = STAL_BLAME_ROOT;
  for (StalStackId id = 1; id < trace->stacks.nodes.len; id++)
    {
      const StalStack *stack = &trace->stacks.nodes.data[id];
      self->blames[id] =
          stal_blame_step (self->blames[stack->parent], trace, stack->function,
                           self->categories[stack->function], self->duties[stack->function]);
      self->blames[id].habit = self->habits[id];
    }
  stal_blames_excuse_idle_pools (self->blames, trace);
}

const StalHotspots *
stal_hotspot_finder_run (StalHotspotFinder *self, const StalSelection *selection,
                         const StalOperations *operations, GCancellable *cancellable)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  if (g_cancellable_is_cancelled (cancellable))
    return NULL;
  for (Input input = 0; input < N_INPUTS; input++)
    if (!self->leaves[input] && self->measures[input] != STAL_NONE)
      self->leaves[input] =
          stal_leaves_new (self->trace, &(StalSelection){ self->measures[input] }, NULL);
  update_blames (self, operations);
  g_autoptr (StalHotspotsRef) report = rank_hotspots (self, selection, cancellable);
  return g_cancellable_is_cancelled (cancellable) ? NULL : g_steal_pointer (&report);
}

StalAllocations
stal_hotspot_finder_sum_heap (StalHotspotFinder *self, const StalSelection *selection,
                              const StalOperations *operations, StalHeapGrouping grouping)
{
  StalAllocations allocations = stal_allocations_sum (self->trace, selection, grouping);

  if (grouping != STAL_HEAP_BY_SITE)
    return allocations;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  update_blames (self, operations);
  stal_allocations_merge_sites (&allocations, self->trace, self->blames, self->sites);
  return allocations;
}

/* The report */

static void
clear_report (gpointer data)
{
  StalHotspots *self = data;

  stal_array_clear (&self->ranked);
  stal_array_clear (&self->leaks);
  g_atomic_rc_box_release ((gpointer) self->duties);
  stal_trace_unref (self->trace);
}

STAL_DEFINE_SHARED (const StalHotspots, stal_hotspots, clear_report)

gboolean
stal_hotspots_can_judge (const StalHotspots *self, StalHotspotClass class)
{
  const StalHotspotSources *sources = &self->sources;

  switch (class)
    {
    case STAL_CLASS_LOCK:
      return sources->waits != STAL_NONE || self->basis == STAL_BASIS_CRITICAL_PATH;
    case STAL_CLASS_CACHE:
      return sources->work != STAL_NONE &&
             (self->has_addresses ||
              (sources->cycles != STAL_NONE && sources->instructions != STAL_NONE));
    case STAL_CLASS_ALLOCATION:
      return sources->work != STAL_NONE || sources->unit == STAL_UNIT_BYTES;
    default:
      return sources->work != STAL_NONE;
    }
}

gboolean
stal_hotspots_are_exact (const StalHotspots *self)
{
  return self->sources.work != STAL_NONE &&
         stal_measure_is_exact (&self->trace->measures.data[self->sources.work]);
}

gboolean
stal_hotspots_may_count_sleep (const StalHotspots *self)
{
  return self->sources.work != STAL_NONE &&
         self->trace->measures.data[self->sources.work].meaning == STAL_MEANS_PRESENCE;
}
