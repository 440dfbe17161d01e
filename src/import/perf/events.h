/* From the way perf spells an event to the measure that its samples go to. */
#pragma once

#include "import/importer.h"
#include "import/perf/header.h"

typedef struct StalPerfEvents StalPerfEvents;

StalPerfEvents *stal_perf_events_new (StalImport *import);
void stal_perf_events_free (StalPerfEvents *self);

/* The measure of the sample that @header starts. */
StalMeasureId stal_perf_events_intern (StalPerfEvents *self, const StalPerfHeader *header);
