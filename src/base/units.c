#include "base/units.h"

#include "base/i18n.h"

#include <locale.h>
#include <math.h>

static G_GNUC_PRINTF (1, 2) StalFigure figure_printf (const char *format, ...)
{
  StalFigure figure;
  va_list arguments;

  va_start (arguments, format);
  g_vsnprintf (figure.text, sizeof figure.text, format, arguments);
  va_end (arguments);
  return figure;
}

/* Divides by 1000 while the figure would round to 1000 or more; returns how often. */
static guint
reduce (double *value, guint max_steps)
{
  guint steps = 0;

  for (; steps < max_steps && fabs (*value) >= 999.995; steps++)
    *value /= 1000;
  return steps;
}

static const char *
get_time_unit (guint step)
{
  static const char *const units[] = { NC_ ("unit", "ns"), NC_ ("unit", "µs"), NC_ ("unit", "ms"),
                                       NC_ ("unit", "s") };

  return g_dpgettext2 (GETTEXT_PACKAGE, "unit", units[step]);
}

static StalFigure
format_nanoseconds (double value)
{
  guint step = reduce (&value, 3);

  if (step == 0)
    return figure_printf ("%.0f %s", value, get_time_unit (step));
  if (fabs (value) >= 7200)
    return figure_printf ("%.2f %s", value / 3600, C_ ("unit", "h"));
  return figure_printf ("%.2f %s", value, get_time_unit (step));
}

StalFigure
stal_format_duration (gint64 ns)
{
  return format_nanoseconds ((double) ns);
}

StalFigure
stal_format_count (gint64 count)
{
  return figure_printf ("%'" G_GINT64_FORMAT, count);
}

static StalFigure
format_number (double value)
{
  static const char *const prefixes[] = { "", "k", "M", "G", "T", "P", "E" };

  if (fabs (value) < 100000)
    return figure_printf ("%'.*f", value == floor (value) ? 0 : 3, value);
  guint step = reduce (&value, G_N_ELEMENTS (prefixes) - 1);
  return figure_printf ("%.2f %s", value, prefixes[step]);
}

static StalFigure
format_bytes (double value)
{
  static const char *const units[] = { NC_ ("unit", "B"),  NC_ ("unit", "kB"), NC_ ("unit", "MB"),
                                       NC_ ("unit", "GB"), NC_ ("unit", "TB"), NC_ ("unit", "PB"),
                                       NC_ ("unit", "EB") };
  guint step = reduce (&value, G_N_ELEMENTS (units) - 1);

  return figure_printf ("%.*f %s", step ? 2 : 0, value,
                        g_dpgettext2 (GETTEXT_PACKAGE, "unit", units[step]));
}

StalFigure
stal_format_value (double value, StalUnit unit)
{
  gulong plural = fabs (value) < 100000 ? (gulong) fabs (value) : 100000;

  switch (unit)
    {
    case STAL_UNIT_NANOSECONDS:
      return format_nanoseconds (value);
    case STAL_UNIT_BYTES:
      return format_bytes (value);
    case STAL_UNIT_PERCENT:
      return stal_format_percent (value, 100);
    case STAL_UNIT_PER_SECOND:
    case STAL_UNIT_BYTES_PER_SECOND:
      /* Translators: an amount in each second, such as “1.50 MB/s”. */
      return figure_printf (_ ("%s/s"), unit == STAL_UNIT_PER_SECOND ? format_number (value).text
                                                                     : format_bytes (value).text);
    case STAL_UNIT_FRAMES_PER_SECOND:
      /* Translators: frames per second. */
      return figure_printf (_ ("%s fps"), format_number (value).text);
    case STAL_UNIT_CYCLES:
      return figure_printf (g_dngettext (GETTEXT_PACKAGE, "%s cycle", "%s cycles", plural),
                            format_number (value).text);
    case STAL_UNIT_SAMPLES:
      return figure_printf (g_dngettext (GETTEXT_PACKAGE, "%s sample", "%s samples", plural),
                            format_number (value).text);
    case STAL_UNIT_COUNT:
    default:
      return format_number (value);
    }
}

StalFigure
stal_format_percent (double part, double whole)
{
  return whole == 0 ? figure_printf ("–") : figure_printf ("%.1f%%", 100 * part / whole);
}

static guint64
get_magnitude (gint64 ns)
{
  return ns < 0 ? -(guint64) ns : (guint64) ns;
}

/* Formats @ns in the unit that suits a time of @largest. */
static StalFigure
format_time_beside (gint64 ns, gint64 resolution_ns, guint64 largest)
{
  guint64 magnitude = get_magnitude (ns);
  guint64 resolution = MAX (resolution_ns, 1);
  guint64 unit = 1;
  guint step = 0;

  for (; step < 3 && MAX (largest, resolution) >= unit * 1000; step++)
    unit *= 1000;
  int decimals = 0;
  guint64 last_digit = unit;
  for (; last_digit > resolution; last_digit /= 10)
    decimals++;

  /* Whole numbers throughout: hours into a trace, a double no longer holds the nanoseconds. */
  const char *sign = ns < 0 ? "-" : "";
  if (decimals == 0)
    return figure_printf ("%s%" G_GUINT64_FORMAT " %s", sign, magnitude / unit,
                          get_time_unit (step));
  return figure_printf ("%s%" G_GUINT64_FORMAT "%s%0*" G_GUINT64_FORMAT " %s", sign,
                        magnitude / unit, localeconv ()->decimal_point, decimals,
                        magnitude % unit / last_digit, get_time_unit (step));
}

