#include "render/task-strip.h"

#include "base/i18n.h"
#include "base/sort.h"
#include "base/state-titles.h"

#include <math.h>

#define LEAST_WIDTH_FOR_GAP 6
#define LEAST_WIDTH_FOR_LABEL 28
#define LEAST_HEIGHT_FOR_LABEL 13
#define LABEL_PADDING 4
#define MOST_SPANS_PER_COLUMN 8
#define LOST_PALENESS 0.6
#define BURST_STRENGTH 0.7

typedef struct
{
  StalSpanRow row; /* the spans that are not yet painted */
  StalCanvas *canvas;
  const StalViewport *viewport;
  StalRect rect;
  int n_columns;
  StalColor *crowds;  /* the colour of each column that holds several spans; NULL if none does */
  guint32 crowd_size; /* of the last one, as a guess at the next */
} Strip;

guint32
stal_span_row_search (const StalSpanRow *self, gint64 time)
{
  return STAL_LOWER_BOUND (i, self->first, self->end, stal_span_row_get_range (self, i).end < time);
}

/* Finds the span at @time, expecting it about @guess spans on. In a long row, each step of a search
 * from end to end would miss the cache. */
static guint32
search_near (StalSpanRow row, gint64 time, gsize guess)
{
  for (;
       guess < row.end - row.first && stal_span_row_get_range (&row, row.first + guess).end < time;
       guess = 2 * guess + 1)
    row.first += guess + 1;
  row.end = MIN (row.end, row.first + guess);
  return stal_span_row_search (&row, time);
}

/* A time off screen gets a column just outside the view. The view's end is in the last column. */
static int
find_column (const Strip *self, gint64 time)
{
  double column = stal_viewport_get_position (self->viewport, time) * self->n_columns;

  return column == self->n_columns ? self->n_columns - 1
                                   : (int) floor (CLAMP (column, -1, self->n_columns));
}

/* NULL for a step of a path at which nothing is known. */
static const StalTaskState *
get_state (const StalSpanRow *row, guint32 index)
{
  guint32 span = stal_span_row_get_id (row, index);

  return span == STAL_NONE
             ? NULL
             : stal_trace_get_shown_state (row->trace, &row->trace->task_spans.data[span]);
}

static StalColor
get_color (const Strip *self, guint32 index)
{
  const StalPalette *palette = self->canvas->palette;
  const StalTaskState *state = get_state (&self->row, index);
  StalColor color = state ? stal_palette_get_state (palette, state) : palette->line;

  return self->row.steps && self->row.steps[index].flags & STAL_STEP_LOST
             ? stal_color_mix (color, palette->background, LOST_PALENESS)
             : color;
}

/* A task's own bars name their states. The bars of several tasks name those. */
static char *
dup_label (const StalSpanRow *row, guint32 index)
{
  const StalTrace *trace = row->trace;
  const StalTaskState *state = get_state (row, index);

  if (row->steps && (!state || row->steps[index].flags & STAL_STEP_LOST))
    return g_strdup (_ ("Path lost"));
  if (!row->steps && !row->ids)
    return g_strdup (stal_state_get_title (state->name));
  const StalTaskSpan *span = &trace->task_spans.data[stal_span_row_get_id (row, index)];
  g_autofree char *task = stal_trace_dup_task_label (trace, span->task);
  StalStackId own =
      stal_trace_find_own_frame (trace, trace->backtraces.entries.data[span->backtrace]).stack;
  if (!row->steps || own == STAL_STACK_ROOT)
    return g_steal_pointer (&task);
  return g_strdup_printf (
      "%s · %s", trace->functions.data[trace->stacks.nodes.data[own].function].short_name, task);
}

static StalRect
get_rect (const Strip *self, int left, int right)
{
  double pixel = self->rect.width / self->n_columns;

  return (StalRect){ self->rect.x + left * pixel, self->rect.y, (right - left) * pixel,
                     self->rect.height };
}

