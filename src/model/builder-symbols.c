#include "model/builder-private.h"

#define MAX_PATH_LENGTH 4096

/* What tells one library from another: the first half of its key. */
enum
{
  BY_PATH,
  BY_NAME,
  BY_MODULE_NAME
};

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
  return intern_library (
      self, path == STAL_STRING_EMPTY ? stal_pair (BY_NAME, name) : stal_pair (BY_PATH, path), name,
      path);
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
  StalFunctionId id = stal_builder_find_function (self, name, binary);

  if (id == STAL_NONE)
    {
      id = self->trace->functions.len;
      stal_array_push (&self->trace->functions,
                       (StalFunction){
                           .name = stal_builder_text (self, name),
                           .short_name = stal_builder_text (self, name),
                           .source_path = "",
                           .module = STAL_NONE,
                           .binary = binary,
                           .category = flags & STAL_FUNCTION_PLACEHOLDER ? STAL_CATEGORY_SYSTEM
                                                                         : STAL_CATEGORY_USER,
                           .flags = flags,
                       });
      stal_int_map_set (&self->functions_by_name, stal_pair (name, binary), id);
    }
  return id;
}

StalFunctionId
stal_builder_find_function (const StalBuilder *self, StalStringId name, StalLibraryId binary)
{
  return stal_int_map_get (&self->functions_by_name, stal_pair (name, binary));
}

void
stal_builder_add_function_alias (StalBuilder *self, StalFunctionId function, StalStringId alias)
{
  stal_int_map_set (&self->functions_by_name,
                    stal_pair (alias, self->trace->functions.data[function].binary), function);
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

/* A longer one names no file. It can be a whole script as a data: URL, shared by its functions. */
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

void
stal_builder_set_function_category (StalBuilder *self, StalFunctionId function,
                                    StalCategory category)
{
  self->trace->functions.data[function].category = category;
}

void
stal_builder_set_function_role (StalBuilder *self, StalFunctionId function, StalRole role)
{
  self->trace->functions.data[function].role = role;
}

StalLineId
stal_builder_intern_line (StalBuilder *self, StalStringId path, guint32 number)
{
  StalLineId id = stal_int_map_get (&self->lines_by_place, stal_pair (path, number));

  if (id == STAL_NONE)
    {
      id = self->trace->lines.len;
      stal_array_push (&self->trace->lines, (StalSourceLine){ keep_path (self, path), number });
      stal_int_map_set (&self->lines_by_place, stal_pair (path, number), id);
    }
  return id;
}
