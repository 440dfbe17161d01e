/* The Firefox Profiler's JSON: the Gecko form that Firefox writes, and the processed form that the
 * profiler saves and samply writes. A table may come before those that it refers to, so the text is
 * kept until the file has ended. */
#include "import/json/format.h"

#include "base/i18n.h"
#include "import/firefox/stacks.h"
#include "import/firefox/writer.h"
#include "import/functions.h"

/* The decimals of a nanosecond in milliseconds, and those of STAL_FRACTION_SCALE. */
#define TIME_DECIMALS 6
#define FRACTION_DECIMALS 3
/* Firefox nests a few processes deep. Each level is scanned again, so this keeps the time linear.
 */
#define MAX_PROCESS_DEPTH 16

/* The top level, or in the Gecko form a child process. */
typedef struct
{
  StalJsonValue meta;
  StalJsonValue libs;
  StalJsonValue shared;
  StalJsonValue counters;
  StalFirefoxValues threads;
  StalFirefoxValues processes;
  guint depth;
} Profile;

typedef struct
{
  StalImport *import;
  GPtrArray *texts;
  Profile top;
  gboolean is_wrapped; /* by the old Performance panel */

  /* From the top level's `meta`. */
  guint32 version;
  gint64 start;
  gboolean is_timeless;
  StalJsonValue cpu_unit;
  const char *measure; /* of an export, else NULL */
  StalUnit unit;
  StalMeaning meaning;

  StalFirefoxCode code;
  gint64 shift; /* from the clock of the process being added to the top level's */
  guint n_threads;
} File;

static void
count (const File *self, const char *what)
{
  stal_diagnostics_count (self->import->diagnostics, what, STAL_PLACE_NONE, 0);
}

static gboolean
get_duration (StalJsonValue value, gint64 *duration)
{
  return stal_json_get_fixed (&value, TIME_DECIMALS, duration) && *duration >= -STAL_TIME_LIMIT &&
         *duration <= STAL_TIME_LIMIT;
}

static gboolean
get_time (const File *self, StalJsonValue value, gint64 *time)
{
  if (!get_duration (value, time))
    return FALSE;
  *time += self->shift;
  return TRUE;
}

/* The columns of samples and counters start with these. */
enum
{
  COLUMN_TIME,
  COLUMN_TIME_DELTA,
  COLUMN_OWN,
};

/* Moves @time, which starts at 0, on to that of @row. */
static gboolean
step_time (const File *self, const StalFirefoxTable *table, gsize row, gint64 *time)
{
  gint64 delta;

  if (table->columns[COLUMN_TIME_DELTA].len == 0)
    return get_time (self, stal_firefox_table_get (table, COLUMN_TIME, row), time);
  if (!get_duration (stal_firefox_table_get (table, COLUMN_TIME_DELTA, row), &delta))
    return FALSE;
  *time = CLAMP (*time + delta, -STAL_TIME_LIMIT - 1, STAL_TIME_LIMIT + 1);
  return TRUE;
}

/* samply writes "7.1" for the second user of the id 7. */
static gint64
get_id (const File *self, StalJsonValue value, gint64 otherwise)
{
  const char *text = stal_string_pool_get (self->import->strings,
                                           stal_json_intern (&value, self->import->strings));

  return g_ascii_isdigit (*text) ? g_ascii_strtoll (text, NULL, 10) : otherwise;
}

/* Samples */

typedef struct
{
  const char *type; /* the file's word */
  const char *name;
  StalUnit unit;
  StalMeaning meaning;
  guint decimals;
} Weight;

static const Weight weights[] = {
  { "samples", "samples", STAL_UNIT_SAMPLES, STAL_MEANS_PRESENCE, 0 },
  { "tracing-ms", "time", STAL_UNIT_NANOSECONDS, STAL_MEANS_PRESENCE, TIME_DECIMALS },
  { "bytes", "bytes", STAL_UNIT_BYTES, STAL_MEANS_ALLOCATED, 0 },
};
static const Weight cpu_weights[] = {
  { "ns", "cpu-time", STAL_UNIT_NANOSECONDS, STAL_MEANS_CPU_TIME, 0 },
  { "µs", "cpu-time", STAL_UNIT_NANOSECONDS, STAL_MEANS_CPU_TIME, 3 },
  { "variable CPU cycles", "cycles", STAL_UNIT_CYCLES, STAL_MEANS_CYCLES, 0 },
};

