/* Collects what an importer reads, in any order, and turns it into a trace.
 *
 * A builder belongs to one thread. Everything named is interned: asking twice gives the same id.
 * Times are in the file's own clock. One beyond STAL_TIME_LIMIT, or a weight that would overflow
 * its measure's total, is refused here with a warning, so that no analysis has to check again. */
#pragma once

#include "base/progress.h"
#include "model/diagnostics.h"
#include "model/trace.h"

typedef struct StalBuilder StalBuilder;

/* The time of a sample in a profile that has none. One such sample makes the whole trace timeless.
 */
#define STAL_NO_TIME G_MININT64

typedef struct
{
  StalThreadId thread;
  gint64 time;
  StalStackId stack; /* read only without a backtrace; with neither, it shows as "[no stack]" */
  guint8 state;      /* from stal_builder_intern_state(), or STAL_STATE_UNKNOWN */
  StalBacktraceId backtrace;
  StalCore core;
  gboolean has_end;
  gint64 end; /* when an allocation or the like went away; not before `time` */
  guint8 size_class;
  StalStringId type;
} StalSample;

typedef struct
{
  StalThreadId thread;
  gint64 start;
  gint64 end;
  StalBacktraceId backtrace; /* where the thread stopped; may be empty */
  guint8 state;
  gboolean is_for_core; /* it could have run, so it was not blocked */
  gboolean has_task;    /* only the waits of tasks may overlap on one thread */
  StalTaskId task;
  StalCore core; /* that the thread left */
} StalWait;

/* Zero is "not known" in everything after the function. */
typedef struct
{
  gint64 start;
  gint64 end;
  StalFunctionId function;
  gboolean unfinished; /* if set, `end` is not read */
  /* Without depths, calls nest by time and intervals do not nest. With them, calls that start
   * together must be added callers first, and each interval of depth 0 must be followed by its
   * descendants. */
  gboolean has_depth;
  guint32 depth;
  StalArgumentsRef arguments;
  StalArgumentsRef end_arguments;
  gint64 instructions; /* without the callees' */
  gint64 cycles;
  StalCore core;
  guint32 owner;   /* from stal_owner_task() or stal_owner_thread() */
  guint32 request; /* any number that a request shares with its parts and its logs */
} StalSlice;

#define STAL_OWNER_IS_THREAD (1u << 31)

/* @task may be STAL_NONE. */
static inline guint32
stal_owner_task (StalTaskId task)
{
  return task + 1;
}

/* A thread owns a slice only where threads are tasks. */
static inline guint32
stal_owner_thread (StalThreadId thread)
{
  return (thread + 1) | STAL_OWNER_IS_THREAD;
}

/* Where a function starts: in its source, or else in its binary. Zero is "not known". */
typedef struct
{
  StalStringId path;
  guint32 line;
  guint32 column;
  guint64 address;
} StalFunctionStart;

/* Where an arrow starts or ends: at the innermost slice around the time, or else the next to start.
 */
typedef struct
{
  StalTrackId track;
  gint64 time;
  gboolean binds_to_next;
} StalFlowEnd;

StalBuilder *stal_builder_new (void);
/* For naming @old again. It starts with the code of @old, under the same ids, and takes only
 * more code. A function that @is_replaced forgets where it starts, since that will be told again.
 * Finish it with stal_builder_finish_renaming(). */
StalBuilder *stal_builder_new_renaming (const StalTrace *old, const guint8 *is_replaced);
void stal_builder_free (StalBuilder *self);

/* Whether what was added is within the limits that everything after relies on. */
gboolean stal_builder_check_limits (const StalBuilder *self, GError **error);
/* Sorts, indexes and hands over the trace; only stal_builder_free() may follow. NULL if stopped. */
const StalTrace *stal_builder_finish (StalBuilder *self, StalProgress *progress, GError **error);

/* @backtraces maps each backtrace of the old trace to its new id. */
const StalTrace *stal_builder_finish_renaming (StalBuilder *self, const StalIds *backtraces);

/* The unfinished trace, for reading back what was added. Its arrays move as they grow. */
const StalTrace *stal_builder_peek (const StalBuilder *self);
/* Whether nothing to show has been added. */
gboolean stal_builder_is_empty (const StalBuilder *self);
StalDiagnostics *stal_builder_get_diagnostics (StalBuilder *self);
/* Remarks say what is worth knowing and is no fault of the file. */
StalDiagnostics *stal_builder_get_remarks (StalBuilder *self);
/* The trace's own pool. Whatever is added to it lives as long as the trace. */
StalStringPool *stal_builder_get_strings (StalBuilder *self);
StalStacks *stal_builder_get_stacks (StalBuilder *self);
StalBacktraces *stal_builder_get_backtraces (StalBuilder *self);

/* Names that Stalactite gives. @message is a literal in N_(), which views translate. */

