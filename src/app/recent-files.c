#include "app/recent-files.h"

#include "app/data-files.h"
#include "app/trace-files.h"
#include "app/widgets/menu.h"
#include "base/plain-text.h"

/* The file dialog also adds to the history in the program's name, whether or not a file opens. */
#define GROUP "stalactite-traces"
#define MAX_SHOWN 5
#define MAX_CHECKED 30

static GListStore *shown;
static GHashTable *existing; /* URIs */

static int
compare_newest_first (gconstpointer a, gconstpointer b)
{
  return g_date_time_compare (gtk_recent_info_get_modified ((GtkRecentInfo *) b),
                              gtk_recent_info_get_modified ((GtkRecentInfo *) a));
}

static GStrv
list_uris (void)
{
  g_autoptr (GStrvBuilder) uris = g_strv_builder_new ();
  GList *items = g_list_sort (gtk_recent_manager_get_items (gtk_recent_manager_get_default ()),
                              compare_newest_first);

  for (GList *link = items; link; link = link->next)
    if (gtk_recent_info_has_group (link->data, GROUP))
      g_strv_builder_add (uris, gtk_recent_info_get_uri (link->data));
  g_list_free_full (items, (GDestroyNotify) gtk_recent_info_unref);
  return g_strv_builder_end (uris);
}

gboolean
stal_recent_files_are_kept (void)
{
  gboolean enabled;

  g_object_get (gtk_settings_get_default (), "gtk-recent-files-enabled", &enabled, NULL);
  return enabled;
}

/* Leaves alone what is already right, since a row or a menu item may be in use. */
static void
update_shown (void)
{
  g_auto (GStrv) uris = list_uris ();
  GListModel *model = G_LIST_MODEL (shown);
  guint limit = stal_recent_files_are_kept () ? MAX_SHOWN : 0;
  guint count = 0;

  for (char **uri = uris; *uri && count < limit; uri++)
    {
      if (!g_hash_table_contains (existing, *uri))
        continue;
      g_autoptr (GFile) file = g_file_new_for_uri (*uri);
      g_autoptr (GFile) before = g_list_model_get_item (model, count);
      if (!before || !g_file_equal (file, before))
        g_list_store_splice (shown, count, before ? 1 : 0, (gpointer *) &file, 1);
      count++;
    }
  if (count < g_list_model_get_n_items (model))
    g_list_store_splice (shown, count, g_list_model_get_n_items (model) - count, NULL, 0);
}

/* NULL unless @file is a regular file or a folder: a pipe cannot be read again. */
static GFileInfo *
finish_query (GObject *file, GAsyncResult *result)
{
  g_autoptr (GFileInfo) info = g_file_query_info_finish (G_FILE (file), result, NULL);
  GFileType type = info ? g_file_info_get_file_type (info) : G_FILE_TYPE_UNKNOWN;

  return type == G_FILE_TYPE_REGULAR || type == G_FILE_TYPE_DIRECTORY ? g_steal_pointer (&info)
                                                                      : NULL;
}

static void
on_checked (GObject *file, GAsyncResult *result, gpointer data)
{
  g_autofree char *uri = data;
  g_autoptr (GFileInfo) info = finish_query (file, result);

  if (info ? g_hash_table_add (existing, g_steal_pointer (&uri))
           : g_hash_table_remove (existing, uri))
    update_shown ();
}

/* Each file answers by itself, so one on a stalled mount holds up neither the window nor the rest.
 */
static void
refresh (void)
{
  g_auto (GStrv) uris = list_uris ();

  update_shown ();
  for (guint i = 0; i < MAX_CHECKED && uris[i]; i++)
    {
      g_autoptr (GFile) file = g_file_new_for_uri (uris[i]);
      g_file_query_info_async (file, G_FILE_ATTRIBUTE_STANDARD_TYPE, G_FILE_QUERY_INFO_NONE,
                               G_PRIORITY_DEFAULT, NULL, on_checked, g_strdup (uris[i]));
    }
}

