/* Which of the files that were chosen at once make one trace. */
#pragma once

#include <glib.h>

/* For each of @paths, the position of the first path of its trace. Only the exports of one
 * recording, in one folder, share a trace. Blocks, since it looks into the files. */
guint *stal_import_group (const char *const *paths);
