/* Reads x86-64 and AArch64 instructions for what could make a processor wait. */
#pragma once

#include "analysis/hotspots/hotspot.h"
#include "model/code/disassembly.h"

/* What the samples on the instruction at @index of @code were waiting for. A load or a store counts
 * only if its addresses lie too far apart for a prefetcher. Never STAL_STALL_UNKNOWN. For a load,
 * @index is moved to it. */
StalStall stal_machine_code_find_stall (const StalDisassembly *code, gsize *index);
