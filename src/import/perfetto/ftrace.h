/* Perfetto's bundles of kernel events, each from the buffer of one core. */
#pragma once

#include "import/perfetto/reader.h"

void stal_perfetto_read_ftrace (StalPerfettoReader *reader, StalByteReader bundle);
/* Adds the events to the builder, and tells @reader the processes that only they know of. */
void stal_perfetto_finish_ftrace (StalPerfettoReader *reader);
