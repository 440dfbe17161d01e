#include "import/frame-logs/csv.h"

#include "base/i18n.h"
#include <math.h>

#define HEAD_SIZE 2048
#define HAS_CELL "(?=(.*[,;\t])?[ \"]*%s[ \"]*[,;\t\r\n])"
#define LARGEST_NUMBER 1e18

gboolean
stal_csv_sniff (const char *head, gsize length, const char *first, const char *second)
{
  g_autofree char *text = g_strndup (head, MIN (length, HEAD_SIZE));
  g_autofree char *pattern = g_strdup_printf ("^(\xef\xbb\xbf)*" HAS_CELL HAS_CELL, first, second);

  return g_regex_match_simple (pattern, text, G_REGEX_RAW | G_REGEX_MULTILINE | G_REGEX_CASELESS,
                               0);
}

/* Returns whether any cell holds something. */
static gboolean
split (StalCsv *self, StalTextSpan line)
{
  gboolean is_quoted = FALSE, has_content = FALSE;

  /* The cells point into the row, so it must not move. */
  char *out = g_string_set_size (self->row, stal_span_length (line))->str;
  char *cell = out;
  self->cells.len = 0;
  for (const char *c = line.start; c <= line.end; c++)
    if (c == line.end || (*c == self->separator && !is_quoted))
      {
        *out++ = 0;
        has_content |= *g_strstrip (cell) != 0;
        stal_array_push (&self->cells, cell);
        cell = out;
      }
    else if (*c != '"')
      *out++ = *c;
    else if (is_quoted && c + 1 < line.end && c[1] == '"')
      *out++ = *c++;
    else
      is_quoted = !is_quoted;
  return has_content;
}

StalCsv
stal_csv_open (StalImport *import, StalSource *source, const char *first)
{
  StalCsv self = { import, { source }, .row = g_string_new (NULL) };
  g_autoptr (GStrvBuilder) header = g_strv_builder_new ();
  gboolean has_chatter = FALSE;
  guint64 start = 0;

  for (StalTextSpan line; stal_line_scanner_next (&self.lines, &line);)
    {
      g_autofree char *text = g_strndup (line.start, stal_span_length (line));
      self.separator = text[strcspn (text, ",;\t")];
      line.start += stal_source_measure_marks (text);
      gboolean has_content = split (&self, line);
      const char *cell = self.cells.data[0];
      gboolean is_header = FALSE;
      STAL_ARRAY_FOREACH (name, &self.cells)
        is_header |= self.cells.len > 1 && g_ascii_strcasecmp (*name, first) == 0;
      /* MangoHud puts its version or a description of the system above the header. */
      if (!start &&
          (is_header || !g_ascii_strcasecmp (cell, "os") || !g_ascii_strcasecmp (cell, "v1")))
        start = self.lines.number;
      has_chatter |= has_content && !start;
      if (!is_header)
        continue;
      STAL_ARRAY_FOREACH (name, &self.cells)
        g_strv_builder_add (header, *name);
      break;
    }
  if (has_chatter)
    stal_diagnostics_warn_harmless (import->diagnostics,
                                    _ ("The log starts in line %s. The text above it was skipped."),
                                    stal_format_count ((gint64) start).text);
  self.header = g_strv_builder_end (header);
  return self;
}

void
stal_csv_clear (StalCsv *self)
{
  g_strfreev (self->header);
  g_string_free (self->row, TRUE);
  stal_array_clear (&self->cells);
}

int
stal_csv_find (const StalCsv *self, const char *names)
{
  g_auto (GStrv) list = g_strsplit (names, " ", -1);

  for (char **name = list; *name; name++)
    for (int column = 0; self->header[column]; column++)
      if (g_ascii_strcasecmp (self->header[column], *name) == 0)
        return column;
  return -1;
}

void
stal_csv_reject (StalCsv *self)
{
  stal_diagnostics_count (self->import->diagnostics, _ ("Rows that could not be read were skipped"),
                          STAL_PLACE_LINE, self->lines.number);
}

gboolean
stal_csv_next (StalCsv *self)
{
  self->is_damaged = FALSE;
  for (StalTextSpan line; self->header[0] && stal_line_scanner_next (&self->lines, &line);)
    {
      if (!split (self, line) || g_ascii_strcasecmp (self->cells.data[0], self->header[0]) == 0)
        continue;
      gsize n_columns = 0;
      while (n_columns <= self->cells.len && self->header[n_columns])
        n_columns++;
      /* A further cell that is not empty means that the columns have shifted. */
      if (n_columns == self->cells.len ||
          (n_columns < self->cells.len && !*self->cells.data[n_columns]))
        return TRUE;
      stal_csv_reject (self);
    }
  return FALSE;
}

const char *
stal_csv_get_text (const StalCsv *self, int column)
{
  return column < 0 ? "" : self->cells.data[column];
}

double
stal_csv_get_number (StalCsv *self, int column)
{
  const char *text = stal_csv_get_text (self, column);
  char number[64], *end;

  if (!*text || g_ascii_strcasecmp (text, "NA") == 0)
    return NAN;
  gboolean fits = g_strlcpy (number, text, sizeof number) < sizeof number;
  double value = g_ascii_strtod (g_strdelimit (number, ",", '.'), &end);
  if (fits && !*end && fabs (value) < LARGEST_NUMBER)
    return value;
  self->is_damaged = TRUE;
  return NAN;
}

gboolean
stal_csv_is_rounded (const StalCsv *self, int column)
{
  const char *text = stal_csv_get_text (self, column);

  return strstr (text, "E+") || strstr (text, "e+");
}
