#include "io/json-value.h"

#include "base/units.h"

#include <math.h>

/* The value of the "\uXXXX" at @at, or -1. */
static int
read_code_unit (const char *at, const char *end)
{
  int unit = 0;

  if (end - at < 6 || at[0] != '\\' || at[1] != 'u')
    return -1;
  for (int i = 2; i < 6; i++)
    {
      if (!g_ascii_isxdigit (at[i]))
        return -1;
      unit = unit * 16 + g_ascii_xdigit_value (at[i]);
    }
  return unit;
}

static const char *
append_escape (const char *at, const char *end, GString *out)
{
  static const char letters[] = "\"\\/bfnrt";
  const char *letter = strchr (letters, at[1]);
  int unit = read_code_unit (at, end);

  if (letter)
    {
      g_string_append_c (out, "\"\\/\b\f\n\r\t"[letter - letters]);
      return at + 2;
    }
  if (unit < 0)
    {
      /* Most likely a Windows path that nobody escaped. */
      g_string_append_len (out, at, 2);
      return at + 2;
    }
  int low = read_code_unit (at + 6, end);
  if (unit >> 10 == 0x36 && low >= 0 && low >> 10 == 0x37)
    {
      g_string_append_unichar (out, 0x10000 + ((unit & 0x3ff) << 10) + (low & 0x3ff));
      return at + 12;
    }
  g_string_append_unichar (out, unit >= 0xd800 && unit <= 0xdfff ? 0xfffd : unit);
  return at + 6;
}

void
stal_json_append_text (const StalJsonValue *self, GString *out)
{
  if (!stal_json_is_text (self))
    return;
  for (const char *at = self->text, *end = at + self->length; at < end;)
    {
      const char *escape = self->has_escapes ? memchr (at, '\\', end - at) : NULL;
      g_string_append_len (out, at, (escape ? escape : end) - at);
      at = escape ? append_escape (escape, end, out) : end;
    }
}

static GString *
unescape (const StalJsonValue *self)
{
  GString *text = g_string_sized_new (self->length);

  stal_json_append_text (self, text);
  return text;
}

StalStringId
stal_json_intern (const StalJsonValue *self, StalStringPool *strings)
{
  if (!stal_json_is_text (self))
    return STAL_STRING_EMPTY;
  if (!self->has_escapes)
    return stal_string_pool_add (strings, self->text, self->length);
  g_autoptr (GString) text = unescape (self);
  return stal_string_pool_add (strings, text->str, (gssize) text->len);
}

gboolean
stal_json_equals (const StalJsonValue *self, const char *text)
{
  gsize length = strlen (text);

  if (!self->has_escapes)
    return stal_json_is_text (self) && self->length == length &&
           memcmp (self->text, text, length) == 0;
  g_autoptr (GString) own = unescape (self);
  return own->len == length && memcmp (own->str, text, length) == 0;
}

gboolean
stal_json_get_fixed (const StalJsonValue *self, guint decimals, gint64 *number)
{
  return stal_json_is_text (self) &&
         stal_parse_fixed (self->text, self->text + self->length, decimals, number) ==
             self->text + self->length;
}

gboolean
stal_json_get_double (const StalJsonValue *self, double *number)
{
  char *end;

  if (!stal_json_is_text (self) || self->length == 0)
    return FALSE;
  *number = g_ascii_strtod (self->text, &end);
  return end == self->text + self->length && isfinite (*number);
}
