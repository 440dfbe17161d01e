#include "render/timeline/track-rows.h"

#include "render/timeline/ruler.h"
#include "render/timeline/usage-graph.h"

#define PROCESS_HEIGHT 48
#define THREAD_HEIGHT 36
#define INDENT 14
#define EXPANDER_WIDTH 24

void
stal_track_rows_update (StalTrackRows *self, const StalTrace *trace, const StalViewState *state)
{
  self->rows.len = 0;
  self->height = 0;
  for (StalTrackId id = 0; id < trace->tracks.len;)
    {
      const StalTrack *track = &trace->tracks.data[id];
      StalTrackRow row = { id,
                           track->depth,
                           track->subtree_end > id + 1,
                           stal_ids_find (&state->toggled_tracks, id) < 0,
                           self->height,
                           track->kind == STAL_TRACK_PROCESS ? PROCESS_HEIGHT : THREAD_HEIGHT };
      stal_array_push (&self->rows, row);
      self->height += row.height;
      id = row.expanded ? id + 1 : track->subtree_end;
    }
}

void
stal_track_rows_clear (StalTrackRows *self)
{
  stal_array_clear (&self->rows);
}

/* The first row that ends below @y. */
static gsize
find_row (const StalTrackRows *self, double y)
{
  gsize low = 0;

  for (gsize high = self->rows.len; low < high;)
    {
      gsize middle = (low + high) / 2;
      if (self->rows.data[middle].top + self->rows.data[middle].height <= y)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

const StalTrackRow *
stal_track_rows_pick (const StalTrackRows *self, double y)
{
  return y >= 0 && y < self->height ? &self->rows.data[find_row (self, y)] : NULL;
}

const StalTrackRow *
stal_track_rows_find (const StalTrackRows *self, StalTrackId track)
{
  STAL_ARRAY_FOREACH (row, &self->rows)
    if (row->track == track)
      return row;
  return NULL;
}

gboolean
stal_track_row_is_on_expander (const StalTrackRow *row, double x)
{
  return row->expandable && x < row->indent * INDENT + EXPANDER_WIDTH;
}

static void
paint_expander (StalCanvas *canvas, double x, double y, gboolean expanded)
{
  cairo_t *cr = canvas->cr;

  stal_canvas_set_source (canvas, canvas->palette->quiet_text);
  cairo_set_line_width (cr, 1.6);
  cairo_move_to (cr, x - (expanded ? 4 : 2), y - (expanded ? 2 : 4));
  cairo_rel_line_to (cr, 4, 4);
  cairo_rel_line_to (cr, expanded ? 4 : -4, expanded ? -4 : 4);
  cairo_stroke (cr);
}

static void
paint_header (const StalScene *scene, StalCanvas *canvas, const StalTrackRow *row, StalRect rect)
{
  const StalPalette *palette = canvas->palette;
  const StalTrack *track = &scene->trace->tracks.data[row->track];
  double x = row->indent * INDENT + EXPANDER_WIDTH;
  StalRect line = { x, rect.y + 3, rect.width - x - 6, 16 };

  if (stal_ids_find (&scene->state->selection.tracks, row->track) >= 0)
    {
      stal_canvas_fill (canvas, rect, stal_color_mix (palette->panel, palette->accent, 0.22));
      stal_canvas_fill (canvas, (StalRect){ 0, rect.y, 3, rect.height }, palette->accent);
    }
  if (row->expandable)
    paint_expander (canvas, x - 11, line.y + line.height / 2, row->expanded);
  stal_canvas_draw_text (canvas, track->name, line, 0,
                         track->depth == 0 ? STAL_FONT_BOLD : STAL_FONT_REGULAR, palette->text);
  line.y += 14;
  stal_canvas_draw_text (canvas, track->detail, line, 0, STAL_FONT_SMALL, palette->quiet_text);
}

void
stal_track_rows_paint (const StalTrackRows *self, const StalScene *scene, StalCanvas *canvas,
                       StalRect area, double top)
{
  StalRect plot = { STAL_HEADER_WIDTH, area.y, stal_scene_get_plot_width (scene), area.height };
  StalRect old_clip = stal_canvas_set_clip (canvas, area);
  gsize first = find_row (self, area.y - top);
  gsize end = MIN (find_row (self, area.y + area.height - top) + 1, self->rows.len);

  stal_canvas_fill (canvas, (StalRect){ 0, area.y, STAL_HEADER_WIDTH, area.height },
                    canvas->palette->panel);
  for (const StalTrackRow *row = self->rows.data + first;
       first < end && row < self->rows.data + end; row++)
    {
      paint_header (scene, canvas, row,
                    (StalRect){ 0, top + row->top, STAL_HEADER_WIDTH, row->height });
      stal_canvas_fill (canvas, (StalRect){ 0, top + row->top + row->height - 1, scene->width, 1 },
                        canvas->palette->line);
    }
  stal_canvas_fill (canvas, (StalRect){ STAL_HEADER_WIDTH - 1, area.y, 1, area.height },
                    canvas->palette->line);

  stal_canvas_set_clip (canvas, plot);
  stal_ruler_paint_grid (scene, canvas, plot);
  for (const StalTrackRow *row = self->rows.data + first;
       first < end && row < self->rows.data + end; row++)
    stal_usage_graph_paint (scene, canvas, row->track,
                            (StalRect){ plot.x, top + row->top, plot.width, row->height - 1 });
  stal_ruler_paint_range (scene, canvas, plot);
  stal_canvas_set_clip (canvas, old_clip);
}
