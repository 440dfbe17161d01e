/* Each writes samples to @out until it holds @size bytes, and returns how many it wrote. */
#pragma once

#include "workload.h"

#include <stdio.h>

gsize write_perf (Workload *workload, FILE *out, long size);
gsize write_trace_event (Workload *workload, FILE *out, long size);
gsize write_xctrace (Workload *workload, FILE *out, long size);
