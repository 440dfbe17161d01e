#include "analysis/profile/call-tree.h"

#include "base/sort.h"

#define HOT_PATH_RATIO 20

/* From this depth on, and with this many cursors, an inverted node looks ahead. */
#define LOOK_AHEAD_DEPTH 64
#define LOOK_AHEAD_CURSORS 16
/* Looking ahead skips this many frames at the lowest level, and SKIP_FACTOR times more at each. */
#define SHORTEST_SKIP 32
#define SKIP_FACTOR 8
#define N_SKIP_LEVELS 6

/* One leaf's way up to the root, in an inverted tree. */
typedef struct __attribute__ ((packed, aligned (4)))
{
  StalTally tally;
  StalStackId at;
  guint32 depth; /* of the node that `at` stands for; below the cursor's node if it ran ahead */
} Cursor;

/* The frames from a stack up to one of its callers. */
typedef struct
{
  guint64 hash;
  StalStackId end; /* STAL_NONE if the stack has too few callers */
} Skip;

struct StalInversion
{
  /* Those of a node are consecutive. The cursors that ran ahead come last, the nearest first. */
  STAL_ARRAY (Cursor) cursors;
  StalNodeId *children; /* scratch: the child for each function, or 0 */
  StalIntMap skips_by_start[N_SKIP_LEVELS];
  STAL_ARRAY (Skip) skips;
};

StalCallTree *
stal_call_tree_new (const StalProfile *profile)
{
  StalCallTree *self = g_new0 (StalCallTree, 1);

  self->profile = stal_profile_ref (profile);
  stal_array_push (&self->nodes, (StalNode){
                                     .parent = STAL_NONE,
                                     .function = STAL_NONE,
                                     .has_children = !stal_profile_is_empty (profile),
                                     .weight = profile->weight,
                                     .subtree = profile->root,
                                 });
  if (profile->inverted)
    {
      self->inversion = g_new0 (StalInversion, 1);
      self->inversion->children = g_new0 (StalNodeId, profile->trace->functions.len + 1);
    }
  return self;
}

void
stal_call_tree_free (StalCallTree *self)
{
  stal_profile_unref (self->profile);
  stal_array_clear (&self->nodes);
  if (self->inversion)
    {
      stal_array_clear (&self->inversion->cursors);
      g_free (self->inversion->children);
      for (guint level = 0; level < N_SKIP_LEVELS; level++)
        stal_int_map_clear (&self->inversion->skips_by_start[level]);
      stal_array_clear (&self->inversion->skips);
      g_free (self->inversion);
    }
  g_free (self);
}

static int
compare_nodes (const void *a, const void *b, void *data)
{
  const StalTrace *trace = data;
  const StalNode *left = a;
  const StalNode *right = b;
  int order = STAL_COMPARE (ABS (right->weight.total), ABS (left->weight.total));

  if (order == 0)
    order = strcmp (trace->functions.data[left->function].name,
                    trace->functions.data[right->function].name);
  return order ? order : STAL_COMPARE (left->function, right->function);
}

/* The one place that makes a node. */
static StalNodeId
add_child (StalCallTree *self, StalNodeId parent_id, StalFunctionId function)
{
  const StalNode *parent = &self->nodes.data[parent_id];

  stal_array_push (&self->nodes,
                   (StalNode){ .parent = parent_id,
                               .function = function,
                               .depth = parent->depth + 1,
                               .key = stal_call_tree_child_key (parent->key, function) });
  return self->nodes.len - 1;
}

typedef struct
{
  StalCallTree *tree;
  StalNodeId id;
} Parent;

static void
add_callee (StalSubtree callee, StalWeight weight, gpointer data)
{
  const Parent *parent = data;
  StalCallTree *self = parent->tree;

  add_child (self, parent->id, self->profile->stacks->nodes.data[callee.stack].function);
  StalNode *child = &stal_array_last (&self->nodes);
  child->has_children = weight.total_count > weight.self_count;
  child->weight = weight;
  child->subtree = callee;
}

/* Inverted trees */

