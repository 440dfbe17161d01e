/* Turns a run's addresses into the locations and backtraces of a model. Each is looked up once. */
#pragma once

#include "import/bundle/run.h"
#include "import/instruments/tables/values.h"

/* Arrays are shared, so a small file can describe a stack of any depth. */
#define STAL_FRAMES_MAX_DEPTH 65536

typedef struct StalFrames StalFrames;

StalFrames *stal_frames_new (const StalBundleRun *run, StalImport *import);
void stal_frames_free (StalFrames *self);

/* These take the bits of a cell, and return FALSE if it is damaged. */
gboolean stal_frames_read_backtrace (StalFrames *self, guint64 reference, StalCode *stack);
gboolean stal_frames_read_text_backtrace (StalFrames *self, guint64 reference, StalCode *stack);
/* A return location is a backtrace too, since its code may be inlined. */
gboolean stal_frames_read_return_location (StalFrames *self, guint64 location, StalCode *stack);

/* @addresses are leaf first. FALSE if they are too many. */
gboolean stal_frames_read_addresses (StalFrames *self, gint64 pid, const StalNumbers *addresses,
                                     StalCode *stack);
/* Gives an address a symbol that the run's images do not know. */
void stal_frames_name_address (StalFrames *self, gint64 pid, StalImageAddress named);

/* The function that @address is in, not counting inlined ones. */
StalFunctionId stal_frames_get_function (StalFrames *self, gint64 pid, guint64 address);
/* Whether the stack that has just failed was past the limit of depth. */
gboolean stal_frames_take_too_deep (StalFrames *self);
