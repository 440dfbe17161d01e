/* One run of a recording: the model that every view reads.
 *
 * A trace comes from a StalBuilder and never changes afterwards, so any thread may read it without
 * a lock. Times are nanoseconds from its start. Strings are valid UTF-8 and live as long as it.
 * Names are the same in every language; see stal_trace_translate(). */
#pragma once

#include "base/string-pool.h"
#include "model/code/locations.h"
#include "model/code/symbols.h"
#include "model/diagnostics.h"
#include "model/frames/frames.h"
#include "model/raw-tables.h"
#include "model/samples/samples.h"
#include "model/slices/slices.h"
#include "model/tasks/tasks.h"
#include "model/tracks/tracks.h"

/* What a file says about how it was recorded. The list is closed so that nothing private, such as
 * the environment or the machine's name, can get into it. They are in the order shown. */
typedef enum
{
  STAL_FACT_TEMPLATE,
  STAL_FACT_PROFILE_KIND,
  STAL_FACT_TARGET,
  STAL_FACT_COMMAND,
  STAL_FACT_EVENTS,
  STAL_FACT_DEVICE,
  STAL_FACT_PROCESSOR,
  STAL_FACT_SYSTEM,
  STAL_FACT_INSTRUMENTS_VERSION,
  STAL_FACT_START_DATE,
  STAL_FACT_END_REASON,
  STAL_N_FACTS,
} StalFact;

/* The fact's key in output for scripts. */
const char *stal_fact_get_key (StalFact fact);
/* The fact's translated title. */
const char *stal_fact_get_title (StalFact fact);

typedef STAL_ARRAY (const char *) StalTexts;

typedef struct StalTrace
{
  const char *format;      /* the importer's name */
  StalIds runs;            /* the numbers of all runs in the file, ascending */
  guint32 run;             /* which of them this is */
  gboolean has_chosen_run; /* it was asked for, and is not the newest with data */
  StalTexts warnings;
  StalIds remedies;                /* a StalRemedy for each warning */
  const char *loss;                /* the first warning that says data was lost; or NULL */
  gboolean is_left_open;           /* it lacks an ending that its format lets it leave out */
  StalTexts remarks;               /* how to read a trace that has nothing wrong with it */
  const char *facts[STAL_N_FACTS]; /* each one short line, or NULL if the file does not say */

  gboolean has_deferred_lines; /* its binaries have lines and inlined frames that were not read */
  gboolean has_apportioned_lines; /* the file counts samples by line, but does not say which */
  gboolean has_time;
  gint64 duration_ns;
  gint64 origin_ns; /* time zero on the file's own clock */

  STAL_ARRAY (StalLibrary) libraries;
  STAL_ARRAY (StalFunction) functions;
  STAL_ARRAY (StalSourceLine) lines;
  STAL_ARRAY (StalAlias) aliases;
  STAL_ARRAY (StalMapping) mappings;
  STAL_ARRAY (StalLocation) locations;
  StalStacks stacks;
  StalBacktraces backtraces;
  StalFunctionId charged_frame;   /* where a stack goes that an operation left empty */
  StalFunctionId system_frame;    /* where a stack goes that had only system frames */
  StalFunctionId no_thread_row;   /* in a call tree by thread, for the waits of tasks */
  StalFunctionId first_state_row; /* one follows for each of state_names */

  STAL_ARRAY (StalProcess) processes;
  STAL_ARRAY (StalThread) threads;
  STAL_ARRAY (StalTrack) tracks;
  STAL_ARRAY (StalWakeup) wakeups; /* by thread, then by time */
  const char *core_title;          /* what a StalCore is, if it is no hardware; else NULL */

  STAL_ARRAY (StalMeasure) measures;
  StalMeasureId default_measure; /* STAL_NONE if there is no measure */
  /* In a file that is itself a comparison, the default measure's baseline; else STAL_NONE. */
  StalMeasureId baseline_measure;
  StalSampleSeries samples;
  gsize n_samples;      /* a sample with weights in several measures counts once */
  gboolean has_records; /* each "sample" is a sum, so their number is not that of samples taken */
  StalTexts state_names;
  gint64 running_ns; /* how long the threads were on a CPU, by their recorded states; else 0 */

  StalLanes lanes;
  gsize n_slices; /* calls and intervals */
  STAL_ARRAY (StalFlow) flows;
  StalArgumentSource *arguments; /* or NULL */
  StalRawTables *raw_tables;     /* NULL unless one has rows */

  STAL_ARRAY (StalTask) tasks;
  STAL_ARRAY (StalTaskSpan) task_spans;
  STAL_ARRAY (StalTaskState) task_states;
  STAL_ARRAY (StalActor) actors;
  gboolean tasks_are_threads;
  guint32 wait_kinds; /* a bit for each StalWaitKind that some wait of a task has */
  /* The task whose critical path is that of the whole run; STAL_NONE if no wait has a cause. */
  StalTaskId main_task;

  StalPipeline pipeline;

  StalStringPool *strings;
  /* The names that Stalactite gave, in English. They are known by their addresses, so the same
   * words in a file are not among them. */
  StalTexts own_names;
  /* In a trace that was named again, the one that owns all but its code and its samples' stacks. */
  const struct StalTrace *original;
} StalTrace;

