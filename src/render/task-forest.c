#include "render/task-forest.h"

#include "analysis/tasks/task-summary.h"
#include "base/i18n.h"
#include "base/state-titles.h"
#include "render/legend.h"
#include "render/task-strip.h"
#include "render/timeline/ruler.h"

#define ROW_HEIGHT STAL_FOREST_ROW_HEIGHT
#define HEADER_HEIGHT STAL_FOREST_HEADER_HEIGHT
#define RULER_HEIGHT (HEADER_HEIGHT - STAL_LEGEND_HEIGHT)
#define MARGIN 8
#define INDENT 16
#define MIN_NAME_WIDTH 130
#define BAR_HEIGHT 12
#define DASH 3

static double
get_names_width (const StalForestScene *self)
{
  return CLAMP ((int) (self->width * 0.4), 200, 440);
}

static guint
get_max_level (const StalForestScene *self)
{
  return MIN ((guint) (get_names_width (self) - MIN_NAME_WIDTH) / INDENT, STAL_FOREST_MAX_LEVEL);
}

static StalRect
get_plot (const StalForestScene *self, double y, double height)
{
  double x = get_names_width (self);

  return (StalRect){ x, y, MAX (self->width - x - MARGIN, 1), height };
}

static StalViewport
get_viewport (const StalForestScene *self)
{
  StalRange range = self->rows->forest->range;

  return (StalViewport){ range.start, 0, (double) (range.end - range.start) };
}

StalRect
stal_forest_get_expander (const StalForestScene *self, guint32 row)
{
  guint level = MIN (stal_forest_rows_get_node (self->rows, row)->depth, get_max_level (self));

  return (StalRect){ MARGIN + level * INDENT,
                     HEADER_HEIGHT + (double) row * ROW_HEIGHT - self->scroll_y, INDENT,
                     ROW_HEIGHT };
}

guint32
stal_forest_pick (const StalForestScene *self, double y)
{
  double row = (y - HEADER_HEIGHT + self->scroll_y) / ROW_HEIGHT;

  return y >= HEADER_HEIGHT && row < (double) self->rows->rows.len ? (guint32) row : STAL_NONE;
}

/* @line is one pixel wide or high. */
static void
paint_line (StalCanvas *canvas, StalRect line, gboolean dashed)
{
  StalColor color = stal_color_mix (canvas->palette->background, canvas->palette->quiet_text, 0.75);

  if (!dashed)
    {
      stal_canvas_fill (canvas, line, color);
      return;
    }
  for (int at = 0; at < MAX (line.width, line.height); at += DASH + 2 + at % 2)
    {
      StalRect dash = line.width > 1 ? (StalRect){ line.x + at, line.y, DASH, 1 }
                                     : (StalRect){ line.x, line.y + at, 1, DASH };
      stal_canvas_fill (canvas, stal_rect_intersect (dash, line), color);
    }
}

static void
paint_links (const StalForestScene *self, StalCanvas *canvas, guint32 index, StalRect expander)
{
  const StalForestRow *row = &self->rows->rows.data[index];
  const StalForestNode *node = stal_forest_rows_get_node (self->rows, index);
  guint level = MIN (node->depth, get_max_level (self));
  double half = ROW_HEIGHT / 2.0;
  double x = 0;

  for (guint i = 1; i <= level; i++)
    {
      x = MARGIN + (i - 0.5) * INDENT;
      if (row->lines >> i & 1)
        paint_line (canvas, (StalRect){ x, expander.y, 1, ROW_HEIGHT },
                    !(row->solid_lines >> i & 1));
    }
  if (level == 0)
    return;
  paint_line (canvas, (StalRect){ x, expander.y, 1, half + 1 }, node->n_inferred > 0);
  paint_line (canvas,
              (StalRect){ x, expander.y + half,
                          node->first_child == STAL_NONE ? INDENT + 5 : INDENT - 6, 1 },
              node->n_inferred > 0);
}

