/* The ELF binaries of a recording as found on this computer, and a symbolizer over them.
 *
 * Offsets are positions in a binary's file. Any thread may use it; only work on different binaries
 * runs side by side. */
#pragma once

#include "symbols/native/symbol-table.h"

typedef struct StalBinaries StalBinaries;
typedef struct StalElfBinary StalElfBinary;

/* @folders may be NULL. Unless it @reads_lines, the symbolizer names only the real frames, which
 * takes a small part of the time. */
StalBinaries *stal_binaries_new (const char *const *folders, gboolean reads_lines);
void stal_binaries_free (StalBinaries *self);

StalSymbolizer *stal_binaries_get_symbolizer (StalBinaries *self);
StalFileFinder *stal_binaries_get_finder (StalBinaries *self);
/* Looks for the files of @wanted the first time. Never NULL. */
StalElfBinary *stal_binaries_get (StalBinaries *self, StalBinary wanted);
/* Starts reading the symbols of @binary on another thread. */
void stal_binaries_prefetch (StalBinaries *self, StalElfBinary *binary);

const StalBinaryFiles *stal_elf_binary_get_files (const StalElfBinary *self);
/* The address that the binary's own tables use for @offset. FALSE if it is no code. */
gboolean stal_elf_binary_get_address (const StalElfBinary *self, guint64 offset, guint64 *address);
/* The offset of what is loaded @distance bytes after the binary's start. FALSE if it is no code. */
gboolean stal_elf_binary_get_offset (const StalElfBinary *self, guint64 distance, guint64 *offset);
gboolean stal_elf_binary_find_function (StalElfBinary *self, guint64 address,
                                        StalElfFunction *function);

/* The length of @name without a symbol version, or the marks that a compiler gives the copies and
 * parts of a function. Those come and go with every build. */
gsize stal_measure_plain_name (const char *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StalBinaries, stal_binaries_free)
