#include "view/inspection.h"

#include "base/i18n.h"
#include "base/plain-text.h"
#include "base/state-titles.h"
#include "model/slices/self-time.h"
#include "view/frames/wording.h"

static char *
dup_shown (const char *text)
{
  g_autofree char *shortened = stal_text_dup_shortened (text, STAL_INSPECTION_MAX_CHARS);

  return stal_text_dup_printable (shortened);
}

static void
append_text (StalInspection *self, const char *text, const char *ending)
{
  stal_text_append_printable (self->text, text);
  g_string_append (self->text, ending);
}

static void
begin_group (StalInspection *self, const char *heading)
{
  g_string_append (self->text, self->groups.len ? "\n" : "");
  append_text (self, heading, "\n");
  stal_array_push (&self->groups, (StalFieldGroup){ .heading = dup_shown (heading) });
}

static void
set_note (StalInspection *self, const char *note)
{
  append_text (self, note, "\n");
  g_free (stal_array_last (&self->groups).note);
  stal_array_last (&self->groups).note = dup_shown (note);
}

static void
add_link (StalInspection *self, const char *name, const char *value, StalSliceRef link)
{
  StalFieldGroup *group = &stal_array_last (&self->groups);

  append_text (self, name, ": ");
  append_text (self, value, "\n");
  if (group->fields.len == STAL_INSPECTION_MAX_FIELDS)
    {
      group->n_left_out++;
      return;
    }
  stal_array_push (&group->fields,
                   (StalField){ dup_shown (name), dup_shown (value), link, STAL_NONE });
}

/* An empty value means that the trace lacks the field. */
static void
add_field (StalInspection *self, const char *name, const char *value)
{
  if (*value)
    add_link (self, name, value, STAL_NO_SLICE);
}

/* A link to @task as it was at @time. */
static void
add_task (StalInspection *self, const StalTrace *trace, StalTaskId task, gint64 time)
{
  if (task == STAL_NONE)
    return;
  g_autofree char *label = stal_trace_dup_task_label (trace, task);
  add_link (self, _ ("Task"), label, STAL_NO_SLICE);
  stal_array_last (&stal_array_last (&self->groups).fields).span =
      stal_trace_find_task_span (trace, task, time);
}

static void
add_numbered (StalInspection *self, const char *field, const char *name, gint64 number)
{
  g_autofree char *value = number == STAL_NO_NUMBER ? g_strdup (name)
                           : *name ? g_strdup_printf ("%s (%" G_GINT64_FORMAT ")", name, number)
                                   : g_strdup_printf ("%" G_GINT64_FORMAT, number);

  add_field (self, field, value);
}

static void
add_core (StalInspection *self, const StalTrace *trace, StalCore core)
{
  if (core != STAL_CORE_UNKNOWN)
    /* Translators: one of a processor's cores. */
    add_numbered (self,
                  trace->core_title ? stal_trace_translate (trace, trace->core_title) : _ ("Core"),
                  "", stal_core_get_number (core));
}

static void
add_owner (StalInspection *self, const StalTrace *trace, StalThreadId thread, StalProcessId process)
{
  if (thread != STAL_NONE)
    add_numbered (self, _ ("Thread"),
                  stal_trace_translate (trace, trace->threads.data[thread].name),
                  trace->threads.data[thread].tid);
  if (process != STAL_NONE)
    add_numbered (self, _ ("Process"),
                  stal_trace_translate (trace, trace->processes.data[process].name),
                  trace->processes.data[process].pid);
}

/* Lists the frames of a waker, the innermost first. */
static void
add_waker_stack (StalInspection *self, const StalTrace *trace, StalBacktraceId backtrace)
{
  const char *field = _ ("In");

  for (StalStackId stack = stal_trace_get_stack (trace, backtrace); stack != STAL_STACK_ROOT;
       stack = trace->stacks.nodes.data[stack].parent)
    {
      add_field (self, field,
                 stal_trace_get_function (trace, trace->stacks.nodes.data[stack].function)->name);
      field = _ ("Called from");
    }
}

