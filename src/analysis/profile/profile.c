#include "analysis/profile/profile.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "base/sort.h"

/* A running sum is kept at every so many positions. */
#define STRIDE 16
#define STRIDES_PER_PART 8192
#define PREFETCH_DISTANCE 24

/* The order of the leaves */

/* A new stack is a chain of consecutive ids, so most stacks follow their parent directly and need
 * no record. Every other stack is a branch. */
typedef struct
{
  StalStackId stack;
  guint32 first; /* position */
} Branch;

/* Within a subtree come first the subtrees of the children, by id, and then the root's own leaves.
 * The leaves that the operations dropped come after all others. */
struct StalLeafOrder
{
  StalLeaves *leaves;
  const StalStacks *stacks; /* of the call tree */
  StalStackId *positions;   /* at each, the leaf's stack among those of `leaves` */
  guint32 n_kept;
  STAL_ARRAY (Branch) branches; /* those that have leaves, by parent and then by id */

  /* What the order holds for, besides the measure. */
  const StalTrace *trace;
  const StalStackMap *map;
  gboolean by_process;
  gboolean by_thread;
  gboolean by_state;
  StalPathSubject path; /* these two only for a critical path */
  StalIds tracks;
};

static inline StalStackId
get_stack (const StalLeafOrder *self, guint32 position)
{
  return stal_stack_map_get (self->leaves->map, self->positions[position]);
}

/* Placing leaves takes a cursor for each joint: the root, a branch, a branch's parent or a stack
 * with leaves. The many stacks between two joints have the same subtree as the lower one. */
typedef struct
{
  StalLeafBlock *blocks;
  guint32 *cursors;
  guint32 count;
} Joints;

static Joints
find_joints (const StalLeafOrder *self)
{
  const StalStack *stacks = self->stacks->nodes.data;
  Joints joints = { g_new0 (StalLeafBlock, self->stacks->nodes.len / STAL_LEAF_BLOCK + 1) };

  stal_blocks_mark (joints.blocks, STAL_STACK_ROOT);
  for (StalStackId id = 1; id < self->stacks->nodes.len; id++)
    if (stacks[id].parent != id - 1)
      {
        stal_blocks_mark (joints.blocks, id);
        stal_blocks_mark (joints.blocks, stacks[id].parent);
      }
  for (StalLeafIter leaf = { 0 }; stal_leaves_next (self->leaves, &leaf);)
    if (stal_stack_map_get (self->leaves->map, leaf.stack) != STAL_NONE)
      stal_blocks_mark (joints.blocks, stal_stack_map_get (self->leaves->map, leaf.stack));
  joints.count = stal_blocks_number (joints.blocks, self->stacks->nodes.len);
  joints.cursors = stal_prefer_huge_pages (g_new0 (guint32, joints.count));
  return joints;
}

/* The cursor of the nearest joint above the joint @id, whose own cursor is @own; NULL for no joint.
 */
static inline guint32 *
find_above (const StalLeafOrder *self, Joints joints, StalStackId id, guint32 *own)
{
  StalStackId parent = self->stacks->nodes.data[id].parent;

  if (!(joints.blocks[id / STAL_LEAF_BLOCK].bits >> id % STAL_LEAF_BLOCK & 1))
    return NULL;
  return parent == id - 1 ? own - 1
                          : &joints.cursors[stal_blocks_get_number (joints.blocks, parent)];
}

static void
place_leaves (StalLeafOrder *self, Joints joints)
{
  guint32 *own = &joints.cursors[joints.count - 1];
  guint32 *above;
  guint32 n_dropped = 0;

  /* First each cursor counts the leaves of its subtree. */
  for (StalLeafIter leaf = { 0 }; stal_leaves_next (self->leaves, &leaf);)
    if (stal_stack_map_get (self->leaves->map, leaf.stack) != STAL_NONE)
      joints.cursors[stal_blocks_get_number (joints.blocks,
                                             stal_stack_map_get (self->leaves->map, leaf.stack))]++;
  for (StalStackId id = self->stacks->nodes.len - 1; id > 0; id--)
    if ((above = find_above (self, joints, id, own)))
      *above += *own--;
  self->n_kept = *own;
  /* Then it becomes the position of the joint's own leaves. */
  *own++ = 0;
  for (StalStackId id = 1; id < self->stacks->nodes.len; id++)
    if ((above = find_above (self, joints, id, own)))
      {
        guint32 first = *above;
        if (self->stacks->nodes.data[id].parent != id - 1 && *own > 0)
          stal_array_push (&self->branches, (Branch){ id, first });
        *above += *own;
        *own++ = first;
      }
  self->positions = stal_prefer_huge_pages (g_new (StalStackId, self->leaves->n_leaves + 1));
  for (StalLeafIter leaf = { 0 }; stal_leaves_next (self->leaves, &leaf);)
    {
      StalStackId stack = stal_stack_map_get (self->leaves->map, leaf.stack);
      self->positions[stack == STAL_NONE
                          ? self->n_kept + n_dropped++
                          : joints.cursors[stal_blocks_get_number (joints.blocks, stack)]++] =
          leaf.stack;
    }
}

