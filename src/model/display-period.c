#include "model/display-period.h"

#include "base/sort.h"

/* What an estimate needs: enough gaps, and a rate that displays have (20 to 250 Hz). */
#define LEAST_GAPS 5
#define SHORTEST_PERIOD_NS 4000000
#define LONGEST_PERIOD_NS 50000000
#define LONGEST_GAP_NS 200000000 /* over a longer one, a small error adds up to any phase */
#define MAX_DIVISOR 3

/* Ascending. */
static StalNumbers
list_gaps (const StalNumbers *times, gint64 longest, GCancellable *cancellable)
{
  StalNumbers gaps = { 0 };

  for (gsize i = 1; i < times->len; i++)
    if (times->data[i] > times->data[i - 1] && times->data[i] - times->data[i - 1] <= longest)
      stal_array_push (&gaps, times->data[i] - times->data[i - 1]);
  stal_sort_numbers (&gaps, cancellable);
  return gaps;
}

/* The period near @guess of which nine gaps in ten are whole multiples, or 0. */
static gint64
fit_period (const StalNumbers *gaps, gint64 guess)
{
  gint64 total = 0, n_periods = 0;
  gsize n_fitting = 0;

  if (guess < SHORTEST_PERIOD_NS || guess > LONGEST_PERIOD_NS)
    return 0;
  STAL_ARRAY_FOREACH (gap, gaps)
    {
      gint64 multiple = (*gap + guess / 2) / guess;
      if (multiple > 0 && ABS (*gap - multiple * guess) <= guess / 16)
        {
          total += *gap;
          n_periods += multiple;
          n_fitting++;
        }
    }
  return n_periods > 0 && n_fitting * 10 >= gaps->len * 9 ? total / n_periods : 0;
}

static void
estimate_period (StalDisplay *display, StalNumbers *times, GCancellable *cancellable)
{
  stal_sort_numbers (times, cancellable);
  g_auto (StalNumbers) gaps = list_gaps (times, LONGEST_GAP_NS, cancellable);
  if (times->len == 0 || gaps.len < LEAST_GAPS)
    return;
  /* The middle of the shortest gaps, leaving out strays. */
  gsize first = gaps.len / 20;
  gsize end =
      stal_lower_bound (gaps.data, first, gaps.len, gaps.data[first] + gaps.data[first] / 8 + 1);
  for (gint64 divisor = 1; divisor <= MAX_DIVISOR && display->period_ns == 0; divisor++)
    display->period_ns = fit_period (&gaps, gaps.data[(first + end - 1) / 2] / divisor);
  display->estimated = display->period_ns > 0;
  display->phase_ns = times->data[0];
}

/* Adds the starts of the surfaces on @display's track, which need not belong to frames. */
static void
add_surfaces (const StalTrace *trace, const StalDisplay *display, StalNumbers *times)
{
  if (display->track == STAL_NONE)
    return;
  const StalTrack *track = &trace->tracks.data[display->track];
  for (StalLaneId lane = track->first_lane; lane < track->end_lane; lane++)
    STAL_ARRAY_FOREACH (id, &trace->lanes.data[lane].part)
      {
        const StalFramePart *part = *id == STAL_NONE ? NULL : &trace->pipeline.parts.data[*id];
        if (part && part->stage != STAL_NONE &&
            trace->pipeline.stages.data[part->stage].kind == STAL_STAGE_DISPLAY)
          stal_array_push (times, stal_trace_get_slice_range (trace, part->slice).start);
      }
}

void
stal_find_display_periods (StalTrace *trace, GCancellable *cancellable)
{
  StalPipeline *pipeline = &trace->pipeline;
  g_autofree StalNumbers *shown = g_new0 (StalNumbers, pipeline->displays.len + 1);
  gsize most_shown = 0;

  STAL_ARRAY_FOREACH (frame, &pipeline->frames)
    if (frame->display != STAL_NONE && frame->displayed != STAL_NOT_DISPLAYED)
      stal_array_push (&shown[frame->display], frame->displayed);
  pipeline->main_display = STAL_NONE;
  for (StalDisplayId id = 0; id < pipeline->displays.len; id++)
    {
      StalDisplay *display = &pipeline->displays.data[id];
      g_auto (StalNumbers) times = shown[id];
      g_auto (StalNumbers) gaps = list_gaps (&display->vsyncs, G_MAXINT64, cancellable);
      if (gaps.len > 0)
        {
          display->period_ns = gaps.data[(gaps.len - 1) / 2];
          display->phase_ns = display->vsyncs.data[0];
        }
      else
        {
          add_surfaces (trace, display, &times);
          estimate_period (display, &times, cancellable);
        }
      if (display->period_ns > 0 &&
          (pipeline->main_display == STAL_NONE || shown[id].len > most_shown))
        {
          pipeline->main_display = id;
          most_shown = shown[id].len;
        }
    }
}
