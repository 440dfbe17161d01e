#include "import/instruments/metal/display.h"

#include "base/i18n.h"
#include "base/sort.h"
#include "import/instruments/tables/model-ids.h"

/* Which names of displays stand for the same panel: those whose refreshes have the same times. */

typedef struct
{
  StalStringId id;
  const char *text;
  StalNumbers times;
  guint32 panel; /* the name with the most times of those that stand for the same panel */
  guint32 title; /* in that name: the one that the track gets */
} Name;

typedef struct
{
  STAL_ARRAY (Name) names;
  StalIntMap names_by_id;
} PanelReader;

static void
read_time (const StalRow *row, gpointer data)
{
  PanelReader *self = data;
  StalStringId id = stal_row_get_text (row, "display-name");
  guint32 name = stal_int_map_get (&self->names_by_id, id);
  guint32 column = stal_instruments_find_time_column (row->recording, row->table);
  gint64 time;

  if (name == STAL_NONE)
    {
      name = self->names.len;
      stal_int_map_set (&self->names_by_id, id, name);
      stal_array_push (&self->names, (Name){ id, stal_row_peek_text (row, "display-name"),
                                             .panel = name, .title = name });
    }
  if (stal_values_get_number (&row->recording->values,
                              stal_stored_table_get_cell (row->table, row->index, column), &time))
    stal_array_push (&self->names.data[name].times, time);
}

/* The panel that has more than half of @times, or STAL_NONE. */
static guint32
find_majority (const StalIntMap *panels_by_time, const StalNumbers *times)
{
  guint32 leader = STAL_NONE;
  gssize lead = 0;
  gsize n_votes = 0;

  STAL_ARRAY_FOREACH (time, times)
    {
      guint32 panel = stal_int_map_get (panels_by_time, *time);
      if (lead == 0)
        leader = panel;
      lead += panel == leader ? 1 : -1;
    }
  STAL_ARRAY_FOREACH (time, times)
    n_votes += stal_int_map_get (panels_by_time, *time) == leader;
  return n_votes > times->len / 2 ? leader : STAL_NONE;
}

/* "Built-In Display" says more than "Display 1". */
static gboolean
is_telling (const Name *name)
{
  return *name->text && !g_str_has_prefix (name->text, "Display ");
}

static void
merge_names (PanelReader *self)
{
  Name *names = self->names.data;
  g_autofree gint64 *keys = g_new (gint64, self->names.len);
  g_auto (StalIntMap) panels_by_time = { 0 };

  for (gsize i = 0; i < self->names.len; i++)
    keys[i] = -(gint64) names[i].times.len;
  g_autofree guint32 *order = stal_sort_order (keys, self->names.len, NULL);
  for (gsize i = 0; i < self->names.len; i++)
    {
      Name *name = &names[order[i]];
      guint32 panel = find_majority (&panels_by_time, &name->times);
      if (panel != STAL_NONE)
        name->panel = panel;
      if (!is_telling (&names[names[name->panel].title]) && is_telling (name))
        names[name->panel].title = order[i];
      STAL_ARRAY_FOREACH (time, &name->times)
        stal_int_map_set (&panels_by_time, *time, name->panel);
    }
}

/* Fills @tracks with a panel's track for each text in the column "display-name". FALSE if stopped.
 */
static gboolean
metal_find_panels (StalMetal *self, StalIntMap *tracks, GError **error)
{
  PanelReader reader = { 0 };
  gboolean going = stal_instruments_visit_rows (self->recording, "displayed-surfaces-interval",
                                                read_time, &reader, error) &&
                   stal_instruments_visit_rows (self->recording, "display-vsyncs-interval",
                                                read_time, &reader, error) &&
                   stal_instruments_visit_rows (self->recording, "display-surface-swap", read_time,
                                                &reader, error);

  if (going)
    merge_names (&reader);
  STAL_ARRAY_FOREACH (name, &reader.names)
    {
      const Name *title = &reader.names.data[reader.names.data[name->panel].title];
      StalTrackId track =
          stal_metal_intern_top_track (self, STAL_TRACK_EVENTS,
                                       *title->text ? title->text :
                                                    /* Translators: a noun: a screen. */
                                           stal_builder_mark_own (self->builder, N_ ("Display")),
                                       STAL_RANK_FRAME_DISPLAY);
      if (name != title && *name->text)
        stal_builder_set_track_detail (self->builder, track, name->text);
      stal_int_map_set (tracks, name->id, track);
      stal_array_clear (&name->times);
    }
  stal_array_clear (&reader.names);
  stal_int_map_clear (&reader.names_by_id);
  return going;
}

