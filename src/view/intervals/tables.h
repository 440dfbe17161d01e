/* The tables of intervals: their figures by name, and the intervals of a name. */
#pragma once

#include "analysis/intervals/intervals.h"
#include "view/tables/table.h"

/* A row for each name that has @text in it; NULL for any. A row's key is its group in @index. */
StalTable *stal_interval_table_new (const StalIntervalIndex *index, const StalSelection *selection,
                                    const char *text);
#define STAL_INTERVAL_TABLE_SORT ((StalSort){ 3, TRUE })
const StalIntervalFigures *stal_interval_table_get_figures (const StalTable *table, gsize row);
const StalIntervalGroup *stal_interval_table_get_group (const StalTable *table, gsize row);

/* A row for each of @positions, which it takes. A row's key is its position in @index. The names
 * are shown if @has_names. */
StalTable *stal_interval_list_new (const StalIntervalIndex *index, StalIds positions,
                                   gboolean has_names);
#define STAL_INTERVAL_LIST_SORT ((StalSort){ 0, TRUE })
StalSliceRef stal_interval_list_get_slice (const StalTable *table, gsize row);

/* "Inside “order”" or "Inside the slowest 6 of “order”". */
char *stal_inside_dup_title (const StalInside *inside, const StalTrace *trace);
