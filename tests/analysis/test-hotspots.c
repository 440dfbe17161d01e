#include "analysis/hotspots/hotspots.h"
#include "support/test.h"
#include "support/traces.h"
#include "view/hotspots/wording.h"
#include "view/profile/tables.h"

/* Synthetic perf text is written from lines of "COUNT EVENT PERIOD STACK [TID]". A stack runs from
 * the root; a frame that starts with "c:" is in the C library, and with "k:" in the kernel. An
 * event of "pile" is cpu-clock on one instruction. "S" and "R" leave the CPU for PERIOD, asleep or
 * preempted. */
typedef struct
{
  GString *text;
  gint64 now;
  guint n_samples;
} Script;

static void
write_header (Script *self, const char *tid)
{
  g_string_append_printf (self->text, "app 1/%s [000] %d.%09d: ", tid,
                          (int) (1 + self->now / 1000000000), (int) (self->now % 1000000000));
}

static void
write_stack (Script *self, const char *stack, guint offset)
{
  g_auto (GStrv) frames = g_strsplit (stack, ";", -1);

  for (guint i = g_strv_length (frames); i-- > 0;)
    {
      gboolean is_kernel = g_str_has_prefix (frames[i], "k:");
      gboolean is_library = g_str_has_prefix (frames[i], "c:");
      g_string_append_printf (self->text, "\t%s%x %s (%s)\n", is_kernel ? "ffffffff8100" : "",
                              0x1000 + offset, frames[i] + (is_kernel || is_library ? 2 : 0),
                              is_kernel    ? "[kernel.kallsyms]"
                              : is_library ? "/usr/lib/libc.so.6"
                                           : "/home/app");
    }
  g_string_append_c (self->text, '\n');
}

static void
write_event (Script *self, const char *event, gint64 period, const char *stack, const char *tid)
{
  gboolean is_piled = g_str_equal (event, "pile");

  write_header (self, tid);
  if (strlen (event) > 1)
    {
      if (period > 0)
        g_string_append_printf (self->text, "%" G_GINT64_FORMAT " ", period);
      g_string_append_printf (self->text, "%s:\n", is_piled ? "cpu-clock" : event);
      write_stack (self, stack, is_piled ? 0 : self->n_samples++ % 10);
      self->now += 1000000;
      return;
    }
  g_string_append_printf (self->text,
                          "sched:sched_switch: prev_comm=app prev_pid=%s prev_prio=120 "
                          "prev_state=%s ==> next_comm=swapper/0 next_pid=0 next_prio=120\n",
                          tid, event);
  write_stack (self, stack, 0);
  write_header (self, tid);
  g_string_append (self->text,
                   *event == 'R' ? "PERF_RECORD_SWITCH OUT preempt\n" : "PERF_RECORD_SWITCH OUT\n");
  self->now += period;
  write_header (self, tid);
  g_string_append (self->text, "PERF_RECORD_SWITCH IN\n");
}

static const StalTrace *
record (const char *lines)
{
  g_auto (GStrv) rows = g_strsplit (lines, "\n", -1);
  g_autoptr (GString) text = g_string_new (NULL);
  Script script = { text };

  stal_test_use_decimal_point ();
  for (char **row = rows; *row; row++)
    {
      g_auto (GStrv) words = g_strsplit (*row, " ", -1);
      for (gint64 i = g_ascii_strtoll (words[0], NULL, 10); i > 0; i--)
        write_event (&script, words[1], g_ascii_strtoll (words[2], NULL, 10), words[3],
                     words[4] ? words[4] : "1");
    }
  return stal_test_load_text (text->str);
}

static const StalHotspots *
search (const char *lines)
{
  g_autoptr (StalTraceRef) trace = record (lines);
  g_autoptr (StalHotspotFinder) finder = stal_hotspot_finder_new (trace);
  StalSelection everything = stal_selection_everything (trace);

  return stal_hotspot_finder_run (finder, &everything, &(StalOperations){ 0 }, NULL);
}

