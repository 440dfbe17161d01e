#include "import/load.h"

#include "base/error.h"
#include "base/i18n.h"
#include "base/sort.h"
#include "import/formats.h"
#include "import/functions.h"
#include "import/importer.h"
#include "import/symbolize.h"
#include "io/container.h"
#include "symbols/native/binaries.h"
#include "symbols/native/debuginfod.h"

#include <dirent.h>
#include <errno.h>
#include <glib/gstdio.h>
#include <sys/stat.h>

/* From the paths that were asked for to the files that are read: folders and zips are looked into.
 */

typedef struct
{
  char *path; /* or its name in `zip` */
  StalContainer *zip;
  gboolean is_in_folder;        /* so it was not asked for by name, and may be anything */
  const StalImporter *importer; /* NULL if the file is passed over */
  gboolean is_index;
  StalSource *source; /* kept open if it cannot be opened twice */
} Input;

/* Set `import`, and leave the rest zero. */
typedef struct
{
  StalImport *import;
  GPtrArray *files;      /* Inputs of one format, in the order to read them */
  StalContainer *bundle; /* instead, if the input is a bundle */
  const StalImporter *bundle_importer;
} Inputs;

/* Download services zip what is already a zip; a zip that holds itself must end. */
#define MAX_ZIP_LAYERS 4
#define MAX_LISTED_TRACES 8

static void
input_free (Input *self)
{
  g_clear_pointer (&self->source, stal_source_free);
  g_clear_pointer (&self->zip, stal_container_unref);
  g_free (self->path);
  g_free (self);
}

static void
add_input (Inputs *self, const char *path, StalContainer *zip, gboolean is_in_folder)
{
  Input *input = g_new (Input, 1);

  *input = (Input){ g_strdup (path), zip ? stal_container_ref (zip) : NULL, is_in_folder };
  g_ptr_array_add (self->files, input);
}

static int
compare_inputs (gconstpointer a, gconstpointer b, gpointer unused)
{
  const Input *first = *(const Input *const *) a;
  const Input *second = *(const Input *const *) b;

  return first->is_index != second->is_index ? second->is_index - first->is_index
                                             : strcmp (first->path, second->path);
}

static gboolean
has_type (const char *path, GFileTest type)
{
  return !g_str_equal (path, "-") && g_file_test (path, type);
}

static gboolean
add_folder (Inputs *self, const char *path, GError **error)
{
  DIR *folder = opendir (path);

  if (!folder)
    {
      g_set_error (error, STAL_ERROR, STAL_ERROR_UNREADABLE, _ ("The folder cannot be read: %s."),
                   g_strerror (errno));
      return FALSE;
    }
  for (const struct dirent *entry; (entry = readdir (folder));)
    {
      g_autofree char *child = g_build_filename (path, entry->d_name, NULL);
      if (entry->d_name[0] != '.' && has_type (child, G_FILE_TEST_IS_REGULAR))
        add_input (self, child, NULL, TRUE);
    }
  closedir (folder);
  return TRUE;
}

/* Says which file the messages that follow are about; NULL for none. */
static void
inputs_name_file (Inputs *self, const Input *input)
{
  StalImport *import = self->import;
  g_autofree char *name = input ? g_filename_display_basename (input->path) : NULL;

  import->file = name ? stal_string_pool_get (import->strings,
                                              stal_string_pool_add (import->strings, name, -1))
                      : NULL;
  stal_diagnostics_set_file (import->diagnostics, import->file);
}

static StalSource *
open_source (const Input *input, StalProgress *progress, GError **error)
{
  if (!input->zip)
    return stal_source_open (input->path, progress, error);
  GInputStream *stream = stal_container_open_member (input->zip, input->path, progress, error);
  return stream ? stal_source_new (stream, progress) : NULL;
}

static gboolean
reopens (const Input *input)
{
  return input->zip || has_type (input->path, G_FILE_TEST_IS_REGULAR);
}

/* A look at the start of @input, which does not count as progress. A file is closed again, so that
 * a large folder costs no memory. */
