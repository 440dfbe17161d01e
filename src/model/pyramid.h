/* A lane at any level of detail, for a cost that follows the pixels and not the slices.
 *
 * Time is cut into cells of 2^shift nanoseconds from zero, so panning changes no cell. A slice at
 * least a cell long stands alone. Consecutive shorter ones that start in one cell form a crowd. */
#pragma once

#include "model/slices.h"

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

/* NULL if @lane has no crowd worth keeping. If cancelled, the result is right but incomplete. */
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

static inline void
stal_marks_clear (StalMarks *self)
{
  stal_array_clear (self);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (StalMarks, stal_marks_clear)
