#include "import/deep-copy/quantity.h"

static const struct
{
  const char *name;
  double factor;
  StalUnit unit;
} units[] = {
  { "", 1, STAL_UNIT_COUNT },
  { "ns", 1, STAL_UNIT_NANOSECONDS },
  { "\u00b5s", 1e3, STAL_UNIT_NANOSECONDS },
  { "\u03bcs", 1e3, STAL_UNIT_NANOSECONDS },
  { "\xb5s", 1e3, STAL_UNIT_NANOSECONDS },
  { "us", 1e3, STAL_UNIT_NANOSECONDS },
  { "ms", 1e6, STAL_UNIT_NANOSECONDS },
  { "s", 1e9, STAL_UNIT_NANOSECONDS },
  { "min", 60e9, STAL_UNIT_NANOSECONDS },
  { "h", 3600e9, STAL_UNIT_NANOSECONDS },
  { "cycle", 1, STAL_UNIT_CYCLES },
  { "cycles", 1, STAL_UNIT_CYCLES },
  { "Kc", 1e3, STAL_UNIT_CYCLES },
  { "Mc", 1e6, STAL_UNIT_CYCLES },
  { "Gc", 1e9, STAL_UNIT_CYCLES },
  { "Tc", 1e12, STAL_UNIT_CYCLES },
  { "Byte", 1, STAL_UNIT_BYTES },
  { "Bytes", 1, STAL_UNIT_BYTES },
  { "KB", 0x1p10, STAL_UNIT_BYTES },
  { "KiB", 0x1p10, STAL_UNIT_BYTES },
  { "MB", 0x1p20, STAL_UNIT_BYTES },
  { "MiB", 0x1p20, STAL_UNIT_BYTES },
  { "GB", 0x1p30, STAL_UNIT_BYTES },
  { "GiB", 0x1p30, STAL_UNIT_BYTES },
  { "TB", 0x1p40, STAL_UNIT_BYTES },
  { "TiB", 0x1p40, STAL_UNIT_BYTES },
};

/* The length of the one of @choices that @text starts with, or 0. */
static gsize
match (StalTextSpan text, const char *const *choices)
{
  for (; *choices; choices++)
    if (stal_span_has_prefix (text, *choices))
      return strlen (*choices);
  return 0;
}

static gsize
match_space (StalTextSpan text)
{
  static const char *const spaces[] = { " ", "\u00a0", "\xa0", "\u2007", "\u2009", "\u202f", NULL };

  return match (text, spaces);
}

static void
skip_spaces (StalTextSpan *text)
{
  for (gsize length; (length = match_space (*text));)
    text->start += length;
}

static gsize
count_digits (const char *start, const char *end)
{
  const char *c = start;

  while (c < end && g_ascii_isdigit (*c))
    c++;
  return c - start;
}

char
stal_quantity_find_mark (StalTextSpan cell)
{
  if (memchr (cell.start, '%', stal_span_length (cell)))
    for (const char *c = cell.end; c > cell.start; c--)
      if (c[-1] == ',' || c[-1] == '.')
        return c[-1];
  return '.';
}

/* The number is its digits divided by @divisor. */
static double
take_number (StalTextSpan *text, char mark, double *divisor)
{
  static const char *const marks[] = { ".", ",", "'", "\u2019", NULL };
  gboolean is_fraction = FALSE;
  double digits = 0;

  for (*divisor = 1;;)
    {
      for (gsize n = count_digits (text->start, text->end); n > 0; n--)
        {
          digits = digits * 10 + (*text->start++ - '0');
          *divisor *= is_fraction ? 10 : 1;
        }
      gsize length = MAX (match (*text, marks), match_space (*text));
      gsize following = count_digits (text->start + length, text->end);
      if (is_fraction || following == 0)
        return digits;
      char separator = *text->start;
      is_fraction = (separator == '.' || separator == ',') && (following != 3 || separator == mark);
      /* After a space may come the percentage, "100.0%", and not a group of digits. */
      if (!is_fraction &&
          (following != 3 ||
           (separator == ' ' &&
            memchr (text->start, '%', MIN (stal_span_length (*text), sizeof " 100.0")))))
        return digits;
      text->start += length;
    }
}

gboolean
stal_quantity_parse (StalTextSpan cell, char mark, const char *implied_unit, StalQuantity *quantity)
{
  double divisor;

  skip_spaces (&cell);
  if (stal_span_equals (stal_span_trim (cell), "-"))
    {
      *quantity = (StalQuantity){ 0, 0, STAL_UNIT_COUNT };
      return TRUE;
    }
  if (count_digits (cell.start, cell.end) == 0)
    return FALSE;
  double digits = take_number (&cell, mark, &divisor);
  skip_spaces (&cell);
  StalTextSpan name = { cell.start, cell.start };
  for (; !stal_span_is_empty (cell) && !g_ascii_isdigit (*cell.start) && !match_space (cell);
       name.end++)
    cell.start++;
  if (stal_span_is_empty (name))
    name = (StalTextSpan){ implied_unit, implied_unit + strlen (implied_unit) };
  for (gsize i = 0; i < G_N_ELEMENTS (units); i++)
    if (stal_span_equals (name, units[i].name))
      {
        double value = digits * units[i].factor / divisor;
        if (!(value < (double) STAL_TIME_LIMIT))
          return FALSE;
        /* Zero is shown as "0 s" only when it is exact. */
        *quantity =
            (StalQuantity){ (gint64) (value + 0.5),
                            digits > 0 ? (gint64) (units[i].factor / divisor) : 0, units[i].unit };
        return TRUE;
      }
  return FALSE;
}
