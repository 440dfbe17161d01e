#include "render/timeline/plots.h"

#include "base/state-titles.h"
#include "model/slices/slices.h"
#include "render/timeline/frame-parts.h"
#include "render/timeline/scanline.h"
#include "view/frames/selection.h"

#define PICK_REACH 4
#define DIAMOND_RADIUS 4
#define OPEN_END_WIDTH 24
#define LEAST_HEIGHT_FOR_NAMES 13
/* A crowd is a cell of several slices or instants. These set how strongly the emptiest crowd shows,
 * and how many instants give full strength. */
#define LEAST_STRENGTH 0.6
#define MANY_INSTANTS 8
/* In cells of 8 ms and more, the colours of frames would be noise. */
#define FRAME_CROWD_SHIFT 23

typedef struct
{
  const StalScene *scene;
  const StalLane *lane;
  StalColumns columns;
  guint shift;
  StalMarks marks;
} Strip;

typedef struct
{
  int left;
  int right;
} Span;

/* Cells are one to two columns wide, so each has a column of its own wherever the view is. */
static Strip
summarize (const StalScene *scene, StalLaneId lane, StalColumns columns, Span span)
{
  Strip self = { scene, &scene->trace->lanes.data[lane], columns,
                 (guint) CLAMP (ceil (-log2 (columns.per_ns)), 0, 60) };
  StalRange range = { stal_columns_get_time (&columns, span.left) - 1,
                      stal_columns_get_time (&columns, span.right) };

  self.marks = stal_lane_summarize (self.lane, range, self.shift);
  return self;
}

static inline Span
place (const Strip *self, const StalMark *mark)
{
  gboolean is_crowd = stal_mark_is_crowd (mark, self->shift);
  gint64 start = is_crowd ? mark->start >> self->shift << self->shift : mark->start;
  int left = stal_columns_find (&self->columns, start);
  int right = stal_columns_find (&self->columns,
                                 start + (is_crowd ? (gint64) 1 << self->shift : mark->longest_ns));

  /* A cell is at least a nanosecond, which can be far wider than its empty slices should look. */
  return (Span){ left, MAX (is_crowd ? MIN (right, left + 2) : right, left + 1) };
}

static inline StalFunctionId
get_function (const Strip *self, const StalMark *mark)
{
  return self->scene->trace->stacks.nodes.data[mark->stack].function;
}

static inline StalColor
get_color (const Strip *self, const StalPalette *palette, StalFunctionId function)
{
  StalColor color =
      stal_palette_get_slice (palette, self->scene->trace, self->scene->categories,
                              self->scene->state->coloring, self->lane->role, function);

  return stal_scene_is_faded (self->scene, function) ? stal_palette_get_faded (palette, color)
                                                     : color;
}

static void
color_frames (const Strip *self, const StalPalette *palette, StalColor *colors)
{
  const StalTrace *trace = self->scene->trace;
  const StalPipeline *pipeline = &trace->pipeline;
  StalFrameId selected = stal_frame_selection_get (trace, self->scene->state);
  guint32 n_in_frames = pipeline->frames.len ? stal_array_last (&pipeline->frames).end_part : 0;
  StalColor crowd = stal_frame_parts_get_crowd_color (palette);

  for (gsize i = 0; i < self->marks.len; i++)
    {
      const StalMark *mark = &self->marks.data[i];
      guint32 part = self->lane->part.data[mark->longest];
      if (part == STAL_NONE)
        continue;
      if (part >= n_in_frames)
        colors[i] = stal_frame_parts_get_color (trace, palette, STAL_NONE, selected);
      else if (self->shift >= FRAME_CROWD_SHIFT && mark->longest_ns >> self->shift < 4)
        colors[i] = crowd;
      else
        colors[i] =
            stal_frame_parts_get_color (trace, palette, pipeline->parts.data[part].frame, selected);
      if (stal_scene_is_faded (self->scene, get_function (self, mark)))
        colors[i] = stal_palette_get_faded (palette, colors[i]);
    }
}

/* Gives the label just added the number of its frame. */
static void
label_frame (const Strip *self, StalCanvas *canvas, StalScanline *line, const StalMark *mark)
{
  guint32 id = self->lane->part.data[mark->first];
  const StalFramePart *part = id == STAL_NONE ? NULL : &self->scene->trace->pipeline.parts.data[id];

  if (part && part->frame != STAL_NONE)
    stal_array_last (&line->labels).own_text = stal_frame_parts_dup_label (
        self->scene->trace, canvas, part,
        stal_scanline_get_room (line, &stal_array_last (&line->labels)));
}

