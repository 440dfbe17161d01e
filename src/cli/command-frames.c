#include "base/error.h"
#include "base/i18n.h"
#include "base/near-names.h"
#include "cli/report.h"
#include "cli/session.h"
#include "view/frames/tables.h"
#include "view/frames/wording.h"

static struct
{
  char *process;
  guint32 rate; /* in millihertz; 0 without --rate */
  char *baseline;
} flags;

static gboolean
parse_frame_rate (const char *option, const char *value, gpointer data, GError **error)
{
  gint64 millihertz;
  const char *end = stal_parse_fixed (value, value + strlen (value), 3, &millihertz);

  if (!end || *end || millihertz < 1000 || millihertz > 1000000)
    return stal_options_fail (
        error, _ ("--rate takes 1 to 1000 frames a second, such as 60, not “%s”."), value);
  flags.rate = (guint32) millihertz;
  return TRUE;
}

static void
add_flags (StalOptions *options, GOptionGroup *group)
{
  static const GOptionEntry entries[] = {
    { "process", 0, 0, G_OPTION_ARG_FILENAME, &flags.process, N_ ("Only this process"),
      N_ ("NAME|PID") },
    { "rate", 0, 0, G_OPTION_ARG_CALLBACK, parse_frame_rate,
      N_ ("The refresh rate to assume if the trace gives none"), "HZ" },
    { "baseline", 0, 0, G_OPTION_ARG_FILENAME, &flags.baseline,
      N_ ("Compare with this earlier recording"), N_ ("FILE") },
    { NULL },
  };

  g_option_group_add_entries (group, entries);
}

static gboolean
find_process (const StalTrace *trace, const char *name, StalProcessId *process, GError **error)
{
  g_auto (StalIds) processes = stal_frames_list_processes (trace);
  StalNearNames near = { .wanted = name };

  STAL_ARRAY_FOREACH (id, &processes)
    if (stal_is_called (&near, trace->processes.data[*id].name, trace->processes.data[*id].pid))
      {
        if (*process != STAL_NONE)
          return stal_fail (error, STAL_ERROR_BAD_REQUEST,
                            _ ("Several processes called “%s” have frames. Choose one by its PID."),
                            name);
        *process = *id;
      }
  return *process != STAL_NONE ||
         stal_near_names_fail (&near, error, _ ("No process “%s” has frames."), name);
}

static const StalFrameSummary *
load_summary (const StalOptions *options, GError **error)
{
  g_autoptr (StalSession) session = stal_session_open (options, error);
  if (!session)
    return NULL;
  StalViewState *state = session->state;
  if (flags.rate)
    state->frame_rate = flags.rate;
  StalFrameFilter filter = { state->selection.range,
                             flags.process ? STAL_NONE : state->frame_process,
                             stal_view_state_get_assumed_period (state), state->selection.inside };
  if (stal_pipeline_is_empty (&session->trace->pipeline))
    {
      g_set_error (error, STAL_ERROR, STAL_ERROR_EMPTY,
                   _ ("%s records no frames. Record with Instruments’ Metal System Trace, or in "
                      "Chromium with the categories cc and viz."),
                   options->files[0]);
      return NULL;
    }
  if (flags.process && !find_process (session->trace, flags.process, &filter.process, error))
    return NULL;
  return stal_frame_summary_new (session->trace, &filter, NULL);
}

static void
add_number (json_object *object, const char *key, gint64 number, gboolean known)
{
  json_object_object_add (object, key, known ? json_object_new_int64 (number) : NULL);
}

static json_object *
describe_summary (const StalFrameSummary *summary)
{
  static const char *const sources[] = { NULL, "recorded", "estimated", "assumed" };
  json_object *object = json_object_new_object ();
  g_autofree char *verdict = stal_frame_summary_dup_verdict (summary);
  StalValue pid = summary->paced_process == STAL_NONE
                      ? (StalValue){ 0 }
                      : stal_value_pid (summary->trace, summary->paced_process);

  for (StalFrameFigure figure = 0; figure < STAL_N_FRAME_FIGURES; figure++)
    {
      StalFrameFigureInfo info = stal_frame_summary_get_figure (summary, figure);
      json_object_object_add (object, info.key, stal_value_to_json (&info.value));
    }
  add_number (object, "judged", (gint64) summary->n_judged, TRUE);
  json_object_object_add (object, "rate_process", stal_value_to_json (&pid));
  json_object_object_add (
      object, "budget_source",
      summary->budget.ns ? json_object_new_string (sources[summary->budget.source]) : NULL);
  json_object_object_add (object, "verdict", json_object_new_string (verdict));
  return object;
}

