/* What lies under a point of the rows of tracks, and what to say about it. */
#pragma once

#include "render/timeline/track-rows.h"

typedef struct
{
  const StalTrackRow *row; /* NULL below the last */
  StalSliceRef slice;
  StalSampleRef sample;
  StalFunctionId function; /* the sample's frame under the point, or STAL_NONE */
  guint32 task_span;       /* or STAL_NONE */
  gboolean is_whole_frame; /* a bar or a mark was hit, and `slice` stands for its frame */
} StalTrackHit;

/* @y counts from the top of the first row. */
StalTrackHit stal_tracks_pick (const StalTrackRows *rows, const StalScene *scene, double x,
                               double y);
/* Plain text for a tooltip, or NULL. */
char *stal_tracks_describe (const StalTrackRows *rows, const StalScene *scene, double x, double y);
char *stal_tracks_describe_slice (const StalTrace *trace, StalSliceRef slice);
