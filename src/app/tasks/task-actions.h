/* The actions on tasks, and their context menu. Their parameters are positions in the trace's
 * arrays. */
#pragma once

#include "app/document.h"

void stal_task_actions_install (GActionMap *map, StalDocument *document);
GMenu *stal_task_menu_new (StalDocument *document, StalTaskId id);
