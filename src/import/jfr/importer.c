/* Java Flight Recorder files, as the JDK and async-profiler write them. Only the events in `events`
 * and read_context() are decoded, so environment variables and system properties never are. */
#include "base/error.h"
#include "base/i18n.h"
#include "import/functions.h"
#include "import/jfr/chunk.h"

#include <math.h>

#define NEWEST_MAJOR 2
#define NEWEST_MINOR 1
/* async-profiler records an interval of 0 where it uses these. */
#define DEFAULT_CPU_INTERVAL 10000000
#define DEFAULT_WALL_INTERVAL 50000000
/* A virtual thread has no number from the system, so its Java id is put beyond those. */
#define FIRST_VIRTUAL_TID 1000000000

/* What jdk.ActiveSetting says. Times are in nanoseconds, and 0 if unknown. */
typedef struct
{
  gint64 period; /* the JDK's */
  gint64 interval;
  gint64 wall_interval;
  gboolean samples_cpu;
  gboolean samples_wall;
  gboolean adds_wall; /* wall-clock samples beside those of the main event */
} Settings;

typedef struct
{
  StalFunctionId function;
  StalStringId path;
} Method;

/* What holds for one chunk. Its constants are known by their offsets. */
typedef struct
{
  StalIntMap threads;
  StalIntMap stacks;
  StalIntMap methods; /* positions in `method_list` */
  STAL_ARRAY (Method) method_list;
  gboolean has_tlabs;
  gboolean has_allocation_samples;
} Known;

typedef struct
{
  StalImport *import;
  StalBuilder *builder;
  StalSource *source;
  StalBytes window; /* a chunk can be larger than the source's own */
  gsize position;
  guint64 n_dropped; /* bytes before the window */

  gsize n_chunks;
  gint64 origin; /* the start of the first chunk */
  gint64 pid;
  Settings settings;
  StalJfrChunk *chunk;
  Known known;
} Reader;

static gint64
get_number (Reader *self, StalJfrValue value, const char *name)
{
  return stal_jfr_get_number (self->chunk, value, name);
}

static const char *
get_text (Reader *self, StalJfrValue value, const char *name)
{
  return stal_jfr_get_text (self->chunk, value, name);
}

/* Times */

/* The builder refuses a time beyond its limit, and two of these can still be added. */
static gint64
limit_time (double ns)
{
  return llround (CLAMP (ns, -4e18, 4e18));
}

static double
convert_ticks (const Reader *self, gint64 ticks)
{
  return (double) ticks * (1e9 / (double) self->chunk->header.ticks_per_second);
}

static gint64
get_start (Reader *self, StalJfrValue event)
{
  const StalJfrHeader *header = &self->chunk->header;
  guint64 ticks = (guint64) get_number (self, event, "startTime") - (guint64) header->start_ticks;

  return limit_time ((double) (header->start_ns - self->origin) +
                     convert_ticks (self, (gint64) ticks));
}

static gint64
get_duration (Reader *self, StalJfrValue event)
{
  gint64 ticks = get_number (self, event, "duration");

  return limit_time (convert_ticks (self, MAX (ticks, 0)));
}

/* Threads and stacks */

static StalProcessId
get_process (Reader *self)
{
  return stal_builder_intern_process (self->builder, self->pid);
}

static StalThreadId
read_thread (Reader *self, StalJfrValue thread)
{
  StalThreadId id = stal_int_map_get (&self->known.threads, thread.at);

  if (id != STAL_NONE)
    return id;
  gint64 tid = get_number (self, thread, "osThreadId");
  gint64 java_id = get_number (self, thread, "javaThreadId");
  const char *name = get_text (self, thread, "javaName");

  if (tid <= 0 || get_number (self, thread, "virtual"))
    tid = java_id > 0 && java_id < G_MAXINT64 / 2 ? FIRST_VIRTUAL_TID + java_id : STAL_NO_NUMBER;
  id = stal_builder_intern_thread (self->builder, get_process (self), tid);
  name = *name ? name : get_text (self, thread, "osName");
  if (*name)
    stal_builder_set_thread_name (self->builder, id, stal_import_intern (self->import, name));
  stal_int_map_set (&self->known.threads, thread.at, id);
  return id;
}