/* Returns @message, which from now on is our own wherever the builder takes text. */
const char *stal_builder_mark_own (StalBuilder *self, const char *message);
/* The id of @name, which may be marked. It is for the builder only, and not for the pool. */
StalStringId stal_builder_add_name (StalBuilder *self, const char *name);
/* Marks @message and returns its id. */
StalStringId stal_builder_add_own_name (StalBuilder *self, const char *message);

/* The recording as a whole */

/* Says that naming the trace again would add lines and inlined frames. */
void stal_builder_defer_lines (StalBuilder *self);
void stal_builder_mark_lines_apportioned (StalBuilder *self);
void stal_builder_set_format (StalBuilder *self, const char *format);
void stal_builder_set_left_open (StalBuilder *self);
/* @text is any bytes. NULL or an empty one changes nothing. */
void stal_builder_set_fact (StalBuilder *self, StalFact fact, const char *text);
/* A file that adds no runs has the single run 1. */
void stal_builder_add_run (StalBuilder *self, guint32 number);
void stal_builder_set_run (StalBuilder *self, guint32 number, gboolean is_chosen);
/* Says that the recording covers @time. The trace runs from the earliest to the latest time that it
 * was told of, here or with an event, and the earliest becomes time zero. */
void stal_builder_cover_time (StalBuilder *self, gint64 time);
gboolean stal_builder_has_covered_time (const StalBuilder *self);
/* Takes @tables, which may be NULL. Once at most. */
void stal_builder_set_raw_tables (StalBuilder *self, StalRawTables *tables);

/* Code */

/* Binaries are the same if their paths are; if @path is empty, if their names are. */
StalLibraryId stal_builder_intern_binary (StalBuilder *self, StalStringId name, StalStringId path);
void stal_builder_set_library_category (StalBuilder *self, StalLibraryId library,
                                        StalCategory category);
/* Functions are the same if name and binary are. @flags count on the first call only. */
StalFunctionId stal_builder_intern_function (StalBuilder *self, StalStringId name,
                                             StalLibraryId binary, StalFunctionFlags flags);
/* The function with the name and binary of @function that starts at @start. The first start given
 * is that of @function itself. */
StalFunctionId stal_builder_intern_namesake (StalBuilder *self, StalFunctionId function,
                                             StalFunctionStart start);
/* STAL_NONE if no function in @binary has @name, as its own or as its mangled one. */
StalFunctionId stal_builder_find_function (const StalBuilder *self, StalStringId name,
                                           StalLibraryId binary);
/* Makes stal_builder_find_function() find @function by its @mangled name too. */
void stal_builder_add_mangled_name (StalBuilder *self, StalFunctionId function,
                                    StalStringId mangled);
/* Lets operations take the file's @spelling for @name. Nothing happens if the two are equal. */
void stal_builder_add_alias (StalBuilder *self, StalStringId spelling, StalStringId name);
/* For a function whose binary only some of its frames tell. It is still interned without one. */
void stal_builder_set_function_binary (StalBuilder *self, StalFunctionId function,
                                       StalLibraryId binary);
void stal_builder_set_function_short_name (StalBuilder *self, StalFunctionId function,
                                           StalStringId name);
/* Modules are the same if their names are. */
void stal_builder_set_function_module (StalBuilder *self, StalFunctionId function,
                                       StalStringId name);
/* The first path given for a function stays. */
void stal_builder_set_function_source (StalBuilder *self, StalFunctionId function,
                                       StalStringId path);
void stal_builder_set_function_category (StalBuilder *self, StalFunctionId function,
                                         StalCategory category);
void stal_builder_set_function_role (StalBuilder *self, StalFunctionId function, StalRole role,
                                     StalWaitKind waits_for);
/* STAL_NONE unless both are known. */
StalLineId stal_builder_intern_line (StalBuilder *self, StalStringId path, guint64 number);
/* STAL_NONE without a @binary. */
StalMappingId stal_builder_intern_mapping (StalBuilder *self, StalLibraryId binary,
                                           StalStringId build_id, guint64 bias);
StalLocationId stal_builder_intern_location (StalBuilder *self, StalLocation location);
/* @caller with one more frame. */
StalBacktrace stal_builder_add_call (StalBuilder *self, StalBacktrace caller,
                                     StalLocationId location);
/* The backtrace of @locations, given leaf first as most formats have it. */
StalBacktraceId stal_builder_intern_backtrace (StalBuilder *self, const StalLocationId *locations,
                                               gsize depth);
/* A backtrace of one frame, somewhere in @function. */
StalBacktraceId stal_builder_intern_lone_frame (StalBuilder *self, StalFunctionId function);

/* Processes and threads. Either number may be STAL_NO_NUMBER, and a later name replaces an earlier.
 */

