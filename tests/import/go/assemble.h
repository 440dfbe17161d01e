/* Go traces from text. Words are separated by one space or more:
 *
 *   batch GENERATION THREAD TICKS   starts a batch
 *   end                             the byte that ends a generation
 *   a name such as "start"          that type's byte
 *   a number                        a varint; -1 is "none"
 *   'text                           its length and bytes
 */
#pragma once

#include "support/traces.h"

/* A tick is a nanosecond. */
#define CLOCK(generation) " batch " #generation " -1 0 frequency 1000000000 "
/* Stack 1 is main, 2 is work, and 3 is main calling work calling lock. */
#define TABLES(generation)                                                                         \
  " batch " #generation " -1 0 stacks stack 1 1 16 1 4 10 stack 2 1 32 2 4 20 "                    \
  "stack 3 3 48 3 4 30 33 2 4 21 17 1 4 11 "                                                       \
  "batch " #generation " -1 0 strings string 1 'main string 2 'work string 3 'lock "               \
  "string 4 'app.go string 5 'sync string 6 'preempted "

GByteArray *stal_test_assemble_go (guint version, const char *text);
const StalTrace *stal_test_try_load_go (guint version, const char *text, GError **error);
/* A line for each goroutine, with all that is known of it and of its states. */
char *stal_test_describe_goroutines (const StalTrace *trace);
