#include "view/frames/wording.h"

#include "analysis/frames/longest-work.h"
#include "base/i18n.h"
#include "view/frames/deadlines.h"

/* How many frames back to look for work that was still going on. */
#define MAX_LOOK_BACK 256

static const struct
{
  const char *name;
  const char *label;
} outcomes[] = {
  [STAL_FRAME_UNSEEN] = { "unseen", N_ ("Not judged") },
  [STAL_FRAME_IDLE] = { "idle", N_ ("Idle") },
  [STAL_FRAME_ON_TIME] = { "on-time", N_ ("On time") },
  [STAL_FRAME_LATE] = { "late", N_ ("Late") },
  [STAL_FRAME_DROPPED] = { "dropped", N_ ("Dropped") },
  [STAL_FRAME_SKIPPED] = { "skipped", N_ ("Skipped") },
  [STAL_FRAME_SHOWN] = { "shown", N_ ("Shown") },
};

const char *
stal_frame_outcome_get_label (StalFrameOutcome outcome)
{
  return _ (outcomes[outcome].label);
}

const char *
stal_frame_outcome_get_name (StalFrameOutcome outcome)
{
  return outcomes[outcome].name;
}

typedef struct
{
  const StalFrame *frame; /* the frame whose work is blamed */
  guint64 stages;         /* none if nothing overran */
  gint64 ns;
} Blame;

static gboolean
has_several (guint64 stages)
{
  return (stages & (stages - 1)) != 0;
}

/* The members of @stages that @frame has. */
static guint64
keep_present (const StalTrace *trace, const StalFrame *frame, guint64 stages)
{
  guint64 present = 0;

  for (guint32 id = frame->first_part; id < frame->end_part; id++)
    present |= stal_stage_bit (trace->pipeline.parts.data[id].stage);
  return present & stages;
}

/* The longest single stage over @budget, or else the GPU's or the CPU's stages together. Waiting is
 * never blamed: it follows from the work of earlier frames. */
static Blame
find_overrun (const StalTrace *trace, const StalFrame *frame, gint64 budget)
{
  guint64 gpu = keep_present (trace, frame, stal_stages_of_kind (trace, STAL_STAGE_GPU));
  guint64 cpu = keep_present (trace, frame,
                              stal_stages_of_kind (trace, STAL_STAGE_CPU) |
                                  stal_stages_of_kind (trace, STAL_STAGE_DRIVER));
  const guint64 groups[] = { gpu, cpu };
  Blame blame = { frame, 0, budget };

  for (StalStageId stage = 0; stage < trace->pipeline.stages.len; stage++)
    {
      guint64 bit = stal_stage_bit (stage);
      gint64 time = (gpu | cpu) & bit ? stal_frame_measure_stages (trace, frame, bit) : 0;
      if (time > blame.ns)
        blame = (Blame){ frame, bit, time };
    }
  for (gsize i = 0; i < G_N_ELEMENTS (groups) && !blame.stages; i++)
    {
      gint64 time = stal_frame_measure_stages (trace, frame, groups[i]);
      if (time > budget)
        blame = (Blame){ frame, groups[i], time };
    }
  return blame;
}

/* Whether the blamed work was still going on at @time. */
static gboolean
reaches (const StalTrace *trace, Blame blame, gint64 time)
{
  for (guint32 id = blame.frame->first_part; id < blame.frame->end_part; id++)
    {
      const StalFramePart *part = &trace->pipeline.parts.data[id];
      if (blame.stages & stal_stage_bit (part->stage) &&
          stal_trace_get_slice_range (trace, part->slice).end > time)
        return TRUE;
    }
  return FALSE;
}

static Blame
find_blame (const StalTrace *trace, const StalFrame *frame, gint64 budget)
{
  if (frame->reason != STAL_MISS_UNSAID)
    return (Blame){ frame, stal_stage_bit (stal_deadline_find_stage (trace, frame)) };
  if (budget == 0)
    return (Blame){ frame };
  Blame own = find_overrun (trace, frame, budget);
  if (own.stages && !has_several (own.stages))
    return own;
  const StalFrame *earlier = frame;
  for (int i = 0; i < MAX_LOOK_BACK && earlier->previous != STAL_NONE; i++)
    {
      earlier = &trace->pipeline.frames.data[earlier->previous];
      if (earlier->work.end <= frame->work.start)
        continue;
      Blame blame = find_overrun (trace, earlier, budget);
      if (blame.stages && (!own.stages || (!has_several (blame.stages) && blame.ns > own.ns)) &&
          reaches (trace, blame, frame->work.start))
        return blame;
    }
  return own;
}