/* What a blocked thread waited for, or NULL if that is not known. */
static const StalTaskState *
find_wait (const Strip *self, const StalMark *mark)
{
  const StalTrace *trace = self->scene->trace;
  StalThreadId thread = trace->tracks.data[self->lane->track].thread;
  StalTaskId task = thread == STAL_NONE ? STAL_NONE : trace->threads.data[thread].task;

  if (task == STAL_NONE)
    return NULL;
  gint64 start = self->lane->start.data[mark->longest];
  const StalTaskSpan *span =
      &trace->task_spans.data[stal_trace_find_task_span (trace, task, start)];
  return span->start == start && span->waits_for != STAL_WAIT_UNKNOWN
             ? &stal_wait_states[span->waits_for]
             : NULL;
}

/* Colours are looked up before painting, whose unpredictable branches would stall each look-up. */
static StalColor *
color_marks (const Strip *self, const StalPalette *palette)
{
  StalColor *colors = g_new (StalColor, self->marks.len);

  for (gsize i = 0; i < self->marks.len; i++)
    colors[i] = get_color (self, palette, get_function (self, &self->marks.data[i]));
  for (gsize i = 0; self->lane->role == STAL_LANE_STATES && i < self->marks.len; i++)
    {
      const StalMark *mark = &self->marks.data[i];
      const StalTaskState *wait = find_wait (self, mark);
      if (wait && !stal_scene_is_faded (self->scene, get_function (self, mark)))
        colors[i] = stal_palette_get_bar (
            palette, stal_palette_get_activity (palette, stal_task_state_get_activity (wait)), 0);
    }
  if (self->lane->part.len > 0)
    color_frames (self, palette, colors);
  return colors;
}

static inline StalColor
thin_out (const StalPalette *palette, StalColor color, double density)
{
  return stal_color_mix (palette->background, color,
                         LEAST_STRENGTH + (1 - LEAST_STRENGTH) * MIN (density, 1));
}

/* A slice that never ended breaks up into stripes that fade away. */
static void
open_end (StalScanline *line, const StalPalette *palette, Span span, StalColor color)
{
  int width = MIN ((int) (OPEN_END_WIDTH * line->columns->scale), (span.right - span.left) / 2);

  for (int i = 1; i <= width; i++)
    {
      gboolean is_gap = (int) (i / line->columns->scale) % 4 == 3;
      stal_scanline_fill (
          line, span.right - i, span.right - i + 1,
          is_gap ? STAL_NO_COLOR
                 : stal_color_mix (palette->background, color, 0.25 + 0.75 * i / width));
    }
}

static void
add_slices (const Strip *self, StalCanvas *canvas, StalScanline *line)
{
  const StalPalette *palette = canvas->palette;
  const StalLane *lane = self->lane;
  double per_cell = ldexp (1, -(int) self->shift);
  int bars_end = G_MININT;
  int crowds_end = G_MININT;
  g_autofree StalColor *colors = color_marks (self, palette);

  STAL_ARRAY_FOREACH (mark, &self->marks)
    {
      StalColor color = colors[mark - self->marks.data];
      Span span = place (self, mark);
      if (stal_mark_is_crowd (mark, self->shift))
        {
          stal_scanline_fill (line, MAX (span.left, bars_end), span.right,
                              thin_out (palette, color, (double) mark->busy_ns * per_cell));
          crowds_end = span.right;
          continue;
        }
      /* No zoom parts an empty slice from a bar that starts with it, so the bar gives way. */
      if (self->shift == 0 && crowds_end > span.left && crowds_end + 1 < span.right)
        span.left = crowds_end + 1;
      gsize n_labels = line->labels.len;
      stal_scanline_add_bar (line, self->scene, span.left, span.right, get_function (self, mark),
                             color);
      if (line->labels.len > n_labels && lane->part.len > 0)
        label_frame (self, canvas, line, mark);
      else if (line->labels.len > n_labels && lane->role == STAL_LANE_STATES)
        {
          const StalTaskState *wait = find_wait (self, mark);
          stal_array_last (&line->labels).text =
              stal_state_get_title (wait ? wait->name : stal_array_last (&line->labels).text);
        }
      if (mark->end == lane->unfinished.len && lane->unfinished.data[mark->first])
        open_end (line, palette, span, color);
      bars_end = span.right;
    }
}

