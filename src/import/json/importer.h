/* Takes any JSON, and finds out while reading it which format it is, if any. */
#pragma once

#include "import/importer.h"

extern const StalImporter stal_json_importer;
