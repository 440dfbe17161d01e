/* Which format an input has, and where its data starts. */
#pragma once

#include "import/importer.h"

/* The first of @importers, which ends in NULL, that claims @source. Moves @source past any messages
 * that a tool printed above the data, and says so in @diagnostics unless that is NULL. */
const StalImporter *stal_import_detect (const StalImporter *const *importers, StalSource *source,
                                        StalDiagnostics *diagnostics, GError **error);
