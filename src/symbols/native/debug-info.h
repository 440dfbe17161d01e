/* Inlined calls and source lines from DWARF. A unit or a function is read when an address first
 * falls in it. One thread at a time may use it. */
#pragma once

#include "symbols/native/elf-file.h"

#include <elfutils/libdw.h>

typedef struct StalDebugInfo StalDebugInfo;

/* NULL if @files has no DWARF that can be read. */
StalDebugInfo *stal_debug_info_new (const StalBinaryFiles *files, StalFileFinder *finder);
/* The same for an image in memory. Takes @elf, which may be NULL. */
StalDebugInfo *stal_debug_info_new_from_elf (Elf *elf);
void stal_debug_info_free (StalDebugInfo *self);

/* Appends the frames at @address, the innermost first; none if no unit holds it. The last may lack
 * its name. The strings last as long as @self. */
void stal_debug_info_look_up (StalDebugInfo *self, guint64 address, StalSymbols *frames);

/* Opens the DWARF of @elf with only the sections whose names end in one of @wanted. libdw would
 * decompress them all. */
Dwarf *stal_dwarf_begin (Elf *elf, const char *const *wanted);