static void
on_described (GObject *file, GAsyncResult *result, gpointer data)
{
  g_autoptr (GFileInfo) info = finish_query (file, result);
  g_autofree char *uri = g_file_get_uri (G_FILE (file));
  const char *type = info ? g_file_info_get_content_type (info) : NULL;
  const char *groups[] = { GROUP, NULL };
  const GtkRecentData entry = { .mime_type = (char *) type,
                                .app_name = (char *) g_get_application_name (),
                                .app_exec = (char *) "stalactite %u",
                                .groups = (char **) groups };

  if (type)
    gtk_recent_manager_add_full (gtk_recent_manager_get_default (), uri, &entry);
  g_application_release (g_application_get_default ());
}

static gboolean
is_sample (GFile *file)
{
  g_autofree char *name = g_file_get_basename (file);
  g_autofree char *path = stal_data_files_find_sample (name);
  g_autoptr (GFile) sample = path ? g_file_new_for_path (path) : NULL;

  return sample && g_file_equal (file, sample);
}

void
stal_recent_files_add (GListModel *files)
{
  g_autoptr (GFile) file = g_list_model_get_item (files, 0);

  if (!stal_recent_files_are_kept () || g_list_model_get_n_items (files) != 1 ||
      stal_trace_files_get_given_name (file) || is_sample (file))
    return;
  /* A recording is added after its window has closed. */
  g_application_hold (g_application_get_default ());
  g_file_query_info_async (
      file, G_FILE_ATTRIBUTE_STANDARD_TYPE "," G_FILE_ATTRIBUTE_STANDARD_CONTENT_TYPE,
      G_FILE_QUERY_INFO_NONE, G_PRIORITY_DEFAULT, NULL, on_described, NULL);
}

/* Removes the entry for the URI @only or, if that is NULL, all of the program's entries. */
static void
remove_entries (GSimpleAction *action, GVariant *only, gpointer data)
{
  g_auto (GStrv) uris = list_uris ();

  for (char **uri = uris; *uri; uri++)
    if (!only || g_str_equal (*uri, g_variant_get_string (only, NULL)))
      gtk_recent_manager_remove_item (gtk_recent_manager_get_default (), *uri, NULL);
  update_shown ();
}

void
stal_recent_files_install (GtkApplication *application)
{
  static const GActionEntry actions[] = { { "remove-recent", remove_entries, "s" },
                                          { "clear-recent", remove_entries } };

  shown = g_list_store_new (G_TYPE_FILE);
  existing = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_action_map_add_action_entries (G_ACTION_MAP (application), actions, G_N_ELEMENTS (actions),
                                   NULL);
  g_signal_connect (gtk_recent_manager_get_default (), "changed", refresh, NULL);
  g_signal_connect (gtk_settings_get_default (), "notify::gtk-recent-files-enabled", refresh, NULL);
  refresh ();
}

GListModel *
stal_recent_files_get (void)
{
  return G_LIST_MODEL (shown);
}

static void
fill_menu (GMenu *section)
{
  g_menu_remove_all (section);
  for (guint i = 0; i < g_list_model_get_n_items (G_LIST_MODEL (shown)); i++)
    {
      g_autoptr (GFile) file = g_list_model_get_item (G_LIST_MODEL (shown), i);
      g_autofree char *base = g_file_get_basename (file);
      g_autofree char *name = stal_text_dup_printable (base);
      g_autofree char *uri = g_file_get_uri (file);
      stal_menu_append_about (section, "%s", name, "win.open-uri", g_variant_new_string (uri));
    }
}

static void
stop_filling (GMenu *section)
{
  g_signal_handlers_disconnect_by_data (shown, section);
}

static void
on_active_changed (GtkWindow *window)
{
  if (gtk_window_is_active (window))
    refresh ();
}

void
stal_recent_files_offer (GtkWindow *window, GMenu *section)
{
  g_signal_connect_swapped (shown, "items-changed", G_CALLBACK (fill_menu), section);
  g_signal_connect_swapped (window, "destroy", G_CALLBACK (stop_filling), section);
  g_signal_connect (window, "notify::is-active", G_CALLBACK (on_active_changed), NULL);
  fill_menu (section);
}
