/* What `perf record` writes, read through the installed `perf script`. */
#pragma once

#include "import/importer.h"

extern const StalImporter stal_perf_data_importer;
