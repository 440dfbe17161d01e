#include "import/v8/profile.h"

#include "base/i18n.h"
#include "import/functions.h"
#include "import/v8/nodes.h"
#include "io/json-value.h"

struct StalV8Profile
{
  StalImport *import;
  StalV8Nodes nodes;
  StalIntMap places; /* for each function, a hash of the line and column where it was first seen */
  StalNumbers ids;
  StalNumbers deltas;
  gint64 start; /* or STAL_NO_TIME */
  gint64 end;   /* likewise */
};

StalV8Profile *
stal_v8_profile_new (StalImport *import)
{
  StalV8Profile *self = g_new (StalV8Profile, 1);

  *self = (StalV8Profile){ .import = import, .start = STAL_NO_TIME, .end = STAL_NO_TIME };
  return self;
}

void
stal_v8_profile_free (StalV8Profile *self)
{
  stal_v8_nodes_clear (&self->nodes);
  stal_int_map_clear (&self->places);
  stal_array_clear (&self->ids);
  stal_array_clear (&self->deltas);
  g_free (self);
}

/* From 1, or 0 if unknown. */
static guint32
read_position (const StalJsonValue *value)
{
  gint64 number;

  return stal_json_get_fixed (value, 0, &number) && number >= 0 && number < G_MAXINT32 ? number + 1
                                                                                       : 0;
}

/* Functions of one script that have no name, or the same name, are told apart by their place. */
static StalFunctionId
intern_placed (StalV8Profile *self, StalStringId name, StalLibraryId script, guint32 line,
               guint32 column)
{
  StalImport *import = self->import;
  const char *text =
      name == STAL_STRING_EMPTY ? "(anonymous)" : stal_string_pool_get (import->strings, name);

  if (name != STAL_STRING_EMPTY)
    {
      StalFunctionId function = stal_import_function (import, name, script, 0);
      guint32 place = stal_hash_mix (line, column) & G_MAXINT32;
      if (stal_int_map_get (&self->places, function) == STAL_NONE)
        stal_int_map_set (&self->places, function, place);
      if (stal_int_map_get (&self->places, function) == place)
        return function;
    }
  g_autofree char *placed = line == 0     ? g_strdup (text)
                            : column == 0 ? g_strdup_printf ("%s:%u", text, line)
                                          : g_strdup_printf ("%s:%u:%u", text, line, column);
  return stal_import_function (import, stal_string_pool_add (import->strings, placed, -1), script,
                               0);
}

static StalFunctionId
read_call_frame (StalV8Profile *self, const StalJsonValue *frame)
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
  static const char *const states[] = { "(idle)", "(program)", "(garbage collector)", NULL };
  StalImport *import = self->import;
  StalJsonValue members[N_KEYS];

  stal_json_get_members (frame, keys, N_KEYS, members);
  if (stal_json_equals (&members[NAME], "(root)"))
    return STAL_NONE;
  StalStringId name = stal_json_intern (&members[NAME], import->strings);
  StalStringId url = stal_json_intern (&members[URL], import->strings);
  if (g_strv_contains (states, stal_string_pool_get (import->strings, name)))
    return stal_import_function (import, name, STAL_NONE, STAL_FUNCTION_PLACEHOLDER);
  StalFunctionId function = intern_placed (
      self, name, url == STAL_STRING_EMPTY ? STAL_NONE : stal_import_binary (import, url),
      read_position (&members[LINE]), read_position (&members[COLUMN]));
  if (url != STAL_STRING_EMPTY)
    stal_builder_set_function_source (import->builder, function, url);
  return function;
}

/* A number that cannot be read is 0, which keeps samples and deltas in step. */
static void
read_numbers (StalV8Profile *self, const StalJsonValue *array, guint decimals, StalNumbers *numbers)
{
  StalJsonScanner scanner = stal_json_scan_inside (array, STAL_JSON_ARRAY);

  for (StalJsonValue value; stal_json_next_element (&scanner) && stal_json_read (&scanner, &value);)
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
read_nodes (StalV8Profile *self, const StalJsonValue *array)
{
  enum
  {
    ID,
    FRAME,
    PARENT,
    CHILDREN,
    N_KEYS
  };
  static const StalJsonKey keys[] = { STAL_JSON_KEY ("id"), STAL_JSON_KEY ("callFrame"),
                                      STAL_JSON_KEY ("parent"), STAL_JSON_KEY ("children") };
  StalJsonScanner scanner = stal_json_scan_inside (array, STAL_JSON_ARRAY);
  StalJsonValue node, members[N_KEYS];
  g_auto (StalNumbers) children = { 0 };

  while (stal_json_next_element (&scanner) &&
         stal_json_read_members (&scanner, &node, keys, N_KEYS, members))
    {
      gint64 id, parent;
      if (!stal_json_get_fixed (&members[ID], 0, &id))
        {
          stal_diagnostics_count (self->import->diagnostics,
                                  _ ("Nodes of a CPU profile that have no id were skipped"),
                                  STAL_PLACE_NONE, 0);
          continue;
        }
      stal_v8_nodes_define (&self->nodes, id, read_call_frame (self, &members[FRAME]));
      if (stal_json_get_fixed (&members[PARENT], 0, &parent))
        stal_v8_nodes_link (&self->nodes, parent, id);
      children.len = 0;
      read_numbers (self, &members[CHILDREN], 0, &children);
      STAL_ARRAY_FOREACH (child, &children)
        stal_v8_nodes_link (&self->nodes, id, *child);
    }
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
    N_KEYS
  };
  static const StalJsonKey keys[] = { STAL_JSON_KEY ("nodes"), STAL_JSON_KEY ("samples"),
                                      STAL_JSON_KEY ("timeDeltas"), STAL_JSON_KEY ("startTime"),
                                      STAL_JSON_KEY ("endTime") };
  StalJsonValue members[N_KEYS];
  gint64 time;

  stal_json_get_members (object, keys, N_KEYS, members);
  read_nodes (self, &members[NODES]);
  read_numbers (self, &members[SAMPLES], 0, &self->ids);
  read_numbers (self, &members[DELTAS], 3, &self->deltas);
  if (stal_json_get_fixed (&members[START], 3, &time))
    self->start = time;
  if (stal_json_get_fixed (&members[END], 3, &time))
    self->end = time;
}

void
stal_v8_profile_finish (StalV8Profile *self, StalThreadId thread, gint64 start)
{
  g_auto (StalNumbers) times = { 0 };
  gint64 time = self->start == STAL_NO_TIME ? start : self->start;

  STAL_ARRAY_FOREACH (delta, &self->deltas)
    {
      if (__builtin_add_overflow (time, *delta, &time))
        break;
      stal_array_push (&times, time);
    }
  if (times.len != self->ids.len)
    stal_diagnostics_count (
        self->import->diagnostics,
        _ ("CPU profiles whose samples and times differ in number were cut to the shorter list"),
        STAL_PLACE_NONE, 0);
  stal_v8_nodes_add_samples (&self->nodes, self->import, thread, &times, &self->ids, self->end);
}