/* NULL if @type is none of the @n_known. */
static const Weight *
find_weight (const File *self, StalJsonValue type, const Weight *known, gsize n_known)
{
  const char *text =
      stal_string_pool_get (self->import->strings, stal_json_intern (&type, self->import->strings));

  for (gsize i = 0; i < n_known; i++)
    if (g_str_equal (text, known[i].type))
      return &known[i];
  return NULL;
}

static Weight
name_export (const File *self, Weight weight)
{
  weight.name = self->measure;
  weight.unit = self->unit;
  weight.meaning = self->meaning;
  return weight;
}

static StalMeasureId
intern_measure (const File *self, const Weight *weight)
{
  StalBuilder *builder = self->import->builder;
  StalMeasureId measure =
      stal_builder_intern_measure (builder, weight->name, weight->unit,
                                   weight->meaning == STAL_MEANS_CPU_TIME ? STAL_MEASURE_CPU_TIME
                                   : weight->meaning == STAL_MEANS_CYCLES ? STAL_MEASURE_CYCLES
                                                                          : STAL_MEASURE_EVENT);

  stal_builder_set_measure_meaning (builder, measure, weight->meaning,
                                    weight->unit == STAL_UNIT_SAMPLES
                                        ? stal_builder_peek (builder)->measures.data[measure].scale
                                        : 0);
  return measure;
}

/* Only counts can have fractions. */
static gboolean
convert_weight (const File *self, const Weight *weight, StalMeasureId measure, StalJsonValue value,
                gint64 *amount)
{
  StalBuilder *builder = self->import->builder;

  if ((weight->unit == STAL_UNIT_SAMPLES || weight->unit == STAL_UNIT_COUNT) &&
      stal_json_get_fixed (&value, FRACTION_DECIMALS, amount) &&
      *amount % STAL_FRACTION_SCALE != 0 && stal_builder_allow_fractions (builder, measure))
    intern_measure (self, weight);
  gboolean has_fractions = stal_builder_peek (builder)->measures.data[measure].scale > 1;
  return stal_json_get_fixed (&value, has_fractions ? FRACTION_DECIMALS : weight->decimals,
                              amount) &&
         *amount >= 0;
}

/* FALSE, adding nothing, if the samples do not fit @stacks. */
static gboolean
add_samples (File *self, StalThreadId thread, StalJsonValue samples,
             const StalFirefoxStacks *stacks)
{
  enum
  {
    STACK = COLUMN_OWN,
    WEIGHT,
    CPU,
  };
  static const StalJsonValue one = { "1", 1, STAL_JSON_NUMBER };
  StalBuilder *builder = self->import->builder;
  g_auto (StalFirefoxTable) table = stal_firefox_table_read (
      samples, (const char *[]){ "time", "timeDeltas", "stack", "weight", "threadCPUDelta", NULL });
  StalJsonValue type = stal_firefox_get (samples, "weightType");
  const Weight *known = type.type == STAL_JSON_STRING
                            ? find_weight (self, type, weights, G_N_ELEMENTS (weights))
                            : weights;
  const Weight *cpu =
      self->measure ? NULL
                    : find_weight (self, self->cpu_unit, cpu_weights, G_N_ELEMENTS (cpu_weights));
  StalMeasureId measure = STAL_NONE;
  StalMeasureId cpu_measure = STAL_NONE;
  gint64 time = 0;

  if (!known || samples.type != STAL_JSON_OBJECT)
    return FALSE;
  for (gsize i = 0; i < table.length; i++)
    if (stal_firefox_table_get_index (&table, STACK, i) >= stacks->len &&
        stal_firefox_table_get (&table, STACK, i).type != STAL_JSON_NULL)
      return FALSE;
  Weight weight = self->measure ? name_export (self, *known) : *known;
  for (gsize i = 0; i < table.length; i++)
    {
      guint32 stack = stal_firefox_table_get_index (&table, STACK, i);
      StalJsonValue cpu_delta = stal_firefox_table_get (&table, CPU, i);
      gboolean has_time = self->is_timeless || step_time (self, &table, i, &time);
      gint64 amount;

      if (i % STAL_STEPS_PER_CHECK == 0 && !stal_progress_check (self->import->progress, NULL))
        break;
      if (stack == STAL_NONE && !self->measure)
        continue;
      if (measure == STAL_NONE)
        measure = intern_measure (self, &weight);
      if (!has_time || !convert_weight (self, &weight, measure,
                                        table.columns[WEIGHT].len > 0
                                            ? stal_firefox_table_get (&table, WEIGHT, i)
                                            : one,
                                        &amount))
        {
          count (self, has_time
                           ? _ ("Samples whose weight is negative or no usable number were skipped")
                           : _ ("Samples without a usable time were skipped"));
          continue;
        }
      StalSample sample = { thread, self->is_timeless ? STAL_NO_TIME : time, STAL_STACK_ROOT };
      if (stack < stacks->len)
        sample.backtrace =
            stal_backtraces_intern (stal_builder_get_backtraces (builder), stacks->data[stack]);
      stal_builder_add_sample (builder, &sample, measure, amount);
      if (cpu && stal_json_get_fixed (&cpu_delta, cpu->decimals, &amount) && amount > 0)
        {
          if (cpu_measure == STAL_NONE)
            cpu_measure = intern_measure (self, cpu);
          stal_builder_add_sample_weight (builder, &sample, cpu_measure, amount);
        }
    }
  return TRUE;
}

