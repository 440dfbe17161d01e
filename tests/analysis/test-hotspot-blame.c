/* Who is blamed, at which lines and for how much, on synthetic traces. */
#include "analysis/hotspots/hotspots.h"
#include "support/tasks.h"
#include "support/test.h"

static const StalHotspots *
search (const char *text)
{
  g_autoptr (StalTraceRef) trace = stal_test_build_tasks (text);
  g_autoptr (StalHotspotFinder) finder = stal_hotspot_finder_new (trace);
  StalSelection everything = stal_selection_everything (trace);

  return stal_hotspot_finder_run (finder, &everything, &(StalOperations){ 0 }, NULL);
}

static const char *
get_name (const StalHotspots *report, StalFunctionId function)
{
  return function == STAL_NONE ? "none" : report->trace->functions.data[function].name;
}

/* @expected has "name class total @line…" for each hotspot. */
static void
assert_rows (const StalHotspots *report, const char *expected)
{
  static const char *const classes[] = { "cpu", "allocation", "cache", "lock", "syscall" };
  g_autoptr (GString) text = g_string_new (NULL);

  STAL_ARRAY_FOREACH (hotspot, &report->ranked)
    {
      g_string_append_printf (text, "%s%s %s %d", text->len ? ", " : "",
                              get_name (report, hotspot->function), classes[hotspot->class],
                              (int) hotspot->total);
      for (guint i = 0; i < hotspot->n_lines; i++)
        g_string_append_printf (text, " @%u",
                                stal_hot_line_get_place (&hotspot->lines[i], report->trace).number);
    }
  ck_assert_str_eq (text->str, expected);
}

#define ON_ONE " thread=1 count="

STAL_TEST (a_copy_is_one_hotspot_at_the_line_that_copies)
{
  g_autoptr (StalHotspotsRef) report =
      search ("sample main@3;total@18;+Row::Row@6;memcpy@90 0" ON_ONE "20\n"
              "sample main@3;total@18;+Row::Row@6;rt.allocate@91 100" ON_ONE "10\n"
              "sample main@3;total@22;+Row::~Row@6;rt.allocate@91 200" ON_ONE "60\n"
              "sample main@3;total@20 300" ON_ONE "10\n"
              "function memcpy system");

  assert_rows (report, "total allocation 100 @18 @20 @3");
  ck_assert_int_eq (report->ranked.data[0].costs[STAL_COST_COPYING], 20);
  ck_assert_double_eq_tol (report->ranked.data[0].gain, 10, 1e-9);
}

STAL_TEST (a_constructor_does_not_hide_the_work_that_it_calls)
{
  g_autoptr (StalHotspotsRef) report =
      search ("sample main@3;Parser::Parser@6;parse@40 0" ON_ONE "30");

  assert_rows (report, "parse cpu 30 @40 @6");
}

STAL_TEST (a_tiny_helper_goes_to_its_loop_and_a_larger_one_does_not)
{
  g_autoptr (StalHotspotsRef) report = search ("function area start=10\nfunction scan start=20\n"
                                               "sample main@3;+area@11 0" ON_ONE "60\n"
                                               "sample main@5;+scan@24 100" ON_ONE "40");

  assert_rows (report, "main cpu 60 @3 @11, scan cpu 40 @24 @5");
}

STAL_TEST (a_callback_goes_to_the_call_of_the_library)
{
  g_autoptr (StalHotspotsRef) report =
      search ("function qsort system\nfunction merge system\nfunction less start=10\n"
              "sample order@3;qsort@90;merge@91;less@11 0" ON_ONE "60\n"
              "sample order@3;qsort@90;merge@91 100" ON_ONE "40");

  assert_rows (report, "order cpu 100 @3 @11");
  ck_assert_str_eq (get_name (report, report->ranked.data[0].callees[0].function), "qsort");
  ck_assert_int_eq (report->ranked.data[0].callees[0].weight, 100);
}

STAL_TEST (an_interpreter_is_no_callee)
{
  g_autoptr (StalHotspotsRef) report = search ("function Interpreter runtime\n"
                                               "sample fib@3;Interpreter@90 0" ON_ONE "60");

  ck_assert_int_eq (report->ranked.data[0].costs[STAL_COST_OWN], 60);
  ck_assert_uint_eq (report->ranked.data[0].callees[0].function, STAL_NONE);
}

STAL_TEST (main_does_not_answer_for_its_event_loop)
{
  g_autoptr (StalHotspotsRef) report =
      search ("function UIApplicationMain system\nfunction layout system\n"
              "sample main@3;UIApplicationMain@90;layout@91 0" ON_ONE "60\n"
              "sample main@3;UIApplicationMain@90;draw@20 100" ON_ONE "40");

  assert_rows (report, "layout cpu 60, draw cpu 40 @20 @3");
}