const StalTrace *stal_trace_ref (const StalTrace *self);
void stal_trace_unref (const StalTrace *self);

/* @name, which is a string of the trace, as it is shown: translated if Stalactite gave it. */
const char *stal_trace_translate (const StalTrace *self, const char *name);
/* The second line of a track's header, as it is shown. It may be empty. */
char *stal_trace_dup_track_detail (const StalTrace *self, StalTrackId id);

/* STAL_NONE if no measure has that name. */
StalMeasureId stal_trace_find_measure (const StalTrace *self, const char *name);

static inline const StalFunction *
stal_trace_get_function (const StalTrace *self, StalFunctionId id)
{
  return &self->functions.data[id];
}

static inline StalStackId
stal_trace_get_stack (const StalTrace *self, StalBacktraceId backtrace)
{
  return self->backtraces.entries.data[backtrace].stack;
}

/* The backtrace of a sample. Where the source gave no locations, they are all unknown. */
static inline StalBacktrace
stal_trace_get_sample_backtrace (const StalTrace *self, const StalSamples *samples, gsize index)
{
  return samples->backtrace.len > 0 && samples->backtrace.data[index] != STAL_BACKTRACE_EMPTY
             ? self->backtraces.entries.data[samples->backtrace.data[index]]
             : (StalBacktrace){ samples->stack.data[index] };
}

/* The location of a sample's innermost frame. */
static inline const StalLocation *
stal_trace_get_sample_location (const StalTrace *self, const StalSamples *samples, gsize index)
{
  return &self->locations.data[stal_trace_get_sample_backtrace (self, samples, index).location];
}

/* The last wake-up of @thread in @range, its end included, or NULL. */
const StalWakeup *stal_trace_find_wakeup (const StalTrace *self, StalThreadId thread,
                                          StalRange range);

gboolean stal_trace_has_inlined_frames (const StalTrace *self);
/* The locations of @backtrace, the outermost first. */
StalIds stal_trace_dup_locations (const StalTrace *self, StalBacktraceId backtrace);

static inline StalFunctionId
stal_trace_get_slice_function (const StalTrace *self, StalSliceRef slice)
{
  return self->stacks.nodes.data[self->lanes.data[slice.lane].stack.data[slice.index]].function;
}

static inline StalRange
stal_trace_get_slice_range (const StalTrace *self, StalSliceRef slice)
{
  return (StalRange){ self->lanes.data[slice.lane].start.data[slice.index],
                      self->lanes.data[slice.lane].end.data[slice.index] };
}

static inline gboolean
stal_trace_is_slice_unfinished (const StalTrace *self, StalSliceRef slice)
{
  const StalBytes *unfinished = &self->lanes.data[slice.lane].unfinished;

  return unfinished->len > 0 && unfinished->data[slice.index];
}

