#include "app/window-private.h"

#include "app/actions.h"
#include "app/compare/compare-actions.h"
#include "app/compat.h"
#include "app/export/exporter.h"
#include "app/load-job.h"
#include "app/opening.h"
#include "app/pages/pages.h"
#include "app/recent-files.h"
#include "app/resources.h"
#include "app/settings.h"
#include "app/shortcuts.h"
#include "app/start-page.h"
#include "app/symbols/notice-bar.h"
#include "app/tasks/task-actions.h"
#include "app/trace-files.h"
#include "app/trace-info.h"
#include "app/trace-view.h"
#include "app/views/saved-views.h"
#include "app/widgets/menu.h"
#include "app/widgets/toast.h"
#include "base/error.h"
#include "base/i18n.h"
#include "base/plain-text.h"
#include "import/load.h"

#define PROGRESS_INTERVAL_MS 80
#define MAX_LISTED_WARNINGS 200

G_DEFINE_FINAL_TYPE (StalWindow, stal_window, ADW_TYPE_APPLICATION_WINDOW)

static void
set_title (StalWindow *self, const char *title, const char *subtitle)
{
  gtk_window_set_title (GTK_WINDOW (self), title);
  adw_window_title_set_title (self->window_title, title);
  adw_window_title_set_subtitle (self->window_title, subtitle);
}

static void
stop_loading (StalWindow *self)
{
  if (self->progress)
    g_cancellable_cancel (stal_progress_get_cancellable (self->progress));
  g_clear_pointer (&self->progress, stal_progress_unref);
  self->has_new_symbols = FALSE;
  g_clear_pointer (&self->new_notes, g_strfreev);
  /* A bar that has pulsed asks for every frame, even when hidden, until it gets a fraction. */
  if (self->progress_timer && gtk_widget_get_mapped (GTK_WIDGET (self)))
    gtk_progress_bar_set_fraction (self->progress_bar, 0);
  g_clear_handle_id (&self->progress_timer, g_source_remove);
}

static void
show_warnings (StalWindow *self, const StalTrace *trace)
{
  gsize count = trace->warnings.len;
  g_autofree char *label =
      g_strdup_printf (ngettext ("%u warning", "%u warnings", count), (guint) count);
  g_autoptr (GString) text = g_string_new (NULL);

  for (gsize i = 0; i < MIN (count, MAX_LISTED_WARNINGS); i++)
    {
      g_string_append (text, i ? "\n\n" : "");
      stal_text_append_printable (text, trace->warnings.data[i]);
    }
  if (count > MAX_LISTED_WARNINGS)
    g_string_append_printf (text, "\n\n%s", _ ("“stalactite-cli info” lists the rest."));
  adw_button_content_set_label (self->warnings_label, label);
  gtk_label_set_text (self->warnings_text, text->str);
  gtk_widget_set_visible (self->warnings_button, count > 0);
}

static void
return_to_trace (StalWindow *self)
{
  gtk_stack_set_visible_child_name (self->stack, "trace");
  gtk_widget_grab_focus (adw_bin_get_child (self->trace_bin));
}

/* The next run may lack what some actions work on, so replacing them is not enough. */
static void
close_document (StalWindow *self)
{
  gtk_window_set_focus (GTK_WINDOW (self), NULL);
  adw_bin_set_child (self->trace_bin, NULL);
  g_auto (GStrv) actions = g_action_group_list_actions (G_ACTION_GROUP (self));
  for (char **name = actions; *name; name++)
    if (!g_strv_contains ((const char *const *) self->own_actions, *name))
      g_action_map_remove_action (G_ACTION_MAP (self), *name);
  g_clear_object (&self->document);
}

void
stal_window_enable (StalWindow *self, const char *action, gboolean is_enabled)
{
  g_simple_action_set_enabled (
      G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (self), action)), is_enabled);
}

static void
show_info (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  stal_trace_info_show (self, stal_document_get_trace (STAL_WINDOW (self)->document));
}

static void on_run_chosen (StalWindow *self, GVariant *parameter);
static void reload (GtkWindow *window, StalViewFile *view);

static char *
dup_run_label (guint32 run)
{
  return g_strdup_printf (_ ("Run %u"), run);
}

