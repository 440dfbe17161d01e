#include "base/i18n.h"
#include "cli/report.h"
#include "cli/session.h"

enum
{
  NAME,
  UNIT,
  SAMPLES,
  TOTAL,
  EXACT,
  N_COLUMNS
};

static const StalColumn columns[N_COLUMNS] = {
  [NAME] = { "name", N_ ("Measure") },
  [UNIT] = { "unit", N_ ("Unit") },
  [SAMPLES] = { "samples", N_ ("Samples or Calls"), .flags = STAL_COLUMN_NUMERIC },
  [TOTAL] = { "total", N_ ("Total"), .flags = STAL_COLUMN_NUMERIC },
  [EXACT] = { "exact", N_ ("Exact") },
};

static StalValue
get_measure_value (const StalTable *table, gsize item, guint column, GString *scratch)
{
  const StalMeasure *measure = &table->trace->measures.data[item];

  switch (column)
    {
    case NAME:
      return stal_value_text (measure->name);
    case UNIT:
      return stal_value_text (stal_unit_get_name (measure->unit));
    case EXACT:
      return stal_value_of (STAL_VALUE_BOOLEAN, stal_measure_is_exact (measure));
    case SAMPLES:
      return stal_value_of (STAL_VALUE_COUNT, (gint64) measure->n_samples);
    default:
      return stal_value_weight (measure->total, measure);
    }
}

/* Each fact goes into both forms of the report. */
typedef struct
{
  json_object *json;
  GString *text;
} Facts;

static void
add_fact (Facts *facts, const char *key, const char *title, StalValue value)
{
  json_object_object_add (facts->json, key, stal_value_to_json (&value));
  if (value.type == STAL_VALUE_NONE || (value.type != STAL_VALUE_TEXT && value.number == 0))
    return;
  g_string_append_printf (facts->text, "%s%s: ", facts->text->len ? "\n" : "", title);
  stal_value_append (&value, facts->text);
}

static void
add_messages (json_object *json, const char *key, const StalTexts *messages)
{
  json_object *list = json_object_new_array ();

  STAL_ARRAY_FOREACH (message, messages)
    json_object_array_add (list, json_object_new_string (*message));
  json_object_object_add (json, key, list);
}

static void
add_runs (Facts *facts, const StalTrace *trace)
{
  json_object *runs = json_object_new_array ();

  /* Translators: a noun: one of the recordings in an Instruments trace. */
  add_fact (facts, "run", _ ("Run"), stal_value_of (STAL_VALUE_NUMBER, trace->run));
  for (gsize i = 0; i < trace->runs.len; i++)
    {
      json_object_array_add (runs, json_object_new_int64 (trace->runs.data[i]));
      if (trace->runs.len > 1)
        g_string_append_printf (facts->text, "%s%u%s", i ? ", " : " (", trace->runs.data[i],
                                i + 1 == trace->runs.len ? ")" : "");
    }
  json_object_object_add (facts->json, "runs", runs);
}

static gint64
count_tracks (const StalTrace *trace, StalTrackKind kind)
{
  gint64 count = 0;

  STAL_ARRAY_FOREACH (track, &trace->tracks)
    count += track->kind == kind;
  return count;
}

/* The time that threads other than the idle one ran on the machine's cores. */
static gint64
sum_busy_time (const StalTrace *trace)
{
  gint64 sum = 0;

  if (trace->core_title)
    return 0;
  STAL_ARRAY_FOREACH (lane, &trace->lanes)
    {
      const StalTrack *track = &trace->tracks.data[lane->track];
      if (lane->role != STAL_LANE_STATES || track->kind != STAL_TRACK_THREAD ||
          trace->threads.data[track->thread].tid == 0)
        continue;
      for (gsize i = 0; i < lane->start.len; i++)
        {
          StalFunctionId state = trace->stacks.nodes.data[lane->stack.data[i]].function;
          if (g_str_equal (stal_trace_get_function (trace, state)->name, "Running"))
            sum += MIN (lane->end.data[i] - lane->start.data[i], G_MAXINT64 - sum);
        }
    }
  return sum;
}

static gboolean
run_info (const StalOptions *options, GError **error)
{
  static const StalTableClass class = { get_measure_value };
  g_autoptr (StalSession) session = stal_session_open (options, error);

  if (!session)
    return FALSE;
  const StalTrace *trace = session->trace;
  g_autoptr (json_object) json = json_object_new_object ();
  g_autoptr (GString) text = g_string_new (NULL);
  Facts facts = { json, text };

  add_fact (&facts, "format", _ ("Format"), stal_value_text (trace->format));
  add_runs (&facts, trace);
  for (StalFact fact = 0; fact < STAL_N_FACTS; fact++)
    if (trace->facts[fact])
      add_fact (&facts, stal_fact_get_key (fact), stal_fact_get_title (fact),
                stal_value_text (stal_trace_translate (trace, trace->facts[fact])));
  add_fact (&facts, "duration_ns", _ ("Duration"),
            stal_value_of (STAL_VALUE_DURATION, trace->duration_ns));
  gint64 busy_ns = sum_busy_time (trace);
  if (busy_ns > 0)
    add_fact (&facts, "cpu_busy_ns", _ ("Cores busy"),
              stal_value_of (STAL_VALUE_DURATION, busy_ns));
  add_fact (&facts, "processes", _ ("Processes"),
            stal_value_of (STAL_VALUE_COUNT, count_tracks (trace, STAL_TRACK_PROCESS)));
  add_fact (&facts, "threads", _ ("Threads"),
            stal_value_of (STAL_VALUE_COUNT, count_tracks (trace, STAL_TRACK_THREAD)));
  add_fact (&facts, "samples", trace->has_records ? _ ("Records") : _ ("Samples"),
            stal_value_of (STAL_VALUE_COUNT, (gint64) trace->n_samples));
  add_fact (&facts, "slices", _ ("Slices"),
            stal_value_of (STAL_VALUE_COUNT, (gint64) trace->n_slices));
  add_fact (&facts, "tasks", _ ("Tasks"),
            stal_value_of (STAL_VALUE_COUNT, (gint64) trace->tasks.len));
  add_fact (&facts, "frames", _ ("Frames"),
            stal_value_of (STAL_VALUE_COUNT, (gint64) trace->pipeline.frames.len));
  add_fact (&facts, "default_measure", _ ("Default measure"),
            trace->default_measure == STAL_NONE
                ? (StalValue){ 0 }
                : stal_value_text (trace->measures.data[trace->default_measure].name));

  add_messages (json, "warnings", &trace->warnings);
  add_messages (json, "remarks", &trace->remarks);
  STAL_ARRAY_FOREACH (remark, &trace->remarks)
    g_string_append_printf (text, "\n%s: %s", _ ("Remark"), *remark);

  StalColumn titled[N_COLUMNS];
  memcpy (titled, columns, sizeof columns);
  if (trace->has_records)
    titled[SAMPLES].title = N_ ("Records");
  json_object_object_add (json, "samples_are_records",
                          json_object_new_boolean (trace->has_records));
  g_autoptr (StalTable) measures =
      stal_table_alloc (sizeof (StalTable), &class, trace, titled, N_COLUMNS);
  measures->n_rows = trace->measures.len;
  stal_report_print (options->format, text->str, json, "measures", measures);
  return TRUE;
}

const StalCommand stal_command_info = {
  .name = "info",
  .summary = N_ ("Say what a file holds"),
  .run = run_info,
  .options = { stal_options_add_format },
};
