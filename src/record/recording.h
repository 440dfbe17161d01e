/* One run of a recipe. One thread runs it, and any other may watch and stop it. */
#pragma once

#include "record/recipe.h"

typedef enum
{
  STAL_RECORD_REPLACES = 1 << 0, /* a file at the path gives way, once there is a new one */
  STAL_RECORD_CAPTURES = 1 << 1, /* the program gets no terminal, and its output is kept */
  STAL_RECORD_ELEVATES = 1 << 2, /* polkit may be asked for what the kernel refuses the user */
} StalRecordFlags;

typedef enum
{
  STAL_RECORDING_STARTING,
  STAL_RECORDING_ASKING, /* polkit waits for the user */
  STAL_RECORDING_RUNNING,
  STAL_RECORDING_FINISHING,
} StalRecordingPhase;

typedef struct
{
  StalRecordingPhase phase;
  gint64 elapsed_ns; /* while it was running */
  guint64 n_bytes;
} StalRecordingStatus;

typedef struct StalRecording StalRecording;

/* Copies @recipe. The recording will be a new file at @path, which only the user can read. */
StalRecording *stal_recording_new (const StalRecipe *recipe, const char *path,
                                   StalRecordFlags flags);
StalRecording *stal_recording_ref (StalRecording *self);
void stal_recording_unref (StalRecording *self);

/* Blocks until the program has ended or was stopped, and leaves no process behind. TRUE if there is
 * a file to open, even one that was cut short; the notes then say why. */
gboolean stal_recording_run (StalRecording *self, GError **error);
/* Ends the recording, and a program that it started: by SIGINT, and within five seconds by force.
 * Returns at once, and is safe in a signal handler. */
void stal_recording_stop (StalRecording *self);

StalRecordingStatus stal_recording_get_status (StalRecording *self);
/* With STAL_RECORD_CAPTURES, what the program wrote since the last call, as valid UTF-8; or NULL.
 * Of a flood, only the end is kept. */
char *stal_recording_take_output (StalRecording *self);
/* After the run: translated sentences on what went wrong or is missing. */
const char *const *stal_recording_get_notes (StalRecording *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StalRecording, stal_recording_unref)
