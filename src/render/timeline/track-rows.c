#include "render/timeline/track-rows.h"

#include "base/i18n.h"
#include "base/sort.h"
#include "render/timeline/stack-chart.h"
#include "view/track-layout.h"

#define LEAST_HEIGHT 24
#define TWO_LINE_HEIGHT 36
#define PROCESS_GRAPH_HEIGHT 47
#define GRAPH_HEIGHT 35
#define COMPACT_GRAPH_HEIGHT 23
#define STATE_LANE_HEIGHT 16
#define INSTANT_LANE_HEIGHT 12
#define PADDING 2
#define COLLAPSED_LANES_HEIGHT 30
#define MOST_COLLAPSED_LANES 15
#define FRAME_GRAPH_HEIGHT 51
#define FOLDED_HEIGHT 13 /* too low for labels, which would cover one another */
#define MOST_FOLDED_LANES 128

StalSpanRow
stal_track_row_get_spans (const StalTrackRow *row, const StalScene *scene)
{
  return row->is_path && scene->path ? (StalSpanRow){ scene->trace, NULL, 0, scene->path->steps.len,
                                                      scene->path->steps.data }
                                     : row->spans;
}

char *
stal_track_row_dup_name (const StalTrackRow *row, const StalTrace *trace)
{
  if (row->is_path)
    return g_strdup (_ ("Critical Path"));
  return row->task == STAL_NONE
             ? g_strdup (stal_trace_translate (trace, trace->tracks.data[row->owner].name))
             : stal_trace_dup_task_label (trace, row->task);
}

double
stal_track_row_get_lane_top (const StalTrackRow *row, StalLaneId lane)
{
  StalLaneId n_states = MIN (lane, row->first_instant_lane) - row->first_lane;
  StalLaneId n_instants =
      CLAMP (lane, row->first_instant_lane, row->first_slice_lane) - row->first_instant_lane;
  StalLaneId n_slices = MAX (lane, row->first_slice_lane) - row->first_slice_lane;

  return row->graph_height + PADDING + (double) n_states * STATE_LANE_HEIGHT +
         (double) n_instants * INSTANT_LANE_HEIGHT + n_slices * row->slice_lane_height;
}

StalLaneId
stal_track_row_search_lanes (const StalTrackRow *row, double y)
{
  return STAL_LOWER_BOUND (lane, row->first_lane, row->end_lane,
                           stal_track_row_get_lane_top (row, lane + 1) <= y);
}

static StalLaneId
skip_role (const StalTrace *trace, const StalTrack *track, StalLaneId lane, StalLaneRole role)
{
  while (lane < track->end_lane && trace->lanes.data[lane].role == role)
    lane++;
  return lane;
}

static void
arrange_lanes (StalTrackRow *row, const StalTrace *trace)
{
  const StalTrack *track = &trace->tracks.data[row->track];

  row->first_lane = track->first_lane;
  row->first_instant_lane = skip_role (trace, track, track->first_lane, STAL_LANE_STATES);
  row->first_slice_lane = skip_role (trace, track, row->first_instant_lane, STAL_LANE_INSTANTS);
  guint32 n_lanes = track->end_lane - row->first_slice_lane;
  row->slice_lane_height = STAL_LANE_HEIGHT;
  row->expandable |= n_lanes > 1;
  if (!row->expanded && n_lanes > 1)
    {
      n_lanes = MIN (n_lanes, MOST_COLLAPSED_LANES);
      guint32 height = COLLAPSED_LANES_HEIGHT / n_lanes;
      row->slice_lane_height = MIN (height, 6);
    }
  row->end_lane = row->first_slice_lane + n_lanes;
}

static void
fold_lanes (StalTrackRow *row, const StalTrace *trace)
{
  const StalTrack *track = &trace->tracks.data[row->track];

  if (track->kind != STAL_TRACK_GROUP || !track->in_pipeline || row->expanded || row->height > 0)
    return;
  row->first_folded_lane = track->end_lane;
  row->end_folded_lane = MIN (trace->tracks.data[track->subtree_end - 1].end_lane,
                              track->end_lane + MOST_FOLDED_LANES);
}

gboolean
stal_track_row_folds_lane (const StalTrace *trace, StalLaneId lane)
{
  return trace->lanes.data[lane].part.len > 0 && trace->lanes.data[lane].depth == 0;
}

StalRect
stal_track_row_get_folded_rect (const StalTrackRow *row, const StalScene *scene)
{
  return (StalRect){ STAL_HEADER_WIDTH, (row->height - FOLDED_HEIGHT - 1) / 2,
                     stal_scene_get_plot_width (scene), FOLDED_HEIGHT };
}

/* What one update works out once for all threads. */
typedef struct
{
  guint32 *series;   /* each thread's samples of the measure drawn, or STAL_NONE */
  guint8 *stands_in; /* for tasks on no thread, whose waits overlap and so make no chart */
  guint32 *depths;   /* for each stack; NULL until a chart needs them */
} Charts;

