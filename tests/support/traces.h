/* Text in, text out: traces for tests, and what they hold. */
#pragma once

#include "model/trace.h"

/* Loads @path; NULL with @error set if that fails. */
const StalTrace *stal_test_try_load (const char *path, GError **error);
/* Loads @contents as a file, and fails the test if that fails. */
const StalTrace *stal_test_load_text (const char *contents);

/* The samples of @measure (NULL for the default) as sorted lines of "main;leaf WEIGHT\n". It reads
 * the columns directly, so it is independent of `analysis`. */
char *stal_test_fold_samples (const StalTrace *trace, const char *measure);
/* The warnings and then the remarks, a line each. */
char *stal_test_join_warnings (const StalTrace *trace);
