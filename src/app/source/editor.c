#include "app/source/editor.h"

#include "analysis/profile/line-totals.h"
#include "app/settings.h"
#include "app/widgets/toast.h"
#include "base/error.h"
#include "base/i18n.h"
#include "base/plain-text.h"
#include "view/source-text.h"

/* The editors that can be told a line. Without a prefix, the number follows the path. GNOME Text
 * Editor is left out, since the version in Debian 12 documents no way to name one. */
static const struct
{
  const char *program;
  const char *option; /* or NULL */
  const char *prefix;
} editors[] = {
  { "code", "--goto" },
  { "codium", "--goto" },
  { "emacs", NULL, "+" },
  { "geany", NULL, "+" },
  { "gedit", NULL, "+" },
  { "gvim", NULL, "+" },
  { "kate", "--line", "" },
  { "kwrite", "--line", "" },
  { "mousepad", "--line", "" },
  { "pluma", NULL, "+" },
  { "subl" },
  { "sublime_text" },
  { "xed", NULL, "+" },
  { "zed" },
};

/* NULL if @program is not known to take a line. */
static GStrv
dup_command (const char *program, const char *path, guint32 number)
{
  g_autofree char *name = g_path_get_basename (program);
  g_autoptr (GStrvBuilder) command = g_strv_builder_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (editors); i++)
    if (g_str_equal (name, editors[i].program))
      {
        const char *prefix = editors[i].prefix;
        g_autofree char *place = prefix ? g_strdup_printf ("%s%u", prefix, number)
                                        : g_strdup_printf ("%s:%u", path, number);
        g_strv_builder_add (command, program);
        if (editors[i].option)
          g_strv_builder_add (command, editors[i].option);
        g_strv_builder_add_many (command, place, prefix ? path : NULL, NULL);
        return g_strv_builder_end (command);
      }
  return NULL;
}

/* The file always goes to the editor of plain text, since the handler of its own type might run it.
 * @path is absolute, so no editor takes it for an option. */
static gboolean
launch (GtkWidget *view, const char *path, guint32 number, GError **error)
{
  g_autoptr (GAppInfo) editor = g_app_info_get_default_for_type ("text/plain", FALSE);

  if (!editor)
    {
      g_set_error (error, STAL_ERROR, STAL_ERROR_BAD_REQUEST,
                   _ ("There is no text editor. Choose a default application for plain text."));
      return FALSE;
    }
  const char *program = g_app_info_get_executable (editor);
  g_auto (GStrv) command = program && number ? dup_command (program, path, number) : NULL;
  if (command)
    return g_spawn_async (NULL, command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, error);

  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GdkAppLaunchContext) context =
      gdk_display_get_app_launch_context (gtk_widget_get_display (view));
  return g_app_info_launch (editor, &(GList){ file }, G_APP_LAUNCH_CONTEXT (context), error);
}

typedef struct
{
  const StalTrace *trace;
  StalViewState *state;
  GStrv folders;
  StalFunctionId function;
  StalSourceLine line; /* without a path, it is still to be found */
  char *recording;
} Request;

static void
free_request (gpointer data)
{
  g_autofree Request *request = data;

  stal_trace_unref (request->trace);
  stal_view_state_free (request->state);
  g_strfreev (request->folders);
  g_free (request->recording);
}

static StalSourceLine
find_line (const Request *request)
{
  const StalFunction *function = stal_trace_get_function (request->trace, request->function);
  g_autoptr (StalLineTotals) totals = stal_line_totals_new (
      request->trace, &request->state->selection, &request->state->operations, NULL);
  const StalLineTotal *costliest = stal_line_totals_find_costliest (totals, request->function);

  return costliest ? request->trace->lines.data[costliest->line]
                   : (StalSourceLine){ function->source_path, function->start_line };
}

static void
find_file (GTask *task, gpointer view, gpointer data, GCancellable *cancellable)
{
  Request *request = data;
  GError *error = NULL;
  char *path = NULL;

  if (!request->line.path)
    request->line = find_line (request);
  if (*request->line.path)
    path = stal_source_find (request->line.path, (const char *const *) request->folders,
                             request->recording, &error);
  else
    g_set_error (&error, STAL_ERROR, STAL_ERROR_EMPTY,
                 _ ("The trace has no source lines for this function."));
  if (path)
    g_task_return_pointer (task, path, g_free);
  else
    g_task_return_error (task, error);
}

static void
on_file_found (GObject *source, GAsyncResult *result, gpointer unused)
{
  GtkWidget *view = GTK_WIDGET (source);
  const Request *request = g_task_get_task_data (G_TASK (result));
  g_autoptr (GError) error = NULL;
  g_autofree char *path = g_task_propagate_pointer (G_TASK (result), &error);

  if (!gtk_widget_get_root (view) || (path && launch (view, path, request->line.number, &error)))
    return;
  g_autofree char *message = stal_text_dup_printable (error->message);
  stal_toast_show (view, message, STAL_TOAST_SECONDS);
}

static void
start (GtkWidget *view, StalDocument *document, StalFunctionId function, StalSourceLine line)
{
  g_autoptr (GTask) task = g_task_new (view, NULL, on_file_found, NULL);
  Request request = { stal_trace_ref (stal_document_get_trace (document)),
                      stal_document_edit (document),
                      stal_settings_dup_source_folders (),
                      function,
                      line,
                      stal_document_dup_path (document) };

  g_task_set_task_data (task, g_memdup2 (&request, sizeof request), free_request);
  g_task_run_in_thread (task, find_file);
}

void
stal_editor_open_line (GtkWidget *view, StalDocument *document, const char *path, guint32 number)
{
  start (view, document, STAL_NONE, (StalSourceLine){ path, number });
}

void
stal_editor_open_function (GtkWidget *view, StalDocument *document, StalFunctionId function)
{
  start (view, document, function, (StalSourceLine){ 0 });
}