static void
sort_branches (StalLeafOrder *self, GCancellable *cancellable)
{
  g_autofree gint64 *parents = g_new (gint64, self->branches.len + 1);

  for (gsize i = 0; i < self->branches.len; i++)
    parents[i] = self->stacks->nodes.data[self->branches.data[i].stack].parent;
  g_autofree guint32 *order = stal_sort_order (parents, self->branches.len, cancellable);
  stal_permute (self->branches.data, sizeof (Branch), order, self->branches.len);
}

/* Unusable if cancelled. */
static const StalLeafOrder *
order_new (const StalSelection *selection, const StalTransform *transform,
           GCancellable *cancellable)
{
  StalLeafOrder *self = g_atomic_rc_box_new0 (StalLeafOrder);

  self->trace = stal_trace_ref (transform->trace);
  self->map = transform->map ? stal_stack_map_ref (transform->map) : NULL;
  self->by_process = transform->by_process;
  self->by_thread = transform->by_thread;
  self->by_state = transform->by_state;
  self->path = selection->path;
  self->tracks = stal_ids_copy (&selection->tracks);
  self->leaves = stal_leaves_new (self->trace, selection, transform);
  self->stacks = self->leaves->map ? &self->leaves->map->stacks : self->leaves->stacks;
  if (g_cancellable_is_cancelled (cancellable))
    return self;

  Joints joints = find_joints (self);
  place_leaves (self, joints);
  g_free (joints.cursors);
  g_free (joints.blocks);
  sort_branches (self, cancellable);
  return self;
}

static gboolean
order_holds (const StalLeafOrder *self, const StalSelection *selection,
             const StalTransform *transform)
{
  if (self->trace->measures.data[self->leaves->measure].kind == STAL_MEASURE_CRITICAL_PATH &&
      (memcmp (&self->path, &selection->path, sizeof self->path) != 0 ||
       !stal_ids_equal (&self->tracks, &selection->tracks)))
    return FALSE;
  return self->leaves->measure == selection->measure && self->trace == transform->trace &&
         self->map == transform->map && self->by_process == transform->by_process &&
         self->by_thread == transform->by_thread && self->by_state == transform->by_state;
}

static void
order_clear (gpointer data)
{
  StalLeafOrder *self = data;

  stal_leaves_free (self->leaves);
  stal_trace_unref (self->trace);
  g_clear_pointer (&self->map, stal_stack_map_unref);
  g_free (self->positions);
  stal_array_clear (&self->branches);
  stal_array_clear (&self->tracks);
}

/* Running sums */

static inline const StalTally *
get_tally (const StalProfile *self, guint32 position)
{
  const StalLeafOrder *order = self->order;

  return &self->tallies[stal_blocks_get_number (order->leaves->blocks, order->positions[position])];
}

static inline StalTally
add_tallies (StalTally a, StalTally b)
{
  return (StalTally){ a.weight + b.weight, a.count + b.count };
}

static StalTally
sum_directly (const StalProfile *self, guint32 first, guint32 end)
{
  StalTally sum = { 0 };

  for (; first < end; first++)
    sum = add_tallies (sum, *get_tally (self, first));
  return sum;
}

static StalTally
sum_range (const StalProfile *self, guint32 first, guint32 end)
{
  if (end - first <= STRIDE)
    return sum_directly (self, first, end);

  guint32 low = (first + STRIDE - 1) / STRIDE, high = end / STRIDE;
  StalTally middle = { self->sums[high].weight - self->sums[low].weight,
                       self->sums[high].count - self->sums[low].count };
  return add_tallies (add_tallies (sum_directly (self, first, low * STRIDE), middle),
                      sum_directly (self, high * STRIDE, end));
}

typedef struct
{
  const StalProfile *profile;
  gsize n_strides;
  int has_negatives; /* atomic */
} Summing;

