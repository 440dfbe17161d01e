/* A loaded trace with the view that the options ask for. */
#pragma once

#include "analysis/hotspots/hotspots.h"
#include "analysis/profile/profile.h"
#include "base/near-names.h"
#include "cli/options.h"
#include "view/saved/view-file.h"

typedef struct
{
  const StalTrace *trace;
  StalViewState *state;
  GPtrArray *warnings; /* every warning that was printed */
  StalViewParts lost;  /* the parts of the saved view that the trace lacks and no option replaced */
} StalSession;

/* Loads the files, showing progress on a terminal, and prints the warnings. A side of a comparison
 * is left for stal_session_narrow(). */
StalSession *stal_session_open (const StalOptions *options, GError **error);
/* Starts a session on a @trace that is already loaded. */
StalSession *stal_session_new (const StalTrace *trace, const StalOptions *options, GError **error);
void stal_session_free (StalSession *self);

/* Selects the range, processes, threads, intervals and path that @options name. */
gboolean stal_session_narrow (StalSession *self, const StalOptions *options, GError **error);
void stal_session_warn (StalSession *self, const StalOptions *options, const char *text);

/* The task of the selected processes that has the ID @number, or STAL_NONE with an error. */
StalTaskId stal_session_find_task (const StalSession *self, gint64 number, GError **error);

/* The session's range, with the ends that @given names in place of its own. */
StalRange stal_session_override_range (const StalSession *self, StalRange given);

const StalProfile *stal_session_dup_profile (const StalSession *self, GError **error);
/* stal_trace_can_rank_hotspots() must hold. */
const StalHotspots *stal_session_dup_hotspots (const StalSession *self, const StalOptions *options);

/* Whether what @near wants is @name, or @number in decimal or hexadecimal. */
gboolean stal_is_called (StalNearNames *near, const char *name, gint64 number);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StalSession, stal_session_free)
