/* Which tracks show, and which of them are open. */
#pragma once

#include "analysis/tasks/critical-path.h"
#include "view/state.h"

typedef enum
{
  STAL_TRACK_SHOWN = 1 << 0, /* it is not hidden, passes the filter, and its ancestors are open */
  STAL_TRACK_OPEN = 1 << 1,
} StalTrackFlags;

/* StalTrackFlags for each track. Free with g_free(). */
guint8 *stal_track_layout_dup_flags (const StalTrace *trace, const StalViewState *state);

/* Whether @track is a group that only gathers processes or threads, such as those of a command. */
gboolean stal_track_layout_is_gathering (const StalTrace *trace, StalTrackId track);

/* Selects the outermost tracks that the filter matches, unless they are hidden. */
void stal_track_layout_select_matches (const StalTrace *trace, StalViewState *state);

/* Changes @state so that @track shows and is open. */
void stal_track_layout_reveal (const StalTrace *trace, StalViewState *state, StalTrackId track);

/* The measure whose samples the timeline draws: the chosen one, if the trace has samples of it. */
StalMeasureId stal_track_layout_get_measure (const StalTrace *trace, const StalViewState *state);

/* A pinned task goes by an id past those of the trace's tracks. */
static inline StalTrackId
stal_track_layout_get_task_pin (const StalTrace *trace, StalTaskId task)
{
  return trace->tracks.len + task;
}

/* The pinned critical path goes by the id after those. */
static inline StalTrackId
stal_track_layout_get_path_pin (const StalTrace *trace)
{
  return stal_track_layout_get_task_pin (trace, trace->tasks.len);
}

/* NULL if the critical path is not pinned. */
const StalCriticalPath *stal_track_layout_dup_pinned_path (const StalTrace *trace,
                                                           const StalViewState *state);
