/* Collects measures and their samples. */
#include "base/i18n.h"
#include "base/sort.h"
#include "model/builder-private.h"

gboolean
stal_builder_has_measure (StalBuilder *self, const char *name)
{
  StalStringId key = stal_string_pool_add (self->trace->strings, name, -1);

  return stal_int_map_get (&self->measures_by_name, key) != STAL_NONE;
}

StalMeasureId
stal_builder_intern_measure (StalBuilder *self, const char *name, StalUnit unit,
                             StalMeasureKind kind)
{
  StalStringId key = stal_string_pool_add (self->trace->strings, name, -1);
  StalMeasureId id = stal_int_map_get (&self->measures_by_name, key);

  if (id == STAL_NONE)
    {
      id = self->trace->measures.len;
      stal_array_push (&self->trace->measures, (StalMeasure){ .name = stal_builder_text (self, key),
                                                              .unit = unit,
                                                              .kind = kind,
                                                              .scale = 1 });
      if (kind <= STAL_MEASURE_CYCLES)
        stal_builder_set_measure_meaning (
            self, id, kind == STAL_MEASURE_CYCLES ? STAL_MEANS_CYCLES : STAL_MEANS_CPU_TIME, 0);
      stal_array_push (&self->measure_magnitudes, 0);
      stal_int_map_set (&self->measures_by_name, key, id);
    }
  return id;
}

void
stal_builder_set_measure_meaning (StalBuilder *self, StalMeasureId measure, StalMeaning meaning,
                                  gint64 sample_weight)
{
  self->trace->measures.data[measure].meaning = meaning;
  self->trace->measures.data[measure].sample_weight = sample_weight;
}

void
stal_builder_set_default_measure (StalBuilder *self, StalMeasureId measure)
{
  self->trace->default_measure = measure;
}

void
stal_builder_mark_records (StalBuilder *self)
{
  self->trace->has_records = TRUE;
}

void
stal_builder_set_differential (StalBuilder *self, StalMeasureId before, StalMeasureId after)
{
  self->trace->baseline_measure = before;
  self->trace->default_measure = after;
}

gboolean
stal_builder_allow_fractions (StalBuilder *self, StalMeasureId measure)
{
  StalMeasure *scaled = &self->trace->measures.data[measure];
  gint64 *magnitude = &self->measure_magnitudes.data[measure];

  if (scaled->scale == STAL_FRACTION_SCALE)
    return TRUE;
  if (*magnitude > G_MAXINT64 / STAL_FRACTION_SCALE)
    return FALSE;
  *magnitude *= STAL_FRACTION_SCALE;
  scaled->total *= STAL_FRACTION_SCALE;
  scaled->scale = STAL_FRACTION_SCALE;
  STAL_ARRAY_FOREACH (samples, &self->trace->samples)
    if (samples->measure == measure)
      STAL_ARRAY_FOREACH (weight, &samples->weight)
        *weight *= STAL_FRACTION_SCALE;
  return TRUE;
}

guint8
stal_builder_intern_state (StalBuilder *self, StalStringId name)
{
  StalTexts *names = &self->trace->state_names;
  guint32 state = stal_int_map_get (&self->states_by_name, name);

  if (state != STAL_NONE)
    return state;
  if (name == STAL_STRING_EMPTY || names->len > G_MAXUINT8)
    return STAL_STATE_UNKNOWN;
  stal_int_map_set (&self->states_by_name, name, names->len);
  stal_array_push (names, stal_builder_text (self, name));
  return names->len - 1;
}

/* Reserves @weight in the total of @measure, or counts a warning and returns FALSE. */
static gboolean
accept_weight (StalBuilder *self, StalMeasureId measure, gint64 weight)
{
  gint64 *magnitude = &self->measure_magnitudes.data[measure];
  gint64 sum;

  if (weight == G_MININT64 || __builtin_add_overflow (*magnitude, ABS (weight), &sum))
    {
      stal_diagnostics_count (self->diagnostics, _ ("Weights too large to add up were skipped"),
                              STAL_PLACE_NONE, 0);
      return FALSE;
    }
  *magnitude = sum;
  return TRUE;
}

static StalSamples *
get_samples (StalBuilder *self, StalThreadId thread, StalMeasureId measure)
{
  guint32 index = stal_int_map_get (&self->samples_by_owner, stal_pair (thread, measure));

  if (index == STAL_NONE)
    {
      index = self->trace->samples.len;
      stal_array_push (&self->trace->samples,
                       (StalSamples){ .thread = thread, .measure = measure });
      stal_int_map_set (&self->samples_by_owner, stal_pair (thread, measure), index);
    }
  return &self->trace->samples.data[index];
}

StalFunctionId
stal_builder_intern_missing_frame (StalBuilder *self)
{
  StalStringId name = stal_string_pool_add (self->trace->strings, "[no stack]", -1);

  return stal_builder_intern_function (self, name, STAL_NONE, STAL_FUNCTION_PLACEHOLDER);
}

