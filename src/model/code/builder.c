/* Collects libraries, functions and locations, and copies them for naming a trace again. */
#include "model/builder-private.h"

#define MAX_PATH_LENGTH 4096

/* What tells one library from another: the first half of its key. */
enum
{
  BY_PATH,
  BY_NAME,
  BY_MODULE_NAME
};

static guint64
get_binary_key (StalStringId name, StalStringId path)
{
  return path == STAL_STRING_EMPTY ? stal_pair (BY_NAME, name) : stal_pair (BY_PATH, path);
}

static StalLibraryId
intern_library (StalBuilder *self, guint64 key, StalStringId name, StalStringId path)
{
  StalLibraryId id = stal_int_map_get (&self->binaries_by_path, key);

  if (id == STAL_NONE)
    {
      id = self->trace->libraries.len;
      stal_array_push (&self->trace->libraries,
                       (StalLibrary){ .name = stal_builder_text (self, name),
                                      .path = stal_builder_text (self, path) });
      stal_int_map_set (&self->binaries_by_path, key, id);
    }
  return id;
}

StalLibraryId
stal_builder_intern_binary (StalBuilder *self, StalStringId name, StalStringId path)
{
  return intern_library (self, get_binary_key (name, path), name, path);
}

void
stal_builder_set_library_category (StalBuilder *self, StalLibraryId library, StalCategory category)
{
  self->trace->libraries.data[library].category = category;
}

StalFunctionId
stal_builder_intern_function (StalBuilder *self, StalStringId name, StalLibraryId binary,
                              StalFunctionFlags flags)
{
  StalStringId key = stal_builder_get_key (self, name);
  StalFunctionId id = stal_builder_find_function (self, key, binary);

  if (id == STAL_NONE)
    {
      id = self->trace->functions.len;
      stal_array_push (&self->trace->functions,
                       (StalFunction){
                           .name = stal_builder_text (self, name),
                           .short_name = stal_builder_text (self, name),
                           .bare_name = stal_builder_text (self, name),
                           .source_path = "",
                           .module = STAL_NONE,
                           .binary = binary,
                           .category = flags & STAL_FUNCTION_PLACEHOLDER ? STAL_CATEGORY_SYSTEM
                                                                         : STAL_CATEGORY_USER,
                           .flags = flags,
                       });
      stal_int_map_set (&self->functions_by_name, stal_pair (key, binary), id);
    }
  return id;
}

StalFunctionId
stal_builder_find_function (const StalBuilder *self, StalStringId name, StalLibraryId binary)
{
  return stal_int_map_get (&self->functions_by_name, stal_pair (name, binary));
}

void
stal_builder_add_mangled_name (StalBuilder *self, StalFunctionId function, StalStringId mangled)
{
  stal_int_map_set (&self->functions_by_name,
                    stal_pair (mangled, self->trace->functions.data[function].binary), function);
}

void
stal_builder_add_alias (StalBuilder *self, StalStringId spelling, StalStringId name)
{
  if (spelling != name)
    stal_array_push (&self->trace->aliases, (StalAlias){ stal_builder_text (self, spelling),
                                                         stal_builder_text (self, name) });
}

void
stal_builder_set_function_binary (StalBuilder *self, StalFunctionId function, StalLibraryId binary)
{
  self->trace->functions.data[function].binary = binary;
}

void
stal_builder_set_function_short_name (StalBuilder *self, StalFunctionId function, StalStringId name)
{
  self->trace->functions.data[function].short_name = stal_builder_text (self, name);
}

void
stal_builder_set_function_module (StalBuilder *self, StalFunctionId function, StalStringId name)
{
  StalLibraryId module =
      intern_library (self, stal_pair (BY_MODULE_NAME, name), name, STAL_STRING_EMPTY);

  self->trace->libraries.data[module].is_module = TRUE;
  self->trace->functions.data[function].module = module;
}

