#include "import/instruments/metal/joins.h"

#include "base/sort.h"
#include "import/instruments/tables/model-ids.h"

/* What happened to each of several keys and when, for joins that go by time. */

void
stal_metal_log_add (StalMetalLog *self, gint64 key, gint64 time, guint32 value)
{
  stal_array_push (&self->keys, key);
  stal_array_push (&self->times, time);
  stal_array_push (&self->values, value);
}

static void
sort_by (StalMetalLog *self, const StalNumbers *column)
{
  g_autofree guint32 *order = stal_sort_order (column->data, column->len, NULL);

  stal_permute (self->keys.data, sizeof (gint64), order, column->len);
  stal_permute (self->times.data, sizeof (gint64), order, column->len);
  stal_permute (self->values.data, sizeof (guint32), order, column->len);
}

void
stal_metal_log_sort (StalMetalLog *self)
{
  sort_by (self, &self->times);
  sort_by (self, &self->keys);
}

/* The number of entries before those of @key at @time, or with @inclusive up to their end. */
static gsize
count_before (const StalMetalLog *self, gint64 key, gint64 time, gboolean inclusive)
{
  const gint64 *keys = self->keys.data, *times = self->times.data;

  return STAL_LOWER_BOUND (i, 0, self->keys.len,
                           keys[i] != key ? keys[i] < key
                                          : times[i] < time || (inclusive && times[i] == time));
}

static guint32
get_value (const StalMetalLog *self, gsize index, gint64 key)
{
  return index < self->keys.len && self->keys.data[index] == key ? self->values.data[index]
                                                                 : STAL_NONE;
}

guint32
stal_metal_log_find_latest (const StalMetalLog *self, gint64 key, gint64 time)
{
  gsize end = count_before (self, key, time, TRUE);

  return end > 0 ? get_value (self, end - 1, key) : STAL_NONE;
}

guint32
stal_metal_log_find_next (const StalMetalLog *self, gint64 key, gint64 time)
{
  return get_value (self, count_before (self, key, time, FALSE), key);
}

guint32
stal_metal_log_find_only (const StalMetalLog *self, gint64 key, gint64 time)
{
  gsize first = count_before (self, key, time, FALSE);

  return count_before (self, key, time, TRUE) == first + 1 ? get_value (self, first, key)
                                                           : STAL_NONE;
}

void
stal_metal_log_clear (StalMetalLog *self)
{
  stal_array_clear (&self->keys);
  stal_array_clear (&self->times);
  stal_array_clear (&self->values);
}

/* The numbers, processes and labels in the cells of Metal's tables. */

/* A number with so many digits at the end of a label is an id and no count. */
#define SHORTEST_ID 7

gint64
stal_metal_get_number (const StalRow *row, const char *mnemonic)
{
  gint64 number = STAL_METAL_UNKNOWN;

  stal_row_get_number (row, mnemonic, &number);
  return number;
}

StalProcessId
stal_metal_get_process (const StalRow *row)
{
  StalValues *values = &row->recording->values;
  StalValueId process = stal_row_get_cell (row, "process");

  if (process == STAL_NONE)
    process = stal_values_find_child (values, stal_row_get_cell (row, "thread"), STAL_TYPE_PROCESS);
  return process == STAL_NONE ? STAL_NONE : stal_values_get_process (values, process);
}

/* A value's text without the spaces around it. It lasts until the scratch text is next used. */
static char *
peek_text (StalMetal *self, StalValueId value)
{
  stal_values_append_text (self->values, value, g_string_truncate (self->text, 0));
  return g_strstrip (self->text->str);
}

gint64
stal_metal_get_number_after (StalMetal *self, const StalValueId *pieces, const char *word)
{
  gint64 number = STAL_METAL_UNKNOWN;

  if (stal_values_get_type (self->values, pieces[0]) ==
          stal_values_intern_type (self->values, "narrative-text", -1) &&
      g_str_has_suffix (peek_text (self, pieces[0]), word))
    stal_values_get_number (self->values, pieces[1], &number);
  return number;
}