/* `[[Ljava/lang/String;` becomes `java.lang.String[][]`. A lambda loses its address, which differs
 * from run to run. */
static char *
dup_class_name (const char *name)
{
  static const char letters[] = "ZBCSIJFD";
  static const char *const primitives[] = { "boolean", "byte", "char",  "short",
                                            "int",     "long", "float", "double" };
  gsize n_dimensions = strspn (name, "[");
  const char *element = name + n_dimensions;
  const char *letter = n_dimensions && *element ? strchr (letters, *element) : NULL;

  element = letter ? primitives[letter - letters] : element + (n_dimensions && *element == 'L');
  const char *lambda = strstr (element, "$$Lambda");
  GString *text =
      g_string_new_len (element, lambda ? lambda - element + (gssize) strlen ("$$Lambda")
                                        : (gssize) strcspn (element, ";"));

  for (gsize i = 0; i < n_dimensions; i++)
    g_string_append (text, "[]");
  return g_strdelimit (g_string_free (text, FALSE), "/", '.');
}

/* The file has lines but no file names, so the file is taken to be that of the outermost class. */
static Method
read_java_method (Reader *self, const char *class, const char *name)
{
  StalImport *import = self->import;
  g_autofree char *class_name = dup_class_name (class);
  g_autofree char *whole = g_strconcat (class_name, ".", name, NULL);
  g_autofree char *outermost = g_strndup (class_name, strcspn (class_name, "$"));
  g_autofree char *path = g_strconcat (g_strdelimit (outermost, ".", '/'), ".java", NULL);

  return (Method){
    stal_import_function (import, stal_import_intern (import, whole), STAL_NONE, 0),
    stal_import_intern (import, path),
  };
}

static Method
read_method (Reader *self, StalJfrValue method)
{
  StalImport *import = self->import;
  Known *known = &self->known;
  guint32 position = stal_int_map_get (&known->methods, method.at);

  if (position != STAL_NONE)
    return known->method_list.data[position];
  const char *class = get_text (self, stal_jfr_get (self->chunk, method, "type"), "name");
  const char *name = get_text (self, method, "name");
  const char *descriptor = get_text (self, method, "descriptor");
  Method result = { STAL_NONE, STAL_STRING_EMPTY };

  /* async-profiler gives native code a descriptor that Java cannot have, and its library as class.
   */
  if (*name && *class && !g_str_has_suffix (descriptor, ")L;"))
    result = read_java_method (self, class, name);
  else if (*name)
    {
      const char *library = g_str_equal (descriptor, "(Lk;)L;") ? "[kernel.kallsyms]" : class;
      /* A frame without a symbol has the path of its library for a name. */
      gboolean is_unnamed = *name == '/';

      result.function = stal_import_function (
          import, stal_import_intern (import, name),
          *library ? stal_import_binary (import, stal_import_intern (import, library)) : STAL_NONE,
          is_unnamed ? STAL_FUNCTION_UNNAMED : 0);
    }
  stal_int_map_set (&known->methods, method.at, known->method_list.len);
  stal_array_push (&known->method_list, result);
  return result;
}

static StalLocationId
read_frame (Reader *self, StalJfrValue frame)
{
  Method method = read_method (self, stal_jfr_get (self->chunk, frame, "method"));
  gint64 line = get_number (self, frame, "lineNumber");

  if (method.function == STAL_NONE)
    return stal_import_unknown_location (self->import);
  return stal_import_location (
      self->import,
      (StalLocation){ method.function, STAL_NONE,
                      .is_inlined = g_str_equal (get_text (self, frame, "type"), "Inlined") },
      line > 0 ? method.path : STAL_STRING_EMPTY, MAX (line, 0));
}

