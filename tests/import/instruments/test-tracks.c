#include "model/slices/slices.h"
#include "support/test.h"
#include "support/traces.h"
#include "tables.h"

/* A backtrace is "leaf<caller". Threads are in process 7. */
static void
append_cell (GString *xml, const char *type, const char *text)
{
  g_auto (GStrv) frames = g_strsplit (text, "<", -1);

  if (g_str_equal (type, "thread"))
    g_string_append_printf (
        xml, "<thread fmt='%s'><tid>%s</tid><process fmt='app (7)'><pid>7</pid></process></thread>",
        *text == '9' ? "app 0x9" : text, text);
  else if (g_str_equal (type, "backtrace"))
    {
      g_string_append (xml, "<backtrace>");
      for (char **frame = frames; *frame; frame++)
        g_string_append_printf (xml, "<frame name='%s'/>", *frame);
      g_string_append (xml, "</backtrace>");
    }
  else
    g_string_append_printf (xml, "<%s fmt='%s'>%s</%s>", type, text, text, type);
}

static const StalTrace *
load (const char *tables)
{
  return load_tables (tables, append_cell);
}

static void
append_lane (GString *text, const StalTrace *trace, const StalLane *lane)
{
  for (gsize i = 0; i < lane->start.len; i++)
    {
      g_auto (StalIds) path = stal_stacks_dup_path (&trace->stacks, lane->stack.data[i]);
      g_string_append_printf (text, " %c:", "sicv"[lane->role]);
      STAL_ARRAY_FOREACH (function, &path)
        g_string_append_printf (text, "%s%s", function == path.data ? "" : ";",
                                trace->functions.data[*function].name);
      g_string_append_printf (text, "@%d-%d", (int) lane->start.data[i], (int) lane->end.data[i]);
    }
}

/* A line for each track. Events are marked s for state, i for instant, c for call or v for
 * interval. */
static void
assert_tracks (const char *tables, const char *expected, const char *warning)
{
  g_autoptr (StalTraceRef) trace = load (tables);
  g_autoptr (GString) text = g_string_new (NULL);
  g_autofree char *warnings = stal_test_join_warnings (trace);

  STAL_ARRAY_FOREACH (track, &trace->tracks)
    {
      g_string_append_printf (text, "%*s%s", (int) track->depth, "", track->name);
      for (StalLaneId lane = track->first_lane; lane < track->end_lane; lane++)
        append_lane (text, trace, &trace->lanes.data[lane]);
      g_string_append_c (text, '\n');
    }
  ck_assert_str_eq (text->str, expected);
  if (warning)
    stal_assert_contains (warnings, warning);
  else
    ck_assert_str_eq (warnings, "");
}

#define CALLS                                                                                      \
  "#processor-trace-intervals start:start-time duration:duration thread:thread "                   \
  "depth:layout-id self-instructions:uint64 self-cycles:uint64 backtrace:backtrace\n"

STAL_TEST (calls_that_start_together_nest_in_any_row_order)
{
  const char *rows[] = {
    "0 100 1 1 0 0 m",    "0 11 1 2 0 0 a<m",
    "10 1 1 3 0 0 z<a<m", "10 1 1 2 0 0 b<m",
    "10 1 1 3 0 0 x<b<m", "10 50 1 2 0 0 c<m",
    "10 1 1 3 0 0 y<c<m", "10 20 1 3 0 0 w<c<m",
    "10 5 2 1 0 0 m",     NULL,
  };
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (int round = 0; round < 40; round++)
    {
      g_autofree char *joined = g_strjoinv ("\n", (char **) rows);
      g_autofree char *table = g_strconcat (CALLS, joined, NULL);
      assert_tracks (table,
                     "app\n 1 c:m@0-100 c:m;a@0-11 c:m;b@10-11 c:m;c@10-60 c:m;a;z@10-11 "
                     "c:m;b;x@10-11 c:m;c;y@10-11 c:m;c;w@10-30\n 2 c:m@10-15\n",
                     NULL);
      int other = g_rand_int_range (random, 0, 9);
      const char *swapped = rows[other];
      rows[other] = rows[round % 9];
      rows[round % 9] = swapped;
    }
}

