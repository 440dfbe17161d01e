#include "io/line-scanner.h"

gboolean
stal_line_scanner_next (StalLineScanner *self, StalTextSpan *line)
{
  StalSource *source = self->source;
  char *feed = memchr (source->cursor, '\n', source->end - source->cursor);

  while (!feed && stal_source_refill (source))
    feed = memchr (source->cursor, '\n', source->end - source->cursor);
  if (source->cursor == source->end)
    return FALSE;

  *line = (StalTextSpan){ source->cursor, feed ? feed : source->end };
  source->cursor = feed ? feed + 1 : source->end;
  while (line->end > line->start && line->end[-1] == '\r')
    line->end--;
  /* A file that was appended to other text brings its byte-order mark along. */
  if (G_UNLIKELY ((guint8) *line->start == 0xef))
    line->start += stal_source_measure_marks (line->start);
  self->unterminated = !feed;
  self->number = ++source->n_lines;
  return TRUE;
}