static StalLocationId
make_frame (Reader *self, const char *name, StalFunctionFlags flags)
{
  StalImport *import = self->import;
  StalFunctionId function =
      stal_import_function (import, stal_import_intern (import, name), STAL_NONE, flags);

  return stal_import_location (import, (StalLocation){ function, STAL_NONE }, STAL_STRING_EMPTY, 0);
}

/* The stack of a thread that waits for a monitor ends in the method that wants it. With
 * @enters_monitor, a frame is added that shows the lock. */
static StalBacktraceId
read_stack (Reader *self, StalJfrValue stack, gboolean enters_monitor)
{
  guint64 key = stal_pair (stack.at, enters_monitor);
  StalBacktraceId id = stal_int_map_get (&self->known.stacks, key);

  if (id != STAL_NONE)
    return id;
  g_auto (StalIds) locations = { 0 };
  StalJfrValue frame = stal_jfr_get (self->chunk, stack, "frames");

  if (enters_monitor)
    stal_array_push (&locations, make_frame (self, "monitorenter", 0));
  for (guint32 n = stal_jfr_enter_array (self->chunk, &frame); n > 0 && !self->chunk->has_failed;
       n--)
    {
      stal_array_push (&locations, read_frame (self, frame));
      stal_jfr_next_element (self->chunk, &frame);
    }
  if (get_number (self, stack, "truncated"))
    stal_array_push (&locations, make_frame (self, "[truncated]", STAL_FUNCTION_PLACEHOLDER));
  if (self->chunk->has_failed)
    return STAL_BACKTRACE_EMPTY;
  id = stal_builder_intern_backtrace (self->builder, locations.data, locations.len);
  stal_int_map_set (&self->known.stacks, key, id);
  return id;
}

/* Events */

typedef struct Event Event;

struct Event
{
  const char *name;
  void (*read) (Reader *self, StalJfrValue event, const Event *kind);
  const char *target; /* a measure or a track */
  const char *field;  /* that has the weight or the name */
};

static StalSample
read_sample (Reader *self, StalJfrValue event, const char *thread, gboolean enters_monitor)
{
  StalSample sample = { .time = get_start (self, event) };

  sample.thread = read_thread (self, stal_jfr_get (self->chunk, event, thread));
  sample.backtrace =
      read_stack (self, stal_jfr_get (self->chunk, event, "stackTrace"), enters_monitor);
  return sample;
}

static void
add_sample (Reader *self, const StalSample *sample, StalMeasure like, gint64 weight)
{
  if (self->chunk->has_failed || weight <= 0)
    return;
  StalMeasureId measure =
      stal_builder_intern_measure (self->builder, like.name, like.unit, like.kind);

  stal_builder_set_measure_meaning (self->builder, measure, like.meaning, like.sample_weight);
  stal_builder_add_sample (self->builder, sample, measure, weight);
}

static StalSample
read_thread_sample (Reader *self, StalJfrValue event, const char **state)
{
  StalSample sample = read_sample (self, event, "sampledThread", FALSE);

  *state = get_text (self, event, "state");
  return sample;
}

static void
add_wall_time (Reader *self, StalSample sample, const char *state, gint64 n_samples)
{
  const Settings *settings = &self->settings;
  gint64 interval = settings->wall_interval  ? settings->wall_interval
                    : settings->samples_wall ? settings->interval
                                             : 0;

  interval = interval ? interval : DEFAULT_WALL_INTERVAL;
  StalMeasure measure = { "wall-time", STAL_UNIT_NANOSECONDS, STAL_MEASURE_EVENT,
                          .meaning = STAL_MEANS_PRESENCE, .sample_weight = interval };
  gint64 weight = limit_time ((double) n_samples * (double) interval);
  gboolean is_asleep = g_str_equal (state, "STATE_SLEEPING");
  gboolean has_state = is_asleep || g_str_equal (state, "STATE_RUNNABLE");

  if (has_state)
    sample.state = stal_builder_intern_state (
        self->builder, stal_import_intern (self->import, is_asleep ? "Blocked" : "Running"));
  add_sample (self, &sample, measure, weight);
  /* Without this split, a sleeping collector thread would be judged as one that works. */
  measure.name = is_asleep ? "wall-sleeping" : "wall-running";
  measure.meaning = STAL_MEANS_NOTHING;
  if (has_state)
    add_sample (self, &sample, measure, weight);
}

