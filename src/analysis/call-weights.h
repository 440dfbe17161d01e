/* What the selected calls give each stack: the exact counterpart of adding up samples. */
#pragma once

#include "analysis/selection.h"

#include <gio/gio.h>

typedef struct
{
  gint64 weight;
  guint32 count;
  guint32 node; /* for the profile: first whether it needs the stack, then its node */
} StalTally;

/* Fills zeroed @tallies, one for each stack, with the number of calls that reach into the range and
 * their self weight inside it. A call that the range cuts gives its instructions and cycles in
 * proportion to its self time inside. */
void stal_weigh_calls (const StalTrace *trace, const StalSelection *selection, StalTally *tallies,
                       GCancellable *cancellable);
