/* From what a symbolizer says of addresses to the locations of the model. */
#pragma once

#include "import/importer.h"
#include "symbols/symbolizer.h"

/* Appends a location for each of @symbols, which are the frames at @address in @mapping. A frame
 * without a name is named after its binary and offset. */
void stal_import_symbols (StalImport *import, StalMappingId mapping, guint64 address,
                          const StalSymbols *symbols, StalIds *locations);

/* The function that a dSYM has at @address of a binary with the name of @binary. STAL_NONE if there
 * is none, or if processes that loaded it in different places disagree. */
StalFunctionId stal_import_function_from_dsym (StalImport *import, StalLibraryId binary,
                                               guint64 address);
/* Tells of the dSYMs that the trace needs, and that are missing, damaged or of another build. */
void stal_import_report_dsyms (StalImport *import);

/* A trace like @trace, with the frames that @symbolizer has for its nameless addresses, or for all
 * if it `has_deferred_lines` or their binary has a UUID. The two share their events. NULL if
 * stopped. */
const StalTrace *stal_import_rename (const StalTrace *trace, StalSymbolizer *symbolizer,
                                     StalProgress *progress, GError **error);
