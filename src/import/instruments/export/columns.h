/* Columns for the tables that an export gives no header. */
#pragma once

#include "import/instruments/recording.h"
#include "import/instruments/tables/table.h"
#include "io/xml-scanner.h"

/* Sets @cells from the <row> tag that @scanner is at. The first row names the table, and any may
 * add columns. */
void stal_attribute_row_begin (StalStoredTable *table, StalValues *values,
                               const StalXmlScanner *scanner, StalIds *cells);
/* Adds the backtrace, if there is one among the row's @children. */
void stal_attribute_row_end (StalStoredTable *table, const StalValues *values,
                             const StalIds *children, StalIds *cells);

/* Gives @table a schema and columns that fit its row @cells, as far as that is possible. */
void stal_instruments_infer_header (StalInstruments *self, StalStoredTable *table,
                                    const StalValueId *cells, gsize n_cells);
