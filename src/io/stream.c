#include "io/stream.h"

#include "base/error.h"
#include "base/i18n.h"
#include "io/file-stamp.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#define CANCEL_POLL_MS 50

typedef struct
{
  StalStream stream;
  int fd;
  gboolean is_regular;
  StalProgress *progress;
  StalFileStamp stamp; /* of a regular file, when it was opened */
} FileStream;

/* A file that has grown is most likely still being recorded. Any other change mixes two versions,
 * so that is no STAL_ERROR: what was read before those is shown. */
static gboolean
check_unchanged (const FileStream *self, GError **error)
{
  struct stat now;

  if (!self->is_regular || fstat (self->fd, &now) != 0 ||
      stal_file_stamp_matches (&self->stamp, &now))
    return TRUE;
  if (now.st_size > self->stamp.size)
    g_set_error (
        error, STAL_ERROR, STAL_ERROR_UNREADABLE,
        _ ("The file was written to while it was read. Open it again once it is complete."));
  else
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_FAILED,
                 _ ("The file has changed since it was opened. Open it again."));
  return FALSE;
}

static gssize
read_file (StalStream *stream, guint8 *buffer, gsize size, GError **error)
{
  FileStream *self = (FileStream *) stream;

  while (stal_progress_check (self->progress, error))
    {
      /* A pipe can stay silent for ever, and Cancel must still work. */
      if (!self->is_regular && poll (&(struct pollfd){ self->fd, POLLIN }, 1, CANCEL_POLL_MS) <= 0)
        continue;
      gssize count = read (self->fd, buffer, size);
      if (count == 0 && !check_unchanged (self, error))
        break;
      if (count >= 0)
        {
          stal_progress_advance (self->progress, count);
          return count;
        }
      if (errno != EINTR && errno != EAGAIN)
        {
          g_set_error (error, STAL_ERROR, STAL_ERROR_UNREADABLE, _ ("The file cannot be read: %s."),
                       g_strerror (errno));
          break;
        }
    }
  return -1;
}

static void
free_file (StalStream *stream)
{
  FileStream *self = (FileStream *) stream;

  close (self->fd);
  stal_progress_unref (self->progress);
  g_free (self);
}

static int
dup_file (const StalStream *stream)
{
  return fcntl (((const FileStream *) stream)->fd, F_DUPFD_CLOEXEC, 0);
}

static int
open_path (const char *path)
{
  guint64 fd = STDIN_FILENO;

  /* A socket cannot be opened again by name, nor a named pipe whose writer has left. */
  if (g_str_equal (path, "-") ||
      (g_str_has_prefix (path, "/dev/fd/") && !g_file_test (path, G_FILE_TEST_IS_REGULAR) &&
       g_ascii_string_to_unsigned (path + strlen ("/dev/fd/"), 10, 0, G_MAXINT, &fd, NULL)))
    return fcntl ((int) fd, F_DUPFD_CLOEXEC, 0);
  /* O_NONBLOCK: opening a named pipe would otherwise wait for its writer. */
  return open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
}

StalStream *
stal_stream_open_file (const char *path, StalProgress *progress, GError **error)
{
  int fd = open_path (path);
  struct stat status;

  if (fd < 0)
    {
      if (errno == ENOENT)
        g_set_error (error, STAL_ERROR, STAL_ERROR_UNREADABLE, _ ("The file does not exist."));
      else
        g_set_error (error, STAL_ERROR, STAL_ERROR_UNREADABLE, _ ("The file cannot be opened: %s."),
                     g_strerror (errno));
      return NULL;
    }
  FileStream *self = g_new (FileStream, 1);
  *self = (FileStream){ { read_file, free_file },
                        fd,
                        fstat (fd, &status) == 0 && S_ISREG (status.st_mode),
                        stal_progress_ref (progress) };
  if (self->is_regular)
    self->stamp = stal_file_stamp_take (&status);
  /* Standard input may be a file of which a part was already read. */
  if (self->is_regular && lseek (fd, 0, SEEK_CUR) == 0)
    self->stream.dup_file = dup_file;
  return &self->stream;
}

typedef struct
{
  StalStream stream;
  GBytes *prefix;
  gsize position;
  StalStream *rest;
} PrefixedStream;

static gssize
read_prefixed (StalStream *stream, guint8 *buffer, gsize size, GError **error)
{
  PrefixedStream *self = (PrefixedStream *) stream;
  gsize length;
  const guint8 *data = g_bytes_get_data (self->prefix, &length);
  gsize count = MIN (size, length - self->position);

  if (count == 0)
    return self->rest ? self->rest->read (self->rest, buffer, size, error) : 0;
  memcpy (buffer, data + self->position, count);
  self->position += count;
  return (gssize) count;
}

static void
free_prefixed (StalStream *stream)
{
  PrefixedStream *self = (PrefixedStream *) stream;

  g_bytes_unref (self->prefix);
  g_clear_pointer (&self->rest, stal_stream_free);
  g_free (self);
}

StalStream *
stal_stream_new_prefixed (GBytes *bytes, StalStream *rest)
{
  PrefixedStream *self = g_new (PrefixedStream, 1);

  *self = (PrefixedStream){ { read_prefixed, free_prefixed }, g_bytes_ref (bytes), 0, rest };
  return &self->stream;
}