static void
add_wakeup (StalInspection *self, const StalTrace *trace, StalThreadId thread, StalRange wait)
{
  const StalWakeup *wakeup = stal_trace_find_wakeup (trace, thread, wait);

  if (!wakeup)
    return;
  begin_group (self, _ ("Woken By"));
  add_field (self, _ ("Time"), stal_format_time (wakeup->time, 1).text);
  if (wakeup->is_interrupt)
    add_field (self, _ ("Thread"), _ ("None: an interrupt"));
  if (wakeup->waker != STAL_NONE)
    {
      const StalThread *waker = &trace->threads.data[wakeup->waker];
      gboolean is_task = trace->tasks_are_threads && waker->task != STAL_NONE;

      add_task (self, trace, waker->task, wakeup->time - 1);
      add_owner (self, trace, is_task ? STAL_NONE : wakeup->waker, waker->process);
    }
  add_core (self, trace, wakeup->core);
  add_waker_stack (self, trace, wakeup->backtrace);
}

static void
add_task_waker (StalInspection *self, const StalTrace *trace, StalTaskId task, gint64 time)
{
  guint32 id = stal_trace_search_task_spans (trace, task, time);

  if (id == trace->tasks.data[task].end_span)
    return;
  const StalTaskSpan *span = &trace->task_spans.data[id];
  if (span->waker == STAL_NONE && span->waker_backtrace == STAL_BACKTRACE_EMPTY)
    return;
  begin_group (self, _ ("Woken By"));
  add_task (self, trace, span->waker, span->end - 1);
  add_waker_stack (self, trace, span->waker_backtrace);
}

static StalInspection *
inspection_new (const StalTrace *trace, StalStackId stack)
{
  StalInspection *self = g_new (StalInspection, 1);

  *self = (StalInspection){ .stack = stack, .text = g_string_new (NULL) };
  begin_group (
      self,
      stal_trace_translate (
          trace, stal_trace_get_function (trace, trace->stacks.nodes.data[stack].function)->name));
  return self;
}

static void
add_library (StalInspection *self, const StalTrace *trace)
{
  add_field (self, _ ("Library"),
             stal_trace_get_binary_label (trace, trace->stacks.nodes.data[self->stack].function));
}

static gint64
get_self_time (const StalTrace *trace, StalSliceRef slice)
{
  return stal_self_walk_sum (stal_self_walk_start (trace, slice, 0), STAL_RANGE_ALL);
}

static void
add_times (StalInspection *self, const StalTrace *trace, StalSliceRef slice)
{
  const StalLane *lane = &trace->lanes.data[slice.lane];
  StalRange range = stal_trace_get_slice_range (trace, slice);

  /* Translators: a noun: when something began. */
  add_field (self, lane->role == STAL_LANE_INSTANTS ? _ ("Time") : _ ("Start"),
             stal_format_time (range.start, 1).text);
  if (lane->role == STAL_LANE_INSTANTS)
    return;
  add_field (self, _ ("Duration"), stal_format_duration (range.end - range.start).text);
  if (lane->role != STAL_LANE_STATES)
    add_field (self, _ ("Self time"), stal_format_duration (get_self_time (trace, slice)).text);
  if (stal_trace_is_slice_unfinished (trace, slice))
    set_note (self, _ ("The recording has no end for this, so its times run to the end of its "
                       "caller or of the trace."));
}

static gint64
get_optional (const StalNumbers *column, gsize index)
{
  return column->len ? column->data[index] : 0;
}