static StalSource *
peek (Inputs *self, Input *input, GError **error)
{
  g_autoptr (StalProgress) uncounted = stal_progress_new ();

  if (input->source)
    return g_steal_pointer (&input->source);
  return open_source (input, reopens (input) ? uncounted : self->import->progress, error);
}

static gboolean
identify (Inputs *self, Input *input, GError **error)
{
  g_autoptr (StalSource) source = peek (self, input, error);
  gboolean is_kept = !reopens (input);

  if (source && stal_container_starts_zip (source->cursor))
    {
      g_set_error (error, STAL_ERROR, STAL_ERROR_UNSUPPORTED,
                   _ ("A zip file does not open together with other files. Open it alone."));
      return FALSE;
    }
  input->importer =
      source ? stal_import_detect (source, is_kept ? self->import->diagnostics : NULL, error)
             : NULL;
  if (!input->importer)
    return FALSE;
  input->is_index = input->importer->parts &&
                    input->importer->parts->is_index (source->cursor, source->end - source->cursor);
  if (is_kept)
    input->source = g_steal_pointer (&source);
  return TRUE;
}

/* Identifies one of several files. Outside a zip it must be of a format that can be joined. */
static gboolean
identify_part (Inputs *self, Input *input, GError **error)
{
  g_autoptr (GError) fault = NULL;

  inputs_name_file (self, input);
  if (identify (self, input, &fault) && !input->importer->parts && !input->zip)
    g_set_error (&fault, STAL_ERROR, STAL_ERROR_UNSUPPORTED,
                 _ ("Only the exports of one Instruments recording open together, and this file’s "
                    "format is “%s”. Open it alone."),
                 input->importer->json ? "json" : input->importer->name);
  if (!fault)
    return TRUE;
  input->importer = NULL;
  if (!input->is_in_folder)
    {
      g_propagate_error (error, g_steal_pointer (&fault));
      return FALSE;
    }
  if (fault->code == STAL_ERROR_UNREADABLE || fault->code == STAL_ERROR_DAMAGED ||
      fault->code == STAL_ERROR_LIMIT || (input->zip && fault->code == STAL_ERROR_UNSUPPORTED))
    stal_diagnostics_warn (self->import->diagnostics, "%s", fault->message);
  return TRUE;
}

/* The files of a zip belong together if they are exports in one folder. */
static gboolean
require_one_trace (const GPtrArray *files, GError **error)
{
  g_autofree char *first_folder = g_path_get_dirname (((Input *) files->pdata[0])->path);
  g_autoptr (GString) names = g_string_new (NULL);
  gboolean is_one = TRUE;

  for (guint i = 0; i < files->len; i++)
    {
      const Input *input = files->pdata[i];
      g_autofree char *folder = g_path_get_dirname (input->path);
      is_one &= input->importer->parts && g_str_equal (folder, first_folder);
      if (i <= MAX_LISTED_TRACES)
        g_string_append_printf (names, "%s%s", i > 0 ? ", " : "",
                                i < MAX_LISTED_TRACES ? input->path : "…");
    }
  if (is_one || files->len == 1)
    return TRUE;
  g_set_error (error, STAL_ERROR, STAL_ERROR_UNSUPPORTED,
               _ ("The zip file holds several traces: %s. Unpack it, and open one of them."),
               names->str);
  return FALSE;
}

static gboolean
identify_parts (Inputs *self, gboolean in_zip, GError **error)
{
  GPtrArray *files = self->files;

  for (guint i = 0; i < files->len; i++)
    if (!stal_progress_check (self->import->progress, error) ||
        !identify_part (self, files->pdata[i], error))
      return FALSE;
  for (guint i = files->len; i-- > 0;)
    if (!((Input *) files->pdata[i])->importer)
      g_ptr_array_remove_index_fast (files, i);
  inputs_name_file (self, NULL);
  stal_sort (files->pdata, files->len, sizeof (gpointer), compare_inputs, NULL);
  if (files->len > 0)
    return !in_zip || require_one_trace (files, error);
  if (in_zip)
    g_set_error (error, STAL_ERROR, STAL_ERROR_EMPTY,
                 _ ("The zip file holds no Instruments recording, and no other trace that "
                    "Stalactite reads."));
  else
    g_set_error (error, STAL_ERROR, STAL_ERROR_UNKNOWN_FORMAT,
                 _ ("The folder is not an Instruments recording and holds no readable XML from "
                    "“xctrace export”. Open one of its files."));
  return FALSE;
}

