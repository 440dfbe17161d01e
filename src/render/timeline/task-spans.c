#include "render/timeline/task-spans.h"

#include "base/i18n.h"
#include "base/plain-text.h"
#include "base/state-titles.h"

#define PICK_REACH 4
#define LEAST_BAND_WIDTH 2
#define MAX_LINE_CHARACTERS 200

static StalRect
get_rect (const StalScene *scene, StalRange range, double y, double height)
{
  double left = stal_scene_get_x (scene, range.start);

  return (StalRect){ left, y, stal_scene_get_x (scene, range.end) - left, height };
}

guint32
stal_task_spans_pick (const StalTrackRow *row, const StalScene *scene, double x)
{
  const StalSpanRow *spans = (StalSpanRow[]){ stal_track_row_get_spans (row, scene) };
  guint32 next = stal_span_row_search (spans, stal_scene_get_time (scene, x) + 1);
  double nearest = PICK_REACH;
  guint32 found = STAL_NONE;

  for (guint32 i = next - (next > spans->first); i < MIN (next + 1, spans->end); i++)
    {
      StalRect rect = get_rect (scene, stal_span_row_get_range (spans, i), 0, 0);
      double distance = MAX (rect.x - x, x - rect.x - rect.width);
      if (distance <= nearest)
        {
          nearest = distance;
          found = stal_span_row_get_id (spans, i);
        }
    }
  return found;
}

/* A span that is on a path ends there, unless the path ends first or only its start is left. */
static guint32
find_step (const StalSpanRow *steps, guint32 id)
{
  const StalTaskSpan *span = &steps->trace->task_spans.data[id];
  const guint32 candidates[] = { stal_span_row_search (steps, span->end),
                                 stal_span_row_search (steps, span->start + 1), steps->end - 1 };

  for (gsize i = 0; i < G_N_ELEMENTS (candidates); i++)
    if (candidates[i] < steps->end && steps->steps[candidates[i]].span == id)
      return candidates[i];
  return STAL_NONE;
}

guint32
stal_task_spans_find (const StalTrackRow *row, const StalScene *scene)
{
  const StalSpanRow *spans = (StalSpanRow[]){ stal_track_row_get_spans (row, scene) };
  guint32 span = scene->state->task_span;

  if (span != STAL_NONE && spans->steps)
    return find_step (spans, span);
  if (span == STAL_NONE || !spans->ids)
    return span >= spans->first && span < spans->end ? span : STAL_NONE;
  const StalTaskSpan *all = spans->trace->task_spans.data;
  for (guint32 i = stal_span_row_search (spans, all[span].end);
       i < spans->end && all[spans->ids[i]].end == all[span].end; i++)
    if (spans->ids[i] == span)
      return i;
  return STAL_NONE;
}

void
stal_task_spans_paint_band (const StalScene *scene, StalCanvas *canvas, StalRect plot)
{
  StalColor color = canvas->palette->text;

  if (scene->state->task_span == STAL_NONE)
    return;
  const StalTaskSpan *span = &scene->trace->task_spans.data[scene->state->task_span];
  StalRect band = get_rect (scene, (StalRange){ span->start, span->end }, plot.y, plot.height);
  band.width = MAX (band.width, LEAST_BAND_WIDTH);
  stal_canvas_fill (canvas, band, stal_color_fade (color, 0.08));
  stal_canvas_outline (canvas, stal_rect_inset (band, 0, -1), 1, stal_color_fade (color, 0.55));
}

void
stal_task_spans_paint (const StalTrackRow *row, const StalScene *scene, StalCanvas *canvas,
                       double top)
{
  StalRect strip = { STAL_HEADER_WIDTH, top + row->spans_top, stal_scene_get_plot_width (scene),
                     STAL_LANE_HEIGHT };
  StalSpanRow spans = stal_track_row_get_spans (row, scene);
  guint32 selected = stal_task_spans_find (row, scene);

  stal_span_row_paint (&spans, canvas, &scene->state->viewport, strip);
  if (selected == STAL_NONE)
    return;
  StalRect rect =
      get_rect (scene, stal_span_row_get_range (&spans, selected), strip.y, strip.height);
  stal_canvas_outline (canvas, stal_rect_inset (rect, rect.width < 4 ? -5 : -1, -1), 2,
                       canvas->palette->text);
}

/* Takes @line. */
static void
add_line (GString *text, char *line)
{
  g_autofree char *shortened = stal_text_dup_shortened (line, MAX_LINE_CHARACTERS);

  g_string_append (text, text->len ? "\n" : "");
  stal_text_append_printable (text, shortened);
  g_free (line);
}

static char *
describe_thread (const StalThread *thread)
{
  if (*thread->name || thread->tid == STAL_NO_NUMBER)
    return g_strdup_printf (_ ("Thread: %s"), *thread->name ? thread->name : _ ("unnamed"));
  g_autofree char *number = g_strdup_printf ("%" G_GINT64_FORMAT, thread->tid);
  return g_strdup_printf (_ ("Thread: %s"), number);
}

char *
stal_task_spans_describe (const StalTrace *trace, guint32 id)
{
  const StalTaskSpan *span = &trace->task_spans.data[id];
  GString *text = g_string_new (NULL);

  add_line (text, stal_trace_dup_task_label (trace, span->task));
  add_line (text,
            /* Translators: a task's state, how long it lasted, and when it began. */
            g_strdup_printf (_ ("%s for %s, from %s"),
                             stal_state_get_title (stal_trace_get_shown_state (trace, span)->name),
                             stal_format_duration (span->end - span->start).text,
                             stal_format_time (span->start, 1).text));
  if (span->thread != STAL_NONE)
    add_line (text, describe_thread (&trace->threads.data[span->thread]));
  if (span->actor != STAL_NONE && *trace->actors.data[span->actor].name)
    add_line (text, g_strdup_printf (_ ("Actor: %s"), trace->actors.data[span->actor].name));
  if (span->awaited != STAL_NONE)
    {
      g_autofree char *awaited = stal_trace_dup_task_label (trace, span->awaited);
      add_line (text, g_strdup_printf (_ ("Waits for: %s"), awaited));
    }
  StalStackId own =
      stal_trace_find_own_frame (trace, trace->backtraces.entries.data[span->backtrace]).stack;
  if (own != STAL_STACK_ROOT)
    add_line (text, g_strdup_printf (
                        _ ("In: %s"),
                        trace->functions.data[trace->stacks.nodes.data[own].function].short_name));
  if (span->reason != STAL_STRING_EMPTY)
    add_line (text, g_strdup_printf (_ ("Reason: %s"),
                                     stal_string_pool_get (trace->strings, span->reason)));
  return g_string_free (text, FALSE);
}
