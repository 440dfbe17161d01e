#include "view/findings/survey.h"

#include "analysis/profile/totals.h"
#include "analysis/tasks/task-summary.h"
#include "base/i18n.h"
#include "base/plain-text.h"
#include "base/state-titles.h"
#include "view/allocations/table.h"
#include "view/frames/wording.h"
#include "view/hotspots/wording.h"
#include "view/tasks/path-tables.h"
#include "view/tasks/sentences.h"

/* A runner-up below this share of the whole is no main finding. */
#define LEAST_SHARE 0.05

static const struct
{
  const char *name;
  const char *title;
  const char *page;
} kinds[STAL_N_FINDING_KINDS] = {
  [STAL_FINDING_COMPARISON] = { "comparison", N_ ("Comparison"), "compare" },
  [STAL_FINDING_HANGS] = { "hangs", N_ ("Hangs"), "intervals" },
  [STAL_FINDING_FRAMES] = { "frames", N_ ("Frames"), "frames" },
  [STAL_FINDING_LEAK] = { "leak", N_ ("Leak"), "tasks" },
  [STAL_FINDING_CRITICAL_PATH] = { "critical-path", N_ ("Critical Path"), "tasks" },
  [STAL_FINDING_LIBRARY] = { "library", N_ ("Library"), "libraries" },
  [STAL_FINDING_HOTSPOT] = { "hotspot", N_ ("Hotspot"), "hotspots" },
  [STAL_FINDING_ALLOCATIONS] = { "allocations", N_ ("Allocations"), "allocations" },
  [STAL_FINDING_FUNCTION] = { "function", N_ ("Function"), "top-functions" },
  [STAL_FINDING_CALLS] = { "calls", N_ ("Calls"), "calls" },
  [STAL_FINDING_INTERVALS] = { "intervals", N_ ("Intervals"), "intervals" },
  [STAL_FINDING_TASKS] = { "tasks", N_ ("Tasks"), "tasks" },
  [STAL_FINDING_COUNTER] = { "counter", N_ ("Counter") },
  [STAL_FINDING_INSTANTS] = { "instants", N_ ("Events") },
  [STAL_FINDING_TABLES] = { "tables", N_ ("Tables"), "tables" },
};

const char *
stal_finding_get_name (const StalFinding *self)
{
  return kinds[self->kind].name;
}

const char *
stal_finding_get_title (const StalFinding *self)
{
  return _ (kinds[self->kind].title);
}

const char *
stal_finding_get_page (const StalFinding *self)
{
  return kinds[self->kind].page;
}

const char *
stal_findings_get_empty_text (void)
{
  return _ ("There is nothing to report in this selection.");
}

/* The findings */

static void
find_comparison (StalSurvey *self)
{
  if (self->trace->baseline_measure == STAL_NONE)
    return;
  StalFinding *finding = stal_survey_add (self, STAL_FINDING_COMPARISON);
  STAL_SAY (finding, _ ("This file holds two profiles. Compare shows what changed between them."));
}

/* Tells of the slowest interval of @figures. */
static void
tell_slowest (StalSurvey *self, StalFinding *finding, const StalIntervalIndex *index,
              const StalIntervalFigures *figures)
{
  guint32 group = figures->group;
  g_auto (StalIds) positions =
      stal_interval_index_list (index, self->selection, &(StalIds){ &group, 1 });
  const StalInterval *slowest = &index->intervals.data[positions.data[0]];
  StalFigure start = stal_format_time (slowest->start, G_GINT64_CONSTANT (1000000));

  finding->slice = slowest->slice;
  if (figures->count == 1 && finding->kind != STAL_FINDING_HANGS)
    STAL_SAY (finding, _ ("“%s” lasts %s, from %s."),
              stal_survey_shorten (self->trace, index->groups.data[group].name).text,
              stal_format_duration (slowest->duration).text, start.text);
  else
    STAL_SAY (finding, _ ("The longest lasts %s, from %s."),
              stal_format_duration (slowest->duration).text, start.text);
  if (stal_trace_is_slice_unfinished (self->trace, slowest->slice))
    STAL_SAY (finding, _ ("The recording holds only a part of it."));
}

