#include "import/instruments/export-toc.h"

#include "base/i18n.h"
#include "base/plain-text.h"

static gint64
get_number (const StalXmlScanner *scanner, const char *name, gint64 fallback)
{
  StalXmlText text = stal_xml_scanner_get (scanner, name);
  guint64 number;

  return text.data && stal_read_decimal (text.data, text.data + text.length, &number) &&
                 number <= G_MAXUINT32
             ? (gint64) number
             : fallback;
}

static void
read_table (StalToc *toc, const StalXmlScanner *scanner)
{
  GHashTable *settings = stal_toc_add_table (toc);

  STAL_ARRAY_FOREACH (attribute, &scanner->attributes)
    g_hash_table_insert (settings, g_strndup (attribute->name.data, attribute->name.length),
                         stal_text_to_utf8 (attribute->value.data, attribute->value.length));
}

static void
read_process (StalRecording *recording, const StalXmlScanner *scanner)
{
  StalXmlText path = stal_xml_scanner_get (scanner, "path");
  gint64 pid = get_number (scanner, "pid", -1);

  if (path.length > 0 && pid >= 0)
    stal_array_push (
        &stal_array_last (&recording->toc).processes,
        (StalTocProcess){ pid, stal_string_pool_add (recording->import->strings, path.data,
                                                     (gssize) path.length) });
}

static void
read_duration (StalTocRun *run, StalXmlText text)
{
  g_autofree char *seconds = g_strstrip (g_strndup (text.data, text.length));
  const char *end = seconds + strlen (seconds);
  gint64 ns;

  if (stal_parse_fixed (seconds, end, 9, &ns) == end && ns > 0)
    run->duration_ns = ns;
}

/* FALSE if the run is to be passed over. */
static gboolean
begin_run (StalRecording *recording, const StalXmlScanner *scanner)
{
  gint64 number = get_number (scanner, "number", 0);

  if (number == 0)
    number = (gint64) recording->toc.len + 1;
  if (recording->toc.len == STAL_RECORDING_MAX_RUNS)
    {
      stal_diagnostics_warn (recording->import->diagnostics,
                             _ ("Only the first %d runs of the table of contents were read."),
                             STAL_RECORDING_MAX_RUNS);
      return FALSE;
    }
  if (stal_toc_find_run (&recording->toc, number))
    {
      stal_diagnostics_warn (recording->import->diagnostics,
                             _ ("A second table of contents was ignored. Keep the files of each "
                                "recording in a folder of their own."));
      return FALSE;
    }
  stal_toc_add_run (&recording->toc, number);
  return TRUE;
}

StalXmlToken
stal_export_read_toc (StalRecording *recording, StalXmlScanner *scanner)
{
  gboolean in_run = FALSE;

  for (gboolean in_duration = FALSE;;)
    {
      StalXmlToken token = stal_xml_scanner_next (scanner);

      if (token == STAL_XML_TEXT && in_duration)
        read_duration (&stal_array_last (&recording->toc), scanner->text);
      in_duration = FALSE;
      if (token == STAL_XML_TEXT ||
          (token == STAL_XML_END && !stal_xml_text_is (scanner->name, "trace-toc")))
        continue;
      /* Tables are known by their position, so nothing after a malformed tag can be trusted. */
      if (token != STAL_XML_START || stal_xml_text_is (scanner->name, "trace-query-result"))
        return token;

      if (stal_xml_text_is (scanner->name, "run"))
        in_run = begin_run (recording, scanner);
      else if (in_run && stal_xml_text_is (scanner->name, "table"))
        read_table (&recording->toc, scanner);
      else if (in_run && stal_xml_text_is (scanner->name, "process"))
        read_process (recording, scanner);
      else
        in_duration = in_run && stal_xml_text_is (scanner->name, "duration");
    }
}
