/* The frames that a frame-time track or a display's track shows, searchable by time. */
#pragma once

#include "model/slices.h"

typedef struct
{
  StalNumbers time; /* ascending */
  StalIds frame;
} StalFrameSeries;

typedef struct
{
  StalFrameSeries missed;
  StalFrameSeries repeated;
  /* Only of a frame-time track. */
  StalFrameSeries bars; /* the frames that have a frame time, at its end */
  StalCounter heights;  /* their frame times, as values with no times */
  gint64 tall_ns;       /* a frame time that few exceed */
} StalFrameIndex;

void stal_frame_index_free (StalFrameIndex *self);
