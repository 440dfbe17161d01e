/* The window's commands on an open trace. Gestures, keys, menus and D-Bus all come through these.
 */
#pragma once

#include "app/document.h"

/* What most actions are: an edit of the view state. A parameter that makes no sense changes
 * nothing. */
typedef struct
{
  const char *name;
  const char *parameter_type;
  void (*edit) (StalViewState *state, GVariant *parameter, StalDocument *document);
} StalEditAction;

/* Adds the actions for @document to @map, in place of those of the document before. */
void stal_actions_install (GActionMap *map, StalDocument *document);
/* For a part of the window that brings actions of its own. @entries must be static. */
void stal_actions_install_edits (GActionMap *map, StalDocument *document,
                                 const StalEditAction *entries, gsize n_entries);
