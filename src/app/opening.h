/* The ways in which files reach a window: choosing, dropping and pasting. */
#pragma once

#include "app/window.h"

/* Adds the actions that open and paste, and takes drops. */
void stal_opening_install (StalWindow *window);

/* Opens each trace among the GFiles in @files: in @self, or in a new window if that is taken. */
void stal_open_files (StalWindow *self, GListModel *files);
