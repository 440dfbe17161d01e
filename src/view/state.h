/* The view state: everything a user has chosen about one trace, with its baseline and undo history.
 */
#pragma once

#include "analysis/operations/operation.h"
#include "analysis/profile-cache.h"
#include "analysis/selection.h"
#include "view/viewport.h"

/* What a trace is compared with: another trace, whole, or a range of itself. Immutable. */

typedef struct
{
  const StalTrace *trace;
  StalProfileCache *profiles;
  char *name;
  StalRange range;
} StalBaseline;

const StalBaseline *stal_baseline_new (const StalTrace *trace, const char *name, StalRange range);

/* The baseline's profile for @selection of @trace, or NULL if cancelled. Tracks carry over only
 * within one trace, and the measure only if the baseline has a measure of that name. Both traces
 * must have a measure. */
const StalProfile *stal_baseline_dup_profile (const StalBaseline *self, const StalTrace *trace,
                                              const StalSelection *selection,
                                              const StalOperations *operations,
                                              GCancellable *cancellable);

/* What the colour of a frame says. Only the Flame Graph page shows classes. */

typedef enum
{
  STAL_COLORING_CATEGORY,
  STAL_COLORING_LIBRARY,
  STAL_COLORING_CLASS,
  STAL_N_COLORINGS,
} StalColoring;

/* The name in flags, actions and saved views. */
const char *stal_coloring_get_name (StalColoring coloring);
/* Leaves @coloring alone if @name, which may be NULL, is none of the names. */
gboolean stal_coloring_parse (const char *name, StalColoring *coloring);

/* Everything a user has chosen about one trace, as a plain value: actions change it, views show it.
 */

typedef struct
{
  StalViewport viewport;
  StalSelection selection;
  StalOperations operations;
  const StalBaseline *baseline; /* or NULL */
  gboolean sides_swapped;       /* the baseline then stands as the candidate */
  StalIds toggled_tracks;       /* expanded or collapsed, whichever is not their default */
  StalIds call_path;            /* the functions down to the selected node of the call tree */
  StalFunctionId function; /* selected: the end of `call_path`, or a function picked in a list */
  gboolean search_is_regex;
  StalIds pinned_tracks; /* top to bottom; tasks too, see stal_track_layout_get_task_pin() */
  StalIds hidden_tracks;
  char *track_filter; /* a part of the names of the tracks to show, or NULL */
  char *search;       /* or NULL */
  /* What the inspector shows: at most one of a slice, a sample and a task. */
  StalSliceRef slice;
  StalSampleRef sample;
  StalTaskId task;
  guint32 task_span;           /* of that task, or STAL_NONE */
  StalProcessId frame_process; /* whose frames are listed; STAL_NONE for all */
  guint32 frame_rate; /* in millihertz, assumed where no display has a period; 0 for none */
  StalColoring coloring;
} StalViewState;

typedef enum
{
  STAL_CHANGE_VIEWPORT = 1 << 0,
  STAL_CHANGE_RANGE = 1 << 1,
  STAL_CHANGE_TRACKS = 1 << 2, /* also the task or the intervals that the selection is limited to */
  STAL_CHANGE_MEASURE = 1 << 3, /* also whose critical path is meant */
  STAL_CHANGE_OPERATIONS = 1 << 4,
  STAL_CHANGE_LAYOUT = 1 << 5,
  STAL_CHANGE_CALL_PATH = 1 << 6,
  STAL_CHANGE_SEARCH = 1 << 7,
  STAL_CHANGE_INSPECTED = 1 << 8,
  STAL_CHANGE_FRAMES = 1 << 9,
  STAL_CHANGE_COLORS = 1 << 10,
  STAL_CHANGE_BASELINE = 1 << 11,
  /* The trace got its lines and inlined frames. No comparison of two states gives this. */
  STAL_CHANGE_TRACE = 1 << 12,

  STAL_CHANGE_SELECTION = STAL_CHANGE_RANGE | STAL_CHANGE_TRACKS | STAL_CHANGE_MEASURE,
  STAL_CHANGE_PROFILE = STAL_CHANGE_SELECTION | STAL_CHANGE_OPERATIONS,
  /* Undo takes back what changes the figures, and leaves alone where the user is looking. */
  STAL_CHANGE_UNDOABLE = STAL_CHANGE_PROFILE | STAL_CHANGE_BASELINE,
  STAL_CHANGE_ALL = G_MAXINT,
} StalChange;

StalViewState *stal_view_state_new (const StalTrace *trace);
StalViewState *stal_view_state_copy (const StalViewState *self);
void stal_view_state_free (StalViewState *self);

StalChange stal_view_state_compare (const StalViewState *a, const StalViewState *b);
/* Copies the @parts of @other. */
void stal_view_state_adopt (StalViewState *self, const StalViewState *other, StalChange parts);

/* Takes @baseline, which may be NULL, and puts the sides in their usual order. */
void stal_view_state_take_baseline (StalViewState *self, const StalBaseline *baseline);

/* Leaves nothing for the inspector to show. Returns whether there was something. */
gboolean stal_view_state_unselect (StalViewState *self);

/* The period of `frame_rate`, or 0. */
static inline gint64
stal_view_state_get_assumed_period (const StalViewState *self)
{
  return self->frame_rate
             ? (G_GINT64_CONSTANT (1000000000000) + self->frame_rate / 2) / self->frame_rate
             : 0;
}

/* Selects the node of the call tree at @path, and its function. */
void stal_view_state_select_path (StalViewState *self, const StalIds *path);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StalViewState, stal_view_state_free)

/* Undo and redo, as a list of view states. */

typedef struct StalHistory StalHistory;

StalHistory *stal_history_new (const StalViewState *initial);
void stal_history_free (StalHistory *self);

/* Adds @state as a step, unless its undoable parts equal the current step's. */
void stal_history_record (StalHistory *self, const StalViewState *state);

/* Takes the baseline out of every step. */
void stal_history_drop_baselines (StalHistory *self);

/* @direction is -1 to undo and 1 to redo. */
gboolean stal_history_can_move (const StalHistory *self, int direction);
/* Gives @state the undoable parts of the step in @direction, if there is one. */
void stal_history_move (StalHistory *self, int direction, StalViewState *state);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StalHistory, stal_history_free)
