#include "analysis/hotspots/evidence.h"

#include "base/sort.h"

#define LEAST_LINE_SHARE 0.05
/* A callback is found this near the library that calls it, and in stacks of this weight. */
#define MAX_CALLBACK_FRAMES 48
#define LEAST_CALLBACK_SHARE 1000

/* Votes for things such as the callees of each hotspot. */
typedef struct
{
  guint32 rank;
  guint32 topic;
  guint32 choice;
  guint32 detail;
  gint64 weight;
  double score;
} Vote;

typedef struct
{
  StalIntMap positions;
  STAL_ARRAY (Vote) votes;
} Ballot;

static void
cast (Ballot *self, Vote vote)
{
  guint64 key = stal_hash_mix (stal_pair (vote.rank, vote.topic), vote.choice);
  guint32 position = stal_int_map_get (&self->positions, key);

  if (vote.choice == STAL_NONE)
    return;
  if (position >= self->votes.len)
    {
      stal_int_map_set (&self->positions, key, self->votes.len);
      stal_array_push (&self->votes, vote);
      return;
    }
  self->votes.data[position].weight += vote.weight;
  self->votes.data[position].score += vote.score;
}

static int
compare_votes (const void *a, const void *b, void *unused)
{
  const Vote *left = a, *right = b;

  return left->score != right->score ? STAL_COMPARE (right->score, left->score)
                                     : STAL_COMPARE (right->weight, left->weight);
}

/* Leaves the votes with the best first. */
static void
close_ballot (Ballot *self)
{
  stal_int_map_clear (&self->positions);
  stal_sort (self->votes.data, self->votes.len, sizeof (Vote), compare_votes, NULL);
}

/* Costs */

/* The topics before these are the ways into each StalCost. */
enum
{
  TOPIC_CALLEE = STAL_N_COSTS,
  TOPIC_WAITER,
  TOPIC_HOST
};

static void
add_charge (StalHotspot *hotspot, const StalCharge *charge, StalBlame blame)
{
  hotspot->costs[charge->cost] += charge->weight;
  *(charge->is_wait ? &hotspot->n_waits : &hotspot->n_samples) += charge->count;
  hotspot->n_io_waits += charge->cost == STAL_COST_IO_WAIT ? charge->count : 0;
  hotspot->waited += charge->is_wait ? charge->weight : 0;
  hotspot->collected += charge->is_collected ? charge->weight : 0;
  hotspot->destroyed += charge->is_destroyed ? charge->weight : 0;
  if (charge->cost == STAL_COST_READY && stal_blame_is_handover (blame))
    hotspot->handed_over += charge->weight;
  if (charge->queue < STAL_N_QUEUES)
    hotspot->queued[charge->queue] += charge->weight;
  else if (charge->cost == STAL_COST_LOCK_WAIT && stal_blame_is_vague (blame))
    hotspot->vague_wait += charge->weight;
}

static void
elect (StalHotspot *hotspot, const Vote *vote)
{
  if (vote->topic == TOPIC_HOST)
    {
      hotspot->host = vote->weight > hotspot->total / 2 ? vote->choice : hotspot->host;
      return;
    }
  if (vote->topic != TOPIC_CALLEE)
    {
      StalFunctionId *seat =
          vote->topic == TOPIC_WAITER ? &hotspot->waiter : &hotspot->entries[vote->topic];
      *seat = *seat == STAL_NONE ? vote->choice : *seat;
      return;
    }
  for (StalCallee *seat = hotspot->callees; seat < hotspot->callees + STAL_MAX_CALLEES; seat++)
    if (seat->function == STAL_NONE)
      {
        *seat = (StalCallee){ vote->choice, vote->weight };
        return;
      }
}

/* The library function through which the user's code reaches the culprit of @stack, or STAL_NONE.
 */
static StalFunctionId
find_host (const StalLedger *ledger, StalStackId stack)
{
  StalFunctionId culprit = ledger->blames[stack].culprit;

  for (guint i = 0; i < MAX_CALLBACK_FRAMES && stack != STAL_STACK_ROOT; i++)
    {
      stack = ledger->trace->stacks.nodes.data[stack].parent;
      const StalBlame *blame = &ledger->blames[stack];
      if (blame->culprit == STAL_NONE)
        break;
      if (blame->culprit != culprit &&
          (blame->callee != STAL_NONE || !(ledger->duties[blame->culprit] & STAL_DUTY_WRAPPER)))
        return blame->role == STAL_ROLE_NONE && blame->work != STAL_COST_COPYING ? blame->callee
                                                                                 : STAL_NONE;
    }
  return STAL_NONE;
}

