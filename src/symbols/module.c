#include "symbols/module.h"

static gsize
span_identifier (const char *text)
{
  gsize length = 0;

  if (g_ascii_isdigit (*text))
    return 0;
  while (g_ascii_isalnum (text[length]) || text[length] == '_' || (guchar) text[length] >= 0x80)
    length++;
  return length;
}

/* Whether the first @length bytes of @text are one of the @words, which have spaces around them. */
static gboolean
is_among (const char *text, gsize length, const char *words)
{
  for (const char *at = words; at[1]; at = strchr (at + 1, ' '))
    if (strncmp (at + 1, text, length) == 0 && strcspn (at + 1, " ") == length)
      return TRUE;
  return FALSE;
}

/* The path component after the last @folder. */
static const char *
find_below (const char *path, const char *folder)
{
  const char *found = g_strrstr (path, folder);

  return found ? found + strlen (folder) : NULL;
}

/* In `<T as Trait>::f` the crate is the type's, or the trait's if the type has none. */
char *
stal_module_dup_crate (const char *name)
{
  int depth = 0;
  gssize outer = (gssize) strspn (name, "<");

  for (const char *at = name; *at;)
    {
      gsize length = span_identifier (at);
      if (length > 0 && depth <= outer && (at == name || at[-1] != ':') &&
          g_str_has_prefix (at + length, "::"))
        return g_strndup (at, length);
      if (*at == '<' || *at == '[' || *at == '(')
        depth++;
      else if ((*at == '>' && (at == name || at[-1] != '-')) || *at == ']' || *at == ')')
        depth--;
      if (depth <= 0)
        break;
      if (depth < outer && *at == '>')
        outer = depth;
      at += MAX (length, 1);
    }
  return NULL;
}

char *
stal_module_dup_go_package (const char *name)
{
  const char *end = name + strcspn (name, "([ :");
  const char *last = end;

  while (last > name && last[-1] != '/')
    last--;
  const char *dot = memchr (last, '.', end - last);
  if (!dot || dot == last || !dot[1])
    return NULL;
  /* C, linked into a Go program, has dots in the names of a compiler's copies. */
  if (last == name &&
      is_among (dot + 1, strcspn (dot + 1, "."), " cold constprop isra llvm lto_priv part abi0 "))
    return NULL;
  /* A dot in the last component is written as %2e. */
  return g_uri_unescape_segment (name, dot, NULL);
}

char *
stal_module_dup_java_package (const char *name, const char **class_name)
{
  const char *start = name + strcspn (name, " (");

  /* A return type may come first. */
  start = *start == ' ' && strchr (start, '(') ? start + 1 : name;
  gboolean is_descriptor =
      start[0] == 'L' && g_ascii_islower (start[1]) && start[span_identifier (start)] == '/';
  start += is_descriptor;

  char separator = start[span_identifier (start)];
  const char *at = start;
  guint n_parts = 0;
  if (separator != '.' && separator != '/')
    return NULL;
  for (; g_ascii_islower (*at) && at[span_identifier (at)] == separator; n_parts++)
    at += span_identifier (at) + 1;
  /* A class that is made at run time ends in a number, as in `LambdaForm$MH/0x7f81.invoke`. */
  const char *after = at + strcspn (at, "/(");
  gboolean is_path = *after == '/' && !g_ascii_isdigit (after[1]);
  guint min_parts = is_among (start, span_identifier (start), " kotlin scala ") ? 1 : 2;
  if (is_descriptor
          ? !strpbrk (at, ";:")
          : n_parts < min_parts || !g_ascii_isupper (*at) || !strpbrk (at, ".:") || is_path)
    return NULL;
  *class_name = at;
  return g_strdelimit (g_strndup (start, at - 1 - start), "/", '.');
}

/* Only a name with its whole signature starts with the module. In the short form, which is what
 * Instruments shows, `A.B.f()` starts with a type. */
static char *
dup_swift_qualifier (const char *name)
{
  const char *extension = strstr (name, "(extension in ");

  if (strstr (name, "::") || (!strstr (name, " -> ") && !strstr (name, "etter : ")) ||
      strstr (name, "thunk for @") || strstr (name, "thunk helper"))
    return NULL;
  if (extension)
    {
      extension += strlen ("(extension in ");
      return span_identifier (extension) ? g_strndup (extension, span_identifier (extension))
                                         : NULL;
    }
  const char *start = find_below (name, " in ");
  if (!start)
    start = find_below (name, "> of ");
  for (const char *at = start ? start : name; *at && *at != '(' && *at != '<'; at++)
    {
      gsize length = span_identifier (at);
      if (length > 0 && at[length] == '.')
        return g_strndup (at, length);
      at += MAX (length, 1) - 1;
    }
  return NULL;
}

