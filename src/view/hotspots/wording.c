#include "view/hotspots/wording.h"

#include "base/i18n.h"
#include "base/plain-text.h"

#include <math.h>

/* A cost below this share of a hotspot shows in its bar, but gets no sentence. */
#define LEAST_TOLD_SHARE 20
#define LARGEST_TOLD_GAIN 100

typedef struct
{
  const char *name;
  const char *title;
} Term;

static const Term classes[STAL_N_CLASSES] = {
  [STAL_CLASS_CPU] = { "cpu", N_ ("CPU") },
  [STAL_CLASS_ALLOCATION] = { "allocation", N_ ("Allocation") },
  [STAL_CLASS_CACHE] = { "cache", N_ ("Cache") },
  [STAL_CLASS_LOCK] = { "lock", N_ ("Lock") },
  [STAL_CLASS_SYSCALL] = { "syscall", N_ ("Syscall") },
};

static const Term confidences[] = {
  [STAL_CONFIDENCE_SUSPECTED] = { "suspected", N_ ("Suspected") },
  [STAL_CONFIDENCE_LIKELY] = { "likely", N_ ("Likely") },
  [STAL_CONFIDENCE_CONFIRMED] = { "confirmed", N_ ("Confirmed") },
};

/* Translators: in each sentence, the first %s is a percentage and the second an amount. */
static const struct
{
  const char *title;
  const char *sentence;
} costs[STAL_N_COSTS] = {
  [STAL_COST_OWN] = { N_ ("Own code"), N_ ("%s (%s) is in its own code.") },
  [STAL_COST_LIBRARY] = { N_ ("Library code"), N_ ("%s (%s) is in library code that it calls.") },
  [STAL_COST_ALLOCATION] = { N_ ("Allocation"),
                             N_ ("%s (%s) goes to allocating, freeing or collecting memory.") },
  [STAL_COST_LOCKING] = { N_ ("Locking"), N_ ("%s (%s) is in the code of locks and channels.") },
  [STAL_COST_LOCK_WAIT] = { N_ ("Lock wait"),
                            N_ ("%s (%s) is spent waiting for a lock or a channel.") },
  [STAL_COST_SYSCALL] = { N_ ("System calls"), N_ ("%s (%s) is in system calls.") },
  [STAL_COST_IO_WAIT] = { N_ ("I/O wait"), N_ ("%s (%s) is spent blocked in I/O.") },
  [STAL_COST_KERNEL] = { N_ ("Page faults and interrupts"),
                         N_ ("%s (%s) is in page faults and interrupts.") },
  [STAL_COST_COPYING] = { N_ ("Copying"),
                          N_ ("%s (%s) goes to constructing, copying and destroying values.") },
  [STAL_COST_UNNAMED] = { N_ ("Nameless callees"), N_ ("%s (%s) is in callees without symbols.") },
  [STAL_COST_SLEEP] = { N_ ("Sleep"), N_ ("%s (%s) is spent asleep.") },
  [STAL_COST_READY] = { N_ ("Waiting for a core"), N_ ("%s (%s) is spent waiting for a core.") },
};

const char *
stal_hotspot_class_get_name (StalHotspotClass class)
{
  return classes[class].name;
}

const char *
stal_hotspot_class_get_title (StalHotspotClass class)
{
  return _ (classes[class].title);
}

const char *
stal_confidence_get_name (StalConfidence confidence)
{
  return confidences[confidence].name;
}

const char *
stal_confidence_get_title (StalConfidence confidence)
{
  return _ (confidences[confidence].title);
}

const char *
stal_cost_get_title (StalCost cost)
{
  return _ (costs[cost].title);
}

StalFigure
stal_hotspots_format (const StalHotspots *report, gint64 weight)
{
  return stal_format_value ((double) weight, report->sources.unit);
}

