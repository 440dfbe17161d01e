/* A profile's sample types, as measures. */
#pragma once

#include "import/pprof/message.h"

/* Makes type N the measure N, and appends to @factors what turns its values into weights. */
gboolean stal_pprof_add_measures (StalPprofMessage *message, StalNumbers *factors, GError **error);

/* Go's mutex and block profiles have the same types. Once the samples are added, this tells them
 * apart by where their stacks end. */
void stal_pprof_infer_contention_kind (StalBuilder *builder);

/* Says what each measure means for the hotspots, once the samples are added. */
void stal_pprof_set_meanings (StalPprofMessage *message);
