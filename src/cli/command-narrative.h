/* The part of `tasks` that is --narrative. */
#pragma once

#include "cli/session.h"

gboolean stal_command_narrative (const StalSession *session, const StalOptions *options,
                                 GError **error);
