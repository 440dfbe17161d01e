/* Where an export or a view is saved. */
#pragma once

#include "app/document.h"

/* Such as "trace-subject.extension". */
char *stal_target_suggest_name (StalDocument *document, const char *subject, const char *extension);
/* Fails if @path is a file of the trace or of a baseline under any name, is inside one, or is
 * something other than an ordinary file. */
gboolean stal_target_check (const char *path, StalDocument *document, GError **error);