/* An object without a label is called after its id, which would make a name for every row. */
static void
cut_id (char *name)
{
  char *space = strrchr (name, ' ');

  if (!space)
    return;

  gboolean is_hex = g_str_has_prefix (space, " 0x");
  const char *digits = space + (is_hex ? 3 : 1);
  gsize n_digits = strspn (digits, is_hex ? "0123456789abcdef" : "0123456789");
  if (digits[n_digits] == '\0' && n_digits >= (is_hex ? 1 : SHORTEST_ID))
    *space = '\0';
}

StalFunctionId
stal_metal_get_name (StalMetal *self, const StalRow *row, const char *mnemonic,
                     const char *fallback)
{
  StalValueId label = stal_row_get_cell (row, mnemonic);
  StalValueId object = stal_values_find_child (
      self->values, label, stal_values_intern_type (self->values, "metal-object-label", -1));
  gsize n_pieces;
  const StalValueId *pieces = stal_values_get_children (self->values, label, &n_pieces);

  if (object == STAL_NONE)
    object = n_pieces > 0 ? pieces[0] : label;

  char *name = peek_text (self, object);
  cut_id (name);
  return stal_metal_intern_name (self, *name ? name : fallback);
}

/* Command buffers, through which rows without a frame number find their frame. */

guint32
stal_metal_find_buffer (const StalMetal *self, gint64 id)
{
  return stal_int_map_get (&self->buffers_by_id, id);
}

StalFrameId
stal_metal_get_buffer_frame (const StalMetal *self, guint32 buffer, StalProcessId process)
{
  if (buffer == STAL_NONE ||
      (process != STAL_NONE && process != self->buffers.data[buffer].process))
    return STAL_NONE;
  return self->buffers.data[buffer].frame;
}

/* The application's intervals have no column for the frame number, but mention it in their label.
 */
static gint64
get_frame_number (StalMetal *self, const StalRow *row)
{
  gint64 number = stal_metal_get_number (row, "frame-number");
  gsize n_pieces = 0;
  const StalValueId *pieces = NULL;

  if (number == STAL_METAL_UNKNOWN)
    pieces =
        stal_values_get_children (self->values, stal_row_get_cell (row, "event-label"), &n_pieces);
  for (gsize i = 0; number == STAL_METAL_UNKNOWN && i + 1 < n_pieces; i++)
    number = stal_metal_get_number_after (self, pieces + i, "Frame");
  return number == G_MAXUINT32 ? STAL_METAL_UNKNOWN : number;
}

StalFramePart
stal_metal_get_part (StalMetal *self, const StalRow *row, StalStageId stage)
{
  guint32 buffer = stal_metal_find_buffer (self, stal_metal_get_number (row, "cmdbuffer-id"));
  gint64 number = get_frame_number (self, row);
  StalFramePart part = { .process = stal_metal_get_process (row), .stage = stage };

  if (part.process == STAL_NONE && buffer != STAL_NONE)
    part.process = self->buffers.data[buffer].process;
  part.frame = number != STAL_METAL_UNKNOWN && part.process != STAL_NONE
                   ? stal_builder_intern_frame (self->builder, part.process, 0, number)
                   : stal_metal_get_buffer_frame (self, buffer, part.process);
  return part;
}

/* Notes the process and frame of the row's buffer. NULL if it names none. */
static StalMetalBuffer *
note_buffer (StalMetal *self, const StalRow *row)
{
  gint64 id = stal_metal_get_number (row, "cmdbuffer-id");

  if (id <= 0)
    return NULL;
  if (stal_metal_find_buffer (self, id) == STAL_NONE)
    {
      stal_int_map_set (&self->buffers_by_id, id, self->buffers.len);
      stal_array_push (&self->buffers, (StalMetalBuffer){ STAL_NONE, STAL_NONE, STAL_METAL_UNKNOWN,
                                                          STAL_METAL_UNKNOWN, STAL_METAL_UNKNOWN });
    }

  StalMetalBuffer *buffer = &self->buffers.data[stal_metal_find_buffer (self, id)];
  if (buffer->frame == STAL_NONE)
    {
      StalFramePart part = stal_metal_get_part (self, row, STAL_NONE);
      buffer->process = part.process;
      buffer->frame = part.frame;
    }
  return buffer;
}

