#include "base/plain-text.h"
#include "base/units.h"
#include "support/test.h"

STAL_TEST (figures_round_into_the_next_unit)
{
  stal_test_use_decimal_point ();
  stal_assert_taken_str (g_strdup (stal_format_duration (999).text), "999 ns");
  stal_assert_taken_str (g_strdup (stal_format_duration (999999999).text), "1.00 s");
  stal_assert_taken_str (g_strdup (stal_format_value (1.2e9, STAL_UNIT_CYCLES).text),
                         "1.20 G cycles");
  stal_assert_taken_str (g_strdup (stal_format_percent (1, 0).text), "–");
  stal_assert_taken_str (g_strdup (stal_format_time (1250000000, 1000000).text), "1.250 s");
  stal_assert_taken_str (g_strdup (stal_format_range ((StalRange){ 600000000, 1400000000 }).text),
                         "0.600 s to 1.400 s");
}

STAL_TEST (durations_are_exact_or_refused)
{
  static const char *const refused[] = { "", "5", "-1s", "1e30s", "1sx", "9999999h" };
  gint64 ns;

  ck_assert (stal_parse_duration ("28075374.517811001s", &ns));
  ck_assert_int_eq (ns, 28075374517811001);
  ck_assert (stal_parse_duration ("15e-1 min", &ns));
  ck_assert_int_eq (ns, 90000000000);
  for (gsize i = 0; i < G_N_ELEMENTS (refused); i++)
    ck_assert_msg (!stal_parse_duration (refused[i], &ns), "%s", refused[i]);
}

STAL_TEST (text_stays_plain)
{
  g_autoptr (GString) field = g_string_new (NULL);

  stal_assert_taken_str (stal_text_dup_printable ("a\033[1m\nb"), "a\ufffd[1m b");
  stal_assert_taken_str (stal_text_dup_shortened ("äbcdefgh", 5), "äb…gh");
  stal_text_append_csv (field, "=f(\"a\")");
  ck_assert_str_eq (field->str, "\"'=f(\"\"a\"\")\"");
}
