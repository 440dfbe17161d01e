#include "app/trace-files.h"

#include "base/plain-text.h"
#include "import/load.h"

#define GIVEN_NAME "stal-given-name"

GFile *
stal_trace_files_dup_whole (GListModel *files, guint position)
{
  g_autoptr (GFile) file = g_list_model_get_item (files, position);
  const char *path = g_file_peek_path (file);

  g_autofree char *whole =
      path && !stal_trace_files_get_given_name (file) ? stal_import_dup_whole (path) : NULL;

  return whole ? g_file_new_for_path (whole) : g_steal_pointer (&file);
}

GListModel *
stal_trace_files_new (const char *place)
{
  GListStore *files = g_list_store_new (G_TYPE_FILE);
  g_autoptr (GFile) file = g_file_new_for_commandline_arg (place);

  g_list_store_append (files, file);
  return G_LIST_MODEL (files);
}

char *
stal_trace_files_dup_name (GListModel *files)
{
  g_autoptr (GFile) first = stal_trace_files_dup_whole (files, 0);
  const char *given = stal_trace_files_get_given_name (first);
  g_autofree char *name = given ? g_strdup (given) : g_file_get_basename (first);

  return stal_text_dup_printable (name ? name : "");
}

void
stal_trace_files_give_name (GFile *file, const char *name)
{
  g_object_set_data_full (G_OBJECT (file), GIVEN_NAME, g_strdup (name), g_free);
}

const char *
stal_trace_files_get_given_name (GFile *file)
{
  return g_object_get_data (G_OBJECT (file), GIVEN_NAME);
}
