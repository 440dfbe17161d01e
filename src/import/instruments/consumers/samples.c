/* The tables of the Time Profiler, CPU Profiler and CPU Counters instruments. */
#include "import/instruments/consumers/consumers.h"

#include "base/i18n.h"
#include "import/instruments/tables/model-ids.h"

#define RAW_SCHEMA "time-sample"
/* The sample-type of the snapshot taken of every thread when recording starts: no timer fired. */
#define STACKSHOT 3
/* Far more than any processor counts at once. */
#define MAX_COUNTERS 64

static const char *const schemas[] = { "time-profile", "cpu-profile", "counters-profile",
                                       RAW_SCHEMA, NULL };

typedef struct
{
  StalInstruments *recording;
  StalBuilder *builder;
  StalValues *values;
  const StalStoredTable *table;
  gboolean is_raw;
  struct
  {
    guint32 time, thread, process, core, state, weight, stack, kernel_stack, counters, sample_type;
  } columns;

  /* The first usable row settles these. */
  StalType weight_type;
  StalMeasureId measure;
  StalIds counter_measures;

  StalIntMap measures_by_state;
  StalNumbers counts; /* scratch for one row */
} Reader;

/* Instruments' aliases, then Apple's names, then Intel's. */
static StalMeaning
find_counter_meaning (const char *name)
{
  static const struct
  {
    StalMeaning meaning;
    const char *names[6];
  } counters[] = {
    { STAL_MEANS_CYCLES,
      { "Cycles", "CORE_ACTIVE_CYCLE", "FIXED_CYCLES", "CPU_CLK_UNHALTED.THREAD",
        "CPU_CLK_UNHALTED.THREAD_P" } },
    { STAL_MEANS_INSTRUCTIONS,
      { "Instructions", "INST_ALL", "FIXED_INSTRUCTIONS", "INST_RETIRED.ANY",
        "INST_RETIRED.ANY_P" } },
    { STAL_MEANS_CACHE_REFERENCES, { "LONGEST_LAT_CACHE.REFERENCE" } },
    { STAL_MEANS_CACHE_MISSES, { "LONGEST_LAT_CACHE.MISS" } },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (counters); i++)
    if (g_strv_contains (counters[i].names, name))
      return counters[i].meaning;
  return STAL_MEANS_NOTHING;
}

/* Two tables, or a trigger and a counter, may measure the same thing, and must not be added up. */
static StalMeasureId
add_measure (Reader *self, const char *name, StalUnit unit, StalMeasureKind kind)
{
  g_autofree char *unique = g_strdup (name);

  for (guint n = 2;
       stal_trace_find_measure (stal_builder_peek (self->builder), unique) != STAL_NONE; n++)
    {
      g_free (unique);
      unique = g_strdup_printf ("%s-%u", name, n);
    }
  StalMeasureId measure = stal_builder_intern_measure (self->builder, unique, unit, kind);
  if (find_counter_meaning (name) != STAL_MEANS_NOTHING)
    stal_builder_set_measure_meaning (self->builder, measure, find_counter_meaning (name), 0);
  return measure;
}

/* The events that a setting of the table names, each in quotes or each a word. */
static GPtrArray *
list_events (Reader *self, const char *setting)
{
  const char *text = stal_toc_get_setting (&self->recording->toc, self->table, setting);
  GPtrArray *names = g_ptr_array_new_with_free_func (g_free);

  if (!text)
    return names;
  g_auto (GStrv) pieces = g_strsplit (text, strchr (text, '"') ? "\"" : " ", -1);
  for (char **piece = pieces; *piece; piece++)
    if (*g_strstrip (*piece))
      g_ptr_array_add (names, g_strdup (*piece));
  return names;
}

static StalMeasureId
add_weight_measure (Reader *self)
{
  if (self->is_raw)
    return add_measure (self, "samples", STAL_UNIT_SAMPLES, STAL_MEASURE_EVENT);
  if (self->weight_type == STAL_TYPE_WEIGHT)
    return add_measure (self, "cpu-time", STAL_UNIT_NANOSECONDS, STAL_MEASURE_CPU_TIME);
  if (self->weight_type == STAL_TYPE_CYCLE_WEIGHT)
    return add_measure (self, "cycles", STAL_UNIT_CYCLES, STAL_MEASURE_CYCLES);

  g_autoptr (GPtrArray) names = list_events (self, "pmi-event");
  return add_measure (self, names->len == 1 ? names->pdata[0] : "trigger-event", STAL_UNIT_COUNT,
                      STAL_MEASURE_EVENT);
}

