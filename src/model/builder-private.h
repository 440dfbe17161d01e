/* The builder's state, shared by the files that each build one part of the trace. */
#pragma once

#include "model/builder.h"
#include "model/code/stacks.h"
#include "model/slices/slices.h"

/* A depth that is not known: time decides what lies inside what. */
#define STAL_DEPTH_UNKNOWN STAL_NONE

/* Slices as they arrived. */
typedef struct
{
  StalLane columns;       /* unsorted, and `stack` holds functions */
  StalIds depth;          /* optional */
  gboolean nests_by_time; /* so depths only order slices of the same span */
  gint64 slack;           /* see stal_builder_set_slack() */
} StalLooseSlices;

/* Turns one track's slices, in any order, into lanes. */
typedef struct StalNester StalNester;

/* Sorts @loose, which it goes on using. */
StalNester *stal_nester_new (StalLooseSlices *loose, GCancellable *cancellable);
/* Gives each slice its lane and its stack. Returns how many calls overlapped others without
 * nesting. */
gsize stal_nester_place (StalNester *self, StalStacks *stacks);
/* Empties the slices into new lanes at the end of @lanes, a column at a time to spare memory. Frees
 * @self. */
void stal_nester_finish (StalNester *self, StalLanes *lanes);

typedef struct
{
  StalTrack track; /* its parent is a draft */
  gint64 rank;
  gsize n_events;                              /* with its descendants' */
  gsize n_vsyncs;                              /* of the display that it shows */
  StalTrackId id;                              /* in the finished trace, or STAL_NONE */
  StalLooseSlices slices[STAL_LANE_CALLS + 1]; /* by role; intervals go with calls */
  StalLane edges;                              /* times, functions and arguments */
} StalTrackDraft;

typedef struct StalRateTrack StalRateTrack;

typedef STAL_ARRAY (StalIntMap) StalIntMaps;

struct StalBuilder
{
  StalTrace *trace;
  StalDiagnostics *diagnostics;
  StalDiagnostics *remarks;
  StalRange covered; /* start > end until the first time is seen */
  gboolean timeless;
  gboolean prefers_slice_time;
  StalLibraryId first_new_library; /* when naming a trace again */

  StalIntMap binaries_by_path;
  StalIntMap functions_by_name;
  StalIntMap functions_by_start;
  StalIntMap next_namesakes; /* a ring for each name, of the functions whose start is known */
  StalIntMap lines_by_place;
  StalIntMap mappings_by_hash;
  StalIntMap locations_by_hash;

  StalIntMap processes_by_pid;
  StalIntMaps threads_by_tid; /* these three for each process */
  StalIntMaps tasks_by_number;
  StalIntMaps actors_by_number;
  gint64 task_time; /* the sum of all spans */
  gboolean infers_task_parents;
  gboolean expects_wakeups;
  STAL_ARRAY (StalWakeup) forks;
  StalIds exits;

  StalIntMap frame_surfaces;
  guint32 n_frame_surfaces;
  StalIntMap frame_series;      /* by process and surface */
  StalIntMaps frames_by_number; /* for each series */
  StalIntMap displays_by_track;

  StalIntMap measures_by_name;
  StalNumbers measure_magnitudes; /* the sum of absolute weights, for each measure */
  StalIntMap samples_by_owner;
  StalIntMap states_by_name;

  STAL_ARRAY (StalTrackDraft) drafts;
  StalIntMap tracks_by_name[STAL_N_TRACK_KINDS];
  STAL_ARRAY (StalFlowEnd) flow_ends; /* in pairs */
  STAL_ARRAY (StalRateTrack) rate_tracks;
};

/* An optional column starts to exist with its first known value. */
#define stal_push_optional(column, row, value, unknown)                                            \
  G_STMT_START                                                                                     \
  {                                                                                                \
    if ((value) != (unknown) || (column)->len > 0)                                                 \
      {                                                                                            \
        while ((column)->len < (row))                                                              \
          stal_array_push (column, unknown);                                                       \
        stal_array_push (column, value);                                                           \
      }                                                                                            \
  }                                                                                                \
  G_STMT_END

/* Set in the id of one of the trace's own names; the rest is its position among them. */
#define STAL_OWN_NAME (1u << 31)

