/* Preloaded into the window for a walk. It keeps random input from leaving the program, keeps the
 * program running without a window, and answers harness.py over D-Bus. */
#include "interpose.h"

#include <adwaita.h>

/* Long enough for the frame that a step caused to be drawn. */
#define SETTLE_MS 20

static const char description[] =
    "<node><interface name='test.Harness'>"
    "<method name='Settle'><arg type='u' direction='out'/></method>"
    "<method name='CloseOthers'/><method name='CloseAll'/><method name='Release'/>"
    "<method name='MeasureHeap'><arg type='t' direction='out'/></method>"
    "</interface></node>";

/* A file chooser could write anywhere, so the user cancels each at once. */
static void
cancel_dialog (gpointer dialog)
{
  g_signal_emit_by_name (dialog, "response", GTK_RESPONSE_CANCEL);
}

void
gtk_native_dialog_show (GtkNativeDialog *self)
{
  g_idle_add_once (cancel_dialog, self);
}

/* It links to the web. */
void
adw_show_about_window (GtkWindow *parent, const char *first_property_name, ...)
{
}

void
g_app_info_launch_default_for_uri_async (const char *uri, GAppLaunchContext *context,
                                         GCancellable *cancellable, GAsyncReadyCallback callback,
                                         gpointer user_data)
{
  g_error ("The window tried to open %s", uri);
}

/* GTK 4.8 loses one of these whenever it trims the list of recent files. A suppression would need
 * the slow unwinder, since GLib has no frame pointers. */
GDateTime *
g_date_time_new_now_utc (void)
{
  void (*ignore) (const void *object) = dlsym (RTLD_DEFAULT, "__lsan_ignore_object");
  GDateTime *now = REAL (g_date_time_new_now_utc) ();

  if (ignore)
    ignore (now);
  return now;
}

/* NULL without a window. */
static GtkApplicationWindow *
find_newest (void)
{
  GtkApplicationWindow *newest = NULL;

  for (GList *link = gtk_application_get_windows (GTK_APPLICATION (g_application_get_default ()));
       link; link = link->next)
    if (GTK_IS_APPLICATION_WINDOW (link->data) &&
        (!newest ||
         gtk_application_window_get_id (link->data) > gtk_application_window_get_id (newest)))
      newest = link->data;
  return newest;
}

static void
answer_with_newest (gpointer call)
{
  g_dbus_method_invocation_return_value (
      call,
      g_variant_new ("(u)", find_newest () ? gtk_application_window_get_id (find_newest ()) : 0));
}

static void
close_all_but (gpointer kept)
{
  g_autolist (GtkWindow) windows = gtk_window_list_toplevels ();

  for (GList *link = windows; link; link = link->next)
    g_object_ref (link->data);
  for (GList *link = windows; link; link = link->next)
    if (link->data != kept)
      gtk_window_close (link->data);
}

static guint64
measure_heap (void)
{
  size_t (*measure) (void) = dlsym (RTLD_DEFAULT, "__sanitizer_get_current_allocated_bytes");

  return measure ? measure () : 0;
}

static void
on_call (GDBusConnection *bus, const char *sender, const char *path, const char *interface,
         const char *method, GVariant *parameters, GDBusMethodInvocation *call,
         gpointer application)
{
  GVariant *answer = NULL;

  if (g_str_equal (method, "Settle"))
    {
      g_timeout_add_once (SETTLE_MS, answer_with_newest, call);
      return;
    }
  if (g_str_equal (method, "MeasureHeap"))
    answer = g_variant_new ("(t)", measure_heap ());
  else if (g_str_equal (method, "Release"))
    g_application_release (application);
  else
    close_all_but (g_str_equal (method, "CloseOthers") ? find_newest () : NULL);
  g_dbus_method_invocation_return_value (call, answer);
}

static void
on_startup (GApplication *application)
{
  static const GDBusInterfaceVTable methods = { on_call };
  g_autoptr (GDBusNodeInfo) node = g_dbus_node_info_new_for_xml (description, NULL);

  g_application_hold (application);
  g_dbus_connection_register_object (g_application_get_dbus_connection (application), "/test",
                                     node->interfaces[0], &methods, application, NULL, NULL);
}

int
g_application_run (GApplication *application, int argc, char **argv)
{
  g_signal_connect (application, "startup", G_CALLBACK (on_startup), NULL);
  return REAL (g_application_run) (application, argc, argv);
}
