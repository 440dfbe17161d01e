/* gzip and zstd as stream filters.
 *
 * These call zlib and libzstd directly because a cut-off file must yield every byte before the cut,
 * which a block-wise reader withholds. */
#pragma once

#include "io/stream.h"

/* Whether the data that starts with @head is compressed. */
gboolean stal_decompress_recognises (const guint8 *head, gsize length);

/* The same for a bare zlib stream, which text can look like, so it is asked only inside bundles. */
gboolean stal_decompress_is_zlib (const guint8 *head, gsize length);

/* Takes @compressed, whose first bytes are @head and were recognised. */
StalStream *stal_decompress_new (StalStream *compressed, const guint8 *head);
