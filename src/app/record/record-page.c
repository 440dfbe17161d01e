#include "app/record/record-page.h"

#include "app/recent-files.h"
#include "app/resources.h"
#include "app/trace-files.h"
#include "base/i18n.h"
#include "base/plain-text.h"
#include "base/units.h"
#include "record/recording.h"

#include <errno.h>
#include <glib-unix.h>
#include <glib/gstdio.h>

#define STATUS_INTERVAL_MS 200
#define MAX_OUTPUT_CHARACTERS 20000

static const int ending_signals[] = { SIGINT, SIGTERM, SIGHUP };

typedef struct
{
  StalRecordPage *page; /* NULL once it is gone */
  StalRecording *recording;
  char *path;
  GThread *thread;
  GError *error;
  guint signal_sources[G_N_ELEMENTS (ending_signals)];
} Run;

struct _StalRecordPage
{
  AdwBin parent_instance;
  GtkLabel *heading;
  GtkLabel *target;
  GtkLabel *status;
  GtkWidget *stop_button;
  GtkWidget *edit_button;
  GtkTextView *output;

  StalRecipe *recipe;
  Run *run; /* or NULL */
  guint timer;
  gboolean is_stopping;
};

G_DEFINE_FINAL_TYPE (StalRecordPage, stal_record_page, ADW_TYPE_BIN)

static guint recorded_signal;

/* The folder of recordings */

static char *
dup_folder (void)
{
  return g_build_filename (g_get_user_data_dir (), "stalactite", "recordings", NULL);
}

/* Recordings hold copies of stacks, so the folder is the user's alone. */
static gboolean
make_folder (const char *folder)
{
  return g_mkdir_with_parents (folder, 0700) == 0 && g_chmod (folder, 0700) == 0;
}

static char *
dup_free_path (const char *folder, const StalRecipe *recipe)
{
  g_autofree char *name = stal_recipe_dup_file_name (recipe);
  const char *dot = strrchr (name, '.');
  int stem = (int) (dot ? (gsize) (dot - name) : strlen (name));
  char *path = g_build_filename (folder, name, NULL);

  for (guint number = 2; g_file_test (path, G_FILE_TEST_EXISTS); number++)
    {
      g_free (path);
      path = g_strdup_printf ("%s/%.*s-%u%s", folder, stem, name, number, name + stem);
    }
  return path;
}

void
stal_recordings_show (GtkWindow *window)
{
  g_autofree char *folder = dup_folder ();
  g_autofree char *uri = g_filename_to_uri (folder, NULL, NULL);

  make_folder (folder);
  gtk_show_uri (window, uri, GDK_CURRENT_TIME);
}

/* What the page shows */

static void
append_output (StalRecordPage *self)
{
  g_autofree char *output = stal_recording_take_output (self->run->recording);
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (self->output);
  GtkAdjustment *scroll = gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (self->output));
  GtkTextIter start, end;

  if (!output)
    return;
  /* Colour codes, and control characters other than tabs and line ends. */
  g_autoptr (GRegex) controls =
      g_regex_new ("\\e\\[[0-?]*[ -/]*[@-~]|[^\\P{Cc}\\t\\n\\r]", 0, 0, NULL);
  glong excess = g_utf8_strlen (output, -1) - MAX_OUTPUT_CHARACTERS;
  g_autofree char *plain = g_regex_replace_literal (
      controls, g_utf8_offset_to_pointer (output, MAX (excess, 0)), -1, 0, "", 0, NULL);
  gboolean follows =
      gtk_adjustment_get_value (scroll) + 2 * gtk_adjustment_get_page_size (scroll) >=
      gtk_adjustment_get_upper (scroll);

  gtk_text_buffer_get_end_iter (buffer, &end);
  gtk_text_buffer_insert (buffer, &end, plain ? plain : "", -1);
  gtk_text_buffer_get_start_iter (buffer, &start);
  gtk_text_buffer_get_iter_at_offset (
      buffer, &end, MAX (gtk_text_buffer_get_char_count (buffer) - MAX_OUTPUT_CHARACTERS, 0));
  gtk_text_buffer_delete (buffer, &start, &end);
  if (follows)
    gtk_text_view_scroll_mark_onscreen (self->output, gtk_text_buffer_get_mark (buffer, "end"));
}

static gboolean
show_status (gpointer data)
{
  static const char *const headings[] = {
    [STAL_RECORDING_STARTING] = N_ ("Starting…"),
    [STAL_RECORDING_ASKING] = N_ ("Waiting for Permission…"),
    [STAL_RECORDING_RUNNING] = N_ ("Recording"),
    [STAL_RECORDING_FINISHING] = N_ ("Finishing…"),
  };
  StalRecordPage *self = data;
  StalRecordingStatus status = stal_recording_get_status (self->run->recording);
  int seconds = (int) (status.elapsed_ns / 1000000000);
  g_autofree char *text = g_strdup_printf (
      "%s · %d:%02d · %s", stal_template_get_title (self->recipe->template), seconds / 60,
      seconds % 60, stal_format_value ((double) status.n_bytes, STAL_UNIT_BYTES).text);

  gtk_label_set_text (self->heading,
                      self->is_stopping ? _ ("Stopping…") : _ (headings[status.phase]));
  gtk_label_set_text (self->status, text);
  append_output (self);
  return G_SOURCE_CONTINUE;
}

static void
show_failure (StalRecordPage *self, const char *cause)
{
  g_autofree char *message = stal_text_to_utf8 (cause, strlen (cause));

  gtk_label_set_text (self->heading, _ ("Nothing Was Recorded"));
  gtk_label_set_text (self->status, message);
  gtk_widget_set_visible (self->stop_button, FALSE);
  gtk_widget_grab_focus (self->edit_button);
}

