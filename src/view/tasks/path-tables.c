#include "view/tasks/path-tables.h"

#include "base/i18n.h"
#include "base/state-titles.h"
#include "view/tasks/sentences.h"

/* Programs get the names of a state and a function, and people their titles. */
static StalValue
get_state (const StalTaskState *state)
{
  return state ? (StalValue){ STAL_VALUE_TEXT, .text = state->name,
                              .label = stal_state_get_title (state->name) }
               : (StalValue){ .label = _ ("Not recorded") };
}

static StalValue
get_function (const StalTrace *trace, StalFunctionId function)
{
  return function == STAL_NONE ? (StalValue){ 0 }
                               : stal_value_text (trace->functions.data[function].name);
}

static StalValue
get_task (const StalTrace *trace, StalTaskId task, GString *scratch)
{
  g_autofree char *label = stal_trace_dup_task_label (trace, task);

  return (StalValue){ STAL_VALUE_NUMBER, .number = trace->tasks.data[task].number,
                      .label = g_string_assign (scratch, label)->str };
}

/* Steps */

enum
{
  STEP_START,
  STEP_END,
  STEP_DURATION,
  STEP_TASK,
  STEP_STATE,
  STEP_WAITS_FOR,
  STEP_FUNCTION,
  STEP_LOST,
  STEP_INFERRED,
  N_STEP_COLUMNS
};

static const StalColumn step_columns[N_STEP_COLUMNS] = {
  [STEP_START] = { "start_ns", N_ ("Start"), .flags = STAL_COLUMN_NUMERIC },
  [STEP_END] = { "end_ns" },
  [STEP_DURATION] = { NULL, N_ ("Duration"), .flags = STAL_COLUMN_NUMERIC },
  [STEP_TASK] = { "task", N_ ("Task") },
  [STEP_STATE] = { "state", N_ ("State") },
  [STEP_WAITS_FOR] = { "waits_for" },
  [STEP_FUNCTION] = { "function", N_ ("Function"), .flags = STAL_COLUMN_MAIN },
  [STEP_LOST] = { "lost" },
  [STEP_INFERRED] = { "inferred" },
};

typedef struct
{
  StalTable table;
  const StalCriticalPath *path;
  StalPathStacks *stacks;
} StepTable;

/* The user's function that has most of @step. */
static StalFunctionId
find_function (const StepTable *self, const StalPathStep *step)
{
  StalCriticalPath alone = { self->path->trace, .steps = { (StalPathStep *) step, 1 } };
  g_auto (StalPathParts) parts =
      stal_path_stacks_sum (self->stacks, &alone, &(StalSelection){ .range = STAL_RANGE_ALL });
  const StalPathPart *heaviest = parts.data;

  STAL_ARRAY_FOREACH (part, &parts)
    heaviest = part->time > heaviest->time ? part : heaviest;
  return heaviest ? heaviest->function : STAL_NONE;
}

static StalValue
get_step_value (const StalTable *table, gsize item, guint column, GString *scratch)
{
  const StepTable *self = (const StepTable *) table;
  const StalTrace *trace = table->trace;
  const StalPathStep *step = &self->path->steps.data[item];
  const StalTaskSpan *span = step->span == STAL_NONE ? NULL : &trace->task_spans.data[step->span];
  StalValue state = get_state (span ? stal_trace_get_shown_state (trace, span) : NULL);

  switch (column)
    {
    case STEP_START:
    case STEP_END:
      return stal_value_of (STAL_VALUE_TIME, column == STEP_START ? step->start : step->end);
    case STEP_DURATION:
      return stal_value_of (STAL_VALUE_DURATION, step->end - step->start);
    case STEP_TASK:
      return get_task (trace, step->task, scratch);
    case STEP_STATE:
      state.text = span ? trace->task_states.data[span->state].name : NULL;
      return state;
    case STEP_WAITS_FOR:
      return span && span->waits_for ? state : (StalValue){ 0 };
    case STEP_FUNCTION:
      return get_function (trace, find_function (self, step));
    default:
      return stal_value_of (STAL_VALUE_BOOLEAN,
                            step->flags &
                                (column == STEP_LOST ? STAL_STEP_LOST : STAL_STEP_INFERRED));
    }
}

static void
clear_steps (StalTable *table)
{
  stal_path_stacks_free (((StepTable *) table)->stacks);
  stal_critical_path_unref (((StepTable *) table)->path);
}

StalTable *
stal_path_step_table_new (const StalCriticalPath *path)
{
  static const StalTableClass class = { get_step_value, .clear = clear_steps };
  StepTable *self =
      stal_table_alloc (sizeof *self, &class, path->trace, step_columns, N_STEP_COLUMNS);

  self->path = stal_critical_path_ref (path);
  self->stacks = stal_path_stacks_new (path->trace);
  self->table.n_rows = path->steps.len;
  return &self->table;
}

/* Parts */

enum
{
  PART_TIME,
  PART_PERCENT,
  PART_STATE,
  PART_FUNCTION,
  PART_PLACE,
  PART_STEPS,
  PART_TASK,
  N_PART_COLUMNS
};

