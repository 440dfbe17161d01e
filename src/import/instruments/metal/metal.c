/* Metal System Trace: frames from the CPU to a display, from whichever of its tables there are. */
#include "base/i18n.h"
#include "import/instruments/consumers/consumers.h"
#include "import/instruments/metal/display.h"
#include "import/instruments/metal/joins.h"

/* What applications do on the CPU: encoding, command buffers, waits and requests to present. */

#define ENCODING "Encoding"
#define COMMAND_BUFFER "Command Buffer"
#define DRAWABLE_WAIT "Wait for Next Drawable"

typedef struct
{
  StalMetal *metal;
  StalIntMap tracks; /* by process */
  gboolean has_encoder_list;
  gboolean has_submissions;
  gboolean has_encoders; /* from any table */
} AppReader;

static StalTrackId
get_app_track (AppReader *self, StalProcessId id)
{
  StalMetal *metal = self->metal;
  StalTrackId track = stal_int_map_get (&self->tracks, id);

  if (track != STAL_NONE)
    return track;

  const StalProcess *process =
      id == STAL_NONE ? NULL : &stal_builder_peek (metal->builder)->processes.data[id];
  const char *name = stal_builder_mark_own (metal->builder, N_ ("Unattributed"));
  if (process && process->pid != STAL_NO_NUMBER)
    {
      g_string_printf (metal->text, "%s (%" G_GINT64_FORMAT ")", process->name, process->pid);
      name = g_strchug (metal->text->str);
    }
  track = stal_metal_intern_top_track (metal, STAL_TRACK_EVENTS, name, STAL_RANK_FRAME_CPU);
  stal_builder_set_track_detail (metal->builder, track,
                                 stal_builder_mark_own (metal->builder, N_ ("Metal on the CPU")));
  stal_int_map_set (&self->tracks, id, track);
  return track;
}

static void
add_app_row (AppReader *self, const StalRow *row, StalFunctionId name, StalStageId stage)
{
  StalMetal *metal = self->metal;
  StalSlice slice;

  if (!stal_row_read_slice (row, &slice))
    return;

  StalFramePart part = stal_metal_get_part (metal, row, stage);
  /* The drawable is for the frame that is committed next. */
  if (part.frame == STAL_NONE && !slice.unfinished &&
      g_str_equal (stal_row_peek_text (row, "event-type"), DRAWABLE_WAIT))
    part.frame = stal_metal_get_buffer_frame (
        metal, stal_metal_log_find_next (&metal->commits, part.process, slice.end), part.process);
  slice.function = name;
  stal_metal_add_part (metal, get_app_track (self, part.process), &slice, part);
}

static void
add_encoder (AppReader *self, const StalRow *row, const char *label)
{
  StalMetal *metal = self->metal;
  StalFunctionId name = stal_metal_get_name (metal, row, label, ENCODING);
  gint64 id = stal_metal_get_number (row, "encoder-id");

  if (id > 0)
    stal_int_map_set (&metal->encoder_names, id, name);
  self->has_encoders = TRUE;
  add_app_row (self, row, name,
               stal_builder_intern_stage (metal->builder, ENCODING, STAL_STAGE_CPU));
}

/* A command buffer lasts from creation to commit, around its encoders, so it is a stage only if
 * there are none. */
static void
add_buffer (AppReader *self, const StalRow *row)
{
  add_app_row (self, row, stal_metal_get_name (self->metal, row, "event-label", COMMAND_BUFFER),
               self->has_encoders ? STAL_NONE
                                  : stal_builder_intern_stage (self->metal->builder, COMMAND_BUFFER,
                                                               STAL_STAGE_CPU));
}

static void
read_listed_encoder (const StalRow *row, gpointer data)
{
  AppReader *self = data;

  self->has_encoder_list = TRUE;
  add_encoder (self, row, "encoder-label");
}

static void
read_submission (const StalRow *row, gpointer data)
{
  AppReader *self = data;

  self->has_submissions = TRUE;
  add_buffer (self, row);
}

/* The intervals of the type "Encoding" repeat the two tables above. */
static void
read_encoder_interval (const StalRow *row, gpointer data)
{
  AppReader *self = data;

  if (!self->has_encoder_list && g_str_equal (stal_row_peek_text (row, "event-type"), ENCODING) &&
      stal_metal_get_number (row, "encoder-id") > 0)
    add_encoder (self, row, "event-label");
}

