/* What a format implements, and what it is given. */
#pragma once

#include "import/load.h"
#include "io/container.h"
#include "io/source.h"
#include "model/builder.h"
#include "model/recorder.h"
#include "symbols/native/dsyms.h"

/* One load. */
typedef struct
{
  StalBuilder *builder;
  StalStringPool *strings;      /* the builder's */
  StalDiagnostics *diagnostics; /* the builder's */
  StalProgress *progress;
  StalLoadOptions options;
  /* The paths or file names of the binaries that the trace says are executables, for colouring. */
  StalIds executables; /* StalStringIds */
  const char *file;    /* the name of the one being read if there are several, else NULL */
  /* What an importer keeps from one file to the next. */
  gpointer state;
  GDestroyNotify free_state;
  StalDsyms *dsyms; /* those in the folders of `options`; may be NULL */
  const char *path; /* of the file being read; NULL if it is in a zip */
} StalImport;

static inline StalStringId
stal_import_intern (StalImport *self, const char *text)
{
  return stal_string_pool_add (self->strings, text, -1);
}

/* For a format whose trace is a folder, or a zip of that folder. */
typedef struct
{
  /* Whether @path is such a folder, or a file that stands for its folder. */
  gboolean (*recognises) (const char *path);
  /* The folder that a recognised @path stands for. */
  char *(*dup_folder) (const char *path);
  gboolean (*is_in) (const StalContainer *zip);
  gboolean (*load) (StalImport *import, StalContainer *container, GError **error);
} StalBundleReader;

/* For a format whose trace can span several files. */
typedef struct
{
  /* Whether the file describes the others, and so is read first. */
  gboolean (*is_index) (const char *head, gsize length);
  /* What `fit_together` needs to know of a file. */
  GStrv (*describe) (const char *head);
  /* Whether the files with these descriptions are parts of one trace. */
  gboolean (*fit_together) (const GPtrArray *descriptions);
  /* Called after the last file. */
  gboolean (*finish) (StalImport *import, GError **error);
} StalPartsReader;

typedef struct StalJsonReader StalJsonReader;

/* All that Stalactite knows about a format. formats.h lists the importers. */
typedef struct
{
  const char *name;        /* the `format` of `stalactite-cli info` */
  const char *title;       /* for people; not yet translated */
  const char *media_types; /* those that a double-click opens, each followed by ";", or NULL */
  StalRecorder recorder;
  gboolean finds_symbols; /* it reads the binaries itself */

  /* Whether the input starts like this format. @head is decompressed, followed by NUL, and either
   * the whole input or a few hundred kilobytes of it. */
  gboolean (*sniff) (const char *head, gsize length);
  /* Optional: why an input that no format claims may have been meant as this one, or NULL. */
  const char *(*explain_refusal) (const char *head, gsize length);
  /* Reads @source into the builder. Damage after usable data is a warning, not a failure. */
  gboolean (*load) (StalImport *import, StalSource *source, GError **error);

  const StalBundleReader *bundle; /* instead of `sniff` and `load` */
  const StalPartsReader *parts;
  const StalJsonReader *json; /* for stal_json_load() */
} StalImporter;
