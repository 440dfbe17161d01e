/* Traces with frames, from a few lines of text. Times are milliseconds and may have decimals.
 *
 *     vsync 0 10 6                  from 0, every 10 ms, 6 times; "vsync 35" is one
 *     1 Encoding:0-2 Fragment:2-8 Display:10-20
 *     2 pid=7 surface=3 Encoding:10-12 shown=20 outcome=dropped
 *     - pid=7 Compute:3-4           parts of no frame
 *
 * Vertex, Fragment, Compute and Blit are GPU stages; Driver, Wait and Display are of their kinds;
 * Detail is a part with no stage; any other name is a CPU stage. A Display part shows its frame.
 * Outcomes are idle, on-time, late, dropped and skipped. The pid is 1 unless given. */
#pragma once

#include "model/trace.h"

const StalTrace *stal_test_build_frames (const char *text);
