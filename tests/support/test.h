/* Check, less its boilerplate: STAL_TEST (name) { ... } joins the suite of its file by itself. */
#pragma once

#include <check.h>
#include <glib.h>

void stal_test_register (const char *file, const TTest *test);

/* For a test that spells out figures meant for people, which follow the locale. It lasts until the
 * test ends. */
void stal_test_use_decimal_point (void);

#define STAL_TEST(name)                                                                            \
  static void name##_body (void);                                                                  \
  START_TEST (name) { name##_body (); }                                                            \
  END_TEST                                                                                         \
  __attribute__ ((constructor)) static void name##_register (void)                                 \
  {                                                                                                \
    stal_test_register (__FILE__, name);                                                           \
  }                                                                                                \
  static void name##_body (void)

#define stal_assert_contains(text, part)                                                           \
  G_STMT_START                                                                                     \
  {                                                                                                \
    const char *stal_text = (text);                                                                \
    const char *stal_part = (part);                                                                \
    ck_assert_msg (strstr (stal_text, stal_part), "\"%.1500s\" lacks \"%s\"", stal_text,           \
                   stal_part);                                                                     \
  }                                                                                                \
  G_STMT_END

/* Compares a newly allocated string, and frees it. */
#define stal_assert_taken_str(taken, expected)                                                     \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_autofree char *stal_taken = (taken);                                                         \
    ck_assert_str_eq (stal_taken, expected);                                                       \
  }                                                                                                \
  G_STMT_END
