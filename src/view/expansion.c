#include "view/expansion.h"

void
stal_expansion_set (StalExpansion *self, guint64 key, gboolean open, gboolean whole_subtree)
{
  stal_int_map_set (whole_subtree ? &self->subtrees : &self->rows, key,
                    ++self->n_choices << 1 | (open != FALSE));
}

static StalExpansionChoice
get_latest (const StalIntMap *choices, guint64 key, StalExpansionChoice other)
{
  StalExpansionChoice choice = stal_int_map_get (choices, key);

  return choice == STAL_NONE ? other : MAX (choice, other);
}

gboolean
stal_expansion_is_open (const StalExpansion *self, guint64 key, StalExpansionChoice *inherited)
{
  *inherited = get_latest (&self->subtrees, key, *inherited);
  return (get_latest (&self->rows, key, *inherited) & 1) != 0;
}

static StalIntMap
copy_map (const StalIntMap *map)
{
  return (StalIntMap){ g_memdup2 (map->slots, map->capacity * sizeof *map->slots), map->capacity,
                       map->len };
}

StalExpansion *
stal_expansion_copy (const StalExpansion *self)
{
  return g_memdup2 (
      &(StalExpansion){ copy_map (&self->rows), copy_map (&self->subtrees), self->n_choices },
      sizeof *self);
}

void
stal_expansion_clear (StalExpansion *self)
{
  stal_int_map_clear (&self->rows);
  stal_int_map_clear (&self->subtrees);
  self->n_choices = 0;
}

void
stal_expansion_free (StalExpansion *self)
{
  stal_expansion_clear (self);
  g_free (self);
}