/* The caller of @stack, or STAL_NONE if that is the root or the row of a group. */
static inline StalStackId
get_caller (const StalProfile *profile, StalStackId stack)
{
  const StalStack *stacks = profile->stacks->nodes.data;
  StalStackId caller = stacks[stack].parent;

  if (caller == STAL_STACK_ROOT ||
      (profile->n_group_levels > 0 &&
       profile->trace->functions.data[stacks[caller].function].flags & STAL_FUNCTION_GROUP))
    return STAL_NONE;
  return caller;
}

/* The skip over the callers of @stack at @level, where level 0 is one frame. Longer skips are
 * remembered. The recursion is no deeper than there are levels. */
static Skip
find_skip (StalCallTree *self, StalStackId stack, guint level) /* NOLINT(misc-no-recursion) */
{
  StalInversion *inversion = self->inversion;
  Skip skip = { 0, stack };

  if (level == 0)
    {
      skip.end = get_caller (self->profile, stack);
      skip.hash = skip.end == STAL_NONE ? 0 : self->profile->stacks->nodes.data[skip.end].function;
      return skip;
    }
  guint32 known = stal_int_map_get (&inversion->skips_by_start[level - 1], stack);
  if (known != STAL_NONE)
    return inversion->skips.data[known];
  for (guint i = 0; i < (level == 1 ? SHORTEST_SKIP : SKIP_FACTOR) && skip.end != STAL_NONE; i++)
    {
      Skip part = find_skip (self, skip.end, level - 1);
      skip = (Skip){ stal_hash_mix (skip.hash, part.hash), part.end };
    }
  stal_int_map_set (&inversion->skips_by_start[level - 1], stack, inversion->skips.len);
  stal_array_push (&inversion->skips, skip);
  return skip;
}

/* Moves @cursor up for as long as its callers have the same functions as those of @guide. */
static void
run_ahead (StalCallTree *self, Cursor *cursor, StalStackId guide)
{
  guint level = 0, length = 1, n_skips = 0;

  for (gboolean may_grow = TRUE;;)
    {
      Skip own = find_skip (self, cursor->at, level);
      Skip guides = find_skip (self, guide, level);

      if (own.end != STAL_NONE && guides.end != STAL_NONE && own.hash == guides.hash)
        {
          cursor->at = own.end;
          cursor->depth += length;
          guide = guides.end;
          if (!may_grow || ++n_skips < SKIP_FACTOR || level == N_SKIP_LEVELS)
            continue;
          n_skips = 0;
          length *= ++level == 1 ? SHORTEST_SKIP : SKIP_FACTOR;
        }
      else if (level == 0)
        return;
      else
        {
          may_grow = FALSE;
          length /= level-- == 1 ? SHORTEST_SKIP : SKIP_FACTOR;
        }
    }
}

static int
compare_depths (gconstpointer a, gconstpointer b, gpointer data)
{
  return STAL_COMPARE (((const Cursor *) a)->depth, ((const Cursor *) b)->depth);
}

/* In a deep recursion, moving every cursor at every node would take quadratic time. So one cursor
 * becomes the guide and comes first. The others run ahead to where they part from it, and cost
 * nothing until the tree is opened that far. */
static void
look_ahead (StalCallTree *self, const StalNode *node)
{
  Cursor *cursors = self->inversion->cursors.data + node->subtree.first;
  gsize n_cursors = node->subtree.end - node->subtree.first;
  Cursor *chosen = &cursors[node->key % n_cursors];
  Cursor guide = *chosen;

  *chosen = cursors[0];
  cursors[0] = guide;
  for (gsize i = 1; i < n_cursors; i++)
    run_ahead (self, &cursors[i], guide.at);
  stal_sort (cursors, n_cursors, sizeof *cursors, compare_depths, NULL);
}

static void
start_cursor (StalLeaf leaf, gpointer data)
{
  StalCallTree *self = data;

  stal_array_push (&self->inversion->cursors,
                   (Cursor){ leaf.tally, leaf.stack, self->profile->n_group_levels + 1 });
}

