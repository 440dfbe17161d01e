#include "render/timeline/overview.h"

#include "render/timeline/plots.h"
#include "view/track-layout.h"

#define N_LANES 7
#define LANE_HEIGHT 3
#define LEAST_WINDOW_WIDTH 4

/* The fullest lanes say most about when the program was busy. They keep their order. */
static gsize
choose_lanes (const StalTrace *trace, StalLaneId *chosen)
{
  gsize count = 0;

  for (StalLaneId lane = 0; lane < trace->lanes.len; lane++)
    {
      gsize emptiest = 0;
      if (count < N_LANES)
        {
          chosen[count++] = lane;
          continue;
        }
      for (gsize i = 1; i < count; i++)
        if (trace->lanes.data[chosen[i]].start.len < trace->lanes.data[chosen[emptiest]].start.len)
          emptiest = i;
      if (trace->lanes.data[lane].start.len <= trace->lanes.data[chosen[emptiest]].start.len)
        continue;
      memmove (chosen + emptiest, chosen + emptiest + 1, (count - emptiest - 1) * sizeof *chosen);
      chosen[count - 1] = lane;
    }
  return count;
}

/* The fullest lane of @top and the tracks inside it; STAL_NONE if they have no lane. */
static StalLaneId
find_fullest_lane (const StalTrace *trace, const StalTrack *top)
{
  StalLaneId fullest = STAL_NONE;

  for (const StalTrack *track = top; track < trace->tracks.data + top->subtree_end; track++)
    for (StalLaneId lane = track->first_lane; lane < track->end_lane; lane++)
      if (fullest == STAL_NONE ||
          trace->lanes.data[lane].start.len > trace->lanes.data[fullest].start.len)
        fullest = lane;
  return fullest;
}

static void
paint_lane (const StalScene *whole, StalCanvas *canvas, StalLaneId lane, gsize row, StalRect plot)
{
  stal_lane_strip_paint (
      whole, canvas, lane,
      (StalRect){ plot.x, plot.y + 2 + (double) row * LANE_HEIGHT, plot.width, LANE_HEIGHT });
}

/* A process with none of the chosen lanes shows behind them, or its time would look idle. */
static void
paint_lanes (const StalScene *whole, StalCanvas *canvas, StalRect plot)
{
  const StalTrace *trace = whole->trace;
  StalLaneId chosen[N_LANES];
  StalIds shown = { chosen, choose_lanes (trace, chosen) };
  gsize n_behind = 0;

  for (StalTrackId top = 0; top < trace->tracks.len; top = trace->tracks.data[top].subtree_end)
    {
      while (stal_track_layout_is_gathering (trace, top))
        top++;
      StalLaneId lane = find_fullest_lane (trace, &trace->tracks.data[top]);
      if (lane != STAL_NONE && stal_ids_find (&shown, lane) < 0)
        paint_lane (whole, canvas, lane, n_behind++ % N_LANES, plot);
    }
  for (gsize row = 0; row < shown.len; row++)
    paint_lane (whole, canvas, chosen[row], row, plot);
}

static void
paint_activity (const StalScene *whole, StalCanvas *canvas, StalRect plot)
{
  const StalTrace *trace = whole->trace;

  if (trace->n_samples > trace->n_slices)
    {
      if (whole->usage)
        stal_usage_graph_paint (whole, canvas, stal_usage_get_whole (whole->usage), plot);
      return;
    }
  /* With nothing else to show, draw the first counter. In a trace of tasks, it counts running
   * tasks. */
  for (StalTrackId track = 0; trace->lanes.len == 0 && track < trace->tracks.len; track++)
    if (trace->tracks.data[track].counter.time.len > 0)
      {
        stal_counter_graph_paint_shape (whole, canvas, track, plot);
        return;
      }
  paint_lanes (whole, canvas, plot);
}

static StalRect
get_span (const StalScene *whole, StalRange range, StalRect plot)
{
  double left = MAX (stal_scene_get_x (whole, range.start), plot.x);
  double width = MAX (MIN (stal_scene_get_x (whole, range.end), plot.x + plot.width) - left,
                      LEAST_WINDOW_WIDTH);

  return (StalRect){ MIN (left, plot.x + plot.width - width), plot.y, width, plot.height };
}

void
stal_overview_paint (const StalScene *scene, StalCanvas *canvas, double top)
{
  const StalPalette *palette = canvas->palette;
  StalRect plot = { STAL_HEADER_WIDTH, top, stal_scene_get_plot_width (scene),
                    STAL_OVERVIEW_HEIGHT - 1 };
  StalViewState fitted = *scene->state;
  StalScene whole = *scene;

  fitted.viewport = stal_viewport_fit (scene->trace->duration_ns);
  fitted.slice = STAL_NO_SLICE; /* a selected frame would dim all the rest */
  whole.state = &fitted;
  stal_canvas_fill (canvas, (StalRect){ 0, top, STAL_HEADER_WIDTH, STAL_OVERVIEW_HEIGHT },
                    palette->panel);
  stal_canvas_fill (canvas, (StalRect){ STAL_HEADER_WIDTH - 1, top, 1, STAL_OVERVIEW_HEIGHT },
                    palette->line);
  stal_canvas_fill (canvas, (StalRect){ plot.x, top + plot.height, plot.width, 1 }, palette->line);

  StalRect old_clip = stal_canvas_set_clip (canvas, plot);
  StalRect window = get_span (&whole, stal_viewport_get_range (&scene->state->viewport), plot);
  StalColor veil = stal_color_fade (palette->panel, 0.7);
  paint_activity (&whole, canvas, plot);
  if (window.width < plot.width - 1)
    {
      stal_canvas_fill (canvas, (StalRect){ 0, top, window.x, plot.height }, veil);
      stal_canvas_fill (canvas, (StalRect){ window.x + window.width, top, plot.width, plot.height },
                        veil);
      stal_canvas_outline (canvas, window, 1, palette->text);
    }
  if (!stal_range_is_all (scene->state->selection.range))
    stal_canvas_fill (canvas,
                      get_span (&whole, scene->state->selection.range,
                                (StalRect){ plot.x, top + plot.height - 3, plot.width, 3 }),
                      palette->accent);
  stal_canvas_set_clip (canvas, old_clip);
}
