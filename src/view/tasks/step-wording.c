#include "view/tasks/step-wording.h"

#include "base/i18n.h"

typedef struct
{
  const char *key;
  const char *sentence;
} Wording;

/* Translators: in all of these sentences, keep the words in braces as they are. */
static const Wording waits[] = {
  { "chan receive", N_ ("Waited {duration} to receive from a channel.") },
  { "chan send", N_ ("Waited {duration} to send on a channel.") },
  { "select", N_ ("Waited {duration} in a select for one of its channels.") },
  { "network", N_ ("Waited {duration} for the network or a file descriptor.") },
  { "sleep", N_ ("Slept for {duration}.") },
  { "forever", N_ ("Was blocked for {duration}, with nothing that could wake it.") },
  { "preempted", N_ ("Was held for {duration} after the runtime preempted it.") },
  { "sync", N_ ("Waited {duration} for a lock or a wait group.") },
  { "sync.(*Cond).Wait", N_ ("Waited {duration} on a condition variable.") },
  { "event loop", N_ ("Waited {duration} while the event loop was blocked.") },
  { "system goroutine wait", N_ ("Was idle for {duration}, until the runtime had work for it.") },
  { "GC background sweeper wait", N_ ("Was idle for {duration}, with no memory to sweep.") },
  { "GC mark assist wait for work",
    N_ ("Waited {duration} for the garbage collector to catch up with its allocations.") },
  { "wait until GC ends", N_ ("Waited {duration} for a garbage collection to end.") },
  { 0 },
};

/* The reason "sync" covers all these waits, and only the stack tells them apart. */
static const Wording sync_functions[] = {
  { "sync.(*Mutex).Lock", N_ ("Waited {duration} for a mutex.") },
  { "sync.(*RWMutex).Lock", N_ ("Waited {duration} for a lock, to write.") },
  { "sync.(*RWMutex).RLock", N_ ("Waited {duration} for a lock, to read.") },
  { "sync.(*WaitGroup).Wait", N_ ("Waited {duration} for a wait group.") },
  { 0 },
};

static const char *const kinds[STAL_N_WAIT_KINDS] = {
  [STAL_WAIT_LOCK] = N_ ("Waited {duration} for a lock."),
  [STAL_WAIT_CHANNEL] = N_ ("Waited {duration} on a channel or a pipe."),
  [STAL_WAIT_CONDITION] = N_ ("Waited {duration} on a condition or a semaphore."),
  [STAL_WAIT_TASK] = N_ ("Waited {duration} for others to finish."),
  [STAL_WAIT_SLEEP] = N_ ("Slept for {duration}."),
  [STAL_WAIT_NETWORK] = N_ ("Waited {duration} for the network or a file descriptor."),
  [STAL_WAIT_IO] = N_ ("Waited {duration} to read or write."),
  [STAL_WAIT_COLLECTOR] = N_ ("Waited {duration} for the garbage collector."),
  [STAL_WAIT_IDLE] = N_ ("Was idle for {duration}, until the runtime had work for it."),
};

static const Wording yields[] = {
  { "preempted", N_ ("Was preempted, and waited {duration} to run again.") },
  { "runtime.Gosched", N_ ("Yielded, and waited {duration} to run again.") },
  { 0 },
};

static const char *
find_wording (const Wording *wordings, const char *key)
{
  for (; wordings->key; wordings++)
    if (g_ascii_strcasecmp (wordings->key, key) == 0)
      return _ (wordings->sentence);
  return NULL;
}

static const char *
find_sync_wording (const StalTrace *trace, StalStackId stack)
{
  const char *sentence = NULL;

  for (; stack != STAL_STACK_ROOT && !sentence; stack = trace->stacks.nodes.data[stack].parent)
    sentence = find_wording (
        sync_functions,
        stal_trace_get_function (trace, trace->stacks.nodes.data[stack].function)->name);
  return sentence;
}

/* Sets the place in @values to the innermost frame of the user's code. FALSE if there is none. */
static gboolean
find_place (const StalTrace *trace, StalBacktraceId backtrace, StalSentenceValues *values)
{
  StalBacktrace own = stal_trace_find_own_frame (trace, trace->backtraces.entries.data[backtrace]);

  values->function = trace->stacks.nodes.data[own.stack].function;
  values->line = trace->locations.data[own.location].line;
  return own.stack != STAL_STACK_ROOT;
}

static const char *
word_creation (const StalTask *task, gboolean has_place)
{
  if (task->predates)
    return _ ("Is older than the recording, which first saw it here.");
  if (task->parent_source == STAL_PARENT_RECORDED && task->parent != STAL_NONE)
    return has_place ? _ ("Was created by {task} in {function}.") : _ ("Was created by {task}.");
  if (task->parent != STAL_NONE)
    return has_place ? _ ("Was created in {function}, probably by {task}.")
                     : _ ("Was created, probably by {task}.");
  return has_place ? _ ("Was created in {function}, with no known parent.")
                   : _ ("Was created, with no known parent.");
}