/* Moves the node's cursors to its children's depth, and adds those children. Returns the end of the
 * cursors that take part, and the child of each in @owners: 0 for a cursor at its stack's end. */
static guint32
move_cursors (StalCallTree *self, StalNodeId id, StalIds *owners)
{
  const StalProfile *profile = self->profile;
  const StalStack *stacks = profile->stacks->nodes.data;
  StalNode parent = self->nodes.data[id];
  Cursor *cursors = self->inversion->cursors.data;
  guint32 i = parent.subtree.first;

  for (; i < parent.subtree.end && cursors[i].depth <= parent.depth + 1; i++)
    {
      Cursor *cursor = &cursors[i];

      __builtin_prefetch (&stacks[cursors[MIN (i + 16, parent.subtree.end - 1)].at]);
      if (cursor->depth == parent.depth)
        *cursor = (Cursor){ cursor->tally, get_caller (profile, cursor->at), parent.depth + 1 };
      if (cursor->at == STAL_NONE)
        {
          stal_array_push (owners, 0);
          continue;
        }
      StalNodeId *owner = &self->inversion->children[stacks[cursor->at].function];
      if (*owner == 0)
        *owner = add_child (self, id, stacks[cursor->at].function);
      StalNode *child = &self->nodes.data[*owner];
      child->weight.total += cursor->tally.weight;
      child->weight.total_count += cursor->tally.count;
      child->has_children = child->has_children || get_caller (profile, cursor->at) != STAL_NONE;
      child->subtree.end++;
      stal_array_push (owners, *owner);
    }
  return i;
}

/* Shares the node's cursors out among its callers. */
static void
add_callers (StalCallTree *self, StalNodeId id)
{
  StalInversion *inversion = self->inversion;
  StalNode *node = &self->nodes.data[id];
  gboolean are_leaves = node->depth == self->profile->n_group_levels;
  StalNodeId first = self->nodes.len;
  g_auto (StalIds) owners = { 0 };

  if (are_leaves)
    {
      guint32 n_before = inversion->cursors.len;
      stal_profile_list_leaves (self->profile, node->subtree, start_cursor, self);
      node->subtree = (StalSubtree){ .first = n_before, .end = inversion->cursors.len };
    }
  else if (node->depth >= LOOK_AHEAD_DEPTH &&
           node->subtree.end - node->subtree.first >= LOOK_AHEAD_CURSORS &&
           inversion->cursors.data[node->subtree.end - 1].depth == node->depth)
    look_ahead (self, node);

  StalNode parent = *node;
  Cursor *cursors = inversion->cursors.data + parent.subtree.first;
  guint32 moved_end = move_cursors (self, id, &owners);
  StalNode *nodes = self->nodes.data;

  /* The guide made the first child, whose share therefore ends where the cursors ahead begin. */
  for (guint32 child = first, end = moved_end; child < self->nodes.len; child++)
    {
      end -= nodes[child].subtree.end;
      nodes[child].subtree = (StalSubtree){ .first = end, .end = end };
      inversion->children[nodes[child].function] = 0;
      if (are_leaves)
        {
          nodes[child].weight.self = nodes[child].weight.total;
          nodes[child].weight.self_count = nodes[child].weight.total_count;
        }
    }
  g_autofree Cursor *moved = g_memdup2 (cursors, owners.len * sizeof *cursors);
  for (gsize i = 0; i < owners.len; i++)
    {
      parent.weight.total -= moved[i].tally.weight;
      parent.weight.total_count -= moved[i].tally.count;
      if (owners.data[i] != 0)
        inversion->cursors.data[nodes[owners.data[i]].subtree.end++] = moved[i];
    }
  if (moved_end == parent.subtree.end)
    return;
  nodes[first].subtree.end = parent.subtree.end;
  nodes[first].weight.total += parent.weight.total;
  nodes[first].weight.total_count += parent.weight.total_count;
}

/* Reading */

