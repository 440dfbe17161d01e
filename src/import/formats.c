#include "import/formats.h"

#include "base/error.h"
#include "base/i18n.h"
#include "base/plain-text.h"
#include "io/line-scanner.h"

/* Formats that are recognised but not read. */

/* Headers lie within this, even below a tool's messages. */
#define TEXT_HEAD_SIZE 2048

static gboolean
has_line (const char *head, gsize length, const char *pattern)
{
  g_autofree char *text = g_strndup (head, MIN (length, TEXT_HEAD_SIZE));

  return g_regex_match_simple (pattern, text, G_REGEX_RAW | G_REGEX_MULTILINE, 0);
}

/* The binary form starts with the words 0, 3 and 0, in the size and byte order of its machine. */
static gboolean
is_binary_legacy_pprof (const char *head, gsize length)
{
  for (gsize word = 4; word <= 8 && length >= 5 * word; word *= 2)
    for (gsize low = 0; low < word; low += word - 1)
      {
        char start[3 * 8] = { 0 };
        start[word + low] = 3;
        if (memcmp (head, start, 3 * word) == 0)
          return TRUE;
      }
  return FALSE;
}

#define LEGACY_PPROF                                                                                \
  N_ ("This is a legacy pprof profile, which Stalactite does not read. Convert it with “go tool " \
      "pprof -proto -output profile.pb.gz PROGRAM FILE”, and open the result.")

/* A pattern is matched against the bytes before the first NUL. */
static const struct
{
  const char *pattern;
  const char *message;
} formats[] = {
  { "\\A\\x17\\x08Dtracing",
    N_ ("This is an ftrace recording of trace-cmd, which Stalactite reads as text. Print it "
        "with “trace-cmd report -t FILE > trace.txt”, and open the result.") },
  { "^(heap profile: +\\d+: |--- (heapz|contentionz|threadz|growthz) \\d+ ---|"
    "--- (contention|mutex):\r?$|\\w+ profile: total \\d+\r?$)",
    LEGACY_PPROF },
  { "\\A(\\x5e\\x97\\xca\\xfd|\\xfd\\xca\\x97\\x5e)",
    N_ ("This is a Sysprof capture, which Stalactite does not read. Open it in Sysprof, or record "
        "again with “stalactite-cli record”.") },
  { "\\A# callgrind format|^creator: (callgrind|xdebug)|^events: \\w.*\\s+^(fl|ob|summary)[=:]",
    N_ ("This is a callgrind profile, which has no whole stacks and which Stalactite does not "
        "read. Open it in KCachegrind.") },
  { "^cmd: .*\n^time_unit: ",
    N_ ("This is a massif profile, which Stalactite does not read. Open it with ms_print, or "
        "record again with the template Allocations.") },
  { "\\A[\\xfb{][\\xa9)(\\xa8]\\x03",
    N_ ("This is a cProfile file, which has no whole stacks and which Stalactite does not read. "
        "“flameprof --format=log FILE” estimates folded stacks from it.") },
  { "^ {4,}[\\w.+-]+`\\S.*\n( {4,}\\S.*\n)* +\\d+\r?$|^CPU +ID +FUNCTION:NAME",
    N_ ("These are DTrace stacks, which Stalactite does not read. Fold them with FlameGraph’s "
        "“stackcollapse.pl”, and open the result.") },
  { "\\AMOJ[\\x01-\\x08]",
    N_ ("This is Austin’s binary MOJO format, which Stalactite does not read. Convert it with "
        "“mojo2austin”, and open the result.") },
  { "\\A\\{[^\n]{0,40}\"type\": ?\"context-options\"",
    N_ ("This is a Playwright trace, which holds no profile. Open it with “npx playwright "
        "show-trace”.") },
};

/* Whether @head, as for an importer's sniff, starts one of them. If so, @error names it and any way
 * to convert it. */
static gboolean
import_decline (const char *head, gsize length, GError **error)
{
  const char *message = is_binary_legacy_pprof (head, length) ? LEGACY_PPROF : NULL;

  for (gsize i = 0; !message && i < G_N_ELEMENTS (formats); i++)
    message = has_line (head, length, formats[i].pattern) ? formats[i].message : NULL;
  if (message)
    g_set_error_literal (error, STAL_ERROR, STAL_ERROR_UNSUPPORTED, _ (message));
  return message != NULL;
}

