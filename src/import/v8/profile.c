#include "import/v8/profile.h"

#include "base/i18n.h"
#include "import/functions.h"
#include "import/importer.h"
#include "import/json/format.h"

#include <math.h>

/* What V8 says about the code of a node, and the function that this is in the model. */

/* Positions are from 1, or 0 if unknown. */
typedef struct
{
  StalStringId name;
  StalStringId url;
  guint32 line;
  guint32 column;
} V8CallFrame;

/* A line or column that the file counts from @first. */
static guint32
v8_read_position (const StalJsonValue *value, gint64 first)
{
  gint64 number;

  return stal_json_get_fixed (value, 0, &number) && number >= first && number < G_MAXINT32
             ? number + 1 - first
             : 0;
}

/* STAL_NONE for the root. */
static StalFunctionId
v8_call_frame_intern (V8CallFrame frame, StalImport *import)
{
  static const char *const states[] = { "(idle)", "(program)", "(garbage collector)", NULL };
  const char *name = stal_string_pool_get (import->strings, frame.name);

  if (g_str_equal (name, "(root)"))
    return STAL_NONE;
  if (g_strv_contains (states, name))
    return stal_import_function (import, frame.name, STAL_NONE, STAL_FUNCTION_PLACEHOLDER);
  StalFunctionId function = stal_import_function (
      import, *name ? frame.name : stal_import_intern (import, STAL_ANONYMOUS),
      frame.url == STAL_STRING_EMPTY ? STAL_NONE : stal_import_binary (import, frame.url), 0);
  function = stal_builder_intern_namesake (
      import->builder, function, (StalFunctionStart){ frame.url, frame.line, frame.column });
  if (frame.url == STAL_STRING_EMPTY && frame.line == 0 && *name)
    stal_builder_set_function_category (import->builder, function, STAL_CATEGORY_RUNTIME);
  return function;
}

static V8CallFrame
v8_call_frame_read (const StalJsonValue *frame, StalStringPool *strings)
{
  enum
  {
    NAME,
    URL,
    LINE,
    COLUMN,
    N_KEYS
  };
  static const StalJsonKey keys[] = { STAL_JSON_KEY ("functionName"), STAL_JSON_KEY ("url"),
                                      STAL_JSON_KEY ("lineNumber"),
                                      STAL_JSON_KEY ("columnNumber") };
  StalJsonValue members[N_KEYS];

  stal_json_get_members (frame, keys, N_KEYS, members);
  return (V8CallFrame){ stal_json_intern (&members[NAME], strings),
                        stal_json_intern (&members[URL], strings),
                        v8_read_position (&members[LINE], 0),
                        v8_read_position (&members[COLUMN], 0) };
}

/* A profile that lies further than this from the event that holds it is on a clock of its own. */
#define MAX_DELAY_NS 10e9

typedef struct
{
  gint64 id;
  gint64 count;
  guint32 line; /* or 0 */
} Hits;

/* A node of a nested tree whose end has not come yet. */
typedef struct
{
  V8CallFrame frame;
  Hits hits;
  gint64 size;
  gsize first_child; /* among the ids of the nodes that wait for their parent's */
} OpenNode;

struct StalV8Profile
{
  StalImport *import;
  StalV8Nodes nodes;
  StalNumbers lists[STAL_V8_N_LISTS];
  STAL_ARRAY (Hits) hits;
  STAL_ARRAY (Hits) sizes; /* in bytes */
  gboolean is_heap;
  gint64 start;          /* or STAL_NO_TIME */
  gint64 end;            /* likewise */
  gint64 end_if_seconds; /* as the old form means it */
  double given_start;    /* whatever their size, or NAN */
  double given_end;
};

StalV8Profile *
stal_v8_profile_new (StalImport *import)
{
  StalV8Profile *self = g_new (StalV8Profile, 1);

  *self = (StalV8Profile){ .import = import,
                           .start = STAL_NO_TIME,
                           .end = STAL_NO_TIME,
                           .end_if_seconds = STAL_NO_TIME,
                           .given_start = NAN,
                           .given_end = NAN };
  return self;
}