/* Markers */

typedef enum
{
  PHASE_INSTANT,
  PHASE_INTERVAL,
  PHASE_START,
  PHASE_END,
} Phase;

enum
{
  MARKER_NAME,
  MARKER_START,
  MARKER_END,
  MARKER_PHASE,
  MARKER_TIME,
  MARKER_DATA,
};

typedef struct
{
  StalFunctionId name;
  gint64 start;
  gint64 end;
  guint32 phase;
  guint32 outer; /* the marker of its name that was open when it started, counted from 1 */
} Marker;

/* Older versions have one time and no phase, and keep the rest in the marker's data. */
static gboolean
read_marker (File *self, const StalFirefoxTable *table, gsize row, Marker *marker)
{
  StalJsonValue data = stal_firefox_table_get (table, MARKER_DATA, row);
  StalJsonValue start = stal_firefox_table_get (table, MARKER_START, row);
  StalJsonValue end = stal_firefox_table_get (table, MARKER_END, row);
  StalJsonValue type = stal_firefox_get (data, "type");
  StalStringId name = stal_firefox_code_get_string (
      &self->code, stal_firefox_table_get_index (table, MARKER_NAME, row));

  marker->phase = stal_firefox_table_get_index (table, MARKER_PHASE, row);
  if (marker->phase == STAL_NONE)
    {
      StalJsonValue edge = stal_firefox_get (data, "interval");

      start = stal_firefox_get (data, "startTime");
      end = stal_firefox_get (data, "endTime");
      marker->phase = stal_json_equals (&edge, "start")                        ? PHASE_START
                      : stal_json_equals (&edge, "end")                        ? PHASE_END
                      : stal_json_is_text (&start) && stal_json_is_text (&end) ? PHASE_INTERVAL
                                                                               : PHASE_INSTANT;
      if (marker->phase != PHASE_INTERVAL)
        start = end = stal_firefox_table_get (table, MARKER_TIME, row);
    }
  if (stal_json_equals (&type, "UserTiming"))
    {
      StalJsonValue given = stal_firefox_get (data, "name");
      if (given.type == STAL_JSON_STRING)
        name = stal_json_intern (&given, self->import->strings);
    }
  marker->name = stal_import_function (self->import, name, STAL_NONE, 0);
  /* The time that a phase does not use can hold anything. */
  return marker->phase <= PHASE_END &&
         get_time (self, marker->phase == PHASE_END ? end : start, &marker->start) &&
         get_time (self,
                   marker->phase == PHASE_END || marker->phase == PHASE_INTERVAL ? end : start,
                   &marker->end);
}

