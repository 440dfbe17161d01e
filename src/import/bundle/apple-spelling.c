#include "import/bundle/apple-spelling.h"

#include "base/array.h"
#include "symbols/demangle.h"

#include <string.h>

/* What an open parenthesis belongs to. Any other value is where a lambda's number goes. */
#define PLAIN G_MAXUINT32
#define BLOCK (G_MAXUINT32 - 1)

static gboolean
skip (const char **at, const char *prefix)
{
  if (strncmp (*at, prefix, strlen (prefix)) != 0)
    return FALSE;
  *at += strlen (prefix);
  return TRUE;
}

static guint64
read_number (const char **at)
{
  char *end;
  guint64 number = g_ascii_strtoull (*at, &end, 10);

  *at = end;
  return number;
}

/* Apple leaves the first lambda without a number, and counts the others from 0. */
static void
move_ordinal (const char **at, GString *text, gsize position)
{
  guint64 ordinal = skip (at, "#") ? read_number (at) : 0;
  char digits[24];

  skip (at, "}");
  if (ordinal < 2)
    return;
  g_snprintf (digits, sizeof digits, "%" G_GUINT64_FORMAT, ordinal - 2);
  g_string_insert (text, (gssize) position, digits);
}

/* "NSObject objcproto1P*" is "NSObject<P>*", and "objc_object objcproto1P*" is "id<P>". */
static void
append_protocol (const char **at, GString *text)
{
  guint64 stated = read_number (at);
  const char *name = *at;
  int length = (int) strnlen (name, MIN (stated, G_MAXINT));

  *at += length;
  if (g_str_has_suffix (text->str, "objc_object") && skip (at, "*"))
    g_string_append (g_string_truncate (text, text->len - strlen ("objc_object")), "id");
  g_string_append_printf (text, "<%.*s>", length, name);
}

static gboolean
respell_parenthesis (const char **at, GString *text, StalIds *open)
{
  if (skip (at, "{lambda("))
    {
      stal_array_push (open, text->len + strlen ("'lambda"));
      g_string_append (text, "'lambda'(");
    }
  else if (**at == '(')
    {
      gboolean block = skip (at, "( block_pointer)");
      stal_array_push (open, block ? BLOCK : PLAIN);
      skip (at, "(");
      g_string_append_c (text, '(');
    }
  else if (open->len > 0 && skip (at, ")"))
    {
      guint32 kind = open->data[--open->len];
      g_string_append (text, kind == BLOCK ? ") block_pointer" : ")");
      if (kind < BLOCK)
        move_ordinal (at, text, kind);
    }
  else
    return FALSE;
  return TRUE;
}

char *
stal_dup_apple_spelling (const char *symbol)
{
  g_auto (StalDemangled) demangled = { 0 };
  g_auto (StalIds) open = { 0 };

  if (!g_str_has_prefix (symbol + strspn (symbol, "_"), "Z") ||
      !stal_demangle (symbol, &demangled) || demangled.module)
    return NULL;
  GString *text = g_string_new (NULL);
  for (const char *at = demangled.name; *at;)
    if (text->len > 0 && text->str[text->len - 1] == '>' && skip (&at, " >"))
      g_string_append_c (text, '>');
    else if (skip (&at, " objcproto"))
      append_protocol (&at, text);
    else if (skip (&at, " [clone "))
      {
        int length = (int) strcspn (at, "]");
        g_string_append_printf (text, " (%.*s)", length, at);
        at += length;
        skip (&at, "]");
      }
    else if (!respell_parenthesis (&at, text, &open))
      g_string_append_c (text, *at++);
  return g_string_free (text, g_str_equal (text->str, demangled.name));
}