StalProcessId stal_builder_intern_process (StalBuilder *self, gint64 pid);
void stal_builder_set_process_name (StalBuilder *self, StalProcessId process, StalStringId name);
StalThreadId stal_builder_intern_thread (StalBuilder *self, StalProcessId process, gint64 tid);
void stal_builder_set_thread_name (StalBuilder *self, StalThreadId thread, StalStringId name);

/* For a thread that is shown under a title, such as "Main Thread": the name its program gave it. */
void stal_builder_set_recorded_thread_name (StalBuilder *self, StalThreadId thread,
                                            StalStringId name);

/* Samples */

/* Measures are the same if their names are. Add one only when it gets a weight. */
StalMeasureId stal_builder_intern_measure (StalBuilder *self, const char *name, StalUnit unit,
                                           StalMeasureKind kind);
gboolean stal_builder_has_measure (StalBuilder *self, const char *name);
/* A measure of the kind CPU time or cycles starts with that meaning, and any other with none. */
void stal_builder_set_measure_meaning (StalBuilder *self, StalMeasureId measure,
                                       StalMeaning meaning, gint64 sample_weight);
/* Makes @measure the default, whatever the kinds of the others. */
void stal_builder_set_default_measure (StalBuilder *self, StalMeasureId measure);
/* Says that the file compares @after, which becomes the default, with @before, of the same unit. */
void stal_builder_set_differential (StalBuilder *self, StalMeasureId before, StalMeasureId after);
/* From now on, the weights of @measure are given in thousandths. Those added so far are multiplied.
 * FALSE, changing nothing, if they would not fit. */
gboolean stal_builder_allow_fractions (StalBuilder *self, StalMeasureId measure);
/* Says that each sample added is a record, which sums any number of samples or events. */
void stal_builder_mark_records (StalBuilder *self);
/* Makes the time of calls the default even if there are samples too. */
void stal_builder_prefer_slice_time (StalBuilder *self);
/* A thread state such as "Running". Past 255 different ones, the rest are STAL_STATE_UNKNOWN. */
guint8 stal_builder_intern_state (StalBuilder *self, StalStringId name);
void stal_builder_add_sample (StalBuilder *self, const StalSample *sample, StalMeasureId measure,
                              gint64 weight);
/* Gives the sample just added a weight in a further measure. */
void stal_builder_add_sample_weight (StalBuilder *self, const StalSample *sample,
                                     StalMeasureId measure, gint64 weight);

/* "preempted" or "off-cpu". An importer needs it only for waits that were sampled. */
StalMeasureId stal_builder_intern_wait_measure (StalBuilder *self, gboolean is_for_core,
                                                StalMeasureKind kind);
/* A measured wait, which does not count among the trace's samples. An empty one is left out. */
void stal_builder_add_wait (StalBuilder *self, const StalWait *wait);
/* A wake-up outside the time that the trace covers is left out. */
void stal_builder_add_wakeup (StalBuilder *self, const StalWakeup *wakeup);
/* Says that wake-ups were recorded, though there may be none, as where threads only sleep or join.
 */
void stal_builder_expect_wakeups (StalBuilder *self);
/* Says that the thread which @fork wakes was created by its waker. */
void stal_builder_add_fork (StalBuilder *self, const StalWakeup *fork);
void stal_builder_add_exit (StalBuilder *self, StalThreadId thread);
/* Says that the cores given are a runtime's own, and what to call one. @message is in N_(). */
void stal_builder_set_core_title (StalBuilder *self, const char *message);

/* Tracks. These ids hold only for the builder: the trace numbers its tracks in the order shown, and
 * leaves out those that got no events. */

StalTrackId stal_builder_get_process_track (StalBuilder *self, StalProcessId process);
StalTrackId stal_builder_get_thread_track (StalBuilder *self, StalThreadId id);
/* A group, events or counter track under @parent, which may be STAL_NONE. */
StalTrackId stal_builder_intern_track (StalBuilder *self, StalTrackId parent, StalTrackKind kind,
                                       StalStringId name);
/* The quieter second line of a track's header. */
void stal_builder_set_track_detail (StalBuilder *self, StalTrackId track, const char *detail);
/* Among siblings, lower ranks come first. The default is 0. */
void stal_builder_set_track_rank (StalBuilder *self, StalTrackId track, gint64 rank);
void stal_builder_collapse_track (StalBuilder *self, StalTrackId track);

/* Events. Any track takes any of them. A name is a function, with no binary if it is no code. */

/* A slice is a call on a thread's track, and an interval on any other. */
void stal_builder_add_slice (StalBuilder *self, StalTrackId track, const StalSlice *slice);
/* Says that calls on @track may cross by up to @slack and still be meant to nest. The part that
 * sticks out is cut off. */
