/* Frees a finished trace, and looks things up in it. */
#include "model/trace.h"
#include "base/i18n.h"
#include "base/shared.h"
#include "base/sort.h"

void
stal_samples_clear (StalSamples *self)
{
  stal_array_clear (&self->time);
  stal_array_clear (&self->stack);
  stal_array_clear (&self->weight);
  stal_array_clear (&self->state);
  stal_array_clear (&self->backtrace);
  stal_array_clear (&self->core);
  stal_array_clear (&self->end);
  stal_array_clear (&self->size_class);
  stal_array_clear (&self->type);
  stal_array_clear (&self->reach);
  stal_array_clear (&self->task);
}

static void
clear_events (StalTrace *self)
{
  STAL_ARRAY_FOREACH (samples, &self->samples)
    stal_samples_clear (samples);
  STAL_ARRAY_FOREACH (lane, &self->lanes)
    stal_lane_clear (lane);
  STAL_ARRAY_FOREACH (track, &self->tracks)
    {
      stal_array_clear (&track->counter.time);
      stal_array_clear (&track->counter.value);
      g_free (track->counter.summary);
      g_clear_pointer (&track->frames, stal_frame_index_free);
    }
  if (self->raw_tables)
    self->raw_tables->free (self->raw_tables);
  if (self->arguments)
    self->arguments->free (self->arguments);
  stal_array_clear (&self->lanes);
  stal_array_clear (&self->flows);
  stal_array_clear (&self->tasks);
  stal_array_clear (&self->task_spans);
  stal_array_clear (&self->task_states);
  STAL_ARRAY_FOREACH (actor, &self->actors)
    stal_array_clear (&actor->runs);
  stal_array_clear (&self->actors);
  stal_pipeline_clear (&self->pipeline);
  stal_array_clear (&self->aliases);
  stal_array_clear (&self->runs);
  stal_array_clear (&self->warnings);
  stal_array_clear (&self->remedies);
  stal_array_clear (&self->remarks);
  stal_array_clear (&self->processes);
  stal_array_clear (&self->threads);
  stal_array_clear (&self->tracks);
  stal_array_clear (&self->wakeups);
  stal_array_clear (&self->measures);
  stal_array_clear (&self->state_names);
  stal_array_clear (&self->own_names);
}

static void
clear (gpointer data)
{
  StalTrace *self = data;

  if (self->original)
    stal_trace_unref (self->original);
  else
    clear_events (self);
  STAL_ARRAY_FOREACH (samples, &self->samples)
    stal_array_clear (&samples->stack);
  stal_array_clear (&self->samples);
  stal_array_clear (&self->libraries);
  stal_array_clear (&self->functions);
  stal_array_clear (&self->lines);
  stal_array_clear (&self->mappings);
  stal_array_clear (&self->locations);
  stal_stacks_clear (&self->stacks);
  stal_backtraces_clear (&self->backtraces);
  stal_string_pool_free (self->strings);
}

STAL_DEFINE_SHARED (const StalTrace, stal_trace, clear)

const char *
stal_trace_translate (const StalTrace *self, const char *name)
{
  STAL_ARRAY_FOREACH (own, &self->own_names)
    if (*own == name)
      return _ (name);
  return name;
}

static char *
dup_refresh_rate (const StalDisplay *display)
{
  double hertz = 1e9 / (double) display->period_ns;

  return display->estimated     ? g_strdup_printf (_ ("about %.0f Hz, estimated"), hertz)
         : display->is_variable ? g_strdup_printf (_ ("variable, median %.0f Hz"), hertz)
                                : g_strdup_printf (_ ("%.0f Hz"), hertz);
}

static guint
count_descendants (const StalTrace *self, StalTrackId id, StalTrackKind kind)
{
  guint count = 0;

  for (StalTrackId other = id + 1; other < self->tracks.data[id].subtree_end; other++)
    count += self->tracks.data[other].kind == kind;
  return count;
}

