#include "base/spare-block.h"

#include <sys/mman.h>

/* Advice on part of a huge page would split it. */
#define HUGE_PAGE_SIZE ((gsize) 2 << 20)

struct StalSpareBlock
{
  GMutex lock;
  gpointer block;
  gsize size;
};

StalSpareBlock *
stal_spare_block_new (void)
{
  StalSpareBlock *self = g_atomic_rc_box_new0 (StalSpareBlock);

  g_mutex_init (&self->lock);
  return self;
}

StalSpareBlock *
stal_spare_block_ref (StalSpareBlock *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  StalSpareBlock *self = data;

  g_free (self->block);
  g_mutex_clear (&self->lock);
}

void
stal_spare_block_unref (StalSpareBlock *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

static void
offer_to_kernel (char *block, gsize size)
{
  gsize skipped = -(guintptr) block % HUGE_PAGE_SIZE;

  if (size >= skipped + HUGE_PAGE_SIZE)
    madvise (block + skipped, (size - skipped) / HUGE_PAGE_SIZE * HUGE_PAGE_SIZE, MADV_FREE);
}

void
stal_spare_block_put (StalSpareBlock *self, gpointer block, gsize size)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  if (size <= self->size)
    {
      g_free (block);
      return;
    }
  g_free (self->block);
  offer_to_kernel (block, size);
  self->block = block;
  self->size = size;
}

gpointer
stal_spare_block_take (StalSpareBlock *self, gsize *size)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  *size = self->size;
  self->size = 0;
  return g_steal_pointer (&self->block);
}
