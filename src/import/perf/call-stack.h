/* The calls that one thread has open, and the slices they become.
 *
 * A return can reveal a caller that began before everything seen so far, which moves all of that
 * one level down. So calls are held back until their stretch ends: at the end of the trace, or
 * where the stack is lost. */
#pragma once

#include "model/builder.h"

typedef struct
{
  gint64 start;
  gint64 end;
  gint64 instructions;
  gint64 cycles;
  gint64 level; /* 0 for the stretch's first call, and negative for its revealed callers */
  StalFunctionId function;
  gboolean interrupts; /* the call below did not make it */
} StalPerfCall;

/* Set `builder`, `track`, `since` and `now`, and leave the rest zero. */
typedef struct
{
  StalBuilder *builder;
  StalTrackId track;
  gint64 since; /* when the stretch began */
  gint64 now;   /* when calls open and close; never goes back */

  STAL_ARRAY (StalPerfCall) calls;
  STAL_ARRAY (gsize) open;     /* in `calls`, outermost first */
  STAL_ARRAY (gsize) revealed; /* in `calls`, innermost first */
  StalIntMap n_open_by_function;
  gsize n_interrupts;
} StalPerfCallStack;

void stal_perf_call_stack_clear (StalPerfCallStack *self);

/* The innermost open call, or NULL. Valid until the next one opens. */
StalPerfCall *stal_perf_call_stack_top (StalPerfCallStack *self);
gboolean stal_perf_call_stack_holds (const StalPerfCallStack *self, StalFunctionId function);

void stal_perf_call_stack_push (StalPerfCallStack *self, StalFunctionId function,
                                gboolean interrupts);
/* Closes the top, if any, and says whether it had interrupted the call below. */
gboolean stal_perf_call_stack_pop (StalPerfCallStack *self);
/* Closes every call, and opens @function as the caller of the whole stretch. */
void stal_perf_call_stack_reveal (StalPerfCallStack *self, StalFunctionId function);
/* Closes every call, hands the stretch to the builder and begins another. */
void stal_perf_call_stack_flush (StalPerfCallStack *self);
