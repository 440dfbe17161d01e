/* Who is answerable for a stack, and what was being done on their behalf. */
#pragma once

#include "analysis/hotspots/duties.h"

/* How a stack waits over the whole trace. An idle worker and a contender for a pooled resource can
 * have the same stack, but the worker waits seldom and long, and the contender often and briefly.
 */
typedef enum
{
  STAL_WAITS_UNTIMED, /* the trace has only sums or samples of waiting */
  STAL_WAITS_SELDOM,
  STAL_WAITS_OFTEN,
  STAL_WAITS_THROUGHOUT, /* nearly from start to end, while the program works on without it */
} StalWaitHabit;

/* A StalWaitHabit for each stack. @waits may be STAL_NONE. */
guint8 *stal_dup_wait_habits (const StalTrace *trace, StalMeasureId waits);

/* Where time goes. */
typedef enum
{
  STAL_COST_OWN,
  STAL_COST_LIBRARY, /* other people's code that it calls */
  STAL_COST_ALLOCATION,
  STAL_COST_LOCKING,
  STAL_COST_LOCK_WAIT,
  STAL_COST_SYSCALL,
  STAL_COST_IO_WAIT,
  STAL_COST_KERNEL,  /* page faults outside an allocator, and interrupts */
  STAL_COST_COPYING, /* constructors, destructors and clones, apart from their allocator */
  STAL_COST_UNNAMED, /* callees that have no symbols */
  STAL_COST_SLEEP,   /* only while another task waits behind it */
  STAL_COST_READY,   /* waiting for a core, on a critical path */
  STAL_N_COSTS,

  /* Not ranked. */
  STAL_COST_IDLE = STAL_N_COSTS,
  STAL_COST_UNEXPLAINED, /* a wait whose stack does not say what for */
} StalCost;

/* How the weight on a stack was measured. */
typedef enum
{
  STAL_SEEN_ON_CPU,
  STAL_SEEN_OFF_CPU,
  STAL_SEEN_EITHER, /* by a sampler that may count sleeping threads too */
} StalSighting;

typedef struct
{
  StalFunctionId culprit; /* the nearest function of the user's that is no plumbing, or STAL_NONE */
  StalFunctionId callee;  /* the first frame below it that is a library's or copies, or STAL_NONE */
  StalFunctionId entry;   /* the frame that gave the role; without a role, the last named frame */
  guint8 role;            /* a StalRole */
  guint8 user_depth;      /* the user's frames so far, counted up to 255 */
  guint8 habit;           /* a StalWaitHabit, which is the stack's own and not inherited */
  guint8 work : 4;        /* the StalCost of running here, unless there is a role */
  guint8 is_cloning : 1;  /* the user's code is copying a value */
  guint8 is_in_runtime : 1; /* some frame is a runtime's */
  guint8 is_throwing : 1;   /* an exception unwinds, and `entry` stays at its start */
  guint8 is_stream : 1;     /* its I/O is on a socket or a pipe */
} StalBlame;

#define STAL_BLAME_ROOT ((StalBlame){ STAL_NONE, STAL_NONE, STAL_NONE })

/* The blame of a stack that is @caller's plus the function @id. @category is the function's, and
 * @duty has its StalDuty flags. */
StalBlame stal_blame_step (StalBlame caller, const StalTrace *trace, StalFunctionId id,
                           StalCategory category, StalDuty duty);
/* Whether it is so near the root that it is a worker's loop, or a main function that waits for its
 * workers. */
gboolean stal_blame_is_shallow (StalBlame self);
/* Whether a task that is ready to run here was just given a lock or a message. */
static inline gboolean
stal_blame_is_handover (StalBlame self)
{
  return self.role == STAL_ROLE_LOCK || self.role == STAL_ROLE_RECEIVE;
}

StalSighting stal_measure_get_sighting (const StalMeasure *measure);
StalCost stal_blame_get_cost (StalBlame self, StalSighting sighting);
/* Where workers share one receiver, one worker sleeps in it and the rest sleep on its lock. This
 * marks the rest as idle too. @blames has an element for each stack, with its habit. */
void stal_blames_excuse_idle_pools (StalBlame *blames, const StalTrace *trace);
/* Whether a wait that costs STAL_COST_LOCK_WAIT may well be an idle wait. */
gboolean stal_blame_is_vague (StalBlame self);
