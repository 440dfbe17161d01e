/* The libraries of a Firefox Profiler file, and the names of bare addresses in them. */
#pragma once

#include "import/firefox/table.h"
#include "import/importer.h"

typedef struct
{
  StalLibraryId binary;
  StalStringId build_id;
  StalStringId key; /* in samply's symbol file */
  /* Where it was loaded. Only the Gecko form needs that. */
  gint64 start;
  gint64 end;
  gint64 offset;
} StalFirefoxLibrary;

typedef STAL_ARRAY (StalFirefoxLibrary) StalFirefoxLibraries;
STAL_DEFINE_ARRAY_CLEAR (StalFirefoxLibraries, stal_firefox_libraries_clear)

StalFirefoxLibraries stal_firefox_libraries_read (StalImport *import, StalJsonValue libs);
void stal_firefox_libraries_sort (StalFirefoxLibraries *self);
/* The one of the sorted libraries that was loaded at @address, or NULL. */
const StalFirefoxLibrary *stal_firefox_libraries_find (const StalFirefoxLibraries *self,
                                                       gint64 address);

typedef struct StalFirefoxSymbols StalFirefoxSymbols;

/* Reads the symbol file beside the profile, if there is one. */
StalFirefoxSymbols *stal_firefox_symbols_new (StalImport *import);
void stal_firefox_symbols_free (StalFirefoxSymbols *self);
/* Appends the frames at @address, which counts from the start of @library, the innermost first.
 * There is at least one. */
void stal_firefox_symbols_locate (StalFirefoxSymbols *self, const StalFirefoxLibrary *library,
                                  guint32 address, StalIds *locations);
/* Tells of the missing binary that left most addresses without a name. */
void stal_firefox_symbols_report (const StalFirefoxSymbols *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StalFirefoxSymbols, stal_firefox_symbols_free)
