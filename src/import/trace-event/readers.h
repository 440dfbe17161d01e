/* The readers of the kinds of event that take more than one event to understand. */
#pragma once

#include "import/trace-event/event.h"

/* All of them together. Without a @source, the events' arguments are copied. */
void stal_event_reader_init (StalEventReader *reader, StalImport *import, const StalSource *source);
/* Takes an event whose phase, time, pid and tid are set. */
void stal_event_reader_add (StalEventReader *reader, const StalEvent *event);
/* Says that the flow @id starts at @event or passes through it, or else @ends there. */
void stal_event_reader_add_flow (StalEventReader *reader, const StalEvent *event, guint64 id,
                                 gboolean ends);
void stal_event_reader_finish (StalEventReader *reader);
void stal_event_reader_clear (StalEventReader *reader);

/* Async slices: b, e and n, and the older S, T, p and F. */
StalEventAsync *stal_event_async_new (StalEventReader *reader);
void stal_event_async_free (StalEventAsync *self);
void stal_event_async_add (StalEventAsync *self, const StalEvent *event);
/* Pairs the events, and puts each tree of slices on a track of the process where it began. */
void stal_event_async_finish (StalEventAsync *self);

/* Chromium's frames: the PipelineReporter slices, and the stages inside them. */
StalEventVsyncs *stal_event_vsyncs_new (void);
void stal_event_vsyncs_free (StalEventVsyncs *self);
/* Notes the tick that @event stands for, if any. */
void stal_event_vsyncs_add (StalEventVsyncs *self, const StalEvent *event);
StalEventFrames *stal_event_frames_new (StalEventReader *reader);
void stal_event_frames_free (StalEventFrames *self);
/* Notes the thread of @event if it shows where a process does the main work of its frames. */
void stal_event_frames_note_thread (StalEventFrames *self, const StalEvent *event);
/* Notes the function that @event ran, if it is a call into a script. */
void stal_event_frames_note_call (StalEventFrames *self, const StalEvent *event,
                                  StalArgumentsRef arguments);
/* Reads @event if it begins a reporter, which is known as @id from then on. */
gboolean stal_event_frames_add_reporter (StalEventFrames *self, const StalEvent *event, guint32 id);
/* Once all reporters are added: directs the slices that follow to one, and returns its track. */
StalTrackId stal_event_frames_enter_reporter (StalEventFrames *self, guint32 id);
/* Adds a slice of the current reporter: first its own, and then those inside it. */
void stal_event_frames_add_slice (StalEventFrames *self, const StalSlice *slice);
void stal_event_frames_finish (StalEventFrames *self);

/* node's async_hooks events: a task for each resource, and a slice for each callback. */
StalNodeTasks *stal_node_tasks_new (StalEventReader *reader);
void stal_node_tasks_free (StalNodeTasks *self);
/* FALSE if @event is not from async_hooks. */
gboolean stal_node_tasks_add (StalNodeTasks *self, const StalEvent *event);
/* Takes any complete event, since one of them shows that the event loop ran out of work. */
void stal_node_tasks_note_call (StalNodeTasks *self, const StalEvent *event);
void stal_node_tasks_finish (StalNodeTasks *self);

/* The tasks that any runtime describes in the category "stalactite.task". */
StalEventTasks *stal_event_tasks_new (StalEventReader *reader);
void stal_event_tasks_free (StalEventTasks *self);
/* FALSE if @event is of another category. */
gboolean stal_event_tasks_add (StalEventTasks *self, const StalEvent *event);
void stal_event_tasks_finish (StalEventTasks *self);

/* The profiles that events carry. */
StalEventProfiles *stal_event_profiles_new (StalEventReader *reader);
void stal_event_profiles_free (StalEventProfiles *self);
/* FALSE if the event is no part of a profile. */
gboolean stal_event_profiles_add (StalEventProfiles *self, const StalEvent *event);
void stal_event_profiles_finish (StalEventProfiles *self);

/* The "samples" and "stackFrames" that stand beside "traceEvents". */
StalEventSamples *stal_event_samples_new (StalEventReader *reader);
void stal_event_samples_free (StalEventSamples *self);
/* @scanner has entered the array. Returns whether any element was a sample. */
gboolean stal_event_samples_read (StalEventSamples *self, StalJsonScanner *scanner);
/* @scanner has entered the object. */
void stal_event_samples_read_frames (StalEventSamples *self, StalJsonScanner *scanner);
void stal_event_samples_finish (StalEventSamples *self);