static Charts
find_charts (const StalTrace *trace, StalMeasureId measure)
{
  Charts charts = { g_new (guint32, trace->threads.len + 1), g_malloc0 (trace->threads.len + 1) };

  memset (charts.series, 0xff, trace->threads.len * sizeof *charts.series);
  STAL_ARRAY_FOREACH (samples, &trace->samples)
    {
      if (samples->measure == measure)
        charts.series[samples->thread] = samples - trace->samples.data;
      charts.stands_in[samples->thread] |=
          trace->tasks.len > 0 && samples->task.len > 0 &&
          trace->threads.data[samples->thread].tid == STAL_NO_NUMBER;
    }
  return charts;
}

static double
get_stacks_height (StalTrackRows *self, const StalTrace *trace, Charts *charts, guint32 series)
{
  guint32 n_rows = stal_int_map_get (&self->stack_depths, series);

  if (n_rows == STAL_NONE)
    {
      if (!charts->depths)
        charts->depths = stal_stack_chart_dup_depths (trace);
      n_rows = stal_stack_chart_count_rows (charts->depths, &trace->samples.data[series]);
      stal_int_map_set (&self->stack_depths, series, n_rows);
    }
  return (double) n_rows * STAL_LANE_HEIGHT + PADDING;
}

static double
get_graph_height (const StalTrack *track)
{
  if (track->frames)
    return track->kind == STAL_TRACK_FRAME_TIME ? FRAME_GRAPH_HEIGHT : STAL_FRAME_MARKS_HEIGHT;
  if (track->kind == STAL_TRACK_TASK_COUNT || track->kind == STAL_TRACK_ACTOR)
    return COMPACT_GRAPH_HEIGHT;
  if (!track->has_samples && track->counter.time.len == 0)
    return 0;
  return track->depth == 0 && track->has_samples ? PROCESS_GRAPH_HEIGHT : GRAPH_HEIGHT;
}

static void
add_task_row (StalTrackRows *self, const StalTrace *trace, StalTrackId id)
{
  gboolean is_path = id == stal_track_layout_get_path_pin (trace);
  StalTaskId task = is_path ? STAL_NONE : id - stal_track_layout_get_task_pin (trace, 0);

  stal_array_push (&self->rows,
                   (StalTrackRow){ .track = id,
                                   .task = task,
                                   .owner = id,
                                   .top = self->height,
                                   .height = TWO_LINE_HEIGHT,
                                   .is_path = is_path,
                                   .spans = is_path ? (StalSpanRow){ trace }
                                                    : stal_span_row_for_task (trace, task),
                                   .spans_top = (TWO_LINE_HEIGHT - STAL_LANE_HEIGHT) / 2.0,
                                   .stack_series = STAL_NONE });
  self->height += TWO_LINE_HEIGHT;
}

static void
add_actor_runs (StalTrackRow *row, const StalTrace *trace, const StalIds *runs)
{
  row->spans = (StalSpanRow){ trace, runs->data, 0, runs->len };
  row->spans_top = row->height + PADDING;
  if (runs->len > 0)
    row->height = row->spans_top + STAL_LANE_HEIGHT + PADDING;
}

/* The only thread of the process @id, if it has just one and that shows; else STAL_NONE. */
static StalTrackId
find_only_thread (const StalTrace *trace, const guint8 *flags, StalTrackId id)
{
  const StalTrack *tracks = trace->tracks.data;
  StalTrackId found = STAL_NONE;

  if (tracks[id].kind != STAL_TRACK_PROCESS)
    return STAL_NONE;
  for (StalTrackId other = id + 1; other < tracks[id].subtree_end; other++)
    if (tracks[other].kind == STAL_TRACK_THREAD)
      {
        if (found != STAL_NONE || !(flags[other] & STAL_TRACK_SHOWN))
          return STAL_NONE;
        found = other;
      }
  return found;
}

/* Whether @id is only a heading above one thread or one track of events, whose row stands for it.
 */
static gboolean
is_merged (const StalTrace *trace, const guint8 *flags, StalTrackId id)
{
  const StalTrack *track = &trace->tracks.data[id];
  StalTrackId last = track->subtree_end - 1;
  const StalTrack *leaf = &trace->tracks.data[last];

  if (last == id || leaf->depth - track->depth != last - id || !(flags[last] & STAL_TRACK_SHOWN) ||
      track->first_lane != leaf->first_lane || track->counter.time.len > 0)
    return FALSE;
  if (track->kind == STAL_TRACK_PROCESS)
    return leaf->kind == STAL_TRACK_THREAD;
  return track->kind == STAL_TRACK_GROUP && leaf->kind == STAL_TRACK_EVENTS &&
         !track->starts_collapsed && !track->in_pipeline;
}

