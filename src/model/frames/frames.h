/* Frames on their way from the CPU to a display, whatever drew them. */
#pragma once

#include "base/int-map.h"
#include "model/slices/slices.h"
#include "model/tracks/counters.h"

/* In pipeline order. */
typedef enum
{
  STAL_STAGE_CPU,
  STAL_STAGE_DRIVER,
  STAL_STAGE_GPU,
  STAL_STAGE_WAIT,    /* time in which the frame is not worked on, such as for a free drawable */
  STAL_STAGE_DISPLAY, /* time on screen */
  STAL_N_STAGE_KINDS,
} StalStageKind;

#define STAL_MAX_STAGES 64

typedef struct
{
  const char *name; /* as the source has it; never translated */
  StalStageKind kind;
} StalStage;

/* One slice of the pipeline. Ids that are not known are STAL_NONE. */
typedef struct
{
  StalSliceRef slice;
  StalFrameId frame;
  StalProcessId process;
  StalStageId stage;   /* STAL_NONE for a detail of another part, which would count twice */
  gboolean has_thread; /* else its thread is that of its track, if any */
  StalThreadId thread; /* that did the work */
} StalFramePart;

typedef enum
{
  STAL_FRAME_UNSEEN,  /* nothing says whether it reached a display */
  STAL_FRAME_IDLE,    /* the source says that there was nothing to draw */
  STAL_FRAME_ON_TIME, /* also the first after a rest */
  STAL_FRAME_LATE,    /* a miss: the frame before it stayed on screen while it was being made */
  STAL_FRAME_DROPPED, /* a miss: the source says that it was never shown and that this was visible
                       */
  STAL_FRAME_SKIPPED, /* never shown, which the source says did no harm */
  STAL_FRAME_SHOWN,   /* it reached a display, but its work or the display's rate is not known */
} StalFrameOutcome;

/* Why the source says that a frame missed. */
typedef enum
{
  STAL_MISS_UNSAID,
  STAL_MISS_APP,
  STAL_MISS_QUEUED, /* behind earlier frames, which Android calls buffer stuffing */
  STAL_MISS_COMPOSITOR_CPU,
  STAL_MISS_COMPOSITOR_GPU,
  STAL_MISS_COMPOSITOR_SCHEDULE,
  STAL_MISS_DISPLAY,
  STAL_MISS_PREDICTION,
  STAL_MISS_REPLACED,
  STAL_MISS_UNKNOWN, /* the source says that it cannot tell */
} StalMissReason;

#define STAL_NOT_DISPLAYED G_MININT64

typedef struct
{
  StalProcessId process;
  gint64 number;
  gint64 surface;        /* tells apart the frames of a process that counts for several; else 0 */
  StalDisplayId display; /* or STAL_NONE */
  gint64 displayed;      /* when it first reached the display, or STAL_NOT_DISPLAYED */
  gint64 on_screen_ns;   /* 0 if not known */
  gint64 latency_ns;     /* as recorded, or else from the start of its work; 0 if not known */
  /* An importer sets this where the source judges its frames; the builder judges the rest. */
  StalFrameOutcome outcome;
  gboolean outcome_is_recorded;
  gboolean may_be_late; /* the source says that it was shown, but not whether in time */
  gboolean is_of_host;  /* it is the browser's or the like, around the program that was profiled */
  StalMissReason reason;
  /* From the start of its work: when the app had to hand it over, and when it did. Or 0. */
  gint64 deadline_ns;
  gint64 ready_ns;

  /* From the builder. */
  StalRange work;  /* from the start of its first part to the end of its last before the display */
  gint64 frame_ns; /* since its process's previous frame got as far; 0 after a rest */
  StalFrameId previous; /* of the same process and surface, or STAL_NONE */
  guint32 stream;       /* the same for all frames of a process and surface */
  gboolean repeated;    /* it stayed for further vsyncs because the next one missed */
  guint32 first_part;   /* its parts are consecutive, by start */
  guint32 end_part;
  guint32 ordinal; /* its place among its process's frames */
} StalFrame;

typedef struct
{
  const char *name;
  StalTrackId track;
  StalNumbers vsyncs; /* the recorded ones, ascending and distinct */
  gint64 period_ns;   /* the median gap; 0 if not known */
  gboolean
      estimated; /* the period comes from the times of its surfaces, as no vsync was recorded */
  gboolean is_variable; /* its rate changed while it was recorded */
  gint64 phase_ns;      /* the time of one vsync, from which to draw estimated ones */
} StalDisplay;

typedef struct
{
  STAL_ARRAY (StalFrame) frames;    /* by the start of their work */
  STAL_ARRAY (StalFramePart) parts; /* frame by frame, and then those of no frame by start */
  STAL_ARRAY (StalStage) stages;    /* in the order they were first seen */
  STAL_ARRAY (StalDisplay) displays;
  guint32 n_streams;
  StalDisplayId main_display; /* the one with a period that showed most frames, or STAL_NONE */
  /* The functions that calls ran, where a call's name only says that it ran one. */
  STAL_ARRAY (const char *) callees;
  StalIntMap callees_by_arguments;
} StalPipeline;

static inline gboolean
stal_frame_is_missed (const StalFrame *self)
{
  return self->outcome == STAL_FRAME_LATE || self->outcome == STAL_FRAME_DROPPED;
}

static inline gboolean
stal_pipeline_is_empty (const StalPipeline *self)
{
  return self->parts.len == 0 && self->displays.len == 0;
}

/* What the call with @arguments ran, or NULL. */
static inline const char *
stal_pipeline_get_callee (const StalPipeline *self, StalArgumentsRef arguments)
{
  guint32 id = stal_int_map_get (&self->callees_by_arguments, (guint64) arguments);

  return id == STAL_NONE ? NULL : self->callees.data[id];
}

void stal_pipeline_clear (StalPipeline *self);
/* The display whose period applies to @frame, which may be NULL: its own, or else the main one.
 * NULL if there is none. */
const StalDisplay *stal_pipeline_find_display (const StalPipeline *self, const StalFrame *frame);

/* The frames that a frame-time track or a display's track shows, searchable by time. */

typedef struct
{
  StalNumbers time; /* ascending */
  StalIds frame;
} StalFrameSeries;

typedef struct
{
  StalFrameSeries missed;
  StalFrameSeries repeated;
  /* Only of a frame-time track. */
  StalFrameSeries bars; /* the frames that have a frame time, at its end */
  StalCounter heights;  /* their frame times, as values with no times */
  gint64 tall_ns;       /* a frame time that few exceed */
} StalFrameIndex;

void stal_frame_index_free (StalFrameIndex *self);