/* The state of the action "run" stays the run of @trace, until another run has loaded. */
static void
offer_runs (StalWindow *self, const StalTrace *trace)
{
  g_autoptr (GSimpleAction) action = g_simple_action_new_stateful (
      "run", G_VARIANT_TYPE_UINT32, g_variant_new_uint32 (trace->run));
  g_autoptr (GMenu) menu = g_menu_new ();
  g_autofree char *current = dup_run_label (trace->run);

  g_signal_connect_object (action, "change-state", G_CALLBACK (on_run_chosen), self,
                           G_CONNECT_SWAPPED);
  g_action_map_add_action (G_ACTION_MAP (self), G_ACTION (action));
  STAL_ARRAY_FOREACH (run, &trace->runs)
    {
      g_autofree char *label = dup_run_label (*run);
      stal_menu_append (menu, label, "win.run", g_variant_new_uint32 (*run));
    }
  gtk_menu_button_set_menu_model (self->run_button, G_MENU_MODEL (menu));
  gtk_menu_button_set_label (self->run_button, current);
  gtk_widget_set_visible (GTK_WIDGET (self->run_button), trace->runs.len > 1);
}

/* Loading */

static void
show_trace (StalWindow *self, const StalTrace *trace, GAsyncResult *result)
{
  GListModel *files = stal_load_get_files (result);
  const StalLoadedView *loaded = stal_load_get_view (result);
  static const GActionEntry actions[] = { { "trace-info", show_info } };
  const char *format = stal_trace_get_format_title (trace);
  g_autofree char *subtitle =
      trace->has_time
          ? g_strdup_printf ("%s · %s", format, stal_format_duration (trace->duration_ns).text)
          : g_strdup (format);

  adw_bin_set_child (self->notes_bin, NULL);
  if (self->document)
    close_document (self);
  else
    self->own_actions = g_action_group_list_actions (G_ACTION_GROUP (self));
  self->document = stal_document_new (trace, files, stal_load_get_symbol_folders (result));
  g_free (self->stamp);
  self->stamp = g_strdup (loaded->stamp);
  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
  stal_recent_files_add (files);
  offer_runs (self, trace);
  stal_window_offer_symbols (self, trace);
  stal_compare_actions_install (GTK_WINDOW (self), self->document);
  stal_actions_install (G_ACTION_MAP (self), self->document);
  stal_timeline_actions_install (G_ACTION_MAP (self), self->document);
  stal_task_actions_install (G_ACTION_MAP (self), self->document);
  stal_frame_actions_install (G_ACTION_MAP (self), self->document);
  stal_flame_page_install_actions (G_ACTION_MAP (self), self->document);
  g_autofree char *title = stal_trace_files_dup_name (files);
  set_title (self, title, subtitle);
  show_warnings (self, trace);
  adw_bin_set_child (self->trace_bin, stal_trace_view_new (self->document, G_ACTION_MAP (self)));
  stal_exporter_attach (adw_bin_get_child (self->trace_bin), self->document);
  if (trace->baseline_measure != STAL_NONE)
    g_action_group_activate_action (G_ACTION_GROUP (self), "page",
                                    g_variant_new_string ("compare"));
  stal_saved_views_attach (adw_bin_get_child (self->trace_bin), self->document, loaded, reload);
  gtk_widget_set_visible (GTK_WIDGET (self->trace_bin), TRUE);
  return_to_trace (self);
}

/* NULL unless @files is one ordinary file that another application could read. */
static GFile *
dup_refused_file (GListModel *files, const GError *error)
{
  g_autoptr (GFile) file = g_list_model_get_item (files, 0);

  if (g_list_model_get_n_items (files) != 1 || stal_trace_files_get_given_name (file) ||
      g_error_matches (error, STAL_ERROR, STAL_ERROR_UNREADABLE) ||
      g_file_query_file_type (file, G_FILE_QUERY_INFO_NONE, NULL) != G_FILE_TYPE_REGULAR)
    return NULL;
  return g_steal_pointer (&file);
}

static void
open_with (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  StalWindow *self = data;

  if (self->refused)
    stal_compat_open_with (GTK_WINDOW (self), self->refused);
}

