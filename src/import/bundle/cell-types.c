#include "import/bundle/cell-types.h"

#include "base/i18n.h"

static void
format_hex (guint64 number, GString *out)
{
  g_string_append_printf (out, "0x%" G_GINT64_MODIFIER "x", number);
}

static void
format_duration (guint64 number, GString *out)
{
  if (number > STAL_TIME_LIMIT)
    format_hex (number, out);
  else
    g_string_append (out, stal_format_duration ((gint64) number).text);
}

static void
format_time (guint64 number, GString *out)
{
  if (number > STAL_TIME_LIMIT)
    format_hex (number, out);
  else
    g_string_append (out, stal_format_time ((gint64) number, 1000).text);
}

static void
format_core (guint64 number, GString *out)
{
  g_string_append_printf (out, "CPU %" G_GUINT64_FORMAT, number);
}

static void
format_boolean (guint64 number, GString *out)
{
  g_string_append (out, number ? _ ("Yes") : _ ("No"));
}

static const StalCellType types[] = {
  { "Any", NULL, STAL_SHAPE_ANY },
  { "ApplicationPeriod", "app-period", STAL_SHAPE_STRING },
  { "Backtrace", NULL, STAL_SHAPE_BACKTRACE },
  { "Boolean", NULL, STAL_SHAPE_NUMBER, format_boolean },
  { "CPUCore", "core", STAL_SHAPE_NUMBER, format_core },
  { "CPUState", "core-state", STAL_SHAPE_STRING },
  { "CoreProfileCallstack",
    "kperf-bt",
    STAL_SHAPE_RECORD,
    NULL,
    { "TextAddresses", "TextAddress", "Process" } },
  { "CoreProfilePMCEventsArray", "pmc-events", STAL_SHAPE_NUMBERS },
  { "Duration", NULL, STAL_SHAPE_DURATION, format_duration },
  { "DurationOnCPU", "duration-on-core", STAL_SHAPE_DURATION, format_duration },
  { "DurationWaiting", NULL, STAL_SHAPE_DURATION, format_duration },
  { "EventsPerSecond", NULL, STAL_SHAPE_FIXED_POINT },
  { "FormattedLabel", NULL, STAL_SHAPE_MESSAGE },
  { "FramesPerSecond", NULL, STAL_SHAPE_FIXED_POINT },
  { "GenericUInt32", "uint32" },
  { "KDebugArgument", "kdebug-arg", STAL_SHAPE_NUMBER, format_hex },
  { "MetalCommandBufferID", NULL, STAL_SHAPE_NUMBER, format_hex },
  { "NarrativeEntry", "narrative", STAL_SHAPE_MESSAGE },
  { "OSLogCategory", "category", STAL_SHAPE_STRING },
  { "OSLogEvent", "event-type", STAL_SHAPE_STRING },
  { "OSLogFormatString", "format-string", STAL_SHAPE_STRING },
  { "OSLogMetadata", NULL, STAL_SHAPE_MESSAGE },
  { "OSLogSubsystem", "subsystem", STAL_SHAPE_STRING },
  { "OSSignpostIdentifier", NULL, STAL_SHAPE_NUMBER, format_hex },
  { "Percentage", "percent", STAL_SHAPE_FIXED_POINT },
  { "PercentageLoads", NULL, STAL_SHAPE_FIXED_POINT },
  { "Process", NULL, STAL_SHAPE_RECORD, NULL, { "ProcessID", "DeviceSession" } },
  { "ProcessID", "pid" },
  { "PrototypeEvent", "event", STAL_SHAPE_STRING },
  { "PrototypeFixedDecimalValue", "fixed-decimal", STAL_SHAPE_FIXED_POINT },
  { "PrototypeMediumLengthString", "medium-length-string", STAL_SHAPE_STRING },
  { "PrototypeShortString", "short-string", STAL_SHAPE_STRING },
  { "PrototypeString", "string", STAL_SHAPE_STRING },
  { "PrototypeUInt64Array", "uint64-array", STAL_SHAPE_NUMBERS },
  { "PrototypeValue", "uint64" },
  { "RecordedEventTimestamp", "event-time", STAL_SHAPE_TIME, format_time },
  { "ReturnLocation", NULL, STAL_SHAPE_RETURN_LOCATION },
  { "SampleTimestamp", "sample-time", STAL_SHAPE_TIME, format_time },
  { "SizeInPixels", NULL, STAL_SHAPE_NUMBERS },
  { "StartTime", NULL, STAL_SHAPE_TIME, format_time },
  { "SystemCPUPercentage", NULL, STAL_SHAPE_FIXED_POINT },
  { "SystemCallArgument", "syscall-arg", STAL_SHAPE_NUMBER, format_hex },
  { "SystemCallName", "syscall", STAL_SHAPE_STRING },
  { "SystemCallReturnCode", "syscall-return", STAL_SHAPE_NUMBER, format_hex },
  { "SystemLoad", "load", STAL_SHAPE_FIXED_POINT },
  { "TaggedBacktrace", NULL, STAL_SHAPE_RECORD, NULL, { "Backtrace" } },
  { "TextAddress", NULL, STAL_SHAPE_NUMBER, format_hex },
  { "TextAddresses", NULL, STAL_SHAPE_NUMBERS },
  { "TextSymbol", NULL, STAL_SHAPE_RECORD, NULL, { "Process", "TextAddress" } },
  { "Thread", NULL, STAL_SHAPE_RECORD, NULL, { "ThreadID", "Process" } },
  { "ThreadID", "tid", STAL_SHAPE_NUMBER, format_hex },
  { "ThreadName", NULL, STAL_SHAPE_HALVES, NULL, { "PrototypeString", "Thread" } },
  { "TimeSample", "time-sample-kind" },
  { "TimeSampleWeight", "weight", STAL_SHAPE_DURATION, format_duration },
  { "TimeSinceEpoch", NULL, STAL_SHAPE_FIXED_POINT },
  { "UUID", NULL, STAL_SHAPE_UUID },
  { "VirtualMemoryAddress", "address", STAL_SHAPE_NUMBER, format_hex },
  { "VisualUUIDChain", NULL, STAL_SHAPE_NUMBERS },

  /* Inferred from the order of the children in exports: no bundle with such cells was seen. */
  { "SwiftActor", NULL, STAL_SHAPE_RECORD, NULL, { "SwiftActorID", "SwiftActorClass" } },
  { "SwiftActorClass", NULL, STAL_SHAPE_STRING },
  { "SwiftActorID", NULL, STAL_SHAPE_NUMBER, format_hex },
  { "SwiftTask", NULL, STAL_SHAPE_RECORD, NULL, { "SwiftTaskID", "TextSymbol", "TextBacktrace" } },
  { "SwiftTaskPriority", NULL, STAL_SHAPE_RECORD, NULL, { "PrototypeString" } },
  { "SwiftTaskState", NULL, STAL_SHAPE_STRING },
  { "TextBacktrace", NULL, STAL_SHAPE_TEXT_BACKTRACE },
};