void
stal_v8_profile_free (StalV8Profile *self)
{
  stal_v8_nodes_clear (&self->nodes);
  for (StalV8List list = 0; list < STAL_V8_N_LISTS; list++)
    stal_array_clear (&self->lists[list]);
  stal_array_clear (&self->hits);
  stal_array_clear (&self->sizes);
  g_free (self);
}

static void
define_node (StalV8Profile *self, V8CallFrame frame, Hits hits)
{
  stal_v8_nodes_define (&self->nodes, hits.id, v8_call_frame_intern (frame, self->import));
  if (hits.count > 0)
    stal_array_push (&self->hits, hits);
}

/* A number that cannot be read is 0, which keeps samples and deltas in step. */
static void
read_numbers (StalV8Profile *self, StalJsonScanner *scanner, guint decimals, StalNumbers *numbers)
{
  for (StalJsonValue value; stal_json_next_number (scanner, &value);)
    {
      gint64 number;
      if (!stal_json_get_fixed (&value, decimals, &number))
        {
          stal_diagnostics_count (
              self->import->diagnostics,
              _ ("Values of a CPU profile that are no usable number were read as 0"),
              STAL_PLACE_NONE, 0);
          number = 0;
        }
      stal_array_push (numbers, number);
    }
}

static void
v8_profile_read_list (StalV8Profile *self, StalV8List list, StalJsonScanner *scanner)
{
  read_numbers (self, scanner, list == STAL_V8_SAMPLES || list == STAL_V8_LINES ? 0 : 3,
                &self->lists[list]);
}

/* Moves to their lines those of the node's @hits that its "positionTicks" account for. */
static void
read_ticks (StalV8Profile *self, const StalJsonValue *list, Hits *hits)
{
  static const StalJsonKey keys[] = { STAL_JSON_KEY ("line"), STAL_JSON_KEY ("ticks") };
  StalJsonScanner scanner = stal_json_scan_inside (list, STAL_JSON_ARRAY);
  StalJsonValue entry, members[G_N_ELEMENTS (keys)];
  gsize n_before = self->nodes.ticks.len;

  while (stal_json_next_element (&scanner) &&
         stal_json_read_members (&scanner, &entry, keys, G_N_ELEMENTS (keys), members))
    {
      Hits part = { hits->id, .line = v8_read_position (&members[0], 1) };
      if (!stal_json_get_fixed (&members[1], 0, &part.count))
        continue;
      stal_v8_nodes_add_ticks (&self->nodes, part.id, part.line, part.count);
      part.count = MIN (part.count, hits->count);
      if (part.count <= 0)
        continue;
      stal_array_push (&self->hits, part);
      hits->count -= part.count;
    }
  if (self->nodes.ticks.len > n_before)
    stal_v8_nodes_add_ticks (&self->nodes, hits->id, 0, hits->count);
}

/* For a profile that is a whole file, and so is read a member at a time. Each container has been
 * entered. The first two say whether they found a call frame. */