static void
add_counters (StalInspection *self, const StalLane *lane, gsize index)
{
  gint64 instructions = get_optional (&lane->instructions, index);
  gint64 cycles = get_optional (&lane->cycles, index);

  if (instructions)
    add_field (self, _ ("Self instructions"), stal_format_count (instructions).text);
  if (cycles)
    add_field (self, _ ("Self cycles"), stal_format_count (cycles).text);
  if (instructions && cycles)
    {
      g_autofree char *ratio = g_strdup_printf ("%.2f", (double) instructions / (double) cycles);
      add_field (self, _ ("Self IPC"), ratio);
    }
}

typedef struct
{
  StalInspection *inspection;
  const char *heading; /* until the group has begun: an event may turn out to have no arguments */
} ArgumentList;

static void
begin_arguments (ArgumentList *list)
{
  if (list->heading)
    begin_group (list->inspection, g_steal_pointer (&list->heading));
}

static void
add_argument (const char *name, const char *value, gpointer data)
{
  ArgumentList *list = data;

  begin_arguments (list);
  add_link (list->inspection, name, value, STAL_NO_SLICE);
}

static void
add_arguments (StalInspection *self, const StalTrace *trace, const char *heading,
               StalArgumentsRef ref)
{
  ArgumentList list = { self, heading };
  g_autoptr (GError) error = NULL;

  if (ref == STAL_NO_ARGUMENTS || !trace->arguments ||
      trace->arguments->read (trace->arguments, ref, add_argument, &list, &error))
    return;
  g_autofree char *message = stal_text_to_utf8 (error->message, strlen (error->message));
  begin_arguments (&list);
  set_note (self, message);
}

static void
add_flows (StalInspection *self, const StalTrace *trace, StalSliceRef slice, gboolean incoming)
{
  gsize n_groups = self->groups.len;

  STAL_ARRAY_FOREACH (flow, &trace->flows)
    {
      StalSliceRef other = incoming ? flow->from : flow->to;
      if (!stal_slice_ref_equal (incoming ? flow->to : flow->from, slice))
        continue;
      if (self->groups.len == n_groups)
        begin_group (self, incoming ? _ ("Flows In") : _ ("Flows Out"));
      add_link (self, stal_format_time (incoming ? flow->from_time : flow->to_time, 1).text,
                stal_trace_get_slice_title (trace, other), other);
    }
}

/* The logs and parts of an interval: what lies inside it and has its request, or else its task or
 * its track. */

static guint32
get_request (const StalTrace *trace, StalSliceRef slice)
{
  const StalIds *requests = &trace->lanes.data[slice.lane].request;

  return requests->len > 0 ? requests->data[slice.index] : 0;
}

static gboolean
belongs_to (const StalTrace *trace, StalSliceRef member, StalSliceRef whole)
{
  const StalLane *lane = &trace->lanes.data[member.lane];
  StalTaskId task = stal_trace_get_slice_task (trace, whole);

  if (get_request (trace, whole) != 0)
    return get_request (trace, member) == get_request (trace, whole);
  if (task != STAL_NONE)
    return stal_trace_get_slice_task (trace, member) == task;
  return lane->role == STAL_LANE_INSTANTS && lane->track == trace->lanes.data[whole.lane].track;
}

static void
keep_message (const char *name, const char *value, gpointer message)
{
  if (g_ascii_strcasecmp (name, "message") == 0)
    g_string_assign (message, value);
}

static void
add_member (StalInspection *self, const StalTrace *trace, StalSliceRef member)
{
  const StalLane *lane = &trace->lanes.data[member.lane];
  StalRange range = stal_trace_get_slice_range (trace, member);
  StalArgumentsRef arguments = get_optional (&lane->arguments, member.index);
  g_autoptr (GString) value = g_string_new (
      lane->role == STAL_LANE_INSTANTS ? stal_format_time (range.start, 1).text
                                       : stal_format_duration (range.end - range.start).text);

  /* Reading arguments may read the file, which is too slow for those that are not shown. */
  if (lane->role == STAL_LANE_INSTANTS && arguments != STAL_NO_ARGUMENTS && trace->arguments &&
      stal_array_last (&self->groups).fields.len < STAL_INSPECTION_MAX_FIELDS)
    trace->arguments->read (trace->arguments, arguments, keep_message, value, NULL);
  add_link (self, stal_trace_get_slice_title (trace, member), value->str, member);
}

