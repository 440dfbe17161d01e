/* The text of Edit > Deep Copy in Instruments; see docs/formats/deep-copy.md. */
#pragma once

#include "import/importer.h"

extern const StalImporter stal_deep_copy_importer;
