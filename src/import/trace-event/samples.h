/* The "samples" and "stackFrames" that stand beside "traceEvents". */
#pragma once

#include "import/trace-event/event.h"

StalEventSamples *stal_event_samples_new (StalEventReader *reader);
void stal_event_samples_free (StalEventSamples *self);
/* @scanner has entered the array. Returns whether any element was a sample. */
gboolean stal_event_samples_read (StalEventSamples *self, StalJsonScanner *scanner);
/* @scanner has entered the object. */
void stal_event_samples_read_frames (StalEventSamples *self, StalJsonScanner *scanner);
void stal_event_samples_finish (StalEventSamples *self);