static void
add_counter_measures (Reader *self)
{
  g_autoptr (GPtrArray) names = list_events (self, "pmc-events");

  if (names->len > 0 && names->len != self->counts.len)
    stal_diagnostics_warn_harmless (
        self->recording->import->diagnostics,
        _ ("The table of contents names a different number of counters (%u) than the samples hold "
           "(%u), so they are only numbered. Check that both files come from one recording."),
        names->len, (guint) self->counts.len);
  for (guint i = 0; i < self->counts.len; i++)
    {
      g_autofree char *numbered = g_strdup_printf ("counter-%u", i + 1);
      stal_array_push (&self->counter_measures,
                       add_measure (self,
                                    names->len == self->counts.len ? names->pdata[i] : numbered,
                                    STAL_UNIT_COUNT, STAL_MEASURE_EVENT));
    }
}

static void
count_damage (Reader *self, const char *what)
{
  stal_diagnostics_count (self->recording->import->diagnostics, what, STAL_PLACE_NONE, 0);
}

static void
read_counters (Reader *self, const StalSample *sample, StalValueId cell)
{
  self->counts.len = 0;
  gboolean usable = stal_values_get_numbers (self->values, cell, &self->counts) &&
                    self->counts.len <= MAX_COUNTERS;

  if (usable && self->counts.len == 0)
    return;
  STAL_ARRAY_FOREACH (count, &self->counts)
    usable &= *count >= 0;
  if (usable && self->counter_measures.len == 0)
    add_counter_measures (self);
  if (!usable || self->counts.len != self->counter_measures.len)
    {
      count_damage (self, self->counts.len > MAX_COUNTERS
                              ? _ ("Lists of more counters than the limit of 64 were left out")
                              : _ ("Counter values that could not be read were left out"));
      return;
    }
  for (gsize i = 0; i < self->counts.len; i++)
    stal_builder_add_sample_weight (self->builder, sample, self->counter_measures.data[i],
                                    self->counts.data[i]);
}

/* The raw table has the kernel's frames apart. They were called from the user's. */
static StalBacktraceId
read_backtrace (Reader *self, gsize row)
{
  const StalTrace *trace = stal_builder_peek (self->builder);
  StalBacktraceId user = stal_values_get_backtrace (
      self->values, stal_stored_table_get_cell (self->table, row, self->columns.stack));
  StalBacktraceId kernel = stal_values_get_backtrace (
      self->values, stal_stored_table_get_cell (self->table, row, self->columns.kernel_stack));

  if (kernel == STAL_BACKTRACE_EMPTY)
    return user;
  g_auto (StalIds) path = stal_trace_dup_locations (trace, kernel);
  StalBacktrace whole = trace->backtraces.entries.data[user];
  STAL_ARRAY_FOREACH (location, &path)
    whole = stal_builder_add_call (self->builder, whole, *location);
  return stal_backtraces_intern (stal_builder_get_backtraces (self->builder), whole);
}

static gboolean
read_weight (Reader *self, StalValueId cell, gint64 *weight)
{
  StalType type = stal_values_get_type (self->values, cell);

  *weight = 1;
  if (!self->is_raw && !stal_values_get_number (self->values, cell, weight))
    return FALSE;
  if (self->measure == STAL_NONE)
    {
      self->weight_type = type;
      self->measure = add_weight_measure (self);
    }
  return type == self->weight_type;
}

/* A time profile that records waiting threads has samples that are no CPU time. */
static StalMeasureId
choose_measure (Reader *self, guint8 state)
{
  if (self->is_raw || self->weight_type != STAL_TYPE_WEIGHT)
    return self->measure;
  StalMeasureId measure = stal_int_map_get (&self->measures_by_state, state);

  if (measure == STAL_NONE)
    {
      measure = stal_instruments_intern_waiting_measure (
          self->recording, stal_builder_peek (self->builder)->state_names.data[state]);
      measure = measure == STAL_NONE ? self->measure : measure;
      stal_int_map_set (&self->measures_by_state, state, measure);
    }
  return measure;
}

