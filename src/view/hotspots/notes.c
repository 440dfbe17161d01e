/* What a recording leaves open, and the command that records it for this kind of program. */
#include "view/hotspots/wording.h"

#include "base/i18n.h"
#include "view/hotspots/language.h"

/* A part of the time below this share is not worth a note. */
#define LEAST_NOTED_SHARE 20

#define PERF(options, program) "perf record " options " -- " program
#define PERF_CPU "-e cpu-clock -F 999 --call-graph dwarf"
#define PERF_DENSE "-e cpu-clock -F 9999 --call-graph dwarf"
#define PERF_DEEP "-e cpu-clock -F 999 --call-graph dwarf,32768"
#define PERF_WAITS                                                                                 \
  "-e cpu-clock/freq=999/ -e sched:sched_switch -e sched:sched_waking --switch-events"
#define PERF_COUNTERS "-e cycles,instructions,cache-references,cache-misses"
#define XCTRACE(template) "xcrun xctrace record --template '" template "' --launch -- ./app"
#define NODE "node --perf-basic-prof app.js"
#define GO_HEAP "go test -memprofile heap.pprof"
#define HEAPTRACK "heaptrack ./app"
#define NODE_HEAP "node --heap-prof app.js"

#define JFR(options)                                                                               \
  "java -XX:StartFlightRecording=settings=profile," options "filename=app.jfr -jar app.jar"
#define ASPROF(options) "asprof " options " -d 30 -f app.jfr PID"
#define PY_SPY(options) "py-spy record " options "-f speedscope -o app.json -- python3 app.py"
#define RBSPY(options) "rbspy record " options "--format speedscope --file app.json -- ruby app.rb"
#define DOTNET_TRACE "dotnet-trace collect --format speedscope -- dotnet app.dll"
#define SIMPLEPERF(options) "simpleperf record " options " --app PACKAGE --duration 10"

/* Each is NULL where the tools of that kind of program cannot record it. */
typedef struct
{
  const char *cpu, *denser, *stacks, *symbols, *lines, *waits, *counters, *heap;
  gboolean has_wakers; /* what `waits` records says who woke whom */
} Commands;

static const Commands perf_commands = {
  .cpu = PERF (PERF_CPU, "./app"),
  .denser = PERF (PERF_DENSE, "./app"),
  .stacks = PERF (PERF_DEEP, "./app"),
  .symbols = PERF (PERF_CPU, "./app"),
  .lines = PERF (PERF_CPU, "./app"),
  .waits = "sudo " PERF (PERF_WAITS " --call-graph dwarf", "./app"),
  .counters = PERF (PERF_COUNTERS " --call-graph dwarf", "./app"),
  .heap = HEAPTRACK,
  .has_wakers = TRUE,
};

static const Commands instruments_commands = {
  .cpu = XCTRACE ("Time Profiler"),
  .denser = XCTRACE ("CPU Profiler"),
  .stacks = "xcodebuild OTHER_CFLAGS=-fno-omit-frame-pointer && " XCTRACE ("Time Profiler"),
  .symbols = "stalactite --symbols App.dSYM run.trace",
  .waits = XCTRACE ("System Trace"),
  .counters = XCTRACE ("CPU Counters"),
  .heap = XCTRACE ("Allocations"),
  .has_wakers = TRUE,
};

static const Commands go_commands = {
  .cpu = "go test -cpuprofile cpu.pprof",
  .denser = "go test -count 20 -cpuprofile cpu.pprof",
  .stacks = PERF ("-e cpu-clock -F 999 -g", "./app"),
  .symbols = "go tool pprof -proto -output named.pprof ./app cpu.pprof",
  .waits = "go test -trace app.trace -cpuprofile cpu.pprof",
  .counters = PERF (PERF_COUNTERS " -g", "./app"),
  .heap = GO_HEAP,
  .has_wakers = TRUE,
};

static const Commands node_commands = {
  .cpu = "node --cpu-prof app.js",
  .denser = "node --cpu-prof --cpu-prof-interval 100 app.js",
  .stacks = PERF ("-e cpu-clock -F 999 -g", NODE),
  .symbols = PERF ("-e cpu-clock -F 999 -g", NODE),
  .waits = "sudo " PERF (PERF_WAITS " -g", NODE),
  .heap = NODE_HEAP,
  .has_wakers = TRUE,
};