static gboolean
v8_profile_read_nodes (StalV8Profile *self, StalJsonScanner *scanner)
{
  enum
  {
    ID,
    FRAME,
    PARENT,
    CHILDREN,
    HITS,
    TICKS,
    N_KEYS
  };
  static const StalJsonKey keys[] = { STAL_JSON_KEY ("id"),       STAL_JSON_KEY ("callFrame"),
                                      STAL_JSON_KEY ("parent"),   STAL_JSON_KEY ("children"),
                                      STAL_JSON_KEY ("hitCount"), STAL_JSON_KEY ("positionTicks") };
  StalJsonRecords records = { keys, N_KEYS, FRAME, .is_only_array = TRUE };
  StalJsonValue members[N_KEYS];
  g_auto (StalNumbers) children = { 0 };
  gboolean has_frames = FALSE;

  while (stal_json_next_whole_record (scanner, &records, members))
    {
      gint64 id, parent, count;
      if (!stal_json_get_fixed (&members[ID], 0, &id))
        {
          stal_diagnostics_count (self->import->diagnostics,
                                  _ ("Nodes of a CPU profile that have no id were skipped"),
                                  STAL_PLACE_NONE, 0);
          continue;
        }
      has_frames |= members[FRAME].type == STAL_JSON_OBJECT;
      Hits hits = { id, stal_json_get_fixed (&members[HITS], 0, &count) ? count : 0 };
      read_ticks (self, &members[TICKS], &hits);
      define_node (self, v8_call_frame_read (&members[FRAME], self->import->strings), hits);
      if (stal_json_get_fixed (&members[PARENT], 0, &parent))
        stal_v8_nodes_link (&self->nodes, parent, id);
      children.len = 0;
      StalJsonScanner list = stal_json_scan_inside (&members[CHILDREN], STAL_JSON_ARRAY);
      read_numbers (self, &list, 0, &children);
      STAL_ARRAY_FOREACH (child, &children)
        stal_v8_nodes_link (&self->nodes, id, *child);
    }
  stal_json_report_faults (&records, self->import->diagnostics);
  return has_frames;
}

/* TRUE if it has entered the node's children. */
static gboolean
read_head_member (StalV8Profile *self, OpenNode *node, const StalJsonValue *key,
                  StalJsonScanner *scanner)
{
  enum
  {
    CHILDREN,
    NAME,
    URL,
    LINE,
    COLUMN,
    ID,
    HITS,
    FRAME,
    SIZE,
    N_KEYS
  };
  static const char *const keys[] = { "children",   "functionName", "url",
                                      "lineNumber", "columnNumber", "id",
                                      "hitCount",   "callFrame",    "selfSize" };
  StalJsonValue value;
  gint64 number;
  guint member = 0;

  while (member < N_KEYS && !stal_json_equals (key, keys[member]))
    member++;
  if (member == CHILDREN && stal_json_enter (scanner, STAL_JSON_ARRAY))
    return TRUE;
  if (!stal_json_read (scanner, &value))
    return FALSE;
  if (member == NAME || member == URL)
    *(member == NAME ? &node->frame.name : &node->frame.url) =
        stal_json_intern (&value, self->import->strings);
  else if (member == LINE || member == COLUMN)
    *(member == LINE ? &node->frame.line : &node->frame.column) = v8_read_position (&value, 1);
  else if ((member == ID || member == HITS) && stal_json_get_fixed (&value, 0, &number))
    *(member == ID ? &node->hits.id : &node->hits.count) = number;
  else if (member == FRAME && value.type == STAL_JSON_OBJECT)
    node->frame = v8_call_frame_read (&value, self->import->strings);
  else if (member == SIZE && stal_json_get_fixed (&value, 0, &number) && number >= 0)
    node->size = number;
  else if (member == SIZE)
    stal_diagnostics_count (self->import->diagnostics,
                            _ ("Sizes in a heap profile that are no usable number were read as 0"),
                            STAL_PLACE_NONE, 0);
  self->is_heap |= member == SIZE;
  return FALSE;
}

/* A node's id may follow its children, so they are linked only when it closes. */
static void
close_node (StalV8Profile *self, OpenNode node, StalNumbers *waiting)
{
  if (node.frame.name == STAL_NONE)
    node.frame.name = STAL_STRING_EMPTY;
  define_node (self, node.frame, node.hits);
  if (node.size > 0)
    stal_array_push (&self->sizes, (Hits){ node.hits.id, node.size });
  for (gsize i = node.first_child; i < waiting->len; i++)
    stal_v8_nodes_link (&self->nodes, node.hits.id, waiting->data[i]);
  waiting->len = node.first_child;
  stal_array_push (waiting, node.hits.id);
}

