/* The call-tree pipeline on 10 million samples over 1 million nodes. Prints Markdown.
 *
 * Usage: profile [paint]. "paint" measures only the painting of the flame graph. */
#include "analysis/hotspots/hotspots.h"
#include "analysis/profile-cache.h"
#include "model/builder.h"
#include "render/flame-graph.h"
#include "timing.h"
#include "view/profile/tables.h"

#define WIDTH 1600
#define HEIGHT 900
#define N_SAMPLES 10000000
#define N_NODES 1000000
#define N_FUNCTIONS 20000
#define N_THREADS 8
#define N_RUNS 5

static const char *const libraries[] = { "app", "libwork.so", "libsystem.so" };

static StalFunctionId
intern_function (StalBuilder *builder, guint32 number)
{
  StalStringPool *strings = stal_builder_get_strings (builder);
  g_autofree char *name = g_strdup_printf ("synthetic_%u", number);
  guint32 library = number % G_N_ELEMENTS (libraries);
  StalLibraryId binary = stal_builder_intern_binary (
      builder, stal_string_pool_add (strings, libraries[library], -1), STAL_STRING_EMPTY);
  StalFunctionId function =
      stal_builder_intern_function (builder, stal_string_pool_add (strings, name, -1), binary, 0);

  stal_builder_set_function_category (builder, function, library);
  if (number % 30 == 29)
    stal_builder_set_function_role (builder, function, STAL_ROLE_ALLOCATOR, STAL_WAIT_UNKNOWN);
  return function;
}

/* @nodes has the backtrace of each stack. */
static void
add_node (StalBuilder *builder, StalStackId parent, StalFunctionId function, StalBacktrace *nodes)
{
  StalStringId path = stal_string_pool_add (stal_builder_get_strings (builder), "synthetic.c", -1);
  StalLocation location = { function, STAL_NONE, 0x1000 + parent % 7,
                            stal_builder_intern_line (builder, path,
                                                      1 + function * 7 + parent % 7) };
  StalBacktrace node = stal_builder_add_call (builder, nodes[parent],
                                              stal_builder_intern_location (builder, location));

  nodes[node.stack] = node;
}

/* Each node hangs from a random earlier one. Samples hit the nodes evenly, which is the worst case
 * for the processor's caches. */
static const StalTrace *
build_trace (void)
{
  g_autoptr (StalBuilder) builder = stal_builder_new ();
  g_autoptr (StalProgress) progress = stal_progress_new ();
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autofree StalFunctionId *functions = g_new (StalFunctionId, N_FUNCTIONS);
  g_autofree StalBacktrace *nodes = g_new0 (StalBacktrace, N_NODES + 1);
  StalStacks *stacks = stal_builder_get_stacks (builder);
  StalProcessId process = stal_builder_intern_process (builder, 1);
  StalMeasureId measure =
      stal_builder_intern_measure (builder, "time", STAL_UNIT_NANOSECONDS, STAL_MEASURE_CPU_TIME);

  for (guint32 i = 0; i < N_FUNCTIONS; i++)
    functions[i] = intern_function (builder, i);
  add_node (builder, 0, functions[0], nodes);
  add_node (builder, 1, functions[1], nodes);
  while (stacks->nodes.len <= N_NODES)
    {
      StalStackId parent = g_rand_int_range (random, 1, (gint32) stacks->nodes.len);
      add_node (builder, parent, functions[g_rand_int_range (random, 0, N_FUNCTIONS)], nodes);
    }
  for (gint64 i = 0; i < N_SAMPLES; i++)
    {
      StalBacktrace backtrace = nodes[g_rand_int_range (random, 1, N_NODES + 1)];
      stal_builder_add_sample (
          builder,
          &(StalSample){ stal_builder_intern_thread (builder, process, 1 + i % N_THREADS), i * 1000,
                         .backtrace = stal_backtraces_intern (stal_builder_get_backtraces (builder),
                                                              backtrace) },
          measure, 1000);
    }
  return stal_builder_finish (builder, progress, NULL);
}

/* Does what the window's workers do for a change, and returns the time it took. That is by the
 * clock, since other threads do part of it. */
static double
show (StalProfileCache *cache, const StalSelection *selection, const StalOperations *operations)
{
  gint64 start = g_get_monotonic_time ();
  g_autoptr (StalProfileRef) profile = stal_profile_cache_dup (cache, selection, operations, NULL);
  g_auto (StalExpansion) expansion = { 0 };
  StalCallTree *tree = stal_call_tree_new (profile);

  for (StalNodeId node = stal_call_tree_find_heaviest (tree, STAL_NODE_ROOT); node != STAL_NONE;
       node = tree->nodes.data[node].parent)
    stal_expansion_set (&expansion, tree->nodes.data[node].key, TRUE, FALSE);
  stal_table_free (stal_call_outline_new (tree, &expansion, STAL_CALL_OUTLINE_SORT));
  stal_flame_graph_free (stal_flame_graph_new (stal_call_tree_new (profile), WIDTH));
  return (double) (g_get_monotonic_time () - start) / 1e3;
}