/* A triangle that points down or right. */
static void
paint_expander (StalCanvas *canvas, StalRect box, gboolean open)
{
  double x = box.x + box.width / 2;
  double y = box.y + box.height / 2;

  for (int i = 0; i < 5; i++)
    stal_canvas_fill (canvas,
                      open ? (StalRect){ x - 4 + i, y - 2 + i, 9 - 2 * i, 1 }
                           : (StalRect){ x - 1 + i, y - 4 + i, 1, 9 - 2 * i },
                      canvas->palette->quiet_text);
}

static void
paint_name (const StalForestScene *self, StalCanvas *canvas, guint32 id, StalRect box)
{
  const StalTaskForest *forest = self->rows->forest;
  const StalForestNode *node = &forest->nodes.data[id];
  const StalPalette *palette = canvas->palette;
  char figure[32];

  if (node->depth > get_max_level (self))
    {
      g_snprintf (figure, sizeof figure, "[%u]", node->depth);
      double used =
          stal_canvas_draw_text (canvas, figure, box, 0, STAL_FONT_SMALL, palette->quiet_text) + 4;
      box.x += used;
      box.width -= used;
    }
  if (node->n_members > 0)
    {
      g_autofree char *label = stal_task_forest_dup_label (forest, id);
      stal_canvas_draw_text (canvas, label, box, 0, STAL_FONT_BOLD, palette->text);
      return;
    }
  g_snprintf (figure, sizeof figure, "%" G_GINT64_FORMAT, forest->trace->tasks.data[id].number);
  box.width -=
      stal_canvas_draw_text (canvas, figure, box, 1, STAL_FONT_SMALL, palette->quiet_text) + MARGIN;
  stal_canvas_draw_text (canvas, node->name, box, 0, STAL_FONT_REGULAR, palette->text);
}

static void
paint_fold (const StalForestScene *self, StalCanvas *canvas, guint32 id, StalRect plot)
{
  StalFoldChart scratch;
  const StalFoldChart *chart = stal_task_forest_get_chart (self->rows->forest, id, &scratch);
  int n_pixels = (int) (plot.width * canvas->scale);
  g_autofree StalColor *pixels = g_new (StalColor, n_pixels);
  g_autofree int *columns = g_new (int, n_pixels + 1);
  StalColor colors[STAL_N_ACTIVITIES + 1] = { STAL_NO_COLOR };

  for (guint activity = 0; activity < STAL_N_ACTIVITIES; activity++)
    colors[activity] = stal_palette_get_activity (canvas->palette, activity);
  for (int x = 0; x <= n_pixels; x++)
    columns[x] = x * STAL_FOLD_COLUMNS / n_pixels;
  for (int level = 0; level < STAL_FOLD_LEVELS; level++)
    {
      const guint8 *activities = chart->activities[level];
      for (int x = 0; x < n_pixels; x++)
        {
          guint8 activity = activities[columns[x]];
          /* Where a pixel covers several columns, a short life must not fall between two. */
          for (int column = columns[x] + 1; column < columns[x + 1]; column++)
            activity = MIN (activity, activities[column]);
          pixels[x] = colors[activity];
        }
      stal_canvas_fill_strip (canvas, pixels, (int) (plot.x * canvas->scale), n_pixels,
                              plot.y + plot.height - 1 - level, 1);
    }
}

