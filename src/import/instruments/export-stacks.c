#include "import/instruments/export-stacks.h"

#include "base/relay.h"

typedef struct
{
  StalMessage message;
  guint32 depth;
  StalFunctionId functions[]; /* leaf first */
} PathMessage;

typedef struct
{
  StalValue value;
  StalValue wrapped; /* whose stack it shares; STAL_NONE if it has the next one found */
} Pending;

typedef struct
{
  STAL_OWN_CACHE_LINES StalStacks *stacks;
  StalIds found;
} Finder;

struct StalStackMaker
{
  StalValues *values;
  StalRelay *relay;
  STAL_ARRAY (Pending) pending;
  Finder finder;
};

static void
find_stacks (StalBatch batch, gpointer data)
{
  Finder *self = data;

  STAL_BATCH_FOREACH (message, batch)
    {
      const PathMessage *path = (gconstpointer) message;
      stal_array_push (&self->found,
                       stal_stacks_intern_leaf_first (self->stacks, path->functions, path->depth));
    }
}

StalStackMaker *
stal_stack_maker_new (StalValues *values)
{
  StalStackMaker *self = g_aligned_alloc0 (1, sizeof *self, G_ALIGNOF (StalStackMaker));

  self->values = values;
  self->finder.stacks = stal_builder_get_stacks (values->import->builder);
  self->relay = stal_relay_new (find_stacks, &self->finder);
  return self;
}

void
stal_stack_maker_free (StalStackMaker *self)
{
  stal_relay_free (self->relay);
  stal_array_clear (&self->pending);
  stal_array_clear (&self->finder.found);
  g_aligned_free (self);
}

static StalValue
add_pending (StalStackMaker *self, StalType type, StalCode leaf, StalValue wrapped)
{
  StalValue value = stal_values_add_code (self->values, type, leaf);

  stal_array_push (&self->pending, (Pending){ value, wrapped });
  return value;
}

StalValue
stal_stack_maker_add (StalStackMaker *self, StalType type, const char *label,
                      const StalValue *children, gsize n_children)
{
  StalValues *values = self->values;
  StalCode leaf = { 0 };
  StalCode code;

  values->path.len = 0;
  for (gsize i = 0; i < n_children; i++)
    {
      StalType child_type = stal_values_get_type (values, children[i]);
      if (!stal_values_get_code (values, children[i], &code))
        continue;
      if (stal_type_is_backtrace (child_type))
        return add_pending (self, type, code, children[i]);
      if (child_type != STAL_TYPE_FRAME)
        continue;
      if (values->path.len == 0)
        leaf = code;
      stal_array_push (&values->path, code.id);
    }
  if (values->path.len == 0)
    return stal_values_add_compound (values, type, label, children, n_children);

  gsize size = values->path.len * sizeof (StalFunctionId);
  PathMessage *path = stal_relay_add (self->relay, 0, sizeof *path + size);
  path->depth = values->path.len;
  memcpy (path->functions, values->path.data, size);
  return add_pending (self, type, leaf, STAL_NONE);
}

void
stal_stack_maker_settle (StalStackMaker *self)
{
  StalValueRecord *records = self->values->records.data;
  gsize n_used = 0;

  stal_relay_wait (self->relay);
  STAL_ARRAY_FOREACH (entry, &self->pending)
    {
      StalStackId stack = entry->wrapped == STAL_NONE ? self->finder.found.data[n_used++]
                                                      : records[entry->wrapped].model_id;
      if (entry->value != STAL_NONE)
        records[entry->value].model_id = stack;
    }
  self->pending.len = self->finder.found.len = 0;
}