/* A path over the limit names no file. It can be a whole script as a data: URL, shared by its
 * functions. */
static const char *
keep_path (StalBuilder *self, StalStringId path)
{
  const char *text = stal_builder_text (self, path);

  if (strnlen (text, MAX_PATH_LENGTH + 1) <= MAX_PATH_LENGTH)
    return text;
  const char *end = g_utf8_find_prev_char (text, text + MAX_PATH_LENGTH + 1);
  return stal_builder_text (self, stal_string_pool_add (self->trace->strings, text, end - text));
}

void
stal_builder_set_function_source (StalBuilder *self, StalFunctionId function, StalStringId path)
{
  StalFunction *entry = &self->trace->functions.data[function];

  if (!*entry->source_path)
    entry->source_path = keep_path (self, path);
}

static guint64
hash_start (StalFunctionId function, StalFunctionStart start)
{
  return stal_hash_mix (
      stal_hash_mix (stal_pair (function, start.path), stal_pair (start.line, start.column)),
      start.address);
}

static void
join_namesakes (StalBuilder *self, StalFunctionId first, StalFunctionId id, StalFunctionStart start)
{
  StalFunctionId next = stal_int_map_get (&self->next_namesakes, first);

  if (next != STAL_NONE)
    stal_int_map_set (&self->next_namesakes, id, next);
  stal_int_map_set (&self->next_namesakes, first, id);
  stal_int_map_set (&self->functions_by_start, hash_start (first, start), id);
}

StalFunctionId
stal_builder_intern_namesake (StalBuilder *self, StalFunctionId function, StalFunctionStart start)
{
  StalFunctionId id = stal_int_map_get (&self->functions_by_start, hash_start (function, start));

  if (id != STAL_NONE)
    return id;
  id = function;
  if (stal_int_map_get (&self->next_namesakes, function) != STAL_NONE)
    {
      id = self->trace->functions.len;
      stal_array_push (&self->trace->functions, self->trace->functions.data[function]);
      self->trace->functions.data[id].source_path = "";
    }
  join_namesakes (self, function, id, start);
  stal_builder_set_function_source (self, id, start.path);
  StalFunction *entry = &self->trace->functions.data[id];
  entry->start_address = start.address;
  entry->start_line = start.line;
  entry->start_column = start.column;
  return id;
}

/* How much of the namesakes' source paths is the same folders; G_MAXSIZE if the paths are equal. */
static gsize
measure_shared_folder (const StalTrace *trace, const StalIds *namesakes)
{
  const char *first = trace->functions.data[namesakes->data[0]].source_path;
  gsize shared = G_MAXSIZE;

  STAL_ARRAY_FOREACH (id, namesakes)
    {
      const char *path = trace->functions.data[*id].source_path;
      gsize folder = 0, at = 0;
      for (; path[at] && path[at] == first[at]; at++)
        if (path[at] == '/')
          folder = at + 1;
      if (*path && path[at] != first[at])
        shared = MIN (shared, folder);
    }
  return shared;
}

static void
append_place (StalBuilder *self, StalFunction *function, gsize shared_folder)
{
  gboolean has_path = shared_folder != G_MAXSIZE && *function->source_path;
  g_autoptr (GString) place = g_string_new (NULL);

  if (function->start_address)
    g_string_append_printf (place, "@0x%" G_GINT64_MODIFIER "x", function->start_address);
  else
    {
      if (has_path)
        g_string_append_printf (place, " (%s", function->source_path + shared_folder);
      if (function->start_line)
        g_string_append_printf (place, ":%u", function->start_line);
      if (function->start_line && function->start_column)
        g_string_append_printf (place, ":%u", function->start_column);
      if (has_path)
        g_string_append_c (place, ')');
    }
  g_autofree char *name = g_strconcat (function->name, place->str, NULL);
  g_autofree char *short_name = g_strconcat (function->short_name, place->str, NULL);
  function->name = stal_builder_keep (self, name);
  function->short_name = stal_builder_keep (self, short_name);
}

