/* The application: opens windows, and owns the actions that belong to none of them. */
#include "app/command-line.h"
#include "app/compat.h"
#include "app/opening.h"
#include "app/recent-files.h"
#include "app/settings.h"
#include "app/shortcuts.h"
#include "app/window.h"
#include "base/language.h"
#include "base/memory.h"
#include "config.h"
#include "symbols/native/debuginfod.h"

#include <malloc.h>

static void
show_shortcuts (GSimpleAction *action, GVariant *parameter, gpointer application)
{
  stal_shortcuts_window_show (gtk_application_get_active_window (application));
}

static void
show_about (GSimpleAction *action, GVariant *parameter, gpointer application)
{
  stal_compat_show_about (gtk_application_get_active_window (application));
}

static void
activate (GtkApplication *application)
{
  gtk_window_present (GTK_WINDOW (stal_window_new (application)));
}

static void
new_window (GSimpleAction *action, GVariant *parameter, gpointer application)
{
  activate (application);
}

static void
quit (GSimpleAction *action, GVariant *parameter, gpointer application)
{
  while (gtk_application_get_windows (application))
    gtk_window_destroy (gtk_application_get_windows (application)->data);
}

static void
start_up (GtkApplication *application)
{
  static const GActionEntry actions[] = { { "about", show_about },
                                          { "new-window", new_window },
                                          { "quit", quit },
                                          { "shortcuts", show_shortcuts } };

  gtk_window_set_default_icon_name (STAL_APP_ID);
  g_action_map_add_action_entries (G_ACTION_MAP (application), actions, G_N_ELEMENTS (actions),
                                   application);
  stal_settings_install_color_scheme (application);
  stal_recent_files_install (application);
  stal_shortcuts_install_global (application);
}

static void
open_in_new_window (GtkApplication *application, GListModel *files, GStrv symbol_folders)
{
  StalWindow *window = stal_window_new (application);

  for (char **folder = symbol_folders; folder && *folder; folder++)
    stal_window_add_symbol_folder (window, *folder);
  stal_open_files (window, files);
  gtk_window_present (GTK_WINDOW (window));
}

static void
open_files (GtkApplication *application, GFile **files, int n_files)
{
  g_autoptr (GListStore) list = g_list_store_new (G_TYPE_FILE);

  g_list_store_splice (list, 0, 0, (gpointer *) files, n_files);
  open_in_new_window (application, G_LIST_MODEL (list), NULL);
}

static int
run_command_line (GtkApplication *application, GApplicationCommandLine *call)
{
  g_autoptr (GListModel) files = stal_command_line_dup_files (call);
  g_auto (GStrv) symbol_folders = stal_command_line_dup_symbol_folders (call);
  int status = g_application_command_line_get_exit_status (call);

  if (status == EXIT_SUCCESS)
    open_in_new_window (application, files, symbol_folders);
  return status;
}

static GApplication *
application_new (void)
{
  GApplication *application = G_APPLICATION (adw_application_new (
      STAL_APP_ID, G_APPLICATION_HANDLES_OPEN | G_APPLICATION_HANDLES_COMMAND_LINE));

  stal_memory_exit_on_failure ("stalactite");
  stal_command_line_set_up (application);
  g_signal_connect (application, "command-line", G_CALLBACK (run_command_line), NULL);
  g_signal_connect (application, "startup", G_CALLBACK (start_up), NULL);
  g_signal_connect (application, "activate", G_CALLBACK (activate), NULL);
  g_signal_connect (application, "open", G_CALLBACK (open_files), NULL);
  return application;
}

int
main (int argc, char **argv)
{
#ifdef M_MMAP_THRESHOLD
  /* glibc would soon keep large freed blocks in each worker's heap, which raises the peak. */
  mallopt (M_MMAP_THRESHOLD, 1 << 20);
#endif
  stal_language_init ();
  stal_debuginfod_init ();
  g_set_application_name ("Stalactite");
  stal_compat_mend_menus ();

  g_autoptr (GApplication) application = application_new ();
  return g_application_run (application, argc, argv);
}
