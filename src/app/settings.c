#include "app/settings.h"

#include "app/compat.h"
#include "app/data-files.h"
#include "base/i18n.h"
#include "config.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#define COLOR_SCHEME "color-scheme"
#define WINDOW_WIDTH "window-width"
#define WINDOW_HEIGHT "window-height"
#define WINDOW_MAXIMIZED "window-maximized"
#define TIMELINE_SHARE "timeline-share"
#define INSPECTOR_WIDTH "inspector-width"
#define SYMBOL_FOLDERS "symbol-folders"
#define SOURCE_FOLDERS "source-folders"
#define RECENT_COMMANDS "recent-commands"

#define ROOM_BYTES 65536
#define MAX_PIXELS 16384
#define DIVIDER_PIXELS 1
/* A width chosen on a large screen must leave room for the page on a small one. */
#define MOST_INSPECTOR_SHARE 0.6
#define WAS_DRAGGED "stal-was-dragged"

/* GSettings aborts on a key that its schema lacks, as that of another version may. */
static GSettings *
create_from (GSettingsSchemaSource *source)
{
  static const char *const keys[] = { COLOR_SCHEME,     WINDOW_WIDTH,   WINDOW_HEIGHT,
                                      WINDOW_MAXIMIZED, TIMELINE_SHARE, INSPECTOR_WIDTH,
                                      SYMBOL_FOLDERS,   SOURCE_FOLDERS, RECENT_COMMANDS };
  g_autoptr (GSettingsSchema) schema =
      source ? g_settings_schema_source_lookup (source, STAL_APP_ID, TRUE) : NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
    if (!schema || !g_settings_schema_has_key (schema, keys[i]))
      return NULL;
  return g_settings_new_full (schema, NULL, NULL);
}

static GSettings *
create_from_own_schema (void)
{
  g_autofree char *path = stal_data_files_find ("glib-2.0/schemas", "gschemas.compiled");
  g_autofree char *folder = path ? g_path_get_dirname (path) : NULL;
  GSettingsSchemaSource *source =
      folder ? g_settings_schema_source_new_from_directory (folder, NULL, FALSE, NULL) : NULL;
  GSettings *settings = create_from (source);

  g_clear_pointer (&source, g_settings_schema_source_unref);
  return settings;
}

/* NULL if there is no schema. */
static GSettings *
get_settings (void)
{
  static GSettings *settings;
  static gboolean was_sought;

  if (!was_sought)
    settings = create_from_own_schema ();
  if (!was_sought && !settings)
    settings = create_from (g_settings_schema_source_get_default ());
  was_sought = TRUE;
  return settings;
}

/* The errno that says why there is no room beside the settings, or 0. */
static int
try_room (void)
{
  int fd = open (g_get_user_config_dir (), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600);
  int code = fd < 0 ? errno : posix_fallocate (fd, 0, ROOM_BYTES);

  if (fd >= 0)
    close (fd);
  return code == ENOSPC || code == EDQUOT || code == EFBIG ? code : 0;
}

static void
tell_once (int code)
{
  static gboolean was_told;
  GtkWindow *window =
      gtk_application_get_active_window (GTK_APPLICATION (g_application_get_default ()));
  g_autofree char *message = g_strdup_printf (
      _ ("The settings cannot be saved: %s. Make room on the disk to keep later changes."),
      g_strerror (code));

  if (was_told)
    return;
  was_told = TRUE;
  if (window && gtk_widget_get_mapped (GTK_WIDGET (window)))
    stal_compat_show_message (window, _ ("Disk Is Full"), message);
  else
    g_printerr ("%s\n", message);
}

/* GSettings reports no failure, and on a full disk its keyfile backend loses every setting. */
static void
save (const char *key, GVariant *value)
{
  g_autoptr (GVariant) wanted = g_variant_ref_sink (value);
  g_autoptr (GVariant) stored = g_settings_get_user_value (get_settings (), key);

  if (stored && g_variant_equal (stored, wanted))
    return;
  int code = try_room ();
  if (code)
    tell_once (code);
  else
    g_settings_set_value (get_settings (), key, wanted);
}

