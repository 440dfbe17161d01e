#include "import/firefox/stacks.h"

#include "import/functions.h"

typedef struct
{
  const StalFirefoxCode *code;
  StalImport *import;
  /* Each frame is `locations` from its start to the next one's, the innermost first. */
  StalIds starts;
  StalIds locations;
} Frames;

typedef struct
{
  StalFunctionId id; /* STAL_NONE until a frame needs it */
  StalStringId name;
  StalLibraryId binary;
  StalFunctionStart start;
} Function;

enum
{
  STACK_FRAME,
  STACK_PREFIX,
  STACK_PREFIX_OFFSET,
};

static guint32
get_position (const StalFirefoxTable *table, guint column, gsize row)
{
  guint32 position = stal_firefox_table_get_index (table, column, row);

  return position == STAL_NONE ? 0 : position;
}

static gboolean
parse_address (const char *text, guint64 *address)
{
  return text[0] == '0' && text[1] == 'x' &&
         g_ascii_string_to_unsigned (text + 2, 16, 0, G_MAXUINT64, address, NULL);
}

static void
add_location (Frames *self, Function *function, guint32 line, gboolean is_inlined)
{
  StalImport *import = self->import;
  guint64 address;

  if (function->id == STAL_NONE)
    {
      const char *name = stal_string_pool_get (import->strings, function->name);

      function->id = stal_import_function (
          import, *name ? function->name : stal_import_intern (import, STAL_ANONYMOUS),
          function->binary, parse_address (name, &address) ? STAL_FUNCTION_UNNAMED : 0);
      if (function->start.path != STAL_STRING_EMPTY || function->start.line > 0)
        function->id =
            stal_builder_intern_namesake (import->builder, function->id, function->start);
    }
  stal_array_push (&self->locations,
                   stal_import_location (
                       import, (StalLocation){ function->id, STAL_NONE, .is_inlined = is_inlined },
                       function->start.path, line));
}

/* The Gecko form */

/* Takes ":NUMBER" off the end of the text from @start to @end. */
static gboolean
take_position (const char *start, const char **end, guint32 *position)
{
  const char *digits = *end;

  while (digits > start && g_ascii_isdigit (digits[-1]))
    digits--;
  if (digits == *end || digits == start || digits[-1] != ':')
    return FALSE;
  *position = g_ascii_strtoull (digits, NULL, 10);
  *end = digits - 1;
  return TRUE;
}

/* A location is "name (in library) …", "name (url:line:column)", "url:line:column" or a label. The
 * column is optional, and the number of a source may follow in brackets. */
static Function
parse_location (StalImport *import, StalStringId location)
{
  const char *text = stal_string_pool_get (import->strings, location);
  const char *end = text + strlen (text);
  const char *library = strstr (text, " (in ");
  const char *library_end = library ? strchr (library, ')') : NULL;
  const char *bracket = strrchr (text, '[');
  Function function = { STAL_NONE, location, STAL_NONE };

  if (library_end)
    {
      function.name = stal_string_pool_add (import->strings, text, library - text);
      library += strlen (" (in ");
      function.binary = stal_import_binary (
          import, stal_string_pool_add (import->strings, library, library_end - library));
      return function;
    }
  if (bracket && g_str_equal (bracket + 1 + strspn (bracket + 1, "0123456789"), "]"))
    end = bracket;
  const char *name_end = end > text && end[-1] == ')' ? strstr (text, " (") : NULL;
  const char *url = name_end ? name_end + 2 : text;
  end -= name_end != NULL;
  if (!name_end && (strchr (text, ' ') || !strstr (text, "://")))
    return function;
  if (!take_position (url, &end, &function.start.line))
    return function;
  guint32 column = function.start.line;
  if (take_position (url, &end, &function.start.line))
    function.start.column = column;
  function.name = stal_string_pool_add (import->strings, text, name_end ? name_end - text : 0);
  function.start.path = stal_string_pool_add (import->strings, url, end - url);
  function.binary = stal_import_binary (import, function.start.path);
  return function;
}

