#include "import/recorder.h"

static gboolean
has_go_runtime (const StalTrace *trace)
{
  STAL_ARRAY_FOREACH (function, &trace->functions)
    if (g_str_has_prefix (function->name, "runtime.") ||
        g_str_has_prefix (function->name, "sync.") || g_str_equal (function->name, "main.main"))
      return TRUE;
  return FALSE;
}

StalRecorder
stal_trace_find_recorder (const StalTrace *trace)
{
  static const struct
  {
    const char *format;
    StalRecorder recorder;
  } formats[] = {
    { "xctrace", STAL_RECORDER_INSTRUMENTS },
    { "instruments-bundle", STAL_RECORDER_INSTRUMENTS },
    { "deep-copy", STAL_RECORDER_INSTRUMENTS },
    { "go-trace", STAL_RECORDER_GO },
    { "cpuprofile", STAL_RECORDER_NODE },
    { "trace-event", STAL_RECORDER_NODE }, /* its samples are V8's */
  };

  if (g_str_equal (trace->format, "pprof"))
    return has_go_runtime (trace) ? STAL_RECORDER_GO : STAL_RECORDER_PPROF;
  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    if (g_str_equal (trace->format, formats[i].format))
      return formats[i].recorder;
  return STAL_RECORDER_PERF;
}
