/* Where the producers of tables meet their consumers.
 *
 * A producer adds tables and pushes their rows. Which run is shown, and which of two overlapping
 * tables counts, is known only after the last file, so the rows are kept, at four bytes a cell, and
 * consumed at the end.
 *
 * What the trace owns may hold a reference to the recording. After the load it never changes, so
 * any thread may read its values and the shown run's tables for as long as the trace lives. */
#pragma once

#include "import/instruments/tables/toc.h"

/* The most runs and tables in a recording. Real ones have a few and a few hundred. */
#define STAL_INSTRUMENTS_MAX_RUNS 1000
#define STAL_INSTRUMENTS_MAX_TABLES 20000

typedef struct StalInstruments StalInstruments;

/* Reads the tables that a producer has deferred. */
typedef struct StalTableSource StalTableSource;
struct StalTableSource
{
  /* Adds the table to @into, a recording of its own. Called on workers, several at a time. */
  const StalStoredTable *(*read) (const StalTableSource *self, gconstpointer deferred,
                                  StalInstruments *into, GError **error);
  void (*free) (StalTableSource *self);
};

struct StalInstruments
{
  StalImport *import; /* NULL after the load */
  StalValues values;
  StalToc toc;
  GPtrArray *tables;
  StalTableSource *source; /* owned; NULL if no table is deferred */
  guint32 run;             /* the one being shown, once consumers are called */
};

StalInstruments *stal_instruments_new (StalImport *import);
StalInstruments *stal_instruments_ref (StalInstruments *self);
void stal_instruments_unref (StalInstruments *self);
/* Drops what only the load needed, and the load's reference. */
void stal_instruments_end_load (StalInstruments *self);

/* For producers */

StalStoredTable *stal_instruments_add_table (StalInstruments *self, guint32 run, guint32 position);
/* Decides whether @table keeps its rows. Its schema and columns must be set, and it has no row yet.
 */
void stal_instruments_begin_rows (StalInstruments *self, StalStoredTable *table);

/* For consumers */

/* The run's table of @schema with the most rows, or NULL if none has any. Instances of a schema
 * overlap, so the others are left out, with a warning unless they look like copies. */
const StalStoredTable *stal_instruments_choose_table (StalInstruments *self, const char *schema);
