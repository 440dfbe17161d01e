/* `tasks --forest`. */
#pragma once

#include "cli/session.h"

/* Returns TRUE, as a command that succeeded does. */
gboolean stal_print_task_forest (const StalSession *session, StalFormat format);
