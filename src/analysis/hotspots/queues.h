/* Charges from a trace with wakers, in which a wait goes to what it waited behind. */
#pragma once

#include "analysis/hotspots/charges.h"

/* Keeps what one selection shares with the next. It belongs to one thread at a time, and its trace
 * must outlive it. */
typedef struct StalQueues StalQueues;

StalQueues *stal_queues_new (const StalTrace *trace);
void stal_queues_free (StalQueues *self);

/* The parts of a critical path's time that say little about the program. */
typedef struct
{
  gint64 outside;   /* charged, but spent waiting for the network, for a turn to run, for a timeout,
                       or in a sleep that is only awaited */
  gint64 asleep;    /* the part of that in sleeps of the path's own task */
  gint64 unsampled; /* charged, but with no stack */
} StalPathDoubts;

/* Charges the critical path of the selected task, or else of the selection's subject. */
StalPathDoubts stal_queues_charge_path (StalQueues *self, StalLedger *ledger);
/* Charges the selected samples of the measure @measure. A wait for a lock, a full channel or a pool
 * goes to what the tasks ahead were doing. */
void stal_queues_charge_waits (StalQueues *self, StalLedger *ledger, StalMeasureId measure);