/* The nested tree of a heap profile, or of a CPU profile in the old form. */
static gboolean
v8_profile_read_head (StalV8Profile *self, StalJsonScanner *scanner)
{
  STAL_ARRAY (OpenNode) open = { 0 };
  g_auto (StalNumbers) waiting = { 0 };
  OpenNode fresh = { { STAL_NONE, STAL_STRING_EMPTY },
                     { G_MININT64 } }; /* with an id for a node that has none */
  gboolean is_in_children = FALSE;
  gboolean has_frames = FALSE;
  StalJsonValue value;

  stal_array_reserve (&waiting, 1);
  stal_array_push (&open, fresh);
  while (open.len > 0)
    if (!is_in_children && stal_json_next_member (scanner, &value))
      is_in_children = read_head_member (self, &stal_array_last (&open), &value, scanner);
    else if (!is_in_children)
      {
        has_frames |= stal_array_last (&open).frame.name != STAL_NONE;
        close_node (self, open.data[--open.len], &waiting);
        is_in_children = TRUE;
      }
    else if (!stal_json_next_element (scanner))
      is_in_children = FALSE;
    else if (stal_json_enter (scanner, STAL_JSON_OBJECT))
      {
        fresh.hits.id++;
        fresh.first_child = waiting.len;
        stal_array_push (&open, fresh);
        is_in_children = FALSE;
      }
    else
      stal_json_read (scanner, &value);
  stal_array_clear (&open);
  return has_frames;
}

static void
set_start (StalV8Profile *self, const StalJsonValue *value)
{
  gint64 time;
  double given;

  if (stal_json_get_double (value, &given))
    self->given_start = given;
  if (stal_json_get_fixed (value, 3, &time) && time >= -STAL_TIME_LIMIT && time <= STAL_TIME_LIMIT)
    self->start = time;
}

static void
set_end (StalV8Profile *self, const StalJsonValue *value)
{
  gint64 time;
  double given;

  if (stal_json_get_double (value, &given))
    self->given_end = given;
  if (stal_json_get_fixed (value, 3, &time) && time >= -STAL_TIME_LIMIT && time <= STAL_TIME_LIMIT)
    self->end = time;
  if (stal_json_get_fixed (value, 9, &time))
    self->end_if_seconds = time;
}

static void
v8_profile_read_start (StalV8Profile *self, StalJsonScanner *scanner)
{
  StalJsonDecimal time;

  if (stal_json_read_number (scanner, self->import->diagnostics, &time))
    set_start (self, &time.value);
}

static void
v8_profile_read_end (StalV8Profile *self, StalJsonScanner *scanner)
{
  StalJsonDecimal time;

  if (stal_json_read_number (scanner, self->import->diagnostics, &time))
    set_end (self, &time.value);
}

void
stal_v8_profile_read (StalV8Profile *self, const StalJsonValue *object)
{
  enum
  {
    NODES,
    SAMPLES,
    DELTAS,
    START,
    END,
    LINES,
    N_KEYS
  };
  static const StalJsonKey keys[] = { STAL_JSON_KEY ("nodes"),      STAL_JSON_KEY ("samples"),
                                      STAL_JSON_KEY ("timeDeltas"), STAL_JSON_KEY ("startTime"),
                                      STAL_JSON_KEY ("endTime"),    STAL_JSON_KEY ("lines") };
  StalJsonValue members[N_KEYS];

  stal_json_get_members (object, keys, N_KEYS, members);
  StalJsonScanner scanner = stal_json_scan_inside (&members[NODES], STAL_JSON_ARRAY);
  v8_profile_read_nodes (self, &scanner);
  /* A chunk has lines only if one of its samples has. */
  if (members[LINES].type == STAL_JSON_ARRAY)
    stal_array_resize (&self->lists[STAL_V8_LINES], self->lists[STAL_V8_SAMPLES].len);
  scanner = stal_json_scan_inside (&members[LINES], STAL_JSON_ARRAY);
  v8_profile_read_list (self, STAL_V8_LINES, &scanner);
  scanner = stal_json_scan_inside (&members[SAMPLES], STAL_JSON_ARRAY);
  v8_profile_read_list (self, STAL_V8_SAMPLES, &scanner);
  scanner = stal_json_scan_inside (&members[DELTAS], STAL_JSON_ARRAY);
  v8_profile_read_list (self, STAL_V8_DELTAS, &scanner);
  set_start (self, &members[START]);
  set_end (self, &members[END]);
}

