#include "view/tasks/narrative.h"

#include "base/i18n.h"
#include "base/state-titles.h"
#include "view/tasks/step-wording.h"

/* A wait is long, and has its cause told, from this length or this share of the task's time on. */
#define LONG_WAIT_NS 1000000
#define LONG_WAIT_SHARE 10
/* A shorter narrative is easier to read unfolded. */
#define LEAST_FOLDED_SPANS 40
#define LEAST_FOLD 6
/* A step that has one in this many of the task's nanoseconds stands out, however often it recurs.
 */
#define STANDOUT_SHARE 50

enum
{
  START,
  DURATION,
  STATE,
  TEXT,
  THREAD,
  ACTOR,
  AWAITED,
  WAKER,
  REASON,
  WAITS_FOR,
  CAUSE_TASK,
  CAUSE_FUNCTION,
  CAUSE_DURATION,
  N_COLUMNS
};

static const StalColumn columns[N_COLUMNS] = {
  [START] = { "start_ns", N_ ("Time"), .flags = STAL_COLUMN_NUMERIC },
  [DURATION] = { "duration_ns" },
  [STATE] = { "state", N_ ("State") },
  [TEXT] = { "text", N_ ("Narrative"), .flags = STAL_COLUMN_MAIN },
  [THREAD] = { "tid" },
  [ACTOR] = { "actor" },
  [AWAITED] = { "awaited" },
  [WAKER] = { "waker" },
  [REASON] = { "reason" },
  [WAITS_FOR] = { "waits_for" },
  [CAUSE_TASK] = { "cause.task", .flags = STAL_COLUMN_NESTED },
  [CAUSE_FUNCTION] = { "cause.function", .flags = STAL_COLUMN_NESTED },
  [CAUSE_DURATION] = { "cause.duration_ns", .flags = STAL_COLUMN_NESTED },
};

static StalRange
clip (const StalNarrative *self, guint32 first, guint32 end)
{
  const StalTaskSpan *spans = self->table.trace->task_spans.data;

  return (StalRange){ MAX (spans[first].start, self->range.start),
                      MIN (spans[end - 1].end, self->range.end) };
}

static gint64
get_length (const StalNarrative *self, guint32 span)
{
  StalRange range = clip (self, span, span + 1);

  return range.end - range.start;
}

StalStep
stal_narrative_get_step (const StalNarrative *self, gsize row)
{
  const StalTrace *trace = self->table.trace;
  const StalTask *task = &trace->tasks.data[self->task];
  StalSpanRange spans = self->rows.data[row];

  if (spans.first == spans.end && spans.first == STAL_NONE)
    return (StalStep){ STAL_STEP_END, { task->end, task->end }, STAL_NONE, STAL_STACK_ROOT };
  if (spans.first == spans.end)
    return (StalStep){ STAL_STEP_CREATION,
                       { task->start, task->start },
                       STAL_NONE,
                       stal_trace_get_stack (trace, task->creation_site) };
  if (spans.end > spans.first + 1)
    return (StalStep){ STAL_STEP_FOLD, clip (self, spans.first, spans.end), STAL_NONE,
                       STAL_STACK_ROOT };
  return (StalStep){ STAL_STEP_SPAN, clip (self, spans.first, spans.end), spans.first,
                     stal_trace_get_stack (trace, trace->task_spans.data[spans.first].backtrace) };
}

gssize
stal_narrative_find_span (const StalNarrative *self, guint32 span)
{
  if (span < self->first_span || span >= self->end_span)
    return -1;
  STAL_ARRAY_FOREACH (row, &self->rows)
    if (row->first <= span && span < row->end)
      return row - self->rows.data;
  return -1;
}

/* What takes long to work out for a row is worked out once. */
struct StalNarrativeMemo
{
  StalPathStacks *stacks; /* NULL in a trace without wakers */
  StalIntMap by_span;     /* a position in `causes`, or for a fold in `folds` */
  STAL_ARRAY (StalCause) causes;
  GPtrArray *folds; /* the time in each state, as text */
};

/* NULL if the span has none. */
static const StalCause *
get_cause (const StalNarrative *self, guint32 span)
{
  StalNarrativeMemo *memo = self->memo;

  if (stal_task_span_get_cause (&self->table.trace->task_spans.data[span]) == STAL_NONE)
    return NULL;
  guint32 position = stal_int_map_get (&memo->by_span, span);
  if (position >= memo->causes.len)
    {
      stal_int_map_set (&memo->by_span, span, position = memo->causes.len);
      stal_array_push (&memo->causes,
                       stal_path_stacks_find_cause (memo->stacks, span, self->range));
    }
  return memo->causes.data[position].time > 0 ? &memo->causes.data[position] : NULL;
}

