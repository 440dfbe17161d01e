/* What a format implements, and what it is given. */
#pragma once

#include "io/source.h"
#include "model/builder.h"

/* One load. */
typedef struct
{
  StalBuilder *builder;
  StalStringPool *strings;      /* the builder's */
  StalDiagnostics *diagnostics; /* the builder's */
  StalProgress *progress;
  guint32 run; /* as asked for; may be STAL_RUN_DEFAULT */
  /* The paths or file names of the binaries that the trace says are executables, for colouring. */
  StalIds executables; /* StalStringIds */
  const char *file;    /* the name of the one being read if there are several, else NULL */
  /* What an importer keeps from one file to the next. */
  gpointer state;
  GDestroyNotify free_state;
} StalImport;

typedef struct
{
  const char *name; /* the `format` of `stalactite-cli info` */
  /* Whether the input starts like this format. @head is decompressed, followed by NUL, and either
   * the whole input or a few hundred kilobytes of it. */
  gboolean (*sniff) (const char *head, gsize length);
  /* Reads @source into the builder. Damage after usable data is a warning, not a failure. */
  gboolean (*load) (StalImport *import, StalSource *source, GError **error);

  /* Only a format whose traces can span several files has these. */
  /* Whether the file describes the others, and so is read first. */
  gboolean (*is_index) (const char *head, gsize length);
  /* Called after the last file. */
  gboolean (*finish) (StalImport *import, GError **error);
} StalImporter;
