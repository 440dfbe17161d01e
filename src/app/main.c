#include "app/application.h"
#include "base/i18n.h"

#include <locale.h>

int
main (int argc, char **argv)
{
  setlocale (LC_ALL, "");
  bindtextdomain (GETTEXT_PACKAGE, STAL_LOCALEDIR);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
  textdomain (GETTEXT_PACKAGE);
  g_set_application_name ("Stalactite");

  g_autoptr (GApplication) application = stal_application_new ();
  return g_application_run (application, argc, argv);
}
