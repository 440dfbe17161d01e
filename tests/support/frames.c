#include "support/frames.h"

#include "model/builder.h"

static gint64
parse_ms (const char *text)
{
  gint64 ns = 0;

  g_assert_nonnull (stal_parse_fixed (text, text + strlen (text), 6, &ns));
  return ns;
}

static gint64
find_number (GStrv words, const char *prefix, gint64 fallback)
{
  for (; *words; words++)
    if (g_str_has_prefix (*words, prefix))
      return g_ascii_strtoll (*words + strlen (prefix), NULL, 10);
  return fallback;
}

static StalTrackId
intern_track (StalBuilder *builder, const char *name, StalStageKind kind)
{
  StalTrackId track = stal_builder_intern_track (
      builder, STAL_NONE, STAL_TRACK_EVENTS,
      stal_string_pool_add (stal_builder_get_strings (builder), name, -1));

  stal_builder_set_track_rank (builder, track, STAL_RANK_FRAME_CPU + (gint64) kind);
  return track;
}

static StalDisplayId
intern_display (StalBuilder *builder)
{
  return stal_builder_intern_display (builder,
                                      intern_track (builder, "Display", STAL_STAGE_DISPLAY));
}

static StalStageKind
get_kind (const char *name)
{
  if (g_strv_contains ((const char *[]){ "Vertex", "Fragment", "Compute", "Blit", NULL }, name))
    return STAL_STAGE_GPU;
  if (g_str_equal (name, "Driver"))
    return STAL_STAGE_DRIVER;
  if (g_str_equal (name, "Wait"))
    return STAL_STAGE_WAIT;
  return g_str_equal (name, "Display") ? STAL_STAGE_DISPLAY : STAL_STAGE_CPU;
}

static void
add_part (StalBuilder *builder, StalFramePart part, const char *text)
{
  g_auto (GStrv) words = g_strsplit_set (text, ":-", -1);
  StalStageKind kind = get_kind (words[0]);
  StalStringId name = stal_string_pool_add (stal_builder_get_strings (builder), words[0], -1);
  StalSlice slice = { parse_ms (words[1]), parse_ms (words[2]),
                      stal_builder_intern_function (builder, name, STAL_NONE, 0) };

  part.stage = g_str_equal (words[0], "Detail")
                   ? STAL_NONE
                   : stal_builder_intern_stage (builder, words[0], kind);
  stal_builder_add_frame_part (builder, intern_track (builder, words[0], kind), &slice, part);
  if (kind != STAL_STAGE_DISPLAY)
    return;
  StalDisplayId display = intern_display (builder);
  if (part.frame != STAL_NONE)
    stal_builder_show_frame (builder, part.frame, display, slice.start);
}

static void
record_outcome (StalFrame *frame, const char *name)
{
  static const char *const names[] = { "unseen", "idle", "on-time", "late", "dropped", "skipped" };

  frame->outcome_is_recorded = TRUE;
  for (StalFrameOutcome outcome = 0; outcome < G_N_ELEMENTS (names); outcome++)
    if (g_str_equal (name, names[outcome]))
      frame->outcome = outcome;
}

static void
add_frame (StalBuilder *builder, GStrv words)
{
  StalFramePart part = { .frame = STAL_NONE,
                         .process = stal_builder_intern_process (builder,
                                                                 find_number (words, "pid=", 1)) };

  if (!g_str_equal (words[0], "-"))
    part.frame =
        stal_builder_intern_frame (builder, part.process, find_number (words, "surface=", 0),
                                   g_ascii_strtoll (words[0], NULL, 10));
  for (char **word = words + 1; *word; word++)
    if (strchr (*word, ':'))
      add_part (builder, part, *word);
    else if (g_str_has_prefix (*word, "shown="))
      stal_builder_show_frame (builder, part.frame, intern_display (builder),
                               parse_ms (strchr (*word, '=') + 1));
    else if (g_str_equal (*word, "host"))
      stal_builder_edit_frame (builder, part.frame)->is_of_host = TRUE;
    else if (g_str_has_prefix (*word, "outcome="))
      record_outcome (stal_builder_edit_frame (builder, part.frame), strchr (*word, '=') + 1);
}

static void
add_vsyncs (StalBuilder *builder, GStrv words)
{
  gint64 period = words[2] ? parse_ms (words[2]) : 0;
  gint64 count = words[2] ? g_ascii_strtoll (words[3], NULL, 10) : 1;

  for (gint64 i = 0; i < count; i++)
    stal_builder_add_vsync (builder, intern_display (builder), parse_ms (words[1]) + i * period);
}

const StalTrace *
stal_test_build_frames (const char *text)
{
  g_autoptr (StalBuilder) builder = stal_builder_new ();
  g_autoptr (StalProgress) progress = stal_progress_new ();
  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);

  stal_builder_set_format (builder, "synthetic");
  stal_builder_cover_time (builder, 0);
  for (char **line = lines; *line; line++)
    {
      g_auto (GStrv) words = g_strsplit (g_strstrip (*line), " ", -1);
      if (words[0])
        (g_str_equal (words[0], "vsync") ? add_vsyncs : add_frame) (builder, words);
    }
  return stal_builder_finish (builder, progress, NULL);
}