static char *
dup_stage_names (const StalTrace *trace, guint64 stages)
{
  GString *names = g_string_new (NULL);

  for (StalStageId stage = 0; stages; stage++)
    if (stages & stal_stage_bit (stage))
      {
        stages &= ~stal_stage_bit (stage);
        /* Translators: between the last two names of a list, and between the others. */
        const char *separator = stages ? _ (", ") : _ (" and ");
        g_string_append_printf (names, "%s%s", names->len ? separator : "",
                                trace->pipeline.stages.data[stage].name);
      }
  return g_string_free (names, FALSE);
}

static void
append_work (const StalTrace *trace, StalWork work, GString *out)
{
  if (!work.name)
    return;
  /* Translators: a function and a time. “Commit took 21 ms of a 16 ms budget” follows. */
  g_string_append_printf (out,
                          work.kind == STAL_WORK_WAIT      ? _ ("“%s” waited for %s: ")
                          : work.kind == STAL_WORK_SAMPLED ? _ ("“%s” ran for about %s: ")
                                                           : _ ("“%s” ran for %s: "),
                          stal_trace_translate (trace, work.name),
                          stal_format_duration (work.ns).text);
}

void
stal_frame_append_cause (const StalTrace *trace, StalFrameId id, gint64 assumed_period_ns,
                         GString *out)
{
  const StalFrame *frame = &trace->pipeline.frames.data[id];

  if (!stal_frame_is_missed (frame))
    return;
  if (frame->reason != STAL_MISS_UNSAID)
    {
      stal_deadline_append_cause (trace, frame, out);
      return;
    }
  gint64 budget = stal_frame_get_budget (trace, frame, assumed_period_ns).ns;
  Blame blame = find_blame (trace, frame, budget);
  if (!blame.stages)
    {
      g_string_append (
          out, budget ? _ ("Nothing recorded explains it: no stage overran the budget")
                      : _ ("No refresh rate is known, so no stage can be held to a budget"));
      return;
    }
  g_autofree char *names = dup_stage_names (trace, blame.stages);
  g_autofree char *took = g_strdup_printf (
      has_several (blame.stages) ? _ ("%s together took %s of a %s budget")
                                 : _ ("%s took %s of a %s budget"),
      names, stal_format_duration (blame.ns).text, stal_format_duration (budget).text);
  append_work (trace, stal_frame_find_longest_work (trace, blame.frame, blame.stages), out);
  if (blame.frame == frame)
    g_string_append (out, took);
  else
    /* Translators: the first is “Fragment took 21 ms of a 16 ms budget”. */
    g_string_append_printf (out, _ ("%s in frame %lld, which held this one up"), took,
                            (long long) blame.frame->number);
}

/* The set of stages that most misses blame, and how many blame it or a part of it. @counts gets how
 * many blame each set. */
static guint32
find_most_blamed (const StalFrameSummary *summary, StalIntMap *counts, guint64 *stages)
{
  const StalTrace *trace = summary->trace;
  g_auto (StalNumbers) blamed = { 0 };
  guint32 most = 0, n_within = 0;

  STAL_ARRAY_FOREACH (id, &summary->frames)
    {
      const StalFrame *frame = &trace->pipeline.frames.data[*id];
      if (!stal_frame_is_missed (frame))
        continue;
      Blame blame = find_blame (
          trace, frame, stal_frame_get_budget (trace, frame, summary->filter.assumed_period_ns).ns);
      guint32 count = stal_int_map_get (counts, blame.stages);
      count = count == STAL_NONE ? 1 : count + 1;
      stal_int_map_set (counts, blame.stages, count);
      stal_array_push (&blamed, (gint64) blame.stages);
      if (blame.stages && count > most)
        {
          most = count;
          *stages = blame.stages;
        }
    }
  STAL_ARRAY_FOREACH (set, &blamed)
    n_within += *set && !((guint64) *set & ~*stages);
  return n_within;
}

/* Appends ", Fragment alone for 25" for each of @stages that some misses blame alone, and returns
 * the number of those misses. */
