/* Rows as events: what the consumers that make tracks have in common. */
#pragma once

#include "import/instruments/recording.h"

typedef struct
{
  StalInstruments *recording;
  const StalStoredTable *table;
  guint32 table_index; /* in the recording's tables */
  guint32 index;
} StalRow;

typedef void (*StalRowFunc) (const StalRow *row, gpointer data);

/* Calls @func for the rows of all the run's tables of @schema, except those that an earlier of
 * these tables holds too. FALSE if stopped. */
gboolean stal_instruments_visit_rows (StalInstruments *self, const char *schema, StalRowFunc func,
                                      gpointer data, GError **error);

/* Empty if there is no such column. */
StalValueId stal_row_get_cell (const StalRow *self, const char *mnemonic);
/* FALSE, with @number as it was, if the cell holds no number. */
gboolean stal_row_get_number (const StalRow *row, const char *mnemonic, gint64 *number);
/* The cell's raw text. */
StalStringId stal_row_get_text (const StalRow *self, const char *mnemonic);
const char *stal_row_peek_text (const StalRow *self, const char *mnemonic);
/* From the columns "thread" or "start-thread", and "process". */
StalThreadId stal_row_get_thread (const StalRow *self);
StalTrackId stal_row_get_process_track (const StalRow *self);
/* Sets the times and arguments of @slice from the first time column and the first duration column.
 * Without the latter it is empty, and with an empty cell there, unfinished. FALSE, with a warning,
 * if the times are unreadable. */
gboolean stal_row_read_slice (const StalRow *self, StalSlice *slice);
/* Reads a slice as stal_row_read_slice() does, but never warns: for rows that another consumer
 * reads too. */
gboolean stal_row_peek_slice (const StalRow *self, StalSlice *slice);

/* These return STAL_NONE if there is no such column. */
guint32 stal_instruments_find_time_column (const StalInstruments *self,
                                           const StalStoredTable *table);
guint32 stal_instruments_find_duration_column (const StalInstruments *self,
                                               const StalStoredTable *table);

/* The name of an event that is no code. */
StalFunctionId stal_instruments_intern_event_name (StalInstruments *self, StalStringId name);
StalTrackId stal_instruments_intern_track (StalInstruments *self, StalTrackId parent,
                                           StalTrackKind kind, const char *name);

/* TRUE unless a @source other than this one was the first to give @key. */
gboolean stal_claim_event (StalIntMap *sources, guint64 key, guint32 source);

/* The tables of the run being shown, holding a reference to @recording. NULL if none has rows. */
StalRawTables *stal_instruments_dup_raw_tables (StalInstruments *recording);

/* The arguments of an event are the cells of the row that it was made from. */
static inline StalArgumentsRef
stal_row_get_arguments (const StalRow *self)
{
  return (StalArgumentsRef) stal_pair (self->table_index + 1, self->index);
}

/* Keeps @recording alive. */
StalArgumentSource *stal_row_arguments_new (StalInstruments *recording);
