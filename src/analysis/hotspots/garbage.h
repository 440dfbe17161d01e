/* Memory is often freed far from where it was allocated. These move that cost to the allocation. */
#pragma once

#include "analysis/hotspots/charges.h"

void stal_share_out_collector (StalLedger *ledger);
/* Where a function destroys much more than it makes, charges that to the callee that makes most. */
void stal_return_destructors (StalLedger *ledger);
