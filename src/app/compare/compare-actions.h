/* The actions that choose, swap and clear the baseline. */
#pragma once

#include "app/document.h"

/* @window is an action map too. A trace without stacks gets none. */
void stal_compare_actions_install (GtkWindow *window, StalDocument *document);
