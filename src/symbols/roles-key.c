#include "symbols/roles-key.h"

static gboolean
skip (const char **text, const char *prefix)
{
  if (**text != *prefix || !g_str_has_prefix (*text, prefix))
    return FALSE;
  *text += strlen (prefix);
  return TRUE;
}

static gboolean
strip_suffix (char *text, const char *suffix)
{
  if (!g_str_has_suffix (text, suffix))
    return FALSE;
  text[strlen (text) - strlen (suffix)] = '\0';
  return TRUE;
}

/* Where the package of one of Java's own classes starts, or NULL. */
static const char *
find_java (const char *name)
{
  const char *at = name + strcspn (name, " (<");

  /* A return type may come first. */
  at = *at == ' ' && at[1] != '(' && strchr (at, '(') ? at + 1 : name;
  at += *at == 'L';
  const char *start = at;
  return (skip (&at, "java") || skip (&at, "jdk") || skip (&at, "sun")) &&
                 (*at == '.' || *at == '/')
             ? start
             : NULL;
}

/* `java/lang/Object;::wait(J)V` becomes `java.lang.Object.wait`. */
static void
copy_java (StalRoleKey *self, const char *at)
{
  gsize length = 0;

  for (; *at && !strchr ("( -", *at) && length + 1 < sizeof self->text; at++)
    if (!strchr ("/;:.", *at))
      self->text[length++] = *at;
    else if (length > 0 && self->text[length - 1] != '.')
      self->text[length++] = '.';
  self->text[length] = '\0';
}

/* Leaves out template arguments, ABI tags and inline namespaces. `<T as Trait>::f` is `T::f`. */
static void
copy_scoped (StalRoleKey *self, const char *at)
{
  gsize length = 0;
  int depth = 0;

  for (at += *at == '<'; *at && length + 1 < sizeof self->text;)
    {
      if (skip (&at, "::__1") || skip (&at, "::__cxx11") || skip (&at, "::__ndk1") ||
          skip (&at, "->"))
        continue;
      if (skip (&at, "::<") || skip (&at, "<") || skip (&at, "[") ||
          (depth == 0 && skip (&at, " as ")))
        depth++;
      else if (skip (&at, ">") || skip (&at, "]"))
        depth = MAX (depth - 1, 0);
      else if (depth > 0)
        at++;
      else
        self->text[length++] = *at++;
    }
  self->text[length] = '\0';

  char *hash = g_strrstr (self->text, "::h");
  if (hash && strlen (hash + 3) == 16 && strspn (hash + 3, "0123456789abcdef") == 16)
    *hash = '\0';
}

/* What compilers, linkers and profilers append. */
static void
strip_tails (StalRoleKey *self)
{
  static const char *const copies[] = { "constprop", "isra",     "part", "cold",
                                        "llvm",      "lto_priv", "abi0", "localalias" };

  for (char *at = self->text; (at = strpbrk (at, ".@$[+")); at++)
    {
      gboolean is_symbol = *at == '@' || (*at == '$' && !strchr (self->text, '.'));
      gboolean is_tail = is_symbol || g_str_has_prefix (at, "+0x");

      for (gsize i = 0; *at == '.' && i < G_N_ELEMENTS (copies); i++)
        {
          const char *rest = at + 1;
          is_tail |= skip (&rest, copies[i]) && !g_ascii_isalpha (*rest);
        }
      if (*at == '[' && at > self->text && at[-1] == '_')
        {
          at[-1] = '\0';
          break;
        }
      if (is_tail)
        {
          self->is_reserved |= g_str_has_prefix (at, "@plt") || strstr (at, "@GLIBC");
          *at = '\0';
          break;
        }
    }
  if (!strip_suffix (self->text, "_nocancel"))
    strip_suffix (self->text, "_time64");
  if (!g_str_has_suffix (self->text, "_64"))
    strip_suffix (self->text, "64");
}

void
stal_role_key_init (StalRoleKey *self, const char *name, const char *short_name)
{
  const char *java = find_java (name);
  const char *at = !java && strstr (name, "::") ? short_name : name;
  /* DTrace puts the binary first. */
  const char *tick = strchr (at, '`');

  if (tick)
    at = tick + 1;
  self->is_reserved =
      skip (&at, "DYLD-STUB$$") || skip (&at, "symbol stub for: ") || g_str_has_prefix (at, "__");
  skip (&at, "specialized ");
  while (skip (&at, "__GI_") || skip (&at, "__libc_") || skip (&at, "_"))
    continue;
  if (java)
    copy_java (self, java);
  else if (strstr (at, "::"))
    copy_scoped (self, at);
  else
    g_strlcpy (self->text, at, sizeof self->text);
  strip_tails (self);
}
