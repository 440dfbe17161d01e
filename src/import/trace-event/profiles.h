/* V8's CPU profiles inside a trace: Profile with its ProfileChunk events, and CpuProfile. */
#pragma once

#include "import/trace-event/event.h"

StalEventProfiles *stal_event_profiles_new (StalEventReader *reader);
void stal_event_profiles_free (StalEventProfiles *self);
/* FALSE if the event is no part of a profile. */
gboolean stal_event_profiles_add (StalEventProfiles *self, const StalEvent *event);
void stal_event_profiles_finish (StalEventProfiles *self);
