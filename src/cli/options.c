#include "cli/options.h"

#include "base/i18n.h"
#include "base/plain-text.h"
#include "render/picture.h"

#define DEFAULT_WIDTH 1600
#define LEAST_WIDTH 300
#define MAX_WIDTH 32000
#define GROWTH_DECIMALS 9 /* of a percent, as in STAL_GROWTH_WHOLE */

static G_GNUC_PRINTF (2, 3) gboolean fail (GError **error, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_propagate_error (
      error, g_error_new_valist (G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, format, arguments));
  va_end (arguments);
  return FALSE;
}

static gboolean
parse_format (const char *option, const char *value, gpointer data, GError **error)
{
  static const char *const names[] = { "text", "json", "csv", "folded" };
  StalOptions *self = data;
  StalFormat last = self->takes & STAL_TAKES_FOLDED ? STAL_FORMAT_FOLDED : STAL_FORMAT_CSV;

  for (self->format = 0; self->format <= last; self->format++)
    if (g_str_equal (value, names[self->format]))
      return TRUE;
  return fail (error, _ ("This command has no format “%s”."), value);
}

static gboolean
parse_time (const char *option, const char *value, gpointer data, GError **error)
{
  StalOptions *self = data;

  StalRange *range = g_str_has_prefix (option, "--base-") ? &self->base_range : &self->range;

  return stal_parse_duration (value,
                              g_str_has_suffix (option, "-from") ? &range->start : &range->end) ||
         fail (error, _ ("%s takes a time with its unit, such as 1.5s or 200ms, not “%s”."), option,
               value);
}

static gboolean
parse_run (const char *option, const char *value, gpointer data, GError **error)
{
  guint64 run;

  if (!g_ascii_string_to_unsigned (value, 10, 1, G_MAXINT, &run, NULL))
    return fail (error, _ ("%s takes a run’s number, not “%s”."), option, value);
  StalOptions *self = data;
  *(g_str_has_prefix (option, "--base-") ? &self->base_run : &self->run) = (int) run;
  return TRUE;
}

static gboolean
parse_growth_limit (const char *option, const char *value, gpointer data, GError **error)
{
  StalOptions *self = data;
  const char *end =
      stal_parse_fixed (value, value + strlen (value), GROWTH_DECIMALS, &self->growth_limit);

  return (end && g_str_equal (end, "%") && self->growth_limit >= 0) ||
         fail (error, _ ("--fail-above takes a percentage, such as 5%%, not “%s”."), value);
}

static void
add_baseline_entries (GOptionGroup *group)
{
  g_option_group_add_entries (
      group,
      (GOptionEntry[]){
          { "base-run", 0, 0, G_OPTION_ARG_CALLBACK, parse_run, N_ ("The baseline’s run"), "N" },
          { "base-from", 0, 0, G_OPTION_ARG_CALLBACK, parse_time,
            N_ ("Start of the baseline’s range"), N_ ("TIME") },
          { "base-to", 0, 0, G_OPTION_ARG_CALLBACK, parse_time, N_ ("End of the baseline’s range"),
            N_ ("TIME") },
          { "fail-above", 0, 0, G_OPTION_ARG_CALLBACK, parse_growth_limit,
            N_ ("Exit with 3 if the total grew by more than this"), "N%" },
          { NULL },
      });
}

