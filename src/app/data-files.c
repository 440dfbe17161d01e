#include "app/data-files.h"

char *
stal_data_files_find (const char *folder, const char *name)
{
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree char *programs = g_path_get_dirname (program ? program : "");
  g_autofree char *installed = g_build_filename (programs, "../share", folder, name, NULL);
  g_autofree char *built = g_build_filename (programs, "../../data", name, NULL);

  if (g_file_test (installed, G_FILE_TEST_EXISTS))
    return g_steal_pointer (&installed);
  return g_file_test (built, G_FILE_TEST_EXISTS) ? g_steal_pointer (&built) : NULL;
}