static gboolean
is_hang (const StalIntervalIndex *index, const StalIntervalFigures *figures)
{
  return g_str_equal (index->groups.data[figures->group].source, "Hangs");
}

static void
find_hangs (StalSurvey *self, const StalIntervalIndex *index, const StalIntervalSummary *summary)
{
  const StalIntervalFigures *worst = NULL;
  g_autofree char *counts = g_strdup ("");

  STAL_ARRAY_FOREACH (figures, summary)
    if (is_hang (index, figures))
      {
        stal_survey_append (
            &counts, ", ", "%s × “%s”", stal_format_count (figures->count).text,
            stal_survey_shorten (self->trace, index->groups.data[figures->group].name).text);
        worst = !worst || figures->max > worst->max ? figures : worst;
      }
  if (!worst)
    return;
  StalFinding *finding = stal_survey_add (self, STAL_FINDING_HANGS);
  STAL_SAY (finding, _ ("The program stopped responding: %s."), counts);
  tell_slowest (self, finding, index, worst);
}

static int
compare_totals (const void *a, const void *b)
{
  const StalIntervalFigures *first = a, *second = b;

  if (first->total != second->total)
    return first->total < second->total ? 1 : -1;
  return first->group < second->group ? -1 : first->group > second->group;
}

/* An interval that fills most of the recording is a state, such as being in the foreground. */
static gboolean
is_backdrop (const StalSurvey *self, const StalIntervalFigures *figures)
{
  return (figures->count <= 2 || figures->n_unfinished > figures->count / 2) &&
         figures->max > self->trace->duration_ns / 2;
}

/* A bare number is a reading, and idleness is the lack of anything to find. */
static gboolean
is_telling (const StalIntervalIndex *index, const StalIntervalFigures *figures)
{
  const char *name = index->groups.data[figures->group].name;

  return name[strspn (name, "0123456789.,-% ")] != '\0' && g_ascii_strcasecmp (name, "idle") != 0;
}

static void
tell_intervals (StalSurvey *self, const StalIntervalIndex *index,
                const StalIntervalFigures *figures)
{
  StalFinding *finding = stal_survey_add (self, STAL_FINDING_INTERVALS);

  if (figures->count > 1)
    STAL_SAY (finding,
              ngettext ("“%s” occurs %s time, with a median of %s.",
                        "“%s” occurs %s times, with a median of %s.", figures->count),
              stal_survey_shorten (self->trace, index->groups.data[figures->group].name).text,
              stal_format_count (figures->count).text, stal_format_duration (figures->median).text);
  tell_slowest (self, finding, index, figures);
}

static void
find_intervals (StalSurvey *self)
{
  if (!stal_trace_has_intervals (self->trace))
    return;
  const StalIntervalIndex *index = stal_profile_cache_get_intervals (self->profiles);
  g_auto (StalIntervalSummary) summary =
      stal_interval_index_summarize (index, self->selection, NULL);
  guint count = 0;

  if (summary.len == 0)
    return;
  find_hangs (self, index, &summary);
  qsort (summary.data, summary.len, sizeof *summary.data, compare_totals);
  STAL_ARRAY_FOREACH (figures, &summary)
    if (!is_hang (index, figures) && is_telling (index, figures) && !is_backdrop (self, figures) &&
        (!stal_survey_has_enough (self) ||
         (count == 0 && figures->count > 1 &&
          (double) figures->total >= LEAST_SHARE * (double) self->trace->duration_ns)))
      {
        tell_intervals (self, index, figures);
        count++;
      }
  STAL_ARRAY_FOREACH (figures, &summary)
    if (self->findings->list.len == 0 && is_telling (index, figures))
      tell_intervals (self, index, figures);
}