static const StalCause *
get_told_cause (const StalNarrative *self, guint32 span)
{
  return get_length (self, span) >= MIN (LONG_WAIT_NS, self->time / LONG_WAIT_SHARE)
             ? get_cause (self, span)
             : NULL;
}

static const char *
get_fold_times (const StalNarrative *self, StalSpanRange spans)
{
  const StalTrace *trace = self->table.trace;
  StalNarrativeMemo *memo = self->memo;
  guint32 position = stal_int_map_get (&memo->by_span, spans.first);

  if (position != STAL_NONE)
    return memo->folds->pdata[position];
  g_auto (StalIds) slots = stal_time_slots_list_shown (trace);
  gint64 times[STAL_MAX_TIME_SLOTS] = { 0 };
  GString *text = g_string_new (NULL);

  for (guint32 id = spans.first; id < spans.end; id++)
    stal_task_span_add_time (trace, &trace->task_spans.data[id],
                             &(StalSelection){ .range = self->range }, times);
  STAL_ARRAY_FOREACH (slot, &slots)
    if (times[*slot] > 0)
      g_string_append_printf (text, "%s%s %s", text->len ? ", " : "",
                              stal_state_get_title (stal_time_slot_get_state (trace, *slot)->name),
                              stal_format_duration (times[*slot]).text);
  stal_int_map_set (&memo->by_span, spans.first, memo->folds->len);
  g_ptr_array_add (memo->folds, g_string_free (text, FALSE));
  return memo->folds->pdata[memo->folds->len - 1];
}

static gboolean
is_queued_for_actor (const StalTrace *trace, const StalTaskSpan *span)
{
  return span->actor != STAL_NONE && !trace->actors.data[span->actor].is_pool &&
         trace->task_states.data[span->state].phase == STAL_PHASE_READY;
}

/* How many holders come before the first that started on @actor at or after @time. */
static gsize
search_holders (const StalNarrative *self, StalActorId actor, gint64 time)
{
  const StalTaskSpan *spans = self->table.trace->task_spans.data;
  const guint32 *ids = self->holders.data;

  return STAL_LOWER_BOUND (i, 0, self->holders.len,
                           spans[ids[i]].actor == actor ? spans[ids[i]].start < time
                                                        : spans[ids[i]].actor < actor);
}

static void
tell_holders (const StalNarrative *self, StalActorId actor, StalRange range, StalSentences *out)
{
  const StalTaskSpan *spans = self->table.trace->task_spans.data;
  const guint32 *holders = self->holders.data;
  gsize first = search_holders (self, actor, range.start);
  gsize end = search_holders (self, actor, range.end);

  if (first > 0 && spans[holders[first - 1]].actor == actor &&
      spans[holders[first - 1]].end > range.start)
    first--;
  if (first < end)
    stal_tell_last_holder (out, self->table.trace, &spans[holders[end - 1]], end - first);
}

StalSentences
stal_narrative_tell (const StalNarrative *self, gsize row)
{
  const StalTrace *trace = self->table.trace;
  StalStep step = stal_narrative_get_step (self, row);
  StalSentences out = stal_sentences_new ();

  if (step.kind == STAL_STEP_CREATION)
    stal_tell_creation (&out, trace, &trace->tasks.data[self->task]);
  else if (step.kind == STAL_STEP_END)
    stal_tell_end (&out, trace, &trace->tasks.data[self->task]);
  else if (step.kind == STAL_STEP_FOLD)
    {
      StalSpanRange spans = self->rows.data[row];
      stal_sentences_add (&out, trace,
                          ngettext ("{count} more step like those above: {times}.",
                                    "{count} more steps like those above: {times}.",
                                    spans.end - spans.first),
                          (StalSentenceValues){ .count = spans.end - spans.first,
                                                .times = get_fold_times (self, spans) });
    }
  else
    {
      const StalTaskSpan *span = &trace->task_spans.data[step.span];
      stal_tell_span (&out, trace, span, step.range.end - step.range.start,
                      get_told_cause (self, step.span));
      if (is_queued_for_actor (trace, span))
        tell_holders (self, span->actor, step.range, &out);
    }
  return out;
}

static StalValue
get_task_number (const StalTrace *trace, StalTaskId task)
{
  return task == STAL_NONE ? (StalValue){ 0 }
                           : stal_value_of (STAL_VALUE_NUMBER, trace->tasks.data[task].number);
}

