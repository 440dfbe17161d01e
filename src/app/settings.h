/* What the user has chosen for every trace. Without a schema it all works, but nothing is kept. */
#pragma once

#include <adwaita.h>

/* Adds the action "color-scheme" and applies its setting. */
void stal_settings_install_color_scheme (GtkApplication *application);

/* Gives @window the size of the one that was closed last. */
void stal_settings_keep_window_size (GtkWindow *window);

/* These put the divider of @paned where the user last moved it. Until then, the timeline's divider
 * stays where the handlers of "notify::max-position" that were connected earlier put it. */
void stal_settings_keep_timeline_share (GtkPaned *paned);
void stal_settings_keep_inspector_width (GtkPaned *paned);

/* The folders that are searched for symbols. Never NULL. */
GStrv stal_settings_dup_symbol_folders (void);
void stal_settings_set_symbol_folders (const char *const *folders);

/* The folders in which source files are looked for, the newest first. */
GStrv stal_settings_dup_source_folders (void);
/* @folder must be UTF-8. */
void stal_settings_add_source_folder (const char *folder);

/* An array of template, command and folder, the newest first. Setting takes a floating value. */
GVariant *stal_settings_dup_recent_commands (void);
void stal_settings_set_recent_commands (GVariant *commands);
