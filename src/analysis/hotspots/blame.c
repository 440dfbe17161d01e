#include "analysis/hotspots/blame.h"

/* Whether a frame of @role answers for its callees, even those that look like the user's code, as
 * an allocator's helpers do in a static binary. Locks and waits may really call back. */
static gboolean
keeps_callees (StalRole role)
{
  return role == STAL_ROLE_ALLOCATOR || role == STAL_ROLE_COLLECTOR || role == STAL_ROLE_IO;
}

/* The outermost role counts: a futex under a join is a join, and a page fault under malloc is
 * allocation. Only the vague roles give way. */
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

/* An interpreter's loop is the script's own work, and nothing that the script calls. */
static gboolean
is_interpreter (const char *name)
{
  return g_str_has_prefix (name, "_PyEval_") || g_str_has_suffix (name, "Vectorcall") ||
         g_str_has_prefix (name, "BytecodeHandler:") || g_str_has_prefix (name, "vm_exec") ||
         strstr (name, "Interpreter");
}

static gboolean
throws (const char *name)
{
  return g_str_has_prefix (name, "__cxa_throw") || g_str_has_prefix (name, "_Unwind_Resume") ||
         strstr (name, "fillInStackTrace");
}

static StalBlame
enter_role (StalBlame self, const StalFunction *function, StalFunctionId id)
{
  gboolean is_fault = function->role == STAL_ROLE_PAGE_FAULT ||
                      function->role == STAL_ROLE_INTERRUPT || function->role == STAL_ROLE_KERNEL;

  self.is_stream |=
      function->waits_for == STAL_WAIT_NETWORK || function->waits_for == STAL_WAIT_CHANNEL;
  if (!gives_way (self.role, function->role))
    return self;
  if (self.callee == STAL_NONE && self.role == STAL_ROLE_NONE && self.work == STAL_COST_OWN &&
      !is_fault)
    self.callee = id;
  self.entry = id;
  self.role = function->role;
  return self;
}

/* A function of the user's takes the blame, unless it is plumbing for one that has it. */
static StalBlame
enter_own_code (StalBlame caller, StalFunctionId id, StalDuty duty)
{
  StalBlame self = { id, STAL_NONE, id,
                     .user_depth =
                         MIN (caller.user_depth + !(duty & STAL_DUTY_WRAPPER), G_MAXUINT8) };

  if (caller.culprit == STAL_NONE || caller.role != STAL_ROLE_NONE ||
      caller.work == STAL_COST_UNNAMED)
    return self;
  caller.entry = id;
  caller.is_cloning |= !!(duty & STAL_DUTY_CLONES);
  if (duty & STAL_DUTY_COPIES || caller.is_cloning)
    {
      caller.callee = caller.callee == STAL_NONE ? id : caller.callee;
      caller.work = STAL_COST_COPYING;
      return caller;
    }
  if (!(duty & STAL_DUTY_HELPER) && !(duty & STAL_DUTY_CALLBACK && caller.callee != STAL_NONE))
    return self;
  caller.work = caller.work == STAL_COST_COPYING ? caller.work : STAL_COST_OWN;
  return caller;
}

