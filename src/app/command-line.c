#include "app/command-line.h"

#include "app/trace-files.h"
#include "base/i18n.h"

#include <fcntl.h>
#include <unistd.h>

#define CALLER "stal-caller"
#define EXIT_USAGE 2

/* The descriptor of the calling process that @argument stands for, or -1. */
static int
parse_descriptor (const char *argument)
{
  guint64 fd;

  if (g_str_equal (argument, "-") || g_str_equal (argument, "/dev/stdin"))
    return STDIN_FILENO;
  if ((g_str_has_prefix (argument, "/dev/fd/") || g_str_has_prefix (argument, "/proc/self/fd/")) &&
      g_ascii_string_to_unsigned (strrchr (argument, '/') + 1, 10, 0, G_MAXINT, &fd, NULL))
    return (int) fd;
  return -1;
}

static const char **
list_arguments (GVariantDict *options)
{
  const char **arguments = NULL;

  return g_variant_dict_lookup (options, G_OPTION_REMAINING, "^a&ay", &arguments)
             ? arguments
             : g_new0 (const char *, 1);
}

/* Runs in the calling process. Of its descriptors, only standard input reaches a running instance.
 */
static int
prepare_arguments (GApplication *application, GVariantDict *options)
{
  g_autofree const char **arguments = list_arguments (options);
  const char **last = NULL;
  int n_descriptors = 0;

  for (const char **argument = arguments; *argument; argument++)
    {
      int fd = parse_descriptor (*argument);
      if (fd < 0)
        continue;
      if (isatty (fd) || fcntl (fd, F_GETFD) < 0)
        {
          g_printerr (_ ("Nothing is piped into “%s”. Try “perf script | stalactite -”.\n"),
                      *argument);
          return EXIT_USAGE;
        }
      last = argument;
      n_descriptors++;
    }
  if (n_descriptors > 1)
    g_application_set_flags (application,
                             g_application_get_flags (application) | G_APPLICATION_NON_UNIQUE);
  else if (last && parse_descriptor (*last) != STDIN_FILENO)
    {
      dup2 (parse_descriptor (*last), STDIN_FILENO);
      close (parse_descriptor (*last));
      *last = "-";
      g_variant_dict_insert (options, G_OPTION_REMAINING, "^aay", arguments);
    }
  return -1;
}

void
stal_command_line_set_up (GApplication *application)
{
  g_application_add_main_option (application, G_OPTION_REMAINING, 0, G_OPTION_FLAG_NONE,
                                 G_OPTION_ARG_FILENAME_ARRAY, "", _ ("[FILE…]"));
  g_application_add_main_option (
      application, "symbols", 0, G_OPTION_FLAG_NONE, G_OPTION_ARG_FILENAME_ARRAY,
      _ ("Look for binaries, debug files and dSYMs in this folder too"), _ ("DIR"));
  g_application_set_option_context_summary (application,
                                            _ ("Opens a trace. The file “-” is standard input."));
  g_signal_connect (application, "handle-local-options", G_CALLBACK (prepare_arguments), NULL);
}

/* The file keeps the descriptor open, and the caller waiting. */
static GFile *
create_standard_input (GApplicationCommandLine *call)
{
  GInputStream *input = g_application_command_line_get_stdin (call);
  int fd;

  if (!input)
    {
      g_application_command_line_printerr (
          call, _ ("Standard input did not reach the window. Save it to a file and open that.\n"));
      g_application_command_line_set_exit_status (call, EXIT_FAILURE);
      return NULL;
    }
  g_object_get (input, "fd", &fd, NULL);
  g_autofree char *path = g_strdup_printf ("/dev/fd/%d", fd);
  GFile *file = g_file_new_for_path (path);
  stal_trace_files_give_name (file, _ ("Standard Input"));
  g_object_set_data_full (G_OBJECT (file), "stal-input", input, g_object_unref);
  g_object_set_data_full (G_OBJECT (file), CALLER, g_object_ref (call), g_object_unref);
  return file;
}

GListModel *
stal_command_line_dup_files (GApplicationCommandLine *call)
{
  g_autofree const char **arguments =
      list_arguments (g_application_command_line_get_options_dict (call));
  GListStore *files = g_list_store_new (G_TYPE_FILE);

  for (const char **argument = arguments; *argument; argument++)
    {
      g_autoptr (GFile) file =
          parse_descriptor (*argument) == STDIN_FILENO
              ? create_standard_input (call)
              : g_application_command_line_create_file_for_arg (call, *argument);
      if (file)
        g_list_store_append (files, file);
    }
  return G_LIST_MODEL (files);
}

GStrv
stal_command_line_dup_symbol_folders (GApplicationCommandLine *call)
{
  g_autoptr (GStrvBuilder) folders = g_strv_builder_new ();
  g_autofree const char **arguments = NULL;

  g_variant_dict_lookup (g_application_command_line_get_options_dict (call), "symbols", "^a&ay",
                         &arguments);
  for (const char **argument = arguments; argument && *argument; argument++)
    {
      g_autofree char *path =
          g_canonicalize_filename (*argument, g_application_command_line_get_cwd (call));
      if (!g_file_test (path, G_FILE_TEST_IS_DIR))
        {
          g_autofree char *name = g_filename_display_name (*argument);
          g_autofree char *message =
              g_strdup_printf (_ ("--symbols takes a folder, and there is none at “%s”."), name);
          g_application_command_line_printerr (call, "%s\n", message);
          g_application_command_line_set_exit_status (call, EXIT_USAGE);
        }
      g_strv_builder_add (folders, path);
    }
  return g_strv_builder_end (folders);
}

void
stal_command_line_release_caller (GFile *file)
{
  g_object_set_data (G_OBJECT (file), CALLER, NULL);
}
