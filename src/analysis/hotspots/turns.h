/* What a lock's fix can win where the calls of one function queue behind each other. */
#pragma once

#include "analysis/hotspots/charges.h"

/* If @hotspot holds its lock while it sleeps or waits for a reply, that wait outlasts the lock.
 * This takes it from what is fixable. @ledger has the charges of a critical path. */
void stal_bound_by_turns (StalHotspot *hotspot, const StalLedger *ledger);
