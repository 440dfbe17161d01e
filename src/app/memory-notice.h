/* Keeps the windows alive when a worker runs out of memory, and says that it has. */
#pragma once

/* Call once, before there is a second thread. */
void stal_memory_notice_install (void);
