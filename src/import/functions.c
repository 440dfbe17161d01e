#include "import/functions.h"

#include "import/classify.h"
#include "symbols/classify.h"
#include "symbols/demangle.h"
#include "symbols/short-name.h"

StalFunctionId
stal_import_function (StalImport *import, StalStringId name, StalLibraryId binary,
                      StalFunctionFlags flags)
{
  StalFunctionId id = stal_builder_find_function (import->builder, name, binary);

  if (id != STAL_NONE)
    return id;
  g_auto (StalDemangled) demangled = { 0 };
  if (flags || !stal_demangle (stal_string_pool_get (import->strings, name), &demangled))
    return stal_builder_intern_function (import->builder, name, binary, flags);

  id = stal_builder_intern_function (
      import->builder, stal_string_pool_add (import->strings, demangled.name, -1), binary, flags);
  stal_builder_add_mangled_name (import->builder, id, name);
  if (demangled.module)
    stal_builder_set_function_module (import->builder, id,
                                      stal_string_pool_add (import->strings, demangled.module, -1));
  /* What was mangled is code, even as the name of a slice. */
  g_autofree char *short_name = stal_shorten_name (demangled.name, STAL_LANGUAGE_NATIVE);
  if (short_name)
    stal_builder_set_function_short_name (import->builder, id,
                                          stal_string_pool_add (import->strings, short_name, -1));
  return id;
}

StalFunctionId
stal_import_address (StalImport *import, guint64 address, StalLibraryId binary)
{
  char name[24];

  g_snprintf (name, sizeof name, "0x%" G_GINT64_MODIFIER "x", address);
  return stal_import_function (import, stal_string_pool_add (import->strings, name, -1), binary,
                               STAL_FUNCTION_UNNAMED);
}

StalLibraryId
stal_import_binary (StalImport *import, StalStringId path)
{
  const char *text = stal_string_pool_get (import->strings, path);
  const char *slash = strrchr (text, '/');

  return stal_builder_intern_binary (
      import->builder,
      slash && slash[1] ? stal_string_pool_add (import->strings, slash + 1, -1) : path, path);
}

StalLocationId
stal_import_location (StalImport *import, StalLocation location, StalStringId path, guint64 number)
{
  if (path != STAL_STRING_EMPTY)
    stal_builder_set_function_source (import->builder, location.function, path);
  location.line = stal_builder_intern_line (import->builder, path, number);
  return stal_builder_intern_location (import->builder, location);
}

StalLocationId
stal_import_unknown_location (StalImport *import)
{
  StalFunctionId function =
      stal_import_function (import, stal_string_pool_add (import->strings, "[unknown]", -1),
                            STAL_NONE, STAL_FUNCTION_UNNAMED);

  return stal_import_location (import, (StalLocation){ function, STAL_NONE }, STAL_STRING_EMPTY, 0);
}

static void
classify_libraries (StalImport *import)
{
  const StalTrace *trace = stal_builder_peek (import->builder);
  g_autoptr (GHashTable) executables = g_hash_table_new (g_str_hash, g_str_equal);

  STAL_ARRAY_FOREACH (id, &import->executables)
    if (*id != STAL_STRING_EMPTY)
      g_hash_table_add (executables, (gpointer) stal_string_pool_get (import->strings, *id));
  StalBinaryRole unlisted =
      g_hash_table_size (executables) > 0 ? STAL_BINARY_OTHER : STAL_BINARY_UNKNOWN;
  for (StalLibraryId id = 0; id < trace->libraries.len; id++)
    {
      const StalLibrary *library = &trace->libraries.data[id];
      if (library->is_module)
        continue;
      gboolean listed = g_hash_table_contains (executables, library->path) ||
                        g_hash_table_contains (executables, library->name);
      stal_builder_set_library_category (
          import->builder, id,
          stal_classify_binary (library->name, library->path,
                                listed ? STAL_BINARY_EXECUTABLE : unlisted));
    }
}

static gboolean
has_scripts (const StalTrace *trace)
{
  STAL_ARRAY_FOREACH (function, &trace->functions)
    if (stal_is_script_source (function->source_path))
      return TRUE;
  return FALSE;
}

/* Whoever runs the tests of a Go package works on it, even if it is a part of Go's own library. */
static void
claim_tested_packages (StalImport *import)
{
  const StalTrace *trace = stal_builder_peek (import->builder);
  g_autofree guint8 *is_tested = g_new0 (guint8, trace->libraries.len + 1);

  STAL_ARRAY_FOREACH (function, &trace->functions)
    if (function->module != STAL_NONE && function->category == STAL_CATEGORY_LIBRARY &&
        g_str_has_suffix (function->source_path, "_test.go"))
      is_tested[function->module] = TRUE;
  STAL_ARRAY_FOREACH (function, &trace->functions)
    if (function->module != STAL_NONE && is_tested[function->module])
      {
        stal_builder_set_library_category (import->builder, function->module, STAL_CATEGORY_USER);
        stal_builder_set_function_category (import->builder, function - trace->functions.data,
                                            STAL_CATEGORY_USER);
      }
}

void
stal_import_classify_functions (StalImport *import)
{
  const StalTrace *trace = stal_builder_peek (import->builder);

  /* A reader takes a function without a script for a built-in, which holds if others have one. */
  gboolean keeps_built_ins = has_scripts (trace);

  for (StalFunctionId id = 0; id < trace->functions.len; id++)
    {
      const StalFunction *function = stal_trace_get_function (trace, id);
      StalCategory category = STAL_CATEGORY_USER;

      if (function->binary != STAL_NONE)
        category = trace->libraries.data[function->binary].category;
      else if (function->flags & (STAL_FUNCTION_UNNAMED | STAL_FUNCTION_PLACEHOLDER))
        category = STAL_CATEGORY_SYSTEM;
      else if (keeps_built_ins)
        category = function->category;
      stal_builder_set_function_category (import->builder, id,
                                          stal_classify_function (function->name, category));
    }
  stal_import_find_modules (import);
  claim_tested_packages (import);
  stal_import_find_roles (import);
  /* Where nothing else places it, a well-known function such as malloc is the system's. */
  STAL_ARRAY_FOREACH (function, &trace->functions)
    if (function->role != STAL_ROLE_NONE && function->category == STAL_CATEGORY_USER &&
        function->binary == STAL_NONE && function->module == STAL_NONE)
      stal_builder_set_function_category (import->builder, function - trace->functions.data,
                                          STAL_CATEGORY_SYSTEM);
}

void
stal_import_classify (StalImport *import)
{
  classify_libraries (import);
  stal_import_classify_functions (import);
}
