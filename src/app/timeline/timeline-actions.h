/* The actions that arrange tracks and select what is on them. */
#pragma once

#include "app/document.h"

void stal_timeline_actions_install (GActionMap *map, StalDocument *document);
