/* A recording's own tables: the list of them, and the rows of one. */
#pragma once

#include "analysis/selection.h"
#include "view/tables/table.h"

/* A row's key is its index in the trace's `raw_tables`, which must not be NULL. */
StalTable *stal_raw_table_list_new (const StalTrace *trace);

/* The rows of table @index that touch the selected times, if it has a time column, and that show
 * @filter in a cell, ignoring case, unless that is NULL or empty. A row's key is its place in the
 * whole table.
 */
StalTable *stal_raw_table_new (const StalTrace *trace, gsize index, const StalSelection *selection,
                               const char *filter, GCancellable *cancellable, GError **error);

/* FALSE if the row has no time. A row without a duration lasts one nanosecond. */
gboolean stal_raw_table_get_range (const StalTable *table, gsize row, StalRange *range);
