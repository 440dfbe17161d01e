#include "base/plain-text.h"

#define REPLACEMENT_CHARACTER 0xfffd

char *
stal_text_to_utf8 (const char *bytes, gsize length)
{
  GString *out = g_string_sized_new (length + 8);
  const char *end = bytes + length;

  while (bytes < end)
    {
      const char *valid_end;
      g_utf8_validate_len (bytes, end - bytes, &valid_end);
      g_string_append_len (out, bytes, valid_end - bytes);
      bytes = valid_end;
      if (bytes < end)
        {
          guint8 byte = (guint8) *bytes++;
          g_string_append_unichar (out, byte ? byte : REPLACEMENT_CHARACTER);
        }
    }
  return g_string_free (out, FALSE);
}

static gboolean
is_unprintable (gunichar c)
{
  return c < 0x20 || (c >= 0x7f && c < 0xa0) || (c >= 0x2028 && c <= 0x202e) ||
         (c >= 0x2066 && c <= 0x2069);
}

void
stal_text_append_printable (GString *out, const char *text)
{
  for (; *text; text = g_utf8_next_char (text))
    {
      if (g_ascii_isprint (*text))
        g_string_append_c (out, *text);
      else if (g_ascii_isspace (*text))
        g_string_append_c (out, ' ');
      else
        {
          gunichar c = g_utf8_get_char (text);
          g_string_append_unichar (out, is_unprintable (c) ? REPLACEMENT_CHARACTER : c);
        }
    }
}

char *
stal_text_dup_printable (const char *text)
{
  g_autofree char *valid = stal_text_to_utf8 (text, strlen (text));
  GString *out = g_string_new (NULL);

  stal_text_append_printable (out, valid);
  return g_string_free (out, FALSE);
}

void
stal_text_append_csv (GString *out, const char *text)
{
  g_autofree char *line = stal_text_dup_printable (text);
  char first = line[strspn (line, " ")];
  gboolean quoted = strpbrk (line, ",;\"") != NULL;

  if (quoted)
    g_string_append_c (out, '"');
  if (first && strchr ("=+-@", first))
    g_string_append_c (out, '\'');
  for (const char *c = line; *c; c++)
    {
      if (*c == '"')
        g_string_append_c (out, '"');
      g_string_append_c (out, *c);
    }
  if (quoted)
    g_string_append_c (out, '"');
}

char *
stal_text_dup_shortened (const char *text, glong max_chars)
{
  glong length = g_utf8_strlen (text, -1);

  if (length <= max_chars)
    return g_strdup (text);
  glong tail = (max_chars - 1) / 2;
  const char *head_end = g_utf8_offset_to_pointer (text, max_chars - 1 - tail);
  return g_strdup_printf ("%.*s…%s", (int) (head_end - text), text,
                          g_utf8_offset_to_pointer (text, length - tail));
}
