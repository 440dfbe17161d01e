#include "analysis/hotspots/queues.h"

#include "analysis/tasks/path-stacks.h"
#include "base/sort.h"

#include <math.h>

/* A release may be wrapped in a guard's destructor, a deferred closure and a pool's method. */
#define MAX_RELEASE_WRAPPERS 3
/* A sleep for this share of the trace only sets how long the others run. */
#define TIMER_SHARE 0.5
/* This many tasks that never overlap are a loop that starts one and waits for it. */
#define MIN_SERIES 4
/* Each waiter of a long queue waits behind the same steps, which would take quadratic time. After
 * this many pieces, the waits so far stand for the rest. */
#define MAX_QUEUE_PIECES 400000

struct StalQueues
{
  const StalTrace *trace;
  StalPathStacks *stacks;
  gint64 *alone_from; /* for each task, when the last of its siblings ended; or G_MAXINT64 */
  guint8 *in_series;  /* for each task */
  guint8 *marks;      /* for walks */
};

static guint64
get_brood (const StalTask *task)
{
  return stal_pair (task->parent, task->function);
}

static int
compare_ends (const void *a, const void *b, void *data)
{
  const StalTask *tasks = data;
  const StalTask *left = &tasks[*(const StalTaskId *) a], *right = &tasks[*(const StalTaskId *) b];

  return get_brood (left) != get_brood (right) ? STAL_COMPARE (get_brood (left), get_brood (right))
                                               : STAL_COMPARE (left->end, right->end);
}

/* A straggler outlives the siblings that worked beside it. */
static gint64 *
find_stragglers (const StalTask *tasks, const StalTaskId *order, gsize n_tasks)
{
  gint64 *alone_from = g_new (gint64, n_tasks);

  for (gsize i = 0; i < n_tasks; i++)
    {
      const StalTask *task = &tasks[order[i]];
      const StalTask *before = i > 0 ? &tasks[order[i - 1]] : NULL;
      const StalTask *after = i + 1 < n_tasks ? &tasks[order[i + 1]] : NULL;
      gboolean is_last =
          !after || get_brood (after) != get_brood (task) || after->start >= task->end;

      alone_from[order[i]] = task->parent != STAL_NONE && is_last && before &&
                                     get_brood (before) == get_brood (task) &&
                                     before->end > task->start
                                 ? before->end
                                 : G_MAXINT64;
    }
  return alone_from;
}

static guint8 *
find_series (const StalTask *tasks, const StalTaskId *order, gsize n_tasks)
{
  guint8 *in_series = g_malloc0 (n_tasks);

  for (gsize first = 0, end = 1; first < n_tasks; first = end++)
    {
      while (end < n_tasks && get_brood (&tasks[order[end]]) == get_brood (&tasks[order[first]]) &&
             tasks[order[end]].start >= tasks[order[end - 1]].end)
        end++;
      for (gsize i = first; i < end; i++)
        in_series[order[i]] = end - first >= MIN_SERIES;
    }
  return in_series;
}

StalQueues *
stal_queues_new (const StalTrace *trace)
{
  StalQueues *self = g_new (StalQueues, 1);
  const StalTask *tasks = trace->tasks.data;
  gsize n_tasks = trace->tasks.len;
  g_autofree StalTaskId *order = g_new (StalTaskId, n_tasks);

  g_assert (tasks);
  for (StalTaskId id = 0; id < n_tasks; id++)
    order[id] = id;
  stal_sort (order, n_tasks, sizeof *order, compare_ends, (gpointer) tasks);
  *self =
      (StalQueues){ trace, stal_path_stacks_new (trace), find_stragglers (tasks, order, n_tasks),
                    find_series (tasks, order, n_tasks), g_malloc0 (n_tasks) };
  return self;
}

void
stal_queues_free (StalQueues *self)
{
  stal_path_stacks_free (self->stacks);
  g_free (self->alone_from);
  g_free (self->in_series);
  g_free (self->marks);
  g_free (self);
}