static json_object *
describe_stages (const StalFrameSummary *summary)
{
  json_object *stages = json_object_new_object ();
  g_auto (StalIds) ids = stal_stages_list (summary->trace);

  STAL_ARRAY_FOREACH (id, &ids)
    {
      const StalStageTotal *total = &summary->stages[*id];
      json_object *stage = json_object_new_object ();
      add_number (stage, "count", total->count, TRUE);
      add_number (stage, "total_ns", total->total_ns, TRUE);
      add_number (stage, "per_frame_ns", (gint64) total->mean_ns, total->n_frames > 0);
      json_object_object_add (stages, summary->trace->pipeline.stages.data[*id].name, stage);
    }
  return stages;
}

static json_object *
describe_displays (const StalTrace *trace)
{
  json_object *displays = json_object_new_array ();

  STAL_ARRAY_FOREACH (display, &trace->pipeline.displays)
    {
      json_object *object = json_object_new_object ();
      json_object_object_add (object, "name", json_object_new_string (display->name));
      add_number (object, "vsyncs", (gint64) display->vsyncs.len, TRUE);
      add_number (object, "period_ns", display->period_ns, display->period_ns > 0);
      json_object_object_add (object, "estimated", json_object_new_boolean (display->estimated));
      json_object_array_add (displays, object);
    }
  return displays;
}

static void
append_notes (const StalFrameSummary *summary, GString *out)
{
  g_autoptr (GString) scratch = g_string_new (NULL);
  g_autofree char *verdict = stal_frame_summary_dup_verdict (summary);

  g_string_append (out, verdict);
  if (summary->has_other_streams && summary->median_ns)
    {
      g_string_append_c (out, ' ');
      g_string_append_printf (
          out, _ ("The rate and frame times are those of %s, which drew most."),
          stal_frame_process_get_label (summary->trace, summary->paced_process, scratch));
    }
  if (summary->median_ns && !summary->paced_by_display)
    g_string_append_printf (out, " %s",
                            _ ("Frame times are between the ends of the frames’ work."));
  if (summary->budget.source == STAL_BUDGET_ESTIMATED)
    g_string_append_printf (out, " %s", _ ("The budget is estimated, as no vsyncs were recorded."));
}

static void
print_overview (const StalFrameSummary *summary)
{
  g_autoptr (GString) heading = g_string_new (NULL);
  g_autoptr (StalTable) stages = stal_stage_table_new (summary);

  append_notes (summary, heading);
  g_string_append_c (heading, '\n');
  for (StalFrameFigure figure = 0; figure < STAL_N_FRAME_FIGURES; figure++)
    {
      StalFrameFigureInfo info = stal_frame_summary_get_figure (summary, figure);
      if (info.value.type == STAL_VALUE_NONE)
        continue;
      g_string_append_printf (heading, "\n%s: ", info.name);
      stal_value_append (&info.value, heading);
    }
  stal_report_print (STAL_FORMAT_TEXT, heading->str, NULL, NULL, stages);
}

static gboolean
print_comparison (const StalOptions *options, const StalFrameSummary *candidate, GError **error)
{
  StalOptions base_options = *options;
  char *files[] = { flags.baseline, NULL };

  base_options.files = files;
  base_options.run = 0;
  g_autoptr (StalFrameSummaryRef) baseline = load_summary (&base_options, error);
  if (!baseline)
    return FALSE;
  g_autoptr (StalTable) table = stal_frame_comparison_table_new (baseline, candidate);
  g_autoptr (json_object) facts = json_object_new_object ();
  g_autoptr (GString) heading = g_string_new (NULL);
  g_string_append_printf (heading, "%s: ", _ ("Baseline"));
  append_notes (baseline, heading);
  g_string_append_printf (heading, "\n%s: ", _ ("Candidate"));
  append_notes (candidate, heading);
  json_object_object_add (facts, "baseline", describe_summary (baseline));
  json_object_object_add (facts, "candidate", describe_summary (candidate));
  stal_report_print (options->format, heading->str, facts, "figures", table);
  return TRUE;
}

static gboolean
run_frames (const StalOptions *options, GError **error)
{
  g_autoptr (StalFrameSummaryRef) summary = load_summary (options, error);

  if (!summary)
    return FALSE;
  if (flags.baseline)
    return print_comparison (options, summary, error);
  g_autoptr (StalTable) table = stal_frame_table_new (summary);
  g_autoptr (json_object) facts = json_object_new_object ();
  if (options->format == STAL_FORMAT_TEXT)
    print_overview (summary);
  else
    {
      json_object_object_add (facts, "summary", describe_summary (summary));
      json_object_object_add (facts, "stages", describe_stages (summary));
      json_object_object_add (facts, "displays", describe_displays (summary->trace));
    }
  stal_report_print (options->format, "", facts, "frames", table);
  return TRUE;
}

const StalCommand stal_command_frames = {
  .name = "frames",
  .summary = N_ ("Print frames, and why they missed vsync"),
  .run = run_frames,
  .options = { stal_options_add_format, stal_options_add_range, add_flags },
};
