#include "cli/options.h"

#include "base/i18n.h"
#include "base/plain-text.h"
#include "render/picture.h"

#define DEFAULT_WIDTH 1600
#define LEAST_WIDTH 300
#define MAX_WIDTH 32000

gboolean
stal_options_fail (GError **error, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_propagate_error (
      error, g_error_new_valist (G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, format, arguments));
  va_end (arguments);
  return FALSE;
}

static void
add_entry (GOptionGroup *group, GOptionEntry entry)
{
  g_option_group_add_entries (group, (GOptionEntry[]){ entry, { NULL } });
}

gboolean
stal_options_parse_run (const char *option, const char *value, int *run, GError **error)
{
  guint64 number;

  if (!g_ascii_string_to_unsigned (value, 10, 1, G_MAXINT, &number, NULL))
    return stal_options_fail (error, _ ("%s takes a run’s number, not “%s”."), option, value);
  *run = (int) number;
  return TRUE;
}

static gboolean
parse_run (const char *option, const char *value, gpointer data, GError **error)
{
  return stal_options_parse_run (option, value, &((StalOptions *) data)->run, error);
}

static void
add_inputs (StalOptions *self, GOptionGroup *group, gboolean takes_no_file)
{
  add_entry (group, (GOptionEntry){ G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY,
                                    &self->files, NULL, takes_no_file ? NULL : N_ ("FILE…") });
  if (takes_no_file)
    return;
  add_entry (group, (GOptionEntry){ "run", 0, 0, G_OPTION_ARG_CALLBACK, parse_run,
                                    N_ ("The run to read (default: the last with data)"), "N" });
  add_entry (group,
             (GOptionEntry){ "symbols", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &self->symbol_folders,
                             N_ ("Look for binaries, debug files and dSYMs in this folder too"),
                             N_ ("DIR") });
  add_entry (group, (GOptionEntry){
                        "fetch-symbols", 0, 0, G_OPTION_ARG_NONE, &self->fetches_symbols,
                        N_ ("Send build ids to the debuginfod servers, and use their symbols") });
  add_entry (group, (GOptionEntry){ "view", 0, 0, G_OPTION_ARG_FILENAME, &self->view,
                                    N_ ("Start from a view saved in the window"), N_ ("FILE") });
}

static gboolean
parse_format (const char *option, const char *value, gpointer data, GError **error)
{
  static const char *const names[] = { "text", "json", "csv", "folded" };
  StalOptions *self = data;

  for (self->format = 0; self->format < self->n_formats; self->format++)
    if (g_str_equal (value, names[self->format]))
      return TRUE;
  return stal_options_fail (error, _ ("This command has no format “%s”."), value);
}

static void
add_format (StalOptions *self, GOptionGroup *group, StalFormat last, const char *names)
{
  self->n_formats = last + 1;
  add_entry (group, (GOptionEntry){ "format", 0, 0, G_OPTION_ARG_CALLBACK, parse_format,
                                    N_ ("How to print the result"), names });
}

void
stal_options_add_format (StalOptions *self, GOptionGroup *group)
{
  add_format (self, group, STAL_FORMAT_CSV, "text|json|csv");
}

void
stal_options_add_format_with_folded (StalOptions *self, GOptionGroup *group)
{
  add_format (self, group, STAL_FORMAT_FOLDED, "text|json|csv|folded");
}

void
stal_options_add_picture (StalOptions *self, GOptionGroup *group)
{
  self->draws = TRUE;
  add_entry (group, (GOptionEntry){ "output", 'o', 0, G_OPTION_ARG_FILENAME, &self->output,
                                    N_ ("The picture to write: .svg, .png or .pdf"), N_ ("FILE") });
  add_entry (group, (GOptionEntry){ "width", 0, 0, G_OPTION_ARG_INT, &self->width,
                                    N_ ("Its width (default: 1600)"), N_ ("PIXELS") });
  add_entry (group, (GOptionEntry){ "dark", 0, 0, G_OPTION_ARG_NONE, &self->dark,
                                    N_ ("Draw it on a dark background") });
}