static void
add_markers (File *self, StalThreadId thread, StalJsonValue markers)
{
  StalBuilder *builder = self->import->builder;
  g_auto (StalFirefoxTable) table = stal_firefox_table_read (
      markers, (const char *[]){ "name", "startTime", "endTime", "phase", "time", "data", NULL });
  g_auto (StalIntMap) innermost = { 0 }; /* the open marker of each name, counted from 1 */
  STAL_ARRAY (Marker) list = { 0 };

  if (table.length == 0 || self->is_timeless)
    return;
  if (self->is_wrapped)
    {
      stal_diagnostics_warn_harmless (self->import->diagnostics,
                                      _ ("The markers were left out, because Firefox’s old "
                                         "Performance panel saved them on another clock."));
      return;
    }
  for (gsize i = 0; i < table.length; i++)
    {
      Marker marker = { 0 };

      if (!read_marker (self, &table, i, &marker))
        {
          stal_diagnostics_count_harmless (self->import->diagnostics,
                                           _ ("Markers without a usable time were skipped"),
                                           STAL_PLACE_NONE, 0);
          continue;
        }
      marker.outer = stal_int_map_get (&innermost, marker.name);
      if (marker.outer > list.len)
        marker.outer = 0;
      if (marker.phase == PHASE_END && marker.outer > 0)
        {
          Marker *open = &list.data[marker.outer - 1];
          open->phase = PHASE_INTERVAL;
          open->end = marker.end;
          stal_int_map_set (&innermost, marker.name, open->outer);
          continue;
        }
      stal_array_push (&list, marker);
      if (marker.phase == PHASE_START)
        stal_int_map_set (&innermost, marker.name, list.len);
    }
  StalTrackId track = stal_builder_intern_track (
      builder, stal_builder_get_thread_track (builder, thread), STAL_TRACK_EVENTS,
      stal_builder_add_own_name (builder, N_ ("Markers")));
  STAL_ARRAY_FOREACH (marker, &list)
    if (marker->phase == PHASE_INSTANT || marker->phase == PHASE_END)
      stal_builder_add_instant (builder, track, marker->start, marker->name, 0);
    else
      stal_builder_add_slice (builder, track,
                              &(StalSlice){ marker->start, MAX (marker->start, marker->end),
                                            marker->name, marker->phase == PHASE_START });
  stal_array_clear (&list);
}

/* Counters */

/* A count is the change since the one before. Only for memory does their sum mean more. */
static void
add_counts (File *self, StalTrackId track, StalJsonValue samples, gboolean is_memory)
{
  g_auto (StalFirefoxTable) table =
      stal_firefox_table_read (samples, (const char *[]){ "time", "timeDeltas", "count", NULL });
  gint64 time = 0;
  double sum = 0;

  for (gsize i = 0; i < table.length; i++)
    {
      StalJsonValue cell = stal_firefox_table_get (&table, COLUMN_OWN, i);
      double change;

      if (step_time (self, &table, i, &time) && stal_json_get_double (&cell, &change))
        stal_builder_add_counter_value (self->import->builder, track, time,
                                        is_memory ? sum += change : change);
    }
}

static void
add_counter (File *self, StalJsonValue counter, gint64 pid)
{
  StalBuilder *builder = self->import->builder;
  StalJsonValue name = stal_firefox_get (counter, "name");
  StalJsonValue category = stal_firefox_get (counter, "category");
  StalJsonValue groups =
      stal_firefox_get (counter, self->code.is_processed ? "sampleGroups" : "sample_groups");
  g_auto (StalFirefoxValues) owners = stal_firefox_list (groups);
  gboolean is_memory = stal_json_equals (&category, "Memory");
  StalProcessId process =
      stal_builder_intern_process (builder, get_id (self, stal_firefox_get (counter, "pid"), pid));
  StalTrackId track = stal_builder_intern_track (
      builder, stal_builder_get_process_track (builder, process), STAL_TRACK_COUNTER,
      stal_json_intern (&name, self->import->strings));

  if (is_memory)
    stal_builder_set_counter_unit (builder, track, STAL_UNIT_BYTES);
  if (owners.len == 0)
    stal_array_push (&owners, groups.type == STAL_JSON_OBJECT ? groups : counter);
  STAL_ARRAY_FOREACH (owner, &owners)
    add_counts (self, track, stal_firefox_get (*owner, "samples"), is_memory);
}

/* Threads and processes */

