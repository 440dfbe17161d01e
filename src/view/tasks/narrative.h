/* One task's life in words, clipped to a range: a table with a row for its creation, for each of
 * its spans and for its end. A row's sentences are made on demand. */
#pragma once

#include "analysis/tasks/task-summary.h"
#include "view/tables/table.h"
#include "view/tasks/sentences.h"

typedef enum
{
  STAL_STEP_CREATION,
  STAL_STEP_SPAN,
  STAL_STEP_FOLD, /* several spans that repeat earlier ones */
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
  guint32 first;
  guint32 end;
} StalSpanRange;

typedef struct
{
  gboolean longest_first; /* then there are only spans, and no folds */
  gboolean folds;
  STAL_ARRAY (StalSpanRange) unfolded; /* spans that keep rows of their own */
} StalNarrativeOptions;

typedef struct StalNarrativeMemo StalNarrativeMemo;

typedef struct
{
  StalTable table;
  StalTaskId task;
  StalRange range;
  gint64 totals[STAL_MAX_TIME_SLOTS];
  STAL_ARRAY (StalSpanRange) rows; /* empty for the creation and the end */

  /* Private. */
  gint64 time; /* in all states */
  guint32 first_span;
  guint32 end_span;
  StalIds holders; /* the spans that ran on actors it queued for, by actor and then time */
  StalNarrativeMemo *memo;
} StalNarrative;

/* Free the narrative with stal_table_free(). */
StalNarrative *stal_narrative_new (const StalTrace *trace, StalTaskId id, StalRange range,
                                   const StalNarrativeOptions *options);
/* Finds the causes of all long waits now, so that telling any row is quick. */
void stal_narrative_prepare (StalNarrative *self, GCancellable *cancellable);

StalStep stal_narrative_get_step (const StalNarrative *self, gsize row);
/* The row of @span or of the fold that holds it, or -1. */
gssize stal_narrative_find_span (const StalNarrative *self, guint32 span);
StalSentences stal_narrative_tell (const StalNarrative *self, gsize row);
