/* Decodes the events of a batch. */
#pragma once

#include "import/go/generation.h"

/* Arguments are sorted by kind, each kind in the file's order. */
typedef struct
{
  StalGoType type;
  guint64 ticks;
  gint64 time;
  guint64 numbers[3];
  StalStringId strings[2];
  const StalGoStack *stacks[2];
} StalGoEvent;

/* Reads the event after @self, of which only `ticks` must be set. FALSE if it is damaged. */
gboolean stal_go_event_read (StalGoEvent *self, StalGoGeneration *generation,
                             StalByteReader *reader);
/* Whether there are events, and the tables hold all that they refer to. Tables are written last, so
 * this is how a file cut off between two batches shows. */
gboolean stal_go_events_are_complete (StalGoGeneration *generation);