void
stal_builder_name_namesakes (StalBuilder *self)
{
  StalTrace *trace = self->trace;
  g_autofree guint8 *is_seen = g_malloc0 (trace->functions.len + 1);
  g_auto (StalIds) namesakes = { 0 };

  for (StalFunctionId first = 0; first < trace->functions.len; first++)
    {
      namesakes.len = 0;
      for (StalFunctionId id = first; id != STAL_NONE && !is_seen[id];
           id = stal_int_map_get (&self->next_namesakes, id))
        {
          is_seen[id] = TRUE;
          stal_array_push (&namesakes, id);
        }
      if (namesakes.len == 0 ||
          (namesakes.len == 1 && !g_str_equal (trace->functions.data[first].name, STAL_ANONYMOUS)))
        continue;
      gsize shared_folder = measure_shared_folder (trace, &namesakes);
      STAL_ARRAY_FOREACH (id, &namesakes)
        append_place (self, &trace->functions.data[*id], shared_folder);
    }
}

void
stal_builder_set_function_category (StalBuilder *self, StalFunctionId function,
                                    StalCategory category)
{
  self->trace->functions.data[function].category = category;
}

void
stal_builder_set_function_role (StalBuilder *self, StalFunctionId function, StalRole role,
                                StalWaitKind waits_for)
{
  self->trace->functions.data[function].waits_for = waits_for;
  self->trace->functions.data[function].role = role;
}

StalLineId
stal_builder_intern_line (StalBuilder *self, StalStringId path, guint64 number)
{
  if (path == STAL_STRING_EMPTY || number == 0 || number > G_MAXINT32)
    return STAL_NONE;
  StalLineId id = stal_int_map_get (&self->lines_by_place, stal_pair (path, number));

  if (id == STAL_NONE)
    {
      id = self->trace->lines.len;
      stal_array_push (&self->trace->lines, (StalSourceLine){ keep_path (self, path), number });
      stal_int_map_set (&self->lines_by_place, stal_pair (path, number), id);
    }
  return id;
}

StalMappingId
stal_builder_intern_mapping (StalBuilder *self, StalLibraryId binary, StalStringId build_id,
                             guint64 bias)
{
  guint64 key = stal_hash_mix (stal_pair (binary, build_id), bias);
  StalMappingId id = stal_int_map_get (&self->mappings_by_hash, key);

  if (id == STAL_NONE && binary != STAL_NONE)
    {
      id = self->trace->mappings.len;
      stal_array_push (&self->trace->mappings,
                       (StalMapping){ binary, stal_builder_text (self, build_id), bias });
      stal_int_map_set (&self->mappings_by_hash, key, id);
    }
  return id;
}

StalLocationId
stal_builder_intern_location (StalBuilder *self, StalLocation location)
{
  guint64 key = stal_hash_mix (
      stal_hash_mix (stal_pair (location.function, location.mapping), location.address),
      stal_pair (location.line, location.is_inlined));
  StalLocationId id = stal_int_map_get (&self->locations_by_hash, key);

  if (id == STAL_NONE)
    {
      id = self->trace->locations.len;
      stal_array_push (&self->trace->locations, location);
      stal_int_map_set (&self->locations_by_hash, key, id);
    }
  return id;
}

StalBacktrace
stal_builder_add_call (StalBuilder *self, StalBacktrace caller, StalLocationId location)
{
  StalTrace *trace = self->trace;

  return stal_backtraces_call (&trace->backtraces, &trace->stacks, caller,
                               trace->locations.data[location].function, location);
}

