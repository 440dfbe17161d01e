#include "analysis/profile/flame-layout.h"

/* Real recordings have a few stacks from before main(), or that are broken. */
#define SHARED_BY_ALL 0.985
#define LEAST_START_UP_FRAMES 3

static void
add_children (StalFlameLayout *self, StalCallTree *tree, StalFlameFrame parent, double least_width)
{
  StalChildren children = stal_call_tree_get_children (tree, parent.node);
  gint64 ending = stal_call_tree_get_ending_weight (tree, parent.node);
  const StalNode *nodes = tree->nodes.data;
  /* Not the parent's total: with weights of both signs, the parts are wider than their sum. */
  double whole = (double) ABS (ending);
  StalFlameRest rest = { { parent.node, parent.left, parent.left } };

  for (StalNodeId child = children.first; child < children.end; child++)
    whole += (double) ABS (nodes[child].weight.total);
  for (StalNodeId child = children.first; child < children.end && whole > 0; child++)
    {
      double width =
          (parent.right - parent.left) * (double) ABS (nodes[child].weight.total) / whole;
      /* The heaviest come first, so the rest begins after the last frame. */
      rest.place.right += width;
      if (width < least_width)
        {
          rest.count++;
          rest.weight += nodes[child].weight.total;
          continue;
        }
      stal_array_push (&self->frames, (StalFlameFrame){ child, rest.place.left, rest.place.right });
      rest.place.left = rest.place.right;
    }
  if (rest.place.right - rest.place.left >= least_width)
    stal_array_push (&self->rests, rest);
}

void
stal_flame_layout_update (StalFlameLayout *self, StalCallTree *tree, StalNodeId zoom,
                          double width_px)
{
  gsize n_full_rows = tree->nodes.data[zoom].depth + 1;

  self->zoom = zoom;
  self->rests.len = 0;
  stal_array_resize (&self->frames, n_full_rows);
  stal_array_resize (&self->row_starts, n_full_rows);
  for (StalNodeId node = zoom; node != STAL_NONE; node = tree->nodes.data[node].parent)
    {
      guint32 row = tree->nodes.data[node].depth;
      self->frames.data[row] = (StalFlameFrame){ node, 0, 1 };
      self->row_starts.data[row] = row;
    }
  for (gsize at = n_full_rows - 1; at < self->frames.len;)
    {
      gsize row_end = self->frames.len;
      stal_array_push (&self->row_starts, row_end);
      for (; at < row_end; at++)
        add_children (self, tree, self->frames.data[at], 1 / MAX (width_px, 1));
    }
}

void
stal_flame_layout_clear (StalFlameLayout *self)
{
  stal_array_clear (&self->frames);
  stal_array_clear (&self->rests);
  stal_array_clear (&self->row_starts);
}

const StalFlameFrame *
stal_flame_layout_pick (const StalFlameLayout *self, gsize row, double x)
{
  if (row >= stal_flame_layout_get_n_rows (self))
    return NULL;
  for (gsize i = self->row_starts.data[row]; i < self->row_starts.data[row + 1]; i++)
    if (x < self->frames.data[i].right)
      return x >= self->frames.data[i].left ? &self->frames.data[i] : NULL;
  return NULL;
}

const StalFlameFrame *
stal_flame_layout_find (const StalFlameLayout *self, const StalCallTree *tree, StalNodeId node)
{
  gsize row = node == STAL_NONE ? G_MAXSIZE : tree->nodes.data[node].depth;

  if (row >= stal_flame_layout_get_n_rows (self))
    return NULL;
  for (gsize i = self->row_starts.data[row]; i < self->row_starts.data[row + 1]; i++)
    if (self->frames.data[i].node == node)
      return &self->frames.data[i];
  return NULL;
}

/* Start-up ends where the user's code begins or, if that has no symbols, at the next name. */
StalNodeId
stal_flame_layout_find_start_up (StalCallTree *tree)
{
  const StalProfile *profile = tree->profile;
  StalNodeId last = STAL_NODE_ROOT;
  gboolean is_in_program = FALSE;

  if (profile->inverted || profile->n_group_levels > 0 || stal_profile_has_negatives (profile))
    return STAL_NODE_ROOT;
  for (StalNodeId node = STAL_NODE_ROOT;;)
    {
      StalChildren children = stal_call_tree_get_children (tree, node);
      if (children.first == children.end ||
          (double) tree->nodes.data[children.first].weight.total <=
              SHARED_BY_ALL * (double) profile->magnitude)
        break;
      last = node;
      node = children.first;

      StalFunctionId id = tree->nodes.data[node].function;
      const StalFunction *function = stal_trace_get_function (profile->trace, id);
      is_in_program |= profile->categories[id] == STAL_CATEGORY_USER &&
                       !g_str_equal (function->name, "_start") &&
                       !g_str_equal (function->name, "start");
      if (is_in_program && function->flags == 0)
        break;
    }
  return tree->nodes.data[last].depth >= LEAST_START_UP_FRAMES ? last : STAL_NODE_ROOT;
}