/* Older versions of async-profiler write wall-clock samples as this event too. Beside those of
 * another event, they are the ones that have a state. */
static void
read_execution (Reader *self, StalJfrValue event, const Event *kind)
{
  const Settings *settings = &self->settings;
  const char *state;
  StalSample sample = read_thread_sample (self, event, &state);
  gboolean is_wall =
      settings->samples_wall || (settings->adds_wall && !g_str_equal (state, "STATE_DEFAULT"));
  gint64 period = !settings->samples_cpu ? settings->period
                  : settings->interval   ? settings->interval
                                         : DEFAULT_CPU_INTERVAL;

  if (is_wall)
    add_wall_time (self, sample, state, 1);
  else
    add_sample (self, &sample,
                (StalMeasure){ "cpu-time", STAL_UNIT_NANOSECONDS, STAL_MEASURE_CPU_TIME,
                               .meaning = STAL_MEANS_CPU_TIME },
                period);
  add_sample (
      self, &sample,
      (StalMeasure){ kind->target, STAL_UNIT_COUNT, STAL_MEASURE_EVENT,
                     .meaning = is_wall || period ? STAL_MEANS_NOTHING : STAL_MEANS_PRESENCE },
      1);
}

static void
read_wall_clock (Reader *self, StalJfrValue event, const Event *kind)
{
  const char *state;
  StalSample sample = read_thread_sample (self, event, &state);

  add_wall_time (self, sample, state, get_number (self, event, kind->field));
}

/* A thread in a native method may be working or asleep. */
static void
read_native (Reader *self, StalJfrValue event, const Event *kind)
{
  StalSample sample = read_sample (self, event, "sampledThread", FALSE);

  add_sample (self, &sample, (StalMeasure){ kind->target, STAL_UNIT_COUNT, STAL_MEASURE_EVENT }, 1);
}

/* TLAB events and allocation samples each stand for all that was allocated, so a chunk gives only
 * one kind. The former are more, and tell sizes. */
static void
read_allocation (Reader *self, StalJfrValue event, const Event *kind)
{
  gboolean uses_samples = self->known.has_allocation_samples && !self->known.has_tlabs;

  if (g_str_equal (kind->field, "weight") != uses_samples)
    return;
  StalSample sample = read_sample (self, event, "eventThread", FALSE);
  gint64 size = get_number (self, event, "allocationSize");
  g_autofree char *type =
      dup_class_name (get_text (self, stal_jfr_get (self->chunk, event, "objectClass"), "name"));

  sample.size_class = size > 0 ? stal_size_get_class (size) : 0;
  sample.type = stal_import_intern (self->import, type);
  add_sample (self, &sample,
              (StalMeasure){ kind->target, STAL_UNIT_BYTES, STAL_MEASURE_EVENT,
                             .meaning = STAL_MEANS_ALLOCATED },
              get_number (self, event, kind->field));
}

static void
read_malloc (Reader *self, StalJfrValue event, const Event *kind)
{
  StalSample sample = read_sample (self, event, "eventThread", FALSE);
  gint64 size = get_number (self, event, kind->field);

  sample.size_class = stal_size_get_class (size);
  add_sample (self, &sample, (StalMeasure){ kind->target, STAL_UNIT_BYTES, STAL_MEASURE_EVENT },
              size);
}

/* A wait counts in the measure of all waits, and in that of its kind. */
static void
read_wait (Reader *self, StalJfrValue event, const Event *kind)
{
  StalSample sample =
      read_sample (self, event, "eventThread", g_str_equal (kind->name, "jdk.JavaMonitorEnter"));
  gint64 duration = get_duration (self, event);

  if (self->chunk->has_failed)
    return;
  stal_builder_add_wait (self->builder, &(StalWait){ sample.thread, sample.time,
                                                     sample.time + duration, sample.backtrace });
  add_sample (self, &sample,
              (StalMeasure){ kind->target, STAL_UNIT_NANOSECONDS, STAL_MEASURE_WAIT,
                             .meaning = STAL_MEANS_WAITS },
              duration);
}

