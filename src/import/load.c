#include "import/load.h"

#include "base/error.h"
#include "base/i18n.h"
#include "import/functions.h"

/* In the order they are tried. */
static const StalImporter *const importers[] = {
  NULL,
};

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
                 _ ("The format is not one that Stalactite reads. It opens the XML of “xctrace "
                    "export” and the text of “perf script”."));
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

static gboolean
read_file (StalImport *import, const char *path, GError **error)
{
  g_autoptr (StalSource) source = stal_source_open (path, import->progress, error);
  const StalImporter *importer = source ? detect (source, error) : NULL;

  if (!importer)
    return FALSE;
  stal_builder_set_format (import->builder, importer->name);
  return importer->load (import, source, error) && report_early_end (import, source, error);
}

const StalTrace *
stal_import_load (const char *const *paths, guint32 run, StalProgress *progress, GError **error)
{
  g_autoptr (StalBuilder) builder = stal_builder_new ();
  StalImport import = { builder, stal_builder_get_strings (builder),
                        stal_builder_get_diagnostics (builder), progress, run };
  gboolean loaded = read_file (&import, paths[0], error);

  if (loaded)
    stal_import_classify (&import);
  stal_array_clear (&import.executables);
  return loaded ? stal_builder_finish (builder, progress, error) : NULL;
}
