/* Preloaded under ThreadSanitizer, which cannot see GLib's locks since they are futexes in code
 * that is not instrumented. This tells it what each of GLib's primitives orders.
 *
 * A primitive that is missing here shows as a false race, and never hides a true one. */
#include "interpose.h"

#include <gio/gio.h>
#include <link.h>

static uintptr_t program_start;
static uintptr_t program_end;
static void (*tell_acquire) (const volatile void *address);
static void (*tell_release) (const volatile void *address);

/* The locks that GTK and GObject take all the time would order nearly everything by chance. */
#define IS_OWN_CALL()                                                                              \
  (tell_acquire &&                                                                                 \
   (uintptr_t) __builtin_return_address (0) - program_start < program_end - program_start)
#define ACQUIRE(address) (IS_OWN_CALL () ? tell_acquire (address) : (void) 0)
#define RELEASE(address) (IS_OWN_CALL () ? tell_release (address) : (void) 0)

/* The first object is the program. */
static int
note_program (struct dl_phdr_info *info, size_t size, void *data)
{
  program_start = info->dlpi_addr;
  for (int i = 0; i < info->dlpi_phnum; i++)
    program_end = MAX (program_end,
                       info->dlpi_addr + info->dlpi_phdr[i].p_vaddr + info->dlpi_phdr[i].p_memsz);
  return 1;
}

__attribute__ ((constructor)) static void
start (void)
{
  dl_iterate_phdr (note_program, NULL);
  tell_acquire = dlsym (RTLD_DEFAULT, "__tsan_acquire");
  tell_release = dlsym (RTLD_DEFAULT, "__tsan_release");
}

/* Locks */

void
g_mutex_lock (GMutex *mutex)
{
  REAL (g_mutex_lock) (mutex);
  ACQUIRE (mutex);
}

void
g_mutex_unlock (GMutex *mutex)
{
  RELEASE (mutex);
  REAL (g_mutex_unlock) (mutex);
}

void
g_cond_wait (GCond *cond, GMutex *mutex)
{
  RELEASE (mutex);
  REAL (g_cond_wait) (cond, mutex);
  ACQUIRE (mutex);
}

gboolean
g_cond_wait_until (GCond *cond, GMutex *mutex, gint64 end_time)
{
  RELEASE (mutex);
  gboolean was_signalled = REAL (g_cond_wait_until) (cond, mutex, end_time);
  ACQUIRE (mutex);
  return was_signalled;
}

gboolean (g_once_init_enter) (volatile void *location)
{
  gboolean is_first = REAL (g_once_init_enter) (location);
  ACQUIRE (location);
  return is_first;
}

void (g_once_init_leave) (volatile void *location, gsize result)
{
  RELEASE (location);
  REAL (g_once_init_leave) (location, result);
}

/* Queues and pools order only what concerns the item that they hand over. */

void
g_async_queue_push (GAsyncQueue *queue, gpointer data)
{
  RELEASE (data);
  REAL (g_async_queue_push) (queue, data);
}

gpointer
g_async_queue_pop (GAsyncQueue *queue)
{
  gpointer item = REAL (g_async_queue_pop) (queue);
  ACQUIRE (item);
  return item;
}

gpointer
g_async_queue_timeout_pop (GAsyncQueue *queue, guint64 timeout)
{
  gpointer item = REAL (g_async_queue_timeout_pop) (queue, timeout);
  if (item)
    ACQUIRE (item);
  return item;
}

typedef struct
{
  GFunc work;
  gpointer data;
} Pool;

static void
work_in_pool (gpointer item, gpointer pool)
{
  tell_acquire (item);
  ((Pool *) pool)->work (item, ((Pool *) pool)->data);
}

GThreadPool *
g_thread_pool_new (GFunc func, gpointer user_data, gint max_threads, gboolean exclusive,
                   GError **error)
{
  if (!IS_OWN_CALL ())
    return REAL (g_thread_pool_new) (func, user_data, max_threads, exclusive, error);
  return REAL (g_thread_pool_new) (work_in_pool,
                                   g_memdup2 (&(Pool){ func, user_data }, sizeof (Pool)),
                                   max_threads, exclusive, error);
}

gboolean
g_thread_pool_push (GThreadPool *pool, gpointer data, GError **error)
{
  RELEASE (data);
  return REAL (g_thread_pool_push) (pool, data, error);
}

/* Whoever drops the last reference sees what the other holders did. */

static _Thread_local GDestroyNotify clear_box;

static void
clear_last (gpointer box)
{
  tell_acquire (box);
  if (clear_box)
    clear_box (box);
}

void
g_atomic_rc_box_release_full (gpointer mem_block, GDestroyNotify clear_func)
{
  RELEASE (mem_block);
  clear_box = clear_func;
  REAL (g_atomic_rc_box_release_full) (mem_block, IS_OWN_CALL () ? clear_last : clear_func);
}

/* Tasks: from the caller to the worker, to the callback, to whoever frees the task's data. */

static void
call_back (GObject *source, GAsyncResult *task, gpointer data)
{
  GAsyncReadyCallback callback = g_object_get_data (G_OBJECT (task), "sync-callback");

  tell_acquire (task);
  callback (source, task, data);
}

static void
on_task_completed (GTask *task)
{
  tell_release (task);
}

static void
on_task_freed (gpointer data, GObject *task)
{
  tell_acquire (task);
}

GTask *
g_task_new (gpointer source_object, GCancellable *cancellable, GAsyncReadyCallback callback,
            gpointer callback_data)
{
  if (!IS_OWN_CALL ())
    return REAL (g_task_new) (source_object, cancellable, callback, callback_data);
  GTask *task =
      REAL (g_task_new) (source_object, cancellable, callback ? call_back : NULL, callback_data);
  g_object_set_data (G_OBJECT (task), "sync-callback", callback);
  g_signal_connect_after (task, "notify::completed", G_CALLBACK (on_task_completed), NULL);
  g_object_weak_ref (G_OBJECT (task), on_task_freed, NULL);
  return task;
}

static void
work_on_task (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  GTaskThreadFunc work = g_object_get_data (G_OBJECT (task), "sync-work");

  tell_acquire (task);
  work (task, source, data, cancellable);
  tell_release (task);
}

void
g_task_run_in_thread (GTask *task, GTaskThreadFunc task_func)
{
  g_object_set_data (G_OBJECT (task), "sync-work", task_func);
  RELEASE (task);
  REAL (g_task_run_in_thread) (task, IS_OWN_CALL () ? work_on_task : task_func);
}

void
g_task_return_pointer (GTask *task, gpointer result, GDestroyNotify result_destroy)
{
  RELEASE (task);
  REAL (g_task_return_pointer) (task, result, result_destroy);
}

void
g_task_return_error (GTask *task, GError *error)
{
  RELEASE (task);
  REAL (g_task_return_error) (task, error);
}
