/* Undo and redo, as a list of view states. */
#pragma once

#include "view/state.h"

typedef struct StalHistory StalHistory;

StalHistory *stal_history_new (const StalViewState *initial);
void stal_history_free (StalHistory *self);

/* Makes @state a step, unless its undoable parts are those of the current one. */
void stal_history_record (StalHistory *self, const StalViewState *state);

/* @direction is -1 to undo and 1 to redo. */
gboolean stal_history_can_move (const StalHistory *self, int direction);
/* Gives @state the undoable parts of the step in @direction, if there is one. */
void stal_history_move (StalHistory *self, int direction, StalViewState *state);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StalHistory, stal_history_free)
