/* The actions that change the list of call-tree operations. */
#pragma once

#include "app/document.h"

/* Each operation without a subject is a check action of its own name. A refusal is shown by the
 * toast overlay around @owner. */
void stal_operation_actions_install (GActionMap *map, StalDocument *document, GtkWidget *owner);
