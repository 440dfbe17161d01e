/* The rows of the Allocations page and command. */
#pragma once

#include "analysis/allocations/allocations.h"
#include "view/tables/table.h"

/* Takes @allocations. A row's key is that of its StalHeapRow. */
StalTable *stal_allocation_table_new (const StalTrace *trace, StalAllocations allocations);
/* By bytes allocated, or else by those in use. */
StalSort stal_allocation_table_get_default_sort (const StalTrace *trace);
const StalAllocations *stal_allocation_table_get_allocations (const StalTable *table);

/* The key of @figure in JSON and CSV. */
const char *stal_heap_figure_get_name (StalHeapFigure figure);
/* The totals on one line, such as “12 allocations · 3 kB allocated · 1 kB at the peak”. */
char *stal_allocations_dup_summary (const StalAllocations *self, const StalTrace *trace);
