#include "app/opening.h"

#include "app/compat.h"
#include "app/shortcuts.h"
#include "app/trace-files.h"
#include "base/i18n.h"
#include "import/load.h"

#include <errno.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

/* Files that are chosen together are sorted into traces on a worker. */

/* The window is not the task's source, or the worker might be the last to let go of it. */
typedef struct
{
  StalWindow *window;
  GPtrArray *files;
} Grouping;

static void
find_groups (GTask *task, gpointer source, gpointer paths, GCancellable *cancellable)
{
  g_task_return_pointer (task, stal_import_group (paths), g_free);
}

static void
open_groups (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autofree Grouping *job = data;
  g_autoptr (StalWindow) window = job->window;
  g_autoptr (GPtrArray) files = job->files;
  g_autofree guint *groups = g_task_propagate_pointer (G_TASK (result), NULL);

  if (!gtk_window_get_application (GTK_WINDOW (window)))
    return;
  for (guint first = 0; first < files->len; first++)
    {
      if (groups[first] != first)
        continue;
      g_autoptr (GListStore) group = g_list_store_new (G_TYPE_FILE);
      for (guint i = first; i < files->len; i++)
        if (groups[i] == first)
          g_list_store_append (group, files->pdata[i]);
      stal_window_open_trace (window, G_LIST_MODEL (group));
    }
}

/* Opens each trace in @files, unless @window has closed by the time they are told apart. */
static void
open_grouped (StalWindow *window, GListModel *files)
{
  Grouping *job = g_new (Grouping, 1);
  g_autoptr (GTask) task = g_task_new (NULL, NULL, open_groups, job);
  g_autoptr (GStrvBuilder) paths = g_strv_builder_new ();

  *job = (Grouping){ g_object_ref (window), g_ptr_array_new_with_free_func (g_object_unref) };
  for (guint i = 0; i < g_list_model_get_n_items (files); i++)
    {
      GFile *file = g_list_model_get_item (files, i);
      const char *path = g_file_peek_path (file);
      g_ptr_array_add (job->files, file);
      g_strv_builder_add (paths, path ? path : "");
    }
  g_task_set_task_data (task, g_strv_builder_end (paths), (GDestroyNotify) g_strfreev);
  g_task_run_in_thread (task, find_groups);
}

void
stal_open_files (StalWindow *self, GListModel *files)
{
  if (g_list_model_get_n_items (files) == 1)
    stal_window_open_trace (self, files);
  else if (g_list_model_get_n_items (files) > 1)
    open_grouped (self, files);
}

static void
on_chosen (GtkWindow *window, GListModel *files)
{
  stal_open_files (STAL_WINDOW (window), files);
}

static void
choose_files (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  stal_compat_choose_files (self, _ ("Open a Trace"), GTK_FILE_CHOOSER_ACTION_OPEN, on_chosen);
}

static void
choose_folder (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  stal_compat_choose_files (self, _ ("Open a Bundle or Folder"),
                            GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, on_chosen);
}

static void
open_uri (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  g_autoptr (GListModel) files = stal_trace_files_new (g_variant_get_string (parameter, NULL));

  stal_open_files (self, files);
}

/* @value holds a GdkFileList. */
static void
open_list (StalWindow *self, const GValue *value)
{
  g_autoptr (GListStore) files = g_list_store_new (G_TYPE_FILE);

  for (GSList *link = g_value_get_boxed (value); link; link = link->next)
    g_list_store_append (files, link->data);
  stal_open_files (self, G_LIST_MODEL (files));
}

static gboolean
on_drop (StalWindow *self, const GValue *value)
{
  open_list (self, value);
  return TRUE;
}

/* Pasting files, or text in any format */

static void
refuse_paste (StalWindow *window, const char *reason)
{
  stal_compat_show_message (GTK_WINDOW (window), _ ("Cannot Paste"), reason);
}

static void
refuse_contents (StalWindow *window)
{
  refuse_paste (window,
                _ ("The clipboard holds no text or files. Copy a trace file or its text, or use "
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
      refuse_paste (window, reason);
      return;
    }
  g_autoptr (GListStore) files = g_list_store_new (G_TYPE_FILE);
  stal_trace_files_give_name (file, _ ("Pasted Text"));
  g_list_store_append (files, file);
  stal_open_files (window, G_LIST_MODEL (files));
}

static void
on_clipboard_read (GObject *clipboard, GAsyncResult *result, gpointer data)
{
  g_autoptr (GObject) window = data;
  const GValue *value = gdk_clipboard_read_value_finish (GDK_CLIPBOARD (clipboard), result, NULL);

  /* The window was closed meanwhile. */
  if (!gtk_window_get_application (data))
    return;
  if (value && G_VALUE_HOLDS_STRING (value))
    open_text (data, g_value_get_string (value));
  else if (value && g_value_get_boxed (value))
    open_list (data, value);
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
                                  G_PRIORITY_DEFAULT, NULL, on_clipboard_read,
                                  g_object_ref (window));
}

void
stal_opening_install (StalWindow *window)
{
  static const GActionEntry actions[] = { { "open", choose_files },
                                          { "open-folder", choose_folder },
                                          { "open-uri", open_uri, "s" },
                                          { "paste", paste } };
  GtkDropTarget *drop = gtk_drop_target_new (GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);

  g_action_map_add_action_entries (G_ACTION_MAP (window), actions, G_N_ELEMENTS (actions), window);
  /* Unlike an accelerator of the application, this gets the key only if no entry has taken it. */
  stal_shortcuts_attach (GTK_WIDGET (window), GTK_SHORTCUT_SCOPE_LOCAL, "win.paste",
                         gtk_named_action_new ("win.paste"));
  g_signal_connect_swapped (drop, "drop", G_CALLBACK (on_drop), window);
  gtk_widget_add_controller (GTK_WIDGET (window), GTK_EVENT_CONTROLLER (drop));
}
