/* An app's frame is a surface frame. SurfaceFlinger composes several into a display frame, which
 * ends when it is presented. Tokens tie them to each other and to the app's slices. */
#include "import/perfetto/android-frames.h"

#include "base/i18n.h"

/* The fields of an event. */
typedef enum
{
  EXPECTED_DISPLAY = 1,
  ACTUAL_DISPLAY,
  EXPECTED_SURFACE,
  ACTUAL_SURFACE,
  FRAME_END,
} Kind;

enum
{
  PRESENT_ON_TIME = 1,
  PRESENT_EARLY = 3,
  PRESENT_DROPPED = 4,
};

#define JANK_NONE 1

/* Of several bits in a jank mask, the first here is the reason. */
static const struct
{
  guint32 bits;
  StalMissReason reason;
} janks[] = {
  { 64, STAL_MISS_APP },
  { 16, STAL_MISS_COMPOSITOR_CPU },
  { 32, STAL_MISS_COMPOSITOR_GPU },
  { 8, STAL_MISS_DISPLAY },
  { 2, STAL_MISS_COMPOSITOR_SCHEDULE },
  { 4, STAL_MISS_PREDICTION },
  { 128 | 512, STAL_MISS_QUEUED },
};

typedef enum
{
  START_DELAY,
  UI_THREAD,
  RENDER_THREAD,
  APP_WORK, /* the app's whole time, where its threads did not trace the frame */
  GPU_WAIT,
  QUEUE,
  COMPOSITION,
  ON_SCREEN,
} Stage;

static const StalStage stages[] = {
  [START_DELAY] = { "Start Delay", STAL_STAGE_WAIT },
  [UI_THREAD] = { "UI Thread", STAL_STAGE_CPU },
  [RENDER_THREAD] = { "RenderThread", STAL_STAGE_CPU },
  [APP_WORK] = { "App Work", STAL_STAGE_CPU },
  [GPU_WAIT] = { "GPU Wait", STAL_STAGE_WAIT },
  [QUEUE] = { "Queue", STAL_STAGE_WAIT },
  [COMPOSITION] = { "SurfaceFlinger", STAL_STAGE_DRIVER },
  [ON_SCREEN] = { "On Screen", STAL_STAGE_DISPLAY },
};

typedef struct
{
  Kind kind;
  gboolean has_end;
  StalRange range;
  gint64 token;
  gint64 display_token;
  gint32 pid;
  StalStringId layer;
  guint32 present;
  guint32 jank;
  gboolean is_buffer; /* else it only moves or fades a layer */
} Span;

typedef struct StalPerfettoAndroidFrames
{
  STAL_ARRAY (Span) spans;
  StalIntMap open; /* by cookie */
} Timeline;

static void
read_surface_field (StalPerfettoReader *reader, const StalProtobufField *field, Span *span)
{
  switch (field->number)
    {
    case 3:
      span->display_token = (gint64) field->value;
      break;
    case 4:
      span->pid = (gint32) field->value;
      break;
    case 5:
      span->layer = stal_perfetto_intern (reader, field->bytes);
      break;
    case 6:
      span->present = field->value;
      break;
    case 9:
      span->jank = field->value;
      break;
    case 11:
      span->is_buffer = field->value != 0;
      break;
    default:
      break;
    }
}

void
stal_perfetto_read_frame_timeline (StalPerfettoReader *reader, StalByteReader event)
{
  StalProtobufField body;
  guint64 cookie = 0;

  if (!stal_protobuf_next_field (&event, &body))
    {
      stal_perfetto_check (reader, &event);
      return;
    }
  if (!reader->has_time || body.number > FRAME_END)
    return;
  Span span = { body.number, .range = { reader->time, reader->time }, .is_buffer = TRUE };
  STAL_PROTOBUF_FOREACH (field, &body.bytes)
    if (field.number == 1)
      cookie = field.value;
    else if (field.number == 2)
      span.token = (gint64) field.value;
    else if (span.kind >= EXPECTED_SURFACE)
      read_surface_field (reader, &field, &span);
    else if (field.number == 3)
      span.pid = (gint32) field.value;
  if (!stal_perfetto_check (reader, &body.bytes))
    return;
  if (!reader->android_frames)
    reader->android_frames = g_new0 (Timeline, 1);
  Timeline *timeline = reader->android_frames;
  if (span.kind != FRAME_END)
    {
      stal_int_map_set (&timeline->open, cookie, timeline->spans.len);
      stal_array_push (&timeline->spans, span);
      return;
    }
  guint32 index = stal_int_map_get (&timeline->open, cookie);
  if (index < timeline->spans.len && reader->time >= timeline->spans.data[index].range.start)
    {
      timeline->spans.data[index].range.end = reader->time;
      timeline->spans.data[index].has_end = TRUE;
    }
}