static void
collect (StalV8Profile *self, const StalNumbers *times, gint64 end, StalV8Samples *samples)
{
  const StalNumbers *ids = &self->lists[STAL_V8_SAMPLES];

  if (times->len != ids->len)
    stal_diagnostics_count (
        self->import->diagnostics,
        _ ("CPU profiles whose samples and times differ in number were cut to the shorter list"),
        STAL_PLACE_NONE, 0);
  /* The last sample that is kept must not take the time of those that are lost. */
  stal_v8_nodes_collect (&self->nodes, self->import, times, ids, &self->lists[STAL_V8_LINES],
                         times->len == ids->len ? end : STAL_NO_TIME, samples);
}

/* Moves the profile so that it starts at @start. */
static void
collect_deltas (StalV8Profile *self, gint64 start, StalV8Samples *samples)
{
  g_auto (StalNumbers) times = { 0 };
  gint64 time = start;

  STAL_ARRAY_FOREACH (delta, &self->lists[STAL_V8_DELTAS])
    {
      if (__builtin_add_overflow (time, *delta, &time))
        break;
      stal_array_push (&times, time);
    }
  gboolean has_end = self->start != STAL_NO_TIME && self->end != STAL_NO_TIME;
  collect (self, &times, has_end ? start + (self->end - self->start) : STAL_NO_TIME, samples);
}

static double
sum_deltas (const StalV8Profile *self)
{
  double sum = 0;

  STAL_ARRAY_FOREACH (delta, &self->lists[STAL_V8_DELTAS])
    sum += (double) *delta;
  return sum;
}

void
stal_v8_profile_collect (StalV8Profile *self, gint64 time, gboolean came_whole,
                         StalV8Samples *samples)
{
  if (came_whole && self->start != STAL_NO_TIME)
    {
      gint64 length = (gint64) CLAMP (sum_deltas (self), 0, (double) STAL_TIME_LIMIT / 2);
      gboolean is_near = (double) (self->start - time) < MAX_DELAY_NS &&
                         (double) (time - self->start - length) < MAX_DELAY_NS;
      /* Converters give the event no time at all. */
      time = is_near || time == 0 ? self->start : time - length;
    }
  collect_deltas (self, time, samples);
}

static void
add_hits (StalV8Profile *self, StalThreadId thread, Hits hits)
{
  StalBuilder *builder = self->import->builder;
  StalSample sample = { thread, STAL_NO_TIME,
                        stal_v8_nodes_get_stack (&self->nodes, self->import, hits.id),
                        .backtrace =
                            stal_v8_nodes_locate (&self->nodes, self->import, hits.id, hits.line) };

  StalMeasureId measure =
      stal_builder_intern_measure (builder, "samples", STAL_UNIT_SAMPLES, STAL_MEASURE_EVENT);

  stal_builder_set_measure_meaning (builder, measure, STAL_MEANS_PRESENCE, 1);
  stal_builder_add_sample (builder, &sample, measure, hits.count);
}

static gboolean
is_other_unit (double ratio)
{
  for (gint64 factor = 1000; factor <= 1000000000; factor *= 1000)
    if (ratio > (double) factor / 2 && ratio < (double) factor * 2)
      return TRUE;
  return FALSE;
}

