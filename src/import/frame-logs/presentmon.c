/* PresentMon's CSV in its three dialects; see docs/formats/frame-logs.md. */
#include "import/formats.h"

#include "base/error.h"
#include "base/i18n.h"
#include "import/frame-logs/csv.h"
#include "import/functions.h"
#include <math.h>

#define LONGEST_MS 1e10

/* All but the times are in milliseconds. */
typedef enum
{
  PRESENT_TIME,
  START_TIME,
  SINCE_PRESENT,
  UNTIL_NEXT_START,
  CPU_BUSY,
  IN_PRESENT,
  START_TO_GPU,
  PRESENT_TO_GPU,
  GPU_SPAN,
  PRESENT_TO_GPU_END,
  GPU_BUSY,
  PRESENT_TO_DISPLAY,
  START_TO_DISPLAY,
  DROPPED,
  N_FIELDS,
} Field;

static const char *const column_names[N_FIELDS] = {
  [PRESENT_TIME] = "TimeInSeconds TimeInMs TimeInQPC",
  [START_TIME] = ("CPUStartTime CPUStartTimeInMs CPUStartTimeInSeconds CPUStartQPCTime "
                  "CPUStartQPCTimeInMs CPUStartQPC"),
  [SINCE_PRESENT] = "MsBetweenPresents",
  [UNTIL_NEXT_START] = "MsBetweenAppStart FrameTime",
  [CPU_BUSY] = "MsCPUBusy CPUBusy",
  [IN_PRESENT] = "MsCPUWait CPUWait MsInPresentAPI",
  [START_TO_GPU] = "MsGPULatency GPULatency",
  [PRESENT_TO_GPU] = "MsUntilRenderStart",
  [GPU_SPAN] = "MsGPUTime GPUTime",
  [PRESENT_TO_GPU_END] = "MsUntilRenderComplete",
  [GPU_BUSY] = "MsGPUBusy GPUBusy MsGPUActive",
  [PRESENT_TO_DISPLAY] = "MsUntilDisplayed",
  [START_TO_DISPLAY] = "DisplayLatency",
  [DROPPED] = "Dropped",
};

typedef struct
{
  double values[N_FIELDS]; /* NAN where missing */
  guint32 chain;
  guint32 previous; /* the row before it in its swap chain, or STAL_NONE */
} Row;

typedef struct
{
  StalProcessId process;
  StalStringId address;
  gboolean is_compositor;
  guint32 last_row;
  gint64 n_frames;
  StalFrameId shown; /* the frame on screen, or STAL_NONE */
  double shown_ms;
} SwapChain;

typedef struct
{
  StalImport *import;
  int columns[N_FIELDS];
  Field clock; /* PRESENT_TIME or START_TIME */
  STAL_ARRAY (Row) rows;
  STAL_ARRAY (SwapChain) chains;
  StalIntMap chains_by_address;
} Reader;

static guint32
intern_chain (Reader *self, gint64 pid, const char *application, const char *address)
{
  StalProcessId process = stal_builder_intern_process (self->import->builder, pid);
  StalStringId name = stal_import_intern (self->import, address);
  guint32 id = stal_int_map_get (&self->chains_by_address, stal_pair (process, name));

  if (id != STAL_NONE)
    return id;
  stal_builder_set_process_name (self->import->builder, process,
                                 stal_import_intern (self->import, application));
  stal_int_map_set (&self->chains_by_address, stal_pair (process, name), self->chains.len);
  stal_array_push (&self->chains,
                   (SwapChain){ process, name, g_ascii_strcasecmp (application, "dwm.exe") == 0,
                                STAL_NONE, .shown = STAL_NONE });
  return self->chains.len - 1;
}

