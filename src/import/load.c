#include "import/load.h"

#include "base/error.h"
#include "base/i18n.h"
#include "import/bundle/bundle.h"
#include "import/bundle/importer.h"
#include "import/functions.h"
#include "import/go/importer.h"
#include "import/instruments/export.h"
#include "import/perf/importer.h"
#include "import/trace-event/importer.h"

#include <dirent.h>
#include <errno.h>
#include <glib/gstdio.h>

/* In the order they are tried. */
static const StalImporter *const importers[] = {
  &stal_go_importer, &stal_xctrace_importer, &stal_trace_event_importer, &stal_perf_importer, NULL,
};

typedef struct
{
  char *path;
  gboolean is_in_folder;        /* so it was not asked for by name, and may be anything */
  const StalImporter *importer; /* NULL if the file is passed over */
  gboolean is_index;
  StalSource *source; /* while it is open */
} Input;

static void
input_free (Input *self)
{
  g_clear_pointer (&self->source, stal_source_free);
  g_free (self->path);
  g_free (self);
}

static const StalImporter *
detect (const StalSource *source, GError **error)
{
  gsize length = source->end - source->cursor;

  for (gsize i = 0; length > 0 && importers[i]; i++)
    if (importers[i]->sniff (source->cursor, length))
      return importers[i];
  if (stal_source_get_error (source))
    g_propagate_error (error, g_error_copy (stal_source_get_error (source)));
  else if (length == 0)
    g_set_error (error, STAL_ERROR, STAL_ERROR_EMPTY, _ ("The file is empty."));
  else
    g_set_error (error, STAL_ERROR, STAL_ERROR_UNKNOWN_FORMAT,
                 _ ("The format is not one that Stalactite reads. It opens Instruments recordings, "
                    "the XML of “xctrace export”, the "
                    "text of “perf script”, Trace Event JSON and Go execution traces."));
  return NULL;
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

static void
add_input (GPtrArray *inputs, const char *path, gboolean is_in_folder)
{
  Input *input = g_new (Input, 1);

  *input = (Input){ g_strdup (path), is_in_folder };
  g_ptr_array_add (inputs, input);
}

static int
compare_inputs (gconstpointer a, gconstpointer b)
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
add_folder (GPtrArray *inputs, const char *path, GError **error)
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
        add_input (inputs, child, TRUE);
    }
  closedir (folder);
  return TRUE;
}

/* Says which file the messages that follow are about. */
static void
name_file (StalImport *import, const Input *input)
{
  g_autofree char *name = input ? g_filename_display_basename (input->path) : NULL;

  import->file = name ? stal_string_pool_get (import->strings,
                                              stal_string_pool_add (import->strings, name, -1))
                      : NULL;
  stal_diagnostics_set_file (import->diagnostics, import->file);
}

/* Finds the format. A file is closed again, so that a large folder costs no memory; a pipe cannot
 * be opened twice. */
static gboolean
identify (StalImport *import, Input *input, GError **error)
{
  gboolean reopens = has_type (input->path, G_FILE_TEST_IS_REGULAR);
  g_autoptr (StalProgress) uncounted = stal_progress_new ();
  g_autoptr (StalSource) source =
      stal_source_open (input->path, reopens ? uncounted : import->progress, error);

  input->importer = source ? detect (source, error) : NULL;
  if (!input->importer)
    return FALSE;
  input->is_index = input->importer->is_index &&
                    input->importer->is_index (source->cursor, source->end - source->cursor);
  if (!reopens)
    input->source = g_steal_pointer (&source);
  return TRUE;
}

/* Identifies one of several files, which must be of a format that can be joined. */
static gboolean
identify_part (StalImport *import, Input *input, GError **error)
{
  g_autoptr (GError) fault = NULL;

  name_file (import, input);
  if (identify (import, input, &fault) && !input->importer->finish)
    g_set_error (&fault, STAL_ERROR, STAL_ERROR_UNSUPPORTED,
                 _ ("Only the exports of one Instruments recording open together, and this file’s "
                    "format is “%s”. Open it alone."),
                 input->importer->name);
  if (!fault)
    return TRUE;
  input->importer = NULL;
  if (!input->is_in_folder)
    {
      g_propagate_error (error, g_steal_pointer (&fault));
      return FALSE;
    }
  if (fault->code == STAL_ERROR_UNREADABLE || fault->code == STAL_ERROR_DAMAGED)
    stal_diagnostics_warn (import->diagnostics, "%s", fault->message);
  return TRUE;
}

