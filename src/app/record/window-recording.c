/* A window's actions for recording. None takes a command: only the dialog makes a recipe. */
#include "app/window-private.h"

#include "app/record/command-text.h"
#include "app/record/record-dialog.h"
#include "app/trace-files.h"
#include "import/load.h"

static void
record_here (GtkWindow *window, const StalRecipe *recipe)
{
  StalWindow *self = STAL_WINDOW (window);

  if (stal_record_page_is_running (self->record_page))
    return;
  stal_window_go_back (self);
  gtk_stack_set_visible_child_name (self->stack, "record");
  stal_record_page_start (self->record_page, recipe);
}

static void
record_in_free_window (GtkWindow *window, const StalRecipe *recipe)
{
  record_here (GTK_WINDOW (stal_window_find_free (STAL_WINDOW (window))), recipe);
}

/* Times, threads and tasks are those of one run, and would compare a part with a whole. */
static StalViewFile *
capture_for_next_run (StalWindow *self)
{
  const StalTrace *trace = stal_document_get_trace (self->document);
  const StalViewState *shown = stal_document_get_state (self->document);
  g_autoptr (StalViewState) state = stal_document_new_first_state (trace);
  g_autoptr (GVariant) page = g_action_group_get_action_state (G_ACTION_GROUP (self), "page");
  const char *name = g_variant_get_string (page, NULL);

  stal_view_state_adopt (state, shown,
                         STAL_CHANGE_OPERATIONS | STAL_CHANGE_SEARCH | STAL_CHANGE_COLORS);
  state->selection.measure = shown->selection.measure;
  return stal_view_file_new (trace, state, *name ? name : NULL);
}

static void
on_recorded (StalWindow *self, const char *path, GStrv notes)
{
  g_autoptr (GListModel) files = stal_trace_files_new (path);

  if (self->document)
    stal_window_start_loading (self, files, STAL_RUN_DEFAULT, capture_for_next_run (self));
  else
    stal_window_open_trace (self, files);
  self->new_notes = notes ? g_strdupv (notes) : g_new0 (char *, 1);
}

static void
record (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  stal_record_dialog_show (self, STAL_WINDOW (self)->recipe, FALSE, record_in_free_window);
}

/* Offers to record the document's program with the template @name. */
static void
record_with (GSimpleAction *action, GVariant *name, gpointer data)
{
  StalWindow *self = data;
  StalTemplate template = stal_template_find (g_variant_get_string (name, NULL));
  g_autoptr (StalRecipe) draft =
      stal_recipe_copy (self->recipe ? self->recipe : &(StalRecipe){ 0 });

  if (template == STAL_N_TEMPLATES)
    return;
  draft->template = template;
  if (self->document && !self->recipe)
    {
      g_autofree char *path = self->stamp ? stal_document_dup_path (self->document) : NULL;
      draft->command = stal_command_text_find_program (
          stal_document_get_trace (self->document)->facts[STAL_FACT_COMMAND]);
      draft->folder = path && draft->command ? g_path_get_dirname (path) : NULL;
    }
  stal_record_dialog_show (data, draft, draft->command && !self->recipe, record_in_free_window);
}

static void
run_again (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  StalWindow *self = data;

  if (!self->new_notes)
    record_here (data, self->recipe);
}

static void
stop_recording (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  stal_record_page_stop (STAL_WINDOW (self)->record_page);
}

static void
edit_recording (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  const StalRecipe *recipe = stal_record_page_get_recipe (STAL_WINDOW (self)->record_page);

  if (recipe)
    stal_record_dialog_show (self, recipe, FALSE, record_here);
}

static void
leave_recording (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  if (!stal_record_page_is_running (STAL_WINDOW (self)->record_page))
    stal_window_go_back (self);
}

static void
show_output (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  StalWindow *self = data;

  if (!self->progress)
    gtk_stack_set_visible_child_name (self->stack, "record");
}

static void
show_recordings (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  stal_recordings_show (self);
}

void
stal_window_offer_recording (StalWindow *self)
{
  static const GActionEntry actions[] = {
    { "record", record },
    { "record-with", record_with, "s" },
    { "run-again", run_again },
    { "stop-recording", stop_recording },
    { "edit-recording", edit_recording },
    { "leave-recording", leave_recording },
    { "show-output", show_output },
    { "show-recordings", show_recordings },
  };

  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
  stal_window_enable (self, "run-again", FALSE);
  stal_window_enable (self, "show-output", FALSE);
  g_signal_connect_swapped (self->record_page, "recorded", G_CALLBACK (on_recorded), self);
}
