/* Keeps what is written away from what was read. */
#pragma once

#include <glib.h>

/* Whether @path is @place or, if that is a folder, lies anywhere inside it, under whatever names.
 */
gboolean stal_path_is_within (const char *path, const char *place);

/* A descriptor of a new temporary file that vanishes when it is closed; -1 with errno set. */
int stal_open_nameless_file (void);
