/* The threads and processes that headers and records name. */
#pragma once

#include "import/importer.h"
#include "import/perf/header.h"

/* Set `import` and leave the rest zero. */
typedef struct
{
  StalImport *import;
  StalIntMap processes_by_tid; /* what records say, for headers that have no pid */
} StalPerfThreads;

void stal_perf_threads_clear (StalPerfThreads *self);

/* The thread of the sample that @header starts. */
StalThreadId stal_perf_threads_intern (StalPerfThreads *self, const StalPerfHeader *header);
/* Learns from @record if it is a PERF_RECORD_COMM or PERF_RECORD_FORK. */
void stal_perf_threads_read_record (StalPerfThreads *self, StalTextSpan record);