/* What one thread did under a token. */
typedef struct
{
  StalThreadId thread;
  StalRange range;
} Call;

typedef struct
{
  StalBuilder *builder;
  const Timeline *timeline;
  StalIntMap expected; /* spans by layer and token */
  StalIntMap composed; /* spans by token */
  STAL_ARRAY (Call) calls;
  StalIntMap calls_by_key; /* by stage, process and token */
  Stage sought;
  StalIntMap traced;       /* the processes that have such calls */
  StalIntMap main_threads; /* by pid */
  StalIntMap tracks;       /* by process */
  StalDisplayId display;
} Joiner;

static guint64
get_call_key (Stage stage, StalProcessId process, gint64 token)
{
  return stal_hash_mix (stal_pair (stage, process), token);
}

/* The token is the first number in the name, also in "Choreographer#doFrame - resynced to 12 in
 * 3.0ms". One token can draw several windows in turn. */
static void
note_call (const StalFoundCall *call, gpointer data)
{
  Joiner *self = data;
  StalProcessId process = stal_builder_peek (self->builder)->threads.data[call->thread].process;
  gint64 token = g_ascii_strtoll (call->name + strcspn (call->name, G_CSET_DIGITS), NULL, 10);
  guint64 key = get_call_key (self->sought, process, token);
  guint32 index = stal_int_map_get (&self->calls_by_key, key);

  stal_int_map_set (&self->traced, process, TRUE);
  if (index == STAL_NONE)
    {
      stal_int_map_set (&self->calls_by_key, key, self->calls.len);
      stal_array_push (&self->calls, (Call){ call->thread, call->range });
      return;
    }
  StalRange *range = &self->calls.data[index].range;
  *range = (StalRange){ MIN (range->start, call->range.start), MAX (range->end, call->range.end) };
}

static const Call *
find_call (const Joiner *self, Stage stage, StalProcessId process, gint64 token)
{
  guint32 index = stal_int_map_get (&self->calls_by_key, get_call_key (stage, process, token));

  return index == STAL_NONE ? NULL : &self->calls.data[index];
}

static const Span *
find_span (const Joiner *self, const StalIntMap *spans, guint64 key)
{
  guint32 index = stal_int_map_get (spans, key);

  return index == STAL_NONE ? NULL : &self->timeline->spans.data[index];
}

static void
index_sources (Joiner *self)
{
  const StalTrace *trace = stal_builder_peek (self->builder);

  for (guint32 i = 0; i < self->timeline->spans.len; i++)
    {
      const Span *span = &self->timeline->spans.data[i];
      if (span->has_end && span->kind == EXPECTED_SURFACE)
        stal_int_map_set (&self->expected, stal_hash_mix (span->layer, span->token), i);
      else if (span->has_end && span->kind == ACTUAL_DISPLAY)
        stal_int_map_set (&self->composed, span->token, i);
    }
  for (StalThreadId id = 0; id < trace->threads.len; id++)
    if (trace->threads.data[id].tid == trace->processes.data[trace->threads.data[id].process].pid)
      stal_int_map_set (&self->main_threads, trace->threads.data[id].tid, id);
  self->sought = UI_THREAD;
  stal_builder_find_calls (self->builder, "Choreographer#doFrame ", note_call, self);
  self->sought = RENDER_THREAD;
  stal_builder_find_calls (self->builder, "DrawFrames ", note_call, self);
}

static StalFunctionId
intern_name (Joiner *self, const char *name)
{
  return stal_builder_intern_function (self->builder, stal_builder_add_name (self->builder, name),
                                       STAL_NONE, 0);
}

static StalStageId
intern_stage (Joiner *self, Stage stage)
{
  return stal_builder_intern_stage (self->builder, stages[stage].name, stages[stage].kind);
}