static StalValue
get_span_value (const StalTrace *trace, const StalTaskSpan *span, guint column)
{
  if (column == STATE)
    return stal_value_text (trace->task_states.data[span->state].name);
  if (column == THREAD && span->thread != STAL_NONE &&
      trace->threads.data[span->thread].tid != STAL_NO_NUMBER)
    return stal_value_of (STAL_VALUE_NUMBER, trace->threads.data[span->thread].tid);
  if (column == ACTOR && span->actor != STAL_NONE)
    return stal_value_text (trace->actors.data[span->actor].name);
  if (column == AWAITED || column == WAKER)
    return get_task_number (trace, column == AWAITED ? span->awaited : span->waker);
  if (column == REASON && span->reason != STAL_STRING_EMPTY)
    return stal_value_text (stal_string_pool_get (trace->strings, span->reason));
  if (column == WAITS_FOR && span->waits_for != STAL_WAIT_UNKNOWN)
    return stal_value_text (stal_wait_states[span->waits_for].name);
  return (StalValue){ 0 };
}

static StalValue
get_cause_value (const StalTrace *trace, const StalCause *cause, guint column)
{
  if (!cause || (column == CAUSE_FUNCTION && cause->part.function == STAL_NONE))
    return (StalValue){ 0 };
  if (column == CAUSE_TASK)
    return get_task_number (trace, cause->part.step.task);
  return column == CAUSE_FUNCTION
             ? stal_value_text (trace->functions.data[cause->part.function].name)
             : stal_value_of (STAL_VALUE_DURATION, cause->time);
}

static StalValue
get_value (const StalTable *table, gsize item, guint column, GString *scratch)
{
  const StalNarrative *self = (const StalNarrative *) table;
  StalStep step = stal_narrative_get_step (self, item);

  if (column == START)
    return stal_value_of (STAL_VALUE_TIME, step.range.start);
  if (column == TEXT)
    {
      g_auto (StalSentences) sentences = stal_narrative_tell (self, item);
      return stal_value_text (g_string_append (scratch, sentences.text->str)->str);
    }
  if (step.kind != STAL_STEP_SPAN)
    return (StalValue){ 0 };
  if (column == DURATION)
    return stal_value_of (STAL_VALUE_DURATION, step.range.end - step.range.start);
  if (column >= CAUSE_TASK)
    return get_cause_value (table->trace, get_cause (self, step.span), column);
  return get_span_value (table->trace, &table->trace->task_spans.data[step.span], column);
}

static void
clear (StalTable *table)
{
  StalNarrative *self = (StalNarrative *) table;

  g_clear_pointer (&self->memo->stacks, stal_path_stacks_free);
  stal_int_map_clear (&self->memo->by_span);
  stal_array_clear (&self->memo->causes);
  g_ptr_array_unref (self->memo->folds);
  g_free (self->memo);
  stal_array_clear (&self->holders);
  stal_array_clear (&self->rows);
}

static int
compare_holders (gconstpointer a, gconstpointer b, gpointer spans)
{
  const StalTaskSpan *left = (const StalTaskSpan *) spans + *(const guint32 *) a;
  const StalTaskSpan *right = (const StalTaskSpan *) spans + *(const guint32 *) b;

  return left->actor == right->actor ? STAL_COMPARE (left->start, right->start)
                                     : STAL_COMPARE (left->actor, right->actor);
}

static void
collect_holders (StalNarrative *self)
{
  const StalTrace *trace = self->table.trace;
  const StalTaskSpan *spans = trace->task_spans.data;
  g_autofree gboolean *is_wanted = g_new0 (gboolean, trace->actors.len + 1);
  StalRange queued = { G_MAXINT64, G_MININT64 };

  for (guint32 id = self->first_span; id < self->end_span; id++)
    if (is_queued_for_actor (trace, &spans[id]))
      {
        is_wanted[spans[id].actor] = TRUE;
        queued = (StalRange){ MIN (queued.start, spans[id].start), spans[id].end };
      }
  if (queued.start > queued.end)
    return;
  for (guint32 id = 0; id < trace->task_spans.len; id++)
    if (spans[id].actor != STAL_NONE && is_wanted[spans[id].actor] &&
        trace->task_states.data[spans[id].state].phase == STAL_PHASE_RUNNING &&
        stal_range_overlap (queued, spans[id].start, spans[id].end) > 0)
      stal_array_push (&self->holders, id);
  stal_sort (self->holders.data, self->holders.len, sizeof (guint32), compare_holders,
             (gpointer) spans);
}

/* A span of no length at the range's start is inside the range; a longer span that ends there is
 * not. */
