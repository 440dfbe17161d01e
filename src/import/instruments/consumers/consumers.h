/* The consumers, which turn the tables of a recording into the model. */
#pragma once

#include "import/instruments/recording.h"

/* Turns the tables of some schemas into a part of the model. Listed in consumers.c. */
typedef struct
{
  const char *const *schemas; /* ends in NULL */
  gboolean (*consume) (StalInstruments *recording, GError **error);
} StalConsumer;

/* Reads samples. Its schemas are in the order of their usefulness. */
extern const StalConsumer stal_samples_consumer;
extern const StalConsumer stal_calls_consumer;
extern const StalConsumer stal_thread_events_consumer;
/* Reads waits. It needs the samples, so it comes after their consumer. */
extern const StalConsumer stal_waits_consumer;
extern const StalConsumer stal_signposts_consumer;
extern const StalConsumer stal_generic_tracks_consumer;
extern const StalConsumer stal_allocations_consumer;
/* Names the threads and processes that other consumers have added, so it comes after them. */
extern const StalConsumer stal_names_consumer;
extern const StalConsumer stal_swift_consumer;
extern const StalConsumer stal_metal_consumer;

/* Chooses the run and calls the consumers. */
gboolean stal_instruments_finish (StalInstruments *self, GError **error);
/* Whether a consumer lists @schema, which then gets no generic track. */
gboolean stal_schema_is_claimed (const char *schema);

/* Where a time profile's sample in @state goes, or STAL_NONE if it is time on the CPU. */
StalMeasureId stal_instruments_intern_waiting_measure (StalInstruments *self, const char *state);
/* Whether the rows of @table are readings of amounts, rather than events. */
gboolean stal_table_holds_readings (const StalInstruments *recording, const StalStoredTable *table);
/* Graphs the tables of @schemas, which hold readings. Unless @is_alone, the graphs start folded. */
gboolean stal_instruments_add_graphs (StalInstruments *recording, const GPtrArray *schemas,
                                      gboolean is_alone, GError **error);
gboolean stal_table_gets_generic_track (const StalInstruments *recording,
                                        const StalStoredTable *table);