StalBacktraceId
stal_builder_intern_backtrace (StalBuilder *self, const StalLocationId *locations, gsize depth)
{
  StalTrace *trace = self->trace;
  StalBacktrace backtrace = { 0 };

  for (gsize i = depth; i-- > 0;)
    {
      __builtin_prefetch (&trace->locations.data[locations[i]]);
      stal_backtraces_prefetch (&trace->backtraces, locations[i]);
    }
  for (gsize i = depth; i-- > 0;)
    backtrace = stal_backtraces_call (&trace->backtraces, &trace->stacks, backtrace,
                                      trace->locations.data[locations[i]].function, locations[i]);
  return stal_backtraces_intern (&self->trace->backtraces, backtrace);
}

StalBacktraceId
stal_builder_intern_lone_frame (StalBuilder *self, StalFunctionId function)
{
  StalLocationId location =
      stal_builder_intern_location (self, (StalLocation){ function, STAL_NONE, .line = STAL_NONE });

  return stal_builder_intern_backtrace (self, &location, 1);
}

/* Naming a trace again */

static StalStringId
intern_text (StalBuilder *self, const char *text, gssize length)
{
  return stal_string_pool_add (self->trace->strings, text, length);
}

static void
copy_library (StalBuilder *self, const StalLibrary *old)
{
  StalStringId name = intern_text (self, old->name, -1);
  StalStringId path = intern_text (self, old->path, -1);
  StalLibraryId id = intern_library (
      self, old->is_module ? stal_pair (BY_MODULE_NAME, name) : get_binary_key (name, path), name,
      path);
  StalLibrary *library = &self->trace->libraries.data[id];

  *library = (StalLibrary){ library->name, library->path, old->category, old->is_module, old->bar };
}

/* The first function of a name takes the next start that is told. Nothing leads to its namesakes
 * any more. */
static void
forget_start (StalFunction *function, gboolean is_namesake)
{
  function->start_address = function->start_line = function->start_column = 0;
  function->source_path = "";
  if (!is_namesake)
    return;
  function->name = function->short_name = function->bare_name = "";
  function->flags = STAL_FUNCTION_PLACEHOLDER;
}

/* The copy's name loses its source place, and gets it back if the function still has namesakes. */
static void
copy_function (StalBuilder *self, StalFunction function, gboolean is_replaced)
{
  StalFunctionId id = self->trace->functions.len;
  StalStringId name = intern_text (self, function.bare_name, -1);
  StalStringId path = intern_text (self, function.source_path, -1);
  gboolean had_place = function.name != function.bare_name;
  gsize short_length =
      strlen (function.short_name) - (strlen (function.name) - strlen (function.bare_name));

  function.short_name =
      function.name == function.bare_name
          ? stal_builder_keep (self, function.short_name)
          : stal_builder_text (self, intern_text (self, function.short_name, short_length));
  function.name = function.bare_name = stal_builder_keep (self, function.bare_name);
  function.source_path = stal_builder_text (self, path);
  stal_array_push (&self->trace->functions, function);
  if (function.flags & STAL_FUNCTION_PLACEHOLDER)
    return;
  StalFunctionId first = stal_builder_find_function (self, name, function.binary);
  if (first == STAL_NONE)
    stal_int_map_set (&self->functions_by_name, stal_pair (name, function.binary), first = id);
  if (is_replaced)
    forget_start (&stal_array_last (&self->trace->functions), first != id);
  else if (function.start_address)
    join_namesakes (self, first, id, (StalFunctionStart){ .address = function.start_address });
  else if (function.start_line || first != id || had_place)
    join_namesakes (self, first, id,
                    (StalFunctionStart){ path, function.start_line, function.start_column });
}

