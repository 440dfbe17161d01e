/* Where a hotspot is best seen in a call tree. */
#include "analysis/hotspots/hotspots.h"

StalMeasureId
stal_hotspot_get_measure (const StalHotspot *hotspot, const StalHotspots *report)
{
  const StalHotspotSources *sources = &report->sources;

  if (sources->unit == STAL_UNIT_BYTES)
    return stal_trace_find_heap_measure (report->trace, hotspot->figure);
  if (report->basis == STAL_BASIS_CRITICAL_PATH)
    return stal_trace_find_measure (report->trace, STAL_CRITICAL_PATH_MEASURE);
  return (hotspot->waited > hotspot->total / 2 && sources->waits != STAL_NONE) ||
                 sources->work == STAL_NONE
             ? sources->waits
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
  const guint8 *duties;
  StalFunctionId function;
  gboolean owns_callees; /* as a holder or a stage does, whoever is blamed for them */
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
    visit.blame =
        stal_blame_step (caller->blame, profile->trace, frame->function,
                         profile->categories[frame->function], self->duties[frame->function]);
  if (self->owns_callees ||
      (visit.blame.culprit == STAL_NONE ? visit.blame.entry : visit.blame.culprit) ==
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
  guint8 *duties = stal_duties_new (profile->trace, profile->categories);
  PlaceSearch search = { profile, duties, hotspot->function,
                         hotspot->queued[STAL_QUEUE_LOCK] > 0 ||
                             hotspot->costs[STAL_COST_SLEEP] > 0 };

  stal_array_push (&search.path, (Visit){ STAL_BLAME_ROOT });
  stal_profile_walk (profile, enter_frame, leave_frame, &search);
  stal_array_clear (&search.path);
  g_atomic_rc_box_release (duties);
  return stal_profile_dup_path (profile, search.best.stack, search.best.leaf);
}
