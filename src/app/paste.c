#include "app/paste.h"

#include "app/compat.h"
#include "app/shortcuts.h"
#include "app/trace-files.h"
#include "base/i18n.h"

#include <errno.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

static void
refuse (StalWindow *window, const char *reason)
{
  stal_compat_show_message (GTK_WINDOW (window), _ ("Cannot Paste"), reason);
}

static void
refuse_contents (StalWindow *window)
{
  refuse (window, _ ("The clipboard holds no text or files. Copy a trace file or its text, or use "
                     "Edit → Deep Copy on a call tree in Instruments."));
}

static void
close_stream (gpointer stream)
{
  (void) fclose (stream);
}

/* A file that exists only in memory, for as long as the object does. NULL with errno set. */
static GFile *
new_memory_file (const char *text)
{
  int descriptor = memfd_create ("pasted-text", MFD_CLOEXEC);
  FILE *stream = descriptor < 0 ? NULL : fdopen (descriptor, "w");

  if (!stream)
    {
      if (descriptor >= 0)
        close (descriptor);
      return NULL;
    }
  g_autofree char *path = g_strdup_printf ("/proc/self/fd/%d", descriptor);
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_object_set_data_full (G_OBJECT (file), "stal-memory", stream, close_stream);
  return fputs (text, stream) >= 0 && fflush (stream) == 0 ? g_steal_pointer (&file) : NULL;
}

static void
open_text (StalWindow *window, const char *text)
{
  if (!text || !text[strspn (text, " \t\r\n")])
    {
      refuse_contents (window);
      return;
    }
  g_autoptr (GFile) file = new_memory_file (text);
  if (!file)
    {
      g_autofree char *reason = g_strdup_printf (
          _ ("The text cannot be kept in memory: %s. Save it to a file and open that."),
          g_strerror (errno));
      refuse (window, reason);
      return;
    }
  g_autoptr (GListStore) files = g_list_store_new (G_TYPE_FILE);
  stal_trace_files_give_name (file, _ ("Pasted Text"));
  g_list_store_append (files, file);
  stal_window_open (window, G_LIST_MODEL (files));
}

static void
on_read (GObject *clipboard, GAsyncResult *result, gpointer data)
{
  g_autoptr (GObject) window = data;
  const GValue *value = gdk_clipboard_read_value_finish (GDK_CLIPBOARD (clipboard), result, NULL);

  /* It was closed meanwhile. */
  if (!gtk_window_get_application (data))
    return;
  if (value && G_VALUE_HOLDS_STRING (value))
    open_text (data, g_value_get_string (value));
  else if (value && g_value_get_boxed (value))
    stal_window_open_list (data, value);
  else
    refuse_contents (data);
}

static void
paste (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  GdkClipboard *clipboard = gtk_widget_get_clipboard (window);
  /* A file manager offers the paths as text too. */
  gboolean has_files =
      gdk_content_formats_contain_gtype (gdk_clipboard_get_formats (clipboard), GDK_TYPE_FILE_LIST);

  gdk_clipboard_read_value_async (clipboard, has_files ? GDK_TYPE_FILE_LIST : G_TYPE_STRING,
                                  G_PRIORITY_DEFAULT, NULL, on_read, g_object_ref (window));
}

void
stal_paste_install (StalWindow *window)
{
  static const GActionEntry actions[] = { { "paste", paste } };

  g_action_map_add_action_entries (G_ACTION_MAP (window), actions, G_N_ELEMENTS (actions), window);
  /* Unlike an accelerator of the application, this gets the key only if no entry has taken it. */
  stal_shortcuts_attach (GTK_WIDGET (window), GTK_SHORTCUT_SCOPE_LOCAL, "win.paste",
                         gtk_named_action_new ("win.paste"));
}
