/* The tables of a profile, of its calls and of a comparison. */
#pragma once

#include "analysis/compare/comparison.h"
#include "analysis/profile/call-tree.h"
#include "analysis/profile/line-totals.h"
#include "analysis/profile/profile.h"
#include "analysis/profile/totals.h"
#include "analysis/selection.h"
#include "view/expansion.h"
#include "view/tables/table.h"

/* The open rows of a call tree, as a table. */

/* Heaviest first. */
#define STAL_CALL_OUTLINE_SORT ((StalSort){ 0, TRUE })

/* Takes @tree. A NULL @expansion opens every row. */
StalTable *stal_call_outline_new (StalCallTree *tree, const StalExpansion *expansion,
                                  StalSort sort);
void stal_call_outline_set_expansion (StalTable *table, const StalExpansion *expansion);

StalCallTree *stal_call_outline_get_tree (const StalTable *table);
StalNodeId stal_call_outline_get_node (const StalTable *table, gsize row);

/* A row for each function of a profile, heaviest self weight first. A row's key is its function. */

#define STAL_FUNCTION_TABLE_SORT ((StalSort){ 0, TRUE })

StalTable *stal_function_table_new (const StalProfile *profile);
/* Adds the columns of IPC and miss rate, if the trace has the counters. @selection and @operations
 * are the profile's. FALSE if cancelled. */
gboolean stal_function_table_add_ratios (StalTable *table, const StalSelection *selection,
                                         const StalOperations *operations,
                                         GCancellable *cancellable);

/* A row for each binary and module of a trace, heaviest total first. A row's key is its library. */

#define STAL_LIBRARY_TABLE_SORT ((StalSort){ 2, TRUE })

/* @operations are those that made @profile. */
StalTable *stal_library_table_new (const StalProfile *profile, const StalOperations *operations);

/* The heaviest stack through a node, outermost first. A row's key is its node's. */

/* Takes @tree. It is empty if @node is STAL_NONE. */
StalTable *stal_heaviest_table_new (StalCallTree *tree, StalNodeId node, GCancellable *cancellable);
/* The call path of the node in @row. */
StalIds stal_heaviest_table_dup_path (const StalTable *table, gsize row);

/* The frames of one stack, innermost first. */

StalTable *stal_stack_table_new (const StalTrace *trace, StalStackId stack);
/* A stack table that knows which frames of @sample were inlined. */
StalTable *stal_stack_table_new_for_sample (const StalTrace *trace, StalSampleRef sample);

/* Source lines, heaviest total first. A row's key is the stal_pair() of its function and line. */

/* @totals are of the selection that made @profile. @functions has a flag for each function, or is
 * NULL for all. */
StalTable *stal_line_table_new (const StalProfile *profile, const StalLineTotals *totals,
                                const guint8 *functions);

/* A row for each function that was called, longest total first. A row's key is its function. */

#define STAL_CALLS_TABLE_SORT ((StalSort){ 2, TRUE })

/* stal_call_totals_are_available() must hold. NULL if cancelled. */
StalTable *stal_calls_table_new (const StalTrace *trace, const StalSelection *selection,
                                 GCancellable *cancellable);

/* A row for each selected call of one function. Its figures are of the whole call. */

/* Sorts by start. A new list is unsorted. */
#define STAL_CALL_LIST_SORT ((StalSort){ 0, FALSE })

/* Empty for the @function STAL_NONE. NULL if cancelled. */
StalTable *stal_call_list_new (const StalTrace *trace, const StalSelection *selection,
                               StalFunctionId function, GCancellable *cancellable);
StalSliceRef stal_call_list_get_call (const StalTable *table, gsize row);

/* A row for each function of a comparison, the biggest regression of self weight first. */

/* Puts the biggest change first, be it a gain or a loss, and noise last. */
#define STAL_COMPARISON_TABLE_SORT ((StalSort){ 0, TRUE })

/* Takes @comparison. A row's function is one of @trace, which is that of either side, or none. */
StalTable *stal_comparison_table_new (const StalComparison *comparison, const StalTrace *trace);
const char *stal_comparison_table_get_name (const StalTable *table, gsize row);
