/* Words the facts about a run alike, whether they come from an export or from a bundle. Any text
 * may be NULL. */
#pragma once

#include <glib.h>

/* "macOS 26.3 (25D125)". */
char *stal_run_dup_system (const char *platform, const char *version);
/* "name (pid)". */
char *stal_run_dup_target (const char *name, const char *pid);
/* In UTC, since bundles do not always name their zone. NULL without a @date. */
char *stal_run_dup_date (GDateTime *date);
