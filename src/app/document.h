/* An open trace and the state of its view. Actions change the state; widgets observe it and never
 * call each other. Main thread only. */
#pragma once

#include "analysis/profile-cache.h"
#include "analysis/usage.h"
#include "view/state.h"

#include <gtk/gtk.h>

#define STAL_TYPE_DOCUMENT (stal_document_get_type ())
G_DECLARE_FINAL_TYPE (StalDocument, stal_document, STAL, DOCUMENT, GObject)

/* @files holds the GFiles that @trace was read from. If @trace has deferred lines, a worker reads
 * them, and the document then changes to the whole trace with STAL_CHANGE_TRACE. */
StalDocument *stal_document_new (const StalTrace *trace, GListModel *files,
                                 const char *const *symbol_folders);
/* Blocks until the trace has its lines, for whatever must not see it without them. */
void stal_document_wait_for_lines (StalDocument *self);
/* Takes the history and the selection of @old, a document of the same files with other symbols. */
void stal_document_inherit (StalDocument *self, StalDocument *old);

/* The state that a document of @trace starts with, less any baseline. For any thread. */
StalViewState *stal_document_new_first_state (const StalTrace *trace);

GListModel *stal_document_get_files (StalDocument *self);
/* The path of the first of them, or NULL. */
char *stal_document_dup_path (StalDocument *self);

/* Where binaries and debug files are looked for, besides the usual places. Never NULL. */
const char *const *stal_document_get_symbol_folders (StalDocument *self);

/* The result lives as long as the document, but ask again after STAL_CHANGE_TRACE. */
const StalTrace *stal_document_get_trace (StalDocument *self);
const StalViewState *stal_document_get_state (StalDocument *self);
StalProfileCache *stal_document_get_profiles (StalDocument *self);

/* The GFiles of every baseline so far, which an export must not replace.
 */
GListStore *stal_document_get_compared_files (StalDocument *self);

/* A copy of the state, to change and then commit. */
StalViewState *stal_document_edit (StalDocument *self);
/* Takes @state, and tells the observers what differs. */
void stal_document_commit (StalDocument *self, StalViewState *state);

/* Commits the selection of a node of the call tree. */
void stal_document_select_path (StalDocument *self, const StalIds *path);
/* What is committed during a drag becomes one step of the history when it ends. */
void stal_document_set_dragging (StalDocument *self, gboolean dragging);
gboolean stal_document_is_dragging (StalDocument *self);

/* @direction is -1 to undo and 1 to redo. */
gboolean stal_document_can_step (StalDocument *self, int direction);
void stal_document_step (StalDocument *self, int direction);

/* Where in the viewport the keys zoom: under the pointer while it is over the timeline. */
void stal_document_set_zoom_anchor (StalDocument *self, double position);
double stal_document_get_zoom_anchor (StalDocument *self);

/* Keeps @self alive until @owner is finalized, and returns it. */
StalDocument *stal_document_hold (StalDocument *self, gpointer owner);
/* Calls `changed (observer, StalChange)` after each change, for as long as @observer lives. */
void stal_document_observe (StalDocument *self, gpointer observer, GCallback changed);
