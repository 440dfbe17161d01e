/* Identifiers, and the names of declarations that are made of them. */
#include "symbols/swift/grammar.h"
#include "symbols/swift/punycode.h"

#define MAX_IDENTIFIER_LENGTH 8192

static void
collect_words (StalSwiftParser *self, const char *text, gsize length)
{
  const char *start = NULL;

  for (const char *at = text, *end = text + length; at <= end; at++)
    {
      gboolean gap = at == end || *at == '_';
      if (start && (gap || (g_ascii_isupper (*at) && !g_ascii_isupper (at[-1]))))
        {
          if (at - start >= 2 && self->n_words < STAL_SWIFT_MAX_WORDS)
            {
              self->words[self->n_words].start = start;
              self->words[self->n_words++].length = (gsize) (at - start);
            }
          start = NULL;
        }
      if (!start && !gap && !g_ascii_isdigit (*at))
        start = at;
    }
}

static void
read_literal (StalSwiftParser *self, gboolean punycode, GString *text)
{
  gsize length = stal_swift_read_natural (self);

  if (punycode)
    stal_swift_accept (self, "_");
  self->failed |= length == 0 || strnlen (self->at, length) < length;
  if (self->failed)
    return;
  if (punycode)
    self->failed |= !stal_swift_punycode_decode (self->at, length, text);
  else
    {
      g_string_append_len (text, self->at, (gssize) length);
      collect_words (self, self->at, length);
    }
  self->at += length;
}

static void
read_with_words (StalSwiftParser *self, GString *text)
{
  for (gboolean last = FALSE; !last && !self->failed;)
    {
      while (!last && g_ascii_isalpha (*self->at))
        {
          guint word = (guint) (g_ascii_tolower (*self->at) - 'a');
          last = g_ascii_isupper (*self->at);
          self->at++;
          self->failed |= word >= self->n_words || text->len > MAX_IDENTIFIER_LENGTH;
          if (self->failed)
            return;
          g_string_append_len (text, self->words[word].start, (gssize) self->words[word].length);
        }
      if (stal_swift_accept (self, "0"))
        return;
      read_literal (self, FALSE, text);
    }
}

static const StalSwiftNode *
read_text (StalSwiftParser *self)
{
  g_autoptr (GString) text = g_string_new (NULL);

  if (stal_swift_accept (self, "00"))
    read_literal (self, TRUE, text);
  else if (stal_swift_accept (self, "0"))
    read_with_words (self, text);
  else
    read_literal (self, FALSE, text);
  self->failed |= text->len == 0;
  return stal_swift_remember (self,
                              stal_swift_printf (self, STAL_SWIFT_IDENTIFIER, "%s", text->str));
}

static const StalSwiftNode *
pop_operator (StalSwiftParser *self, const char *fixity)
{
  static const char letters[] = "acdeglmnopqrstxz", signs[] = "&@/=><*!|+?%-~^.";
  g_autofree char *text = g_strdup (stal_swift_pop (self, STAL_SWIFT_IDENTIFIER)->form);

  for (char *at = text; *at; at++)
    {
      const char *letter = strchr (letters, *at);
      if (letter)
        *at = signs[letter - letters];
      else if ((guchar) *at < 0x80)
        return stal_swift_fail (self);
    }
  return stal_swift_printf (self, STAL_SWIFT_NAME, "%s %s", text, fixity);
}

static const StalSwiftNode *
read_discriminated (StalSwiftParser *self)
{
  if (stal_swift_accept (self, "l"))
    return STAL_SWIFT_NODE (self, STAL_SWIFT_FILE, "",
                            stal_swift_pop (self, STAL_SWIFT_IDENTIFIER));
  if (stal_swift_accept (self, "L"))
    {
      stal_swift_pop (self, STAL_SWIFT_IDENTIFIER);
      return STAL_SWIFT_NODE (self, STAL_SWIFT_NAME, "%0",
                              stal_swift_pop (self, STAL_SWIFT_DECLARED_NAME));
    }

  const StalSwiftNode *name = stal_swift_pop (self, STAL_SWIFT_DECLARED_NAME);
  char related = stal_swift_accept_any (self, "abcdefghijABCDEFGHIJ");
  if (related)
    return STAL_SWIFT_NODE (self, STAL_SWIFT_NAME, "related decl '%1' for %0", name,
                            stal_swift_printf (self, STAL_SWIFT_TEXT, "%c", related));
  guint number = stal_swift_read_index (self) + 1;
  return STAL_SWIFT_NODE (self, STAL_SWIFT_LOCAL_NAME, "%0 #%1", name,
                          stal_swift_printf (self, STAL_SWIFT_TEXT, "%u", number));
}

const StalSwiftNode *
stal_swift_read_identifier (StalSwiftParser *self)
{
  static const char *const fixities[] = { "oi infix", "op prefix", "oP postfix", NULL };

  if (g_ascii_isdigit (*self->at))
    return read_text (self);
  if (stal_swift_accept (self, "L"))
    return read_discriminated (self);

  const char *fixity = stal_swift_accept_entry (self, fixities);
  return fixity ? pop_operator (self, fixity) : NULL;
}
