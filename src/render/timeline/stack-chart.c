#include "render/timeline/stack-chart.h"

#include "base/sort.h"
#include "render/timeline/scanline.h"

#define N_PROBES 31
#define LEAST_TICK_DISTANCE 4
#define TICK_HEIGHT 3
#define PICK_REACH 3
#define BATCH_SIZE 32
#define PREFETCHED_FRAMES 32

guint32 *
stal_stack_chart_dup_depths (const StalTrace *trace)
{
  guint32 *depths = g_new0 (guint32, trace->stacks.nodes.len);

  for (StalStackId stack = 1; stack < trace->stacks.nodes.len; stack++)
    depths[stack] = depths[trace->stacks.nodes.data[stack].parent] + 1;
  return depths;
}

guint32
stal_stack_chart_count_rows (const guint32 *depths, const StalSamples *samples)
{
  guint32 deepest = 0;
  STAL_ARRAY_FOREACH (stack, &samples->stack)
    deepest = MAX (deepest, depths[*stack]);
  return deepest;
}

/* Where samples lie among the columns. */
typedef struct
{
  const StalSamples *samples;
  const StalMeasure *measure;
  StalColumns columns;
  gint64 usual_gap_ns;
} Layout;

static int
compare_gaps (const void *a, const void *b, gpointer unused)
{
  return STAL_COMPARE (*(const gint64 *) a, *(const gint64 *) b);
}

static Layout
lay_out (const StalScene *scene, const StalSamples *samples, double scale)
{
  const StalNumbers *time = &samples->time;
  gsize n_gaps = MIN (time->len - 1, N_PROBES);
  gint64 gaps[N_PROBES] = { 0 };

  for (gsize i = 0; i < n_gaps; i++)
    {
      gsize at = i * (time->len - 1) / n_gaps;
      gaps[i] = time->data[at + 1] - time->data[at];
    }
  stal_sort (gaps, n_gaps, sizeof *gaps, compare_gaps, NULL);
  return (Layout){ samples, &scene->trace->measures.data[samples->measure],
                   stal_columns_for_scene (scene, scale), gaps[n_gaps ? (n_gaps - 1) / 2 : 0] };
}

/* A sample of time lasts as long as it weighs. A sample of another periodic measure lasts for the
 * usual gap, and a tracepoint has no length. */
static gint64
get_period (const Layout *self, gsize index)
{
  if (self->measure->unit == STAL_UNIT_NANOSECONDS)
    return CLAMP (self->samples->weight.data[index] / self->measure->scale, 0, STAL_TIME_LIMIT);
  return self->measure->kind == STAL_MEASURE_TRACEPOINT ? 0 : self->usual_gap_ns;
}

static int
get_left (const Layout *self, gsize index)
{
  return stal_columns_find (&self->columns, self->samples->time.data[index]);
}

/* Timers jitter, so a next sample that is less than half a period late still follows directly.
 * A wait's end was measured. */
static int
get_right (const Layout *self, gsize index)
{
  const StalNumbers *time = &self->samples->time;
  gint64 period = get_period (self, index);
  gboolean joins = self->measure->kind != STAL_MEASURE_WAIT && index + 1 < time->len &&
                   time->data[index + 1] - time->data[index] < period + period / 2;
  int right = stal_columns_find (&self->columns,
                                 joins ? time->data[index + 1] : time->data[index] + period);
  int least = get_left (self, index) + 1;

  return MAX (right, least);
}

/* One past the last sample in @column or before it, from @low on. */
static gsize
find_end (const Layout *self, gsize low, int column)
{
  const StalNumbers *time = &self->samples->time;

  return stal_gallop (time->data, low, time->len,
                      stal_columns_get_time (&self->columns, column + 1));
}

/* A frame whose bar has begun. */
typedef struct
{
  StalStackId stack;
  int left;
} Frame;

typedef struct
{
  const StalScene *scene;
  const StalPalette *palette;
  STAL_ARRAY (Frame) open; /* outermost first */
  int right;               /* how far they reach */
  StalIds entered;
  gsize first_row;
  gsize end_row;
  StalScanline *lines; /* for the rows in view */
} Chart;