static inline const char *
stal_builder_text (const StalBuilder *self, StalStringId id)
{
  return id & STAL_OWN_NAME ? self->trace->own_names.data[id & ~STAL_OWN_NAME]
                            : stal_string_pool_get (self->trace->strings, id);
}

/* The same for equal words, whoever gave them. */
static inline StalStringId
stal_builder_get_key (StalBuilder *self, StalStringId id)
{
  return id & STAL_OWN_NAME
             ? stal_string_pool_add (self->trace->strings, stal_builder_text (self, id), -1)
             : id;
}

/* A copy of @text that lives as long as the trace. */
const char *stal_builder_keep (StalBuilder *self, const char *text);

StalTrackId stal_builder_add_draft (StalBuilder *self, StalTrack track);

/* Covers @time, or counts a warning and returns FALSE if it is out of range. */
gboolean stal_builder_accept_time (StalBuilder *self, gint64 time);

void stal_builder_finish_samples (StalBuilder *self, GCancellable *cancellable);
/* After the tracks are finished. */
void stal_builder_finish_waits (StalBuilder *self);
void stal_builder_finish_tracks (StalBuilder *self, GCancellable *cancellable);
/* Stands for an end that the recording never saw, until the trace's own end is known. */
#define STAL_OPEN_END G_MAXINT64
/* Set in the function of an edge that closes a call, as it is in STAL_NONE. */
#define STAL_EDGE_CLOSES (1u << 31)

/* @drafts lists the draft of each track, by track. */
void stal_builder_finish_lanes (StalBuilder *self, const StalIds *drafts,
                                GCancellable *cancellable);
void stal_builder_finish_counter (StalBuilder *self, StalCounter *counter,
                                  GCancellable *cancellable);
void stal_builder_finish_flows (StalBuilder *self, GCancellable *cancellable);
/* The tracks are added before the others are finished, and filled afterwards. */
void stal_builder_add_rate_tracks (StalBuilder *self);
void stal_builder_finish_rates (StalBuilder *self, GCancellable *cancellable);
void stal_builder_add_slice_measures (StalBuilder *self);
void stal_builder_choose_default_measure (StalBuilder *self);
void stal_track_draft_clear (StalTrackDraft *self);
gsize stal_track_draft_count_events (const StalTrackDraft *self);
/* By start, then by end. */
int stal_task_span_compare (gconstpointer a, gconstpointer b, gpointer data);
/* A StalWaitKind for each stack: what a task that stops there waits for. Free with g_free(). */
guint8 *stal_dup_wait_kinds (const StalTrace *trace);
/* After the samples are finished, and before the tasks are. */
void stal_builder_add_thread_tasks (StalBuilder *self);
void stal_builder_add_core_tracks (StalBuilder *self);
void stal_builder_finish_tasks (StalBuilder *self);
/* Gives the waits of finished tasks their kinds, and finds the leaks and the main task. */
void stal_builder_explain_waits (StalBuilder *self);
void stal_builder_add_path_measure (StalBuilder *self);
StalFunctionId stal_builder_intern_missing_frame (StalBuilder *self);
/* After the tasks are finished, and before the tracks are. */
void stal_builder_add_task_tracks (StalBuilder *self);
void stal_builder_name_namesakes (StalBuilder *self);
/* Sets the `inlining` of every function from its locations. */
void stal_builder_note_inlining (StalBuilder *self);
/* For the libraries from @first on. */
void stal_builder_add_bars (StalBuilder *self, StalLibraryId first);
void stal_builder_add_placeholders (StalBuilder *self);
/* FALSE if @slice was refused. */
gboolean stal_builder_add_part_slice (StalBuilder *self, StalTrackId track, const StalSlice *slice,
                                      guint32 part);
/* Works out what a source leaves unsaid about its frames, which must be in order with their parts.
 */
void stal_time_frames (StalTrace *trace, GCancellable *cancellable);
/* After the tracks are finished. */
void stal_builder_finish_frames (StalBuilder *self, GCancellable *cancellable);
/* The tracks are added before the others are finished, and filled once the frames are. */
void stal_builder_add_frame_tracks (StalBuilder *self);
void stal_builder_finish_frame_tracks (StalBuilder *self, GCancellable *cancellable);
