#include "model/stacks.h"
#include "support/test.h"

STAL_TEST (interning_matches_a_linear_search)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (3);
  g_auto (StalStacks) stacks;

  stal_stacks_init (&stacks);
  for (int i = 0; i < 5000; i++)
    {
      StalStackId parent = g_rand_int_range (random, 0, (int) MIN (stacks.nodes.len, 200));
      StalFunctionId function = g_rand_int_range (random, 0, 12);
      StalStackId expected = 1;

      while (expected < stacks.nodes.len && (stacks.nodes.data[expected].parent != parent ||
                                             stacks.nodes.data[expected].function != function))
        expected++;
      ck_assert_uint_eq (stal_stacks_intern (&stacks, parent, function), expected);
      ck_assert_uint_eq (stacks.nodes.data[expected].parent, parent);
    }
}
