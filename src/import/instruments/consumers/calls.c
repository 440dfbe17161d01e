/* The calls that the Processor Trace instrument records. */
/* The clock is coarser than a call, so many calls start together, and the shortest are given 1 ns.
 * The builder needs those in the order in which they ran, which the rows need not have. */
#include "import/instruments/consumers/consumers.h"

#include "base/i18n.h"
#include "base/sort.h"
#include "import/functions.h"
#include "import/instruments/tables/model-ids.h"

static const char *const schemas[] = { "processor-trace-intervals", NULL };

typedef struct
{
  StalSlice slice;
  StalTrackId track;
  StalStackId stack;                  /* its backtrace */
  guint32 caller, first_callee, next; /* among the calls that start with it */
} Call;

typedef struct
{
  StalImport *import;
  StalValues *values;
  const StalStoredTable *table;
  const StalStacks *stacks;
  struct
  {
    guint32 start, duration, process, thread, depth, name, instructions, cycles, backtrace;
  } columns;
  STAL_ARRAY (Call) tied; /* the calls that start at the current time */
  StalIds tied_by_stack;  /* never reset, so an entry counts only if the call there agrees */
} Reader;

static gboolean
read_number (const Reader *self, gsize row, guint32 column, gint64 *number)
{
  return stal_values_get_number (self->values,
                                 stal_stored_table_get_cell (self->table, row, column), number);
}

static gint64
read_start (const Reader *self, gsize row)
{
  gint64 start = -1;

  read_number (self, row, self->columns.start, &start);
  return start;
}

static gint64
read_count (const Reader *self, gsize row, guint32 column)
{
  gint64 count = 0;

  if (!read_number (self, row, column, &count) &&
      stal_stored_table_get_cell (self->table, row, column) != STAL_NONE)
    stal_diagnostics_count (self->import->diagnostics,
                            _ ("Unreadable counts of instructions or cycles were left out"),
                            STAL_PLACE_NONE, 0);
  return count;
}

/* The label is the function, two spaces and the library. */
static StalFunctionId
read_name (Reader *self, gsize row)
{
  StalStringPool *strings = self->import->strings;
  const char *label = stal_values_get_label (
      self->values, stal_stored_table_get_cell (self->table, row, self->columns.name));
  const char *gap = g_strrstr (label, "  ");
  StalLibraryId binary = gap ? stal_builder_intern_binary (
                                   self->import->builder,
                                   stal_string_pool_add (strings, gap + 2, -1), STAL_STRING_EMPTY)
                             : STAL_NONE;

  return stal_import_function (
      self->import,
      stal_string_pool_add (strings, *label ? label : "[unknown]", gap ? gap - label : -1), binary,
      0);
}

static void
read_call (Reader *self, gsize row, gint64 start)
{
  const StalStoredTable *table = self->table;
  Call call = { .slice.start = start, .caller = STAL_NONE, .first_callee = STAL_NONE };
  gint64 duration, depth;

  if (start < 0 || !read_number (self, row, self->columns.duration, &duration) ||
      __builtin_add_overflow (start, duration, &call.slice.end))
    {
      stal_diagnostics_count (self->import->diagnostics,
                              _ ("Calls without a readable start and duration were skipped"),
                              STAL_PLACE_NONE, 0);
      return;
    }
  call.slice.has_depth = read_number (self, row, self->columns.depth, &depth) && depth < G_MAXINT32;
  call.slice.depth = call.slice.has_depth ? depth : 0;
  call.slice.instructions = read_count (self, row, self->columns.instructions);
  call.slice.cycles = read_count (self, row, self->columns.cycles);
  call.stack = stal_trace_get_stack (
      stal_builder_peek (self->import->builder),
      stal_values_get_backtrace (self->values,
                                 stal_stored_table_get_cell (table, row, self->columns.backtrace)));
  call.slice.function = call.stack == STAL_STACK_ROOT
                            ? read_name (self, row)
                            : self->stacks->nodes.data[call.stack].function;
  call.track = stal_builder_get_thread_track (
      self->import->builder,
      stal_values_get_thread (self->values,
                              stal_stored_table_get_cell (table, row, self->columns.thread),
                              stal_stored_table_get_cell (table, row, self->columns.process)));
  stal_array_push (&self->tied, call);
}

/* The order of calls of which neither is inside the other: a deeper one is the last act of an
 * earlier caller, and of siblings only the last can have taken any time. */
static int
compare_calls (gconstpointer a, gconstpointer b, gpointer data G_GNUC_UNUSED)
{
  const Call *left = a, *right = b;

  if (left->track != right->track)
    return STAL_COMPARE (left->track, right->track);
  if (left->slice.depth != right->slice.depth)
    return STAL_COMPARE (right->slice.depth, left->slice.depth);
  return STAL_COMPARE (left->slice.end, right->slice.end);
}

/* A call with @stack on the track of the call @index and after it in the sorted list, or STAL_NONE.
 */
