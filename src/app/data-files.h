/* Finds what comes with the program, wherever that was built or installed. */
#pragma once

#include <glib.h>

/* The path of @name in @folder under the share folder of the program's own prefix; or, for a
 * program run from its build folder, of the copy that the build makes. NULL if there is neither. */
char *stal_data_files_find (const char *folder, const char *name);

static inline char *
stal_data_files_find_sample (const char *name)
{
  return stal_data_files_find ("stalactite/samples", name);
}
