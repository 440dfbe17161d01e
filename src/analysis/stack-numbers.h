/* Ascending numbers for the stacks that have a count, and for their callers: their nodes in a
 * profile. It takes two bits a stack, so looking up a parent does not miss the cache. */
#pragma once

#include "analysis/call-weights.h"

typedef struct
{
  guint64 bits;  /* which of 64 stacks have a number */
  guint32 first; /* the number of the first of those */
} StalNumberBlock;

typedef struct
{
  StalNumberBlock *blocks; /* free with g_free() */
  guint32 root;
  guint32 end; /* one past the last number */
} StalStackNumbers;

/* The root stack gets the number @root, and the others start at @first. */
StalStackNumbers stal_stack_numbers_new (const StalStacks *stacks, const StalTally *tallies,
                                         guint32 root, guint32 first);

static inline gboolean
stal_stack_numbers_have (const StalStackNumbers *self, StalStackId id)
{
  return (self->blocks[id / 64].bits >> id % 64 & 1) != 0;
}

static inline guint32
stal_stack_numbers_get (const StalStackNumbers *self, StalStackId id)
{
  const StalNumberBlock *block = &self->blocks[id / 64];
  guint64 earlier = block->bits & (((guint64) 1 << id % 64) - 1);

  return id == STAL_STACK_ROOT ? self->root : block->first + __builtin_popcountll (earlier);
}
