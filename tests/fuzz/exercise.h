/* What the fuzzers and the property tests do with one input. */
#pragma once

#include <glib.h>

/* Opens @data as a trace, of whichever format, and runs the analyses that it has data for. FALSE if
 * it was refused without a message. */
gboolean stal_fuzz_trace (const guint8 *data, gsize size);
void stal_fuzz_symbol (const guint8 *data, gsize size);
