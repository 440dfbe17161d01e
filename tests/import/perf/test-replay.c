/* All inputs are synthetic. */
#include "support/scratch.h"
#include "support/test.h"
#include "support/traces.h"

#define LINE(time, kind, from, to)                                                                 \
  "app 7/8 1.00000000" #time ": 1 branches:u: " kind " 10 " from " (/a) => 20 " to " (/a)"
#define BRANCH(time, kind, from, to) LINE (time, kind, from "+0x9", to) "\n"
#define CALL(time, from, to) BRANCH (time, "call", from, to "+0x0")
#define RETURN(time, from, to) BRANCH (time, "return", from, to "+0x5")
#define STOP(time, kind, from) BRANCH (time, "tr end  " kind, from, "[unknown]")
#define START(time, to) LINE (time, "tr strt", "[unknown]", to) "\n"

/* @expected has the calls as "NAME START-END", and a bar before each deeper lane. */
static void
check (const char *text, const char *expected, const char *warning)
{
  g_autoptr (StalTraceRef) trace = stal_test_load_text (text);
  g_autofree char *warnings = stal_test_join_warnings (trace);
  g_autoptr (GString) calls = g_string_new (NULL);

  STAL_ARRAY_FOREACH (lane, &trace->lanes)
    for (gsize i = 0; lane->role == STAL_LANE_CALLS && i < lane->start.len; i++)
      {
        if (calls->len > 0)
          g_string_append (calls, i == 0 && lane->depth > 0 ? " | " : ", ");
        g_string_append_printf (
            calls, "%s %d-%d",
            trace->functions.data[trace->stacks.nodes.data[lane->stack.data[i]].function].name,
            (int) lane->start.data[i], (int) lane->end.data[i]);
      }
  ck_assert_str_eq (calls->str, expected);
  if (warning)
    stal_assert_contains (warnings, warning);
  else
    ck_assert_str_eq (warnings, "");
}

STAL_TEST (calls_of_no_length_keep_their_order)
{
  check (CALL (0, "m", "f") CALL (0, "f", "f") RETURN (0, "f", "f") RETURN (0, "f", "m")
             CALL (0, "m", "g") RETURN (2, "g", "m"),
         "m 0-2 | f 0-0, g 0-2 | f 0-0", NULL);
}

STAL_TEST (returns_reveal_callers)
{
  check (CALL (0, "f", "g") RETURN (1, "g", "f") RETURN (2, "f", "f") RETURN (3, "f", "m")
             CALL (4, "m", "h") RETURN (5, "h", "m"),
         "m 0-5 | f 0-3, h 4-5 | f 0-2 | g 0-1", "inferred start");
}

STAL_TEST (tail_calls_replace_and_cold_parts_do_not)
{
  check (CALL (0, "m", "f") BRANCH (1, "jcc (x)", "f", "f.cold+0x0")
             BRANCH (2, "jmp", "f.cold", "f+0x4") BRANCH (3, "jmp", "f", "m+0x0")
                 RETURN (4, "m", "m"),
         "m 0-4 | f 0-3, m 3-4", NULL);
  check (CALL (0, "m", "thunk") BRANCH (1, "call", "thunk", "thunk+0xc")
             BRANCH (2, "return", "thunk", "f+0x0") RETURN (3, "f", "m"),
         "m 0-3 | thunk 0-2, f 2-3 | thunk 1-2", NULL);
}

STAL_TEST (unwinding)
{
  check (CALL (0, "m", "f") CALL (1, "f", "throw") BRANCH (2, "jmp", "throw", "m+0x40")
             CALL (3, "m", "g"),
         "m 0-3 | f 0-2, g 3-3 | throw 1-2", NULL);
  check (CALL (0, "m", "f") RETURN (1, "f", "other") CALL (2, "other", "g"),
         "m 0-1, other 1-2 | f 0-1, g 2-2", "afresh");
}

STAL_TEST (gaps_and_signals)
{
  check (START (0, "m+0x0") STOP (1, "", "m") START (2, "handler+0x0")
             BRANCH (3, "return", "handler", "restore+0x0") STOP (4, "syscall", "restore")
                 START (5, "m+0x9"),
         "m 0-5 | [untraced] 1-2, handler 2-3, restore 3-5 | [syscall] 4-5", NULL);
}

STAL_TEST (decode_errors_end_the_stack)
{
  check (CALL (0, "m", "f")
             CALL (1, "f", "g") " instruction trace error type 1 time 1.000000002 cpu 0 pid 7 tid "
                                "8 ip 0 code 7: Overflow\n" START (4, "h+0x3") RETURN (5, "h", "k"),
         "m 0-1, [decode error] 1-4, k 4-5 | f 0-1, h 4-5 | g 1-1", "could not decode");
}

STAL_TEST (kernel_entries)
{
  check (BRANCH (0, "syscall", "m", "entry+0x0") BRANCH (1, "hw int", "entry", "irq+0x0")
             BRANCH (2, "jmp", "irq", "leave+0x0") BRANCH (3, "iret", "leave", "entry+0x9")
                 CALL (4, "entry", "exit") BRANCH (5, "sysret", "exit", "m+0xb"),
         "m 0-5 | entry 0-5 | irq 1-2, leave 2-3, exit 4-5", NULL);
  check (CALL (0, "fault", "exit") BRANCH (1, "iret", "exit", "m+0x0"),
         "m 0-1 | fault 0-1 | exit 0-1", "inferred start");
}

STAL_TEST (go_switches_stacks)
{
  check (CALL (0, "park", "gogo") BRANCH (1, "jmp", "gogo", "park+0x7")
             RETURN (2, "park", "worker"),
         "park 0-1, worker 1-2 | gogo 0-1, park 1-2", "inferred start");
}

STAL_TEST (damaged_branches)
{
  check (CALL (2, "m", "f") RETURN (1, "f", "m"), "m 0-0 | f 0-0", "back in time");
  check (CALL (0, "m", "f") BRANCH (1, "what", "f", "m") CALL (2, "m", "g"), "m 0-2 | f 0-2, g 2-2",
         "could not be read");
  check (CALL (0, "m", "f") "app 7/8 1.000000001: 1 branches:u: call 10 f (/a) => 20 g",
         "m 0-0 | f 0-0", "cut off");
}

STAL_TEST (counts_and_samples_are_measures)
{
  g_autoptr (StalTraceRef) trace = stal_test_load_text (
      LINE (0, "call", "m", "f") " \t IPC: 0.50 (10/20) \n"
                                 "app 7/8 1.000000001: 50 cache-misses: 10 f (/a)\n"
                                 "app 7/8 1.000000001: 1 psb: psb offs: 0 0 10 f (/a)\n" LINE (
                                     2, "return", "f", "m") " \t IPC: 3.00 (3/1) \n");

  ck_assert_uint_eq (trace->measures.len, 4);
  ck_assert_str_eq (trace->measures.data[trace->default_measure].name, "slice-time");
  stal_assert_taken_str (stal_test_fold_samples (trace, "cache-misses"), "f 50\n");
  ck_assert_int_eq (trace->lanes.data[0].instructions.data[0], 10);
  ck_assert_int_eq (trace->lanes.data[1].cycles.data[0], 1);
}

STAL_TEST (branches_need_their_kind)
{
  g_autoptr (GError) error = NULL;

  ck_assert_ptr_null (
      stal_test_try_load (stal_scratch_write ("input", BRANCH (0, "", "m", "f"), -1), &error));
  stal_assert_contains (error->message, "+flags");
}
