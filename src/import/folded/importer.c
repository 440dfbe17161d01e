#include "import/folded/importer.h"

#include "base/i18n.h"
#include "import/folded/line.h"
#include "import/folded/sniff.h"
#include "import/functions.h"

/* A line whose callers are known. Its leaf may still end in the first of two counts. */
typedef struct
{
  StalStackId callers;
  StalStringId leaf;
  StalFoldedCount count;
  guint64 line;
} Row;

typedef struct
{
  StalImport *import;
  StalThreadId thread;
  STAL_ARRAY (Row) undecided; /* the rows so far, while all of them end in two numbers */
  guint64 n_rows;
  guint64 n_pairs;           /* rows that end in two numbers */
  guint64 first_single_line; /* the first that does not, or 0 */
} Reader;

static StalStringId
intern (Reader *self, StalTextSpan text)
{
  return stal_string_pool_add (self->import->strings, text.start, (gssize) stal_span_length (text));
}

static StalTextSpan
get_text (const Reader *self, StalStringId id)
{
  const char *text = stal_string_pool_get (self->import->strings, id);

  return (StalTextSpan){ text, text + strlen (text) };
}

static gboolean
ends_in_number (StalTextSpan text)
{
  StalFoldedCount count;

  return stal_folded_take_count (&text, &count);
}

/* A suffix stays in the name, so that it survives being written as folded stacks again. */
static StalStackId
push_frame (Reader *self, StalStackId callers, StalTextSpan name)
{
  StalImport *import = self->import;
  StalLibraryId binary = STAL_NONE;
  StalTextSpan bare = name;

  if (stal_span_is_empty (name))
    return callers;
  if (stal_span_strip_suffix (&bare, "_[k]"))
    binary = stal_import_binary (import, stal_string_pool_add (import->strings, "[kernel]", -1));
  else if (stal_span_strip_suffix (&bare, "_[j]"))
    binary = stal_import_binary (import, stal_string_pool_add (import->strings, "[JIT]", -1));
  return stal_stacks_intern (
      stal_builder_get_stacks (import->builder), callers,
      stal_import_function (import, intern (self, name), binary,
                            stal_span_equals (name, "[unknown]") ? STAL_FUNCTION_UNNAMED : 0));
}

static StalMeasureId
get_measure (Reader *self, const char *name)
{
  return stal_builder_intern_measure (self->import->builder, name, STAL_UNIT_COUNT,
                                      STAL_MEASURE_EVENT);
}

/* @count in the scale of @measure, which changes at the first fraction; 0 if it does not fit. */
static gint64
weigh (Reader *self, StalMeasureId measure, StalFoldedCount count, guint64 line)
{
  StalImport *import = self->import;
  gint64 weight;

  if (count.is_rounded)
    stal_diagnostics_count (import->diagnostics, _ ("Counts were rounded to three decimals"),
                            STAL_PLACE_LINE, line);
  if (!count.overflows &&
      (count.thousandths == 0 || stal_builder_allow_fractions (import->builder, measure)) &&
      !__builtin_mul_overflow (count.whole,
                               stal_builder_peek (import->builder)->measures.data[measure].scale,
                               &weight) &&
      !__builtin_add_overflow (weight, count.thousandths, &weight))
    return weight;
  stal_diagnostics_count (import->diagnostics,
                          _ ("Counts that do not fit in 64 bits with the others were skipped"),
                          STAL_PLACE_LINE, line);
  return 0;
}

static StalSample
make_sample (Reader *self, StalStackId callers, StalTextSpan leaf)
{
  return (StalSample){ self->thread, STAL_NO_TIME, push_frame (self, callers, leaf),
                       .line = STAL_NONE };
}

static void
add_single (Reader *self, const Row *row)
{
  StalMeasureId measure = get_measure (self, "count");
  gint64 weight = weigh (self, measure, row->count, row->line);
  StalSample sample = make_sample (self, row->callers, get_text (self, row->leaf));

  if (weight != 0)
    stal_builder_add_sample (self->import->builder, &sample, measure, weight);
}

static void
add_undecided_as_single (Reader *self)
{
  STAL_ARRAY_FOREACH (row, &self->undecided)
    add_single (self, row);
  stal_array_clear (&self->undecided);
}

