/* A trace's lanes as text. */
#pragma once

#include "model/trace.h"

/* A line for each lane, such as "main/1 a 0-10, b 20-30?": the track's name, the depth (or "!" for
 * instants), and each slice with its times in @unit_ns and a "?" if it is unfinished. */
char *stal_test_describe_lanes (const StalTrace *trace, gint64 unit_ns);
const char *stal_test_get_slice_name (const StalTrace *trace, StalSliceRef slice);