static StalIds
read_strings (const File *self, StalJsonValue array)
{
  g_auto (StalFirefoxValues) texts = stal_firefox_list (array);
  StalIds strings = { 0 };

  STAL_ARRAY_FOREACH (text, &texts)
    stal_array_push (&strings, stal_json_intern (text, self->import->strings));
  return strings;
}

static void
refuse_tables (const File *self)
{
  stal_diagnostics_warn (
      self->import->diagnostics,
      self->code.is_processed
          ? _ ("Threads of this Firefox Profiler file were left out, because their "
               "tables do not fit. It is damaged, or version %u of the processed "
               "format is too new.")
          : _ ("Threads of this Firefox Profiler file were left out, because their "
               "tables do not fit. It is damaged, or version %u of the Gecko "
               "format is too new."),
      self->version);
}

/* Whatever a thread does not have itself, it shares with the others. Returns its pid. */
static gint64
add_thread (File *self, StalJsonValue object, const StalFirefoxStacks *shared_stacks)
{
  enum
  {
    NAME,
    PROCESS_NAME,
    PID,
    TID,
    STRING_ARRAY,
    STRING_TABLE,
    LIBS,
    STACKS,
    SAMPLES,
    MARKERS,
    N_KEYS
  };
  static const StalJsonKey keys[] = {
    STAL_JSON_KEY ("name"),    STAL_JSON_KEY ("processName"), STAL_JSON_KEY ("pid"),
    STAL_JSON_KEY ("tid"),     STAL_JSON_KEY ("stringArray"), STAL_JSON_KEY ("stringTable"),
    STAL_JSON_KEY ("libs"),    STAL_JSON_KEY ("stackTable"),  STAL_JSON_KEY ("samples"),
    STAL_JSON_KEY ("markers"),
  };
  StalImport *import = self->import;
  StalFirefoxCode shared = self->code;
  StalJsonValue members[N_KEYS];

  stal_json_get_members (&object, keys, N_KEYS, members);
  g_auto (StalIds) strings =
      read_strings (self, members[shared.is_processed ? STRING_ARRAY : STRING_TABLE]);
  g_auto (StalFirefoxLibraries) libraries = stal_firefox_libraries_read (import, members[LIBS]);
  g_auto (StalFirefoxStacks) stacks = { 0 };
  gint64 pid = get_id (self, members[PID], STAL_NO_NUMBER);
  StalProcessId process = stal_builder_intern_process (import->builder, pid);
  StalThreadId thread = stal_builder_intern_thread (import->builder, process,
                                                    get_id (self, members[TID], ++self->n_threads));
  StalStringId name = stal_json_intern (&members[NAME], import->strings);
  StalStringId process_name = stal_json_intern (&members[PROCESS_NAME], import->strings);
  gboolean has_stacks = members[STACKS].type == STAL_JSON_OBJECT;

  if (name != STAL_STRING_EMPTY)
    stal_builder_set_thread_name (import->builder, thread, name);
  if (process_name != STAL_STRING_EMPTY)
    stal_builder_set_process_name (import->builder, process, process_name);
  if (strings.len > 0)
    self->code.strings = &strings;
  if (libraries.len > 0)
    self->code.libraries = &libraries;
  if ((!has_stacks || stal_firefox_read_stacks (&self->code, object, &stacks)) &&
      add_samples (self, thread, members[SAMPLES], has_stacks ? &stacks : shared_stacks))
    add_markers (self, thread, members[MARKERS]);
  else
    refuse_tables (self);
  self->code = shared;
  return pid;
}

static void
add_profile (File *self, const Profile *profile)
{
  g_auto (StalFirefoxLibraries) libraries =
      stal_firefox_libraries_read (self->import, profile->libs);
  g_auto (StalIds) strings = read_strings (self, stal_firefox_get (profile->shared, "stringArray"));
  g_auto (StalFirefoxTable) sources = stal_firefox_table_read (
      stal_firefox_get (profile->shared, "sources"), (const char *[]){ "filename", NULL });
  g_auto (StalFirefoxValues) counters = stal_firefox_list (profile->counters);
  g_auto (StalFirefoxStacks) stacks = { 0 };
  StalFirefoxCode outer = self->code;
  gint64 pid = STAL_NO_NUMBER;
  gint64 start;

  self->shift = get_duration (stal_firefox_get (profile->meta, "startTime"), &start)
                    ? start - self->start
                    : 0;
  if (!self->code.is_processed)
    stal_firefox_libraries_sort (&libraries);
  self->code.libraries = &libraries;
  self->code.strings = &strings;
  self->code.sources = &sources;
  if (stal_firefox_read_stacks (&self->code, profile->shared, &stacks))
    {
      STAL_ARRAY_FOREACH (thread, &profile->threads)
        if (stal_progress_check (self->import->progress, NULL))
          pid = add_thread (self, *thread, &stacks);
      /* A later version is refused whole, rather than shown as its counters. */
      if (!self->is_timeless && !stal_builder_is_empty (self->import->builder))
        STAL_ARRAY_FOREACH (counter, &counters)
          add_counter (self, *counter, pid);
    }
  else
    refuse_tables (self);
  self->code = outer;
}

