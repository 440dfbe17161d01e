/* Numbers as people read and type them. */
#pragma once

#include <glib.h>

typedef enum
{
  STAL_UNIT_NANOSECONDS,
  STAL_UNIT_COUNT,
  STAL_UNIT_SAMPLES,
  STAL_UNIT_CYCLES,
  STAL_UNIT_BYTES,
  /* These are units of counters only. */
  STAL_UNIT_PERCENT,
  STAL_UNIT_PER_SECOND,
  STAL_UNIT_BYTES_PER_SECOND,
  STAL_UNIT_FRAMES_PER_SECOND,
} StalUnit;

/* The times from @start up to but excluding @end, in nanoseconds. */
typedef struct
{
  gint64 start;
  gint64 end;
} StalRange;

/* No time in a trace is further from zero than this (73 years), so any two can be added or
 * subtracted without overflow. */
#define STAL_TIME_LIMIT (G_MAXINT64 / 4)
#define STAL_RANGE_ALL ((StalRange){ -STAL_TIME_LIMIT - 1, STAL_TIME_LIMIT + 1 })

static inline gboolean
stal_range_equal (StalRange a, StalRange b)
{
  return a.start == b.start && a.end == b.end;
}

static inline gboolean
stal_range_is_all (StalRange range)
{
  return stal_range_equal (range, STAL_RANGE_ALL);
}

/* How much of the span from @start to @end lies inside @range. */
static inline gint64
stal_range_overlap (StalRange range, gint64 start, gint64 end)
{
  gint64 overlap = MIN (end, range.end) - MAX (start, range.start);
  return MAX (overlap, 0);
}

/* A short text returned by value: `stal_format_duration (ns).text` lasts to the end of its
 * statement. */
typedef struct
{
  char text[64];
} StalFigure;

/* For people, in their locale: "4.09 s", "1.20 G cycles", "34.1%", "12,345". */
StalFigure stal_format_duration (gint64 ns);
StalFigure stal_format_value (double value, StalUnit unit);
StalFigure stal_format_count (gint64 count);
StalFigure stal_format_percent (double part, double whole);
/* A moment, with as many digits as tell it from one @resolution_ns away: "1.250 s". */
StalFigure stal_format_time (gint64 ns, gint64 resolution_ns);
/* Both ends in one unit, to a hundredth of the length: "0.600 s to 1.400 s". */
StalFigure stal_format_range (StalRange range);

/* The unit's name in machine formats. */
const char *stal_unit_get_name (StalUnit unit);

/* Reads a decimal number such as "-12.5" or "1e-3" as a whole number of 10^-@decimals, rounded,
 * whatever the locale. Returns the end of it, or NULL if there is none or it does not fit. */
const char *stal_parse_fixed (const char *text, const char *end, guint decimals, gint64 *value);

/* Reads "1.5s", "200ms", "3us", "40ns", "2min" or "0". */
gboolean stal_parse_duration (const char *text, gint64 *ns);
