#include "import/recorder.h"

#include "base/i18n.h"

typedef struct
{
  const char *name;
  const char *title;
  StalRecorder recorder;
} Format;

static const Format formats[] = {
  { "xctrace", N_ ("Instruments export"), STAL_RECORDER_INSTRUMENTS },
  { "instruments-bundle", N_ ("Instruments recording"), STAL_RECORDER_INSTRUMENTS },
  { "deep-copy", N_ ("Instruments call tree"), STAL_RECORDER_INSTRUMENTS },
  { "go-trace", N_ ("Go execution trace"), STAL_RECORDER_GO },
  { "cpuprofile", N_ ("V8 CPU profile"), STAL_RECORDER_NODE },
  { "trace-event", N_ ("Trace Event JSON"), STAL_RECORDER_NODE }, /* its samples are V8's */
  { "pprof", N_ ("pprof profile"), STAL_RECORDER_PPROF },
  { "perf-data", N_ ("perf recording"), STAL_RECORDER_PERF },
  { "perf-script", N_ ("perf script output"), STAL_RECORDER_PERF },
  { "folded", N_ ("Folded stacks"), STAL_RECORDER_PERF },
  { "speedscope", N_ ("speedscope profile"), STAL_RECORDER_PERF },
};

static const Format *
find_format (const StalTrace *trace)
{
  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    if (g_str_equal (trace->format, formats[i].name))
      return &formats[i];
  return NULL;
}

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
  const Format *format = find_format (trace);
  StalRecorder recorder = format ? format->recorder : STAL_RECORDER_PERF;

  return recorder == STAL_RECORDER_PPROF && has_go_runtime (trace) ? STAL_RECORDER_GO : recorder;
}

const char *
stal_trace_get_format_title (const StalTrace *trace)
{
  const Format *format = find_format (trace);

  return format ? _ (format->title) : trace->format;
}
