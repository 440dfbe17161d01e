#include "render/histogram.h"

#include "base/i18n.h"

#include <math.h>

#define MARGIN 10
#define LABEL_HEIGHT 16
#define LABEL_GAP 4
/* The slowest intervals are few, and matter most. */
#define LEAST_BAR_HEIGHT 3

int
stal_histogram_pick (double x, double width)
{
  double bar = floor ((x - MARGIN) / (width - 2 * MARGIN) * STAL_HISTOGRAM_BARS);

  return bar >= 0 && bar < STAL_HISTOGRAM_BARS ? (int) bar : -1;
}

static void
paint_bars (const StalHistogram *self, StalCanvas *canvas, StalRect plot)
{
  double step = plot.width / STAL_HISTOGRAM_BARS;
  guint32 most = 1;

  for (int bar = 0; bar < STAL_HISTOGRAM_BARS; bar++)
    most = MAX (most, self->counts[bar]);
  for (int bar = 0; bar < STAL_HISTOGRAM_BARS; bar++)
    {
      double height = MAX (plot.height * self->counts[bar] / most, LEAST_BAR_HEIGHT);
      if (self->counts[bar] > 0)
        stal_canvas_fill (
            canvas,
            (StalRect){ plot.x + bar * step, plot.y + plot.height - height, step - 1, height },
            canvas->palette->categories[STAL_CATEGORY_USER]);
    }
}

/* A label that would cover the one to its right is left out. */
static void
paint_percentiles (const StalHistogram *self, StalCanvas *canvas, StalRect plot)
{
  const gint64 durations[] = { self->figures.p99, self->figures.p95, self->figures.median };
  const char *const labels[] = { _ ("99th"), _ ("95th"), _ ("Median") };
  double free_until = canvas->width;

  for (gsize i = 0; i < G_N_ELEMENTS (durations); i++)
    {
      double x = plot.x + stal_histogram_get_position (self, durations[i]) * (plot.width - 1);
      double width = stal_canvas_measure_text (canvas, labels[i], STAL_FONT_SMALL) + 1;
      double left = CLAMP (x - width / 2, 0, canvas->width - width - LABEL_GAP);
      if (left + width > free_until)
        continue;
      stal_canvas_fill (canvas, (StalRect){ x, plot.y, 1, plot.height },
                        canvas->palette->quiet_text);
      stal_canvas_draw_text (canvas, labels[i], (StalRect){ left, 0, width, LABEL_HEIGHT }, 0,
                             STAL_FONT_SMALL, canvas->palette->quiet_text);
      free_until = left - LABEL_GAP;
    }
}

void
stal_histogram_paint (const StalHistogram *self, StalCanvas *canvas)
{
  StalRect plot = { MARGIN, LABEL_HEIGHT, canvas->width - 2 * MARGIN,
                    canvas->height - 2 * LABEL_HEIGHT - 1 };
  StalRect axis = { plot.x, plot.y + plot.height + 1, plot.width, LABEL_HEIGHT };

  if (self->figures.count == 0)
    return;
  paint_bars (self, canvas, plot);
  paint_percentiles (self, canvas, plot);
  stal_canvas_fill (canvas, (StalRect){ axis.x, axis.y - 1, axis.width, 1 }, canvas->palette->line);
  for (int half = 0; half <= 2; half++)
    stal_canvas_draw_text (
        canvas, stal_format_duration (stal_histogram_get_duration (self, half / 2.0)).text, axis,
        half / 2.0, STAL_FONT_SMALL, canvas->palette->quiet_text);
}

char *
stal_histogram_describe (const StalHistogram *self, int bar)
{
  return g_strdup_printf (
      ngettext ("%s interval of %s to %s", "%s intervals of %s to %s", self->counts[bar]),
      stal_format_count (self->counts[bar]).text,
      stal_format_duration (stal_histogram_get_duration (self, (double) bar / STAL_HISTOGRAM_BARS))
          .text,
      stal_format_duration (stal_histogram_get_duration (self, (bar + 1.0) / STAL_HISTOGRAM_BARS))
          .text);
}
