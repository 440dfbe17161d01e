#include "import/pprof/labels.h"

/* Any number of samples can share one text, so a long one is not read as a number. */
#define MAX_DIGITS 32

enum
{
  LABEL_KEY = 1,
  LABEL_TEXT,
  LABEL_NUMBER
};

/* Whether @key is @stem, alone or followed by "id" or "name" after any one separator. */
static gboolean
is_about (const char *key, const char *stem)
{
  if (g_ascii_strncasecmp (key, stem, strlen (stem)) != 0)
    return FALSE;
  key += strlen (stem);
  key += *key && strchr (" _.-", *key);
  return !*key || g_ascii_strcasecmp (key, "id") == 0 || g_ascii_strcasecmp (key, "name") == 0;
}

void
stal_pprof_read_label (StalPprofMessage *message, StalByteReader label, StalPprofOwner *owner)
{
  guint64 values[LABEL_NUMBER + 1];
  StalPprofIdentity *identity;

  stal_pprof_read_numbers (message, label, values, G_N_ELEMENTS (values));
  const char *key = stal_pprof_get_text (message, values[LABEL_KEY]);
  if (g_str_equal (key, "tid") || is_about (key, "thread"))
    identity = &owner->thread;
  else if (g_str_equal (key, "pid") || is_about (key, "process"))
    identity = &owner->process;
  else
    return;

  const char *text = stal_pprof_get_text (message, values[LABEL_TEXT]);
  guint64 number = values[LABEL_NUMBER];
  if (*text && !(g_ascii_isdigit (*text) && strnlen (text, MAX_DIGITS) < MAX_DIGITS &&
                 g_ascii_string_to_unsigned (text, 10, 0, G_MAXINT64, &number, NULL)))
    identity->name = stal_pprof_get_string (message, values[LABEL_TEXT]);
  else if (number > 0 && number <= G_MAXINT64)
    identity->number = (gint64) number;
}

/* Those that have only a name are told apart by a negative number. */
static gint64
get_number (StalPprofIdentity identity)
{
  return identity.number == STAL_NO_NUMBER && identity.name != STAL_STRING_EMPTY
             ? -2 - (gint64) identity.name
             : identity.number;
}

StalThreadId
stal_pprof_intern_thread (StalBuilder *builder, const StalPprofOwner *owner)
{
  StalProcessId process = stal_builder_intern_process (builder, get_number (owner->process));
  StalThreadId thread = stal_builder_intern_thread (builder, process, get_number (owner->thread));

  if (owner->process.name != STAL_STRING_EMPTY)
    stal_builder_set_process_name (builder, process, owner->process.name);
  if (owner->thread.name != STAL_STRING_EMPTY)
    stal_builder_set_thread_name (builder, thread, owner->thread.name);
  return thread;
}