/* What each display showed, and its vsyncs. */

typedef struct
{
  StalMetal *metal;
  StalIntMap tracks;           /* by the display's name */
  StalIntMap names_by_surface; /* under which it was first listed */
  StalIds frames;              /* of the surface being read */
  StalMetalLog shown;          /* frames by their surface's start, with the track for a time */
  StalIntMap has_surfaces;     /* by track */
  StalIntMap swapped;          /* the tracks and times of the swaps so far */
} DisplayReader;

static StalTrackId
get_track (const DisplayReader *self, const StalRow *row)
{
  return stal_int_map_get (&self->tracks, stal_row_get_text (row, "display-name"));
}

static StalFunctionId
get_surface_name (StalMetal *metal, const StalRow *row)
{
  char name[32] = "Surface";
  gint64 id = stal_metal_get_number (row, "surface-id");

  if (id != STAL_METAL_UNKNOWN)
    g_snprintf (name, sizeof name, "Surface %" G_GINT64_FORMAT, id);
  return stal_metal_intern_name (metal, name);
}

static void
add_presented_frame (DisplayReader *self, gint64 drawable, gint64 time)
{
  StalFrameId frame = stal_metal_log_find_latest (&self->metal->presents, drawable, time);

  if (frame != STAL_NONE)
    stal_array_push (&self->frames, frame);
}

/* The label is "Surface 9", then any number of groups "(process:Frame 2:Surface 17)". Without a
 * group the surface may itself be an application's drawable. */
static void
find_frames (DisplayReader *self, const StalRow *row, gint64 time)
{
  StalMetal *metal = self->metal;
  StalProcessId process = STAL_NONE; /* of the group whose frame is still to be found */
  gsize n_pieces;
  const StalValueId *pieces =
      stal_values_get_children (metal->values, stal_row_get_cell (row, "event-label"), &n_pieces);

  self->frames.len = 0;
  for (gsize i = 0; i + 1 < n_pieces; i++)
    {
      if (stal_values_get_type (metal->values, pieces[i]) == STAL_TYPE_PROCESS)
        process = stal_values_get_process (metal->values, pieces[i]);
      if (process == STAL_NONE)
        continue;

      gint64 number = stal_metal_get_number_after (metal, pieces + i, "Frame");
      if (number == STAL_METAL_UNKNOWN)
        add_presented_frame (self, stal_metal_get_number_after (metal, pieces + i, "Surface"),
                             time);
      else
        {
          stal_array_push (&self->frames,
                           stal_builder_intern_frame (metal->builder, process, 0, number));
          process = STAL_NONE;
        }
    }
  if (self->frames.len == 0)
    add_presented_frame (self, stal_metal_get_number (row, "surface-id"), time);
}

