/* The Mach-O file inside a dSYM: its builds, their symbols, and their DWARF. */
#pragma once

#include "symbols/symbolizer.h"

/* The symbols of one build. One thread at a time may use it. */
typedef struct StalMachO StalMachO;

/* Appends the dSYM of each processor in @file to @builds. Programs and libraries are left out: a
 * stripped one keeps a few symbols, which would pass for the names of all the code after them. */
void stal_mach_o_list (GBytes *file, GPtrArray *builds);
void stal_mach_o_free (StalMachO *self);

/* In capitals, with hyphens. */
const char *stal_mach_o_get_uuid (const StalMachO *self);
/* Whether a part that names or lines come from is missing or cannot be read. */
gboolean stal_mach_o_is_damaged (StalMachO *self);
/* As a symbolizer does. @offset counts from the start of the __TEXT segment. */
void stal_mach_o_look_up (StalMachO *self, guint64 offset, StalSymbols *frames);