static void
find_frames (StalSurvey *self)
{
  const StalTrace *trace = self->trace;
  StalFrameFilter filter = { self->selection->range, self->state->frame_process,
                             stal_view_state_get_assumed_period (self->state),
                             self->selection->inside };

  if (stal_pipeline_is_empty (&trace->pipeline))
    return;
  g_autoptr (StalFrameSummaryRef) summary =
      stal_frame_summary_new (trace, &filter, self->cancellable);
  if (!summary || (summary->frames.len == 0 && summary->hitch_ratio == 0))
    return;
  g_autofree char *verdict = stal_frame_summary_dup_verdict (summary);
  StalFinding *finding = stal_survey_add (self, STAL_FINDING_FRAMES);
  gint64 longest = -1;

  if (summary->hitch_ratio > 0)
    STAL_SAY (finding, _ ("The hitch ratio is %.1f ms/s."), summary->hitch_ratio);
  if (summary->frames.len == 0)
    return;
  if (summary->n_missed == 0)
    STAL_SAY (finding, ngettext ("There is %s frame.", "There are %s frames.", summary->frames.len),
              stal_format_count ((gint64) summary->frames.len).text);
  STAL_SAY (finding, "%s", verdict);
  STAL_ARRAY_FOREACH (id, &summary->frames)
    {
      const StalFrame *frame = &trace->pipeline.frames.data[*id];
      if (stal_frame_is_missed (frame) && frame->work.end - frame->work.start > longest)
        {
          longest = frame->work.end - frame->work.start;
          finding->frame = *id;
        }
    }
}

static void
find_leaks (StalSurvey *self)
{
  if (!self->hotspots)
    return;
  for (gsize i = 0; i < MIN (self->hotspots->leaks.len, STAL_ENOUGH_FINDINGS); i++)
    {
      const StalLeak *leak = &self->hotspots->leaks.data[i];
      g_autofree char *sentence = stal_leak_dup_sentence (leak, self->trace);
      StalFinding *finding = stal_survey_add (self, STAL_FINDING_LEAK);
      STAL_SAY (finding, "%s", sentence);
      finding->line = leak->line;
      finding->line_function = leak->function;
    }
}

static void
find_critical_path (StalSurvey *self)
{
  const StalTrace *trace = self->trace;

  if (!stal_trace_has_wakers (trace))
    return;
  g_autoptr (StalCriticalPathRef) path =
      stal_critical_path_new (trace, self->selection->path, self->selection->range);
  g_autoptr (StalTable) parts = stal_path_part_table_new (path, self->selection);
  if (parts->n_rows == 0 ||
      (self->selection->path.kind == STAL_PATH_OF_RUN &&
       stal_critical_path_get_length (path) <
           stal_selection_overlap (self->selection, 0, trace->duration_ns) / 2))
    return;
  stal_table_sort (parts, STAL_PATH_PART_TABLE_SORT);
  const StalPathPart *part = stal_path_part_table_get_part (parts, 0);
  /* Hotspots know when the path is only the idle wait of a server or an app. A sleep that is
   * awaited for most of the run is no hotspot, but explains its length. */
  if (self->hotspots && self->hotspots->basis != STAL_BASIS_CRITICAL_PATH &&
      !(part->state == &stal_wait_states[STAL_WAIT_SLEEP] && part->step.behind != STAL_NONE &&
        part->time > stal_critical_path_get_length (path) / 2))
    return;
  g_autofree char *heading = stal_path_dup_heading (path);
  StalFinding *finding = stal_survey_add (self, STAL_FINDING_CRITICAL_PATH);
  StalShortName name =
      part->function != STAL_NONE
          ? stal_survey_name_function (trace, part->function)
          : stal_survey_shorten (trace, stal_trace_get_task_name (trace, part->step.task));
  double length = (double) stal_critical_path_get_length (path);

  /* Translators: a duration, a function, and a state such as “Running”. */
  STAL_SAY (finding, _ ("%s. Its largest part, %s, is in %s, in the state “%s”."), heading,
            stal_format_duration (part->time).text, name.text,
            part->state ? stal_state_get_title (part->state->name) : _ ("Unknown"));
  if ((double) path->lost_ns > LEAST_SHARE * length)
    STAL_SAY (finding, _ ("The path is lost for %s."), stal_format_duration (path->lost_ns).text);
  if ((double) path->inferred_ns > LEAST_SHARE * length)
    STAL_SAY (finding, _ ("%s of it follows links that are inferred, such as joins."),
              stal_format_duration (path->inferred_ns).text);
  finding->function = finding->line_function = part->function;
  finding->line = part->line;
  finding->measure = stal_trace_find_measure (trace, STAL_CRITICAL_PATH_MEASURE);
}