static guint32
append_lone_stages (const StalTrace *trace, const StalIntMap *counts, guint64 stages, GString *out)
{
  guint32 sum = 0;

  for (StalStageId stage = 0; stage < trace->pipeline.stages.len; stage++)
    {
      guint64 bit = stal_stage_bit (stage);
      guint32 count = stages & bit ? stal_int_map_get (counts, bit) : STAL_NONE;
      if (count == STAL_NONE)
        continue;
      /* Translators: follows “together for 34”; a stage, and a number of frames. */
      g_string_append_printf (out, _ (", %s alone for %s"), trace->pipeline.stages.data[stage].name,
                              stal_format_count (count).text);
      sum += count;
    }
  return sum;
}

/* How many misses blame the work that most of them blame, and its @name. */
static guint32
find_most_blamed_work (const StalFrameSummary *summary, const char **name)
{
  const StalTrace *trace = summary->trace;
  g_autoptr (GHashTable) counts = g_hash_table_new (g_str_hash, g_str_equal);
  Blame last = { 0 };
  StalWork work = { 0 };
  guint32 most = 0;

  STAL_ARRAY_FOREACH (id, &summary->frames)
    {
      const StalFrame *frame = &trace->pipeline.frames.data[*id];
      if (!stal_frame_is_missed (frame))
        continue;
      Blame blame = find_blame (
          trace, frame, stal_frame_get_budget (trace, frame, summary->filter.assumed_period_ns).ns);
      /* One long frame holds up many. */
      if (blame.frame != last.frame || blame.stages != last.stages)
        work = stal_frame_find_longest_work (trace, blame.frame, blame.stages);
      last = blame;
      if (!work.name)
        continue;
      guint32 count = GPOINTER_TO_UINT (g_hash_table_lookup (counts, work.name)) + 1;
      g_hash_table_insert (counts, (gpointer) work.name, GUINT_TO_POINTER (count));
      if (count > most)
        {
          most = count;
          *name = work.name;
        }
    }
  return most;
}

/* Without a display to miss, a frame is held to the others. */
static char *
dup_stutters (const StalFrameSummary *summary)
{
  gint64 n_stutters = 0, longest = 0;

  STAL_ARRAY_FOREACH (id, &summary->frames)
    {
      gint64 ns = summary->trace->pipeline.frames.data[*id].frame_ns;
      n_stutters += ns - summary->median_ns > summary->median_ns;
      longest = MAX (longest, ns);
    }
  if (n_stutters == 0)
    return g_strdup (_ ("No frame stuttered: none took more than twice the median."));
  return g_strdup_printf (
      _ ("%s of %s frames stuttered, taking more than twice the median. The longest took %s."),
      stal_format_count (n_stutters).text, stal_format_count ((gint64) summary->frames.len).text,
      stal_format_duration (longest).text);
}

char *
stal_frame_summary_dup_verdict (const StalFrameSummary *summary)
{
  g_auto (StalIntMap) counts = { 0 };
  guint64 stages = 0;

  if (summary->frames.len == 0)
    return g_strdup (summary->has_hitches && summary->trace->pipeline.frames.len == 0
                         ? _ ("The recording has hitches, but not the frames’ work.")
                         : _ ("There are no frames here."));
  if (summary->n_judged == 0 && summary->median_ns > 0 && summary->trace->pipeline.stages.len == 0)
    return dup_stutters (summary);
  if (summary->n_judged == 0)
    return g_strdup (
        summary->paced_by_display
            ? _ ("Misses are not judged: that takes both the frames’ work and the display’s rate.")
            : _ ("Misses are not judged: nothing records that these frames reached a display."));
  if (summary->n_missed == 0)
    return g_strdup (summary->n_judged == summary->frames.len
                         ? _ ("No frame missed its vsync.")
                         : _ ("No frame that could be judged missed its vsync."));
  guint32 most = find_most_blamed (summary, &counts, &stages);
  g_autofree char *missed = g_strdup_printf (
      ngettext ("%s of %s frame missed.", "%s of %s frames missed.", summary->n_judged),
      stal_format_count ((gint64) summary->n_missed).text,
      stal_format_count ((gint64) summary->n_judged).text);
  g_autoptr (GString) reasons = g_string_new (missed);
  if (stal_deadline_append_verdict (summary, reasons))
    return g_strdup (reasons->str);
  if (most == 0)
    return g_strdup_printf (_ ("%s Nothing recorded explains why."), missed);
  const char *work = NULL;
  guint32 n_by_work = find_most_blamed_work (summary, &work);
  if (n_by_work > most / 2)
    /* Translators: “3 of 90 frames missed.”, a function, and a number of frames. */
    return g_strdup_printf (_ ("%s The longest work was “%s” for %s of them."), missed,
                            stal_trace_translate (summary->trace, work),
                            stal_format_count (n_by_work).text);
  g_autofree char *names = dup_stage_names (summary->trace, stages);
  g_autoptr (GString) lone = g_string_new (NULL);
  guint32 n_lone =
      has_several (stages) ? append_lone_stages (summary->trace, &counts, stages, lone) : 0;
  if (n_lone > 0)
    /* Translators: the last is “, Fragment alone for 25”. */
    return g_strdup_printf (_ ("%s %s overran the budget for %s of them: together for %s%s."),
                            missed, names, stal_format_count (most).text,
                            stal_format_count (most - n_lone).text, lone->str);
  return g_strdup_printf (has_several (stages)
                              ? _ ("%s %s together overran the budget for %s of them.")
                              : _ ("%s %s overran the budget for %s of them."),
                          missed, names, stal_format_count (most).text);
}

