/* Go's execution traces, from 1.22 on; see docs/formats/go-trace.md. */
#pragma once

#include "import/importer.h"

extern const StalImporter stal_go_importer;
