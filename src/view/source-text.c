#include "view/source-text.h"

#include "base/error.h"
#include "base/i18n.h"
#include "base/plain-text.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#define TAB_WIDTH 8

static gboolean
fail_to_read (const char *path, GError **error)
{
  const char *reason = g_strerror (errno);

  return stal_fail (error, STAL_ERROR_BAD_REQUEST,
                    _ ("The source could not be read from “%s”: %s."), path, reason);
}

static gboolean
check_file (const char *path, struct stat *status, GError **error)
{
  if (stat (path, status) != 0)
    return fail_to_read (path, error);
  if (S_ISREG (status->st_mode) &&
      status->st_size <= (off_t) STAL_SOURCE_MAX_MEGABYTES * 1000 * 1000)
    return TRUE;
  return stal_fail (error, STAL_ERROR_BAD_REQUEST,
                    _ ("“%s” is not shown, because it is not a regular file of at most %d MB."),
                    path, STAL_SOURCE_MAX_MEGABYTES);
}

static char *
find_in_folders (const char *path, const char *const *folders)
{
  /* No path that can be opened is longer, and a longer one would make this search quadratic. */
  const char *end = path + MAX ((gssize) strlen (path) - PATH_MAX, 0);

  for (; end; end = strchr (end + 1, '/'))
    for (const char *const *folder = folders; *folder; folder++)
      {
        g_autofree char *candidate = g_build_filename (*folder, end, NULL);
        if (g_file_test (candidate, G_FILE_TEST_IS_REGULAR))
          return g_steal_pointer (&candidate);
      }
  return NULL;
}

/* Only the whole of a relative path is tried: a mere namesake may lie beside a recording. */
static char *
find_beside (const char *path, const char *recording)
{
  if (!recording || g_path_is_absolute (path))
    return NULL;
  g_autofree char *whole = g_canonicalize_filename (recording, NULL);
  g_autofree char *folder = g_path_get_dirname (whole);
  g_autofree char *candidate = g_canonicalize_filename (path, folder);

  return g_file_test (candidate, G_FILE_TEST_IS_REGULAR) ? g_steal_pointer (&candidate) : NULL;
}

static char *
find_moved (const char *path, const char *const *folders, const char *recording)
{
  char *found = find_in_folders (path, folders);

  return found ? found : find_beside (path, recording);
}

char *
stal_source_find (const char *path, const char *const *folders, const char *recording,
                  GError **error)
{
  g_autofree char *from_uri = g_filename_from_uri (path, NULL, NULL);
  const char *recorded = from_uri ? from_uri : path;
  g_autofree char *moved = *recorded && !g_file_test (recorded, G_FILE_TEST_EXISTS)
                               ? find_moved (recorded, folders, recording)
                               : NULL;
  const char *found = moved ? moved : recorded;
  g_autofree char *current = g_get_current_dir ();
  struct stat status;

  if (!check_file (found, &status, error))
    return NULL;
  return g_path_is_absolute (found) ? g_strdup (found) : g_build_filename (current, found, NULL);
}

gboolean
stal_source_is_newer (const char *path, const char *other)
{
  struct stat own, others;

  return other && stat (path, &own) == 0 && stat (other, &others) == 0 &&
         S_ISREG (others.st_mode) && own.st_mtime > others.st_mtime;
}

/* Never waits for a writer or reads past @size, even if the file was swapped since the check. */
static gssize
read_bytes (const char *path, char *bytes, gsize size, GError **error)
{
  int file = open (path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
  gssize count = file < 0 ? -1 : 1;
  gsize length = 0;

  while (count > 0 && length < size)
    {
      count = read (file, bytes + length, size - length);
      length += MAX (count, 0);
    }
  if (count < 0)
    fail_to_read (path, error);
  if (file >= 0)
    close (file);
  return count < 0 ? -1 : (gssize) length;
}

StalSourceText *
stal_source_text_read (const char *path, GError **error)
{
  g_autoptr (StalSourceText) self = g_new0 (StalSourceText, 1);
  struct stat status;

  if (!check_file (path, &status, error))
    return NULL;
  self->bytes = g_malloc0 (status.st_size + 1);
  gssize length = read_bytes (path, self->bytes, status.st_size, error);
  for (gssize i = 0; i < length; i++)
    if (self->bytes[i] == '\n' || i == length - 1)
      stal_array_push (&self->ends, i + 1);
  return length < 0 ? NULL : g_steal_pointer (&self);
}

void
stal_source_text_free (StalSourceText *self)
{
  g_free (self->bytes);
  stal_ids_clear (&self->ends);
  g_free (self);
}

/* How much of a line is shown. Half a character would be read as Latin-1. */
static gsize
find_cut (const char *line, gsize length)
{
  gsize cut = MIN (length, STAL_SOURCE_MAX_LINE_BYTES);

  for (int i = 0; i < 3 && cut < length && ((guint8) line[cut] & 0xc0) == 0x80; i++)
    cut--;
  return cut;
}

char *
stal_source_text_dup_line (const StalSourceText *self, gsize index)
{
  gsize start = index ? self->ends.data[index - 1] : 0;
  gsize length = self->ends.data[index] - start;
  g_autofree char *valid =
      stal_text_to_utf8 (self->bytes + start, find_cut (self->bytes + start, length));
  g_autoptr (GString) line = g_string_new (NULL);
  gsize column = 0;

  for (const char *at = valid; *at; at = g_utf8_next_char (at))
    if (*at == '\t')
      {
        do
          g_string_append_c (line, ' ');
        while (++column % TAB_WIDTH);
      }
    else
      {
        g_string_append_unichar (line, g_utf8_get_char (at));
        column++;
      }
  if (length > STAL_SOURCE_MAX_LINE_BYTES)
    g_string_append (line, "…");
  return g_strchomp (stal_text_dup_printable (line->str));
}

char *
stal_source_text_dup_all (const StalSourceText *self)
{
  GString *text = g_string_new (NULL);

  for (gsize i = 0; i < self->ends.len; i++)
    {
      g_autofree char *line = stal_source_text_dup_line (self, i);
      g_string_append (text, i ? "\n" : "");
      g_string_append (text, line);
    }
  return g_string_free (text, FALSE);
}
