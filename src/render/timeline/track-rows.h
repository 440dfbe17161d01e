/* Where each track lies, and each of its parts. From the top, a row has the usage graph or counter,
 * the lanes, and the sampled stacks over time. */
#pragma once

#include "render/task-strip.h"
#include "render/timeline/scene.h"

typedef struct
{
  StalTrackId track; /* past the trace's tracks for a pinned task or the critical path */
  StalTaskId task;   /* that pinned task, or STAL_NONE */
  /* The outermost heading that holds nothing else and has no row; otherwise the same as `track`. */
  StalTrackId owner;
  gboolean is_path;
  guint32 indent;
  gboolean expandable;
  gboolean expanded;
  double top;
  double height;

  double graph_height;
  StalSpanRow spans; /* a pinned task's, or those that ran on an actor */
  double spans_top;
  StalLaneId first_lane;
  StalLaneId first_instant_lane;
  StalLaneId first_slice_lane;
  StalLaneId end_lane; /* a collapsed row may leave some out */
  double slice_lane_height;
  /* A closed group of the pipeline draws these lanes of its descendants over one another. */
  StalLaneId first_folded_lane;
  StalLaneId end_folded_lane;
  guint32 stack_series; /* a position in the trace's samples, or STAL_NONE */
  double stacks_top;    /* from the row's top */
} StalTrackRow;

typedef struct
{
  gboolean pinned; /* set by the owner: the pinned tracks, in place of the tree */
  STAL_ARRAY (StalTrackRow) rows;
  double height;
  StalIntMap stack_depths; /* by series */
} StalTrackRows;

/* One pass over the tracks; needed after STAL_CHANGE_LAYOUT and STAL_CHANGE_MEASURE. */
void stal_track_rows_update (StalTrackRows *self, const StalTrace *trace,
                             const StalViewState *state);
void stal_track_rows_clear (StalTrackRows *self);

/* The position of the first row that ends below @y, which counts from the top of the first row. */
gsize stal_track_rows_search (const StalTrackRows *self, double y);
/* The row at @y, or NULL. */
const StalTrackRow *stal_track_rows_pick (const StalTrackRows *self, double y);
const StalTrackRow *stal_track_rows_find (const StalTrackRows *self, StalTrackId track);

/* The spans of a task or an actor, or the steps of the scene's critical path. */
StalSpanRow stal_track_row_get_spans (const StalTrackRow *row, const StalScene *scene);
char *stal_track_row_dup_name (const StalTrackRow *row, const StalTrace *trace);

/* The top of @lane, from the row's top. The row's `end_lane` gives the bottom of the last lane. */
double stal_track_row_get_lane_top (const StalTrackRow *row, StalLaneId lane);
/* The first lane that ends below @y from the row's top; `end_lane` if there is none. */
StalLaneId stal_track_row_search_lanes (const StalTrackRow *row, double y);
/* Whether @lane, from `first_folded_lane` up to `end_folded_lane`, is drawn in a closed group. */
gboolean stal_track_row_folds_lane (const StalTrace *trace, StalLaneId lane);
/* Where the folded lanes are drawn, from the row's top. */
StalRect stal_track_row_get_folded_rect (const StalTrackRow *row, const StalScene *scene);
/* Where @slice is drawn, from the top of the first row. FALSE if its lane does not show. */
gboolean stal_track_rows_get_slice_rect (const StalTrackRows *self, const StalScene *scene,
                                         StalSliceRef slice, StalRect *rect);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (StalTrackRows, stal_track_rows_clear)
