/* One task's life in order, clipped to a range: a table with a row for its creation, for each of
 * its spans and for its end. A row's sentences are made on demand. */
#pragma once

#include "base/units.h"
#include "view/sentence.h"
#include "view/table.h"

typedef enum
{
  STAL_STEP_CREATION,
  STAL_STEP_SPAN,
  STAL_STEP_END,
} StalStepKind;

typedef struct
{
  StalStepKind kind;
  StalRange range; /* clipped */
  guint32 span;    /* or STAL_NONE */
  StalStackId stack;
} StalStep;

typedef struct
{
  StalTable table;
  StalTaskId task;
  StalRange range;
  gint64 totals[STAL_MAX_TASK_STATES]; /* the time in each state */

  /* Private. */
  gboolean has_creation;
  guint32 first_span;
  guint32 end_span;
  StalIds holders; /* the spans that ran on actors it queued for, by actor and then time */
} StalNarrative;

/* Free it as the table that it is. */
StalNarrative *stal_narrative_new (const StalTrace *trace, StalTaskId id, StalRange range);

StalStep stal_narrative_get_step (const StalNarrative *self, gsize row);
/* The row of @span, or -1. */
gssize stal_narrative_find_span (const StalNarrative *self, guint32 span);
StalSentences stal_narrative_tell (const StalNarrative *self, gsize row);
