/* Folded stacks; see docs/formats/folded.md. */
#pragma once

#include "import/importer.h"

extern const StalImporter stal_folded_importer;