STAL_TEST (the_collector_works_for_those_who_allocate)
{
  g_autoptr (StalHotspotsRef) report = search ("function rt.allocate runtime\n"
                                               "sample join@3;rt.allocate@90 0" ON_ONE "60\n"
                                               "sample split@7;rt.allocate@90 100" ON_ONE "20\n"
                                               "sample rt.collect 0 thread=2 count=40");

  assert_rows (report, "join allocation 90 @3, split allocation 30 @7");
  ck_assert_int_eq (report->ranked.data[0].collected, 30);
}

STAL_TEST (a_copy_that_is_returned_is_destroyed_at_its_makers_cost)
{
#define DESTROYS "sample main@3;+Row::~Row@6;rt.allocate@91 200" ON_ONE "40\n"
  g_autoptr (StalHotspotsRef) returned =
      search (DESTROYS "sample main@2;get@18;+Row::Row@6;rt.allocate@91 0" ON_ONE "60");
  g_autoptr (StalHotspotsRef) own =
      search (DESTROYS "sample main@2;get@18;+Row::Row@6;rt.allocate@91 0" ON_ONE "50\n"
                       "sample main@4;+Row::Row@6;rt.allocate@91 100" ON_ONE "30");

  assert_rows (returned, "get allocation 100 @18 @2");
  ck_assert_int_eq (returned->ranked.data[0].destroyed, 40);
  assert_rows (own, "main allocation 70 @4 @3, get allocation 50 @18 @2");
}

STAL_TEST (items_that_a_library_moves_are_no_copy)
{
  g_autoptr (StalHotspotsRef) report =
      search ("function erase system\nsample sweep@3;erase@90;+Row::operator=@6 0" ON_ONE "60");

  assert_rows (report, "sweep cpu 60 @3");
}

STAL_TEST (an_exception_is_known_by_its_throw)
{
  g_autoptr (StalHotspotsRef) report =
      search ("function stol system\nfunction fillInStackTrace system\nfunction unwind system\n"
              "sample parse@3;stol@90;fillInStackTrace@91;unwind@92 0" ON_ONE "60");

  ck_assert_str_eq (get_name (report, report->ranked.data[0].entries[STAL_COST_LIBRARY]),
                    "fillInStackTrace");
}

STAL_TEST (a_callback_that_keeps_its_row_knows_who_calls_it)
{
  g_autoptr (StalHotspotsRef) report =
      search ("function qsort system\nfunction merge system\n"
              "sample order@3;qsort@90;merge@91;less@11;rt.allocate@92 0" ON_ONE "60");

  assert_rows (report, "less allocation 60 @11 @3");
  ck_assert_str_eq (get_name (report, report->ranked.data[0].host), "qsort");
}

#define MAIN_JOINS "1 main is-main ended Waiting:0-1000,waker=2,stack=main@2;rt.join@90\n"

STAL_TEST (a_lock_costs_its_holder_what_it_did_meanwhile)
{
  g_autoptr (StalHotspotsRef) report =
      search (MAIN_JOINS
              "2 read ended Running:0-200,thread=1 "
              "Waiting:200-1000,waker=3,stack=read@10;rt.lock@91,waker-stack=load@25;rt.lock@91\n"
              "3 load Waiting:200-600,stack=load@22;ask@30;rt.sleep@92 "
              "Waiting:600-1000,waker=4,stack=load@23;rt.receive@93\n"
              "4 serve Running:600-1000,thread=2\n"
              "sample read@9 0" ON_ONE "50\nsample serve@40 600 thread=2 count=400");

  assert_rows (report, "load lock 800 @22 @23 @30, read cpu 200 @9");
  ck_assert_int_eq (report->basis, STAL_BASIS_CRITICAL_PATH);
  ck_assert_str_eq (get_name (report, report->ranked.data[0].waiter), "read");
  ck_assert_double_eq_tol (report->ranked.data[0].gain, 5, 1e-9);
}

STAL_TEST (what_a_waker_did_before_it_took_the_lock_is_not_held)
{
  g_autoptr (StalHotspotsRef) report = search (
      MAIN_JOINS "2 work ended "
                 "Waiting:0-1000,waker=3,stack=work@10;rt.lock@91,waker-stack=work@15;rt.lock@91\n"
                 "3 work Waiting:0-300,stack=work@8;rt.sleep@92 "
                 "Waiting:300-1000,stack=work@12;rt.read@93,measured");

  assert_rows (report, "work lock 1000 @12 @10");
  ck_assert_int_eq (report->ranked.data[0].queued[STAL_QUEUE_LOCK], 700);
}

