#include "app/record/record-dialog.h"

#include "app/compat.h"
#include "app/recent-files.h"
#include "app/record/command-text.h"
#include "app/resources.h"
#include "app/settings.h"
#include "app/widgets/menu.h"
#include "base/i18n.h"
#include "base/plain-text.h"

#include <sys/stat.h>
#include <unistd.h>

#define MAX_RECENT 10
#define MAX_PROCESS_CHARACTERS 300
#define PID "stal-pid"

struct _StalRecordDialog
{
  AdwWindow parent_instance;
  GtkListBox *templates;
  GtkStack *targets;
  GtkStackPage *process_page;
  GtkStackPage *server_page;
  GtkEditable *command;
  GtkMenuButton *recent_button;
  GtkEditable *folder;
  GtkEditable *environment;
  GtkLabel *caution;
  GtkEditable *process_search;
  GtkListBox *processes;
  GtkEditable *address;
  GtkSpinButton *seconds;
  GtkLabel *problem;

  GtkCheckButton *choices[STAL_N_TEMPLATES];
  GVariant *recent; /* of template, command and folder; the newest first */
  StalRecipeChosen chosen;
};

G_DEFINE_FINAL_TYPE (StalRecordDialog, stal_record_dialog, ADW_TYPE_WINDOW)

/* Templates */

static StalTemplate
get_template (StalRecordDialog *self)
{
  for (StalTemplate each = 0; each < STAL_N_TEMPLATES; each++)
    if (gtk_check_button_get_active (self->choices[each]))
      return each;
  return STAL_TEMPLATE_TIME;
}

static void
offer_targets (StalRecordDialog *self, GtkCheckButton *choice)
{
  if (!gtk_check_button_get_active (choice))
    return;
  gtk_stack_page_set_visible (self->process_page, stal_template_can_attach (get_template (self)));
  gtk_stack_page_set_visible (self->server_page, get_template (self) == STAL_TEMPLATE_TASKS);
}

static void
list_templates (StalRecordDialog *self)
{
  for (StalTemplate each = 0; each < STAL_N_TEMPLATES; each++)
    {
      GtkWidget *choice = g_object_new (GTK_TYPE_CHECK_BUTTON, "valign", GTK_ALIGN_CENTER, "group",
                                        self->choices[0], NULL);
      GtkWidget *row = g_object_new (ADW_TYPE_ACTION_ROW, "use-markup", FALSE, "focusable", FALSE,
                                     "activatable-widget", choice, NULL);

      g_object_set (row, "title", stal_template_get_title (each), "subtitle",
                    stal_template_get_summary (each), NULL);
      adw_action_row_add_prefix (ADW_ACTION_ROW (row), choice);
      gtk_list_box_append (self->templates, row);
      self->choices[each] = GTK_CHECK_BUTTON (choice);
      g_signal_connect_swapped (choice, "toggled", G_CALLBACK (offer_targets), self);
    }
  gtk_check_button_set_active (self->choices[STAL_TEMPLATE_TIME], TRUE);
}

/* Processes */

static int
get_pid (GtkListBoxRow *row)
{
  return row ? GPOINTER_TO_INT (g_object_get_data (G_OBJECT (row), PID)) : 0;
}

/* NULL for another user's process, a kernel thread or one that has ended. */
static char *
describe_process (int pid)
{
  g_autofree char *path = g_strdup_printf ("/proc/%d/cmdline", pid);
  g_autofree char *words = NULL;
  struct stat status;
  gsize length;

  if (stat (path, &status) != 0 || status.st_uid != getuid () ||
      !g_file_get_contents (path, &words, &length, NULL) || length == 0)
    return NULL;
  for (gsize i = 0; i < length; i++)
    if (!words[i])
      words[i] = ' ';
  g_autofree char *valid = stal_text_to_utf8 (words, length);
  g_autofree char *shortened = stal_text_dup_shortened (g_strchomp (valid), MAX_PROCESS_CHARACTERS);
  g_autofree char *line = stal_text_dup_printable (shortened);
  return g_strdup_printf ("%d  %s", pid, line);
}

static gboolean
matches_search (GtkListBoxRow *row, gpointer search)
{
  g_autofree char *wanted = g_utf8_casefold (gtk_editable_get_text (search), -1);
  g_autofree char *text =
      g_utf8_casefold (gtk_label_get_text (GTK_LABEL (gtk_list_box_row_get_child (row))), -1);

  return strstr (text, wanted) != NULL;
}

