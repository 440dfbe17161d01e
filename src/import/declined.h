/* Formats that are recognised but not read. */
#pragma once

#include <glib.h>

/* Whether @head, as for an importer's sniff, starts one of them. If so, @error names it and any way
 * to convert it. */
gboolean stal_import_decline (const char *head, gsize length, GError **error);