static gboolean
read_gecko_frames (Frames *self, StalJsonValue table, const StalFirefoxTable *stacks)
{
  enum
  {
    LOCATION,
    LINE,
  };
  const StalFirefoxCode *code = self->code;
  g_auto (StalFirefoxTable) frames =
      stal_firefox_table_read (table, (const char *[]){ "location", "line", NULL });
  g_autofree guint8 *is_caller = g_malloc0 (frames.length + 1);
  g_autofree Function *functions = g_new0 (Function, code->strings->len + 1);

  for (gsize i = 0; i < stacks->length; i++)
    {
      guint32 prefix = stal_firefox_table_get_index (stacks, STACK_PREFIX, i);
      is_caller[MIN (stal_firefox_table_get_index (stacks, STACK_FRAME, prefix), frames.length)] =
          1;
    }
  for (gsize i = 0; i < frames.length; i++)
    {
      guint32 string = stal_firefox_table_get_index (&frames, LOCATION, i);
      const StalFirefoxLibrary *library = NULL;
      guint64 address;

      if (string >= code->strings->len || !stal_progress_check (self->import->progress, NULL))
        return FALSE;
      StalStringId location = code->strings->data[string];
      stal_array_push (&self->starts, self->locations.len);
      /* A caller's address is that after its call, which may be another line or function. */
      if (parse_address (stal_string_pool_get (self->import->strings, location), &address))
        library = stal_firefox_libraries_find (code->libraries, (gint64) (address -= is_caller[i]));
      if (library)
        {
          stal_firefox_symbols_locate (
              code->symbols, library, address - library->start + library->offset, &self->locations);
          continue;
        }
      if (functions[string].binary == 0 && functions[string].name == STAL_STRING_EMPTY)
        functions[string] = parse_location (self->import, location);
      add_location (self, &functions[string], get_position (&frames, LINE, i), FALSE);
    }
  return TRUE;
}

/* The processed form */

enum
{
  FUNCTION_NAME,
  FUNCTION_RESOURCE,
  FUNCTION_FILE,
  FUNCTION_SOURCE,
  FUNCTION_LINE,
  FUNCTION_COLUMN,
  FUNCTION_IS_SCRIPT,
};

static Function
read_function (const StalFirefoxCode *code, const StalFirefoxTable *functions, guint32 row,
               const StalFirefoxLibrary *library)
{
  guint32 source = stal_firefox_table_get_index (functions, FUNCTION_SOURCE, row);
  guint32 file = source != STAL_NONE ? stal_firefox_table_get_index (code->sources, 0, source)
                                     : stal_firefox_table_get_index (functions, FUNCTION_FILE, row);
  Function function = {
    STAL_NONE,
    stal_firefox_code_get_string (code,
                                  stal_firefox_table_get_index (functions, FUNCTION_NAME, row)),
    library ? library->binary : STAL_NONE,
    { stal_firefox_code_get_string (code, file), get_position (functions, FUNCTION_LINE, row),
      get_position (functions, FUNCTION_COLUMN, row) },
  };

  if (!library && !code->is_export && function.start.path != STAL_STRING_EMPTY &&
      stal_firefox_table_get (functions, FUNCTION_IS_SCRIPT, row).type == STAL_JSON_TRUE)
    function.binary = stal_import_binary (code->import, function.start.path);
  return function;
}