/* perf loses Java's callers in the C library, and names no method that is still interpreted. */
static const Commands jvm_commands = {
  .cpu = JFR (""),
  .denser = ASPROF ("-e cpu -i 1ms"),
  .stacks = ASPROF ("-e cpu"),
  .symbols = JFR (""),
  .lines = JFR (""),
  .waits = JFR ("locking-threshold=1ms,"),
  .heap = JFR ("allocation-profiling=high,"),
};

static const Commands python_commands = {
  .cpu = PY_SPY (""),
  .denser = PY_SPY ("-r 1000 "),
  .stacks = PY_SPY (""),
  .symbols = PY_SPY (""),
  .lines = PY_SPY (""),
  .waits = PY_SPY ("--idle "),
};

static const Commands ruby_commands = {
  .cpu = RBSPY (""),
  .denser = RBSPY ("--rate 1000 "),
  .stacks = RBSPY (""),
  .symbols = RBSPY (""),
};

static const Commands dotnet_commands = {
  .cpu = DOTNET_TRACE,
  .stacks = DOTNET_TRACE,
  .symbols = DOTNET_TRACE,
};

static const Commands android_commands = {
  .cpu = SIMPLEPERF ("-g"),
  .denser = SIMPLEPERF ("-g -f 10000"),
  .stacks = SIMPLEPERF ("-g"),
  .waits = SIMPLEPERF ("-g -e cpu-clock --trace-offcpu"),
  .counters = SIMPLEPERF ("-g -e cpu-cycles,instructions,cache-references,cache-misses"),
};

static gboolean
is_android (const StalTrace *trace)
{
  STAL_ARRAY_FOREACH (library, &trace->libraries)
    if (g_str_has_prefix (library->path, "/system/lib") ||
        g_str_has_prefix (library->path, "/apex/"))
      return TRUE;
  return FALSE;
}

/* Browsers write the same formats, but are recorded from their own windows. */
static gboolean
is_node (const StalTrace *trace)
{
  STAL_ARRAY_FOREACH (process, &trace->processes)
    if (g_str_has_prefix (process->name, "node"))
      return TRUE;
  STAL_ARRAY_FOREACH (function, &trace->functions)
    if (g_str_has_prefix (function->source_path, "node:") ||
        g_str_has_prefix (function->source_path, "internal/") ||
        g_str_has_prefix (function->name, "node::") || strstr (function->name, " node:"))
      return TRUE;
  return FALSE;
}

static Commands
get_native_commands (StalRecorder recorder, StalLanguage language)
{
  Commands commands = perf_commands;

  if (recorder == STAL_RECORDER_PPROF)
    commands.symbols = "pprof -proto -output named.pprof ./app cpu.pprof";
  /* perf sees the threads that goroutines share, and not what a goroutine waits for. */
  if (language == STAL_LANGUAGE_GO)
    {
      commands.waits = go_commands.waits;
      commands.heap = GO_HEAP;
    }
  return commands;
}

static Commands
get_commands (const StalTrace *trace, StalRecorder recorder)
{
  if (recorder == STAL_RECORDER_INSTRUMENTS)
    return instruments_commands;
  StalLanguage language = stal_trace_find_language (trace);
  if (recorder == STAL_RECORDER_GO && !(language & STAL_LANGUAGES_HOSTED))
    return go_commands;
  if (recorder == STAL_RECORDER_NODE && !(language & STAL_LANGUAGES_HOSTED))
    language = STAL_LANGUAGE_JAVASCRIPT;
  if (is_android (trace))
    return android_commands;
  switch (language)
    {
    case STAL_LANGUAGE_JVM:
      return jvm_commands;
    case STAL_LANGUAGE_PYTHON:
      return python_commands;
    case STAL_LANGUAGE_RUBY:
      return ruby_commands;
    case STAL_LANGUAGE_DOTNET:
      return dotnet_commands;
    case STAL_LANGUAGE_PHP:
      return (Commands){ 0 };
    case STAL_LANGUAGE_JAVASCRIPT:
      return is_node (trace) ? node_commands : (Commands){ 0 };
    case STAL_LANGUAGE_OBJC:
      return instruments_commands;
    default:
      return get_native_commands (recorder, language);
    }
}

