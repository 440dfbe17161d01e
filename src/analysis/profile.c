#include "analysis/profile.h"

#include "analysis/groups.h"
#include "base/huge-pages.h"

#define PREFETCH_DISTANCE 48
#define RELEASE_STEP 65536

static StalTally *
map_tallies (const StalTally *old, gsize n_old, const StalTransform *transform,
             gboolean *has_dropped)
{
  StalTally *tallies = stal_prefer_huge_pages (g_new0 (StalTally, transform->stacks->nodes.len));

  for (StalStackId id = 0; id < n_old; id++)
    if (old[id].count && transform->map[id] == STAL_NONE)
      *has_dropped = TRUE;
    else if (old[id].count)
      {
        tallies[transform->map[id]].weight += old[id].weight;
        tallies[transform->map[id]].count += old[id].count;
      }
  return tallies;
}

/* Gives a node to the stacks that have weight, and to their callers. Returns how many there are. */
static guint32
number_nodes (const StalStacks *stacks, StalTally *tallies)
{
  guint32 n_nodes = 1;

  for (StalStackId id = stacks->nodes.len - 1; id > STAL_STACK_ROOT; id--)
    if (tallies[id].count || tallies[id].node)
      tallies[id].node = tallies[stacks->nodes.data[id].parent].node = TRUE;
  tallies[STAL_STACK_ROOT].node = 0;
  for (StalStackId id = 1; id < stacks->nodes.len; id++)
    if (tallies[id].node)
      tallies[id].node = n_nodes++;
  return n_nodes;
}

/* Takes @tallies, and gives their memory back as the nodes fill theirs: this is the peak of opening
 * a large profile. */
static void
add_nodes (StalProfile *self, const StalStacks *stacks, StalTally *tallies)
{
  guint32 n_nodes = number_nodes (stacks, tallies);

  stal_array_reserve (&self->nodes, n_nodes);
  self->nodes.len = n_nodes;
  self->nodes.data[0] = (StalProfileNode){ .parent = STAL_NONE, .function = STAL_NONE };
  for (StalStackId id = stacks->nodes.len - 1; id > STAL_STACK_ROOT; id--)
    {
      StalTally tally = tallies[id];
      if (tally.node)
        self->nodes.data[tally.node] = (StalProfileNode){
          .parent = tallies[stacks->nodes.data[id].parent].node,
          .function = stacks->nodes.data[id].function,
          .weight = { tally.weight, tally.weight, tally.count, tally.count },
        };
      if (id % RELEASE_STEP == 0)
        tallies = g_renew (StalTally, tallies, id);
    }
  g_free (tallies);
}

static void
total_and_link (StalProfile *self)
{
  for (guint32 id = self->nodes.len - 1; id > 0; id--)
    {
      StalProfileNode *node = &self->nodes.data[id];
      StalProfileNode *parent = &self->nodes.data[node->parent];
      if (id > PREFETCH_DISTANCE)
        __builtin_prefetch (&self->nodes.data[node[-PREFETCH_DISTANCE].parent].first_child, 1);
      self->magnitude += ABS (node->weight.self);
      parent->weight.total += node->weight.total;
      parent->weight.total_count += node->weight.total_count;
      node->next_sibling = parent->first_child;
      parent->first_child = id;
    }
}

/* A tally for each transformed stack, or NULL if cancelled. */
static StalTally *
tally_stacks (const StalTrace *trace, const StalSelection *selection,
              const StalTransform *transform, StalTallies *kept, gboolean *has_dropped,
              GCancellable *cancellable)
{
  g_auto (StalTallies) own = { 0 };
  StalTallies *tallies = kept ? kept : &own;
  gsize size = trace->stacks.nodes.len * sizeof (StalTally);

  if (!stal_tallies_update (tallies, trace, selection, cancellable))
    return NULL;
  if (transform->map)
    return map_tallies (tallies->stacks, trace->stacks.nodes.len, transform, has_dropped);
  return kept ? memcpy (stal_prefer_huge_pages (g_malloc (size)), kept->stacks, size)
              : g_steal_pointer (&own.stacks);
}

const StalProfile *
stal_profile_new (const StalTrace *trace, const StalSelection *selection,
                  const StalTransform *transform, GCancellable *cancellable)
{
  return stal_profile_new_reusing (trace, selection, transform, NULL, cancellable);
}

const StalProfile *
stal_profile_new_reusing (const StalTrace *trace, const StalSelection *selection,
                          const StalTransform *transform, StalTallies *kept,
                          GCancellable *cancellable)
{
  guint32 n_group_levels = transform->by_thread + transform->by_state;
  g_auto (StalStacks) grouped = { 0 };
  gboolean has_dropped = FALSE;

  if (n_group_levels > 0)
    stal_stacks_init (&grouped);
  g_autofree StalTally *tallies =
      n_group_levels > 0
          ? stal_groups_tally (trace, selection, transform, &grouped, &has_dropped, cancellable)
          : tally_stacks (trace, selection, transform, kept, &has_dropped, cancellable);

  if (!tallies || g_cancellable_is_cancelled (cancellable))
    return NULL;
  StalProfile *self = g_atomic_rc_box_new0 (StalProfile);
  self->trace = stal_trace_ref (trace);
  self->has_range = !stal_range_is_all (selection->range) || selection->has_task;
  self->measure = &trace->measures.data[selection->measure];
  self->categories = g_memdup2 (transform->categories, trace->functions.len);
  self->inverted = transform->inverted;
  self->n_group_levels = n_group_levels;

  self->has_dropped = has_dropped;
  add_nodes (self, n_group_levels > 0 ? &grouped : transform->stacks, g_steal_pointer (&tallies));
  total_and_link (self);
  return self;
}

const StalProfile *
stal_profile_ref (const StalProfile *self)
{
  return g_atomic_rc_box_acquire ((gpointer) self);
}

static void
clear (gpointer data)
{
  StalProfile *self = data;

  stal_array_clear (&self->nodes);
  g_free (self->categories);
  stal_trace_unref (self->trace);
}

void
stal_profile_unref (const StalProfile *self)
{
  g_atomic_rc_box_release_full ((gpointer) self, clear);
}