STAL_TEST (calls_that_queue_behind_each_other_gain_no_more_than_their_number)
{
#define TURN(start, end, waker)                                                                    \
  " work ended Waiting:0-" start ",waker=" waker                                                   \
  ",stack=work@10;rt.lock@91,waker-stack=work@15;rt.lock@91 Waiting:" start "-" end                \
  ",stack=work@12;rt.sleep@92\n"
  g_autoptr (StalHotspotsRef) report =
      search (MAIN_JOINS "2" TURN ("750", "1000", "3") "3" TURN ("500", "750", "4") "4" TURN (
          "250", "500",
          "5") "5 work ended Waiting:0-250,stack=work@12;rt.sleep@92\nsample idle 0" ON_ONE "1");

  assert_rows (report, "work lock 1000 @12 @10");
  ck_assert_double_eq_tol (report->ranked.data[0].gain, 4, 1e-9);
}

STAL_TEST (tasks_that_wait_one_after_another_are_their_starters_hotspot)
{
#define JOIN(range, waker) " Waiting:" range ",waker=" waker ",stack=main@2;send@7;rt.join@90"
#define POST(range) " post parent=1 ended Waiting:" range ",stack=post@20;rt.sleep@92\n"
  g_autoptr (StalHotspotsRef) report = search (
      "1 main is-main ended" JOIN ("0-250", "2") JOIN ("250-500", "3") JOIN ("500-750", "4")
          JOIN ("750-1000", "5") "\n"
                                 "2" POST ("0-250") "3" POST ("250-500") "4" POST (
                                     "500-750") "5" POST ("750-1000") "sample idle 0" ON_ONE "1");

  assert_rows (report, "send syscall 1000 @7 @2");
  ck_assert_int_eq (report->ranked.data[0].queued[STAL_QUEUE_SERIES], 1000);
}

STAL_TEST (a_timeout_that_others_wait_behind_is_a_sleep)
{
#define LINGERS(range) " Waiting:" range ",stack=run@30;collect@47;rt.receive@93"
  g_autoptr (StalHotspotsRef) report =
      search (MAIN_JOINS
              "2 add ended Waiting:0-1000,waker=3,stack=add@10;rt.receive@93,waker-stack=run@32\n"
              "3 run" LINGERS ("0-300") LINGERS ("300-600")
                  LINGERS ("600-900") " Running:900-1000,thread=1\n"
                                      "sample run@31 900" ON_ONE "100");

  assert_rows (report, "collect syscall 900 @47 @30, run cpu 100 @31");
}

/* The main task sleeps 50 times at @stack. A tenth of the time, @worker works. */
static const StalHotspots *
search_sleeper (const char *stack, int worker)
{
  g_autoptr (GString) text = g_string_new ("1 main is-main ended Waiting:0-1,waker=2");

  for (int at = 1; at < 1000; at += 20)
    g_string_append_printf (text,
                            " Running:%d-%d,thread=1 Waiting:%d-%d,stack=%s;rt.sleep@92,measured",
                            at, at + 2, at + 2, at + 20, stack);
  g_string_append (text, "\n2 work Running:0-1000,thread=2\n");
  for (int at = 1; at < 1000; at += 20)
    g_string_append_printf (text, "sample sign@5 %d thread=%d count=2\n", at, worker);
  return search (text->str);
}

STAL_TEST (a_sleep_in_the_midst_of_the_main_tasks_work_is_suspected)
{
  g_autoptr (StalHotspotsRef) polls = search_sleeper ("main@2;flash@10;await@20", 1);
  g_autoptr (StalHotspotsRef) loops = search_sleeper ("main@2;run@10", 1);
  g_autoptr (StalHotspotsRef) idles = search_sleeper ("main@2;serve@10;await@20", 2);

  assert_rows (polls, "await syscall 900 @20 @10, sign cpu 100 @5");
  ck_assert_int_eq (polls->ranked.data[0].confidence, STAL_CONFIDENCE_SUSPECTED);
  assert_rows (loops, "sign cpu 100 @5");
  assert_rows (idles, "sign cpu 100 @5");
}

STAL_TEST (a_semaphore_is_a_lock_and_a_stage_is_not)
{
#define BEHIND(waiter)                                                                             \
  MAIN_JOINS "2 work ended Waiting:0-1000,waker=3,stack=" waiter ";rt.condition@91,"               \
             "waker-stack=send@14;release@50\n"                                                    \
             "3 work Waiting:0-400,stack=send@12;ask@30;rt.sleep@92 "                              \
             "Waiting:400-800,stack=send@12;ask@30;rt.sleep@92 "                                   \
             "Waiting:800-1000,stack=send@12;ask@30;rt.sleep@92\n"
  g_autoptr (StalHotspotsRef) pool =
      search (BEHIND ("send@10;acquire@40") "sample idle 0" ON_ONE "1");
  g_autoptr (StalHotspotsRef) stage = search (BEHIND ("show@60") "sample idle 0" ON_ONE "1");

  assert_rows (pool, "send lock 1000 @12 @10 @30");
  assert_rows (stage, "send syscall 1000 @12 @30");
  ck_assert_int_eq (stage->ranked.data[0].queued[STAL_QUEUE_RESULT], 1000);
}