char *
stal_trace_dup_track_detail (const StalTrace *self, StalTrackId id)
{
  const StalTrack *track = &self->tracks.data[id];
  const char *detail = stal_trace_translate (self, track->detail);

  if (track->kind == STAL_TRACK_GROUP)
    {
      guint count = count_descendants (self, id, STAL_TRACK_PROCESS);
      if (count > 0)
        return g_strdup_printf (ngettext ("%u process", "%u processes", count), count);
      count = count_descendants (self, id, STAL_TRACK_THREAD);
      if (count > 0)
        return g_strdup_printf (ngettext ("%u thread", "%u threads", count), count);
    }
  if (track->kind == STAL_TRACK_ACTOR)
    {
      const StalActor *actor = &self->actors.data[track->actor];
      return g_strdup_printf (actor->is_pool ? _ ("%s waiting for a thread") : _ ("%s enqueued"),
                              stal_format_duration (actor->queued_ns).text);
    }
  if (track->kind == STAL_TRACK_FRAME_TIME)
    {
      const StalProcess *process = &self->processes.data[track->process];
      const char *name = stal_trace_translate (self, process->name);
      return process->pid == STAL_NO_NUMBER
                 ? g_strdup (name)
                 : g_strdup_printf ("%s (%" G_GINT64_FORMAT ")", *name ? name : _ ("Process"),
                                    process->pid);
    }
  if (!track->display || track->display->period_ns == 0)
    return g_strdup (detail);
  g_autofree char *rate = dup_refresh_rate (track->display);
  return g_strconcat (rate, *detail ? " · " : "", detail, NULL);
}

StalMeasureId
stal_trace_find_measure (const StalTrace *self, const char *name)
{
  for (StalMeasureId id = 0; id < self->measures.len; id++)
    if (g_str_equal (self->measures.data[id].name, name))
      return id;
  return STAL_NONE;
}

const StalWakeup *
stal_trace_find_wakeup (const StalTrace *self, StalThreadId thread, StalRange range)
{
  const StalWakeup *found = NULL;

  for (gsize low = 0, high = self->wakeups.len; low < high;)
    {
      gsize middle = low + (high - low) / 2;
      const StalWakeup *wakeup = &self->wakeups.data[middle];
      if (wakeup->thread == thread ? wakeup->time <= range.end : wakeup->thread < thread)
        {
          found = wakeup;
          low = middle + 1;
        }
      else
        high = middle;
    }
  return found && found->thread == thread && found->time >= range.start ? found : NULL;
}

gboolean
stal_trace_has_inlined_frames (const StalTrace *self)
{
  STAL_ARRAY_FOREACH (location, &self->locations)
    if (location->is_inlined)
      return TRUE;
  return FALSE;
}

StalIds
stal_trace_dup_locations (const StalTrace *self, StalBacktraceId backtrace)
{
  StalBacktrace frame = self->backtraces.entries.data[backtrace];
  StalIds path = stal_stacks_dup_path (&self->stacks, frame.stack);

  for (gsize i = path.len; i-- > 0;)
    {
      path.data[i] = frame.location;
      frame = stal_backtraces_get_caller (&self->backtraces, &self->stacks, frame);
    }
  return path;
}

const char *
stal_trace_get_binary_name (const StalTrace *self, StalFunctionId function)
{
  StalLibraryId binary = self->functions.data[function].binary;

  return binary == STAL_NONE ? "" : self->libraries.data[binary].name;
}

const char *
stal_trace_get_binary_label (const StalTrace *self, StalFunctionId function)
{
  StalLibraryId binary = self->functions.data[function].binary;

  return binary == STAL_NONE ? "" : self->libraries.data[binary].label;
}

gboolean
stal_function_has_short_form (const StalFunction *self, const char *name)
{
  if (g_str_equal (self->short_name, name))
    return TRUE;
  if (self->name == self->bare_name)
    return FALSE;
  gsize length = strlen (self->short_name) - (strlen (self->name) - strlen (self->bare_name));
  return g_str_equal (self->bare_name, name) ||
         (strlen (name) == length && g_str_has_prefix (self->short_name, name));
}

StalBacktrace
stal_trace_find_own_frame (const StalTrace *self, StalBacktrace backtrace)
{
  const StalStack *stacks = self->stacks.nodes.data;
  gboolean has_locations = backtrace.location != STAL_LOCATION_UNKNOWN;

  while (backtrace.stack != STAL_STACK_ROOT &&
         !stal_function_is_own (&self->functions.data[stacks[backtrace.stack].function]))
    backtrace = has_locations
                    ? stal_backtraces_get_caller (&self->backtraces, &self->stacks, backtrace)
                    : (StalBacktrace){ stacks[backtrace.stack].parent };
  return backtrace.stack == STAL_STACK_ROOT ? (StalBacktrace){ 0 } : backtrace;
}

const StalTaskState stal_wait_states[STAL_N_WAIT_KINDS] = {
  { "other", STAL_PHASE_WAITING, STAL_WAIT_UNKNOWN },
  { "lock", STAL_PHASE_WAITING, STAL_WAIT_LOCK },
  { "channel", STAL_PHASE_WAITING, STAL_WAIT_CHANNEL },
  { "condition", STAL_PHASE_WAITING, STAL_WAIT_CONDITION },
  { "task", STAL_PHASE_WAITING, STAL_WAIT_TASK },
  { "sleep", STAL_PHASE_WAITING, STAL_WAIT_SLEEP },
  { "network", STAL_PHASE_WAITING, STAL_WAIT_NETWORK },
  { "io", STAL_PHASE_WAITING, STAL_WAIT_IO },
  { "collector", STAL_PHASE_WAITING, STAL_WAIT_COLLECTOR },
  { "idle", STAL_PHASE_WAITING, STAL_WAIT_IDLE },
};