static void
read_surface (const StalRow *row, gpointer data)
{
  DisplayReader *self = data;
  StalMetal *metal = self->metal;
  StalTrackId track = get_track (self, row);
  StalSlice slice;

  if (!stal_row_read_slice (row, &slice) ||
      !stal_claim_event (&self->names_by_surface,
                         stal_hash_mix (stal_hash_mix (track, slice.start),
                                        stal_metal_get_number (row, "surface-id")),
                         stal_row_get_text (row, "display-name")))
    return;

  StalDisplayId display = stal_builder_intern_display (metal->builder, track);
  find_frames (self, row, slice.start);
  slice.function = get_surface_name (metal, row);
  stal_int_map_set (&self->has_surfaces, track, TRUE);
  stal_metal_add_part (
      metal, track, &slice,
      (StalFramePart){
          .frame = self->frames.len > 0 ? self->frames.data[0] : STAL_NONE,
          .process = STAL_NONE,
          .stage = stal_builder_intern_stage (metal->builder, "Display", STAL_STAGE_DISPLAY) });
  STAL_ARRAY_FOREACH (frame, &self->frames)
    {
      /* A frame without a part would be dropped. */
      if (*frame >= metal->frame_has_part.len || !metal->frame_has_part.data[*frame])
        stal_metal_add_part (metal, track, &slice,
                             (StalFramePart){ .frame = *frame, .stage = STAL_NONE });
      stal_builder_show_frame (metal->builder, *frame, display, slice.start);
      stal_metal_log_add (&self->shown, slice.start, track, *frame);

      /* The builder measures the first frame's time on screen by its part. */
      StalFrame *shown = stal_builder_edit_frame (metal->builder, *frame);
      if (frame > self->frames.data && shown->displayed == slice.start && !slice.unfinished)
        shown->on_screen_ns = slice.end - slice.start;
      /* A row has one latency, and does not say which of several frames it is of. */
      if (self->frames.len == 1 && shown->displayed == slice.start)
        shown->latency_ns = MAX (stal_metal_get_number (row, "cpu-to-display-latency"), 0);
    }
}

static void
read_vsync (const StalRow *row, gpointer data)
{
  DisplayReader *self = data;
  StalBuilder *builder = self->metal->builder;
  const char *event = stal_row_peek_text (row, "event");
  StalTrackId track = get_track (self, row);
  StalSlice slice;

  if (!stal_row_read_slice (row, &slice))
    return;
  if (!*event || g_str_equal (event, "VSYNC"))
    stal_builder_add_vsync (builder, stal_builder_intern_display (builder, track), slice.start);
  else
    stal_builder_add_instant (builder, track, slice.start,
                              stal_metal_intern_name (self->metal, event), slice.arguments);
}

static void
read_swap (const StalRow *row, gpointer data)
{
  DisplayReader *self = data;
  StalMetal *metal = self->metal;
  const StalMetalLog *shown = &self->shown;
  StalTrackId track = get_track (self, row);
  gint64 id = stal_metal_get_number (row, "swap-id");
  StalSlice slice;

  if (!stal_row_read_slice (row, &slice))
    return;
  if (stal_int_map_get (&self->has_surfaces, track) == STAL_NONE)
    stal_builder_add_instant (metal->builder, track, slice.start, get_surface_name (metal, row),
                              slice.arguments);

  guint64 key = stal_hash_mix (track, slice.start);
  if (id == STAL_METAL_UNKNOWN || stal_int_map_get (&self->swapped, key) != STAL_NONE)
    return;
  stal_int_map_set (&self->swapped, key, TRUE);
  for (gsize i = stal_lower_bound (shown->keys.data, 0, shown->keys.len, slice.start);
       i < shown->keys.len && shown->keys.data[i] == slice.start; i++)
    {
      StalFrameId frame = shown->values.data[i];
      if (shown->times.data[i] != track)
        continue;
      stal_metal_log_add (&metal->swaps, id,
                          stal_builder_edit_frame (metal->builder, frame)->process, frame);
      stal_metal_log_add (&metal->swaps, id, STAL_NONE, frame);
    }
}

gboolean
stal_metal_read_displays (StalMetal *self, GError **error)
{
  StalInstruments *recording = self->recording;
  DisplayReader reader = { .metal = self };
  gboolean going = metal_find_panels (self, &reader.tracks, error) &&
                   stal_instruments_visit_rows (recording, "displayed-surfaces-interval",
                                                read_surface, &reader, error) &&
                   stal_instruments_visit_rows (recording, "display-vsyncs-interval", read_vsync,
                                                &reader, error);

  stal_metal_log_sort (&reader.shown);
  going = going && stal_instruments_visit_rows (recording, "display-surface-swap", read_swap,
                                                &reader, error);
  stal_metal_log_sort (&self->swaps);
  stal_int_map_clear (&reader.tracks);
  stal_int_map_clear (&reader.names_by_surface);
  stal_int_map_clear (&reader.has_surfaces);
  stal_int_map_clear (&reader.swapped);
  stal_array_clear (&reader.frames);
  stal_metal_log_clear (&reader.shown);
  return going;
}

