/* Turns the rows of a table view into text a slice at a time, since the table belongs to the main
 * thread and may have millions of them. */
#pragma once

#include "app/widgets/table-view.h"

typedef void (*StalRowFormat) (const StalTable *table, gssize row, GString *scratch, GString *out);

/* Starts with the header. Fails if the rows change before the end. */
void stal_table_text_build_async (StalTableView *view, StalRowFormat format,
                                  GAsyncReadyCallback done, gpointer data);
GString *stal_table_text_build_finish (GAsyncResult *result, GError **error);