static void
close_frames (Chart *self, gsize depth)
{
  const StalTrace *trace = self->scene->trace;

  self->open.len = MIN (self->open.len, MAX (self->end_row, depth));
  while (self->open.data && self->open.len > MAX (depth, self->first_row))
    {
      gsize row = --self->open.len;
      const Frame *frame = &self->open.data[row];
      StalFunctionId function = trace->stacks.nodes.data[frame->stack].function;
      StalColor color = stal_palette_get_frame (self->palette, trace, self->scene->categories,
                                                self->scene->state->coloring, function);
      stal_scanline_add_bar (&self->lines[row - self->first_row], self->scene, frame->left,
                             self->right, function,
                             stal_scene_is_faded (self->scene, function)
                                 ? stal_palette_get_faded (self->palette, color)
                                 : color);
    }
  self->open.len = depth;
}

/* Visits only the frames that differ from the sample before: callers have the lower ids. */
static void
add_sample (Chart *self, StalStackId stack, int left, int right)
{
  gsize shared = left > self->right ? 0 : self->open.len;

  self->entered.len = 0;
  for (;; stack = self->scene->trace->stacks.nodes.data[stack].parent)
    {
      while (shared > 0 && self->open.data[shared - 1].stack > stack)
        shared--;
      if (stack == (shared > 0 ? self->open.data[shared - 1].stack : STAL_STACK_ROOT))
        break;
      stal_array_push (&self->entered, stack);
    }
  close_frames (self, shared);
  while (self->entered.len > 0)
    stal_array_push (&self->open, (Frame){ self->entered.data[--self->entered.len], left });
  self->right = right;
}

static gboolean
stands_apart (const Layout *self, gsize index)
{
  const gint64 *time = self->samples->time.data;
  double least_ns = LEAST_TICK_DISTANCE * self->columns.scale / self->columns.per_ns;

  return (index == 0 || (double) (time[index] - time[index - 1]) >= least_ns) &&
         (index + 1 == self->samples->time.len ||
          (double) (time[index + 1] - time[index]) >= least_ns);
}

/* A sample that has a column to itself. */
typedef struct
{
  gsize index;
  int left;
} Shown;

/* Takes up to BATCH_SIZE samples from @next on. A column shows its last sample, which alone may
 * reach beyond the column. */
static gsize
take_batch (const Layout *self, gsize *next, Shown *batch)
{
  gsize count = 0;

  while (count < BATCH_SIZE && *next < self->samples->time.len)
    {
      int left = get_left (self, *next);
      if (left > self->columns.count + LEAST_TICK_DISTANCE * self->columns.scale)
        break;
      *next = find_end (self, *next + 1, left);
      batch[count++] = (Shown){ *next - 1, left };
    }
  return count;
}

/* Climbing one stack waits for memory at every few frames. Climbing them side by side first makes
 * those waits overlap. */
static inline __attribute__ ((always_inline)) void
prefetch_stacks (const StalTrace *trace, const StalSamples *samples, const Shown *batch,
                 gsize count)
{
  const StalStack *nodes = trace->stacks.nodes.data;
  StalStackId stacks[BATCH_SIZE];

  for (gsize i = 0; i < count; i++)
    stacks[i] = samples->stack.data[batch[i].index];
  for (int frame = 0; frame < PREFETCHED_FRAMES; frame++)
    for (gsize i = 0; i < count; i++)
      {
        StalStackId parent = nodes[stacks[i]].parent;
        stacks[i] = MIN (parent, stacks[i]); /* stays at the root */
        __builtin_prefetch (&nodes[stacks[i]]);
      }
}

static void
add_samples (Chart *self, const Layout *layout, StalScanline *ticks)
{
  int tick_width = (int) ceil (layout->columns.scale);
  gsize next = find_end (layout, 0, -LEAST_TICK_DISTANCE * tick_width - 1);
  Shown batch[BATCH_SIZE];

  next -= next > 0;
  for (gsize count; (count = take_batch (layout, &next, batch)) > 0;)
    {
      prefetch_stacks (self->scene->trace, layout->samples, batch, count);
      for (const Shown *shown = batch; shown < batch + count; shown++)
        {
          add_sample (self, layout->samples->stack.data[shown->index], shown->left,
                      get_right (layout, shown->index));
          if (stands_apart (layout, shown->index))
            stal_scanline_fill (ticks, shown->left, shown->left + tick_width, self->palette->text);
        }
    }
  close_frames (self, 0);
}