static const char *
get_share_sentence (const StalHotspot *hotspot, const StalHotspots *report)
{
  /* Translators: a percentage, an amount, and a function or “unknown callers of malloc”. */
  return hotspot->pattern == STAL_PATTERN_LEAK
             ? _ ("%s of the bytes never freed (%s) comes from %s.")
         : hotspot->pattern == STAL_PATTERN_PEAK ? _ ("%s of the heap’s peak (%s) comes from %s.")
         : hotspot->pattern == STAL_PATTERN_IN_USE
             ? _ ("%s of the bytes in use (%s) comes from %s.")
         : report->sources.unit == STAL_UNIT_BYTES
             ? _ ("%s of all allocated bytes (%s) comes from %s.")
         : report->basis == STAL_BASIS_CRITICAL_PATH
             ? _ ("%s of the critical path (%s) goes to %s.")
             : _ ("%s of the time lost (%s) goes to %s.");
}

static void
tell_hotspot (StalSurvey *self, const StalHotspot *hotspot)
{
  const StalHotspots *report = self->hotspots;
  StalFinding *finding = stal_survey_add (self, STAL_FINDING_HOTSPOT);
  g_autoptr (GString) name = g_string_new (NULL);

  stal_hotspot_append_name (hotspot, report, FALSE, name);
  g_autofree char *shortened = stal_text_dup_shortened (
      name->str, hotspot->kind == STAL_CULPRIT_UNKNOWN ? STAL_MAX_FINDING_LONG_CHARACTERS
                                                       : STAL_MAX_FINDING_NAME_CHARACTERS);
  double share = (double) hotspot->total / (double) stal_hotspot_get_whole (hotspot, report);
  gint64 count = hotspot->heap[STAL_HEAP_COUNT];

  if (hotspot->pattern == STAL_PATTERN_CHURN &&
      (double) count > share * (double) report->heap[STAL_HEAP_COUNT])
    /* Translators: a percentage, a number and a function. */
    STAL_SAY (finding, _ ("%s of all allocations (%s) come from %s."),
              stal_format_percent ((double) count, (double) report->heap[STAL_HEAP_COUNT]).text,
              stal_format_count (count).text, shortened);
  else
    STAL_SAY (finding, get_share_sentence (hotspot, report), stal_format_percent (share, 1).text,
              stal_hotspots_format (report, hotspot->total).text, shortened);
  if (report->sources.unit != STAL_UNIT_BYTES || hotspot->pattern != STAL_PATTERN_NONE)
    /* Translators: such as “Allocation” and “Likely”. */
    STAL_SAY (finding, _ ("Kind: %s (%s)."), stal_hotspot_get_title (hotspot),
              stal_confidence_get_title (hotspot->confidence));
  if (hotspot->kind < STAL_CULPRIT_UNKNOWN && hotspot->callees[0].weight > hotspot->total / 2 &&
      stal_trace_get_function (self->trace, hotspot->callees[0].function)->role !=
          STAL_ROLE_ALLOCATOR)
    STAL_SAY (finding, _ ("Most of it is under %s."),
              stal_survey_name_function (self->trace, hotspot->callees[0].function).text);
  finding->function = hotspot->function;
  finding->measure = stal_hotspot_get_measure (hotspot, report);
  if (hotspot->n_lines > 0)
    {
      finding->line = hotspot->lines[0].line;
      finding->line_function = hotspot->lines[0].function;
    }
}

