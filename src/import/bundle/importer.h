/* The .trace bundles of Instruments: a producer of tables. */
#pragma once

#include "import/importer.h"

/* For a @path that stal_bundle_recognises(). */
gboolean stal_bundle_import (StalImport *import, const char *path, GError **error);