STAL_TEST (calls_give_exact_measures)
{
  g_autoptr (StalTraceRef) trace = load (CALLS "0 100 1 1 5 50 m\n10 20 1 2 7 - f<m");

  ck_assert_int_eq (trace->measures.data[stal_trace_find_measure (trace, "slice-time")].total, 100);
  ck_assert_int_eq (trace->measures.data[stal_trace_find_measure (trace, "instructions")].total,
                    12);
  ck_assert_int_eq (trace->measures.data[stal_trace_find_measure (trace, "cycles")].total, 50);
}

STAL_TEST (unreadable_calls_are_skipped)
{
  assert_tracks (CALLS
                 "x 1 1 1 0 0 f\n5 9223372036854775807 1 1 0 0 f\n5 - 1 1 0 0 f\n5 2 1 - 0 0 -",
                 "app\n 1 c:[unknown]@5-7\n", "Calls without a readable start");
}

STAL_TEST (states_gaps_and_hangs_go_to_their_owners)
{
  assert_tracks (
      "#thread-state start:start-time thread:thread state:thread-state duration:duration\n"
      "0 9 Running 5\n5 9 Blocked 5\n"
      "#processor-trace-gaps timestamp:start-time thread:thread description:string\n3 9 Gap\n"
      "#potential-hangs start:start-time duration:duration hang-type:hang-type thread:thread\n"
      "2 6 Hang 9\n#thread-info time:event-time tid:tid name:thread-name\n0 9 worker\n0 8 other",
      "app\n Hangs v:Hang@2-8\n worker s:Running@0-5 s:Blocked@5-10 i:Gap@3-3\n", NULL);
}

STAL_TEST (a_state_without_a_thread_gets_no_track)
{
  assert_tracks ("#thread-state start:start-time thread:thread state:thread-state "
                 "duration:duration\n0 9 Running 5\n0 - Blocked 5\n"
                 "#thread-info time:event-time tid:tid name:thread-name\n0 9 worker",
                 "app\n worker s:Running@0-5\n", "name no thread");
}

#define SIGNPOSTS                                                                                  \
  "#os-signpost time:event-time thread:thread event-type:event-type scope:string "                 \
  "identifier:uint64 name:string subsystem:string category:string\n"

STAL_TEST (signposts_pair_by_identifier_and_scope)
{
  assert_tracks (SIGNPOSTS
                 "1 1 Begin Process 1 a s c\n2 1 Begin Process 2 a s c\n"
                 "3 2 End Process 1 a s c\n4 1 End Process 2 a s c\n"
                 "5 1 Begin Thread 1 b s c\n6 2 End Thread 1 b s c\n9 1 Event Process 1 e s c",
                 "app\n s\n  c i:e@9-9 v:a@1-3 v:b@5-9 v:a@2-4\n", "end without having begun");
}

#define POINTS                                                                                     \
  "1 1 Begin Process 1 a s PointsOfInterest\n3 1 End Process 1 a s PointsOfInterest\n"             \
  "4 1 Event Process 1 e s PointsOfInterest\n"

STAL_TEST (a_signpost_in_many_tables_shows_once)
{
  assert_tracks (
      SIGNPOSTS POINTS SIGNPOSTS POINTS
      "#OSSignpostIntervals start:start-time duration:duration name:string category:string "
      "start-thread:thread\n1 2 a PointsOfInterest 1\n"
      "#PointsOfInterestEvents time:event-time thread:thread name:string\n4 1 e\n5 1 e",
      "app\n Points of Interest i:e@4-4 i:e@5-5 v:a@1-3\n", NULL);
}

STAL_TEST (other_tables_come_last_and_bookkeeping_not_at_all)
{
  assert_tracks (
      "#faults start:start-time color:string fault-duration:duration kind:string thread:thread\n"
      "1 Red 2 page 1\n4 Red - - -\n#kdebug time:event-time\n1\n#untimed size:uint64\n1\n"
      "#swaps time:event-time latency:duration\n6 2\n6 2\n" CALLS "0 9 1 1 0 0 m",
      "app\n 1 c:m@0-9\nOther Tables\n faults\n  1 v:page@1-3\n  Unattributed i:faults@4-4\n"
      " swaps i:swaps@6-6 i:swaps@6-6\n",
      NULL);
}

