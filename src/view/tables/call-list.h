/* A row for each selected call of one function. Its figures are of the whole call. */
#pragma once

#include "analysis/selection.h"
#include "view/table.h"

#include <gio/gio.h>

/* By start. The list is made in no order. */
#define STAL_CALL_LIST_SORT ((StalSort){ 0, FALSE })

/* Empty for the @function STAL_NONE. NULL if cancelled. */
StalTable *stal_call_list_new (const StalTrace *trace, const StalSelection *selection,
                               StalFunctionId function, GCancellable *cancellable);
StalSliceRef stal_call_list_get_call (const StalTable *table, gsize row);