/* Hitches, and the phases of the render loop that Instruments finds them in. */

enum
{
  RANK_HITCHES = STAL_RANK_FRAME_DISPLAY + 1,
  RANK_PHASES
};

static const struct
{
  const char *schema;
  const char *track;
  const char *slice;
} phases[] = {
  { "hitches-frame-lifetimes", N_ ("Frame Lifetimes"), N_ ("Frame Lifetime") },
  { "hitches-updates", N_ ("Updates"), N_ ("Update") },
  { "hitches-renders", N_ ("Renders"), N_ ("Render") },
  { "hitches-gpu", N_ ("GPU"), N_ ("GPU") },
  { "hitches-framewait", N_ ("Frame Waits"), N_ ("Frame Wait") },
};

typedef struct
{
  StalMetal *metal;
  gsize phase;
} HitchReader;

/* Returns the frame that the row's swap showed of its process, if there is just one. */
static StalFrameId
add_row (StalMetal *metal, const StalRow *row, StalTrackId track, const char *name,
         gboolean is_hitch)
{
  StalFramePart part = { .process = stal_metal_get_process (row), .stage = STAL_NONE };
  StalSlice slice;

  if (!stal_row_read_slice (row, &slice))
    return STAL_NONE;
  slice.function = stal_metal_intern_name (metal, name);
  part.frame = stal_metal_log_find_only (&metal->swaps, stal_metal_get_number (row, "swap-id"),
                                         part.process);
  /* Phases alone make no pipeline. Hitches do, since they have a ratio. */
  if (!is_hitch && stal_pipeline_is_empty (&stal_builder_peek (metal->builder)->pipeline))
    stal_builder_add_slice (metal->builder, track, &slice);
  else
    stal_metal_add_part (metal, track, &slice, part);
  return part.frame;
}

static void
read_hitch (const StalRow *row, gpointer data)
{
  StalMetal *metal = data;
  const char *cause = stal_row_peek_text (row, "narrative-description");
  StalFrameId id =
      add_row (metal, row,
               stal_metal_intern_top_track (metal, STAL_TRACK_EVENTS,
                                            stal_builder_mark_own (metal->builder, N_ ("Hitches")),
                                            RANK_HITCHES),
               *cause ? cause : stal_builder_mark_own (metal->builder, N_ ("Hitch")), TRUE);

  if (id == STAL_NONE)
    return;

  StalFrame *frame = stal_builder_edit_frame (metal->builder, id);
  frame->outcome = STAL_FRAME_LATE;
  frame->outcome_is_recorded = TRUE;
}

static void
read_phase (const StalRow *row, gpointer data)
{
  const HitchReader *self = data;
  StalMetal *metal = self->metal;
  StalTrackId group = stal_metal_intern_top_track (
      metal, STAL_TRACK_GROUP, stal_builder_mark_own (metal->builder, N_ ("Render Loop")),
      RANK_PHASES);
  StalTrackId track = stal_instruments_intern_track (
      metal->recording, group, STAL_TRACK_EVENTS,
      stal_builder_mark_own (metal->builder, phases[self->phase].track));

  stal_builder_set_track_rank (metal->builder, track, (gint64) self->phase);
  add_row (metal, row, track, stal_builder_mark_own (metal->builder, phases[self->phase].slice),
           FALSE);
}

gboolean
stal_metal_read_hitches (StalMetal *self, GError **error)
{
  gboolean going =
      stal_instruments_visit_rows (self->recording, "hitches", read_hitch, self, error);

  for (HitchReader reader = { self, 0 }; going && reader.phase < G_N_ELEMENTS (phases);
       reader.phase++)
    going = stal_instruments_visit_rows (self->recording, phases[reader.phase].schema, read_phase,
                                         &reader, error);
  return going;
}