static void
read_other_interval (const StalRow *row, gpointer data)
{
  AppReader *self = data;
  StalMetal *metal = self->metal;
  const char *type = stal_row_peek_text (row, "event-type");

  if (g_str_equal (type, DRAWABLE_WAIT))
    add_app_row (self, row, stal_metal_intern_name (metal, type),
                 stal_builder_intern_stage (metal->builder, type, STAL_STAGE_WAIT));
  else if (!g_str_equal (type, ENCODING))
    add_app_row (self, row, stal_metal_get_name (metal, row, "event-label", type), STAL_NONE);
  else if (!self->has_submissions && stal_metal_get_number (row, "encoder-id") <= 0)
    add_buffer (self, row);
}

static void
read_present (const StalRow *row, gpointer data)
{
  AppReader *self = data;
  StalMetal *metal = self->metal;
  gint64 drawable = stal_metal_get_number (row, "surface-id");
  StalSlice slice;

  if (!stal_row_read_slice (row, &slice))
    return;

  StalFramePart part = stal_metal_get_part (metal, row, STAL_NONE);
  stal_builder_add_instant (
      metal->builder, get_app_track (self, part.process), slice.start,
      stal_metal_intern_name (metal,
                              stal_builder_mark_own (metal->builder, N_ ("Present Request"))),
      slice.arguments);
  if (drawable != STAL_METAL_UNKNOWN)
    stal_metal_log_add (&metal->presents, drawable, slice.start, part.frame);
}

static gboolean
metal_read_app (StalMetal *self, GError **error)
{
  StalInstruments *recording = self->recording;
  AppReader reader = { .metal = self };
  gboolean going =
      stal_instruments_visit_rows (recording, "metal-application-encoders-list",
                                   read_listed_encoder, &reader, error) &&
      stal_instruments_visit_rows (recording, "metal-application-intervals", read_encoder_interval,
                                   &reader, error) &&
      stal_instruments_visit_rows (recording, "metal-application-command-buffer-submissions",
                                   read_submission, &reader, error) &&
      stal_instruments_visit_rows (recording, "metal-application-intervals", read_other_interval,
                                   &reader, error) &&
      stal_instruments_visit_rows (recording, "ca-client-present-request", read_present, &reader,
                                   error);

  stal_metal_log_sort (&self->presents);
  stal_int_map_clear (&reader.tracks);
  return going;
}

/* The driver's work, whose rows name neither a frame nor a command buffer. */

#define PROCESSING "Driver Processing"

typedef struct
{
  gint64 end;
  StalFrameId frame;
} Processing;

typedef struct
{
  StalMetal *metal;
  StalIntMap buffers_by_block;
  STAL_ARRAY (Processing) outer; /* the rows that are no encoders */
  StalMetalLog outer_by_thread;
} DriverReader;

static void
read_link (const StalRow *row, gpointer data)
{
  DriverReader *self = data;
  gint64 block = stal_metal_get_number (row, "block-id");
  guint32 buffer = stal_metal_find_buffer (self->metal, stal_metal_get_number (row, "root-id"));

  /* One past the last stands for a buffer of which nothing is known. */
  if (block != STAL_METAL_UNKNOWN)
    stal_int_map_set (&self->buffers_by_block, block, MIN (buffer, self->metal->buffers.len));
}

static StalFrameId
find_frame (DriverReader *self, const StalRow *row, gint64 start, const Processing *around)
{
  StalMetal *metal = self->metal;
  StalProcessId process = stal_metal_get_process (row);
  guint32 buffer =
      stal_int_map_get (&self->buffers_by_block, stal_metal_get_number (row, "connection-UUID"));

  if (buffer != STAL_NONE)
    return buffer < metal->buffers.len ? stal_metal_get_buffer_frame (metal, buffer, process)
                                       : STAL_NONE;
  if (around)
    return around->frame;
  buffer = stal_metal_log_find_latest (&metal->commits, process, start);
  if (buffer == STAL_NONE)
    return STAL_NONE;

  /* The driver has no more to do for a buffer that the GPU has finished. */
  const StalMetalBuffer *latest = &metal->buffers.data[buffer];
  return latest->executed == STAL_METAL_UNKNOWN || start <= latest->executed ? latest->frame
                                                                             : STAL_NONE;
}

