/* The spans of tasks in the timeline: on a pinned task's row, on an actor's, and the selected one.
 */
#pragma once

#include "render/timeline/track-rows.h"

/* The span of @row that is drawn at @x or within a few pixels of it, or STAL_NONE. */
guint32 stal_task_spans_pick (const StalTrackRow *row, const StalScene *scene, double x);
/* Where the selected span comes among the row's spans, or STAL_NONE. */
guint32 stal_task_spans_find (const StalTrackRow *row, const StalScene *scene);
/* A band across the tracks in @plot, for the selected span. */
void stal_task_spans_paint_band (const StalScene *scene, StalCanvas *canvas, StalRect plot);
/* The row's spans, with an outline around the selected one. */
void stal_task_spans_paint (const StalTrackRow *row, const StalScene *scene, StalCanvas *canvas,
                            double top);
/* Plain text: the task, its state, for how long, where and why. */
char *stal_task_spans_describe (const StalTrace *trace, guint32 id);
