#include "view/hotspot-wording.h"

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
  if (report->sources.unit == STAL_UNIT_BYTES)
    return 0;
  return self->fixable < report->total
             ? (double) report->total / (double) (report->total - self->fixable)
             : INFINITY;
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
