/* Joins the rows of a Metal System Trace to their command buffers and frames. */
#pragma once

#include "base/array.h"
#include "base/int-map.h"
#include "import/instruments/tables/rows.h"

/* Zero the struct to make it empty. */
typedef struct
{
  StalNumbers keys;
  StalNumbers times;
  StalIds values;
} StalMetalLog;

void stal_metal_log_add (StalMetalLog *self, gint64 key, gint64 time, guint32 value);
/* Sorts the log, which must happen between adding and finding. */
void stal_metal_log_sort (StalMetalLog *self);
/* The value of @key's last entry at or before @time, or STAL_NONE. */
guint32 stal_metal_log_find_latest (const StalMetalLog *self, gint64 key, gint64 time);
/* The value of @key's first entry at or after @time, or STAL_NONE. */
guint32 stal_metal_log_find_next (const StalMetalLog *self, gint64 key, gint64 time);
/* The value of @key's entry at @time, or STAL_NONE unless there is exactly one. */
guint32 stal_metal_log_find_only (const StalMetalLog *self, gint64 key, gint64 time);
void stal_metal_log_clear (StalMetalLog *self);

/* A number or time that a row does not give. */
#define STAL_METAL_UNKNOWN (-1)

/* What all the tables together say of a command buffer. */
typedef struct
{
  StalProcessId process;
  StalFrameId frame;
  gint64 committed;
  gint64 encoded;  /* the end of its last encoder */
  gint64 executed; /* the end of its last work on the GPU */
} StalMetalBuffer;

typedef struct
{
  StalTrackId track;
  StalSlice slice;
  StalFramePart part;
} StalMetalStray;

typedef struct
{
  StalInstruments *recording;
  StalBuilder *builder;
  StalValues *values;
  GString *text; /* scratch */
  StalBytes frame_has_part;
  STAL_ARRAY (StalMetalStray) strays; /* stages of no frame, not yet added */

  STAL_ARRAY (StalMetalBuffer) buffers;
  StalIntMap buffers_by_id;
  StalMetalLog commits;     /* buffers by process */
  StalIntMap encoder_names; /* functions by encoder id */
  StalMetalLog presents;    /* frames by the drawable that they asked to have shown */
  StalMetalLog
      swaps; /* frames by swap id, with their process for a time, and again with STAL_NONE */
} StalMetal;

/* The first step, which the others need. FALSE if stopped. */
gboolean stal_metal_read_buffers (StalMetal *self, GError **error);

/* Command buffers */

/* A position in `buffers`, or STAL_NONE. */
guint32 stal_metal_find_buffer (const StalMetal *self, gint64 id);
/* STAL_NONE if @buffer is, or if it is known to belong to another process than @process. */
StalFrameId stal_metal_get_buffer_frame (const StalMetal *self, guint32 buffer,
                                         StalProcessId process);
/* The row's process and its frame: the one it numbers, or else that of its command buffer. */
StalFramePart stal_metal_get_part (StalMetal *self, const StalRow *row, StalStageId stage);

/* Cells */

gint64 stal_metal_get_number (const StalRow *row, const char *mnemonic);
/* STAL_NONE if the row names none. */
StalProcessId stal_metal_get_process (const StalRow *row);
/* The number that follows the @word at the start of @pieces, which are two or more of a label. */
gint64 stal_metal_get_number_after (StalMetal *self, const StalValueId *pieces, const char *word);
/* The name of the Metal object in the label @mnemonic, or else @fallback. */
StalFunctionId stal_metal_get_name (StalMetal *self, const StalRow *row, const char *mnemonic,
                                    const char *fallback);

/* Output */

StalFunctionId stal_metal_intern_name (StalMetal *self, const char *name);
StalTrackId stal_metal_intern_top_track (StalMetal *self, StalTrackKind kind, const char *name,
                                         gint64 rank);
void stal_metal_add_part (StalMetal *self, StalTrackId track, const StalSlice *slice,
                          StalFramePart part);