/* Who held what */

/* 0 if it is not known. */
static guint32
get_line (const StalLedger *ledger, const StalOwnFrames *frames, int position)
{
  return position < 0 || frames->lines[position] == STAL_NONE
             ? 0
             : ledger->trace->lines.data[frames->lines[position]].number;
}

/* How the task that ended a wait stood to its waiter, at some moment of that wait. */
typedef struct
{
  StalFunctionId function; /* that the moment and the wake-up share, or STAL_NONE */
  gboolean is_between;     /* the moment may lie between taking something and giving it back */
  gboolean takes_turns;    /* the waiter waits in that function too, before the wake-up's line */
  gboolean meets;          /* it waits on the very line, as at a barrier */
} Turn;

static Turn
find_turn (const StalLedger *ledger, const StalTaskSpan *wait, const StalOwnFrames *moment)
{
  StalOwnFrames waker = stal_ledger_find_frames (ledger, wait->waker_backtrace);
  StalOwnFrames waiter = stal_ledger_find_frames (ledger, wait->backtrace);
  gboolean passed_taker = FALSE;

  for (int at = 0; at < (int) MIN (waker.len, MAX_RELEASE_WRAPPERS + 1); at++)
    {
      int in_moment = stal_own_frames_search (moment, waker.functions[at]);
      int in_waiter = stal_own_frames_search (&waiter, waker.functions[at]);
      guint32 now = get_line (ledger, moment, in_moment);
      guint32 taken = get_line (ledger, &waiter, in_waiter);
      guint32 given = get_line (ledger, &waker, at);

      /* A release that is a tail call has no frame of the function that made it. */
      if (in_moment > 0 && at == 0 && given && now == given && wait->waits_for == STAL_WAIT_LOCK)
        return (Turn){ moment->functions[in_moment - 1], TRUE };
      if (in_moment >= 0)
        return (Turn){ waker.functions[at],
                       !passed_taker && (!given || now <= given) &&
                           (!now || taken >= given || now >= taken),
                       in_waiter >= 0 && !passed_taker &&
                           (given ? taken < given : waiter.functions[0] != waker.functions[0]),
                       waiter.len > 0 && waiter.functions[0] == waker.functions[0] &&
                           waiter.lines[0] == waker.lines[0] && given };
      passed_taker |= in_waiter >= 0;
    }
  return (Turn){ STAL_NONE };
}

/* Whether @wait is for a place in a pool, though it looks like any wait for work. */
static gboolean
waits_for_turn (const StalLedger *ledger, const StalTaskSpan *wait)
{
  StalOwnFrames waiter = stal_ledger_find_frames (ledger, wait->backtrace);

  return find_turn (ledger, wait, &waiter).takes_turns;
}

/* What a moment costs */

/* What a task was doing during a piece of a path, and who waited behind it. */
typedef struct
{
  StalBacktrace backtrace;
  const StalTaskSpan *span;   /* or NULL */
  const StalTaskSpan *behind; /* or NULL */
  gboolean has_stack;
  gboolean is_timer;
  gboolean is_alone;
  gboolean times_out; /* it waits on a channel or a condition, and no task ends that */
  gboolean in_series; /* of tasks that the one behind it starts */
} Moment;

