#include "render/timeline/ruler.h"

typedef struct
{
  gint64 first;
  gint64 step;
  gint64 end;
} Ticks;

gint64
stal_ruler_choose_step (double least_ns)
{
  gint64 step = 1;

  for (int i = 0; (double) step < least_ns && step < STAL_TIME_LIMIT / 4; i++)
    step = i % 3 == 1 ? step / 2 * 5 : step * 2;
  return step;
}

/* Steps are wide enough for labels that grow as one zooms in. */
static Ticks
choose_ticks (const StalScene *scene)
{
  StalRange shown = stal_viewport_get_range (&scene->state->viewport);
  double label_width = 7.0 * (double) strlen (stal_scene_format_time (scene, shown.end).text);
  gint64 step = stal_ruler_choose_step ((label_width + 30) * stal_scene_get_ns_per_pixel (scene));
  return (Ticks){ shown.start / step * step, step, shown.end };
}

static gboolean
get_range_edges (const StalScene *scene, double *left, double *right)
{
  StalRange range = scene->state->selection.range;

  *left = stal_scene_get_x (scene, range.start);
  *right = stal_scene_get_x (scene, range.end);
  return !stal_range_is_all (range);
}

static void
paint_range_label (const StalScene *scene, StalCanvas *canvas, StalRect plot, double left,
                   double right)
{
  const StalPalette *palette = canvas->palette;
  StalFigure length = stal_format_duration (
      stal_range_overlap (scene->state->selection.range, 0, scene->trace->duration_ns + 1));
  StalRect band =
      stal_rect_intersect ((StalRect){ left, plot.y, MAX (right - left, 1), plot.height }, plot);
  double width = stal_canvas_measure_text (canvas, length.text, STAL_FONT_BOLD) + 16;
  StalRect label = { band.x + (band.width - width) / 2, plot.y + 4, width, plot.height - 8 };

  if (band.width == 0)
    return;
  label.x = CLAMP (label.x, plot.x, plot.x + plot.width - width);
  stal_canvas_fill (canvas, band, stal_color_mix (palette->panel, palette->accent, 0.18));
  stal_canvas_fill (canvas, (StalRect){ left - 1, plot.y, 2, plot.height }, palette->accent);
  stal_canvas_fill (canvas, (StalRect){ right - 1, plot.y, 2, plot.height }, palette->accent);
  stal_canvas_fill (canvas, (StalRect){ band.x, plot.y + plot.height / 2, band.width, 1 },
                    palette->accent);
  stal_canvas_fill (canvas, label, palette->accent);
  stal_canvas_draw_text (canvas, length.text, label, 0.5, STAL_FONT_BOLD, palette->background);
}

void
stal_ruler_paint (const StalScene *scene, StalCanvas *canvas, double top)
{
  const StalPalette *palette = canvas->palette;
  StalRect plot = { STAL_HEADER_WIDTH, top, stal_scene_get_plot_width (scene), STAL_RULER_HEIGHT };
  Ticks ticks = choose_ticks (scene);
  double left;
  double right;
  gboolean has_range = get_range_edges (scene, &left, &right);

  stal_canvas_fill (canvas, (StalRect){ 0, top, scene->width, STAL_RULER_HEIGHT }, palette->panel);
  stal_canvas_fill (canvas, (StalRect){ STAL_HEADER_WIDTH - 1, top, 1, STAL_RULER_HEIGHT },
                    palette->line);
  StalRect old_clip = stal_canvas_set_clip (canvas, plot);
  for (gint64 time = ticks.first; time <= ticks.end; time += ticks.step)
    {
      double x = stal_scene_get_x (scene, time);
      StalFigure label = stal_format_time (time, ticks.step);
      double end = x + 5 + stal_canvas_measure_text (canvas, label.text, STAL_FONT_SMALL);
      stal_canvas_fill (canvas, (StalRect){ x, top + 8, 1, STAL_RULER_HEIGHT - 8 }, palette->line);
      if (x > plot.x - 5 && end < scene->width && !(has_range && end > left && x < right))
        stal_canvas_draw_text (canvas, label.text, (StalRect){ x + 5, top, 200, STAL_RULER_HEIGHT },
                               0, STAL_FONT_SMALL, palette->quiet_text);
    }
  if (has_range)
    paint_range_label (scene, canvas, plot, left, right);
  stal_canvas_set_clip (canvas, old_clip);
  stal_canvas_fill (canvas, (StalRect){ 0, top + STAL_RULER_HEIGHT - 1, scene->width, 1 },
                    palette->line);
}

void
stal_ruler_paint_grid (const StalScene *scene, StalCanvas *canvas, StalRect plot)
{
  Ticks ticks = choose_ticks (scene);

  for (gint64 time = ticks.first; time <= ticks.end; time += ticks.step)
    stal_canvas_fill (canvas, (StalRect){ stal_scene_get_x (scene, time), plot.y, 1, plot.height },
                      canvas->palette->grid);
}

/* A column is left clear if any of it is inside. */
static void
veil_outside (const StalScene *scene, StalCanvas *canvas, StalRect plot, StalColor veil)
{
  const StalInside *inside = scene->state->selection.inside;
  double end = plot.x + plot.width;

  for (double x = plot.x; x < end;)
    {
      gsize at = stal_inside_search (inside, stal_scene_get_time (scene, x));
      double left =
          at < inside->starts.len ? floor (stal_scene_get_x (scene, inside->starts.data[at])) : end;
      if (left > x)
        stal_canvas_fill (canvas, (StalRect){ x, plot.y, left - x, plot.height }, veil);
      x = at < inside->starts.len
              ? MAX (ceil (stal_scene_get_x (scene, inside->ends.data[at])), x + 1)
              : end;
    }
}

void
stal_ruler_paint_range (const StalScene *scene, StalCanvas *canvas, StalRect plot)
{
  StalColor veil = stal_color_fade (canvas->palette->background, 0.55);
  double left;
  double right;

  if (scene->state->selection.inside)
    veil_outside (scene, canvas, plot, veil);
  if (!get_range_edges (scene, &left, &right))
    return;
  if (left > plot.x)
    stal_canvas_fill (canvas, (StalRect){ plot.x, plot.y, left - plot.x, plot.height }, veil);
  if (right < plot.x + plot.width)
    stal_canvas_fill (canvas, (StalRect){ right, plot.y, plot.x + plot.width - right, plot.height },
                      veil);
  stal_canvas_fill (canvas, (StalRect){ left - 1, plot.y, 2, plot.height },
                    canvas->palette->accent);
  stal_canvas_fill (canvas, (StalRect){ right - 1, plot.y, 2, plot.height },
                    canvas->palette->accent);
}
