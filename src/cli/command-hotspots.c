#include "base/error.h"
#include "base/i18n.h"
#include "base/plain-text.h"
#include "cli/report.h"
#include "cli/session.h"
#include "import/load.h"
#include "view/hotspots/table.h"
#include "view/hotspots/wording.h"

/* Text output explains this many hotspots; the table lists all of them. */
#define MAX_EXPLAINED 5

static json_object *
texts_to_json (GStrv texts)
{
  json_object *array = json_object_new_array ();

  for (char **text = texts; *text; text++)
    json_object_array_add (array, json_object_new_string (*text));
  return array;
}

static json_object *
notes_to_json (const StalNotes *notes)
{
  json_object *array = json_object_new_array ();

  STAL_ARRAY_FOREACH (note, notes)
    {
      json_object *object = json_object_new_object ();
      json_object_object_add (object, "text", json_object_new_string (note->text));
      json_object_object_add (object, "command",
                              note->command ? json_object_new_string (note->command) : NULL);
      json_object_array_add (array, object);
    }
  return array;
}

static json_object *
function_to_json (const StalTrace *trace, StalFunctionId id)
{
  return id == STAL_NONE ? NULL
                         : json_object_new_string (stal_trace_get_function (trace, id)->name);
}

static json_object *
place_to_json (const StalTrace *trace, StalFunctionId function, const StalSourceLine *line)
{
  json_object *object = json_object_new_object ();

  json_object_object_add (object, "path", line ? json_object_new_string (line->path) : NULL);
  json_object_object_add (object, "line", line ? json_object_new_int64 (line->number) : NULL);
  json_object_object_add (object, "function", function_to_json (trace, function));
  return object;
}

static json_object *
share_to_json (double share)
{
  return stal_value_to_json (&(StalValue){ STAL_VALUE_PERCENT, .real = 100 * share });
}

static json_object *
lines_to_json (const StalHotspot *hotspot, const StalTrace *trace)
{
  json_object *array = json_object_new_array ();

  for (const StalHotLine *hot = hotspot->lines; hot < hotspot->lines + hotspot->n_lines; hot++)
    {
      StalSourceLine place = stal_hot_line_get_place (hot, trace);
      json_object *object = place_to_json (trace, hot->function, &place);
      json_object_object_add (object, "percent", share_to_json (hot->share));
      json_object_array_add (array, object);
    }
  return array;
}

static json_object *
calls_to_json (const StalHotspot *hotspot, const StalTrace *trace)
{
  json_object *array = json_object_new_array ();

  for (guint i = 0; i < STAL_MAX_CALLEES; i++)
    {
      StalCallee callee = hotspot->callees[i];
      if (callee.function == STAL_NONE || callee.weight <= 0)
        break;
      json_object *object = json_object_new_object ();
      json_object_object_add (object, "function", function_to_json (trace, callee.function));
      json_object_object_add (object, "total", json_object_new_int64 (callee.weight));
      json_object_object_add (object, "percent",
                              share_to_json ((double) callee.weight / (double) hotspot->total));
      json_object_array_add (array, object);
    }
  return array;
}

static json_object *
leaks_to_json (const StalHotspots *report)
{
  json_object *array = json_object_new_array ();

  STAL_ARRAY_FOREACH (leak, &report->leaks)
    {
      json_object *object =
          place_to_json (report->trace, leak->function,
                         leak->line == STAL_NONE ? NULL : &report->trace->lines.data[leak->line]);
      json_object_object_add (object, "tasks", json_object_new_int64 ((gint64) leak->n_tasks));
      json_object_array_add (array, object);
    }
  return array;
}

