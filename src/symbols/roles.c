#include "symbols/roles.h"

#include "base/int-map.h"
#include "symbols/roles-table.h"

/* One spelling for the many that profilers and linkers give a function. */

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

/* The table is held as a trie, in which most names fail after a few bytes. An edge with a byte
 * leads to a node, and one of these to a group. */
enum
{
  EDGE_NAME = 256,
  EDGE_PREFIX,
  N_EDGES
};
enum
{
  ROOT_USER,
  ROOT_KERNEL,
  N_ROOTS
};

static guint64
get_edge (guint32 node, guint label)
{
  return (guint64) node * N_EDGES + label;
}

static void
add_name (StalIntMap *trie, guint32 *n_nodes, const char *name, guint32 group)
{
  guint32 node = stal_role_groups[group].scope >= STAL_KNOWN_IN_KERNEL ? ROOT_KERNEL : ROOT_USER;

  for (; *name && !g_str_equal (name, "*"); name++)
    {
      guint64 edge = get_edge (node, (guchar) *name);
      node = stal_int_map_get (trie, edge);
      if (node == STAL_NONE)
        {
          node = (*n_nodes)++;
          stal_int_map_set (trie, edge, node);
        }
    }
  stal_int_map_set (trie, get_edge (node, *name ? EDGE_PREFIX : EDGE_NAME), group);
}

static const StalIntMap *
get_trie (void)
{
  static StalIntMap trie;
  static gsize is_built;

  if (g_once_init_enter (&is_built))
    {
      guint32 n_nodes = N_ROOTS;
      for (guint32 group = 0; group < stal_n_role_groups; group++)
        for (const char *const *name = stal_role_groups[group].names; *name; name++)
          add_name (&trie, &n_nodes, *name, group);
      g_once_init_leave (&is_built, TRUE);
    }
  return &trie;
}

/* The group of the longest match, or NULL. */
static const StalRoleGroup *
find_group (guint32 node, const char *key)
{
  const StalIntMap *trie = get_trie ();
  const StalRoleGroup *longest = NULL;

  for (; node != STAL_NONE; key++)
    {
      guint32 group = *key ? STAL_NONE : stal_int_map_get (trie, get_edge (node, EDGE_NAME));
      if (group == STAL_NONE)
        group = stal_int_map_get (trie, get_edge (node, EDGE_PREFIX));
      if (group != STAL_NONE)
        longest = &stal_role_groups[group];
      node = *key ? stal_int_map_get (trie, get_edge (node, (guchar) *key)) : STAL_NONE;
    }
  return longest;
}

/* The system call that a kernel function serves, or NULL. */
static const char *
find_system_call (const char *key)
{
  static const char *const prefixes[] = {
    "sys_",       "SyS_",    "SYSC_",   "ksys_",       "x64_sys_",         "ia32_sys_",
    "arm64_sys_", "se_sys_", "do_sys_", "compat_sys_", "ia32_compat_sys_", "arm64_compat_sys_"
  };

  for (gsize i = 0; i < G_N_ELEMENTS (prefixes); i++)
    if (g_str_has_prefix (key, prefixes[i]))
      return key + strlen (prefixes[i]);
  return NULL;
}

static StalKnownFunction
describe_group (const StalRoleGroup *group)
{
  static const StalWaitKind usual[STAL_N_ROLES] = {
    [STAL_ROLE_COLLECTOR] = STAL_WAIT_COLLECTOR,
    [STAL_ROLE_LOCK] = STAL_WAIT_LOCK,
    [STAL_ROLE_RECEIVE] = STAL_WAIT_CHANNEL,
    [STAL_ROLE_WAIT] = STAL_WAIT_CONDITION,
    [STAL_ROLE_IO] = STAL_WAIT_IO,
    [STAL_ROLE_PAGE_FAULT] = STAL_WAIT_IO,
  };

  return (StalKnownFunction){ group->role,
                              group->waits_for ? group->waits_for : usual[group->role] };
}

static StalKnownFunction
find_kernel_role (const char *key)
{
  const StalRoleGroup *group = find_group (ROOT_KERNEL, key);
  const char *call = find_system_call (key);

  if (group)
    return describe_group (group);
  if (!call)
    return (StalKnownFunction){ STAL_ROLE_KERNEL };
  group = find_group (ROOT_USER, call);
  return group && (group->role == STAL_ROLE_IO || group->role == STAL_ROLE_WAIT ||
                   group->role == STAL_ROLE_FUTEX)
             ? describe_group (group)
             : (StalKnownFunction){ STAL_ROLE_SYSCALL };
}

StalKnownFunction
stal_find_role (const char *name, const char *short_name, StalOrigin origin)
{
  StalRoleKey key;

  if (origin == STAL_ORIGIN_SCRIPT)
    return (StalKnownFunction){ STAL_ROLE_NONE };
  stal_role_key_init (&key, name, short_name);
  if (origin == STAL_ORIGIN_KERNEL)
    return find_kernel_role (key.text);

  const StalRoleGroup *group = find_group (ROOT_USER, key.text);
  if (!group ||
      (group->scope == STAL_KNOWN_IN_SYSTEM && origin == STAL_ORIGIN_PROGRAM && !key.is_reserved))
    return (StalKnownFunction){ STAL_ROLE_NONE };
  return describe_group (group);
}

gboolean
stal_is_kernel_entry (const char *name)
{
  StalRoleKey key;

  stal_role_key_init (&key, name, name);
  const StalRoleGroup *group = find_group (ROOT_KERNEL, key.text);
  return group && group->scope == STAL_KNOWN_AS_KERNEL;
}