static StalCost
find_cost (const StalLedger *ledger, const Moment *moment)
{
  StalBlame blame = ledger->blames[moment->backtrace.stack];

  switch (moment->span ? stal_trace_get_phase (ledger->trace, moment->span) : STAL_PHASE_OTHER)
    {
    case STAL_PHASE_RUNNING:
      return stal_blame_get_cost (blame, STAL_SEEN_ON_CPU);
    case STAL_PHASE_SYSCALL:
      return blame.role == STAL_ROLE_WAIT ? STAL_COST_IDLE : STAL_COST_SYSCALL;
    case STAL_PHASE_READY:
      return STAL_COST_READY;
    case STAL_PHASE_WAITING:
      break;
    default:
      return STAL_COST_UNEXPLAINED;
    }
  switch (moment->times_out && blame.role != STAL_ROLE_IO ? STAL_WAIT_SLEEP
                                                          : moment->span->waits_for)
    {
    case STAL_WAIT_SLEEP:
      /* With nobody behind it, only a sleep that recurs in the midst of other work may be a cost.
       */
      return (moment->behind ? !moment->is_timer
                             : blame.habit == STAL_WAITS_OFTEN && !stal_blame_is_shallow (blame))
                 ? STAL_COST_SLEEP
                 : STAL_COST_IDLE;
    case STAL_WAIT_LOCK:
      return STAL_COST_LOCK_WAIT;
    case STAL_WAIT_COLLECTOR:
      return STAL_COST_ALLOCATION;
    case STAL_WAIT_IO:
    case STAL_WAIT_NETWORK:
    case STAL_WAIT_CHANNEL:
      if (blame.role == STAL_ROLE_IO || moment->span->waits_for == STAL_WAIT_IO)
        return blame.habit == STAL_WAITS_THROUGHOUT ? STAL_COST_IDLE : STAL_COST_IO_WAIT;
      return STAL_COST_IDLE;
    case STAL_WAIT_UNKNOWN:
      return blame.role == STAL_ROLE_PAGE_FAULT ? STAL_COST_IO_WAIT : STAL_COST_UNEXPLAINED;
    default:
      return STAL_COST_IDLE;
    }
}

static StalCharge
draft (const StalLedger *ledger, const Moment *moment)
{
  StalCharge charge = stal_ledger_draft (ledger, moment->backtrace, find_cost (ledger, moment));

  charge.is_wait =
      !moment->span || stal_trace_get_phase (ledger->trace, moment->span) != STAL_PHASE_RUNNING;
  if (!moment->behind)
    return charge;
  charge.waiter_backtrace = moment->behind->backtrace;
  charge.waiter =
      ledger->blames[stal_trace_get_stack (ledger->trace, charge.waiter_backtrace)].culprit;
  return charge;
}

static StalCharge
draft_at (const StalLedger *ledger, StalBacktraceId backtrace, StalCost cost, gboolean is_wait)
{
  StalCharge charge =
      stal_ledger_draft (ledger, ledger->trace->backtraces.entries.data[backtrace], cost);

  charge.is_wait = is_wait;
  return charge;
}

/* Whatever a holder does is lost to those behind it, even an idle wait. */
static StalCharge
hold (StalCharge charge, const Moment *moment, StalFunctionId holder)
{
  StalWaitKind kind = moment->span ? moment->span->waits_for : STAL_WAIT_UNKNOWN;

  if (charge.cost >= STAL_N_COSTS)
    charge.cost = kind == STAL_WAIT_SLEEP     ? STAL_COST_SLEEP
                  : kind == STAL_WAIT_NETWORK ? STAL_COST_IO_WAIT
                                              : STAL_COST_LOCK_WAIT;
  charge.row = holder;
  charge.queue = STAL_QUEUE_LOCK;
  return charge;
}

/* The charge of @moment to the holder of the lock that is waited for behind it. If that was
 * somebody else, which the trace does not show, the charge goes to the waiter. */
static StalCharge
judge_holder (const StalLedger *ledger, const Moment *moment)
{
  const StalTaskSpan *wait = moment->behind;
  StalCharge charge = draft (ledger, moment);
  StalFunctionId culprit = ledger->blames[moment->backtrace.stack].culprit;
  StalFunctionId releaser =
      ledger->blames[stal_trace_get_stack (ledger->trace, wait->waker_backtrace)].culprit;

  if (releaser == STAL_NONE && culprit != STAL_NONE &&
      wait->waker_backtrace == STAL_BACKTRACE_EMPTY)
    return hold (charge, moment, culprit);
  if (releaser != STAL_NONE && !moment->has_stack)
    {
      charge.backtrace = ledger->trace->backtraces.entries.data[wait->waker_backtrace];
      return hold (charge, moment, releaser);
    }
  StalOwnFrames frames = stal_own_frames_find (ledger->trace, ledger->duties, moment->backtrace);
  Turn turn = find_turn (ledger, wait, &frames);
  if (turn.is_between)
    return hold (charge, moment, turn.function);
  /* A runtime's lock, such as an interpreter's, is released by none of the user's code. */
  return releaser == STAL_NONE && charge.cost < STAL_N_COSTS
             ? charge
             : draft_at (ledger, wait->backtrace, STAL_COST_LOCK_WAIT, TRUE);
}

