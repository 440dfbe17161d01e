/* Who ran, and the rows that the timeline gives them. */
#pragma once

#include "model/frames/frames.h"

/* The pid or tid of something that the trace does not number. */
#define STAL_NO_NUMBER G_MININT64

typedef struct
{
  gint64 pid;
  const char *name; /* may be empty */
  StalTrackId track;
} StalProcess;

typedef struct
{
  gint64 tid;
  const char *name;          /* may be empty */
  const char *recorded_name; /* what the program called it, if `name` is a title; else empty */
  StalProcessId process;
  StalTrackId track;  /* STAL_NONE if nothing was recorded on it */
  StalTaskId task;    /* that it is, where threads are tasks; else STAL_NONE */
  StalFunctionId row; /* what stands for it in a call tree, if it has a track */
} StalThread;

/* The moment at which a blocked thread could run again. */
typedef struct
{
  gint64 time;
  StalThreadId thread;
  StalThreadId waker;        /* STAL_NONE for an idle core or an interrupt */
  StalBacktraceId backtrace; /* the waker's; may be empty */
  StalCore core;             /* the waker's */
  gboolean is_interrupt;     /* if this is not set, the builder tells by the stack */
} StalWakeup;

typedef enum
{
  STAL_TRACK_PROCESS,
  STAL_TRACK_THREAD,
  STAL_TRACK_GROUP,
  STAL_TRACK_EVENTS, /* intervals and instants that are no thread's calls */
  STAL_TRACK_COUNTER,
  STAL_TRACK_TASK_COUNT, /* a counter worked out from the tasks */
  STAL_TRACK_ACTOR,      /* its counter is the length of the actor's queue */
  STAL_TRACK_FRAME_TIME, /* of its process */
  STAL_N_TRACK_KINDS,
} StalTrackKind;

/* Tracks form a tree, stored in the order shown: a track's descendants follow it directly. */
typedef struct
{
  StalTrackKind kind;
  const char *name;
  const char *detail; /* may be empty; see stal_trace_dup_track_detail() */
  StalTrackId parent;
  StalTrackId subtree_end; /* one past its last descendant */
  guint32 depth;
  StalProcessId process;
  StalThreadId thread;
  gboolean has_samples;
  StalLaneId first_lane; /* its lanes are consecutive, in the order of their roles */
  StalLaneId end_lane;
  StalCounter counter;
  StalActorId actor;          /* only of STAL_TRACK_ACTOR */
  const StalDisplay *display; /* whose surfaces it holds, or NULL */
  gboolean starts_collapsed;
  gboolean in_pipeline; /* it or a descendant shows frames or a display, so vsync lines cross it */
  StalFrameIndex *frames; /* of a frame-time track, or a display with misses; else NULL */
} StalTrack;