static void
add_children (StalCallTree *self, StalNodeId id)
{
  StalNodeId first = self->nodes.len;

  if (self->profile->inverted && self->nodes.data[id].depth >= self->profile->n_group_levels)
    add_callers (self, id);
  else
    stal_profile_list_callees (self->profile, self->nodes.data[id].subtree, add_callee,
                               &(Parent){ self, id });
  self->nodes.data[id].first_child = first;
  self->nodes.data[id].n_children = self->nodes.len - first;
  self->nodes.data[id].has_children = self->nodes.len > first;
  stal_sort (self->nodes.data + first, self->nodes.len - first, sizeof (StalNode), compare_nodes,
             (gpointer) self->profile->trace);
}

StalChildren
stal_call_tree_get_children (StalCallTree *self, StalNodeId node)
{
  if (self->nodes.data[node].has_children && self->nodes.data[node].n_children == 0)
    add_children (self, node);
  const StalNode *parent = &self->nodes.data[node];
  return (StalChildren){ parent->first_child, parent->first_child + parent->n_children };
}

StalIds
stal_call_tree_dup_path (const StalCallTree *self, StalNodeId node)
{
  StalIds path = { 0 };

  stal_array_resize (&path, self->nodes.data[node].depth);
  for (gsize i = path.len; i > 0; node = self->nodes.data[node].parent)
    path.data[--i] = self->nodes.data[node].function;
  return path;
}

StalNodeId
stal_call_tree_find (StalCallTree *self, const StalIds *path)
{
  StalNodeId node = STAL_NODE_ROOT;

  STAL_ARRAY_FOREACH (function, path)
    {
      StalChildren children = stal_call_tree_get_children (self, node);
      for (node = children.first;
           node < children.end && self->nodes.data[node].function != *function;)
        node++;
      if (node == children.end)
        return STAL_NONE;
    }
  return node;
}

StalNodeId
stal_call_tree_find_hot_path (StalCallTree *self, StalNodeId top)
{
  gint64 whole = ABS (self->nodes.data[top].weight.total);

  for (StalNodeId node = top;;)
    {
      StalChildren children = stal_call_tree_get_children (self, node);
      if (children.first == children.end)
        return node;
      if (ABS (self->nodes.data[children.first].weight.total) < whole / HOT_PATH_RATIO)
        {
          /* Light callees that do most of the work between them are worth seeing. */
          gint64 in_callees =
              self->nodes.data[node].weight.total - stal_call_tree_get_ending_weight (self, node);
          return ABS (in_callees) > whole / 2 ? children.first : node;
        }
      node = children.first;
    }
}

StalNodeId
stal_call_tree_find_heaviest (StalCallTree *self, StalNodeId node)
{
  while (self->nodes.data[node].has_children)
    node = stal_call_tree_get_children (self, node).first;
  return node;
}

gint64
stal_call_tree_get_ending_weight (StalCallTree *self, StalNodeId node)
{
  StalChildren children = stal_call_tree_get_children (self, node);
  gint64 weight = self->nodes.data[node].weight.total;

  for (StalNodeId child = children.first; child < children.end; child++)
    weight -= self->nodes.data[child].weight.total;
  return weight;
}

/* The heaviest node of a function. Of equals, the stack that was seen first wins. */

typedef struct
{
  StalStackId stack; /* the root for none */
  StalStackId leaf;
  gint64 weight;
} Candidate;

static void
offer (Candidate *best, Candidate other)
{
  if (best->stack == STAL_STACK_ROOT || other.weight > best->weight ||
      (other.weight == best->weight && other.leaf < best->leaf))
    *best = other;
}

/* In an inverted tree, the stacks that run the same way from the function to their leaf are one
 * node. Searching the inverted tree itself would make a node for every frame of every stack. */
typedef struct
{
  guint64 key;       /* of the way down from `stack`; 0 outside the function */
  StalStackId stack; /* the function's innermost frame */
  StalStackId group; /* the innermost row of a group, or the root */
} Way;

typedef struct
{
  const StalTrace *trace;
  StalFunctionId function;
  Candidate best;
  STAL_ARRAY (Way) ways; /* to each frame of the path */
  STAL_ARRAY (Candidate) endings;
  StalIntMap endings_by_key;
} FunctionSearch;

