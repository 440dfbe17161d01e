#include "import/trace-event/readers.h"

#include "base/i18n.h"
#include "import/trace-event/owners.h"

/* Chromium's vsyncs. Several kinds of event repeat the same ticks, so only one series is kept. */

/* A tick further than this from its event is not in the trace's clock. */
#define MAX_DELAY_NS G_GINT64_CONSTANT (1000000000)

/* The sources of ticks, the most reliable last. */
typedef enum
{
  SOURCE_COMPOSITOR,
  SOURCE_TIMER,
  SOURCE_DISPLAY,
} Source;

typedef struct
{
  Source source;
  StalNumbers times;
} Series;

struct StalEventVsyncs
{
  STAL_ARRAY (Series) series;
  StalIntMap series_by_key;
};

StalEventVsyncs *
stal_event_vsyncs_new (void)
{
  return g_new0 (StalEventVsyncs, 1);
}

void
stal_event_vsyncs_free (StalEventVsyncs *self)
{
  STAL_ARRAY_FOREACH (series, &self->series)
    stal_array_clear (&series->times);
  stal_array_clear (&self->series);
  stal_int_map_clear (&self->series_by_key);
  g_free (self);
}

/* The member @id_name of @args, if any, tells apart the series of one thread. The time is the
 * member
 * @time_name, or with NULL the event's own. */
static void
add_tick (StalEventVsyncs *self, const StalEvent *event, Source source, const StalJsonValue *args,
          const char *id_name, const char *time_name)
{
  StalJsonValue id =
      id_name ? stal_json_get_member (args, id_name) : (StalJsonValue){ .type = STAL_JSON_ABSENT };
  guint64 key = stal_hash_mix (stal_hash_mix (event->pid, event->tid), source);
  gint64 time = event->time;

  if (time_name)
    {
      StalJsonValue value = stal_json_get_member (args, time_name);
      if (!stal_json_get_fixed (&value, 3, &time) || time < event->time - MAX_DELAY_NS ||
          time > event->time + MAX_DELAY_NS)
        return;
    }
  if (stal_json_is_text (&id))
    key = stal_event_hash (key, &id);
  if (stal_int_map_get (&self->series_by_key, key) == STAL_NONE)
    {
      stal_int_map_set (&self->series_by_key, key, self->series.len);
      stal_array_push (&self->series, (Series){ source });
    }
  Series *series = &self->series.data[stal_int_map_get (&self->series_by_key, key)];
  stal_array_push (&series->times, time);
}

void
stal_event_vsyncs_add (StalEventVsyncs *self, const StalEvent *event)
{
  const StalJsonValue *args = &event->members[STAL_MEMBER_ARGS];

  if (stal_event_is_named (event, "DisplayScheduler::BeginFrame"))
    {
      StalJsonValue inner = stal_json_get_member (args, "args");
      add_tick (self, event, SOURCE_DISPLAY, &inner, "source_id", "frame_time_us");
    }
  else if (stal_event_is_named (event, "DelayBasedBeginFrameSource::OnTimerTick"))
    add_tick (self, event, SOURCE_TIMER, args, NULL, "frame_time");
  else if (stal_event_is_named (event, "BeginFrame") && strchr ("iI", event->phase))
    add_tick (self, event, SOURCE_COMPOSITOR, args, "layerTreeId", NULL);
}

/* A single tick gives no rate, whatever its source. */
static gboolean
is_better (const Series *series, const Series *other)
{
  if (series->source != other->source && series->times.len > 1 && other->times.len > 1)
    return series->source > other->source;
  return series->times.len > other->times.len;
}

/* Adds a display with the best series. STAL_NONE if there is none. */
static StalDisplayId
event_vsyncs_add_display (const StalEventVsyncs *self, StalImport *import)
{
  const Series *best = NULL;

  STAL_ARRAY_FOREACH (series, &self->series)
    if (!best || is_better (series, best))
      best = series;
  if (!best)
    return STAL_NONE;
  StalTrackId track =
      stal_builder_intern_track (import->builder, STAL_NONE, STAL_TRACK_EVENTS,
                                 stal_builder_add_own_name (import->builder, N_ ("Display")));
  StalDisplayId display = stal_builder_intern_display (import->builder, track);
  stal_builder_set_track_rank (import->builder, track, STAL_RANK_FRAME_DISPLAY);
  STAL_ARRAY_FOREACH (time, &best->times)
    stal_builder_add_vsync (import->builder, display, *time);
  return display;
}