static StalTrackId
get_track (Reader *self, StalTrackKind kind, const char *name)
{
  return stal_builder_intern_track (
      self->builder, stal_builder_get_process_track (self->builder, get_process (self)), kind,
      stal_builder_add_own_name (self->builder, name));
}

static void
read_collection (Reader *self, StalJfrValue event, const Event *kind)
{
  StalSlice slice = { get_start (self, event) };
  StalStringId name = stal_import_intern (self->import, get_text (self, event, kind->field));

  slice.end = slice.start + get_duration (self, event);
  if (self->chunk->has_failed)
    return;
  slice.function = stal_builder_intern_function (self->builder, name, STAL_NONE, 0);
  stal_builder_add_slice (self->builder, get_track (self, STAL_TRACK_EVENTS, kind->target), &slice);
}

static const Event events[] = {
  { "jdk.ExecutionSample", read_execution, "samples" },
  { "jdk.NativeMethodSample", read_native, "native-samples" },
  { "profiler.WallClockSample", read_wall_clock, NULL, "samples" },
  { "jdk.ObjectAllocationSample", read_allocation, "allocated-bytes", "weight" },
  { "jdk.ObjectAllocationInNewTLAB", read_allocation, "allocated-bytes", "tlabSize" },
  { "jdk.ObjectAllocationOutsideTLAB", read_allocation, "allocated-bytes", "allocationSize" },
  { "profiler.Malloc", read_malloc, "malloc-bytes", "size" },
  { "jdk.JavaMonitorEnter", read_wait, "monitor-enter" },
  { "jdk.JavaMonitorWait", read_wait, "monitor-wait" },
  { "jdk.ThreadPark", read_wait, "park" },
  { "jdk.ThreadSleep", read_wait, "sleep" },
  { "jdk.GarbageCollection", read_collection, N_ ("Garbage Collections"), "name" },
  { "jdk.GCPhasePause", read_collection, N_ ("Collector Pauses"), "name" },
};

/* Chunks */

/* Such as "20 ms", or a number of nanoseconds. */
static gint64
parse_period (const char *text)
{
  char *unit;
  double number = (double) g_ascii_strtoll (text, &unit, 10);

  unit += strspn (unit, " ");
  return limit_time (MAX (number, 0) * (!*unit || g_str_equal (unit, "ns") ? 1
                                        : g_str_equal (unit, "us")         ? 1e3
                                        : g_str_equal (unit, "ms")         ? 1e6
                                        : g_str_equal (unit, "s")          ? 1e9
                                                                           : 0));
}

static void
read_setting (Reader *self, StalJfrValue event)
{
  static const char *const clocks[] = { "cpu", "cpu-clock", "itimer", "ctimer", NULL };
  Settings *settings = &self->settings;
  const char *owner = stal_jfr_find_type_name (self->chunk, get_number (self, event, "id"));
  const char *name = get_text (self, event, "name");
  const char *value = get_text (self, event, "value");

  if (g_str_equal (name, "period") && g_str_equal (owner, "jdk.ExecutionSample"))
    settings->period = parse_period (value);
  else if (g_str_equal (name, "interval"))
    settings->interval = parse_period (value);
  else if (g_str_equal (name, "event"))
    {
      settings->samples_cpu = g_strv_contains (clocks, value);
      settings->samples_wall = g_str_equal (value, "wall");
    }
  else if (g_str_equal (name, "wall"))
    {
      settings->adds_wall = *value != '-';
      settings->wall_interval = parse_period (value);
    }
}

