/* The costly functions of a selection, ranked by time lost and each with a class.
 *
 * It reads the recorded stacks: operations would hide the very frames that are the evidence. Only
 * the user's changes of category count, since they say whose code is whose. */
#pragma once

#include "analysis/hotspots/stalls.h"
#include "analysis/profile/profile.h"

/* Fewer samples than this give no verdict. A wait is measured, so one wait is enough. */
#define STAL_MIN_HOTSPOT_SAMPLES 20

/* What the rows are parts of. */
typedef enum
{
  STAL_BASIS_TIME_LOST,     /* of all threads, where a wait is its waiter's */
  STAL_BASIS_HOLDERS,       /* the same, but a wait in a queue goes to what it waited behind */
  STAL_BASIS_CRITICAL_PATH, /* time on the clock */
} StalBasis;

/* Leaked tasks that wait at one place. */
typedef struct
{
  StalFunctionId function; /* the user's innermost, or else where the tasks start; or STAL_NONE */
  StalLineId line;         /* or STAL_NONE */
  gsize n_tasks;
} StalLeak;

typedef struct
{
  const StalTrace *trace;
  const guint8 *duties; /* the StalDuty flags of each function */
  StalBasis basis;
  STAL_ARRAY (StalLeak) leaks; /* most tasks first */
  StalHotspotSources sources;
  STAL_ARRAY (StalHotspot) ranked; /* costliest first; none below a hundredth of the total */

  /* In the sources' unit. */
  gint64 total;       /* all time lost, ranked or not; or the length of the critical path */
  gint64 unnamed;     /* the part of it on stacks that have no symbol at all */
  gint64 too_few;     /* the part in functions that would rank but for having too few samples */
  gint64 idle;        /* not a part of it */
  gint64 unexplained; /* nor this: waits whose stacks do not say what for */
  gint64 heap[STAL_N_HEAP_FIGURES]; /* the totals, if a heap is ranked */
  gint64 n_samples;
  gboolean has_addresses;
  gboolean is_narrowed; /* by a range, tracks or a task */
} StalHotspots;

/* Finds the hotspots of one trace. It keeps what one selection shares with the next, so that a
 * dragged range costs little. Any thread may ask. */

typedef struct StalHotspotFinder StalHotspotFinder;

StalHotspotFinder *stal_hotspot_finder_new (const StalTrace *trace);
void stal_hotspot_finder_free (StalHotspotFinder *self);
/* Lets it read the code under piles of samples. Call it before the finder is shared. */
void stal_hotspot_finder_set_disassembler (StalHotspotFinder *self, StalDisassembleFunc disassemble,
                                           const char *const *symbol_folders);
/* NULL if cancelled. The measure of @selection only says whether its `path` is meant. */
const StalHotspots *stal_hotspot_finder_run (StalHotspotFinder *self,
                                             const StalSelection *selection,
                                             const StalOperations *operations,
                                             GCancellable *cancellable);

/* A site is the line that a hotspot would be blamed for. */
StalAllocations stal_hotspot_finder_sum_heap (StalHotspotFinder *self,
                                              const StalSelection *selection,
                                              const StalOperations *operations,
                                              StalHeapGrouping grouping);

/* What the total of @hotspot is a share of. */
static inline gint64
stal_hotspot_get_whole (const StalHotspot *hotspot, const StalHotspots *report)
{
  return report->sources.unit == STAL_UNIT_BYTES ? report->heap[hotspot->figure] : report->total;
}

const StalHotspots *stal_hotspots_ref (const StalHotspots *self);
void stal_hotspots_unref (const StalHotspots *self);
/* Whether the recording holds what it takes to find, or rule out, @class. */
gboolean stal_hotspots_can_judge (const StalHotspots *self, StalHotspotClass class);

/* Whether the work is that of every call, so that each "sample" is a call. */
gboolean stal_hotspots_are_exact (const StalHotspots *self);
/* Whether the samples of the work may be of threads that wait. */
gboolean stal_hotspots_may_count_sleep (const StalHotspots *self);

/* The measure that holds most of the time of @hotspot. */
StalMeasureId stal_hotspot_get_measure (const StalHotspot *hotspot, const StalHotspots *report);
/* The path, in the call tree of @profile, of the frame of @hotspot that is blamed for most. Empty
 * if the operations left none. */
StalIds stal_hotspot_dup_place (const StalHotspot *hotspot, const StalProfile *profile);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StalHotspotFinder, stal_hotspot_finder_free)
typedef const StalHotspots StalHotspotsRef;
G_DEFINE_AUTOPTR_CLEANUP_FUNC (StalHotspotsRef, stal_hotspots_unref)