/* Fills @inputs with the files to read, in order. There is at least one. */
static gboolean
list_inputs (StalImport *import, const char *const *paths, GPtrArray *inputs, GError **error)
{
  for (const char *const *path = paths; *path; path++)
    if (!has_type (*path, G_FILE_TEST_IS_DIR))
      add_input (inputs, *path, FALSE);
    else if (!add_folder (inputs, *path, error))
      return FALSE;
  if (inputs->len == 1 && !((Input *) inputs->pdata[0])->is_in_folder)
    return identify (import, inputs->pdata[0], error);

  for (guint i = 0; i < inputs->len;)
    {
      Input *input = inputs->pdata[i];
      if (!stal_progress_check (import->progress, error) || !identify_part (import, input, error))
        return FALSE;
      if (input->importer)
        i++;
      else
        g_ptr_array_remove_index_fast (inputs, i);
    }
  name_file (import, NULL);
  g_ptr_array_sort (inputs, compare_inputs);
  if (inputs->len == 0)
    g_set_error (error, STAL_ERROR, STAL_ERROR_UNKNOWN_FORMAT,
                 _ ("The folder is not an Instruments recording and holds no XML from “xctrace "
                    "export”. Open one of its files."));
  return inputs->len > 0;
}

static void
count_sizes (StalProgress *progress, const GPtrArray *inputs)
{
  guint64 total = 0;

  for (guint i = 0; i < inputs->len; i++)
    {
      const Input *input = inputs->pdata[i];
      GStatBuf status;
      /* With one size unknown, so is the total. */
      if (input->source || g_stat (input->path, &status) != 0)
        return;
      total += status.st_size;
    }
  stal_progress_add_total (progress, total);
}

static gboolean
read_input (StalImport *import, Input *input, GError **error)
{
  g_autoptr (StalSource) source = input->source
                                      ? g_steal_pointer (&input->source)
                                      : stal_source_open (input->path, import->progress, error);

  return source && input->importer->load (import, source, error) &&
         report_early_end (import, source, error);
}

static gboolean
read_bundle (StalImport *import, const char *const *paths, GError **error)
{
  if (!paths[1])
    return stal_bundle_import (import, paths[0], error);
  g_set_error (error, STAL_ERROR, STAL_ERROR_UNSUPPORTED,
               _ ("An Instruments recording or a zip file does not open together with other files. "
                  "Open it alone."));
  return FALSE;
}

static gboolean
read_all (StalImport *import, const char *const *paths, GError **error)
{
  g_autoptr (GPtrArray) inputs = g_ptr_array_new_with_free_func ((GDestroyNotify) input_free);

  for (const char *const *path = paths; *path; path++)
    if (stal_bundle_recognises (*path))
      return read_bundle (import, paths, error);
  if (!list_inputs (import, paths, inputs, error))
    return FALSE;
  const StalImporter *importer = ((Input *) inputs->pdata[0])->importer;
  stal_builder_set_format (import->builder, importer->name);
  count_sizes (import->progress, inputs);
  for (guint i = 0; i < inputs->len; i++)
    {
      name_file (import, inputs->len > 1 ? inputs->pdata[i] : NULL);
      if (!read_input (import, inputs->pdata[i], error))
        return FALSE;
    }
  name_file (import, NULL);
  if (importer->finish && !importer->finish (import, error))
    return FALSE;
  if (!stal_builder_is_empty (import->builder))
    return TRUE;
  g_set_error (error, STAL_ERROR, STAL_ERROR_EMPTY,
               _ ("The trace holds no samples or events. Record it again, for longer."));
  return FALSE;
}

/* Adds the file that @fault is about, and any damage that explains why nothing was found. */
static void
add_context (const StalImport *import, GError **fault)
{
  g_auto (GStrv) warnings = stal_diagnostics_dup_messages (import->diagnostics);

  if (import->file)
    g_prefix_error (fault, "%s: ", import->file);
  else if (warnings[0] && g_error_matches (*fault, STAL_ERROR, STAL_ERROR_EMPTY))
    g_prefix_error (fault, "%s ", warnings[0]);
}

const StalTrace *
stal_import_load (const char *const *paths, guint32 run, StalProgress *progress, GError **error)
{
  g_autoptr (StalBuilder) builder = stal_builder_new ();
  g_autoptr (GError) fault = NULL;
  StalImport import = { builder, stal_builder_get_strings (builder),
                        stal_builder_get_diagnostics (builder), progress, run };
  gboolean loaded = read_all (&import, paths, &fault);

  if (import.state)
    import.free_state (import.state);
  if (loaded)
    stal_import_classify (&import);
  stal_array_clear (&import.executables);
  /* Cancelling looks like damage to whatever it interrupts, so it comes before any other error. */
  if (!stal_progress_check (progress, error))
    return NULL;
  if (loaded)
    return stal_builder_finish (builder, progress, error);
  add_context (&import, &fault);
  g_propagate_error (error, g_steal_pointer (&fault));
  return NULL;
}

char *
stal_import_dup_whole (const char *path)
{
  return stal_bundle_dup_container_path (path);
}