/* The function with the most self weight, but for those that are @told; or STAL_NONE. */
static StalFunctionId
find_heaviest (const StalTrace *trace, const StalWeight *weights, const StalIds *told)
{
  StalFunctionId heaviest = STAL_NONE;
  gint64 most = 0;

  for (StalFunctionId id = 0; id < trace->functions.len; id++)
    if (ABS (weights[id].self) > most &&
        !(stal_trace_get_function (trace, id)->flags & STAL_FUNCTION_PLACEHOLDER))
      {
        gboolean is_told = FALSE;
        STAL_ARRAY_FOREACH (other, told)
          is_told |= *other == id;
        if (is_told)
          continue;
        heaviest = id;
        most = ABS (weights[id].self);
      }
  return heaviest;
}

static void
tell_self_weight (StalSurvey *self, StalFinding *finding, gint64 weight, const char *name)
{
  const StalProfile *profile = self->profile;

  /* Translators: a percentage, a measure, an amount, and a function or a binary. */
  STAL_SAY (finding, _ ("%s of %s (%s) is in %s itself."),
            stal_format_percent ((double) weight, (double) profile->magnitude).text,
            stal_survey_name_measure (self).text,
            stal_measure_format (profile->measure, weight).text, name);
}

static void
find_functions (StalSurvey *self)
{
  const StalProfile *profile = self->profile;
  g_auto (StalIds) told = { 0 };

  while (told.len < STAL_ENOUGH_FINDINGS)
    {
      StalFunctionId id = find_heaviest (self->trace, self->weights, &told);
      if (id == STAL_NONE)
        return;
      gint64 weight = self->weights[id].self;
      if (told.len > 0 && (double) ABS (weight) < LEAST_SHARE * (double) profile->magnitude)
        return;
      StalFinding *finding = stal_survey_add (self, STAL_FINDING_FUNCTION);
      tell_self_weight (self, finding, weight, stal_survey_name_function (self->trace, id).text);
      finding->function = id;
      stal_array_push (&told, id);
    }
}

static gboolean
is_measured_by_calls (const StalSurvey *self)
{
  return self->profile && self->profile->measure->source == STAL_SOURCE_SLICE_TIME &&
         stal_call_totals_are_available (self->trace);
}

/* Without names or callers, the binary is all that says whose time it is. */
static void
find_library (StalSurvey *self)
{
  const StalTrace *trace = self->trace;
  const StalHotspots *report = self->hotspots;

  if (!self->profile || !report || trace->libraries.len < 2)
    return;
  gboolean is_vague = report->ranked.len > 0 &&
                      report->ranked.data[0].kind == STAL_CULPRIT_UNKNOWN &&
                      report->ranked.data[0].total < report->total / 2;
  if (!is_vague && report->unnamed <= report->total / 2)
    return;
  g_autofree gint64 *weights = g_new0 (gint64, trace->libraries.len);
  StalLibraryId heaviest = 0;

  for (StalFunctionId id = 0; id < trace->functions.len; id++)
    if (trace->functions.data[id].binary != STAL_NONE)
      weights[trace->functions.data[id].binary] += self->weights[id].self;
  for (StalLibraryId id = 1; id < trace->libraries.len; id++)
    heaviest = weights[id] > weights[heaviest] ? id : heaviest;
  if ((double) weights[heaviest] <= LEAST_SHARE * (double) self->profile->magnitude)
    return;
  tell_self_weight (self, stal_survey_add (self, STAL_FINDING_LIBRARY), weights[heaviest],
                    stal_survey_shorten (trace, trace->libraries.data[heaviest].name).text);
}

