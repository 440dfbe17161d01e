#include "analysis/stack-numbers.h"

StalStackNumbers
stal_stack_numbers_new (const StalStacks *stacks, const StalTally *tallies, guint32 root,
                        guint32 first)
{
  gsize n_blocks = stacks->nodes.len / 64 + 1;
  StalStackNumbers self = { g_new0 (StalNumberBlock, n_blocks), root, first };

  /* Without branches: which stacks have a count is as good as random. */
  for (StalStackId id = stacks->nodes.len - 1; id > STAL_STACK_ROOT; id--)
    {
      StalStackId parent = stacks->nodes.data[id].parent;
      guint64 is_needed = (tallies[id].count != 0) | stal_stack_numbers_have (&self, id);
      self.blocks[id / 64].bits |= is_needed << id % 64;
      self.blocks[parent / 64].bits |= is_needed << parent % 64;
    }
  self.blocks[0].bits &= ~((guint64) 1 << STAL_STACK_ROOT);
  for (gsize i = 0; i < n_blocks; i++)
    {
      self.blocks[i].first = self.end;
      self.end += __builtin_popcountll (self.blocks[i].bits);
    }
  return self;
}
