#include "import/firefox/libraries.h"

#include "base/i18n.h"
#include "import/functions.h"
#include "import/symbolize.h"
#include "symbols/native/binaries.h"

struct StalFirefoxSymbols
{
  StalImport *import;
  StalBinaries *binaries;
  StalIntMap names;   /* from samply's symbol file, by a library's key and an address */
  StalIds n_nameless; /* for each binary that was not found */
  StalIds n_unsought; /* the same, for those without a build id */
};

static StalStringId
intern_member (StalImport *import, StalJsonValue object, const char *key)
{
  StalJsonValue value = stal_firefox_get (object, key);

  return stal_json_intern (&value, import->strings);
}

static gint64
get_address (StalJsonValue object, const char *key)
{
  StalJsonValue value = stal_firefox_get (object, key);
  gint64 address;

  return stal_json_get_fixed (&value, 0, &address) ? MAX (address, 0) : 0;
}

static StalStringId
intern_key (StalImport *import, StalStringId name, StalStringId build_id)
{
  g_autofree char *id = g_ascii_strdown (stal_string_pool_get (import->strings, build_id), -1);
  g_autofree char *key = g_strconcat (id, " ", stal_string_pool_get (import->strings, name), NULL);

  return stal_import_intern (import, key);
}

StalFirefoxLibraries
stal_firefox_libraries_read (StalImport *import, StalJsonValue libs)
{
  g_auto (StalFirefoxValues) list = stal_firefox_list (libs);
  StalFirefoxLibraries self = { 0 };

  STAL_ARRAY_FOREACH (lib, &list)
    {
      StalStringId name = intern_member (import, *lib, "name");
      StalStringId path = intern_member (import, *lib, "path");
      StalStringId build_id = intern_member (import, *lib, "codeId");

      stal_array_push (&self,
                       (StalFirefoxLibrary){
                           name ? stal_builder_intern_binary (import->builder, name, path)
                                : stal_import_binary (import, path),
                           build_id,
                           intern_key (import, intern_member (import, *lib, "debugName"), build_id),
                           get_address (*lib, "start"),
                           get_address (*lib, "end"),
                           get_address (*lib, "offset"),
                       });
    }
  return self;
}

static int
compare_starts (const void *a, const void *b)
{
  const StalFirefoxLibrary *left = a;
  const StalFirefoxLibrary *right = b;

  return (left->start > right->start) - (left->start < right->start);
}

static int
compare_address (const void *key, const void *element)
{
  const gint64 *address = key;
  const StalFirefoxLibrary *library = element;

  return *address < library->start ? -1 : *address >= library->end;
}

void
stal_firefox_libraries_sort (StalFirefoxLibraries *self)
{
  if (self->data)
    qsort (self->data, self->len, sizeof *self->data, compare_starts);
}

const StalFirefoxLibrary *
stal_firefox_libraries_find (const StalFirefoxLibraries *self, gint64 address)
{
  return self->data ? bsearch (&address, self->data, self->len, sizeof *self->data, compare_address)
                    : NULL;
}

/* A symbol's `frames` are left out: they are those of only one of the addresses that share it. */
static void
read_names (StalFirefoxSymbols *self, StalJsonValue library, const StalIds *strings)
{
  StalImport *import = self->import;
  g_auto (StalFirefoxValues) symbols =
      stal_firefox_list (stal_firefox_get (library, "symbol_table"));
  g_auto (StalFirefoxValues) known =
      stal_firefox_list (stal_firefox_get (library, "known_addresses"));
  g_auto (StalIds) names = { 0 };
  StalStringId key = intern_key (import, intern_member (import, library, "debug_name"),
                                 intern_member (import, library, "code_id"));

  STAL_ARRAY_FOREACH (symbol, &symbols)
    stal_array_push (&names, stal_firefox_get_index (stal_firefox_get (*symbol, "symbol")));
  STAL_ARRAY_FOREACH (entry, &known)
    {
      g_auto (StalFirefoxValues) pair = stal_firefox_list (*entry);
      guint32 symbol = pair.len == 2 ? stal_firefox_get_index (pair.data[1]) : STAL_NONE;

      if (symbol < names.len && names.data[symbol] < strings->len)
        stal_int_map_set (&self->names, stal_pair (key, stal_firefox_get_index (pair.data[0])),
                          strings->data[names.data[symbol]]);
    }
}

