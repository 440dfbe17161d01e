/* The .trace bundles of Instruments: a producer of tables. */
#pragma once

#include "import/importer.h"
#include "io/container.h"

/* Reads the bundle that lies in @container. */
gboolean stal_bundle_import (StalImport *import, StalContainer *container, GError **error);
