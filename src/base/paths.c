#include "base/paths.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <sys/stat.h>

static gboolean
is_same_file (const char *path, const struct stat *other)
{
  struct stat status;

  return stat (path, &status) == 0 && status.st_dev == other->st_dev &&
         status.st_ino == other->st_ino;
}

gboolean
stal_path_is_within (const char *path, const char *place)
{
  g_autofree char *parent = g_path_get_dirname (path);
  g_autofree char *real_path = realpath (path, NULL);
  g_autofree char *folder = real_path ? g_strdup (real_path) : realpath (parent, NULL);
  struct stat status;

  if (!folder || stat (place, &status) != 0)
    return FALSE;
  for (char *end = strchr (folder, '\0'); end; end = strrchr (folder, '/'))
    {
      *end = '\0';
      if (is_same_file (folder, &status))
        return TRUE;
    }
  return FALSE;
}

int
stal_open_nameless_file (void)
{
  g_autofree char *path = g_build_filename (g_get_tmp_dir (), "stalactite-XXXXXX", NULL);
  int fd = g_mkstemp_full (path, O_RDWR | O_CLOEXEC, 0600);

  if (fd >= 0)
    g_unlink (path);
  return fd;
}
