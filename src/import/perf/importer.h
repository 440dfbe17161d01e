/* The text that `perf script` prints; see docs/formats/perf-script.md. */
#pragma once

#include "import/importer.h"

extern const StalImporter stal_perf_importer;
