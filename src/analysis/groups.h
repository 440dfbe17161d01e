/* The selected weight by stack, under a row for each thread or state: a stack is copied into every
 * group that it occurs in. */
#pragma once

#include "analysis/call-weights.h"
#include "analysis/transform.h"

/* Appends the nodes of @stacks, which is new and cannot be interned into afterwards, and returns a
 * tally for each. Free it with g_free(). Sets @has_dropped if the operations dropped any. */
StalTally *stal_groups_tally (const StalTrace *trace, const StalSelection *selection,
                              const StalTransform *transform, StalStacks *stacks,
                              gboolean *has_dropped, GCancellable *cancellable);
