/* Paints rows of tracks, and finds what lies under a point of them. */
#pragma once

#include "render/timeline/track-rows.h"

/* Paints the rows that fall in @area when the first starts at @top. */
void stal_tracks_paint (const StalTrackRows *rows, const StalScene *scene, StalCanvas *canvas,
                        StalRect area, double top);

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