/* A line for each track before Other Tables: "+" if it starts folded, and its graph. */
static void
assert_graphs (const char *tables, const char *expected)
{
  g_autoptr (StalTraceRef) trace = load (tables);
  g_autoptr (GString) text = g_string_new (NULL);

  STAL_ARRAY_FOREACH (track, &trace->tracks)
    {
      const StalCounter *counter = &track->counter;
      g_string_append_printf (text, "%*s%s%s", (int) track->depth, "", track->name,
                              track->starts_collapsed ? "+" : "");
      if (g_str_equal (track->name, "Other Tables"))
        break;
      for (gsize i = 0; i < counter->time.len; i++)
        g_string_append_printf (text, " %d=%s", (int) counter->time.data[i],
                                stal_format_value (counter->value.data[i], counter->unit).text);
      g_string_append_c (text, '\n');
    }
  ck_assert_str_eq (text->str, expected);
}

STAL_TEST (amounts_of_an_unknown_table_are_graphs_with_units)
{
  stal_test_use_decimal_point ();
  assert_graphs ("#new time:sample-time heat:percent id:uint64 used:size-in-bytes "
                 "flow:size-in-bytes-per-second none:event-count\n"
                 "0 0.0 1 2000 18446744073709551615 0\n5 12.5 2 2000 30 0",
                 "new\n heat 0=0.0% 5=12.5%\n used 0=2.00 kB\n flow 5=30 B/s\nOther Tables+");
}

STAL_TEST (overlapping_readings_add_up_and_the_busiest_owner_is_first)
{
  assert_graphs (
      "#net start:start-time duration:duration cpu:string in:size-in-bytes "
      "packets:event-count\n1 3 a 1 1\n0 4 b 10 -\n2 4 b 20 -\n8 2 b 5 -",
      "net\n b+ 0=10 B 2=30 B 4=20 B 6=0 B 8=5 B\n a+ 0=0 B 1=1 B 4=0 B\n  packets 0=0 1=1 4=0\n"
      "Other Tables+");
}

STAL_TEST (leading_graphs_show_and_the_rest_are_folded)
{
  assert_graphs ("#system start:start-time duration:duration swap:size-in-bytes fps:fps\n"
                 "0 4 7 60\n4 4 7 30",
                 "fps 0=60 fps 4=30 fps\nsystem+\n swap 0=7 B\nOther Tables+");
}

STAL_TEST (events_and_lone_readings_are_no_graphs)
{
  assert_graphs ("#io time:event-time thread:thread size:size-in-bytes\n1 1 5\n2 1 6\n"
                 "#ledger time:event-time cpu:string size:size-in-bytes\n0 a 5\n0 b 6",
                 "Other Tables");
}

STAL_TEST (readings_are_no_intervals)
{
  assert_tracks ("#load start:start-time duration:duration busy:percent\n0 4 0.5",
                 "load\n busy\nOther Tables\n load i:load@0-0\n", NULL);
}

static void
append_argument (const char *name, const char *value, gpointer text)
{
  g_string_append_printf (text, "%s=%s ", name, value);
}

STAL_TEST (arguments_are_the_other_cells_of_the_shown_run)
{
#define IO(size)                                                                                   \
  "<schema name='io'>" COLUMN ("time", "sample-time") COLUMN ("size", "uint64")                    \
      COLUMN ("note", "string") "</schema><row>" TIME (1) "<uint64 fmt='" size                     \
                                                          " KiB'>1</uint64><sentinel/></row>"
  g_autoptr (StalTraceRef) trace =
      stal_test_load_text (EXPORT (NODE (1, 1, IO ("1")) NODE (2, 1, IO ("2"))));
  g_autoptr (GString) text = g_string_new (NULL);

  ck_assert (trace->arguments->read (trace->arguments, trace->lanes.data[0].arguments.data[0],
                                     append_argument, text, NULL));
  ck_assert_str_eq (text->str, "size=2 KiB ");
}

#define STATES "#thread-state start:start-time thread:thread state:thread-state duration:duration\n"
#define WAITING_PROFILE                                                                            \
  "#time-profile time:sample-time thread:thread thread-state:thread-state weight:weight "          \
  "stack:backtrace\n"