/* Arguments can set properties, so only the main class or the jar is kept. */
static void
read_process (Reader *self, StalJfrValue event)
{
  gint64 pid = get_number (self, event, "pid");
  const char *arguments = get_text (self, event, "javaArguments");
  g_autofree char *program = g_strndup (arguments, strcspn (arguments, " "));
  g_autofree char *name = g_path_get_basename (*program ? program : "java");

  self->pid = pid > 0 ? pid : STAL_NO_NUMBER;
  stal_builder_set_process_name (self->builder, get_process (self),
                                 stal_import_intern (self->import, name));
}

/* What the other events mean can be said anywhere in their chunk, or only in an earlier one. */
static void
read_context (Reader *self)
{
  Settings earlier = self->settings;

  self->settings = (Settings){ 0 };
  for (StalJfrValue event = { 0 }; stal_jfr_next_event (self->chunk, &event);)
    {
      const char *name = stal_jfr_get_type_name (event);

      if (g_str_equal (name, "jdk.ActiveSetting"))
        read_setting (self, event);
      else if (g_str_equal (name, "jdk.JVMInformation"))
        read_process (self, event);
      self->known.has_tlabs |= g_str_equal (name, "jdk.ObjectAllocationInNewTLAB");
      self->known.has_allocation_samples |= g_str_equal (name, "jdk.ObjectAllocationSample");
    }
  const Settings *own = &self->settings;
  if (!(own->period || own->interval || own->samples_cpu || own->samples_wall || own->adds_wall))
    self->settings = earlier;
}

static void
read_events (Reader *self, StalJfrChunk *chunk)
{
  const StalJfrHeader *header = &chunk->header;

  self->chunk = chunk;
  if (self->n_chunks++ == 0)
    self->origin = header->start_ns;
  gint64 start = limit_time ((double) (header->start_ns - self->origin));
  stal_builder_cover_time (self->builder, start);
  stal_builder_cover_time (self->builder,
                           start + limit_time ((double) MAX (header->duration_ns, 0)));
  read_context (self);
  for (StalJfrValue event = { 0 }; stal_jfr_next_event (chunk, &event);)
    {
      const char *name = stal_jfr_get_type_name (event);

      for (const Event *kind = events; kind < events + G_N_ELEMENTS (events); kind++)
        if (g_str_equal (name, kind->name))
          kind->read (self, event, kind);
      if (chunk->has_failed)
        stal_diagnostics_count (self->import->diagnostics,
                                _ ("Events that could not be read were skipped"), STAL_PLACE_BYTE,
                                self->n_dropped + self->position + event.at);
    }
  stal_int_map_clear (&self->known.threads);
  stal_int_map_clear (&self->known.stacks);
  stal_int_map_clear (&self->known.methods);
  stal_array_clear (&self->known.method_list);
  self->known = (Known){ 0 };
  self->chunk = NULL;
}

/* The next @length bytes, or NULL if the input has fewer. */
static const guint8 *
peek (Reader *self, gsize length)
{
  StalSource *source = self->source;
  StalBytes *window = &self->window;

  if (self->position > window->len / 2)
    {
      window->len -= self->position;
      memmove (window->data, window->data + self->position, window->len);
      self->n_dropped += self->position;
      self->position = 0;
    }
  while (window->len - self->position < length)
    {
      if (source->cursor == source->end && !stal_source_refill (source))
        return NULL;
      gsize n_bytes = source->end - source->cursor;
      stal_array_reserve (window, window->len + n_bytes);
      g_assert (window->data);
      memcpy (window->data + window->len, source->cursor, n_bytes);
      window->len += n_bytes;
      source->cursor = source->end;
    }
  return window->data + self->position;
}

/* Moves on by at least a byte, so that the chunk after a damaged one is found. */
static gboolean
read_chunk (Reader *self)
{
  const guint8 *data = peek (self, STAL_JFR_HEADER_SIZE);
  g_auto (StalJfrChunk) chunk = { 0 };
  StalJfrHeader header;
  gsize n_framed = 1;

  data = data && *data == *STAL_JFR_MAGIC && stal_jfr_read_header (data, &header)
             ? peek (self, header.size)
             : NULL;
  gboolean is_whole = data && stal_jfr_chunk_open (&chunk, data, header, &n_framed);
  if (is_whole)
    read_events (self, &chunk);
  self->position += n_framed;
  return is_whole;
}

