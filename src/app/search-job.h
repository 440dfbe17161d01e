/* The search bar's work on another thread: counting the matches and taking steps through them. */
#pragma once

#include "app/query.h"

typedef enum
{
  STAL_SEARCH_AUTOMATIC, /* by weight if there are samples, unless only slices match */
  STAL_SEARCH_BY_WEIGHT,
  STAL_SEARCH_IN_TIME,
} StalSearchOrder;

typedef struct
{
  int steps; /* negative to go back */
  StalSearchOrder order;
  gboolean lists_functions; /* by weight: functions, and not nodes of the call tree */
} StalSearchRequest;

typedef struct
{
  gboolean is_searching;
  gboolean is_in_time;
  gboolean is_partial; /* there are more matches than steps reach */
  gsize n_matches;
  gsize position; /* from 1, or 0 if no match is selected */
  gint64 weight;
  gint64 total; /* 0 without a profile */
  /* Where the steps led: at most one of these. */
  StalSliceRef slice;
  StalIds path;
  StalFunctionId function;
} StalSearchResult;

/* From a StalSearchRequest as the job's input to a StalSearchResult. */
gpointer stal_search_job_run (const StalJob *job);
void stal_search_result_free (gpointer result);