/* Returns the series that @sample went to, or NULL if it was refused. */
static StalSamples *
append_sample (StalBuilder *self, const StalSample *sample, StalMeasureId measure, gint64 weight)
{
  if (sample->time == STAL_NO_TIME)
    self->timeless = TRUE;
  else if (!stal_builder_accept_time (self, sample->time))
    return NULL;
  if (!accept_weight (self, measure, weight))
    return NULL;

  StalStackId stack = sample->backtrace != STAL_BACKTRACE_EMPTY
                          ? stal_trace_get_stack (self->trace, sample->backtrace)
                      : sample->stack != STAL_STACK_ROOT
                          ? sample->stack
                          : stal_stacks_intern (&self->trace->stacks, STAL_STACK_ROOT,
                                                stal_builder_intern_missing_frame (self));
  StalSamples *samples = get_samples (self, sample->thread, measure);
  gsize row = samples->stack.len;

  if (!self->timeless)
    stal_array_push (&samples->time, sample->time);
  stal_array_push (&samples->stack, stack);
  stal_array_push (&samples->weight, weight);
  stal_push_optional (&samples->state, row, sample->state, STAL_STATE_UNKNOWN);
  stal_push_optional (&samples->backtrace, row, sample->backtrace, STAL_BACKTRACE_EMPTY);
  stal_push_optional (&samples->core, row, sample->core, STAL_CORE_UNKNOWN);
  gint64 end = sample->has_end && !self->timeless && stal_builder_accept_time (self, sample->end)
                   ? MAX (sample->end, sample->time)
                   : STAL_NO_END;
  stal_push_optional (&samples->end, row, end, STAL_NO_END);
  stal_push_optional (&samples->size_class, row, sample->size_class, 0);
  stal_push_optional (&samples->type, row, sample->type, STAL_STRING_EMPTY);
  self->trace->measures.data[measure].n_samples++;
  self->trace->measures.data[measure].total += end == STAL_NO_END ? weight : 0;
  return samples;
}

void
stal_builder_add_sample (StalBuilder *self, const StalSample *sample, StalMeasureId measure,
                         gint64 weight)
{
  self->trace->n_samples += append_sample (self, sample, measure, weight) != NULL;
}

void
stal_builder_add_sample_weight (StalBuilder *self, const StalSample *sample, StalMeasureId measure,
                                gint64 weight)
{
  append_sample (self, sample, measure, weight);
}

static void
sort_by_time (StalSamples *samples, GCancellable *cancellable)
{
  gsize length = samples->time.len;

  if (stal_is_sorted (samples->time.data, length))
    return;
  g_autofree guint32 *order = stal_sort_order (samples->time.data, length, cancellable);
  stal_permute (samples->time.data, sizeof (gint64), order, length);
  stal_permute (samples->stack.data, sizeof (StalStackId), order, length);
  stal_permute (samples->weight.data, sizeof (gint64), order, length);
  stal_permute (samples->state.data, sizeof (guint8), order, length);
  stal_permute (samples->backtrace.data, sizeof (StalBacktraceId), order, length);
  stal_permute (samples->core.data, sizeof (StalCore), order, length);
  stal_permute (samples->end.data, sizeof (gint64), order, length);
  stal_permute (samples->size_class.data, sizeof (guint8), order, length);
  stal_permute (samples->type.data, sizeof (StalStringId), order, length);
  stal_permute (samples->task.data, sizeof (StalTaskId), order, length);
}

/* Lower is better. Among waits, being blocked says more than being preempted. */
static int
rank_as_default (const StalMeasure *measure)
{
  return 2 * (int) measure->kind +
         (measure->kind == STAL_MEASURE_WAIT && measure->meaning != STAL_MEANS_WAITS);
}

void
stal_builder_choose_default_measure (StalBuilder *self)
{
  StalTrace *trace = self->trace;

  if (trace->default_measure != STAL_NONE)
    return;
  for (StalMeasureId id = 0; id < trace->measures.len; id++)
    if (id == 0 || rank_as_default (&trace->measures.data[id]) <
                       rank_as_default (&trace->measures.data[trace->default_measure]))
      trace->default_measure = id;
}

static int
compare_wakeups (gconstpointer a, gconstpointer b, gpointer data)
{
  const StalWakeup *left = a;
  const StalWakeup *right = b;

  return left->thread != right->thread ? STAL_COMPARE (left->thread, right->thread)
                                       : STAL_COMPARE (left->time, right->time);
}

/* A wake-up from an interrupt bears the name of whichever thread was running. */
static void
find_interrupts (StalTrace *trace)
{
  const StalStack *stacks = trace->stacks.nodes.data;
  g_autofree guint8 *is_inside = g_malloc0 (trace->stacks.nodes.len);

  for (StalStackId id = 1; id < trace->stacks.nodes.len; id++)
    is_inside[id] = is_inside[stacks[id].parent] ||
                    trace->functions.data[stacks[id].function].role == STAL_ROLE_INTERRUPT;
  STAL_ARRAY_FOREACH (wakeup, &trace->wakeups)
    {
      wakeup->is_interrupt |= is_inside[stal_trace_get_stack (trace, wakeup->backtrace)];
      if (wakeup->is_interrupt)
        wakeup->waker = STAL_NONE;
    }
}

