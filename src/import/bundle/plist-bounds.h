/* A check to make before libplist sees a binary property list. */
#pragma once

#include <glib.h>

#define STAL_PLIST_MAX_DEPTH 32
#define STAL_PLIST_MAX_NODES (16 << 20)
#define STAL_PLIST_MAX_GROWTH 16

/* Whether @bytes are a binary property list that is shallow and, with each shared node counted as
 * often as it is used, not much larger than its file. libplist recurses over nesting and copies
 * shared nodes. */
gboolean stal_plist_is_bounded (GBytes *bytes);
