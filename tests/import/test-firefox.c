/* The JSON here is synthetic, and has ' for every quote. */
#include "support/scratch.h"
#include "support/test.h"
#include "support/traces.h"
#include "symbols/native/elf-file.h"

#include <sys/auxv.h>

#define META(version, more) "'meta':{'preprocessedProfileVersion':" #version more "},"
#define FRAMES                                                                                     \
  "'stringArray':['main','work'],'funcTable':{'name':[0,1]},'frameTable':{'func':[0,1]},"
#define TABLES FRAMES "'stackTable':{'frame':[0,1],'prefix':[null,0]}"
#define PROCESSED(meta, samples, thread, top)                                                      \
  "{" META (49, meta) "'threads':[{'pid':'7','tid':8," TABLES ",'samples':{" samples "}" thread    \
                      "}]" top "}"
#define GECKO(start, pid, location, more)                                                          \
  "{'meta':{'version':34,'interval':1,'startTime':" #start "},'threads':[{'pid':" #pid ","         \
  "'samples':{'data':[[1,1],[2,0]],'schema':{'stack':1,'time':0,'threadCPUDelta':2}},"             \
  "'stackTable':{'schema':{'prefix':0,'frame':1},'data':[[null,0],[0,1]]},"                        \
  "'frameTable':{'schema':{'location':0,'line':1},'data':[[0],[1,12]]},"                           \
  "'stringTable':['(root)','" location "']}]" more "}"

static char *
dup_json (const char *text)
{
  return g_strdelimit (g_strdup (text), "'", '"');
}

static const StalTrace *
load (const char *text)
{
  g_autofree char *json = dup_json (text);

  return stal_test_load_text (json);
}

/* @warning is a part of one, or NULL if there is none. */
static void
assert_folded (const char *text, const char *measure, const char *folded, const char *warning)
{
  g_autoptr (StalTraceRef) trace = load (text);
  g_autofree char *warnings = stal_test_join_warnings (trace);

  stal_assert_taken_str (stal_test_fold_samples (trace, measure), folded);
  ck_assert_msg (warning ? strstr (warnings, warning) != NULL : !*warnings, "warnings: %s",
                 warnings);
}

static const StalTrack *
find_track (const StalTrace *trace, const char *name)
{
  STAL_ARRAY_FOREACH (track, &trace->tracks)
    if (g_str_equal (track->name, name))
      return track;
  ck_abort_msg ("no track %s", name);
  return NULL;
}

STAL_TEST (waiting_is_no_cpu_time)
{
  const char *text = PROCESSED (",'sampleUnits':{'threadCPUDelta':'\\u00b5s'}",
                                "'stack':[1,0,null],'timeDeltas':[1,1,90],'weight':[1,90,1],"
                                "'threadCPUDelta':[950,0,0]",
                                "", "");

  assert_folded (text, NULL, "main;work 950000\n", NULL);
  assert_folded (text, "samples", "main 90\nmain;work 1\n", NULL);
}

STAL_TEST (weights_keep_their_unit)
{
  assert_folded (PROCESSED ("",
                            "'stack':[1],'time':[0],'weightType':'tracing-ms','weight':[1.000001]",
                            "", ""),
                 "time", "main;work 1000001\n", NULL);
  assert_folded (
      PROCESSED ("", "'stack':[1,0],'time':[0,1],'weightType':'bytes','weight':[64,-8]", "", ""),
      "bytes", "main;work 64\n", "negative");
}

STAL_TEST (an_export_names_its_measure)
{
  g_autoptr (StalTraceRef) trace =
      load (PROCESSED (",'stalactite':{'measure':'cycles','unit':'cycles','hasTime':false}",
                       "'stack':[1],'time':[0],'weightType':'samples','weight':[5]", "", ""));

  stal_assert_taken_str (stal_test_fold_samples (trace, "cycles"), "main;work 5\n");
  ck_assert_int_eq (trace->measures.data[0].unit, STAL_UNIT_CYCLES);
  ck_assert (!trace->has_time);
}

STAL_TEST (later_versions_share_their_tables)
{
  assert_folded (
      "{" META (99, "") "'threads':[{'samples':{'stack':[1,2],'time':[0,1]}}],'shared':{" FRAMES
                        "'stackTable':{'frame':[0,1,1],'prefixOffset':[0,1,0]}}}",
      NULL, "main;work 1\nwork 1\n", NULL);
}

STAL_TEST (tables_that_do_not_fit_are_refused_by_version)
{
  static const char *const stacks[] = { "'frame':[0,1],'parent':[null,0]",
                                        "'frame':[0,1],'prefix':[1,0]",
                                        "'frame':[0,2],'prefix':[null,0]",
                                        "'frame':[0],'prefix':[null]" };

  for (gsize i = 0; i < G_N_ELEMENTS (stacks); i++)
    {
      g_autofree char *text =
          g_strconcat ("{" META (99, "") "'threads':[{'samples':{'stack':[1],'time':[0]}," FRAMES
                                         "'stackTable':{",
                       stacks[i], "}}]}", NULL);
      g_autofree char *json = dup_json (text);
      g_autoptr (GError) error = NULL;

      ck_assert_ptr_null (stal_test_try_load (stal_scratch_write ("a.json", json, -1), &error));
      stal_assert_contains (error->message, "version 99 of the processed");
    }
}