typedef struct
{
  StalProcessId process;
  StalFrameId frame; /* or STAL_NONE */
  StalFrameOutcome outcome;
  gboolean is_forked;
} Reporter;

/* What the reporters of one vsync say together. */
typedef struct
{
  guint32 leader; /* the reporter whose stages count */
  StalFrameOutcome outcome;
  gint64 presented;
} Frame;

struct StalEventFrames
{
  StalEventReader *reader;
  STAL_ARRAY (Reporter) reporters;
  StalIntMap reporters_by_id;
  STAL_ARRAY (Frame) frames; /* by StalFrameId */
  StalIntMap tracks;         /* by process */
  StalIntMap main_threads;   /* by process */
  guint32 current;           /* a reporter */
  StalTrackId current_track;
};

#define MAIN_THREAD_STAGE "SendBeginMainFrameToCommit"

/* Any other stage is work on the CPU. None is the GPU's own time. */
static const StalStage stage_kinds[] = {
  { "BeginImplFrameToSendBeginMainFrame", STAL_STAGE_WAIT },
  { "EndActivateToSubmitCompositorFrame", STAL_STAGE_WAIT },
  { "SubmitCompositorFrameToPresentationCompositorFrame", STAL_STAGE_DRIVER },
};

/* Of a frame's reporters, the one whose outcome ranks highest decides. */
static const int outcome_weights[] = {
  [STAL_FRAME_UNSEEN] = 0,  [STAL_FRAME_IDLE] = 1,    [STAL_FRAME_SKIPPED] = 2,
  [STAL_FRAME_ON_TIME] = 3, [STAL_FRAME_DROPPED] = 4,
};

StalEventFrames *
stal_event_frames_new (StalEventReader *reader)
{
  StalEventFrames *self = g_new0 (StalEventFrames, 1);

  self->reader = reader;
  return self;
}

void
stal_event_frames_free (StalEventFrames *self)
{
  stal_array_clear (&self->reporters);
  stal_int_map_clear (&self->reporters_by_id);
  stal_array_clear (&self->frames);
  stal_int_map_clear (&self->tracks);
  stal_int_map_clear (&self->main_threads);
  g_free (self);
}

void
stal_event_frames_note_thread (StalEventFrames *self, const StalEvent *event)
{
  if (!stal_event_is_named (event, "BeginMainThreadFrame") &&
      !stal_event_is_named (event, "ProxyMain::BeginMainFrame"))
    return;
  const StalEventThread *thread =
      stal_event_owners_get_thread (self->reader->owners, event->pid, event->tid);
  stal_int_map_set (&self->main_threads, thread->process, thread->thread);
}

void
stal_event_frames_note_call (StalEventFrames *self, const StalEvent *event,
                             StalArgumentsRef arguments)
{
  if (arguments == STAL_NO_ARGUMENTS || !stal_event_is_named (event, "FunctionCall"))
    return;
  StalJsonValue data = stal_json_get_member (&event->members[STAL_MEMBER_ARGS], "data");
  StalJsonValue function = stal_json_get_member (&data, "functionName");
  StalJsonValue url = stal_json_get_member (&data, "url");
  StalJsonValue line = stal_json_get_member (&data, "lineNumber");
  gint64 number;

  if (!stal_json_is_text (&function))
    return;
  g_autoptr (GString) name = g_string_new (NULL);
  g_autoptr (GString) path = g_string_new (NULL);
  stal_json_append_text (&function, name);
  if (name->len == 0)
    g_string_append (name, STAL_ANONYMOUS);
  if (stal_json_is_text (&url))
    stal_json_append_text (&url, path);
  g_string_truncate (path, strcspn (path->str, "?#"));
  const char *slash = strrchr (path->str, '/');
  if (slash && slash[1] && !g_str_has_prefix (path->str, "data:") &&
      stal_json_get_fixed (&line, 0, &number))
    g_string_append_printf (name, " (%s:%" G_GINT64_FORMAT ")", slash + 1, number);
  g_autofree char *valid = g_utf8_make_valid (name->str, -1);
  stal_builder_add_callee (self->reader->import->builder, arguments, valid);
}

