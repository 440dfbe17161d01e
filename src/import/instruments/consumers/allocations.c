/* Allocations and leaks as samples, weighed in bytes and in number. */
#include "import/instruments/consumers/consumers.h"

#include "base/i18n.h"
#include "import/instruments/tables/model-ids.h"
#include "import/instruments/tables/rows.h"

typedef struct
{
  const char *schema; /* also the measure that counts */
  const char *bytes_measure;
  const char *caller_column;
  const char *type_column;
  StalMeaning bytes_meaning;
  StalMeaning count_meaning;
} Kind;

/* Allocations have times and so come first: they decide whether leaks join a timeline. */
static const Kind kinds[] = {
  { "allocations", "allocated-bytes", "responsible-caller", "category", STAL_MEANS_ALLOCATED,
    STAL_MEANS_ALLOCATIONS },
  { "leaks", "leaked-bytes", "responsible-frame", "leaked-object", STAL_MEANS_LEAKED,
    STAL_MEANS_NOTHING },
};

typedef struct
{
  StalValues *values;
  StalBuilder *builder;
  const Kind *kind;
  gboolean has_timeline;
  StalIntMap threads;  /* those that other tables name, by number */
  StalIntMap binaries; /* StalValues, by name */
} Reader;

static void
note (const Reader *self, const char *what)
{
  stal_diagnostics_count_harmless (self->values->import->diagnostics, what, STAL_PLACE_NONE, 0);
}

static void
remember_binary (Reader *self, StalStringId name, StalLibraryId library)
{
  stal_int_map_set (&self->binaries, name,
                    stal_values_add_code (self->values, STAL_TYPE_BINARY,
                                          (StalCode){ stal_builder_intern_mapping (
                                              self->builder, library, STAL_STRING_EMPTY, 0) }));
}

static StalBacktraceId
get_backtrace (Reader *self, const StalRow *row)
{
  StalBacktraceId backtrace =
      stal_values_get_backtrace (self->values, stal_row_get_cell (row, "backtrace"));
  StalCode code;

  if (backtrace != STAL_BACKTRACE_EMPTY)
    return backtrace;
  const char *caller = stal_row_peek_text (row, self->kind->caller_column);
  /* Such as "<Call stack limit reached>". */
  if (!*caller || (*caller == '<' && g_str_has_suffix (caller, ">")))
    return STAL_BACKTRACE_EMPTY;

  StalStringId library = stal_row_get_text (row, "responsible-library");
  if (library != STAL_STRING_EMPTY && stal_int_map_get (&self->binaries, library) == STAL_NONE)
    remember_binary (self, library,
                     stal_builder_intern_binary (self->builder, library, STAL_STRING_EMPTY));
  StalValueId frame = stal_values_add_frame (
      self->values, caller, 0, FALSE, stal_int_map_get (&self->binaries, library), STAL_NONE);
  if (!stal_values_get_code (self->values, frame, &code))
    return STAL_BACKTRACE_EMPTY;
  note (self, _ ("Rows without a backtrace show only their responsible frame, not its callers"));
  return stal_builder_intern_backtrace (self->builder, &code.id, 1);
}

static StalThreadId
get_thread (const Reader *self, const StalRow *row)
{
  gint64 tid;

  if (!stal_row_get_number (row, "thread-id", &tid) || tid == 0)
    tid = STAL_NO_NUMBER;
  StalThreadId thread = tid == STAL_NO_NUMBER ? STAL_NONE : stal_int_map_get (&self->threads, tid);
  return thread != STAL_NONE
             ? thread
             : stal_builder_intern_thread (
                   self->builder, stal_builder_intern_process (self->builder, STAL_NO_NUMBER), tid);
}

static StalMeasureId
intern_measure (const Reader *self, const char *name, StalUnit unit, StalMeaning meaning)
{
  StalMeasureId id = stal_builder_intern_measure (self->builder, name, unit, STAL_MEASURE_LISTED);

  stal_builder_set_measure_meaning (self->builder, id, meaning, 0);
  return id;
}

