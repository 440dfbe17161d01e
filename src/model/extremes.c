/* The summary is a binary tree in an array: node i has the children 2i and 2i + 1, and the second
 * half holds the leaves, one for each whole block of values. */
#include "model/extremes.h"

#define BLOCK 16

static inline StalExtremes
join (StalExtremes a, StalExtremes b)
{
  return (StalExtremes){ MIN (a.least, b.least), MAX (a.most, b.most) };
}

static inline StalExtremes
scan (const double *values, gsize first, gsize end, StalExtremes found)
{
  for (gsize i = first; i < end; i++)
    found = join (found, (StalExtremes){ values[i], values[i] });
  return found;
}

static const StalExtremes nothing = { G_MAXDOUBLE, -G_MAXDOUBLE };

StalExtremes *
stal_counter_summarize (const StalCounter *self)
{
  gsize n_blocks = self->value.len / BLOCK;

  if (n_blocks < 2)
    return NULL;
  StalExtremes *tree = g_new0 (StalExtremes, 2 * n_blocks);
  for (gsize i = 0; i < n_blocks; i++)
    tree[n_blocks + i] = scan (self->value.data, i * BLOCK, (i + 1) * BLOCK, nothing);
  for (gsize i = n_blocks - 1; i > 0; i--)
    tree[i] = join (tree[2 * i], tree[2 * i + 1]);
  return tree;
}

StalExtremes
stal_counter_find_extremes (const StalCounter *self, gsize first, gsize end)
{
  gsize n_blocks = self->value.len / BLOCK;
  gsize low = (first + BLOCK - 1) / BLOCK;
  gsize high = end / BLOCK;

  if (!self->summary || low >= high)
    return scan (self->value.data, first, end, nothing);
  StalExtremes found = scan (self->value.data, first, low * BLOCK, nothing);
  found = scan (self->value.data, high * BLOCK, end, found);
  for (low += n_blocks, high += n_blocks; low < high; low = (low + 1) / 2, high /= 2)
    /* Taking a node that its parent covers too does no harm, and spares a branch. */
    found = join (found, join (self->summary[low], self->summary[high - 1]));
  return found;
}
