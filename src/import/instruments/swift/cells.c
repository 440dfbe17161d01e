#include "import/instruments/swift/cells.h"

#include "import/functions.h"
#include "import/instruments/tables/model-ids.h"
#include "import/symbolize.h"

static const StalTaskState known_states[] = {
  { "Creating", STAL_PHASE_CREATING },
  { "Running", STAL_PHASE_RUNNING },
  { "Enqueued", STAL_PHASE_READY },
  { "Waiting", STAL_PHASE_WAITING },
  { "Continuation", STAL_PHASE_CONTINUATION },
  { "Suspended", STAL_PHASE_SUSPENDED },
};

void
stal_swift_init (StalSwift *self, StalInstruments *recording)
{
  const StalTrace *trace = stal_builder_peek (recording->import->builder);

  *self = (StalSwift){ .import = recording->import,
                       .recording = recording,
                       .values = &recording->values };
  for (StalLibraryId id = 0; id < trace->libraries.len; id++)
    if (!trace->libraries.data[id].is_module)
      stal_int_map_set (&self->binaries_by_name,
                        stal_import_intern (self->import, trace->libraries.data[id].name), id);
}

void
stal_swift_clear (StalSwift *self)
{
  stal_int_map_clear (&self->binaries_by_name);
  stal_int_map_clear (&self->states_by_name);
  stal_array_clear (&self->spans);
}

static StalValueId
find_child (StalSwift *self, StalValueId value, const char *type)
{
  return stal_values_find_child (self->values, value,
                                 stal_values_intern_type (self->values, type, -1));
}

/* The label less the id that it ends in: "name (id)". */
static StalStringId
get_name (StalSwift *self, StalValueId value, const char *opening)
{
  const char *label = stal_values_get_label (self->values, value);
  const char *end = g_strrstr (label, opening);

  if (end)
    {
      const char *digits = end + strlen (opening);
      if (!g_str_equal (digits + strspn (digits, "0123456789abcdef"), ")"))
        end = NULL;
    }
  return stal_string_pool_add (self->import->strings, label, end ? end - label : -1);
}

StalTaskId
stal_swift_get_task (StalSwift *self, StalProcessId process, StalValueId value)
{
  gint64 number;

  if (!stal_values_get_number (self->values, find_child (self, value, "swift-task-id"), &number))
    return STAL_NONE;

  StalTaskId id = stal_builder_intern_task (self->import->builder, process, number);
  StalTask *task = stal_builder_edit_task (self->import->builder, id);
  StalStringId name = stal_values_get_text (self->values, find_child (self, value, "string"));

  if (name != STAL_STRING_EMPTY || !*task->name)
    task->name = stal_string_pool_get (
        self->import->strings, name != STAL_STRING_EMPTY ? name : get_name (self, value, " ("));
  if (task->function == STAL_NONE)
    task->function = stal_swift_get_function (self, find_child (self, value, "text-symbol"));
  if (name == STAL_STRING_EMPTY && task->function != STAL_NONE &&
      g_str_has_prefix (task->name, "0x"))
    {
      const StalFunction *function =
          stal_trace_get_function (stal_builder_peek (self->import->builder), task->function);
      if (!(function->flags & STAL_FUNCTION_UNNAMED))
        task->name = function->name;
    }
  if (task->creation_site == STAL_BACKTRACE_EMPTY)
    task->creation_site = stal_values_get_backtrace (
        self->values, stal_values_find_child (self->values, value, STAL_TYPE_TEXT_BACKTRACE));
  return id;
}

StalActorId
stal_swift_get_actor (StalSwift *self, StalProcessId process, StalValueId value)
{
  gint64 number;

  if (!stal_values_get_number (self->values, find_child (self, value, "swift-actor-id"), &number))
    return STAL_NONE;

  /* The executors have a label but no class. */
  StalStringId name =
      stal_values_get_text (self->values, find_child (self, value, "swift-actor-class"));
  return stal_builder_intern_actor (self->import->builder, process, number,
                                    name != STAL_STRING_EMPTY ? name
                                                              : get_name (self, value, " (0x"),
                                    number == STAL_SWIFT_GLOBAL_EXECUTOR);
}

