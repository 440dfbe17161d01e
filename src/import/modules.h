/* Modules and short names, which need all the functions of a trace to be known. */
#pragma once

#include "import/importer.h"

/* Gives each function that is code its module and short name, and moves those of standard and
 * third-party modules from the user's category to the libraries'. */
void stal_import_find_modules (StalImport *import);
