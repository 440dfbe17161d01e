#include "analysis/hotspots/hotspots.h"

#include "analysis/profile/totals.h"
#include "base/shared.h"
#include "base/sort.h"

#include <math.h>

#define LEAST_SHARE 100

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
  StalBlame *blames;                /* for each stack, under those categories */
  guint8 *habits;                   /* for each stack */
};

/* Rows are numbered: a function by its id, and after the functions the pools. */
enum
{
  POOL_COLLECTOR = STAL_N_CLASSES + 1,
  POOL_UNNAMED,
  N_POOLS
};

/* What one stack gives to one row. */
typedef struct
{
  StalStackId stack;
  guint32 row;
  StalCost cost;
  gboolean is_wait;
  gint64 weight;
  gint64 count;
} Charge;

typedef struct
{
  const StalHotspotFinder *finder;
  const StalSelection *selection;
  GCancellable *cancellable;
  StalHotspots *report;
  gint64 *row_totals;
  guint32 *ranks; /* for each row, or STAL_NONE */
  STAL_ARRAY (Charge) charges;
} Search;

static guint32
find_row (const StalTrace *trace, StalBlame blame, StalCost cost)
{
  guint32 pools = trace->functions.len;

  if (blame.culprit != STAL_NONE)
    return blame.culprit;
  if (blame.entry == STAL_NONE ||
      (blame.role == STAL_ROLE_KERNEL &&
       trace->functions.data[blame.entry].flags & STAL_FUNCTION_UNNAMED))
    return pools + POOL_UNNAMED;
  if (blame.role == STAL_ROLE_COLLECTOR)
    return pools + POOL_COLLECTOR;
  return blame.role == STAL_ROLE_NONE ? blame.entry : pools + stal_cost_get_class (cost);
}

static void
list_charges (Search *self, Input input)
{
  StalHotspots *report = self->report;
  const StalTrace *trace = report->trace;
  const StalMeasure *measure = &trace->measures.data[self->finder->measures[input]];
  double factor = input == INPUT_WORK ? report->sources.work_factor : 1;
  StalSighting sighting = stal_measure_get_sighting (measure);
  const StalLeaves *leaves = self->finder->leaves[input];
  g_autofree StalTally *tallies = stal_leaves_tally (leaves, self->selection, self->cancellable);

  for (StalLeafIter leaf = { 0 }; stal_leaves_next (leaves, &leaf);)
    {
      const StalTally *tally = &tallies[leaf.number];
      if (tally->weight <= 0)
        continue;
      StalBlame blame = self->finder->blames[leaf.stack];
      Charge charge = { leaf.stack, .is_wait = input == INPUT_WAITS,
                        .count =
                            stal_measure_count_samples (measure, tally->weight, tally->count) };
      charge.cost = measure->meaning == STAL_MEANS_ALLOCATED
                        ? STAL_COST_ALLOCATION
                        : stal_blame_get_cost (blame, sighting);
      charge.weight = factor == 1 ? tally->weight : llround ((double) tally->weight * factor);
      /* Each measure's total fits, but two together need not. */
      if (charge.cost >= STAL_N_COSTS)
        {
          gint64 *unranked = charge.cost == STAL_COST_IDLE ? &report->idle : &report->unexplained;
          *unranked += MIN (charge.weight, G_MAXINT64 - *unranked);
          continue;
        }
      charge.weight = MIN (charge.weight, G_MAXINT64 - report->total);
      charge.row = find_row (trace, blame, charge.cost);
      report->total += charge.weight;
      report->n_samples += charge.is_wait ? 0 : charge.count;
      self->row_totals[charge.row] += charge.weight;
      stal_array_push (&self->charges, charge);
    }
}

static void
choose_rows (Search *self)
{
  StalHotspots *report = self->report;
  guint32 pools = report->trace->functions.len;

  report->unnamed = self->row_totals[pools + POOL_UNNAMED];
  for (guint32 row = 0; row < pools + N_POOLS; row++)
    {
      self->ranks[row] = STAL_NONE;
      if (row == pools + POOL_UNNAMED || self->row_totals[row] == 0 ||
          self->row_totals[row] < report->total / LEAST_SHARE)
        continue;
      StalHotspot hotspot = {
        .function = row, .total = self->row_totals[row], .ipc = -1, .miss_rate = -1, .pile = -1
      };
      if (row >= pools)
        hotspot.kind =
            row == pools + POOL_COLLECTOR ? STAL_CULPRIT_COLLECTOR : STAL_CULPRIT_UNKNOWN;
      else if (self->finder->categories[row] != STAL_CATEGORY_USER)
        hotspot.kind = STAL_CULPRIT_FOREIGN;
      memset (hotspot.entries, 0xff, sizeof hotspot.entries);
      hotspot.waiter = STAL_NONE;
      for (gsize i = 0; i < STAL_MAX_CALLEES; i++)
        hotspot.callees[i].function = STAL_NONE;
      self->ranks[row] = report->ranked.len;
      stal_array_push (&report->ranked, hotspot);
    }
}

