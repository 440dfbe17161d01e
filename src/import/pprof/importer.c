/* pprof's protobuf profiles; see docs/formats/pprof.md. */
#include "base/error.h"
#include "base/i18n.h"
#include "import/formats.h"
#include "import/pprof/code.h"
#include "import/pprof/message.h"

/* The labels of a sample that say whose it is, and how large its blocks are. The format defines
 * none, so these are customs. */

typedef struct
{
  gint64 number; /* or STAL_NO_NUMBER */
  StalStringId name;
} PprofIdentity;

typedef struct
{
  PprofIdentity process;
  PprofIdentity thread;
} PprofOwner;

#define STAL_PPROF_NO_OWNER ((PprofOwner){ { STAL_NO_NUMBER }, { STAL_NO_NUMBER } })

/* Any number of samples can share one text, so a long one is not read as a number. */
#define MAX_DIGITS 32

enum
{
  LABEL_KEY = 1,
  LABEL_TEXT,
  LABEL_NUMBER
};

/* Whether @key is @stem, alone or followed by "id" or "name" after any one separator. */
static gboolean
is_about (const char *key, const char *stem)
{
  if (g_ascii_strncasecmp (key, stem, strlen (stem)) != 0)
    return FALSE;
  key += strlen (stem);
  key += *key && strchr (" _.-", *key);
  return !*key || g_ascii_strcasecmp (key, "id") == 0 || g_ascii_strcasecmp (key, "name") == 0;
}

static void
pprof_read_label (StalPprofMessage *message, StalByteReader label, PprofOwner *owner,
                  guint8 *size_class)
{
  guint64 values[LABEL_NUMBER + 1];
  PprofIdentity *identity;

  stal_pprof_read_numbers (message, label, values, G_N_ELEMENTS (values));
  const char *key = stal_pprof_get_text (message, values[LABEL_KEY]);
  if (g_str_equal (key, "bytes") && (gint64) values[LABEL_NUMBER] > 0)
    *size_class = stal_size_get_class ((gint64) values[LABEL_NUMBER]);
  if (g_str_equal (key, "tid") || is_about (key, "thread"))
    identity = &owner->thread;
  else if (g_str_equal (key, "pid") || is_about (key, "process"))
    identity = &owner->process;
  else
    return;

  const char *text = stal_pprof_get_text (message, values[LABEL_TEXT]);
  guint64 number = values[LABEL_NUMBER];
  if (*text && !(g_ascii_isdigit (*text) && strnlen (text, MAX_DIGITS) < MAX_DIGITS &&
                 g_ascii_string_to_unsigned (text, 10, 0, G_MAXINT64, &number, NULL)))
    identity->name = stal_pprof_get_string (message, values[LABEL_TEXT]);
  else if (number > 0 && number <= G_MAXINT64)
    identity->number = (gint64) number;
}

/* Threads and processes that have only a name are told apart by a negative number. */
static gint64
get_number (PprofIdentity identity)
{
  return identity.number == STAL_NO_NUMBER && identity.name != STAL_STRING_EMPTY
             ? -2 - (gint64) identity.name
             : identity.number;
}

static StalThreadId
pprof_intern_thread (StalBuilder *builder, const PprofOwner *owner)
{
  StalProcessId process = stal_builder_intern_process (builder, get_number (owner->process));
  StalThreadId thread = stal_builder_intern_thread (builder, process, get_number (owner->thread));

  if (owner->process.name != STAL_STRING_EMPTY)
    stal_builder_set_process_name (builder, process, owner->process.name);
  if (owner->thread.name != STAL_STRING_EMPTY)
    stal_builder_set_thread_name (builder, thread, owner->thread.name);
  return thread;
}

/* The sample types of a profile as measures, and what they mean. */

/* Where one of the values of each record goes. */
typedef struct
{
  StalMeasureId measure;
  gint64 factor; /* to the measure's unit */
} PprofColumn;

typedef STAL_ARRAY (PprofColumn) PprofColumns;

#define MAX_TYPES 1000
#define SECOND G_GINT64_CONSTANT (1000000000)
#define KIB G_GINT64_CONSTANT (1024)

enum
{
  TYPE_NAME = 1,
  TYPE_UNIT
};