const char *
stal_trace_get_task_name (const StalTrace *self, StalTaskId id)
{
  const StalTask *task = &self->tasks.data[id];

  if (*task->name)
    return stal_trace_translate (self, task->name);
  return task->function == STAL_NONE ? _ ("Task") : self->functions.data[task->function].name;
}

char *
stal_trace_dup_task_label (const StalTrace *self, StalTaskId id)
{
  return g_strdup_printf ("%s (%" G_GINT64_FORMAT ")", stal_trace_get_task_name (self, id),
                          self->tasks.data[id].number);
}

guint32
stal_trace_search_task_spans (const StalTrace *self, StalTaskId id, gint64 time)
{
  return STAL_LOWER_BOUND (i, self->tasks.data[id].first_span, self->tasks.data[id].end_span,
                           self->task_spans.data[i].end <= time);
}

StalFigure
stal_measure_format_plain (const StalMeasure *self, gint64 weight)
{
  StalFigure figure;
  gint64 thousandths = ABS (weight) % self->scale * 1000 / self->scale;
  int length = g_snprintf (figure.text, sizeof figure.text, "%s%" G_GINT64_FORMAT,
                           weight < 0 ? "-" : "", ABS (weight) / self->scale);

  if (thousandths)
    g_snprintf (figure.text + length, sizeof figure.text - length, ".%03d", (int) thousandths);
  return figure;
}

gsize
stal_samples_find_range (const StalSamples *self, StalRange range, gsize *first)
{
  *first = self->reach.len ? stal_lower_bound (self->reach.data, 0, self->reach.len,
                                               MIN (range.start, STAL_TIME_LIMIT) + 1)
                           : stal_lower_bound (self->time.data, 0, self->time.len, range.start);
  return self->time.len ? stal_lower_bound (self->time.data, *first, self->time.len, range.end)
                        : self->stack.len;
}

void
stal_pipeline_clear (StalPipeline *self)
{
  STAL_ARRAY_FOREACH (display, &self->displays)
    stal_array_clear (&display->vsyncs);
  stal_array_clear (&self->displays);
  stal_array_clear (&self->frames);
  stal_array_clear (&self->parts);
  stal_array_clear (&self->stages);
  stal_array_clear (&self->callees);
  stal_int_map_clear (&self->callees_by_arguments);
}

const StalDisplay *
stal_pipeline_find_display (const StalPipeline *self, const StalFrame *frame)
{
  if (frame && frame->display != STAL_NONE && self->displays.data[frame->display].period_ns > 0)
    return &self->displays.data[frame->display];
  return self->main_display < self->displays.len ? &self->displays.data[self->main_display] : NULL;
}

static const struct
{
  const char *key;
  const char *title;
} facts[STAL_N_FACTS] = {
  [STAL_FACT_TEMPLATE] = { "template", N_ ("Template") },
  [STAL_FACT_PROFILE_KIND] = { "profile_kind", N_ ("Kind of profile") },
  [STAL_FACT_TARGET] = { "target", N_ ("Target process") },
  [STAL_FACT_COMMAND] = { "command", N_ ("Command") },
  [STAL_FACT_EVENTS] = { "events", N_ ("Events") },
  [STAL_FACT_DEVICE] = { "device", N_ ("Device") },
  [STAL_FACT_PROCESSOR] = { "processor", N_ ("Processor") },
  [STAL_FACT_SYSTEM] = { "system", N_ ("System") },
  [STAL_FACT_INSTRUMENTS_VERSION] = { "instruments_version", N_ ("Instruments version") },
  [STAL_FACT_START_DATE] = { "start_date", N_ ("Start date") },
  [STAL_FACT_END_REASON] = { "end_reason", N_ ("End reason") },
};

const char *
stal_fact_get_key (StalFact fact)
{
  return facts[fact].key;
}

const char *
stal_fact_get_title (StalFact fact)
{
  return _ (facts[fact].title);
}

const char *
stal_inlining_get_title (StalInlining inlining)
{
  if (inlining == STAL_INLINED_NEVER)
    return NULL;
  return inlining == STAL_INLINED_ALWAYS ? _ ("inlined") : _ ("sometimes inlined");
}