void
stal_hotspot_append_name (const StalHotspot *self, const StalHotspots *report, gboolean for_scripts,
                          GString *out)
{
  const StalFunction *function = stal_trace_get_function (report->trace, self->function);
  const char *name = for_scripts ? function->name : function->short_name;

  if (self->kind == STAL_CULPRIT_COLLECTOR)
    g_string_append (out, for_scripts ? "garbage collector" : _ ("garbage collector"));
  else if (self->kind == STAL_CULPRIT_UNKNOWN)
    g_string_append_printf (out, for_scripts ? "unknown caller of %s" : _ ("unknown caller of %s"),
                            name);
  else
    g_string_append (out, name);
}

G_GNUC_PRINTF (2, 3) static void say (GPtrArray *sentences, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *text = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  g_ptr_array_add (sentences, stal_text_dup_printable (text));
}

static StalFigure
format_share (const StalHotspot *self, gint64 part)
{
  return stal_format_percent ((double) part, (double) self->total);
}

static void
tell_cost (GPtrArray *sentences, const StalHotspot *self, const StalHotspots *report, StalCost cost)
{
  g_autoptr (GString) text = g_string_new (NULL);
  StalFunctionId entry = self->entries[cost];

  g_string_printf (text, _ (costs[cost].sentence), format_share (self, self->costs[cost]).text,
                   stal_hotspots_format (report, self->costs[cost]).text);
  if (cost != STAL_COST_OWN && entry != STAL_NONE &&
      (entry != self->function || self->kind >= STAL_CULPRIT_UNKNOWN))
    {
      g_string_append_c (text, ' ');
      g_string_append_printf (text, _ ("The largest part is under %s."),
                              stal_trace_get_function (report->trace, entry)->short_name);
    }
  say (sentences, "%s", text->str);
}

static void
tell_costs (GPtrArray *sentences, const StalHotspot *self, const StalHotspots *report)
{
  gint64 untold[STAL_N_COSTS];

  memcpy (untold, self->costs, sizeof untold);
  for (;;)
    {
      StalCost largest = 0;
      for (StalCost cost = 1; cost < STAL_N_COSTS; cost++)
        largest = untold[cost] > untold[largest] ? cost : largest;
      if (untold[largest] <= self->total / LEAST_TOLD_SHARE)
        return;
      tell_cost (sentences, self, report, largest);
      untold[largest] = 0;
    }
}

static void
tell_own_work (GPtrArray *sentences, const StalHotspot *self)
{
  if (self->ipc >= 0)
    say (sentences,
         _ ("Its own work runs at %.2f instructions per cycle; below 1, the processor mostly "
            "stalls."),
         self->ipc);
  if (self->miss_rate >= 0)
    say (sentences, _ ("%s of its cache references miss."),
         stal_format_percent (self->miss_rate, 1).text);
  if (self->pile < 0 || (self->class != STAL_CLASS_CPU && self->class != STAL_CLASS_CACHE))
    return;
  g_autofree char *address = g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", self->pile_address);
  say (sentences, _ ("Its busiest instruction, at %s, has %s of the samples of its own work."),
       address, stal_format_percent (self->pile, 1).text);
}

GStrv
stal_hotspot_dup_evidence (const StalHotspot *self, const StalHotspots *report)
{
  GPtrArray *sentences = g_ptr_array_new ();

  if (report->sources.unit == STAL_UNIT_BYTES)
    say (sentences, _ ("It allocates %s, which is %s of all the bytes."),
         stal_hotspots_format (report, self->total).text,
         stal_format_percent ((double) self->total, (double) report->total).text);
  else
    {
      tell_costs (sentences, self, report);
      tell_own_work (sentences, self);
      if (stal_hotspots_are_exact (report))
        say (sentences, _ ("The figures come from every call, not from samples."));
      else if (self->n_samples > 0)
        say (sentences,
             ngettext ("It has %s sample on the CPU.", "It has %s samples on the CPU.",
                       self->n_samples),
             stal_format_count (self->n_samples).text);
      if (self->waited > 0)
        say (sentences, _ ("%s of it is time spent waiting."),
             stal_hotspots_format (report, self->waited).text);
    }
  g_ptr_array_add (sentences, NULL);
  return (GStrv) g_ptr_array_free (sentences, FALSE);
}