/* The weight that each way into each cost of each hotspot has had so far. */
typedef struct
{
  StalIntMap places;
  StalNumbers weights;
  StalNumbers heaviest;
} Entries;

static void
add_entry (Entries *self, StalHotspot *hotspot, guint32 rank, const Charge *charge,
           StalFunctionId entry)
{
  guint32 slot = rank * STAL_N_COSTS + charge->cost;
  guint32 place = stal_int_map_get (&self->places, stal_pair (slot, entry));

  if (place == STAL_NONE)
    {
      stal_int_map_set (&self->places, stal_pair (slot, entry), place = self->weights.len);
      stal_array_push (&self->weights, 0);
    }
  g_assert (self->weights.data && self->heaviest.data);
  self->weights.data[place] += charge->weight;
  if (self->weights.data[place] > self->heaviest.data[slot])
    {
      self->heaviest.data[slot] = self->weights.data[place];
      hotspot->entries[charge->cost] = entry;
    }
}

static void
gather_costs (Search *self)
{
  Entries entries = { 0 };

  stal_array_resize (&entries.heaviest, self->report->ranked.len * STAL_N_COSTS);
  STAL_ARRAY_FOREACH (charge, &self->charges)
    {
      guint32 rank = self->ranks[charge->row];
      if (rank == STAL_NONE)
        continue;
      StalHotspot *hotspot = &self->report->ranked.data[rank];
      StalBlame blame = self->finder->blames[charge->stack];
      hotspot->costs[charge->cost] += charge->weight;
      *(charge->is_wait ? &hotspot->n_waits : &hotspot->n_samples) += charge->count;
      hotspot->waited += charge->is_wait ? charge->weight : 0;
      if (charge->cost == STAL_COST_LOCK_WAIT && stal_blame_is_vague (blame))
        hotspot->vague_wait += charge->weight;
      add_entry (&entries, hotspot, rank, charge, blame.entry);
    }
  stal_int_map_clear (&entries.places);
  stal_array_clear (&entries.weights);
  stal_array_clear (&entries.heaviest);
}