static void
paint_row (const StalForestScene *self, StalCanvas *canvas, guint32 index)
{
  const StalForestRow *row = &self->rows->rows.data[index];
  const StalForestNode *node = stal_forest_rows_get_node (self->rows, index);
  StalRect expander = stal_forest_get_expander (self, index);
  StalRect plot = get_plot (self, expander.y, ROW_HEIGHT);
  StalViewport viewport = get_viewport (self);
  double name_x = expander.x + INDENT + 2;

  if (index == self->selected)
    stal_canvas_fill (canvas, (StalRect){ 0, plot.y, self->width, ROW_HEIGHT },
                      stal_color_mix (canvas->palette->background, canvas->palette->accent, 0.22));
  paint_links (self, canvas, index, expander);
  if (node->first_child != STAL_NONE)
    paint_expander (canvas, expander, row->open);
  paint_name (self, canvas, row->node,
              (StalRect){ name_x, plot.y, plot.x - name_x - MARGIN, ROW_HEIGHT });
  if (node->n_members > 0)
    paint_fold (self, canvas, row->node,
                stal_rect_inset (plot, 0, (ROW_HEIGHT - STAL_FOLD_LEVELS) / 2.0));
  else
    stal_task_strip_paint (canvas, self->rows->forest->trace, row->node, &viewport,
                           stal_rect_inset (plot, 0, (ROW_HEIGHT - BAR_HEIGHT) / 2.0));
}

/* Paints the ruler and the grid below it. */
static void
paint_ruler (const StalForestScene *self, StalCanvas *canvas)
{
  const StalPalette *palette = canvas->palette;
  StalRange range = self->rows->forest->range;
  StalViewport viewport = get_viewport (self);
  StalRect plot = get_plot (self, STAL_LEGEND_HEIGHT, RULER_HEIGHT);
  double ns_per_pixel = viewport.span_ns / plot.width;
  StalFigure longest = stal_format_time (range.end, (gint64) MAX (ns_per_pixel, 1));
  double room = stal_canvas_measure_text (canvas, longest.text, STAL_FONT_SMALL) + 30;
  gint64 step = stal_ruler_choose_step (room * ns_per_pixel);
  for (gint64 time = (range.start + step - 1) / step * step; time < range.end; time += step)
    {
      double x = plot.x + stal_viewport_get_position (&viewport, time) * plot.width;
      StalFigure label = stal_format_time (time, step);
      stal_canvas_fill (canvas, (StalRect){ x, plot.y + 4, 1, RULER_HEIGHT - 4 }, palette->line);
      stal_canvas_fill (canvas, (StalRect){ x, HEADER_HEIGHT, 1, canvas->height }, palette->grid);
      if (x + 5 + stal_canvas_measure_text (canvas, label.text, STAL_FONT_SMALL) < self->width)
        stal_canvas_draw_text (canvas, label.text, (StalRect){ x + 5, plot.y, room, RULER_HEIGHT },
                               0, STAL_FONT_SMALL, palette->quiet_text);
    }
}

static void
paint_header (const StalForestScene *self, StalCanvas *canvas)
{
  const StalTrace *trace = self->rows->forest->trace;
  g_auto (StalIds) slots = stal_time_slots_list_shown (trace);
  const StalPalette *palette = canvas->palette;
  StalRect legend = { MARGIN + 4, 0, self->width - 2 * MARGIN, STAL_LEGEND_HEIGHT };
  StalRect note = { legend.x + 25, STAL_LEGEND_HEIGHT, get_names_width (self) - 50, RULER_HEIGHT };

  stal_canvas_fill (canvas, (StalRect){ 0, 0, self->width, HEADER_HEIGHT }, palette->panel);
  stal_canvas_fill (canvas, (StalRect){ 0, HEADER_HEIGHT - 1, self->width, 1 }, palette->line);
  STAL_ARRAY_FOREACH (slot, &slots)
    {
      const StalTaskState *state = stal_time_slot_get_state (trace, *slot);
      stal_legend_paint_entry (canvas, &legend, stal_palette_get_state (palette, state),
                               stal_state_get_title (state->name));
    }
  if (self->rows->has_inferred)
    {
      paint_line (canvas, (StalRect){ MARGIN + 4, note.y + RULER_HEIGHT / 2.0, 19, 1 }, TRUE);
      stal_canvas_draw_text (canvas, _ ("Inferred parent"), note, 0, STAL_FONT_SMALL,
                             palette->quiet_text);
    }
  paint_ruler (self, canvas);
}

