/* Where a hotspot's samples pile up, and behind what: without counters, the only hint of cache
 * misses. */
#pragma once

#include "analysis/hotspots/hotspot.h"
#include "model/code/disassembly.h"

#include <gio/gio.h>

/* Returns a reference, or NULL if the function's code is not at hand. */
typedef StalDisassembly *(*StalDisassembleFunc) (const StalTrace *trace, StalFunctionId function,
                                                 const char *const *symbol_folders,
                                                 GCancellable *cancellable, GError **error);

/* Keeps the code that it has read, or failed to read. For one thread at a time. */
typedef struct StalStalls StalStalls;

/* @trace must outlive the result. */
StalStalls *stal_stalls_new (const StalTrace *trace);
void stal_stalls_free (StalStalls *self);
/* Without this, piles are judged by their height alone. @symbol_folders may be NULL. */
void stal_stalls_set_disassembler (StalStalls *self, StalDisassembleFunc disassemble,
                                   const char *const *symbol_folders);

/* Sets the pile and the stall of @hotspot, whose other evidence must be complete.
 * @samples_by_location counts the samples of its own work by their leaf. Code is only read if it
 * could change the verdict. */
void stal_stalls_examine (StalStalls *self, StalHotspot *hotspot,
                          const StalIntMap *samples_by_location, GCancellable *cancellable);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StalStalls, stal_stalls_free)