StalBlame
stal_blame_step (StalBlame caller, const StalTrace *trace, StalFunctionId id, StalCategory category,
                 StalDuty duty)
{
  const StalFunction *function = stal_trace_get_function (trace, id);

  caller.is_in_runtime |= category == STAL_CATEGORY_RUNTIME;
  StalBlame self = caller;
  if (duty & STAL_DUTY_LOOP)
    return (StalBlame){ STAL_NONE, STAL_NONE, id };
  if (function->role != STAL_ROLE_NONE)
    return enter_role (caller, function, id);
  if (function->flags & STAL_FUNCTION_PLACEHOLDER || keeps_callees (caller.role))
    return caller;
  /* A library that moves items about assigns them, which is its work and no copy of the user's. */
  if (caller.work == STAL_COST_LIBRARY && caller.culprit != STAL_NONE && duty & STAL_DUTY_CLONES &&
      g_str_has_suffix (function->short_name, "operator="))
    return caller;
  if (duty & STAL_DUTY_OWN)
    return enter_own_code (caller, id, duty);
  if (caller.role != STAL_ROLE_NONE)
    return caller;
  /* To perf, all methods that HotSpot has not compiled are this one frame. Where no code of the
   * user's is above it, it stands for that code. */
  if ((caller.culprit == STAL_NONE || (caller.culprit == id && caller.callee == STAL_NONE)) &&
      g_str_equal (function->name, "Interpreter"))
    return (StalBlame){ id, STAL_NONE, id };
  if (function->flags & STAL_FUNCTION_UNNAMED)
    {
      /* What a stripped program does is not the doing of the C library that started it. */
      if (caller.culprit == STAL_NONE)
        return category == STAL_CATEGORY_USER ? STAL_BLAME_ROOT : caller;
      self.work = caller.work == STAL_COST_OWN ? STAL_COST_UNNAMED : caller.work;
      return self;
    }
  if (caller.is_throwing)
    return caller;
  self.entry = id;
  self.is_throwing = caller.culprit != STAL_NONE && throws (function->name);
  if (caller.culprit == STAL_NONE ||
      (category != STAL_CATEGORY_USER && is_interpreter (function->name)))
    return self;
  if (caller.work == STAL_COST_OWN && caller.callee == STAL_NONE)
    self.callee = id;
  /* A copy deep in a library is a part of what that call does. */
  if (caller.work != STAL_COST_COPYING)
    self.work = duty & STAL_DUTY_COPIES && caller.work == STAL_COST_OWN ? STAL_COST_COPYING
                                                                        : STAL_COST_LIBRARY;
  return self;
}

gboolean
stal_blame_is_shallow (StalBlame self)
{
  return self.user_depth <= 1;
}

/* To receive is mostly to wait for work or for a result. It looks like contention, as for a pooled
 * connection, only in the midst of other work, and only if it happens again and again. */
static gboolean
is_idle_receiver (StalBlame self)
{
  return self.role == STAL_ROLE_RECEIVE &&
         (stal_blame_is_shallow (self) || self.habit == STAL_WAITS_SELDOM ||
          self.habit == STAL_WAITS_THROUGHOUT);
}

/* A reader of commands, of signals or of an idle connection holds nobody up. */
static gboolean
is_idle_reader (StalBlame self)
{
  return self.habit == STAL_WAITS_THROUGHOUT ||
         (self.is_stream && (self.culprit == STAL_NONE ||
                             (stal_blame_is_shallow (self) && self.habit == STAL_WAITS_SELDOM)));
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
      return self.culprit == STAL_NONE || self.habit == STAL_WAITS_SELDOM ||
                     self.habit == STAL_WAITS_THROUGHOUT
                 ? STAL_COST_UNEXPLAINED
                 : STAL_COST_LOCK_WAIT;
    case STAL_ROLE_IO:
      return is_idle_reader (self) ? STAL_COST_IDLE : STAL_COST_IO_WAIT;
    case STAL_ROLE_PAGE_FAULT:
      return STAL_COST_IO_WAIT;
    case STAL_ROLE_WAIT:
    case STAL_ROLE_HALT:
      return STAL_COST_IDLE;
    default:
      return STAL_COST_UNEXPLAINED;
    }
}

void
stal_blames_excuse_idle_pools (StalBlame *blames, const StalTrace *trace)
{
  g_autofree guint8 *is_idle = g_new0 (guint8, trace->functions.len + 1);

  for (StalStackId id = 1; id < trace->stacks.nodes.len; id++)
    if (blames[id].habit == STAL_WAITS_THROUGHOUT && blames[id].culprit != STAL_NONE &&
        get_waiting_cost (blames[id]) == STAL_COST_IDLE)
      is_idle[blames[id].culprit] = TRUE;
  for (StalStackId id = 1; id < trace->stacks.nodes.len; id++)
    if (blames[id].habit == STAL_WAITS_THROUGHOUT && blames[id].culprit != STAL_NONE &&
        blames[id].role == STAL_ROLE_LOCK && is_idle[blames[id].culprit])
      blames[id].role = STAL_ROLE_WAIT;
}

