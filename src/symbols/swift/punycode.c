#include "symbols/swift/punycode.h"

enum
{
  BASE = 36,
  T_MIN = 1,
  T_MAX = 26,
  SKEW = 38,
  DAMP = 700,
  FIRST_BIAS = 72,
  FIRST_POINT = 128
};

/* ASCII that a symbol cannot hold, such as a space, is moved up to the surrogates. */
#define ESCAPED_ASCII 0xd800
#define LAST_POINT 0x10ffff

static guint64
adapt_bias (guint64 delta, guint n_points, gboolean first)
{
  guint64 bias = 0;

  delta /= first ? DAMP : 2;
  delta += delta / n_points;
  for (; delta > (BASE - T_MIN) * T_MAX / 2; bias += BASE)
    delta /= BASE - T_MIN;
  return bias + (BASE - T_MIN + 1) * delta / (delta + SKEW);
}

static gboolean
read_delta (const char **at, const char *end, guint64 bias, guint64 *delta)
{
  guint64 weight = 1;

  for (guint64 k = BASE; *at < end && weight < G_MAXUINT32; k += BASE)
    {
      char c = *(*at)++;
      if (!g_ascii_islower (c) && (c < 'A' || c > 'J'))
        return FALSE;
      guint64 digit = (guint64) (g_ascii_islower (c) ? c - 'a' : c - 'A' + 26);
      guint64 threshold = k <= bias ? T_MIN : MIN (k - bias, T_MAX);
      *delta += digit * weight;
      if (digit < threshold)
        return TRUE;
      weight *= BASE - threshold;
    }
  return FALSE;
}

gboolean
stal_swift_punycode_decode (const char *encoded, gsize length, GString *text)
{
  g_autoptr (GArray) points = g_array_new (FALSE, FALSE, sizeof (gunichar));
  const char *delimiter = g_strrstr_len (encoded, (gssize) length, "_");
  const char *at = encoded;
  guint64 point = FIRST_POINT, bias = FIRST_BIAS, place = 0;

  for (; delimiter && at < delimiter; at++)
    g_array_append_vals (points, &(gunichar){ (guchar) *at }, 1);
  for (at += delimiter != NULL; at < encoded + length; place++)
    {
      guint64 delta = 0;
      if (!read_delta (&at, encoded + length, bias, &delta))
        return FALSE;
      bias = adapt_bias (delta, points->len + 1, place == 0);
      point += (place + delta) / (points->len + 1);
      place = (place + delta) % (points->len + 1);
      gunichar c = (gunichar) (point >= ESCAPED_ASCII && point < ESCAPED_ASCII + FIRST_POINT
                                   ? point - ESCAPED_ASCII
                                   : point);
      if (point > LAST_POINT || !g_unichar_validate (c) || g_unichar_iscntrl (c))
        return FALSE;
      g_array_insert_val (points, (guint) place, c);
    }
  for (guint i = 0; i < points->len; i++)
    g_string_append_unichar (text, g_array_index (points, gunichar, i));
  return TRUE;
}