static void
read_row (Reader *self, gsize row)
{
  const StalStoredTable *table = self->table;
  StalValues *values = self->values;
  StalSample sample = { 0 };
  gint64 sample_type, weight;

  if (stal_values_get_number (values,
                              stal_stored_table_get_cell (table, row, self->columns.sample_type),
                              &sample_type) &&
      sample_type == STACKSHOT)
    return;
  if (!stal_values_get_number (values, stal_stored_table_get_cell (table, row, self->columns.time),
                               &sample.time) ||
      !read_weight (self, stal_stored_table_get_cell (table, row, self->columns.weight), &weight))
    {
      count_damage (self, _ ("Samples without a readable time and weight were skipped"));
      return;
    }

  sample.backtrace = read_backtrace (self, row);
  sample.core =
      stal_values_get_core (values, stal_stored_table_get_cell (table, row, self->columns.core));
  StalStringId state =
      stal_values_get_text (values, stal_stored_table_get_cell (table, row, self->columns.state));
  sample.thread =
      stal_values_get_thread (values, stal_stored_table_get_cell (table, row, self->columns.thread),
                              stal_stored_table_get_cell (table, row, self->columns.process));
  sample.state = state == STAL_STRING_EMPTY ? STAL_STATE_UNKNOWN
                                            : stal_builder_intern_state (self->builder, state);
  stal_builder_add_sample (self->builder, &sample, choose_measure (self, sample.state), weight);

  StalValueId counters = stal_stored_table_get_cell (table, row, self->columns.counters);
  if (counters != STAL_NONE)
    read_counters (self, &sample, counters);
}

static gboolean
read_table (StalInstruments *recording, const StalStoredTable *table, GError **error)
{
  gboolean is_raw = g_str_equal (table->schema, RAW_SCHEMA);
  gboolean going = TRUE;
  Reader self = {
    .recording = recording, .builder = recording->import->builder, .values = &recording->values,
    .table = table, .is_raw = is_raw, .measure = STAL_NONE,
    .columns = {
      .time = stal_stored_table_find_column (table, "time"),
      .thread = stal_stored_table_find_column (table, "thread"),
      .process = stal_stored_table_find_column (table, "process"),
      .core = stal_stored_table_find_column (table, is_raw ? "core-index" : "core"),
      .state = stal_stored_table_find_column (table, "thread-state"),
      .weight = stal_stored_table_find_column (table, "weight"),
      .stack = stal_stored_table_find_column (table, is_raw ? "cp-user-callstack" : "stack"),
      .kernel_stack = stal_stored_table_find_column (table, "cp-kernel-callstack"),
      .counters = stal_stored_table_find_column (table, "counters-array"),
      .sample_type = stal_stored_table_find_column (table, "sample-type"),
    },
  };

  if (self.columns.stack == STAL_NONE || self.columns.thread == STAL_NONE)
    stal_diagnostics_warn (recording->import->diagnostics,
                           _ ("The “%s” table lacks its column of stacks or of threads."),
                           table->schema);
  for (gsize row = 0; going && row < table->n_rows; row++)
    {
      read_row (&self, row);
      going = stal_progress_check_step (recording->import->progress, row, error);
    }
  stal_array_clear (&self.counter_measures);
  stal_array_clear (&self.counts);
  stal_int_map_clear (&self.measures_by_state);
  return going;
}

static gboolean
consume (StalInstruments *recording, GError **error)
{
  gboolean has_profile = FALSE;

  for (const char *const *schema = schemas; *schema; schema++)
    {
      /* The profiles are made from the raw table, so it would repeat them, without their symbols.
       */
      if (has_profile && g_str_equal (*schema, RAW_SCHEMA))
        break;
      const StalStoredTable *table = stal_instruments_choose_table (recording, *schema);
      if (table && !read_table (recording, table, error))
        return FALSE;
      has_profile |= table != NULL;
    }
  return TRUE;
}

const StalConsumer stal_samples_consumer = { schemas, consume };
