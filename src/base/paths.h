/* Keeps what is written away from what was read. */
#pragma once

#include <glib.h>

/* Whether @path is @place or, if that is a folder, lies anywhere inside it, under whatever names.
 */
gboolean stal_path_is_within (const char *path, const char *place);
