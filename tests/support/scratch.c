#include "support/scratch.h"

#include <check.h>
#include <ftw.h>
#include <stdio.h>

static char *folder;
static GStringChunk *paths;

const char *
stal_scratch_path (const char *name)
{
  if (!folder)
    {
      folder = g_dir_make_tmp ("stalactite-test-XXXXXX", NULL);
      paths = g_string_chunk_new (1024);
      ck_assert_ptr_nonnull (folder);
    }
  g_autofree char *path = g_build_filename (folder, name, NULL);
  g_autofree char *parent = g_path_get_dirname (path);
  g_mkdir_with_parents (parent, 0700);
  return g_string_chunk_insert_const (paths, path);
}

const char *
stal_scratch_write (const char *name, const void *contents, gssize length)
{
  const char *path = stal_scratch_path (name);

  remove (path);
  ck_assert (
      g_file_set_contents_full (path, contents, length, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
  return path;
}

static int
remove_entry (const char *path, const struct stat *status, int type, struct FTW *walk)
{
  return remove (path);
}

void
stal_scratch_remove (void)
{
  if (!folder)
    return;
  nftw (folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
  g_clear_pointer (&folder, g_free);
  g_clear_pointer (&paths, g_string_chunk_free);
}
