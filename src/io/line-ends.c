#include "io/line-ends.h"

typedef struct
{
  StalStream stream;
  StalStream *text;
} Filter;

gboolean
stal_line_ends_are_returns (const char *head, gsize length)
{
  return strcspn (head, "\n") == length && strchr (head, '\r');
}

static gssize
read_filtered (StalStream *stream, guint8 *buffer, gsize size, GError **error)
{
  StalStream *text = ((Filter *) stream)->text;
  gssize count = text->read (text, buffer, size, error);

  for (gssize i = 0; i < count; i++)
    buffer[i] = buffer[i] == '\r' ? '\n' : buffer[i];
  return count;
}

static void
free_filter (StalStream *stream)
{
  stal_stream_free (((Filter *) stream)->text);
  g_free (stream);
}

StalStream *
stal_line_ends_new (StalStream *text)
{
  Filter *self = g_new (Filter, 1);

  *self = (Filter){ { read_filtered, free_filter }, text };
  return &self->stream;
}
