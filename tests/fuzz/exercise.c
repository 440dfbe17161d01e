#include "fuzz/exercise.h"

#include "analysis/frames/frame-summary.h"
#include "analysis/hotspots/hotspots.h"
#include "analysis/intervals/intervals.h"
#include "analysis/profile/profile.h"
#include "analysis/tasks/path-stacks.h"
#include "analysis/tasks/task-summary.h"
#include "fuzz/bundle.h"
#include "import/load.h"
#include "symbols/demangle.h"
#include "symbols/native/mach-o.h"

#include <sys/mman.h>
#include <unistd.h>

#define MAX_MEASURES 4
#define MAX_ROWS 50

static void
check_text (const char *name, const char *value, gpointer data)
{
  g_assert (g_utf8_validate (name, -1, NULL) && g_utf8_validate (value, -1, NULL));
}

static void
read_arguments (const StalTrace *trace)
{
  STAL_ARRAY_FOREACH (lane, &trace->lanes)
    for (gsize i = 0; trace->arguments && i < MIN (lane->arguments.len, MAX_ROWS); i++)
      if (lane->arguments.data[i] != STAL_NO_ARGUMENTS)
        trace->arguments->read (trace->arguments, lane->arguments.data[i], check_text, NULL, NULL);
}

static void
read_tables (const StalRawTables *tables)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (gsize index = 0; tables && index < tables->list.len; index++)
    {
      const StalRawTable *table = &tables->list.data[index];
      StalRawRows *rows = tables->open (tables, index, NULL, NULL);
      if (!rows)
        continue;
      for (gsize row = 0; row < MIN (table->n_rows, MAX_ROWS); row++)
        for (guint column = 0; column < table->columns.len; column++)
          {
            rows->get_cell (rows, row, column, g_string_truncate (text, 0));
            check_text (table->name, text->str, NULL);
          }
      rows->free (rows);
    }
}

static void
explain_waits (const StalTrace *trace, const StalSelection *selection,
               const StalTransform *transform)
{
  g_autoptr (StalCriticalPathRef) path =
      stal_critical_path_new (trace, selection->path, selection->range);
  g_autoptr (StalPathStacks) stacks = stal_path_stacks_new (trace);
  StalPathParts parts = stal_path_stacks_sum (stacks, path, selection);
  StalSelection measured = *selection;

  stal_array_clear (&parts);
  for (gsize i = 1; i < path->steps.len; i++)
    g_assert (path->steps.data[i].start == path->steps.data[i - 1].end);
  for (guint32 span = 0; span < trace->task_spans.len; span += trace->task_spans.len / MAX_ROWS + 1)
    stal_path_stacks_find_cause (stacks, span, selection->range);
  measured.measure = stal_trace_find_measure (trace, STAL_CRITICAL_PATH_MEASURE);
  stal_profile_unref (stal_profile_new (trace, &measured, transform, NULL, NULL));
}

static void
summarize_intervals (const StalTrace *trace, const StalSelection *selection)
{
  g_autoptr (StalIntervalIndexRef) index = stal_interval_index_new (trace);
  g_auto (StalIntervalSummary) summary = stal_interval_index_summarize (index, selection, NULL);

  for (gsize i = 0; i < MIN (summary.len, MAX_ROWS); i++)
    {
      g_auto (StalIds) groups = { 0 };
      stal_array_push (&groups, summary.data[i].group);
      g_auto (StalIds) positions = stal_interval_index_list (index, selection, &groups);
      g_assert (stal_histogram_compute (index, &positions).figures.count == summary.data[i].count);
    }
}

static void
analyse (const StalTrace *trace, StalRange range, gboolean is_inside)
{
  g_auto (StalSelection) selection = stal_selection_everything (trace);
  StalOperations none = { 0 };
  g_autoptr (StalTransform) transform = stal_transform_new (trace, &none, NULL);

  selection.range = range;
  selection.inside = is_inside ? stal_inside_new (trace, NULL, NULL, 50) : NULL;
  for (selection.measure = 0; selection.measure < MIN (trace->measures.len, MAX_MEASURES);
       selection.measure++)
    stal_profile_unref (stal_profile_new (trace, &selection, transform, NULL, NULL));
  selection.measure = trace->default_measure;
  if (stal_trace_can_rank_hotspots (trace))
    {
      g_autoptr (StalHotspotFinder) finder = stal_hotspot_finder_new (trace);
      stal_hotspots_unref (stal_hotspot_finder_run (finder, &selection, &none, NULL));
    }
  if (!stal_pipeline_is_empty (&trace->pipeline))
    stal_frame_summary_unref (
        stal_frame_summary_new (trace, &(StalFrameFilter){ range, STAL_NONE }, NULL));
  if (stal_trace_has_wakers (trace))
    explain_waits (trace, &selection, transform);
  if (stal_trace_has_intervals (trace))
    summarize_intervals (trace, &selection);
  if (trace->tasks.len > 0)
    stal_task_summary_free (
        stal_task_summary_new (trace, &selection, &(StalTaskFilter){ .state = STAL_NONE }, NULL));
}

gboolean
stal_fuzz_trace (const guint8 *data, gsize size)
{
  int file = memfd_create ("input", MFD_CLOEXEC);
  g_autofree char *path = g_strdup_printf ("/proc/self/fd/%d", file);
  g_autoptr (StalProgress) progress = stal_progress_new ();
  g_autoptr (GError) error = NULL;

  if (write (file, data, size) != (gssize) size)
    g_error ("The input does not fit into memory.");
  g_autoptr (StalTraceRef) trace =
      stal_import_load ((const char *[]){ path, NULL }, (StalLoadOptions){ 0 }, progress, &error);
  close (file);
  if (!trace)
    return error && *error->message;
  read_arguments (trace);
  read_tables (trace->raw_tables);
  analyse (trace, STAL_RANGE_ALL, FALSE);
  analyse (trace, (StalRange){ trace->duration_ns / 3, trace->duration_ns / 2 + 1 }, FALSE);
  if (stal_trace_has_intervals (trace))
    analyse (trace, STAL_RANGE_ALL, TRUE);
  return TRUE;
}

static void
demangle (const guint8 *data, gsize size)
{
  g_autofree char *symbol = g_strndup ((const char *) data, size);
  g_auto (StalDemangled) demangled = { 0 };

  stal_demangle (symbol, &demangled);
}

static gboolean
read_dsym (const guint8 *data, gsize size)
{
  g_autoptr (GBytes) file = g_bytes_new_static (data, size);
  g_autoptr (GPtrArray) builds = g_ptr_array_new_with_free_func ((GDestroyNotify) stal_mach_o_free);
  g_auto (StalSymbols) frames = { 0 };

  stal_mach_o_list (file, builds);
  for (guint i = 0; i < builds->len; i++)
    for (guint64 offset = 0; offset < 0x1000; offset += 4)
      stal_mach_o_look_up (builds->pdata[i], offset, &frames);
  return TRUE;
}

gboolean
stal_fuzz (const char *target, const guint8 *data, gsize size)
{
  if (g_strcmp0 (target, "bundle") == 0)
    return stal_fuzz_bundle (data, size);
  if (g_strcmp0 (target, "dsym") == 0)
    return read_dsym (data, size);
  if (g_strcmp0 (target, "symbols") != 0)
    return stal_fuzz_trace (data, size);
  demangle (data, size);
  return TRUE;
}