static void
measure_operation (const StalTrace *trace, StalOperationKind kind)
{
  static const char *const arguments[][3] = {
    [STAL_SUBJECT_LIBRARY] = { "libwork.so" },
    [STAL_SUBJECT_FUNCTION] = { "synthetic_1" },
    [STAL_SUBJECT_PATH] = { "synthetic_0", "synthetic_1" },
    [STAL_SUBJECT_TEXT] = { "synthetic_1" },
  };
  const StalOperationInfo *info = stal_operation_kind_get_info (kind);
  StalSelection everything = stal_selection_everything (trace);
  g_auto (StalOperations) operations = { 0 };
  double times[N_RUNS];

  stal_operations_append (&operations, &(StalOperation){ kind, (GStrv) arguments[info->subject] });
  for (int run = 0; run < N_RUNS; run++)
    {
      g_autoptr (StalProfileCache) cache = stal_profile_cache_new (trace);
      show (cache, &everything, &(StalOperations){ 0 });
      times[run] = show (cache, &everything, &operations);
    }
  print_times (info->name, times, N_RUNS);
}

static void
measure_paint (const StalTrace *trace)
{
  g_autoptr (StalProfileCache) cache = stal_profile_cache_new (trace);
  StalSelection everything = stal_selection_everything (trace);
  g_autoptr (StalProfileRef) profile =
      stal_profile_cache_dup (cache, &everything, &(StalOperations){ 0 }, NULL);
  g_autoptr (StalFlameGraph) graph = stal_flame_graph_new (stal_call_tree_new (profile), WIDTH);
  g_autoptr (StalCanvas) canvas = stal_canvas_new ("Sans", 1);
  cairo_surface_t *surface = cairo_image_surface_create (CAIRO_FORMAT_RGB24, WIDTH, HEIGHT);
  double times[N_RUNS + 1];

  /* The first frame loads the font, and is left out. */
  for (int run = 0; run <= N_RUNS; run++)
    {
      double start = get_cpu_ms ();
      stal_canvas_begin (canvas, surface, WIDTH, HEIGHT, stal_palette_get (FALSE));
      stal_flame_graph_paint (graph, canvas);
      stal_canvas_end (canvas);
      times[run] = get_cpu_ms () - start;
    }
  print_times ("Flame graph of 1 million nodes", times + 1, N_RUNS);
  cairo_surface_destroy (surface);
}

/* Each range is timed after another that is either nearly the same or tiny. */
static void
measure_hotspots (const StalTrace *trace, const char *title, gboolean jumps)
{
  g_autoptr (StalHotspotFinder) finder = stal_hotspot_finder_new (trace);
  StalSelection selection = stal_selection_everything (trace);
  StalOperations none = { 0 };
  double times[N_RUNS];

  for (int run = 0; run < N_RUNS; run++)
    {
      selection.range = jumps ? (StalRange){ 0, 1 } : STAL_RANGE_ALL;
      stal_hotspots_unref (stal_hotspot_finder_run (finder, &selection, &none, NULL));
      selection.range = (StalRange){ trace->duration_ns * (run + 1) / 100, trace->duration_ns };
      double start = get_cpu_ms ();
      stal_hotspots_unref (stal_hotspot_finder_run (finder, &selection, &none, NULL));
      times[run] = get_cpu_ms () - start;
    }
  print_times (title, times, N_RUNS);
}

static void
measure_changes (const StalTrace *trace)
{
  g_autoptr (StalProfileCache) cache = stal_profile_cache_new (trace);
  StalSelection selection = stal_selection_everything (trace);
  StalOperations none = { 0 };
  double times[N_RUNS];

  show (cache, &selection, &none);
  for (int run = 0; run < N_RUNS; run++)
    {
      selection.range = (StalRange){ trace->duration_ns * (run + 1) / 100, trace->duration_ns };
      times[run] = show (cache, &selection, &none);
    }
  print_times ("Dragging the edge of a range of nearly everything", times, N_RUNS);
  for (int run = 0; run < N_RUNS; run++)
    {
      selection.range = (StalRange){ 0, 1 };
      show (cache, &selection, &none);
      selection.range = STAL_RANGE_ALL;
      times[run] = show (cache, &selection, &none);
    }
  print_times ("From a tiny range to everything", times, N_RUNS);
  measure_hotspots (trace, "Hotspots, dragging the edge of a range", FALSE);
  measure_hotspots (trace, "Hotspots, from a tiny range to nearly everything", TRUE);
  for (StalOperationKind kind = 0; kind <= STAL_OPERATION_AS_USER; kind++)
    measure_operation (trace, kind);
}

int
main (int argc, char **argv)
{
  g_autoptr (StalTraceRef) trace = build_trace ();

  print_times_head ("Change");
  if (g_strcmp0 (argv[1], "paint") != 0)
    measure_changes (trace);
  measure_paint (trace);
  return 0;
}
