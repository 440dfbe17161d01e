/* The stacks that a selection gives weight to, after the operations: what every call-tree view
 * reads. A profile is immutable and holds a reference to its trace.
 *
 * It has no nodes. The leaves are put in depth-first order once for a measure and its operations,
 * so every subtree is a range of positions. A selection then costs one pass over its samples and
 * one running sum over the leaves, and the weight of any subtree is a subtraction. */
#pragma once

#include "analysis/profile/tallies.h"

typedef struct
{
  gint64 self;
  gint64 total;
  guint32 self_count; /* of samples, or of calls */
  guint32 total_count;
} StalWeight;

/* A stack, and the positions of the leaves at and below it. */
typedef struct
{
  StalStackId stack;
  guint32 first;
  guint32 end;
} StalSubtree;

typedef struct StalLeafOrder StalLeafOrder;

typedef struct
{
  const StalTrace *trace;
  const StalMeasure *measure;
  const StalStacks *stacks; /* of the call tree, never inverted; some have no weight */
  guint8 *categories;       /* of each function, after the user's changes */
  gboolean inverted;        /* how call-tree.h shows the profile */
  guint32 n_group_levels;   /* of processes, threads and states, between the root and the frames */
  gboolean has_range;
  gboolean has_dropped; /* whether the operations dropped any of what is selected */
  StalSubtree root;
  StalWeight weight; /* of the root */
  /* The self weights added without their signs: the whole of every percentage. */
  gint64 magnitude;

  /* Private. */
  const StalLeafOrder *order;
  StalTally *tallies; /* by the number of a leaf */
  StalTally *sums;    /* of the leaves before every few positions */
} StalProfile;

/* NULL if cancelled. @selection must name a measure. @previous may be NULL; a profile of the same
 * trace, it lends the order of its leaves if that still holds. */
const StalProfile *stal_profile_new (const StalTrace *trace, const StalSelection *selection,
                                     const StalTransform *transform, const StalProfile *previous,
                                     GCancellable *cancellable);
const StalProfile *stal_profile_ref (const StalProfile *self);
void stal_profile_unref (const StalProfile *self);

static inline gint64
stal_profile_get_total (const StalProfile *self)
{
  return self->weight.total;
}

static inline gboolean
stal_profile_has_negatives (const StalProfile *self)
{
  return self->magnitude != self->weight.total;
}

static inline gboolean
stal_profile_is_empty (const StalProfile *self)
{
  return self->weight.total_count == 0;
}

/* Calls @func for each child of @parent that has a selected sample or call, in no order. */
typedef void (*StalCalleeFunc) (StalSubtree callee, StalWeight weight, gpointer data);
void stal_profile_list_callees (const StalProfile *self, StalSubtree parent, StalCalleeFunc func,
                                gpointer data);

/* A stack at which selected samples or calls end. */
typedef struct
{
  StalStackId stack;
  StalTally tally;
} StalLeaf;

/* Calls @func for the leaves of @subtree that have a selected sample or call. Where the operations
 * merged stacks, several leaves have the same stack. */
typedef void (*StalLeafFunc) (StalLeaf leaf, gpointer data);
void stal_profile_list_leaves (const StalProfile *self, StalSubtree subtree, StalLeafFunc func,
                               gpointer data);

/* One frame of the path that a walk is on. */
typedef struct
{
  StalStackId stack;
  StalFunctionId function;
  StalWeight weight; /* complete only when the walk leaves the frame */
} StalWalkFrame;

typedef void (*StalWalkFunc) (const StalWalkFrame *frame, gpointer data);

/* Walks depth first over every stack that has a selected sample or call at or below it, but for the
 * root. @enter may be NULL. */
void stal_profile_walk (const StalProfile *self, StalWalkFunc enter, StalWalkFunc leave,
                        gpointer data);

/* The functions from the top of the call tree down to the node of @stack. In an inverted tree that
 * is the node on the way up from @leaf, a stack at or below @stack. */
StalIds stal_profile_dup_path (const StalProfile *self, StalStackId stack, StalStackId leaf);

static inline void
stal_weight_add (StalWeight *self, const StalWeight *other)
{
  self->self += other->self;
  self->total += other->total;
  self->self_count += other->self_count;
  self->total_count += other->total_count;
}

typedef const StalProfile StalProfileRef;
G_DEFINE_AUTOPTR_CLEANUP_FUNC (StalProfileRef, stal_profile_unref)