static void
add_members (StalInspection *self, const StalTrace *trace, StalSliceRef whole, StalLaneRole role)
{
  StalRange range = stal_trace_get_slice_range (trace, whole);
  STAL_ARRAY (StalSliceRef) members = { 0 };
  g_auto (StalNumbers) starts = { 0 };

  for (StalSliceRef member = { 0 }; member.lane < trace->lanes.len; member.lane++)
    {
      const StalLane *lane = &trace->lanes.data[member.lane];
      for (member.index = stal_lower_bound (lane->start.data, 0, lane->start.len, range.start);
           lane->role == role && member.index < lane->start.len &&
           lane->end.data[member.index] <= range.end;
           member.index++)
        if (!stal_slice_ref_equal (member, whole) && belongs_to (trace, member, whole))
          {
            stal_array_push (&members, member);
            stal_array_push (&starts, lane->start.data[member.index]);
          }
    }
  if (!members.data)
    return;
  g_autofree guint32 *order = stal_sort_order (starts.data, starts.len, NULL);
  begin_group (self, role == STAL_LANE_INSTANTS ? _ ("Logs") : _ ("Intervals Inside"));
  for (gsize i = 0; i < members.len; i++)
    add_member (self, trace, members.data[order[i]]);
  stal_array_clear (&members);
}

static void
add_duration (StalInspection *self, const char *name, gint64 ns)
{
  if (ns > 0)
    add_field (self, name, stal_format_duration (ns).text);
}

static void
add_frame (StalInspection *self, const StalTrace *trace, StalFrameId id)
{
  const StalFrame *frame = &trace->pipeline.frames.data[id];
  g_autofree char *number = g_strdup_printf ("%" G_GINT64_FORMAT, frame->number);
  g_autofree char *heading = g_strdup_printf (_ ("Frame %s"), number);
  g_autoptr (GString) cause = g_string_new (NULL);
  g_auto (StalIds) stages = stal_stages_list (trace);

  begin_group (self, heading);
  add_field (self, _ ("Outcome"), stal_frame_outcome_get_label (frame->outcome));
  stal_frame_append_cause (trace, id, 0, cause);
  add_field (self, _ ("Cause"), cause->str);
  add_owner (self, trace, STAL_NONE, frame->process);
  STAL_ARRAY_FOREACH (stage, &stages)
    if (trace->pipeline.stages.data[*stage].kind != STAL_STAGE_DISPLAY)
      add_duration (self, trace->pipeline.stages.data[*stage].name,
                    stal_frame_measure_stages (trace, frame, stal_stage_bit (*stage)));
  add_duration (self, _ ("Ready after"), frame->ready_ns);
  add_duration (self, _ ("Due after"), frame->deadline_ns);
  add_duration (self, _ ("Frame time"), frame->frame_ns);
  add_duration (self, _ ("Latency"), frame->latency_ns);
  add_duration (self, _ ("On screen"), frame->on_screen_ns);
  if (frame->repeated)
    set_note (self, _ ("This frame was repeated, since the next one missed."));
}

