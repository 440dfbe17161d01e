/* Async slices: b, e and n, and the older S, T, p and F. */
#pragma once

#include "import/trace-event/event.h"

StalEventAsync *stal_event_async_new (StalEventReader *reader);
void stal_event_async_free (StalEventAsync *self);
void stal_event_async_add (StalEventAsync *self, const StalEvent *event);
/* Pairs the events, and puts each tree of slices on a track of the process where it began. */
void stal_event_async_finish (StalEventAsync *self);