/* The tid, or else a negative number for the process. */
static gint64
get_thread_key (const StalRow *row)
{
  const StalValues *values = &row->recording->values;
  gint64 key = -1 - (gint64) stal_metal_get_process (row);

  stal_values_get_number (
      values, stal_values_find_child (values, stal_row_get_cell (row, "thread"), STAL_TYPE_TID),
      &key);
  return key;
}

static gboolean
is_encoder (const StalRow *row)
{
  return g_str_equal (stal_row_peek_text (row, "event-type"), "Command Encoder");
}

/* The driver does no work while it waits for an event. */
static gboolean
is_wait (const StalRow *row)
{
  return g_str_equal (stal_row_peek_text (row, "gpu-driver-name"), "MTLEvent");
}

static StalFrameId
add_driver_row (DriverReader *self, const StalRow *row, StalSlice *slice, const Processing *around)
{
  StalMetal *metal = self->metal;
  const char *name = stal_row_peek_text (row, "gpu-driver-name");
  StalFramePart part = { .frame = find_frame (self, row, slice->start, around),
                         .process = stal_metal_get_process (row),
                         .stage = STAL_NONE };

  if (!*name)
    name = PROCESSING;
  if (!around)
    part.stage = stal_builder_intern_stage (metal->builder, name,
                                            is_wait (row) ? STAL_STAGE_WAIT : STAL_STAGE_DRIVER);
  slice->function = stal_metal_get_name (metal, row, "event-label", name);
  stal_metal_add_part (
      metal, stal_metal_intern_top_track (metal, STAL_TRACK_EVENTS, name, STAL_RANK_FRAME_DRIVER),
      slice, part);
  return part.frame;
}

static void
read_outer (const StalRow *row, gpointer data)
{
  DriverReader *self = data;
  StalSlice slice;

  if (is_encoder (row) || !stal_row_read_slice (row, &slice))
    return;

  StalFrameId frame = add_driver_row (self, row, &slice, NULL);
  if (is_wait (row))
    return;
  stal_metal_log_add (&self->outer_by_thread, get_thread_key (row), slice.start, self->outer.len);
  stal_array_push (&self->outer, (Processing){ slice.unfinished ? G_MAXINT64 : slice.end, frame });
}

static void
read_encoder (const StalRow *row, gpointer data)
{
  DriverReader *self = data;
  StalSlice slice;

  if (!is_encoder (row) || !stal_row_read_slice (row, &slice))
    return;

  guint32 latest =
      stal_metal_log_find_latest (&self->outer_by_thread, get_thread_key (row), slice.start);
  gboolean is_inside = latest != STAL_NONE && slice.end <= self->outer.data[latest].end;
  add_driver_row (self, row, &slice, is_inside ? &self->outer.data[latest] : NULL);
}

static gboolean
metal_read_driver (StalMetal *self, GError **error)
{
  StalInstruments *recording = self->recording;
  DriverReader reader = { .metal = self };
  gboolean going =
      stal_instruments_visit_rows (recording, "metal-visual-highlight-chain-driver", read_link,
                                   &reader, error) &&
      stal_instruments_visit_rows (recording, "metal-driver-intervals", read_outer, &reader, error);

  stal_metal_log_sort (&reader.outer_by_thread);
  going = going && stal_instruments_visit_rows (recording, "metal-driver-intervals", read_encoder,
                                                &reader, error);
  stal_int_map_clear (&reader.buffers_by_block);
  stal_array_clear (&reader.outer);
  stal_metal_log_clear (&reader.outer_by_thread);
  return going;
}

/* The work of each GPU, channel by channel. */

typedef struct
{
  StalMetal *metal;
  StalIntMap tracks; /* by the names of chip and channel */
} GpuReader;

