/* The timeline as a picture: the ruler, the pinned tracks and all the tracks that show. */
#pragma once

#include "view/state.h"

/* With the arrows of the flows at the positions in @flows. */
gboolean stal_timeline_picture_write (const StalTrace *trace, const StalViewState *state,
                                      const StalIds *flows, double width, gboolean dark,
                                      const char *path, GError **error);