void stal_builder_set_slack (StalBuilder *self, StalTrackId track, gint64 slack);
/* Opens a call of @opened, or with STAL_NONE closes the latest. They are paired as they were added
 * or in time order, whichever leaves fewer unpaired. */
void stal_builder_add_edge (StalBuilder *self, StalTrackId track, gint64 time,
                            StalFunctionId opened, StalArgumentsRef arguments);
/* Closes the latest call of @name, which may be STAL_NONE for any. */
void stal_builder_add_named_end (StalBuilder *self, StalTrackId track, gint64 time,
                                 StalFunctionId name, StalArgumentsRef arguments);
void stal_builder_add_instant (StalBuilder *self, StalTrackId track, gint64 time,
                               StalFunctionId name, StalArgumentsRef arguments);
void stal_builder_add_owned_instant (StalBuilder *self, StalTrackId track, StalSlice instant);
/* A stretch of the band that says what a thread was doing, named "Running", "Blocked" and so on. */
void stal_builder_add_state (StalBuilder *self, StalTrackId track, const StalSlice *state);
void stal_builder_add_counter_value (StalBuilder *self, StalTrackId track, gint64 time,
                                     double value);
/* The default is STAL_UNIT_COUNT. */
void stal_builder_set_counter_unit (StalBuilder *self, StalTrackId track, StalUnit unit);
void stal_builder_add_flow (StalBuilder *self, StalFlowEnd from, StalFlowEnd to);
/* Takes @source, which resolves every StalArgumentsRef of the trace. Once at most. */
void stal_builder_set_argument_source (StalBuilder *self, StalArgumentSource *source);

/* Tasks. A task with no span is left out, so task ids hold only for the builder. */

StalTaskId stal_builder_intern_task (StalBuilder *self, StalProcessId process, gint64 number);
/* For setting what the source says of it; a name must be from the trace's pool. Moves with the next
 * task. */
StalTask *stal_builder_edit_task (StalBuilder *self, StalTaskId task);
/* A name that is not empty replaces the one before. */
StalActorId stal_builder_intern_actor (StalBuilder *self, StalProcessId process, gint64 number,
                                       StalStringId name, gboolean is_pool);
/* @name is UTF-8. A linear search, so keep the result. */
guint32 stal_builder_intern_task_state (StalBuilder *self, const char *name, StalTaskPhase phase);
void stal_builder_add_task_span (StalBuilder *self, const StalTaskSpan *span);
/* Has the finish infer the parents that are not recorded. To record that a task has none, leave its
 * parent STAL_NONE and set its source to STAL_PARENT_RECORDED. */
void stal_builder_request_task_parents (StalBuilder *self);

/* Frames. A frame with no part is left out, so frame ids hold only for the builder. */

/* Ranks that put the top-level tracks of the pipeline first, and in its order. */
enum
{
  STAL_RANK_FRAME_TIME = -60,
  STAL_RANK_FRAME_CPU,
  STAL_RANK_FRAME_DRIVER,
  STAL_RANK_FRAME_GPU,
  STAL_RANK_FRAME_DISPLAY,
};

StalFrameId stal_builder_intern_frame (StalBuilder *self, StalProcessId process, gint64 surface,
                                       gint64 number);
/* For setting an outcome that the source recorded. Moves with the next frame. */
StalFrame *stal_builder_edit_frame (StalBuilder *self, StalFrameId frame);
/* The earliest time given for a frame stays. @display may be STAL_NONE. */
void stal_builder_show_frame (StalBuilder *self, StalFrameId id, StalDisplayId display,
                              gint64 time);
/* @name is UTF-8. A linear search. STAL_NONE, with a warning, past STAL_MAX_STAGES. */
StalStageId stal_builder_intern_stage (StalBuilder *self, const char *name, StalStageKind kind);
/* Adds @slice as stal_builder_add_slice() does. @part's own `slice` is not read. */
void stal_builder_add_frame_part (StalBuilder *self, StalTrackId track, const StalSlice *slice,
                                  StalFramePart part);

typedef struct
{
  const char *name;
  StalThreadId thread;
  StalRange range;
} StalFoundCall;

typedef void (*StalFoundCallFunc) (const StalFoundCall *call, gpointer data);

/* Reports the finished calls added so far whose names start with @prefix, to tie them to frames. */
void stal_builder_find_calls (const StalBuilder *self, const char *prefix, StalFoundCallFunc func,
                              gpointer data);
/* Names the function that the call with @arguments ran. @name is UTF-8. */
void stal_builder_add_callee (StalBuilder *self, StalArgumentsRef arguments, const char *name);
/* The display that has the name of @track, an events track which holds its surfaces. */
StalDisplayId stal_builder_intern_display (StalBuilder *self, StalTrackId track);
void stal_builder_add_vsync (StalBuilder *self, StalDisplayId id, gint64 time);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StalBuilder, stal_builder_free)