/* The name of @slice as it is shown. */
static inline const char *
stal_trace_get_slice_title (const StalTrace *self, StalSliceRef slice)
{
  return stal_trace_translate (
      self, self->functions.data[stal_trace_get_slice_function (self, slice)].name);
}

/* The part of a frame's pipeline that @slice is, or NULL. */
static inline const StalFramePart *
stal_trace_get_slice_part (const StalTrace *self, StalSliceRef slice)
{
  const StalIds *parts = &self->lanes.data[slice.lane].part;

  return parts->len > 0 && parts->data[slice.index] != STAL_NONE
             ? &self->pipeline.parts.data[parts->data[slice.index]]
             : NULL;
}

/* The name of the binary that holds @function, or "". */
const char *stal_trace_get_binary_name (const StalTrace *self, StalFunctionId function);
/* The binary as people read it, which tells two of one name apart; empty if there is none. */
const char *stal_trace_get_binary_label (const StalTrace *self, StalFunctionId function);

/* A translated word or two for a StalInlining; NULL for a function that is never inlined. */
const char *stal_inlining_get_title (StalInlining inlining);

/* Whether @name is a shorter form of the function's: as rows show it, or without its place. */
gboolean stal_function_has_short_form (const StalFunction *self, const char *name);

/* The innermost frame of @backtrace that is the user's own code; empty if there is none. */
StalBacktrace stal_trace_find_own_frame (const StalTrace *self, StalBacktrace backtrace);

static inline gboolean
stal_trace_has_wakers (const StalTrace *self)
{
  return self->main_task != STAL_NONE;
}

/* From the start of the main task, or of its oldest ancestor, to its end. Needs wakers. */
StalRange stal_trace_get_whole_run (const StalTrace *self);

static inline StalTaskPhase
stal_trace_get_phase (const StalTrace *self, const StalTaskSpan *span)
{
  return self->task_states.data[span->state].phase;
}

/* Whether the trace knows of any wait what it is for. */
static inline gboolean
stal_trace_splits_waits (const StalTrace *self)
{
  return self->wait_kinds > 1u << STAL_WAIT_UNKNOWN;
}

/* The state of @span as views show it: a wait goes by what it waits for, if that is known. */
static inline const StalTaskState *
stal_trace_get_shown_state (const StalTrace *self, const StalTaskSpan *span)
{
  return stal_trace_splits_waits (self) && stal_trace_get_phase (self, span) == STAL_PHASE_WAITING
             ? &stal_wait_states[span->waits_for]
             : &self->task_states.data[span->state];
}

/* The task that an interval or an instant belongs to, or STAL_NONE. */
static inline StalTaskId
stal_trace_get_slice_task (const StalTrace *self, StalSliceRef slice)
{
  const StalLane *lane = &self->lanes.data[slice.lane];
  StalThreadId thread = self->tracks.data[lane->track].thread;

  if (thread != STAL_NONE)
    return self->threads.data[thread].task;
  return lane->task.len > 0 ? lane->task.data[slice.index] : STAL_NONE;
}

/* The task's own name, or else its function's. */
const char *stal_trace_get_task_name (const StalTrace *self, StalTaskId id);
/* "name (id)". */
char *stal_trace_dup_task_label (const StalTrace *self, StalTaskId id);
/* The task's first span that ends after @time, or its `end_span`. */
guint32 stal_trace_search_task_spans (const StalTrace *self, StalTaskId id, gint64 time);

/* The task's span at @time, or else the next, or else its last. */
static inline guint32
stal_trace_find_task_span (const StalTrace *self, StalTaskId id, gint64 time)
{
  guint32 span = stal_trace_search_task_spans (self, id, time);

  return MIN (span, self->tasks.data[id].end_span - 1);
}

/* For g_autoptr(): the only way to hold a trace is as a constant. */
typedef const StalTrace StalTraceRef;
G_DEFINE_AUTOPTR_CLEANUP_FUNC (StalTraceRef, stal_trace_unref)