static guint32
find_by_stack (const Reader *self, guint32 index, StalStackId stack)
{
  const Call *calls = self->tied.data;
  guint32 found = self->tied_by_stack.data[stack];

  return found > index && found < self->tied.len && calls[found].stack == stack &&
                 calls[found].track == calls[index].track
             ? found
             : STAL_NONE;
}

/* @outer is the longest call of the nearest lower depth. Only a call of 1 ns can be in another. */
static guint32
find_caller (const Reader *self, guint32 index, guint32 outer)
{
  const Call *call = &self->tied.data[index];
  guint32 caller = outer;

  if (call->stack != STAL_STACK_ROOT && call->slice.end - call->slice.start <= 1)
    caller = find_by_stack (self, index, self->stacks->nodes.data[call->stack].parent);
  return caller != STAL_NONE && self->tied.data[caller].slice.end >= call->slice.end ? caller
                                                                                     : STAL_NONE;
}

/* Makes trees of the tied calls, and returns the first root. */
static guint32
link_tied (Reader *self)
{
  Call *calls = self->tied.data;
  guint32 first_root = STAL_NONE, outer = STAL_NONE, longest = STAL_NONE;

  stal_sort (calls, self->tied.len, sizeof *calls, compare_calls, NULL);
  stal_array_resize (&self->tied_by_stack, self->stacks->nodes.len);
  for (guint32 i = self->tied.len; i-- > 0;)
    {
      gboolean same_track = longest != STAL_NONE && calls[longest].track == calls[i].track;
      if (!same_track || calls[longest].slice.depth != calls[i].slice.depth)
        {
          outer = same_track ? longest : STAL_NONE;
          longest = i;
        }
      calls[i].caller = find_caller (self, i, outer);
      guint32 *head =
          calls[i].caller == STAL_NONE ? &first_root : &calls[calls[i].caller].first_callee;
      calls[i].next = *head;
      *head = i;
      if (find_by_stack (self, i, calls[i].stack) == STAL_NONE)
        self->tied_by_stack.data[calls[i].stack] = i;
    }
  return first_root;
}

static void
add_tied (Reader *self)
{
  const Call *calls = self->tied.data;

  if (self->tied.len == 0)
    return;
  for (guint32 at = link_tied (self); at != STAL_NONE;)
    {
      stal_builder_add_slice (self->import->builder, calls[at].track, &calls[at].slice);
      if (calls[at].first_callee != STAL_NONE)
        {
          at = calls[at].first_callee;
          continue;
        }
      while (calls[at].next == STAL_NONE && calls[at].caller != STAL_NONE)
        at = calls[at].caller;
      at = calls[at].next;
    }
  self->tied.len = 0;
}

/* NULL if the rows are in order already, as exported ones are. */
static guint32 *
order_by_start (const Reader *self)
{
  gsize n_rows = self->table->n_rows, n_sorted = 1;

  while (n_sorted < n_rows && read_start (self, n_sorted - 1) <= read_start (self, n_sorted))
    n_sorted++;
  if (n_sorted >= n_rows)
    return NULL;

  g_autofree gint64 *starts = g_new (gint64, n_rows);
  for (gsize row = 0; row < n_rows; row++)
    starts[row] = read_start (self, row);
  return stal_sort_order (starts, n_rows, NULL);
}

static gboolean
consume (StalInstruments *recording, GError **error)
{
  const StalStoredTable *table = stal_instruments_choose_table (recording, schemas[0]);
  gboolean going = TRUE;

  if (!table)
    return TRUE;
  Reader self = {
    .import = recording->import, .values = &recording->values, .table = table,
    .stacks = stal_builder_get_stacks (recording->import->builder),
    .columns = {
      .start = stal_stored_table_find_column (table, "start"),
      .duration = stal_stored_table_find_column (table, "duration"),
      .process = stal_stored_table_find_column (table, "process"),
      .thread = stal_stored_table_find_column (table, "thread"),
      .depth = stal_stored_table_find_column (table, "depth"),
      .name = stal_stored_table_find_column (table, "name"),
      .instructions = stal_stored_table_find_column (table, "self-instructions"),
      .cycles = stal_stored_table_find_column (table, "self-cycles"),
      .backtrace = stal_stored_table_find_column (table, "backtrace"),
    },
  };
  g_autofree guint32 *order = order_by_start (&self);
  for (gsize i = 0; going && i < table->n_rows; i++)
    {
      gsize row = order ? order[i] : i;
      gint64 start = read_start (&self, row);
      if (self.tied.len > 0 && self.tied.data[0].slice.start != start)
        add_tied (&self);
      read_call (&self, row, start);
      going = stal_progress_check_step (self.import->progress, i, error);
    }
  add_tied (&self);
  stal_array_clear (&self.tied);
  stal_array_clear (&self.tied_by_stack);
  return going;
}

const StalConsumer stal_calls_consumer = { schemas, consume };