void
stal_tell_creation (StalSentences *out, const StalTrace *trace, const StalTask *task)
{
  StalSentenceValues values = { task->parent, task->start, task->creation_thread };
  gboolean has_place = find_place (trace, task->creation_site, &values);

  stal_sentences_add (out, trace, word_creation (task, has_place), values);
  if (task->predates)
    {
      if (task->parent_source == STAL_PARENT_RECORDED)
        stal_sentences_add (out, trace, _ ("Its parent is {task}."), values);
      return;
    }
  if (task->creation_thread != STAL_NONE)
    stal_sentences_add (out, trace, _ ("That was on thread {thread}."), values);
  if (task->parent_source == STAL_PARENT_AWAITER)
    stal_sentences_add (
        out, trace,
        _ ("The parent is inferred: that task was running then, and later awaits this one."),
        values);
  else if (task->parent_source == STAL_PARENT_SAME_THREAD)
    stal_sentences_add (out, trace,
                        _ ("The parent is inferred: that task was running on this thread then."),
                        values);
}

static const char *
word_running (const StalTrace *trace, const StalTaskSpan *span, gboolean on_actor)
{
  if (trace->tasks_are_threads && span->core != STAL_CORE_UNKNOWN)
    return _ ("Ran for {duration} on core {count}.");
  if (span->thread == STAL_NONE || trace->tasks_are_threads)
    return on_actor ? _ ("Ran for {duration} on the actor {actor}.") : _ ("Ran for {duration}.");
  return on_actor ? _ ("Ran for {duration} on the actor {actor}, on thread {thread}.")
                  : _ ("Ran for {duration} on thread {thread}.");
}

/* Words for the span's state alone, without its reason. */
static const char *
word_state (const StalTrace *trace, const StalTaskSpan *span)
{
  StalTaskPhase phase = trace->task_states.data[span->state].phase;
  gboolean has_actor = span->actor != STAL_NONE;
  gboolean is_pool = has_actor && trace->actors.data[span->actor].is_pool;

  if (phase == STAL_PHASE_RUNNING)
    return word_running (trace, span, has_actor && !is_pool);
  if (span->awaited != STAL_NONE)
    return _ ("Waited {duration} for {task}.");
  if (is_pool && (phase == STAL_PHASE_READY || phase == STAL_PHASE_SUSPENDED))
    return _ ("Waited {duration} for a thread of {actor}.");
  switch (phase)
    {
    case STAL_PHASE_CREATING:
      return _ ("Was being set up for {duration}.");
    case STAL_PHASE_SYSCALL:
      return span->thread == STAL_NONE
                 ? _ ("Spent {duration} in a system call.")
                 : _ ("Spent {duration} in a system call on thread {thread}.");
    case STAL_PHASE_READY:
      return has_actor ? _ ("Queued {duration} for the actor {actor}.")
                       : _ ("Was ready, and waited {duration} for its turn to run.");
    case STAL_PHASE_WAITING:
      return span->waits_for ? _ (kinds[span->waits_for]) : _ ("Waited for {duration}.");
    case STAL_PHASE_CONTINUATION:
      return _ ("Waited {duration} for a continuation to be resumed.");
    case STAL_PHASE_SUSPENDED:
      return _ ("Was suspended for {duration}.");
    default:
      return _ ("Spent {duration} in the state “{words}”.");
    }
}

/* NULL if there are no plain words for @reason. */
static const char *
word_reason (const StalTrace *trace, const StalTaskSpan *span, const char *reason)
{
  StalTaskPhase phase = trace->task_states.data[span->state].phase;

  if (phase == STAL_PHASE_READY)
    return find_wording (yields, reason);
  if (phase != STAL_PHASE_WAITING || span->awaited != STAL_NONE)
    return NULL;
  if (span->waits_for == STAL_WAIT_COLLECTOR && !strstr (reason, "GC"))
    return _ (kinds[STAL_WAIT_COLLECTOR]);
  const char *sentence =
      g_str_equal (reason, "sync")
          ? find_sync_wording (trace, stal_trace_get_stack (trace, span->backtrace))
          : NULL;
  return sentence ? sentence : find_wording (waits, reason);
}

static void
tell_place (StalSentences *out, const StalTrace *trace, const StalTaskSpan *span)
{
  const StalTaskPhase phase = trace->task_states.data[span->state].phase;
  StalSentenceValues values = { .function = span->function, .line = STAL_NONE };

  if (phase == STAL_PHASE_RUNNING)
    {
      if (values.function != STAL_NONE &&
          stal_trace_get_function (trace, values.function)->flags == 0)
        stal_sentences_add (out, trace, _ ("It resumed in {function}."), values);
      return;
    }
  if (find_place (trace, span->backtrace, &values))
    stal_sentences_add (out, trace,
                        phase == STAL_PHASE_SYSCALL ? _ ("The call came from {function}.")
                                                    : _ ("It had stopped in {function}."),
                        values);
}