static void
add_row (StalTrackRows *self, const StalTrace *trace, Charts *charts, const guint8 *flags,
         StalTrackId id)
{
  gboolean open = (flags[id] & STAL_TRACK_OPEN) != 0;
  const StalTrack *track = &trace->tracks.data[id];
  gboolean has_stacks =
      track->has_samples && track->kind == STAL_TRACK_THREAD && !charts->stands_in[track->thread];
  StalTrackRow row = {
    .track = id,
    .task = STAL_NONE,
    .owner = id,
    .graph_height = get_graph_height (track),
    .expandable = has_stacks || (!self->pinned && track->subtree_end > id + 1),
    .expanded = open,
    .top = self->height,
    .stack_series = has_stacks && open ? charts->series[track->thread] : STAL_NONE,
  };

  if (!self->pinned)
    {
      /* The graph of a process would repeat that of its only thread. */
      if (find_only_thread (trace, flags, id) != STAL_NONE && track->counter.time.len == 0)
        row.graph_height = 0;
      for (StalTrackId above = track->parent; above != STAL_NONE && is_merged (trace, flags, above);
           above = trace->tracks.data[above].parent)
        row.owner = above;
      row.indent = trace->tracks.data[row.owner].depth;
    }
  arrange_lanes (&row, trace);
  row.height = row.stacks_top = row.end_lane > track->first_lane
                                    ? stal_track_row_get_lane_top (&row, row.end_lane) + PADDING
                                    : row.graph_height;
  if (row.stack_series != STAL_NONE)
    row.height += get_stacks_height (self, trace, charts, row.stack_series);
  if (track->kind == STAL_TRACK_ACTOR)
    add_actor_runs (&row, trace, &trace->actors.data[track->actor].runs);
  fold_lanes (&row, trace);
  /* A heading with nothing to draw takes one line. */
  g_autofree char *detail = stal_trace_dup_track_detail (trace, row.owner);
  row.height = MAX (row.height + 1, (*detail || row.owner != id) && row.height > 0 ? TWO_LINE_HEIGHT
                                                                                   : LEAST_HEIGHT);
  stal_array_push (&self->rows, row);
  self->height += row.height;
}

void
stal_track_rows_update (StalTrackRows *self, const StalTrace *trace, const StalViewState *state)
{
  g_autofree guint8 *flags = stal_track_layout_dup_flags (trace, state);
  Charts charts = find_charts (trace, stal_track_layout_get_measure (trace, state));

  self->rows.len = 0;
  self->height = 0;
  for (gsize i = 0; i < (self->pinned ? state->pinned_tracks.len : trace->tracks.len); i++)
    {
      StalTrackId id = self->pinned ? state->pinned_tracks.data[i] : i;
      if (id >= trace->tracks.len)
        add_task_row (self, trace, id);
      else if (self->pinned || (flags[id] & STAL_TRACK_SHOWN && !is_merged (trace, flags, id)))
        add_row (self, trace, &charts, flags, id);
    }
  g_free (charts.series);
  g_free (charts.stands_in);
  g_free (charts.depths);
}

void
stal_track_rows_clear (StalTrackRows *self)
{
  stal_array_clear (&self->rows);
  stal_int_map_clear (&self->stack_depths);
}

gsize
stal_track_rows_search (const StalTrackRows *self, double y)
{
  const StalTrackRow *rows = self->rows.data;

  return STAL_LOWER_BOUND (i, 0, self->rows.len, rows[i].top + rows[i].height <= y);
}

const StalTrackRow *
stal_track_rows_pick (const StalTrackRows *self, double y)
{
  return y >= 0 && y < self->height ? &self->rows.data[stal_track_rows_search (self, y)] : NULL;
}

const StalTrackRow *
stal_track_rows_find (const StalTrackRows *self, StalTrackId track)
{
  STAL_ARRAY_FOREACH (row, &self->rows)
    if (row->track == track || row->owner == track)
      return row;
  return NULL;
}

static gboolean
find_lane (const StalTrackRows *self, const StalScene *scene, StalLaneId lane, StalRect *rect)
{
  STAL_ARRAY_FOREACH (row, &self->rows)
    {
      if (lane >= row->first_lane && lane < row->end_lane)
        {
          rect->y = stal_track_row_get_lane_top (row, lane);
          rect->height = stal_track_row_get_lane_top (row, lane + 1) - rect->y;
        }
      else if (lane >= row->first_folded_lane && lane < row->end_folded_lane &&
               stal_track_row_folds_lane (scene->trace, lane))
        *rect = stal_track_row_get_folded_rect (row, scene);
      else
        continue;
      rect->y += row->top;
      return TRUE;
    }
  return FALSE;
}

gboolean
stal_track_rows_get_slice_rect (const StalTrackRows *self, const StalScene *scene,
                                StalSliceRef slice, StalRect *rect)
{
  if (slice.lane == STAL_NONE || !find_lane (self, scene, slice.lane, rect))
    return FALSE;
  StalRange range = stal_trace_get_slice_range (scene->trace, slice);
  rect->x = stal_scene_get_x (scene, range.start);
  rect->width = stal_scene_get_x (scene, range.end) - rect->x;
  return TRUE;
}
