/* UTF-16 and UTF-32, as Windows writes text, turned into UTF-8 by a stream filter. */
#pragma once

#include "io/stream.h"

typedef struct StalEncoding StalEncoding;

/* The encoding that a byte-order mark or the zeros in @head make plain, or NULL: UTF-8, Latin-1 and
 * binary data are read as they are. */
const StalEncoding *stal_encoding_detect (const guint8 *head, gsize length);

/* Takes @encoded. A unit that is not a character becomes U+FFFD. */
StalStream *stal_transcode_new (StalStream *encoded, const StalEncoding *encoding);