static void
outline_inspected (const StalScene *scene, StalCanvas *canvas, const Layout *layout, StalRect plot)
{
  StalSampleRef sample = scene->state->sample;

  if (sample.series == STAL_NONE || &scene->trace->samples.data[sample.series] != layout->samples)
    return;
  g_auto (StalIds) path =
      stal_stacks_dup_path (&scene->trace->stacks, layout->samples->stack.data[sample.index]);
  double left = stal_columns_get_x (&layout->columns, get_left (layout, sample.index));
  double right = stal_columns_get_x (&layout->columns, get_right (layout, sample.index));
  stal_canvas_outline (
      canvas,
      (StalRect){ left - 1, plot.y, right - left + 1, (double) path.len * STAL_LANE_HEIGHT }, 1,
      canvas->palette->text);
}

void
stal_stack_chart_paint (const StalScene *scene, StalCanvas *canvas, const StalSamples *samples,
                        StalRect plot)
{
  StalRect visible = stal_rect_intersect (plot, canvas->clip);

  if (samples->time.len == 0 || visible.width <= 0 || visible.height <= 0)
    return;
  Layout layout = lay_out (scene, samples, canvas->scale);
  Chart chart = { scene, canvas->palette,
                  .first_row = (gsize) ((visible.y - plot.y) / STAL_LANE_HEIGHT),
                  .end_row =
                      (gsize) ceil ((visible.y + visible.height - plot.y) / STAL_LANE_HEIGHT) };
  gsize n_rows = chart.end_row - chart.first_row;
  StalScanline ticks = stal_scanline_begin (&layout.columns);

  chart.lines = g_new (StalScanline, n_rows);
  for (gsize i = 0; i < n_rows; i++)
    chart.lines[i] = stal_scanline_begin (&layout.columns);
  add_samples (&chart, &layout, &ticks);

  StalRect old_clip = stal_canvas_set_clip (canvas, visible);
  for (gsize i = 0; i < n_rows; i++)
    stal_scanline_finish (&chart.lines[i], canvas,
                          (StalRect){ plot.x,
                                      plot.y + (double) (chart.first_row + i) * STAL_LANE_HEIGHT,
                                      plot.width, STAL_LANE_HEIGHT });
  stal_scanline_finish (&ticks, canvas, (StalRect){ plot.x, plot.y, plot.width, TICK_HEIGHT });
  outline_inspected (scene, canvas, &layout, plot);
  stal_canvas_set_clip (canvas, old_clip);
  g_free (chart.lines);
  stal_array_clear (&chart.open);
  stal_array_clear (&chart.entered);
}

gssize
stal_stack_chart_pick (const StalScene *scene, const StalSamples *samples, double x, double y,
                       StalFunctionId *function)
{
  *function = STAL_NONE;
  if (samples->time.len == 0)
    return -1;
  Layout layout = lay_out (scene, samples, 1);
  int column = stal_columns_find_x (&layout.columns, x);
  gsize end = find_end (&layout, 0, column);
  int to_before = end > 0 ? column + 1 - get_right (&layout, end - 1) : G_MAXINT;
  int to_after = end < samples->time.len ? get_left (&layout, end) - column : G_MAXINT;

  if (MIN (to_before, to_after) > PICK_REACH)
    return -1;
  gsize index = (to_before <= to_after ? end : find_end (&layout, end + 1, column + to_after)) - 1;
  g_auto (StalIds) path = stal_stacks_dup_path (&scene->trace->stacks, samples->stack.data[index]);
  if (y >= 0 && y < (double) path.len * STAL_LANE_HEIGHT)
    *function = path.data[(gsize) (y / STAL_LANE_HEIGHT)];
  return (gssize) index;
}
