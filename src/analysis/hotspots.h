/* The costly functions of a selection, ranked by time lost and each with a class.
 *
 * It reads the recorded stacks: operations would hide the very frames that are the evidence. Only
 * the user's changes of category count, since they say whose code is whose. */
#pragma once

#include "analysis/hotspot-sources.h"
#include "analysis/hotspot.h"
#include "analysis/operation.h"
#include "analysis/selection.h"

#include <gio/gio.h>

/* Fewer samples than this give no verdict. A wait is measured, so one is enough. */
#define STAL_MIN_HOTSPOT_SAMPLES 20

typedef struct
{
  const StalTrace *trace;
  StalHotspotSources sources;
  STAL_ARRAY (StalHotspot) ranked; /* costliest first; none below a hundredth of the total */

  /* In the sources' unit. */
  gint64 total;       /* all time lost, ranked or not */
  gint64 unnamed;     /* the part of it on stacks that have no symbol at all */
  gint64 too_few;     /* the part in functions that would rank but for having too few samples */
  gint64 idle;        /* not a part of it */
  gint64 unexplained; /* nor this: waits whose stacks do not say what for */
  gint64 n_samples;
  gboolean has_addresses;
  gboolean is_narrowed; /* by a range, tracks or a task */
} StalHotspots;

/* Keeps what one selection shares with the next, so that a dragged range costs little. Any thread
 * may ask. */
typedef struct StalHotspotFinder StalHotspotFinder;

StalHotspotFinder *stal_hotspot_finder_new (const StalTrace *trace);
void stal_hotspot_finder_unref (StalHotspotFinder *self);
/* NULL if cancelled. The measure of @selection is not read. */
const StalHotspots *stal_hotspot_finder_run (StalHotspotFinder *self,
                                             const StalSelection *selection,
                                             const StalOperations *operations,
                                             GCancellable *cancellable);

const StalHotspots *stal_hotspots_ref (const StalHotspots *self);
void stal_hotspots_unref (const StalHotspots *self);
/* Whether the recording holds what it takes to find, or rule out, @class. */
gboolean stal_hotspots_can_judge (const StalHotspots *self, StalHotspotClass class);

/* Whether the work is that of every call, so that each "sample" is a call. */
gboolean stal_hotspots_are_exact (const StalHotspots *self);

typedef const StalHotspots StalHotspotsRef;
G_DEFINE_AUTOPTR_CLEANUP_FUNC (StalHotspotsRef, stal_hotspots_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (StalHotspotFinder, stal_hotspot_finder_unref)