guint64
stal_frame_summary_find_blamed (const StalFrameSummary *summary)
{
  g_auto (StalIntMap) counts = { 0 };
  guint64 stages = 0;

  find_most_blamed (summary, &counts, &stages);
  return stages;
}

static StalValue
duration_or_none (gint64 ns)
{
  return stal_value_of (ns > 0 ? STAL_VALUE_DURATION : STAL_VALUE_NONE, ns);
}

StalFrameFigureInfo
stal_frame_summary_get_figure (const StalFrameSummary *summary, StalFrameFigure figure)
{
  const StalValue none = { 0 };
  const StalFrameFigureInfo figures[STAL_N_FRAME_FIGURES] = {
    { "frames", _ ("Frames"), stal_value_of (STAL_VALUE_COUNT, (gint64) summary->frames.len) },
    { "frames_per_second", _ ("Frames per second"),
      summary->median_ns ? stal_value_real (summary->frames_per_second) : none },
    { "median_ns", _ ("Median frame time"), duration_or_none (summary->median_ns) },
    { "p95_ns", _ ("95th percentile"), duration_or_none (summary->p95_ns) },
    { "p99_ns", _ ("99th percentile"), duration_or_none (summary->p99_ns) },
    { "missed", _ ("Missed"),
      summary->n_judged ? stal_value_of (STAL_VALUE_COUNT, (gint64) summary->n_missed) : none },
    { "budget_ns", _ ("Budget"), duration_or_none (summary->budget.ns) },
    { "gpu_busy_ns", _ ("GPU busy"),
      summary->has_gpu ? stal_value_of (STAL_VALUE_DURATION, summary->gpu_busy_ns) : none },
    { "gpu_busy_percent", _ ("GPU busy share"),
      summary->has_gpu ? stal_value_percent (summary->gpu_busy_ns, summary->span_ns) : none },
    { "hitch_ms_per_second", _ ("Hitch ratio (ms/s)"),
      summary->has_hitches ? stal_value_real (summary->hitch_ratio) : none },
  };

  return figures[figure];
}

char *
stal_frame_inventory_dup_text (const StalTrace *trace)
{
  g_autoptr (GString) recorded = g_string_new (NULL);
  g_autoptr (GString) missing = g_string_new (NULL);
  gboolean has_vsyncs = FALSE;

  STAL_ARRAY_FOREACH (display, &trace->pipeline.displays)
    has_vsyncs |= display->vsyncs.len > 0;
  const struct
  {
    const char *name;
    gboolean is_recorded;
  } parts[] = {
    { _ ("CPU work"), stal_stages_of_kind (trace, STAL_STAGE_CPU) != 0 },
    { _ ("GPU work"), stal_stages_of_kind (trace, STAL_STAGE_GPU) != 0 },
    { _ ("displayed surfaces"), stal_stages_of_kind (trace, STAL_STAGE_DISPLAY) != 0 },
    { _ ("vsyncs"), has_vsyncs },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (parts); i++)
    {
      GString *list = parts[i].is_recorded ? recorded : missing;
      g_string_append_printf (list, "%s%s", list->len ? _ (", ") : "", parts[i].name);
    }
  if (missing->len == 0)
    return NULL;
  return recorded->len
             ? g_strdup_printf (_ ("Recorded: %s. Missing: %s."), recorded->str, missing->str)
             : g_strdup_printf (_ ("Missing: %s."), missing->str);
}