/* What was presented stays on screen until the next display frame is. */
static void
add_display (Joiner *self)
{
  g_auto (StalNumbers) times = { 0 };
  StalTrackId track =
      stal_builder_intern_track (self->builder, STAL_NONE, STAL_TRACK_EVENTS,
                                 stal_builder_add_own_name (self->builder, N_ ("Display")));

  STAL_ARRAY_FOREACH (span, &self->timeline->spans)
    if (span->has_end && span->kind == ACTUAL_DISPLAY)
      stal_array_push (&times, span->range.end);
  stal_sort_numbers (&times, NULL);
  stal_builder_set_track_rank (self->builder, track, STAL_RANK_FRAME_DISPLAY);
  self->display = times.len > 1 ? stal_builder_intern_display (self->builder, track) : STAL_NONE;
  for (gsize i = 1; i < times.len; i++)
    stal_builder_add_frame_part (self->builder, track,
                                 &(StalSlice){ times.data[i - 1], times.data[i],
                                               intern_name (self, stages[ON_SCREEN].name) },
                                 (StalFramePart){ .frame = STAL_NONE,
                                                  .process = STAL_NONE,
                                                  .stage = intern_stage (self, ON_SCREEN) });
}

static const char *
get_layer_name (const Joiner *self, const Span *span)
{
  const char *name = stal_string_pool_get (stal_builder_peek (self->builder)->strings, span->layer);

  return g_str_has_prefix (name, "TX - ") ? name + strlen ("TX - ") : name;
}

