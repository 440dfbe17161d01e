/* The times inside chosen intervals, to which a selection can be limited. */
#pragma once

#include "model/trace.h"

/* Immutable. */
typedef struct
{
  char *name;     /* of the intervals; NULL for any */
  char *source;   /* likewise */
  double percent; /* only the slowest of them, rounded up; 100 for all */

  gsize n_intervals;
  /* Their union, in order. */
  StalNumbers starts;
  StalNumbers ends;
  StalNumbers before; /* the time in all earlier stretches */
} StalInside;

/* NULL if no interval fits. */
const StalInside *stal_inside_new (const StalTrace *trace, const char *name, const char *source,
                                   double percent);
const StalInside *stal_inside_ref (const StalInside *self);
void stal_inside_unref (const StalInside *self);

/* The position of the first stretch that ends after @time. */
gsize stal_inside_search (const StalInside *self, gint64 time);
/* How much of the time from @start to @end is inside. */
gint64 stal_inside_overlap (const StalInside *self, gint64 start, gint64 end);

/* What tells the intervals of a track from others of their name: the name of the track, or of the
 * table or subsystem that it is a part of. */
const char *stal_track_get_interval_source (const StalTrace *trace, StalTrackId track);