GStrv
stal_hotspot_dup_fixes (const StalHotspot *self)
{
  static const char *const collector_fixes[] = {
    N_ ("Allocate less in the functions that lead the allocation profile."),
    N_ ("Give the heap more room, so that collections are rarer."), NULL
  };
  static const char *const fixes[STAL_N_CLASSES][5] = {
    [STAL_CLASS_CPU] = { N_ ("Do less work: use a better algorithm, or keep results that are "
                             "needed again."),
                         N_ ("Add a fast path for the common case."),
                         N_ ("Process several items at once with SIMD."),
                         N_ ("Inline small calls in the inner loop.") },
    [STAL_CLASS_ALLOCATION] = { N_ ("Reuse buffers from one call to the next."),
                                N_ ("Give containers their final size at the start."),
                                N_ ("Update values in place instead of copying them."),
                                N_ ("Take short-lived objects from a pool or an arena.") },
    [STAL_CLASS_CACHE] = { N_ ("Keep the data contiguous instead of following pointers."),
                           N_ ("Visit the data in the order in which it lies in memory."),
                           N_ ("Split an array of structs into a struct of arrays."),
                           N_ ("Prefetch what the next iterations will read.") },
    [STAL_CLASS_LOCK] = { N_ ("Move work out of the critical section, or use finer locks."),
                          N_ ("Shard the data, so that threads rarely want the same lock."),
                          N_ ("Use a read-write lock if most users only read."),
                          N_ ("Use atomics or a lock-free structure.") },
    [STAL_CLASS_SYSCALL] = { N_ ("Batch many small operations into one call."),
                             N_ ("Read and write through larger buffers."),
                             N_ ("Overlap I/O with work, with io_uring or other asynchronous I/O."),
                             N_ ("Map files into memory instead of reading them.") },
  };
  const char *const *chosen =
      self->kind == STAL_CULPRIT_COLLECTOR ? collector_fixes : fixes[self->class];
  GStrv texts = g_new0 (char *, G_N_ELEMENTS (fixes[0]));

  for (gsize i = 0; chosen[i]; i++)
    texts[i] = g_strdup (_ (chosen[i]));
  return texts;
}

double
stal_hotspot_get_gain (const StalHotspot *self, const StalHotspots *report)
{
  return report->sources.unit == STAL_UNIT_BYTES ? 0 : self->gain;
}

StalFigure
stal_hotspot_format_gain (const StalHotspot *self, const StalHotspots *report)
{
  double gain = stal_hotspot_get_gain (self, report);
  int decimals = gain < 1.1 ? 2 : gain < 10 ? 1 : 0;
  double steps = pow (10, decimals);
  StalFigure figure = { "" };

  if (gain > LARGEST_TOLD_GAIN)
    g_snprintf (figure.text, sizeof figure.text, ">%d×", LARGEST_TOLD_GAIN);
  else if (gain > 0)
    g_snprintf (figure.text, sizeof figure.text, "%.*f×", decimals,
                ceil (gain * steps - 1e-9) / steps);
  return figure;
}

char *
stal_hotspot_dup_gain (const StalHotspot *self, const StalHotspots *report)
{
  double gain = stal_hotspot_get_gain (self, report);

  if (gain == 0)
    return NULL;
  if (gain > LARGEST_TOLD_GAIN)
    return g_strdup (_ (
        "This part is nearly all of the time lost, so whatever is saved here is saved overall."));
  return g_strdup_printf (
      _ ("Fixing this part gains at most %s: it is %s of the selection’s time lost."),
      stal_hotspot_format_gain (self, report).text,
      stal_format_percent ((double) self->fixable, (double) report->total).text);
}

/* A part of the time below this share is not worth a note. */
#define LEAST_NOTED_SHARE 20

