#include "app/actions.h"

#include "view/track-layout.h"

/* A revealed slice that is narrower than this share of the view is zoomed to. */
#define LEAST_VISIBLE_SHARE 0.01

static gboolean
is_track (StalDocument *document, StalTrackId track)
{
  return track < stal_document_get_trace (document)->tracks.len;
}

static void
toggle_member (StalIds *tracks, GVariant *parameter, StalDocument *document)
{
  StalTrackId track = g_variant_get_uint32 (parameter);

  if (is_track (document, track))
    stal_ids_set_member (tracks, track, stal_ids_find (tracks, track) < 0);
}

static void
clear_tracks (StalViewState *state, GVariant *parameter, StalDocument *document)
{
  state->selection.tracks.len = 0;
}

static void
toggle_track (StalViewState *state, GVariant *parameter, StalDocument *document)
{
  toggle_member (&state->selection.tracks, parameter, document);
}

static void
select_track (StalViewState *state, GVariant *parameter, StalDocument *document)
{
  state->selection.tracks.len = 0;
  toggle_track (state, parameter, document);
}

static void
toggle_expanded (StalViewState *state, GVariant *parameter, StalDocument *document)
{
  toggle_member (&state->toggled_tracks, parameter, document);
}

static void
toggle_pinned (StalViewState *state, GVariant *parameter, StalDocument *document)
{
  /* Whatever is in the list can leave it: a pinned task is no track of the trace. */
  if (stal_ids_find (&state->pinned_tracks, g_variant_get_uint32 (parameter)) >= 0)
    stal_ids_set_member (&state->pinned_tracks, g_variant_get_uint32 (parameter), FALSE);
  else
    toggle_member (&state->pinned_tracks, parameter, document);
}

static void
toggle_hidden (StalViewState *state, GVariant *parameter, StalDocument *document)
{
  toggle_member (&state->hidden_tracks, parameter, document);
}

static void
show_hidden (StalViewState *state, GVariant *parameter, StalDocument *document)
{
  state->hidden_tracks.len = 0;
}

static void
move_pin (StalViewState *state, GVariant *parameter, StalDocument *document)
{
  StalIds *pins = &state->pinned_tracks;
  StalTrackId track;
  guint32 position;

  g_variant_get (parameter, "(uu)", &track, &position);
  if (stal_ids_find (pins, track) < 0 || position >= pins->len)
    return;
  stal_ids_set_member (pins, track, FALSE);
  memmove (pins->data + position + 1, pins->data + position,
           (pins->len++ - position) * sizeof *pins->data);
  pins->data[position] = track;
}

static void
filter_tracks (StalViewState *state, GVariant *parameter, StalDocument *document)
{
  const char *text = g_variant_get_string (parameter, NULL);

  g_free (state->track_filter);
  state->track_filter = *text ? g_strdup (text) : NULL;
}

static void
select_matching (StalViewState *state, GVariant *parameter, StalDocument *document)
{
  stal_track_layout_select_matches (stal_document_get_trace (document), state);
}

static void
unselect (StalViewState *state, GVariant *parameter, StalDocument *document)
{
  stal_view_state_unselect (state);
}

static void
select_slice (StalViewState *state, GVariant *parameter, StalDocument *document)
{
  const StalTrace *trace = stal_document_get_trace (document);
  StalSliceRef slice;

  unselect (state, NULL, document);
  g_variant_get (parameter, "(uu)", &slice.lane, &slice.index);
  if (slice.lane < trace->lanes.len && slice.index < trace->lanes.data[slice.lane].start.len)
    state->slice = slice;
}

static void
select_sample (StalViewState *state, GVariant *parameter, StalDocument *document)
{
  const StalTrace *trace = stal_document_get_trace (document);
  StalSampleRef sample;

  unselect (state, NULL, document);
  g_variant_get (parameter, "(uu)", &sample.series, &sample.index);
  if (sample.series < trace->samples.len &&
      sample.index < trace->samples.data[sample.series].time.len)
    state->sample = sample;
}

static void
reveal_slice (StalViewState *state, GVariant *parameter, StalDocument *document)
{
  const StalTrace *trace = stal_document_get_trace (document);

  select_slice (state, parameter, document);
  if (state->slice.lane == STAL_NONE)
    return;
  StalRange range = stal_trace_get_slice_range (trace, state->slice);
  gint64 length = range.end - range.start;
  double left = stal_viewport_get_position (&state->viewport, range.start);
  double right = stal_viewport_get_position (&state->viewport, range.end);

  stal_track_layout_reveal (trace, state, trace->lanes.data[state->slice.lane].track);
  if (length > 0 && (right - left < LEAST_VISIBLE_SHARE || right - left > 1))
    state->viewport = stal_viewport_show ((StalRange){ range.start - length, range.end + length },
                                          trace->duration_ns);
  else if (left < 0 || right > 1)
    state->viewport =
        stal_viewport_pan (state->viewport, (left + right - 1) / 2, trace->duration_ns);
}

static const StalEditAction edits[] = {
  { "select-track", "u", select_track },    { "toggle-track", "u", toggle_track },
  { "clear-tracks", NULL, clear_tracks },   { "toggle-expanded", "u", toggle_expanded },
  { "toggle-pinned", "u", toggle_pinned },  { "toggle-hidden", "u", toggle_hidden },
  { "show-hidden", NULL, show_hidden },     { "move-pin", "(uu)", move_pin },
  { "filter-tracks", "s", filter_tracks },  { "select-matching-tracks", NULL, select_matching },
  { "select-slice", "(uu)", select_slice }, { "select-sample", "(uu)", select_sample },
  { "reveal-slice", "(uu)", reveal_slice }, { "unselect", NULL, unselect },
};

void
stal_timeline_actions_install (GActionMap *map, StalDocument *document)
{
  stal_actions_install_edits (map, document, edits, G_N_ELEMENTS (edits));
}