char *
stal_module_dup_swift (const char *name, const char *source_path)
{
  if (!g_str_has_suffix (source_path, ".swift"))
    return dup_swift_qualifier (name);

  const char *package = find_below (source_path, "/checkouts/");
  const char *folder = find_below (package ? package : source_path, "/Sources/");
  if (!folder && g_str_has_prefix (source_path, "Sources/"))
    folder = source_path + strlen ("Sources/");
  char *qualifier = dup_swift_qualifier (name);
  if (qualifier)
    return qualifier;
  if (!folder || !strchr (folder, '/'))
    folder = package;
  return folder && *folder != '/' && strchr (folder, '/')
             ? g_strndup (folder, strcspn (folder, "/"))
             : NULL;
}

static gboolean
is_script (const char *path)
{
  const char *dot = strrchr (path, '.');

  return g_str_has_prefix (path, "node:") ||
         (dot && is_among (dot + 1, strcspn (dot + 1, "?#"), " js mjs cjs jsx ts mts tsx "));
}

char *
stal_module_dup_script_path (const char *name, const char *source_path)
{
  if (is_script (source_path))
    return g_strdup (source_path);

  gsize tag = span_identifier (name);
  const char *space = name[tag] == ':' ? strrchr (name, ' ') : NULL;
  if (!space || !is_among (name, tag, " JS LazyCompile Function InterpretedFunction Script Eval "))
    return NULL;
  g_autofree char *path = g_strdup (space + 1);
  /* The line and the column. */
  for (char *at = path + strlen (path); at > path && at[-1] != '/'; at--)
    if (at[-1] == ':')
      {
        if (!g_ascii_isdigit (*at))
          break;
        at[-1] = '\0';
      }
  return is_script (path) ? g_steal_pointer (&path) : NULL;
}

const char *
stal_find_path_in_name (const char *name)
{
  const char *dash = g_strrstr (name, " - ");
  const char *colon = g_str_has_prefix (name, "py::") ? strchr (name + strlen ("py::"), ':') : NULL;

  if (colon)
    return colon + 1;
  return dash && (strstr (dash, ".rb") || strstr (dash, "<internal:")) ? dash + strlen (" - ")
                                                                       : NULL;
}

char *
stal_module_dup_script (const char *path)
{
  const char *start = g_str_has_prefix (path, "node:") ? path : find_below (path, "node_modules/");

  if (!start || *start == '/')
    return g_path_get_basename (path);
  gsize length = strcspn (start, "/");
  if (*start == '@' && start[length])
    length += 1 + strcspn (start + length + 1, "/");
  return g_strndup (start, length);
}

const char *
stal_skip_thunk_words (const char *name)
{
  static const char *const phrases[] = { "non-virtual thunk to ", "virtual thunk to ",
                                         "covariant return thunk to ",
                                         "invocation function for block in " };

  for (gsize i = 0; i < G_N_ELEMENTS (phrases); i++)
    if (g_str_has_prefix (name, phrases[i]))
      return name + strlen (phrases[i]);
  return name;
}

char *
stal_module_dup_scope (const char *name, const char *short_name, StalScopeKind *kind)
{
  const char *start = stal_skip_thunk_words (short_name);
  gsize length = span_identifier (start);

  *kind = STAL_SCOPE_NAMESPACE;
  if (*name == '<')
    return stal_module_dup_crate (name);
  if (length == 0 || !g_str_has_prefix (start + length, "::"))
    return NULL;

  const char *member = start + length + 2;
  /* A lambda's scope is the function around it. */
  if (*member == '{' || *member == '$' || *member == '\'' || g_str_has_prefix (member, "<lambda"))
    return NULL;
  gboolean is_nested = strstr (member, "::") != NULL;
  g_autofree char *local = g_strdup_printf ("%.*s(", (int) length, start);
  if (g_str_has_prefix (name, local))
    return NULL;
  if (!is_nested &&
      (*member == '~' || g_str_has_suffix (name, " const") || g_str_equal (member, "operator()") ||
       (span_identifier (member) == length && strncmp (member, start, length) == 0)))
    *kind = STAL_SCOPE_CLASS;
  else if (!is_nested && g_ascii_isupper (*start))
    *kind = STAL_SCOPE_UNKNOWN;
  return g_strndup (start, length);
}