void
stal_forest_paint (const StalForestScene *self, StalCanvas *canvas)
{
  StalRect body = { 0, HEADER_HEIGHT, self->width, MAX (canvas->height - HEADER_HEIGHT, 0) };

  if (self->rows->rows.len == 0)
    {
      stal_canvas_draw_text (
          canvas,
          _ ("No task is alive in this range and these tracks. Widen or clear the selection."),
          (StalRect){ 0, 0, self->width, canvas->height }, 0.5, STAL_FONT_REGULAR,
          canvas->palette->quiet_text);
      return;
    }
  paint_header (self, canvas);
  StalRect old_clip = stal_canvas_set_clip (canvas, body);
  for (guint32 row = stal_forest_pick (self, HEADER_HEIGHT);
       row < self->rows->rows.len && stal_forest_get_expander (self, row).y < canvas->height; row++)
    paint_row (self, canvas, row);
  stal_canvas_set_clip (canvas, old_clip);
}

static void G_GNUC_PRINTF (2, 3) add_line (GString *text, const char *format, ...)
{
  va_list arguments;

  g_string_append_c (text, '\n');
  va_start (arguments, format);
  g_string_append_vprintf (text, format, arguments);
  va_end (arguments);
}

static void
describe_state (GString *text, const StalTrace *trace, StalTaskId task, gint64 time)
{
  guint32 index = stal_trace_search_task_spans (trace, task, time);

  if (index == trace->tasks.data[task].end_span || trace->task_spans.data[index].start > time)
    return;
  const StalTaskSpan *span = &trace->task_spans.data[index];
  /* Translators: a task's state and how long it lasted. */
  add_line (text, _ ("%s for %s"),
            stal_state_get_title (stal_trace_get_shown_state (trace, span)->name),
            stal_format_duration (span->end - span->start).text);
}

static void
describe_task (GString *text, const StalTrace *trace, const StalTask *task)
{
  StalFigure life = stal_format_duration (task->end - task->start);

  if (task->predates || !task->ended)
    add_line (text, _ ("Alive for at least %s"), life.text);
  else
    add_line (text, _ ("Alive for %s"), life.text);
  if (task->parent == STAL_NONE)
    return;
  g_autofree char *parent = stal_trace_dup_task_label (trace, task->parent);
  if (task->parent_source == STAL_PARENT_AWAITER)
    add_line (text,
              _ ("Its parent is inferred: %s awaits it, and was running when it was created."),
              parent);
  else if (task->parent_source == STAL_PARENT_SAME_THREAD)
    add_line (text, _ ("Its parent is inferred: %s was running on the thread that created it."),
              parent);
  else
    add_line (text, _ ("Created by %s"), parent);
}

char *
stal_forest_describe (const StalForestScene *self, guint32 row, double x)
{
  const StalTaskForest *forest = self->rows->forest;
  guint32 id = self->rows->rows.data[row].node;
  const StalForestNode *node = &forest->nodes.data[id];
  g_autofree char *label = stal_task_forest_dup_label (forest, id);
  GString *text = g_string_new (label);
  StalRect plot = get_plot (self, 0, 1);
  StalViewport viewport = get_viewport (self);
  guint32 n_descendants = node->n_tasks - MAX (node->n_members, 1);

  if (node->n_members == 0 && stal_rect_contains (plot, x, 0))
    describe_state (text, forest->trace, id,
                    stal_viewport_get_time (&viewport, (x - plot.x) / plot.width));
  if (node->n_members == 0)
    describe_task (text, forest->trace, &forest->trace->tasks.data[id]);
  else
    add_line (text, "%s",
              _ ("The more of them and their descendants are alive, the higher their states are "
                 "stacked."));
  if (node->n_members > 0 && node->n_inferred > 0)
    add_line (text,
              _ ("The parent of %s of them is inferred from what ran when they were created."),
              stal_format_count (node->n_inferred).text);
  if (n_descendants > 0)
    add_line (text, _ ("Descendants: %s"), stal_format_count (n_descendants).text);
  return g_string_free (text, FALSE);
}