static void
show_error (StalWindow *self, GListModel *files, const GError *error)
{
  g_autofree char *title =
      g_strdup_printf (_ ("Cannot Open “%s”"), gtk_window_get_title (GTK_WINDOW (self)));
  g_autofree char *message = stal_text_to_utf8 (error->message, strlen (error->message));

  adw_status_page_set_title (self->error_page, title);
  gtk_label_set_text (self->error_text, message);
  const char *commands = stal_error_get_commands (error);
  gtk_widget_set_visible (self->error_commands_box, commands != NULL);
  adw_status_page_set_icon_name (self->error_page, commands ? NULL : "dialog-warning-symbolic");
  if (commands)
    {
      gtk_label_set_text (self->error_commands, commands);
      gtk_actionable_set_action_target (self->error_copy_button, "s", commands);
    }
  self->refused = dup_refused_file (files, error);
  gtk_widget_set_visible (self->open_with_button, self->refused != NULL);
  gtk_stack_set_visible_child_name (self->stack, "error");
  gtk_widget_grab_focus (self->error_button);
  /* The focus passes through the label, which then selects itself. */
  gtk_label_select_region (self->error_text, 0, 0);
}

static void
show_run_error (StalWindow *self, gboolean is_recording, const GError *error)
{
  g_autofree char *heading = is_recording ? g_strdup (_ ("Cannot Open the New Recording"))
                             : self->wanted_run == STAL_RUN_DEFAULT
                                 ? g_strdup (_ ("Cannot Reload the Trace"))
                                 : g_strdup_printf (_ ("Cannot Show Run %u"), self->wanted_run);
  g_autofree char *message = stal_text_to_utf8 (error->message, strlen (error->message));

  return_to_trace (self);
  stal_compat_show_message (GTK_WINDOW (self), heading, message);
}

static void
adopt_recording (StalWindow *self, GStrv notes)
{
  g_clear_pointer (&self->recipe, stal_recipe_free);
  self->recipe = stal_recipe_copy (stal_record_page_get_recipe (self->record_page));
  adw_bin_set_child (self->notes_bin, stal_notice_bar_new_for_recording (notes));
  gtk_widget_set_visible (self->again_button, TRUE);
  stal_window_enable (self, "run-again", TRUE);
  stal_window_enable (self, "show-output", TRUE);
}

static void
compare_with_reloaded (StalWindow *self, StalDocument *old, const StalLoadedView *loaded)
{
  g_autofree char *name =
      g_strdup_printf (_ ("%s before reloading"), gtk_window_get_title (GTK_WINDOW (self)));

  if (stal_compare_with_document (self->document, old, name,
                                  stal_document_get_state (self->document)->selection.range) &&
      loaded->notices->len == 0)
    stal_toast_show (GTK_WIDGET (self->trace_bin),
                     _ ("The trace as it was before is now the baseline."), STAL_TOAST_SECONDS);
}

static void
on_loaded (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (StalTraceRef) trace = stal_load_finish (result, &error);

  /* Closing the window cancels, so @data is alive in every other case. */
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;
  StalWindow *self = data;
  const StalLoadedView *loaded = stal_load_get_view (result);
  gboolean is_unchanged = g_strcmp0 (self->stamp, loaded->stamp) == 0;
  /* Ids of tracks and samples hold only while the files stay as they are. */
  gboolean inherits = self->has_new_symbols && is_unchanged;
  g_auto (GStrv) notes = g_steal_pointer (&self->new_notes);
  g_autoptr (StalDocument) old = self->document ? g_object_ref (self->document) : NULL;
  stop_loading (self);
  if (!trace)
    {
      if (old)
        show_run_error (self, notes != NULL, error);
      else
        show_error (self, stal_load_get_files (result), error);
      return;
    }
  show_trace (self, trace, result);
  if (notes)
    adopt_recording (self, notes);
  if (!old)
    return;
  if (notes)
    {
      g_autofree char *name = stal_trace_files_dup_name (stal_document_get_files (old));
      if (stal_compare_with_document (self->document, old, name, STAL_RANGE_ALL))
        stal_compare_show_page (GTK_WINDOW (self));
    }
  else if (inherits)
    stal_document_inherit (self->document, old);
  else if (!is_unchanged && self->wanted_run == STAL_RUN_DEFAULT)
    compare_with_reloaded (self, old, loaded);
}

