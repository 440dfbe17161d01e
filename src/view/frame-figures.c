#include "view/frame-figures.h"

#include "base/i18n.h"

static StalValue
duration_or_none (gint64 ns)
{
  return stal_value_of (ns > 0 ? STAL_VALUE_DURATION : STAL_VALUE_NONE, ns);
}

StalFrameFigureInfo
stal_frame_summary_get_figure (const StalFrameSummary *summary, StalFrameFigure figure)
{
  const StalValue none = { 0 };
  const StalFrameFigureInfo figures[STAL_N_FRAME_FIGURES] = {
    { "frames", _ ("Frames"), stal_value_of (STAL_VALUE_COUNT, (gint64) summary->frames.len) },
    { "frames_per_second", _ ("Frames per second"),
      summary->median_ns ? stal_value_real (summary->frames_per_second) : none },
    { "median_ns", _ ("Median frame time"), duration_or_none (summary->median_ns) },
    { "p95_ns", _ ("95th percentile"), duration_or_none (summary->p95_ns) },
    { "p99_ns", _ ("99th percentile"), duration_or_none (summary->p99_ns) },
    { "missed", _ ("Missed"),
      summary->n_judged ? stal_value_of (STAL_VALUE_COUNT, (gint64) summary->n_missed) : none },
    { "budget_ns", _ ("Budget"), duration_or_none (summary->budget.ns) },
    { "gpu_busy_ns", _ ("GPU busy"),
      summary->has_gpu ? stal_value_of (STAL_VALUE_DURATION, summary->gpu_busy_ns) : none },
    { "gpu_busy_percent", _ ("GPU busy share"),
      summary->has_gpu ? stal_value_percent (summary->gpu_busy_ns, summary->span_ns) : none },
  };

  return figures[figure];
}
