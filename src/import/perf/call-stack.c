#include "import/perf/call-stack.h"

void
stal_perf_call_stack_clear (StalPerfCallStack *self)
{
  stal_array_clear (&self->calls);
  stal_array_clear (&self->open);
  stal_array_clear (&self->revealed);
  stal_int_map_clear (&self->n_open_by_function);
}

StalPerfCall *
stal_perf_call_stack_top (StalPerfCallStack *self)
{
  return self->open.len ? &self->calls.data[stal_array_last (&self->open)] : NULL;
}

static guint32
count_open (const StalPerfCallStack *self, StalFunctionId function)
{
  guint32 count = stal_int_map_get (&self->n_open_by_function, function);

  return count == STAL_NONE ? 0 : count;
}

gboolean
stal_perf_call_stack_holds (const StalPerfCallStack *self, StalFunctionId function)
{
  return count_open (self, function) > 0;
}

void
stal_perf_call_stack_push (StalPerfCallStack *self, StalFunctionId function, gboolean interrupts)
{
  gint64 level = (gint64) self->open.len - (gint64) self->revealed.len;

  stal_array_push (&self->open, self->calls.len);
  stal_array_push (&self->calls, (StalPerfCall){ .start = self->now,
                                                 .level = level,
                                                 .function = function,
                                                 .interrupts = interrupts });
  stal_int_map_set (&self->n_open_by_function, function, count_open (self, function) + 1);
  self->n_interrupts += interrupts;
}

gboolean
stal_perf_call_stack_pop (StalPerfCallStack *self)
{
  StalPerfCall *call = stal_perf_call_stack_top (self);

  if (!call)
    return FALSE;
  call->end = self->now;
  self->open.len--;
  stal_int_map_set (&self->n_open_by_function, call->function,
                    count_open (self, call->function) - 1);
  self->n_interrupts -= call->interrupts;
  return call->interrupts;
}

static void
close_all (StalPerfCallStack *self)
{
  while (self->open.len > 0)
    stal_perf_call_stack_pop (self);
}

void
stal_perf_call_stack_reveal (StalPerfCallStack *self, StalFunctionId function)
{
  close_all (self);
  stal_array_push (&self->revealed, self->calls.len);
  stal_perf_call_stack_push (self, function, FALSE);
  stal_array_last (&self->calls).start = self->since;
}

static void
add_slice (StalPerfCallStack *self, const StalPerfCall *call)
{
  stal_builder_add_slice (self->builder, self->track,
                          &(StalSlice){ .start = call->start,
                                        .end = call->end,
                                        .function = call->function,
                                        .has_depth = TRUE,
                                        .depth = call->level + (gint64) self->revealed.len,
                                        .instructions = call->instructions,
                                        .cycles = call->cycles });
}

void
stal_perf_call_stack_flush (StalPerfCallStack *self)
{
  close_all (self);
  /* The builder wants callers first. */
  for (gsize i = self->revealed.len; i-- > 0;)
    add_slice (self, &self->calls.data[self->revealed.data[i]]);
  for (gsize i = 0, next = 0; i < self->calls.len; i++)
    {
      if (next < self->revealed.len && self->revealed.data[next] == i)
        next++;
      else
        add_slice (self, &self->calls.data[i]);
    }
  self->calls.len = 0;
  self->revealed.len = 0;
  self->since = self->now;
}