gboolean
stal_options_parse_time (const char *option, const char *value, StalRange *range, GError **error)
{
  return stal_parse_duration (value,
                              g_str_has_suffix (option, "-from") ? &range->start : &range->end) ||
         stal_options_fail (error,
                            _ ("%s takes a time with its unit, such as 1.5s or 200ms, not “%s”."),
                            option, value);
}

static gboolean
parse_time (const char *option, const char *value, gpointer data, GError **error)
{
  return stal_options_parse_time (option, value, &((StalOptions *) data)->range, error);
}

void
stal_options_add_range (StalOptions *self, GOptionGroup *group)
{
  add_entry (group, (GOptionEntry){ "from", 0, 0, G_OPTION_ARG_CALLBACK, parse_time,
                                    N_ ("Start of the range, such as 1.5s"), N_ ("TIME") });
  add_entry (group, (GOptionEntry){ "to", 0, 0, G_OPTION_ARG_CALLBACK, parse_time,
                                    N_ ("End of the range, which is excluded"), N_ ("TIME") });
}

void
stal_options_add_processes (StalOptions *self, GOptionGroup *group)
{
  add_entry (group, (GOptionEntry){ "process", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &self->processes,
                                    N_ ("Only this process; can be repeated"), N_ ("NAME|PID") });
}

void
stal_options_add_path (StalOptions *self, GOptionGroup *group)
{
  add_entry (group, (GOptionEntry){ "task", 0, 0, G_OPTION_ARG_FILENAME, &self->path_task,
                                    N_ ("The critical path is that of this task"), "ID" });
  add_entry (group,
             (GOptionEntry){ "interval", 0, 0, G_OPTION_ARG_FILENAME, &self->path_interval,
                             N_ ("The critical path is that of the slowest interval of this name"),
                             N_ ("NAME") });
}

static gboolean
parse_slowest (const char *option, const char *value, gpointer data, GError **error)
{
  StalOptions *self = data;
  char *end;

  self->slowest = g_ascii_strtod (value, &end);
  return (g_str_equal (end, "%") && self->slowest > 0 && self->slowest <= 100) ||
         stal_options_fail (error, _ ("--slowest takes a percentage, such as 1%%, not “%s”."),
                            value);
}

void
stal_options_add_selection (StalOptions *self, GOptionGroup *group)
{
  stal_options_add_range (self, group);
  add_entry (group, (GOptionEntry){ "inside", 0, 0, G_OPTION_ARG_FILENAME, &self->inside,
                                    N_ ("Only the time inside the intervals of this name or track"),
                                    N_ ("NAME") });
  add_entry (group, (GOptionEntry){ "slowest", 0, 0, G_OPTION_ARG_CALLBACK, parse_slowest,
                                    N_ ("Only the slowest of those intervals"), "N%" });
  add_entry (group,
             (GOptionEntry){ "measure", 0, 0, G_OPTION_ARG_FILENAME, &self->measure,
                             N_ ("What to weigh by; “info” lists the measures"), N_ ("NAME") });
  add_entry (group, (GOptionEntry){ "thread", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &self->threads,
                                    N_ ("Only this thread; can be repeated"), N_ ("NAME|TID") });
  stal_options_add_processes (self, group);
  stal_options_add_path (self, group);
}

static gboolean
parse_operation (const char *option, const char *value, gpointer data, GError **error)
{
  g_autofree char *subject = value ? stal_text_to_utf8 (value, strlen (value)) : NULL;
  StalOperation operation = { 0 };

  stal_operation_kind_parse (option + strlen ("--"), &operation.kind);
  gboolean is_path = stal_operation_kind_get_info (operation.kind)->subject == STAL_SUBJECT_PATH;
  g_auto (GStrv) arguments =
      subject && is_path ? g_strsplit (subject, ";", -1) : g_strdupv ((char *[]){ subject, NULL });
  operation.arguments = arguments;
  stal_operations_append (&((StalOptions *) data)->operations, &operation);
  return TRUE;
}

