#include "fuzz/exercise.h"

#include "analysis/frame-summary.h"
#include "analysis/hotspot-finder.h"
#include "analysis/profile.h"
#include "analysis/task-summary.h"
#include "import/load.h"
#include "symbols/demangle.h"

#include <sys/mman.h>
#include <unistd.h>

#define MAX_MEASURES 4

static void
analyse (const StalTrace *trace, StalRange range)
{
  g_auto (StalSelection) selection = stal_selection_everything (trace);
  StalOperations none = { 0 };
  g_autoptr (StalTransform) transform = stal_transform_new (trace, &none, NULL);

  selection.range = range;
  for (selection.measure = 0; selection.measure < MIN (trace->measures.len, MAX_MEASURES);
       selection.measure++)
    stal_profile_unref (stal_profile_new (trace, &selection, transform, NULL));
  selection.measure = trace->default_measure;
  if (stal_trace_can_rank_hotspots (trace))
    {
      g_autoptr (StalHotspotFinder) finder = stal_hotspot_finder_new (trace);
      stal_hotspots_unref (stal_hotspot_finder_run (finder, &selection, &none, NULL));
    }
  if (!stal_pipeline_is_empty (&trace->pipeline))
    stal_frame_summary_unref (
        stal_frame_summary_new (trace, &(StalFrameFilter){ range, STAL_NONE }, NULL));
  if (trace->tasks.len > 0)
    stal_task_summary_free (
        stal_task_summary_new (trace, &selection, &(StalTaskFilter){ .state = STAL_NONE }, NULL));
}

gboolean
stal_fuzz_trace (const guint8 *data, gsize size)
{
  /* Such a file goes to the installed perf, which is not ours to fuzz. */
  if (memmem (data, size, "PERFILE2", 8) || memmem (data, size, "2ELIFREP", 8))
    return TRUE;
  int file = memfd_create ("input", MFD_CLOEXEC);
  g_autofree char *path = g_strdup_printf ("/proc/self/fd/%d", file);
  g_autoptr (StalProgress) progress = stal_progress_new ();
  g_autoptr (GError) error = NULL;

  if (write (file, data, size) != (gssize) size)
    g_error ("The input does not fit into memory.");
  g_autoptr (StalTraceRef) trace =
      stal_import_load ((const char *[]){ path, NULL }, STAL_RUN_DEFAULT, progress, &error);
  close (file);
  if (!trace)
    return error && *error->message;
  analyse (trace, STAL_RANGE_ALL);
  analyse (trace, (StalRange){ trace->duration_ns / 3, trace->duration_ns / 2 + 1 });
  return TRUE;
}

void
stal_fuzz_symbol (const guint8 *data, gsize size)
{
  g_autofree char *symbol = g_strndup ((const char *) data, size);
  g_auto (StalDemangled) demangled = { 0 };

  stal_demangle (symbol, &demangled);
}
