#include "support/test.h"

#include "support/scratch.h"

#include <locale.h>
#include <stdio.h>

/* Only a hang should reach this: speed is the benchmarks' business. */
#define TIMEOUT_SECONDS 300

static SRunner *runner;

void
stal_test_register (const char *file, const TTest *test)
{
  static const char *current_file;
  static TCase *current_case;

  if (!runner)
    runner = srunner_create (NULL);
  if (g_strcmp0 (file, current_file) != 0)
    {
      Suite *suite = suite_create (strrchr (file, '/') + 1);
      current_file = file;
      current_case = tcase_create ("tests");
      tcase_set_timeout (current_case, TIMEOUT_SECONDS);
      tcase_add_checked_fixture (current_case, NULL, stal_scratch_remove);
      suite_add_tcase (suite, current_case);
      srunner_add_suite (runner, suite);
    }
  tcase_add_test (current_case, test);
}

void
stal_test_use_decimal_point (void)
{
  setlocale (LC_NUMERIC, "C");
}

int
main (void)
{
  /* Tests read the messages of the programs that they start. */
  g_setenv ("LANGUAGE", "en", TRUE);
  /* A locale that is missing must not pass as a run under it. */
  if (g_getenv ("STALACTITE_TEST_COMMA_LOCALE") &&
      (!setlocale (LC_ALL, "") || !g_str_equal (localeconv ()->decimal_point, ",")))
    {
      fputs ("No locale with a decimal comma is active.\n", stderr);
      return 1;
    }
  srunner_run_all (runner, CK_ENV);
  gboolean passed = srunner_ntests_failed (runner) == 0 && srunner_ntests_run (runner) > 0;
  srunner_free (runner);
  return passed ? 0 : 1;
}