/* Leaves the sum of each stride where the running sum after it will be. */
static void
sum_strides (gsize part, gpointer data)
{
  Summing *self = data;
  const StalProfile *profile = self->profile;
  gsize end = MIN ((part + 1) * STRIDES_PER_PART, self->n_strides);
  gsize n_leaves = profile->order->leaves->n_leaves;
  gint64 signs = 0;

  for (gsize stride = part * STRIDES_PER_PART; stride < end; stride++)
    {
      StalTally sum = { 0 };
      for (gsize i = stride * STRIDE; i < MIN ((stride + 1) * STRIDE, n_leaves); i++)
        {
          StalTally tally = *get_tally (profile, i);
          __builtin_prefetch (get_tally (profile, MIN (i + PREFETCH_DISTANCE, n_leaves - 1)));
          sum = add_tallies (sum, tally);
          signs |= tally.weight;
        }
      profile->sums[stride + 1] = sum;
    }
  if (signs < 0)
    g_atomic_int_set (&self->has_negatives, TRUE);
}

static void
add_magnitude (const StalWalkFrame *frame, gpointer magnitude)
{
  *(gint64 *) magnitude += ABS (frame->weight.self);
}

static void
add_up (StalProfile *self, GCancellable *cancellable)
{
  guint32 n_leaves = self->order->leaves->n_leaves;
  Summing summing = { self, n_leaves / STRIDE + 1 };
  gsize n_parts = (summing.n_strides + STRIDES_PER_PART - 1) / STRIDES_PER_PART;

  self->sums = g_new0 (StalTally, summing.n_strides + 1);
  stal_parallel_run (n_parts, n_parts > 1, sum_strides, &summing, cancellable);
  for (gsize i = 0; i < summing.n_strides; i++)
    self->sums[i + 1] = add_tallies (self->sums[i], self->sums[i + 1]);

  self->root = (StalSubtree){ STAL_STACK_ROOT, 0, self->order->n_kept };
  StalTally kept = sum_range (self, 0, self->root.end);
  self->weight = (StalWeight){ .total = kept.weight, .total_count = kept.count };
  self->has_dropped = sum_range (self, self->root.end, n_leaves).count > 0;
  /* Leaves that the operations merged may cancel out, so their signs are dropped only then. */
  if (summing.has_negatives)
    stal_profile_walk (self, NULL, add_magnitude, &self->magnitude);
  else
    self->magnitude = kept.weight;
}

const StalProfile *
stal_profile_new (const StalTrace *trace, const StalSelection *selection,
                  const StalTransform *transform, const StalProfile *previous,
                  GCancellable *cancellable)
{
  StalProfile *self = g_atomic_rc_box_new0 (StalProfile);

  self->trace = stal_trace_ref (trace);
  self->has_range = stal_selection_cuts_time (selection) || selection->has_task;
  self->measure = &trace->measures.data[selection->measure];
  self->categories = g_memdup2 (transform->categories, trace->functions.len);
  self->inverted = transform->inverted;
  self->n_group_levels = transform->by_process + transform->by_thread + transform->by_state;
  self->order = previous && order_holds (previous->order, selection, transform)
                    ? g_atomic_rc_box_acquire ((gpointer) previous->order)
                    : order_new (selection, transform, cancellable);
  self->stacks = self->order->stacks;
  self->tallies = stal_leaves_tally (self->order->leaves, selection, cancellable);
  if (!g_cancellable_is_cancelled (cancellable))
    add_up (self, cancellable);
  if (!g_cancellable_is_cancelled (cancellable))
    return self;
  stal_profile_unref (self);
  return NULL;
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

  g_free (self->sums);
  g_free (self->tallies);
  g_atomic_rc_box_release_full ((gpointer) self->order, order_clear);
  g_free (self->categories);
  stal_trace_unref (self->trace);
}

void
stal_profile_unref (const StalProfile *self)
{
  g_atomic_rc_box_release_full ((gpointer) self, clear);
}

/* Reading */

/* The position at which the own leaves of @subtree's stack begin. */
static guint32
find_own_leaves (const StalLeafOrder *order, StalSubtree subtree)
{
  if (subtree.first == subtree.end || get_stack (order, subtree.end - 1) != subtree.stack)
    return subtree.end;
  if (!order->leaves->map)
    return subtree.end - 1;
  return STAL_LOWER_BOUND (i, subtree.first, subtree.end, get_stack (order, i) != subtree.stack);
}

