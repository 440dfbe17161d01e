/* Finding slices by name. Matches are counted and stepped through, never listed: there may be tens
 * of millions. Their order is by start, and then from the top of the timeline down. */
#pragma once

#include "model/trace.h"

/* A flag for each function: whether @text is a part of its name, or as a regular expression matches
 * one, whatever the case. The rows of groups never match. NULL if @text is NULL, empty or a bad
 * expression. Free with g_free(). */
guint8 *stal_search_dup_matches (const StalTrace *trace, const char *text, gboolean is_regex);
/* Fails with STAL_ERROR_BAD_REQUEST, saying what is wrong. */
gboolean stal_search_check_pattern (const char *pattern, GError **error);

/* A slice with its start, or with no slice the moment just before all that start at @time. */
typedef struct
{
  gint64 time;
  StalSliceRef slice;
} StalSearchCursor;

static inline StalSearchCursor
stal_search_cursor_at (const StalTrace *trace, StalSliceRef slice)
{
  return (StalSearchCursor){ stal_trace_get_slice_range (trace, slice).start, slice };
}

/* The match after @from, or before it if @backward, wrapping around. STAL_NO_SLICE if there is
 * none. */
StalSliceRef stal_search_step (const StalTrace *trace, const guint8 *matches, StalSearchCursor from,
                               gboolean backward);

/* The number of matches. @position is that of @slice among them from 1, or 0 if it is none of them.
 * Both mean nothing if @cancellable fires. */
gsize stal_search_count (const StalTrace *trace, const guint8 *matches, StalSliceRef slice,
                         gsize *position, GCancellable *cancellable);
