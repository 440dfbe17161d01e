#include "render/flame-classes.h"

#include "base/i18n.h"
#include "render/legend.h"
#include "view/hotspot-wording.h"

struct StalFlameClasses
{
  const StalCallTree *tree;
  const StalHotspots *hotspots;
  StalIntMap ranks;              /* by function */
  STAL_ARRAY (StalBlame) blames; /* by node; it catches up as the tree grows */
};

StalFlameClasses *
stal_flame_classes_new (const StalCallTree *tree, const StalHotspots *hotspots)
{
  StalFlameClasses *self = g_new0 (StalFlameClasses, 1);

  self->tree = tree;
  self->hotspots = hotspots;
  for (guint32 rank = 0; rank < hotspots->ranked.len; rank++)
    if (hotspots->ranked.data[rank].kind < STAL_CULPRIT_UNKNOWN)
      stal_int_map_set (&self->ranks, hotspots->ranked.data[rank].function, rank);
  stal_array_push (&self->blames, STAL_BLAME_ROOT);
  return self;
}

void
stal_flame_classes_free (StalFlameClasses *self)
{
  stal_hotspots_unref (self->hotspots);
  stal_int_map_clear (&self->ranks);
  stal_array_clear (&self->blames);
  g_free (self);
}

static StalBlame
get_blame (StalFlameClasses *self, StalNodeId id)
{
  const StalProfile *profile = self->tree->profile;

  while (self->blames.len <= id)
    {
      const StalNode *node = &self->tree->nodes.data[self->blames.len];
      /* Below a frame of an inverted tree are its callers, which inherit nothing. */
      StalBlame blame = profile->inverted ? STAL_BLAME_ROOT : self->blames.data[node->parent];
      if (node->depth > profile->n_group_levels)
        blame = stal_blame_step (blame, profile->trace, node->function,
                                 profile->categories[node->function]);
      stal_array_push (&self->blames, blame);
    }
  return self->blames.data[id];
}

static const StalHotspot *
find_hotspot (StalFlameClasses *self, StalNodeId node)
{
  if (node == STAL_NODE_ROOT || get_blame (self, node).role != STAL_ROLE_NONE)
    return NULL;
  guint32 rank = stal_int_map_get (&self->ranks, self->tree->nodes.data[node].function);
  return rank == STAL_NONE ? NULL : &self->hotspots->ranked.data[rank];
}

StalHotspotClass
stal_flame_classes_get (StalFlameClasses *self, StalNodeId node)
{

  const StalHotspot *hotspot = find_hotspot (self, node);
  StalBlame blame = get_blame (self, node);

  if (blame.role == STAL_ROLE_NONE)
    return hotspot ? hotspot->class : STAL_N_CLASSES;
  StalCost cost =
      stal_blame_get_cost (blame, stal_measure_get_sighting (self->tree->profile->measure));
  return cost < STAL_N_COSTS ? stal_cost_get_class (cost) : STAL_N_CLASSES;
}

void
stal_flame_classes_describe (StalFlameClasses *self, StalNodeId node, GString *out)
{
  const StalHotspot *hotspot = find_hotspot (self, node);
  StalHotspotClass class = stal_flame_classes_get (self, node);

  if (class == STAL_N_CLASSES)
    return;
  g_string_append_c (out, '\n');
  if (hotspot)
    g_string_append_printf (out, _ ("Hotspot: %s (%s)"), stal_hotspot_class_get_title (class),
                            stal_confidence_get_title (hotspot->confidence));
  else
    g_string_append_printf (out, _ ("Class: %s"), stal_hotspot_class_get_title (class));
}

void
stal_flame_classes_paint_legend (StalCanvas *canvas, StalRect *area)
{
  for (StalHotspotClass kind = 0; kind <= STAL_N_CLASSES; kind++)
    stal_legend_paint_entry (
        canvas, area, stal_palette_get_bar (canvas->palette, canvas->palette->classes[kind], 0),
        kind == STAL_N_CLASSES ? _ ("Other") : stal_hotspot_class_get_title (kind));
}