static StalCharge
judge (const StalLedger *ledger, const Moment *moment)
{
  const StalTrace *trace = ledger->trace;
  const StalTaskSpan *wait = moment->behind;

  if (wait && wait->waits_for == STAL_WAIT_LOCK)
    return judge_holder (ledger, moment);
  StalCharge charge = draft (ledger, moment);
  if (!wait || !moment->span)
    return charge;
  /* Tasks that only wait could all wait at once, which is up to the one who starts them. */
  if (moment->in_series && charge.waiter != STAL_NONE &&
      (charge.cost == STAL_COST_SLEEP || charge.cost == STAL_COST_IO_WAIT))
    {
      charge = draft_at (ledger, wait->backtrace, charge.cost, TRUE);
      charge.queue = STAL_QUEUE_SERIES;
      return charge;
    }
  if (wait->waits_for == STAL_WAIT_TASK)
    {
      charge.queue = moment->is_alone ? STAL_QUEUE_JOIN : STAL_N_QUEUES;
      return charge;
    }
  /* A library's own task works for the user's code that waits for it. */
  if (ledger->blames[moment->backtrace.stack].culprit == STAL_NONE && charge.waiter != STAL_NONE &&
      trace->tasks.data[wait->task].process == trace->tasks.data[moment->span->task].process &&
      moment->has_stack && charge.cost < STAL_N_COSTS)
    return draft_at (ledger, wait->backtrace,
                     charge.cost == STAL_COST_OWN ? STAL_COST_LIBRARY : charge.cost,
                     charge.is_wait);
  StalOwnFrames frames = stal_own_frames_find (trace, ledger->duties, moment->backtrace);
  Turn turn = find_turn (ledger, wait, &frames);
  if (turn.takes_turns && turn.is_between)
    return hold (charge, moment, turn.function);
  charge.queue = turn.meets ? STAL_QUEUE_JOIN : STAL_QUEUE_RESULT;
  /* A sleep has nothing in it to change. The stage that waits for it has. */
  if (charge.cost == STAL_COST_SLEEP && !moment->times_out && turn.function != STAL_NONE)
    charge.row = turn.function;
  return charge;
}

/* Summing */

/* Moments repeat, so each kind is judged once. */
typedef struct
{
  StalQueues *queues;
  const StalLedger *ledger;
  StalIntMap positions;
  StalCharges charges;
  StalPathDoubts doubts;
  gsize n_pieces;
} Sums;

static guint64
hash_span (guint64 hash, const StalTaskSpan *span)
{
  return span ? stal_hash_mix (
                    stal_hash_mix (hash, stal_pair (span->backtrace, span->waker_backtrace)),
                    stal_pair (span->state, span->waits_for))
              : stal_hash_mix (hash, 1);
}

static StalCharge *
find_charge (Sums *self, const Moment *moment)
{
  const StalBacktrace *at = &moment->backtrace;
  guint64 key =
      stal_hash_mix (stal_pair (at->stack, at->location),
                     stal_pair (at->detour, moment->times_out << 3 | moment->in_series << 2 |
                                                moment->is_timer << 1 | moment->is_alone));

  key = hash_span (hash_span (key, moment->span), moment->behind);
  guint32 position = stal_int_map_get (&self->positions, key);
  if (position >= self->charges.len)
    {
      stal_int_map_set (&self->positions, key, position = self->charges.len);
      stal_array_push (&self->charges, judge (self->ledger, moment));
    }
  return &self->charges.data[position];
}

