/* Opens what the clipboard holds: copied files, or text in any format that is read. */
#pragma once

#include "app/window.h"

/* Adds the action win.paste and its key. */
void stal_paste_install (StalWindow *window);
