/* Tells the text of `perf script` from other text. */
#pragma once

#include <glib.h>

gboolean stal_perf_sniff (const char *head, gsize length);
