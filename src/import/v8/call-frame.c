#include "import/v8/call-frame.h"

#include "import/functions.h"

guint32
stal_v8_read_position (const StalJsonValue *value, gint64 first)
{
  gint64 number;

  return stal_json_get_fixed (value, 0, &number) && number >= first && number < G_MAXINT32
             ? number + 1 - first
             : 0;
}

/* Functions of one script that have no name, or the same name, are told apart by their place. */
static StalFunctionId
intern_placed (StalImport *import, StalIntMap *places, StalStringId name, StalLibraryId script,
               guint32 line, guint32 column)
{
  const char *text =
      name == STAL_STRING_EMPTY ? "(anonymous)" : stal_string_pool_get (import->strings, name);

  if (name != STAL_STRING_EMPTY)
    {
      StalFunctionId function = stal_import_function (import, name, script, 0);
      guint32 place = stal_hash_mix (line, column) & G_MAXINT32;
      if (stal_int_map_get (places, function) == STAL_NONE)
        stal_int_map_set (places, function, place);
      if (stal_int_map_get (places, function) == place)
        return function;
    }
  g_autofree char *placed = line == 0     ? g_strdup (text)
                            : column == 0 ? g_strdup_printf ("%s:%u", text, line)
                                          : g_strdup_printf ("%s:%u:%u", text, line, column);
  return stal_import_function (import, stal_string_pool_add (import->strings, placed, -1), script,
                               0);
}

StalFunctionId
stal_v8_call_frame_intern (StalV8CallFrame frame, StalImport *import, StalIntMap *places)
{
  static const char *const states[] = { "(idle)", "(program)", "(garbage collector)", NULL };
  const char *name = stal_string_pool_get (import->strings, frame.name);

  if (g_str_equal (name, "(root)"))
    return STAL_NONE;
  if (g_strv_contains (states, name))
    return stal_import_function (import, frame.name, STAL_NONE, STAL_FUNCTION_PLACEHOLDER);
  StalFunctionId function = intern_placed (
      import, places, frame.name,
      frame.url == STAL_STRING_EMPTY ? STAL_NONE : stal_import_binary (import, frame.url),
      frame.line, frame.column);
  if (frame.url != STAL_STRING_EMPTY)
    stal_builder_set_function_source (import->builder, function, frame.url);
  else if (frame.line == 0 && frame.name != STAL_STRING_EMPTY)
    stal_builder_set_function_category (import->builder, function, STAL_CATEGORY_RUNTIME);
  return function;
}

StalV8CallFrame
stal_v8_call_frame_read (const StalJsonValue *frame, StalStringPool *strings)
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
  return (StalV8CallFrame){ stal_json_intern (&members[NAME], strings),
                            stal_json_intern (&members[URL], strings),
                            stal_v8_read_position (&members[LINE], 0),
                            stal_v8_read_position (&members[COLUMN], 0) };
}