static void
add_undecided_as_pairs (Reader *self)
{
  StalBuilder *builder = self->import->builder;
  StalMeasureId before = get_measure (self, "before");
  StalMeasureId after = get_measure (self, "after");

  stal_builder_set_differential (builder, before, after);
  STAL_ARRAY_FOREACH (row, &self->undecided)
    {
      StalTextSpan leaf = get_text (self, row->leaf);
      StalFoldedCount first = { 0 };
      stal_folded_take_count (&leaf, &first);
      StalSample sample = make_sample (self, row->callers, leaf);
      gint64 old_weight = weigh (self, before, first, row->line);
      gint64 new_weight = weigh (self, after, row->count, row->line);
      if (old_weight != 0)
        stal_builder_add_sample (builder, &sample, before, old_weight);
      if (old_weight != 0 && new_weight != 0)
        stal_builder_add_sample_weight (builder, &sample, after, new_weight);
      else if (new_weight != 0)
        stal_builder_add_sample (builder, &sample, after, new_weight);
    }
}

static void
read_line (Reader *self, StalTextSpan text, guint64 line)
{
  Row row = { STAL_STACK_ROOT, .line = line };

  /* Among line feeds, lines joined by bare carriage returns would pass for one deep stack. */
  if (memchr (text.start, '\r', stal_span_length (text)) ||
      !stal_folded_take_count (&text, &row.count))
    {
      stal_diagnostics_count (
          self->import->diagnostics,
          _ ("Lines that are not a stack and a count such as 12 or 1.5 were skipped"),
          STAL_PLACE_LINE, line);
      return;
    }
  for (StalTextSpan caller; stal_folded_take_caller (&text, &caller);)
    row.callers = push_frame (self, row.callers, caller);
  text = stal_span_trim (text);
  row.leaf = intern (self, text);
  self->n_rows++;
  if (ends_in_number (text))
    self->n_pairs++;
  else if (!self->first_single_line)
    {
      self->first_single_line = line;
      add_undecided_as_single (self);
    }
  if (self->first_single_line)
    add_single (self, &row);
  else
    stal_array_push (&self->undecided, row);
}

/* How many undecided leaves are also callers, whose names are certain; @shortened, without their
 * number. Only callers have been made functions so far. */
static gsize
count_known_leaves (Reader *self, gboolean shortened)
{
  gsize known = 0;

  STAL_ARRAY_FOREACH (row, &self->undecided)
    {
      StalTextSpan leaf = get_text (self, row->leaf);
      StalFoldedCount count;
      if (shortened)
        stal_folded_take_count (&leaf, &count);
      known += stal_builder_find_function (self->import->builder, intern (self, leaf), STAL_NONE) !=
               STAL_NONE;
    }
  return known;
}

/* Every row ends in two numbers: a differential file, unless the names show otherwise. */
static void
decide (Reader *self)
{
  gsize as_pairs = count_known_leaves (self, TRUE);
  gsize as_names = count_known_leaves (self, FALSE);

  if (as_names > as_pairs)
    {
      stal_diagnostics_warn (self->import->diagnostics,
                             _ ("Every line ends in two numbers. The first was read as part of the "
                                "name, because callers have such names too."));
      add_undecided_as_single (self);
      return;
    }
  if (as_pairs == as_names)
    stal_diagnostics_warn (
        self->import->diagnostics,
        _ ("Every line ends in two numbers, which were read as counts before and after. If the "
           "first is part of the name, add the line “none 0” to the file."));
  add_undecided_as_pairs (self);
}

static gboolean
load (StalImport *import, StalSource *source, GError **error)
{
  StalProcessId process = stal_builder_intern_process (import->builder, STAL_NO_NUMBER);
  Reader self = { import, stal_builder_intern_thread (import->builder, process, STAL_NO_NUMBER) };
  StalLineScanner lines = { source };

  stal_builder_mark_records (import->builder);

  for (StalTextSpan line; stal_line_scanner_next (&lines, &line);)
    {
      line = stal_span_trim (line);
      /* Where the input broke off, the count may lack digits. */
      if (stal_folded_is_content (line) && !(lines.unterminated && stal_source_get_error (source)))
        read_line (&self, line, lines.number);
    }
  if (self.undecided.len > 0)
    decide (&self);
  else if (self.n_pairs > self.n_rows / 2)
    stal_diagnostics_warn (
        import->diagnostics,
        _ ("Most lines end in two numbers, but line %s does not, so the first was read as part of "
           "the name. If this is a differential file, mend that line."),
        stal_format_count ((gint64) self.first_single_line).text);
  const StalTrace *trace = stal_builder_peek (import->builder);
  StalMeasureId count = stal_trace_find_measure (trace, "count");
  if (count != STAL_NONE)
    stal_builder_set_measure_meaning (import->builder, count, STAL_MEANS_PRESENCE,
                                      trace->measures.data[count].scale);
  stal_array_clear (&self.undecided);
  return TRUE;
}

const StalImporter stal_folded_importer = { "folded", stal_folded_sniff, load };
