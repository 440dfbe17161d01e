/* Vsyncs across the tracks of the pipeline: solid where recorded, and dashed where estimated. */
#pragma once

#include "render/timeline/track-rows.h"

typedef struct
{
  const StalDisplay *display; /* or NULL */
  gint64 period_ns;           /* 0 if neither known nor assumed */
  gboolean estimated;
} StalBeat;

/* The vsyncs that apply to @frame, which may be STAL_NONE. */
StalBeat stal_vsync_lines_get_beat (const StalScene *scene, StalFrameId frame);
/* Across the rows from @first up to @end, inside @plot. */
void stal_vsync_lines_paint (const StalTrackRow *first, const StalTrackRow *end,
                             const StalScene *scene, StalCanvas *canvas, StalRect plot, double top);
/* Says so if the lines are estimated. The lines go under the rows, and this over them. */
void stal_vsync_lines_paint_label (const StalTrackRow *first, const StalTrackRow *end,
                                   const StalScene *scene, StalCanvas *canvas, StalRect plot,
                                   double top);