STAL_TEST (a_straggler_ranks_before_a_busier_thread_that_nobody_waits_for)
{
  g_autoptr (StalHotspotsRef) report =
      search (MAIN_JOINS "2 work parent=1 ended Running:0-1000,thread=1\n"
                         "3 work parent=1 ended Running:0-400,thread=2\n"
                         "4 spin Running:0-1000,thread=3\n"
                         "sample work@5 0" ON_ONE "1000\nsample work@5 0 thread=2 count=400\n"
                         "sample spin@9 0 thread=3 count=1000");

  assert_rows (report, "work cpu 1000 @5");
  ck_assert_int_eq (report->ranked.data[0].queued[STAL_QUEUE_JOIN], 600);
}

STAL_TEST (a_sleep_that_only_sets_the_length_of_a_run_is_no_hotspot)
{
  g_autoptr (StalHotspotsRef) report =
      search (MAIN_JOINS "2 timer ended Waiting:0-1000,stack=timer@3;rt.sleep@92\n"
                         "3 spin Running:0-1000,thread=1\nsample spin@9 0" ON_ONE "1000");

  assert_rows (report, "spin cpu 1000 @9");
}

STAL_TEST (a_client_loses_its_time_on_the_network)
{
  g_autoptr (StalHotspotsRef) report =
      search ("1 main is-main ended Waiting:0-900,waker=2,stack=main@2;get@10;rt.receive@93 "
              "Running:900-1000,thread=1\n"
              "2 rt.fetch Waiting:0-900,stack=rt.fetch@94\nsample main@4 900" ON_ONE "100");

  assert_rows (report, "get syscall 900 @10 @2, main cpu 100 @4");
}

#define SERVER                                                                                     \
  "1 main is-main Waiting:0-1000,stack=main@2;rt.socket@90,measured\n"                             \
  "2 load Waiting:100-400,stack=load@22;rt.sleep@92,measured\n"
#define QUEUES                                                                                     \
  " read Waiting:100-400,waker=2,stack=read@10;rt.lock@91,waker-stack=load@25,measured\n"

STAL_TEST (a_server_charges_each_waiter_to_the_holder_and_lists_leaks_apart)
{
  g_autoptr (StalHotspotsRef) report = search (
      SERVER "3" QUEUES "4" QUEUES "5 audit Waiting:200-1000,stack=audit@70;rt.send@95,measured\n"
             "6 audit Waiting:400-1000,stack=audit@70;rt.send@95,measured\n"
             "7 audit Waiting:600-1000,stack=audit@70;rt.send@95,measured\n"
             "8 idle Waiting:0-500,waker=2,stack=idle@80;next@85;rt.condition@96,measured");

  assert_rows (report, "load lock 600 @22");
  ck_assert_int_eq (report->basis, STAL_BASIS_HOLDERS);
  ck_assert_uint_eq (report->leaks.len, 1);
  ck_assert_str_eq (get_name (report, report->leaks.data[0].function), "audit");
  ck_assert_uint_eq (report->leaks.data[0].n_tasks, 3);
}

/* Each waiter waits behind all before it, so there are too many steps to follow every one. */
STAL_TEST (a_long_queue_is_estimated_from_some_of_its_waits)
{
  const int n_tasks = 2000;
  g_autoptr (GString) text = g_string_new (NULL);

  g_string_printf (text, "1 main is-main Waiting:0-%d,stack=main@2;rt.socket@90\n", 100 * n_tasks);
  for (int i = 0; i < n_tasks; i++)
    {
      g_string_append_printf (text, "%d work ended", i + 2);
      if (i > 0)
        g_string_append_printf (
            text, " Waiting:0-%d,waker=%d,stack=work@10;rt.lock@91,waker-stack=work@15,measured",
            10 * i, i + 1);
      g_string_append_printf (text, " Waiting:%d-%d,stack=work@12;rt.sleep@92\n", 10 * i,
                              10 * i + 10);
    }
  g_autoptr (StalHotspotsRef) report = search (text->str);
  ck_assert_uint_eq (report->ranked.len, 1);
  ck_assert_double_eq_tol ((double) report->ranked.data[0].costs[STAL_COST_SLEEP],
                           10.0 * n_tasks * (n_tasks - 1) / 2, 1);
}
