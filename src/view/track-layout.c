#include "view/track-layout.h"

/* A track with more lanes than this would push everything else out of view. */
#define MOST_OPEN_CALL_LANES 40
#define MOST_OPEN_INTERVAL_LANES 10

enum
{
  MATCHES = 1 << 2,
  HOLDS_MATCH = 1 << 3,
  HIDDEN = 1 << 4
};

static gboolean
is_open_by_default (const StalTrace *trace, StalTrackId id)
{
  const StalTrack *track = &trace->tracks.data[id];
  gsize n_lanes = track->end_lane - track->first_lane;

  if (track->starts_collapsed)
    return FALSE;
  if (track->kind != STAL_TRACK_THREAD)
    return n_lanes <= MOST_OPEN_INTERVAL_LANES || track->subtree_end > id + 1;
  gboolean has_calls =
      n_lanes > 0 && trace->lanes.data[track->end_lane - 1].role == STAL_LANE_CALLS;
  return has_calls ? n_lanes <= MOST_OPEN_CALL_LANES : !track->has_samples;
}

static gboolean
contains_folded (const char *text, const char *folded_part)
{
  g_autofree char *folded = g_utf8_casefold (text, -1);

  return strstr (folded, folded_part) != NULL;
}

gboolean
stal_track_layout_is_gathering (const StalTrace *trace, StalTrackId track)
{
  const StalTrack *tracks = trace->tracks.data;
  StalTrackId first = track;

  while (tracks[first].kind == STAL_TRACK_GROUP && tracks[first].subtree_end > first + 1)
    first++;
  return first > track &&
         (tracks[first].kind == STAL_TRACK_PROCESS || tracks[first].kind == STAL_TRACK_THREAD);
}

static gboolean
matches (const StalTrace *trace, StalTrackId id, const char *folded_part)
{
  const char *name = trace->tracks.data[id].name;

  /* A part of "All Processes" would match everything. */
  if (stal_track_layout_is_gathering (trace, id))
    return FALSE;
  g_autofree char *detail = stal_trace_dup_track_detail (trace, id);
  return contains_folded (stal_trace_translate (trace, name), folded_part) ||
         contains_folded (name, folded_part) || contains_folded (detail, folded_part);
}

static void
mark_matches (const StalTrace *trace, const char *filter, guint8 *flags)
{
  g_autofree char *part = filter ? g_utf8_casefold (filter, -1) : NULL;

  for (gsize id = trace->tracks.len; id-- > 0;)
    {
      const StalTrack *track = &trace->tracks.data[id];
      if (!part || matches (trace, id, part))
        flags[id] |= MATCHES;
      if (flags[id] & (MATCHES | HOLDS_MATCH) && track->parent != STAL_NONE)
        flags[track->parent] |= HOLDS_MATCH;
    }
}

guint8 *
stal_track_layout_dup_flags (const StalTrace *trace, const StalViewState *state)
{
  guint8 *flags = g_malloc0 (trace->tracks.len + 1);

  STAL_ARRAY_FOREACH (id, &state->toggled_tracks)
    flags[*id] |= STAL_TRACK_OPEN;
  STAL_ARRAY_FOREACH (id, &state->hidden_tracks)
    flags[*id] |= HIDDEN;
  mark_matches (trace, state->track_filter, flags);
  for (StalTrackId id = 0; id < trace->tracks.len; id++)
    {
      StalTrackId parent = trace->tracks.data[id].parent;
      guint8 above = parent == STAL_NONE ? STAL_TRACK_SHOWN | STAL_TRACK_OPEN : flags[parent];

      flags[id] ^= is_open_by_default (trace, id) ? STAL_TRACK_OPEN : 0;
      flags[id] |= above & MATCHES;
      if ((flags[id] & (MATCHES | HOLDS_MATCH)) == HOLDS_MATCH)
        flags[id] |= STAL_TRACK_OPEN;
      if (above & STAL_TRACK_SHOWN && above & STAL_TRACK_OPEN &&
          flags[id] & (MATCHES | HOLDS_MATCH) && !(flags[id] & HIDDEN))
        flags[id] |= STAL_TRACK_SHOWN;
    }
  return flags;
}

void
stal_track_layout_select_matches (const StalTrace *trace, StalViewState *state)
{
  g_autofree guint8 *flags = stal_track_layout_dup_flags (trace, state);

  state->selection.tracks.len = 0;
  for (StalTrackId id = 0; state->track_filter && id < trace->tracks.len;)
    {
      if ((flags[id] & (MATCHES | HIDDEN)) == MATCHES)
        stal_array_push (&state->selection.tracks, id);
      id = flags[id] & (MATCHES | HIDDEN) ? trace->tracks.data[id].subtree_end : id + 1;
    }
}

void
stal_track_layout_reveal (const StalTrace *trace, StalViewState *state, StalTrackId track)
{
  for (StalTrackId id = track; id != STAL_NONE; id = trace->tracks.data[id].parent)
    {
      stal_ids_set_member (&state->hidden_tracks, id, FALSE);
      stal_ids_set_member (&state->toggled_tracks, id, !is_open_by_default (trace, id));
    }
  g_autofree guint8 *flags = stal_track_layout_dup_flags (trace, state);
  if (!(flags[track] & STAL_TRACK_SHOWN))
    g_clear_pointer (&state->track_filter, g_free);
}

static gboolean
has_samples (const StalMeasure *measure)
{
  return measure->source == STAL_SOURCE_SAMPLES && measure->kind != STAL_MEASURE_CRITICAL_PATH;
}

StalMeasureId
stal_track_layout_get_measure (const StalTrace *trace, const StalViewState *state)
{
  StalMeasureId chosen = state->selection.measure;

  if (chosen == STAL_NONE || has_samples (&trace->measures.data[chosen]))
    return chosen;
  if (has_samples (&trace->measures.data[trace->default_measure]))
    return trace->default_measure;
  /* Sampled measures come first. */
  return has_samples (trace->measures.data) ? 0 : STAL_NONE;
}

const StalCriticalPath *
stal_track_layout_dup_pinned_path (const StalTrace *trace, const StalViewState *state)
{
  return stal_ids_find (&state->pinned_tracks, stal_track_layout_get_path_pin (trace)) < 0
             ? NULL
             : stal_critical_path_new (trace, state->selection.path, STAL_RANGE_ALL);
}