/* The rank of the hotspot whose own work @stack is, or STAL_NONE. */
static guint32
find_owner (const Search *self, StalStackId stack)
{
  StalBlame blame = self->finder->blames[stack];

  return blame.role == STAL_ROLE_NONE
             ? self->ranks[find_row (self->report->trace, blame, STAL_COST_OWN)]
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

/* An even spread of this many samples gives a share to well within a percent. */
#define MAX_EXAMINED_SAMPLES 200000
#define MIN_PILED_SAMPLES 50

typedef struct
{
  StalIntMap counts; /* by address */
  guint32 n_samples;
  guint32 most;
} Pile;

static void
add_sample (Pile *pile, StalHotspot *hotspot, guint64 address, guint32 n_samples)
{
  guint32 before = stal_int_map_get (&pile->counts, address);
  guint32 count = (before == STAL_NONE ? 0 : before) + n_samples;

  stal_int_map_set (&pile->counts, address, count);
  pile->n_samples += n_samples;
  if (count > pile->most)
    {
      pile->most = count;
      hotspot->pile_address = address;
    }
}

/* Sets how much of each hotspot's own work falls on one instruction: without counters, the only
 * hint of cache misses. */
static void
find_piles (Search *self)
{
  StalHotspots *report = self->report;
  g_autofree Pile *piles = g_new0 (Pile, report->ranked.len);
  g_auto (StalSampleRuns) runs =
      stal_selection_find_samples (self->selection, report->trace, report->sources.work);
  const gint64 most_in_a_row = G_MAXUINT32 / 4 / MAX_EXAMINED_SAMPLES;
  gsize n_located = 0;

  STAL_ARRAY_FOREACH (run, &runs)
    n_located += run->samples->backtrace.len > 0 ? run->end - run->first : 0;
  gsize stride = n_located / MAX_EXAMINED_SAMPLES + 1;
  STAL_ARRAY_FOREACH (run, &runs)
    {
      const StalSamples *samples = run->samples;
      const StalMeasure *measure = &report->trace->measures.data[samples->measure];
      for (gsize i = run->first; i < run->end && samples->backtrace.len > 0; i += stride)
        {
          guint32 rank = find_owner (self, samples->stack.data[i]);
          gint64 n_samples = stal_measure_count_samples (measure, samples->weight.data[i], 1);
          guint64 address = stal_trace_get_sample_location (report->trace, samples, i)->address;
          report->has_addresses |= address != 0;
          if (rank != STAL_NONE && address != 0 && n_samples > 0)
            add_sample (&piles[rank], &report->ranked.data[rank], address,
                        MIN (n_samples, most_in_a_row));
        }
    }
  for (gsize rank = 0; rank < report->ranked.len; rank++)
    {
      if (piles[rank].n_samples >= MIN_PILED_SAMPLES)
        report->ranked.data[rank].pile = (double) piles[rank].most / piles[rank].n_samples;
      stal_int_map_clear (&piles[rank].counts);
    }
}

static int
compare_hotspots (const void *a, const void *b, gpointer unused)
{
  const StalHotspot *left = a, *right = b;

  return left->total != right->total ? STAL_COMPARE (right->total, left->total)
                                     : STAL_COMPARE (left->function, right->function);
}

static StalFunctionId
find_heaviest_entry (const StalHotspot *hotspot)
{
  StalCost heaviest = 0;

  for (StalCost cost = 1; cost < STAL_N_COSTS; cost++)
    if (hotspot->costs[cost] > hotspot->costs[heaviest])
      heaviest = cost;
  return hotspot->entries[heaviest];
}

static void
judge_and_sort (StalHotspots *report)
{
  gboolean is_timed = report->sources.unit != STAL_UNIT_BYTES;
  gboolean may_count_sleep =
      report->sources.work != STAL_NONE &&
      report->trace->measures.data[report->sources.work].meaning == STAL_MEANS_PRESENCE;
  gsize n_kept = 0;

  STAL_ARRAY_FOREACH (hotspot, &report->ranked)
    {
      if (is_timed && !stal_hotspots_are_exact (report) &&
          hotspot->n_samples < STAL_MIN_HOTSPOT_SAMPLES && hotspot->waited <= hotspot->total / 2)
        {
          report->too_few += hotspot->total;
          continue;
        }
      if (hotspot->kind >= STAL_CULPRIT_UNKNOWN)
        hotspot->function = find_heaviest_entry (hotspot);
      stal_hotspot_judge (hotspot, is_timed);
      /* Reads that none of the user's code asked for may be idle connections. */
      if (may_count_sleep && hotspot->kind == STAL_CULPRIT_UNKNOWN &&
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
  g_autofree gint64 *row_totals = g_new0 (gint64, trace->functions.len + N_POOLS);
  g_autofree guint32 *ranks = g_new0 (guint32, trace->functions.len + N_POOLS);
  Search search = { finder, selection, cancellable, report, row_totals, ranks };

  report->trace = stal_trace_ref (trace);
  report->sources = finder->sources;
  report->is_narrowed = (trace->has_time && stal_selection_cuts_time (selection)) ||
                        selection->tracks.len > 0 || selection->has_task;
  for (Input input = INPUT_WORK; input <= INPUT_WAITS; input++)
    if (finder->leaves[input])
      list_charges (&search, input);
  choose_rows (&search);
  gather_costs (&search);
  stal_array_clear (&search.charges);
  gather_counters (&search);
  find_piles (&search);
  judge_and_sort (report);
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
    .measures = {
      [INPUT_WORK] = sources.unit == STAL_UNIT_BYTES ? sources.bytes : sources.work,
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
  g_free (self->blames);
  g_free (self->categories);
  g_free (self->habits);
  stal_trace_unref (self->trace);
  g_mutex_clear (&self->lock);
  g_free (self);
}

static void
update_blames (StalHotspotFinder *self, const StalOperations *operations)
{
  const StalTrace *trace = self->trace;
  g_autofree guint8 *old = self->categories;

  self->categories = stal_operations_dup_categories (operations, trace);
  if (old && memcmp (old, self->categories, trace->functions.len) == 0)
    return;
  if (!self->habits)
    self->habits = stal_dup_wait_habits (trace, self->sources.waits);
  self->blames = g_renew (StalBlame, self->blames, trace->stacks.nodes.len);
  self->blames[STAL_STACK_ROOT] = STAL_BLAME_ROOT;
  for (StalStackId id = 1; id < trace->stacks.nodes.len; id++)
    {
      const StalStack *stack = &trace->stacks.nodes.data[id];
      self->blames[id] = stal_blame_step (self->blames[stack->parent], trace, stack->function,
                                          self->categories[stack->function]);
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

/* The report */

static void
clear_report (gpointer data)
{
  StalHotspots *self = data;

  stal_array_clear (&self->ranked);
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
      return sources->waits != STAL_NONE;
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
         self->trace->measures.data[self->sources.work].source != STAL_SOURCE_SAMPLES;
}

/* Where a hotspot is best seen in a call tree */

StalMeasureId
stal_hotspot_get_measure (const StalHotspot *hotspot, const StalHotspotSources *sources)
{
  if (sources->unit == STAL_UNIT_BYTES)
    return sources->bytes;
  return hotspot->waited > hotspot->total / 2 || sources->work == STAL_NONE ? sources->waits
                                                                            : sources->work;
}

/* A frame on the path of a walk. A place is a frame of the hotspot's function. */
typedef struct
{
  StalBlame blame;
  guint32 place; /* the depth of the place that answers for this frame, or 0 */

  /* Of a place. */
  StalStackId stack;
  gint64 blamed;
  StalStackId leaf; /* the stack that has most of the blamed weight */
  gint64 leaf_weight;
} Visit;

typedef struct
{
  const StalProfile *profile;
  StalFunctionId function;
  STAL_ARRAY (Visit) path;
  Visit best;
} PlaceSearch;

static void
enter_frame (const StalWalkFrame *frame, gpointer data)
{
  PlaceSearch *self = data;
  const StalProfile *profile = self->profile;
  const Visit *caller = &stal_array_last (&self->path);
  Visit visit = { caller->blame, .stack = frame->stack };

  if (self->path.len > profile->n_group_levels)
    visit.blame = stal_blame_step (caller->blame, profile->trace, frame->function,
                                   profile->categories[frame->function]);
  if ((visit.blame.culprit == STAL_NONE ? visit.blame.entry : visit.blame.culprit) ==
      self->function)
    visit.place = frame->function == self->function ? self->path.len : caller->place;
  stal_array_push (&self->path, visit);
}

/* Of equals, the stack that was seen first wins. */
static void
leave_frame (const StalWalkFrame *frame, gpointer data)
{
  PlaceSearch *self = data;
  const Visit *visit = &self->path.data[--self->path.len];
  Visit *place = &self->path.data[visit->place];
  gint64 weight = frame->weight.self;

  if (visit->place > 0 && weight > 0)
    {
      place->blamed += weight;
      if (weight > place->leaf_weight ||
          (weight == place->leaf_weight && frame->stack < place->leaf))
        {
          place->leaf = frame->stack;
          place->leaf_weight = weight;
        }
    }
  if (visit->blamed > self->best.blamed ||
      (visit->blamed == self->best.blamed && visit->stack < self->best.stack))
    self->best = *visit;
}

StalIds
stal_hotspot_dup_place (const StalHotspot *hotspot, const StalProfile *profile)
{
  PlaceSearch search = { profile, hotspot->function };

  stal_array_push (&search.path, (Visit){ STAL_BLAME_ROOT });
  stal_profile_walk (profile, enter_frame, leave_frame, &search);
  stal_array_clear (&search.path);
  return stal_profile_dup_path (profile, search.best.stack, search.best.leaf);
}

/* Counters by function */

double *
stal_function_ratios_new (const StalTrace *trace, const StalSelection *selection,
                          const StalTransform *transform, StalMeasureId part, StalMeasureId whole,
                          GCancellable *cancellable)
{
  if (part == STAL_NONE || whole == STAL_NONE)
    return NULL;
  g_autofree StalWeight *parts =
      stal_function_totals_new_in_measure (trace, *selection, transform, part, cancellable);
  g_autofree StalWeight *wholes =
      stal_function_totals_new_in_measure (trace, *selection, transform, whole, cancellable);
  if (!parts || !wholes)
    return NULL;
  double *ratios = g_new (double, trace->functions.len + 1);

  for (StalFunctionId id = 0; id < trace->functions.len; id++)
    if (!stal_count_divide (
            stal_count_of (&trace->measures.data[part], parts[id].self, parts[id].self_count),
            stal_count_of (&trace->measures.data[whole], wholes[id].self, wholes[id].self_count),
            &ratios[id]))
      ratios[id] = -1;
  return ratios;
}