static const StalColumn part_columns[N_PART_COLUMNS] = {
  [PART_TIME] = { "total_ns", N_ ("Time"), 84, STAL_COLUMN_NUMERIC },
  [PART_PERCENT] = { "percent", "%", 64, STAL_COLUMN_NUMERIC | STAL_COLUMN_QUIET },
  [PART_STATE] = { "state", N_ ("State"), 110 },
  [PART_FUNCTION] = { "function", N_ ("Function"), 200, STAL_COLUMN_MAIN },
  [PART_PLACE] = { "place", N_ ("Place"), 140, STAL_COLUMN_QUIET | STAL_COLUMN_PLACE },
  [PART_STEPS] = { "steps", N_ ("Steps"), 68, STAL_COLUMN_NUMERIC | STAL_COLUMN_SPARE },
  [PART_TASK] = { "task", N_ ("Longest In"), 240, STAL_COLUMN_SPARE },
};

typedef struct
{
  StalTable table;
  StalPathParts parts;
  gint64 total;
} PartTable;

static StalValue
get_part_value (const StalTable *table, gsize item, guint column, GString *scratch)
{
  const PartTable *self = (const PartTable *) table;
  const StalPathPart *part = &self->parts.data[item];

  switch (column)
    {
    case PART_TIME:
      return stal_value_of (STAL_VALUE_DURATION, part->time);
    case PART_PERCENT:
      return stal_value_percent (part->time, self->total);
    case PART_STATE:
      return get_state (part->state);
    case PART_FUNCTION:
      if (part->function != STAL_NONE)
        return get_function (table->trace, part->function);
      g_string_printf (scratch, "[%s]", stal_trace_get_task_name (table->trace, part->step.task));
      return (StalValue){ .label = scratch->str };
    case PART_PLACE:
      {
        g_autofree char *place =
            part->line == STAL_NONE ? NULL : stal_line_dup_label (table->trace, part->line);
        return place ? stal_value_text (g_string_assign (scratch, place)->str) : (StalValue){ 0 };
      }
    case PART_STEPS:
      return stal_value_of (STAL_VALUE_COUNT, (gint64) part->n_steps);
    default:
      return get_task (table->trace, part->step.task, scratch);
    }
}

static StalRowInfo
get_part_info (const StalTable *table, gsize item)
{
  const StalPathPart *part = &((const PartTable *) table)->parts.data[item];
  guint64 owner = part->function != STAL_NONE
                      ? part->function
                      : stal_pair (1, table->trace->tasks.data[part->step.task].bare_stack);

  return (StalRowInfo){ stal_hash_mix (owner, (guintptr) part->state), part->function };
}

static void
clear_parts (StalTable *table)
{
  stal_array_clear (&((PartTable *) table)->parts);
}

StalTable *
stal_path_part_table_new (const StalCriticalPath *path, const StalSelection *selection)
{
  static const StalTableClass class = { get_part_value, get_part_info, .clear = clear_parts };
  PartTable *self =
      stal_table_alloc (sizeof *self, &class, path->trace, part_columns, N_PART_COLUMNS);
  g_autoptr (StalPathStacks) stacks = stal_path_stacks_new (path->trace);

  self->parts = stal_path_stacks_sum (stacks, path, selection);
  STAL_ARRAY_FOREACH (part, &self->parts)
    self->total += part->time;
  self->table.n_rows = self->parts.len;
  return &self->table;
}

const StalPathPart *
stal_path_part_table_get_part (const StalTable *table, gsize row)
{
  return &((const PartTable *) table)->parts.data[stal_table_get_item (table, row)];
}

/* Words */

char *
stal_path_subject_dup_title (const StalTrace *trace, StalPathSubject subject)
{
  const gint64 millisecond = 1000000;

  if (subject.kind == STAL_PATH_OF_RUN)
    return g_strdup (_ ("the whole run"));
  if (subject.kind == STAL_PATH_OF_TASK)
    return stal_trace_dup_task_label (trace, subject.task);
  /* Translators: an interval's name, and when it began. */
  return g_strdup_printf (_ ("%s at %s"), stal_trace_get_slice_title (trace, subject.slice),
                          stal_format_time (subject.range.start, millisecond).text);
}

char *
stal_path_dup_heading (const StalCriticalPath *path)
{
  g_autofree char *title = stal_path_subject_dup_title (path->trace, path->subject);

  return g_strdup_printf (_ ("Critical path of %s: %s"), title,
                          stal_format_duration (stal_critical_path_get_length (path)).text);
}

char *
stal_path_dup_doubts (const StalCriticalPath *path)
{
  g_autoptr (GString) text = g_string_new (NULL);

  if (path->lost_ns > 0)
    g_string_append_printf (
        text, _ ("The path is lost for %s, where the recording does not say what was waited for."),
        stal_format_duration (path->lost_ns).text);
  if (path->has_cycles)
    g_string_append_printf (text, " %s", _ ("Some tasks seem to have woken each other."));
  if (path->inferred_ns > 0)
    {
      g_string_append (text, text->len ? " " : "");
      g_string_append_printf (
          text, _ ("%s of it is reached through a waker or a parent that is inferred."),
          stal_format_duration (path->inferred_ns).text);
    }
  return text->len ? g_string_free (g_steal_pointer (&text), FALSE) : NULL;
}

const char *
stal_path_get_recording_advice (void)
{
  return _ ("This trace does not say who ended each wait, so it has no critical path. Record a Go "
            "execution trace or a System Trace, or give perf “--switch-events -e "
            "sched:sched_switch -e sched:sched_waking”.");
}