static void
clip_spans (StalNarrative *self, const StalTask *task)
{
  const StalTrace *trace = self->table.trace;
  const StalTaskSpan *spans = trace->task_spans.data;
  StalRange range = self->range;
  guint32 first = stal_trace_search_task_spans (trace, self->task, range.start - 1);
  guint32 end = stal_trace_search_task_spans (trace, self->task, range.end - 1);

  self->first_span = first + (first < task->end_span && spans[first].start < range.start &&
                              spans[first].end == range.start);
  self->end_span =
      MAX (self->first_span, end + (end < task->end_span && spans[end].start < range.end));
  stal_task_add_times (trace, self->task, &(StalSelection){ .range = range }, self->totals);
  for (guint32 state = 0; state < trace->task_states.len; state++)
    self->time += self->totals[state];
}

static void
add_rows (StalNarrative *self, guint32 first, guint32 end)
{
  for (; first < end; first++)
    stal_array_push (&self->rows, (StalSpanRange){ first, first + 1 });
}

static void
add_longest_first (StalNarrative *self)
{
  g_auto (StalNumbers) keys = { 0 };

  for (guint32 id = self->first_span; id < self->end_span; id++)
    stal_array_push (&keys, -get_length (self, id));
  g_autofree guint32 *order = stal_sort_order (keys.data, keys.len, NULL);
  for (gsize i = 0; i < keys.len; i++)
    add_rows (self, self->first_span + order[i], self->first_span + order[i] + 1);
}

static gboolean
is_unfolded (const StalNarrativeOptions *options, guint32 span)
{
  STAL_ARRAY_FOREACH (range, &options->unfolded)
    if (range->first <= span && span < range->end)
      return TRUE;
  return FALSE;
}

/* Real loops are irregular, so a step counts as repeated if any earlier one had its state and
 * stack.
 */
static void
add_folded (StalNarrative *self, const StalNarrativeOptions *options)
{
  g_auto (StalIntMap) seen = { 0 };
  guint32 first_repeated = self->first_span;

  for (guint32 id = self->first_span; id <= self->end_span; id++)
    {
      if (id < self->end_span)
        {
          const StalTaskSpan *span = &self->table.trace->task_spans.data[id];
          guint64 key = stal_pair (span->backtrace, span->state << 8 | span->waits_for);
          if (stal_int_map_get (&seen, key) != STAL_NONE &&
              get_length (self, id) < self->time / STANDOUT_SHARE && !is_unfolded (options, id))
            continue;
          stal_int_map_set (&seen, key, TRUE);
        }
      if (id - first_repeated >= LEAST_FOLD)
        stal_array_push (&self->rows, (StalSpanRange){ first_repeated, id });
      else
        add_rows (self, first_repeated, id);
      add_rows (self, id, MIN (id + 1, self->end_span));
      first_repeated = id + 1;
    }
}

StalNarrative *
stal_narrative_new (const StalTrace *trace, StalTaskId id, StalRange range,
                    const StalNarrativeOptions *options)
{
  static const StalTableClass class = { get_value, .clear = clear };
  StalNarrative *self = stal_table_alloc (sizeof *self, &class, trace, columns, N_COLUMNS);
  const StalTask *task = &trace->tasks.data[id];

  self->task = id;
  self->range = range;
  self->memo = g_new0 (StalNarrativeMemo, 1);
  self->memo->stacks = stal_trace_has_wakers (trace) ? stal_path_stacks_new (trace) : NULL;
  self->memo->folds = g_ptr_array_new_with_free_func (g_free);
  clip_spans (self, task);
  collect_holders (self);
  if (options->longest_first)
    add_longest_first (self);
  else
    {
      if (task->start >= range.start && task->start < range.end)
        stal_array_push (&self->rows, (StalSpanRange){ 0 });
      if (options->folds && self->end_span - self->first_span >= LEAST_FOLDED_SPANS)
        add_folded (self, options);
      else
        add_rows (self, self->first_span, self->end_span);
      if (self->rows.len > 0 && task->end <= range.end)
        stal_array_push (&self->rows, (StalSpanRange){ STAL_NONE, STAL_NONE });
    }
  self->table.n_rows = self->rows.len;
  return self;
}

void
stal_narrative_prepare (StalNarrative *self, GCancellable *cancellable)
{
  STAL_ARRAY_FOREACH (row, &self->rows)
    if (g_cancellable_is_cancelled (cancellable))
      return;
    else if (row->end == row->first + 1)
      get_told_cause (self, row->first);
    else if (row->end > row->first)
      get_fold_times (self, *row);
}
