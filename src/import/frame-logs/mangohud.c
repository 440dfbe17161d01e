/* MangoHud's logs; see docs/formats/frame-logs.md. */
#include "import/formats.h"

#include "base/i18n.h"
#include "import/frame-logs/csv.h"
#include "import/functions.h"
#include <math.h>

#define LONGEST_FRAME_NS 1e13
/* Frames that fill less of the log's time than this are a sample of all frames. */
#define LEAST_COVERAGE 0.8

static const struct
{
  const char *column;
  const char *title;
} counters[] = {
  { "cpu_load", N_ ("CPU Load (%)") },
  { "gpu_load", N_ ("GPU Load (%)") },
  { "cpu_temp", N_ ("CPU Temperature (°C)") },
  { "gpu_temp", N_ ("GPU Temperature (°C)") },
  { "cpu_power", N_ ("CPU Power (W)") },
  { "gpu_power", N_ ("GPU Power (W)") },
  { "cpu_mhz", N_ ("CPU Clock (MHz)") },
  { "gpu_core_clock", N_ ("GPU Clock (MHz)") },
  { "gpu_mem_clock", N_ ("GPU Memory Clock (MHz)") },
  { "gpu_vram_used", N_ ("GPU Memory (GiB)") },
  { "ram_used", N_ ("Memory (GiB)") },
  { "swap_used", N_ ("Swap (GiB)") },
  { "process_rss", N_ ("Resident Memory (GiB)") },
};

typedef struct
{
  int column;
  StalTrackId track;
} Counter;

/* MangoHud writes 0 for a sensor that it lacks, so a counter starts with its first other value. */
static void
add_counters (StalCsv *csv, Counter *found, gint64 time)
{
  StalBuilder *builder = csv->import->builder;

  for (gsize i = 0; i < G_N_ELEMENTS (counters); i++)
    {
      double value = stal_csv_get_number (csv, found[i].column);
      if (isnan (value) || (value == 0 && found[i].track == STAL_NONE))
        continue;
      if (found[i].track == STAL_NONE)
        found[i].track =
            stal_builder_intern_track (builder, STAL_NONE, STAL_TRACK_COUNTER,
                                       stal_builder_add_own_name (builder, counters[i].title));
      stal_builder_add_counter_value (builder, found[i].track, time, value);
    }
}

static gboolean
load (StalImport *import, StalSource *source, GError **error)
{
  StalBuilder *builder = import->builder;
  g_auto (StalCsv) csv = stal_csv_open (import, source, "fps");
  int frametime = stal_csv_find (&csv, "frametime"), elapsed = stal_csv_find (&csv, "elapsed");
  int rate = stal_csv_find (&csv, "fps");
  StalProcessId process = stal_builder_intern_process (builder, STAL_NO_NUMBER);
  StalTrackId track = stal_builder_intern_track (
      builder, STAL_NONE, STAL_TRACK_EVENTS, stal_builder_add_own_name (builder, N_ ("Frames")));
  StalSlice slice = { .function = stal_import_function (
                          import, stal_import_intern (import, "Frame"), STAL_NONE, 0) };
  Counter found[G_N_ELEMENTS (counters)];
  double covered_ns = 0, span_ns = 0;
  gint64 number = 0;

  stal_builder_set_track_rank (builder, track, STAL_RANK_FRAME_CPU);
  for (gsize i = 0; i < G_N_ELEMENTS (counters); i++)
    found[i] = (Counter){ stal_csv_find (&csv, counters[i].column), STAL_NONE };
  while (stal_csv_next (&csv))
    {
      double time = stal_csv_get_number (&csv, frametime);
      /* Older versions write microseconds, and newer ones milliseconds. The rate tells which. */
      double second = time * stal_csv_get_number (&csv, rate);
      double ns = round (time * (second > 3e4 ? 1e3 : 1e6));
      double end = stal_csv_get_number (&csv, elapsed);
      /* A time that runs backwards was cut off, or starts another log. */
      if (isnan (end) || (number > 0 && end <= (double) slice.end))
        end = (double) slice.end + ns;
      else if (number > 0 && stal_csv_is_rounded (&csv, elapsed))
        end = fabs (end - (double) slice.end - ns) < end / 100 ? (double) slice.end + ns : end;
      if (csv.is_damaged || !(second > 0 && ns > 0 && ns < LONGEST_FRAME_NS) ||
          end > (double) STAL_TIME_LIMIT)
        {
          stal_csv_reject (&csv);
          continue;
        }
      slice.start = number > 0 ? MAX (slice.end, (gint64) (end - ns)) : (gint64) (end - ns);
      span_ns += number > 0 ? end - (double) slice.end : ns;
      covered_ns += ns;
      slice.end = (gint64) end;
      StalFrameId frame = stal_builder_intern_frame (builder, process, 0, ++number);
      stal_builder_edit_frame (builder, frame)->frame_ns = (gint64) ns;
      stal_builder_add_frame_part (builder, track, &slice,
                                   (StalFramePart){ .frame = frame, .stage = STAL_NONE });
      add_counters (&csv, found, slice.end);
    }
  if (covered_ns < LEAST_COVERAGE * span_ns)
    stal_diagnostics_warn_harmless (import->diagnostics,
                                    _ ("The log holds only some of the frames, so stutters may be "
                                       "missing. Record with “log_interval=0” to get them all."));
  return TRUE;
}

static gboolean
sniff (const char *head, gsize length)
{
  return stal_csv_sniff (head, length, "fps", "frametime");
}

const StalImporter stal_mangohud_importer = {
  .name = "mangohud",
  .title = N_ ("MangoHud log"),
  .sniff = sniff,
  .load = load,
};