static void
choose_measures (Reader *self)
{
  static const char *const preferred[] = { "cpu-time",        "wall-time", "samples",
                                           "allocated-bytes", "off-cpu",   "malloc-bytes" };
  /* Each meaning is judged in one measure, so these have theirs only if the better is missing. */
  static const struct
  {
    const char *name;
    const char *better;
    StalMeaning meaning;
  } stand_ins[] = {
    { "malloc-bytes", "allocated-bytes", STAL_MEANS_ALLOCATED },
    { "wall-running", "cpu-time", STAL_MEANS_CPU_TIME },
    { "wall-sleeping", "off-cpu", STAL_MEANS_WAITS },
  };
  const StalTrace *trace = stal_builder_peek (self->builder);

  for (gsize rank = G_N_ELEMENTS (preferred); rank-- > 0;)
    for (StalMeasureId id = 0; id < trace->measures.len; id++)
      if (g_str_equal (trace->measures.data[id].name, preferred[rank]))
        stal_builder_set_default_measure (self->builder, id);
  for (gsize i = 0; i < G_N_ELEMENTS (stand_ins); i++)
    for (StalMeasureId id = 0; id < trace->measures.len; id++)
      if (g_str_equal (trace->measures.data[id].name, stand_ins[i].name) &&
          !stal_builder_has_measure (self->builder, stand_ins[i].better))
        stal_builder_set_measure_meaning (self->builder, id, stand_ins[i].meaning,
                                          trace->measures.data[id].sample_weight);
}

static gboolean
sniff (const char *head, gsize length)
{
  return length >= 8 && memcmp (head, STAL_JFR_MAGIC, sizeof STAL_JFR_MAGIC) == 0;
}

static gboolean
load (StalImport *import, StalSource *source, GError **error)
{
  Reader self = { import, import->builder, source, .pid = STAL_NO_NUMBER };
  const guint8 *head = peek (&self, STAL_JFR_HEADER_SIZE);
  StalJfrHeader first = { NEWEST_MAJOR };

  if (head)
    stal_jfr_read_header (head, &first);
  for (gboolean was_whole = TRUE; peek (&self, 1);)
    {
      guint64 offset = self.n_dropped + self.position;
      gboolean is_whole = read_chunk (&self);

      if (was_whole && !is_whole)
        stal_diagnostics_count (import->diagnostics,
                                _ ("Chunks that are damaged or cut off were skipped"),
                                STAL_PLACE_BYTE, offset);
      was_whole = is_whole;
    }
  stal_array_clear (&self.window);

  gboolean is_newer =
      first.major > NEWEST_MAJOR || (first.major == NEWEST_MAJOR && first.minor > NEWEST_MINOR);
  if (self.n_chunks == 0 && (is_newer || first.major == 0))
    return stal_fail (error, STAL_ERROR_UNSUPPORTED,
                      _ ("This is version %u.%u of Java Flight Recorder’s format, which cannot be "
                         "read."),
                      first.major, first.minor);
  if (self.n_chunks == 0)
    return stal_fail (error, STAL_ERROR_DAMAGED,
                      _ ("This Java flight recording has no whole chunk. It is damaged, cut off or "
                         "still being written."));
  if (is_newer)
    stal_diagnostics_warn_harmless (import->diagnostics,
                                    _ ("Version %u.%u of Java Flight Recorder’s format is newer "
                                       "than any that is known, so it may be misread."),
                                    first.major, first.minor);
  choose_measures (&self);
  return TRUE;
}

const StalImporter stal_jfr_importer = {
  .name = "jfr",
  .title = N_ ("Java flight recording"),
  .media_types = "application/x-java-flight-recording;",
  .recorder = STAL_RECORDER_PERF,
  .sniff = sniff,
  .load = load,
};
