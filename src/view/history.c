#include "view/history.h"

struct StalHistory
{
  GPtrArray *steps;
  int current;
};

StalHistory *
stal_history_new (const StalViewState *initial)
{
  StalHistory *self = g_new0 (StalHistory, 1);

  self->steps = g_ptr_array_new_with_free_func ((GDestroyNotify) stal_view_state_free);
  g_ptr_array_add (self->steps, stal_view_state_copy (initial));
  return self;
}

void
stal_history_free (StalHistory *self)
{
  g_ptr_array_unref (self->steps);
  g_free (self);
}

void
stal_history_record (StalHistory *self, const StalViewState *state)
{
  if (!(stal_view_state_compare (self->steps->pdata[self->current], state) & STAL_CHANGE_UNDOABLE))
    return;
  g_ptr_array_set_size (self->steps, ++self->current);
  g_ptr_array_add (self->steps, stal_view_state_copy (state));
}

gboolean
stal_history_can_move (const StalHistory *self, int direction)
{
  return self->current + direction >= 0 && self->current + direction < (int) self->steps->len;
}

void
stal_history_move (StalHistory *self, int direction, StalViewState *state)
{
  if (!stal_history_can_move (self, direction))
    return;
  self->current += direction;
  stal_view_state_adopt (state, self->steps->pdata[self->current], STAL_CHANGE_UNDOABLE);
}