/* An activity's layer is named "package/class#number". NULL for any other. */
static char *
dup_package (const char *layer)
{
  gsize length = strspn (layer, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._");

  return length > 0 && layer[length] == '/' ? g_strndup (layer, length) : NULL;
}

/* A trace need not have a process tree. */
static void
name_processes (Joiner *self)
{
  STAL_ARRAY_FOREACH (span, &self->timeline->spans)
    {
      if (span->kind != ACTUAL_SURFACE || !span->is_buffer)
        continue;
      StalProcessId process = stal_builder_intern_process (self->builder, span->pid);
      if (*stal_builder_peek (self->builder)->processes.data[process].name)
        continue;
      g_autofree char *package = dup_package (get_layer_name (self, span));
      if (package)
        stal_builder_set_process_name (self->builder, process,
                                       stal_builder_add_name (self->builder, package));
    }
}

static StalTrackId
get_track (Joiner *self, StalProcessId process)
{
  StalTrackId track = stal_int_map_get (&self->tracks, process);

  if (track != STAL_NONE)
    return track;
  const StalProcess *owner = &stal_builder_peek (self->builder)->processes.data[process];
  g_autofree char *name =
      g_strdup_printf ("%s (%" G_GINT64_FORMAT ")", *owner->name ? owner->name : "pid", owner->pid);
  track = stal_builder_intern_track (self->builder, STAL_NONE, STAL_TRACK_EVENTS,
                                     stal_builder_add_name (self->builder, name));
  stal_builder_set_track_detail (self->builder, track,
                                 stal_builder_mark_own (self->builder, N_ ("Frames")));
  stal_builder_set_track_rank (self->builder, track, STAL_RANK_FRAME_CPU);
  stal_int_map_set (&self->tracks, process, track);
  return track;
}

/* A frame's stages follow each other with no gap, so they add up to its latency. */
typedef struct
{
  Joiner *joiner;
  StalTrackId track;
  StalFrameId frame;
  gint64 time;
} Cursor;

static void
advance (Cursor *cursor, Stage stage, gint64 end, StalThreadId thread)
{
  Joiner *self = cursor->joiner;

  if (end <= cursor->time)
    return;
  stal_builder_add_frame_part (self->builder, cursor->track,
                               &(StalSlice){ cursor->time, end,
                                             intern_name (self, stages[stage].name),
                                             .has_depth = TRUE, .depth = 1 },
                               (StalFramePart){ .frame = cursor->frame,
                                                .stage = intern_stage (self, stage),
                                                .has_thread = thread != STAL_NONE,
                                                .thread = thread });
  cursor->time = end;
}

static void
add_app_stages (Cursor *cursor, const Span *span, StalProcessId process)
{
  const Joiner *self = cursor->joiner;
  const Call *ui = find_call (self, UI_THREAD, process, span->token);
  const Call *render = find_call (self, RENDER_THREAD, process, span->token);
  gint64 end = span->range.end;
  /* Where no slice says which thread drew, it is taken to be the main one, as in most apps. */
  StalThreadId thread = ui ? ui->thread
                        : span->is_buffer && stal_int_map_get (&self->traced, process) == STAL_NONE
                            ? stal_int_map_get (&self->main_threads, span->pid)
                            : STAL_NONE;

  advance (cursor, START_DELAY, span->range.start, thread);
  if (ui)
    advance (cursor, UI_THREAD, MIN (render ? render->range.start : ui->range.end, end), thread);
  if (render)
    advance (cursor, RENDER_THREAD, MIN (render->range.end, end), render->thread);
  /* A surface frame ends when its buffer is queued and the GPU has filled it. */
  advance (cursor, render ? GPU_WAIT : APP_WORK, end, ui || render ? STAL_NONE : thread);
}

static void
judge (StalFrame *frame, const Span *span)
{
  gboolean is_dropped = span->present == PRESENT_DROPPED;

  frame->outcome_is_recorded = TRUE;
  if (!is_dropped && (span->jank == JANK_NONE || span->present == PRESENT_ON_TIME))
    frame->outcome = STAL_FRAME_ON_TIME;
  else if (!is_dropped && (span->jank == 0 || span->present == PRESENT_EARLY))
    frame->outcome = STAL_FRAME_SHOWN;
  else
    {
      frame->outcome = is_dropped ? STAL_FRAME_DROPPED : STAL_FRAME_LATE;
      frame->reason = is_dropped ? STAL_MISS_REPLACED : STAL_MISS_UNKNOWN;
      for (gsize i = G_N_ELEMENTS (janks); i-- > 0;)
        if (span->jank & janks[i].bits && (!is_dropped || janks[i].reason == STAL_MISS_APP))
          frame->reason = janks[i].reason;
    }
}

static void
add_frame (Joiner *self, const Span *span)
{
  const Span *expected =
      find_span (self, &self->expected, stal_hash_mix (span->layer, span->token));
  const Span *composed = span->present == PRESENT_DROPPED
                             ? NULL
                             : find_span (self, &self->composed, span->display_token);
  StalProcessId process = stal_builder_intern_process (self->builder, span->pid);
  const char *layer = get_layer_name (self, span);
  g_autofree char *package = dup_package (layer);
  Cursor cursor = { self, get_track (self, process),
                    stal_builder_intern_frame (self->builder, process,
                                               stal_pair (span->is_buffer, span->layer),
                                               span->token),
                    MIN (span->range.start, expected ? expected->range.start : G_MAXINT64) };
  StalFrame *frame = stal_builder_edit_frame (self->builder, cursor.frame);
  gboolean is_repeat = frame->outcome_is_recorded;

  stal_builder_add_frame_part (
      self->builder, cursor.track,
      &(StalSlice){ cursor.time, MAX (span->range.end, composed ? composed->range.end : G_MININT64),
                    intern_name (self, layer), .has_depth = TRUE },
      (StalFramePart){ .frame = cursor.frame, .stage = STAL_NONE });
  /* A layer can be drawn twice under one token. The stages are those of the first time. */
  if (!stal_frame_is_missed (frame))
    judge (frame, span);
  if (is_repeat)
    return;
  frame->is_of_host = !span->is_buffer || !package || strstr (layer, "Launcher");
  frame->ready_ns = span->range.end - cursor.time;
  frame->deadline_ns = expected ? expected->range.end - cursor.time : 0;
  add_app_stages (&cursor, span, process);
  if (!composed)
    return;
  advance (&cursor, QUEUE, composed->range.start, STAL_NONE);
  advance (&cursor, COMPOSITION, composed->range.end,
           stal_int_map_get (&self->main_threads, composed->pid));
  stal_builder_show_frame (self->builder, cursor.frame, self->display, composed->range.end);
}

void
stal_perfetto_finish_frame_timeline (StalPerfettoReader *reader)
{
  g_autofree Timeline *timeline = g_steal_pointer (&reader->android_frames);
  Joiner self = { reader->import->builder, timeline };

  if (!timeline)
    return;
  index_sources (&self);
  name_processes (&self);
  add_display (&self);
  STAL_ARRAY_FOREACH (span, &timeline->spans)
    if (span->kind == ACTUAL_SURFACE && span->has_end)
      add_frame (&self, span);
    else if (span->kind == ACTUAL_SURFACE)
      stal_diagnostics_count_harmless (reader->import->diagnostics,
                                       _ ("Frames whose end was not recorded were left out"),
                                       STAL_PLACE_NONE, 0);
  stal_int_map_clear (&self.expected);
  stal_int_map_clear (&self.composed);
  stal_array_clear (&self.calls);
  stal_int_map_clear (&self.calls_by_key);
  stal_int_map_clear (&self.traced);
  stal_int_map_clear (&self.main_threads);
  stal_int_map_clear (&self.tracks);
  stal_array_clear (&timeline->spans);
  stal_int_map_clear (&timeline->open);
}