/* FALSE if there is no file at @stem with samply's extension. */
static gboolean
read_symbol_file (StalFirefoxSymbols *self, const char *stem)
{
  StalImport *import = self->import;
  g_autofree char *path = g_strconcat (stem, ".syms.json", NULL);
  g_autoptr (GError) error = NULL;
  StalJsonValue file = { 0 };

  if (!g_file_test (path, G_FILE_TEST_IS_REGULAR))
    return FALSE;
  g_autoptr (StalSource) source = stal_source_open (path, import->progress, &error);
  if (source)
    {
      StalJsonScanner scanner = stal_json_scan_source (source);
      if (!stal_json_read (&scanner, &file))
        file = (StalJsonValue){ 0 };
    }
  g_auto (StalFirefoxValues) texts = stal_firefox_list (stal_firefox_get (file, "string_table"));
  g_auto (StalFirefoxValues) libraries = stal_firefox_list (stal_firefox_get (file, "data"));
  g_auto (StalIds) strings = { 0 };
  g_autofree char *shown = g_filename_display_basename (path);

  STAL_ARRAY_FOREACH (text, &texts)
    stal_array_push (&strings, stal_json_intern (text, import->strings));
  STAL_ARRAY_FOREACH (library, &libraries)
    read_names (self, *library, &strings);
  if (texts.len == 0)
    stal_diagnostics_warn_harmless (import->diagnostics,
                                    _ ("The symbols in “%s” could not be read."), shown);
  return TRUE;
}

StalFirefoxSymbols *
stal_firefox_symbols_new (StalImport *import)
{
  StalFirefoxSymbols *self = g_new0 (StalFirefoxSymbols, 1);

  self->import = import;
  self->binaries = stal_binaries_new (import->options.symbol_folders, TRUE);
  /* samply replaces the last extension, which the user may have removed since by unpacking. */
  if (import->path && !read_symbol_file (self, import->path))
    {
      g_autofree char *stem = g_strdup (import->path);
      char *dot = strrchr (stem, '.');

      if (dot && !strchr (dot, '/'))
        {
          *dot = '\0';
          read_symbol_file (self, stem);
        }
    }
  return self;
}

void
stal_firefox_symbols_free (StalFirefoxSymbols *self)
{
  stal_binaries_free (self->binaries);
  stal_int_map_clear (&self->names);
  stal_array_clear (&self->n_nameless);
  stal_array_clear (&self->n_unsought);
  g_free (self);
}

void
stal_firefox_symbols_locate (StalFirefoxSymbols *self, const StalFirefoxLibrary *library,
                             guint32 address, StalIds *locations)
{
  StalImport *import = self->import;
  StalBinary binary = { stal_builder_peek (import->builder)->libraries.data[library->binary].path,
                        stal_string_pool_get (import->strings, library->build_id) };
  StalSymbolizer *symbolizer = stal_binaries_get_symbolizer (self->binaries);
  StalStringId name = stal_int_map_get (&self->names, stal_pair (library->key, address));
  g_auto (StalSymbols) symbols = { 0 };
  guint64 offset = address;

  /* Without a build id, the file at that path may be any other build. */
  gboolean is_elf = *binary.build_id && stal_is_build_id (binary.build_id);
  gboolean is_found = is_elf && stal_elf_binary_get_offset (
                                    stal_binaries_get (self->binaries, binary), address, &offset);
  if (is_found)
    symbolizer->look_up (symbolizer, binary, offset, &symbols, import->progress);
  if (symbols.len == 0)
    stal_array_push (&symbols, (StalSymbol){ 0 });
  if (!stal_array_last (&symbols).name && name != STAL_NONE)
    stal_array_last (&symbols).name = stal_string_pool_get (import->strings, name);
  else if (!is_found && *binary.path == '/')
    {
      StalIds *counts = is_elf ? &self->n_nameless : &self->n_unsought;
      stal_array_resize (counts, MAX (counts->len, library->binary + 1));
      counts->data[library->binary]++;
    }
  stal_import_symbols (
      import, stal_builder_intern_mapping (import->builder, library->binary, library->build_id, 0),
      offset, &symbols, locations);
}

/* The binary with the highest of @counts, which is not empty. */
static gsize
find_most (const StalIds *counts)
{
  gsize most = 0;

  for (gsize id = 1; id < counts->len; id++)
    most = counts->data[id] > counts->data[most] ? id : most;
  return most;
}

void
stal_firefox_symbols_report (const StalFirefoxSymbols *self)
{
  const StalLibrary *libraries = stal_builder_peek (self->import->builder)->libraries.data;

  if (self->n_unsought.len > 0)
    stal_diagnostics_advise (
        self->import->diagnostics, STAL_REMEDY_RECORD_AGAIN,
        _ ("Frames in %s have no names, and no build id to find them by. Record with samply’s "
           "“--unstable-presymbolicate”, or save the profile from the Firefox Profiler."),
        libraries[find_most (&self->n_unsought)].name);
  if (self->n_nameless.len > 0)
    stal_diagnostics_advise (
        self->import->diagnostics, STAL_REMEDY_ADD_OR_FETCH_SYMBOLS,
        _ ("Frames in %s have no names, because the build that was recorded is not on this "
           "computer."),
        libraries[find_most (&self->n_nameless)].name);
}
