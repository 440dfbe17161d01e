#include "view/hotspots/language.h"

/* A trace's language is taken from this many of its functions, evenly spread. */
#define MOST_VOTERS 500
/* A program in another language runs on native code, which may have most of the functions. */
#define LEAST_HOSTED_SHARE 10
#define MOST_READ_BYTES 200

static const struct
{
  StalLanguage language;
  const char *extensions; /* each between spaces */
  const char *marks;      /* a regular expression over a function's name, a space and its binary */
} languages[] = {
  { STAL_LANGUAGE_PYTHON, " py pyx ",
    "\\.py\\b|^py::|^_?Py[A-Z_]|<frozen | (lib)?python[0-9.]*(\\.so.*)?$" },
  { STAL_LANGUAGE_RUBY, " rb ", "\\.rb\\b|\\[c function\\]| (lib)?ruby[-0-9.]*(\\.so.*)?$" },
  { STAL_LANGUAGE_PHP, " php ", "\\.php\\b|^zend_" },
  { STAL_LANGUAGE_JAVASCRIPT, " js mjs cjs jsx ts mts tsx html ",
    "\\.[mc]?js\\b|^(v8|node)::|^(JS|LazyCompile):|^Builtins_|\\bnode:[a-z]| "
    "(lib)?node(\\.so.*)?$" },
  { STAL_LANGUAGE_JVM, " java kt scala clj groovy ",
    "^L?(java|javax|jdk|sun|kotlin|scala)[./]|^L?(org|com|io|net)(/\\w+)+/[A-Z]|^L[\\w/$]+;| "
    "lib(jvm|art)\\." },
  { STAL_LANGUAGE_DOTNET, " cs fs vb ",
    "^(System|Microsoft)\\.[A-Z]|^[\\w.]+![\\w.]+\\.\\w+\\(| libcoreclr\\." },
  { STAL_LANGUAGE_GO, " go ",
    "^(runtime|main|sync|syscall)\\.[\\w(]|\\.\\(\\*\\w|^\\w+\\.(com|org|io)/" },
  { STAL_LANGUAGE_SWIFT, " swift ",
    "^_?swift_|^(specialized|closure #|protocol witness)|\\w\\((\\w+:)+\\)| libswift" },
  { STAL_LANGUAGE_OBJC, " m mm ", "^[-+]\\[" },
  { STAL_LANGUAGE_RUST, " rs ",
    "^<?(core|alloc|hashbrown|tokio)::|^std::(rt|sys|io|fs|sync)::|^<.* as "
    "|^__rust_|\\{\\{closure" },
  { STAL_LANGUAGE_CXX, " cc cpp cxx hh hpp hxx tcc ",
    "^(std|__gnu_cxx)::|^operator |::~|::.*\\)( const)? " },
  { STAL_LANGUAGE_C, " c ", NULL },
};

StalLanguage
stal_path_find_language (const char *path)
{
  const char *dot = strrchr (path, '.');
  g_autofree char *word = g_strdup_printf (" %.8s ", dot ? dot + 1 : "");

  for (gsize i = 0; i < G_N_ELEMENTS (languages); i++)
    if (strstr (languages[i].extensions, word))
      return languages[i].language;
  return STAL_LANGUAGE_UNKNOWN;
}

static gpointer
compile_marks (gpointer data)
{
  static GRegex *marks[G_N_ELEMENTS (languages)];

  for (gsize i = 0; i < G_N_ELEMENTS (languages); i++)
    if (languages[i].marks)
      marks[i] = g_regex_new (languages[i].marks, G_REGEX_RAW, 0, NULL);
  return (gpointer) marks;
}

static StalLanguage
find_language (const StalTrace *trace, StalFunctionId id)
{
  static GOnce once = G_ONCE_INIT;
  GRegex **marks = (GRegex **) g_once (&once, compile_marks, NULL);
  const StalFunction *function = stal_trace_get_function (trace, id);
  const char *binary = stal_trace_get_binary_name (trace, id);
  StalLanguage by_path = stal_path_find_language (function->source_path);
  /* An interpreter is written in C or C++, but runs a program that is not. */
  gboolean may_be_host = by_path & (STAL_LANGUAGE_C | STAL_LANGUAGE_CXX);

  if (by_path != STAL_LANGUAGE_UNKNOWN && !may_be_host)
    return by_path;
  g_autofree char *text =
      g_strdup_printf ("%.*s %.*s", MOST_READ_BYTES, function->name, MOST_READ_BYTES, binary);
  for (gsize i = 0; i < G_N_ELEMENTS (languages); i++)
    if (marks[i] && (!may_be_host || languages[i].language & STAL_LANGUAGES_HOSTED) &&
        g_regex_match (marks[i], text, 0, NULL))
      return languages[i].language;
  return may_be_host ? by_path : stal_path_find_language (binary);
}

StalLanguage
stal_trace_find_language (const StalTrace *trace)
{
  gsize votes[G_N_ELEMENTS (languages)] = { 0 };
  gsize step = trace->functions.len / MOST_VOTERS + 1;
  gsize best = 0;

  for (gsize id = 0; id < trace->functions.len; id += step)
    {
      StalLanguage language = find_language (trace, (StalFunctionId) id);
      /* The C library and the kernel are under programs of every language. */
      if (language & (STAL_LANGUAGE_C | STAL_LANGUAGE_CXX | STAL_LANGUAGE_OBJC) &&
          trace->functions.data[id].category == STAL_CATEGORY_SYSTEM)
        continue;
      for (gsize i = 0; i < G_N_ELEMENTS (languages); i++)
        if (languages[i].language == language)
          votes[i] += language & STAL_LANGUAGES_HOSTED ? LEAST_HOSTED_SHARE : 1;
    }
  for (gsize i = 1; i < G_N_ELEMENTS (languages); i++)
    best = votes[i] > votes[best] ? i : best;
  return votes[best] > 0 ? languages[best].language : STAL_LANGUAGE_UNKNOWN;
}

StalLanguage
stal_hotspot_find_language (const StalHotspot *self, const StalTrace *trace)
{
  StalLanguage language =
      self->n_lines > 0 ? stal_path_find_language (trace->lines.data[self->lines[0].line].path)
                        : STAL_LANGUAGE_UNKNOWN;

  if (language == STAL_LANGUAGE_UNKNOWN && self->kind != STAL_CULPRIT_UNKNOWN)
    language = find_language (trace, self->function);
  return language == STAL_LANGUAGE_UNKNOWN ? stal_trace_find_language (trace) : language;
}