/* The space in "symbol library", or NULL if there is no library. Both may have spaces of their own,
 * so the longest ending that is a known binary comes first. */
static const char *
find_library (StalSwift *self, const char *label, StalLibraryId *binary)
{
  const gsize max_file_name = 255;
  gsize length = strlen (label);
  const char *last = strrchr (label, ' ');

  for (const char *at = strchr (label + length - MIN (length, max_file_name), ' '); at;
       at = strchr (at + 1, ' '))
    {
      *binary =
          stal_int_map_get (&self->binaries_by_name, stal_import_intern (self->import, at + 1));
      if (*binary != STAL_NONE)
        return at;
    }
  if (!last || !last[1] || strpbrk (last, "()<>:#"))
    return NULL;
  *binary = stal_builder_intern_binary (
      self->import->builder, stal_import_intern (self->import, last + 1), STAL_STRING_EMPTY);
  return last;
}

StalFunctionId
stal_swift_get_function (StalSwift *self, StalValueId value)
{
  const char *label = stal_values_get_label (self->values, value);

  if (!*label ||
      stal_values_get_type (self->values, value) !=
          stal_values_intern_type (self->values, "text-symbol", -1) ||
      self->values->records.data[value].kind != STAL_STORED_COMPOUND)
    return STAL_NONE;

  StalValueRecord *record = &self->values->records.data[value];
  if (record->model_id == STAL_NONE)
    {
      StalLibraryId binary = STAL_NONE;
      const char *end = find_library (self, label, &binary);
      gint64 address;
      if (binary != STAL_NONE && g_str_has_prefix (label, "0x") &&
          stal_values_get_number (self->values, find_child (self, value, "text-address"), &address))
        record->model_id = stal_import_function_from_dsym (self->import, binary, address);
      if (record->model_id == STAL_NONE)
        record->model_id = stal_import_function (
            self->import,
            stal_string_pool_add (self->import->strings, label, end ? end - label : -1), binary,
            g_str_has_prefix (label, "0x") ? STAL_FUNCTION_UNNAMED : 0);
    }
  return record->model_id;
}

guint32
stal_swift_get_state (StalSwift *self, const char *name)
{
  StalStringId key = stal_import_intern (self->import, *name ? name : "Unknown");
  guint32 state = stal_int_map_get (&self->states_by_name, key);
  StalTaskPhase phase = STAL_PHASE_OTHER;

  if (state != STAL_NONE)
    return state;
  for (gsize i = 0; i < G_N_ELEMENTS (known_states); i++)
    if (g_str_equal (name, known_states[i].name))
      phase = known_states[i].phase;
  state = stal_builder_intern_task_state (self->import->builder,
                                          stal_string_pool_get (self->import->strings, key), phase);
  stal_int_map_set (&self->states_by_name, key, state);
  return state;
}

StalTaskPhase
stal_swift_get_phase (const StalSwift *self, const StalTaskSpan *span)
{
  return stal_builder_peek (self->import->builder)->task_states.data[span->state].phase;
}

StalProcessId
stal_swift_get_process (StalSwift *self, const StalRow *row)
{
  StalValueId process = stal_row_get_cell (row, "process");

  for (guint32 column = 0; process == STAL_NONE && column < row->table->columns.len; column++)
    {
      StalValueId cell = stal_stored_table_get_cell (row->table, row->index, column);
      process = stal_values_find_child (self->values, cell, STAL_TYPE_PROCESS);
      if (process == STAL_NONE)
        process = stal_values_find_child (self->values, find_child (self, cell, "text-symbol"),
                                          STAL_TYPE_PROCESS);
    }

  /* Some of the older tables name no process; they come after the tables that do. */
  const StalTrace *trace = stal_builder_peek (self->import->builder);
  if (process == STAL_NONE && trace->tasks.len > 0)
    return trace->tasks.data[0].process;
  return stal_values_get_process (self->values, process);
}

StalThreadId
stal_swift_get_thread (const StalRow *row)
{
  return stal_row_get_cell (row, "thread") == STAL_NONE ? STAL_NONE : stal_row_get_thread (row);
}