/* Takes @report. */
static void
assert_verdicts (const StalHotspots *report, const char *expected)
{
  g_autoptr (GString) text = g_string_new (NULL);

  STAL_ARRAY_FOREACH (hotspot, &report->ranked)
    {
      g_string_append (text, text->len ? ", " : "");
      stal_hotspot_append_name (hotspot, report, TRUE, text);
      g_string_append_printf (text, ": %s %s", stal_confidence_get_name (hotspot->confidence),
                              stal_hotspot_class_get_name (hotspot->class));
    }
  ck_assert_str_eq (text->str, expected);
  stal_hotspots_unref (report);
}

/* Takes @notes. */
static void
assert_note (StalNotes notes, const char *words, const char *command)
{
  const char *found = "no such note";

  STAL_ARRAY_FOREACH (note, &notes)
    if (strstr (note->text, words))
      found = note->command ? note->command : "no command";
  stal_assert_contains (found, command);
  stal_notes_clear (&notes);
}

#define CLOCK " cpu-clock 1000000 "
#define FAULT "k:asm_exc_page_fault;k:handle_mm_fault"
#define SYSCALL "k:entry_SYSCALL_64_after_hwframe;k:do_syscall_64"
#define FUTEX SYSCALL ";k:__x64_sys_futex;k:schedule"

STAL_TEST (each_class_has_its_signature)
{
  assert_verdicts (search ("160" CLOCK "main;hash\n"
                           "150" CLOCK "main;parse;c:malloc;c:_int_malloc\n"
                           "140 pile 1000000 main;walk\n"
                           "130 S 1000000 main;serve;update;c:pthread_mutex_lock;" FUTEX "\n"
                           "120" CLOCK "main;log;c:write;" SYSCALL ";k:ksys_write"),
                   "hash: likely cpu, parse: confirmed allocation, walk: suspected cache, update: "
                   "confirmed lock, log: confirmed syscall");
}

STAL_TEST (a_mixed_function_keeps_its_own_work)
{
  g_autoptr (StalHotspotsRef) report = search ("45" CLOCK "main;parse;c:malloc\n35" CLOCK
                                               "main;parse\n20" CLOCK "main;parse;c:read;" SYSCALL);
  const StalHotspot *parse = &report->ranked.data[0];
  g_auto (GStrv) evidence = stal_hotspot_dup_evidence (parse, report);

  assert_verdicts (stal_hotspots_ref (report), "parse: likely allocation");
  ck_assert_int_eq (parse->costs[STAL_COST_SYSCALL], 20000000);
  ck_assert_double_eq_tol (stal_hotspot_get_gain (parse, report), 100 / 35.0, 1e-9);
  ck_assert_str_eq (stal_hotspot_format_gain (parse, report).text, "2.9×");
  ck_assert_str_eq (evidence[0], "Its costliest calls: malloc (45.0%), read (20.0%).");
  ck_assert_str_eq (evidence[1],
                    "45.0% (45.00 ms) goes to allocating, freeing or collecting memory.");
  assert_verdicts (search ("10" CLOCK "main;parse;c:malloc\n90" CLOCK "main;parse"),
                   "parse: likely cpu");
}

STAL_TEST (page_faults_under_an_allocator_are_allocation)
{
  assert_verdicts (search ("100" CLOCK "main;grow;c:malloc;" FAULT), "grow: confirmed allocation");
}

STAL_TEST (joins_sleeps_pollers_and_preemption_are_not_contention)
{
  assert_verdicts (search ("30" CLOCK "main;hash\n"
                           "20 S 90000000 main;finish;c:pthread_join;" FUTEX "\n"
                           "20 S 90000000 main;pause;c:nanosleep;" SYSCALL "\n"
                           "20 S 90000000 main;serve;c:epoll_wait;" SYSCALL "\n"
                           "20 S 90000000 c:start_thread;worker;c:pthread_cond_wait;" FUTEX " 2\n"
                           "20 R 90000000 main;update;c:pthread_mutex_lock;k:schedule"),
                   "hash: likely cpu");
}

STAL_TEST (time_blocked_in_io_is_a_syscall)
{
  assert_verdicts (search ("30" CLOCK "main;hash\n100 S 1000000 main;save;c:fsync;" SYSCALL),
                   "save: confirmed syscall, hash: likely cpu");
}

