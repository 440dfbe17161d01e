#include "base/i18n.h"
#include "cli/session.h"
#include "render/timeline/tracks.h"
#include "view/track-layout.h"

/* A picture has no use for a selection, so the selection says what to draw instead. */
static void
show_only_selection (const StalTrace *trace, StalViewState *state)
{
  g_autofree guint8 *wanted = stal_selection_dup_track_mask (&state->selection, trace);

  for (gsize id = trace->tracks.len; id-- > 0;)
    {
      if (!wanted[id])
        stal_array_push (&state->hidden_tracks, id);
      else if (trace->tracks.data[id].parent != STAL_NONE)
        wanted[trace->tracks.data[id].parent] = TRUE;
    }
  /* A closed group would draw all of its members in place of the selected ones. */
  g_autofree guint8 *opened = g_malloc0 (trace->tracks.len + 1);
  STAL_ARRAY_FOREACH (track, &state->selection.tracks)
    {
      StalTrackId parent = trace->tracks.data[*track].parent;
      if (parent == STAL_NONE || opened[parent] || !stal_track_layout_is_gathering (trace, parent))
        continue;
      opened[parent] = TRUE;
      stal_ids_set_member (&state->toggled_tracks, parent,
                           trace->tracks.data[parent].starts_collapsed);
    }
  state->selection.tracks.len = 0;
  /* A saved view brings its own zoom. */
  if (stal_range_is_all (state->selection.range) ||
      !stal_viewport_equal (state->viewport, stal_viewport_fit (trace->duration_ns)))
    return;
  state->viewport = stal_viewport_show (state->selection.range, trace->duration_ns);
  state->selection.range = STAL_RANGE_ALL;
}

static gboolean
run_timeline (const StalOptions *options, GError **error)
{
  g_autoptr (StalSession) session = stal_session_open (options, error);

  if (!session)
    return FALSE;
  show_only_selection (session->trace, session->state);
  return stal_timeline_picture_write (session->trace, session->state, &(StalIds){ 0 },
                                      options->width, options->dark, options->output, error);
}

const StalCommand stal_command_timeline = {
  .name = "timeline",
  .summary = N_ ("Draw the timeline"),
  .run = run_timeline,
  .options = { stal_options_add_picture, stal_options_add_selection },
};
