/* Where a hotspot's samples pile up, and behind what: without counters, the only hint of cache
 * misses. */
#pragma once

#include "analysis/hotspots/hotspot.h"
#include "model/code/disassembly.h"

#include <gio/gio.h>

/* Returns a reference, or NULL if the function's code is not at hand. */
typedef StalDisassembly *(*StalDisassembleFunc) (const StalTrace *trace, StalFunctionId function,
                                                 gpointer data, GCancellable *cancellable);

/* Keeps the code that it has read, or failed to read. For one thread at a time. */
typedef struct StalStalls StalStalls;

/* @trace must outlive the result. */
StalStalls *stal_stalls_new (const StalTrace *trace);
void stal_stalls_free (StalStalls *self);

/* Sets the pile and the stall of @hotspot, whose other evidence must be complete.
 * @samples_by_location counts the samples of its own work by their leaf. @disassemble may be NULL,
 * and is only called if the code could change the verdict. */
void stal_stalls_examine (StalStalls *self, StalHotspot *hotspot,
                          const StalIntMap *samples_by_location, StalDisassembleFunc disassemble,
                          gpointer data, GCancellable *cancellable);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StalStalls, stal_stalls_free)
