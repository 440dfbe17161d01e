/* Answers for every allocation of the process, those of libraries too, so that no caller has to.
 *
 * Memory is short when an allocation fails, or when a large one would leave next to nothing: Linux
 * grants those, and kills the process once it uses them. */
#pragma once

#include <glib.h>

/* From now on, a shortage ends the process with a message and status 1. Call it first, on the main
 * thread. */
void stal_memory_guard_install (const char *program);

/* Has every other thread wait for memory instead, which loses nothing and leaves the main thread
 * enough to go on. @on_wait runs in the main loop when the first of them starts to. */
void stal_memory_guard_let_workers_wait (void (*on_wait) (void));
gboolean stal_memory_guard_has_waiting_worker (void);