/* The document */

static Profile
read_profile (StalJsonValue object, guint depth)
{
  static const StalJsonKey keys[] = { STAL_JSON_KEY ("meta"),    STAL_JSON_KEY ("libs"),
                                      STAL_JSON_KEY ("shared"),  STAL_JSON_KEY ("counters"),
                                      STAL_JSON_KEY ("threads"), STAL_JSON_KEY ("processes") };
  StalJsonValue found[G_N_ELEMENTS (keys)];

  stal_json_get_members (&object, keys, G_N_ELEMENTS (keys), found);
  return (Profile){ found[0],
                    found[1],
                    found[2],
                    found[3],
                    stal_firefox_list (found[4]),
                    stal_firefox_list (found[5]),
                    depth };
}

static void
clear_profile (Profile *profile)
{
  stal_array_clear (&profile->threads);
  stal_array_clear (&profile->processes);
}

static void
read_settings (File *self)
{
  StalStringPool *strings = self->import->strings;
  StalJsonValue meta = self->top.meta;
  StalJsonValue own = stal_firefox_get (meta, "stalactite");
  StalJsonValue measure = stal_firefox_get (own, "measure");
  StalJsonValue unit = stal_firefox_get (own, "unit");
  StalJsonValue meaning = stal_firefox_get (own, "meaning");

  self->version = stal_firefox_get_index (stal_firefox_get (meta, "preprocessedProfileVersion"));
  self->code.is_processed = self->version != STAL_NONE;
  if (!self->code.is_processed)
    self->version = stal_firefox_get_index (stal_firefox_get (meta, "version"));
  if (!get_duration (stal_firefox_get (meta, "startTime"), &self->start))
    self->start = 0;
  self->cpu_unit = stal_firefox_get (stal_firefox_get (meta, "sampleUnits"), "threadCPUDelta");
  self->code.is_export = own.type == STAL_JSON_OBJECT;
  self->is_timeless = stal_firefox_get (own, "hasTime").type == STAL_JSON_FALSE;
  for (StalUnit each = 0; each <= STAL_UNIT_BYTES; each++)
    if (measure.type == STAL_JSON_STRING && measure.length > 0 &&
        stal_json_equals (&unit, stal_unit_get_name (each)))
      {
        self->measure = stal_string_pool_get (strings, stal_json_intern (&measure, strings));
        self->unit = each;
      }
  for (StalMeaning each = STAL_MEANS_CPU_TIME; each <= STAL_MEANS_ALLOCATED; each++)
    if (meaning.type == STAL_JSON_STRING && meaning.length > 0 &&
        stal_json_equals (&meaning, stal_firefox_get_meaning_name (each)))
      self->meaning = each;
}

static void
finish (gpointer data)
{
  File *self = data;
  g_autoptr (StalFirefoxSymbols) symbols = stal_firefox_symbols_new (self->import);
  STAL_ARRAY (Profile) profiles = { 0 };

  self->code = (StalFirefoxCode){ self->import, symbols };
  read_settings (self);
  stal_array_push (&profiles, self->top);
  self->top = (Profile){ 0 };
  for (gsize i = 0; i < profiles.len; i++)
    {
      Profile profile = profiles.data[i];

      add_profile (self, &profile);
      STAL_ARRAY_FOREACH (child, &profile.processes)
        if (child->type == STAL_JSON_OBJECT && profile.depth < MAX_PROCESS_DEPTH)
          stal_array_push (&profiles, read_profile (*child, profile.depth + 1));
        else
          count (self, _ ("Processes that could not be read were skipped"));
      clear_profile (&profile);
    }
  stal_array_clear (&profiles);
  stal_firefox_symbols_report (symbols);
}

