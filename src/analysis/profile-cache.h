/* Runs the call-tree pipeline for one trace, repeating only the steps whose input changed.
 * Any thread may ask. Views that ask for the same profile at once share one computation. */
#pragma once

#include "analysis/hotspots/hotspots.h"
#include "analysis/intervals/intervals.h"
#include "analysis/profile/profile.h"

typedef struct StalProfileCache StalProfileCache;

StalProfileCache *stal_profile_cache_new (const StalTrace *trace);
StalProfileCache *stal_profile_cache_ref (StalProfileCache *self);
void stal_profile_cache_unref (StalProfileCache *self);
/* For the hotspots. Call it before the cache is shared. */
void stal_profile_cache_set_disassembler (StalProfileCache *self, StalDisassembleFunc disassemble,
                                          const char *const *symbol_folders);

/* A new reference, or NULL if cancelled. Blocks. */
const StalProfile *stal_profile_cache_dup (StalProfileCache *self, const StalSelection *selection,
                                           const StalOperations *operations,
                                           GCancellable *cancellable);

/* A new reference to the hotspots, or NULL if cancelled. Blocks, but not on a profile. */
const StalHotspots *stal_profile_cache_dup_hotspots (StalProfileCache *self,
                                                     const StalSelection *selection,
                                                     const StalOperations *operations,
                                                     GCancellable *cancellable);

/* Blocks, but not on a profile. */
StalAllocations stal_profile_cache_sum_heap (StalProfileCache *self, const StalSelection *selection,
                                             const StalOperations *operations,
                                             StalHeapGrouping grouping);

/* It lives as long as the cache. The first call blocks. */
const StalIntervalIndex *stal_profile_cache_get_intervals (StalProfileCache *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StalProfileCache, stal_profile_cache_unref)
