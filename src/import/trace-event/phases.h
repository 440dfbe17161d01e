/* What each kind of event means. */
#pragma once

#include "import/trace-event/event.h"

/* Checks and completes a scanned @event and hands it on. FALSE if it is no event at all. */
gboolean stal_event_dispatch (StalEvent *event, StalEventReader *reader);
