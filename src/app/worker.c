#include "app/worker.h"

#include <sys/resource.h>
#include <unistd.h>

#define NICE_STEPS 10

/* On Linux a priority belongs to a thread, and the process's number names the main one. */
void
stal_worker_give_way (void)
{
  setpriority (PRIO_PROCESS, gettid (), getpriority (PRIO_PROCESS, getpid ()) + NICE_STEPS);
}
