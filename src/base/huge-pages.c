#include "base/huge-pages.h"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#define LEAST_SIZE ((gsize) 3 << 20)

gpointer
stal_prefer_huge_pages (gpointer block)
{
  gsize size = malloc_usable_size (block);
  gsize offset = (guintptr) block % sysconf (_SC_PAGESIZE);

  /* The advice covers the whole mapping, since one that is split could no longer be remapped. */
  if (size >= LEAST_SIZE)
    madvise ((char *) block - offset, offset + size, MADV_HUGEPAGE);
  return block;
}
