#include "import/go/events.h"

/* What follows the time: n is a number, s a string and k a stack. */
static const char *const signatures[G_MAXUINT8 + 1] = {
  [STAL_GO_PROCS_CHANGE] = "nk",
  [STAL_GO_PROC_START] = "nn",
  [STAL_GO_PROC_STOP] = "",
  [STAL_GO_PROC_STEAL] = "nnn",
  [STAL_GO_PROC_STATUS] = "nn",
  [STAL_GO_CREATE] = "nkk",
  [STAL_GO_CREATE_SYSCALL] = "n",
  [STAL_GO_START] = "nn",
  [STAL_GO_DESTROY] = "",
  [STAL_GO_DESTROY_SYSCALL] = "",
  [STAL_GO_STOP] = "sk",
  [STAL_GO_BLOCK] = "sk",
  [STAL_GO_UNBLOCK] = "nnk",
  [STAL_GO_SYSCALL_BEGIN] = "nk",
  [STAL_GO_SYSCALL_END] = "",
  [STAL_GO_SYSCALL_END_BLOCKED] = "",
  [STAL_GO_STATUS] = "nnn",
  [STAL_GO_STW_BEGIN] = "sk",
  [STAL_GO_STW_END] = "",
  [STAL_GO_GC_ACTIVE] = "n",
  [STAL_GO_GC_BEGIN] = "nk",
  [STAL_GO_GC_END] = "n",
  [STAL_GO_SWEEP_ACTIVE] = "n",
  [STAL_GO_SWEEP_BEGIN] = "k",
  [STAL_GO_SWEEP_END] = "nn",
  [STAL_GO_ASSIST_ACTIVE] = "n",
  [STAL_GO_ASSIST_BEGIN] = "k",
  [STAL_GO_ASSIST_END] = "",
  [STAL_GO_HEAP_ALLOC] = "n",
  [STAL_GO_HEAP_GOAL] = "n",
  [STAL_GO_LABEL] = "s",
  [STAL_GO_TASK_BEGIN] = "nnsk",
  [STAL_GO_TASK_END] = "nk",
  [STAL_GO_REGION_BEGIN] = "nsk",
  [STAL_GO_REGION_END] = "nsk",
  [STAL_GO_LOG] = "nssk",
  [STAL_GO_SWITCH] = "nn",
  [STAL_GO_SWITCH_DESTROY] = "nn",
  [STAL_GO_CREATE_BLOCKED] = "nkk",
  [STAL_GO_STATUS_STACK] = "nnnk",
  /* Spans, heap objects and goroutine stacks: each live, allocated and freed. */
  [STAL_GO_FIRST_EXPERIMENT] = "nnn",
  "nnn",
  "n",
  "nn",
  "nn",
  "n",
  "nn",
  "nn",
  "n",
};

gboolean
stal_go_event_read (StalGoEvent *self, StalGoGeneration *generation, StalByteReader *reader)
{
  gsize n_numbers = 0;
  gsize n_strings = 0;
  gsize n_stacks = 0;

  self->type = stal_read_byte (reader);
  const char *signature = signatures[self->type];
  if (!signature || __builtin_add_overflow (self->ticks, stal_read_varint (reader), &self->ticks))
    return FALSE;
  for (; *signature; signature++)
    {
      guint64 value = stal_read_varint (reader);
      if (*signature == 'n')
        self->numbers[n_numbers++] = value;
      else if (*signature == 's')
        self->strings[n_strings++] = stal_go_generation_get_string (generation, value);
      else
        self->stacks[n_stacks++] = stal_go_generation_get_stack (generation, value);
    }
  return !reader->failed && stal_go_generation_get_time (generation, self->ticks, &self->time);
}

gboolean
stal_go_events_are_complete (StalGoGeneration *generation)
{
  gboolean has_events = FALSE;

  STAL_ARRAY_FOREACH (batch, &generation->batches)
    {
      StalByteReader reader = stal_go_generation_open (generation, batch);
      StalGoEvent event = { .ticks = batch->ticks };
      gboolean readable = stal_go_generation_is_events (generation, batch);
      has_events |= readable;
      while (readable && stal_byte_reader_has_more (&reader))
        readable = stal_go_event_read (&event, generation, &reader);
    }
  return has_events && !generation->lacks_entries;
}
