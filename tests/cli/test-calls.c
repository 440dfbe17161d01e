#include "support/cli.h"
#include "support/scratch.h"
#include "support/test.h"

/* Synthetic: main calls f for 10 ns, and later for 30. */
static const char branches[] =
    "app 7/8 1.000000000: 1 branches:u: call 10 main (/a) => 20 f (/a)\n"
    "app 7/8 1.000000010: 1 branches:u: return 20 f (/a) => 10 main (/a)\n"
    "app 7/8 1.000000020: 1 branches:u: call 10 main (/a) => 20 f (/a)\n"
    "app 7/8 1.000000050: 1 branches:u: return 20 f (/a) => 10 main (/a)\n";

STAL_TEST (a_range_clips_totals_but_not_lengths)
{
  stal_scratch_write ("in.perf", branches, -1);
  stal_assert_taken_str (stal_test_cli_output ("calls in.perf --to 25ns --format csv"),
                         "name,calls,total_ns,self_ns,min_ns,mean_ns,max_ns,library\n"
                         "main,1,25,10,50,50,50,a\n"
                         "f,2,15,15,10,20,30,a\n");
}

STAL_TEST (json_says_that_calls_are_exact)
{
  stal_scratch_write ("in.perf", branches, -1);
  json_object *root = stal_test_cli_json ("top in.perf");
  ck_assert_str_eq (stal_test_json_at (root, "/exact"), "true");
  json_object_put (root);
}

STAL_TEST (calls_refuses_samples_and_a_measure)
{
  stal_scratch_write ("in.perf", "app 1/1 5.000000: 10 cpu-clock:\n\t1000 main+0x1 (/opt/app)\n\n",
                      -1);
  stal_test_cli_fails ("calls in.perf", 1, "no single calls");
  stal_test_cli_fails ("calls in.perf --measure cycles", 2, "Leave out --measure");
}
