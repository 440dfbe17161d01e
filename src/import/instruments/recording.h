/* Where the producers of tables meet their consumers.
 *
 * A producer adds tables and pushes their rows. Which run is shown, and which of two overlapping
 * tables counts, is known only after the last file, so the rows that a consumer wants are kept, at
 * four bytes a cell, and consumed at the end. */
#pragma once

#include "import/instruments/toc.h"

/* The most runs and tables in a recording. Real ones have a few and a few hundred. */
#define STAL_RECORDING_MAX_RUNS 1000
#define STAL_RECORDING_MAX_TABLES 20000

typedef struct
{
  StalImport *import;
  StalValues values;
  StalToc toc;
  GPtrArray *tables;
  guint32 run; /* the one being shown, once consumers are called */
} StalRecording;

/* Turns the tables of some schemas into a part of the model. Listed in recording.c. */
typedef struct
{
  const char *const *schemas; /* ends in NULL */
  gboolean (*consume) (StalRecording *recording, GError **error);
} StalConsumer;

StalRecording *stal_recording_new (StalImport *import);
void stal_recording_free (StalRecording *self);

/* For producers */

StalStoredTable *stal_recording_add_table (StalRecording *self, guint32 run, guint32 position);
/* Call it after setting the table's schema and columns, before its first row. */
void stal_recording_begin_rows (StalRecording *self, StalStoredTable *table);
/* Chooses the run and calls the consumers. */
gboolean stal_recording_finish (StalRecording *self, GError **error);

/* For consumers */

/* The run's table of @schema with the most rows, or NULL if none has any. Instances of a schema
 * overlap, so the others are left out, with a warning unless they look like copies. */
const StalStoredTable *stal_recording_choose_table (StalRecording *self, const char *schema);