/* Whether the deltas can be taken for microseconds. Drops an end that does not fit them. */
static gboolean
check_deltas (StalV8Profile *self)
{
  StalDiagnostics *diagnostics = self->import->diagnostics;
  gsize n_deltas = self->lists[STAL_V8_DELTAS].len;
  double sum = sum_deltas (self) / 1000;
  double length = self->given_end - self->given_start;
  gboolean is_whole = n_deltas == self->lists[STAL_V8_SAMPLES].len && n_deltas > 1;
  gboolean units_differ = is_whole && sum > 0 && length > 0 &&
                          (is_other_unit (length / sum) || is_other_unit (sum / length));
  gboolean is_too_late = self->start == STAL_NO_TIME && !isnan (self->given_start);
  /* No profiler takes a sample every few microseconds; these are the milliseconds since 1970. */
  gboolean is_too_fast = is_whole && self->given_start > 1e9 && sum < 20.0 * (double) n_deltas;

  if (sum <= 0 && (is_whole || !(length > 0)))
    stal_diagnostics_warn (diagnostics,
                           _ ("No time passes between the samples, so they are only counted."));
  else if (is_too_fast || (is_too_late && !units_differ))
    stal_diagnostics_warn (diagnostics, _ ("The profile’s times are in another unit than "
                                           "microseconds, so its samples are only counted."));
  else
    {
      if (units_differ)
        stal_diagnostics_warn_harmless (
            diagnostics,
            _ ("“startTime” and “endTime” seem to be in another unit than “timeDeltas”, "
               "which were read as microseconds. The end time was ignored."));
      else if (length < 0)
        stal_diagnostics_warn_harmless (
            diagnostics, _ ("The profile’s end time is before its start, and was ignored."));
      /* Without a start, the end is on another clock than the samples. */
      if (units_differ || length < 0 || self->start == STAL_NO_TIME)
        self->end = STAL_NO_TIME;
      return TRUE;
    }
  return FALSE;
}

static gboolean
check_timestamps (const StalV8Profile *self)
{
  const StalNumbers *times = &self->lists[STAL_V8_TIMESTAMPS];

  if (times->data[0] <= STAL_TIME_LIMIT &&
      (times->len == 1 || times->data[0] != stal_array_last (times)))
    return TRUE;
  stal_diagnostics_warn (self->import->diagnostics,
                         _ ("The “timestamps” are no rising times in microseconds, so the samples "
                            "are only counted."));
  return FALSE;
}

/* The list of samples is not read: old files lack it, and it may name nodes that are gone. */
static void
add_sizes (StalV8Profile *self, StalThreadId thread)
{
  StalBuilder *builder = self->import->builder;

  stal_builder_set_format (builder, "heapprofile");
  stal_builder_mark_records (builder);
  STAL_ARRAY_FOREACH (size, &self->sizes)
    {
      StalSample sample = { thread, STAL_NO_TIME,
                            stal_v8_nodes_get_stack (&self->nodes, self->import, size->id) };
      StalMeasureId measure =
          stal_builder_intern_measure (builder, "live-bytes", STAL_UNIT_BYTES, STAL_MEASURE_EVENT);
      stal_builder_set_measure_meaning (builder, measure, STAL_MEANS_LEAKED, 0);
      stal_builder_add_sample (builder, &sample, measure, size->count);
    }
  stal_diagnostics_warn_harmless (
      stal_builder_get_remarks (builder),
      _ ("A V8 heap profile estimates what was still alive when it was taken. Objects that were "
         "collected before then are missing, unless the profiler was told to keep them."));
}

/* Adds the samples to a thread without a number. Those that have no times are counted. */
static void
v8_profile_finish_alone (StalV8Profile *self)
{
  StalBuilder *builder = self->import->builder;
  StalThreadId thread = stal_builder_intern_thread (
      builder, stal_builder_intern_process (builder, STAL_NO_NUMBER), STAL_NO_NUMBER);
  const StalNumbers *ids = &self->lists[STAL_V8_SAMPLES];
  StalV8Samples samples = { 0 };

  stal_builder_set_thread_name (builder, thread, stal_import_intern (self->import, "JavaScript"));
  if (self->is_heap)
    add_sizes (self, thread);
  else if (ids->len == 0)
    {
      STAL_ARRAY_FOREACH (hits, &self->hits)
        add_hits (self, thread, *hits);
    }
  else if (self->lists[STAL_V8_DELTAS].len > 0 && check_deltas (self))
    {
      if (self->start != STAL_NO_TIME)
        stal_builder_cover_time (builder, self->start);
      if (self->end != STAL_NO_TIME)
        stal_builder_cover_time (builder, self->end);
      collect_deltas (self, self->start == STAL_NO_TIME ? 0 : self->start, &samples);
    }
  else if (self->lists[STAL_V8_TIMESTAMPS].len > 0 && check_timestamps (self))
    {
      StalNumbers *times = &self->lists[STAL_V8_TIMESTAMPS];
      /* Some writers give the end in the microseconds of the timestamps, or as one more of them. */
      gint64 end = self->end >= times->data[0] ? self->end : self->end_if_seconds;
      if (times->len == ids->len + 1)
        end = times->data[--times->len];
      if (end >= times->data[0])
        stal_builder_cover_time (builder, end);
      collect (self, times, end, &samples);
    }
  else
    STAL_ARRAY_FOREACH (id, ids)
      add_hits (self, thread,
                (Hits){ *id, 1, stal_v8_nodes_apportion (&self->nodes, self->import, *id, 1) });
  stal_v8_samples_add (&samples, self->import, thread);
}

