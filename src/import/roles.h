/* Gives the well-known functions of a trace their roles. */
#pragma once

#include "import/importer.h"

/* Needs the categories and the short names. */
void stal_import_find_roles (StalImport *import);