static int
compare_newest_first (GtkListBoxRow *a, GtkListBoxRow *b, gpointer data)
{
  return get_pid (b) - get_pid (a);
}

static void
list_processes (StalRecordDialog *self)
{
  g_autoptr (GDir) folder = g_dir_open ("/proc", 0, NULL);
  int selected = get_pid (gtk_list_box_get_selected_row (self->processes));
  GtkListBoxRow *row;
  const char *name;
  gint64 pid;

  while ((row = gtk_list_box_get_row_at_index (self->processes, 0)))
    gtk_list_box_remove (self->processes, GTK_WIDGET (row));
  while (folder && (name = g_dir_read_name (folder)))
    {
      g_autofree char *text =
          g_ascii_string_to_signed (name, 10, 1, G_MAXINT, &pid, NULL) && pid != getpid ()
              ? describe_process ((int) pid)
              : NULL;
      if (!text)
        continue;
      row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "tooltip-text", text, "child",
                          g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "ellipsize",
                                        PANGO_ELLIPSIZE_END, "max-width-chars", 1, NULL),
                          NULL);
      g_object_set_data (G_OBJECT (row), PID, GINT_TO_POINTER ((int) pid));
      gtk_list_box_append (self->processes, GTK_WIDGET (row));
      if (pid == selected)
        gtk_list_box_select_row (self->processes, row);
    }
}

/* A search selects its first match, so that a hidden process is never the one recorded. */
static void
search_processes (StalRecordDialog *self)
{
  GtkListBoxRow *row;

  gtk_list_box_invalidate_filter (self->processes);
  for (int i = 0; (row = gtk_list_box_get_row_at_index (self->processes, i)); i++)
    if (matches_search (row, self->process_search))
      break;
  gtk_list_box_select_row (self->processes, row);
}

/* Recent commands. Their environments are left out, since those often hold secrets. */

static void
use_recent (GtkWidget *widget, const char *action, GVariant *position)
{
  StalRecordDialog *self = STAL_RECORD_DIALOG (widget);
  const char *name, *command, *folder;

  g_variant_get_child (self->recent, g_variant_get_uint32 (position), "(&s&s&s)", &name, &command,
                       &folder);
  if (stal_template_find (name) != STAL_N_TEMPLATES)
    gtk_check_button_set_active (self->choices[stal_template_find (name)], TRUE);
  gtk_editable_set_text (self->command, command);
  gtk_editable_set_text (self->folder, folder);
}

static void
clear_recent (GtkWidget *widget, const char *action, GVariant *parameter)
{
  stal_settings_set_recent_commands (g_variant_new ("a(sss)", NULL));
  gtk_widget_set_sensitive (GTK_WIDGET (STAL_RECORD_DIALOG (widget)->recent_button), FALSE);
}

static void
list_recent (StalRecordDialog *self)
{
  g_autoptr (GMenu) menu = g_menu_new ();
  GMenu *commands = stal_menu_add_section (menu);
  const char *command;

  for (guint32 i = 0; i < g_variant_n_children (self->recent); i++)
    {
      g_variant_get_child (self->recent, i, "(&s&s&s)", NULL, &command, NULL);
      stal_menu_append_about (commands, "%s", command, "dialog.use-recent",
                              g_variant_new_uint32 (i));
    }
  stal_menu_append (stal_menu_add_section (menu), _ ("C_lear All"), "dialog.clear-recent", NULL);
  stal_menu_give_to_button (menu, self->recent_button);
  gtk_widget_set_sensitive (GTK_WIDGET (self->recent_button),
                            g_variant_n_children (self->recent) > 0);
}

static void
remember (StalRecordDialog *self, const StalRecipe *recipe)
{
  g_autofree char *command = stal_command_text_join (recipe->command);
  const char *folder = gtk_editable_get_text (self->folder);
  g_autoptr (GVariant) before = stal_settings_dup_recent_commands ();
  const char *name, *old_command, *old_folder;
  GVariantBuilder list;

  if (!stal_recent_files_are_kept () || !g_utf8_validate (command, -1, NULL))
    return;
  g_variant_builder_init (&list, G_VARIANT_TYPE ("a(sss)"));
  g_variant_builder_add (&list, "(sss)", stal_template_get_name (recipe->template), command,
                         folder);
  for (gsize i = 0, count = 1; i < g_variant_n_children (before) && count < MAX_RECENT; i++)
    {
      g_variant_get_child (before, i, "(&s&s&s)", &name, &old_command, &old_folder);
      if (g_str_equal (old_command, command) && g_str_equal (old_folder, folder))
        continue;
      g_variant_builder_add (&list, "(sss)", name, old_command, old_folder);
      count++;
    }
  stal_settings_set_recent_commands (g_variant_builder_end (&list));
}