static gboolean
apply_color_scheme (GSimpleAction *action, GVariant *name)
{
  static const struct
  {
    const char *name;
    AdwColorScheme scheme;
  } schemes[] = {
    { "system", ADW_COLOR_SCHEME_DEFAULT },
    { "light", ADW_COLOR_SCHEME_FORCE_LIGHT },
    { "dark", ADW_COLOR_SCHEME_FORCE_DARK },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (schemes); i++)
    if (g_str_equal (schemes[i].name, g_variant_get_string (name, NULL)))
      {
        adw_style_manager_set_color_scheme (adw_style_manager_get_default (), schemes[i].scheme);
        g_simple_action_set_state (action, name);
        return TRUE;
      }
  return FALSE;
}

static void
choose_color_scheme (GSimpleAction *action, GVariant *name)
{
  if (apply_color_scheme (action, name) && get_settings ())
    save (COLOR_SCHEME, name);
}

static void
read_color_scheme (GSimpleAction *action)
{
  g_autoptr (GVariant) name = g_settings_get_value (get_settings (), COLOR_SCHEME);

  apply_color_scheme (action, name);
}

void
stal_settings_install_color_scheme (GtkApplication *application)
{
  g_autoptr (GSimpleAction) action = g_simple_action_new_stateful (
      "color-scheme", G_VARIANT_TYPE_STRING, g_variant_new_string ("system"));

  g_signal_connect (action, "change-state", G_CALLBACK (choose_color_scheme), NULL);
  g_action_map_add_action (G_ACTION_MAP (application), G_ACTION (action));
  if (!get_settings ())
    return;
  g_signal_connect_object (get_settings (), "changed::" COLOR_SCHEME,
                           G_CALLBACK (read_color_scheme), action, G_CONNECT_SWAPPED);
  read_color_scheme (action);
}

static void
save_window_size (GtkWindow *window)
{
  int width, height;

  gtk_window_get_default_size (window, &width, &height);
  save (WINDOW_WIDTH, g_variant_new_int32 (CLAMP (width, 1, MAX_PIXELS)));
  save (WINDOW_HEIGHT, g_variant_new_int32 (CLAMP (height, 1, MAX_PIXELS)));
  save (WINDOW_MAXIMIZED, g_variant_new_boolean (gtk_window_is_maximized (window)));
}

void
stal_settings_keep_window_size (GtkWindow *window)
{
  GSettings *settings = get_settings ();

  if (!settings)
    return;
  gtk_window_set_default_size (window, g_settings_get_int (settings, WINDOW_WIDTH),
                               g_settings_get_int (settings, WINDOW_HEIGHT));
  if (g_settings_get_boolean (settings, WINDOW_MAXIMIZED))
    {
      gtk_window_maximize (window);
      /* On X11, the request of a window that is not shown yet can get lost. */
      g_signal_connect_after (window, "map", G_CALLBACK (gtk_window_maximize), NULL);
    }
  g_signal_connect (window, "unrealize", G_CALLBACK (save_window_size), NULL);
}

static gboolean
divides_height (GtkPaned *paned)
{
  return gtk_orientable_get_orientation (GTK_ORIENTABLE (paned)) == GTK_ORIENTATION_VERTICAL;
}

static int
get_length (GtkPaned *paned)
{
  return MAX (gtk_widget_get_size (GTK_WIDGET (paned),
                                   gtk_orientable_get_orientation (GTK_ORIENTABLE (paned))),
              1);
}

static void
save_divider (GtkPaned *paned)
{
  int position = gtk_paned_get_position (paned);
  int length = get_length (paned);

  if (divides_height (paned))
    save (TIMELINE_SHARE, g_variant_new_double ((double) CLAMP (position, 1, length) / length));
  else
    save (INSPECTOR_WIDTH,
          g_variant_new_int32 (CLAMP (length - DIVIDER_PIXELS - position, 0, MAX_PIXELS)));
}

static void
on_drag_update (GObject *paned)
{
  g_object_set_data (paned, WAS_DRAGGED, paned);
}

/* A press anywhere in the panes ends a drag, but only one on the divider updates it. */
static void
on_drag_end (GtkPaned *paned)
{
  if (g_object_steal_data (G_OBJECT (paned), WAS_DRAGGED))
    save_divider (paned);
}

static gboolean
on_divider_key (GtkPaned *paned)
{
  gboolean is_moving = gtk_widget_is_focus (GTK_WIDGET (paned));

  if (is_moving)
    save_divider (paned);
  return is_moving;
}

