#include "analysis/hotspots/garbage.h"

#define MIN_GARBAGE_SAMPLES 20
/* Making a value and destroying it cost the same within this factor. */
#define LIKE_COST_FACTOR 2
/* Destructors below one in this many parts of the total change no ranking. */
#define LEAST_DESTROYED_SHARE 100
#define MAX_SEARCHED_FRAMES 128

/* Collectors */

static gboolean
makes_garbage (const StalLedger *ledger, const StalCharge *charge)
{
  StalBlame blame = ledger->blames[charge->backtrace.stack];

  return blame.role == STAL_ROLE_ALLOCATOR && !charge->is_wait &&
         ledger->trace->functions.data[blame.entry].category == STAL_CATEGORY_RUNTIME;
}

/* Go's allocator also works on a stack of its own, which has no callers. */
static gboolean
serves_garbage (const StalLedger *ledger, const StalCharge *charge)
{
  guint32 pools = ledger->trace->functions.len;

  return charge->row == pools + STAL_POOL_COLLECTOR ||
         (charge->row >= pools && makes_garbage (ledger, charge));
}

/* The collector's own threads work for those who allocate, whose time in the runtime's allocator
 * says how much. A runtime that allocates inline leaves too few such samples. */
void
stal_share_out_collector (StalLedger *ledger)
{
  gint64 collecting = 0, allocating = 0, n_samples = 0;
  gsize n_charges = ledger->charges.len;

  STAL_ARRAY_FOREACH (charge, &ledger->charges)
    if (serves_garbage (ledger, charge))
      collecting += charge->weight;
    else if (makes_garbage (ledger, charge))
      {
        allocating += charge->weight;
        n_samples += charge->count;
      }
  if (collecting == 0 || n_samples < MIN_GARBAGE_SAMPLES)
    return;
  for (gsize i = 0; i < n_charges; i++)
    {
      StalCharge share = ledger->charges.data[i];
      if (serves_garbage (ledger, &share))
        ledger->charges.data[i].weight = 0;
      else if (makes_garbage (ledger, &share))
        {
          share.weight =
              (gint64) ((double) share.weight / (double) allocating * (double) collecting);
          share.count = 0;
          share.is_collected = TRUE;
          stal_array_push (&ledger->charges, share);
        }
    }
}

/* Destructors */

typedef struct
{
  gint64 destroyed;
  gint64 made;
  guint32 maker; /* a row */
  gint64 made_by_maker;
} Balance;

static gboolean
handles_values (const StalLedger *ledger, const StalCharge *charge)
{
  return (charge->cost == STAL_COST_ALLOCATION || charge->cost == STAL_COST_COPYING) &&
         !charge->is_wait && charge->row == ledger->blames[charge->backtrace.stack].culprit;
}

static gboolean
destroys (const StalLedger *ledger, const StalCharge *charge)
{
  if (!handles_values (ledger, charge))
    return FALSE;
  StalFunctionId callee = ledger->blames[charge->backtrace.stack].callee;
  return callee != STAL_NONE && ledger->duties[callee] & STAL_DUTY_DESTROYS;
}

static gboolean
makes (const StalLedger *ledger, const StalCharge *charge)
{
  return handles_values (ledger, charge) && !destroys (ledger, charge);
}

/* The nearest function above the culprit of @stack that is blamed for anything, or STAL_NONE. */
static StalFunctionId
find_caller (const StalLedger *ledger, StalStackId stack)
{
  StalFunctionId culprit = ledger->blames[stack].culprit;

  for (guint i = 0; i < MAX_SEARCHED_FRAMES && stack != STAL_STACK_ROOT; i++)
    {
      stack = ledger->trace->stacks.nodes.data[stack].parent;
      if (ledger->blames[stack].culprit != culprit)
        return ledger->blames[stack].culprit;
    }
  return STAL_NONE;
}

static gboolean
has_surplus (const StalLedger *ledger, const Balance *balance)
{
  return balance->destroyed / LIKE_COST_FACTOR > balance->made &&
         balance->destroyed >= ledger->total / LEAST_DESTROYED_SHARE;
}

static void
find_makers (const StalLedger *ledger, Balance *balances)
{
  g_auto (StalIntMap) positions = { 0 };
  g_auto (StalNumbers) sums = { 0 };

  STAL_ARRAY_FOREACH (charge, &ledger->charges)
    {
      StalFunctionId caller =
          makes (ledger, charge) ? find_caller (ledger, charge->backtrace.stack) : STAL_NONE;
      if (caller == STAL_NONE || !has_surplus (ledger, &balances[caller]))
        continue;
      guint32 position = stal_int_map_get (&positions, stal_pair (caller, charge->row));
      if (position >= sums.len)
        {
          stal_int_map_set (&positions, stal_pair (caller, charge->row), position = sums.len);
          stal_array_push (&sums, 0);
        }
      sums.data[position] += charge->weight;
      if (sums.data[position] > balances[caller].made_by_maker)
        {
          balances[caller].maker = charge->row;
          balances[caller].made_by_maker = sums.data[position];
        }
    }
}

void
stal_return_destructors (StalLedger *ledger)
{
  g_autofree Balance *balances = g_new0 (Balance, ledger->trace->functions.len + 1);
  gboolean has_any = FALSE;

  STAL_ARRAY_FOREACH (charge, &ledger->charges)
    if (destroys (ledger, charge))
      balances[charge->row].destroyed += charge->weight;
    else if (makes (ledger, charge))
      balances[charge->row].made += charge->weight;
  for (StalFunctionId id = 0; id < ledger->trace->functions.len && !has_any; id++)
    has_any = has_surplus (ledger, &balances[id]);
  if (!has_any)
    return;
  find_makers (ledger, balances);
  STAL_ARRAY_FOREACH (charge, &ledger->charges)
    if (destroys (ledger, charge) &&
        balances[charge->row].made_by_maker > balances[charge->row].destroyed / LIKE_COST_FACTOR)
      {
        charge->row = balances[charge->row].maker;
        charge->is_destroyed = TRUE;
      }
}
