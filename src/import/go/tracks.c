#include "import/go/tracks.h"

#include "base/i18n.h"
#include "import/functions.h"

typedef enum
{
  TRACK_HEAP,
  TRACK_HEAP_GOAL,
  TRACK_COLLECTOR,
  TRACK_PAUSES,
  TRACK_LOGS,
  TRACK_USER_TASKS,
  TRACK_REGIONS,
  N_TRACKS
} Track;

/* Zero is "none" in each number. */
typedef struct
{
  guint64 goroutine;
  guint64 user_task;
  guint64 parent_task;
  const char *message;
} Arguments;

typedef struct
{
  StalArgumentSource source;
  STAL_ARRAY (Arguments) rows;
} ArgumentTable;

typedef struct
{
  Track track;
  StalSlice slice;
  guint32 outer; /* the interval that was open under the same key, or 0 */
} Interval;

struct StalGoTracks
{
  StalImport *import;
  StalTrackId ids[N_TRACKS];
  ArgumentTable *arguments; /* the builder's */
  STAL_ARRAY (Interval) intervals;
  /* From a key to the innermost open interval, counted from 1; 0 when all have ended. */
  StalIntMap open[N_TRACKS];
};

static void
report_number (const char *name, guint64 number, StalArgumentFunc func, gpointer data)
{
  char text[24];

  g_snprintf (text, sizeof text, "%" G_GUINT64_FORMAT, number);
  if (number != 0)
    func (name, text, data);
}

static gboolean
read_arguments (StalArgumentSource *source, StalArgumentsRef ref, StalArgumentFunc func,
                gpointer data, GError **error)
{
  const Arguments *row = &((ArgumentTable *) source)->rows.data[ref - 1];

  if (row->message)
    func ("message", row->message, data);
  report_number ("goroutine", row->goroutine, func, data);
  report_number ("user task", row->user_task, func, data);
  report_number ("parent user task", row->parent_task, func, data);
  return TRUE;
}

static void
free_arguments (StalArgumentSource *source)
{
  stal_array_clear (&((ArgumentTable *) source)->rows);
  g_free (source);
}

StalGoTracks *
stal_go_tracks_new (StalImport *import, StalProcessId process)
{
  static const char *const names[N_TRACKS] = {
    N_ ("Heap"),           N_ ("Heap Goal"), N_ ("Garbage Collection"),
    N_ ("Stop the World"), N_ ("Logs"),      N_ ("User Tasks"),
    N_ ("Regions")
  };
  StalGoTracks *self = g_new0 (StalGoTracks, 1);
  StalBuilder *builder = import->builder;

  self->import = import;
  for (Track track = 0; track < N_TRACKS; track++)
    {
      gboolean is_counter = track <= TRACK_HEAP_GOAL;
      self->ids[track] =
          stal_builder_intern_track (builder, stal_builder_get_process_track (builder, process),
                                     is_counter ? STAL_TRACK_COUNTER : STAL_TRACK_EVENTS,
                                     stal_builder_add_own_name (builder, names[track]));
      /* What the program itself marked comes before the threads, and the runtime's after them. */
      stal_builder_set_track_rank (builder, self->ids[track],
                                   track >= TRACK_LOGS ? (gint64) track - N_TRACKS : track + 1);
      if (is_counter)
        stal_builder_set_counter_unit (builder, self->ids[track], STAL_UNIT_BYTES);
    }
  self->arguments = g_new0 (ArgumentTable, 1);
  self->arguments->source = (StalArgumentSource){ read_arguments, free_arguments };
  stal_builder_set_argument_source (builder, &self->arguments->source);
  return self;
}

void
stal_go_tracks_finish (StalGoTracks *self)
{
  STAL_ARRAY_FOREACH (interval, &self->intervals)
    stal_builder_add_slice (self->import->builder, self->ids[interval->track], &interval->slice);
  stal_array_clear (&self->intervals);
  for (Track track = 0; track < N_TRACKS; track++)
    stal_int_map_clear (&self->open[track]);
  g_free (self);
}

static StalFunctionId
intern_name (StalGoTracks *self, StalStringId name, const char *fallback)
{
  if (name == STAL_STRING_EMPTY)
    name = stal_import_intern (self->import, fallback);
  return stal_import_function (self->import, name, STAL_NONE, 0);
}

