/* The hotspots of a heap: churn, growth, the peak and leaks. */
#pragma once

#include "analysis/hotspots/charges.h"
#include "analysis/hotspots/hotspots.h"

/* Fills @report with a row for each function and pattern. @sites is for stal_origin_find_site(). */
void stal_rank_heap (StalHotspots *report, StalLedger *ledger, guint64 *sites);