/* The recipe */

static void
set_text (GtkEditable *entry, const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text ? text : "", -1);

  gtk_editable_set_text (entry, valid);
}

static void
on_folder_chosen (GtkWindow *dialog, GListModel *files)
{
  g_autoptr (GFile) file = g_list_model_get_item (files, 0);

  if (file)
    set_text (STAL_RECORD_DIALOG (dialog)->folder, g_file_peek_path (file));
}

static void
choose_folder (GtkWindow *self)
{
  stal_compat_choose_files (self, _ ("Choose the Folder to Run In"),
                            GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, on_folder_chosen);
}

/* These three return what keeps @recipe from being recorded, or NULL. */

static char *
read_command (StalRecordDialog *self, StalRecipe *recipe)
{
  const char *typed = gtk_editable_get_text (self->folder);
  gboolean is_at_home = *typed == '~' && strchr ("/", typed[1]);
  g_autofree char *folder = g_strconcat (is_at_home ? "." : "", typed + is_at_home, NULL);
  g_autoptr (GError) error = NULL;

  if (!stal_command_text_parse (gtk_editable_get_text (self->command),
                                gtk_editable_get_text (self->environment), recipe, &error))
    return g_strdup (error->message);
  recipe->folder = g_canonicalize_filename (folder, g_get_home_dir ());
  return g_file_test (recipe->folder, G_FILE_TEST_IS_DIR)
             ? NULL
             : g_strdup_printf (_ ("There is no folder “%s”."), typed);
}

static char *
read_process (StalRecordDialog *self, StalRecipe *recipe)
{
  recipe->pid = get_pid (gtk_list_box_get_selected_row (self->processes));
  return recipe->pid ? NULL : g_strdup (_ ("Choose the process to record."));
}

static char *
read_server (StalRecordDialog *self, StalRecipe *recipe)
{
  gtk_spin_button_update (self->seconds);
  recipe->address = g_strstrip (g_strdup (gtk_editable_get_text (self->address)));
  recipe->seconds = (guint) gtk_spin_button_get_value_as_int (self->seconds);
  return *recipe->address ? NULL : g_strdup (_ ("Enter the server’s address."));
}

static void
confirm (StalRecordDialog *self)
{
  GtkWindow *window = gtk_window_get_transient_for (GTK_WINDOW (self));
  const char *target = gtk_stack_get_visible_child_name (self->targets);
  g_autoptr (StalRecipe) recipe = stal_recipe_copy (&(StalRecipe){ get_template (self) });
  g_autofree char *problem = g_str_equal (target, "command")   ? read_command (self, recipe)
                             : g_str_equal (target, "process") ? read_process (self, recipe)
                                                               : read_server (self, recipe);
  StalRecipeChosen chosen = self->chosen;

  if (problem)
    {
      gtk_label_set_text (self->problem, problem);
      gtk_widget_set_visible (GTK_WIDGET (self->problem), TRUE);
      return;
    }
  if (recipe->command)
    remember (self, recipe);
  gtk_window_destroy (GTK_WINDOW (self));
  chosen (window, recipe);
}

static void
show_processes (StalRecordDialog *self)
{
  list_processes (self);
  gtk_widget_grab_focus (GTK_WIDGET (self->process_search));
}

static void
hide_problem (StalRecordDialog *self)
{
  gtk_widget_set_visible (GTK_WIDGET (self->problem), FALSE);
}

static void
fill_in (StalRecordDialog *self, const StalRecipe *draft)
{
  g_autofree char *command = stal_command_text_join (draft->command);
  g_autofree char *environment = stal_command_text_join (draft->environment);

  gtk_check_button_set_active (self->choices[draft->template], TRUE);
  set_text (self->command, command);
  set_text (self->environment, environment);
  set_text (self->address, draft->address);
  if (draft->folder)
    set_text (self->folder, draft->folder);
  if (draft->seconds)
    gtk_spin_button_set_value (self->seconds, draft->seconds);
  if (draft->address && gtk_stack_page_get_visible (self->server_page))
    gtk_stack_set_visible_child_name (self->targets, "server");
  if (!draft->pid || !gtk_stack_page_get_visible (self->process_page))
    return;
  list_processes (self);
  GtkListBoxRow *row;
  for (int i = 0; (row = gtk_list_box_get_row_at_index (self->processes, i)); i++)
    if (get_pid (row) == draft->pid)
      gtk_list_box_select_row (self->processes, row);
  gtk_stack_set_visible_child_name (self->targets, "process");
}