/* The only file, if it was named or is all that a zip holds. */
static Input *
get_single (const Inputs *self)
{
  Input *input = self->files->len == 1 ? self->files->pdata[0] : NULL;

  return input && (input->zip || !input->is_in_folder) ? input : NULL;
}

/* Sets @zip if @input is one. Only a zip that is a plain file can be read in place. */
static gboolean
open_zip (Inputs *self, Input *input, StalContainer **zip, GError **error)
{
  StalProgress *progress = self->import->progress;

  if (!input->zip && reopens (input) && stal_container_is_zip (input->path))
    {
      *zip = stal_container_open (input->path, progress, error);
      return *zip != NULL;
    }
  g_autoptr (StalSource) source = peek (self, input, error);
  if (!source)
    return FALSE;
  if (stal_container_starts_zip (source->cursor))
    {
      *zip = stal_container_new_from_source (source, progress, error);
      return *zip != NULL;
    }
  if (!reopens (input))
    input->source = g_steal_pointer (&source);
  return TRUE;
}

static gboolean
is_hidden (const char *name)
{
  while (g_str_has_prefix (name, "./"))
    name += strlen ("./");
  return name[0] == '.' || strstr (name, "/.");
}

static void
replace_by_members (Inputs *self, StalContainer *zip)
{
  const GPtrArray *names = stal_container_get_names (zip);

  g_ptr_array_set_size (self->files, 0);
  for (const StalImporter *const *each = stal_importers; *each && !self->bundle; each++)
    if ((*each)->bundle && (*each)->bundle->is_in (zip))
      {
        self->bundle = stal_container_ref (zip);
        self->bundle_importer = *each;
      }
  for (guint i = 0; !self->bundle && i < names->len; i++)
    if (!is_hidden (names->pdata[i]))
      add_input (self, names->pdata[i], zip, TRUE);
}

static void
count_sizes (const Inputs *self)
{
  guint64 total = 0;

  for (guint i = 0; i < self->files->len; i++)
    {
      const Input *input = self->files->pdata[i];
      GStatBuf status;
      if (input->zip)
        total += stal_container_get_size (input->zip, input->path);
      else if (!input->source && g_stat (input->path, &status) == 0)
        total += status.st_size;
      else
        return; /* With one size unknown, so is the total. */
    }
  stal_progress_add_total (self->import->progress, total);
}

static gboolean
open_bundle (Inputs *self, const char *const *paths, GError **error)
{
  g_autofree char *folder = self->bundle_importer->bundle->dup_folder (paths[0]);

  if (paths[1])
    g_set_error (
        error, STAL_ERROR, STAL_ERROR_UNSUPPORTED,
        _ ("An Instruments recording does not open together with other files. Open it alone."));
  else
    self->bundle = stal_container_open (folder, self->import->progress, error);
  return self->bundle != NULL;
}

/* Finds a bundle or at least one file. */
static gboolean
inputs_find (Inputs *self, const char *const *paths, GError **error)
{
  guint n_layers = 0;

  self->files = g_ptr_array_new_with_free_func ((GDestroyNotify) input_free);
  for (const char *const *path = paths; *path; path++)
    {
      self->bundle_importer = stal_importer_find_bundle (*path);
      if (self->bundle_importer)
        return open_bundle (self, paths, error);
      if (!has_type (*path, G_FILE_TEST_IS_DIR))
        add_input (self, *path, NULL, FALSE);
      else if (!add_folder (self, *path, error))
        return FALSE;
    }
  for (; get_single (self); n_layers++)
    {
      g_autoptr (StalContainer) zip = NULL;
      if (!open_zip (self, get_single (self), &zip, error))
        return FALSE;
      if (!zip)
        break;
      if (n_layers == MAX_ZIP_LAYERS)
        {
          g_set_error (error, STAL_ERROR, STAL_ERROR_LIMIT,
                       _ ("Zip files are nested deeper than the limit of %d. Unpack it first."),
                       MAX_ZIP_LAYERS);
          return FALSE;
        }
      replace_by_members (self, zip);
    }
  if (self->bundle)
    return TRUE;
  if (get_single (self) ? !identify (self, get_single (self), error)
                        : !identify_parts (self, n_layers > 0, error))
    return FALSE;
  count_sizes (self);
  return TRUE;
}

