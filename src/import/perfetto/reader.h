/* What the readers of Perfetto's kinds of packet share: clocks, processes and threads. */
#pragma once

#include "base/int-map.h"
#include "import/importer.h"
#include "io/varint.h"

#define STAL_PERFETTO_CLOCK_BOOT 6
#define STAL_PERFETTO_N_GLOBAL_CLOCKS 64

/* Runs the next statement for each field of @message, a StalByteReader that it uses up. */
#define STAL_PROTOBUF_FOREACH(field, message)                                                      \
  for (StalProtobufField field; stal_protobuf_next_field (message, &(field));)

typedef struct
{
  gint64 value;
  gint64 offset; /* to the trace's clock */
} StalPerfettoSnapshot;

/* A clock that one sequence defines. */
typedef struct
{
  guint64 value; /* the latest, if it is incremental */
  guint64 unit;
  gint64 offset;
  gboolean is_incremental;
} StalPerfettoClock;

/* The packets of one writer. */
typedef struct
{
  guint32 generation; /* the scope of interned ids, which is new whenever its state is cleared */
  guint64 default_clock;
  guint64 default_track;
  guint64 microseconds; /* the latest time of the events that carry their own */
  gboolean has_packets;
  gboolean is_broken; /* packets were lost, and its state was not cleared since */
} StalPerfettoSequence;

typedef struct
{
  gsize offset;
  guint32 length;
  guint32 resolved; /* its id in the model, or STAL_NONE */
} StalPerfettoInterned;

typedef struct
{
  StalImport *import;

  /* Of the current packet. */
  guint64 offset; /* in the file */
  guint32 sequence_id;
  StalPerfettoSequence *sequence;
  gboolean has_time;
  gint64 time; /* in the trace's clock */

  StalStringId kernel_release; /* or empty */
  StalIntMap pids;             /* by tid */
  StalIntMap thread_names;     /* by tid */
  StalIntMap process_names;    /* by pid */

  STAL_ARRAY (StalPerfettoInterned) interned;
  StalBytes interned_bytes;
  StalIntMap interned_by_key;

  guint64 trace_clock; /* 0 until it is needed */
  STAL_ARRAY (StalPerfettoSnapshot) snapshots[STAL_PERFETTO_N_GLOBAL_CLOCKS];
  STAL_ARRAY (StalPerfettoClock) clocks;
  StalIntMap clocks_by_id; /* by sequence and id */

  /* The state of each kind's reader, which is NULL until its first packet. */
  struct StalPerfettoFtrace *ftrace;

  struct StalPerfettoTrackEvents *track_events;

  struct StalPerfettoAndroidFrames *android_frames;
} StalPerfettoReader;

void stal_perfetto_reader_clear (StalPerfettoReader *self);

/* The last field @number of @message; zeroed if there is none. */
StalProtobufField stal_perfetto_find (StalByteReader message, guint64 number);
StalStringId stal_perfetto_intern (StalPerfettoReader *self, StalByteReader text);
/* Counts the current packet as damaged if @message failed. Returns whether it did not. */
gboolean stal_perfetto_check (StalPerfettoReader *self, const StalByteReader *message);

void stal_perfetto_read_snapshot (StalPerfettoReader *self, StalByteReader snapshot);
/* From @clock to the trace's. FALSE, with a warning, for an unknown clock or no usable time. */
gboolean stal_perfetto_convert_time (StalPerfettoReader *self, guint64 clock, guint64 stamp,
                                     gint64 *time);

void stal_perfetto_read_process_tree (StalPerfettoReader *self, StalByteReader tree);
void stal_perfetto_set_pid (StalPerfettoReader *self, gint64 tid, gint64 pid);
/* STAL_NO_NUMBER if no packet so far has told. A later one may, so ask when the file has ended. */
gint64 stal_perfetto_find_pid (const StalPerfettoReader *self, gint64 tid);
/* A thread whose process is not known is taken for a process of its own. */
StalThreadId stal_perfetto_get_thread (StalPerfettoReader *self, gint64 tid);
/* Gives the threads and processes that had events the names from the process tree. */
void stal_perfetto_name_owners (StalPerfettoReader *self);