STAL_TEST (broken_stacks_are_pooled_by_class)
{
  g_autoptr (StalHotspotsRef) report =
      search ("70" CLOCK "c:malloc\n40" CLOCK "c:_int_free\n50" CLOCK "c:write;" SYSCALL);

  assert_verdicts (stal_hotspots_ref (report),
                   "unknown callers of malloc, _int_free: confirmed allocation, unknown caller of "
                   "write: likely syscall");
  assert_note (stal_hotspot_list_notes (&report->ranked.data[0], report, STAL_RECORDER_PERF),
               "whole stacks", "--call-graph dwarf");
}

STAL_TEST (a_collector_points_to_the_allocation_profile)
{
  g_autoptr (StalHotspotsRef) report =
      search ("100" CLOCK "runtime.gcBgMarkWorker;runtime.gcDrain");

  assert_verdicts (stal_hotspots_ref (report), "garbage collector: confirmed allocation");
  assert_note (stal_hotspot_list_notes (&report->ranked.data[0], report, STAL_RECORDER_PERF),
               "allocation profile", "-memprofile");
}

STAL_TEST (what_is_not_judged_comes_with_a_command)
{
  g_autoptr (StalHotspotsRef) report = search ("100 pile 1000000 main;walk");

  ck_assert (!stal_hotspots_can_judge (report, STAL_CLASS_LOCK));
  assert_note (stal_hotspots_list_notes (report, STAL_RECORDER_PERF), "Locks are not judged",
               "--switch-events");
  assert_note (stal_hotspots_list_notes (report, STAL_RECORDER_INSTRUMENTS), "Locks are not judged",
               "System Trace");
  assert_note (stal_hotspots_list_notes (report, STAL_RECORDER_GO), "Locks are not judged",
               "-trace");
  assert_note (stal_hotspot_list_notes (&report->ranked.data[0], report, STAL_RECORDER_PERF),
               "slow division", "cache-misses");
}

STAL_TEST (the_jvms_interpreter_stands_for_the_users_methods)
{
  assert_verdicts (search ("100" CLOCK "Interpreter;Interpreter;java.util.List.get\n"
                           "50" CLOCK "Interpreter;org.shop.Cart.sum;Interpreter"),
                   "Interpreter: likely cpu, org.shop.Cart.sum: likely cpu");
}

STAL_TEST (too_few_samples_or_no_symbols_give_no_verdict)
{
  const StalHotspots *few = search ("19" CLOCK "main;hash");
  const StalHotspots *stripped = search ("200" CLOCK "[unknown];[unknown]");

  assert_note (stal_hotspots_list_notes (few, STAL_RECORDER_PERF), "too few samples", "-F 9999");
  assert_note (stal_hotspots_list_notes (few, STAL_RECORDER_PERF), ". Record more samples", "perf");
  assert_note (stal_hotspots_list_notes (stripped, STAL_RECORDER_PERF), "no symbols",
               "perf record");
  assert_verdicts (few, "");
  assert_verdicts (stripped, "");
}

#define COUNTERS                                                                                   \
  "200 cycles 1000 main;walk\n40 instructions 2000 main;walk\n40 cache-references 100 "            \
  "main;walk\n40 cache-misses 30 main;walk\n"                                                      \
  "100 cycles 1000 main;hash\n100 instructions 3000 main;hash\n29 cache-references 100 "           \
  "main;hash\n29 cache-misses 90 main;hash"

STAL_TEST (counters_tell_cache_from_cpu)
{
  const StalHotspots *report = search (COUNTERS);

  ck_assert_double_eq_tol (report->ranked.data[0].ipc, 0.4, 1e-9);
  ck_assert_double_eq_tol (report->ranked.data[0].miss_rate, 0.3, 1e-9);
  ck_assert_double_lt (report->ranked.data[1].miss_rate, 0);
  assert_verdicts (report, "walk: confirmed cache, hash: confirmed cpu");
}

