/* Interned strings: equal text gets one id, and one address that lasts as long as the pool.
 *
 * Every string that comes out is valid UTF-8 and ends in NUL. A byte that is no UTF-8 is read as
 * Latin-1, and a NUL inside becomes U+FFFD. Id 0 is the empty string. */
#pragma once

#include "base/hash.h"

typedef guint32 StalStringId;
typedef struct StalStringPool StalStringPool;

#define STAL_STRING_EMPTY ((StalStringId) 0)

StalStringPool *stal_string_pool_new (void);
void stal_string_pool_free (StalStringPool *self);

/* A @length of -1 means that @text ends in NUL. */
StalStringId stal_string_pool_add (StalStringPool *self, const char *text, gssize length);
const char *stal_string_pool_get (const StalStringPool *self, StalStringId id);
gsize stal_string_pool_get_count (const StalStringPool *self);

/* For many lookups in a row: hash them all, prefetch, and only then add them. */

static inline guint32
stal_string_hash (const char *text, gsize length)
{
  return (guint32) stal_hash_bytes (text, length);
}

void stal_string_pool_prefetch (const StalStringPool *self, const guint32 *hashes, gsize n_hashes);
StalStringId stal_string_pool_add_hashed (StalStringPool *self, const char *text, gsize length,
                                          guint32 hash);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StalStringPool, stal_string_pool_free)