static StalFrameOutcome
read_outcome (const StalJsonValue *details)
{
  StalJsonValue state = stal_json_get_member (details, "state");

  if (stal_json_equals (&state, "STATE_PRESENTED_ALL") ||
      stal_json_equals (&state, "STATE_PRESENTED_PARTIAL"))
    return STAL_FRAME_ON_TIME;
  if (stal_json_equals (&state, "STATE_DROPPED"))
    return stal_json_get_member (details, "affects_smoothness").type == STAL_JSON_TRUE
               ? STAL_FRAME_DROPPED
               : STAL_FRAME_SKIPPED;
  return stal_json_equals (&state, "STATE_NO_UPDATE_DESIRED") ? STAL_FRAME_IDLE : STAL_FRAME_UNSEEN;
}

static StalFrameId
read_frame (StalBuilder *builder, StalProcessId process, const StalJsonValue *details)
{
  StalJsonValue sequence = stal_json_get_member (details, "frame_sequence");
  StalJsonValue host = stal_json_get_member (details, "layer_tree_host_id");
  gint64 number, surface;

  if (!stal_json_get_fixed (&sequence, 0, &number))
    return STAL_NONE;
  return stal_builder_intern_frame (builder, process,
                                    stal_json_get_fixed (&host, 0, &surface) ? surface : 0, number);
}

/* A fork repeats the start of its original and lacks the main thread's work. */
static gboolean
leads (const Reporter *reporter, const Reporter *other)
{
  if (reporter->is_forked != other->is_forked)
    return other->is_forked;
  return outcome_weights[reporter->outcome] > outcome_weights[other->outcome];
}

gboolean
stal_event_frames_add_reporter (StalEventFrames *self, const StalEvent *event, guint32 id)
{
  if (event->phase != 'b' || !stal_event_is_named (event, "PipelineReporter"))
    return FALSE;
  StalBuilder *builder = self->reader->import->builder;
  StalJsonValue details =
      stal_json_get_member (&event->members[STAL_MEMBER_ARGS], "frame_reporter");
  if (details.type == STAL_JSON_ABSENT)
    details = stal_json_get_member (&event->members[STAL_MEMBER_ARGS], "chrome_frame_reporter");
  StalJsonValue type = stal_json_get_member (&details, "frame_type");
  StalProcessId process = stal_builder_intern_process (builder, event->pid);
  Reporter reporter = { process, read_frame (builder, process, &details), read_outcome (&details),
                        stal_json_equals (&type, "FORKED") };
  guint32 index = self->reporters.len;

  stal_int_map_set (&self->reporters_by_id, id, index);
  stal_array_push (&self->reporters, reporter);
  if (reporter.frame == self->frames.len)
    stal_array_push (&self->frames, (Frame){ index, STAL_FRAME_UNSEEN, G_MAXINT64 });
  else if (reporter.frame != STAL_NONE &&
           leads (&reporter, &self->reporters.data[self->frames.data[reporter.frame].leader]))
    self->frames.data[reporter.frame].leader = index;
  return TRUE;
}

static StalTrackId
create_track (StalEventFrames *self, StalProcessId process)
{
  StalImport *import = self->reader->import;
  gint64 pid = stal_builder_peek (import->builder)->processes.data[process].pid;
  const char *owner = stal_event_owners_get_process_name (self->reader->owners, pid);
  const char *title = stal_builder_mark_own (import->builder, N_ ("Frames"));
  g_autofree char *name =
      g_strdup_printf ("%s (%" G_GINT64_FORMAT ")", *owner ? owner : "pid", pid);
  StalTrackId track = stal_builder_intern_track (
      import->builder, STAL_NONE, STAL_TRACK_EVENTS,
      stal_builder_add_name (import->builder, pid == STAL_NO_NUMBER ? title : name));

  if (pid != STAL_NO_NUMBER)
    stal_builder_set_track_detail (import->builder, track, title);
  stal_builder_set_track_rank (import->builder, track, STAL_RANK_FRAME_CPU);
  return track;
}