STAL_TEST (a_cut_costs_only_its_thread)
{
  assert_folded ("{" META (49, "") "'threads':[{" TABLES
                                   ",'samples':{'stack':[1],'time':[0]}},{'sam",
                 NULL, "main;work 1\n", "cut off");
}

STAL_TEST (child_processes_have_their_own_clock)
{
  g_autoptr (StalTraceRef) trace =
      load (GECKO (1000, 1, "draw (http://host:80/a.js:10:4)[3]",
                   ",'processes':[" GECKO (1500, 2, "paint (in libxul.so) + 12", "") "]"));

  stal_assert_taken_str (stal_test_fold_samples (trace, NULL),
                         "(root) 2\n(root);draw 1\n(root);paint 1\n");
  ck_assert_int_eq (trace->duration_ns, 501000000);
  STAL_ARRAY_FOREACH (function, &trace->functions)
    if (g_str_equal (function->name, "draw"))
      ck_assert_str_eq (function->source_path, "http://host:80/a.js");
}

STAL_TEST (addresses_count_from_their_library)
{
  assert_folded ("{'profile':" GECKO (0, 1, "0x5010",
                                      ",'libs':[{'name':'b','start':20480,'end':30000},"
                                      "{'name':'a','start':0,'end':20480}]") "}",
                 NULL, "(root) 1\n(root);b + 0x10 1\n", NULL);
}

STAL_TEST (the_symbol_file_names_addresses_of_its_build)
{
  g_autofree char *symbols =
      dup_json ("{'string_table':['UNKNOWN','_Z4spinv'],'data':[{'debug_name':'app','code_id':'AB',"
                "'symbol_table':[{'rva':8,'symbol':1}],'known_addresses':[[16,0]]}]}");
  g_autofree char *json = dup_json ("{" META (
      49, "") "'libs':[{'name':'app','debugName':'app','codeId':'AB'},"
              "{'name':'app','debugName':'app','codeId':'CD'}],'threads':[{'stringArray':['0x10'],"
              "'resourceTable':{'lib':[0,1]},'funcTable':{'name':[0,0],'resource':[0,1]},"
              "'frameTable':{'func':[0,1],'address':[16,16]},'stackTable':{'frame':[0,1],'prefix':["
              "null,0]},"
              "'samples':{'stack':[1],'time':[0]}}]}");

  stal_scratch_write ("profile.syms.json", symbols, -1);
  g_autoptr (StalTraceRef) trace =
      stal_test_try_load (stal_scratch_write ("profile.json", json, -1), NULL);
  ck_assert_ptr_nonnull (trace);
  stal_assert_taken_str (stal_test_fold_samples (trace, NULL), "spin();app + 0x10 1\n");
}

STAL_TEST (markers_pair_up_and_memory_adds_up)
{
  g_autoptr (StalTraceRef) trace = load (PROCESSED (
      "", "'stack':[],'time':[]",
      ",'markers':{'name':[0,1,0],'phase':[2,1,3],'startTime':[10,11,-500],'endTime':[900,12,14]}",
      ",'counters':[{'name':'malloc','category':'Memory','pid':'7',"
      "'samples':{'time':[10,11,12],'count':[100,50,-120]}}]"));

  ck_assert_int_eq (trace->duration_ns, 4000000);
  ck_assert_uint_eq (trace->n_slices, 2);
  ck_assert_double_eq (find_track (trace, "malloc")->counter.most, 150);
}

/* Where this program is loaded: its program headers are in its first page. */
static guintptr
find_own_start (void)
{
  return getauxval (AT_PHDR) & ~(getauxval (AT_PAGESZ) - 1);
}

STAL_TEST (a_binary_names_addresses_only_with_its_build_id)
{
  g_autofree char *path = g_file_read_link ("/proc/self/exe", NULL);
  g_autoptr (Elf) elf = stal_elf_open (path, "");
  g_autofree char *build_id = stal_elf_dup_build_id (elf);
  const char *ids[] = { build_id, "0123456789abcdef0123456789abcdef01234567", "" };

  for (gsize i = 0; i < G_N_ELEMENTS (ids); i++)
    {
      g_autofree char *text = g_strdup_printf (
          "{" META (49, "") "'libs':[{'name':'app','path':'%s','codeId':'%s'}],"
                            "'threads':[{'stringArray':['0x10'],'resourceTable':{'lib':[0]},"
                            "'funcTable':{'name':[0],'resource':[0]},'frameTable':{'func':[0],'"
                            "address':[%u]},"
                            "'stackTable':{'frame':[0],'prefix':[null]},'samples':{'stack':[0],'"
                            "time':[0]}}]}",
          path, ids[i], (guint) ((guintptr) dup_json - find_own_start ()));
      g_autoptr (StalTraceRef) trace = load (text);
      g_autofree char *folded = stal_test_fold_samples (trace, NULL);

      stal_assert_contains (folded, i == 0 && *build_id ? "dup_json" : "app + 0x");
    }
}
