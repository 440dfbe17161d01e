#include "app/memory-notice.h"

#include "app/compat.h"
#include "app/views/writer.h"
#include "base/i18n.h"
#include "base/memory-guard.h"

#define WATCH_INTERVAL_S 1

static guint watch;

static GtkWindow *
get_window (void)
{
  return gtk_application_get_active_window (GTK_APPLICATION (g_application_get_default ()));
}

/* An export that waits would keep the application running for ever. */
static gboolean
quit_without_windows (gpointer data)
{
  if (!stal_memory_guard_has_waiting_worker ())
    {
      watch = 0;
      return G_SOURCE_REMOVE;
    }
  if (!get_window () && stal_view_writer_is_idle ())
    {
      g_printerr ("%s\n", _ ("Work on a trace was given up for lack of memory."));
      g_application_quit (g_application_get_default ());
    }
  return G_SOURCE_CONTINUE;
}

static void
on_wait (void)
{
  if (watch)
    return;
  watch = g_timeout_add_seconds (WATCH_INTERVAL_S, quit_without_windows, NULL);
  if (get_window ())
    stal_compat_show_message (
        get_window (), _ ("Not Enough Memory"),
        _ ("Work on a trace has paused, because it needs more memory than is free. It goes on "
           "when you close other traces or programs. If that is not enough, quit and record a "
           "shorter trace."));
}

void
stal_memory_notice_install (void)
{
  stal_memory_guard_install ("stalactite");
  stal_memory_guard_let_workers_wait (on_wait);
}