/* Always FALSE, since only `meta` tells the format. */
static gboolean
keep (File *self, StalJsonScanner *scanner, StalJsonValue *kept)
{
  StalJsonValue value;

  if (stal_json_read (scanner, &value) &&
      (value.type == STAL_JSON_OBJECT || value.type == STAL_JSON_ARRAY))
    *kept = stal_firefox_keep (&value, self->texts);
  return FALSE;
}

/* Elements are kept one by one, so that a file which is cut off has those before the cut. */
static gboolean
keep_each (File *self, StalJsonScanner *scanner, StalFirefoxValues *list)
{
  for (StalJsonValue value; stal_json_next_element (scanner) && stal_json_read (scanner, &value);)
    stal_array_push (list, stal_firefox_keep (&value, self->texts));
  return FALSE;
}

static gboolean
is_firefox (StalJsonValue meta)
{
  return stal_firefox_get (meta, "preprocessedProfileVersion").type == STAL_JSON_NUMBER ||
         (stal_firefox_get (meta, "version").type == STAL_JSON_NUMBER &&
          stal_firefox_get (meta, "interval").type == STAL_JSON_NUMBER);
}

static gboolean
read_meta (gpointer data, StalJsonScanner *scanner)
{
  File *self = data;

  keep (self, scanner, &self->top.meta);
  return is_firefox (self->top.meta);
}

static gboolean
read_libs (gpointer self, StalJsonScanner *scanner)
{
  return keep (self, scanner, &((File *) self)->top.libs);
}

static gboolean
read_shared (gpointer self, StalJsonScanner *scanner)
{
  return keep (self, scanner, &((File *) self)->top.shared);
}

static gboolean
read_counters (gpointer self, StalJsonScanner *scanner)
{
  return keep (self, scanner, &((File *) self)->top.counters);
}

static gboolean
read_threads (gpointer self, StalJsonScanner *scanner)
{
  return keep_each (self, scanner, &((File *) self)->top.threads);
}

static gboolean
read_processes (gpointer self, StalJsonScanner *scanner)
{
  return keep_each (self, scanner, &((File *) self)->top.processes);
}

static gboolean
read_wrapped (gpointer data, StalJsonScanner *scanner)
{
  File *self = data;
  StalJsonValue profile = { 0 };

  keep (self, scanner, &profile);
  if (!is_firefox (stal_firefox_get (profile, "meta")))
    return FALSE;
  clear_profile (&self->top);
  self->top = read_profile (profile, 0);
  self->is_wrapped = TRUE;
  return TRUE;
}

static gpointer
create (StalImport *import, StalSource *source)
{
  File *self = g_new0 (File, 1);

  self->import = import;
  self->texts = g_ptr_array_new_with_free_func (g_free);
  return self;
}

static void
free_file (gpointer data)
{
  File *self = data;

  clear_profile (&self->top);
  g_ptr_array_unref (self->texts);
  g_free (self);
}

static const StalJsonMember members[] = {
  { "meta", STAL_JSON_SHAPE_ANY, read_meta },
  { "libs", STAL_JSON_SHAPE_ANY, read_libs },
  { "shared", STAL_JSON_SHAPE_ANY, read_shared },
  { "counters", STAL_JSON_SHAPE_ANY, read_counters },
  { "threads", STAL_JSON_SHAPE_ARRAY, read_threads },
  { "processes", STAL_JSON_SHAPE_ARRAY, read_processes },
  { "profile", STAL_JSON_SHAPE_ANY, read_wrapped },
  { NULL },
};

static const StalJsonReader json_reader = {
  .marks = N_ ("A Firefox Profiler file has “meta” and “threads”."),
  .members = members,
  .create = create,
  .finish = finish,
  .free = free_file,
};

const StalImporter stal_firefox_importer = {
  .name = "firefox",
  .title = N_ ("Firefox Profiler profile"),
  .recorder = STAL_RECORDER_PERF,
  .finds_symbols = TRUE,
  .sniff = stal_json_sniff,
  .load = stal_json_load,
  .json = &json_reader,
};
