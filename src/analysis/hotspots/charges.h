/* The bookkeeping behind a ranking: what each stack of a selection gives to each row. */
#pragma once

#include "analysis/hotspots/hotspot.h"
#include "analysis/selection.h"

/* Rows are numbered: a function by its id, and after the functions the pools. The first pools are
 * those of unknown callers, by class. */
enum
{
  STAL_POOL_COLLECTOR = STAL_N_CLASSES + 1,
  STAL_POOL_UNNAMED, /* this one and the next are never ranked */
  STAL_POOL_READY,   /* other people's code that waits for a core */
  STAL_N_POOLS
};

typedef struct
{
  StalBacktrace backtrace; /* without locations, if it comes from a tally */
  guint32 row;
  guint8 cost;  /* a StalCost */
  guint8 queue; /* a StalQueue, or STAL_N_QUEUES if nobody is known to wait behind it */
  guint8 is_wait;
  guint8 is_collected;   /* it is a share of the collector's work */
  guint8 is_destroyed;   /* it is a caller's destruction of what the row made */
  StalFunctionId waiter; /* or STAL_NONE */
  StalBacktraceId waiter_backtrace;
  gint64 weight;
  gint64 count;
} StalCharge;

typedef STAL_ARRAY (StalCharge) StalCharges;

typedef struct
{
  const StalTrace *trace;
  const StalSelection *selection;
  const guint8 *duties;    /* for each function */
  const StalBlame *blames; /* for each stack */
  GCancellable *cancellable;

  StalCharges charges;
  gint64 total; /* of the charges */
  gint64 idle;
  gint64 unexplained;
} StalLedger;

static inline StalOwnFrames
stal_ledger_find_frames (const StalLedger *self, StalBacktraceId backtrace)
{
  return stal_own_frames_find (self->trace, self->duties,
                               self->trace->backtraces.entries.data[backtrace]);
}

/* The charge of a stack to whoever is blamed for it, as yet with no weight. */
static inline StalCharge
stal_ledger_draft (const StalLedger *self, StalBacktrace backtrace, StalCost cost)
{
  const StalTrace *trace = self->trace;
  const StalBlame *blame = &self->blames[backtrace.stack];
  guint32 pools = trace->functions.len;
  StalCharge charge = { backtrace, blame->culprit, cost, STAL_N_QUEUES, .waiter = STAL_NONE };

  if (blame->culprit != STAL_NONE)
    return charge;
  if (cost == STAL_COST_READY)
    charge.row = pools + STAL_POOL_READY;
  else if (blame->entry == STAL_NONE ||
           (blame->role == STAL_ROLE_KERNEL &&
            trace->functions.data[blame->entry].flags & STAL_FUNCTION_UNNAMED))
    charge.row = pools + STAL_POOL_UNNAMED;
  else if (blame->role == STAL_ROLE_COLLECTOR)
    charge.row = pools + STAL_POOL_COLLECTOR;
  else
    charge.row = blame->role == STAL_ROLE_NONE ? blame->entry : pools + stal_cost_get_class (cost);
  return charge;
}

/* The hotspot of @row, as yet with no evidence. */
static inline StalHotspot
stal_ledger_open_hotspot (const StalLedger *self, guint32 row, gint64 total)
{
  guint32 pools = self->trace->functions.len;
  StalHotspot hotspot = { .function = row, .total = total, .ipc = -1, .miss_rate = -1, .pile = -1 };

  if (row >= pools)
    hotspot.kind =
        row == pools + STAL_POOL_COLLECTOR ? STAL_CULPRIT_COLLECTOR : STAL_CULPRIT_UNKNOWN;
  else if (!(self->duties[row] & STAL_DUTY_OWN))
    hotspot.kind = STAL_CULPRIT_FOREIGN;
  memset (hotspot.entries, 0xff, sizeof hotspot.entries);
  hotspot.waiter = hotspot.host = STAL_NONE;
  for (gsize i = 0; i < STAL_MAX_CALLEES; i++)
    hotspot.callees[i].function = STAL_NONE;
  return hotspot;
}

/* Each measure's total fits in 63 bits, but two together need not. */
static inline void
stal_ledger_add (StalLedger *self, StalCharge charge)
{
  gint64 *sum = charge.cost < STAL_N_COSTS      ? &self->total
                : charge.cost == STAL_COST_IDLE ? &self->idle
                                                : &self->unexplained;

  charge.weight = MIN (charge.weight, G_MAXINT64 - *sum);
  *sum += charge.weight;
  if (charge.cost < STAL_N_COSTS && charge.weight > 0)
    stal_array_push (&self->charges, charge);
}