static gboolean
check_baseline (const StalOptions *self, GError **error)
{
  guint n_files = g_strv_length (self->files);

  if (n_files > 2)
    return fail (error, _ ("Name two files, the baseline first; or one, with --base-run, "
                           "--base-from or --base-to."));
  return self->base_range.start < self->base_range.end ||
         fail (error, _ ("--base-to must be later than --base-from."));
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

static gboolean
parse_grouping (const char *option, const char *value, gpointer data, GError **error)
{
  if (!g_str_equal (value, "function") && !g_str_equal (value, "site"))
    return fail (error, _ ("--group takes “function” or “site”, not “%s”."), value);
  ((StalOptions *) data)->grouping =
      g_str_equal (value, "site") ? STAL_GROUP_BY_SITE : STAL_GROUP_BY_FUNCTION;
  return TRUE;
}

static gboolean
parse_colors (const char *option, const char *value, gpointer data, GError **error)
{
  StalOptions *self = data;

  self->has_colors = TRUE;
  self->colors_by_class = g_str_equal (value, "class");
  return self->colors_by_class || g_str_equal (value, "category") ||
         fail (error, _ ("--color-by takes “category” or “class”, not “%s”."), value);
}

static gboolean
parse_narrative (const char *option, const char *value, gpointer data, GError **error)
{
  StalOptions *self = data;

  self->narrative = TRUE;
  return g_ascii_string_to_signed (value, 10, G_MININT64, G_MAXINT64, &self->narrative_task,
                                   NULL) ||
         fail (error, _ ("--narrative takes a task’s ID as “tasks” lists it, not “%s”."), value);
}

static void
add_task_entries (StalOptions *self, GOptionGroup *group)
{
  g_option_group_add_entries (
      group, (GOptionEntry[]){
                 { "name", 0, 0, G_OPTION_ARG_FILENAME, &self->task_name,
                   N_ ("Only tasks with this in their name, or with this ID"), N_ ("TEXT") },
                 { "state", 0, 0, G_OPTION_ARG_FILENAME, &self->task_state,
                   N_ ("Only tasks that spent time in this state"), N_ ("STATE") },
                 { "group", 0, 0, G_OPTION_ARG_CALLBACK, parse_grouping,
                   N_ ("Add up tasks by function or by creation site"), "function|site" },
                 { "actors", 0, 0, G_OPTION_ARG_NONE, &self->actors,
                   N_ ("List actors and the time queued for them") },
                 { "forest", 0, 0, G_OPTION_ARG_NONE, &self->forest,
                   N_ ("Show tasks under their parents") },
                 { "narrative", 0, 0, G_OPTION_ARG_CALLBACK, parse_narrative,
                   N_ ("Tell one task’s life"), "ID" },
                 { NULL },
             });
}

static gboolean
parse_frame_rate (const char *option, const char *value, gpointer data, GError **error)
{
  gint64 millihertz;
  const char *end = stal_parse_fixed (value, value + strlen (value), 3, &millihertz);

  if (!end || *end || millihertz < 1000 || millihertz > 1000000)
    return fail (error, _ ("--rate takes 1 to 1000 frames a second, such as 60, not “%s”."), value);
  ((StalOptions *) data)->frame_rate = (guint32) millihertz;
  return TRUE;
}

static void
add_frame_entries (StalOptions *self, GOptionGroup *group)
{
  g_option_group_add_entries (
      group, (GOptionEntry[]){
                 { "process", 0, 0, G_OPTION_ARG_FILENAME, &self->frame_process,
                   N_ ("Only this process"), N_ ("NAME|PID") },
                 { "rate", 0, 0, G_OPTION_ARG_CALLBACK, parse_frame_rate,
                   N_ ("The refresh rate to assume if the trace gives none"), "HZ" },
                 { "baseline", 0, 0, G_OPTION_ARG_FILENAME, &self->frame_baseline,
                   N_ ("Compare with this earlier recording"), N_ ("FILE") },
                 { NULL },
             });
}

static void
add_entry (GOptionGroup *group, GOptionEntry entry)
{
  g_option_group_add_entries (group, (GOptionEntry[]){ entry, { NULL } });
}

static void
add_operation_entries (GOptionGroup *group)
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

/* Names are taken as file names are: as bytes, so that they mean the same in any locale. */
static void
add_entries (StalOptions *self, GOptionGroup *group)
{
  add_entry (group,
             (GOptionEntry){ G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &self->files,
                             NULL, self->takes & STAL_TAKES_NO_FILE ? NULL : N_ ("FILE…") });
  if (self->takes & STAL_TAKES_NO_FILE)
    return;
  add_entry (group, (GOptionEntry){ "run", 0, 0, G_OPTION_ARG_CALLBACK, parse_run,
                                    N_ ("The run to read (default: the last with data)"), "N" });
  add_entry (group, (GOptionEntry){ "view", 0, 0, G_OPTION_ARG_FILENAME, &self->view,
                                    N_ ("Start from a view saved in the window"), N_ ("FILE") });
  if (self->takes & STAL_TAKES_FORMAT)
    add_entry (group, (GOptionEntry){ "format", 0, 0, G_OPTION_ARG_CALLBACK, parse_format,
                                      N_ ("How to print the result"),
                                      self->takes & STAL_TAKES_FOLDED ? "text|json|csv|folded"
                                                                      : "text|json|csv" });
  if (self->takes & STAL_TAKES_PICTURE)
    g_option_group_add_entries (
        group,
        (GOptionEntry[]){
            { "output", 'o', 0, G_OPTION_ARG_FILENAME, &self->output,
              N_ ("The picture to write: .svg, .png or .pdf"), N_ ("FILE") },
            { "width", 0, 0, G_OPTION_ARG_INT, &self->width, N_ ("Its width (default: 1600)"),
              N_ ("PIXELS") },
            { "dark", 0, 0, G_OPTION_ARG_NONE, &self->dark, N_ ("Draw it on a dark background") },
            { NULL },
        });
  if (self->takes & STAL_TAKES_COLORS)
    add_entry (group,
               (GOptionEntry){ "color-by", 0, 0, G_OPTION_ARG_CALLBACK, parse_colors,
                               N_ ("Colour frames by whose code they are, or by hotspot class"),
                               "category|class" });
  if (self->takes & (STAL_TAKES_SELECTION | STAL_TAKES_RANGE))
    g_option_group_add_entries (group,
                                (GOptionEntry[]){
                                    { "from", 0, 0, G_OPTION_ARG_CALLBACK, parse_time,
                                      N_ ("Start of the range, such as 1.5s"), N_ ("TIME") },
                                    { "to", 0, 0, G_OPTION_ARG_CALLBACK, parse_time,
                                      N_ ("End of the range, which is excluded"), N_ ("TIME") },
                                    { NULL },
                                });
  if (self->takes & STAL_TAKES_SELECTION)
    g_option_group_add_entries (
        group, (GOptionEntry[]){
                   { "measure", 0, 0, G_OPTION_ARG_FILENAME, &self->measure,
                     N_ ("What to weigh by; “info” lists the measures"), N_ ("NAME") },
                   { "thread", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &self->threads,
                     N_ ("Only this thread; can be repeated"), N_ ("NAME|TID") },
                   { NULL },
               });
  if (self->takes & (STAL_TAKES_SELECTION | STAL_TAKES_TASKS))
    add_entry (group,
               (GOptionEntry){ "process", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &self->processes,
                               N_ ("Only this process; can be repeated"), N_ ("NAME|PID") });
  if (self->takes & STAL_TAKES_TASKS)
    add_task_entries (self, group);
  if (self->takes & STAL_TAKES_FRAMES)
    add_frame_entries (self, group);
  if (self->takes & STAL_TAKES_BASELINE)
    add_baseline_entries (group);
  if (self->takes & STAL_TAKES_OPERATIONS)
    add_operation_entries (group);
}

static gboolean
check (const StalOptions *self, GError **error)
{
  if (self->takes & STAL_TAKES_NO_FILE)
    return !self->files ||
           fail (error, _ ("This command takes no file. Give it the names on standard input."));
  if (!self->files)
    return fail (error, _ ("Name a file, or “-” for standard input."));
  if (self->range.start >= self->range.end)
    return fail (error, _ ("--to must be later than --from."));
  if (self->takes & STAL_TAKES_BASELINE && !check_baseline (self, error))
    return FALSE;
  if (self->takes & STAL_TAKES_PICTURE && (self->output ? !stal_picture_can_write (self->output)
                                                        : !(self->takes & STAL_TAKES_BASELINE)))
    return fail (error, _ ("Name the picture with -o FILE.svg, FILE.png or FILE.pdf."));
  if (self->actors + self->forest + self->narrative +
          (self->grouping != STAL_GROUP_NOTHING || self->task_name || self->task_state) >
      1)
    return fail (error, _ ("Choose one of --actors, --forest, --narrative, or the summary with its "
                           "--group, --name and --state."));
  if (self->width < LEAST_WIDTH || self->width > MAX_WIDTH)
    return fail (error, _ ("--width takes %d to %d pixels."), LEAST_WIDTH, MAX_WIDTH);
  return TRUE;
}

gboolean
stal_options_parse (StalOptions *self, StalTakes takes, const char *summary, GStrv *arguments,
                    GError **error)
{
  g_autoptr (GOptionContext) context = g_option_context_new (NULL);
  GOptionGroup *group = g_option_group_new ("main", "", "", self, NULL);

  *self = (StalOptions){ .takes = takes,
                         .range = STAL_RANGE_ALL,
                         .width = DEFAULT_WIDTH,
                         .base_range = STAL_RANGE_ALL,
                         .growth_limit = -1 };
  g_option_group_set_translation_domain (group, GETTEXT_PACKAGE);
  add_entries (self, group);
  g_option_context_set_main_group (context, group);
  g_option_context_set_summary (context, summary);
  return g_option_context_parse_strv (context, arguments, error) && check (self, error);
}

void
stal_options_clear (StalOptions *self)
{
  g_strfreev (self->files);
  g_free (self->view);
  g_free (self->measure);
  g_strfreev (self->processes);
  g_strfreev (self->threads);
  stal_operations_clear (&self->operations);
  g_free (self->output);
  g_free (self->task_name);
  g_free (self->task_state);
  g_free (self->frame_process);
  g_free (self->frame_baseline);
}
