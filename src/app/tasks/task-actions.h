/* The actions on tasks, their critical paths and intervals. */
#pragma once

#include "app/document.h"

void stal_task_actions_install (GActionMap *map, StalDocument *document);
