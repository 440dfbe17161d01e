/* What the Allocations instrument recorded, which a bundle keeps apart from its tables. */
#pragma once

#include "import/bundle/run.h"
#include "import/importer.h"

gboolean stal_bundle_has_allocations (const StalBundle *bundle, guint32 run);
/* Adds a heap for each process. Warns of what it cannot read, and returns the first such warning
 * for a whole process, or NULL. */
char *stal_bundle_read_allocations (const StalBundleRun *run, StalImport *import);