/* The source of one of the files, at the start of its data. */
static StalSource *
inputs_open (Inputs *self, Input *input, GError **error)
{
  if (input->source)
    return g_steal_pointer (&input->source);
  g_autoptr (StalSource) source = open_source (input, self->import->progress, error);

  return source && stal_import_detect (source, self->import->diagnostics, error)
             ? g_steal_pointer (&source)
             : NULL;
}

static void
inputs_clear (Inputs *self)
{
  g_clear_pointer (&self->files, g_ptr_array_unref);
  g_clear_pointer (&self->bundle, stal_container_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Inputs, inputs_clear)

static gboolean
is_pipe (const char *path)
{
  struct stat status;

  return stat (path, &status) == 0 && !S_ISREG (status.st_mode) && !S_ISDIR (status.st_mode);
}

typedef struct
{
  const StalPartsReader *reader; /* NULL if the file is a whole trace, or is grouped already */
  GStrv description;
} Part;

/* What is wrong with a file is told when it is loaded. */
static Part
read_part (const char *path)
{
  g_autoptr (StalProgress) progress = stal_progress_new ();
  g_autoptr (GError) error = NULL;
  g_autoptr (StalSource) source =
      g_file_test (path, G_FILE_TEST_IS_REGULAR) ? stal_source_open (path, progress, &error) : NULL;
  const StalImporter *importer = source ? stal_import_detect (source, NULL, &error) : NULL;

  if (!importer || !importer->parts)
    return (Part){ 0 };
  return (Part){ importer->parts, importer->parts->describe (source->cursor) };
}

static gboolean
share_folder (const char *a, const char *b)
{
  g_autofree char *first = g_path_get_dirname (a);
  g_autofree char *second = g_path_get_dirname (b);

  return g_str_equal (first, second);
}

/* Takes the parts in the folder of parts[@first] out of @parts, and joins them if they fit. */
static void
join_folder (const char *const *paths, Part *parts, guint first, guint *groups)
{
  g_autoptr (GPtrArray) taken = g_ptr_array_new_with_free_func ((GDestroyNotify) g_strfreev);
  const StalPartsReader *reader = parts[first].reader;

  for (guint i = first; paths[i]; i++)
    if (parts[i].reader == reader && share_folder (paths[first], paths[i]))
      {
        g_ptr_array_add (taken, parts[i].description);
        parts[i] = (Part){ 0 };
        groups[i] = first;
      }
  if (reader->fit_together (taken))
    return;
  for (guint i = first; paths[i]; i++)
    if (groups[i] == first)
      groups[i] = i;
}

guint *
stal_import_group (const char *const *paths)
{
  guint n_paths = g_strv_length ((char **) paths);
  guint *groups = g_new0 (guint, n_paths);

  /* Looking into a pipe would use it up, so whatever comes with one is taken to belong to it. */
  for (guint i = 0; i < n_paths; i++)
    if (is_pipe (paths[i]))
      return groups;
  g_autofree Part *parts = g_new0 (Part, n_paths);
  for (guint i = 0; i < n_paths; i++)
    {
      groups[i] = i;
      parts[i] = read_part (paths[i]);
    }
  for (guint i = 0; i < n_paths; i++)
    if (parts[i].reader)
      join_folder (paths, parts, i, groups);
  return groups;
}

/* An input that broke off is a warning; being cancelled or past a limit ends the load. */
static gboolean
report_early_end (StalImport *import, const StalSource *source, GError **error)
{
  const GError *fault = stal_source_get_error (source);

  if (!fault)
    return TRUE;
  if (fault->domain != STAL_ERROR || fault->code == STAL_ERROR_LIMIT)
    {
      g_propagate_error (error, g_error_copy (fault));
      return FALSE;
    }
  stal_diagnostics_warn (
      import->diagnostics, _ ("%s Reading stopped at byte %s."), fault->message,
      stal_format_count ((gint64) stal_source_get_offset (source, source->end)).text);
  return TRUE;
}

static gboolean
read_input (Inputs *inputs, Input *input, GError **error)
{
  StalImport *import = inputs->import;
  g_autoptr (StalSource) source = inputs_open (inputs, input, error);

  import->path = input->zip ? NULL : input->path;
  return source && input->importer->load (import, source, error) &&
         report_early_end (import, source, error);
}

static gboolean
read_all (StalImport *import, const char *const *paths, GError **error)
{
  g_auto (Inputs) inputs = { import };

  if (!inputs_find (&inputs, paths, error))
    return FALSE;
  const GPtrArray *files = inputs.files;
  const StalImporter *importer =
      inputs.bundle ? inputs.bundle_importer : ((Input *) files->pdata[0])->importer;
  stal_builder_set_format (import->builder, importer->name);
  if (inputs.bundle)
    return importer->bundle->load (import, inputs.bundle, error);
  for (guint i = 0; i < files->len; i++)
    {
      inputs_name_file (&inputs, files->len > 1 ? files->pdata[i] : NULL);
      if (!read_input (&inputs, files->pdata[i], error))
        return FALSE;
    }
  inputs_name_file (&inputs, NULL);
  if (importer->parts && !importer->parts->finish (import, error))
    return FALSE;
  if (!stal_builder_is_empty (import->builder))
    return TRUE;
  g_set_error_literal (error, STAL_ERROR, STAL_ERROR_EMPTY,
                       stal_diagnostics_find_loss (import->diagnostics) >= 0
                           ? _ ("No samples or events could be read.")
                           : _ ("The trace holds no samples or events."));
  return FALSE;
}

/* Adds the file that @fault is about, and any damage that explains why nothing was found. */
static void
add_context (const StalImport *import, GError **fault)
{
  g_auto (GStrv) warnings = stal_diagnostics_dup_messages (import->diagnostics);
  gssize loss = stal_diagnostics_find_loss (import->diagnostics);

  if (import->file)
    g_prefix_error (fault, "%s: ", import->file);
  else if (loss >= 0 && (g_error_matches (*fault, STAL_ERROR, STAL_ERROR_EMPTY) ||
                         g_error_matches (*fault, STAL_ERROR, STAL_ERROR_UNKNOWN_FORMAT)))
    g_prefix_error (fault, "%s ", warnings[loss]);
  else if (warnings[0] && g_error_matches (*fault, STAL_ERROR, STAL_ERROR_EMPTY))
    g_prefix_error (fault, "%s ", warnings[0]);
}

const StalTrace *
stal_import_add_lines (const StalTrace *trace, const char *const *symbol_folders,
                       StalProgress *progress, GError **error)
{
  g_autoptr (StalBinaries) binaries = stal_binaries_new (symbol_folders, TRUE);

  return stal_import_rename (trace, stal_binaries_get_symbolizer (binaries), progress, error);
}

gboolean
stal_import_can_fetch_symbols (const StalTrace *trace)
{
  const StalImporter *importer = stal_importer_find (trace->format);

  return importer && importer->finds_symbols;
}

gboolean
stal_import_fetch_symbols (const StalTrace *trace, const char *const *symbol_folders,
                           StalProgress *progress, GError **error)
{
  StalBinaryList binaries = { 0 };

  if (!stal_import_can_fetch_symbols (trace))
    {
      g_set_error (error, STAL_ERROR, STAL_ERROR_UNSUPPORTED,
                   _ ("Symbols are fetched only for perf.data and Firefox Profiler files."));
      return FALSE;
    }
  /* The kernel and its modules are named from kallsyms, so their debug files would not be read. */
  STAL_ARRAY_FOREACH (mapping, &trace->mappings)
    {
      const char *path = trace->libraries.data[mapping->binary].path;
      if (*path == '/' && !g_str_has_suffix (path, ".ko") && !strstr (path, ".ko."))
        stal_array_push (&binaries, (StalBinary){ path, mapping->build_id });
    }
  gboolean has_files = stal_debuginfod_fetch (&binaries, symbol_folders, progress, error);
  stal_array_clear (&binaries);
  return has_files;
}

/* Takes @trace, which may be NULL, and names its bare addresses from the user's folders. */
static const StalTrace *
add_symbols (const StalTrace *trace, const StalImport *import, GError **error)
{
  if (!trace || !import->dsyms || trace->mappings.len == 0 || stal_import_can_fetch_symbols (trace))
    return trace;
  const StalImporter *importer = stal_importer_find (trace->format);
  /* A bundle asks the dSYMs as it is read. */
  if (importer && importer->bundle)
    return trace;
  g_autoptr (StalTraceRef) bare = trace;
  if (importer && importer->recorder == STAL_RECORDER_INSTRUMENTS)
    return stal_import_rename (bare, stal_dsyms_get_symbolizer (import->dsyms), import->progress,
                               error);
  return stal_import_add_lines (bare, import->options.symbol_folders, import->progress, error);
}

const StalTrace *
stal_import_load (const char *const *paths, StalLoadOptions options, StalProgress *progress,
                  GError **error)
{
  g_autoptr (StalBuilder) builder = stal_builder_new ();
  g_autoptr (GError) fault = NULL;
  g_autoptr (StalDsyms) dsyms = options.symbol_folders && *options.symbol_folders
                                    ? stal_dsyms_new (options.symbol_folders)
                                    : NULL;
  StalImport import = { builder,
                        stal_builder_get_strings (builder),
                        stal_builder_get_diagnostics (builder),
                        progress,
                        options,
                        .dsyms = dsyms };
  stal_progress_watch_memory (progress, TRUE);
  gboolean loaded =
      read_all (&import, paths, &fault) && stal_builder_check_limits (builder, &fault);
  /* Being stopped looks like damage to whatever it interrupts, so it comes before any other error.
   */
  gboolean is_stopped = !stal_progress_check (progress, error);
  stal_progress_watch_memory (progress, FALSE);

  if (import.state)
    import.free_state (import.state);
  if (loaded && !is_stopped)
    {
      stal_import_classify (&import);
      stal_import_report_dsyms (&import);
    }
  stal_array_clear (&import.executables);
  if (is_stopped)
    return NULL;
  if (loaded)
    return add_symbols (stal_builder_finish (builder, progress, error), &import, error);
  add_context (&import, &fault);
  g_propagate_error (error, g_steal_pointer (&fault));
  return NULL;
}

char *
stal_import_dup_whole (const char *path)
{
  const StalImporter *importer = stal_importer_find_bundle (path);

  return importer ? importer->bundle->dup_folder (path) : g_strdup (path);
}

static gboolean
has_go_runtime (const StalTrace *trace)
{
  STAL_ARRAY_FOREACH (function, &trace->functions)
    if (g_str_has_prefix (function->name, "runtime.") ||
        g_str_has_prefix (function->name, "sync.") || g_str_equal (function->name, "main.main"))
      return TRUE;
  return FALSE;
}

StalRecorder
stal_trace_find_recorder (const StalTrace *trace)
{
  const StalImporter *format = stal_importer_find (trace->format);
  StalRecorder recorder = format ? format->recorder : STAL_RECORDER_PERF;

  return recorder == STAL_RECORDER_PPROF && has_go_runtime (trace) ? STAL_RECORDER_GO : recorder;
}

const char *
stal_trace_get_format_title (const StalTrace *trace)
{
  const StalImporter *format = stal_importer_find (trace->format);

  return format ? _ (format->title) : trace->format;
}
