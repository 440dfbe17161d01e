#include "import/instruments/run-facts.h"

char *
stal_run_dup_system (const char *platform, const char *version)
{
  return g_strstrip (g_strjoin (" ", platform ? platform : "", version, NULL));
}

char *
stal_run_dup_target (const char *name, const char *pid)
{
  return name && *name && pid && *pid ? g_strdup_printf ("%s (%s)", name, pid) : g_strdup (name);
}

char *
stal_run_dup_date (GDateTime *date)
{
  g_autoptr (GDateTime) utc = date ? g_date_time_to_utc (date) : NULL;

  return utc ? g_date_time_format (utc, "%F %T UTC") : NULL;
}
