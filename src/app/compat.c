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

typedef struct
{
  const char *const *extensions;
  StalTargetChosen chosen;
  gpointer data;
} TargetRequest;

/* An extension that the user typed wins over the chosen format, but the suggested extension does
 * not. */
static char *
apply_format (const char *path, const char *format, const char *const *extensions)
{
  const char *dot = strrchr (path, '.');
  g_autofree char *extension = g_ascii_strdown (dot ? dot + 1 : "", -1);

  if (!format)
    return g_strdup (path);
  if (!g_strv_contains (extensions, extension))
    return g_strconcat (path, ".", format, NULL);
  if (g_str_equal (extension, extensions[0]) && !g_str_equal (extension, format))
    return g_strdup_printf ("%.*s.%s", (int) (dot - path), path, format);
  return g_strdup (path);
}

static void
on_target_chosen (GtkFileChooser *chooser, int response, gpointer data)
{
  g_autofree TargetRequest *request = data;
  g_autoptr (GFile) file =
      response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_file (chooser) : NULL;
  const char *typed = file ? g_file_peek_path (file) : NULL;
  const char *format =
      request->extensions[1] ? gtk_file_chooser_get_choice (chooser, "format") : NULL;
  g_autofree char *path = typed ? apply_format (typed, format, request->extensions) : NULL;

  request->chosen (path,
                   path && (g_str_equal (path, typed) || !g_file_test (path, G_FILE_TEST_EXISTS)),
                   request->data);
  g_object_unref (chooser);
}

void
stal_compat_choose_target (GtkWindow *window, const char *title, const char *name,
                           const char *const *extensions, StalTargetChosen chosen, gpointer data)
{
  GtkFileChooser *chooser = GTK_FILE_CHOOSER (gtk_file_chooser_native_new (
      title, window, GTK_FILE_CHOOSER_ACTION_SAVE, _ ("_Export"), NULL));

  gtk_file_chooser_set_current_name (chooser, name);
  if (extensions[1])
    {
      g_autoptr (GPtrArray) labels = g_ptr_array_new_with_free_func (g_free);
      for (gsize i = 0; extensions[i]; i++)
        g_ptr_array_add (labels, g_ascii_strup (extensions[i], -1));
      g_ptr_array_add (labels, NULL);
      gtk_file_chooser_add_choice (chooser, "format", _ ("Format"), (const char **) extensions,
                                   (const char **) labels->pdata);
      gtk_file_chooser_set_choice (chooser, "format", extensions[0]);
    }
  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (chooser), TRUE);
  g_signal_connect (
      chooser, "response", G_CALLBACK (on_target_chosen),
      g_memdup2 (&(TargetRequest){ extensions, chosen, data }, sizeof (TargetRequest)));
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (chooser));
}

static void
on_application_chosen (GtkWindow *dialog, int response, GFile *file)
{
  g_autoptr (GAppInfo) application =
      response == GTK_RESPONSE_OK ? gtk_app_chooser_get_app_info (GTK_APP_CHOOSER (dialog)) : NULL;
  g_autoptr (GdkAppLaunchContext) context =
      gdk_display_get_app_launch_context (gtk_widget_get_display (GTK_WIDGET (dialog)));
  g_autoptr (GError) error = NULL;

  if (application &&
      !g_app_info_launch (application, &(GList){ file }, G_APP_LAUNCH_CONTEXT (context), &error))
    stal_compat_show_message (gtk_window_get_transient_for (dialog),
                              _ ("Cannot Start the Application"), error->message);
  gtk_window_destroy (dialog);
}

/* The type is guessed from the content alone, since the file's name would lead back to Stalactite.
 */
static char *
dup_content_type (GFile *file)
{
  g_autoptr (GFileInputStream) stream = g_file_read (file, NULL, NULL);
  guchar start[4096];
  gssize length =
      stream ? g_input_stream_read (G_INPUT_STREAM (stream), start, sizeof start, NULL, NULL) : 0;

  return g_content_type_guess (NULL, start, MAX (length, 0), NULL);
}

void
stal_compat_open_with (GtkWindow *window, GFile *file)
{
  g_autofree char *type = dup_content_type (file);
  GtkWidget *dialog = gtk_app_chooser_dialog_new_for_content_type (
      window, GTK_DIALOG_MODAL | GTK_DIALOG_DESTROY_WITH_PARENT | GTK_DIALOG_USE_HEADER_BAR, type);

  g_object_set_data_full (G_OBJECT (dialog), "file", g_object_ref (file), g_object_unref);
  g_signal_connect (dialog, "response", G_CALLBACK (on_application_chosen), file);
  gtk_window_present (GTK_WINDOW (dialog));
}

void
stal_compat_show_about (GtkWindow *window)
{
  adw_show_about_window (window, "application-name", "Stalactite", "application-icon", STAL_APP_ID,
                         "version", STAL_VERSION, "comments", _ ("View traces and profiles"),
                         "license-type", GTK_LICENSE_MIT_X11,
                         /* Translators: who made this translation, one a line. */
                         "translator-credits", _ ("translator-credits"), NULL);
}

