/* pprof's protobuf profiles; see docs/formats/pprof.md. */
#pragma once

#include "import/importer.h"

extern const StalImporter stal_pprof_importer;
