#include "support/cli.h"
#include "support/test.h"

STAL_TEST (demangle_gives_a_line_for_each_line)
{
  g_auto (StalCliRun) run = stal_test_run_cli (
      "demangle", "_$s3Geo4areaSiyF\r\n\nmain\n$s3Geo4ar\n_ZN3geo4areaEi\n_RNvCs1234_3geo4area");

  ck_assert_int_eq (run.status, 0);
  ck_assert_str_eq (run.out, "area()\n\nmain\n$s3Geo4ar\ngeo::area(int)\ngeo::area\n");
}

STAL_TEST (demangle_takes_no_file)
{
  stal_test_cli_fails ("demangle names.txt", 2, "standard input");
}