STAL_TEST (waits_take_their_stack_from_a_syscall_or_else_a_sample)
{
  g_autoptr (StalTraceRef) trace =
      load (STATES "0 9 Running 10\n10 9 Blocked 20\n30 9 Runnable 3\n33 9 Running 7\n40 9 Blocked "
                   "30\n70 9 Running 5\n75 9 Blocked -\n0 8 Idle 80\n"
                   "#syscall start:start-time thread:thread duration:duration "
                   "backtrace:backtrace\n8 9 27 lock<main\n38 8 40 other<main\n" WAITING_PROFILE
                   "5 9 Running 1 main\n15 9 Blocked 1 vague<main\n50 9 Blocked 1 fault<main\n");

  stal_assert_taken_str (stal_test_fold_samples (trace, "off-cpu"),
                         "[no stack] 5\nmain;fault 30\nmain;lock 20\n");
  stal_assert_taken_str (stal_test_fold_samples (trace, "preempted"), "main;lock 3\n");
  stal_assert_taken_str (stal_test_fold_samples (trace, NULL), "main 1\n");
  ck_assert_int_eq (trace->running_ns, 22);
}

STAL_TEST (samples_of_waiting_threads_are_no_cpu_time)
{
  g_autoptr (StalTraceRef) trace = load (
      WAITING_PROFILE "0 9 Blocked 5 lock<main\n5 9 Running 5 main\n10 9 Preempted 5 work<main\n");

  stal_assert_taken_str (stal_test_fold_samples (trace, NULL), "main 5\n");
  stal_assert_taken_str (stal_test_fold_samples (trace, "off-cpu"), "main;lock 5\n");
  stal_assert_taken_str (stal_test_fold_samples (trace, "preempted"), "main;work 5\n");
  ck_assert_uint_eq (trace->n_samples, 3);
}

#define BARE_THREAD(tid) "<thread><tid>" #tid "</tid></thread>"

STAL_TEST (states_and_samples_keep_their_core_and_their_waker)
{
  g_autoptr (StalTraceRef) trace = stal_test_load_text (EXPORT (
      NODE (1, 1,
            "<schema name='thread-state'>" COLUMN ("start", "start-time")
                COLUMN ("thread", "thread") COLUMN ("state", "thread-state")
                    COLUMN ("duration", "duration") COLUMN ("core", "core")
                        COLUMN ("made-runnable-by-thread",
                                "thread") "</schema>"
                                          "<row><start-time>0</start-time>" BARE_THREAD (
                                              5) "<thread-state>Runnable</"
                                                 "thread-state><duration>4</duration><sentinel/"
                                                 ">" BARE_THREAD (6) "</row>"
                                                                     "<row><start-time>4</"
                                                                     "start-time>" BARE_THREAD (
                                                                         5) "<thread-state>Running<"
                                                                            "/thread-state><"
                                                                            "duration>4</"
                                                                            "duration><core>3</"
                                                                            "core><sentinel/></"
                                                                            "row>")
          NODE (1, 2,
                "<schema name='time-profile'>" COLUMN ("time", "sample-time") COLUMN ("thread",
                                                                                      "thread")
                    COLUMN ("core", "core") COLUMN ("weight", "weight") COLUMN (
                        "stack",
                        "backtrace") "</schema>"
                                     "<row>" TIME (5)
                                         BARE_THREAD (5) "<core>3</core><weight>1</weight>" STACK (
                                             "f") "</row>")));

  ck_assert_uint_eq (trace->wakeups.len, 1);
  ck_assert_int_eq (trace->threads.data[trace->wakeups.data[0].thread].tid, 5);
  ck_assert_int_eq (trace->threads.data[trace->wakeups.data[0].waker].tid, 6);
  ck_assert_uint_eq (trace->lanes.data[0].core.data[0], STAL_CORE_UNKNOWN);
  ck_assert_uint_eq (stal_core_get_number (trace->lanes.data[0].core.data[1]), 3);
  ck_assert_uint_eq (stal_core_get_number (trace->samples.data[0].core.data[0]), 3);
}

STAL_TEST (a_note_names_the_waker_where_no_column_does)
{
  /* clang-format off */
  g_autoptr (StalTraceRef) trace = stal_test_load_text (EXPORT (NODE (1, 1,
      "<schema name='thread-state'>" COLUMN ("start", "start-time") COLUMN ("thread", "thread")
      COLUMN ("state", "thread-state") COLUMN ("duration", "duration") COLUMN ("note", "narrative")
      "</schema><row><start-time>0</start-time>" BARE_THREAD (5)
      "<thread-state>Runnable</thread-state><duration>4</duration>"
      "<narrative><narrative-text>made runnable by </narrative-text>" BARE_THREAD (6)
      "</narrative></row>")));
  /* clang-format on */

  ck_assert_uint_eq (trace->wakeups.len, 1);
  ck_assert_int_eq (trace->threads.data[trace->wakeups.data[0].waker].tid, 6);
}