static json_object *
hotspot_to_json (const StalTable *table, gsize row, StalRecorder recorder)
{
  const StalHotspots *report = stal_hotspot_table_get_report (table);
  const StalHotspot *hotspot = stal_hotspot_table_get_hotspot (table, row);
  g_autoptr (GString) scratch = g_string_new (NULL);
  g_auto (GStrv) evidence = stal_hotspot_dup_evidence (hotspot, report);
  g_auto (GStrv) fixes = stal_hotspot_dup_fixes (hotspot, report);
  g_auto (StalNotes) notes = stal_hotspot_list_notes (hotspot, report, recorder);
  json_object *object = stal_table_row_to_json (table, row, scratch);

  json_object_object_add (object, "lines", lines_to_json (hotspot, report->trace));
  json_object_object_add (object, "calls", calls_to_json (hotspot, report->trace));
  json_object_object_add (object, "evidence", texts_to_json (evidence));
  json_object_object_add (object, "fixes", texts_to_json (fixes));
  json_object_object_add (object, "advice", notes_to_json (&notes));
  return object;
}

static void
print_json (const StalTable *table, const StalNotes *notes, StalRecorder recorder)
{
  static const char *const bases[] = { [STAL_BASIS_TIME_LOST] = "time-lost",
                                       [STAL_BASIS_HOLDERS] = "holders",
                                       [STAL_BASIS_CRITICAL_PATH] = "critical-path" };
  const StalHotspots *report = stal_hotspot_table_get_report (table);
  g_autoptr (json_object) result = json_object_new_object ();
  json_object *not_judged = json_object_new_array ();
  json_object *hotspots = json_object_new_array ();

  for (StalHotspotClass kind = 0; kind < STAL_N_CLASSES; kind++)
    if (!stal_hotspots_can_judge (report, kind))
      json_object_array_add (not_judged,
                             json_object_new_string (stal_hotspot_class_get_name (kind)));
  for (gsize row = 0; row < table->n_rows; row++)
    json_object_array_add (hotspots, hotspot_to_json (table, row, recorder));
  json_object_object_add (result, "unit",
                          json_object_new_string (stal_unit_get_name (report->sources.unit)));
  json_object_object_add (result, "basis", json_object_new_string (bases[report->basis]));
  json_object_object_add (result, "estimated",
                          json_object_new_boolean (report->sources.time_estimated));
  json_object_object_add (result, "total", json_object_new_int64 (report->total));
  json_object_object_add (result, "unnamed", json_object_new_int64 (report->unnamed));
  json_object_object_add (result, "too_few", json_object_new_int64 (report->too_few));
  json_object_object_add (result, "idle", json_object_new_int64 (report->idle));
  json_object_object_add (result, "unexplained", json_object_new_int64 (report->unexplained));
  json_object_object_add (result, "not_judged", not_judged);
  json_object_object_add (result, "advice", notes_to_json (notes));
  json_object_object_add (result, "leaks", leaks_to_json (report));
  json_object_object_add (result, "hotspots", hotspots);
  stal_json_write (result, stdout);
  putchar ('\n');
}

static void
print_notes (const StalNotes *notes, const char *indent)
{
  STAL_ARRAY_FOREACH (note, notes)
    {
      printf ("%s%s\n", indent, note->text);
      if (note->command)
        printf ("%s    %s\n", indent, note->command);
    }
}

static void
print_lines (const StalHotspot *hotspot, const StalTrace *trace, const char *recording)
{
  for (const StalHotLine *hot = hotspot->lines; hot < hotspot->lines + hotspot->n_lines; hot++)
    {
      g_autofree char *title = stal_hot_line_dup_title (hot, hotspot, trace);
      g_autofree char *quote = stal_source_line_dup_quote (stal_hot_line_get_place (hot, trace),
                                                           (const char *[]){ NULL }, recording);
      printf ("   %s\n", title);
      if (quote)
        printf ("       %s\n", quote);
    }
}

static void
print_leaks (const StalHotspots *report)
{
  if (report->leaks.len == 0)
    return;
  printf ("%s\n", _ ("Leaks, which cost no time and are not ranked (see “tasks --leaked”):"));
  for (gsize i = 0; i < MIN (report->leaks.len, MAX_EXPLAINED); i++)
    {
      g_autofree char *sentence = stal_leak_dup_sentence (&report->leaks.data[i], report->trace);
      printf ("   %s\n", sentence);
    }
  putchar ('\n');
}

