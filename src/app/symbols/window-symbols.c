/* A window's folders of symbols, and the actions that add and fetch them. */
#include "app/window-private.h"

#include "app/compat.h"
#include "app/settings.h"
#include "app/symbols/fetch-dialog.h"
#include "app/widgets/menu.h"
#include "base/i18n.h"
#include "import/load.h"

static void
set_member (GPtrArray *folders, const char *folder, gboolean is_member)
{
  guint position;

  if (g_ptr_array_find_with_equal_func (folders, folder, g_str_equal, &position))
    g_ptr_array_remove_index (folders, position);
  if (is_member)
    g_ptr_array_add (folders, g_strdup (folder));
}

static GPtrArray *
dup_remembered_folders (void)
{
  g_auto (GStrv) paths = stal_settings_dup_symbol_folders ();
  GPtrArray *folders = g_ptr_array_new_null_terminated (1, g_free, TRUE);

  for (char **path = paths; *path; path++)
    set_member (folders, *path, TRUE);
  return folders;
}

GPtrArray *
stal_window_dup_symbol_folders (StalWindow *self)
{
  GPtrArray *folders = dup_remembered_folders ();

  for (guint i = 0; i < self->symbol_folders->len; i++)
    set_member (folders, self->symbol_folders->pdata[i], TRUE);
  return folders;
}

void
stal_window_add_symbol_folder (StalWindow *self, const char *folder)
{
  set_member (self->symbol_folders, folder, TRUE);
}

static void
list_symbol_folders (StalWindow *self)
{
  g_autoptr (GPtrArray) folders = stal_window_dup_symbol_folders (self);

  g_menu_remove_all (self->folder_menu);
  for (guint i = 0; i < folders->len; i++)
    if (g_utf8_validate (folders->pdata[i], -1, NULL))
      stal_menu_append_about (self->folder_menu, _ ("Forget “%s”"), folders->pdata[i],
                              "win.forget-symbols", g_variant_new_string (folders->pdata[i]));
}

static void
read_symbols_again (GtkWindow *window)
{
  StalWindow *self = STAL_WINDOW (window);

  if (!self->stamp)
    return;
  g_action_group_activate_action (G_ACTION_GROUP (self), "reload", NULL);
  self->has_new_symbols = TRUE;
}

static void
use_symbol_folder (StalWindow *self, const char *folder, gboolean is_used)
{
  g_autoptr (GPtrArray) remembered = dup_remembered_folders ();

  set_member (remembered, folder, is_used);
  set_member (self->symbol_folders, folder, is_used);
  stal_settings_set_symbol_folders ((const char *const *) remembered->pdata);
  list_symbol_folders (self);
  read_symbols_again (GTK_WINDOW (self));
}

static void
add_symbols (GtkWindow *window, const char *folder)
{
  if (!folder || !g_path_is_absolute (folder) || !g_file_test (folder, G_FILE_TEST_IS_DIR))
    stal_compat_show_message (window, _ ("Cannot Add Symbols"),
                              _ ("That is not the full path of a folder on this computer."));
  else if (!g_utf8_validate (folder, -1, NULL))
    stal_compat_show_message (window, _ ("Cannot Use That Name"),
                              _ ("The path is not valid UTF-8. Choose another name or folder."));
  else
    use_symbol_folder (STAL_WINDOW (window), folder, TRUE);
}

static void
on_symbols_chosen (GtkWindow *window, GListModel *files)
{
  g_autoptr (GFile) file = g_list_model_get_item (files, 0);

  if (file && gtk_window_get_application (window))
    add_symbols (window, g_file_peek_path (file));
}

static void
choose_symbols (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  stal_compat_choose_files (self, _ ("Choose a dSYM, or a Folder with Binaries or Debug Files"),
                            GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, on_symbols_chosen);
}

static void
add_symbols_from (GSimpleAction *action, GVariant *folder, gpointer self)
{
  add_symbols (self, g_variant_get_string (folder, NULL));
}

static void
forget_symbols (GSimpleAction *action, GVariant *folder, gpointer self)
{
  use_symbol_folder (self, g_variant_get_string (folder, NULL), FALSE);
}

static void
fetch_symbols (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  stal_fetch_dialog_show (self, STAL_WINDOW (self)->document, read_symbols_again);
}

static void
update_lines_sign (GtkWidget *sign, StalChange change, StalDocument *document)
{
  StalWindow *self = STAL_WINDOW (gtk_widget_get_root (sign));

  if (self && self->document == document)
    gtk_widget_set_visible (sign, stal_document_get_trace (document)->has_deferred_lines);
}

void
stal_window_offer_symbols (StalWindow *self, const StalTrace *trace)
{
  static const GActionEntry actions[] = { { "add-symbols", choose_symbols },
                                          { "add-symbols-from", add_symbols_from, "s" },
                                          { "fetch-symbols", fetch_symbols } };
  GActionMap *map = G_ACTION_MAP (self);

  g_action_map_add_action_entries (map, actions, G_N_ELEMENTS (actions), self);
  stal_window_enable (self, "add-symbols", self->stamp && trace->mappings.len > 0);
  stal_window_enable (self, "fetch-symbols", self->stamp && stal_import_can_fetch_symbols (trace));
  list_symbol_folders (self);
  stal_document_observe (self->document, self->lines_sign, G_CALLBACK (update_lines_sign));
  update_lines_sign (self->lines_sign, 0, self->document);
}

void
stal_window_init_symbols (StalWindow *self)
{
  static const GActionEntry actions[] = { { "forget-symbols", forget_symbols, "s" } };

  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
  self->symbol_folders = g_ptr_array_new_with_free_func (g_free);
  list_symbol_folders (self);
}
