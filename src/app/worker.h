#pragma once

/* Lowers the priority of the calling thread, and of those it starts. Work can fill every core, and
 * the main thread would otherwise wait its turn for longer than a frame. */
void stal_worker_give_way (void);
