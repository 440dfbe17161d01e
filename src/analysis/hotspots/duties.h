/* Which functions answer for their cost, and which are plumbing under a decision of their caller.
 */
#pragma once

#include "model/trace.h"

typedef enum
{
  STAL_DUTY_OWN = 1 << 0,      /* the user's code, with a name */
  STAL_DUTY_HELPER = 1 << 1,   /* so small that its caller's loop is the cost */
  STAL_DUTY_CALLBACK = 1 << 2, /* the same, but only where a library calls it */
  STAL_DUTY_COPIES = 1 << 3,   /* constructs, copies or destroys a value */
  STAL_DUTY_CLONES = 1 << 4,   /* it surely copies, so all that it calls is a part of that */
  STAL_DUTY_DESTROYS = 1 << 5,
  STAL_DUTY_LOOP = 1 << 6,    /* runs an event loop, whose work is not its caller's */
  STAL_DUTY_WRAPPER = 1 << 7, /* stands above a worker's loop, and adds nothing to its depth */
} StalDuty;

/* The StalDuty flags of each function, given the StalCategory of each. Free with
 * g_atomic_rc_box_release(). */
guint8 *stal_duties_new (const StalTrace *trace, const guint8 *categories);

#define STAL_MAX_OWN_FRAMES 16

/* The innermost frames of a backtrace that are the user's, the innermost first. */
typedef struct
{
  guint len;
  StalFunctionId functions[STAL_MAX_OWN_FRAMES];
  StalLineId lines[STAL_MAX_OWN_FRAMES]; /* or STAL_NONE */
} StalOwnFrames;

StalOwnFrames stal_own_frames_find (const StalTrace *trace, const guint8 *duties,
                                    StalBacktrace backtrace);
/* The first position of @function, or -1. */
int stal_own_frames_search (const StalOwnFrames *self, StalFunctionId function);