static void
finish_wakeups (StalBuilder *self)
{
  StalTrace *trace = self->trace;
  gsize n_kept = 0;

  STAL_ARRAY_FOREACH (wakeup, &trace->wakeups)
    if (trace->has_time && wakeup->time >= self->covered.start && wakeup->time <= self->covered.end)
      {
        wakeup->time -= self->covered.start;
        trace->wakeups.data[n_kept++] = *wakeup;
      }
  trace->wakeups.len = n_kept;
  if (n_kept > 0)
    find_interrupts (trace);
  stal_sort (trace->wakeups.data, n_kept, sizeof (StalWakeup), compare_wakeups, NULL);
}

void
stal_builder_finish_samples (StalBuilder *self, GCancellable *cancellable)
{
  StalTrace *trace = self->trace;

  if (self->timeless && self->covered.start <= self->covered.end)
    stal_diagnostics_warn_harmless (
        self->diagnostics, _ ("Only some of the samples have a time, so there is no timeline."));
  STAL_ARRAY_FOREACH (samples, &trace->samples)
    {
      if (g_cancellable_is_cancelled (cancellable))
        return;
      if (self->timeless)
        {
          stal_array_clear (&samples->time);
          stal_array_clear (&samples->end);
        }
      STAL_ARRAY_FOREACH (end, &samples->end)
        if (*end != STAL_NO_END)
          *end -= self->covered.start;
      STAL_ARRAY_FOREACH (time, &samples->time)
        *time -= self->covered.start;
      sort_by_time (samples, cancellable);
    }
  finish_wakeups (self);
}

/* Measured waits, and the time on a CPU that they are weighed against. */

StalMeasureId
stal_builder_intern_wait_measure (StalBuilder *self, gboolean is_for_core, StalMeasureKind kind)
{
  StalMeasureId id = stal_builder_intern_measure (self, is_for_core ? "preempted" : "off-cpu",
                                                  STAL_UNIT_NANOSECONDS, kind);

  if (!is_for_core)
    stal_builder_set_measure_meaning (self, id, STAL_MEANS_WAITS, 0);
  return id;
}

void
stal_builder_add_wait (StalBuilder *self, const StalWait *wait)
{
  if (wait->end <= wait->start || !stal_builder_accept_time (self, wait->start) ||
      !stal_builder_accept_time (self, wait->end))
    return;
  StalSample sample = { wait->thread, wait->start, .state = wait->state, wait->backtrace,
                        wait->core };
  StalSamples *samples = append_sample (
      self, &sample, stal_builder_intern_wait_measure (self, wait->is_for_core, STAL_MEASURE_WAIT),
      wait->end - wait->start);

  if (samples && wait->has_task)
    stal_push_optional (&samples->task, samples->stack.len - 1, wait->task, STAL_NONE);
}

void
stal_builder_add_wakeup (StalBuilder *self, const StalWakeup *wakeup)
{
  stal_array_push (&self->trace->wakeups, *wakeup);
}

void
stal_builder_set_core_title (StalBuilder *self, const char *message)
{
  self->trace->core_title = stal_builder_mark_own (self, message);
}

static gint64
sum_running (const StalTrace *trace, const StalTrack *track)
{
  gint64 sum = 0;

  for (StalLaneId id = track->first_lane; id < track->end_lane; id++)
    {
      const StalLane *lane = &trace->lanes.data[id];
      for (guint32 i = 0; lane->role == STAL_LANE_STATES && i < lane->start.len; i++)
        {
          StalFunctionId state = stal_trace_get_slice_function (trace, (StalSliceRef){ id, i });
          if (g_str_equal (trace->functions.data[state].name, "Running"))
            sum += MIN (lane->end.data[i] - lane->start.data[i], trace->duration_ns - sum);
        }
    }
  return sum;
}

void
stal_builder_finish_waits (StalBuilder *self)
{
  StalTrace *trace = self->trace;
  g_autofree guint8 *counted = g_malloc0 (trace->threads.len + 1);

  STAL_ARRAY_FOREACH (samples, &trace->samples)
    {
      StalMeasureKind kind = trace->measures.data[samples->measure].kind;
      gint64 reach = 0;

      for (gsize i = 0; kind == STAL_MEASURE_WAIT && i < samples->time.len; i++)
        {
          reach = MAX (reach, samples->time.data[i] + samples->weight.data[i]);
          stal_array_push (&samples->reach, reach);
        }
      if (kind > STAL_MEASURE_EVENT || counted[samples->thread])
        continue;
      counted[samples->thread] = TRUE;
      gint64 running =
          sum_running (trace, &trace->tracks.data[trace->threads.data[samples->thread].track]);
      trace->running_ns += MIN (running, G_MAXINT64 - trace->running_ns);
    }
}