StalFigure
stal_format_time (gint64 ns, gint64 resolution_ns)
{
  return format_time_beside (ns, resolution_ns, get_magnitude (ns));
}

StalFigure
stal_format_range (StalRange range)
{
  gint64 resolution = (range.end - range.start) / 100;
  guint64 largest = MAX (get_magnitude (range.start), get_magnitude (range.end));

  return figure_printf (_ ("%s to %s"), format_time_beside (range.start, resolution, largest).text,
                        format_time_beside (range.end, resolution, largest).text);
}

const char *
stal_unit_get_name (StalUnit unit)
{
  static const char *const names[] = {
    [STAL_UNIT_NANOSECONDS] = "ns",
    [STAL_UNIT_COUNT] = "count",
    [STAL_UNIT_SAMPLES] = "samples",
    [STAL_UNIT_CYCLES] = "cycles",
    [STAL_UNIT_BYTES] = "bytes",
    [STAL_UNIT_PERCENT] = "percent",
    [STAL_UNIT_PER_SECOND] = "1/s",
    [STAL_UNIT_BYTES_PER_SECOND] = "bytes/s",
    [STAL_UNIT_FRAMES_PER_SECOND] = "frames/s",
  };
  return names[unit];
}

static inline gboolean
is_digit (const char *at, const char *end)
{
  return at < end && (guint) (*at - '0') < 10;
}

/* Adds an exponent such as "e-3" to @shift, if there is one. */
static const char *
parse_exponent (const char *at, const char *end, gint64 *shift)
{
  if (at + 1 >= end || (*at != 'e' && *at != 'E'))
    return at;
  const char *digits = at + 1 + (at[1] == '-' || at[1] == '+');
  if (!is_digit (digits, end))
    return at;
  gint64 exponent = 0;
  for (; is_digit (digits, end); digits++)
    exponent = MIN (exponent * 10 + (*digits - '0'), 1000);
  *shift += at[1] == '-' ? -exponent : exponent;
  return digits;
}

static __attribute__ ((noinline)) const char *
parse_any_fixed (const char *text, const char *end, guint decimals, gint64 *value)
{
  const guint64 room = (G_MAXUINT64 - 9) / 10;
  gboolean negative = text < end && *text == '-';
  const char *at = text + negative;
  gboolean has_digits = is_digit (at, end);
  guint64 digits = 0;
  gint64 shift = decimals;

  for (; is_digit (at, end); at++)
    {
      if (digits <= room)
        digits = digits * 10 + (*at - '0');
      else
        shift++;
    }
  if (at < end && *at == '.' && (has_digits || is_digit (at + 1, end)))
    {
      has_digits = TRUE;
      for (at++; is_digit (at, end); at++)
        if (digits <= room)
          {
            digits = digits * 10 + (*at - '0');
            shift--;
          }
    }
  if (!has_digits)
    return NULL;
  at = parse_exponent (at, end, &shift);

  for (; shift > 0 && digits; shift--)
    if (__builtin_mul_overflow (digits, 10, &digits))
      return NULL;
  for (; shift < 0 && digits; shift++)
    digits = digits / 10 + (shift == -1 && digits % 10 >= 5);
  if (digits > G_MAXINT64)
    return NULL;
  *value = negative ? -(gint64) digits : (gint64) digits;
  return at;
}

static inline const char *
append_digits (const char *at, const char *end, guint64 *digits)
{
  for (; at < end && *at >= '0' && *at <= '9'; at++)
    *digits = *digits * 10 + (*at - '0');
  return at;
}

/* Nearly every number of a trace is plain, and too short to overflow or to need rounding. */
const char *
stal_parse_fixed (const char *text, const char *end, guint decimals, gint64 *value)
{
  const gssize safe_length = 18;
  guint64 digits = 0;
  const char *point = append_digits (text, end, &digits);
  const char *at = point < end && *point == '.' ? append_digits (point + 1, end, &digits) : point;
  gssize n_zeros = (gssize) decimals - MAX (at - point - 1, 0);

  if (point == text || n_zeros < 0 || point - text + (gssize) decimals > safe_length ||
      (at < end && (*at == 'e' || *at == 'E')))
    return parse_any_fixed (text, end, decimals, value);
  for (; n_zeros > 0; n_zeros--)
    digits *= 10;
  *value = (gint64) digits;
  return at;
}

gboolean
stal_parse_duration (const char *text, gint64 *ns)
{
  static const struct
  {
    const char *suffix;
    guint decimals;
    gint64 factor;
  } units[] = {
    { "ns", 0, 1 }, { "us", 3, 1 },   { "µs", 3, 1 },   { "ms", 6, 1 },
    { "s", 9, 1 },  { "min", 9, 60 }, { "h", 9, 3600 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (units); i++)
    {
      const char *rest = stal_parse_fixed (text, text + strlen (text), units[i].decimals, ns);
      if (rest && g_str_equal (rest + strspn (rest, " "), units[i].suffix))
        return !__builtin_mul_overflow (*ns, units[i].factor, ns) && *ns >= 0 &&
               *ns <= STAL_TIME_LIMIT;
    }
  *ns = 0;
  return g_str_equal (text, "0");
}