typedef struct
{
  const char *names[3];
  StalUnit unit;
  gint64 factor;
} Unit;

/* To pprof, a kilobyte is 1,024 bytes. */
static const Unit units[] = {
  { { "nanosecond", "ns" }, STAL_UNIT_NANOSECONDS, 1 },
  { { "microsecond", "us", "μs" }, STAL_UNIT_NANOSECONDS, 1000 },
  { { "millisecond", "ms" }, STAL_UNIT_NANOSECONDS, 1000000 },
  { { "second", "sec", "s" }, STAL_UNIT_NANOSECONDS, SECOND },
  { { "minute", "min" }, STAL_UNIT_NANOSECONDS, 60 * SECOND },
  { { "hour", "hr" }, STAL_UNIT_NANOSECONDS, 3600 * SECOND },
  { { "day" }, STAL_UNIT_NANOSECONDS, 86400 * SECOND },
  { { "byte", "b" }, STAL_UNIT_BYTES, 1 },
  { { "kilobyte", "kb", "kib" }, STAL_UNIT_BYTES, KIB },
  { { "megabyte", "mb", "mib" }, STAL_UNIT_BYTES, KIB << 10 },
  { { "gigabyte", "gb", "gib" }, STAL_UNIT_BYTES, KIB << 20 },
  { { "terabyte", "tb", "tib" }, STAL_UNIT_BYTES, KIB << 30 },
  { { "petabyte", "pb", "pib" }, STAL_UNIT_BYTES, KIB << 40 },
  { { "cycle", "cpu-cycle" }, STAL_UNIT_CYCLES, 1 },
  { { "sample" }, STAL_UNIT_SAMPLES, 1 },
};

/* Words match in either case, and in the singular or plural. */
static gboolean
is_word (const char *text, const char *word)
{
  gsize length = strlen (word);

  return g_ascii_strncasecmp (text, word, length) == 0 &&
         (!text[length] || g_ascii_strcasecmp (text + length, "s") == 0);
}

static Unit
find_unit (const char *name)
{
  for (gsize i = 0; i < G_N_ELEMENTS (units); i++)
    for (gsize j = 0; j < G_N_ELEMENTS (units[i].names) && units[i].names[j]; j++)
      if (is_word (name, units[i].names[j]))
        return units[i];
  return (Unit){ .unit = STAL_UNIT_COUNT, .factor = 1 };
}

/* The sampling period in the unit @measured, or 0 if the file does not say. */
static gint64
get_period (StalPprofMessage *message, StalUnit measured)
{
  guint64 values[TYPE_UNIT + 1];
  gint64 period;

  if (message->period <= 0)
    return 0;
  stal_pprof_read_numbers (message, message->period_type, values, G_N_ELEMENTS (values));
  if (values[TYPE_UNIT] >= message->string_ids.len)
    return 0;
  Unit unit = find_unit (stal_pprof_get_text (message, values[TYPE_UNIT]));
  return unit.unit == measured && !__builtin_mul_overflow (message->period, unit.factor, &period)
             ? period
             : 0;
}

/* Two types of one name in one profile, or in different units, must not be added up. */
static gboolean
is_name_taken (const StalTrace *trace, const char *name, StalUnit unit, const PprofColumns *columns)
{
  StalMeasureId id = stal_trace_find_measure (trace, name);

  STAL_ARRAY_FOREACH (column, columns)
    if (column->measure == id)
      return TRUE;
  return id != STAL_NONE && trace->measures.data[id].unit != unit;
}