static void
offer_call (const StalWalkFrame *frame, gpointer data)
{
  FunctionSearch *self = data;

  if (frame->function == self->function)
    offer (&self->best, (Candidate){ frame->stack, frame->stack, ABS (frame->weight.total) });
}

static void
extend_way (const StalWalkFrame *frame, gpointer data)
{
  FunctionSearch *self = data;
  Way way = stal_array_last (&self->ways);

  if (self->trace->functions.data[frame->function].flags & STAL_FUNCTION_GROUP)
    way.group = frame->stack;
  if (frame->function == self->function)
    way = (Way){ stal_hash_number (way.group) | 1, frame->stack, way.group };
  else if (way.key)
    way.key = stal_hash_mix (way.key, frame->function) | 1;
  stal_array_push (&self->ways, way);
}

static void
end_way (const StalWalkFrame *frame, gpointer data)
{
  FunctionSearch *self = data;
  Way way = self->ways.data[--self->ways.len];

  if (!way.key || frame->weight.self_count == 0)
    return;
  guint32 index = stal_int_map_get (&self->endings_by_key, way.key);
  if (index >= self->endings.len)
    {
      stal_int_map_set (&self->endings_by_key, way.key, index = self->endings.len);
      stal_array_push (&self->endings, (Candidate){ way.stack, frame->stack });
    }
  Candidate *ending = &self->endings.data[index];
  ending->weight += frame->weight.self;
  if (frame->stack < ending->leaf)
    *ending = (Candidate){ way.stack, frame->stack, ending->weight };
}

static StalNodeId
find_function (StalCallTree *tree, StalFunctionId function)
{
  const StalProfile *profile = tree->profile;
  FunctionSearch search = { profile->trace, function };

  stal_array_push (&search.ways, (Way){ 0 });
  if (profile->inverted && !(profile->trace->functions.data[function].flags & STAL_FUNCTION_GROUP))
    stal_profile_walk (profile, extend_way, end_way, &search);
  else
    stal_profile_walk (profile, NULL, offer_call, &search);
  STAL_ARRAY_FOREACH (ending, &search.endings)
    offer (&search.best, (Candidate){ ending->stack, ending->leaf, ABS (ending->weight) });
  stal_array_clear (&search.ways);
  stal_array_clear (&search.endings);
  stal_int_map_clear (&search.endings_by_key);

  g_auto (StalIds) path = stal_profile_dup_path (profile, search.best.stack, search.best.leaf);
  return path.len > 0 ? stal_call_tree_find (tree, &path) : STAL_NONE;
}

StalNodeId
stal_heaviest_stack_find_node (StalCallTree *tree, const StalIds *path, StalFunctionId function)
{
  if (function == STAL_NONE)
    return STAL_NODE_ROOT;
  StalNodeId node = path->len > 0 ? stal_call_tree_find (tree, path) : STAL_NONE;
  return node != STAL_NONE ? node : find_function (tree, function);
}

StalIds
stal_heaviest_stack_dup (StalCallTree *tree, StalNodeId node, GCancellable *cancellable)
{
  StalIds stack = { 0 };

  while (tree->nodes.data[node].has_children && !g_cancellable_is_cancelled (cancellable))
    node = stal_call_tree_get_children (tree, node).first;
  stal_array_resize (&stack, tree->nodes.data[node].depth);
  for (gsize i = stack.len; i > 0; node = tree->nodes.data[node].parent)
    stack.data[--i] = node;
  return stack;
}

typedef struct
{
  gboolean inverted;
  guint32 *ranks; /* of each function: its last place in the path from 1, or 0 */
  guint32 best_rank;
  Candidate best;
} NearestSearch;