static gboolean
show_progress (gpointer data)
{
  StalWindow *self = data;
  double fraction = stal_progress_get_fraction (self->progress);

  if (fraction < 0)
    gtk_progress_bar_pulse (self->progress_bar);
  else
    gtk_progress_bar_set_fraction (self->progress_bar, fraction);
  gtk_progress_bar_set_text (
      self->progress_bar,
      stal_format_value ((double) stal_progress_get_done (self->progress), STAL_UNIT_BYTES).text);
  return G_SOURCE_CONTINUE;
}

void
stal_window_start_loading (StalWindow *self, GListModel *files, guint32 run, StalViewFile *view)
{
  gtk_stack_set_visible_child_name (self->stack, "loading");
  gtk_widget_grab_focus (self->cancel_button);
  g_clear_object (&self->refused);
  self->wanted_run = run;
  self->progress = stal_progress_new ();
  self->progress_timer = g_timeout_add (PROGRESS_INTERVAL_MS, show_progress, self);
  show_progress (self);
  g_autoptr (GPtrArray) folders = stal_window_dup_symbol_folders (self);
  stal_load_async (files, run, (const char *const *) folders->pdata, stal_loaded_view_new (view),
                   self->progress, on_loaded, self);
}

static void
reload (GtkWindow *window, StalViewFile *view)
{
  StalWindow *self = STAL_WINDOW (window);

  if (stal_record_page_is_running (self->record_page))
    {
      stal_view_file_free (view);
      return;
    }
  stop_loading (self);
  stal_window_start_loading (self, stal_document_get_files (self->document), STAL_RUN_DEFAULT,
                             view);
}

/* The open run stays until the other has been read. */
static void
on_run_chosen (StalWindow *self, GVariant *parameter)
{
  guint32 run = g_variant_get_uint32 (parameter);
  const StalTrace *trace = stal_document_get_trace (self->document);

  if (stal_ids_find (&trace->runs, run) < 0 || stal_record_page_is_running (self->record_page))
    return;
  stop_loading (self);
  if (run == trace->run)
    return_to_trace (self);
  else
    stal_window_start_loading (self, stal_document_get_files (self->document), run, NULL);
}

StalWindow *
stal_window_find_free (StalWindow *self)
{
  if (!self->document && !self->progress && !stal_record_page_is_running (self->record_page))
    return self;
  StalWindow *other = stal_window_new (gtk_window_get_application (GTK_WINDOW (self)));
  for (guint i = 0; i < self->symbol_folders->len; i++)
    stal_window_add_symbol_folder (other, self->symbol_folders->pdata[i]);
  gtk_window_present (GTK_WINDOW (other));
  return other;
}

void
stal_window_open_trace (StalWindow *self, GListModel *files)
{
  StalWindow *window = stal_window_find_free (self);
  g_autofree char *title = stal_trace_files_dup_name (files);

  set_title (window, title, "");
  stal_window_start_loading (window, files, STAL_RUN_DEFAULT, NULL);
}

void
stal_window_go_back (StalWindow *self)
{
  stop_loading (self);
  if (self->document)
    {
      return_to_trace (self);
      return;
    }
  set_title (self, "Stalactite", "");
  gtk_stack_set_visible_child_name (self->stack, "start");
}

static void
cancel (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  if (STAL_WINDOW (self)->progress)
    stal_window_go_back (self);
}

/* The widget */

static void
copy_text (GSimpleAction *action, GVariant *text, gpointer self)
{
  gdk_clipboard_set_text (gtk_widget_get_clipboard (self), g_variant_get_string (text, NULL));
}

static void
dispose (GObject *object)
{
  StalWindow *self = STAL_WINDOW (object);

  stop_loading (self);
  /* A widget that is handling a key outlives the window, and may still change its actions. */
  if (self->document)
    close_document (self);
  G_OBJECT_CLASS (stal_window_parent_class)->dispose (object);
  g_clear_object (&self->refused);
  g_clear_pointer (&self->own_actions, g_strfreev);
  g_clear_pointer (&self->stamp, g_free);
  g_clear_pointer (&self->recipe, stal_recipe_free);
  g_clear_pointer (&self->symbol_folders, g_ptr_array_unref);
}