/* Where no hotspot is judged, the heaviest functions are the next best thing. */
static void
find_hotspots (StalSurvey *self)
{
  const StalHotspots *report = self->hotspots;

  if (!report || report->ranked.len == 0)
    {
      if (self->profile && !is_measured_by_calls (self))
        find_functions (self);
      return;
    }
  for (gsize i = 0; i < MIN (report->ranked.len, STAL_MAX_FINDINGS); i++)
    if (i == 0 || (double) report->ranked.data[i].total >= LEAST_SHARE * (double) report->total ||
        report->ranked.data[i].score >= LEAST_SHARE || !stal_survey_has_enough (self))
      tell_hotspot (self, &report->ranked.data[i]);
}

static void
find_allocations (StalSurvey *self)
{
  if (!stal_trace_has_heap (self->trace))
    return;
  g_auto (StalAllocations) sizes =
      stal_allocations_sum (self->trace, self->selection, STAL_HEAP_BY_SIZE);
  if (sizes.rows.len == 0)
    return;
  g_autofree char *summary = stal_allocations_dup_summary (&sizes, self->trace);
  StalFinding *finding = stal_survey_add (self, STAL_FINDING_ALLOCATIONS);
  STAL_SAY (finding, "%s.", summary);
}

/* Several threads that wait all along are idle. So may a call be that fills the recording, and then
 * the samples say more. */
static gboolean
is_idle_call (const StalSurvey *self, const StalCallTotals *totals, StalFunctionId id)
{
  gint64 duration = self->trace->duration_ns;

  return is_measured_by_calls (self)
             ? self->trace->functions.data[id].role == STAL_ROLE_WAIT &&
                   totals->time[id].self > duration
             : totals->time[id].self > duration / 2 && totals->lengths[id].most > duration / 2 &&
                   stal_survey_has_enough (self);
}

static void
find_calls (StalSurvey *self)
{
  if (!stal_call_totals_are_available (self->trace))
    return;
  g_autoptr (StalCallTotals) totals =
      stal_call_totals_new (self->trace, self->selection, self->cancellable);
  g_auto (StalIds) told = { 0 };
  gsize most = is_measured_by_calls (self) ? STAL_ENOUGH_FINDINGS : 1;

  for (StalFunctionId id = 0; totals && id < self->trace->functions.len; id++)
    if (is_idle_call (self, totals, id))
      {
        stal_array_push (&told, id);
        most++;
      }
  while (totals && told.len < most)
    {
      StalFunctionId id = find_heaviest (self->trace, totals->time, &told);
      if (id == STAL_NONE)
        return;
      const StalCallLengths *lengths = &totals->lengths[id];
      StalFinding *finding = stal_survey_add (self, STAL_FINDING_CALLS);
      STAL_SAY (finding,
                ngettext ("%s of self time is in %s, in %s call of %s.",
                          "%s of self time is in %s, in %s calls of up to %s.", lengths->count),
                stal_format_duration (totals->time[id].self).text,
                stal_survey_name_function (self->trace, id).text,
                stal_format_count (lengths->count).text, stal_format_duration (lengths->most).text);
      finding->function = id;
      stal_array_push (&told, id);
    }
}

static void
find_tasks (StalSurvey *self)
{
  const StalTrace *trace = self->trace;

  if (trace->tasks.len == 0 || (stal_trace_has_wakers (trace) && stal_survey_has_enough (self)))
    return;
  g_autoptr (StalTaskSummary) summary = stal_task_summary_new (
      trace, self->selection, &(StalTaskFilter){ .state = STAL_NONE }, self->cancellable);
  if (!summary || summary->tasks.len == 0)
    return;
  g_auto (StalIds) slots = stal_time_slots_list_shown (trace);
  g_autofree char *times = g_strdup ("");
  StalFinding *finding = stal_survey_add (self, STAL_FINDING_TASKS);

  STAL_SAY (finding, ngettext ("There is %s task.", "There are %s tasks.", summary->tasks.len),
            stal_format_count ((gint64) summary->tasks.len).text);
  STAL_ARRAY_FOREACH (slot, &slots)
    if (summary->totals[*slot] > 0)
      stal_survey_append (&times, ", ", "%s %s",
                          stal_state_get_title (stal_time_slot_get_state (trace, *slot)->name),
                          stal_format_duration (summary->totals[*slot]).text);
  if (*times)
    STAL_SAY (finding, _ ("Time in each state: %s."), times);
}