static const StalTaskSpan *
get_span (const StalTrace *trace, guint32 span)
{
  return span == STAL_NONE ? NULL : &trace->task_spans.data[span];
}

/* A holder may itself wait for another task. That time is the holder's, not the other's. */
static StalCharge *
find_waiting_holder (Sums *self, const StalPathStep *step)
{
  const StalTrace *trace = self->ledger->trace;

  if (step->lock == step->behind || step->lock == STAL_NONE)
    return NULL;
  const StalTaskSpan *lock = &trace->task_spans.data[step->lock];
  const StalTaskSpan *span = get_span (
      trace, stal_trace_find_task_span (trace, stal_task_span_get_cause (lock), step->start));
  /* But whoever blocks the event loop is at fault, not the holder that it keeps from running. */
  if (span->infers_waker &&
      g_str_equal (stal_string_pool_get (trace->strings, span->reason), "event loop"))
    return NULL;
  StalCharge *charge = find_charge (
      self, &(Moment){ trace->backtraces.entries.data[span->backtrace], span, lock, TRUE });
  return span->start <= step->start && charge->queue == STAL_QUEUE_LOCK ? charge : NULL;
}

static gboolean
times_out (const StalTrace *trace, const StalTaskSpan *span)
{
  return (span->waits_for == STAL_WAIT_CHANNEL || span->waits_for == STAL_WAIT_CONDITION) &&
         stal_task_span_get_cause (span) == STAL_NONE &&
         span->end < trace->tasks.data[span->task].end;
}

static void
add_step (Sums *self, const StalPathStep *step)
{
  const StalTrace *trace = self->ledger->trace;
  const StalSelection *selection = self->ledger->selection;
  StalCharge *charge = find_waiting_holder (self, step);

  self->n_pieces++;
  if (charge)
    {
      charge->weight += stal_selection_overlap (selection, step->start, step->end);
      charge->count++;
      return;
    }
  Moment moment = { .span = get_span (trace, step->span),
                    .behind = get_span (trace, step->behind) };
  moment.is_timer = moment.span && (double) (moment.span->end - moment.span->start) >=
                                       TIMER_SHARE * (double) trace->duration_ns;
  moment.times_out = moment.behind && moment.span && times_out (trace, moment.span);
  moment.in_series = moment.behind && self->queues->in_series[step->task] &&
                     trace->tasks.data[step->task].parent == moment.behind->task;
  const StalPathPieces *pieces = stal_path_stacks_split (self->queues->stacks, step);
  self->n_pieces += pieces->len - 1;
  STAL_ARRAY_FOREACH (piece, pieces)
    {
      gint64 time = stal_selection_overlap (selection, piece->range.start, piece->range.end);
      if (time == 0)
        continue;
      moment.backtrace = stal_path_piece_get_backtrace (piece, trace);
      moment.has_stack = piece->stack != trace->tasks.data[step->task].bare_stack;
      moment.is_alone = piece->range.start >= self->queues->alone_from[step->task];
      charge = find_charge (self, &moment);
      charge->weight += time;
      charge->count += charge->is_wait || piece->has_sample;
      if (charge->cost >= STAL_N_COSTS || charge->queue == STAL_QUEUE_LOCK)
        continue;
      self->doubts.asleep += charge->cost == STAL_COST_SLEEP && !moment.behind ? time : 0;
      if (!moment.has_stack)
        self->doubts.unsampled += time;
      else if ((moment.span && moment.span->waits_for == STAL_WAIT_NETWORK) ||
               (charge->cost == STAL_COST_SLEEP &&
                (charge->queue == STAL_N_QUEUES || moment.times_out)) ||
               (charge->cost == STAL_COST_READY &&
                !stal_blame_is_handover (self->ledger->blames[piece->stack])))
        self->doubts.outside += time;
    }
}

