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

  return g_strv_contains (names, name) ? g_dpgettext2 (GETTEXT_PACKAGE, "state", name) : name;
}
