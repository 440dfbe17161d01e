#include "base/array.h"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

/* From here on malloc gives a block a mapping of its own, and a part-filled huge page hardly
 * counts. */
#define HUGE_ARRAY_SIZE ((gsize) 32 << 20)

/* Page faults are much of the time it takes to fill a large column. The advice covers the whole
 * mapping, since one that is split could no longer be remapped. */
static void
ask_for_huge_pages (char *block)
{
  gsize offset = (guintptr) block % sysconf (_SC_PAGESIZE);

  madvise (block - offset, offset + malloc_usable_size (block), MADV_HUGEPAGE);
}

gpointer
stal_array_grow (gpointer data, gsize *capacity, gsize wanted, gsize element_size)
{
  *capacity = MAX (wanted, MAX (*capacity * 2, 4));
  data = g_realloc_n (data, *capacity, element_size);
  if (*capacity * element_size >= HUGE_ARRAY_SIZE)
    ask_for_huge_pages (data);
  return data;
}

gssize
stal_ids_find (const StalIds *self, guint32 id)
{
  for (gsize i = 0; i < self->len; i++)
    if (self->data[i] == id)
      return (gssize) i;
  return -1;
}

void
stal_ids_set_member (StalIds *self, guint32 id, gboolean member)
{
  gssize at = stal_ids_find (self, id);

  if (member && at < 0)
    stal_array_push (self, id);
  else if (!member && at >= 0)
    {
      self->len--;
      memmove (self->data + at, self->data + at + 1, (self->len - at) * sizeof *self->data);
    }
}

StalIds
stal_ids_copy (const StalIds *self)
{
  return (StalIds){ g_memdup2 (self->data, self->len * sizeof *self->data), self->len, self->len };
}

gboolean
stal_ids_equal (const StalIds *a, const StalIds *b)
{
  return a->len == b->len &&
         (a->len == 0 || memcmp (a->data, b->data, a->len * sizeof *a->data) == 0);
}
