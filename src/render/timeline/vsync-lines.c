#include "render/timeline/vsync-lines.h"

#include "base/i18n.h"
#include "render/timeline/columns.h"
#include "view/frame-selection.h"

/* Pixels between lines, over which they fade in. */
#define LEAST_SPACING 6
#define FULL_SPACING 24
#define OPACITY 0.32
#define DASH 4
#define LABEL_HEIGHT 14

static StalBeat
get_display_beat (const StalScene *scene, const StalDisplay *display)
{
  gint64 assumed = stal_view_state_get_assumed_period (scene->state);

  return display && display->period_ns > 0
             ? (StalBeat){ display, display->period_ns, display->estimated }
             : (StalBeat){ display, assumed, assumed > 0 };
}

StalBeat
stal_vsync_lines_get_beat (const StalScene *scene, StalFrameId frame)
{
  const StalPipeline *pipeline = &scene->trace->pipeline;

  return get_display_beat (
      scene, stal_pipeline_find_display (
                 pipeline, frame == STAL_NONE ? NULL : &pipeline->frames.data[frame]));
}

static double
get_opacity (const StalScene *scene, StalBeat beat)
{
  double spacing =
      beat.period_ns ? (double) beat.period_ns / stal_scene_get_ns_per_pixel (scene) : FULL_SPACING;

  return OPACITY * CLAMP ((spacing - LEAST_SPACING) / (FULL_SPACING - LEAST_SPACING), 0, 1);
}

/* The first vsync at or after @time, or G_MAXINT64. */
static gint64
find_next (StalBeat beat, gint64 time)
{
  if (beat.estimated)
    {
      gint64 past = (time - (beat.display ? beat.display->phase_ns : 0)) % beat.period_ns;
      return time - past + (past > 0 ? beat.period_ns : 0);
    }
  if (!beat.display)
    return G_MAXINT64;
  const StalNumbers *vsyncs = &beat.display->vsyncs;
  gsize next = stal_lower_bound (vsyncs->data, 0, vsyncs->len, time);
  return next < vsyncs->len ? vsyncs->data[next] : G_MAXINT64;
}

/* Dashes are counted from @origin, so that they run on from row to row. */
static void
paint_lines (const StalScene *scene, StalCanvas *canvas, StalBeat beat, StalRect band,
             double origin)
{
  StalColumns columns = stal_columns_for_scene (scene, canvas->scale);
  double opacity = get_opacity (scene, beat);
  StalColor color = stal_color_fade (canvas->palette->text, opacity);
  gint64 end = stal_columns_get_time (&columns, columns.count);
  double first_dash = band.y - fmod (band.y - origin, 2 * DASH);
  int n_dashes = (int) ceil ((band.y + band.height - first_dash) / (2 * DASH));
  StalRect old_clip = stal_canvas_set_clip (canvas, band);

  for (gint64 time = find_next (beat, stal_columns_get_time (&columns, 0));
       opacity > 0 && time < end;)
    {
      int column = stal_columns_find (&columns, time);
      double x = stal_columns_get_x (&columns, column);
      if (!beat.estimated)
        stal_canvas_fill (canvas, (StalRect){ x, band.y, 1, band.height }, color);
      for (int i = 0; beat.estimated && i < n_dashes; i++)
        stal_canvas_fill (canvas, (StalRect){ x, first_dash + 2.0 * DASH * i, 1, DASH }, color);
      gint64 after = stal_columns_get_time (&columns, column + 2);
      time = find_next (beat, MAX (after, time + 1));
    }
  stal_canvas_set_clip (canvas, old_clip);
}

static void
paint_label (StalCanvas *canvas, StalBeat beat, StalRect band)
{
  g_autofree char *label =
      g_strdup_printf (_ ("Vsyncs estimated at %.0f Hz"), 1e9 / (double) beat.period_ns);
  double width = stal_canvas_measure_text (canvas, label, STAL_FONT_SMALL) + 8;
  StalRect box = { band.x + band.width - width - 14, band.y + band.height - LABEL_HEIGHT - 2, width,
                   LABEL_HEIGHT };

  stal_canvas_fill (canvas, box, stal_color_fade (canvas->palette->background, 0.85));
  stal_canvas_draw_text (canvas, label, box, 0.5, STAL_FONT_SMALL, canvas->palette->quiet_text);
}

static void
paint_rows (const StalTrackRow *first, const StalTrackRow *end, const StalScene *scene,
            StalCanvas *canvas, StalRect plot, double top, gboolean label_only)
{
  const StalTrace *trace = scene->trace;
  StalBeat common =
      stal_vsync_lines_get_beat (scene, stal_frame_selection_get (trace, scene->state));

  for (const StalTrackRow *row = first; row < end; row++)
    {
      StalRect band =
          stal_rect_intersect ((StalRect){ plot.x, top + row->top, plot.width, row->height }, plot);
      if (row->task != STAL_NONE || !trace->tracks.data[row->track].in_pipeline || band.height <= 0)
        continue;
      StalBeat beat = common;
      STAL_ARRAY_FOREACH (display, &trace->pipeline.displays)
        if (display->track == row->track)
          beat = get_display_beat (scene, display);
      if (!label_only)
        paint_lines (scene, canvas, beat, band, top);
      else if (beat.estimated && band.height > LABEL_HEIGHT && get_opacity (scene, beat) > 0)
        {
          paint_label (canvas, beat, band);
          return;
        }
    }
}

void
stal_vsync_lines_paint (const StalTrackRow *first, const StalTrackRow *end, const StalScene *scene,
                        StalCanvas *canvas, StalRect plot, double top)
{
  paint_rows (first, end, scene, canvas, plot, top, FALSE);
}

void
stal_vsync_lines_paint_label (const StalTrackRow *first, const StalTrackRow *end,
                              const StalScene *scene, StalCanvas *canvas, StalRect plot, double top)
{
  paint_rows (first, end, scene, canvas, plot, top, TRUE);
}
