/* From the string, function, frame and stack tables of a Firefox Profiler file to backtraces. */
#pragma once

#include "import/firefox/libraries.h"

typedef STAL_ARRAY (StalBacktrace) StalFirefoxStacks;
STAL_DEFINE_ARRAY_CLEAR (StalFirefoxStacks, stal_firefox_stacks_clear)

/* What the tables refer to. */
typedef struct
{
  StalImport *import;
  StalFirefoxSymbols *symbols;
  const StalFirefoxLibraries *libraries; /* sorted in the Gecko form */
  const StalIds *strings;
  const StalFirefoxTable *sources; /* with the column "filename" */
  gboolean is_processed;
  gboolean is_export; /* Stalactite wrote it, so its names are final */
} StalFirefoxCode;

/* STAL_STRING_EMPTY if there is no string at @index. */
static inline StalStringId
stal_firefox_code_get_string (const StalFirefoxCode *self, guint32 index)
{
  return index < self->strings->len ? self->strings->data[index] : STAL_STRING_EMPTY;
}

/* Appends a backtrace for each stack in the tables of @owner. FALSE if they do not fit together. */
gboolean stal_firefox_read_stacks (const StalFirefoxCode *code, StalJsonValue owner,
                                   StalFirefoxStacks *stacks);