void
stal_compat_show_message (GtkWindow *window, const char *heading, const char *body)
{
  GtkWidget *dialog = adw_message_dialog_new (window, heading, body);

  adw_message_dialog_add_response (ADW_MESSAGE_DIALOG (dialog), "close", _ ("_Close"));
  adw_message_dialog_set_default_response (ADW_MESSAGE_DIALOG (dialog), "close");
  gtk_window_present (GTK_WINDOW (dialog));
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
stal_compat_get_column_index (GtkColumnViewColumn *column)
{
  GtkSorter *sorter = gtk_column_view_column_get_sorter (column);

  gtk_sorter_compare (sorter, column, sorter);
  return asked_column;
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

static gboolean
name_menu_item (GSignalInvocationHint *hint, guint n_values, const GValue *values, gpointer data)
{
  GtkAccessible *item = g_value_get_object (values);
  GtkAccessibleRole role = gtk_accessible_get_accessible_role (item);

  if (role != GTK_ACCESSIBLE_ROLE_MENU_ITEM && role != GTK_ACCESSIBLE_ROLE_MENU_ITEM_CHECKBOX &&
      role != GTK_ACCESSIBLE_ROLE_MENU_ITEM_RADIO)
    return TRUE;
  GtkWidget *child = gtk_widget_get_first_child (GTK_WIDGET (item));
  while (child && !GTK_IS_LABEL (child))
    child = gtk_widget_get_next_sibling (child);
  if (child)
    {
      gtk_accessible_reset_relation (item, GTK_ACCESSIBLE_RELATION_LABELLED_BY);
      gtk_accessible_update_property (item, GTK_ACCESSIBLE_PROPERTY_LABEL,
                                      gtk_label_get_text (GTK_LABEL (child)), -1);
    }
  return TRUE;
}

static void
free_weak_ref (gpointer ref, GClosure *closure)
{
  g_weak_ref_clear (ref);
  g_free (ref);
}

static void
on_popover_unmapped (GtkWidget *popover, GWeakRef *earlier_focus)
{
  GtkRoot *root = gtk_widget_get_root (popover);
  GtkWidget *focus = gtk_root_get_focus (root);
  g_autoptr (GtkWidget) earlier = g_weak_ref_get (earlier_focus);

  gtk_widget_set_can_target (GTK_WIDGET (root), TRUE);
  /* A closed submenu would keep the focus, and with it every key. */
  if (GTK_IS_POPOVER_MENU (popover) && focus && gtk_widget_is_ancestor (focus, popover))
    gtk_root_set_focus (root, earlier && gtk_widget_get_mapped (earlier) ? earlier : NULL);
  g_signal_handlers_disconnect_by_func (popover, on_popover_unmapped, earlier_focus);
}

static gboolean
follow_popover (GSignalInvocationHint *hint, guint n_values, const GValue *values, gpointer data)
{
  GtkWidget *popover = g_value_get_object (values);

  if (!GTK_IS_POPOVER (popover) || !gtk_popover_get_autohide (GTK_POPOVER (popover)))
    return TRUE;
  GtkRoot *root = gtk_widget_get_root (popover);
  GWeakRef *focus = g_new (GWeakRef, 1);

  g_weak_ref_init (focus, gtk_root_get_focus (root));
  g_signal_connect_data (popover, "unmap", G_CALLBACK (on_popover_unmapped), focus, free_weak_ref,
                         G_CONNECT_DEFAULT);
  /* GTK would show the tooltip of whatever is under the pointer, on top of the popover. */
  gtk_widget_set_can_target (GTK_WIDGET (root), FALSE);
  return TRUE;
}

void
stal_compat_mend_menus (void)
{
  g_autoptr (GTypeClass) widgets = g_type_class_ref (GTK_TYPE_WIDGET);
  guint map = g_signal_lookup ("map", GTK_TYPE_WIDGET);

  /* GTK makes the items and most popovers itself. */
  g_signal_add_emission_hook (map, 0, name_menu_item, NULL, NULL);
  g_signal_add_emission_hook (map, 0, follow_popover, NULL, NULL);
}

static void
empty_menus (gpointer data)
{
  g_autoptr (GPtrArray) menus = data;

  for (guint i = 0; i < menus->len; i++)
    g_menu_remove_all (menus->pdata[i]);
}

static void
add_links (GPtrArray *menus, GMenuModel *menu)
{
  for (int i = 0; i < g_menu_model_get_n_items (menu); i++)
    {
      g_autoptr (GMenuLinkIter) links = g_menu_model_iterate_item_links (menu, i);
      while (g_menu_link_iter_next (links))
        g_ptr_array_add (menus, g_menu_link_iter_get_value (links));
    }
}

/* The popover is still being taken apart, and must not hear of a change. */
static void
empty_menus_later (gpointer menus)
{
  g_idle_add_once (empty_menus, menus);
}

void
stal_compat_free_sections_with (GMenuModel *menu)
{
  GPtrArray *menus = g_ptr_array_new_with_free_func (g_object_unref);

  add_links (menus, menu);
  for (guint i = 0; i < menus->len; i++)
    add_links (menus, menus->pdata[i]);
  g_object_set_data_full (G_OBJECT (menu), "stal-sections", menus, empty_menus_later);
}

double
stal_compat_get_scale (GdkSurface *surface)
{
  double scale = gdk_surface_get_scale_factor (surface);

  /* GTK has fractional scales from 4.12 on. */
  if (g_object_class_find_property (G_OBJECT_GET_CLASS (surface), "scale"))
    g_object_get (surface, "scale", &scale, NULL);
  return scale;
}
