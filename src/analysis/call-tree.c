#include "analysis/call-tree.h"

#include "base/sort.h"

StalCallTree *
stal_call_tree_new (const StalProfile *profile)
{
  StalCallTree *self = g_new0 (StalCallTree, 1);

  self->profile = stal_profile_ref (profile);
  stal_array_push (&self->nodes, (StalNode){
                                     .parent = STAL_NONE,
                                     .function = STAL_NONE,
                                     .has_children = !stal_profile_is_empty (profile),
                                     .weight = profile->nodes.data[0].weight,
                                 });
  return self;
}

void
stal_call_tree_free (StalCallTree *self)
{
  stal_profile_unref (self->profile);
  stal_array_clear (&self->nodes);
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

static void
add_children (StalCallTree *self, StalNodeId id)
{
  const StalProfileNode *sources = self->profile->nodes.data;
  StalNode parent = self->nodes.data[id];
  StalNodeId first = self->nodes.len;

  for (guint32 child = sources[parent.source].first_child; child;
       child = sources[child].next_sibling)
    stal_array_push (&self->nodes,
                     (StalNode){
                         .parent = id,
                         .function = sources[child].function,
                         .depth = parent.depth + 1,
                         .has_children = sources[child].first_child != 0,
                         .weight = sources[child].weight,
                         .key = stal_call_tree_child_key (parent.key, sources[child].function),
                         .source = child,
                     });
  self->nodes.data[id].first_child = first;
  self->nodes.data[id].n_children = self->nodes.len - first;
  qsort_r (self->nodes.data + first, self->nodes.len - first, sizeof (StalNode), compare_nodes,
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
stal_call_tree_find_heaviest (StalCallTree *self, StalNodeId node)
{
  while (self->nodes.data[node].has_children)
    node = stal_call_tree_get_children (self, node).first;
  return node;
}
