/* Keeps one block of memory from one use to the next, for any thread. The kernel takes longer to
 * clear a large new block than we take to fill it. */
#pragma once

#include <glib.h>

typedef struct StalSpareBlock StalSpareBlock;

StalSpareBlock *stal_spare_block_new (void);
StalSpareBlock *stal_spare_block_ref (StalSpareBlock *self);
void stal_spare_block_unref (StalSpareBlock *self);

/* Takes @block, from g_malloc(), and keeps the larger of it and the one before. Its content is
 * lost: the kernel may have the pages back when it runs short. */
void stal_spare_block_put (StalSpareBlock *self, gpointer block, gsize size);
/* NULL, of size 0, if there is none. */
gpointer stal_spare_block_take (StalSpareBlock *self, gsize *size);
