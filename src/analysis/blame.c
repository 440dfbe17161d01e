#include "analysis/blame.h"

/* A receive this near the root is a worker's loop, or a main function that waits for its workers.
 */
#define MAX_IDLE_RECEIVER_DEPTH 1

/* Whether what such a frame calls is its own doing, even if it looks like the user's: in a static
 * binary an allocator's helpers do. Locks and waits may really call back. */
static gboolean
keeps_callees (StalRole role)
{
  return role == STAL_ROLE_ALLOCATOR || role == STAL_ROLE_COLLECTOR || role == STAL_ROLE_IO;
}

/* The outermost role counts: a futex under a join is a join, and a page fault under malloc is
 * allocation. Only the vague ones give way. */
static gboolean
gives_way (StalRole outer, StalRole inner)
{
  switch (outer)
    {
    case STAL_ROLE_NONE:
    case STAL_ROLE_KERNEL:
      return inner != outer;
    case STAL_ROLE_SYSCALL:
      return inner == STAL_ROLE_IO || inner == STAL_ROLE_WAIT || inner == STAL_ROLE_FUTEX;
    default:
      return FALSE;
    }
}

StalBlame
stal_blame_step (StalBlame caller, const StalTrace *trace, StalFunctionId id, StalCategory category)
{
  const StalFunction *function = stal_trace_get_function (trace, id);
  StalBlame self = caller;

  if (function->role != STAL_ROLE_NONE)
    return gives_way (caller.role, function->role)
               ? (StalBlame){ caller.culprit, id, function->role, caller.user_depth }
               : caller;
  if (function->flags & (STAL_FUNCTION_UNNAMED | STAL_FUNCTION_PLACEHOLDER) ||
      keeps_callees (caller.role))
    return caller;
  if (category == STAL_CATEGORY_USER)
    return (StalBlame){ id, id, STAL_ROLE_NONE, MIN (caller.user_depth + 1, G_MAXUINT8) };
  if (caller.role == STAL_ROLE_NONE)
    self.entry = id;
  return self;
}

static gboolean
is_idle_receiver (StalBlame self)
{
  return self.role == STAL_ROLE_RECEIVE && self.user_depth <= MAX_IDLE_RECEIVER_DEPTH;
}

static StalCost
get_waiting_cost (StalBlame self)
{
  switch (self.role)
    {
    case STAL_ROLE_ALLOCATOR:
      return STAL_COST_ALLOCATION;
    case STAL_ROLE_COLLECTOR:
      return self.culprit == STAL_NONE ? STAL_COST_IDLE : STAL_COST_ALLOCATION;
    case STAL_ROLE_LOCK:
      return STAL_COST_LOCK_WAIT;
    case STAL_ROLE_RECEIVE:
      return is_idle_receiver (self) ? STAL_COST_IDLE : STAL_COST_LOCK_WAIT;
    case STAL_ROLE_FUTEX:
      return self.culprit == STAL_NONE ? STAL_COST_UNEXPLAINED : STAL_COST_LOCK_WAIT;
    case STAL_ROLE_IO:
    case STAL_ROLE_PAGE_FAULT:
      return STAL_COST_IO_WAIT;
    case STAL_ROLE_WAIT:
    case STAL_ROLE_HALT:
      return STAL_COST_IDLE;
    default:
      return STAL_COST_UNEXPLAINED;
    }
}

StalCost
stal_blame_get_cost (StalBlame self, StalSighting sighting)
{
  if (sighting == STAL_SEEN_OFF_CPU)
    return get_waiting_cost (self);
  switch (self.role)
    {
    case STAL_ROLE_NONE:
      return self.entry == self.culprit || self.culprit == STAL_NONE ? STAL_COST_OWN
                                                                     : STAL_COST_LIBRARY;
    case STAL_ROLE_ALLOCATOR:
    case STAL_ROLE_COLLECTOR:
      return STAL_COST_ALLOCATION;
    case STAL_ROLE_RECEIVE:
      return sighting == STAL_SEEN_EITHER && is_idle_receiver (self) ? STAL_COST_IDLE
                                                                     : STAL_COST_LOCKING;
    case STAL_ROLE_LOCK:
    case STAL_ROLE_FUTEX:
      return STAL_COST_LOCKING;
    case STAL_ROLE_WAIT:
      /* Really burning CPU in the user's sleeps and polls is a cost; a runtime's spinning is not.
       */
      return sighting == STAL_SEEN_ON_CPU && self.culprit != STAL_NONE ? STAL_COST_SYSCALL
                                                                       : STAL_COST_IDLE;
    case STAL_ROLE_IO:
    case STAL_ROLE_SYSCALL:
      return STAL_COST_SYSCALL;
    case STAL_ROLE_HALT:
      return STAL_COST_IDLE;
    default:
      return STAL_COST_KERNEL;
    }
}