#define PERF(options, program) "perf record " options " -- " program
#define PERF_CPU "-e cpu-clock -F 999 --call-graph dwarf"
#define PERF_DENSE "-e cpu-clock -F 9999 --call-graph dwarf"
#define PERF_DEEP "-e cpu-clock -F 999 --call-graph dwarf,32768"
#define PERF_WAITS "-e cpu-clock/freq=999/ -e sched:sched_switch --switch-events"
#define PERF_COUNTERS "-e cycles,instructions,cache-references,cache-misses"
#define XCTRACE(template) "xcrun xctrace record --template '" template "' --launch -- ./app"
#define NODE "node --perf-basic-prof app.js"
#define GO_HEAP "go test -memprofile heap.pprof"
#define NODE_HEAP "node --heap-prof app.js"

typedef struct
{
  const char *cpu, *denser, *stacks, *symbols, *waits, *counters, *heap;
} Commands;

static const Commands perf_commands = {
  .cpu = PERF (PERF_CPU, "./app"),
  .denser = PERF (PERF_DENSE, "./app"),
  .stacks = PERF (PERF_DEEP, "./app"),
  .symbols = PERF (PERF_CPU, "./app"),
  .waits = "sudo " PERF (PERF_WAITS " --call-graph dwarf", "./app"),
  .counters = PERF (PERF_COUNTERS " --call-graph dwarf", "./app"),
};

static const Commands instruments_commands = {
  .cpu = XCTRACE ("Time Profiler"),
  .denser = XCTRACE ("CPU Profiler"),
  .stacks = "xcodebuild OTHER_CFLAGS=-fno-omit-frame-pointer && " XCTRACE ("Time Profiler"),
  .symbols = "xcrun xctrace symbolicate --input run.trace --dsym App.dSYM",
  .waits = XCTRACE ("System Trace"),
  .counters = XCTRACE ("CPU Counters"),
  .heap = XCTRACE ("Allocations"),
};

static const Commands go_commands = {
  .cpu = "go test -cpuprofile cpu.pprof",
  .denser = "go test -count 20 -cpuprofile cpu.pprof",
  .stacks = PERF ("-e cpu-clock -F 999 -g", "./app"),
  .symbols = "go tool pprof -proto -output named.pprof ./app cpu.pprof",
  .waits = "go test -trace app.trace -cpuprofile cpu.pprof",
  .counters = PERF (PERF_COUNTERS " -g", "./app"),
  .heap = GO_HEAP,
};

static const Commands node_commands = {
  .cpu = "node --cpu-prof app.js",
  .denser = "node --cpu-prof --cpu-prof-interval 100 app.js",
  .stacks = PERF ("-e cpu-clock -F 999 -g", NODE),
  .symbols = PERF ("-e cpu-clock -F 999 -g", NODE),
  .waits = "sudo " PERF (PERF_WAITS " -g", NODE),
  .counters = PERF (PERF_COUNTERS " -g", NODE),
  .heap = NODE_HEAP,
};

static Commands
get_commands (StalRecorder recorder)
{
  Commands commands = perf_commands;

  if (recorder == STAL_RECORDER_PPROF)
    commands.symbols = "pprof -proto -output named.pprof ./app cpu.pprof";
  return recorder == STAL_RECORDER_INSTRUMENTS ? instruments_commands
         : recorder == STAL_RECORDER_GO        ? go_commands
         : recorder == STAL_RECORDER_NODE      ? node_commands
                                               : commands;
}

/* A profiler of the CPU cannot improve a heap profile. */
static Commands
get_report_commands (const StalHotspots *report, StalRecorder recorder)
{
  Commands commands = get_commands (recorder);
  gboolean is_go = recorder == STAL_RECORDER_GO;

  if (report->sources.unit == STAL_UNIT_BYTES)
    {
      commands.stacks = is_go ? "GODEBUG=profstackdepth=1024 " GO_HEAP : commands.heap;
      commands.denser = is_go ? GO_HEAP " -memprofilerate 4096" : commands.heap;
      if (recorder == STAL_RECORDER_PERF || recorder == STAL_RECORDER_NODE)
        commands.symbols = commands.heap;
    }
  return commands;
}