/* The slice that @event of the goroutine @task begins. */
static StalSlice
make_slice (StalGoTracks *self, StalTaskId task, const StalGoEvent *event, const char *unnamed,
            Arguments row)
{
  if (task != STAL_NONE)
    row.goroutine = stal_builder_peek (self->import->builder)->tasks.data[task].number;
  stal_array_push (&self->arguments->rows, row);
  return (StalSlice){ event->time, .function = intern_name (self, event->strings[0], unnamed),
                      .arguments = (StalArgumentsRef) self->arguments->rows.len,
                      .owner = stal_owner_task (task), .request = (guint32) row.user_task };
}

static guint32
find_open (const StalGoTracks *self, Track track, guint64 key)
{
  guint32 open = stal_int_map_get (&self->open[track], key);

  return open == STAL_NONE ? 0 : open;
}

static void
begin (StalGoTracks *self, Track track, guint64 key, StalSlice slice)
{
  slice.unfinished = TRUE;
  stal_array_push (&self->intervals, (Interval){ track, slice, find_open (self, track, key) });
  stal_int_map_set (&self->open[track], key, self->intervals.len);
}

/* An interval belongs to the goroutine @task that ends it, whose path leads back to its start. */
static void
end (StalGoTracks *self, Track track, guint64 key, gint64 time, StalTaskId task)
{
  guint32 open = find_open (self, track, key);

  if (open == 0)
    {
      stal_diagnostics_count_harmless (
          self->import->diagnostics,
          _ ("Regions, user tasks and pauses that began before the trace were left out"),
          STAL_PLACE_NONE, 0);
      return;
    }
  Interval *interval = &self->intervals.data[open - 1];
  interval->slice.end = time;
  interval->slice.unfinished = FALSE;
  interval->slice.owner = stal_owner_task (task);
  stal_int_map_set (&self->open[track], key, interval->outer);
}

static void
add_log (StalGoTracks *self, StalTaskId task, const StalGoEvent *event)
{
  Arguments row = { .user_task = event->numbers[0],
                    .message = stal_string_pool_get (self->import->strings, event->strings[1]) };

  stal_builder_add_owned_instant (self->import->builder, self->ids[TRACK_LOGS],
                                  make_slice (self, task, event, "log", row));
}

void
stal_go_tracks_apply (StalGoTracks *self, StalTaskId task, const StalGoEvent *event)
{
  const guint64 *numbers = event->numbers;
  gint64 time = event->time;

  switch (event->type)
    {
    case STAL_GO_HEAP_ALLOC:
    case STAL_GO_HEAP_GOAL:
      stal_builder_add_counter_value (
          self->import->builder,
          self->ids[event->type == STAL_GO_HEAP_ALLOC ? TRACK_HEAP : TRACK_HEAP_GOAL], time,
          (double) numbers[0]);
      break;
    case STAL_GO_GC_ACTIVE:
    case STAL_GO_GC_BEGIN:
      if (event->type == STAL_GO_GC_BEGIN || !find_open (self, TRACK_COLLECTOR, 0))
        begin (self, TRACK_COLLECTOR, 0,
               (StalSlice){ time, .function = intern_name (self, STAL_STRING_EMPTY, "GC") });
      break;
    case STAL_GO_GC_END:
      end (self, TRACK_COLLECTOR, 0, time, STAL_NONE);
      break;
    case STAL_GO_STW_BEGIN:
      begin (self, TRACK_PAUSES, task,
             make_slice (self, task, event, "stop the world", (Arguments){ 0 }));
      break;
    case STAL_GO_STW_END:
      end (self, TRACK_PAUSES, task, time, task);
      break;
    case STAL_GO_TASK_BEGIN:
      begin (self, TRACK_USER_TASKS, numbers[0],
             make_slice (self, task, event, "task",
                         (Arguments){ .user_task = numbers[0], .parent_task = numbers[1] }));
      break;
    case STAL_GO_TASK_END:
      end (self, TRACK_USER_TASKS, numbers[0], time, task);
      break;
    case STAL_GO_REGION_BEGIN:
      begin (self, TRACK_REGIONS, task,
             make_slice (self, task, event, "region", (Arguments){ .user_task = numbers[0] }));
      break;
    case STAL_GO_REGION_END:
      end (self, TRACK_REGIONS, task, time, task);
      break;
    case STAL_GO_DESTROY:
    case STAL_GO_DESTROY_SYSCALL:
    case STAL_GO_SWITCH_DESTROY:
      while (find_open (self, TRACK_REGIONS, task))
        end (self, TRACK_REGIONS, task, time, task);
      break;
    case STAL_GO_LOG:
      add_log (self, task, event);
      break;
    default:
      break;
    }
}