/* The last holder of a queue has nobody behind it, but is the same hotspot as those before. */
static void
unite_holders (StalCharges *charges)
{
  g_auto (StalIntMap) held = { 0 };

  STAL_ARRAY_FOREACH (charge, charges)
    {
      guint32 other = stal_int_map_get (&held, charge->backtrace.stack);
      if (charge->queue == STAL_QUEUE_LOCK &&
          (other == STAL_NONE || charges->data[other].weight < charge->weight))
        stal_int_map_set (&held, charge->backtrace.stack, charge - charges->data);
    }
  STAL_ARRAY_FOREACH (charge, charges)
    {
      guint32 other = stal_int_map_get (&held, charge->backtrace.stack);
      if (other != STAL_NONE && charge->queue != STAL_QUEUE_LOCK &&
          charge->weight < charges->data[other].weight)
        charge->row = charges->data[other].row;
    }
}

static void
finish_sums (Sums *self, StalLedger *ledger, double scale)
{
  unite_holders (&self->charges);
  STAL_ARRAY_FOREACH (charge, &self->charges)
    {
      if (scale != 1)
        charge->weight = llround (MIN ((double) charge->weight * scale, G_MAXINT64 / 2.0));
      stal_ledger_add (ledger, *charge);
    }
  stal_array_clear (&self->charges);
  stal_int_map_clear (&self->positions);
}

StalPathDoubts
stal_queues_charge_path (StalQueues *self, StalLedger *ledger)
{
  const StalSelection *selection = ledger->selection;
  const StalTrace *trace = self->trace;
  StalPathSubject subject = { 0 };
  Sums sums = { self, ledger };

  if (selection->has_task)
    subject = stal_path_subject_for_task (trace, selection->task);
  else if (selection->measure != STAL_NONE &&
           trace->measures.data[selection->measure].kind == STAL_MEASURE_CRITICAL_PATH)
    subject = selection->path;
  g_autoptr (StalCriticalPathRef) path = stal_critical_path_new (trace, subject, selection->range);
  STAL_ARRAY_FOREACH (step, &path->steps)
    if (!g_cancellable_is_cancelled (ledger->cancellable))
      add_step (&sums, step);
  finish_sums (&sums, ledger, 1);
  /* A main task that lives for a moment of the recording says nothing about the rest. */
  if (subject.kind == STAL_PATH_OF_RUN)
    sums.doubts.unsampled += MAX (stal_selection_overlap (selection, 0, trace->duration_ns) -
                                      ledger->total - ledger->idle - ledger->unexplained,
                                  0);
  return sums.doubts;
}

/* The waits of all tasks */

typedef struct
{
  guint32 span;
  StalRange range;
  gint64 weight;
} Wait;

typedef struct
{
  StalLedger *ledger;
  StalIntMap positions;  /* of `plain`, by backtrace and cost */
  StalCharges plain;     /* the waits that stay with their waiters */
  StalIntMap are_queues; /* by the backtraces of waiter and waker */
  STAL_ARRAY (Wait) queued;
  double queued_weight;
} Waits;

static gboolean
is_queue (Waits *self, const StalTaskSpan *span, StalBlame blame)
{
  if (stal_task_span_get_cause (span) == STAL_NONE || blame.habit == STAL_WAITS_THROUGHOUT)
    return FALSE;
  if (blame.role == STAL_ROLE_LOCK || span->waits_for == STAL_WAIT_LOCK)
    return blame.role != STAL_ROLE_WAIT;
  if (span->waits_for > STAL_WAIT_CONDITION || stal_blame_is_shallow (blame))
    return FALSE;
  guint64 key = stal_pair (span->backtrace, span->waker_backtrace);
  if (stal_int_map_get (&self->are_queues, key) == STAL_NONE)
    stal_int_map_set (&self->are_queues, key, waits_for_turn (self->ledger, span));
  return stal_int_map_get (&self->are_queues, key) == TRUE;
}