const char *
stal_recorder_get_profile_command (StalRecorder recorder)
{
  return get_commands (recorder).cpu;
}

G_GNUC_PRINTF (3, 4) static void add (StalNotes *self, const char *command, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  StalNote note = { g_strdup_vprintf (format, arguments), command };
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
note_missing_classes (StalNotes *notes, const StalHotspots *report, StalRecorder recorder)
{
  const StalHotspotSources *sources = &report->sources;
  Commands commands = get_commands (recorder);

  if (sources->unit == STAL_UNIT_BYTES)
    add (notes, commands.cpu,
         _ ("A heap profile says where bytes are allocated, not what that costs. The other classes "
            "are not judged: record a CPU profile."));
  else if (sources->work == STAL_NONE)
    add (notes, commands.cpu,
         _ ("The trace holds only waits, so CPU, allocation, cache and system calls are not "
            "judged. Record a CPU profile too."));
  if (sources->work == STAL_NONE)
    return;
  if (sources->waits_unused)
    add (notes, commands.waits,
         _ ("Locks are not judged: the trace has waits, but its samples are not in time, so the "
            "two cannot be ranked together. Record both by the clock."));
  else if (!stal_hotspots_can_judge (report, STAL_CLASS_LOCK))
    add (notes, commands.waits,
         _ ("Locks are not judged, and time blocked in I/O is missing: the trace does not say when "
            "threads waited. Record the time off the CPU too."));
  if (!stal_hotspots_can_judge (report, STAL_CLASS_CACHE))
    add (notes, commands.counters,
         _ ("Cache misses are not judged: the trace has neither counters nor addresses of "
            "instructions. Record cycles, instructions, cache references and cache misses."));
  else if (sources->instructions == STAL_NONE || sources->cycles == STAL_NONE ||
           sources->cache_misses == STAL_NONE || sources->cache_references == STAL_NONE)
    add (notes, commands.counters,
         _ ("Cache misses can only be suspected. To confirm them, record cycles, instructions, "
            "cache references and cache misses, on a machine that has hardware counters."));
}

/* Whether the profile charges a wait to the thread that released the lock. */
static gboolean
charges_holder (const StalHotspots *report)
{
  if (report->sources.work != STAL_NONE)
    return FALSE;
  STAL_ARRAY_FOREACH (hotspot, &report->ranked)
    if (hotspot->entries[STAL_COST_LOCK_WAIT] != STAL_NONE &&
        strcasestr (
            stal_trace_get_function (report->trace, hotspot->entries[STAL_COST_LOCK_WAIT])->name,
            "unlock"))
      return TRUE;
  return FALSE;
}

StalNotes
stal_hotspots_list_notes (const StalHotspots *report, StalRecorder recorder)
{
  Commands commands = get_report_commands (report, recorder);
  StalNotes notes = { 0 };

  note_missing_verdicts (&notes, report, &commands);
  note_missing_classes (&notes, report, recorder);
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
         _ ("Idle waits (%s) are not ranked: joins, sleeps, pollers and workers with nothing to "
            "do."),
         stal_hotspots_format (report, report->idle).text);
  return notes;
}

/* perf samples any runtime, and each has a heap profiler of its own. */
static const char *
find_heap_command (const StalHotspot *self, const StalTrace *trace, const Commands *commands)
{
  const char *name = stal_trace_get_function (trace, self->function)->name;

  if (g_str_has_prefix (name, "runtime."))
    return GO_HEAP;
  if (g_str_has_prefix (name, "v8::"))
    return NODE_HEAP;
  if (g_str_has_prefix (stal_trace_get_binary_name (trace, self->function), "libjvm"))
    return "asprof -e alloc -d 30 -o collapsed -f alloc.folded PID";
  return commands->heap;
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
  else if (self->kind == STAL_CULPRIT_FOREIGN)
    add (&notes, commands.stacks,
         _ ("This is library code with none of yours above it. If your code calls it, record whole "
            "stacks."));
  if (is_suspected && self->class == STAL_CLASS_CACHE)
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