StalTrackId
stal_event_frames_enter_reporter (StalEventFrames *self, guint32 id)
{
  self->current = stal_int_map_get (&self->reporters_by_id, id);
  StalProcessId process = self->reporters.data[self->current].process;
  if (stal_int_map_get (&self->tracks, process) == STAL_NONE)
    stal_int_map_set (&self->tracks, process, create_track (self, process));
  self->current_track = stal_int_map_get (&self->tracks, process);
  return self->current_track;
}

static StalStageId
intern_stage (StalBuilder *builder, StalFunctionId function)
{
  const char *name = stal_trace_get_function (stal_builder_peek (builder), function)->name;

  for (gsize i = 0; i < G_N_ELEMENTS (stage_kinds); i++)
    if (g_str_equal (name, stage_kinds[i].name))
      return stal_builder_intern_stage (builder, name, stage_kinds[i].kind);
  return stal_builder_intern_stage (builder, name, STAL_STAGE_CPU);
}

static void
note_outcome (Frame *frame, StalFrameOutcome outcome, const StalSlice *slice)
{
  if (outcome == STAL_FRAME_ON_TIME)
    {
      /* Only the reporter's end says when it was presented. */
      if (slice->unfinished)
        return;
      frame->presented = MIN (frame->presented, slice->end);
    }
  if (outcome_weights[outcome] > outcome_weights[frame->outcome])
    frame->outcome = outcome;
}

void
stal_event_frames_add_slice (StalEventFrames *self, const StalSlice *slice)
{
  StalBuilder *builder = self->reader->import->builder;
  const Reporter *reporter = &self->reporters.data[self->current];
  Frame *frame = reporter->frame == STAL_NONE ? NULL : &self->frames.data[reporter->frame];
  gboolean counts = frame ? frame->leader == self->current : !reporter->is_forked;
  StalFramePart part = { .frame = reporter->frame,
                         .process = reporter->process,
                         .stage = STAL_NONE };

  if (slice->depth == 0 && frame)
    note_outcome (frame, reporter->outcome, slice);
  if (slice->depth == 1 && counts && !slice->unfinished)
    {
      part.stage = intern_stage (builder, slice->function);
      part.thread = stal_int_map_get (&self->main_threads, reporter->process);
      part.has_thread =
          part.thread != STAL_NONE &&
          g_str_equal (stal_trace_get_function (stal_builder_peek (builder), slice->function)->name,
                       MAIN_THREAD_STAGE);
    }
  stal_builder_add_frame_part (builder, self->current_track, slice, part);
}

void
stal_event_frames_finish (StalEventFrames *self)
{
  StalImport *import = self->reader->import;

  if (self->frames.len == 0)
    return;
  StalDisplayId display = event_vsyncs_add_display (self->reader->vsyncs, import);
  for (StalFrameId id = 0; id < self->frames.len; id++)
    {
      StalFrame *frame = stal_builder_edit_frame (import->builder, id);
      frame->outcome = self->frames.data[id].outcome;
      frame->outcome_is_recorded = TRUE;
      frame->may_be_late = frame->outcome == STAL_FRAME_ON_TIME;
      gint64 pid = stal_builder_peek (import->builder)->processes.data[frame->process].pid;
      const char *owner = stal_event_owners_get_process_name (self->reader->owners, pid);
      frame->is_of_host = g_str_equal (owner, "Browser") || strstr (owner, "--top-chrome-webui") ||
                          g_str_has_prefix (owner, "WebUI Top");
      if (frame->outcome == STAL_FRAME_ON_TIME)
        stal_builder_show_frame (import->builder, id, display, self->frames.data[id].presented);
    }
}