static void
report_callee (const StalProfile *self, StalSubtree callee, StalCalleeFunc func, gpointer data)
{
  StalTally total = sum_range (self, callee.first, callee.end);

  if (total.count == 0)
    return;
  StalTally own = sum_range (self, find_own_leaves (self->order, callee), callee.end);
  func (callee, (StalWeight){ own.weight, total.weight, own.count, total.count }, data);
}

void
stal_profile_list_callees (const StalProfile *self, StalSubtree parent, StalCalleeFunc func,
                           gpointer data)
{
  const StalStack *stacks = self->stacks->nodes.data;
  const Branch *branches = self->order->branches.data;
  gsize n_branches = self->order->branches.len;
  /* Unless the next stack is a child, this subtree ends up empty. */
  StalSubtree callee = { parent.stack + 1, parent.first };

  for (gsize at =
           STAL_LOWER_BOUND (i, 0, n_branches, stacks[branches[i].stack].parent < parent.stack);
       at < n_branches && stacks[branches[at].stack].parent == parent.stack; at++)
    {
      callee.end = branches[at].first;
      report_callee (self, callee, func, data);
      callee = (StalSubtree){ branches[at].stack, branches[at].first };
    }
  callee.end = find_own_leaves (self->order, parent);
  report_callee (self, callee, func, data);
}

void
stal_profile_list_leaves (const StalProfile *self, StalSubtree subtree, StalLeafFunc func,
                          gpointer data)
{
  for (guint32 position = subtree.first; position < subtree.end; position++)
    {
      guint32 later = MIN (position + PREFETCH_DISTANCE, subtree.end - 1);
      StalTally tally = *get_tally (self, position);

      __builtin_prefetch (get_tally (self, later));
      /* A leaf's nearest callers were mostly made just before it. */
      StalStackId stack = get_stack (self->order, later);
      __builtin_prefetch (&self->stacks->nodes.data[stack]);
      __builtin_prefetch (&self->stacks->nodes.data[stack - MIN (stack, 8)]);
      if (tally.count > 0)
        func ((StalLeaf){ get_stack (self->order, position), tally }, data);
    }
}

typedef struct
{
  const StalStack *stacks;
  StalWalkFunc enter;
  StalWalkFunc leave;
  gpointer data;
  STAL_ARRAY (StalWalkFrame) path; /* from the root */
  StalIds climbed;
} Walk;

static inline void
leave_frame (Walk *self)
{
  StalWalkFrame *frame = &self->path.data[--self->path.len];

  self->leave (frame, self->data);
  frame[-1].weight.total += frame->weight.total;
  frame[-1].weight.total_count += frame->weight.total_count;
}

/* A caller's id is lower than its callees', so of the path's end and the climbing stack, the higher
 * is not their common caller. */
static void
walk_to (StalLeaf leaf, gpointer data)
{
  Walk *self = data;

  for (StalStackId at = leaf.stack; at != stal_array_last (&self->path).stack;)
    if (at < stal_array_last (&self->path).stack)
      leave_frame (self);
    else
      {
        stal_array_push (&self->climbed, at);
        at = self->stacks[at].parent;
      }
  while (self->climbed.len > 0)
    {
      StalStackId stack = self->climbed.data[--self->climbed.len];
      stal_array_push (&self->path, (StalWalkFrame){ stack, self->stacks[stack].function });
      if (self->enter)
        self->enter (&stal_array_last (&self->path), self->data);
    }
  stal_weight_add (
      &stal_array_last (&self->path).weight,
      &(StalWeight){ leaf.tally.weight, leaf.tally.weight, leaf.tally.count, leaf.tally.count });
}

void
stal_profile_walk (const StalProfile *self, StalWalkFunc enter, StalWalkFunc leave, gpointer data)
{
  Walk walk = { self->stacks->nodes.data, enter, leave, data };

  stal_array_push (&walk.path, (StalWalkFrame){ STAL_STACK_ROOT });
  stal_profile_list_leaves (self, self->root, walk_to, &walk);
  while (walk.path.len > 1)
    leave_frame (&walk);
  stal_array_clear (&walk.path);
  stal_array_clear (&walk.climbed);
}

StalIds
stal_profile_dup_path (const StalProfile *self, StalStackId stack, StalStackId leaf)
{
  const StalStack *stacks = self->stacks->nodes.data;
  StalIds path = stal_stacks_dup_path (self->stacks, stack);

  if (!self->inverted || path.len <= self->n_group_levels)
    return path;
  path.len = self->n_group_levels;
  for (StalStackId at = leaf; at != stacks[stack].parent; at = stacks[at].parent)
    stal_array_push (&path, stacks[at].function);
  return path;
}