static void
add_column (StalPprofMessage *message, PprofColumns *columns, const char *type,
            const char *unit_name)
{
  StalBuilder *builder = message->import->builder;
  const StalTrace *trace = stal_builder_peek (builder);
  Unit unit = find_unit (unit_name);
  StalUnit counted = find_unit (type).unit;
  gboolean is_cpu = g_ascii_strcasecmp (type, "cpu") == 0 || g_str_equal (type, "cpu_samples") ||
                    g_str_equal (type, "cpu-samples");
  StalMeasureKind kind = STAL_MEASURE_EVENT;
  const char *stem = *type ? type : "value";
  g_autofree char *name = g_strdup (stem);

  /* A time type whose unit is a count holds numbers of samples. */
  if (is_cpu || g_str_equal (type, "wall"))
    counted = STAL_UNIT_SAMPLES;
  if (unit.unit == STAL_UNIT_COUNT && (counted == STAL_UNIT_SAMPLES || counted == STAL_UNIT_CYCLES))
    unit.unit = counted;
  if (unit.unit == STAL_UNIT_CYCLES)
    kind = STAL_MEASURE_CYCLES;
  else if (unit.unit == STAL_UNIT_NANOSECONDS ? is_cpu || g_str_has_prefix (type, "cpu")
                                              : is_cpu && unit.unit == STAL_UNIT_SAMPLES)
    kind = STAL_MEASURE_CPU_TIME;
  for (gsize n = columns->len + 1; is_name_taken (trace, name, unit.unit, columns); n++)
    {
      g_free (name);
      name = g_strdup_printf ("%s-%" G_GSIZE_FORMAT, stem, n);
    }
  StalMeasureId id = stal_builder_intern_measure (builder, name, unit.unit, kind);
  if (trace->measures.data[id].sample_weight == 0)
    stal_builder_set_measure_meaning (builder, id, trace->measures.data[id].meaning,
                                      get_period (message, unit.unit));
  stal_array_push (columns, (PprofColumn){ id, unit.factor });
}

/* Adds a column for each sample type. Joined profiles share the measures that they have in common.
 */
static gboolean
pprof_add_measures (StalPprofMessage *message, PprofColumns *columns, GError **error)
{
  StalBuilder *builder = message->import->builder;
  const StalTrace *trace = stal_builder_peek (builder);
  const StalPprofList *types = &message->lists[STAL_PPROF_SAMPLE_TYPE];
  guint64 values[TYPE_UNIT + 1];
  gboolean is_described = types->entries.len > 0 && message->string_ids.len > 0;

  if (MAX (types->entries.len, trace->measures.len) > MAX_TYPES)
    return stal_fail (
        error, STAL_ERROR_LIMIT,
        _ ("The pprof profile has more than the limit of %d sample types. Write it with fewer."),
        MAX_TYPES);
  STAL_ARRAY_FOREACH (entry, &types->entries)
    {
      stal_pprof_read_numbers (message, *entry, values, G_N_ELEMENTS (values));
      is_described &= MAX (values[TYPE_NAME], values[TYPE_UNIT]) < message->string_ids.len;
    }
  if (!is_described)
    return stal_fail (
        error, STAL_ERROR_DAMAGED,
        _ ("The pprof profile is cut off or damaged: its first %s bytes do not say what "
           "was measured. Copy or record it again."),
        stal_format_count ((gint64) (message->intact_length - message->start)).text);
  STAL_ARRAY_FOREACH (entry, &types->entries)
    {
      stal_pprof_read_numbers (message, *entry, values, G_N_ELEMENTS (values));
      add_column (message, columns, stal_pprof_get_text (message, values[TYPE_NAME]),
                  stal_pprof_get_text (message, values[TYPE_UNIT]));
    }
  StalMeasureId named =
      stal_trace_find_measure (trace, stal_pprof_get_text (message, message->default_type));
  if (message->start == 0 && columns->data)
    stal_builder_set_default_measure (
        builder, named == STAL_NONE ? stal_array_last (columns).measure : named);
  return TRUE;
}

/* A default in which every value is zero would show an empty profile. */
static void
replace_empty_default (StalBuilder *builder)
{
  const StalTrace *trace = stal_builder_peek (builder);
  const StalMeasure *chosen = &trace->measures.data[trace->default_measure];

  for (StalMeasureId id = trace->measures.len; chosen->n_samples == 0 && id-- > 0;)
    if (trace->measures.data[id].n_samples > 0)
      {
        stal_diagnostics_warn (stal_builder_get_remarks (builder),
                               _ ("Every value of “%s” is zero, so the default measure is “%s”."),
                               chosen->name, trace->measures.data[id].name);
        stal_builder_set_default_measure (builder, id);
        return;
      }
}