/* Strings whose tag needs no spelling out. */
static const char *const strings[] = {
  "Capability",
  "ConnectionRoute",
  "CPUArchName",
  "DeviceSession",
  "DiskIOOperation",
  "DisplayEventName",
  "DisplayName",
  "EventConcept",
  "FilePath",
  "GPUChannelName",
  "GPUCounterName",
  "GPUDriverName",
  "GPUEventName",
  "GPUMemoryEventName",
  "GPUPerformanceState",
  "GPUState",
  "GraphicsDriverName",
  "GraphicsDriverStatistic",
  "HangType",
  "LoadCommitment",
  "MetalDeviceName",
  "MetalEvent",
  "MetalEventName",
  "MetalMemoryLevelEvent",
  "MetalObjectLabel",
  "NarrativeText",
  "ProcessStatus",
  "PrototypeStateString",
  "PrototypeWordString",
  "RawString",
  "RegionOfInterestClass",
  "RegionOfInterestKind",
  "SchedulingEvent",
  "ShaderCompilerName",
  "SignpostName",
  "SymbolicArgument",
  "SymbolicErrnoValue",
  "ThermalState",
  "ThreadState",
  "VMOperationName",
  "VSyncEvent",
  NULL,
};

const StalCellType *
stal_cell_type_find (const char *name)
{
  static const StalCellType string = { .shape = STAL_SHAPE_STRING };
  static const StalCellType number = { .shape = STAL_SHAPE_NUMBER };

  for (gsize i = 0; i < G_N_ELEMENTS (types); i++)
    if (g_str_equal (types[i].name, name))
      return &types[i];
  return g_strv_contains (strings, name) ? &string : &number;
}

/* "GPUEventName" becomes "gpu-event-name". */
static char *
dup_hyphenated (const char *name)
{
  GString *tag = g_string_new (NULL);

  for (const char *at = name; *at; at++)
    {
      if (at > name && g_ascii_isupper (*at) &&
          (g_ascii_islower (at[-1]) || g_ascii_islower (at[1])))
        g_string_append_c (tag, '-');
      g_string_append_c (tag, g_ascii_tolower (*at));
    }
  return g_string_free (tag, FALSE);
}

StalType
stal_cell_type_intern (const char *name, StalValues *values)
{
  const StalCellType *known = stal_cell_type_find (name);
  g_autofree char *tag = known->tag ? g_strdup (known->tag) : dup_hyphenated (name);
  StalType type = stal_values_intern_type (values, tag, -1);

  if (known->format)
    stal_values_set_number_format (values, type, known->format);
  return type;
}
