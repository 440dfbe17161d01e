#include "exports.h"
#include "support/test.h"
#include "support/traces.h"

static const char described[] =
    "<trace-toc><run number='1'><info><target>"
    "<device platform='iOS' model='iPhone' name='private-name' os-version='18.0 (22A1)'/>"
    "<process name='app' pid='7' arguments='private-argument'/>"
    "<environment><item key='private-key' value='private-value'/></environment></target>"
    "<summary><start-date>2025-01-01T23:30:00.250-07:00</start-date>"
    "<end-reason>Time\nlimit</end-reason><instruments-version>16.0</instruments-version>"
    "<template-name>Time Profiler</template-name></summary></info>"
    "<processes><process name='private-process' pid='9'/></processes></run></trace-toc>" PROFILE (
        ROW (1, 1, STACK ("f")));

STAL_TEST (the_table_of_contents_gives_the_facts)
{
  g_autoptr (StalTraceRef) trace = stal_test_load_text (described);

  ck_assert_str_eq (trace->facts[STAL_FACT_TEMPLATE], "Time Profiler");
  ck_assert_str_eq (trace->facts[STAL_FACT_TARGET], "app (7)");
  ck_assert_str_eq (trace->facts[STAL_FACT_DEVICE], "iPhone");
  ck_assert_str_eq (trace->facts[STAL_FACT_SYSTEM], "iOS 18.0 (22A1)");
  ck_assert_str_eq (trace->facts[STAL_FACT_INSTRUMENTS_VERSION], "16.0");
  ck_assert_str_eq (trace->facts[STAL_FACT_START_DATE], "2025-01-02 06:30:00 UTC");
  ck_assert_str_eq (trace->facts[STAL_FACT_END_REASON], "Time limit");
}

/* Whatever is shown or exported comes from the pool. */
STAL_TEST (nothing_private_reaches_the_trace)
{
  g_autoptr (StalTraceRef) trace = stal_test_load_text (described);

  for (StalStringId id = 0; id < stal_string_pool_get_count (trace->strings); id++)
    ck_assert_ptr_null (strstr (stal_string_pool_get (trace->strings, id), "private"));
}

STAL_TEST (a_listed_process_is_not_the_target)
{
  g_autoptr (StalTraceRef) trace = stal_test_load_text (
      "<trace-toc><run "
      "number='1'><info><target/><summary><start-date>soon</start-date></summary></info>"
      "<processes><process name='other' pid='9'/></processes></run></trace-toc>" PROFILE (
          ROW (1, 1, STACK ("f"))));

  for (StalFact fact = 0; fact < STAL_N_FACTS; fact++)
    ck_assert_ptr_null (trace->facts[fact]);
}