static void
explain (const StalHotspots *report, gsize rank, StalRecorder recorder, const char *recording)
{
  const StalHotspot *hotspot = &report->ranked.data[rank];
  g_autoptr (GString) name = g_string_new (NULL);
  g_auto (GStrv) evidence = stal_hotspot_dup_evidence (hotspot, report);
  g_auto (GStrv) fixes = stal_hotspot_dup_fixes (hotspot, report);
  g_auto (StalNotes) notes = stal_hotspot_list_notes (hotspot, report, recorder);
  g_autofree char *gain = stal_hotspot_dup_gain (hotspot, report);

  stal_hotspot_append_name (hotspot, report, FALSE, name);
  g_autofree char *printable = stal_text_dup_printable (name->str);
  printf ("\n%u. %s: %s (%s)\n", (guint) rank + 1, printable, stal_hotspot_get_title (hotspot),
          stal_confidence_get_title (hotspot->confidence));
  print_lines (hotspot, report->trace, recording);
  for (char **sentence = evidence; *sentence; sentence++)
    printf ("   %s\n", *sentence);
  print_notes (&notes, "   ");
  if (gain)
    printf ("   %s\n", gain);
  for (char **fix = fixes; *fix; fix++)
    printf ("   - %s\n", *fix);
}

static void
print_text (const StalTable *table, const StalNotes *notes, StalRecorder recorder,
            const char *recording)
{
  const StalHotspots *report = stal_hotspot_table_get_report (table);

  if (table->n_rows > 0)
    stal_table_write_text (table, stdout);
  for (gsize rank = 0; rank < MIN (table->n_rows, MAX_EXPLAINED); rank++)
    explain (report, rank, recorder, recording);
  if (table->n_rows > 0 && notes->len + report->leaks.len > 0)
    putchar ('\n');
  print_leaks (report);
  print_notes (notes, "");
}

static gboolean
fail_for_no_samples (const StalTrace *trace, StalRecorder recorder, GError **error)
{
  const char *command = stal_trace_find_profile_command (trace, recorder);

  if (!command)
    return stal_fail (
        error, STAL_ERROR_EMPTY,
        _ ("This trace has no samples of CPU time, waits or allocated bytes to rank."));
  return stal_fail (error, STAL_ERROR_EMPTY,
                    _ ("This trace has no samples of CPU time, waits or allocated bytes to rank. "
                       "Record some with “%s”."),
                    command);
}

static gboolean
run_hotspots (const StalOptions *options, GError **error)
{
  g_autoptr (StalSession) session = stal_session_open (options, error);

  if (!session)
    return FALSE;
  StalRecorder recorder = stal_trace_find_recorder (session->trace);
  if (!stal_trace_can_rank_hotspots (session->trace))
    return fail_for_no_samples (session->trace, recorder, error);
  if (options->measure)
    stal_print_message ("stalactite-cli: ",
                        _ ("Hotspots are ranked by time lost, so --measure changes nothing."));
  g_autoptr (StalHotspotsRef) report = stal_session_dup_hotspots (session, options);
  g_autoptr (StalTable) table = stal_hotspot_table_new (report);
  g_auto (StalNotes) notes = stal_hotspots_list_notes (report, recorder);

  if (options->format == STAL_FORMAT_JSON)
    print_json (table, &notes, recorder);
  else if (options->format == STAL_FORMAT_TEXT)
    print_text (table, &notes, recorder, options->files[0]);
  else
    {
      stal_table_write_csv (table, stdout);
      STAL_ARRAY_FOREACH (note, &notes)
        {
          stal_print_message ("stalactite-cli: ", note->text);
          if (note->command)
            stal_print_message ("    ", note->command);
        }
    }
  return TRUE;
}

const StalCommand stal_command_hotspots = {
  .name = "hotspots",
  .summary = N_ ("Say what kind of slow the costliest functions are"),
  .run = run_hotspots,
  .options = { stal_options_add_format, stal_options_add_selection },
};