/* Watches the user's gestures, since the position also changes with the window and the contents. */
static void
save_when_user_moves (GtkPaned *paned)
{
  g_autoptr (GListModel) controllers = gtk_widget_observe_controllers (GTK_WIDGET (paned));

  for (guint i = 0; i < g_list_model_get_n_items (controllers); i++)
    {
      g_autoptr (GObject) controller = g_list_model_get_item (controllers, i);
      if (!GTK_IS_GESTURE_DRAG (controller))
        continue;
      g_signal_connect_swapped (controller, "drag-update", G_CALLBACK (on_drag_update), paned);
      g_signal_connect_swapped (controller, "drag-end", G_CALLBACK (on_drag_end), paned);
    }
  g_signal_connect_after (paned, "move-handle", G_CALLBACK (on_divider_key), NULL);
}

static void
place_divider (GtkPaned *paned, double position)
{
  int least, most;

  g_object_get (paned, "min-position", &least, "max-position", &most, NULL);
  gtk_paned_set_position (paned, CLAMP ((int) (position + 0.5), least, most));
}

static void
restore_timeline_share (GtkPaned *paned)
{
  double share = g_settings_get_double (get_settings (), TIMELINE_SHARE);

  g_signal_handlers_disconnect_by_func (paned, restore_timeline_share, NULL);
  if (share > 0)
    place_divider (paned, share * get_length (paned));
}

static void
restore_inspector_width (GtkPaned *paned)
{
  int width = g_settings_get_int (get_settings (), INSPECTOR_WIDTH);
  int length = get_length (paned);

  g_signal_handlers_disconnect_by_func (paned, restore_inspector_width, NULL);
  if (width > 0)
    place_divider (paned, length - DIVIDER_PIXELS - MIN (width, length * MOST_INSPECTOR_SHARE));
}

/* A divider gets its limits when both panes are first laid out. */
static void
keep_divider (GtkPaned *paned, GCallback restore)
{
  if (!get_settings ())
    return;
  g_signal_connect (paned, "notify::max-position", restore, NULL);
  save_when_user_moves (paned);
}

void
stal_settings_keep_timeline_share (GtkPaned *paned)
{
  keep_divider (paned, G_CALLBACK (restore_timeline_share));
}

void
stal_settings_keep_inspector_width (GtkPaned *paned)
{
  keep_divider (paned, G_CALLBACK (restore_inspector_width));
}

GStrv
stal_settings_dup_symbol_folders (void)
{
  return get_settings () ? g_settings_get_strv (get_settings (), SYMBOL_FOLDERS)
                         : g_new0 (char *, 1);
}

void
stal_settings_set_symbol_folders (const char *const *folders)
{
  if (get_settings ())
    save (SYMBOL_FOLDERS, g_variant_new_strv (folders, -1));
}

/* The folders that were added in this run, newest first. They hold even if none can be saved. */
static GPtrArray *added_folders;

GStrv
stal_settings_dup_source_folders (void)
{
  g_auto (GStrv) saved =
      get_settings () ? g_settings_get_strv (get_settings (), SOURCE_FOLDERS) : NULL;
  g_autoptr (GStrvBuilder) folders = g_strv_builder_new ();

  for (guint i = 0; added_folders && i < added_folders->len; i++)
    g_strv_builder_add (folders, added_folders->pdata[i]);
  for (char **folder = saved; folder && *folder; folder++)
    if (!added_folders ||
        !g_ptr_array_find_with_equal_func (added_folders, *folder, g_str_equal, NULL))
      g_strv_builder_add (folders, *folder);
  return g_strv_builder_end (folders);
}

void
stal_settings_add_source_folder (const char *folder)
{
  guint position;

  if (!added_folders)
    added_folders = g_ptr_array_new_with_free_func (g_free);
  if (g_ptr_array_find_with_equal_func (added_folders, folder, g_str_equal, &position))
    g_ptr_array_remove_index (added_folders, position);
  g_ptr_array_insert (added_folders, 0, g_strdup (folder));

  g_auto (GStrv) folders = stal_settings_dup_source_folders ();
  if (get_settings ())
    save (SOURCE_FOLDERS, g_variant_new_strv ((const char *const *) folders, -1));
}

GVariant *
stal_settings_dup_recent_commands (void)
{
  return get_settings () ? g_settings_get_value (get_settings (), RECENT_COMMANDS)
                         : g_variant_ref_sink (g_variant_new ("a(sss)", NULL));
}

void
stal_settings_set_recent_commands (GVariant *commands)
{
  g_autoptr (GVariant) value = g_variant_ref_sink (commands);

  if (get_settings ())
    save (RECENT_COMMANDS, value);
}