static void
offer_nearest (const StalWalkFrame *frame, gpointer data)
{
  NearestSearch *self = data;
  guint32 rank = self->ranks[frame->function];

  if (rank < self->best_rank || (self->inverted && frame->weight.self_count == 0))
    return;
  if (rank > self->best_rank)
    self->best = (Candidate){ STAL_STACK_ROOT };
  self->best_rank = rank;
  offer (&self->best, (Candidate){ frame->stack, frame->stack,
                                   self->inverted ? frame->weight.self : frame->weight.total });
}

StalIds
stal_nearest_path_find (StalCallTree *tree, const StalIds *path)
{
  const StalProfile *profile = tree->profile;

  if (stal_call_tree_find (tree, path) != STAL_NONE)
    return stal_ids_copy (path);
  g_autofree guint32 *ranks = g_new0 (guint32, profile->trace->functions.len + 1);
  NearestSearch search = { profile->inverted, ranks, .best_rank = 1 };

  for (guint32 i = 0; i < path->len; i++)
    ranks[path->data[i]] = i + 1;
  stal_profile_walk (profile, NULL, offer_nearest, &search);
  return stal_profile_dup_path (profile, search.best.stack, search.best.leaf);
}

/* Names outlast a new reading of the symbols, which the ids of namesakes do not. */
static guint64
get_match_key (const StalCallTree *tree, StalNodeId node, StalNodeId old_parent)
{
  const StalTrace *trace = tree->profile->trace;
  StalFunctionId function = tree->nodes.data[node].function;
  const char *name = trace->functions.data[function].bare_name;
  const char *binary = stal_trace_get_binary_label (trace, function);

  return stal_hash_mix (stal_hash_mix (old_parent, stal_hash_bytes (name, strlen (name))),
                        stal_hash_bytes (binary, strlen (binary)));
}

StalIds
stal_call_tree_match (StalCallTree *tree, const StalCallTree *old)
{
  const StalFunction *functions = tree->profile->trace->functions.data;
  g_auto (StalIds) pending = { 0 }; /* pairs of a node and the old one that it is, or lies in */
  StalIntMap old_nodes = { 0 };
  StalIds matches = { 0 };

  stal_array_push (&matches, STAL_NODE_ROOT);
  for (StalNodeId id = 1; id < old->nodes.len; id++)
    {
      guint64 key = get_match_key (old, id, old->nodes.data[id].parent);

      stal_array_push (&matches, STAL_NONE);
      /* Of namesakes side by side, the first is the heaviest. */
      if (stal_int_map_get (&old_nodes, key) == STAL_NONE)
        stal_int_map_set (&old_nodes, key, id);
    }
  stal_array_push (&pending, STAL_NODE_ROOT);
  stal_array_push (&pending, STAL_NODE_ROOT);
  while (pending.len > 0)
    {
      StalNodeId old_parent = pending.data[--pending.len];
      StalChildren children = stal_call_tree_get_children (tree, pending.data[--pending.len]);
      const StalNode *nodes = tree->nodes.data;

      for (StalNodeId id = children.first; id < children.end; id++)
        {
          StalNodeId same = stal_int_map_get (&old_nodes, get_match_key (tree, id, old_parent));
          if (same == STAL_NONE && functions[nodes[id].function].inlining == STAL_INLINED_NEVER)
            continue;
          if (same != STAL_NONE &&
              (matches.data[same] == STAL_NONE ||
               ABS (nodes[id].weight.total) > ABS (nodes[matches.data[same]].weight.total)))
            matches.data[same] = id;
          stal_array_push (&pending, id);
          stal_array_push (&pending, same == STAL_NONE ? old_parent : same);
        }
    }
  stal_int_map_clear (&old_nodes);
  return matches;
}

StalIds
stal_call_tree_match_path (StalCallTree *tree, StalCallTree *old, const StalIds *path)
{
  StalNodeId node = stal_call_tree_find (old, path);

  if (node == STAL_NONE || node == STAL_NODE_ROOT)
    return (StalIds){ 0 };
  g_auto (StalIds) matches = stal_call_tree_match (tree, old);
  while (matches.data[node] == STAL_NONE)
    node = old->nodes.data[node].parent;
  return stal_call_tree_dup_path (tree, matches.data[node]);
}
