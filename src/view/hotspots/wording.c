#include "view/hotspots/wording.h"

#include "base/i18n.h"
#include "base/plain-text.h"
#include "view/hotspots/language.h"
#include "view/source-text.h"
#include "view/tasks/sentences.h"

#include <math.h>

/* A cost below this share of a hotspot shows in its bar, but gets no sentence. */
#define LEAST_TOLD_SHARE 20
#define LEAST_TOLD_PILE 0.25
#define LARGEST_TOLD_GAIN 100
/* A gain this far above what its share implies needs a word on why. */
#define PLAIN_GAIN_FACTOR 1.1
/* A pool is named after some of its calls alone only if they have this share of it. */
#define WHOLE_POOL_SHARE 0.95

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

static const Term patterns[] = {
  [STAL_PATTERN_CHURN] = { "churn", N_ ("Churn") },
  [STAL_PATTERN_GROWTH] = { "growth", N_ ("Growth") },
  [STAL_PATTERN_PEAK] = { "peak", N_ ("Peak") },
  [STAL_PATTERN_LEAK] = { "leak", N_ ("Leak") },
  [STAL_PATTERN_IN_USE] = { "in-use", N_ ("In Use") },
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
  [STAL_COST_READY] = { N_ ("Waiting to run"),
                        N_ ("%s (%s) is spent waiting for its turn to run.") },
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
stal_hotspot_get_title (const StalHotspot *self)
{
  return self->pattern ? _ (patterns[self->pattern].title)
                       : stal_hotspot_class_get_title (self->class);
}

const char *
stal_heap_pattern_get_name (StalHeapPattern pattern)
{
  return patterns[pattern].name;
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

static void
append_pool_name (const StalHotspot *self, const StalTrace *trace, gboolean for_scripts,
                  GString *out)
{
  g_autoptr (GString) names = g_string_new (NULL);
  double whole = WHOLE_POOL_SHARE * (double) self->total;
  gint64 named = 0;
  guint count = 0;

  for (; count < STAL_MAX_CALLEES && self->callees[count].weight > 0 && (double) named < whole;
       count++)
    {
      const StalFunction *function = stal_trace_get_function (trace, self->callees[count].function);
      g_string_append_printf (names, "%s%s", count ? ", " : "",
                              for_scripts ? function->name : function->short_name);
      named += self->callees[count].weight;
    }
  if (count == 0)
    g_string_append (out, for_scripts ? "unknown callers" : _ ("unknown callers"));
  else if ((double) named < whole)
    g_string_append_printf (out,
                            for_scripts ? "unknown callers of %s and others"
                                        : _ ("unknown callers of %s and others"),
                            names->str);
  else if (count > 1)
    g_string_append_printf (
        out, for_scripts ? "unknown callers of %s" : _ ("unknown callers of %s"), names->str);
  else
    g_string_append_printf (out, for_scripts ? "unknown caller of %s" : _ ("unknown caller of %s"),
                            names->str);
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
    append_pool_name (self, report->trace, for_scripts, out);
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

static gboolean
is_told (const StalHotspot *self, gint64 part)
{
  return part > self->total / LEAST_TOLD_SHARE;
}

static const char *
get_name (const StalHotspots *report, StalFunctionId function)
{
  return stal_trace_get_function (report->trace, function)->short_name;
}

static void
tell_queues (GPtrArray *sentences, const StalHotspot *self, const StalHotspots *report)
{
  /* Translators: the first %s is a percentage and the second an amount. */
  static const char *const texts[STAL_N_QUEUES] = {
    [STAL_QUEUE_LOCK] =
        N_ ("%s (%s) passed while it held a lock, or a place in a pool, that others "
            "waited for (inferred from who woke them)."),
    [STAL_QUEUE_RESULT] = N_ ("%s (%s) passed while others waited for its results."),
    [STAL_QUEUE_JOIN] = N_ ("%s (%s) passed while others waited for it to finish."),
    [STAL_QUEUE_SERIES] =
        N_ ("%s (%s) passed while it waited for tasks that it starts one after another."),
  };
  guint before = sentences->len;

  for (StalQueue queue = 0; queue < STAL_N_QUEUES; queue++)
    if (is_told (self, self->queued[queue]))
      say (sentences, _ (texts[queue]), format_share (self, self->queued[queue]).text,
           stal_hotspots_format (report, self->queued[queue]).text);
  if (sentences->len == before || self->waiter == STAL_NONE)
    return;
  if (self->waiter == self->function)
    say (sentences, _ ("Other calls of the same function waited most behind it."));
  else
    say (sentences, _ ("%s waited most behind it."), get_name (report, self->waiter));
}

static void
tell_calls (GPtrArray *sentences, const StalHotspot *self, const StalHotspots *report)
{
  g_autoptr (GString) list = g_string_new (NULL);
  const StalCallee *first = &self->callees[0];

  if (self->kind == STAL_CULPRIT_COLLECTOR || !is_told (self, first->weight))
    return;
  if (self->kind != STAL_CULPRIT_UNKNOWN && first->weight > self->total / 2)
    {
      say (sentences, _ ("%s (%s) is under its calls of %s."),
           format_share (self, first->weight).text,
           stal_hotspots_format (report, first->weight).text, get_name (report, first->function));
      return;
    }
  for (guint i = 0; i < STAL_MAX_CALLEES && is_told (self, self->callees[i].weight); i++)
    g_string_append_printf (list, "%s%s (%s)", i ? ", " : "",
                            get_name (report, self->callees[i].function),
                            format_share (self, self->callees[i].weight).text);
  say (sentences,
       self->kind == STAL_CULPRIT_UNKNOWN ? _ ("It pools the calls of %s.")
                                          : _ ("Its costliest calls: %s."),
       list->str);
}

/* The user's own calls are named apart. Of what lies under them, only a system call says more. */
static gboolean
is_worth_naming (const StalHotspot *self, StalCost cost)
{
  StalFunctionId entry = self->entries[cost];

  if (cost == STAL_COST_OWN || entry == STAL_NONE || self->kind == STAL_CULPRIT_COLLECTOR ||
      (entry == self->function && self->kind < STAL_CULPRIT_UNKNOWN))
    return FALSE;
  if (!is_told (self, self->callees[0].weight))
    return cost != STAL_COST_UNNAMED;
  for (guint i = 0; i < STAL_MAX_CALLEES; i++)
    if (self->callees[i].function == entry)
      return FALSE;
  return cost == STAL_COST_SYSCALL || cost == STAL_COST_IO_WAIT;
}

static void
tell_cost (GPtrArray *sentences, const StalHotspot *self, const StalHotspots *report, StalCost cost)
{
  g_autoptr (GString) text = g_string_new (NULL);

  g_string_printf (text, _ (costs[cost].sentence), format_share (self, self->costs[cost]).text,
                   stal_hotspots_format (report, self->costs[cost]).text);
  if (is_worth_naming (self, cost))
    {
      g_string_append_c (text, ' ');
      g_string_append_printf (text, _ ("The largest part is under %s."),
                              get_name (report, self->entries[cost]));
    }
  if (cost == STAL_COST_ALLOCATION && is_told (self, self->collected))
    {
      g_string_append_c (text, ' ');
      g_string_append_printf (text,
                              _ ("Of that, %s is the collector’s work on its garbage (inferred "
                                 "from its share of the allocating)."),
                              stal_hotspots_format (report, self->collected).text);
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
      if (!is_told (self, untold[largest]))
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
  if (self->stall == STAL_STALL_LOAD)
    say (sentences,
         _ ("%s of the samples of its own work fall behind loads or stores whose addresses, going "
            "by the machine code, lie far apart."),
         stal_format_percent (self->stall_share, 1).text);
  else if (self->stall == STAL_STALL_DIVISION)
    say (sentences,
         _ ("%s of the samples of its own work fall behind a division or a square root."),
         stal_format_percent (self->stall_share, 1).text);
  g_autofree char *address = g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", self->pile_address);
  if (self->pile >= LEAST_TOLD_PILE || self->class == STAL_CLASS_CACHE)
    say (sentences, _ ("Its busiest instruction, at %s, has %s of the samples of its own work."),
         address, stal_format_percent (self->pile, 1).text);
}

static void
tell_heap (GPtrArray *sentences, const StalHotspot *self, const StalHotspots *report)
{
  const gint64 *heap = self->heap;
  gint64 count = heap[STAL_HEAP_COUNT];
  StalFigure total = stal_hotspots_format (report, self->total);
  StalFigure share =
      stal_format_percent ((double) self->total, (double) stal_hotspot_get_whole (self, report));

  say (sentences,
       self->pattern == STAL_PATTERN_PEAK
           ? _ ("It holds %s when the heap is largest, which is %s of that peak.")
       : self->pattern == STAL_PATTERN_LEAK
           ? _ ("%s that it allocates is never freed, which is %s of all such bytes.")
       : self->pattern == STAL_PATTERN_IN_USE
           ? _ ("%s that it allocated was in use when the profile was taken, which is %s of the "
                "heap.")
           : _ ("It allocates %s, which is %s of all the bytes."),
       total.text, share.text);
  if (self->figure != STAL_HEAP_BYTES)
    {
      if (self->pattern == STAL_PATTERN_LEAK)
        say (sentences, _ ("Memory that is still needed when the recording ends looks the same."));
      return;
    }
  if (count > 0)
    say (sentences,
         ngettext ("It makes %s allocation (%s of all), of %s on average.",
                   "It makes %s allocations (%s of all), of %s on average.", count),
         stal_format_count (count).text,
         stal_format_percent ((double) count, (double) report->heap[STAL_HEAP_COUNT]).text,
         stal_hotspots_format (report, self->total / count).text);
  if (self->pattern == STAL_PATTERN_GROWTH)
    say (sentences, self->confidence == STAL_CONFIDENCE_SUSPECTED
                        ? _ ("Its sizes climb as those of a buffer that is enlarged again and "
                             "again (inferred).")
                        : _ ("Most of the bytes go to enlarging a container."));
  else if (self->pattern == STAL_PATTERN_CHURN &&
           heap[STAL_HEAP_TEMPORARY] > count / LEAST_TOLD_SHARE)
    say (sentences, _ ("%s of them are freed at once, before anything else is allocated."),
         stal_format_percent ((double) heap[STAL_HEAP_TEMPORARY], (double) count).text);
  else if (self->pattern == STAL_PATTERN_CHURN)
    say (sentences, _ ("%s of the bytes are freed again."),
         format_share (self, self->total - heap[STAL_HEAP_LEAKED]).text);
}

GStrv
stal_hotspot_dup_evidence (const StalHotspot *self, const StalHotspots *report)
{
  GPtrArray *sentences = g_ptr_array_new ();

  if (report->sources.unit == STAL_UNIT_BYTES)
    {
      tell_heap (sentences, self, report);
      tell_calls (sentences, self, report);
    }
  else
    {
      tell_queues (sentences, self, report);
      tell_calls (sentences, self, report);
      tell_costs (sentences, self, report);
      if (is_told (self, self->destroyed))
        say (sentences, _ ("%s (%s) is its caller destroying the values that it makes (inferred)."),
             format_share (self, self->destroyed).text,
             stal_hotspots_format (report, self->destroyed).text);
      tell_own_work (sentences, self);
      if (stal_hotspots_are_exact (report))
        say (sentences, _ ("The figures come from every call, not from samples."));
      else if (self->n_samples > 0 && stal_hotspots_may_count_sleep (report))
        say (sentences,
             ngettext ("It has %s sample, which may be of a waiting thread.",
                       "It has %s samples, which may include waiting threads.", self->n_samples),
             stal_format_count (self->n_samples).text);
      else if (self->n_samples > 0 && is_told (self, self->total - self->waited))
        say (sentences, ngettext ("It has %s sample.", "It has %s samples.", self->n_samples),
             stal_format_count (self->n_samples).text);
    }
  g_ptr_array_add (sentences, NULL);
  return (GStrv) g_ptr_array_free (sentences, FALSE);
}

gboolean
stal_hotspot_is_charged_as_holder (const StalHotspot *self, const StalHotspots *report)
{
  StalFunctionId entry = self->entries[STAL_COST_LOCK_WAIT];

  return report->sources.work == STAL_NONE && entry != STAL_NONE &&
         strcasestr (stal_trace_get_function (report->trace, entry)->name, "unlock");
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
  gboolean is_path = report->basis == STAL_BASIS_CRITICAL_PATH;
  if (self->takes_turns && gain <= LARGEST_TOLD_GAIN)
    return g_strdup_printf (_ ("Running the queued calls at once gains at most %s by the clock. To "
                               "gain more, make each call shorter."),
                            stal_hotspot_format_gain (self, report).text);
  if (gain > LARGEST_TOLD_GAIN)
    return g_strdup (is_path ? _ ("This part is nearly all of the critical path, so whatever is "
                                  "saved here is saved by the clock.")
                             : _ ("This part is nearly all of the time lost, so whatever is saved "
                                  "here is saved overall."));
  double share = (double) self->fixable / (double) report->total;
  if (gain * (1 - share) > PLAIN_GAIN_FACTOR)
    return g_strdup_printf (_ ("Fixing this part gains at most %s: it is %s of the total, and some "
                               "of the rest is a wait for a core or runs beside the program."),
                            stal_hotspot_format_gain (self, report).text,
                            stal_format_percent (share, 1).text);
  return g_strdup_printf (
      is_path ? _ ("Fixing this part gains at most %s by the clock: it is %s of the critical path.")
              : _ ("Fixing this part gains at most %s: it is %s of the selection’s time lost."),
      stal_hotspot_format_gain (self, report).text,
      stal_format_percent ((double) self->fixable, (double) report->total).text);
}

char *
stal_hot_line_dup_title (const StalHotLine *self, const StalHotspot *hotspot,
                         const StalTrace *trace)
{
  g_autofree char *place = stal_source_line_dup_label (stal_hot_line_get_place (self, trace));
  const char *name = stal_trace_get_function (trace, self->function)->short_name;
  StalFigure share = stal_format_percent (self->share, 1);
  /* Translators: a file and line, a percentage and a function. */
  g_autofree char *title =
      self->kind == STAL_LINE_CALLER
          ? g_strdup_printf (_ ("%s (%s), in its caller %s"), place, share.text, name)
      : self->kind == STAL_LINE_QUEUE ? g_strdup_printf (_ ("%s, where its calls queue"), place)
      : self->kind == STAL_LINE_LOAD
          ? g_strdup_printf (_ ("%s, whose data the samples wait for"), place)
      : self->function != hotspot->function
          ? g_strdup_printf (_ ("%s (%s), in %s"), place, share.text, name)
          : g_strdup_printf ("%s (%s)", place, share.text);

  return stal_text_dup_printable (title);
}

char *
stal_source_line_dup_quote (StalSourceLine line, const char *const *folders, const char *recording)
{
  /* A trace may name any file, and a report gets passed on, so only program text is quoted. */
  if (stal_path_find_language (line.path) == STAL_LANGUAGE_UNKNOWN &&
      !g_str_has_suffix (line.path, ".h"))
    return NULL;
  g_autofree char *path = stal_source_find (line.path, folders, recording, NULL);
  g_autoptr (StalSourceText) text = path ? stal_source_text_read (path, NULL) : NULL;

  if (!text || line.number == 0 || line.number > text->ends.len)
    return NULL;
  g_autofree char *quote = g_strchug (stal_source_text_dup_line (text, line.number - 1));
  if (stal_source_is_newer (path, recording))
    return g_strdup_printf (_ ("(may have moved since the recording) %s"), quote);
  return g_steal_pointer (&quote);
}

char *
stal_leak_dup_sentence (const StalLeak *self, const StalTrace *trace)
{
  StalFigure count = stal_format_count ((gint64) self->n_tasks);

  if (self->function == STAL_NONE)
    return g_strdup_printf (
        ngettext ("%s task has leaked.", "%s tasks have leaked.", self->n_tasks), count.text);
  g_autoptr (GString) where = g_string_new (NULL);
  stal_text_append_printable (where, stal_trace_get_function (trace, self->function)->short_name);
  if (self->line != STAL_NONE)
    {
      g_autofree char *place = stal_line_dup_label (trace, self->line);
      g_string_append (where, " (");
      stal_text_append_printable (where, place);
      g_string_append_c (where, ')');
    }
  return g_strdup_printf (
      ngettext ("%s task has leaked in %s.", "%s tasks have leaked in %s.", self->n_tasks),
      count.text, where->str);
}
