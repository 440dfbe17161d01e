/* Flame graphs, coloured by category, by library, by hotspot class or by change. */
#pragma once

#include "analysis/compare/comparison.h"
#include "analysis/hotspots/hotspots.h"
#include "analysis/profile/call-tree.h"
#include "analysis/profile/flame-layout.h"
#include "render/canvas.h"

/* The classes of a flame graph's frames: an allocator, a lock or a system call and all below it by
 * what it does, and a ranked function by its verdict. */

typedef struct StalFlameClasses StalFlameClasses;

/* Takes @hotspots. @tree must outlive the result. */
StalFlameClasses *stal_flame_classes_new (const StalCallTree *tree, const StalHotspots *hotspots);

/* A flame graph: a legend, then the call tree hanging from the top with the heaviest on the left.
 */

typedef struct
{
  StalCallTree *tree;
  StalFlameLayout layout;
  StalNodeId selected; /* or STAL_NONE */
  /* For each function, whether the search finds it; owned; NULL without a search. */
  guint8 *matches;
  StalColoring coloring;
  /* The frames down to this one are one bar, and the few stacks that lack them one block. It is the
   * root if nothing is folded. */
  StalNodeId fold;
  double width;
  double scroll_y;
  double top;                /* where the legend starts */
  double legend_margin;      /* left free at the legend's right */
  StalFlameClasses *classes; /* owned; with it, frames are coloured by class and not by category */
  /* Only in a differential graph. */
  const StalComparison *comparison;
  StalComparedPaths *paths;
  StalSide side;
} StalFlameGraph;

/* Takes @tree. */
StalFlameGraph *stal_flame_graph_new (StalCallTree *tree, double width);
/* Takes @comparison. The graph has the shape of @side, coloured and labelled by change. */
StalFlameGraph *stal_flame_graph_new_differential (const StalComparison *comparison, StalSide side,
                                                   double width);
void stal_flame_graph_free (StalFlameGraph *self);

/* The function of @node as @trace knows it, or STAL_NONE: a differential graph may show another. */
StalFunctionId stal_flame_graph_get_function (const StalFlameGraph *self, StalNodeId node,
                                              const StalTrace *trace);

/* Makes @zoom fill @width. */
void stal_flame_graph_lay_out (StalFlameGraph *self, StalNodeId zoom, double width);
double stal_flame_graph_get_height (const StalFlameGraph *self);

void stal_flame_graph_paint (const StalFlameGraph *self, StalCanvas *canvas);
/* Saves the whole graph with stal_picture_write(). */
gboolean stal_flame_graph_write_picture (const StalFlameGraph *self, gboolean dark,
                                         const char *path, GError **error);
/* Saves the differential graphs of both sides, the baseline's on top. */
gboolean stal_flame_graph_write_comparison (const StalComparison *comparison, double width,
                                            gboolean dark, const char *path, GError **error);

/* The node at a point of the canvas, or STAL_NONE. */
StalNodeId stal_flame_graph_pick (const StalFlameGraph *self, double x, double y);
/* Whether the row of folded frames is at @y. */
gboolean stal_flame_graph_is_fold_at (const StalFlameGraph *self, double y);
/* Whether @node, which may be STAL_NONE, is out of sight in the fold. */
gboolean stal_flame_graph_is_folded (const StalFlameGraph *self, StalNodeId node);
/* Where @node is on the canvas; FALSE if it is not laid out. */
gboolean stal_flame_graph_get_rect (const StalFlameGraph *self, StalNodeId node, StalRect *rect);
/* The visible frame one step to the side (@dx) or up or down (@dy) from @node; else @node itself.
 */
StalNodeId stal_flame_graph_step (const StalFlameGraph *self, StalNodeId node, int dx, int dy);
/* A few lines about the node @id, as plain text. */
char *stal_flame_graph_describe (const StalFlameGraph *self, StalNodeId id);
/* The same about whatever is at a point of the canvas; NULL if nothing is. */
char *stal_flame_graph_describe_point (const StalFlameGraph *self, double x, double y);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StalFlameGraph, stal_flame_graph_free)