static void
stal_window_class_init (StalWindowClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = dispose;
  g_type_ensure (STAL_TYPE_RECORD_PAGE);
  g_type_ensure (STAL_TYPE_START_PAGE);
  gtk_widget_class_set_template_from_resource (widget_class, STAL_RESOURCE ("window.ui"));
  gtk_widget_class_bind_template_child (widget_class, StalWindow, window_title);
  gtk_widget_class_bind_template_child (widget_class, StalWindow, run_button);
  gtk_widget_class_bind_template_child (widget_class, StalWindow, open_button);
  gtk_widget_class_bind_template_child (widget_class, StalWindow, main_menu);
  gtk_widget_class_bind_template_child (widget_class, StalWindow, open_menu);
  gtk_widget_class_bind_template_child (widget_class, StalWindow, recent_menu);
  gtk_widget_class_bind_template_child (widget_class, StalWindow, stack);
  gtk_widget_class_bind_template_child (widget_class, StalWindow, cancel_button);
  gtk_widget_class_bind_template_child (widget_class, StalWindow, progress_bar);
  gtk_widget_class_bind_template_child (widget_class, StalWindow, error_page);
  gtk_widget_class_bind_template_child (widget_class, StalWindow, error_text);
  gtk_widget_class_bind_template_child (widget_class, StalWindow, error_button);
  gtk_widget_class_bind_template_child (widget_class, StalWindow, open_with_button);
  gtk_widget_class_bind_template_child (widget_class, StalWindow, error_commands_box);
  gtk_widget_class_bind_template_child (widget_class, StalWindow, error_commands);
  gtk_widget_class_bind_template_child (widget_class, StalWindow, error_copy_button);
  gtk_widget_class_bind_template_child (widget_class, StalWindow, warnings_button);
  gtk_widget_class_bind_template_child (widget_class, StalWindow, warnings_label);
  gtk_widget_class_bind_template_child (widget_class, StalWindow, warnings_text);
  gtk_widget_class_bind_template_child (widget_class, StalWindow, trace_bin);
  gtk_widget_class_bind_template_child (widget_class, StalWindow, lines_sign);
  gtk_widget_class_bind_template_child (widget_class, StalWindow, folder_menu);
  gtk_widget_class_bind_template_child (widget_class, StalWindow, again_button);
  gtk_widget_class_bind_template_child (widget_class, StalWindow, record_page);
  gtk_widget_class_bind_template_child (widget_class, StalWindow, notes_bin);
}

static void
stal_window_init (StalWindow *self)
{
  static const GActionEntry actions[] = {
    { "cancel", cancel },
    { "copy-text", copy_text, "s" },
    { "open-with", open_with },
  };

  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
  stal_opening_install (self);
  gtk_widget_init_template (GTK_WIDGET (self));
  stal_window_offer_recording (self);
  stal_window_init_symbols (self);
  stal_compat_free_sections_with (self->main_menu);
  stal_compat_free_sections_with (self->open_menu);
  stal_settings_keep_window_size (GTK_WINDOW (self));
  stal_recent_files_offer (GTK_WINDOW (self), self->recent_menu);
  /* Libadwaita 1.2 leaves the arrow without a name. */
  gtk_accessible_update_property (GTK_ACCESSIBLE (gtk_widget_get_last_child (self->open_button)),
                                  GTK_ACCESSIBLE_PROPERTY_LABEL, _ ("Open a Trace"), -1);
  stal_shortcuts_attach (GTK_WIDGET (self->warnings_button), GTK_SHORTCUT_SCOPE_MANAGED, "warnings",
                         g_object_ref (gtk_activate_action_get ()));
  stal_shortcuts_attach (GTK_WIDGET (self->run_button), GTK_SHORTCUT_SCOPE_MANAGED, "runs",
                         g_object_ref (gtk_activate_action_get ()));
}

StalWindow *
stal_window_new (GtkApplication *application)
{
  return g_object_new (STAL_TYPE_WINDOW, "application", application, NULL);
}