StalBuilder *
stal_builder_new_renaming (const StalTrace *old, const guint8 *is_replaced)
{
  StalBuilder *self = stal_builder_new ();
  StalTrace *trace = self->trace;

  trace->own_names = old->own_names;
  trace->original = stal_trace_ref (old->original ? old->original : old);
  for (StalStringId id = 1; id < stal_string_pool_get_count (old->strings); id++)
    intern_text (self, stal_string_pool_get (old->strings, id), -1);
  STAL_ARRAY_FOREACH (library, &old->libraries)
    copy_library (self, library);
  self->first_new_library = old->libraries.len;
  STAL_ARRAY_FOREACH (function, &old->functions)
    copy_function (self, *function, is_replaced[function - old->functions.data]);
  STAL_ARRAY_FOREACH (line, &old->lines)
    {
      StalStringId path = intern_text (self, line->path, -1);
      stal_int_map_set (&self->lines_by_place, stal_pair (path, line->number), trace->lines.len);
      stal_array_push (&trace->lines,
                       (StalSourceLine){ stal_builder_text (self, path), line->number });
    }
  STAL_ARRAY_FOREACH (mapping, &old->mappings)
    stal_builder_intern_mapping (self, mapping->binary, intern_text (self, mapping->build_id, -1),
                                 mapping->bias);
  for (StalLocationId id = 1; id < old->locations.len; id++)
    stal_builder_intern_location (self, old->locations.data[id]);
  for (StalStackId id = 1; id < old->stacks.nodes.len; id++)
    stal_stacks_intern (&trace->stacks, old->stacks.nodes.data[id].parent,
                        old->stacks.nodes.data[id].function);
  /* Events refer to backtraces, so those keep their ids and new ones come after them. */
  stal_array_resize (&trace->backtraces.entries, old->backtraces.entries.len);
  trace->backtraces.call_sites = old->backtraces.call_sites;
  trace->backtraces.call_sites.slots =
      g_memdup2 (old->backtraces.call_sites.slots,
                 old->backtraces.call_sites.capacity * sizeof (StalIntMapSlot));

  StalTrace code = *trace;
  stal_array_clear (&trace->state_names);
  *trace = *old;
  trace->libraries = code.libraries;
  trace->functions = code.functions;
  trace->lines = code.lines;
  trace->mappings = code.mappings;
  trace->locations = code.locations;
  trace->stacks = code.stacks;
  trace->backtraces = code.backtraces;
  trace->strings = code.strings;
  trace->samples = code.samples;
  STAL_ARRAY_FOREACH (samples, &old->samples)
    {
      stal_array_push (&trace->samples, *samples);
      stal_array_last (&trace->samples).stack = stal_ids_copy (&samples->stack);
    }
  trace->original = code.original;
  trace->has_deferred_lines = FALSE;
  return self;
}

const StalTrace *
stal_builder_finish_renaming (StalBuilder *self, const StalIds *backtraces)
{
  StalTrace *trace = self->trace;
  StalBacktrace *entries = trace->backtraces.entries.data;

  for (StalBacktraceId id = 0; id < backtraces->len; id++)
    entries[id] = entries[backtraces->data[id]];
  STAL_ARRAY_FOREACH (samples, &trace->samples)
    for (gsize i = 0; i < samples->backtrace.len; i++)
      samples->stack.data[i] = stal_trace_get_sample_backtrace (trace, samples, i).stack;
  stal_backtraces_seal (&trace->backtraces);
  stal_stacks_seal (&trace->stacks);
  stal_builder_name_namesakes (self);
  stal_builder_note_inlining (self);
  stal_builder_add_bars (self, self->first_new_library);
  return g_steal_pointer (&self->trace);
}

void
stal_builder_note_inlining (StalBuilder *self)
{
  StalTrace *trace = self->trace;

  STAL_ARRAY_FOREACH (location, &trace->locations)
    if (location->is_inlined)
      trace->functions.data[location->function].inlining = STAL_INLINED_ALWAYS;
  for (StalLocationId id = 1; id < trace->locations.len; id++)
    {
      StalFunction *function = &trace->functions.data[trace->locations.data[id].function];
      if (!trace->locations.data[id].is_inlined && function->inlining == STAL_INLINED_ALWAYS)
        function->inlining = STAL_INLINED_SOMETIMES;
    }
}