static void
infer_contention_kind (StalBuilder *builder)
{
  static const char *const releasing[] = { "sync.(*Mutex).Unlock",
                                           "sync.(*RWMutex).Unlock",
                                           "sync.(*RWMutex).RUnlock",
                                           "internal/sync.(*Mutex).Unlock",
                                           "runtime.unlock",
                                           "runtime._LostContendedRuntimeLock",
                                           NULL };
  static const char *const waiting[] = { "sync.(*Mutex).Lock",
                                         "sync.(*RWMutex).Lock",
                                         "sync.(*RWMutex).RLock",
                                         "internal/sync.(*Mutex).Lock",
                                         "sync.(*Cond).Wait",
                                         "sync.(*WaitGroup).Wait",
                                         "runtime.chanrecv1",
                                         "runtime.chanrecv2",
                                         "runtime.chansend1",
                                         "runtime.selectgo",
                                         NULL };
  const StalTrace *trace = stal_builder_peek (builder);
  gboolean releases = FALSE;
  gboolean waits = FALSE;

  if (stal_trace_find_measure (trace, "contentions") == STAL_NONE ||
      stal_trace_find_measure (trace, "delay") == STAL_NONE)
    return;
  STAL_ARRAY_FOREACH (samples, &trace->samples)
    STAL_ARRAY_FOREACH (stack, &samples->stack)
      {
        const char *leaf =
            stal_trace_get_function (trace, trace->stacks.nodes.data[*stack].function)->name;
        releases |= g_strv_contains (releasing, leaf);
        waits |= g_strv_contains (waiting, leaf);
      }
  if (releases != waits)
    stal_builder_set_fact (
        builder, STAL_FACT_PROFILE_KIND,
        stal_builder_mark_own (
            builder,
            releases
                ? N_ ("Go mutex profile, inferred from its stacks: delay is charged to the lock’s "
                      "holder")
                : N_ ("Go block profile, inferred from its stacks: delay is charged to the "
                      "waiter")));
}

/* What one sample weighs in @measure, or 0 if the file does not say. */
static gint64
get_sample_weight (const StalTrace *trace, const StalMeasure *measure)
{
  StalMeasureId samples = stal_trace_find_measure (trace, "samples");

  if (measure->unit == STAL_UNIT_SAMPLES)
    return 1;
  if (measure->sample_weight > 0)
    return measure->sample_weight;
  return samples != STAL_NONE && trace->measures.data[samples].total > 0
             ? measure->total / trace->measures.data[samples].total
             : 0;
}

static gboolean
is_difference (const StalTrace *trace, StalMeasureId measure)
{
  STAL_ARRAY_FOREACH (samples, &trace->samples)
    for (gsize i = 0; samples->measure == measure && i < samples->weight.len; i++)
      if (samples->weight.data[i] < 0)
        return TRUE;
  return FALSE;
}

static StalMeaning
get_meaning (const StalTrace *trace, const StalMeasure *measure)
{
  const char *name = measure->name;

  if (measure->meaning != STAL_MEANS_NOTHING)
    return measure->meaning;
  switch (measure->unit)
    {
    case STAL_UNIT_NANOSECONDS:
      if (g_str_equal (name, "delay"))
        return STAL_MEANS_WAITS;
      return g_str_has_prefix (name, "wall") || g_str_equal (name, "time") ? STAL_MEANS_PRESENCE
                                                                           : STAL_MEANS_NOTHING;
    case STAL_UNIT_BYTES:
      if (g_str_equal (name, "alloc_space"))
        return STAL_MEANS_ALLOCATED;
      return g_str_equal (name, "inuse_space") || g_str_equal (name, "space") ? STAL_MEANS_LEAKED
                                                                              : STAL_MEANS_NOTHING;
    case STAL_UNIT_COUNT:
      return g_str_equal (name, "alloc_objects") ? STAL_MEANS_ALLOCATIONS : STAL_MEANS_NOTHING;
    case STAL_UNIT_SAMPLES:
      /* Beside another type, the type "samples" only counts the samples of that type. */
      return trace->measures.len == 1 || g_str_equal (name, "wall") ? STAL_MEANS_PRESENCE
                                                                    : STAL_MEANS_NOTHING;
    default:
      return STAL_MEANS_NOTHING;
    }
}

