/* Notes where each event's arguments are, and parses them when they are asked for. */
#pragma once

#include "import/trace-event/event.h"

/* The result belongs to the trace being built. */
StalEventArguments *stal_event_arguments_new (StalImport *import, const StalSource *source);
/* The category is included, unless the event ends a slice. */
StalArgumentsRef stal_event_arguments_keep (StalEventArguments *self, const StalEvent *event);
void stal_event_arguments_finish (StalEventArguments *self, StalDiagnostics *diagnostics);