void
stal_gather_costs (const StalLedger *ledger, const guint32 *ranks, StalHotspot *hotspots)
{
  Ballot ballot = { 0 };

  STAL_ARRAY_FOREACH (charge, &ledger->charges)
    {
      guint32 rank = ranks[charge->row];
      if (rank == STAL_NONE)
        continue;
      StalBlame blame = ledger->blames[charge->backtrace.stack];
      StalFunctionId callee =
          hotspots[rank].kind >= STAL_CULPRIT_UNKNOWN ? blame.entry : blame.callee;
      add_charge (&hotspots[rank], charge, blame);
      if (charge->is_destroyed)
        continue;
      cast (&ballot, (Vote){ rank, charge->cost, blame.entry, .weight = charge->weight });
      cast (&ballot, (Vote){ rank, TOPIC_CALLEE, callee, .weight = charge->weight });
      if (charge->row == blame.culprit &&
          charge->weight > hotspots[rank].total / LEAST_CALLBACK_SHARE)
        cast (&ballot, (Vote){ rank, TOPIC_HOST, find_host (ledger, charge->backtrace.stack),
                               .weight = charge->weight });
      if (charge->queue < STAL_N_QUEUES)
        cast (&ballot, (Vote){ rank, TOPIC_WAITER, charge->waiter, .weight = charge->weight });
    }
  close_ballot (&ballot);
  STAL_ARRAY_FOREACH (vote, &ballot.votes)
    elect (&hotspots[vote->rank], vote);
  stal_array_clear (&ballot.votes);
}

/* Lines */

/* How likely a fix is in each kind of line, for the same weight. */
static const double line_odds[] = {
  [STAL_LINE_OWN] = 1, [STAL_LINE_CALLEE] = 0.25, [STAL_LINE_CALLER] = 0.2, [STAL_LINE_QUEUE] = 0.3
};

/* A value is destroyed at the end of its scope, where there is nothing to change. */
#define DESTRUCTOR_ODDS 0.1

static void
vote_for_lines (Ballot *ballot, const StalLedger *ledger, const StalCharge *charge, guint32 rank)
{
  StalOwnFrames frames = stal_own_frames_find (ledger->trace, ledger->duties, charge->backtrace);
  StalFunctionId callee = ledger->blames[charge->backtrace.stack].callee;
  int own = stal_own_frames_search (&frames, charge->row);
  int inner = 0, outer = own;
  double odds =
      callee != STAL_NONE && ledger->duties[callee] & STAL_DUTY_DESTROYS ? DESTRUCTOR_ODDS : 1;

  if (own < 0)
    return;
  while (inner < own && ledger->duties[frames.functions[inner]] & STAL_DUTY_COPIES)
    inner++;
  while (outer < (int) frames.len && frames.functions[outer] == charge->row)
    outer++;
  const int positions[] = {
    [STAL_LINE_OWN] = own, [STAL_LINE_CALLEE] = inner, [STAL_LINE_CALLER] = outer
  };
  for (StalHotLineKind kind = 0; kind < G_N_ELEMENTS (positions); kind++)
    {
      int at = positions[kind];
      if (at < (int) frames.len && (kind == STAL_LINE_OWN || frames.lines[at] != frames.lines[own]))
        cast (ballot, (Vote){ rank, kind, frames.lines[at], frames.functions[at], charge->weight,
                              odds * line_odds[kind] * (double) charge->weight });
    }
}

static void
vote_for_queue (Ballot *ballot, const StalLedger *ledger, const StalCharge *charge, guint32 rank)
{
  StalOwnFrames waiter = stal_ledger_find_frames (ledger, charge->waiter_backtrace);
  int at = stal_own_frames_search (&waiter, charge->row);

  if (at >= 0)
    cast (ballot, (Vote){ rank, STAL_LINE_QUEUE, waiter.lines[at], charge->row, charge->weight,
                          line_odds[STAL_LINE_QUEUE] * (double) charge->weight });
}

static gboolean
has_line (const StalHotspot *hotspot, StalLineId line)
{
  for (guint i = 0; i < hotspot->n_lines; i++)
    if (hotspot->lines[i].line == line)
      return TRUE;
  return FALSE;
}

void
stal_gather_lines (const StalLedger *ledger, const StalCharges *located, const guint32 *ranks,
                   StalHotspot *hotspots)
{
  g_auto (StalNumbers) totals = { 0 };
  Ballot ballot = { 0 };

  STAL_ARRAY_FOREACH (charge, located)
    {
      guint32 rank = ranks[charge->row];
      if (rank == STAL_NONE || hotspots[rank].kind != STAL_CULPRIT_USER || charge->is_destroyed)
        continue;
      stal_array_resize (&totals, MAX (totals.len, (gsize) rank + 1));
      totals.data[rank] += MIN (charge->weight, G_MAXINT64 - totals.data[rank]);
      vote_for_lines (&ballot, ledger, charge, rank);
      if (charge->queue == STAL_QUEUE_LOCK)
        vote_for_queue (&ballot, ledger, charge, rank);
    }
  close_ballot (&ballot);
  /* A function whose cost is spread over many lines still starts with one of its own. */
  for (int pass = 0; pass < 2; pass++)
    STAL_ARRAY_FOREACH (vote, &ballot.votes)
      {
        StalHotspot *hotspot = &hotspots[vote->rank];
        g_assert (totals.data);
        double share = (double) vote->weight / (double) totals.data[vote->rank];
        if (pass == 0 ? hotspot->n_lines == 0 && vote->topic == STAL_LINE_OWN
                      : hotspot->n_lines < STAL_MAX_HOT_LINES && share >= LEAST_LINE_SHARE &&
                            !has_line (hotspot, vote->choice))
          hotspot->lines[hotspot->n_lines++] =
              (StalHotLine){ vote->choice, vote->detail, vote->topic, share };
      }
  stal_array_clear (&ballot.votes);
}