#define MAX_CHATTER_LINES 200
#define MAX_QUOTED_CHARS 60

#define ADDRESS(name) &stal_##name##_importer,

const StalImporter *const stal_importers[] = { STAL_FOR_EACH_FORMAT (ADDRESS) NULL };

const StalImporter *
stal_importer_find (const char *name)
{
  for (const StalImporter *const *each = stal_importers; *each; each++)
    if (g_str_equal ((*each)->name, name))
      return *each;
  return NULL;
}

const StalImporter *
stal_importer_find_bundle (const char *path)
{
  for (const StalImporter *const *each = stal_importers; *each; each++)
    if ((*each)->bundle && (*each)->bundle->recognises (path))
      return *each;
  return NULL;
}

static const StalImporter *
sniff (const char *head, gsize length)
{
  for (const StalImporter *const *each = stal_importers; length > 0 && *each; each++)
    if ((*each)->sniff && (*each)->sniff (head, length))
      return *each;
  return NULL;
}

static void
refuse (const char *head, gsize length, GError **error)
{
  g_autoptr (GString) titles = g_string_new (NULL);

  for (const StalImporter *const *each = stal_importers; *each; each++)
    {
      const char *reason =
          (*each)->explain_refusal ? (*each)->explain_refusal (head, length) : NULL;
      if (reason)
        {
          g_set_error_literal (error, STAL_ERROR, STAL_ERROR_UNKNOWN_FORMAT, reason);
          return;
        }
      g_string_append_printf (titles, "%s%s", titles->len > 0 ? ", " : "", _ ((*each)->title));
    }
  g_set_error (error, STAL_ERROR, STAL_ERROR_UNKNOWN_FORMAT,
               _ ("The format is not one that Stalactite reads. It opens these: %s."), titles->str);
}

/* JSON, XML, a table or a stack. Any text has a tail that passes for a trace of one line, such as
 * "Page 2". */
static gboolean
may_start_data (const char *line)
{
  const char *first = line + strspn (line, " ");
  char separator = line[strcspn (line, "\t;\n")];

  return (*first && strchr ("{[<", *first)) || separator == '\t' || separator == ';';
}

static void
skip_chatter (StalSource *source, guint n_lines, StalDiagnostics *diagnostics)
{
  StalLineScanner lines = { source };
  g_autofree char *first = NULL;
  StalTextSpan line;

  for (guint i = 0; i < n_lines && stal_line_scanner_next (&lines, &line); i++)
    if (!first && !stal_span_is_empty (stal_span_trim (line)))
      first = g_strndup (line.start, stal_span_length (line));
  source->cursor += stal_source_measure_marks (source->cursor);
  if (!first || !diagnostics)
    return;
  g_autofree char *printable = stal_text_dup_printable (first);
  g_autofree char *quoted = stal_text_dup_shortened (printable, MAX_QUOTED_CHARS);
  stal_diagnostics_warn_harmless (
      diagnostics, _ ("The trace starts in line %u. The text above it was skipped, from “%s” on."),
      n_lines + 1, quoted);
}

const StalImporter *
stal_import_detect (StalSource *source, StalDiagnostics *diagnostics, GError **error)
{
  const char *line = source->cursor;
  gboolean is_blank = line + strspn (line, " \t\r\n") == source->end;

  if (import_decline (line, source->end - line, error))
    return NULL;
  /* strchr() stops at a NUL, and so early in binary data. */
  for (guint n_above = 0; line && n_above <= MAX_CHATTER_LINES; n_above++)
    {
      const StalImporter *importer =
          n_above == 0 || may_start_data (line) ? sniff (line, source->end - line) : NULL;
      if (importer)
        {
          skip_chatter (source, n_above, diagnostics);
          return importer;
        }
      line = strchr (line, '\n');
      if (line)
        line += 1 + stal_source_measure_marks (line + 1);
    }
  if (stal_source_get_error (source))
    g_propagate_error (error, g_error_copy (stal_source_get_error (source)));
  else if (is_blank)
    g_set_error (error, STAL_ERROR, STAL_ERROR_EMPTY, _ ("The file is empty."));
  else
    refuse (source->cursor, source->end - source->cursor, error);
  return NULL;
}
