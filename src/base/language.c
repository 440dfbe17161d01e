#include "base/language.h"

#include "base/i18n.h"

#include <locale.h>

static gboolean
has_catalogue (const char *folder)
{
  for (const char *const *language = g_get_language_names (); *language; language++)
    {
      g_autofree char *path =
          g_build_filename (folder, *language, "LC_MESSAGES", GETTEXT_PACKAGE ".mo", NULL);
      if (g_file_test (path, G_FILE_TEST_EXISTS))
        return TRUE;
    }
  return FALSE;
}

static char *
find_catalogues (void)
{
  /* In the build folder, and in an installation that may have been moved. */
  static const char *const places[] = { "../../po", "../share/locale" };
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);

  for (gsize i = 0; program && i < G_N_ELEMENTS (places); i++)
    {
      g_autofree char *folder = g_path_get_dirname (program);
      g_autofree char *place = g_canonicalize_filename (places[i], folder);
      if (has_catalogue (place))
        return g_steal_pointer (&place);
    }
  return g_strdup (STAL_LOCALEDIR);
}

void
stal_language_init (void)
{
  setlocale (LC_ALL, "");
  g_autofree char *folder = find_catalogues ();
  bindtextdomain (GETTEXT_PACKAGE, folder);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
  textdomain (GETTEXT_PACKAGE);
}
