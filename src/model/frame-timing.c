#include "model/frame-timing.h"

#include "base/sort.h"

void
stal_time_frames (StalTrace *trace, GCancellable *cancellable)
{
  trace->pipeline.main_display = STAL_NONE;
  STAL_ARRAY_FOREACH (display, &trace->pipeline.displays)
    {
      g_auto (StalNumbers) gaps = { 0 };
      for (gsize i = 1; i < display->vsyncs.len; i++)
        stal_array_push (&gaps, display->vsyncs.data[i] - display->vsyncs.data[i - 1]);
      if (gaps.len == 0)
        continue;
      g_autofree guint32 *order = stal_sort_order (gaps.data, gaps.len, cancellable);
      display->period_ns = gaps.data[order[(gaps.len - 1) / 2]];
      display->phase_ns = display->vsyncs.data[0];
      trace->pipeline.main_display = 0;
    }
}
