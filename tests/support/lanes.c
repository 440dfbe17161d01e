#include "support/lanes.h"

const char *
stal_test_get_slice_name (const StalTrace *trace, StalSliceRef slice)
{
  StalStackId stack = trace->lanes.data[slice.lane].stack.data[slice.index];

  return stal_trace_get_function (trace, trace->stacks.nodes.data[stack].function)->name;
}

char *
stal_test_describe_lanes (const StalTrace *trace, gint64 unit_ns)
{
  GString *text = g_string_new (NULL);

  for (StalLaneId id = 0; id < trace->lanes.len; id++)
    {
      const StalLane *lane = &trace->lanes.data[id];
      g_string_append_printf (text, "%s/", trace->tracks.data[lane->track].name);
      if (lane->role == STAL_LANE_INSTANTS)
        g_string_append_c (text, '!');
      else
        g_string_append_printf (text, "%u", lane->depth);
      for (guint32 i = 0; i < lane->start.len; i++)
        g_string_append_printf (text, "%s %s %" G_GINT64_FORMAT "-%" G_GINT64_FORMAT "%s",
                                i ? "," : "",
                                stal_test_get_slice_name (trace, (StalSliceRef){ id, i }),
                                lane->start.data[i] / unit_ns, lane->end.data[i] / unit_ns,
                                lane->unfinished.len && lane->unfinished.data[i] ? "?" : "");
      g_string_append_c (text, '\n');
    }
  return g_string_free (text, FALSE);
}