/* A .cpuprofile or .heapprofile. Only the nodes in "head" tell them apart, so one reader has both.
 */

static gboolean
read_nodes (gpointer self, StalJsonScanner *scanner)
{
  return v8_profile_read_nodes (self, scanner);
}

static gboolean
read_head (gpointer self, StalJsonScanner *scanner)
{
  return v8_profile_read_head (self, scanner);
}

static gboolean
read_samples (gpointer self, StalJsonScanner *scanner)
{
  v8_profile_read_list (self, STAL_V8_SAMPLES, scanner);
  return FALSE;
}

static gboolean
read_deltas (gpointer self, StalJsonScanner *scanner)
{
  v8_profile_read_list (self, STAL_V8_DELTAS, scanner);
  return FALSE;
}

static gboolean
read_timestamps (gpointer self, StalJsonScanner *scanner)
{
  v8_profile_read_list (self, STAL_V8_TIMESTAMPS, scanner);
  return FALSE;
}

static gboolean
read_start (gpointer self, StalJsonScanner *scanner)
{
  v8_profile_read_start (self, scanner);
  return FALSE;
}

static gboolean
read_end (gpointer self, StalJsonScanner *scanner)
{
  v8_profile_read_end (self, scanner);
  return FALSE;
}

static gpointer
create (StalImport *import, StalSource *source)
{
  return stal_v8_profile_new (import);
}

static void
finish (gpointer self)
{
  v8_profile_finish_alone (self);
}

static const StalJsonMember members[] = {
  { "nodes", STAL_JSON_SHAPE_RECORDS, read_nodes },
  { "head", STAL_JSON_SHAPE_OBJECT, read_head },
  { "samples", STAL_JSON_SHAPE_VALUES, read_samples },
  { "timeDeltas", STAL_JSON_SHAPE_VALUES, read_deltas },
  { "timestamps", STAL_JSON_SHAPE_VALUES, read_timestamps },
  { "startTime", STAL_JSON_SHAPE_ANY, read_start },
  { "endTime", STAL_JSON_SHAPE_ANY, read_end },
  { NULL },
};

static const StalJsonReader json_reader = {
  .marks = N_ ("A .cpuprofile or .heapprofile has call frames in “nodes” or “head”."),
  .members = members,
  .create = create,
  .finish = finish,
  .free = (GDestroyNotify) stal_v8_profile_free,
};

const StalImporter stal_cpuprofile_importer = {
  .name = "cpuprofile",
  .title = N_ ("V8 CPU profile"),
  .media_types = "application/x-cpuprofile+json;",
  .recorder = STAL_RECORDER_NODE,
  .sniff = stal_json_sniff,
  .load = stal_json_load,
  .json = &json_reader,
};

const StalImporter stal_heapprofile_importer = {
  .name = "heapprofile",
  .title = N_ ("V8 heap profile"),
  .media_types = "application/x-heapprofile+json;",
  .recorder = STAL_RECORDER_NODE,
  .sniff = stal_json_sniff,
  .load = stal_json_load,
};