static gboolean
read_rows (Reader *self, StalCsv *csv, GError **error)
{
  int address = stal_csv_find (csv, "SwapChainAddress");
  int application = stal_csv_find (csv, "Application"), process = stal_csv_find (csv, "ProcessID");

  for (Field field = 0; field < N_FIELDS; field++)
    self->columns[field] = stal_csv_find (csv, column_names[field]);
  self->clock = self->columns[PRESENT_TIME] >= 0 ? PRESENT_TIME : START_TIME;
  self->columns[self->clock == PRESENT_TIME ? START_TIME : PRESENT_TIME] = -1;
  if (self->columns[self->clock] < 0)
    {
      g_set_error_literal (error, STAL_ERROR, STAL_ERROR_UNSUPPORTED,
                           _ ("This PresentMon log has no column of times that Stalactite reads. "
                              "Record without “--date_time”."));
      return FALSE;
    }
  while (stal_csv_next (csv))
    {
      Row row;
      if (stal_csv_is_rounded (csv, self->columns[self->clock]))
        {
          g_set_error (error, STAL_ERROR, STAL_ERROR_UNSUPPORTED,
                       _ ("A spreadsheet has rounded the times in the column “%s”. Open the "
                          "original log, or save that column with all its digits."),
                       csv->header[self->columns[self->clock]]);
          return FALSE;
        }
      for (Field field = 0; field < N_FIELDS; field++)
        row.values[field] = stal_csv_get_number (csv, self->columns[field]);
      double pid = stal_csv_get_number (csv, process);
      if (csv->is_damaged || isnan (pid) || isnan (row.values[self->clock]))
        {
          stal_csv_reject (csv);
          continue;
        }
      row.chain = intern_chain (self, (gint64) pid, stal_csv_get_text (csv, application),
                                stal_csv_get_text (csv, address));
      row.previous = self->chains.data[row.chain].last_row;
      self->chains.data[row.chain].last_row = self->rows.len;
      stal_array_push (&self->rows, row);
    }
  return TRUE;
}