static void
add_row (Reader *self, const StalRow *row)
{
  gint64 size, number = 1;

  if (!stal_row_get_number (row, "size", &size))
    {
      stal_diagnostics_count (self->values->import->diagnostics,
                              _ ("Rows without a size in bytes were left out of the call tree"),
                              STAL_PLACE_NONE, 0);
      return;
    }
  stal_row_get_number (row, "count", &number);

  StalSample sample = { get_thread (self, row), STAL_NO_TIME,
                        .backtrace = get_backtrace (self, row),
                        .size_class = stal_size_get_class (size / MAX (number, 1)),
                        .type = stal_row_get_text (row, self->kind->type_column) };
  /* One sample without a time would take the timeline from all the others. */
  if (self->has_timeline && !stal_row_get_number (row, "timestamp", &sample.time))
    {
      sample.time = 0;
      note (self,
            _ ("Leaks and allocations without a time were placed at the start of the timeline"));
    }
  stal_builder_add_sample (
      self->builder, &sample,
      intern_measure (self, self->kind->bytes_measure, STAL_UNIT_BYTES, self->kind->bytes_meaning),
      size);
  stal_builder_add_sample_weight (
      self->builder, &sample,
      intern_measure (self, self->kind->schema, STAL_UNIT_COUNT, self->kind->count_meaning),
      number);
  if (g_str_equal (stal_row_peek_text (row, "live"), "true"))
    stal_builder_add_sample_weight (
        self->builder, &sample,
        intern_measure (self, "live-bytes", STAL_UNIT_BYTES, STAL_MEANS_LEAKED), size);
}

static gboolean
add_table (Reader *self, StalInstruments *recording, const StalStoredTable *table, GError **error)
{
  const StalTrace *trace = stal_builder_peek (self->builder);
  StalRow row = { recording, table };
  gsize n_rows = table->keeps_rows ? MIN (table->n_rows, G_MAXUINT32) : 0;
  gint64 time;

  for (StalThreadId id = 0; id < trace->threads.len; id++)
    stal_int_map_set (&self->threads, trace->threads.data[id].tid, id);
  for (StalLibraryId id = 0; id < trace->libraries.len; id++)
    if (*trace->libraries.data[id].name)
      remember_binary (self, stal_import_intern (recording->import, trace->libraries.data[id].name),
                       id);
  self->has_timeline = stal_builder_has_covered_time (self->builder);
  for (; !self->has_timeline && row.index < n_rows; row.index++)
    self->has_timeline = stal_row_get_number (&row, "timestamp", &time);
  for (row.index = 0; row.index < n_rows; row.index++)
    {
      if (!stal_progress_check (recording->import->progress, error))
        return FALSE;
      add_row (self, &row);
    }
  return TRUE;
}

static gboolean
consume (StalInstruments *recording, GError **error)
{
  Reader self = { &recording->values, recording->import->builder };
  gboolean is_running = TRUE;

  for (self.kind = kinds; is_running && self.kind < kinds + G_N_ELEMENTS (kinds); self.kind++)
    {
      const StalStoredTable *table = stal_instruments_choose_table (recording, self.kind->schema);
      is_running = !table || add_table (&self, recording, table, error);
    }
  /* What Leaks found says more than what was merely alive at the end. */
  if (stal_builder_has_measure (self.builder, "leaked-bytes") &&
      stal_builder_has_measure (self.builder, "live-bytes"))
    intern_measure (&self, "live-bytes", STAL_UNIT_BYTES, STAL_MEANS_NOTHING);
  stal_int_map_clear (&self.threads);
  stal_int_map_clear (&self.binaries);
  return is_running;
}

const StalConsumer stal_allocations_consumer = {
  (const char *const[]){ "allocations", "leaks", NULL }, consume
};