gboolean
stal_blame_is_vague (StalBlame self)
{
  return self.role != STAL_ROLE_LOCK || self.habit == STAL_WAITS_THROUGHOUT;
}

StalSighting
stal_measure_get_sighting (const StalMeasure *measure)
{
  if (measure->meaning == STAL_MEANS_WAITS)
    return STAL_SEEN_OFF_CPU;
  return measure->meaning == STAL_MEANS_PRESENCE ? STAL_SEEN_EITHER : STAL_SEEN_ON_CPU;
}

StalCost
stal_blame_get_cost (StalBlame self, StalSighting sighting)
{
  if (sighting == STAL_SEEN_OFF_CPU)
    return get_waiting_cost (self);
  switch (self.role)
    {
    case STAL_ROLE_NONE:
      return self.work;
    case STAL_ROLE_ALLOCATOR:
    case STAL_ROLE_COLLECTOR:
      return STAL_COST_ALLOCATION;
    case STAL_ROLE_RECEIVE:
      if (sighting == STAL_SEEN_ON_CPU)
        return STAL_COST_LOCKING;
      /* A sampler that counts sleeping threads finds every service's loop here. */
      return is_idle_receiver (self) ? STAL_COST_IDLE : STAL_COST_UNEXPLAINED;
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
      return self.work == STAL_COST_COPYING ? STAL_COST_COPYING : STAL_COST_KERNEL;
    }
}

/* Habits of waiting */

#define MANY_WAITS 20
/* Threads that each take one turn at a lock spend up to half their waiting in standing waits. */
#define MOST 0.75
/* Shares of the trace's length. */
#define BRIEF_SHARE 0.1
#define STANDING_SHARE 0.7
#define BUSY_SHARE 0.25

/* Sums of time, as doubles because only their shares matter. */
typedef struct
{
  double all;
  double brief;
  double standing;
  gsize n_brief;
} Waits;

static StalWaitHabit
get_habit (const Waits *waits, gboolean is_busy)
{
  if (is_busy && waits->standing > MOST * waits->all)
    return STAL_WAITS_THROUGHOUT;
  return waits->n_brief >= MANY_WAITS && waits->brief > waits->all / 2 ? STAL_WAITS_OFTEN
                                                                       : STAL_WAITS_SELDOM;
}

guint8 *
stal_dup_wait_habits (const StalTrace *trace, StalMeasureId waits)
{
  guint8 *habits = g_new0 (guint8, trace->stacks.nodes.len);
  double length = (double) trace->duration_ns;

  if (waits == STAL_NONE)
    return habits;
  /* A sampler of sleeping threads finds every idle worker, and cannot count its waits. */
  if (trace->measures.data[waits].kind != STAL_MEASURE_WAIT)
    return memset (habits, trace->has_time ? STAL_WAITS_SELDOM : STAL_WAITS_UNTIMED,
                   trace->stacks.nodes.len);
  g_autofree Waits *stacks = g_new0 (Waits, trace->stacks.nodes.len);
  STAL_ARRAY_FOREACH (samples, &trace->samples)
    for (gsize i = 0; samples->measure == waits && i < samples->stack.len; i++)
      {
        Waits *sums = &stacks[samples->stack.data[i]];
        double wait = (double) samples->weight.data[i];

        sums->all += wait;
        if (wait >= STANDING_SHARE * length)
          sums->standing += wait;
        else if (wait <= BRIEF_SHARE * length)
          {
            sums->brief += wait;
            sums->n_brief++;
          }
      }
  for (StalStackId id = 0; id < trace->stacks.nodes.len; id++)
    habits[id] = get_habit (&stacks[id], (double) trace->running_ns >= BUSY_SHARE * length);
  return habits;
}