/* The entry may be too short for the command, all of which must be seen. */
static void
warn_of_origin (StalRecordDialog *self)
{
  g_autofree char *text =
      g_strdup_printf (_ ("This command comes from the trace. Record it only if you trust it: %s"),
                       gtk_editable_get_text (self->command));

  gtk_label_set_text (self->caution, text);
  gtk_widget_set_visible (GTK_WIDGET (self->caution), TRUE);
  gtk_window_set_default_widget (GTK_WINDOW (self), NULL);
}

static void
finalize (GObject *object)
{
  g_variant_unref (STAL_RECORD_DIALOG (object)->recent);
  G_OBJECT_CLASS (stal_record_dialog_parent_class)->finalize (object);
}

static void
stal_record_dialog_class_init (StalRecordDialogClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = finalize;
  gtk_widget_class_set_template_from_resource (widget_class, STAL_RESOURCE ("record-dialog.ui"));
  gtk_widget_class_bind_template_child (widget_class, StalRecordDialog, templates);
  gtk_widget_class_bind_template_child (widget_class, StalRecordDialog, targets);
  gtk_widget_class_bind_template_child (widget_class, StalRecordDialog, process_page);
  gtk_widget_class_bind_template_child (widget_class, StalRecordDialog, server_page);
  gtk_widget_class_bind_template_child (widget_class, StalRecordDialog, command);
  gtk_widget_class_bind_template_child (widget_class, StalRecordDialog, recent_button);
  gtk_widget_class_bind_template_child (widget_class, StalRecordDialog, folder);
  gtk_widget_class_bind_template_child (widget_class, StalRecordDialog, environment);
  gtk_widget_class_bind_template_child (widget_class, StalRecordDialog, caution);
  gtk_widget_class_bind_template_child (widget_class, StalRecordDialog, process_search);
  gtk_widget_class_bind_template_child (widget_class, StalRecordDialog, processes);
  gtk_widget_class_bind_template_child (widget_class, StalRecordDialog, address);
  gtk_widget_class_bind_template_child (widget_class, StalRecordDialog, seconds);
  gtk_widget_class_bind_template_child (widget_class, StalRecordDialog, problem);
  gtk_widget_class_bind_template_callback (widget_class, confirm);
  gtk_widget_class_bind_template_callback (widget_class, choose_folder);
  gtk_widget_class_bind_template_callback (widget_class, hide_problem);
  gtk_widget_class_bind_template_callback (widget_class, show_processes);
  gtk_widget_class_bind_template_callback (widget_class, search_processes);
  gtk_widget_class_install_action (widget_class, "dialog.use-recent", "u", use_recent);
  gtk_widget_class_install_action (widget_class, "dialog.clear-recent", NULL, clear_recent);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
stal_record_dialog_init (StalRecordDialog *self)
{
  g_autofree char *folder = g_get_current_dir ();

  gtk_widget_init_template (GTK_WIDGET (self));
  self->recent = stal_recent_files_are_kept ()
                     ? stal_settings_dup_recent_commands ()
                     : g_variant_ref_sink (g_variant_new ("a(sss)", NULL));
  list_templates (self);
  list_recent (self);
  set_text (self->folder, folder);
  gtk_list_box_set_filter_func (self->processes, matches_search, self->process_search, NULL);
  gtk_list_box_set_sort_func (self->processes, compare_newest_first, NULL, NULL);
}

void
stal_record_dialog_show (GtkWindow *window, const StalRecipe *draft, gboolean is_from_trace,
                         StalRecipeChosen chosen)
{
  StalRecordDialog *self = g_object_new (STAL_TYPE_RECORD_DIALOG, "transient-for", window, NULL);

  self->chosen = chosen;
  if (draft)
    fill_in (self, draft);
  else if (g_variant_n_children (self->recent) > 0)
    gtk_widget_activate_action (GTK_WIDGET (self), "dialog.use-recent", "u", 0);
  if (is_from_trace)
    warn_of_origin (self);
  if (g_str_equal (gtk_stack_get_visible_child_name (self->targets), "command"))
    gtk_widget_grab_focus (GTK_WIDGET (self->command));
  gtk_window_present (GTK_WINDOW (self));
}
