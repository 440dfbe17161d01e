#include "base/memory-guard.h"

#include "base/memory-budget.h"

#include <dlfcn.h>
#include <errno.h>
#include <glib-unix.h>
#include <malloc.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/eventfd.h>

/* Asking the system what is free takes far less time than filling a block of this size. */
#define LARGE_BLOCK ((gsize) 1 << 20)
#define HEADROOM ((guint64) 32 << 20)
#define RETRY_US (250 * G_TIME_SPAN_MILLISECOND)

static char *_Atomic last_words; /* NULL until the guard is installed */
static _Thread_local gboolean is_main_thread;
static _Atomic int wait_event = -1; /* unless workers wait */
static void (*tell_of_wait) (void);
static _Atomic guint n_waiting;

G_NORETURN static void
end_process (void)
{
  static atomic_flag is_ending = ATOMIC_FLAG_INIT;

  while (atomic_flag_test_and_set (&is_ending))
    pause ();
  (void) fputs (last_words, stderr);
  _exit (EXIT_FAILURE);
}

/* A thread's stack is not allocated but mapped, and GLib aborts if that fails. */
static void
on_glib_error (const char *domain, GLogLevelFlags level, const char *message, gpointer data)
{
  if (strstr (message, "failed to allocate") || strstr (message, "creating thread"))
    end_process ();
  g_log_default_handler (domain, level, message, data);
}

void
stal_memory_guard_install (const char *program)
{
  StalMemoryBudget budget = stal_memory_budget_draw_up ();
  g_autofree char *refusal = stal_memory_budget_dup_refusal (&budget);

#ifdef M_ARENA_MAX
  /* Each thread's arena would take 64 MiB of address space, used or not. */
  if (budget.most_mapped != G_MAXUINT64)
    mallopt (M_ARENA_MAX, 1);
#endif
  is_main_thread = TRUE;
  last_words = g_strdup_printf ("%s: %s\n", program, refusal);
  g_log_set_handler ("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, on_glib_error, NULL);
}

static gboolean
on_wait_event (int fd, GIOCondition condition, gpointer data)
{
  eventfd_t count;

  if (eventfd_read (fd, &count) == 0)
    tell_of_wait ();
  return G_SOURCE_CONTINUE;
}

void
stal_memory_guard_let_workers_wait (void (*on_wait) (void))
{
  tell_of_wait = on_wait;
  wait_event = eventfd (0, EFD_CLOEXEC | EFD_NONBLOCK);
  if (wait_event >= 0)
    g_unix_fd_add (wait_event, G_IO_IN, on_wait_event, NULL);
}

gboolean
stal_memory_guard_has_waiting_worker (void)
{
  return n_waiting > 0;
}

/* A sanitizer has to be the first to see an allocation. */
#if !defined __SANITIZE_ADDRESS__ && !defined __SANITIZE_THREAD__ &&                               \
    !g_macro__has_feature(address_sanitizer) && !g_macro__has_feature(thread_sanitizer)

/* The allocator that the process would have without this file. */
static struct
{
  void *(*malloc) (size_t size);
  void *(*calloc) (size_t count, size_t size);
  void *(*realloc) (void *block, size_t size);
  int (*posix_memalign) (void **block, size_t alignment, size_t size);
} next;

/* The first allocation comes before the first thread. */
static inline void
find_allocator (void)
{
  if (G_LIKELY (next.malloc))
    return;
  next.calloc = dlsym (RTLD_NEXT, "calloc");
  next.realloc = dlsym (RTLD_NEXT, "realloc");
  next.posix_memalign = dlsym (RTLD_NEXT, "posix_memalign");
  next.malloc = dlsym (RTLD_NEXT, "malloc");
}

/* The headroom is kept for the main thread of a window. */
static gboolean
may_use_headroom (void)
{
  return is_main_thread && wait_event >= 0;
}

static gboolean
is_free (gsize size)
{
  int saved_errno = errno;
  guint64 room = stal_memory_budget_draw_up ().free;

  errno = saved_errno;
  return room >= HEADROOM && room - HEADROOM >= size;
}

static void
wait_or_end (gsize size)
{
  if (is_main_thread || wait_event < 0)
    end_process ();
  if (n_waiting++ == 0)
    eventfd_write (wait_event, 1);
  do
    g_usleep (RETRY_US);
  while (!is_free (size));
  n_waiting--;
}

static inline void
prepare (gsize size)
{
  find_allocator ();
  if (G_UNLIKELY (size >= LARGE_BLOCK) && last_words && !may_use_headroom () && !is_free (size))
    wait_or_end (size);
}

/* Whether to try again. A window survives a picture that cairo has no memory for. */
static gboolean
recover (gsize size)
{
  if (!last_words || size == 0 || (size >= LARGE_BLOCK && may_use_headroom ()))
    return FALSE;
  wait_or_end (size);
  return TRUE;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's are reserved */
void *
malloc (size_t size)
{
  void *block;

  prepare (size);
  do
    block = next.malloc (size);
  while (!block && recover (size));
  return block;
}

void *
calloc (size_t count, size_t size)
{
  gsize total;
  void *block;

  if (!g_size_checked_mul (&total, count, size))
    total = G_MAXSIZE;
  prepare (total);
  do
    block = next.calloc (count, size);
  while (!block && recover (total));
  return block;
}

void *
realloc (void *old, size_t size)
{
  gsize held = size >= LARGE_BLOCK ? malloc_usable_size (old) : 0;
  void *block;

  prepare (size - MIN (held, size));
  do
    block = next.realloc (old, size);
  while (!block && recover (size));
  return block;
}

int
posix_memalign (void **block, size_t alignment, size_t size)
{
  int code;

  prepare (size);
  do
    code = next.posix_memalign (block, alignment, size);
  while (code == ENOMEM && recover (size));
  return code;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

#endif
