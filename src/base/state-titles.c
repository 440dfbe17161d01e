#include "base/state-titles.h"

#include "base/i18n.h"

const char *
stal_state_get_title (const char *name)
{
  static const char *const names[] = {
    NC_ ("state", "Blocked"),         NC_ ("state", "Continuation"), NC_ ("state", "Creating"),
    NC_ ("state", "Enqueued"),        NC_ ("state", "Preempted"),    NC_ ("state", "Runnable"),
    NC_ ("state", "Running"),         NC_ ("state", "Suspended"),    NC_ ("state", "Syscall"),
    NC_ ("state", "Uninterruptible"), NC_ ("state", "Waiting"),      NULL,
  };

  /* Translators: what a task waits for. */
  static const char *const waits[][2] = {
    { "lock", NC_ ("state", "Lock") },           { "channel", NC_ ("state", "Channel") },
    { "condition", NC_ ("state", "Condition") }, { "task", NC_ ("state", "Another Task") },
    { "sleep", NC_ ("state", "Sleep") },         { "network", NC_ ("state", "Network") },
    { "io", NC_ ("state", "File I/O") },         { "collector", NC_ ("state", "Collector") },
    { "idle", NC_ ("state", "Idle") },           { "other", NC_ ("state", "Other Waits") },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (waits); i++)
    if (g_str_equal (name, waits[i][0]))
      return g_dpgettext2 (GETTEXT_PACKAGE, "state", waits[i][1]);
  return g_strv_contains (names, name) ? g_dpgettext2 (GETTEXT_PACKAGE, "state", name) : name;
}
