/* Things with a start and an end: calls, intervals, thread states, and instants as the empty case.
 */
#pragma once

#include "base/array.h"
#include "base/sort.h"
#include "base/units.h"
#include "model/ids.h"

/* What the importer needs to find an event's arguments again. */
typedef gint64 StalArgumentsRef;
#define STAL_NO_ARGUMENTS ((StalArgumentsRef) 0)

typedef enum
{
  STAL_LANE_STATES,
  STAL_LANE_INSTANTS,
  STAL_LANE_CALLS, /* a thread's synchronous slices: the only ones in call trees */
  STAL_LANE_INTERVALS,
} StalLaneRole;

typedef struct StalPyramid StalPyramid;

/* One row of slices. Starts ascend and so do ends, so either can be searched. They do not overlap,
 * except by the rounding of a file that gives depths itself. An optional column is empty or full.
 *
 * The slices of a lane with a depth above 0 each lie in one of the lane just before it, whose stack
 * is their stack's parent. Slices that overlap without nesting start again at depth 0 further down.
 */
typedef struct
{
  StalTrackId track;
  StalLaneRole role;
  guint32 depth;
  StalNumbers start;
  StalNumbers end;
  StalIds stack; /* its function is the slice's name */

  /* Optional. */
  StalNumbers arguments;
  StalNumbers end_arguments; /* of the event that closed it */
  StalNumbers instructions;  /* without the callees' */
  StalNumbers cycles;        /* without the callees' */
  StalIds part;              /* a position in the pipeline's parts, or STAL_NONE; see frames.h */
  StalIds task;              /* that it belongs to, or STAL_NONE */
  StalIds request;           /* the same for a request, its parts and its logs; 0 for none */
  StalCores core;            /* of a thread's state: where it ran, or the core that it left */
  StalBytes unfinished;      /* its end was not recorded, so it ends with its caller or the trace */
  StalPyramid *pyramid;      /*  NULL for a short lane */
} StalLane;

typedef STAL_ARRAY (StalLane) StalLanes;

typedef struct
{
  StalLaneId lane; /* STAL_NONE for no slice */
  guint32 index;
} StalSliceRef;

#define STAL_NO_SLICE ((StalSliceRef){ STAL_NONE, 0 })

/* An arrow between two slices. */
typedef struct
{
  StalSliceRef from;
  StalSliceRef to;
  gint64 from_time;
  gint64 to_time;
} StalFlow;

static inline gboolean
stal_slice_ref_equal (StalSliceRef a, StalSliceRef b)
{
  return a.lane == b.lane && a.index == b.index;
}

/* The slices that are in @range for some time, or are empty and lie in it: from @first up to the
 * result. */
gsize stal_lane_find_range (const StalLane *self, StalRange range, gsize *first);

void stal_lane_clear (StalLane *self);

/* An event's arguments stay where the importer found them until someone selects the event. */

typedef struct StalArgumentSource StalArgumentSource;

/* @name and @value are valid UTF-8. Nested values have names such as "data.url". */
typedef void (*StalArgumentFunc) (const char *name, const char *value, gpointer data);

/* Implemented by an importer, and owned by the trace. */
struct StalArgumentSource
{
  /* Calls @func for each argument. It may read a file and is called on workers, several at a time.
   */
  gboolean (*read) (StalArgumentSource *self, StalArgumentsRef ref, StalArgumentFunc func,
                    gpointer data, GError **error);
  void (*free) (StalArgumentSource *self);
};

/* A lane at any level of detail, for a cost that follows the pixels and not the slices.
 *
 * Time is cut into cells of 2^shift nanoseconds from zero, so panning changes no cell. A slice at
 * least a cell long stands alone. Consecutive shorter ones that start in one cell form a crowd. */

/* One long slice or one crowd. */
typedef struct
{
  gint64 start;    /* of the first slice */
  guint64 busy_ns; /* the sum of the durations, in which an empty slice counts as 1 */
  gint64 longest_ns;
  guint32 first;
  guint32 end;       /* one past the last slice */
  guint32 longest;   /* the earliest, if several are */
  StalStackId stack; /* of the longest */
} StalMark;

typedef STAL_ARRAY (StalMark) StalMarks;

/* A pyramid caches the crowds that are slow to add up. Returns NULL if @lane has none of those. If
 * cancelled, the pyramid is right but incomplete. */
StalPyramid *stal_pyramid_new (const StalLane *lane, GCancellable *cancellable);
void stal_pyramid_free (StalPyramid *self);
gsize stal_pyramid_count_bytes (const StalPyramid *self);

/* In time order, the marks that start in a cell which @range touches, after the long slice that
 * reaches into the first of those cells, if there is one. @shift is at most 62. */
StalMarks stal_lane_summarize (const StalLane *self, StalRange range, guint shift);

static inline gboolean
stal_mark_is_crowd (const StalMark *self, guint shift)
{
  return self->longest_ns >> shift == 0;
}

STAL_DEFINE_ARRAY_CLEAR (StalMarks, stal_marks_clear)