/* The list */

/* Keeps the first of each kind, and then as many runners-up as fit, in the order of the kinds. */
static void
choose (StalFindings *self)
{
  guint found[STAL_N_FINDING_KINDS] = { 0 }, kept[STAL_N_FINDING_KINDS] = { 0 };
  g_autofree StalFinding *all = self->list.data;
  gsize n_all = self->list.len, room = STAL_MAX_FINDINGS;

  for (gsize i = 0; i < n_all; i++)
    found[all[i].kind]++;
  for (guint rank = 0; rank < STAL_MAX_FINDINGS; rank++)
    for (StalFindingKind kind = 0; kind < STAL_N_FINDING_KINDS && room > 0; kind++)
      if (found[kind] > rank)
        {
          kept[kind]++;
          room--;
        }
  memset (&self->list, 0, sizeof self->list);
  for (StalFindingKind kind = 0; kind < STAL_N_FINDING_KINDS; kind++)
    for (gsize i = 0; i < n_all; i++)
      if (all[i].kind == kind && kept[kind] > 0)
        {
          stal_array_push (&self->list, all[i]);
          kept[kind]--;
        }
      else if (all[i].kind == kind)
        g_free (all[i].text);
}

StalFindings *
stal_findings_new (const StalTrace *trace, const char *format, const StalViewState *state,
                   StalProfileCache *profiles, GCancellable *cancellable)
{
  static void (*const finders[]) (StalSurvey *) = {
    find_comparison,
    find_frames,
    find_leaks,
    find_critical_path,
    find_library,
    find_hotspots,
    find_allocations,
    find_calls,
    stal_survey_find_processes,
    find_intervals,
    find_tasks,
    stal_survey_find_counters,
    stal_survey_find_instants,
    stal_survey_find_tables,
  };
  const StalSelection *selection = &state->selection;
  g_autoptr (StalFindings) findings = g_new0 (StalFindings, 1);
  g_autoptr (StalProfileRef) profile =
      trace->measures.len > 0
          ? stal_profile_cache_dup (profiles, selection, &state->operations, cancellable)
          : NULL;
  g_autofree StalWeight *weights = profile ? stal_function_totals_new (profile) : NULL;
  g_autoptr (StalHotspotsRef) hotspots =
      stal_trace_can_rank_hotspots (trace)
          ? stal_profile_cache_dup_hotspots (profiles, selection, &state->operations, cancellable)
          : NULL;
  StalSurvey survey = { findings,    trace,   state,   selection, profiles,
                        cancellable, profile, weights, hotspots };

  *findings = (StalFindings){ stal_trace_ref (trace), g_strdup (""), g_strdup ("") };
  stal_survey_describe_recording (&survey, format);
  stal_survey_describe_quality (&survey);
  for (gsize i = 0; i < G_N_ELEMENTS (finders) && !g_cancellable_is_cancelled (cancellable); i++)
    finders[i](&survey);
  choose (findings);
  return g_cancellable_is_cancelled (cancellable) ? NULL : g_steal_pointer (&findings);
}

void
stal_findings_free (StalFindings *self)
{
  STAL_ARRAY_FOREACH (finding, &self->list)
    g_free (finding->text);
  stal_array_clear (&self->list);
  g_free (self->recorded);
  g_free (self->quality);
  stal_trace_unref (self->trace);
  g_free (self);
}