/* Java's classes have no paths that would tell a dependency, so the common ones go by name. */
static gboolean
is_common_java_library (const char *package)
{
  static const char *const roots[] = {
    "ch.qos.logback",
    "com.fasterxml",
    "com.google.common",
    "com.google.gson",
    "com.google.protobuf",
    "com.mysql",
    "com.sun",
    "com.zaxxer.hikari",
    "io.grpc",
    "io.netty",
    "io.reactivex",
    "io.undertow",
    "io.vertx",
    "jakarta",
    "okhttp3",
    "org.apache.catalina",
    "org.apache.commons",
    "org.apache.coyote",
    "org.apache.http",
    "org.apache.logging",
    "org.apache.tomcat",
    "org.eclipse.jetty",
    "org.hibernate",
    "org.junit",
    "org.postgresql",
    "org.slf4j",
    "org.springframework",
    "reactor.core",
    "reactor.netty",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (roots); i++)
    if (g_str_has_prefix (package, roots[i]) && strchr (".", package[strlen (roots[i])]))
      return TRUE;
  return FALSE;
}

gboolean
stal_module_is_standard (const char *module, StalLanguage language)
{
  switch (language)
    {
    case STAL_LANGUAGE_GO:
      return is_among (
          module, strcspn (module, "/"),
          " archive bufio bytes cmp compress container context crypto database debug embed "
          "encoding "
          "errors expvar flag fmt go hash html image index internal io iter log maps math mime net "
          "os "
          "path plugin reflect regexp runtime slices sort strconv strings structs sync syscall "
          "testing text time unicode unique vendor weak ");
    case STAL_LANGUAGE_JAVA:
      return is_common_java_library (module) ||
             is_among (module, strcspn (module, "."),
                       " java javax jdk sun kotlin kotlinx scala android androidx dalvik libcore ");
    case STAL_LANGUAGE_JAVASCRIPT:
      return g_str_has_prefix (module, "node:");
    case STAL_LANGUAGE_NATIVE:
    default:
      return is_among (
          module, strlen (module),
          " std __gnu_cxx __cxxabiv1 core alloc collections compiler_builtins hashbrown "
          "panic_unwind "
          "Swift _Concurrency _StringProcessing Dispatch Foundation FoundationEssentials ");
    }
}

/* py-spy leaves out the folders above a package. Modules whose names programs often take for their
 * own files, such as `test` or `profile`, are not listed. */
static gboolean
is_short_standard_python (const char *path)
{
  return g_str_has_suffix (path, ".py") &&
         is_among (path, strcspn (path, "./"),
                   " _collections_abc _pydecimal _strptime _weakrefset abc argparse ast asyncio "
                   "base64 bisect bz2 codecs collections concurrent configparser contextlib copy "
                   "copyreg csv ctypes dataclasses datetime decimal difflib email encodings enum "
                   "fnmatch fractions functools genericpath glob gzip hashlib heapq hmac html http "
                   "importlib inspect ipaddress json linecache logging lzma multiprocessing os "
                   "pathlib pickle posixpath pprint queue random re runpy selectors shutil socket "
                   "socketserver sqlite3 sre_compile sre_parse ssl statistics string subprocess "
                   "tarfile tempfile textwrap threading tokenize traceback typing unittest urllib "
                   "uuid warnings weakref xml zipfile ");
}

gboolean
stal_module_is_dependency_path (const char *source_path)
{
  /* Each starts at a component of the path. */
  static const char *const starts[] = {
    /* Swift, C and C++. */
    ".build/checkouts/", "SourcePackages/checkouts/", "usr/include/", "usr/local/include/",
    "include/c++/", "lib/gcc/", "lib/clang/", "Developer/SDKs/", "CommandLineTools/SDKs/",
    "XcodeDefault.xctoolchain/",
    /* Rust. */
    ".cargo/registry/", ".cargo/git/", "cargo/registry/", "rustc/", "rust/deps/", "lib/rustlib/",
    /* Python. */
    "site-packages/", "dist-packages/", "lib/python2.", "lib/python3.", "lib64/python3.",
    "<frozen ",
    /* Ruby. */
    "lib/ruby/", "lib/gems/", ".gem/", ".rvm/gems/", "bundle/gems/", "<internal:",
    /* Go, JavaScript and others. */
    "pkg/mod/", "node_modules/", "vendor/"
  };
  g_autofree char *path = g_strdelimit (g_strdup (source_path), "\\", '/');

  for (gsize i = 0; i < G_N_ELEMENTS (starts); i++)
    for (const char *at = strstr (path, starts[i]); at; at = strstr (at + 1, starts[i]))
      if (at == path || at[-1] == '/')
        return TRUE;
  /* With -trimpath, Go keeps only a module's name and version. */
  return is_short_standard_python (path) || g_pattern_match_simple ("*@v*.*/*.go", path);
}