/* Settles what only the samples can tell: the default, the meanings and the kind of profile. */
static void
pprof_finish_measures (StalBuilder *builder)
{
  const StalTrace *trace = stal_builder_peek (builder);

  replace_empty_default (builder);
  infer_contention_kind (builder);
  for (StalMeasureId id = 0; id < trace->measures.len; id++)
    {
      const StalMeasure *measure = &trace->measures.data[id];
      StalMeaning meaning = get_meaning (trace, measure);

      if (meaning == STAL_MEANS_NOTHING || is_difference (trace, id))
        stal_builder_set_measure_meaning (builder, id, STAL_MEANS_NOTHING, 0);
      else
        stal_builder_set_measure_meaning (builder, id, meaning, get_sample_weight (trace, measure));
    }
}

/* One byte can name a location with any number of inlined frames. This keeps a load linear. */
#define MAX_FRAMES_PER_BYTE 64

enum
{
  SAMPLE_LOCATION = 1,
  SAMPLE_VALUE,
  SAMPLE_LABEL
};

typedef struct
{
  StalPprofMessage *message;
  StalPprofCode *code;
  PprofColumns columns;
  guint64 frames_left;
  /* The record being read. */
  StalNumbers locations;
  StalNumbers values;
  PprofOwner owner;
  guint8 size_class;
} Reader;

/* A repeated number comes alone or packed. */
static gboolean
append_numbers (StalNumbers *numbers, StalProtobufField *field)
{
  if (field->is_varint)
    stal_array_push (numbers, (gint64) field->value);
  while (field->is_delimited && stal_byte_reader_has_more (&field->bytes))
    stal_array_push (numbers, (gint64) stal_read_varint (&field->bytes));
  return field->is_varint || (field->is_delimited && !field->bytes.failed);
}

static gboolean
parse_record (Reader *self, StalByteReader record)
{
  gboolean is_whole = TRUE;

  self->locations.len = self->values.len = 0;
  self->owner = STAL_PPROF_NO_OWNER;
  self->size_class = 0;
  for (StalProtobufField field; stal_protobuf_next_field (&record, &field);)
    if (field.number == SAMPLE_LOCATION)
      is_whole &= append_numbers (&self->locations, &field);
    else if (field.number == SAMPLE_VALUE)
      is_whole &= append_numbers (&self->values, &field);
    else if (field.number == SAMPLE_LABEL && field.is_delimited)
      pprof_read_label (self->message, field.bytes, &self->owner, &self->size_class);
  return is_whole && !record.failed && self->values.len == self->columns.len;
}

static gboolean
intern_stack (Reader *self, StalSample *sample, GError **error)
{
  StalBuilder *builder = self->message->import->builder;
  StalBacktrace backtrace = { 0 };
  /* As in pprof, dropping starts below the first frame that stays, so no stack ends up empty. */
  gboolean may_drop = FALSE;

  for (gsize i = self->locations.len; i > 0; i--)
    {
      const StalPprofLocation *location =
          stal_pprof_code_locate (self->code, self->locations.data[i - 1]);
      if (may_drop && location->drops_itself)
        break;
      if (location->n_frames > self->frames_left)
        return stal_fail (
            error, STAL_ERROR_LIMIT,
            _ ("The pprof profile’s inlined frames exceed the limit of %d for each byte "
               "of the file."),
            MAX_FRAMES_PER_BYTE);
      /* One record can hold most of a file's frames. */
      if (self->frames_left % STAL_STEPS_PER_CHECK < location->n_frames &&
          !stal_progress_check (self->message->import->progress, error))
        return FALSE;
      self->frames_left -= location->n_frames;
      for (guint32 frame = location->n_frames; frame > 0; frame--)
        backtrace = stal_builder_add_call (builder, backtrace,
                                           self->code->frames.data[location->first + frame - 1]);
      if (may_drop && location->drops_callees)
        break;
      may_drop |= !location->drops_callees;
    }
  sample->backtrace = stal_backtraces_intern (stal_builder_get_backtraces (builder), backtrace);
  return TRUE;
}