static void
sort_wait (Waits *self, const StalSamples *samples, gsize index, StalRange range, gint64 weight)
{
  const StalTrace *trace = self->ledger->trace;
  StalBacktrace backtrace = stal_trace_get_sample_backtrace (trace, samples, index);
  StalBlame blame = self->ledger->blames[backtrace.stack];
  StalCost cost = stal_blame_get_cost (blame, STAL_SEEN_OFF_CPU);
  StalTaskId task =
      samples->task.len > 0 ? samples->task.data[index] : trace->threads.data[samples->thread].task;

  if (task != STAL_NONE && samples->reach.len > 0)
    {
      gint64 start = samples->time.data[index];
      guint32 position = stal_trace_find_task_span (trace, task, start);
      const StalTaskSpan *span = &trace->task_spans.data[position];
      gboolean has_leaked =
          trace->tasks.data[task].is_leaked && position + 1 == trace->tasks.data[task].end_span;

      if (!has_leaked && is_queue (self, span, blame))
        {
          range = (StalRange){ MAX (start, range.start),
                               MIN (start + samples->weight.data[index], range.end) };
          stal_array_push (&self->queued, (Wait){ position, range, weight });
          self->queued_weight += (double) weight;
          return;
        }
      if (has_leaked || (cost == STAL_COST_LOCK_WAIT && blame.role != STAL_ROLE_LOCK))
        cost = STAL_COST_IDLE;
    }
  guint64 key = stal_hash_mix (stal_pair (backtrace.stack, backtrace.location),
                               stal_pair (backtrace.detour, cost));
  guint32 position = stal_int_map_get (&self->positions, key);
  if (position >= self->plain.len)
    {
      stal_int_map_set (&self->positions, key, position = self->plain.len);
      stal_array_push (&self->plain, stal_ledger_draft (self->ledger, backtrace, cost));
    }
  self->plain.data[position].is_wait = TRUE;
  self->plain.data[position].weight += weight;
  self->plain.data[position].count++;
}

/* The waits are taken in an order that spreads any first few over the whole selection. */
static void
charge_queued (StalQueues *self, Waits *waits)
{
  Sums sums = { self, waits->ledger };
  guint n_bits = g_bit_storage (waits->queued.len);
  double covered = 0;

  for (gsize i = 0; i < (gsize) 1 << n_bits && sums.n_pieces < MAX_QUEUE_PIECES; i++)
    {
      gsize position = 0;
      for (guint bit = 0; bit < n_bits; bit++)
        position = position << 1 | (i >> bit & 1);
      if (position >= waits->queued.len)
        continue;
      const Wait *wait = &waits->queued.data[position];
      g_autoptr (StalCriticalPathRef) path =
          stal_critical_path_new_for_wait (self->trace, wait->span, wait->range, self->marks);
      STAL_ARRAY_FOREACH (step, &path->steps)
        add_step (&sums, step);
      covered += (double) wait->weight;
    }
  finish_sums (&sums, waits->ledger,
               sums.n_pieces < MAX_QUEUE_PIECES ? 1 : waits->queued_weight / covered);
}

void
stal_queues_charge_waits (StalQueues *self, StalLedger *ledger, StalMeasureId measure)
{
  g_auto (StalSampleRuns) runs =
      stal_selection_find_samples (ledger->selection, self->trace, measure);
  Waits waits = { ledger };
  gint64 weight;

  STAL_ARRAY_FOREACH (run, &runs)
    for (gsize i = run->first; i < run->end; i++)
      if (stal_selection_weigh (ledger->selection, run->samples, i, run->range, &weight))
        sort_wait (&waits, run->samples, i, run->range, weight);
  STAL_ARRAY_FOREACH (charge, &waits.plain)
    stal_ledger_add (ledger, *charge);
  if (!g_cancellable_is_cancelled (ledger->cancellable))
    charge_queued (self, &waits);
  stal_int_map_clear (&waits.positions);
  stal_int_map_clear (&waits.are_queues);
  stal_array_clear (&waits.plain);
  stal_array_clear (&waits.queued);
}
