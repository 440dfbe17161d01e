/* Android's frame timeline: what SurfaceFlinger expected of each frame, and what happened. */
#pragma once

#include "import/perfetto/reader.h"

void stal_perfetto_read_frame_timeline (StalPerfettoReader *reader, StalByteReader event);
/* After the threads' slices are in the builder, since frames are tied to them. */
void stal_perfetto_finish_frame_timeline (StalPerfettoReader *reader);
