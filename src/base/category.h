/* What is known of a function: whose code it is, and what it does. `symbols` guesses both, and the
 * model stores them.
 */
#pragma once

typedef enum
{
  STAL_CATEGORY_USER,
  STAL_CATEGORY_LIBRARY,
  STAL_CATEGORY_SYSTEM,
  STAL_CATEGORY_RUNTIME,
  STAL_N_CATEGORIES,
} StalCategory;

/* The name in machine formats. */
const char *stal_category_get_name (StalCategory category);
/* The translated name. */
const char *stal_category_get_title (StalCategory category);

/* What a well-known function does for its caller. Hotspots are judged by this role. */

typedef enum
{
  STAL_ROLE_NONE,
  STAL_ROLE_ALLOCATOR, /* also frees, retains, releases and grows containers */
  STAL_ROLE_COLLECTOR,
  STAL_ROLE_LOCK,    /* takes or releases a lock, or sends to a channel */
  STAL_ROLE_RECEIVE, /* from a channel: contention, unless it is a worker that has no work */
  STAL_ROLE_WAIT,    /* a join, a sleep, a condition, a poller, a parked worker */
  STAL_ROLE_IO,      /* a system call for which waiting is lost time: read, write, fsync, mmap */
  STAL_ROLE_HALT,    /* the idle loop, whose samples are no work at all */
  STAL_ROLE_PAGE_FAULT,
  STAL_ROLE_INTERRUPT,

  /* These roles are vague, so a frame further down may give a better one. */
  STAL_ROLE_FUTEX,   /* the wait under locks, joins and conditions alike */
  STAL_ROLE_SYSCALL, /* any other system call, or the way into all of them */
  STAL_ROLE_KERNEL,  /* any other kernel code */
  STAL_N_ROLES,
} StalRole;

/* What a task or a thread waits for. */
typedef enum
{
  STAL_WAIT_UNKNOWN,
  STAL_WAIT_LOCK,
  STAL_WAIT_CHANNEL,   /* also a queue or a pipe */
  STAL_WAIT_CONDITION, /* also a semaphore or a barrier */
  STAL_WAIT_TASK,      /* a join, a wait group, a future */
  STAL_WAIT_SLEEP,
  STAL_WAIT_NETWORK, /* also a poller, whatever it watches */
  STAL_WAIT_IO,
  STAL_WAIT_COLLECTOR,
  STAL_WAIT_IDLE, /* a runtime's helper that has no work */
  STAL_N_WAIT_KINDS,
} StalWaitKind;