/* A profiler of the CPU cannot improve a heap profile. */
static Commands
get_report_commands (const StalHotspots *report, StalRecorder recorder)
{
  Commands commands = get_commands (report->trace, recorder);
  gboolean is_go = recorder == STAL_RECORDER_GO;

  if (is_go && stal_trace_has_wakers (report->trace))
    commands.denser = "go test -count 20 -trace app.trace -cpuprofile cpu.pprof";
  if (report->sources.unit == STAL_UNIT_BYTES)
    {
      commands.stacks = is_go ? "GODEBUG=profstackdepth=1024 " GO_HEAP : commands.heap;
      commands.denser = is_go ? GO_HEAP " -memprofilerate 4096" : commands.heap;
      commands.lines = NULL;
      if (recorder == STAL_RECORDER_PERF || recorder == STAL_RECORDER_NODE ||
          stal_trace_follows_frees (report->trace))
        commands.symbols = commands.heap;
    }
  return commands;
}

const char *
stal_trace_find_profile_command (const StalTrace *trace, StalRecorder recorder)
{
  return get_commands (trace, recorder).cpu;
}

/* No template samples more densely or takes deeper stacks, so those stay commands. */
static const char *
find_template (const char *command)
{
  const char *const same[][2] = {
    { perf_commands.cpu, "time" },        { perf_commands.counters, "time" },
    { perf_commands.waits, "waits" },     { go_commands.cpu, "time" },
    { go_commands.counters, "time" },     { go_commands.waits, "tasks" },
    { node_commands.cpu, "time" },        { node_commands.symbols, "time" },
    { node_commands.waits, "waits" },     { jvm_commands.cpu, "waits" },
    { jvm_commands.heap, "allocations" }, { jvm_commands.waits, "waits" },
    { HEAPTRACK, "allocations" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (same); i++)
    if (g_strcmp0 (command, same[i][0]) == 0)
      return same[i][1];
  return NULL;
}

G_GNUC_PRINTF (3, 4) static void add (StalNotes *self, const char *command, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  StalNote note = { g_strdup_vprintf (format, arguments), command, find_template (command) };
  va_end (arguments);
  stal_array_push (self, note);
}

static gboolean
is_notable (const StalHotspots *report, gint64 part)
{
  return part > report->total / LEAST_NOTED_SHARE;
}

static void
note_missing_verdicts (StalNotes *notes, const StalHotspots *report, const Commands *commands)
{
  double total = (double) report->total;

  if (report->total == 0)
    add (notes, NULL,
         report->is_narrowed ? _ ("The selection holds no work, and no wait for a lock or for I/O. "
                                  "Widen the range, or "
                                  "select more tracks.")
                             : _ ("The trace holds no work, and no wait that is known to be for a "
                                  "lock or for I/O."));
  if (is_notable (report, report->unnamed))
    add (notes, commands->symbols,
         _ ("%s of the selection has no symbols, and gets no verdict. Use a build that is not "
            "stripped, with its debug symbols."),
         stal_format_percent ((double) report->unnamed, total).text);
  if (is_notable (report, report->too_few) || (report->too_few > 0 && report->ranked.len == 0))
    add (notes, commands->denser,
         report->is_narrowed ? _ ("%s of the selection is in functions with too few samples for a "
                                  "verdict, which takes "
                                  "%d. Widen the range, or record more samples.")
                             : _ ("%s of the trace is in functions with too few samples for a "
                                  "verdict, which takes %d. Record more samples."),
         stal_format_percent ((double) report->too_few, total).text, STAL_MIN_HOTSPOT_SAMPLES);
  if (notes->len == 0 && report->ranked.len == 0)
    add (
        notes, NULL,
        _ ("No function has a hundredth of the total. Look for a costly caller in the call tree."));
}

static void
note_missing_classes (StalNotes *notes, const StalHotspots *report, const Commands *commands)
{
  const StalHotspotSources *sources = &report->sources;

  if (sources->unit == STAL_UNIT_BYTES)
    add (notes, commands->cpu,
         _ ("A heap profile says where bytes are allocated, not what that costs. The other classes "
            "are not judged: record a CPU profile."));
  else if (sources->work == STAL_NONE)
    add (notes, commands->cpu,
         _ ("The trace holds only waits, so CPU, allocation, cache and system calls are not "
            "judged. Record a CPU profile too."));
  if (sources->work == STAL_NONE)
    return;
  if (sources->waits_unused)
    add (notes, commands->waits,
         _ ("Locks are not judged: the trace has waits, but its samples are not in time, so the "
            "two cannot be ranked together. Record both by the clock."));
  else if (!stal_hotspots_can_judge (report, STAL_CLASS_LOCK))
    add (notes, commands->waits,
         commands->waits
             ? _ ("Ranked by the work of all threads together. Locks are not judged, and time "
                  "blocked in I/O may be missing: the trace does not say when threads waited. "
                  "Record the time off the CPU too.")
             : _ ("Ranked by the work of all threads together. Locks are not judged, and time "
                  "blocked in I/O may be missing: the trace does not say when threads waited."));
  /* Scripts and Java have no such command: their authors can do little about the cache. */
  if (!commands->counters)
    return;
  if (!stal_hotspots_can_judge (report, STAL_CLASS_CACHE))
    add (notes, commands->counters,
         _ ("Cache misses are not judged: the trace has neither counters nor addresses of "
            "instructions. Record cycles, instructions, cache references and cache misses."));
  else if (sources->instructions == STAL_NONE || sources->cycles == STAL_NONE ||
           sources->cache_misses == STAL_NONE || sources->cache_references == STAL_NONE)
    add (notes, commands->counters,
         _ ("Cache misses can only be suspected. To confirm them, record cycles, instructions, "
            "cache references and cache misses, on a machine that has hardware counters."));
}

static gboolean
charges_holder (const StalHotspots *report)
{
  STAL_ARRAY_FOREACH (hotspot, &report->ranked)
    if (stal_hotspot_is_charged_as_holder (hotspot, report))
      return TRUE;
  return FALSE;
}

static void
note_basis (StalNotes *notes, const StalHotspots *report, const Commands *commands)
{
  if (report->ranked.len == 0 || !stal_hotspots_can_judge (report, STAL_CLASS_LOCK))
    return;
  if (report->basis == STAL_BASIS_CRITICAL_PATH)
    add (notes, NULL,
         _ ("Ranked by the critical path, so times are by the clock. Work that nothing waited for "
            "is left out."));
  else if (report->basis == STAL_BASIS_HOLDERS)
    add (notes, NULL,
         _ ("Ranked by the time lost in all tasks together, which can exceed the time by the "
            "clock. A wait in a queue counts for what it waited behind."));
  else if (stal_trace_has_wakers (report->trace))
    add (notes, NULL, _ ("Ranked by the time lost in all threads together."));
  else if (!charges_holder (report))
    add (
        notes, commands->has_wakers ? commands->waits : NULL,
        commands->has_wakers
            ? _ ("Ranked by the time lost in all threads together. The trace does not say who woke "
                 "whom, so a wait counts for the one who waited, not for its cause. Record "
                 "wake-ups too.")
            : _ ("Ranked by the time lost in all threads together. A wait counts for the one who "
                 "waited, not for its cause."));
}

static void
note_missing_lines (StalNotes *notes, const StalHotspots *report, const Commands *commands)
{
  const StalTrace *trace = report->trace;

  if (report->ranked.len == 0 || report->ranked.data[0].kind != STAL_CULPRIT_USER ||
      report->ranked.data[0].n_lines > 0 || trace->has_deferred_lines)
    return;
  if (g_strcmp0 (commands->lines, perf_commands.lines) == 0)
    add (notes, commands->lines,
         _ ("The trace has no source lines for the first hotspot. Build with debug information, "
            "and open perf.data itself."));
  else if (stal_trace_find_language (trace) & STAL_LANGUAGES_HOSTED)
    add (notes, commands->lines, _ ("The trace has no source lines for the first hotspot."));
  else
    add (notes, commands->lines,
         _ ("The trace has no source lines for the first hotspot. Record a build with debug "
            "information."));
}

StalNotes
stal_hotspots_list_notes (const StalHotspots *report, StalRecorder recorder)
{
  Commands commands = get_report_commands (report, recorder);
  StalNotes notes = { 0 };

  note_missing_verdicts (&notes, report, &commands);
  note_basis (&notes, report, &commands);
  note_missing_classes (&notes, report, &commands);
  note_missing_lines (&notes, report, &commands);
  if (charges_holder (report))
    add (&notes, recorder == STAL_RECORDER_GO ? "go test -blockprofile block.pprof" : NULL,
         _ ("A mutex profile charges each wait to the function that held the lock. A block profile "
            "shows who waited."));
  if (report->sources.time_estimated)
    add (&notes, commands.waits,
         _ ("Time on the CPU is an estimate: the time that the threads ran is shared out by their "
            "samples. Sample by the clock to measure it."));
  /* Waits from Instruments are a System Trace already, which always takes whole stacks. */
  if (is_notable (report, report->unexplained))
    add (&notes, recorder == STAL_RECORDER_INSTRUMENTS ? commands.symbols : commands.waits,
         _ ("Waits of %s are not ranked, because their stacks do not say what they were for. "
            "That takes whole stacks, with symbols."),
         stal_hotspots_format (report, report->unexplained).text);
  if (is_notable (report, report->idle))
    add (&notes, NULL,
         _ ("Idle waits (%s) are not ranked: joins, pollers, workers with nothing to do, and "
            "sleeps that nothing is known to wait for."),
         stal_hotspots_format (report, report->idle).text);
  return notes;
}

/* A recording of a whole system may hold the collectors of several languages. */
static const char *
find_heap_command (const StalHotspot *self, const StalTrace *trace, const Commands *commands)
{
  StalLanguage language = stal_hotspot_find_language (self, trace);

  if (language == STAL_LANGUAGE_GO)
    return GO_HEAP;
  if (g_str_has_prefix (stal_trace_get_function (trace, self->function)->name, "v8::") &&
      is_node (trace))
    return NODE_HEAP;
  return language == STAL_LANGUAGE_JVM && !is_android (trace) ? jvm_commands.heap : commands->heap;
}

StalNotes
stal_hotspot_list_notes (const StalHotspot *self, const StalHotspots *report, StalRecorder recorder)
{
  Commands commands = get_report_commands (report, recorder);
  gboolean is_suspected = self->confidence == STAL_CONFIDENCE_SUSPECTED;
  StalNotes notes = { 0 };

  if (self->kind == STAL_CULPRIT_UNKNOWN)
    add (&notes, commands.stacks,
         _ ("These stacks reach none of your code: they break off, or the thread is a runtime’s "
            "own. Record whole stacks to find the caller."));
  else if (self->kind == STAL_CULPRIT_COLLECTOR)
    add (&notes, find_heap_command (self, report->trace, &commands),
         _ ("The collector works apart from the code that made the garbage. An allocation profile "
            "shows who made it."));
  else if (self->kind == STAL_CULPRIT_FOREIGN &&
           g_str_equal (report->trace->functions.data[self->function].name, "Interpreter"))
    add (&notes, jvm_commands.cpu,
         _ ("This frame stands for every Java method that was not compiled yet, yours included. "
            "perf cannot name them; Flight Recorder can."));
  else if (self->kind == STAL_CULPRIT_FOREIGN)
    add (&notes, commands.stacks,
         _ ("This is library code with none of yours above it. If your code calls it, record whole "
            "stacks."));
  const char *heap = find_heap_command (self, report->trace, &commands);
  if (self->class == STAL_CLASS_ALLOCATION && self->kind != STAL_CULPRIT_COLLECTOR && heap &&
      !stal_trace_has_heap (report->trace) && self->costs[STAL_COST_ALLOCATION] > 0)
    add (&notes, heap,
         _ ("An allocation profile shows which lines allocate, how often and how much."));
  if (is_suspected && self->class == STAL_CLASS_CACHE && self->stall != STAL_STALL_UNKNOWN)
    add (&notes, commands.counters,
         _ ("The data may still fit in the cache. Counts of cache misses tell whether it does."));
  else if (is_suspected && self->class == STAL_CLASS_CACHE)
    add (&notes, commands.counters,
         self->miss_rate < 0 ? _ ("A slow division looks the same as a cache miss here. Counts of "
                                  "instructions and of cache misses tell them apart.")
                             : _ ("Misses need not stall the processor. Counts of cycles and "
                                  "instructions tell whether these do."));
  if (is_suspected && self->class == STAL_CLASS_LOCK && self->vague_wait > 0)
    add (&notes, NULL,
         _ ("A wait on a channel or a bare futex may be contention, or only a wait for work. Check "
            "what the other side was doing."));
  else if (self->class == STAL_CLASS_LOCK && self->waited == 0 &&
           !stal_hotspots_can_judge (report, STAL_CLASS_LOCK))
    add (&notes, commands.waits,
         _ ("Time in a lock’s code may be the price of taking it often. The time off the CPU tells "
            "whether threads wait for it."));
  if (stal_hotspot_may_be_pacing (self))
    add (&notes, NULL,
         _ ("A sleep may be meant to set the pace, as between frames. Then it is no cost."));
  if (is_suspected && self->class == STAL_CLASS_ALLOCATION && self->costs[STAL_COST_KERNEL] > 0)
    add (&notes, NULL,
         _ ("Page faults come from touching memory for the first time, which reading a mapped file "
            "does too."));
  return notes;
}

void
stal_notes_clear (StalNotes *self)
{
  STAL_ARRAY_FOREACH (note, self)
    g_free (note->text);
  stal_array_clear (self);
}