STAL_TEST (functions_get_ratios_where_samples_suffice)
{
  g_autoptr (StalTraceRef) trace = record (COUNTERS);
  StalSelection everything = stal_selection_everything (trace);
  StalOperations none = { 0 };
  g_autoptr (StalTransform) transform = stal_transform_new (trace, &none, NULL);
  g_autoptr (StalProfileRef) profile = stal_profile_new (trace, &everything, transform, NULL, NULL);
  g_autoptr (StalTable) table = stal_function_table_new (profile);
  g_autoptr (GString) scratch = g_string_new (NULL);
  guint ipc = table->n_columns;

  ck_assert (stal_function_table_add_ratios (table, &everything, &none, NULL));
  ck_assert_str_eq (table->columns[ipc].key, "ipc");
  ck_assert_double_eq_tol (stal_table_get_value (table, 1, ipc, scratch).real, 3, 1e-9);
  ck_assert_double_eq_tol (stal_table_get_value (table, 0, ipc + 1, scratch).real, 30, 1e-9);
  ck_assert_int_eq (stal_table_get_value (table, 1, ipc + 1, scratch).type, STAL_VALUE_NONE);
}

STAL_TEST (only_like_counters_are_divided)
{
  static const struct
  {
    const char *lines;
    double ipc, miss_rate;
    gint64 total;
  } cases[] = {
    { "40 cycles:upp 10 f\n40 instructions:u 20 f", 2, -1, 400 },
    { "40 cycles 10 f\n40 instructions:u 20 f", -1, -1, 400 },
    { "50 cycles 10 f\n40 cycles:u 5 f\n40 instructions:u 20 f", 4, -1, 200 },
    { "40 cycles 0 f\n40 instructions 0 f", -1, -1, 40 },
    { "40 cpu_core/cycles/u 10 f\n40 cpu_core/instructions/ 20 f", -1, -1, 400 },
    { "40 cpu_core/cycles/ 10 f\n40 cpu_atom/cycles/ 10 f\n40 cpu_core/instructions/ 20 f", -1, -1,
      800 },
    { "40 cpu_core/cycles/ 10 f\n40 cpu_atom/cycles/ 10 f\n40 cpu_core/instructions/ 20 f\n40 "
      "cpu_atom/instructions/ 10 f",
      1.5, -1, 800 },
    { "40 cycles 10 f\n40 LLC-loads 20 f\n40 LLC-load-misses 5 f", -1, 0.25, 400 },
    { "40 cycles 10 f\n40 L1-dcache-loads 20 f\n40 LLC-load-misses 5 f", -1, -1, 400 },
    { "40 cpu-clock 0 f", -1, -1, 40 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (StalHotspotsRef) report = search (cases[i].lines);
      const StalHotspot *f = report->ranked.data;
      ck_assert_msg (f && f->ipc == cases[i].ipc && f->miss_rate == cases[i].miss_rate &&
                         f->total == cases[i].total,
                     "%s", cases[i].lines);
    }
}

STAL_TEST (the_ranking_follows_range_tracks_and_categories)
{
  g_autoptr (StalTraceRef) trace = record ("40" CLOCK "main;hash\n30" CLOCK "main;sort;c:qsort 2");
  g_autoptr (StalHotspotFinder) finder = stal_hotspot_finder_new (trace);
  g_auto (StalSelection) selection = stal_selection_everything (trace);
  g_auto (StalOperations) operations = { 0 };

  assert_verdicts (stal_hotspot_finder_run (finder, &selection, &operations, NULL),
                   "hash: likely cpu, sort: likely cpu");
  selection.range = (StalRange){ 15000000, 70000000 };
  assert_verdicts (stal_hotspot_finder_run (finder, &selection, &operations, NULL),
                   "sort: likely cpu, hash: likely cpu");
  stal_array_push (&selection.tracks, trace->threads.data[1].track);
  assert_verdicts (stal_hotspot_finder_run (finder, &selection, &operations, NULL),
                   "sort: likely cpu");
  stal_operations_append (
      &operations,
      &(StalOperation){ STAL_OPERATION_AS_USER, (GStrv) (const char *[]){ "libc.so.6", NULL } });
  assert_verdicts (stal_hotspot_finder_run (finder, &selection, &operations, NULL),
                   "qsort: likely cpu");
}
