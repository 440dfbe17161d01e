/* What a selection gives to each stack: the one pass over the selected samples or calls.
 *
 * Most stacks of a sampled trace are only ever callers. So tallies are kept for the leaves alone:
 * the stacks at which some sample or call of a measure ends. Leaves are numbered in the order of
 * their stacks. */
#pragma once

#include "analysis/operations/transform.h"
#include "analysis/selection.h"

/* Packed, since there are millions of tallies. */
typedef struct __attribute__ ((packed, aligned (4)))
{
  gint64 weight;
  guint32 count; /* of samples, or of calls */
} StalTally;

#define STAL_LEAF_BLOCK 32

/* Which of STAL_LEAF_BLOCK consecutive stacks are leaves. */
typedef struct
{
  guint32 bits;
  guint32 n_before;
} StalLeafBlock;

/* Immutable. To separate threads or states, the leaves get stacks of their own, in which every
 * group has a copy of its stacks below its row. */
typedef struct
{
  const StalTrace *trace;
  StalMeasureId measure;
  const StalStacks *stacks; /* the trace's, or the separated stacks */
  StalLeafBlock *blocks;
  guint32 n_leaves;
  /* From `stacks` to those of the call tree; NULL if they are the same. */
  const StalStackMap *map;

  /* Private. */
  StalSampleSeries path_samples; /* in place of the trace's, for the measure `critical-path` */
  /* These two are empty unless separated. */
  StalStacks separated;
  STAL_ARRAY (StalIds) columns; /* the separated stacks of each series, or of each lane */
} StalLeaves;

/* The leaves of the measure of @selection. Those of a critical path hold only for the same subject
 * and tracks. @transform is NULL for the stacks as they were recorded. @trace must outlive the
 * result. */
StalLeaves *stal_leaves_new (const StalTrace *trace, const StalSelection *selection,
                             const StalTransform *transform);
void stal_leaves_free (StalLeaves *self);

/* A tally for each leaf, whatever measure @selection names; incomplete if cancelled. A call gives
 * its self weight inside the range. Free with g_free(). */
StalTally *stal_leaves_tally (const StalLeaves *self, const StalSelection *selection,
                              GCancellable *cancellable);

static inline void
stal_blocks_mark (StalLeafBlock *blocks, StalStackId stack)
{
  blocks[stack / STAL_LEAF_BLOCK].bits |= 1U << stack % STAL_LEAF_BLOCK;
}

/* Numbers the marked stacks among @n_stacks, and returns how many there are. */
guint32 stal_blocks_number (StalLeafBlock *blocks, gsize n_stacks);

/* The number of the marked @stack. The builtin that counts bits is a library call unless the build
 * is for newer processors only. */
static inline guint32
stal_blocks_get_number (const StalLeafBlock *blocks, StalStackId stack)
{
  StalLeafBlock block = blocks[stack / STAL_LEAF_BLOCK];
  guint32 bits = block.bits & ((1U << stack % STAL_LEAF_BLOCK) - 1);

  bits -= bits >> 1 & 0x55555555;
  bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333);
  return block.n_before + (((bits + (bits >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24);
}

/* A place in the list of leaves. A zeroed iterator is before the first leaf. */
typedef struct
{
  StalStackId stack;
  guint32 number;

  /* Private. */
  guint32 n_passed;
  guint32 next_block;
  guint32 bits;
} StalLeafIter;

static inline gboolean
stal_leaves_next (const StalLeaves *self, StalLeafIter *iter)
{
  if (iter->n_passed == self->n_leaves)
    return FALSE;
  while (iter->bits == 0)
    iter->bits = self->blocks[iter->next_block++].bits;
  iter->stack = (iter->next_block - 1) * STAL_LEAF_BLOCK + __builtin_ctz (iter->bits);
  iter->number = iter->n_passed++;
  iter->bits &= iter->bits - 1;
  return TRUE;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StalLeaves, stal_leaves_free)