static int
compare_doubles (gconstpointer a, gconstpointer b)
{
  return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

/* The log does not state the rate of its ticks, and versions differ in the unit of a column of the
 * same name. So the clock is held against the durations. NAN if no two rows tell. */
static double
measure_tick_ms (const Reader *self)
{
  g_autoptr (GArray) ratios = g_array_new (FALSE, FALSE, sizeof (double));

  STAL_ARRAY_FOREACH (row, &self->rows)
    {
      if (row->previous == STAL_NONE)
        continue;
      const double *before = self->rows.data[row->previous].values;
      double ms =
          self->clock == PRESENT_TIME ? row->values[SINCE_PRESENT] : before[UNTIL_NEXT_START];
      double ratio = ms / (row->values[self->clock] - before[self->clock]);
      if (ratio > 0 && isfinite (ratio))
        g_array_append_val (ratios, ratio);
    }
  if (ratios->len == 0)
    return NAN;
  g_array_sort (ratios, compare_doubles);
  double median = g_array_index (ratios, double, ratios->len / 2);
  double round_unit = pow (10, round (log10 (median)));
  return fabs (median / round_unit - 1) < 0.05 ? round_unit : median;
}

static gboolean
is_time (double ms)
{
  return fabs (ms) < LONGEST_MS;
}

static gint64
to_ns (double ms)
{
  return llround (ms * 1e6);
}

static StalTrackId
intern_track (Reader *self, const SwapChain *chain, StalStageKind kind)
{
  StalBuilder *builder = self->import->builder;
  StalTrackId group =
      stal_builder_intern_track (builder, stal_builder_get_process_track (builder, chain->process),
                                 STAL_TRACK_GROUP, chain->address);
  const char *name = kind == STAL_STAGE_CPU   ? N_ ("CPU")
                     : kind == STAL_STAGE_GPU ? N_ ("GPU")
                                              : N_ ("Display");
  StalTrackId track = stal_builder_intern_track (builder, group, STAL_TRACK_EVENTS,
                                                 stal_builder_add_own_name (builder, name));

  stal_builder_set_track_rank (builder, track, kind);
  return track;
}

/* Adds nothing if a time is missing. */
static void
add_stage (Reader *self, StalTrackId track, StalFrameId frame, const char *name, StalStageKind kind,
           double start_ms, double end_ms)
{
  StalImport *import = self->import;

  if (!is_time (start_ms) || !is_time (end_ms) || end_ms < start_ms)
    return;
  StalSlice slice = { to_ns (start_ms), to_ns (end_ms),
                      stal_import_function (import, stal_import_intern (import, name), STAL_NONE,
                                            0) };
  stal_builder_add_frame_part (
      import->builder, track, &slice,
      (StalFramePart){ .frame = frame,
                       .stage = stal_builder_intern_stage (import->builder, name, kind) });
}

static double
either (double value, double otherwise)
{
  return isnan (value) ? otherwise : value;
}

static void
show_frame (Reader *self, SwapChain *chain, StalFrameId frame, double ms)
{
  StalBuilder *builder = self->import->builder;
  StalTrackId track = intern_track (self, chain, STAL_STAGE_DISPLAY);

  stal_builder_show_frame (builder, frame, stal_builder_intern_display (builder, track),
                           to_ns (ms));
  if (chain->shown != STAL_NONE)
    add_stage (self, track, chain->shown, "On screen", STAL_STAGE_DISPLAY, chain->shown_ms, ms);
  chain->shown = frame;
  chain->shown_ms = ms;
}

static void
add_frame (Reader *self, const Row *row, double time_ms)
{
  StalBuilder *builder = self->import->builder;
  SwapChain *chain = &self->chains.data[row->chain];
  const double *values = row->values;
  double busy = values[CPU_BUSY];

  /* The first dialect lacks the column, which is the time since the previous Present returned. */
  if (self->columns[CPU_BUSY] < 0 && row->previous != STAL_NONE)
    busy = values[SINCE_PRESENT] - self->rows.data[row->previous].values[IN_PRESENT];
  double present = self->clock == PRESENT_TIME ? time_ms : time_ms + either (busy, 0);
  double start = self->clock == PRESENT_TIME ? time_ms - busy : time_ms;
  StalFrameId frame =
      stal_builder_intern_frame (builder, chain->process, row->chain, ++chain->n_frames);
  stal_builder_edit_frame (builder, frame)->is_of_host = chain->is_compositor;

  /* The compositor sleeps until something changes, which PresentMon counts as busy. */
  StalTrackId track = intern_track (self, chain, STAL_STAGE_CPU);
  add_stage (self, track, frame, chain->is_compositor ? "Between presents" : "CPU busy",
             chain->is_compositor ? STAL_STAGE_WAIT : STAL_STAGE_CPU, start, present);
  add_stage (self, track, frame, "Present", STAL_STAGE_WAIT, present,
             present + either (values[IN_PRESENT], 0));

  /* The log says how long the GPU was busy within its span, but not when. */
  double gpu_start = either (start + values[START_TO_GPU], present + values[PRESENT_TO_GPU]);
  double gpu_end = either (gpu_start + values[GPU_SPAN], present + values[PRESENT_TO_GPU_END]);
  if (values[GPU_BUSY] > 0)
    add_stage (self, intern_track (self, chain, STAL_STAGE_GPU), frame, "GPU busy", STAL_STAGE_GPU,
               gpu_end - values[GPU_BUSY], gpu_end);

  double displayed =
      either (present + values[PRESENT_TO_DISPLAY], start + values[START_TO_DISPLAY]);
  gboolean tracks_display =
      self->columns[PRESENT_TO_DISPLAY] >= 0 || self->columns[START_TO_DISPLAY] >= 0;
  /* Some versions write 0 in place of NA. */
  if (values[DROPPED] > 0 ||
      (tracks_display && !(values[PRESENT_TO_DISPLAY] > 0 || values[START_TO_DISPLAY] > 0)))
    {
      StalFrame *skipped = stal_builder_edit_frame (builder, frame);
      skipped->outcome = STAL_FRAME_SKIPPED;
      skipped->outcome_is_recorded = TRUE;
    }
  else if (is_time (displayed))
    show_frame (self, chain, frame, displayed);
}

static gboolean
add_frames (Reader *self, GError **error)
{
  double tick_ms = measure_tick_ms (self);

  if (self->rows.len > 1 && isnan (tick_ms))
    {
      g_set_error_literal (error, STAL_ERROR, STAL_ERROR_UNSUPPORTED,
                           _ ("The unit of this PresentMon log’s times is not known: that takes "
                              "two frames of one swap chain, and their frame times."));
      return FALSE;
    }
  STAL_ARRAY_FOREACH (row, &self->rows)
    {
      double ticks = row->values[self->clock] - self->rows.data[0].values[self->clock];
      double ms = ticks * either (tick_ms, 0);
      if (is_time (ms))
        add_frame (self, row, ms);
      else
        stal_diagnostics_count (self->import->diagnostics,
                                _ ("Rows that could not be read were skipped"), STAL_PLACE_NONE, 0);
    }
  return TRUE;
}

static gboolean
load (StalImport *import, StalSource *source, GError **error)
{
  g_auto (StalCsv) csv = stal_csv_open (import, source, "Application");
  Reader self = { import };
  gboolean is_read = read_rows (&self, &csv, error) && add_frames (&self, error);

  stal_array_clear (&self.rows);
  stal_array_clear (&self.chains);
  stal_int_map_clear (&self.chains_by_address);
  return is_read;
}

static gboolean
sniff (const char *head, gsize length)
{
  return stal_csv_sniff (head, length, "Application", "ProcessID");
}

const StalImporter stal_presentmon_importer = {
  .name = "presentmon",
  .title = N_ ("PresentMon CSV"),
  .sniff = sniff,
  .load = load,
};