/* The run */

static void
show_end (StalRecordPage *self)
{
  Run *run = self->run;

  show_status (self);
  g_clear_handle_id (&self->timer, g_source_remove);
  self->run = NULL;
  if (run->error)
    {
      show_failure (self, run->error->message);
      return;
    }
  gtk_label_set_text (self->heading, _ ("Recorded"));
  g_signal_emit (self, recorded_signal, 0, run->path, stal_recording_get_notes (run->recording));
  gtk_widget_set_visible (self->stop_button, FALSE);
}

static void
on_ended (gpointer data)
{
  g_autofree Run *run = data;
  g_autoptr (GListModel) files = stal_trace_files_new (run->path);

  g_thread_join (run->thread);
  if (!run->error)
    stal_recent_files_add (files);
  if (run->page)
    show_end (run->page);
  for (gsize i = 0; i < G_N_ELEMENTS (ending_signals); i++)
    g_source_remove (run->signal_sources[i]);
  stal_recording_unref (run->recording);
  g_clear_error (&run->error);
  g_free (run->path);
  g_application_release (g_application_get_default ());
}

static gpointer
work (gpointer data)
{
  Run *run = data;

  stal_recording_run (run->recording, &run->error);
  g_idle_add_once (on_ended, run);
  return NULL;
}

/* Dying of the signal would lose the recording and leave the program running. */
static gboolean
quit (gpointer data)
{
  g_action_group_activate_action (G_ACTION_GROUP (g_application_get_default ()), "quit", NULL);
  return G_SOURCE_CONTINUE;
}

void
stal_record_page_start (StalRecordPage *self, const StalRecipe *recipe)
{
  g_autofree char *folder = dup_folder ();
  g_autofree char *target = stal_recipe_dup_target (recipe);
  g_autoptr (StalRecipe) before = self->recipe;

  self->recipe = stal_recipe_copy (recipe);
  self->is_stopping = FALSE;
  gtk_label_set_text (self->target, target);
  gtk_text_buffer_set_text (gtk_text_view_get_buffer (self->output), "", 0);
  if (!make_folder (folder))
    {
      const char *cause = g_strerror (errno);
      g_autofree char *message =
          g_strdup_printf (_ ("The folder for recordings, %s, cannot be made: %s."), folder, cause);
      show_failure (self, message);
      return;
    }
  Run *run = self->run = g_new0 (Run, 1);
  run->page = self;
  run->path = dup_free_path (folder, self->recipe);
  run->recording =
      stal_recording_new (self->recipe, run->path, STAL_RECORD_CAPTURES | STAL_RECORD_ELEVATES);
  for (gsize i = 0; i < G_N_ELEMENTS (ending_signals); i++)
    run->signal_sources[i] = g_unix_signal_add (ending_signals[i], quit, NULL);
  g_application_hold (g_application_get_default ());
  /* A thread of the pool may have a low priority, which the program would inherit. */
  run->thread = g_thread_new ("recording", work, run);
  self->timer = g_timeout_add (STATUS_INTERVAL_MS, show_status, self);
  show_status (self);
  gtk_widget_set_visible (self->stop_button, TRUE);
  gtk_widget_grab_focus (self->stop_button);
}

void
stal_record_page_stop (StalRecordPage *self)
{
  self->is_stopping = TRUE;
  if (self->run)
    stal_recording_stop (self->run->recording);
}

gboolean
stal_record_page_is_running (StalRecordPage *self)
{
  return self->run != NULL;
}

const StalRecipe *
stal_record_page_get_recipe (StalRecordPage *self)
{
  return self->recipe;
}

/* A closed window may outlive its closing, but it is unrealized at once. */
static void
unrealize (GtkWidget *widget)
{
  StalRecordPage *self = STAL_RECORD_PAGE (widget);

  stal_record_page_stop (self);
  if (self->run)
    self->run->page = NULL;
  self->run = NULL;
  g_clear_handle_id (&self->timer, g_source_remove);
  GTK_WIDGET_CLASS (stal_record_page_parent_class)->unrealize (widget);
}

static void
finalize (GObject *object)
{
  g_clear_pointer (&STAL_RECORD_PAGE (object)->recipe, stal_recipe_free);
  G_OBJECT_CLASS (stal_record_page_parent_class)->finalize (object);
}

static void
stal_record_page_class_init (StalRecordPageClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = finalize;
  widget_class->unrealize = unrealize;
  recorded_signal = g_signal_new ("recorded", STAL_TYPE_RECORD_PAGE, G_SIGNAL_RUN_LAST, 0, NULL,
                                  NULL, NULL, G_TYPE_NONE, 2, G_TYPE_STRING, G_TYPE_STRV);
  gtk_widget_class_set_template_from_resource (widget_class, STAL_RESOURCE ("record-page.ui"));
  gtk_widget_class_bind_template_child (widget_class, StalRecordPage, heading);
  gtk_widget_class_bind_template_child (widget_class, StalRecordPage, target);
  gtk_widget_class_bind_template_child (widget_class, StalRecordPage, status);
  gtk_widget_class_bind_template_child (widget_class, StalRecordPage, stop_button);
  gtk_widget_class_bind_template_child (widget_class, StalRecordPage, edit_button);
  gtk_widget_class_bind_template_child (widget_class, StalRecordPage, output);
}

static void
stal_record_page_init (StalRecordPage *self)
{
  GtkTextIter end;

  gtk_widget_init_template (GTK_WIDGET (self));
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (self->output);
  gtk_text_buffer_set_enable_undo (buffer, FALSE);
  gtk_text_buffer_get_end_iter (buffer, &end);
  gtk_text_buffer_create_mark (buffer, "end", &end, FALSE);
}
