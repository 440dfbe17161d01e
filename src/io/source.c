#include "io/source.h"

#include "base/error.h"
#include "base/i18n.h"
#include "io/decompress.h"
#include "io/line-ends.h"
#include "io/transcode.h"

/* Small enough to stay in the second-level cache between the read and the scan. */
#define WINDOW_SIZE ((gsize) 256 << 10)
/* A file that was compressed twice is a common accident; one that unpacks to itself is not. */
#define MAX_COMPRESSION_LAYERS 4
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static gboolean
make_room (StalSource *self)
{
  gsize kept = self->end - self->cursor;

  self->buffer_offset += self->cursor - self->buffer;
  memmove (self->buffer, self->cursor, kept);
  if (kept > self->capacity / 2 && self->capacity < STAL_SOURCE_TOKEN_LIMIT)
    {
      self->capacity *= 2;
      self->buffer = g_realloc (self->buffer, self->capacity + STAL_SOURCE_PADDING);
    }
  self->cursor = self->buffer;
  self->end = self->buffer + kept;
  if (kept < self->capacity)
    return TRUE;
  g_set_error (&self->error, STAL_ERROR, STAL_ERROR_LIMIT,
               _ ("A single line or value is longer than the limit of %d MiB."),
               (int) (STAL_SOURCE_TOKEN_LIMIT >> 20));
  return FALSE;
}

gboolean
stal_source_refill (StalSource *self)
{
  if (self->exhausted)
    return FALSE;
  self->exhausted = !stal_progress_check (self->progress, &self->error) || !make_room (self);

  /* Filling the window completely keeps a scanner that restarts a long token linear. */
  const char *old_end = self->end;
  while (!self->exhausted && self->end < self->buffer + self->capacity)
    {
      gssize count = self->stream->read (self->stream, (guint8 *) self->end,
                                         self->buffer + self->capacity - self->end, &self->error);
      if (count > 0)
        self->end += count;
      else
        self->exhausted = TRUE;
    }
  memset (self->end, 0, STAL_SOURCE_PADDING);
  return self->end > old_end;
}

gsize
stal_source_measure_marks (const char *text)
{
  gsize length = 0;

  while (strncmp (text + length, BYTE_ORDER_MARK, strlen (BYTE_ORDER_MARK)) == 0)
    length += strlen (BYTE_ORDER_MARK);
  return length;
}

/* The stream, with the window handed back to its front. */
static StalStream *
rewind_stream (const StalSource *self)
{
  g_autoptr (GBytes) head = g_bytes_new (self->cursor, self->end - self->cursor);

  return stal_stream_new_prefixed (head, self->stream);
}

static void
restart (StalSource *self, StalStream *filter)
{
  self->stream = filter;
  self->cursor = self->end = self->buffer;
  self->exhausted = FALSE;
  g_clear_error (&self->error);
  stal_source_refill (self);
}

StalSource *
stal_source_new (StalStream *stream, StalProgress *progress)
{
  StalSource *self = g_new0 (StalSource, 1);

  self->stream = stream;
  self->progress = stal_progress_ref (progress);
  self->capacity = WINDOW_SIZE;
  self->cursor = self->end = self->buffer = g_malloc (self->capacity + STAL_SOURCE_PADDING);
  stal_source_refill (self);
  for (int layer = 0;
       layer < MAX_COMPRESSION_LAYERS &&
       stal_decompress_recognises ((guint8 *) self->cursor, self->end - self->cursor);
       layer++)
    restart (self, stal_decompress_new (rewind_stream (self), (guint8 *) self->cursor));
  if (stal_decompress_recognises ((guint8 *) self->cursor, self->end - self->cursor))
    {
      self->cursor = self->end;
      self->exhausted = TRUE;
      g_clear_error (&self->error);
      g_set_error (
          &self->error, STAL_ERROR, STAL_ERROR_LIMIT,
          _ ("The file is compressed more than the limit of %d times over. Unpack it first."),
          MAX_COMPRESSION_LAYERS);
      return self;
    }
  const StalEncoding *encoding =
      stal_encoding_detect ((guint8 *) self->cursor, self->end - self->cursor);
  if (encoding)
    restart (self, stal_transcode_new (rewind_stream (self), encoding));
  if (stal_line_ends_are_returns (self->cursor, self->end - self->cursor))
    restart (self, stal_line_ends_new (rewind_stream (self)));
  self->cursor += stal_source_measure_marks (self->cursor);
  return self;
}

StalSource *
stal_source_open (const char *path, StalProgress *progress, GError **error)
{
  StalStream *stream = stal_stream_open_file (path, progress, error);

  return stream ? stal_source_new (stream, progress) : NULL;
}

void
stal_source_free (StalSource *self)
{
  stal_stream_free (self->stream);
  stal_progress_unref (self->progress);
  g_clear_error (&self->error);
  g_free (self->buffer);
  g_free (self);
}
