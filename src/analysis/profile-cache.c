#include "analysis/profile-cache.h"
#include "base/shared.h"

struct StalProfileCache
{
  const StalTrace *trace;
  GMutex lock;
  StalTransform *transform;
  /* The last profile, which lends the order of its leaves to the next, and what it was made of. */
  const StalProfile *profile;
  StalSelection selection;
  StalOperations operations;
  StalHotspotFinder *finder;          /* has its own lock */
  const StalIntervalIndex *intervals; /* NULL until it is first needed */
};

StalProfileCache *
stal_profile_cache_new (const StalTrace *trace)
{
  StalProfileCache *self = g_atomic_rc_box_new0 (StalProfileCache);

  self->trace = stal_trace_ref (trace);
  g_mutex_init (&self->lock);
  self->transform = stal_transform_new (trace, &(StalOperations){ 0 }, NULL);
  self->finder = stal_hotspot_finder_new (trace);
  return self;
}

void
stal_profile_cache_set_disassembler (StalProfileCache *self, StalDisassembleFunc disassemble,
                                     const char *const *symbol_folders)
{
  stal_hotspot_finder_set_disassembler (self->finder, disassemble, symbol_folders);
}

static void
forget_profile (StalProfileCache *self)
{
  g_clear_pointer (&self->profile, stal_profile_unref);
  stal_selection_clear (&self->selection);
  stal_operations_clear (&self->operations);
}

static void
clear (gpointer data)
{
  StalProfileCache *self = data;

  forget_profile (self);
  stal_transform_free (self->transform);
  stal_hotspot_finder_free (self->finder);
  g_clear_pointer (&self->intervals, stal_interval_index_unref);
  g_mutex_clear (&self->lock);
  stal_trace_unref (self->trace);
}

STAL_DEFINE_SHARED (StalProfileCache, stal_profile_cache, clear)

const StalProfile *
stal_profile_cache_dup (StalProfileCache *self, const StalSelection *selection,
                        const StalOperations *operations, GCancellable *cancellable)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  if (g_cancellable_is_cancelled (cancellable))
    return NULL;
  if (self->profile && stal_selection_equal (&self->selection, selection) &&
      stal_operations_equal (&self->operations, operations))
    return stal_profile_ref (self->profile);
  if (!stal_transform_update (self->transform, self->trace, operations, cancellable))
    return NULL;

  const StalProfile *profile =
      stal_profile_new (self->trace, selection, self->transform, self->profile, cancellable);
  if (!profile)
    return NULL;
  forget_profile (self);
  self->profile = stal_profile_ref (profile);
  self->selection = stal_selection_copy (selection);
  self->operations = stal_operations_copy (operations);
  return profile;
}

const StalHotspots *
stal_profile_cache_dup_hotspots (StalProfileCache *self, const StalSelection *selection,
                                 const StalOperations *operations, GCancellable *cancellable)
{
  return stal_hotspot_finder_run (self->finder, selection, operations, cancellable);
}

StalAllocations
stal_profile_cache_sum_heap (StalProfileCache *self, const StalSelection *selection,
                             const StalOperations *operations, StalHeapGrouping grouping)
{
  return stal_hotspot_finder_sum_heap (self->finder, selection, operations, grouping);
}

const StalIntervalIndex *
stal_profile_cache_get_intervals (StalProfileCache *self)
{
  if (g_once_init_enter (&self->intervals))
    g_once_init_leave (&self->intervals, stal_interval_index_new (self->trace));
  return self->intervals;
}