/* Black or white, whichever stands out more. */
static StalColor
get_ink (StalColor color)
{
  guint32 brightness = 3 * (color >> 16 & 0xff) + 6 * (color >> 8 & 0xff) + (color & 0xff);

  return brightness > 1300 ? 0xff000000 : 0xffffffff;
}

static void
paint_bar (const Strip *self, int left, int right)
{
  StalColor color = get_color (self, self->row.first);
  StalRect bar = get_rect (self, left, right);

  /* Only a gap parts the bars of two tasks in one state. */
  if ((self->row.ids || self->row.steps) && bar.width >= LEAST_WIDTH_FOR_GAP)
    bar.width--;
  stal_canvas_fill (self->canvas, bar, color);
  if (bar.width < LEAST_WIDTH_FOR_LABEL || bar.height < LEAST_HEIGHT_FOR_LABEL)
    return;
  g_autofree char *label = dup_label (&self->row, self->row.first);
  stal_canvas_draw_text (self->canvas, label, stal_rect_inset (bar, LABEL_PADDING, 0), 0,
                         STAL_FONT_SMALL, get_ink (color));
}

/* Colours @column for the spans that end in it, and passes them. The column takes the colour of the
 * state in its middle, but a burst of running shows however short it is. */
static void
add_crowd (Strip *self, int column)
{
  StalSpanRow *row = &self->row;
  guint32 end = search_near (
      *row, stal_viewport_get_time (self->viewport, (column + 1.0) / self->n_columns) + 1,
      self->crowd_size);
  guint32 middle = stal_span_row_search (
      &(StalSpanRow){ row->trace, row->ids, row->first, end, row->steps },
      stal_viewport_get_time (self->viewport, (column + 0.5) / self->n_columns));

  self->crowd_size = end - row->first;
  if (middle == row->end ||
      find_column (self, stal_span_row_get_range (row, middle).start) > column)
    middle = row->first;
  StalColor color = get_color (self, middle);
  for (guint32 i = row->first; i < MIN (end, row->first + MOST_SPANS_PER_COLUMN); i++)
    if (get_state (row, i) && get_state (row, i)->phase == STAL_PHASE_RUNNING)
      {
        color = stal_color_mix (color, get_color (self, i), BURST_STRENGTH);
        break;
      }
  if (!self->crowds)
    self->crowds = g_new0 (StalColor, self->n_columns);
  self->crowds[column] = color;
  row->first = MAX (end, row->first + 1);
}

void
stal_span_row_paint (const StalSpanRow *self, StalCanvas *canvas, const StalViewport *viewport,
                     StalRect rect)
{
  Strip strip = { *self, canvas, viewport, rect,
                  MAX ((int) lround (rect.width * canvas->scale), 1) };
  int painted = 0;

  strip.row.first = stal_span_row_search (self, stal_viewport_get_time (viewport, 0));
  while (strip.row.first < self->end && painted < strip.n_columns)
    {
      StalRange span = stal_span_row_get_range (self, strip.row.first);
      int left = find_column (&strip, span.start);
      int right = find_column (&strip, span.end);
      if (left == strip.n_columns)
        break;
      if (left == right)
        {
          add_crowd (&strip, MAX (left, 0));
          painted = MAX (left, 0) + 1;
          continue;
        }
      if (right > MAX (left, painted))
        paint_bar (&strip, MAX (left, painted), right);
      painted = MAX (painted, right);
      strip.row.first++;
    }
  if (strip.crowds)
    stal_canvas_fill_strip (canvas, strip.crowds, (int) lround (rect.x * canvas->scale),
                            strip.n_columns, rect.y, rect.height);
  g_free (strip.crowds);
}

void
stal_task_strip_paint (StalCanvas *canvas, const StalTrace *trace, StalTaskId task,
                       const StalViewport *viewport, StalRect rect)
{
  StalSpanRow row = stal_span_row_for_task (trace, task);

  stal_span_row_paint (&row, canvas, viewport, rect);
}
