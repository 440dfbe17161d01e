/* Turns one track's slices, in any order, into lanes. Private to the builder. */
#pragma once

#include "model/slices.h"
#include "model/stacks.h"

/* A depth that is not known: time decides what lies inside what. */
#define STAL_DEPTH_UNKNOWN STAL_NONE

/* Slices as they arrived. */
typedef struct
{
  StalLane columns; /* unsorted, and `stack` holds functions */
  StalIds depth;    /* optional */
} StalLooseSlices;

/* Empties @loose into new lanes at the end of @lanes, a column at a time to spare memory.
 * Returns how many calls overlapped others without nesting. */
gsize stal_nest_slices (StalLooseSlices *loose, StalStacks *stacks, StalLanes *lanes,
                        GCancellable *cancellable);
