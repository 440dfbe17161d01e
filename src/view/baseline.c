#include "view/baseline.h"

const StalBaseline *
stal_baseline_new (const StalTrace *trace, const char *name, StalRange range)
{
  StalBaseline *self = g_atomic_rc_box_new (StalBaseline);

  *self = (StalBaseline){ stal_trace_ref (trace), stal_profile_cache_new (trace), g_strdup (name),
                          range };
  return self;
}

const StalBaseline *
stal_baseline_ref (const StalBaseline *self)
{
  return g_atomic_rc_box_acquire ((gpointer) self);
}

static void
clear (gpointer data)
{
  StalBaseline *self = data;

  stal_profile_cache_unref (self->profiles);
  stal_trace_unref (self->trace);
  g_free (self->name);
}

void
stal_baseline_unref (const StalBaseline *self)
{
  g_atomic_rc_box_release_full ((gpointer) self, clear);
}

const StalProfile *
stal_baseline_dup_profile (const StalBaseline *self, const StalTrace *trace,
                           const StalSelection *selection, const StalOperations *operations,
                           GCancellable *cancellable)
{
  g_auto (StalSelection) own = trace == self->trace ? stal_selection_copy (selection)
                                                    : stal_selection_everything (self->trace);
  StalMeasureId measure =
      stal_trace_find_measure (self->trace, trace->measures.data[selection->measure].name);

  if (trace == self->trace && trace->baseline_measure != STAL_NONE)
    measure = trace->baseline_measure;
  own.range = self->range;
  if (measure != STAL_NONE)
    own.measure = measure;
  return stal_profile_cache_dup (self->profiles, &own, operations, cancellable);
}
