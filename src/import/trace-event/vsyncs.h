/* Chromium's vsyncs. Several kinds of event repeat the same ticks, so only one series is kept. */
#pragma once

#include "import/trace-event/event.h"

StalEventVsyncs *stal_event_vsyncs_new (void);
void stal_event_vsyncs_free (StalEventVsyncs *self);
/* Notes the tick that @event stands for, if any. */
void stal_event_vsyncs_add (StalEventVsyncs *self, const StalEvent *event);
/* Adds a display with the best series. STAL_NONE if there is none. */
StalDisplayId stal_event_vsyncs_add_display (const StalEventVsyncs *self, StalImport *import);
