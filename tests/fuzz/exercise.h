/* What the fuzzers and the property tests do with one input. */
#pragma once

#include <glib.h>

/* Opens @data as a trace, of whichever format, reads what the importer has left for later, and runs
 * the analyses that it has data for. FALSE if it was refused without a message. */
gboolean stal_fuzz_trace (const guint8 *data, gsize size);
/* The same, unless @target is "bundle", "dsym" or "symbols". The other targets differ only in their
 * seeds. */
gboolean stal_fuzz (const char *target, const guint8 *data, gsize size);
