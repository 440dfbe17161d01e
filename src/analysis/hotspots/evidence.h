/* What the charges of a ledger say about each ranked hotspot. In all of these, @ranks has a
 * position in @hotspots for each row, or STAL_NONE. */
#pragma once

#include "analysis/hotspots/charges.h"

/* Sets the costs, the queues, the callees and the ways into each. */
void stal_gather_costs (const StalLedger *ledger, const guint32 *ranks, StalHotspot *hotspots);
/* Sets the lines, from those of @located that have locations. */
void stal_gather_lines (const StalLedger *ledger, const StalCharges *located, const guint32 *ranks,
                        StalHotspot *hotspots);
