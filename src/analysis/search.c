#include "analysis/search.h"

#include "base/error.h"

/* Nearly all names are ASCII, and those are folded without allocating. */
static void
fold_case (GString *out, const char *text)
{
  g_string_assign (out, text);
  if (g_str_is_ascii (text))
    {
      g_string_ascii_down (out);
      return;
    }
  g_autofree char *folded = g_utf8_casefold (text, -1);
  g_string_assign (out, folded);
}

static GRegex *
compile (const char *pattern, GError **error)
{
  return g_regex_new (pattern, G_REGEX_CASELESS, G_REGEX_MATCH_DEFAULT, error);
}

gboolean
stal_search_check_pattern (const char *pattern, GError **error)
{
  g_autoptr (GError) fault = NULL;
  g_autoptr (GRegex) regex = compile (pattern, &fault);

  if (!regex)
    g_set_error_literal (error, STAL_ERROR, STAL_ERROR_BAD_REQUEST, fault->message);
  return regex != NULL;
}

static guint8 *
match_pattern (const StalTrace *trace, const char *pattern)
{
  g_autoptr (GRegex) regex = compile (pattern, NULL);
  guint8 *matches = regex ? g_malloc0 (trace->functions.len + 1) : NULL;

  for (gsize i = 0; regex && i < trace->functions.len; i++)
    matches[i] = g_regex_match (regex, trace->functions.data[i].name, G_REGEX_MATCH_DEFAULT, NULL);
  return matches;
}

static guint8 *
match_text (const StalTrace *trace, const char *text)
{
  g_autoptr (GString) wanted = g_string_new (NULL);
  g_autoptr (GString) name = g_string_new (NULL);
  guint8 *matches = g_malloc0 (MAX (trace->functions.len, 1));

  fold_case (wanted, text);
  for (gsize i = 0; i < trace->functions.len; i++)
    {
      fold_case (name, trace->functions.data[i].name);
      matches[i] = strstr (name->str, wanted->str) != NULL;
    }
  return matches;
}

guint8 *
stal_search_dup_matches (const StalTrace *trace, const char *text, gboolean is_regex)
{
  if (!text || !*text)
    return NULL;
  guint8 *matches = (is_regex ? match_pattern : match_text) (trace, text);

  for (gsize i = 0; matches && i < trace->functions.len; i++)
    if (trace->functions.data[i].flags & STAL_FUNCTION_GROUP)
      matches[i] = FALSE;
  return matches;
}

static gboolean
is_match (const StalTrace *trace, const guint8 *matches, StalLaneId lane, gsize index)
{
  return matches[stal_trace_get_slice_function (trace, (StalSliceRef){ lane, (guint32) index })];
}

/* How many slices of @lane come before @cursor. */
static gsize
count_before (const StalTrace *trace, StalLaneId lane, StalSearchCursor cursor)
{
  const StalNumbers *start = &trace->lanes.data[lane].start;
  gboolean wins_ties = cursor.slice.lane != STAL_NONE && lane < cursor.slice.lane;

  return lane == cursor.slice.lane
             ? cursor.slice.index
             : stal_lower_bound (start->data, 0, start->len, cursor.time + wins_ties);
}

static StalSliceRef
find_next (const StalTrace *trace, const guint8 *matches, StalSearchCursor from)
{
  StalSearchCursor best = { STAL_RANGE_ALL.end, STAL_NO_SLICE };

  for (StalLaneId lane = 0; lane < trace->lanes.len; lane++)
    {
      gsize i = count_before (trace, lane, from) + (lane == from.slice.lane);
      gsize end = count_before (trace, lane, best);
      while (i < end && !is_match (trace, matches, lane, i))
        i++;
      if (i < end)
        best = stal_search_cursor_at (trace, (StalSliceRef){ lane, (guint32) i });
    }
  return best.slice;
}

static StalSliceRef
find_previous (const StalTrace *trace, const guint8 *matches, StalSearchCursor from)
{
  StalSearchCursor best = { STAL_RANGE_ALL.start, STAL_NO_SLICE };

  for (StalLaneId lane = 0; lane < trace->lanes.len; lane++)
    {
      gsize first = count_before (trace, lane, best);
      gsize i = count_before (trace, lane, from);
      while (i > first && !is_match (trace, matches, lane, i - 1))
        i--;
      if (i > first)
        best = stal_search_cursor_at (trace, (StalSliceRef){ lane, (guint32) i - 1 });
    }
  return best.slice;
}

StalSliceRef
stal_search_step (const StalTrace *trace, const guint8 *matches, StalSearchCursor from,
                  gboolean backward)
{
  StalSliceRef found = (backward ? find_previous : find_next) (trace, matches, from);

  if (found.lane != STAL_NONE)
    return found;
  return backward ? find_previous (trace, matches,
                                   (StalSearchCursor){ STAL_RANGE_ALL.end, STAL_NO_SLICE })
                  : find_next (trace, matches,
                               (StalSearchCursor){ STAL_RANGE_ALL.start, STAL_NO_SLICE });
}

static gsize
count_between (const StalTrace *trace, const guint8 *matches, StalLaneId lane, gsize first,
               gsize end)
{
  gsize count = 0;

  for (gsize i = first; i < end; i++)
    count += (gsize) is_match (trace, matches, lane, i);
  return count;
}

gsize
stal_search_count (const StalTrace *trace, const guint8 *matches, StalSliceRef slice,
                   gsize *position, GCancellable *cancellable)
{
  gboolean has_position =
      slice.lane != STAL_NONE && is_match (trace, matches, slice.lane, slice.index);
  gsize before = 0;
  gsize rest = 0;

  for (StalLaneId lane = 0; lane < trace->lanes.len && !g_cancellable_is_cancelled (cancellable);
       lane++)
    {
      gsize split =
          has_position ? count_before (trace, lane, stal_search_cursor_at (trace, slice)) : 0;
      before += count_between (trace, matches, lane, 0, split);
      rest += count_between (trace, matches, lane, split, trace->lanes.data[lane].start.len);
    }
  *position = has_position ? before + 1 : 0;
  return before + rest;
}
