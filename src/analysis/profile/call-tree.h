/* A profile as a tree whose children are sorted: heaviest first, ties by name. If the profile
 * is inverted, the leaves are the roots and keep the self weight; rows of groups stay above them.
 *
 * Nodes are made when their parent is first looked into, so the cost follows what is on screen and
 * not the size of the profile. That makes reading a change: a tree belongs to one thread at a time.
 */
#pragma once

#include "analysis/profile/profile.h"

typedef guint32 StalNodeId;

#define STAL_NODE_ROOT ((StalNodeId) 0)

typedef struct
{
  StalNodeId parent;
  StalFunctionId function; /* STAL_NONE for the root */
  guint32 depth;           /* 0 for the root */
  gboolean has_children;
  StalWeight weight;
  guint64 key; /* a hash of the path, which names the same node in the next tree */

  /* Private. */
  StalNodeId first_child;
  guint32 n_children;
  /* Among the inverted nodes, `first` and `end` are those of the node's cursors. */
  StalSubtree subtree;
} StalNode;

typedef struct StalInversion StalInversion;

typedef struct
{
  const StalProfile *profile;
  STAL_ARRAY (StalNode) nodes; /* moves as it grows */
  StalInversion *inversion;    /* private; NULL unless the profile is inverted */
} StalCallTree;

/* Consecutive nodes. */
typedef struct
{
  StalNodeId first;
  StalNodeId end;
} StalChildren;

StalCallTree *stal_call_tree_new (const StalProfile *profile);
void stal_call_tree_free (StalCallTree *self);

StalChildren stal_call_tree_get_children (StalCallTree *self, StalNodeId node);

/* The functions from the outermost down to @node. */
StalIds stal_call_tree_dup_path (const StalCallTree *self, StalNodeId node);
/* The node at the end of @path, or STAL_NONE. */
StalNodeId stal_call_tree_find (StalCallTree *self, const StalIds *path);
/* The leaf reached from @node by always taking the heaviest child. */
StalNodeId stal_call_tree_find_heaviest (StalCallTree *self, StalNodeId node);
/* The last node on that way from @top that still holds a twentieth of the weight of @top, or the
 * next one if the callees of that node hold most of the weight between them. */
StalNodeId stal_call_tree_find_hot_path (StalCallTree *self, StalNodeId top);

/* The node at @path; failing that, the heaviest node of @function, or STAL_NONE if it has none.
 * The root if @function is STAL_NONE. */
StalNodeId stal_heaviest_stack_find_node (StalCallTree *tree, const StalIds *path,
                                          StalFunctionId function);
/* The nodes from the outermost through @node, then the heaviest child each time. The list ends
 * early if cancelled. */
StalIds stal_heaviest_stack_dup (StalCallTree *tree, StalNodeId node, GCancellable *cancellable);
/* Where a selected @path goes when an operation reshapes the tree: @path itself if @tree has it,
 * else the path to the heaviest node of its last function that is left, which in an inverted tree
 * must be a leaf. Empty if there is no such node. */
StalIds stal_nearest_path_find (StalCallTree *tree, const StalIds *path);

/* For each node that @old has made so far, the heaviest node of @tree that stands for it, or
 * STAL_NONE. @tree is of the same recording with more symbols, so its paths may have inlined frames
 * among those of @old. */
StalIds stal_call_tree_match (StalCallTree *tree, const StalCallTree *old);
/* The path in @tree that stands for @path of @old, or for as much of its start as is there. */
StalIds stal_call_tree_match_path (StalCallTree *tree, StalCallTree *old, const StalIds *path);

/* The weight of the paths that end at @node: its self weight, unless the tree is inverted. */
gint64 stal_call_tree_get_ending_weight (StalCallTree *self, StalNodeId node);

/* The key that a child for @function has under the node with @parent_key; the root's is 0. */
static inline guint64
stal_call_tree_child_key (guint64 parent_key, StalFunctionId function)
{
  return stal_hash_mix (parent_key, function);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StalCallTree, stal_call_tree_free)