/* Unreadable times are reported when the rows become slices. */
static gint64
get_end (const StalRow *row)
{
  gint64 start = stal_metal_get_number (row, "start");
  gint64 duration = stal_metal_get_number (row, "duration");

  return start < 0 || duration < 0 || duration > G_MAXINT64 - start ? STAL_METAL_UNKNOWN
                                                                    : start + duration;
}

static void
note_commit (StalMetalBuffer *buffer, gint64 time)
{
  if (buffer && buffer->committed == STAL_METAL_UNKNOWN && time > 0)
    buffer->committed = time;
}

static void
read_assignment (const StalRow *row, gpointer data)
{
  note_commit (note_buffer (data, row), stal_metal_get_number (row, "commit-time"));
}

static void
read_execution (const StalRow *row, gpointer data)
{
  StalMetalBuffer *buffer = note_buffer (data, row);
  gint64 latency = stal_metal_get_number (row, "start-latency");
  gint64 end = get_end (row);

  if (latency != STAL_METAL_UNKNOWN)
    note_commit (buffer, stal_metal_get_number (row, "start") - latency);
  if (buffer)
    buffer->executed = MAX (buffer->executed, end);
}

static void
read_submission (const StalRow *row, gpointer data)
{
  note_commit (note_buffer (data, row), get_end (row));
}

static void
read_encoding (const StalRow *row, gpointer data)
{
  StalMetalBuffer *buffer = note_buffer (data, row);
  gint64 end = get_end (row);

  if (buffer)
    buffer->encoded = MAX (buffer->encoded, end);
}

gboolean
stal_metal_read_buffers (StalMetal *self, GError **error)
{
  /* The tables that know the time of the commit best come first. */
  static const struct
  {
    const char *schema;
    StalRowFunc read;
  } tables[] = {
    { "metal-command-buffer-frame-assignment", read_assignment },
    { "metal-gpu-intervals", read_execution },
    { "metal-application-command-buffer-submissions", read_submission },
    { "metal-application-encoders-list", read_encoding },
    { "metal-application-intervals", read_encoding },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (tables); i++)
    if (!stal_instruments_visit_rows (self->recording, tables[i].schema, tables[i].read, self,
                                      error))
      return FALSE;
  for (guint32 i = 0; i < self->buffers.len; i++)
    {
      StalMetalBuffer *buffer = &self->buffers.data[i];
      note_commit (buffer, buffer->encoded);
      if (buffer->committed != STAL_METAL_UNKNOWN && buffer->process != STAL_NONE)
        stal_metal_log_add (&self->commits, buffer->process, buffer->committed, i);
    }
  stal_metal_log_sort (&self->commits);
  return TRUE;
}

StalFunctionId
stal_metal_intern_name (StalMetal *self, const char *name)
{
  return stal_instruments_intern_event_name (self->recording,
                                             stal_builder_add_name (self->builder, name));
}

StalTrackId
stal_metal_intern_top_track (StalMetal *self, StalTrackKind kind, const char *name, gint64 rank)
{
  StalTrackId track = stal_instruments_intern_track (self->recording, STAL_NONE, kind, name);

  stal_builder_set_track_rank (self->builder, track, rank);
  return track;
}

void
stal_metal_add_part (StalMetal *self, StalTrackId track, const StalSlice *slice, StalFramePart part)
{
  if (part.frame == STAL_NONE && part.stage != STAL_NONE)
    {
      stal_array_push (&self->strays, (StalMetalStray){ track, *slice, part });
      return;
    }
  if (part.frame != STAL_NONE)
    {
      stal_array_resize (&self->frame_has_part,
                         MAX (self->frame_has_part.len, (gsize) part.frame + 1));
      self->frame_has_part.data[part.frame] = TRUE;
    }
  stal_builder_add_frame_part (self->builder, track, slice, part);
}
