/* Where the frames of a flame graph lie. Frames too narrow to see are never visited. */
#pragma once

#include "analysis/profile/call-tree.h"

typedef struct
{
  StalNodeId node;
  double left; /* as fractions of the width */
  double right;
} StalFlameFrame;

/* The callees of one frame that are each narrower than a pixel, taken together. */
typedef struct
{
  StalFlameFrame place; /* its node is their caller */
  guint32 count;
  gint64 weight;
} StalFlameRest;

typedef struct
{
  StalNodeId zoom;                    /* this node and its callers fill the width */
  STAL_ARRAY (StalFlameFrame) frames; /* row by row from the root, left to right */
  StalIds row_starts;                 /* with one more entry than there are rows */
  STAL_ARRAY (StalFlameRest) rests;   /* in the order of their callers */
} StalFlameLayout;

void stal_flame_layout_update (StalFlameLayout *self, StalCallTree *tree, StalNodeId zoom,
                               double width_px);
void stal_flame_layout_clear (StalFlameLayout *self);

static inline gsize
stal_flame_layout_get_n_rows (const StalFlameLayout *self)
{
  return self->row_starts.len ? self->row_starts.len - 1 : 0;
}

/* The frame in @row at @x, a fraction of the width, or NULL. */
const StalFlameFrame *stal_flame_layout_pick (const StalFlameLayout *self, gsize row, double x);
/* The frame of @node, or NULL if it is not laid out. */
const StalFlameFrame *stal_flame_layout_find (const StalFlameLayout *self, const StalCallTree *tree,
                                              StalNodeId node);

/* The last of the start-up frames that nearly all stacks share, or the root if too few do. */
StalNodeId stal_flame_layout_find_start_up (StalCallTree *tree);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (StalFlameLayout, stal_flame_layout_clear)
