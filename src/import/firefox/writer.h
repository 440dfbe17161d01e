/* Writes samples as a Firefox Profiler file, to hand to someone else. */
#pragma once

#include "model/trace.h"

/* Saves @series, which are of @measure and refer to the stacks and threads of @trace, gzipped.
 * Each becomes a thread. Fails if there are none. */
gboolean stal_firefox_save (const StalTrace *trace, StalMeasureId measure,
                            const StalSampleSeries *series, const char *path, GError **error);

/* The word for @meaning in the file, or "". The meanings that have none rest on more than the file
 * holds, such as a second measure. */
const char *stal_firefox_get_meaning_name (StalMeaning meaning);

/* Translated sentences on what such a file holds of @measure, and what it leaves out. */
char *stal_firefox_describe (const StalTrace *trace, StalMeasureId measure);
