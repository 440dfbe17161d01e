/* The commands. Each prints its result, or fails with an error that decides the exit status. */
#pragma once

#include "cli/options.h"

gboolean stal_command_info (const StalOptions *options, GError **error);
gboolean stal_command_tree (const StalOptions *options, GError **error);
gboolean stal_command_top (const StalOptions *options, GError **error);
gboolean stal_command_libraries (const StalOptions *options, GError **error);
gboolean stal_command_calls (const StalOptions *options, GError **error);
gboolean stal_command_tasks (const StalOptions *options, GError **error);
gboolean stal_command_flame (const StalOptions *options, GError **error);
gboolean stal_command_timeline (const StalOptions *options, GError **error);
gboolean stal_command_table (const StalOptions *options, GError **error);
