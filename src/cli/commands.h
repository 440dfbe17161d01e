/* The commands. Each prints its result, or fails with an error that decides the exit status. */
#pragma once

#include "cli/options.h"

/* The command did its work, and found a total that grew beyond its limit. */
#define STAL_REGRESSION_ERROR (g_quark_from_static_string ("stal-regression-error"))

gboolean stal_command_compare (const StalOptions *options, GError **error);
gboolean stal_command_demangle (const StalOptions *options, GError **error);
gboolean stal_command_info (const StalOptions *options, GError **error);
gboolean stal_command_tree (const StalOptions *options, GError **error);
gboolean stal_command_top (const StalOptions *options, GError **error);
gboolean stal_command_libraries (const StalOptions *options, GError **error);
gboolean stal_command_calls (const StalOptions *options, GError **error);
gboolean stal_command_tasks (const StalOptions *options, GError **error);
gboolean stal_command_frames (const StalOptions *options, GError **error);
gboolean stal_command_hotspots (const StalOptions *options, GError **error);
gboolean stal_command_flame (const StalOptions *options, GError **error);
gboolean stal_command_timeline (const StalOptions *options, GError **error);
gboolean stal_command_table (const StalOptions *options, GError **error);