StalInspection *
stal_inspect_slice (const StalTrace *trace, StalSliceRef slice)
{
  const StalLane *lane = &trace->lanes.data[slice.lane];
  const StalTrack *track = &trace->tracks.data[lane->track];
  StalInspection *self = inspection_new (trace, lane->stack.data[slice.index]);

  add_times (self, trace, slice);
  add_counters (self, lane, slice.index);
  add_library (self, trace);
  if (track->kind != STAL_TRACK_THREAD && track->kind != STAL_TRACK_PROCESS)
    add_field (self, _ ("Track"), stal_trace_translate (trace, track->name));
  add_task (self, trace, stal_trace_get_slice_task (trace, slice), lane->start.data[slice.index]);
  add_owner (self, trace, track->thread, track->process);
  if (lane->core.len)
    add_core (self, trace, lane->core.data[slice.index]);
  if (lane->role == STAL_LANE_STATES &&
      !g_str_equal (stal_trace_get_slice_title (trace, slice), "Running"))
    add_wakeup (self, trace, track->thread, stal_trace_get_slice_range (trace, slice));
  const StalFramePart *part = stal_trace_get_slice_part (trace, slice);
  if (part && part->frame != STAL_NONE)
    add_frame (self, trace, part->frame);
  if (lane->role == STAL_LANE_INTERVALS)
    {
      add_members (self, trace, slice, STAL_LANE_INSTANTS);
      add_members (self, trace, slice, STAL_LANE_INTERVALS);
    }
  add_arguments (self, trace, _ ("Arguments"), get_optional (&lane->arguments, slice.index));
  add_arguments (self, trace, _ ("Arguments at the End"),
                 get_optional (&lane->end_arguments, slice.index));
  add_flows (self, trace, slice, TRUE);
  add_flows (self, trace, slice, FALSE);
  return self;
}

StalInspection *
stal_inspect_sample (const StalTrace *trace, StalSampleRef sample)
{
  const StalSamples *samples = &trace->samples.data[sample.series];
  const StalMeasure *measure = &trace->measures.data[samples->measure];
  StalInspection *self = inspection_new (trace, samples->stack.data[sample.index]);

  if (samples->time.len)
    add_field (self, measure->kind == STAL_MEASURE_WAIT ? _ ("Start") : _ ("Sampled at"),
               stal_format_time (samples->time.data[sample.index], 1).text);
  add_field (self, measure->kind == STAL_MEASURE_WAIT ? _ ("Duration") : _ ("Weight"),
             stal_measure_format (measure, samples->weight.data[sample.index]).text);
  if (samples->end.len && samples->end.data[sample.index] != STAL_NO_END)
    add_field (
        self, _ ("Lifetime"),
        stal_format_duration (samples->end.data[sample.index] - samples->time.data[sample.index])
            .text);
  add_field (self, _ ("Measure"), measure->name);
  add_library (self, trace);
  const StalLocation *location = stal_trace_get_sample_location (trace, samples, sample.index);
  if (location->line != STAL_NONE)
    {
      const StalSourceLine *line = &trace->lines.data[location->line];
      g_autofree char *place = g_strdup_printf ("%s:%u", line->path, line->number);
      add_field (self, _ ("Source"), place);
    }
  add_owner (self, trace, samples->thread, trace->threads.data[samples->thread].process);
  if (samples->core.len)
    add_core (self, trace, samples->core.data[sample.index]);
  if (samples->state.len)
    add_field (self, _ ("State"),
               stal_state_get_title (trace->state_names.data[samples->state.data[sample.index]]));
  if (measure->kind != STAL_MEASURE_WAIT || samples->time.len == 0)
    return self;
  gint64 start = samples->time.data[sample.index];
  if (samples->task.len && samples->task.data[sample.index] != STAL_NONE)
    add_task_waker (self, trace, samples->task.data[sample.index], start);
  else
    add_wakeup (self, trace, samples->thread,
                (StalRange){ start, start + samples->weight.data[sample.index] });
  return self;
}

void
stal_inspection_free (StalInspection *self)
{
  STAL_ARRAY_FOREACH (group, &self->groups)
    {
      STAL_ARRAY_FOREACH (field, &group->fields)
        {
          g_free (field->name);
          g_free (field->value);
        }
      stal_array_clear (&group->fields);
      g_free (group->heading);
      g_free (group->note);
    }
  stal_array_clear (&self->groups);
  g_string_free (self->text, TRUE);
  g_free (self);
}
