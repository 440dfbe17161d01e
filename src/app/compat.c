#include "app/compat.h"

#include "base/i18n.h"

static void
on_files_chosen (GtkFileChooserNative *chooser, int response, StalFilesChosen chosen)
{
  GtkWindow *window = gtk_native_dialog_get_transient_for (GTK_NATIVE_DIALOG (chooser));

  if (response == GTK_RESPONSE_ACCEPT && window)
    {
      g_autoptr (GListModel) files = gtk_file_chooser_get_files (GTK_FILE_CHOOSER (chooser));
      chosen (window, files);
    }
  g_object_unref (chooser);
}

void
stal_compat_choose_files (GtkWindow *window, const char *title, GtkFileChooserAction action,
                          StalFilesChosen chosen)
{
  GtkFileChooserNative *chooser = gtk_file_chooser_native_new (title, window, action, NULL, NULL);

  gtk_file_chooser_set_select_multiple (GTK_FILE_CHOOSER (chooser),
                                        action == GTK_FILE_CHOOSER_ACTION_OPEN);
  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (chooser), TRUE);
  g_signal_connect (chooser, "response", G_CALLBACK (on_files_chosen), chosen);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (chooser));
}

void
stal_compat_show_about (GtkWindow *window)
{
  adw_show_about_window (window, "application-name", "Stalactite", "application-icon",
                         "utilities-system-monitor-symbolic", "version", STAL_VERSION, "comments",
                         _ ("View traces and profiles"), "license-type", GTK_LICENSE_MIT_X11, NULL);
}

/* Before GTK 4.10 the chosen column cannot be read. But the view's sorter asks that column's sorter
 * first, so comparing two objects reveals the column, and the answer's sign the direction. */
static int asked_column;

static int
note_column (gconstpointer a, gconstpointer b, gpointer index)
{
  asked_column = GPOINTER_TO_INT (index);
  return -1;
}

void
stal_compat_make_sortable (GtkColumnViewColumn *column, guint index)
{
  g_autoptr (GtkSorter) sorter =
      GTK_SORTER (gtk_custom_sorter_new (note_column, GUINT_TO_POINTER (index), NULL));

  gtk_column_view_column_set_sorter (column, sorter);
}

int
stal_compat_get_sort_column (GtkColumnView *view, gboolean *reversed)
{
  GtkSorter *sorter = gtk_column_view_get_sorter (view);

  asked_column = -1;
  *reversed = gtk_sorter_compare (sorter, view, sorter) == GTK_ORDERING_LARGER;
  return asked_column;
}

GtkWidget *
stal_compat_get_list (GtkColumnView *view)
{
  return gtk_widget_get_last_child (GTK_WIDGET (view));
}