static gboolean
add_record (Reader *self, GError **error)
{
  StalImport *import = self->message->import;
  StalSample sample = { .time = STAL_NO_TIME, .size_class = self->size_class };
  gboolean is_added = FALSE;

  for (gsize i = 0; i < self->columns.len; i++)
    {
      StalMeasureId measure = self->columns.data[i].measure;
      gint64 weight;
      /* The builder refuses this sample, and gives the warning. */
      if (__builtin_mul_overflow (self->values.data[i], self->columns.data[i].factor, &weight))
        weight = G_MININT64;
      if (weight == 0)
        continue;
      if (is_added)
        {
          stal_builder_add_sample_weight (import->builder, &sample, measure, weight);
          continue;
        }
      if (sample.backtrace == STAL_BACKTRACE_EMPTY && !intern_stack (self, &sample, error))
        return FALSE;
      sample.thread = pprof_intern_thread (import->builder, &self->owner);
      gsize n_before = stal_builder_peek (import->builder)->n_samples;
      stal_builder_add_sample (import->builder, &sample, measure, weight);
      is_added = stal_builder_peek (import->builder)->n_samples > n_before;
    }
  return TRUE;
}

static gboolean
read_records (Reader *self, GError **error)
{
  const StalPprofMessage *message = self->message;
  StalByteReader reader = { message->bytes->data + message->start,
                            message->bytes->data + message->intact_length };

  for (StalProtobufField field; stal_protobuf_next_field (&reader, &field);)
    {
      if (field.number != STAL_PPROF_SAMPLE || !field.is_delimited)
        continue;
      if (!stal_progress_check (message->import->progress, error))
        return FALSE;
      if (!parse_record (self, field.bytes))
        stal_diagnostics_count (
            message->import->diagnostics,
            _ ("Records that are damaged or lack one value for each sample type were skipped"),
            STAL_PLACE_BYTE, stal_pprof_get_offset (message, field.bytes));
      else if (!add_record (self, error))
        return FALSE;
    }
  return TRUE;
}

static void
set_start_date (StalBuilder *builder, gint64 time)
{
  g_autoptr (GDateTime) date = time > 0 ? g_date_time_new_from_unix_utc (time / 1000000000) : NULL;
  g_autofree char *text = date ? g_date_time_format_iso8601 (date) : NULL;

  stal_builder_set_fact (builder, STAL_FACT_START_DATE, text);
}

static gboolean
read_profile (StalPprofMessage *message, GError **error)
{
  g_auto (StalPprofCode) code = { 0 };

  if (!stal_pprof_message_read (message, error))
    return FALSE;
  stal_pprof_code_init (&code, message);
  Reader self = { message, &code,
                  .frames_left = (guint64) (message->end - message->start) * MAX_FRAMES_PER_BYTE };
  gboolean loaded =
      pprof_add_measures (message, &self.columns, error) && read_records (&self, error);

  if (message->start == 0)
    set_start_date (message->import->builder, message->time);
  stal_array_clear (&self.columns);
  stal_array_clear (&self.locations);
  stal_array_clear (&self.values);
  return loaded;
}

static gboolean
read_profiles (StalImport *import, const StalBytes *bytes, GError **error)
{
  gint64 count = 0;
  gsize start = 0;

  do
    {
      g_auto (StalPprofMessage) message = { import, bytes, start };
      g_autoptr (GError) fault = NULL;

      if (read_profile (&message, &fault))
        count++;
      else if (count > 0 && g_error_matches (fault, STAL_ERROR, STAL_ERROR_DAMAGED))
        stal_diagnostics_count (import->diagnostics,
                                _ ("Joined profiles that are cut off or damaged were skipped"),
                                STAL_PLACE_BYTE, start);
      else
        {
          g_propagate_error (error, g_steal_pointer (&fault));
          return FALSE;
        }
      start = message.end;
    }
  while (start < bytes->len);
  if (count > 1)
    stal_diagnostics_warn (stal_builder_get_remarks (import->builder),
                           _ ("The file joins %s profiles, which were added up."),
                           stal_format_count (count).text);
  stal_builder_mark_records (import->builder);
  pprof_finish_measures (import->builder);
  return TRUE;
}

static gboolean
load (StalImport *import, StalSource *source, GError **error)
{
  StalBytes bytes = { 0 };
  gboolean loaded =
      stal_pprof_read_bytes (&bytes, source, error) && read_profiles (import, &bytes, error);

  stal_array_clear (&bytes);
  return loaded;
}

const StalImporter stal_pprof_importer = {
  .name = "pprof",
  .title = N_ ("pprof profile"),
  .media_types = "application/x-pprof;",
  .recorder = STAL_RECORDER_PPROF,
  .sniff = stal_pprof_sniff,
  .load = load,
};