void
stal_options_add_operations (StalOptions *self, GOptionGroup *group)
{
  static const char *const placeholders[] = {
    [STAL_SUBJECT_LIBRARY] = N_ ("LIBRARY"),
    [STAL_SUBJECT_FUNCTION] = N_ ("FUNCTION"),
    [STAL_SUBJECT_PATH] = N_ ("PATH"),
    [STAL_SUBJECT_TEXT] = N_ ("TEXT"),
  };

  for (StalOperationKind kind = 0; kind < STAL_N_OPERATION_KINDS; kind++)
    {
      const StalOperationInfo *info = stal_operation_kind_get_info (kind);
      int flags =
          info->subject == STAL_SUBJECT_NONE ? G_OPTION_FLAG_NO_ARG : G_OPTION_FLAG_FILENAME;
      add_entry (group, (GOptionEntry){ info->name, 0, flags, G_OPTION_ARG_CALLBACK,
                                        parse_operation, info->help, placeholders[info->subject] });
    }
}

static gboolean
check (const StalOptions *self, const StalCommand *command, GError **error)
{
  if (!self->files && !command->takes_no_file)
    return stal_options_fail (error, _ ("Name a file, or “-” for standard input."));
  for (char **folder = self->symbol_folders; folder && *folder; folder++)
    if (!g_file_test (*folder, G_FILE_TEST_IS_DIR))
      return stal_options_fail (error, _ ("--symbols takes a folder, and there is none at “%s”."),
                                *folder);
  for (char **file = self->files; self->fetches_symbols && file && *file; file++)
    if (g_str_equal (*file, "-") ||
        (g_file_test (*file, G_FILE_TEST_EXISTS) &&
         !g_file_test (*file, G_FILE_TEST_IS_REGULAR | G_FILE_TEST_IS_DIR)))
      return stal_options_fail (
          error, _ ("--fetch-symbols reads the trace twice, so it needs a file and not a pipe."));
  if (self->range.start >= self->range.end)
    return stal_options_fail (error, _ ("--to must be later than --from."));
  if (self->slowest > 0 && !self->inside)
    return stal_options_fail (error, _ ("--slowest needs --inside."));
  if (self->path_task && self->path_interval)
    return stal_options_fail (error, _ ("Choose one of --task and --interval."));
  if ((self->path_task || self->path_interval) && self->measure &&
      !g_str_equal (self->measure, STAL_CRITICAL_PATH_MEASURE))
    return stal_options_fail (
        error, _ ("--task and --interval go only with the measure “critical-path”."));
  if (command->check && !command->check (self, error))
    return FALSE;
  /* The picture is optional only for a command that also prints a result. */
  if (self->draws && (self->output ? !stal_picture_can_write (self->output) : self->n_formats == 0))
    return stal_options_fail (error,
                              _ ("Name the picture with -o FILE.svg, FILE.png or FILE.pdf."));
  if (self->width < LEAST_WIDTH || self->width > MAX_WIDTH)
    return stal_options_fail (error, _ ("--width takes %d to %d pixels."), LEAST_WIDTH, MAX_WIDTH);
  return TRUE;
}

gboolean
stal_options_parse (StalOptions *self, const StalCommand *command, GStrv *arguments, GError **error)
{
  g_autoptr (GOptionContext) context = g_option_context_new (NULL);
  GOptionGroup *group = g_option_group_new ("main", "", "", self, NULL);

  *self = (StalOptions){ .range = STAL_RANGE_ALL, .width = DEFAULT_WIDTH };
  g_option_group_set_translation_domain (group, GETTEXT_PACKAGE);
  add_inputs (self, group, command->takes_no_file);
  for (gsize i = 0; i < G_N_ELEMENTS (command->options) && command->options[i]; i++)
    command->options[i](self, group);
  g_option_context_set_main_group (context, group);
  g_option_context_set_summary (context, _ (command->summary));
  return g_option_context_parse_strv (context, arguments, error) && check (self, command, error);
}

void
stal_options_clear (StalOptions *self)
{
  g_strfreev (self->files);
  g_free (self->view);
  g_strfreev (self->symbol_folders);
  g_free (self->measure);
  g_free (self->inside);
  g_free (self->path_task);
  g_free (self->path_interval);
  g_strfreev (self->processes);
  g_strfreev (self->threads);
  stal_operations_clear (&self->operations);
  g_free (self->output);
}