static void
paint_diamond (StalCanvas *canvas, double x, double y, StalColor color)
{
  int radius = (int) (DIAMOND_RADIUS * canvas->scale);
  double pixel = 1 / canvas->scale;

  for (int row = -radius; row <= radius; row++)
    {
      int reach = radius - ABS (row);
      stal_canvas_fill (
          canvas, (StalRect){ x - reach * pixel, y + row * pixel, (2 * reach + 1) * pixel, pixel },
          color);
    }
}

/* Diamonds, named if there is room; ticks where diamonds would touch. */
static void
add_instants (const Strip *self, StalCanvas *canvas, StalScanline *line, StalRect plot)
{
  const StalPalette *palette = canvas->palette;
  const StalColumns *columns = &self->columns;
  double room = 2 * DIAMOND_RADIUS * columns->scale;
  int previous = G_MININT / 2;

  STAL_ARRAY_FOREACH (mark, &self->marks)
    {
      StalFunctionId function = get_function (self, mark);
      StalColor color = get_color (self, palette, function);
      Span span = place (self, mark);
      int next =
          mark < &stal_array_last (&self->marks) ? place (self, mark + 1).left : G_MAXINT / 2;
      double x = stal_columns_get_x (columns, span.left);
      if (plot.height <= 2 * DIAMOND_RADIUS || span.left - previous < room ||
          next - span.left < room)
        stal_scanline_fill (line, span.left, span.right,
                            thin_out (palette, color, (double) mark->busy_ns / MANY_INSTANTS));
      else
        {
          double right = stal_columns_get_x (columns, MIN (next, columns->count));
          StalRect box = { x + DIAMOND_RADIUS + 4, plot.y, right - x - 2 * DIAMOND_RADIUS - 8,
                           plot.height - 1 };
          paint_diamond (canvas, x, plot.y + floor ((plot.height - 1) / 2), color);
          if (plot.height >= LEAST_HEIGHT_FOR_NAMES && box.width > 30 &&
              mark->end - mark->first == 1)
            stal_canvas_draw_text (
                canvas,
                stal_trace_translate (
                    self->scene->trace,
                    stal_trace_get_function (self->scene->trace, function)->short_name),
                box, 0, STAL_FONT_SMALL, palette->quiet_text);
        }
      previous = span.left;
    }
}

void
stal_lane_strip_paint (const StalScene *scene, StalCanvas *canvas, StalLaneId lane, StalRect plot)
{
  StalRect visible = stal_rect_intersect (plot, canvas->clip);

  if (visible.width <= 0 || visible.height <= 0)
    return;
  StalColumns columns = stal_columns_for_scene (scene, canvas->scale);
  /* Neighbours just off screen decide between a diamond and a tick. */
  int margin = (int) (4 * DIAMOND_RADIUS * canvas->scale);
  Strip self = summarize (scene, lane, columns, (Span){ -margin, columns.count + margin });

  if (self.marks.len == 0)
    return;
  StalRect old_clip = stal_canvas_set_clip (canvas, visible);
  StalScanline line = stal_scanline_begin (&columns);
  if (self.lane->role == STAL_LANE_INSTANTS)
    add_instants (&self, canvas, &line, plot);
  else
    add_slices (&self, canvas, &line);
  stal_scanline_finish (&line, canvas, plot);
  stal_canvas_set_clip (canvas, old_clip);
  stal_marks_clear (&self.marks);
}

gssize
stal_lane_strip_pick (const StalScene *scene, StalLaneId lane, double x)
{
  StalColumns columns = stal_columns_for_scene (scene, 1);
  int column = stal_columns_find_x (&columns, x);
  Strip self =
      summarize (scene, lane, columns, (Span){ column - PICK_REACH, column + PICK_REACH + 1 });
  int nearest = PICK_REACH + 1;
  gssize found = -1;

  STAL_ARRAY_FOREACH (mark, &self.marks)
    {
      Span span = place (&self, mark);
      int distance = MAX (MAX (span.left - column, column - (span.right - 1)), 0);
      /* As in painting, a bar covers a crowd unless its slices are empty. */
      gboolean covers = distance == 0 && self.shift > 0 && !stal_mark_is_crowd (mark, self.shift);
      if (distance < nearest || covers)
        {
          nearest = distance;
          found = mark->longest;
        }
    }
  stal_marks_clear (&self.marks);
  return found;
}