static StalTrackId
get_gpu_track (GpuReader *self, const StalRow *row, const char *channel)
{
  StalMetal *metal = self->metal;
  guint64 key = stal_pair (stal_row_get_text (row, "gpu"), stal_row_get_text (row, "channel-name"));
  StalTrackId track = stal_int_map_get (&self->tracks, key);

  if (track != STAL_NONE)
    return track;

  const char *chip = stal_row_peek_text (row, "gpu");
  StalTrackId group = stal_metal_intern_top_track (
      metal, STAL_TRACK_GROUP, *chip ? chip : stal_builder_mark_own (metal->builder, N_ ("GPU")),
      STAL_RANK_FRAME_GPU);
  if (*chip)
    stal_builder_set_track_detail (metal->builder, group,
                                   stal_builder_mark_own (metal->builder, N_ ("GPU")));
  track = stal_instruments_intern_track (metal->recording, group, STAL_TRACK_EVENTS, channel);
  if (g_str_equal (channel, "Vertex"))
    stal_builder_set_track_rank (metal->builder, track, -2);
  else if (g_str_equal (channel, "Fragment"))
    stal_builder_set_track_rank (metal->builder, track, -1);
  stal_int_map_set (&self->tracks, key, track);
  return track;
}

static void
read_interval (const StalRow *row, gpointer data)
{
  GpuReader *self = data;
  StalMetal *metal = self->metal;
  const char *channel = stal_row_peek_text (row, "channel-name");
  StalSlice slice;

  if (!stal_row_read_slice (row, &slice))
    return;
  if (!*channel)
    channel = "GPU";

  StalFramePart part = stal_metal_get_part (
      metal, row, stal_builder_intern_stage (metal->builder, channel, STAL_STAGE_GPU));
  const char *owner = part.process == STAL_NONE
                          ? ""
                          : stal_builder_peek (metal->builder)->processes.data[part.process].name;
  /* The encoder's own label is shorter than the row's, which begins with the command buffer's. */
  slice.function =
      stal_int_map_get (&metal->encoder_names, stal_metal_get_number (row, "encoder-id"));
  if (slice.function == STAL_NONE)
    slice.function = stal_metal_get_name (metal, row, "event-label", *owner ? owner : channel);
  stal_metal_add_part (metal, get_gpu_track (self, row, channel), &slice, part);
}

static gboolean
metal_read_gpu (StalMetal *self, GError **error)
{
  GpuReader reader = { .metal = self };
  gboolean going = stal_instruments_visit_rows (self->recording, "metal-gpu-intervals",
                                                read_interval, &reader, error);

  stal_int_map_clear (&reader.tracks);
  return going;
}

static const char *const schemas[] = {
  "ca-client-present-request",
  "display-surface-swap",
  "display-vsyncs-interval",
  "displayed-surfaces-interval",
  "hitches",
  "hitches-frame-lifetimes",
  "hitches-framewait",
  "hitches-gpu",
  "hitches-renders",
  "hitches-updates",
  "metal-application-command-buffer-submissions",
  "metal-application-encoders-list",
  "metal-application-intervals",
  "metal-command-buffer-frame-assignment",
  "metal-driver-intervals",
  "metal-gpu-intervals",
  "metal-visual-highlight-chain-driver",
  NULL,
};

/* Stages without a frame are added together, so that one warning counts those of all the tables. */
static void
add_strays (StalMetal *self)
{
  stal_diagnostics_set_file (self->recording->import->diagnostics, NULL);
  STAL_ARRAY_FOREACH (stray, &self->strays)
    stal_builder_add_frame_part (self->builder, stray->track, &stray->slice, stray->part);
}

static gboolean
consume (StalInstruments *recording, GError **error)
{
  g_autoptr (GString) text = g_string_new (NULL);
  StalMetal self = { .recording = recording,
                     .builder = recording->import->builder,
                     .values = &recording->values,
                     .text = text };
  gboolean going = stal_metal_read_buffers (&self, error) && metal_read_app (&self, error) &&
                   metal_read_driver (&self, error) && metal_read_gpu (&self, error) &&
                   stal_metal_read_displays (&self, error);

  if (going)
    add_strays (&self);
  going = going && stal_metal_read_hitches (&self, error);
  stal_array_clear (&self.strays);

  stal_array_clear (&self.frame_has_part);
  stal_array_clear (&self.buffers);
  stal_int_map_clear (&self.buffers_by_id);
  stal_int_map_clear (&self.encoder_names);
  stal_metal_log_clear (&self.commits);
  stal_metal_log_clear (&self.presents);
  stal_metal_log_clear (&self.swaps);
  return going;
}

const StalConsumer stal_metal_consumer = { schemas, consume };
