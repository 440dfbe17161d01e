/* Which tracks show, and which of them are open. */
#pragma once

#include "view/state.h"

typedef enum
{
  STAL_TRACK_SHOWN = 1 << 0, /* it is not hidden, passes the filter, and its ancestors are open */
  STAL_TRACK_OPEN = 1 << 1,
} StalTrackFlags;

/* StalTrackFlags for each track. Free with g_free(). */
guint8 *stal_track_layout_dup_flags (const StalTrace *trace, const StalViewState *state);

/* Changes @state so that @track shows and is open. */
void stal_track_layout_reveal (const StalTrace *trace, StalViewState *state, StalTrackId track);

/* The measure whose samples the timeline draws: the chosen one, unless that comes from slices. */
StalMeasureId stal_track_layout_get_measure (const StalTrace *trace, const StalViewState *state);

/* A pinned task goes by an id past those of the trace's tracks. */
static inline StalTrackId
stal_track_layout_get_task_pin (const StalTrace *trace, StalTaskId task)
{
  return trace->tracks.len + task;
}
