/* The command that prints what the window's first page says. */
#include "analysis/frames/frame-summary.h"
#include "base/i18n.h"
#include "base/plain-text.h"
#include "cli/report.h"
#include "cli/session.h"
#include "import/disassemble.h"
#include "import/load.h"
#include "view/findings/findings.h"
#include "view/tasks/sentences.h"

enum
{
  KIND,
  TEXT,
  PAGE,
  FUNCTION,
  PATH,
  LINE,
  START,
  N_COLUMNS
};

static const StalColumn columns[N_COLUMNS] = {
  [KIND] = { "kind" }, [TEXT] = { "text" }, [PAGE] = { "page" },      [FUNCTION] = { "function" },
  [PATH] = { "path" }, [LINE] = { "line" }, [START] = { "start_ns" },
};

typedef struct
{
  StalTable table;
  const StalFindings *findings;
} FindingTable;

static StalValue
get_value (const StalTable *table, gsize item, guint column, GString *scratch)
{
  const StalFinding *finding = &((const FindingTable *) table)->findings->list.data[item];
  const StalTrace *trace = table->trace;
  const char *page = stal_finding_get_page (finding);

  if (column == KIND)
    return stal_value_text (stal_finding_get_name (finding));
  if (column == TEXT)
    return stal_value_text (finding->text);
  if (column == PAGE && page)
    return stal_value_text (page);
  if (column == FUNCTION && finding->function != STAL_NONE)
    return stal_value_text (stal_trace_get_function (trace, finding->function)->name);
  if (column == PATH && finding->line != STAL_NONE)
    return stal_value_text (trace->lines.data[finding->line].path);
  if (column == LINE && finding->line != STAL_NONE)
    return stal_value_of (STAL_VALUE_NUMBER, trace->lines.data[finding->line].number);
  if (column == START && finding->slice.lane != STAL_NONE)
    return stal_value_of (STAL_VALUE_NUMBER,
                          stal_trace_get_slice_range (trace, finding->slice).start);
  if (column == START && finding->frame != STAL_NONE)
    return stal_value_of (STAL_VALUE_NUMBER,
                          trace->pipeline.frames.data[finding->frame].work.start);
  return (StalValue){ 0 };
}

/* The command that prints what backs @finding. */
static const char *
get_command (const StalFinding *finding)
{
  switch (finding->kind)
    {
    case STAL_FINDING_LEAK:
      return "tasks --leaked";
    case STAL_FINDING_CRITICAL_PATH:
      return "critical-path";
    case STAL_FINDING_FUNCTION:
      return "top";
    case STAL_FINDING_TABLES:
      return "table";
    default:
      return stal_finding_get_page (finding) ? stal_finding_get_page (finding) : "timeline";
    }
}

static void
print_text (const StalFindings *findings)
{
  guint number = 0;

  printf ("%s\n%s\n\n", findings->recorded, findings->quality);
  if (findings->list.len == 0)
    printf ("%s\n", stal_findings_get_empty_text ());
  STAL_ARRAY_FOREACH (finding, &findings->list)
    {
      printf ("%u. %s\n   ", ++number, finding->text);
      if (finding->line != STAL_NONE)
        {
          g_autofree char *place = stal_line_dup_label (findings->trace, finding->line);
          g_autofree char *printable = stal_text_dup_printable (place);
          printf ("%s · ", printable);
        }
      printf ("stalactite-cli %s\n", get_command (finding));
    }
}

static gboolean
run_findings (const StalOptions *options, GError **error)
{
  static const StalTableClass class = { get_value };
  g_autoptr (StalSession) session = stal_session_open (options, error);

  if (!session)
    return FALSE;
  const StalTrace *trace = session->trace;
  g_autoptr (StalProfileCache) profiles = stal_profile_cache_new (trace);

  if (!options->view)
    session->state->frame_process = stal_frames_choose_process (trace);
  stal_profile_cache_set_disassembler (profiles, stal_import_disassemble,
                                       (const char *const *) options->symbol_folders);
  g_autoptr (StalFindings) findings = stal_findings_new (trace, stal_trace_get_format_title (trace),
                                                         session->state, profiles, NULL);
  if (options->format == STAL_FORMAT_TEXT)
    {
      print_text (findings);
      return TRUE;
    }
  g_autoptr (json_object) facts = json_object_new_object ();
  g_autoptr (StalTable) table =
      stal_table_alloc (sizeof (FindingTable), &class, trace, columns, N_COLUMNS);
  ((FindingTable *) table)->findings = findings;
  table->n_rows = findings->list.len;
  json_object_object_add (facts, "recorded", json_object_new_string (findings->recorded));
  json_object_object_add (facts, "quality", json_object_new_string (findings->quality));
  stal_report_print (options->format, NULL, facts, "findings", table);
  return TRUE;
}

const StalCommand stal_command_findings = {
  .name = "findings",
  .summary = N_ ("Say what was recorded and what stands out"),
  .run = run_findings,
  .options = { stal_options_add_format, stal_options_add_range },
};
