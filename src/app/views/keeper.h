/* Restores a trace's view, and keeps the one in the state folder up to date. */
#pragma once

#include "app/document.h"
#include "app/views/recall.h"

#include <adwaita.h>

#define STAL_TYPE_KEEPER (stal_keeper_get_type ())
G_DECLARE_FINAL_TYPE (StalKeeper, stal_keeper, STAL, KEEPER, GObject)

/* @view is the trace view of @document, in its window and still untouched. It owns the result. */
StalKeeper *stal_keeper_attach (GtkWidget *view, StalDocument *document, const StalRecall *recall);

/* NULL in a trace without pages. */
const char *stal_keeper_get_page (StalKeeper *self);
/* Shows the view that @recall has resolved, as one step of the history. */
void stal_keeper_show (StalKeeper *self, const StalRecall *recall);
/* Goes back to the view of a trace that was never opened. */
void stal_keeper_reset (StalKeeper *self);

/* A toast with @message and then the @notices; either may be NULL. Returns it, or NULL if there is
 * nothing to say or the window has closed. */
AdwToast *stal_keeper_tell (StalKeeper *self, const char *message, GPtrArray *notices);
/* A toast that stays, as one with notices does; or standard error once the window has closed. */
void stal_keeper_warn (StalKeeper *self, const char *problem);