static gboolean
read_processed_frames (Frames *self, StalJsonValue table, StalJsonValue function_table,
                       StalJsonValue resource_table)
{
  enum
  {
    FUNCTION,
    ADDRESS,
    LINE,
    INLINE_DEPTH,
    LIBRARY,
  };
  const StalFirefoxCode *code = self->code;
  g_auto (StalFirefoxTable) frames = stal_firefox_table_read (
      table, (const char *[]){ "func", "address", "line", "inlineDepth", "lib", NULL });
  g_auto (StalFirefoxTable) rows = stal_firefox_table_read (
      function_table, (const char *[]){ "name", "resource", "fileName", "source", "lineNumber",
                                        "columnNumber", "isJS", NULL });
  g_auto (StalFirefoxTable) resources =
      stal_firefox_table_read (resource_table, (const char *[]){ "lib", NULL });
  g_autofree Function *functions = g_new0 (Function, rows.length + 1);

  for (gsize i = 0; i < frames.length; i++)
    {
      guint32 row = stal_firefox_table_get_index (&frames, FUNCTION, i);
      guint32 name = stal_firefox_table_get_index (&rows, FUNCTION_NAME, row);
      guint32 address = stal_firefox_table_get_index (&frames, ADDRESS, i);
      guint32 lib = stal_firefox_table_get_index (&frames, LIBRARY, i);
      guint64 written;

      if (name >= code->strings->len || !stal_progress_check (self->import->progress, NULL))
        return FALSE;
      if (lib == STAL_NONE)
        lib = stal_firefox_table_get_index (
            &resources, 0, stal_firefox_table_get_index (&rows, FUNCTION_RESOURCE, row));
      const StalFirefoxLibrary *library =
          lib < code->libraries->len ? &code->libraries->data[lib] : NULL;
      stal_array_push (&self->starts, self->locations.len);
      if (library && address != STAL_NONE && !code->is_export &&
          parse_address (stal_string_pool_get (self->import->strings, code->strings->data[name]),
                         &written))
        {
          stal_firefox_symbols_locate (code->symbols, library, address, &self->locations);
          continue;
        }
      if (functions[row].name == STAL_STRING_EMPTY)
        functions[row] = read_function (code, &rows, row, library);
      add_location (self, &functions[row], get_position (&frames, LINE, i),
                    get_position (&frames, INLINE_DEPTH, i) > 0);
    }
  return TRUE;
}

/* FALSE unless the stack at @row is a root, with STAL_NONE as its @prefix, or follows its prefix.
 */
static gboolean
get_prefix (const StalFirefoxTable *stacks, gsize row, guint32 *prefix)
{
  guint32 offset = stal_firefox_table_get_index (stacks, STACK_PREFIX_OFFSET, row);
  StalJsonValue index = stal_firefox_table_get (stacks, STACK_PREFIX, row);

  if (offset != STAL_NONE)
    {
      *prefix = offset == 0 ? STAL_NONE : row - offset;
      return offset <= row;
    }
  *prefix = stal_firefox_get_index (index);
  return *prefix < row || index.type == STAL_JSON_NULL || stal_json_equals (&index, "-1");
}

gboolean
stal_firefox_read_stacks (const StalFirefoxCode *code, StalJsonValue owner,
                          StalFirefoxStacks *stacks)
{
  static const StalJsonKey keys[] = { STAL_JSON_KEY ("stackTable"), STAL_JSON_KEY ("frameTable"),
                                      STAL_JSON_KEY ("funcTable"),
                                      STAL_JSON_KEY ("resourceTable") };
  StalJsonValue tables[G_N_ELEMENTS (keys)];
  Frames self = { code, code->import };

  stal_json_get_members (&owner, keys, G_N_ELEMENTS (keys), tables);
  g_auto (StalFirefoxTable) table = stal_firefox_table_read (
      tables[0], (const char *[]){ "frame", "prefix", "prefixOffset", NULL });
  gboolean fits = code->is_processed
                      ? read_processed_frames (&self, tables[1], tables[2], tables[3])
                      : read_gecko_frames (&self, tables[1], &table);
  gsize n_frames = self.starts.len;
  stal_array_push (&self.starts, self.locations.len);
  for (gsize i = 0; fits && i < table.length; i++)
    {
      guint32 frame = stal_firefox_table_get_index (&table, STACK_FRAME, i);
      guint32 prefix;

      fits = frame < n_frames && get_prefix (&table, i, &prefix);
      if (!fits)
        break;
      StalBacktrace backtrace = prefix < stacks->len ? stacks->data[prefix] : (StalBacktrace){ 0 };
      for (guint32 at = self.starts.data[frame + 1]; at > self.starts.data[frame]; at--)
        backtrace =
            stal_builder_add_call (code->import->builder, backtrace, self.locations.data[at - 1]);
      stal_array_push (stacks, backtrace);
    }
  stal_array_clear (&self.starts);
  stal_array_clear (&self.locations);
  return fits;
}
