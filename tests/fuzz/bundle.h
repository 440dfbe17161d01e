/* Several files as one input that survives mutation, which a zip with its lengths and checksums
 * does not: each member is STAL_FUZZ_MARKER, its path, a line feed and its bytes. */
#pragma once

#include <glib.h>

#define STAL_FUZZ_MARKER "\n--member "

/* Of a member whose path has this ending, the unused rest of the header is left out. */
#define STAL_FUZZ_ROWS_ENDING "/bulkstore"
#define STAL_FUZZ_ROWS_HEADER_USED 20
#define STAL_FUZZ_ROWS_HEADER_SIZE 4096

/* As stal_fuzz_trace(), on a zip of the members in @data. */
gboolean stal_fuzz_bundle (const guint8 *data, gsize size);