/* What the cause of a wait was doing, with its place and without. */
static const char *
word_doing (const StalTaskState *state, gboolean has_place)
{
  if (state->phase == STAL_PHASE_RUNNING)
    /* Translators: these phrases stand for {doing}, in "…, which {doing}." */
    return has_place ? _ ("ran in {function}") : _ ("ran");
  if (state->phase == STAL_PHASE_READY)
    return has_place ? _ ("waited for its turn to run in {function}")
                     : _ ("waited for its turn to run");
  if (state->waits_for == STAL_WAIT_SLEEP)
    return has_place ? _ ("slept in {function}") : _ ("slept");
  if (state->waits_for == STAL_WAIT_NETWORK)
    return has_place ? _ ("waited for the network in {function}") : _ ("waited for the network");
  if (state->waits_for == STAL_WAIT_IO || state->phase == STAL_PHASE_SYSCALL)
    return has_place ? _ ("was in a system call from {function}") : _ ("was in a system call");
  return has_place ? _ ("waited in {function}") : _ ("waited");
}

static void
tell_cause (StalSentences *out, const StalTrace *trace, const StalTaskSpan *span,
            const StalCause *cause)
{
  const StalPathPart *part = &cause->part;
  const char *frame = _ ("It spent {duration} behind {task}, which {doing}.");

  if (cause->held_lock)
    frame = span->waits_for == STAL_WAIT_LOCK
                ? _ ("It spent {duration} behind {task}, which {doing} while it held the lock.")
                : _ ("It spent {duration} behind {task}, which {doing} while it held a lock.");
  else if (part->step.flags & STAL_STEP_INFERRED)
    frame = _ ("It probably spent {duration} behind {task}, which {doing}.");
  g_autoptr (GString) sentence = g_string_new (frame);
  g_string_replace (sentence, "{doing}", word_doing (part->state, part->function != STAL_NONE), 1);
  stal_sentences_add (out, trace, sentence->str,
                      (StalSentenceValues){ part->step.task, part->step.start,
                                            .function = part->function, part->line, cause->time });
}

void
stal_tell_span (StalSentences *out, const StalTrace *trace, const StalTaskSpan *span,
                gint64 duration, const StalCause *cause)
{
  const char *reason = stal_string_pool_get (trace->strings, span->reason);
  const char *sentence = word_reason (trace, span, reason);

  stal_sentences_add (out, trace, sentence ? sentence : word_state (trace, span),
                      (StalSentenceValues){ span->awaited, span->end - 1, span->thread, span->actor,
                                            .duration = duration,
                                            .count = stal_core_get_number (span->core),
                                            .words = trace->task_states.data[span->state].name });
  if (duration < span->end - span->start)
    stal_sentences_add (out, trace, _ ("That is the part in the range, of {duration} in all."),
                        (StalSentenceValues){ .duration = span->end - span->start });
  if (*reason && !sentence)
    stal_sentences_add (out, trace, _ ("The recorded reason is “{words}”."),
                        (StalSentenceValues){ .words = reason });
  tell_place (out, trace, span);
  if (cause)
    tell_cause (out, trace, span, cause);
  if (span->waker != STAL_NONE && span->waker != span->awaited &&
      !(cause && cause->part.step.task == span->waker))
    stal_sentences_add (out, trace,
                        span->infers_waker ? _ ("It was probably woken by {task}.")
                                           : _ ("It was woken by {task}."),
                        (StalSentenceValues){ span->waker, span->end - 1 });
}

void
stal_tell_last_holder (StalSentences *out, const StalTrace *trace, const StalTaskSpan *last,
                       gsize n_turns)
{
  stal_sentences_add (out, trace,
                      n_turns == 1
                          ? _ ("Meanwhile the actor ran {task}.")
                          : ngettext ("Meanwhile the actor ran {count} job, the last for {task}.",
                                      "Meanwhile the actor ran {count} jobs, the last for {task}.",
                                      n_turns),
                      (StalSentenceValues){ last->task, last->start, .count = (gint64) n_turns });
}

void
stal_tell_end (StalSentences *out, const StalTrace *trace, const StalTask *task)
{
  const char *sentence = _ ("The recording did not see it end, and has nothing more about it.");

  if (task->is_leaked)
    sentence = _ ("Was still waiting when the recording ended, and looks leaked.");
  else if (task->ended)
    sentence = task->predates ? _ ("Ended {duration} after it was first seen.")
                              : _ ("Ended {duration} after it was created.");
  stal_sentences_add (out, trace, sentence,
                      (StalSentenceValues){ .duration = task->end - task->start });
}
